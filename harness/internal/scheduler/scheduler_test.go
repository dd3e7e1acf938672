package scheduler_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/eigenlab/eigenlab/harness"
	"github.com/eigenlab/eigenlab/harness/harnesstest"
	"github.com/eigenlab/eigenlab/harness/internal/config"
	"github.com/eigenlab/eigenlab/harness/internal/plan"
	"github.com/eigenlab/eigenlab/harness/internal/resume"
	"github.com/eigenlab/eigenlab/harness/internal/scheduler"
	"github.com/eigenlab/eigenlab/harness/internal/sweepdir"
	"github.com/eigenlab/eigenlab/harness/internal/tables"
	"github.com/eigenlab/eigenlab/harness/store"
	"github.com/eigenlab/eigenlab/internal/outdir"
)

const sweepConfig = `experiment: toy
replicates: 200
metrics: [squared_error, sample]
sweep: {n: [4, 9], noise: {kind: normal, scale: [1, 2]}}
methods: [mean, {kind: pick, fail: 0.1}]
`

func parseConfig(experiment harness.Experiment, yaml string, set ...string) (*plan.Sweep, error) {
	return config.ParseSweep("test.yaml", []byte(yaml), config.Options{Experiments: []harness.Experiment{experiment}, Set: set})
}

func newRequest(t *testing.T, directory string, set ...string) scheduler.Request {
	t.Helper()
	sweep, err := parseConfig(harnesstest.NewToy(), sweepConfig, set...)
	if err != nil {
		t.Fatal(err)
	}
	return scheduler.Request{Sweep: sweep, Directory: directory}
}

// runRequest runs a request, and returns its tables as read back from disk, how much it ran, and its log.
func runRequest(t *testing.T, r scheduler.Request, workers int) (tables string, runCount int, log string) {
	t.Helper()
	var out bytes.Buffer
	job, err := r.OpenJob(t.Context(), &out)
	if err != nil {
		t.Fatal(err)
	}
	defer job.Unlock()
	runCount = job.EstimateCost().RunCount
	writeFile := func(name string, data []byte) error { return os.WriteFile(job.Directory.JoinPath(name), data, 0o600) }
	err = errors.Join(job.Directory.WritePlan(r.Sweep.Plan, r.Sweep.Sources, writeFile),
		scheduler.ComputeJobs(t.Context(), "test", []*scheduler.Job{job.Job}, scheduler.Options{Workers: workers, Log: io.Discard}))
	if err != nil {
		t.Fatal(err)
	}
	results, err := resume.ReadResults(os.DirFS(r.Directory))
	if err != nil {
		t.Fatal(err)
	}
	return harnesstest.FormatTables(t, results), runCount, out.String()
}

func computeTablesInMemory(t *testing.T, set ...string) string {
	t.Helper()
	return harnesstest.FormatTables(t, harnesstest.RunConfig(t, harnesstest.NewToy(), sweepConfig, set...))
}

func TestToyConforms(t *testing.T) {
	harnesstest.Conform(t, harnesstest.NewToy(), sweepConfig, "methods=[mean, pick]", "replicates=5")
}

func TestMeansAndFailuresMatchTheory(t *testing.T) {
	for _, g := range harnesstest.RunConfig(t, harnesstest.NewToy(), sweepConfig, "replicates=5000", "metrics=squared_error").Groups {
		expected, failures := math.Pow(g.Cell.Float("noise.scale"), 2), 500.0
		if g.Method.Name == "mean" {
			expected, failures = expected/g.Cell.Float("n"), 0
		}
		stat := g.ComputeStat("squared_error")
		if math.Abs(stat.Mean-expected) > 4.5*stat.SE || math.Abs(float64(len(g.Failures))-failures) > 4.5*math.Sqrt(failures) || stat.N+len(g.Failures) != 5000 {
			t.Errorf("%v %s: actual %+v with %d failures, expected %v", g.Cell, g.Method.Name, stat, len(g.Failures), expected)
		}
	}
}

func TestExtendingComputesOnlyWhatIsNew(t *testing.T) {
	directory := t.TempDir()
	for i, step := range []struct {
		set      []string
		runCount int
	}{
		{[]string{"replicates=50", "n=9", "methods=mean"}, 2 * 50},
		{[]string{"n=9", "methods=mean"}, 2 * 150},
		{[]string{"methods=mean"}, 2 * 200},
		{[]string{"n=[9, 4]", "methods=[{kind: pick, fail: 1e-1}, {kind: mean, name: renamed}]"}, 4 * 200},
		{[]string{"replicates=10", "metrics=squared_error", "methods=mean"}, 0},
		{nil, 0},
	} {
		tables, runCount, _ := runRequest(t, newRequest(t, directory, step.set...), 1+i%3)
		if runCount != step.runCount {
			t.Errorf("%v: ran %d replicates, expected %d", step.set, runCount, step.runCount)
		}
		if tables != computeTablesInMemory(t, step.set...) {
			t.Errorf("%v: the tables differ from a single run's", step.set)
		}
	}
}

