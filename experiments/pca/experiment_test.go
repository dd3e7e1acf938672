package pca_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/eigenlab/eigenlab/experiments/pca"
	"github.com/eigenlab/eigenlab/harness"
	"github.com/eigenlab/eigenlab/harness/harnesstest"
)

func TestConformsToTheHarness(t *testing.T) {
	var metrics []string
	for _, metric := range pca.NewExperiment().Metrics {
		metrics = append(metrics, metric.Name)
	}
	harnesstest.Conform(t, pca.NewExperiment(), `
experiment: pca
replicates: 2
metrics: [`+strings.Join(metrics, ", ")+`]
methods: [plain, centred, randomised]
sweep:
  - {n: [4, 30], p: 6, d: 2, spectrum: [{kind: spiked, gap: 1, kappa: 2}, isotropic], distribution: [gaussian, student]}
`)
	harnesstest.Conform(t, pca.NewExperiment(), `
experiment: pca
replicates: 2
methods: [plain, centred, randomised]
sweep: {n: [40, 400], p: 150, d: 3, spectrum: {kind: polynomial, alpha: 2}}
`)
}

func TestInvalidCellsAreRejected(t *testing.T) {
	for cell, expected := range map[string]string{
		"n: 9, p: 4, d: 4, spectrum: isotropic":                         "below p = 4",
		"n: 2, p: 9, d: 3, spectrum: isotropic":                         "at most n = 2",
		"n: 3, p: 9, d: 3, spectrum: isotropic":                         "rank n − 1",
		"n: 9, d: 3, spectrum: isotropic":                               "requires the dimension p",
		"n: 9, p: 900, d: 3, spectrum: {kind: exponential, alpha: 1}":   "eigenvalue 645 of 900 underflows",
		"n: 9, p: 9, d: 3, spectrum: {kind: spiked, gap: 1e200}":        "above the limit",
		"n: 9, p: 9, d: 3, spectrum: {kind: spiked, gap: -1}":           "at least 0",
		"n: 9, p: 4, d: 1, spectrum: {kind: listed, values: [3, 2, 1]}": "has 3 eigenvalues",
		"n: 9, d: 3, spectrum: {kind: listed, values: [3, 2, 1]}":       "below the spectrum's 3",
		"n: 9, d: 1, spectrum: {kind: listed, values: [3, 0]}":          "above 0",
	} {
		err := harnesstest.ValidateConfig(pca.NewExperiment(),
			"{experiment: pca, replicates: 1, methods: [plain, centred], sweep: {"+cell+"}}")
		if err == nil || !strings.Contains(err.Error(), expected) || !strings.Contains(err.Error(), "test.yaml:1") {
			t.Errorf("%s: actual error %v, expected one with a file location and %q", cell, err, expected)
		}
	}
}

func TestIsotropicExcessRiskIsExactlyZero(t *testing.T) {
	for _, g := range runSweep(t, 50, "excess_risk, projector_hs_squared",
		"n: [3, 4, 1e9], p: [5, 120], d: 3, spectrum: isotropic") {
		risks := g.ListValues("excess_risk")
		allZero := len(risks) == 50 && slices.Min(risks) == 0 && slices.Max(risks) == 0
		if !allZero || g.ComputeStat("projector_hs_squared").N > 0 {
			t.Errorf("%v: risks %v, distances %v", g.Cell, risks, g.ListValues("projector_hs_squared"))
		}
	}
}

// Small Rademacher samples have repeated eigenvalues, and are often rank deficient.
func TestDegenerateSamplesAreScored(t *testing.T) {
	results := harnesstest.RunConfig(t, pca.NewExperiment(), `
experiment: pca
replicates: 100
methods: [plain, centred, randomised]
sweep: {n: [3, 4, 8], p: [3, 4, 70], d: [1, 2], distribution: rademacher, spectrum: {kind: spiked, gap: [0, 3]}}
`)
	for _, g := range results.Groups {
		maxRisk := g.Cell.Float("d") * g.Cell.Float("spectrum.gap")
		risks := g.ListValues("excess_risk")
		if len(g.Failures) > 0 || slices.Min(risks) < 0 || slices.Max(risks) > maxRisk*(1+1e-12) {
			t.Errorf("%v, %s: failures %v, risks %v", g.Cell, g.Method.Name, g.Failures, risks)
		}
	}
}

