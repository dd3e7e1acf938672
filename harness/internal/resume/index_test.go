package resume

import (
	"testing"

	"github.com/eigenlab/eigenlab/harness"
	"github.com/eigenlab/eigenlab/harness/store"
	"github.com/eigenlab/eigenlab/harness/summary"
)

func TestSensitiveMethodsConflictBeyondTheirTolerance(t *testing.T) {
	for secondValue, expectedCount := range map[float64]int{1.01: 0, 1.2: 1} {
		index := NewReplicateIndex(&summary.Plan{
			Replicates: summary.Replicates{Min: 1, Max: 1}, Cells: []summary.Cell{{ID: "c"}},
			Methods: []summary.Method{{ID: "m", Sensitive: true}}, Metrics: []harness.Metric{{Name: "error"}},
		})
		for platform, value := range map[string]float64{"first": 1, "second": secondValue} {
			block := store.Block{Cell: "c", Method: "m", Metrics: []string{"error"}, Replicates: []int32{0}, Values: store.Floats{value}, Seconds: []float32{0}}
			index.AddBlock(&block, platform)
		}
		if len(index.Conflicts) != expectedCount {
			t.Errorf("1 and %v: %d conflicts, expected %d", secondValue, len(index.Conflicts), expectedCount)
		}
	}
}

func TestUnseenEventsDoNotStopASweep(t *testing.T) {
	zeros := make([]float64, 1000)
	if isReliable(zeros, summary.ComputeStat(zeros), 0.1) {
		t.Error("a sample of zeros is accepted as precise")
	}
}
