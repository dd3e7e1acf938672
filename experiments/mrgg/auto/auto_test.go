package auto_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/eigenlab/eigenlab/experiments/mrgg/auto"
	"github.com/eigenlab/eigenlab/experiments/mrgg/estimate"
	"github.com/eigenlab/eigenlab/experiments/mrgg/harmonics"
	"github.com/eigenlab/eigenlab/experiments/mrgg/model"
	"github.com/eigenlab/eigenlab/harness"
)

func Example() {
	truth := &model.Model{N: 600, Dim: 4, Sparsity: 1, Envelope: model.Linear(), Latitude: model.BetaMixture()}
	g, _ := truth.Sample(harness.NewSeed("example"), 1)

	observation := &estimate.Observation{Graph: g, Sparsity: 1}
	result, _, err := auto.Options{MaxDim: 6}.Estimate(&harness.Env{}, observation, estimate.AllParts)
	if err != nil {
		panic(err)
	}
	fmt.Printf("geometry %v, d = %d, p(0.6) = %.2f\n", *result.GeometryFound, result.Dimension, result.Envelope(0.6))
	// Output: geometry true, d = 4, p(0.6) = 0.80
}

// estimateSampledGraph samples graph number i with n nodes in dimension d and the envelope formula. It returns the
// estimate with options, the source of its envelope, and the L2 error of that envelope.
func estimateSampledGraph(
	t *testing.T, options auto.Options, n, d int, formula string, i int,
) (*estimate.Estimate, auto.Choice, float64) {
	t.Helper()
	envelope, err := model.CompileEnvelope(formula)
	if err != nil {
		t.Fatal(err)
	}
	seed := harness.NewSeed(formula).At(i)
	truth := &model.Model{N: n, Dim: d, Sparsity: 1, Envelope: envelope, Latitude: model.BetaMixture()}
	g, _ := truth.Sample(seed, 1)
	observation := &estimate.Observation{Graph: g, Dim: d, Sparsity: 1}
	result, choice, err := options.Estimate(&harness.Env{Seed: seed.Derive("auto")}, observation, estimate.Envelope)
	if err != nil {
		t.Fatal(err)
	}
	rule := harmonics.NewQuadratureRule(d, 800, envelope)
	expected := harmonics.TabulateFunction(envelope.At, rule.Nodes)
	actual := harmonics.TabulateFunction(harmonics.ClipToUnitInterval(result.Envelope), rule.Nodes)
	return result, choice, math.Sqrt(rule.ComputeSquaredDistance(expected, actual))
}

// Each bound is at most half the error of the method "positions", which uses one start and a spline.
func TestErrorsAreLowerThanWithOneStartAndOneCurve(t *testing.T) {
	const graphCount = 6
	for formula, bound := range map[string]float64{
		"t >= 0 ? 1 : 0": 0.016, "(1 + t)/2": 0.003, "0.1 + 0.8*t^2": 0.01, "0.3 + 0.2*t + (3*t^2 - 1)/6": 0.01,
		"t > 0 && t < 0.7 ? 0.9 : 0.05": 0.03,
	} {
		mean := 0.0
		for i := range graphCount {
			_, _, l2 := estimateSampledGraph(t, auto.Options{}, 500, 3, formula, i)
			mean += l2 / graphCount
		}
		if !(mean < bound) {
			t.Errorf("%s: the mean error is %v, expected below %v", formula, mean, bound)
		}
	}
}

func TestGeometryIsRarelyFoundInNoise(t *testing.T) {
	const graphCount = 100
	for _, formula := range []string{"0.5", "0.04"} {
		foundCount := 0
		for i := range graphCount {
			result, choice, _ := estimateSampledGraph(t, auto.Options{}, 80, 3, formula, i)
			if *result.GeometryFound {
				foundCount++
			} else if choice != auto.Constant || result.Envelope(-1) != result.Envelope(1) {
				t.Fatalf("no geometry was found and the choice is %s, expected %s with a constant envelope",
					choice, auto.Constant)
			}
		}
		if foundCount > 10 { // at level 4%, the probability of this is about 1/500
			t.Errorf("p = %s: geometry found in %d of %d graphs, expected at most 10", formula, foundCount, graphCount)
		}
	}
}

func TestDimensionIsEstimatedCorrectly(t *testing.T) {
	for d := 3; d <= 6; d++ {
		for _, formula := range []string{"t >= 0.2 ? 1 : 0", "0.5 + 0.2*t + 0.25*cos(pi*t)"} {
			result, _, _ := estimateSampledGraph(t, auto.Options{MaxDim: 7}, 700, d, formula, d)
			if result.Dimension != d {
				t.Errorf("%s: dimension %d, expected %d", formula, result.Dimension, d)
			}
		}
	}
}
