package scheduler_test

import (
	"io"
	"os"
	"testing"

	"github.com/eigenlab/eigenlab/harness"
	"github.com/eigenlab/eigenlab/harness/internal/resume"
	"github.com/eigenlab/eigenlab/harness/internal/scheduler"
	"github.com/eigenlab/eigenlab/harness/internal/tables"
	"github.com/eigenlab/eigenlab/harness/internal/verify"
)

// Each directory of testdata was written in that version of the format, and is never regenerated. It has values,
// curves and failures, in two chunks.
func TestStoredRunsOpenCompletely(t *testing.T) {
	for _, format := range []string{"format-1", "format-2"} {
		stored := os.DirFS("testdata/" + format)
		results, err := resume.ReadResults(stored)
		if err != nil {
			t.Fatal(err)
		}
		if count := len(tables.ListTables(results)); count != 4 {
			t.Errorf("%s has %d tables, expected 4", format, count)
		}
		for _, table := range tables.ListTables(results) {
			if err := table.CompareFile(stored, 1); err != nil {
				t.Errorf("%s: %v", format, err)
			}
		}
		// The current identities and seeds must find the same replicates.
		directory := t.TempDir()
		if err := os.CopyFS(directory, stored); err != nil {
			t.Fatal(err)
		}
		request := newRequest(t, directory, listFixtureSettings()...)
		if _, runCount, _ := runRequest(t, request, 1); runCount != 0 || request.Sweep.Cells[0].Seed != results.Plan.Cells[0].Seed ||
			request.Sweep.Methods[1].Seed != results.Plan.Methods[1].Seed {
			t.Errorf("%s: %d replicates were computed again, or seeds changed", format, runCount)
		}
	}
}

func TestVerifyFindsAChangedNumber(t *testing.T) {
	const directory = "testdata/format-2"
	stored, err := resume.ReadIndex(os.DirFS(directory))
	if err != nil {
		t.Fatal(err)
	}
	for _, edit := range []float64{1, 1 + 1e-9, 1 + 1e-4} {
		stored.BuildResults().Groups[0].Values["squared_error"][3] *= edit // the results share memory with the index
		recomputation := verify.SampleReplicates(newRequest(t, "", listFixtureSettings()...).Sweep, stored, 100, harness.NewSeed("sample").Rand())
		if err := scheduler.ComputeJobs(t.Context(), "test", []*scheduler.Job{recomputation.Job}, scheduler.Options{Workers: 2, Log: io.Discard}); err != nil {
			t.Fatal(err)
		}
		reference, err := verify.CompareWithReference(os.DirFS(directory), "another CPU", stored)
		rounding := edit < 1+1e-6
		if findings := recomputation.ListFindings("another CPU"); (findings == nil) != rounding || (reference == nil) != rounding || err != nil {
			t.Errorf("after a factor %v: %v, %v, %v", edit, findings, reference, err)
		}
	}
}

// listFixtureSettings returns the settings of the stored runs.
func listFixtureSettings() []string { return []string{"replicates=8", "n=4", "methods.pick.fail=0.5"} }
