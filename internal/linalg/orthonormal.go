package linalg

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/eigenlab/eigenlab/internal/kernel"
)

// OrthonormaliseRows applies Gram–Schmidt to the rows of a, in order, so that a Gaussian matrix becomes a uniformly
// distributed orthonormal frame. It returns the minimum over the rows of the fraction of a row's norm that is
// orthogonal to the preceding rows.
//
// A row whose fraction is 0 is replaced by a new orthogonal direction, so OrthonormaliseRows panics if a has more rows
// than columns.
func OrthonormaliseRows(a Matrix) float64 {
	if a.RowCount > a.ColumnCount {
		panic("linalg: the matrix a has more rows than columns")
	}
	minFraction := 1.0
	coefficients := make([]float64, a.RowCount)
	for i := range a.RowCount {
		row := a.GetRow(i)
		normaliseVector(row)
		fraction := orthonormaliseVector(row, a.SliceRows(0, i), coefficients[:i])
		minFraction = min(minFraction, fraction)
		for axis := 0; fraction == 0 && axis < a.ColumnCount; axis++ {
			clear(row)
			row[axis] = 1
			fraction = orthonormaliseVector(row, a.SliceRows(0, i), coefficients[:i])
		}
	}
	return minFraction
}

// orthonormaliseVector makes x a unit vector that is orthogonal to the orthonormal rows of basis. It returns the norm
// of the component of the input x that is orthogonal to basis. If that norm is 0, the output x is unspecified.
// The scratch slice coefficients has one element for each row of basis.
//
// A projection leaves rounding errors in the span of basis. For a graded vector, they can be much larger than the
// orthogonal component, or than its tiny entry x[0] on the axis of largest scale. The projection is therefore repeated
// until a pass causes severe cancellation in neither the norm nor x[0].
func orthonormaliseVector(x []float64, basis Matrix, coefficients []float64) float64 {
	const (
		maxPassCount          = 24
		minNormFraction       = 0.5  // of the norm, that the last pass must retain
		minFirstEntryFraction = 1e-8 // of |x[0]|, that the last pass must retain
	)
	norm := normaliseVector(x)
	if basis.RowCount == 0 {
		return norm
	}
	for range maxPassCount {
		firstMagnitude := math.Abs(x[0])
		Gemv(NoTranspose, 1, basis, x, 0, coefficients)
		Gemv(Transpose, -1, basis, coefficients, 1, x)
		fraction := normaliseVector(x)
		norm *= fraction
		hasConverged := fraction > minNormFraction && math.Abs(x[0]) >= minFirstEntryFraction*firstMagnitude
		if norm == 0 || hasConverged {
			return norm
		}
	}
	return 0
}

// normaliseVector divides x by its Euclidean norm, and returns the norm. If the norm is subnormal or 0, it sets x to
// zero and returns 0.
func normaliseVector(x []float64) float64 {
	const minNormalFloat = 0x1p-1022
	norm := ComputeNorm(x)
	if norm < minSafeNorm || norm > maxSafeNorm {
		norm = floats.Norm(x, 2) // rescales x, because the squares may have underflowed or overflowed
	}
	if norm < minNormalFloat {
		clear(x)
		return 0
	}
	ScaleVector(1/norm, x)
	return norm
}

// orthogonaliseVector subtracts from x its components along the orthonormal rows of basis, by modified Gram–Schmidt
// with reorthogonalisation. It adds the coefficients of the last len(coefficients) rows to coefficients. It returns the
// remaining norm of x, and whether the remainder is more than rounding error: some pass retained over half the norm.
func orthogonaliseVector(x []float64, basis Matrix, coefficients []float64) (norm float64, isIndependent bool) {
	const maxPassCount = 3
	norm = ComputeNorm(x)
	for range maxPassCount {
		for i := range basis.RowCount {
			coefficient := kernel.Dot(basis.GetRow(i), x)
			kernel.Axpy(-coefficient, basis.GetRow(i), x)
			if index := i + len(coefficients) - basis.RowCount; index >= 0 {
				coefficients[index] += coefficient
			}
		}
		previousNorm := norm
		norm = ComputeNorm(x)
		if norm > previousNorm/2 {
			return norm, true
		}
	}
	return norm, false
}

// projectOutBasis subtracts from the rows of x their components along the orthonormal rows of basis. It returns the
// coefficients x·basisᵀ of the input x.
func projectOutBasis(x, basis Matrix, threadCount int) Matrix {
	coefficients := NewMatrix(x.RowCount, basis.RowCount)
	Gemm(NoTranspose, Transpose, 1, x, basis, 0, coefficients, threadCount)
	Gemm(NoTranspose, NoTranspose, -1, coefficients, basis, 1, x, threadCount)
	return coefficients
}

// factoriseCholeskyQR factorises w = l·q, where l is lower triangular and q has orthonormal rows, through the Cholesky
// factorisation of w·wᵀ. The result independence is the minimum over the rows of l(i, i)/‖wᵢ‖, the fraction of a row's
// norm that is orthogonal to the preceding rows. If that fraction is too small for the method, or some l(i, i) is at
// most minPivot, then independence is 0, l is unspecified and q is unchanged.
func factoriseCholeskyQR(q, w Matrix, minPivot float64, threadCount int) (l Matrix, independence float64) {
	const minIndependence = 1e-3 // the loss of orthogonality is ε/independence²
	l = NewMatrix(w.RowCount, w.RowCount)
	inverse := NewMatrix(w.RowCount, w.RowCount)
	Syrk(NoTranspose, 1, w, 0, l, threadCount)
	independence = 1
	for i := range l.RowCount {
		row := l.GetRow(i)
		for j := range i {
			row[j] = (row[j] - kernel.Dot(row[:j], l.GetRow(j))) / l.GetEntry(j, j)
			kernel.Axpy(-row[j], inverse.GetRow(j), inverse.GetRow(i))
		}
		pivot := math.Sqrt(row[i] - kernel.Dot(row[:i], row))
		independence = min(independence, pivot/math.Sqrt(row[i]))
		isStable := independence > minIndependence && pivot > minPivot // false for NaN
		if !isStable {
			return l, 0
		}
		clear(row[i:])
		row[i] = pivot
		inverse.SetEntry(i, i, 1)
		kernel.ScaleVector(1/pivot, inverse.GetRow(i))
	}
	Gemm(NoTranspose, NoTranspose, 1, inverse, w, 0, q, threadCount)
	return l, independence
}
