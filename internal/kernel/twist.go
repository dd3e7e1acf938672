package kernel

import (
	"math"
	"slices"
)

// ComputeTwistedEigenvectors sets column j of z, which has BandWidth columns, to an eigenvector of the symmetric
// tridiagonal matrix T for the eigenvalue λ = values[j], by the twisted factorisation of Fernando, Parlett and Dhillon.
// T − λ·I is eliminated from both ends towards the twist index, the row whose pivot has the smallest magnitude. The
// eigenvector is 1 at the twist index and a product of quotients elsewhere, so even its smallest entries have high
// relative accuracy.
//
// offDiagonal[i] is T(i−1, i); offDiagonal[0] and offDiagonal[len(diagonal)] must be zero. scratch must be twice as
// long as z. residuals[j] is the magnitude of the pivot at the twist index, which is the residual norm of column j. A
// zero pivot in another row makes the column NaN or infinite.
func ComputeTwistedEigenvectors(z, diagonal, offDiagonal []float64, values *[BandWidth]float64, scratch []float64) (residuals [BandWidth]float64) {
	size := len(diagonal) * BandWidth
	computeTwistedEigenvectors(z[:size], diagonal, offDiagonal[:len(diagonal)+1], values,
		scratch[:size], scratch[size:2*size], &residuals)
	return residuals
}

// computeTwistedEigenvectorsPortable stores the ratios of consecutive eigenvector entries: zᵢ/zᵢ₊₁ in row i of down,
// and zᵢ/zᵢ₋₁ in row i of up.
func computeTwistedEigenvectorsPortable(
	z, diagonal, offDiagonal []float64, values *[BandWidth]float64, down, up []float64,
	residuals *[BandWidth]float64,
) {
	getRow := func(rows []float64, i int) *[BandWidth]float64 { return (*[BandWidth]float64)(rows[i*BandWidth:]) }
	var twistIndices [BandWidth]int
	ratios := new([BandWidth]float64)
	for i, d := range diagonal {
		for j, value := range values {
			ratios[j] = offDiagonal[i+1] / (value - d - offDiagonal[i]*ratios[j])
			residuals[j] = math.Inf(1)
		}
		*getRow(down, i) = *ratios
	}
	clear(ratios[:])
	for i, d := range slices.Backward(diagonal) {
		for j, value := range values {
			pivot := value - d - offDiagonal[i+1]*ratios[j]
			ratios[j] = offDiagonal[i] / pivot
			if i > 0 {
				pivot -= offDiagonal[i] * down[(i-1)*BandWidth+j]
			}
			if math.Abs(pivot) < residuals[j] {
				residuals[j] = math.Abs(pivot)
				twistIndices[j] = i
			}
		}
		*getRow(up, i) = *ratios
	}
	for j, twistIndex := range twistIndices {
		z[twistIndex*BandWidth+j] = 1
		for i := twistIndex - 1; i >= 0; i-- {
			z[i*BandWidth+j] = z[(i+1)*BandWidth+j] * down[i*BandWidth+j]
		}
		for i := twistIndex + 1; i < len(diagonal); i++ {
			z[i*BandWidth+j] = z[(i-1)*BandWidth+j] * up[i*BandWidth+j]
		}
	}
}
