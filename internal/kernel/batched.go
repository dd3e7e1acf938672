package kernel

import (
	"math"
	"math/bits"
)

// RunJacobiSweep performs one sweep of the one-sided Jacobi method on a batch of [BandWidth] matrices, one per SIMD
// lane: it orthogonalises each pair of columns with a plane rotation. Entry (i, j) of matrix l is
// columns[(j*rows+i)*BandWidth+l]. A pair whose squared cosine is at most maxSquaredCosine is not rotated, so the
// result for one matrix does not depend on the others.
//
// Bit l of rotatedMask is set if matrix l changed. If it is clear, squares[j*BandWidth+l] is the squared norm of column
// j of matrix l. The matrices must have at least two columns, and the fourth powers of the column norms must neither
// overflow nor underflow.
func RunJacobiSweep(columns, squares []float64, rows int, maxSquaredCosine float64) (rotatedMask uint64) {
	size := rows * BandWidth
	columns = columns[:len(squares)*rows]
	for ; len(columns) >= 2*size; columns, squares = columns[size:], squares[BandWidth:] {
		rotatedMask |= rotateColumnPairs(columns[:size], columns[size:], squares, maxSquaredCosine)
	}
	return rotatedMask
}

// rotateColumnPairsPortable orthogonalises the column x against each column y in others, in order. With δ = yᵀy − xᵀx
// and γ = 2xᵀy, the tangent of the rotation angle is sign(δ)·γ/(|δ| + √(δ² + γ²)).
func rotateColumnPairsPortable(x, others, squares []float64, maxSquaredCosine float64) (rotatedMask uint64) {
	for j := 1; j < len(squares)/BandWidth; j++ {
		y := others[(j-1)*len(x):][:len(x)]
		for lane := range BandWidth {
			var xx, yy, xy float64
			for i := lane; i < len(x); i += BandWidth {
				xx += x[i] * x[i]
				yy += y[i] * y[i]
				xy += x[i] * y[i]
			}
			squares[lane], squares[j*BandWidth+lane] = xx, yy
			if !(xy*xy > maxSquaredCosine*xx*yy) {
				continue
			}
			rotatedMask |= 1 << lane
			cos := math.Abs(yy - xx)
			sin := math.Copysign(2, yy-xx) * xy
			cos += math.Sqrt(cos*cos + sin*sin)
			scale := 1 / math.Sqrt(cos*cos+sin*sin)
			cos, sin = scale*cos, scale*sin
			for i := lane; i < len(x); i += BandWidth {
				x[i], y[i] = cos*x[i]-sin*y[i], sin*x[i]+cos*y[i]
			}
		}
	}
	return rotatedMask
}

// UpdateAndMultiplyBatch subtracts v·wᵀ + w·vᵀ from A and then sets y to A·u, for a batch of [BandWidth] symmetric
// matrices A. lower stores their lower triangles, packed by rows. Each entry of lower, v, w, u and y is BandWidth
// consecutive values, one per matrix.
func UpdateAndMultiplyBatch(lower, v, w, u, y []float64) {
	n := len(y) / BandWidth
	updateAndMultiplyBatch(lower[:n*(n+1)/2*BandWidth], v[:len(y)], w[:len(y)], u[:len(y)], y)
}

func updateAndMultiplyBatchPortable(lower, v, w, u, y []float64) {
	for start := 0; start < len(y); start += BandWidth {
		for lane := range BandWidth {
			i := start + lane
			sum := 0.0
			for j := lane; j <= i; j += BandWidth {
				lower[j] -= v[i]*w[j] + w[i]*v[j]
				sum += lower[j] * u[j]
				y[j] += lower[j] * u[i]
			}
			y[i] = sum
		}
		lower = lower[start+BandWidth:]
	}
}

// Offsets of the fields in the state of a QR step. Each field has BandWidth values, one per lane. The field qrActive is
// negative in the active lanes, and zero in the others.
const (
	qrShift = iota * BandWidth
	qrGamma
	qrP
	qrCos2
	qrSin2
	qrActive
	qrStateSize
)

// RunQRStep performs one step of the root-free QR algorithm of Pal, Walker and Kahan, with the Wilkinson shift, on a
// batch of [BandWidth] symmetric tridiagonal matrices T. Matrix l is updated only if bit l of laneMask is set.
//
// diagonal[i*BandWidth+l] is T(i, i) of matrix l. offDiagonal[i*BandWidth+l] is the square of T(i−1, i), which must be
// nonzero for the last i. perturbation is a small positive number that is added to each square to keep the quotients
// finite.
func RunQRStep(diagonal, offDiagonal []float64, laneMask uint64, perturbation float64) {
	var state [qrStateSize]float64
	last := len(diagonal) - BandWidth
	for remainingMask := laneMask; remainingMask != 0; remainingMask &= remainingMask - 1 {
		l := bits.TrailingZeros64(remainingMask) % BandWidth
		end := diagonal[last+l]
		square := offDiagonal[last+l]
		half := (diagonal[last-BandWidth+l] - end) / 2
		shift := end - square/(half+math.Copysign(math.Sqrt(half*half+square), half))
		gamma := diagonal[l] - shift
		state[qrShift+l] = shift
		state[qrGamma+l] = gamma
		state[qrP+l] = gamma * gamma
		state[qrCos2+l] = 1
		state[qrActive+l] = -1
	}
	chaseBulges(diagonal, offDiagonal[:len(diagonal)], &state, perturbation)
	for remainingMask := laneMask; remainingMask != 0; remainingMask &= remainingMask - 1 {
		l := bits.TrailingZeros64(remainingMask) % BandWidth
		diagonal[last+l] = state[qrShift+l] + state[qrGamma+l]
		offDiagonal[last+l] = state[qrSin2+l] * state[qrP+l]
	}
}

// chaseBulgesPortable runs the recurrence of RunQRStep from the first row to the last, in the active lanes of state.
func chaseBulgesPortable(diagonal, offDiagonal []float64, state *[qrStateSize]float64, perturbation float64) {
	for i := range len(diagonal) - BandWidth {
		l := i % BandWidth
		if state[qrActive+l] == 0 {
			continue
		}
		square := offDiagonal[i+BandWidth] + perturbation
		next := diagonal[i+BandWidth]
		previousGamma := state[qrGamma+l]
		r := state[qrP+l] + square
		c := state[qrP+l] / r
		s := square / r
		gamma := c*(next-state[qrShift+l]) - s*previousGamma
		offDiagonal[i] = state[qrSin2+l] * r
		diagonal[i] = previousGamma + (next - gamma)
		p := state[qrCos2+l] * square
		if c > 0 {
			p = gamma * gamma / c
		}
		state[qrGamma+l] = gamma
		state[qrP+l] = p
		state[qrCos2+l], state[qrSin2+l] = c, s
	}
}
