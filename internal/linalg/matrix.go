// Package linalg provides dense linear algebra and eigensolvers for symmetric matrices.
//
// Matrices are stored in row-major order, and eigenvectors are returned as the rows of a matrix. The result of a
// function with a threadCount parameter is bit-identical for every threadCount. Mismatched dimensions cause a panic.
// Non-finite entries and a failure to converge are returned as errors.
//
// In the comments, ε is 2⁻⁵², n is the dimension of the symmetric matrix A, and ‖A‖ is its spectral norm. A cost is a
// run time in nanoseconds that a formula estimates. It is never a measurement, so the choice of solver is reproducible.
package linalg

import "github.com/eigenlab/eigenlab/internal/kernel"

// Matrix is a view of RowCount × ColumnCount entries. Entry (i, j) is Data[i*Stride+j]. Copies of a Matrix share Data.
type Matrix struct {
	RowCount, ColumnCount, Stride int
	Data                          []float64
}

// NewMatrix allocates a zero matrix with Stride = columnCount.
func NewMatrix(rowCount, columnCount int) Matrix {
	return NewMatrixView(rowCount, columnCount, kernel.AllocateAlignedSlice[float64](rowCount*columnCount))
}

// NewMatrixView returns a view of the first rowCount·columnCount elements of data, with Stride = columnCount.
func NewMatrixView(rowCount, columnCount int, data []float64) Matrix {
	return Matrix{RowCount: rowCount, ColumnCount: columnCount, Stride: columnCount, Data: data[:rowCount*columnCount]}
}

// NewRowView returns a view of x as a 1 × len(x) matrix.
func NewRowView(x []float64) Matrix { return NewMatrixView(1, len(x), x) }

// newAlignedMatrix allocates a zero matrix whose rows start on cache lines. The stride is an odd number of cache lines,
// so that the rows do not all map to the same cache set.
func newAlignedMatrix(rowCount, columnCount int) Matrix {
	stride := kernel.PadLength(columnCount) | kernel.PaddingMultiple
	data := kernel.AllocateAlignedSlice[float64](rowCount * stride)
	return Matrix{RowCount: rowCount, ColumnCount: columnCount, Stride: stride, Data: data}
}

// GetEntry returns entry (i, j).
func (m Matrix) GetEntry(i, j int) float64 { return m.Data[i*m.Stride+j] }

// SetEntry sets entry (i, j) to value.
func (m Matrix) SetEntry(i, j int, value float64) { m.Data[i*m.Stride+j] = value }

// GetRow returns a view of row i.
func (m Matrix) GetRow(i int) []float64 { return m.Data[i*m.Stride:][:m.ColumnCount] }

// SliceBlock returns a view of the rowCount × columnCount block whose top left entry is (i, j).
// It panics if the block is not contained in m.
func (m Matrix) SliceBlock(i, j, rowCount, columnCount int) Matrix {
	if min(i, j, rowCount, columnCount) < 0 || i+rowCount > m.RowCount || j+columnCount > m.ColumnCount {
		panic("linalg: the block at (i, j) of size rowCount × columnCount is not contained in the matrix")
	}
	if rowCount == 0 || columnCount == 0 {
		return Matrix{RowCount: rowCount, ColumnCount: columnCount}
	}
	return Matrix{
		RowCount: rowCount, ColumnCount: columnCount, Stride: m.Stride,
		Data: m.Data[i*m.Stride+j:][:(rowCount-1)*m.Stride+columnCount],
	}
}

// SliceRows returns a view of the rows with indices in [start, end).
func (m Matrix) SliceRows(start, end int) Matrix {
	return m.SliceBlock(start, 0, end-start, m.ColumnCount)
}

// CopyFrom copies the entries of src to m. It panics if their dimensions differ.
func (m Matrix) CopyFrom(src Matrix) {
	if m.RowCount != src.RowCount || m.ColumnCount != src.ColumnCount {
		panic("linalg: the dimensions of src differ from those of the destination")
	}
	for i := range m.RowCount {
		copy(m.GetRow(i), src.GetRow(i))
	}
}

// CloneMatrix returns a newly allocated copy of m, with Stride = ColumnCount.
func (m Matrix) CloneMatrix() Matrix {
	clone := NewMatrix(m.RowCount, m.ColumnCount)
	clone.CopyFrom(m)
	return clone
}

// CloneTransposed returns a newly allocated copy of mᵀ.
func (m Matrix) CloneTransposed() Matrix {
	transposed := NewMatrix(m.ColumnCount, m.RowCount)
	transposed.TransposeFrom(m)
	return transposed
}

// TransposeFrom sets m to srcᵀ. The two matrices must not overlap. It panics if m and srcᵀ differ in their dimensions.
func (m Matrix) TransposeFrom(src Matrix) {
	if m.RowCount != src.ColumnCount || m.ColumnCount != src.RowCount {
		panic("linalg: the dimensions of srcᵀ differ from those of the destination")
	}
	// Each group of four rows of src fills half a cache line in each row of m. The columns of src are processed in
	// blocks, so that those lines are still in the cache for the next group.
	const blockWidth = 256
	for start := 0; start < src.ColumnCount; start += blockWidth {
		width := min(blockWidth, src.ColumnCount-start)
		i := 0
		for ; i+4 <= src.RowCount; i += 4 {
			r0, r1 := src.GetRow(i)[start:][:width], src.GetRow(i + 1)[start:][:width]
			r2, r3 := src.GetRow(i + 2)[start:][:width], src.GetRow(i + 3)[start:][:width]
			dst, stride := m.Data[start*m.Stride+i:], m.Stride
			for j := range r0 {
				group := dst[j*stride : j*stride+4 : j*stride+4]
				group[0], group[1], group[2], group[3] = r0[j], r1[j], r2[j], r3[j]
			}
		}
		for ; i < src.RowCount; i++ {
			for j, value := range src.GetRow(i)[start:][:width] {
				m.SetEntry(start+j, i, value)
			}
		}
	}
}

// scaleEntries multiplies m by factor. A factor of 0 sets every entry to 0, even one that is NaN or infinite.
func (m Matrix) scaleEntries(factor float64) {
	for i := range m.RowCount {
		scaleOrClear(factor, m.GetRow(i))
	}
}

// mirrorLowerTriangle copies the lower triangle of the square matrix m to its upper triangle.
func (m Matrix) mirrorLowerTriangle() {
	const blockSize = 16
	for start := 0; start < m.RowCount; start += blockSize {
		rowCount := min(blockSize, m.RowCount-start)
		m.SliceBlock(0, start, start, rowCount).TransposeFrom(m.SliceBlock(start, 0, rowCount, start))
		for i := start; i < start+rowCount; i++ {
			for j := start; j < i; j++ {
				m.SetEntry(j, i, m.GetEntry(i, j))
			}
		}
	}
}
