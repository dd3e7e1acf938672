package linalg

import (
	"math/bits"

	"github.com/eigenlab/eigenlab/internal/kernel"
	"github.com/eigenlab/eigenlab/internal/parallel"
)

const (
	// bandSize is the bandwidth after the first stage of the two-stage reduction, and the row count of a panel.
	bandSize = kernel.BandWidth
	// A tile of stripRowCount × tileColumnCount entries is updated and then used in two products while it is cached.
	stripRowCount   = 48
	tileColumnCount = 192
)

// bandReduction is the state of the reduction of a symmetric matrix to band form, which uses only matrix products.
// The panels of bandSize rows are eliminated one at a time, starting with the last. Each panel's update of the
// remaining matrix, A −= V·Wᵀ + W·Vᵀ, is deferred and fused with the next panel's product A·V, so that a panel takes
// one pass over a. The only entries of the upper triangle that are used are those in the strips' diagonal blocks.
type bandReduction struct {
	a           Matrix
	leftFactor  Matrix    // [V W] of the pending update
	rightFactor panels    // [W V]ᵀ of the pending update
	v           Matrix    // the Householder vectors of the next panel, as columns
	partialSums []float64 // one m × bandSize partial sum of A·V for each group of strips
	threadCount int
}

// countStripGroups returns the number of tasks among which the strips of rowCount rows are divided. Each task has a
// separate partial sum, so this number affects the rounding and must not depend on the thread count.
func countStripGroups(rowCount int) int {
	const maxGroupCount, maxRowsPerGroup = 32, 512
	return min(maxGroupCount, 1<<bits.Len(uint(rowCount/maxRowsPerGroup)))
}

// reduceToBand reduces the symmetric matrix a, whose dimension is a multiple of bandSize, to bandwidth bandSize.
// On return, row i of a contains its Householder vector followed by its band entries, except for entry (i, i−bandSize),
// which is stored in outerDiagonal[i]. The argument dropThreshold is passed to [computeReflector].
func reduceToBand(outerDiagonal []float64, a Matrix, dropThreshold float64, threadCount int) {
	n := a.RowCount
	scratch := kernel.AcquireScratch(bandSize * (n*(7+countStripGroups(n)) + 3*bandSize))
	defer scratch.ReleaseBuffer()
	clear(scratch.Floats)
	buffer := arena(scratch.Floats)
	r := bandReduction{a: a, threadCount: threadCount}
	r.leftFactor = buffer.allocateMatrix(n, 2*bandSize)
	r.v = buffer.allocateMatrix(n, bandSize)
	r.rightFactor = panels{
		data:        buffer.allocateSlice(2 * bandSize * n),
		panelStride: 2 * bandSize * kernel.GetPanelWidth(),
		rowStride:   kernel.GetPanelWidth(),
	}
	reflectorData := buffer.allocateSlice(bandSize * n)
	xBuffer := buffer.allocateMatrix(n, bandSize)
	t := buffer.allocateMatrix(bandSize, bandSize)
	projection := buffer.allocateMatrix(bandSize, bandSize)
	correction := buffer.allocateMatrix(bandSize, bandSize)
	r.partialSums = buffer

	for m := n - bandSize; ; m -= bandSize {
		r.applyPendingUpdate(m, 0, bandSize, m+bandSize)
		if m == 0 {
			return
		}
		reflectors := NewMatrixView(bandSize, m, reflectorData)
		for s := range bandSize {
			i := m + bandSize - 1 - s
			v := a.GetRow(i)[:m-s]
			outerDiagonal[i] = computeReflector(v, len(v)-1, dropThreshold)
			for rowIndex := m; rowIndex < i; rowIndex++ {
				reflectVector(v, a.GetRow(rowIndex))
			}
			copyWithZeroPadding(reflectors.GetRow(s), v)
		}
		computeBlockReflector(t, reflectors)
		v, x := r.v.SliceRows(0, m), xBuffer.SliceRows(0, m)
		v.TransposeFrom(reflectors)

		// With X = A·V·T, the second factor of the update is W = X − ½·V·Tᵀ·Vᵀ·X, which overwrites x.
		Gemm(NoTranspose, NoTranspose, 1, r.updateAndMultiply(m), t, 0, x, 1)
		Gemm(Transpose, NoTranspose, 1, v, x, 0, projection, 1)
		Gemm(Transpose, NoTranspose, 1, t, projection, 0, correction, 1)
		Gemm(NoTranspose, NoTranspose, -0.5, v, correction, 1, x, 1)
		r.storePendingUpdate(v, x)
	}
}

