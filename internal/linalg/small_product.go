package linalg

import "github.com/eigenlab/eigenlab/internal/kernel"

// Up to these limits, splitting a product into tiles would take longer than its arithmetic.
const (
	maxSmallDimension           = 32
	maxSmallMultiplicationCount = 4096
)

// trySmallProduct sets c to alpha·op(a)·op(b) + beta·c and returns true, if the dimensions are compatible, nonzero and
// within the limits of a small product. Otherwise it leaves c unchanged and returns false. The matrices are passed by
// pointer because even copying their headers is significant at this size.
func trySmallProduct(modeA, modeB TransposeMode, alpha float64, a, b *Matrix, beta float64, c *Matrix) bool {
	rowCount, depth := a.RowCount, a.ColumnCount
	aRowStride, aColumnStride := a.Stride, 1
	if modeA == Transpose {
		rowCount, depth = depth, rowCount
		aRowStride, aColumnStride = aColumnStride, aRowStride
	}
	bRowCount, columnCount := b.RowCount, b.ColumnCount
	if modeB == Transpose {
		bRowCount, columnCount = columnCount, bRowCount
	}
	if rowCount != c.RowCount || columnCount != c.ColumnCount || depth != bRowCount {
		return false
	}
	if min(rowCount, columnCount, depth) == 0 {
		return false
	}
	if max(rowCount, columnCount, depth) > maxSmallDimension || rowCount*columnCount*depth > maxSmallMultiplicationCount {
		return false
	}
	if modeB == NoTranspose {
		kernel.MultiplySmallMatrices(rowCount, columnCount, depth, alpha, a.Data, aRowStride, aColumnStride,
			b.Data, b.Stride, beta, c.Data, c.Stride)
		return true
	}
	scratch := kernel.AcquireScratch(depth * columnCount)
	for j := range columnCount {
		for k, entry := range b.Data[j*b.Stride:][:depth] {
			scratch.Floats[k*columnCount+j] = entry
		}
	}
	kernel.MultiplySmallMatrices(rowCount, columnCount, depth, alpha, a.Data, aRowStride, aColumnStride,
		scratch.Floats, columnCount, beta, c.Data, c.Stride)
	scratch.ReleaseBuffer()
	return true
}
