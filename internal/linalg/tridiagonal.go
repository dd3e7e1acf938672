package linalg

import (
	"math"

	"github.com/eigenlab/eigenlab/internal/kernel"
)

// tridiagonal is a symmetric tridiagonal matrix T with T(i, i) = diagonal[i] and T(i−1, i) = offDiagonal[i].
// The element offDiagonal[0] is ignored.
type tridiagonal struct{ diagonal, offDiagonal []float64 }

// sliceBlock returns a view of the diagonal block of t with indices in [start, end).
func (t tridiagonal) sliceBlock(start, end int) tridiagonal {
	return tridiagonal{t.diagonal[start:end], t.offDiagonal[start:end]}
}

// computeGershgorinBounds returns the Gershgorin interval [lower, upper], which contains every eigenvalue of t, and
// norm = max(−lower, upper), which is an upper bound on ‖T‖.
func (t tridiagonal) computeGershgorinBounds() (lower, upper, norm float64) {
	lower, upper = math.Inf(1), math.Inf(-1)
	left := 0.0
	for i, d := range t.diagonal {
		right := 0.0
		if i+1 < len(t.offDiagonal) {
			right = math.Abs(t.offDiagonal[i+1])
		}
		lower = min(lower, d-left-right)
		upper = max(upper, d+left+right)
		left = right
	}
	return lower, upper, max(-lower, upper)
}

// computeResidual returns ‖T·x − value·x‖.
func (t tridiagonal) computeResidual(x []float64, value float64) float64 {
	sum := 0.0
	subdiagonalTerm := 0.0
	for i, xi := range x {
		r := subdiagonalTerm + (t.diagonal[i]-value)*xi
		if i+1 < len(x) {
			r += t.offDiagonal[i+1] * x[i+1]
			subdiagonalTerm = t.offDiagonal[i+1] * xi
		}
		sum += r * r
	}
	return math.Sqrt(sum)
}

// reduceToTridiagonal sets t to a tridiagonal form of the symmetric matrix whose lower triangle is in a, and overwrites
// that triangle with the Householder vectors. The argument dropThreshold is passed to [computeReflector].
//
// The rows are eliminated one at a time, starting with the last. Each row's update of the remaining matrix,
// A −= u·wᵀ + w·uᵀ, is deferred and fused with the next row's product A·v, so that a row takes one pass over a.
func reduceToTridiagonal(t tridiagonal, a Matrix, dropThreshold float64) {
	n := len(t.diagonal)
	paddedSize := kernel.PadLength(n)
	scratch := kernel.AcquireScratch(5 * paddedSize)
	defer scratch.ReleaseBuffer()
	clear(scratch.Floats)
	buffer := arena(scratch.Floats)
	u, w := buffer.allocateSlice(paddedSize), buffer.allocateSlice(paddedSize)
	v, y := buffer.allocateSlice(paddedSize), buffer.allocateSlice(paddedSize)
	lowerProduct := buffer.allocateSlice(paddedSize) // the strict lower triangle times v
	for i := range n {
		t.diagonal[i] = a.GetEntry(i, i)
	}
	for m := n - 1; m > 0; m-- {
		row := a.GetRow(m)[:m]
		kernel.Axpy(-u[m], w[:m], row)
		kernel.Axpy(-w[m], u[:m], row)
		t.diagonal[m] -= 2 * u[m] * w[m]
		t.offDiagonal[m] = computeReflector(row, m-1, dropThreshold)
		copy(v, row)
		u[m], w[m], v[m] = 0, 0, 0 // so that the kernel, which processes rows in pairs, does not modify row m
		clear(y[:kernel.PadLength(m)])
		kernel.UpdateAndMultiplyLower(m+m%2, a.Data, a.Stride, u, w, v, y, lowerProduct)
		for i, d := range t.diagonal[:m] {
			d -= 2 * u[i] * w[i]
			t.diagonal[i] = d
			y[i] += lowerProduct[i] + d*v[i]
		}
		kernel.Axpy(-kernel.Dot(row, y)/2, row, y)
		u, v = v, u
		w, y = y, w
	}
	t.diagonal[0] -= 2 * u[0] * w[0]
}
