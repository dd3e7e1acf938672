package linalg

import (
	"slices"

	"github.com/eigenlab/eigenlab/internal/kernel"
)

// gramOperator is the Gram matrix f·fᵀ of the rows of a factor f. It processes f in strips of rows and skips the
// trailing zero columns of each strip, which halves the work for a triangular factor.
type gramOperator struct {
	f        Matrix
	strips   []rowStrip
	diagonal []float64 // of f·fᵀ: the squared norms of the rows of f
}

// rowStrip describes rows [start, end) of a factor, which are zero in all columns with index ≥ width.
type rowStrip struct{ start, end, width int }

// newGramOperator returns the operator f·fᵀ, which retains f without copying it.
func newGramOperator(f Matrix) *gramOperator {
	const smallStripHeight, largeStripHeight, maxSmallRowCount = 16, 48, 128
	height := smallStripHeight
	if f.RowCount > maxSmallRowCount {
		height = largeStripHeight
	}
	g := &gramOperator{
		f:        f,
		strips:   make([]rowStrip, 0, divideRoundingUp(f.RowCount, height)),
		diagonal: make([]float64, f.RowCount),
	}
	for start := 0; start < f.RowCount; start += height {
		strip := rowStrip{start: start, end: min(start+height, f.RowCount)}
		for i := strip.end - 1; i >= start; i-- {
			row := f.GetRow(i)
			for j := len(row); j > strip.width; j-- {
				if row[j-1] != 0 {
					strip.width = j
				}
			}
			g.diagonal[i] = kernel.Dot(row[:strip.width], row)
		}
		g.strips = append(g.strips, strip)
	}
	return g
}

// estimateEigenvalueRange returns the maximum of the diagonal, and the minimum of its first k entries. They estimate
// the first and the k-th eigenvalue.
func (g *gramOperator) estimateEigenvalueRange(k int) (maxDiagonal, kthEstimate float64) {
	return slices.Max(g.diagonal), slices.Min(g.diagonal[:k])
}

// sliceStrip returns a view of the rows of g.f in strip, without their trailing zero columns.
func (g *gramOperator) sliceStrip(strip rowStrip) Matrix {
	return g.f.SliceBlock(strip.start, 0, strip.end-strip.start, strip.width)
}

func (g *gramOperator) GetSize() int { return g.f.RowCount }

func (g *gramOperator) EstimateProductCost() (nanoseconds float64) {
	const entriesPerNanosecond = 7
	for _, strip := range g.strips {
		nanoseconds += float64(strip.end-strip.start) * float64(strip.width) / entriesPerNanosecond
	}
	return nanoseconds
}

func (g *gramOperator) MultiplyVector(dst, x []float64, threadCount int) {
	g.MultiplyRows(NewRowView(dst), NewRowView(x), threadCount)
}

// MultiplyRows sets dst to (x·f)·fᵀ.
func (g *gramOperator) MultiplyRows(dst, x Matrix, threadCount int) {
	scratch := kernel.AcquireScratch(x.RowCount * g.f.ColumnCount)
	defer scratch.ReleaseBuffer()
	clear(scratch.Floats)
	xf := NewMatrixView(x.RowCount, g.f.ColumnCount, scratch.Floats)
	for _, strip := range g.strips {
		xBlock := x.SliceBlock(0, strip.start, x.RowCount, strip.end-strip.start)
		xfBlock := xf.SliceBlock(0, 0, x.RowCount, strip.width)
		Gemm(NoTranspose, NoTranspose, 1, xBlock, g.sliceStrip(strip), 1, xfBlock, threadCount)
	}
	for _, strip := range g.strips {
		xfBlock := xf.SliceBlock(0, 0, x.RowCount, strip.width)
		dstBlock := dst.SliceBlock(0, strip.start, x.RowCount, strip.end-strip.start)
		Gemm(NoTranspose, Transpose, 1, xfBlock, g.sliceStrip(strip), 0, dstBlock, threadCount)
	}
}

// fillReversed sets a(i, j) to entry (n−1−i, n−1−j) of scale·f·fᵀ, for 0 ≤ j ≤ i < n.
func (g *gramOperator) fillReversed(a Matrix, scale float64, threadCount int) {
	n := g.f.RowCount
	scratch := kernel.AcquireScratch(n * g.strips[0].end)
	defer scratch.ReleaseBuffer()
	for _, strip := range g.strips {
		columns := NewMatrixView(n-strip.start, strip.end-strip.start, scratch.Floats)
		trailingRows := g.f.SliceBlock(strip.start, 0, columns.RowCount, strip.width)
		Gemm(NoTranspose, Transpose, scale, trailingRows, g.sliceStrip(strip), 0, columns, threadCount)
		for j := range columns.ColumnCount {
			row := a.GetRow(n - 1 - strip.start - j)[:columns.RowCount-j]
			index := (columns.RowCount-1)*columns.Stride + j
			for i := range row {
				row[i] = columns.Data[index]
				index -= columns.Stride
			}
		}
	}
}
