package linalg

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/eigenlab/eigenlab/internal/kernel/kerneltest"
)

func TestEigenMatchesGonum(t *testing.T) {
	var eigen Eigen // reused, so that each case starts with the buffers of the previous case
	for _, family := range matrixFamilies {
		for _, n := range kerneltest.SelectCases([]int{1, 2, 3, 6, 17, 32, 53, 131}, 3, 37) {
			t.Run(fmt.Sprintf("%s/%d", family.name, n), func(t *testing.T) {
				a := family.generate(rand.New(rand.NewPCG(1, uint64(n))), n)
				expected, norm := computeReferenceSpectrum(t, a)
				kerneltest.RunAtEachLevel(t, func(t *testing.T) {
					for _, useTwoStages := range []bool{false, true} {
						if err := eigen.computeEigenvalues(NewDenseOperator(a), useTwoStages, 1); err != nil {
							t.Fatal(err)
						}
						// The error of gonum's eigenvalues reaches about n·ε‖A‖/4.
						checkValues(t, eigen.Values, expected, float64(20+n)*epsilon*norm)
						for _, window := range [][2]int{{0, n}, {n / 3, min(n, n/3+3)}} {
							vectors, err := eigen.ComputeVectors(window[0], window[1], 1)
							if err != nil {
								t.Fatal(err)
							}
							checkVectors(t, a, eigen.Values[window[0]:window[1]], vectors, 1e-12*norm, 2e-12)
						}
					}
				})
			})
		}
	}
}

// Matrices of small integers have exactly repeated eigenvalues and zero pivots.
func TestEigenOfIntegerMatrices(t *testing.T) {
	var eigen Eigen
	rng := rand.New(rand.NewPCG(6, 6))
	for range 3000 {
		n := 1 + rng.IntN(24)
		bandwidth := 1 + rng.IntN(3)*rng.IntN(12)
		inverseDensity := 1 + rng.IntN(4)
		radius := rng.IntN(3) // the entries are in [1 − radius, 1 + radius]
		a := newSymmetricMatrix(n, func(i, j int) float64 {
			isSampled := i-j <= bandwidth && rng.IntN(inverseDensity) == 0
			return convertBoolToFloat(isSampled) * float64(1+rng.IntN(1+2*radius)-radius)
		})
		expected, norm := computeReferenceSpectrum(t, a)
		if err := eigen.computeEigenvalues(NewDenseOperator(a), rng.IntN(2) == 0, 1); err != nil {
			t.Fatal(err)
		}
		vectors, err := eigen.ComputeVectors(0, n, 1)
		if err != nil {
			t.Fatal(err)
		}
		checkValues(t, eigen.Values, expected, float64(20+n)*epsilon*norm)
		checkVectors(t, a, eigen.Values, vectors, 1e-12*norm, 2e-12)
	}
}

func TestLargeEigenIsIndependentOfThreadCount(t *testing.T) {
	const n = 587 // large enough for countStripGroups to return 2
	a := matrixFamilies[0].generate(rand.New(rand.NewPCG(1, 1)), n)
	expected, norm := computeReferenceSpectrum(t, a)
	kerneltest.RunAtEachLevel(t, func(t *testing.T) {
		var results [][]float64
		for _, threadCount := range []int{1, 3} {
			var eigen Eigen
			if err := eigen.computeEigenvalues(NewDenseOperator(a), true, threadCount); err != nil {
				t.Fatal(err)
			}
			vectors, err := eigen.ComputeVectors(5, 45, threadCount)
			if err != nil {
				t.Fatal(err)
			}
			checkValues(t, eigen.Values, expected, n*epsilon*norm)
			checkVectors(t, a, eigen.Values[5:45], vectors, 1e-12*norm, 2e-12)
			results = append(results, slices.Concat(eigen.Values, vectors.Data))
		}
		if !slices.Equal(results[0], results[1]) {
			t.Error("the results with 1 and 3 threads differ")
		}
	})
}

func TestClustersSpanningSeveralProjectionBlocks(t *testing.T) {
	const n = 3*projectionBlockSize + 5
	for _, family := range matrixFamilies {
		t.Run(family.name, func(t *testing.T) {
			a := family.generate(rand.New(rand.NewPCG(2, 2)), n)
			_, norm := computeReferenceSpectrum(t, a)
			var eigen Eigen
			if err := eigen.FactoriseMatrix(a, 1); err != nil {
				t.Fatal(err)
			}
			var results [][]float64
			for _, threadCount := range []int{1, 3} {
				vectors, err := eigen.ComputeVectors(0, n, threadCount)
				if err != nil {
					t.Fatal(err)
				}
				checkVectors(t, a, eigen.Values, vectors, 1e-12*norm, 2e-12)
				results = append(results, vectors.Data)
			}
			if !slices.Equal(results[0], results[1]) {
				t.Error("the eigenvectors with 1 and 3 threads differ")
			}
		})
	}
}

func TestVectorsFallBackToQLAlgorithm(t *testing.T) {
	// The path graph on three nodes has the eigenvalues −√2, 0 and √2. With the incorrect values ±1, inverse iteration
	// cannot pass its residual check.
	path := tridiagonal{[]float64{0, 0, 0}, []float64{0, 1, 1}}
	z := NewMatrix(2, 3)
	if err := path.computeVectors(z, []float64{1, -1}, []int{2, 0}, 1); err != nil {
		t.Fatal(err)
	}
	a := newSymmetricMatrix(3, func(i, j int) float64 { return convertBoolToFloat(i == j+1) })
	checkVectors(t, a, []float64{math.Sqrt2, -math.Sqrt2}, z, 1e-14, 1e-14)
}

func TestEigenOfEmptyMatrix(t *testing.T) {
	var eigen Eigen
	if err := eigen.FactoriseMatrix(Matrix{}, 1); err != nil || len(eigen.Values) != 0 {
		t.Errorf("eigenvalues are %v and error is %v, expected no eigenvalues and no error", eigen.Values, err)
	}
}

func TestNonFiniteEntryReturnsError(t *testing.T) {
	for _, nonFinite := range []float64{math.NaN(), math.Inf(1), math.Inf(-1)} {
		for _, n := range []int{2, 700} {
			a := newSymmetricMatrix(n, func(i, j int) float64 { return convertBoolToFloat(i != j) })
			a.SetEntry(0, n-1, nonFinite)
			if err := new(Eigen).FactoriseMatrix(a, 1); !errors.Is(err, ErrNotFinite) {
				t.Errorf("FactoriseMatrix with entry %v, size %d: error is %v, expected ErrNotFinite", nonFinite, n, err)
			}
			if _, err := ComputeLeadingEigenpairs(NewDenseOperator(a), 1, Options{}); !errors.Is(err, ErrNotFinite) {
				t.Errorf("ComputeLeadingEigenpairs with entry %v, size %d: error is %v, expected ErrNotFinite",
					nonFinite, n, err)
			}
		}
	}
}

func BenchmarkEigen(b *testing.B) {
	for _, n := range []int{15, 40, 100, 250, 400, 700, 1000, 1500, 4000} {
		for _, vectorCount := range []int{0, 3, n} {
			b.Run(fmt.Sprintf("n=%d/vectors=%d", n, vectorCount), func(b *testing.B) {
				rng := rand.New(rand.NewPCG(1, 1))
				a := newSymmetricMatrix(n, func(int, int) float64 { return float64(rng.IntN(2)) })
				var eigen Eigen
				for b.Loop() {
					if err := eigen.FactoriseMatrix(a, 1); err != nil {
						b.Fatal(err)
					}
					if _, err := eigen.ComputeVectors(0, vectorCount, 1); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
