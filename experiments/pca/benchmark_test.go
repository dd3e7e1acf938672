package pca_test

import (
	"testing"

	"github.com/eigenlab/eigenlab/experiments/pca"
	"github.com/eigenlab/eigenlab/harness"
)

// BenchmarkReplicate measures drawing a sample, running plain PCA, and computing either the excess risk or all default
// metrics.
func BenchmarkReplicate(b *testing.B) {
	for _, c := range []struct {
		name                               string
		n, p, d, kind, value, distribution harness.Value
	}{
		{"spiked", "500", "40", "15", "spiked", "0.5", "gaussian"},
		{"graded", "1000", "80", "30", "exponential", "1", "gaussian"},
		{"wide", "1000", "400", "10", "polynomial", "2", "gaussian"},
		{"p2", "100", "2", "1", "spiked", "1", "gaussian"},
		{"p4", "100", "4", "2", "spiked", "1", "gaussian"},
		{"p10", "100", "10", "3", "spiked", "1", "gaussian"},
		{"p16", "100", "16", "5", "spiked", "1", "gaussian"},
		{"p24", "100", "24", "8", "spiked", "1", "gaussian"},
		{"flat", "1000", "400", "10", "spiked", "0.5", "gaussian"},
		{"short", "50", "400", "10", "spiked", "5", "gaussian"},
		{"uniform", "500", "40", "15", "spiked", "0.5", "uniform"},
	} {
		runner, err := pca.NewExperiment().Prepare(harness.Params{
			"n": c.n, "p": c.p, "d": c.d, "spectrum": c.kind, "distribution": c.distribution,
			"spectrum.gap": c.value, "spectrum.alpha": c.value, "spectrum.kappa": "1",
		}, []harness.MethodCall{{Kind: "plain"}})
		if err != nil {
			b.Fatal(err)
		}
		for i, metrics := range [][]string{{"excess_risk"},
			{"excess_risk", "projector_hs_squared", "erm_bound", "ky_fan_bound"}} {
			b.Run(c.name+[]string{"/risk", "/defaults"}[i], func(b *testing.B) {
				batch := harness.Batch{Seeds: make([]harness.Seed, b.N), Methods: []int{0}, Metrics: metrics, Threads: 1}
				batch.GroupSize = runner.EstimateCost(batch.Methods, metrics).Batch
				for r := range batch.Seeds {
					batch.Seeds[r] = harness.Seed{}.At(r)
				}
				runner.RunBatch(batch, func(outcome harness.Outcome) {
					if outcome.Err != nil {
						b.Fatal(outcome.Err)
					}
				})
			})
		}
	}
}
