// Package verify checks stored results against a recomputation and against the reference results. Each check returns its
// findings as sentences, and returns none if it passes.
package verify

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/eigenlab/eigenlab/harness/internal/plan"
	"github.com/eigenlab/eigenlab/harness/internal/resume"
	"github.com/eigenlab/eigenlab/harness/internal/scheduler"
	"github.com/eigenlab/eigenlab/harness/summary"
)

// The default sample is one in defaultSampleDivisor of the replicates, within these limits.
const (
	defaultSampleDivisor    = 20
	maxDefaultSampleSize    = 1000
	maxDefaultSampleSeconds = 20
)

// Recomputation is a job that computes a sample of stored replicates again.
type Recomputation struct {
	*scheduler.Job
	Count int // of replicates
	// InexactCount is the number of results that ListFindings found not to be identical, even if within the tolerance.
	InexactCount int
	stored       *resume.ReplicateIndex
}

type replicateID struct{ cell, number int }

// SampleReplicates selects size stored replicates at random, or all if there are fewer. If size is 0, it selects the
// default sample.
func SampleReplicates(sweep *plan.Sweep, stored *resume.ReplicateIndex, size int, random *rand.Rand) *Recomputation {
	var candidates []replicateID
	fixed := *sweep.Plan
	fixed.Replicates = summary.Replicates{Min: 1, Max: 1}
	for cell := range sweep.Cells {
		requiredCount := stored.CountRequiredReplicates(cell)
		states := stored.GetStates(cell, 0)
		fixed.Replicates.Max = max(fixed.Replicates.Max, requiredCount)
		for number, state := range states[:min(requiredCount, len(states))] {
			if state >= resume.Interrupted {
				candidates = append(candidates, replicateID{cell, number})
			}
		}
	}
	isDefault := size == 0
	if isDefault {
		size = min(len(candidates)/defaultSampleDivisor+1, maxDefaultSampleSize)
	}
	chosen := make([][]bool, len(sweep.Cells))
	seconds := 0.0
	r := &Recomputation{stored: stored, Job: scheduler.NewJob(sweep)}
	r.Index = resume.NewReplicateIndex(&fixed)
	for ; r.Count < min(size, len(candidates)) && (!isDefault || seconds < maxDefaultSampleSeconds); r.Count++ {
		i := r.Count + random.IntN(len(candidates)-r.Count)
		selected := candidates[i]
		candidates[i] = candidates[r.Count]
		if chosen[selected.cell] == nil {
			chosen[selected.cell] = make([]bool, stored.CountRequiredReplicates(selected.cell))
		}
		chosen[selected.cell][selected.number] = true
		seconds += sweep.Costs[selected.cell].Seconds
	}
	r.Include = func(cell, number int) bool { return number < len(chosen[cell]) && chosen[cell][number] }
	return r
}

// ListFindings compares the replicates that the job has computed on platform with the stored ones. It describes the
// first difference of each method.
func (r *Recomputation) ListFindings(platform string) []string {
	var findings []string
	p := r.Sweep.Plan
	for method := range p.Methods {
		var first string
		comparedCount, changedCount, sensitiveMismatchCount := 0, 0, 0
		for cell := range p.Cells {
			stored := r.stored.BuildGroup(cell, method, p.Replicates.Max)
			recomputed := r.Index.BuildGroup(cell, method, p.Replicates.Max)
			states := r.stored.GetStates(cell, method)
			tolerance := r.stored.ChooseTolerance(cell, method, platform)
			for _, number := range recomputed.Replicates {
				if number >= len(states) || states[number] <= resume.Interrupted {
					continue
				}
				comparedCount++
				if DescribeChange(p, stored, recomputed, number, resume.Tolerance{}) != "" {
					r.InexactCount++
				}
				if change := DescribeChange(p, stored, recomputed, number, tolerance); change != "" {
					changedCount++
					if tolerance.Sensitive {
						sensitiveMismatchCount++
					}
					first = cmp.Or(first, fmt.Sprintf("In replicate %d of cell %d (%s), %s", number, cell, p.DescribeCell(cell), change))
				}
			}
		}
		// On another platform, a sensitive method may converge to another solution in one of ten replicates.
		const sensitiveMismatchDivisor = 10
		if changedCount > min(sensitiveMismatchCount, 1+comparedCount/sensitiveMismatchDivisor) {
			findings = append(findings, fmt.Sprintf("%s differs in %d of %d recomputed replicates. %s", p.Methods[method].Name, changedCount, comparedCount, first))
		}
	}
	return findings
}

// DescribeChange describes how the replicate with the given number differs between two groups that both contain it.
// It returns "" if it does not differ.
func DescribeChange(p *summary.Plan, stored, recomputed *summary.Group, number int, tolerance resume.Tolerance) string {
	switch storedFailure, recomputedFailure := stored.FindFailure(number), recomputed.FindFailure(number); {
	case storedFailure == nil && recomputedFailure != nil:
		return "it now fails: " + recomputedFailure.Message
	case storedFailure != nil && recomputedFailure == nil:
		return "it is stored as failed, and now succeeds"
	}
	storedRow, _ := slices.BinarySearch(stored.Replicates, number)
	recomputedRow, _ := slices.BinarySearch(recomputed.Replicates, number)
	for _, metric := range p.Metrics {
		if metric.Curve {
			a, b := stored.Curves[metric.Name][storedRow], recomputed.Curves[metric.Name][recomputedRow]
			if !areCurvesClose(a.X, b.X, tolerance.Relative) || !areCurvesClose(a.Y, b.Y, tolerance.Relative) {
				return "the curve " + metric.Name + " has changed"
			}
		} else if a, b := stored.Values[metric.Name][storedRow], recomputed.Values[metric.Name][recomputedRow]; !tolerance.AllowsDifference(metric, a, b) {
			return fmt.Sprintf("%s was %v, and is now %v", metric.Name, a, b)
		}
	}
	return ""
}

// areCurvesClose reports whether |aᵢ − bᵢ| ≤ tolerance·max|a| for all i. A pointwise relative tolerance would fail
// where a curve crosses zero.
func areCurvesClose(a, b []float64, tolerance float64) bool {
	var size float64
	for _, y := range a {
		size = max(size, y, -y)
	}
	return slices.EqualFunc(a, b, func(x, y float64) bool { return max(x-y, y-x) <= tolerance*size })
}
