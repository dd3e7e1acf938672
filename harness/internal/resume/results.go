package resume

import (
	"math"
	"slices"

	"github.com/eigenlab/eigenlab/harness"
	"github.com/eigenlab/eigenlab/harness/summary"
)

// BuildResults returns the required replicates that have an outcome. The results may share memory with the index.
func (index *ReplicateIndex) BuildResults() *summary.Results {
	results := &summary.Results{Plan: index.Plan, Software: index.listSoftware()}
	for _, input := range index.Plan.Inputs {
		if input.Note != "" && !slices.Contains(results.Notes, input.Note) {
			results.Notes = append(results.Notes, input.Note)
		}
	}
	if index.Plan.Note != "" {
		results.Notes = append(results.Notes, index.Plan.Note)
	}
	for cell := range index.Plan.Cells {
		requiredCount := index.CountRequiredReplicates(cell)
		for method := range index.Plan.Methods {
			group := index.BuildGroup(cell, method, requiredCount)
			index.getSeries(cell, method).failOmittedKeys(group)
			index.failOmittedMetrics(group)
			results.Groups = append(results.Groups, group)
		}
	}
	return results
}

// BuildGroup returns those of the first requiredCount replicates of a method in a cell that have an outcome. Unlike in
// [ReplicateIndex.BuildResults], the outcome of a replicate does not depend on the others.
func (index *ReplicateIndex) BuildGroup(cell, method, requiredCount int) *summary.Group {
	s := index.getSeries(cell, method)
	g := &summary.Group{
		Cell: index.Plan.Cells[cell].Params, CellIndex: cell, CellID: index.Plan.Cells[cell].ID,
		Derived: index.Plan.Cells[cell].Derived,
		Method:  &index.Plan.Methods[method], Values: map[string][]float64{},
	}
	states := s.states[:min(requiredCount, len(s.states))]
	g.Replicates = make([]int, 0, len(states))
	for r, state := range states {
		if state >= Interrupted {
			g.Replicates = append(g.Replicates, r)
		}
		if state == Interrupted || state == Failed {
			g.Failures = append(g.Failures, summary.Failure{Replicate: r, Message: s.failures[r]})
		}
		if message, hasWarning := s.warnings[r]; hasWarning {
			g.Warnings = append(g.Warnings, summary.Warning{Replicate: r, Message: message})
		}
	}
	if len(g.Replicates) == 0 {
		return g
	}
	g.Seconds = gatherValues(s.seconds, g.Replicates)
	for m, metric := range index.metrics {
		if !metric.AppliesToMethod(g.Method.Kind) && !metric.Curve {
			g.Values[metric.Name] = slices.Repeat([]float64{math.NaN()}, len(g.Replicates))
			continue
		}
		if !metric.Curve {
			g.Values[metric.Name] = gatherValues(s.values[m], g.Replicates)
			continue
		}
		curves := make([]harness.Curve, len(g.Replicates))
		for i, r := range g.Replicates {
			if s.curves[r] != nil {
				curves[i] = s.curves[r][m]
			}
		}
		if g.Curves == nil {
			g.Curves = map[string][]harness.Curve{}
		}
		g.Curves[metric.Name] = curves
	}
	index.addFormulaMetrics(g)
	return g
}

// gatherValues returns the values at the increasing indices. It does not copy if the indices are 0, 1, 2 and so on.
func gatherValues(values []float64, indices []int) []float64 {
	if n := len(indices); indices[n-1] == n-1 {
		return values[:n:n]
	}
	gathered := make([]float64, len(indices))
	for i, index := range indices {
		gathered[i] = values[index]
	}
	return gathered
}
