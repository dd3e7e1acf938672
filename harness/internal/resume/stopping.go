package resume

import (
	"math"
	"slices"

	"github.com/eigenlab/eigenlab/harness/summary"
)

// The replicate count grows by count/growthDivisor, and by at least minGrowth, between two tests of the precision.
const (
	growthDivisor = 5
	minGrowth     = 10
)

// CountRequiredReplicates returns the number of replicates that a cell requires, given the stored ones.
//
// A sweep with a target precision tests it at fixed counts: Min, and then a fifth more each time, up to Max. It stops at
// the first count at which every method meets the target, so the result depends only on the values.
func (index *ReplicateIndex) CountRequiredReplicates(cell int) int {
	rule := index.Plan.Replicates
	if rule.TargetRelativeSE == 0 {
		return rule.Max
	}
	count := max(index.reachedCounts[cell], rule.Min)
	for count < rule.Max && index.hasAllReplicates(cell, count) && !index.meetsTargetPrecision(cell, count) {
		count = min(count+max(count/growthDivisor, minGrowth), rule.Max)
	}
	index.reachedCounts[cell] = count
	return count
}

// hasAllReplicates reports whether every method has an outcome for each of the cell's first count replicates.
func (index *ReplicateIndex) hasAllReplicates(cell, count int) bool {
	for method := range index.Plan.Methods {
		states := index.GetStates(cell, method)
		if len(states) < count || slices.Min(states[:count]) < Interrupted {
			return false
		}
	}
	return true
}

// meetsTargetPrecision reports whether SE ≤ TargetRelativeSE·|mean| for every method, over the first count replicates
// of cell. A method with fewer than two values has no SE, and is skipped.
func (index *ReplicateIndex) meetsTargetPrecision(cell, count int) bool {
	rule := index.Plan.Replicates
	for method := range index.Plan.Methods {
		values := index.BuildGroup(cell, method, count).Values[rule.Metric]
		stat := summary.ComputeStat(values)
		if stat.SE > rule.TargetRelativeSE*math.Abs(stat.Mean) {
			return false
		}
		if rule.RequiresReliableSE && stat.N > 1 && !isReliable(values, stat, rule.TargetRelativeSE) {
			return false
		}
	}
	return true
}

// isReliable reports whether values, which stat summarises, determine their standard error. Rare events and heavy tails
// make the squared relative error of the sample variance, Σ dᵢ⁴/(Σ dᵢ²)² − 1/N for deviations dᵢ, exceed its limit.
func isReliable(values []float64, stat summary.Stat, targetRelativeSE float64) bool {
	const (
		maxVarianceOfVariance = 0.03 // the standard error is then known to about 9%
		roundingTolerance     = 1e-12
		unseenEventCount      = 3 // an event that N draws did not show has a probability below 3/N, at 95% confidence
	)
	count := float64(stat.N)
	if stat.SD <= roundingTolerance*math.Abs(stat.Mean) { // no number of zeros determines a relative error
		return stat.Mean != 0 && unseenEventCount/count <= targetRelativeSE
	}
	var fourthPowerSum float64
	for _, x := range values {
		if z := (x - stat.Mean) / stat.SD; !math.IsNaN(z) {
			fourthPowerSum += z * z * z * z
		}
	}
	// A normal sample has Σ dᵢ⁴/(Σ dᵢ²)² = 3/N. A smaller value is no evidence of a light tail.
	const normalKurtosis = 3
	return max(fourthPowerSum/((count-1)*(count-1)), normalKurtosis/count)-1/count <= maxVarianceOfVariance
}

// ListImpreciseCells returns the cells that reached the maximum replicate count without meeting the target precision.
func (index *ReplicateIndex) ListImpreciseCells() []int {
	var cells []int
	rule := index.Plan.Replicates
	for cell := range index.Plan.Cells {
		reachedMax := index.CountRequiredReplicates(cell) == rule.Max && index.hasAllReplicates(cell, rule.Max)
		if rule.TargetRelativeSE > 0 && reachedMax && !index.meetsTargetPrecision(cell, rule.Max) {
			cells = append(cells, cell)
		}
	}
	return cells
}
