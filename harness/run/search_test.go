package run_test

import (
	"fmt"
	"io"
	"testing"

	"github.com/eigenlab/eigenlab/harness"
	"github.com/eigenlab/eigenlab/harness/claim"
	"github.com/eigenlab/eigenlab/harness/harnesstest"
	"github.com/eigenlab/eigenlab/harness/run"
)

// searchToy returns the result of a bound on the toy's squared error, whose mean is noise.scale²/n.
func searchToy(t *testing.T, seed int, bound string) claim.Result {
	t.Helper()
	engine := run.NewEngine(run.Paper{Experiments: []harness.Experiment{harnesstest.NewToy()}})
	engine.Log = io.Discard
	sweep, err := engine.ParseConfig(run.File{Path: "toy.yaml", Data: fmt.Appendf(nil, `experiment: toy
seed: %d
replicates: 200
metrics: [squared_error]
sweep: {n: [4, 16]}
claims:
  - id: bound
    metric: squared_error
    at_most: %q
    search: {n: {from: 2, to: 300, scale: log}, noise.scale: {from: 0.5, to: 5}}
`, seed, bound)}, run.ConfigOptions{})
	if err != nil {
		t.Fatal(err)
	}
	outcome, err := engine.RunSweep(t.Context(), sweep, run.SweepOptions{Directory: t.TempDir(), NoFigures: true})
	if err != nil {
		t.Fatal(err)
	}
	return outcome.Verdicts[0]
}

func TestSearchFindsPlantedViolations(t *testing.T) {
	t.Parallel()
	const seedCount, minFoundCount = 20, 18
	for name, factor := range map[string]string{
		"smooth dip":    "3 - 2.6*exp(-log(n/70)^2 - (noise.scale - 3)^2)",
		"narrow window": "abs(n - 120) < 5 ? 0.3 : 3",
		"corner":        "n > 200 ? (noise.scale > 4.5 ? 0.4 : 3) : 3",
	} {
		foundCount := 0
		for seed := range seedCount {
			result := searchToy(t, seed, "noise.scale^2/n*("+factor+")")
			if result.Verdict == claim.Contradicted && result.Counterexample["n"].(float64) > 16 {
				foundCount++
			}
		}
		t.Logf("%s: %d of %d", name, foundCount, seedCount)
		if foundCount < minFoundCount {
			t.Errorf("the search finds the %s on %d of %d seeds", name, foundCount, seedCount)
		}
	}
}

func TestSearchContradictsNoAttainedBound(t *testing.T) {
	t.Parallel()
	const seedCount = 200
	for seed := range seedCount {
		result := searchToy(t, seed, "noise.scale^2/n")
		if result.Verdict == claim.Contradicted || result.Evidence.WorstCase == nil {
			t.Errorf("seed %d: %s. %s", seed, result.Verdict, result.Evidence.Search)
		}
	}
}
