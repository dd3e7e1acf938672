package kernel_test

import (
	"math"
	"testing"

	"github.com/eigenlab/eigenlab/internal/kernel"
	"github.com/eigenlab/eigenlab/internal/kernel/kerneltest"
)

// The path on n nodes has the eigenvalues 2·cos(θ) and the eigenvectors sin(iθ), for θ = jπ/(n+1). If n+1 is prime, no
// proper leading submatrix has an eigenvalue in common with the full matrix, so no intermediate pivot is zero.
func TestTwistedEigenvectorsOfPathMatchClosedForm(t *testing.T) {
	kerneltest.RunAtEachLevel(t, func(t *testing.T) {
		for _, n := range []int{2, 6, 22} {
			diagonal, offDiagonal, z := make([]float64, n), make([]float64, n+1), make([]float64, n*kernel.BandWidth)
			for i := 1; i < n; i++ {
				offDiagonal[i] = 1
			}
			computeAngle := func(j int) float64 { return float64(j%n+1) * math.Pi / float64(n+1) }
			var values [kernel.BandWidth]float64
			for j := range values {
				values[j] = 2 * math.Cos(computeAngle(j))
			}
			for j, residual := range kernel.ComputeTwistedEigenvectors(z, diagonal, offDiagonal, &values, make([]float64, 2*len(z))) {
				var largest float64
				for i := range n {
					largest = max(largest, math.Abs(z[i*kernel.BandWidth+j]))
					actual := z[i*kernel.BandWidth+j] / z[j]
					expected := math.Sin(float64(i+1)*computeAngle(j)) / math.Sin(computeAngle(j))
					if !(math.Abs(actual-expected) < 1e-11) {
						t.Errorf("n = %d: entry %d of vector %d is %g, expected %g", n, i, j, actual, expected)
					}
				}
				if !(residual < 1e-13 && largest >= 1) {
					t.Errorf("n = %d: vector %d has the residual %g and the largest entry %g", n, j, residual, largest)
				}
			}
		}
	})
}
