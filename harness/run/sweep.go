package run

import (
	"context"
	"fmt"

	"github.com/eigenlab/eigenlab/harness/internal/dependency"
	"github.com/eigenlab/eigenlab/harness/internal/plan"
	"github.com/eigenlab/eigenlab/harness/internal/scheduler"
	"github.com/eigenlab/eigenlab/harness/summary"
	"github.com/eigenlab/eigenlab/internal/humanize"
	"github.com/eigenlab/eigenlab/internal/inputerr"
)

// MaxShards is the maximum of Shard.Count.
const MaxShards = plan.MaxShards

// Shard selects part Index, counted from 0, of a sweep that is divided into Count parts. The zero value selects the
// entire sweep.
type Shard struct{ Index, Count int }

// SweepOptions specifies where a sweep is stored, and which part of it is computed.
type SweepOptions struct {
	Directory   string // the output directory
	Shard       Shard
	RetryFailed bool // retries every failed replicate with its seed, and not only the interrupted ones
	NoFigures   bool // writes the CSV files and claims.json, but no figures and no report
}

func (o SweepOptions) newRequest(sweep *plan.Sweep) (scheduler.Request, error) {
	isValidShard := 0 <= o.Shard.Index && o.Shard.Index < o.Shard.Count && o.Shard.Count <= MaxShards
	if o.Shard != (Shard{}) && !isValidShard {
		return scheduler.Request{}, inputerr.Newf("--shard must be I/K with 0 ≤ I < K ≤ %d, got %d/%d", MaxShards, o.Shard.Index, o.Shard.Count)
	}
	return scheduler.Request{
		Sweep:       sweep,
		Directory:   o.Directory,
		ShardIndex:  o.Shard.Index,
		ShardCount:  o.Shard.Count,
		RetryFailed: o.RetryFailed,
	}, nil
}

// RunSweep computes the replicates of sweep that options.Directory does not contain yet, and writes the tables, figures
// and report there. For a shard it only stores the replicates; [Engine.MergeShards] derives the other files.
//
// If ctx is cancelled, the finished replicates are saved, and the same call continues from them. If every replicate of a
// method failed, RunSweep returns the outcome together with an error.
func (e *Engine) RunSweep(ctx context.Context, sweep *Sweep, options SweepOptions) (*Outcome, error) {
	job, err := e.openJob(ctx, sweep.bound, options, dependency.Everything)
	if err != nil {
		return nil, err
	}
	defer job.Unlock()
	record := sweepRecord{directory: options.Directory, plan: sweep.Plan, sources: sweep.bound.Sources, sweep: sweep.bound}
	// A run that has nothing to compute replaces the files in one step, and can retain unchanged figures.
	if isShard := options.Shard.Count > 1; isShard || job.Index.CountAllStates().CountRemaining() > 0 {
		if err := e.prepareDirectory(ctx, record, job.Job); err != nil {
			return nil, err
		}
	}
	if err := e.computeJobs(ctx, sweep.Plan.Name, job); err != nil {
		return nil, err
	}
	if options.Shard.Count > 1 {
		outcome := &Outcome{Results: job.Index.BuildResults()}
		outcome.Warnings, err = describeProblems(options.Directory, outcome.Results)
		return outcome, err
	}
	return e.writeDerivedFiles(ctx, record, job.Index, !options.NoFigures)
}

// ComputeSweep computes every replicate of sweep in memory, and writes no file.
func (e *Engine) ComputeSweep(ctx context.Context, sweep *Sweep) (*summary.Results, error) {
	if err := scheduler.FindPrograms(sweep.bound); err != nil {
		return nil, err
	}
	job := scheduler.NewJob(sweep.bound)
	if err := scheduler.ComputeJobs(ctx, sweep.Plan.Name, []*scheduler.Job{job}, e.newSchedulerOptions()); err != nil {
		return nil, err
	}
	return job.Index.BuildResults(), nil
}

func (e *Engine) openJob(ctx context.Context, sweep *plan.Sweep, options SweepOptions, scope dependency.Scope) (*scheduler.LockedJob, error) {
	if options.Directory == "" {
		return nil, inputerr.Newf("--out DIR is required, and names the directory for the results")
	}
	request, err := options.newRequest(sweep)
	if err != nil {
		return nil, err
	}
	request.Scope = scope
	return request.OpenJob(ctx, e.Log)
}

// computeJobs runs the jobs on one pool of workers, and logs how many replicates were computed and reused.
func (e *Engine) computeJobs(ctx context.Context, title string, lockedJobs ...*scheduler.LockedJob) error {
	var jobs []*scheduler.Job
	reusedCount := 0
	for _, job := range lockedJobs {
		jobs = append(jobs, job.Job)
		counts := job.Index.CountAllStates()
		reusedCount += counts.CountRequired() - counts.CountRemaining()
	}
	if err := scheduler.ComputeJobs(ctx, title, jobs, e.newSchedulerOptions()); err != nil {
		return err
	}
	computedCount := 0
	for _, job := range lockedJobs {
		computedCount += job.ComputedCount
		if err := job.Writer.CompactChunks(); err != nil {
			return err
		}
	}
	fmt.Fprintf(e.Log, "Computed %s; %s were stored already.\n",
		humanize.FormatCount(computedCount, "replicate"), humanize.FormatInteger(reusedCount))
	return nil
}