func TestShardsCoverASweepOnce(t *testing.T) {
	for _, set := range []string{"replicates=7", "replicates={target_relative_se: 0.1}"} {
		merged := resume.NewReplicateIndex(newRequest(t, "", set).Sweep.Plan)
		for i := range 3 {
			r := newRequest(t, t.TempDir(), set)
			r.ShardIndex, r.ShardCount = i, 3
			if _, runCount, _ := runRequest(t, r, 2); runCount == 0 {
				t.Errorf("%s: shard %d is empty", set, i)
			}
			before := merged.CountAllStates()[resume.Done]
			if _, err := merged.ReadChunks(os.DirFS(r.Directory)); err != nil {
				t.Fatal(err)
			}
			if part, _ := resume.ReadIndex(os.DirFS(r.Directory)); merged.CountAllStates()[resume.Done] != before+part.CountAllStates()[resume.Done] {
				t.Errorf("%s: shard %d overlaps another", set, i)
			}
		}
		if harnesstest.FormatTables(t, merged.BuildResults()) != computeTablesInMemory(t, set) {
			t.Errorf("%s: the shards differ from a single run", set)
		}
	}
}

func TestShardsAreBalancedAndStableWhenExtended(t *testing.T) {
	few, many := newRequest(t, "", "n=[10, 20, 1000]", "replicates=3").Sweep, newRequest(t, "", "n=[10, 20, 1000]", "replicates=40").Sweep
	before := few.AssignShards(7)
	after := many.AssignShards(7)
	loads := make([]float64, 7)
	for cell, cost := range many.Costs {
		for r := range 40 {
			loads[after.GetShard(cell, r)] += cost.Seconds
			if r < 3 && before.GetShard(cell, r) != after.GetShard(cell, r) {
				t.Errorf("replicate %d of cell %d moved", r, cell)
			}
		}
	}
	if spread := slices.Max(loads) - slices.Min(loads); spread > 1.01*many.Costs[len(many.Costs)-1].Seconds {
		t.Errorf("loads %v differ by more than one replicate", loads)
	}
}

func TestStoppingAtAPrecision(t *testing.T) {
	const rule = "replicates={target_relative_se: 0.05, min: 20}"
	for _, g := range harnesstest.RunConfig(t, harnesstest.NewToy(), sweepConfig, rule).Groups {
		// A χ²₁ has relative variance 2, so about 2/0.05² = 800 replicates are needed.
		if stat := g.ComputeStat("squared_error"); stat.SE > 0.05*stat.Mean || len(g.Replicates) > 1600 {
			t.Errorf("%v: stopped at %+v", g.Cell, stat)
		}
	}
	directory := t.TempDir()
	runRequest(t, newRequest(t, directory, "replicates=3000"), 2)
	if tables, runCount, _ := runRequest(t, newRequest(t, directory, rule), 2); runCount != 0 || tables != computeTablesInMemory(t, rule) {
		t.Errorf("with more replicates stored, the run computed %d or stopped at another count", runCount)
	}
}

