package linalg

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"github.com/eigenlab/eigenlab/internal/kernel"
)

// The errors that the eigensolvers return.
var (
	ErrNotFinite    = errors.New("the matrix has an entry that is NaN or infinite")
	ErrNotConverged = errors.New("the eigensolver did not converge")
)

// minTwoStageSize is the dimension from which a reduction to tridiagonal form is faster through a band matrix.
const minTwoStageSize = 900

// Eigen is the eigendecomposition A = Σ λᵢ·vᵢ·vᵢᵀ of a dense symmetric matrix. The absolute error of an eigenvalue is a
// small multiple of ε‖A‖. The zero value is ready to use, and each factorisation reuses the memory of the previous one.
// An Eigen is not safe for concurrent use.
type Eigen struct {
	// Values contains all eigenvalues in descending order. It is valid until the next factorisation, and the caller
	// must not modify it.
	Values []float64

	reflectors  Matrix // the Householder vectors of the reduction
	bandwidth   int    // after the first stage of the reduction: 1 or bandSize
	t           tridiagonal
	blockValues []blockEigenvalue // in the order of Values
	finder      rootFinder
}

// blockEigenvalue is an eigenvalue of Eigen.t, which splits into diagonal blocks at its negligible off-diagonal entries.
type blockEigenvalue struct {
	value                float64
	blockStart, blockEnd int32 // the block has the indices in [blockStart, blockEnd)
	rank                 int32 // the index of value among the block's eigenvalues in ascending order
}

// FactoriseMatrix sets e.Values to the eigenvalues of the symmetric matrix a, in which both triangles must be set.
// It does not modify a. It returns [ErrNotFinite] if an entry is NaN or infinite, and panics if a is not square.
func (e *Eigen) FactoriseMatrix(a Matrix, threadCount int) error {
	return e.FactoriseOperator(NewDenseOperator(a), threadCount)
}

// FactoriseOperator sets e.Values to the eigenvalues of op. It stores op as a dense matrix of n² floats. It returns
// [ErrNotFinite] if an entry is NaN or infinite.
func (e *Eigen) FactoriseOperator(op Operator, threadCount int) error {
	return e.computeEigenvalues(op, op.GetSize() >= minTwoStageSize, threadCount)
}

// computeEigenvalues implements FactoriseOperator. If useTwoStages is true, the reduction goes through a band matrix.
func (e *Eigen) computeEigenvalues(op Operator, useTwoStages bool, threadCount int) error {
	n := op.GetSize()
	e.Values = e.Values[:0]
	if n == 0 {
		return nil
	}
	a := e.loadOperator(op, threadCount)
	factor, squaredNorm, err := scaleToAvoidOverflow(a)
	if err != nil {
		return err
	}
	// Dropping entries below ε² times the Frobenius norm prevents the rounding errors of a low-rank matrix from
	// decaying to subnormal numbers.
	dropThreshold := squaredNorm * negligibleSquare
	e.t = tridiagonal{resizeSlice(e.t.diagonal, n), resizeSlice(e.t.offDiagonal, n)}
	if useTwoStages {
		e.bandwidth = bandSize
		outerDiagonal := make([]float64, e.reflectors.RowCount)
		reduceToBand(outerDiagonal, e.reflectors, dropThreshold, threadCount)
		chaseBulges(e.t, outerDiagonal, e.reflectors, dropThreshold)
	} else {
		e.bandwidth = 1
		reduceToTridiagonal(e.t, e.reflectors, dropThreshold)
	}
	e.solveBlocks(threadCount)
	for i, eigenvalue := range e.blockValues {
		e.Values[i] = eigenvalue.value / factor
	}
	return nil
}

