package mrgg

import (
	"testing"

	"github.com/eigenlab/eigenlab/harness/harnesstest"
)

// BenchmarkReplicate measures one complete replicate on one thread: sampling, estimation and scoring.
func BenchmarkReplicate(b *testing.B) {
	for _, c := range []struct{ name, sweep, method string }{
		{"small", "n: 250", "paper"},
		{"small-formula", `n: 250, d: 4, envelope: {formula: "0.5 + 0.5*sin(pi*t/2)"}, latitude: {formula: 1 + r}`, "paper"},
		{"tiny", "n: 50", "paper"},
		{"adaptive", "n: 1500", "paper"},
		{"adaptive-sine", "n: 1500, envelope: sine", "paper"},
		{"large", "n: 6000", "{kind: paper, resolution: 5}"},
		{"large-sine", "n: 6000, d: 4, envelope: sine", "{kind: paper, resolution: 2}"},
		{"large-sine-R1", "n: 6000, envelope: sine", "{kind: paper, resolution: 1}"},
		{"sparse", "n: 30000, sparsity: log(n)^2/n", "{kind: paper, resolution: 1}"},
	} {
		b.Run(c.name, func(b *testing.B) {
			config := "{experiment: mrgg, replicates: 1, sweep: {" + c.sweep + "}, methods: [" + c.method + "]}"
			harnesstest.RunBenchmark(b, NewExperiment(), config, "metrics=[envelope_l2, latitude_l2]")
		})
	}
}
