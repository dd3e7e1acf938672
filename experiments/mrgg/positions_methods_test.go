package mrgg

import (
	"strings"
	"testing"

	"github.com/eigenlab/eigenlab/harness/harnesstest"
)

// The cells include the smallest graph, the empty graph, the complete graph, and a graph with many connected
// components.
func TestPositionMethodsConform(t *testing.T) {
	harnesstest.Conform(t, NewExperiment(), `
experiment: mrgg
replicates: 2
sweep:
  - {n: 70, d: [3, 4], envelope: [sine, heaviside]}
  - {n: [5, 14], envelope: {kind: constant, p: [0, 0.5, 1]}}
  - {n: 130, sparsity: 1.5/n}
metrics: [envelope_l2, envelope_delta2, latitude_l2, jump_rmse, gram_frobenius, probability_rmse,
  dimension, geometry_found, link_rmse, markov_p_value]
methods: [positions, auto, {kind: auto, name: unknown, dimension: {kind: estimated, max: 5}, curve: isotonic}]`)
}

// The tolerance is large because the methods bin the pairs: a rounding difference on another CPU can move a pair to
// another bin.
func TestPositionsGolden(t *testing.T) {
	harnesstest.AssertGolden(t, NewExperiment(), 0.02, `
experiment: mrgg
replicates: 3
sweep: {n: 300, envelope: [sine, bump], latitude: {kind: beta, a: 5, b: 1}}
metrics: [envelope_l2, jump_rmse, gram_frobenius, link_rmse, link_risk, markov_p_value]
methods: [positions, auto]`)
}

func TestPositionMethodsRejectHighDimensions(t *testing.T) {
	for _, method := range []string{"positions", "auto"} {
		config := "{experiment: mrgg, replicates: 1, sweep: {n: 100, d: 31}, methods: [" + method + "]}"
		err := harnesstest.ValidateConfig(NewExperiment(), config)
		if err == nil || !strings.Contains(err.Error(), "from 3 to 30") {
			t.Errorf("%s: actual error %v, expected the range of supported dimensions", method, err)
		}
	}
}
