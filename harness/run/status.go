package run

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/eigenlab/eigenlab/harness/internal/dependency"
	"github.com/eigenlab/eigenlab/harness/internal/plan"
	"github.com/eigenlab/eigenlab/harness/internal/resume"
	"github.com/eigenlab/eigenlab/harness/internal/scheduler"
	"github.com/eigenlab/eigenlab/harness/internal/slurm"
	"github.com/eigenlab/eigenlab/harness/internal/sweepdir"
	"github.com/eigenlab/eigenlab/harness/summary"
)

// ReplicateCounts is the number of replicates in each state. A replicate is counted once for each method.
type ReplicateCounts struct{ Succeeded, Failed, Remaining int }

func convertCounts(counts resume.StateCounts) ReplicateCounts {
	return ReplicateCounts{Succeeded: counts[resume.Done], Failed: counts.CountFailures(), Remaining: counts.CountRemaining()}
}

// Status is the progress of a stored sweep.
type Status struct {
	Plan        *summary.Plan
	Counts      ReplicateCounts
	GroupCounts []ReplicateCounts // ordered by cell and then by method, like summary.Results.Groups
	Notes       []string          // sentences that explain the remaining replicates
	SlurmJobs   []string          // IDs of the sweep's job arrays that are queued or running
}

// ReadStatus returns the status of the sweep in directory, or of each study if directory is that of
// [Engine.RunPapers].
func (e *Engine) ReadStatus(ctx context.Context, directory string) ([]*Status, error) {
	var statuses []*Status
	for _, sweepDirectory := range e.listSweepDirectories(directory) {
		index, err := readIndex(sweepDirectory)
		if err != nil {
			return nil, err
		}
		status := buildStatus(sweepDirectory, index)
		// squeue fails on a machine outside the cluster, where no job is reported.
		status.SlurmJobs, _ = slurm.ListActiveJobs(ctx, os.DirFS(sweepDirectory))
		statuses = append(statuses, status)
	}
	return statuses, nil
}

func buildStatus(directory string, index *resume.ReplicateIndex) *Status {
	status := &Status{Plan: index.Plan, Counts: convertCounts(index.CountAllStates())}
	for cell := range index.Plan.Cells {
		for method := range index.Plan.Methods {
			status.GroupCounts = append(status.GroupCounts, convertCounts(index.CountStates(cell, method)))
		}
	}
	status.Notes = explainRemainingWork(index, nil, nil, index.ResetFailures(false))
	if sources, err := sweepdir.ReadSources(directory); err == nil {
		for _, input := range index.Plan.Inputs {
			if errors.Is(sources.VerifyInput(input), plan.ErrInputChanged) {
				status.Notes = append(status.Notes, input.Name+" has changed: the next run computes what depends on it again.")
			}
		}
		for _, stale := range scheduler.ListStaleMethods(index, dependency.NewChecker(sources, dependency.UserFiles)) {
			status.Notes = append(status.Notes, fmt.Sprintf("The next run computes %s again, because %s.", index.Plan.Methods[stale.Method].Name, stale.Reason))
		}
	}
	return status
}

// WorkEstimate describes the work that [Engine.RunSweep] would do.
type WorkEstimate struct {
	Cells          []CellEstimate // parallel to the cells of the plan
	ReplicateCount int            // replicates to compute, counted once for each method
	Seconds        float64        // on one core
	Bytes          float64        // peak memory of one worker
	PeakBytes      float64        // of the whole process, excluding external methods
	Notes          []string       // sentences that explain the replicates to compute, in all shards together
	SearchNotes    []string       // one sentence for each search for a counterexample that remains to be run
}

// CellEstimate describes the remaining work of one cell.
type CellEstimate struct {
	ReplicateCount int
	Seconds        float64 // for all of these replicates, on one core
	Bytes          float64 // for one replicate
}

// EstimateSweep returns the work that RunSweep would do with the same arguments. It modifies no file, and
// options.Directory may be empty.
func (e *Engine) EstimateSweep(sweep *Sweep, options SweepOptions) (*WorkEstimate, error) {
	request, err := options.newRequest(sweep.bound)
	if err != nil {
		return nil, err
	}
	job, retryCount, err := request.InspectJob()
	if err != nil {
		return nil, err
	}
	cost := job.EstimateCost()
	previous, _ := sweepdir.ReadPlan(os.DirFS(options.Directory)) // nil for a new directory
	estimate := &WorkEstimate{
		ReplicateCount: cost.RunCount,
		Seconds:        cost.Seconds,
		Bytes:          cost.Bytes,
		Notes:          explainRemainingWork(job.Index, previous, job.StaleMethods, retryCount),
	}
	estimate.SearchNotes = describePendingSearches(listDeclaredSearches(options.Directory, sweep.Plan, nil))
	estimate.PeakBytes = e.estimatePeakBytes(sweep.bound, cost)
	for cell, cellCost := range sweep.bound.Costs {
		estimate.Cells = append(estimate.Cells, CellEstimate{cost.Replicates[cell], cost.CellSeconds[cell], cellCost.Bytes})
	}
	return estimate, nil
}

