package linalg

import (
	"math"

	"github.com/eigenlab/eigenlab/internal/kernel"
)

const (
	// epsilon is the machine epsilon ε, the distance from 1 to the next float64.
	epsilon = 0x1p-52
	// negligibleSquare is ε⁴. A squared magnitude below it is negligible in a matrix of norm 1.
	negligibleSquare = epsilon * epsilon * epsilon * epsilon
	// A Euclidean norm between minSafeNorm and maxSafeNorm is computed from squares without underflow or overflow.
	minSafeNorm = 1e-140
	maxSafeNorm = 1e140
)

// isFinite reports whether x is neither NaN nor infinite.
func isFinite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }

// scaleToAvoidOverflow multiplies a by a power of two if its magnitude could make squares or reciprocals overflow.
// It returns that factor (1 if a is unchanged) and the squared Frobenius norm after scaling. It returns ErrNotFinite
// if an entry of a is NaN or infinite.
func scaleToAvoidOverflow(a Matrix) (factor, squaredNorm float64, err error) {
	const minSquaredNorm, maxSquaredNorm = 1e-60, 1e60 // the range in which a is left unscaled
	squaredNorm = sumSquaredEntries(a)
	if minSquaredNorm < squaredNorm && squaredNorm < maxSquaredNorm {
		return 1, squaredNorm, nil
	}
	maxMagnitude := findMaxMagnitude(a)
	if !isFinite(maxMagnitude) {
		return 0, 0, ErrNotFinite
	}
	factor = 1 / chooseScale(maxMagnitude)
	a.scaleEntries(factor)
	return factor, sumSquaredEntries(a), nil
}

// sumSquaredEntries returns the squared Frobenius norm of a.
func sumSquaredEntries(a Matrix) (sum float64) {
	for i := range a.RowCount {
		sum += kernel.Dot(a.GetRow(i), a.GetRow(i))
	}
	return sum
}

// chooseScale returns 1 if the binary exponent of magnitude is within ±64. Otherwise it returns the largest power of
// two that does not exceed magnitude, but at least the smallest normal number.
func chooseScale(magnitude float64) float64 {
	const maxUnscaledExponent, minNormalExponent = 64, -1022
	_, exponent := math.Frexp(magnitude)
	if exponent < -maxUnscaledExponent || exponent > maxUnscaledExponent {
		return math.Ldexp(1, max(exponent-1, minNormalExponent))
	}
	return 1
}

// findMaxMagnitude returns the maximum of |a(i, j)|, or NaN if any entry is NaN.
func findMaxMagnitude(a Matrix) (maxMagnitude float64) {
	for i := range a.RowCount {
		for _, entry := range a.GetRow(i) {
			maxMagnitude = max(maxMagnitude, math.Abs(entry))
		}
	}
	return maxMagnitude
}
