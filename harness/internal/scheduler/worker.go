package scheduler

import (
	"context"
	"errors"
	"math"
	"runtime"
	"slices"
	"time"

	"github.com/eigenlab/eigenlab/harness"
	"github.com/eigenlab/eigenlab/harness/internal/external"
	"github.com/eigenlab/eigenlab/harness/internal/script"
	"github.com/eigenlab/eigenlab/harness/store"
)

// minBytesForCollection is the task size above which the garbage collector runs after each task, so that the next task
// reuses the memory.
const minBytesForCollection = 128e6

// worker computes tasks, and owns one process of each external method.
type worker struct {
	options  Options
	programs map[programKey]*script.Driver
	fatalErr error // concerns all replicates, and stops the run

	ownsPrograms    bool
	programBytes    float64
	measurementTime time.Time
}

// computeTask returns a block for each of the task's methods.
func (w *worker) computeTask(ctx context.Context, t *task) []store.Block {
	sweep := t.job.Sweep
	batch := w.newBatch(ctx, t.job, t.cell, t.methods, t.threads)
	storedNames := sweep.ListStoredMetricNames()
	blocks := make([]store.Block, len(t.methods))
	for i, method := range t.methods {
		blocks[i] = store.Block{
			Cell: sweep.Cells[t.cell].ID, Method: sweep.Methods[method].ID,
			Revision: sweep.Revision, MethodRevision: sweep.Methods[method].Revision,
			Metrics: storedNames, HasDependencies: sweep.Methods[method].Command != nil, Replicates: t.replicates,
			Values: make([]float64, len(t.replicates)*len(storedNames)), Seconds: make([]float32, len(t.replicates)),
		}
		if blocks[i].HasDependencies && sweep.Experiment != script.ExperimentName {
			blocks[i].ResponseKeys = make([]string, len(t.replicates))
		}
	}
	batch.GroupSize = t.cost.Batch
	batch.Seeds = make([]harness.Seed, len(t.replicates))
	for i, r := range t.replicates {
		batch.Seeds[i] = sweep.Cells[t.cell].Seed.At(int(r))
	}
	// An interruption may be the cause of a failure, so a block ends before the first failure that follows one.
	finishedCounts := slices.Repeat([]int{len(t.replicates)}, len(blocks))
	t.runner.RunBatch(batch, func(outcome harness.Outcome) {
		block := &blocks[outcome.Method]
		if outcome.Err != nil && (ctx.Err() != nil || w.fatalErr != nil) {
			finishedCounts[outcome.Method] = min(finishedCounts[outcome.Method], outcome.Replicate)
		}
		recordOutcome(block, outcome)
	})
	w.measurePrograms()
	if t.estimateTaskBytes() > minBytesForCollection {
		runtime.GC()
	}
	for i := range blocks {
		blocks[i].TruncateRows(finishedCounts[i])
	}
	if w.fatalErr != nil { // an empty block makes the next chunk record the cause
		return blocks
	}
	return slices.DeleteFunc(blocks, func(b store.Block) bool { return len(b.Replicates) == 0 })
}

func recordOutcome(block *store.Block, outcome harness.Outcome) {
	row := outcome.Replicate
	values := block.Values[row*len(block.Metrics):][:len(block.Metrics)]
	block.Seconds[row] = float32(outcome.Time.Seconds())
	if outcome.Err != nil {
		for m := range values {
			values[m] = math.NaN()
		}
		program, isExternal := errors.AsType[*external.Error](outcome.Err)
		block.Failures = append(block.Failures, store.Failure{Row: row, Message: outcome.Err.Error(), Retry: isExternal && program.Retryable})
		return
	}
	copy(values, outcome.Scores.Values)
	if block.ResponseKeys != nil {
		block.ResponseKeys[row] = outcome.ResponseKeys
	}
	if outcome.Warning != "" {
		block.Warnings = append(block.Warnings, store.Warning{Row: row, Message: outcome.Warning})
	}
	for m, curve := range outcome.Scores.Curves {
		if curve.X != nil {
			block.Curves = append(block.Curves, store.Curve{Row: row, Metric: m, X: slices.Clone(curve.X), Y: slices.Clone(curve.Y)})
		}
	}
}

func (w *worker) newBatch(ctx context.Context, job *Job, cell int, methods []int, threads int) harness.Batch {
	batch := harness.Batch{Methods: methods, Metrics: []string{}, Threads: threads, Programs: cellPrograms{ctx, w, job, cell}}
	for _, metric := range job.Sweep.ListStoredMetrics() {
		if metric.Script == "" {
			batch.Metrics = append(batch.Metrics, metric.Name)
		} else {
			batch.ScriptMetrics = append(batch.ScriptMetrics, metric.Name)
		}
	}
	return batch
}
