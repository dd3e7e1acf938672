package resume

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/eigenlab/eigenlab/harness/internal/script"
	"github.com/eigenlab/eigenlab/harness/summary"
)

// failOmittedKeys turns each replicate of g into a failure whose response lacks a key that another response in the cell
// has. Otherwise a method could improve its mean by answering only on the easy draws.
func (s *series) failOmittedKeys(g *summary.Group) {
	keyLists := map[string]bool{}
	for _, r := range g.Replicates {
		if keys, hasKeys := s.responseKeys[r]; hasKeys {
			keyLists[keys] = true
		}
	}
	if len(keyLists) < 2 {
		return
	}
	allKeys := strings.Fields(strings.Join(slices.Collect(maps.Keys(keyLists)), " "))
	slices.Sort(allKeys)
	messages := map[int]string{}
	for row, r := range g.Replicates {
		keyList, hasKeys := s.responseKeys[r]
		keys := strings.Fields(keyList)
		omittedIndex := slices.IndexFunc(allKeys, func(key string) bool { return !slices.Contains(keys, key) })
		if hasKeys && omittedIndex >= 0 && g.FindFailure(r) == nil {
			messages[row] = fmt.Sprintf("the response omits %q, which the method returns on other replicates of this cell", allKeys[omittedIndex])
		}
	}
	failRows(g, messages)
}

// failOmittedMetrics does the same for the metrics that a script returns on some replicates of g only.
func (index *ReplicateIndex) failOmittedMetrics(g *summary.Group) {
	messages := map[int]string{}
	for _, metric := range index.metrics {
		values := g.Values[metric.Name]
		isFromScript := metric.Script != "" || index.Plan.Experiment == script.ExperimentName
		if !isFromScript || !slices.ContainsFunc(values, func(x float64) bool { return !math.IsNaN(x) }) {
			continue
		}
		for row, x := range values {
			if math.IsNaN(x) && g.FindFailure(g.Replicates[row]) == nil {
				messages[row] = fmt.Sprintf("%s omits %q, which it returns on other replicates of this cell", script.MetricsFunction, metric.Name)
			}
		}
	}
	failRows(g, messages)
}
