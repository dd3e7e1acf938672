package linalg

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/eigenlab/eigenlab/internal/kernel/kerneltest"
)

// selectLeadingValues returns the first k eigenvalues in order, from values in descending order. Of two magnitudes that
// differ by less than 2e-12·norm, the positive value comes first.
func selectLeadingValues(values []float64, norm float64, order Order, k int) []float64 {
	values = slices.Clone(values)
	switch order {
	case Smallest:
		slices.Reverse(values)
	case LargestMagnitude:
		slices.SortStableFunc(values, func(a, b float64) int {
			return cmp.Compare(math.Abs(b+1e-12*norm), math.Abs(a+1e-12*norm))
		})
	}
	return values[:k]
}

func TestLanczosMatchesGonum(t *testing.T) {
	n := kerneltest.SelectCases([]int{301}, 101)[0]
	for _, family := range kerneltest.SelectCases(matrixFamilies, matrixFamilies[3]) {
		t.Run(family.name, func(t *testing.T) {
			a := family.generate(rand.New(rand.NewPCG(2, 2)), n)
			spectrum, norm := computeReferenceSpectrum(t, a)
			kerneltest.RunAtEachLevel(t, func(t *testing.T) {
				for order, pairCounts := range [][]int{LargestMagnitude: {1, 5, 17}, Largest: {13}, Smallest: {6}} {
					for _, k := range pairCounts {
						t.Run(fmt.Sprintf("order %d/k=%d", order, k), func(t *testing.T) {
							options := Options{Order: Order(order), ComputeVectors: true}
							pairs, err := computeLeadingByLanczos(NewDenseOperator(a), k, options, math.Inf(1))
							if err != nil {
								t.Fatal(err)
							}
							checkValues(t, pairs.Values, selectLeadingValues(spectrum, norm, Order(order), k), 3e-8*norm)
							checkVectors(t, a, pairs.Values, pairs.Vectors, (2*pairs.Residual+1e-10)*norm, 1e-10)
							if !(pairs.Residual <= 1e-8) || pairs.ProductCount < k {
								t.Errorf("residual is %v after %d products, expected at most 1e-8 after at least %d",
									pairs.Residual, pairs.ProductCount, k)
							}
						})
					}
				}
			})
		})
	}
}

// A disjoint union of copies of small graphs has repeated eigenvalues, and its Krylov spaces become invariant after
// varying numbers of steps.
func TestLanczosFindsRepeatedEigenvalues(t *testing.T) {
	const n = 400
	rng := rand.New(rand.NewPCG(7, 7))
	for range 40 {
		a := NewMatrix(n, n)
		var spectrum []float64
		for len(spectrum) < n {
			size := min(1+rng.IntN(40), n-len(spectrum))
			component := newSymmetricMatrix(size, func(i, j int) float64 {
				return convertBoolToFloat(i != j && rng.IntN(3) == 0)
			})
			values, _ := computeReferenceSpectrum(t, component)
			for range min(1+rng.IntN(14), (n-len(spectrum))/size) {
				a.SliceBlock(len(spectrum), len(spectrum), size, size).CopyFrom(component)
				spectrum = append(spectrum, values...)
			}
		}
		slices.Sort(spectrum)
		slices.Reverse(spectrum)
		k := 1 + rng.IntN(24)
		order := Order(rng.IntN(3))
		options := Options{Order: order, ComputeVectors: true}
		pairs, err := computeLeadingByLanczos(NewDenseOperator(a), k, options, math.Inf(1))
		if err != nil {
			t.Fatal(err)
		}
		checkValues(t, pairs.Values, selectLeadingValues(spectrum, spectrum[0], order, k), 3e-8*spectrum[0])
		checkVectors(t, a, pairs.Values, pairs.Vectors, 2e-8*spectrum[0], 1e-10)
	}
}

// The seven leading eigenvalues lie in an interval whose width ranges from 1e-3 to 1e3 times the tolerance.
func TestLanczosFindsNearlyRepeatedEigenvalues(t *testing.T) {
	const n, k = 200, 9
	rng := rand.New(rand.NewPCG(8, 8))
	for range 150 {
		tolerance := math.Pow(10, -4-4*rng.Float64())
		width := tolerance * math.Pow(10, 3-6*rng.Float64())
		spectrum := make([]float64, n)
		for i := range spectrum {
			spectrum[i] = 0.5 * math.Pow(0.8, float64(i))
			if i < 7 {
				spectrum[i] = 1 - width*rng.Float64()
			}
		}
		slices.Sort(spectrum)
		slices.Reverse(spectrum)
		a := newSymmetricMatrix(n, func(i, j int) float64 { return convertBoolToFloat(i == j) * spectrum[i] })
		pairs, err := computeLeadingByLanczos(NewDenseOperator(a), k, Options{Tolerance: tolerance}, math.Inf(1))
		if err != nil {
			t.Fatal(err)
		}
		checkValues(t, pairs.Values, spectrum[:k], 3*tolerance)
	}
}

