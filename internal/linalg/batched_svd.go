package linalg

import (
	"math"

	"github.com/eigenlab/eigenlab/internal/kernel"
)

// BatchSize is the number of matrices in a [BatchedSVD] or a [BatchedEigen], one in each lane.
const BatchSize = kernel.BandWidth

// BatchedSVD computes the left singular vectors of BatchSize small matrices of equal dimensions, one in each SIMD lane.
// It uses the one-sided Jacobi method, which rotates the columns of a matrix until they are orthogonal; the normalised
// columns are then the left singular vectors. The rotations never combine different rows, so every row retains its
// relative accuracy regardless of its scale. The result in one lane does not depend on the other lanes.
//
// Call LoadMatrix for each lane, then DecomposeMatrices, then ExtractLeadingVectors for each lane. If a lane reports
// failure, use a general solver such as [ComputeLeadingLeftSingular] for its matrix.
type BatchedSVD struct {
	rowCount, columnCount       int
	columns                     []float64 // entry (i, j) of a lane is columns[(j*rowCount+i)*BatchSize+lane]
	squaredNorms                []float64 // of column j of a lane, at j*BatchSize+lane
	loadedMask, unconvergedMask uint64    // one bit for each lane
	columnOrder                 []int     // the result of the last call of sortColumns
	lqWorkspace                 Matrix    // allocated only for matrices with more columns than rows
}

// NewBatchedSVD returns a solver for rowCount × columnCount matrices.
func NewBatchedSVD(rowCount, columnCount int) *BatchedSVD {
	b := &BatchedSVD{rowCount: rowCount, columnCount: min(rowCount, columnCount)}
	b.columns = kernel.AllocateAlignedSlice[float64](rowCount * b.columnCount * BatchSize)
	b.squaredNorms = kernel.AllocateAlignedSlice[float64](b.columnCount * BatchSize)
	b.columnOrder = make([]int, b.columnCount)
	if columnCount > rowCount {
		b.lqWorkspace = NewMatrix(rowCount, columnCount)
	}
	return b
}

// getColumn returns a view of column j of the matrix in lane. Entry i of the column is element i*BatchSize.
func (b *BatchedSVD) getColumn(lane, j int) []float64 { return b.columns[j*b.rowCount*BatchSize+lane:] }

// LoadMatrix copies f to lane. It panics if the dimensions of f are incompatible with those passed to [NewBatchedSVD].
func (b *BatchedSVD) LoadMatrix(lane int, f Matrix) {
	if f.RowCount != b.rowCount || min(f.RowCount, f.ColumnCount) != b.columnCount {
		panic("linalg: the dimensions of f differ from those of the batch")
	}
	b.loadedMask |= 1 << lane
	if f.ColumnCount > b.columnCount {
		b.loadTriangularFactor(lane, f)
		return
	}
	columns := b.columns
	index := lane
	for j := range f.ColumnCount {
		for i := range f.RowCount {
			columns[index] = f.Data[i*f.Stride+j]
			index += BatchSize
		}
	}
}

// loadTriangularFactor copies to lane the factor L of the LQ factorisation f = L·Q, which has the same left singular
// vectors as f. Modified Gram–Schmidt computes L accurately even when Q loses orthogonality.
func (b *BatchedSVD) loadTriangularFactor(lane int, f Matrix) {
	b.lqWorkspace.CopyFrom(f)
	for j := range b.rowCount {
		column := b.getColumn(lane, j)
		pivotRow := b.lqWorkspace.GetRow(j)
		norm := ComputeNorm(pivotRow)
		for i := range b.rowCount {
			var entry float64
			if i == j {
				entry = norm
			} else if i > j && norm > 0 {
				entry = Dot(pivotRow, b.lqWorkspace.GetRow(i)) / norm
				Axpy(-entry/norm, pivotRow, b.lqWorkspace.GetRow(i))
			}
			column[i*BatchSize] = entry
		}
	}
}

// DecomposeMatrices runs Jacobi sweeps until the matrices that were loaded since the previous call have converged.
func (b *BatchedSVD) DecomposeMatrices() {
	const maxSweepCount = 30 // a typical matrix needs about 6
	maxSquaredCosine := 4 * float64(b.rowCount) * epsilon * epsilon
	b.unconvergedMask = b.loadedMask
	b.loadedMask = 0
	for sweep := 0; sweep < maxSweepCount && b.unconvergedMask != 0; sweep++ {
		b.unconvergedMask &= kernel.RunJacobiSweep(b.columns, b.squaredNorms, b.rowCount, maxSquaredCosine)
	}
}

// sortColumns sets b.columnOrder to the column indices of lane in descending order of norm. It reports whether the
// lane has converged and all of its squared column norms are within the supported range.
func (b *BatchedSVD) sortColumns(lane int) bool {
	const minSquaredNorm, maxSquaredNorm = 1e-130, 1e130 // the Jacobi kernel forms fourth powers of the norms
	squaredNorms, order := b.squaredNorms[lane:], b.columnOrder
	for j := range order {
		squaredNorm := squaredNorms[j*BatchSize]
		if !(minSquaredNorm < squaredNorm && squaredNorm < maxSquaredNorm) {
			return false
		}
		index := j
		for ; index > 0 && squaredNorms[order[index-1]*BatchSize] < squaredNorm; index-- {
			order[index] = order[index-1]
		}
		order[index] = j
	}
	return b.unconvergedMask>>lane&1 == 0
}

// ExtractLeadingVectors sets the rows of vectors to unit eigenvectors of f·fᵀ in descending order of eigenvalue, where
// f is the matrix in lane. It returns false if vectors has more rows than f has singular values, if the lane has not
// converged, or if a singular value is outside (1e-65, 1e65).
func (b *BatchedSVD) ExtractLeadingVectors(lane int, vectors Matrix) bool {
	if vectors.RowCount > b.columnCount || !b.sortColumns(lane) {
		return false
	}
	for k, j := range b.columnOrder[:vectors.RowCount] {
		row := vectors.GetRow(k)
		column := b.getColumn(lane, j)
		scale := 1 / math.Sqrt(b.squaredNorms[j*BatchSize+lane])
		for i := range row {
			row[i] = scale * column[i*BatchSize]
		}
	}
	return true
}
