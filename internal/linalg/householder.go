package linalg

import (
	"math"

	"github.com/eigenlab/eigenlab/internal/kernel"
)

// computeReflector overwrites x with the Householder vector v for which the reflection I − v·vᵀ maps x to beta times
// the unit vector at pivotIndex. If the squares of the other entries of x sum to at most dropThreshold, then v is zero
// and beta is x[pivotIndex].
func computeReflector(x []float64, pivotIndex int, dropThreshold float64) (beta float64) {
	alpha := x[pivotIndex]
	x[pivotIndex] = 0
	offPivotSquaredNorm := kernel.Dot(x, x)
	if offPivotSquaredNorm <= dropThreshold {
		clear(x)
		return alpha
	}
	beta = -math.Copysign(math.Sqrt(alpha*alpha+offPivotSquaredNorm), alpha)
	factor := 1 / math.Sqrt(beta*(beta-alpha))
	kernel.ScaleVector(factor, x)
	x[pivotIndex] = (alpha - beta) * factor
	return beta
}

// reflectVector multiplies x[:len(v)] by I − v·vᵀ.
func reflectVector(v, x []float64) { kernel.Axpy(-kernel.Dot(v, x), v, x) }

// computeBlockReflector sets t to the upper triangular matrix T for which H₀·H₁⋯ = I − Vᵀ·T·V, where Hᵢ = I − vᵢ·vᵢᵀ
// and vᵢ is row i of v. This is the compact WY representation of Schreiber and Van Loan.
func computeBlockReflector(t, v Matrix) {
	Gemm(NoTranspose, Transpose, 1, v, v, 0, t, 1)
	// Above the diagonal, column j of T is −T·V·vⱼ. Row j of t stores V·vⱼ until iteration j.
	for j := range t.RowCount {
		for i := range j {
			t.SetEntry(i, j, -kernel.Dot(t.GetRow(i)[i:j], t.GetRow(j)[i:]))
		}
		clear(t.GetRow(j))
		t.SetEntry(j, j, 1)
	}
}

// copyWithZeroPadding copies src to the start of dst, and sets the remainder of dst to zero.
func copyWithZeroPadding(dst, src []float64) {
	copiedCount := copy(dst, src)
	clear(dst[copiedCount:])
}

// applyReductionReflectors back-transforms the rows of z from eigenvectors of a matrix that was reduced to bandwidth
// into eigenvectors of the original matrix. Row i of reflectors starts with the Householder vector that eliminated
// row i, which has i − bandwidth + 1 entries.
func applyReductionReflectors(z, reflectors Matrix, bandwidth, threadCount int) {
	const (
		groupSize = 32 // the reflectors in one block reflector
		// Below either limit, the reflectors are applied one at a time.
		minBlockedRowCount = groupSize / 2
		minBlockedSize     = 3 * groupSize
	)
	n := z.ColumnCount
	if z.RowCount < minBlockedRowCount || n < minBlockedSize {
		for i := bandwidth; i < n; i++ {
			for r := range z.RowCount {
				reflectVector(reflectors.GetRow(i)[:i-bandwidth+1], z.GetRow(r))
			}
		}
		return
	}
	scratch := kernel.AcquireScratch(groupSize * (n + groupSize + 2*z.RowCount))
	defer scratch.ReleaseBuffer()
	for start := bandwidth; start < n; start += groupSize {
		reflectorCount := min(groupSize, n-start)
		buffer := arena(scratch.Floats)
		v := buffer.allocateMatrix(reflectorCount, start+reflectorCount-bandwidth)
		t := buffer.allocateMatrix(reflectorCount, reflectorCount)
		coefficients := buffer.allocateMatrix(z.RowCount, reflectorCount)
		weights := buffer.allocateMatrix(z.RowCount, reflectorCount)
		for r := range reflectorCount {
			copyWithZeroPadding(v.GetRow(r), reflectors.GetRow(start + r)[:start+r-bandwidth+1])
		}
		computeBlockReflector(t, v)
		block := z.SliceBlock(0, 0, z.RowCount, v.ColumnCount)
		Gemm(NoTranspose, Transpose, 1, block, v, 0, coefficients, threadCount)
		Gemm(NoTranspose, NoTranspose, 1, coefficients, t, 0, weights, threadCount)
		Gemm(NoTranspose, NoTranspose, -1, weights, v, 1, block, threadCount)
	}
}
