package harness

import "testing"

func TestUndeclaredMetricFailsTheReplicate(t *testing.T) {
	for name, isValid := range map[string]bool{"error": true, "unrequested": true, "eror": false} {
		scores := NewScores([]string{"error"})
		scores.declared = []Metric{{Name: "error"}, {Name: "unrequested"}}
		scores.Set(name, 1)
		if (scores.err == nil) != isValid {
			t.Errorf("Set(%q): error %v", name, scores.err)
		}
	}
}
