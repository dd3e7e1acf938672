package manuscript

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/eigenlab/eigenlab/harness"
	"github.com/eigenlab/eigenlab/harness/summary"
)

// newResults returns two methods in the cells n = 1 and n = 2. The method b is better by 0.01 on every draw of the first cell, and
// by turns better and worse in the second.
func newResults() *summary.Results {
	r := newEmptyResults(&summary.Plan{
		Keys: []summary.Key{{Name: "n"}}, Cells: []summary.Cell{{Params: harness.Params{"n": "1"}}, {Params: harness.Params{"n": "2"}}},
		Methods: []summary.Method{{Name: "a"}, {Name: "b", Label: "B", LabelledName: "b"}}, Metrics: []harness.Metric{{Name: "loss", Goal: harness.Minimise}},
		Tables: []harness.TableSpec{{Name: "t", Metric: "loss"}},
	})
	for i, values := range [][]float64{{1, 2, 3, 4}, {0.99, 1.99, 2.99, 3.99}, {1000, 2000, 3000, 4000}, {2000, 1000, 4000, 2900}} {
		r.Groups[i].Replicates, r.Groups[i].Values = []int{0, 1, 2, 3}, map[string][]float64{"loss": values}
	}
	return r
}

func TestPivotTableRoundsAndMarksSignificantWinners(t *testing.T) {
	table := BuildTables(newResults())[0].Rounded
	expected := [][]string{{"n", "a", "B"}, {"1", "2.50 ± 0.65", "2.49 ± 0.65"}, {"2", "2500 ± 650", "2480 ± 640"}}
	if diff := cmp.Diff(expected, append([][]string{table.Columns}, table.Rows...)); diff != "" {
		t.Error(diff)
	}
	if diff := cmp.Diff(map[[2]int]bool{{0, 2}: true}, table.BoldCells); diff != "" {
		t.Error(diff)
	}
}

func TestAmbiguousEntriesAreRejected(t *testing.T) {
	p := newResults().Plan
	for _, err := range []error{
		ValidateTable(harness.TableSpec{Name: "t", Metric: "loss", Rows: []string{"method"}}, p),
		ValidateValue(harness.ValueSpec{Name: "v", Metric: "loss", Where: map[string]harness.Value{"method": "a"}}, p),
	} {
		if err == nil || !strings.Contains(err.Error(), "differ in n") {
			t.Errorf("the error is %v, expected one that names the key n", err)
		}
	}
}