func TestLeadingEigenpairsForEveryCount(t *testing.T) {
	for _, family := range matrixFamilies {
		t.Run(family.name, func(t *testing.T) {
			for _, n := range []int{1, 6, 20} {
				a := family.generate(rand.New(rand.NewPCG(3, 3)), n)
				spectrum, norm := computeReferenceSpectrum(t, a)
				for k := 1; k <= n; k++ {
					order := Order(k % 3)
					options := Options{Order: order, ComputeVectors: true}
					pairs, err := ComputeLeadingEigenpairs(NewDenseOperator(a), k, options)
					if err != nil {
						t.Fatal(err)
					}
					checkValues(t, pairs.Values, selectLeadingValues(spectrum, norm, order, k), 1e-11*norm)
					checkVectors(t, a, pairs.Values, pairs.Vectors, 1e-12*norm, 2e-12)
				}
			}
		})
	}
}

func TestLanczosMeetsSmallTolerance(t *testing.T) {
	a := matrixFamilies[0].generate(rand.New(rand.NewPCG(4, 4)), 300)
	spectrum, norm := computeReferenceSpectrum(t, a)
	options := Options{Order: Largest, ComputeVectors: true, Tolerance: 1e-13}
	pairs, err := computeLeadingByLanczos(NewDenseOperator(a), 7, options, math.Inf(1))
	if err != nil {
		t.Fatal(err)
	}
	checkValues(t, pairs.Values, spectrum[:7], 1e-13*norm)
	checkVectors(t, a, pairs.Values, pairs.Vectors, 1e-12*norm, 2e-12)
}

// diagonalOperator is a diagonal matrix whose products are inexpensive and have a rounding error of about 1e-14.
type diagonalOperator []float64

func (d diagonalOperator) GetSize() int { return len(d) }

func (d diagonalOperator) MultiplyVector(dst, x []float64, _ int) {
	floats.MulTo(dst, d, x)
	floats.AddConst(100, dst)
	floats.AddConst(-100, dst)
}

// A filtered search cannot meet a tolerance below the operator's rounding error, so with the tolerance ε the search is
// repeated without a filter.
func TestLanczosSeparatesCluster(t *testing.T) {
	const n, k = 700, 6
	spectrum := make(diagonalOperator, n)
	for i := range spectrum {
		spectrum[i] = math.Cos(math.Pi * (float64(i) + 0.25) / n)
	}
	spectrum[0] = 3
	a := newSymmetricMatrix(n, func(i, j int) float64 { return convertBoolToFloat(i == j) * spectrum[i] })
	for _, tolerance := range []float64{1e-8, epsilon} {
		options := Options{ComputeVectors: true, Tolerance: tolerance}
		pairs, err := computeLeadingByLanczos(spectrum, k, options, math.Inf(1))
		if err != nil {
			t.Fatal(err)
		}
		checkValues(t, pairs.Values, selectLeadingValues(spectrum, 3, LargestMagnitude, k), 1e-12)
		checkVectors(t, a, pairs.Values, pairs.Vectors, 3*tolerance+1e-11, 1e-10)
	}
}

func TestLanczosStopsAtCostBudget(t *testing.T) {
	path := newSymmetricMatrix(400, func(i, j int) float64 { return convertBoolToFloat(i == j+1) })
	if _, err := computeLeadingByLanczos(NewDenseOperator(path), 2, Options{}, 1000); !errors.Is(err, errUseDenseSolver) {
		t.Errorf("error is %v, expected errUseDenseSolver", err)
	}
}

// minimalOperator hides the optional interfaces of an operator, and exposes only the methods of Operator.
type minimalOperator struct{ Operator }

func TestScaledOperator(t *testing.T) {
	const n = 400
	rng := rand.New(rand.NewPCG(5, 5))
	a := matrixFamilies[0].generate(rng, n)
	scale := newRandomMatrix(rng, 1, n).GetRow(0)
	scaled := newSymmetricMatrix(n, func(i, j int) float64 { return scale[i] * a.GetEntry(i, j) * scale[j] })
	spectrum, norm := computeReferenceSpectrum(t, scaled)
	for _, k := range []int{2, n} {
		for _, op := range []Operator{
			NewScaledOperator(minimalOperator{NewDenseOperator(a)}, scale),
			minimalOperator{NewScaledOperator(NewDenseOperator(a), scale)},
		} {
			pairs, err := ComputeLeadingEigenpairs(op, k, Options{Order: Largest})
			if err != nil {
				t.Fatal(err)
			}
			checkValues(t, pairs.Values, spectrum[:k], 1e-10*norm)
			if usedLanczos := pairs.ProductCount > 0; usedLanczos != (k < n) {
				t.Errorf("k = %d: product count is %d, expected a positive count exactly if k < %d", k, pairs.ProductCount, n)
			}
		}
	}
}