// storePendingUpdate stores the factors v and w of the update A −= V·Wᵀ + W·Vᵀ.
func (r *bandReduction) storePendingUpdate(v, w Matrix) {
	width := kernel.GetPanelWidth()
	for i := 0; i < v.RowCount; i += width {
		panel := NewMatrixView(2*bandSize, width, r.rightFactor.skipColumns(i).data)
		for factorIndex, factor := range [2]Matrix{v.SliceRows(i, i+width), w.SliceRows(i, i+width)} {
			r.leftFactor.SliceBlock(i, factorIndex*bandSize, width, bandSize).CopyFrom(factor)
			panel.SliceBlock((1-factorIndex)*bandSize, 0, bandSize, width).TransposeFrom(factor)
		}
	}
}

// applyPendingUpdate applies the pending update to the rowCount × columnCount block of r.a that starts at (i, j).
func (r *bandReduction) applyPendingUpdate(i, j, rowCount, columnCount int) {
	left := operand{r.leftFactor.SliceRows(i, i+rowCount), NoTranspose}
	r.rightFactor.skipColumns(j).multiplyTiles(-1, left, true, r.a.SliceBlock(i, j, rowCount, columnCount))
}

// updateAndMultiply applies the pending update to the leading m × m block of r.a, and returns that block times r.v.
func (r *bandReduction) updateAndMultiply(m int) Matrix {
	groupCount := countStripGroups(m)
	stripCount := divideRoundingUp(m, stripRowCount)
	parallel.RunTasks(r.threadCount, groupCount, func(_, group int) {
		y := NewMatrixView(m, bandSize, r.partialSums[group*m*bandSize:])
		clear(y.Data)
		for s := range stripCount {
			// Starting with the longest, the strips are assigned to the groups in alternately ascending and descending
			// order, which balances the load.
			phase := s % (2 * groupCount)
			if phase == group || phase == 2*groupCount-1-group {
				top := (stripCount - 1 - s) * stripRowCount
				r.processStrip(y, top, min(m, top+stripRowCount))
			}
		}
	})
	y := NewMatrixView(m, bandSize, r.partialSums)
	for group := 1; group < groupCount; group++ {
		kernel.Axpy(1, r.partialSums[group*m*bandSize:][:m*bandSize], y.Data)
	}
	return y
}

// processStrip applies the pending update to rows [top, bottom) and columns [0, bottom) of r.a. It adds to y the
// terms of A·V that come from those entries and from their mirror images in the upper triangle.
func (r *bandReduction) processStrip(y Matrix, top, bottom int) {
	height := bottom - top
	for j := 0; j < bottom; j += tileColumnCount {
		width := min(tileColumnCount, bottom-j)
		r.applyPendingUpdate(top, j, height, width)
		tile := operand{r.a.SliceBlock(top, j, height, width), NoTranspose}
		newPanelView(r.v.SliceRows(j, j+width)).multiplyTiles(1, tile, true, y.SliceRows(top, bottom))
		width = min(width, top-j) // excludes the diagonal block, which has no separate mirror image
		if width > 0 {
			tile = operand{r.a.SliceBlock(top, j, height, width), Transpose}
			newPanelView(r.v.SliceRows(top, bottom)).multiplyTiles(1, tile, true, y.SliceRows(j, j+width))
		}
	}
}
