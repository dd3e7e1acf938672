package scheduler

import (
	"cmp"
	"context"
	"errors"

	"github.com/eigenlab/eigenlab/harness"
	"github.com/eigenlab/eigenlab/harness/internal/plan"
	"github.com/eigenlab/eigenlab/harness/store"
)

// ReplayReplicate recomputes one replicate of one method. It returns its block and its arrays. If the replicate
// fails, the arrays are only those of the observation.
func ReplayReplicate(ctx context.Context, sweep *plan.Sweep, cell, method, replicate int, options Options) (*store.Block, map[string]harness.Array, error) {
	runner, err := sweep.TakeRunner(cell)
	if err != nil {
		return nil, nil, err
	}
	w := &worker{options: options}
	defer w.closePrograms()
	q := &cellQueue{job: NewJob(sweep), cell: cell, cost: sweep.Costs[cell], runner: runner}
	blocks := w.computeTask(ctx, &task{cellQueue: q, replicates: []int32{int32(replicate)}, methods: []int{method}, threads: options.Workers})
	if err := cmp.Or(context.Cause(ctx), w.fatalErr); err != nil {
		return nil, nil, err
	}
	// The arrays come from a second run, in which no script prints or stops in a debugger.
	silentWorker := &worker{}
	defer silentWorker.closePrograms()
	batch := silentWorker.newBatch(ctx, q.job, cell, []int{method}, options.Workers)
	batch.Seeds = []harness.Seed{sweep.Cells[cell].Seed.At(replicate)}
	if failed := blocks[0].Failures; failed != nil {
		batch.Programs = failedMethod{batch.Programs.(cellPrograms), errors.New(failed[0].Message)}
	}
	arrays, err := runner.DumpReplicate(batch)
	if blocks[0].Failures != nil {
		err = nil
	}
	return &blocks[0], arrays, err
}

// failedMethod does not call an external method again, because it may take until its timeout.
type failedMethod struct {
	cellPrograms
	err error
}

func (f failedMethod) CallMethod(int, []harness.Seed, []harness.Message) []harness.Response {
	return []harness.Response{{Err: f.err}}
}

func (f failedMethod) DumpBatch(batch harness.Batch) (map[string]harness.Array, error) {
	driver, simulation := f.prepareSimulation(batch)
	return driver.DumpReplicate(f.ctx, simulation.OmitMethods(), batch.Seeds[0])
}
