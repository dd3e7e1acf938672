package harmonics_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/eigenlab/eigenlab/experiments/mrgg/harmonics"
	"github.com/eigenlab/eigenlab/internal/sharedtest"
)

func ExampleCoefficients() {
	step := harmonics.Function{At: func(t float64) float64 { return (1 + math.Copysign(1, t)) / 2 }, Breaks: []float64{0}}
	p := harmonics.Coefficients(3, 3, step)
	fmt.Printf("%.4f %.4f %.4f\n", p[0], p[1], p[3])
	// Output: 0.5000 0.2500 -0.0625
}

func TestDimensionsAndDelta2MatchTheReference(t *testing.T) {
	var reference struct {
		Dimensions map[int]struct {
			Multiplicities []int `json:"d_l"`
			Total          []int `json:"R_tilde"`
		} `json:"harmonic_dimensions"`
		Delta2 []struct {
			X, Y   []float64
			Delta2 float64
		}
	}
	sharedtest.ReadJSON(t, "reference/mrgg.json", &reference)
	if len(reference.Dimensions) == 0 || len(reference.Delta2) == 0 {
		t.Fatal("the reference has no cases")
	}
	for d, expected := range reference.Dimensions {
		for l, total := range expected.Total {
			multiplicity := harmonics.ComputeMultiplicity(d, l)
			count := harmonics.CountHarmonicsUpTo(d, l)
			if multiplicity != float64(expected.Multiplicities[l]) || count != total {
				t.Errorf("d = %d, l = %d: d_l = %v and R̃ = %d, expected %d and %d",
					d, l, multiplicity, count, expected.Multiplicities[l], total)
			}
			if harmonics.FindMaxResolution(d, total) != l || l > 0 && harmonics.FindMaxResolution(d, total-1) != l-1 {
				t.Errorf("d = %d: the largest resolution does not change at n = %d", d, total)
			}
		}
	}
	for _, c := range reference.Delta2 {
		actual := harmonics.ComputeDelta2(harmonics.NewSpectrum(c.X), harmonics.NewSpectrum(c.Y))
		if math.Abs(actual-c.Delta2) > 1e-12 {
			t.Errorf("δ₂(%v, %v) = %v, expected %v", c.X, c.Y, actual, c.Delta2)
		}
	}
}

// findMinMatchingCost returns the minimum of Σ (x_i − y_π(i))² over all permutations π, by enumeration.
func findMinMatchingCost(x, y []float64) float64 {
	if len(x) == 0 {
		return 0
	}
	best := math.Inf(1)
	for j := range y {
		best = min(best, (x[0]-y[j])*(x[0]-y[j])+findMinMatchingCost(x[1:], slices.Delete(slices.Clone(y), j, j+1)))
	}
	return best
}

func TestDelta2MinimizesOverPermutations(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for range 50 {
		p0, p1 := rng.NormFloat64(), rng.NormFloat64()
		y := []float64{rng.NormFloat64(), rng.NormFloat64(), rng.NormFloat64()}
		expected := math.Sqrt(findMinMatchingCost([]float64{p0, p1, p1, p1, 0, 0, 0}, append(y, 0, 0, 0, 0)))
		actual := harmonics.ComputeDelta2(harmonics.NewOperatorSpectrum(3, []float64{p0, p1}), harmonics.NewSpectrum(y))
		if math.Abs(actual-expected) > 1e-12 {
			t.Fatalf("δ₂ = %v, expected %v", actual, expected)
		}
	}
}

func TestSeriesAndCoefficientsAreInverse(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 2))
	for _, d := range []int{3, 4, 7, 40, 1000} {
		expected := make([]float64, 31)
		for l := range expected {
			expected[l] = rng.NormFloat64() / math.Sqrt(harmonics.ComputeMultiplicity(d, l))
		}
		series := harmonics.NewSeries(d, expected)
		zonal := make([]float64, len(expected))
		var sum float64
		harmonics.EvaluateZonalPolynomials(zonal, d, 0.02)
		for l, actual := range harmonics.Coefficients(d, 200, harmonics.Function{At: series}) {
			if l < len(expected) {
				actual -= expected[l]
				sum += harmonics.ComputeMultiplicity(d, l) * expected[l] * zonal[l]
			}
			if math.Abs(actual)*math.Sqrt(harmonics.ComputeMultiplicity(d, l)) > 1e-9 {
				t.Fatalf("d = %d: coefficient %d has error %v", d, l, actual)
			}
		}
		if math.Abs(series(0.02)-sum) > 1e-9 {
			t.Errorf("d = %d: the series is %v, and its terms sum to %v", d, series(0.02), sum)
		}
	}
}

func TestQuadratureResolvesUndeclaredSingularities(t *testing.T) {
	for name, c := range map[string]struct {
		f        func(float64) float64
		expected float64 // ∫ f over [−1, 1]
	}{
		"jump": {func(t float64) float64 { return math.Floor(t + 0.877) }, 0.877 - 0.123},
		"cusp": {
			func(t float64) float64 { return math.Sqrt(math.Abs(t - 0.3)) },
			(math.Pow(1.3, 1.5) + math.Pow(0.7, 1.5)) / 1.5,
		},
		"odd steep": {func(t float64) float64 { return 1 + math.Tanh(300*t) }, 2},
		"pole":      {func(t float64) float64 { return 1 / math.Sqrt(1-t*t) }, math.Pi},
	} {
		actual := 2 * harmonics.Coefficients(harmonics.LebesgueDim, 0, harmonics.Function{At: c.f})[0]
		if math.Abs(actual-c.expected) > 1e-9 {
			t.Errorf("%s: the integral is %v, expected %v", name, actual, c.expected)
		}
	}
}

func TestTargetDelta2AgreesForCoefficientsAndFunction(t *testing.T) {
	ramp := harmonics.Function{At: func(t float64) float64 { return max(t, 0) }, Breaks: []float64{0}}
	target := harmonics.NewTarget(4, 256, 100, ramp)
	coefficients := []float64{0.2, -0.1, 0.11}
	exact := target.ComputeDelta2(harmonics.NewOperatorSpectrum(4, coefficients))
	curve := math.Hypot(target.ComputeTruncatedDelta2(harmonics.NewSeries(4, coefficients)))
	if math.Abs(exact-curve) > 1e-9 || exact >= target.ComputeL2Distance(harmonics.NewSeries(4, coefficients)) {
		t.Errorf("δ₂ is %v from the coefficients and %v from the curve", exact, curve)
	}
	if actual := target.ComputeDelta2(harmonics.Spectrum{}); math.Abs(actual-math.Sqrt(0.125)) > 1e-12 {
		t.Errorf("δ₂ from the empty spectrum is %v, expected the norm √(1/8)", actual)
	}
}