// estimatePeakBytes returns the memory of the results and of the replicates that can run concurrently.
func (e *Engine) estimatePeakBytes(sweep *plan.Sweep, cost scheduler.CostEstimate) float64 {
	peakBytes := plan.ProcessBytes + sweep.EstimateResultBytes()
	var taskBytes []float64
	for cell, cellCost := range sweep.Costs {
		for remaining, taskCount := cost.Replicates[cell], 0; remaining > 0 && taskCount < e.Workers; remaining, taskCount = remaining-cellCost.Batch, taskCount+1 {
			taskBytes = append(taskBytes, cellCost.Bytes*float64(min(cellCost.Batch, remaining)))
		}
	}
	slices.Sort(taskBytes)
	slices.Reverse(taskBytes)
	for i, bytes := range taskBytes[:min(e.Workers, len(taskBytes))] {
		if i == 0 || e.MemoryBytes == 0 || peakBytes+bytes <= e.MemoryBytes {
			peakBytes += bytes
		}
	}
	return peakBytes
}

// explainRemainingWork returns sentences that say why replicates remain to be computed. previous is the plan that the
// directory last ran, or nil.
func explainRemainingWork(index *resume.ReplicateIndex, previous *summary.Plan, staleMethods []scheduler.StaleMethod, retryCount int) []string {
	p := index.Plan
	var reasons []string
	countsByReason := map[string]int{}
	addReason := func(reason string, count int) {
		if count > 0 && countsByReason[reason] == 0 {
			reasons = append(reasons, reason)
		}
		countsByReason[reason] += count
	}
	explainMissing := newMissingExplainer(previous, p)
	for cell := range p.Cells {
		for method := range p.Methods {
			counts := index.CountStates(cell, method)
			reason := explainMissing(cell, method)
			if i := slices.IndexFunc(staleMethods, func(s scheduler.StaleMethod) bool { return s.Method == method }); i >= 0 {
				reason = p.Methods[method].Name + " again, because " + staleMethods[i].Reason
			}
			addReason(reason, counts[resume.Missing])
			addReason("stored without a metric that is now requested", counts[resume.OtherMetrics])
		}
	}

	var notes []string
	addNote := func(format string, args ...any) { notes = append(notes, fmt.Sprintf(format, args...)) }
	for _, reason := range reasons {
		addNote("%d to run: %s.", countsByReason[reason], reason)
	}
	if retryCount > 0 {
		addNote("%d of those failed before, and are retried with the same seeds.", retryCount)
	}
	for _, corrupt := range index.CorruptFiles {
		addNote("%v: its replicates count as missing.", corrupt)
	}
	if rule := p.Replicates; rule.TargetRelativeSE > 0 && reasons != nil {
		addNote("More may follow, until the standard error of %s is %g of its mean.", rule.Metric, rule.TargetRelativeSE)
	}
	if index.UnusedCount > 0 {
		addNote("%d stored replicates belong to other cells, methods or revisions, and are retained.", index.UnusedCount)
	}
	return notes
}

// newMissingExplainer returns a function that says why the replicates of a method in a cell of the current plan are
// missing, given the previous plan, which may be nil.
func newMissingExplainer(previous, current *summary.Plan) func(cell, method int) string {
	const notComputed = "not computed yet"
	if previous == nil {
		return func(int, int) string { return notComputed }
	}
	previousCellIDs := map[string]bool{}
	for _, cell := range previous.Cells {
		previousCellIDs[cell.ID] = true
	}
	return func(cell, methodIndex int) string {
		method := current.Methods[methodIndex]
		hasSameID := func(m summary.Method) bool { return m.ID == method.ID }
		hasSameName := func(m summary.Method) bool { return m.Name == method.Name }
		switch {
		case previous.Revision != current.Revision:
			return "this release computes a new revision of " + current.Experiment
		case previous.Seed != current.Seed:
			return "the seed has changed"
		case !previousCellIDs[current.Cells[cell].ID]:
			return "new cells"
		case slices.ContainsFunc(previous.Methods, hasSameID):
			if current.Replicates.Max > previous.Replicates.Max {
				return "more replicates"
			}
			return notComputed
		case slices.ContainsFunc(previous.Methods, hasSameName):
			return "the code or the parameters of " + method.Name + " have changed"
		}
		return "new method " + method.Name
	}
}