func TestGapsShareTheirDraws(t *testing.T) {
	groups := runSweep(t, 5, "variance_d", "n: 50, p: 6, d: 2, spectrum: {kind: spiked, gap: [1, 3]}")
	for i, small := range groups[0].Values["variance_d"] {
		if large := groups[1].Values["variance_d"][i]; math.Abs(large/small-2) > 1e-12 {
			t.Errorf("replicate %d has variances %g and %g", i, small, large)
		}
	}
}

// The identity 𝔼‖Δ‖² = ((tr Σ)² + (kurtosis − 2)·tr Σ²)/n tests the variance and the fourth moment of each
// distribution.
func TestDistributionsHaveTheirMoments(t *testing.T) {
	kurtosis := map[harness.Value]float64{"gaussian": 3, "rademacher": 1, "uniform": 1.8, "student": 3.75}
	for _, g := range runSweep(t, 4000, "variance_d, deviation_hs_squared",
		"n: [2, 20], d: 1, spectrum: {kind: listed, values: [1, 4, 2]}, distribution: [gaussian, rademacher, uniform, {kind: student, df: 12}]") {
		assertMeanAgrees(t, g, "variance_d", 4, 0)
		assertMeanAgrees(t, g, "deviation_hs_squared", (49+(kurtosis[g.Cell["distribution"]]-2)*21)/g.Cell.Float("n"), 0)
	}
}

// Centred PCA on n Gaussian observations has the same distribution as plain PCA on n − 1.
func TestCentringLosesOneObservation(t *testing.T) {
	groups := harnesstest.RunConfig(t, pca.NewExperiment(), `
experiment: pca
replicates: 4000
metrics: [excess_risk]
methods: [plain, centred]
sweep: {n: [3, 4, 6, 7], p: 5, d: 1, spectrum: {kind: spiked, gap: 4}}
`).Groups
	for i := 0; i < len(groups); i += 4 {
		smallerSampleRisk := groups[i].ComputeStat("excess_risk")
		assertMeanAgrees(t, groups[i+3], "excess_risk", smallerSampleRisk.Mean, smallerSampleRisk.SE)
	}
}

func TestRandomisedTendsToPlain(t *testing.T) {
	groups := harnesstest.RunConfig(t, pca.NewExperiment(), `
experiment: pca
replicates: 20
metrics: [excess_risk]
methods: [plain, {kind: randomised, iterations: 12}, {kind: randomised, name: rough, iterations: 0, oversampling: 0}]
sweep: {n: 300, p: 50, d: 30, spectrum: {kind: exponential, alpha: [0.2, 3]}}
`).Groups
	for i := 0; i < len(groups); i += 3 {
		exact := groups[i].ComputeStat("excess_risk").Mean
		refined := groups[i+1].ComputeStat("excess_risk").Mean
		unrefined := groups[i+2].ComputeStat("excess_risk").Mean
		if !(math.Abs(refined/exact-1) < 1e-7 && unrefined > 2*exact) {
			t.Errorf("%v: plain %g, refined %g, unrefined %g", groups[i].Cell, exact, refined, unrefined)
		}
	}
}

func TestGolden(t *testing.T) {
	harnesstest.AssertGolden(t, pca.NewExperiment(), 1e-8, `
experiment: pca
replicates: 3
methods: [plain, centred, {kind: randomised, oversampling: 1, iterations: 1}]
sweep:
  - {n: 70, p: 9, d: 3, spectrum: {kind: spiked, gap: 1, kappa: 2}, distribution: [gaussian, rademacher, uniform, student]}
  - {n: [20, 1000], p: 30, d: 12, spectrum: [{kind: exponential, alpha: 2}, {kind: polynomial, alpha: 2}]}
`)
}
