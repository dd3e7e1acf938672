package pca

import (
	"fmt"

	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/mat"

	"github.com/eigenlab/eigenlab/internal/linalg"
)

// Matrix is a view of a row-major RowCount × ColumnCount matrix: entry (i, j) is Data[i*Stride+j]. Copies of a Matrix
// share Data.
type Matrix struct {
	// The fields match those of linalg.Matrix, so that the two types convert without copying Data.

	RowCount, ColumnCount, Stride int
	Data                          []float64
}

// NewMatrix returns a rowCount × columnCount matrix that views data in row-major order. If data is nil, NewMatrix
// allocates a matrix of zeros. Otherwise it panics unless len(data) = rowCount·columnCount.
func NewMatrix(rowCount, columnCount int, data []float64) Matrix {
	if data == nil {
		return Matrix(linalg.NewMatrix(rowCount, columnCount))
	}
	if len(data) != rowCount*columnCount {
		panic(fmt.Sprintf("pca: a %d × %d matrix requires %d entries, but len(data) = %d",
			rowCount, columnCount, rowCount*columnCount, len(data)))
	}
	return Matrix{RowCount: rowCount, ColumnCount: columnCount, Stride: columnCount, Data: data}
}

// GetRow returns row i as a slice that shares the data of m.
func (m Matrix) GetRow(i int) []float64 { return linalg.Matrix(m).GetRow(i) }

// GetDenseView returns a gonum matrix that shares the data of m.
func (m Matrix) GetDenseView() *mat.Dense {
	dense := new(mat.Dense)
	dense.SetRawMatrix(blas64.General{Rows: m.RowCount, Cols: m.ColumnCount, Stride: m.Stride, Data: m.Data})
	return dense
}

// ensureShape returns *buffer as a rowCount × columnCount matrix. It allocates a matrix of zeros only if *buffer has a
// different shape, and otherwise leaves its entries unchanged.
func ensureShape(buffer *linalg.Matrix, rowCount, columnCount int) linalg.Matrix {
	if buffer.RowCount != rowCount || buffer.ColumnCount != columnCount {
		*buffer = linalg.NewMatrix(rowCount, columnCount)
	}
	return *buffer
}
