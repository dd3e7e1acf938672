package main

import (
	"math"
	"strings"
	"testing"

	"github.com/eigenlab/eigenlab/experiments/mrgg"
	"github.com/eigenlab/eigenlab/experiments/mrgg/model"
	"github.com/eigenlab/eigenlab/experiments/pca"
	"github.com/eigenlab/eigenlab/harness"
	"github.com/eigenlab/eigenlab/harness/harnesstest"
	"github.com/eigenlab/eigenlab/harness/summary"
)

// runZeroMethod runs config with one method, whose latitude and edge probabilities are zero.
func runZeroMethod(t *testing.T, config string) *summary.Group {
	t.Helper()
	zero := mrgg.MethodKind{Name: "zero", New: func(_, _ harness.Params) (mrgg.Method, error) {
		return mrgg.Method{Estimate: func(*harness.Env, *mrgg.Observation) (*mrgg.Estimate, error) {
			return &mrgg.Estimate{
				Latitude:      func(float64) float64 { return 0 },
				Probabilities: func(dst []float64, _, _ int) { clear(dst) },
			}, nil
		}}, nil
	}}
	return harnesstest.RunConfig(t, mrgg.NewExperiment(zero), "experiment: mrgg\nmethods: zero\nreplicates: 3\n"+config).Groups[0]
}

func TestLatitudeErrorIncludesASingularity(t *testing.T) {
	group := runZeroMethod(t, "metrics: latitude_l2\nsweep: {n: 20, d: 3, latitude: {kind: beta, a: 0.51, b: 1}}")
	// ∫ f² = a²/(2(2a − 1)) for b = 1.
	if actual, expected := group.ComputeStat("latitude_l2").Mean, 0.51/math.Sqrt(2*0.02); math.Abs(actual-expected) > 1e-6 {
		t.Errorf("actual %v, expected %v", actual, expected)
	}
}

func TestProbabilityErrorIncludesRareEdges(t *testing.T) {
	group := runZeroMethod(t, "metrics: [probability_rmse, edges]\nsweep: {n: 5000, d: 3, envelope: {kind: threshold, tau: 0.99998}}")
	for r, actual := range group.Values["probability_rmse"] { // the error is 1 on each edge, and 0 elsewhere
		if expected := math.Sqrt(group.Values["edges"][r] / (5000 * 4999 / 2)); math.Abs(actual/expected-1) > 1e-9 {
			t.Errorf("replicate %d: actual %v, expected %v", r, actual, expected)
		}
	}
}

func TestUSVTDiscardsTheNoiseOfSparseGraphs(t *testing.T) {
	const config = "experiment: mrgg\nmethods: usvt\nreplicates: 2\nmetrics: probability_rmse\nsweep: {n: 3000, d: 3, sparsity: 3*log(n)/n}"
	// The estimate 0 has the error √½.
	if stat := harnesstest.RunConfig(t, mrgg.NewExperiment(), config).Groups[0].ComputeStat("probability_rmse"); !(stat.Mean < math.Sqrt(0.5)) {
		t.Errorf("actual %+v, expected a mean below √½", stat)
	}
}

func TestOracleDoesNotDependOnAnEigenvalueCap(t *testing.T) {
	const config = "experiment: mrgg\nmethods: scchei-oracle\nreplicates: 1\nmetrics: envelope_l2\nsweep: {n: 4097, d: 10}"
	const uncappedError = 0.208 // at n = 4096; 256 eigenvalues give 0.267
	if stat := harnesstest.RunConfig(t, mrgg.NewExperiment(), config).Groups[0].ComputeStat("envelope_l2"); !(math.Abs(stat.Mean-uncappedError) < 0.02) {
		t.Errorf("actual %+v, expected a mean near %v", stat, uncappedError)
	}
}

func TestRepairedAcceptsAnEmptyGraph(t *testing.T) {
	const config = "experiment: mrgg\nmethods: scchei-repaired\nreplicates: 1\nmetrics: envelope_l2\nsweep: {n: 50, d: 3, sparsity: 1e-300}"
	for _, failure := range harnesstest.RunConfig(t, mrgg.NewExperiment(), config).Groups[0].Failures {
		if strings.Contains(failure.Message, "internal error") {
			t.Error(failure.Message)
		}
	}
}

func TestNarrowPeaksAreIntegratedOrRefused(t *testing.T) {
	for _, source := range []string{"exp(-1e8*(t-0.30001)^2)", "1/(1+1e9*(t*t-0.6*t+0.09))"} {
		if _, err := model.CompileEnvelope(source); err == nil || !strings.Contains(err.Error(), "peak at 0.3") {
			t.Errorf("%s: actual error %v, expected one that locates the peak", source, err)
		}
	}
	group := runZeroMethod(t, "metrics: edges\nsweep: {n: 4000, d: 3, latitude: independent, envelope: {formula: exp(-1e6*(t-0.30001)^2)}}")
	expected := 4000 * 3999 / 2 * math.Sqrt(math.Pi/1e6) / 2
	if actual := group.ComputeStat("edges").Mean; math.Abs(actual-expected) > 5*math.Sqrt(expected/3) {
		t.Errorf("%v edges, expected %v", actual, expected)
	}
}

func TestStoppingRuleIsNotMisledByHeavyTails(t *testing.T) {
	const config = "experiment: pca\nmetrics: excess_risk\nreplicates: {target_relative_se: 0.15}\n" +
		"sweep: {n: 10, d: 1, spectrum: {kind: listed, values: [100, 1, 0.5]}, distribution: {kind: student, df: 2.5}}"
	const trueMean, seedCount, maxLowCount = 0.620, 20, 1
	lowCount := 0
	for seed := range seedCount {
		setting := "seed=" + string(harness.FormatNumber(float64(seed)))
		stat := harnesstest.RunConfig(t, pca.NewExperiment(), config, setting).Groups[0].ComputeStat("excess_risk")
		if stat.Mean+4*stat.SE < trueMean {
			lowCount++
		}
	}
	if lowCount > maxLowCount {
		t.Errorf("%d of %d seeds stop more than 4 standard errors too low", lowCount, seedCount)
	}
}

func TestMisspeltParameterIsAnError(t *testing.T) {
	misspelt := mrgg.MethodKind{Name: "misspelt", New: func(_, cell harness.Params) (mrgg.Method, error) {
		return mrgg.Method{Estimate: func(*harness.Env, *mrgg.Observation) (*mrgg.Estimate, error) {
			return &mrgg.Estimate{Dimension: cell.Int("dd")}, nil
		}}, nil
	}}
	group := harnesstest.RunConfig(t, mrgg.NewExperiment(misspelt), "experiment: mrgg\nmethods: misspelt\nreplicates: 1\nsweep: {n: 20, d: 3}").Groups[0]
	if len(group.Failures) != 1 || !strings.Contains(group.Failures[0].Message, `"dd" is read, but not declared`) {
		t.Errorf("actual failures %v, expected one that names the parameter", group.Failures)
	}
}
