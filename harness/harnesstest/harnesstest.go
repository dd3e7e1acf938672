// Package harnesstest runs configs in tests, and checks an experiment against the harness's contract.
package harnesstest

import (
	"bytes"
	"io"
	"runtime"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/eigenlab/eigenlab/harness"
	"github.com/eigenlab/eigenlab/harness/chart"
	"github.com/eigenlab/eigenlab/harness/claim"
	"github.com/eigenlab/eigenlab/harness/internal/config"
	"github.com/eigenlab/eigenlab/harness/internal/plan"
	"github.com/eigenlab/eigenlab/harness/internal/scheduler"
	"github.com/eigenlab/eigenlab/harness/internal/tables"
	"github.com/eigenlab/eigenlab/harness/summary"
)

// ValidateConfig returns the error that `eigenlab run` would report for a config in the file test.yaml, with the given
// --set assignments, or nil if the config is valid.
func ValidateConfig(experiment harness.Experiment, yaml string, set ...string) error {
	_, err := parseConfig(experiment, yaml, set...)
	return err
}

// parseConfig reads a config as the file test.yaml, with --set assignments.
func parseConfig(experiment harness.Experiment, yaml string, set ...string) (*plan.Sweep, error) {
	return config.ParseSweep("test.yaml", []byte(yaml), config.Options{
		Experiments:     []harness.Experiment{experiment},
		Set:             set,
		ValidateFigure:  chart.ValidateSpec,
		ValidateClaim:   claim.ValidateSpec,
		ValidateFormula: chart.ValidateFormula,
	})
}

// RunConfig computes all replicates of a config in memory, with the given --set assignments.
func RunConfig(t testing.TB, experiment harness.Experiment, yaml string, set ...string) *summary.Results {
	t.Helper()
	sweep, err := parseConfig(experiment, yaml, set...)
	if err != nil {
		t.Fatal(err)
	}
	job := scheduler.NewJob(sweep)
	if err := scheduler.ComputeJobs(t.Context(), "test", []*scheduler.Job{job}, scheduler.Options{Workers: runtime.GOMAXPROCS(0), Log: io.Discard}); err != nil {
		t.Fatal(err)
	}
	return job.Index.BuildResults()
}

// RunBenchmark measures one replicate of the first cell of a config, with all its methods, on one thread. It also reports
// the experiment's own estimate of that time, as estimated-ns/op.
func RunBenchmark(b *testing.B, experiment harness.Experiment, yaml string, set ...string) {
	sweep, err := parseConfig(experiment, yaml, set...)
	if err != nil {
		b.Fatal(err)
	}
	runner, err := sweep.TakeRunner(0)
	if err != nil {
		b.Fatal(err)
	}
	batch := harness.Batch{Metrics: sweep.ListMetricNames()}
	for method := range sweep.Methods {
		batch.Methods = append(batch.Methods, method)
	}
	for i := 0; b.Loop(); i++ {
		batch.Seeds = []harness.Seed{sweep.Cells[0].Seed.At(i)}
		runner.RunBatch(batch, func(outcome harness.Outcome) {
			if outcome.Err != nil {
				b.Fatal(outcome.Err)
			}
		})
	}
	b.ReportMetric(sweep.Costs[0].Seconds*float64(time.Second), "estimated-ns/op")
}

// Conform checks, on every cell and method of a small config, that no replicate fails, and that a result depends only
// on its own replicate and method, and not on the other methods or metrics, its batch, or the threads.
func Conform(t *testing.T, experiment harness.Experiment, yaml string, set ...string) {
	t.Helper()
	results := RunConfig(t, experiment, yaml, set...)
	sweep, _ := parseConfig(experiment, yaml, set...)
	for i, g := range results.Groups {
		if g.Failures != nil {
			t.Errorf("%s, %s: %s", sweep.DescribeCell(g.CellIndex), g.Method.Name, g.Failures[0].Message)
			continue
		}
		runner, err := sweep.TakeRunner(g.CellIndex)
		if err != nil {
			t.Fatal(err)
		}
		last := len(g.Replicates) - 1
		singleBatch := harness.Batch{Seeds: []harness.Seed{sweep.Cells[g.CellIndex].Seed.At(last)}, Methods: []int{i % len(sweep.Methods)}, Threads: 3}
		for _, metric := range sweep.Metrics {
			if !metric.AppliesToMethod(g.Method.Kind) {
				continue
			}
			singleBatch.Metrics = []string{metric.Name}
			runner.RunBatch(singleBatch, func(outcome harness.Outcome) {
				if diff := describeDifference(g, last, metric, outcome); diff != "" {
					t.Errorf("%s, %s: %s differs when it is computed alone: %s", sweep.DescribeCell(g.CellIndex), g.Method.Name, metric.Name, diff)
				}
			})
		}
		if arrays, err := runner.DumpReplicate(singleBatch); err != nil || arrays != nil && len(arrays) == 0 {
			t.Errorf("%s, %s: Dump returned %d arrays and the error %v", sweep.DescribeCell(g.CellIndex), g.Method.Name, len(arrays), err)
		}
	}
}

func describeDifference(g *summary.Group, row int, metric harness.Metric, outcome harness.Outcome) string {
	switch {
	case outcome.Err != nil:
		return outcome.Err.Error()
	case !metric.Curve:
		return cmp.Diff(g.Values[metric.Name][row], outcome.Scores.Values[0], cmpopts.EquateNaNs())
	case outcome.Scores.Curves == nil:
		return cmp.Diff(g.Curves[metric.Name][row], harness.Curve{}, cmpopts.EquateEmpty())
	}
	return cmp.Diff(g.Curves[metric.Name][row], outcome.Scores.Curves[0], cmpopts.EquateEmpty())
}

// FormatTables returns the reproducible CSV files of results, concatenated.
func FormatTables(t testing.TB, results *summary.Results) string {
	t.Helper()
	var out bytes.Buffer
	for _, table := range tables.ListTables(results) {
		if err := table.WriteCSV(&out, 2); err != nil {
			t.Fatal(err)
		}
	}
	return out.String()
}

// MethodFunc implements [harness.Programs] for a batch whose only external code is one method.
type MethodFunc struct {
	harness.Programs
	Respond func(request harness.Message) (harness.Message, error)
}

// CallMethod calls Respond for each request.
func (f MethodFunc) CallMethod(_ int, _ []harness.Seed, requests []harness.Message) []harness.Response {
	responses := make([]harness.Response, len(requests))
	for i, request := range requests {
		responses[i].Message, responses[i].Err = f.Respond(request)
	}
	return responses
}
