package scheduler

import (
	"maps"
	"math"
	"slices"

	"github.com/eigenlab/eigenlab/harness/summary"
)

// ListUnfinishedShards divides the sweep into count shards, and returns those with missing replicates.
func (j *Job) ListUnfinishedShards(count int) []int {
	assignment := j.Sweep.AssignShards(count)
	unfinished := map[int]bool{}
	for cell := range j.Sweep.Cells {
		listMissingMethods := j.newMissingMethodLister(cell)
		for r := range j.Index.CountRequiredReplicates(cell) {
			if len(listMissingMethods(r)) > 0 {
				unfinished[assignment.GetShard(cell, r)] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(unfinished))
}

// CostEstimate describes the remaining work of a job.
type CostEstimate struct {
	Replicates  []int     // by cell: the replicates for which a method is missing
	CellSeconds []float64 // by cell
	RunCount    int       // missing replicates, counted once for each method
	Seconds     float64   // on one core
	Bytes       float64   // of the largest replicate
}

// EstimateCost returns the job's remaining work, from the times of its stored replicates and the experiment's cost model.
func (j *Job) EstimateCost() CostEstimate {
	estimate := CostEstimate{Replicates: make([]int, len(j.Sweep.Cells)), CellSeconds: make([]float64, len(j.Sweep.Cells))}
	storedSeconds := j.measureMethodSeconds()
	for cell, cost := range j.Sweep.Costs {
		listMissingMethods := j.newMissingMethodLister(cell)
		runCounts := make([]int, len(j.Sweep.Methods))
		for r := range j.Index.CountRequiredReplicates(cell) {
			if methods := listMissingMethods(r); len(methods) > 0 {
				estimate.Replicates[cell]++
				for _, method := range methods {
					runCounts[method]++
				}
			}
		}
		for method, runCount := range runCounts {
			if runCount == 0 {
				continue
			}
			estimate.RunCount += runCount
			estimate.Bytes = max(estimate.Bytes, cost.Bytes)
			// A stored time excludes generating and scoring, so it only raises the cost model's share of the method.
			seconds := max(cost.Seconds/float64(len(j.Sweep.Methods)), storedSeconds(cell, method))
			if stored := storedSeconds(cell, method); stored > 0 && j.Sweep.Methods[method].Command != nil {
				seconds = stored // the cost model only guesses the time of external code
			}
			estimate.CellSeconds[cell] += seconds * float64(runCount)
		}
		estimate.Seconds += estimate.CellSeconds[cell]
	}
	return estimate
}

// measureMethodSeconds returns a function that gives the mean time of a method's stored replicates in a cell. For an
// external method without any, it gives the mean over the cells that have some, and otherwise 0.
func (j *Job) measureMethodSeconds() func(cell, method int) float64 {
	cellMeans := make([][]float64, len(j.Sweep.Methods))
	overallMeans := make([]float64, len(j.Sweep.Methods))
	for m, method := range j.Sweep.Methods {
		for cell := range j.Sweep.Cells {
			group := j.Index.BuildGroup(cell, m, j.Sweep.Replicates.Max)
			cellMeans[m] = append(cellMeans[m], summary.ComputeStat(group.Seconds).Mean)
		}
		if stat := summary.ComputeStat(cellMeans[m]); stat.N > 0 && method.Command != nil {
			overallMeans[m] = stat.Mean
		}
	}
	return func(cell, method int) float64 {
		if mean := cellMeans[method][cell]; !math.IsNaN(mean) {
			return mean
		}
		return overallMeans[method]
	}
}
