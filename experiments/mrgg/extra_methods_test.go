package mrgg_test

import (
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"testing"

	"github.com/eigenlab/eigenlab/experiments/mrgg"
	"github.com/eigenlab/eigenlab/harness"
	"github.com/eigenlab/eigenlab/harness/harnesstest"
)

// The tests in this file use only exported names and no internal package, as another Go module must.

// newConstantKind returns a method kind that estimates the envelope by the constant in its parameter "value".
func newConstantKind() mrgg.MethodKind {
	return mrgg.MethodKind{
		Name: "constant", Doc: "Estimates the envelope by a constant.", Revision: 1,
		Params: []harness.Param{{Name: "value", Doc: "The constant.", Type: harness.Number, Default: "0.5"}},
		New: func(params, _ harness.Params) (mrgg.Method, error) {
			return mrgg.Method{Estimate: func(_ *harness.Env, o *mrgg.Observation) (*mrgg.Estimate, error) {
				var result mrgg.Estimate
				result.SetSeries(o.Dim, []float64{params.Float("value")})
				return &result, nil
			}}, nil
		},
	}
}

// newTrueEnvelopeKind returns an oracle method kind whose estimate is the true envelope.
func newTrueEnvelopeKind() mrgg.MethodKind {
	estimateWithTruth := func(_ *harness.Env, d harness.Draw[*mrgg.Observation, *mrgg.Truth]) (*mrgg.Estimate, error) {
		return &mrgg.Estimate{Envelope: d.Truth.Model.Envelope.At}, nil
	}
	return mrgg.MethodKind{
		Name: "true-envelope", Doc: "Returns the true envelope.", Revision: 1, Oracle: true,
		New: func(_, _ harness.Params) (mrgg.Method, error) { return mrgg.Method{WithTruth: estimateWithTruth}, nil },
	}
}

func listMethodNames(experiment harness.Experiment) []string {
	var names []string
	for _, method := range experiment.Methods {
		names = append(names, method.Name)
	}
	return names
}

func TestExperimentRunsExtraMethods(t *testing.T) {
	experiment := mrgg.NewExperiment(newConstantKind(), newTrueEnvelopeKind())
	expectedNames := append(listMethodNames(mrgg.NewExperiment()), "constant", "true-envelope")
	if actual := listMethodNames(experiment); !slices.Equal(actual, expectedNames) {
		t.Errorf("the methods are %v, expected %v", actual, expectedNames)
	}

	const config = `{experiment: mrgg, replicates: 2, sweep: {n: 30, envelope: heaviside}, metrics: [envelope_l2],
  methods: [{kind: constant, value: 0.25}, true-envelope]}`
	harnesstest.Conform(t, experiment, config)
	groups := harnesstest.RunConfig(t, experiment, config).Groups
	// The squared L2 distance between 1{t ≥ 0} and the constant 1/4 is ((1/4)² + (3/4)²)/2 = 5/16.
	for i, expected := range []float64{math.Sqrt(5.0 / 16), 0} {
		if actual := groups[i].ComputeStat("envelope_l2").Mean; !(math.Abs(actual-expected) < 1e-9) {
			t.Errorf("%s: envelope_l2 is %v, expected %v", groups[i].Method.Name, actual, expected)
		}
	}
}

func TestGraphExperimentRunsExtraMethodsExceptOracles(t *testing.T) {
	experiment := mrgg.NewGraphExperiment(newConstantKind(), newTrueEnvelopeKind())
	expectedNames := append(listMethodNames(mrgg.NewGraphExperiment()), "constant")
	if actual := listMethodNames(experiment); !slices.Equal(actual, expectedNames) {
		t.Errorf("the methods are %v, expected %v", actual, expectedNames)
	}

	path := filepath.Join(t.TempDir(), "cycle.txt")
	if err := os.WriteFile(path, []byte("1 2\n2 3\n3 4\n4 5\n5 6\n6 1\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	const config = `{experiment: mrgg-graph, replicates: 1, sweep: {}, metrics: [envelope_curve],
  methods: [{kind: constant, value: 0.25}]}`
	group := harnesstest.RunConfig(t, experiment, config, "graph="+strconv.Quote(path)).Groups[0]
	if actual := slices.Compact(group.Curves["envelope_curve"][0].Y); !slices.Equal(actual, []float64{0.25}) {
		t.Errorf("envelope_curve has the values %v, expected only 0.25", actual)
	}
}