func TestAnyChangedByteIsFoundAndRepaired(t *testing.T) {
	set, directory := []string{"replicates=3", "n=4"}, t.TempDir()
	expected, _, _ := runRequest(t, newRequest(t, directory, set...), 1)
	random := harness.NewSeed("damage").Rand()
	for attempt := range 40 {
		files, _ := filepath.Glob(filepath.Join(directory, store.ChunkDirectory, "*.chunk"))
		file := append(files, filepath.Join(directory, sweepdir.PlanFile))[attempt%2*len(files)]
		data, _ := os.ReadFile(file)
		data[[]int{attempt / 2, random.IntN(len(data))}[attempt/24]] ^= 1 << random.IntN(8)
		if err := os.WriteFile(file, data, 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := resume.ReadResults(os.DirFS(directory)); err == nil || !strings.Contains(err.Error(), filepath.Base(file)) {
			t.Fatalf("corruption of %s: actual %v", file, err)
		}
		if actual, _, log := runRequest(t, newRequest(t, directory, set...), 1); actual != expected || !strings.Contains(log, file) {
			t.Fatalf("corruption of %s was not named and repaired: %s", file, log)
		}
	}
}

func TestFullDiskLosesNoSavedReplicate(t *testing.T) {
	directory := t.TempDir()
	runRequest(t, newRequest(t, directory, "replicates=20"), 2)
	job, err := newRequest(t, directory).OpenJob(t.Context(), io.Discard)
	if err != nil {
		t.Fatal(err)
	}
	errDiskFull := errors.New("no space left")
	job.Save = func(*store.Chunk) error { return errDiskFull }
	if err := scheduler.ComputeJobs(t.Context(), "test", []*scheduler.Job{job.Job}, scheduler.Options{Workers: 2, Log: io.Discard}); !errors.Is(err, errDiskFull) {
		t.Errorf("actual %v", err)
	}
	job.Unlock()
	if tables, runCount, _ := runRequest(t, newRequest(t, directory), 2); runCount != 8*180 || tables != computeTablesInMemory(t) {
		t.Errorf("the next run computed %d replicates, or other tables", runCount)
	}
}

func TestUnrelatedDirectoryIsNotModified(t *testing.T) {
	directory := t.TempDir()
	if err := os.WriteFile(filepath.Join(directory, "plan.json"), []byte("{}"), 0o600); err != nil {
		t.Fatal(err)
	}
	_, err := newRequest(t, directory).OpenJob(t.Context(), io.Discard)
	if entries, _ := os.ReadDir(directory); err == nil || len(entries) != 1 {
		t.Errorf("actual %v, and %d files", err, len(entries))
	}
}

// recordingRunner is a runner that records how many replicates are in memory at once, and with how many threads.
type recordingRunner struct {
	harness.Runner
	mutex                      *sync.Mutex
	activeCount, peak, threads *int
}

func (g recordingRunner) EstimateCost([]int, []string) harness.Cost {
	return harness.Cost{Seconds: 1, Bytes: 4e8, Batch: 1}
}

func (g recordingRunner) RunBatch(batch harness.Batch, emit func(harness.Outcome)) {
	g.mutex.Lock()
	*g.activeCount++
	*g.peak, *g.threads = max(*g.peak, *g.activeCount), max(*g.threads, batch.Threads)
	g.mutex.Unlock()
	time.Sleep(10 * time.Millisecond)
	g.Runner.RunBatch(batch, emit)
	g.mutex.Lock()
	*g.activeCount--
	g.mutex.Unlock()
}

func TestSchedulingByMemory(t *testing.T) {
	for _, c := range []struct {
		memory        float64
		peak, threads int
	}{{9e8, 2, 4}, {5e8, 1, 8}} {
		var activeCount, peak, threads int
		experiment, toy, mutex := harnesstest.NewToy(), harnesstest.NewToy(), &sync.Mutex{}
		experiment.Prepare = func(cell harness.Params, methods []harness.MethodCall) (harness.Runner, error) {
			runner, err := toy.Prepare(cell, methods)
			return recordingRunner{runner, mutex, &activeCount, &peak, &threads}, err
		}
		sweep, _ := parseConfig(experiment, sweepConfig, "replicates=3")
		job := scheduler.NewJob(sweep)
		if err := scheduler.ComputeJobs(t.Context(), "test", []*scheduler.Job{job}, scheduler.Options{Workers: 8, MemoryBytes: c.memory, Log: io.Discard}); err != nil {
			t.Fatal(err)
		}
		if peak > c.peak || threads < c.threads || job.Index.CountAllStates().CountRemaining() != 0 {
			t.Errorf("with %g bytes: %d at once on up to %d threads", c.memory, peak, threads)
		}
	}
}

func TestCancellingSavesWhatIsFinished(t *testing.T) {
	directory := t.TempDir()
	r := newRequest(t, directory, "replicates=1e6", "metrics=estimate", "n=1000", "methods=mean")
	job, err := r.OpenJob(t.Context(), io.Discard)
	if err != nil {
		t.Fatal(err)
	}
	defer job.Unlock()
	ctx, cancel := context.WithCancel(t.Context())
	save := job.Save
	job.Save = func(chunk *store.Chunk) error {
		cancel()
		return save(chunk)
	}
	err = scheduler.ComputeJobs(ctx, "test", []*scheduler.Job{job.Job}, scheduler.Options{Workers: 2, Log: io.Discard})
	stored, _, _ := r.InspectJob()
	if done := stored.Index.CountAllStates()[resume.Done]; !errors.Is(err, context.Canceled) || done < job.Index.CountAllStates()[resume.Done] || done == 0 || done == 2e6 {
		t.Errorf("actual %v with %d replicates saved", err, done)
	}
}

// BenchmarkHarness measures what the harness adds to each replicate of an experiment whose own cost is negligible.
func BenchmarkHarness(b *testing.B) {
	sweep, _ := parseConfig(harnesstest.NewToy(), fmt.Sprintf("experiment: toy\nreplicates: %d\nsweep: {n: 1}", b.N))
	job, err := scheduler.Request{Sweep: sweep, Directory: b.TempDir()}.OpenJob(b.Context(), io.Discard)
	if err != nil {
		b.Fatal(err)
	}
	defer job.Unlock()
	err = scheduler.ComputeJobs(b.Context(), "benchmark", []*scheduler.Job{job.Job}, scheduler.Options{Workers: 1, Log: io.Discard})
	writeTables := func(update *outdir.Update) error { return tables.WriteTables(job.Index.BuildResults(), update, 1) }
	if err := errors.Join(err, outdir.WriteFiles(b.Context(), job.Directory.Root, "sweep", outdir.UpdateOptions{}, writeTables)); err != nil {
		b.Fatal(err)
	}
}
