package run_test

import (
	"errors"
	"io"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/eigenlab/eigenlab/harness"
	"github.com/eigenlab/eigenlab/harness/claim"
	"github.com/eigenlab/eigenlab/harness/harnesstest"
	"github.com/eigenlab/eigenlab/harness/run"
)

const toyConfig = "experiment: toy\nreplicates: 30\nsweep: {n: [4, 9]}\nmethods: [mean, pick]\n"

func newEngine(papers ...run.Paper) *run.Engine {
	engine := run.NewEngine(append(papers, run.Paper{Experiments: []harness.Experiment{harnesstest.NewToy()}})...)
	engine.Log = io.Discard
	return engine
}

func parseToyConfig(t *testing.T, engine *run.Engine, set ...string) *run.Sweep {
	t.Helper()
	sweep, err := engine.ParseConfig(run.File{Path: "toy.yaml", Data: []byte(toyConfig)}, run.ConfigOptions{Set: set})
	if err != nil {
		t.Fatal(err)
	}
	return sweep
}

func TestShardsMergeVerifyAndReplay(t *testing.T) {
	engine := newEngine()
	shardDirectories := []string{t.TempDir(), t.TempDir()}
	for i, directory := range shardDirectories {
		options := run.SweepOptions{Directory: directory, Shard: run.Shard{Index: i, Count: len(shardDirectories)}}
		if _, err := engine.RunSweep(t.Context(), parseToyConfig(t, engine), options); err != nil {
			t.Fatal(err)
		}
	}
	merge := run.MergeOptions{Directory: t.TempDir(), NoFigures: true}
	_, err := engine.MergeShards(t.Context(), shardDirectories[:1], merge)
	if incomplete, ok := errors.AsType[*run.IncompleteError](err); !ok || incomplete.Status.Counts.Remaining != 60 {
		t.Fatalf("merging one of two shards returned %v, expected 60 missing replicates", err)
	}
	merged, err := engine.MergeShards(t.Context(), shardDirectories, merge)
	if err != nil {
		t.Fatal(err)
	}
	inMemory, err := engine.ComputeSweep(t.Context(), parseToyConfig(t, engine))
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(harnesstest.FormatTables(t, inMemory), harnesstest.FormatTables(t, merged.Results)); diff != "" {
		t.Errorf("the merged shards differ from one run:\n%s", diff)
	}

	verifications, err := engine.VerifyResults(t.Context(), merge.Directory, 1000)
	if err != nil || verifications[0].Findings != nil {
		t.Errorf("verification returned %+v, %v", verifications, err)
	}
	values, err := engine.ReplayReplicate(t.Context(), merge.Directory, run.ReplayOptions{Cell: "n=9", Method: "pick", Replicate: 7})
	if expected := inMemory.Groups[3].Values["squared_error"][7]; err != nil || values[0].Value != expected {
		t.Errorf("the replay returned %v, %v, expected %v", values, err, expected)
	}
}

func TestInvalidOptionsAreInputErrors(t *testing.T) {
	engine := newEngine()
	for _, options := range []run.SweepOptions{{}, {Directory: t.TempDir(), Shard: run.Shard{Index: 2, Count: 2}}} {
		if _, err := engine.RunSweep(t.Context(), parseToyConfig(t, engine), options); !run.IsInputError(err) {
			t.Errorf("%+v returned %v, expected an input error", options, err)
		}
	}
}

func TestEachPaperHasASeparateFalseAlarmBudget(t *testing.T) {
	newPaper := func(name string) run.Paper {
		testBound := func(t *claim.Trial) { t.TestBound(t.Study(name), claim.Metric("squared_error"), claim.NewConstant(5)) }
		return run.Paper{
			Studies: []run.File{{Path: name + ".yaml", Data: []byte(toyConfig)}},
			Claims:  []claim.Claim{{ID: name + "-bound", Kind: claim.Bound, Studies: []string{name}, Test: testBound}},
		}
	}
	computeFirstLevel := func(papers ...run.Paper) float64 {
		outcome, err := newEngine(papers...).RunPapers(t.Context(), run.PaperOptions{Directory: filepath.Join(t.TempDir(), "paper")})
		if err != nil {
			t.Fatal(err)
		}
		return outcome.Verdicts[0].Evidence.Level
	}
	alone := computeFirstLevel(newPaper("first"))
	together := computeFirstLevel(newPaper("first"), newPaper("second"))
	if alone != together || alone == 0 {
		t.Errorf("the level of a check is %v alone, and %v beside another paper", alone, together)
	}
}
