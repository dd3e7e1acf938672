package linalg

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/eigenlab/eigenlab/internal/kernel/kerneltest"
)

// sampleLaneFactor returns a factor from sampleFactor whose spectrum depends on lane: repeated, spiked, polynomially
// decaying, graded, or on two scales.
func sampleLaneFactor(rng *rand.Rand, lane, p int, n float64, isTriangular bool) Matrix {
	variances := []func(int) float64{
		newSpikedVariance(0, 0), newSpikedVariance(p/2, 1), computeInverseSquare,
		newExponentialVariance(1), newExponentialVariance(9),
		func(i int) float64 { return 1e-40 + convertBoolToFloat(i < p/2) },
	}
	return sampleFactor(rng, p, n, isTriangular, variances[lane%len(variances)])
}

func TestBatchedSVDMatchesGonum(t *testing.T) {
	kerneltest.RunAtEachLevel(t, func(t *testing.T) {
		rng := rand.New(rand.NewPCG(1, 2))
		for _, p := range kerneltest.SelectCases([]int{2, 3, 5, 8, 13, 23}, 5) {
			// With n = 1e8, the repeated population eigenvalues give tight clusters of sample eigenvalues.
			for _, n := range []int{max(2, p/2), p, 3*p + 1, 1e8} {
				columnCount := min(n, p)
				k := max(1, min(n, p)/2)
				if n == 3*p+1 {
					columnCount = n
				}
				batched, single := NewBatchedSVD(p, columnCount), NewBatchedSVD(p, columnCount)
				factors := make([]Matrix, BatchSize-1)
				for lane := range factors {
					factors[lane] = sampleLaneFactor(rng, lane, p, float64(n), columnCount != n)
					batched.LoadMatrix(lane, factors[lane])
				}
				batched.DecomposeMatrices()
				for lane, f := range factors {
					name := fmt.Sprintf("p = %d, n = %d, lane %d", p, n, lane)
					vectors, singleVectors := NewMatrix(k, p), NewMatrix(k, p)
					single.LoadMatrix(0, f)
					single.DecomposeMatrices()
					if !batched.ExtractLeadingVectors(lane, vectors) || !single.ExtractLeadingVectors(0, singleVectors) {
						t.Fatalf("%s: the solver reported failure", name)
					}
					if !slices.Equal(vectors.Data, singleVectors.Data) {
						t.Fatalf("%s: the vectors depend on the other lanes", name)
					}
					squaredValues := make([]float64, k)
					for j := range squaredValues {
						squaredValues[j] = single.squaredNorms[single.columnOrder[j]*BatchSize]
					}
					checkLeftSingular(t, name, f, squaredValues, vectors)
				}
			}
		}
	})
}

func TestBatchedEigenMatchesGonum(t *testing.T) {
	kerneltest.RunAtEachLevel(t, func(t *testing.T) {
		rng := rand.New(rand.NewPCG(3, 4))
		for _, n := range kerneltest.SelectCases([]int{1, 2, 3, 4, 7, 18, 41, 64}, 7) {
			entries := []func(i, j int) float64{
				func(_, _ int) float64 { return rng.NormFloat64() },
				func(_, _ int) float64 { return 1e100 * float64(2*rng.IntN(2)-1) },
				func(i, j int) float64 { return rng.NormFloat64() * math.Exp(-5*float64(i+j)) },
				func(i, j int) float64 { return rng.NormFloat64() * math.Exp(float64(i+j)) },
				func(i, j int) float64 { return convertBoolToFloat(i == j) + 1e-13*rng.NormFloat64() },
				func(i, j int) float64 { return convertBoolToFloat(i == j) },
				func(_, _ int) float64 { return -1 },
				func(i, j int) float64 { return convertBoolToFloat(n == 1 || i-j == 1 || j-i == 1) },
				func(i, j int) float64 { return convertBoolToFloat(i/3 == j/3) },
				func(i, j int) float64 { return convertBoolToFloat(i+j == n-1) },
			}
			batched, single := NewBatchedEigen(n), NewBatchedEigen(n)
			var matrices []Matrix
			for lane, entry := range entries {
				matrices = append(matrices, newSymmetricMatrix(n, entry))
				batched.LoadMatrix(lane, matrices[lane])
			}
			batched.DecomposeMatrices()
			for lane, a := range matrices {
				values, singleValues := make([]float64, n), make([]float64, n)
				single.LoadMatrix(0, a)
				single.DecomposeMatrices()
				if !batched.ExtractEigenvalues(lane, values) || !single.ExtractEigenvalues(0, singleValues) {
					t.Fatalf("size %d, lane %d: the solver reported failure", n, lane)
				}
				if !slices.Equal(values, singleValues) {
					t.Fatalf("size %d, lane %d: the eigenvalues depend on the other lanes", n, lane)
				}
				var eigen mat.EigenSym
				eigen.Factorize(mat.NewSymDense(n, a.Data), false)
				for i, expected := range eigen.Values(nil) {
					if actual := values[n-1-i]; !(math.Abs(actual-expected) < 1e-14*ComputeNorm(a.Data)) {
						t.Errorf("size %d, lane %d: eigenvalue is %g, expected %g", n, lane, actual, expected)
					}
				}
			}
		}
	})
}

func TestBatchedSolversFailOnlyInOutOfRangeLanes(t *testing.T) {
	kerneltest.RunAtEachLevel(t, func(t *testing.T) {
		scales := []float64{0, 1, math.NaN(), 1e-150, 1e160, math.Inf(1), 1e-50}
		svd, eigen := NewBatchedSVD(2, 2), NewBatchedEigen(2)
		for lane, x := range scales {
			a := NewMatrixView(2, 2, []float64{2 * x, x, x, 2 * x})
			svd.LoadMatrix(lane, a)
			eigen.LoadMatrix(lane, a)
		}
		svd.DecomposeMatrices()
		eigen.DecomposeMatrices()
		for lane, x := range scales {
			expected := x == 1 || x == 1e-50
			svdOK := svd.ExtractLeadingVectors(lane, NewMatrix(1, 2))
			eigenOK := eigen.ExtractEigenvalues(lane, make([]float64, 2))
			if svdOK != expected || eigenOK != expected {
				t.Errorf("scale %g: success is %v for BatchedSVD and %v for BatchedEigen, expected %v",
					x, svdOK, eigenOK, expected)
			}
		}
	})
}