// loadOperator writes op to the leading n × n block of e.reflectors and returns that block. It pads e.reflectors with
// zeros to a dimension that is a multiple of bandSize.
func (e *Eigen) loadOperator(op Operator, threadCount int) Matrix {
	n := op.GetSize()
	paddedSize := roundUp(n, bandSize)
	// The stride is an odd number of cache lines, so that a column maps to all cache sets.
	stride := paddedSize + bandSize + kernel.PaddingMultiple
	data := e.reflectors.Data
	if cap(data) < paddedSize*stride {
		data = kernel.AllocateAlignedSlice[float64](paddedSize * stride)
	}
	e.reflectors = Matrix{RowCount: paddedSize, ColumnCount: paddedSize, Stride: stride, Data: data[:paddedSize*stride]}
	e.reflectors.SliceBlock(0, n, n, paddedSize-n).scaleEntries(0)
	e.reflectors.SliceRows(n, paddedSize).scaleEntries(0)
	a := e.reflectors.SliceBlock(0, 0, n, n)
	FillMatrix(a, op, threadCount)
	return a
}

// solveBlocks splits e.t at the off-diagonal entries of magnitude at most ε‖T‖, and sets e.blockValues to the
// eigenvalues of all blocks in descending order. It resizes e.Values to length n, and uses it as scratch space.
func (e *Eigen) solveBlocks(threadCount int) {
	n := len(e.t.diagonal)
	_, _, norm := e.t.computeGershgorinBounds()
	e.Values = resizeSlice(e.Values, n)
	e.blockValues = e.blockValues[:0]
	for start, end := n-1, n; start >= 0; start-- {
		if start > 0 && math.Abs(e.t.offDiagonal[start]) > epsilon*norm {
			continue
		}
		values := e.Values[start:end]
		e.finder.computeAllEigenvalues(values, e.t.sliceBlock(start, end), threadCount)
		for rank, value := range slices.Backward(values) {
			e.blockValues = append(e.blockValues, blockEigenvalue{value, int32(start), int32(end), int32(rank)})
		}
		end = start
	}
	slices.SortStableFunc(e.blockValues, func(a, b blockEigenvalue) int { return cmp.Compare(b.value, a.value) })
}

// ComputeVectors returns a new matrix whose rows are orthonormal eigenvectors for e.Values[start:end]. For a small
// number of vectors, each takes O(n²) time. It panics unless 0 ≤ start ≤ end ≤ n.
//
// Request all copies of a repeated eigenvalue in one call: vectors from separate calls need not be orthogonal.
func (e *Eigen) ComputeVectors(start, end, threadCount int) (Matrix, error) {
	if start < 0 || start > end || end > len(e.Values) {
		panic("linalg: start and end must satisfy 0 ≤ start ≤ end ≤ len(e.Values)")
	}
	return e.computeSelectedVectors(listIndices(start, end), threadCount)
}

// computeSelectedVectors returns a new matrix whose row i is a unit eigenvector for e.Values[indices[i]].
func (e *Eigen) computeSelectedVectors(indices []int, threadCount int) (Matrix, error) {
	z := NewMatrix(len(indices), len(e.Values))
	// The rows of z are processed block by block, and in descending order of eigenvalue within a block.
	rowIndices := listIndices(0, len(indices))
	slices.SortFunc(rowIndices, func(a, b int) int {
		i, j := indices[a], indices[b]
		return cmp.Or(cmp.Compare(e.blockValues[i].blockStart, e.blockValues[j].blockStart), cmp.Compare(i, j))
	})
	for len(rowIndices) > 0 {
		first := e.blockValues[indices[rowIndices[0]]]
		var values []float64
		var ranks []int
		for _, rowIndex := range rowIndices {
			eigenvalue := e.blockValues[indices[rowIndex]]
			if eigenvalue.blockStart != first.blockStart {
				break
			}
			values = append(values, eigenvalue.value)
			ranks = append(ranks, int(eigenvalue.rank))
		}
		start, end := int(first.blockStart), int(first.blockEnd)
		blockVectors := NewMatrix(len(values), end-start)
		if err := e.t.sliceBlock(start, end).computeVectors(blockVectors, values, ranks, threadCount); err != nil {
			return Matrix{}, err
		}
		for i := range blockVectors.RowCount {
			copy(z.GetRow(rowIndices[i])[start:], blockVectors.GetRow(i))
		}
		rowIndices = rowIndices[blockVectors.RowCount:]
	}
	if z.RowCount > 0 {
		if e.bandwidth > 1 {
			applyBulgeReflectors(z, e.reflectors, threadCount)
		}
		applyReductionReflectors(z, e.reflectors, e.bandwidth, threadCount)
	}
	return z, nil
}
