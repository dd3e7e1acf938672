package script

import (
	"context"
	"slices"
	"time"

	"github.com/eigenlab/eigenlab/harness"
)

// Task is a function of a script that serves a built-in experiment.
type Task struct {
	Call    Call
	Cell    Arguments
	Metrics []string // those that MetricsFunction must return
	Timeout time.Duration
}

// ApplyFunction calls the function of task once for each of messages, with the corresponding seed.
func (d *Driver) ApplyFunction(ctx context.Context, task Task, seeds []harness.Seed, messages []harness.Message) []harness.Response {
	responses, err := d.applyToBatch(ctx, task, seeds, messages)
	switch {
	case err == nil:
		return responses
	case len(seeds) == 1 || !isProcessFailure(ctx, err):
		return slices.Repeat([]harness.Response{{Err: err}}, len(seeds))
	}
	for i := range seeds {
		responses = append(responses, d.ApplyFunction(ctx, task, seeds[i:i+1], messages[i:i+1])...)
	}
	return responses
}

func (d *Driver) applyToBatch(ctx context.Context, task Task, seeds []harness.Seed, messages []harness.Message) ([]harness.Response, error) {
	r := &request{Action: estimateAction, Count: len(seeds), Cell: task.Cell, Calls: []Call{task.Call}, Metrics: task.Metrics}
	r.data = d.requestBuffer[:0]
	defer func() { d.requestBuffer = r.data }()
	switch task.Call.Function {
	case MetricsFunction:
		r.Action = scoreAction
	case PerturbFunction:
		r.Action = perturbAction
	}
	for _, seed := range seeds {
		r.appendSeed(seed)
	}
	for _, message := range messages {
		r.appendMessage(message)
	}
	result, err := d.sendRequest(ctx, r, task.Timeout)
	if err != nil {
		return nil, err
	}
	results, err := result.splitMessages(result.numbers[min(len(seeds), len(result.numbers)):])
	if err != nil || len(results) != len(seeds) {
		return nil, d.Program.NewError(errTruncatedResponse.Error(), true)
	}
	responses := make([]harness.Response, len(seeds))
	for i, status := range d.listStatuses(result, len(seeds)) {
		responses[i] = harness.Response{Message: results[i], Elapsed: convertSeconds(result.numbers[i]), Warning: status.warning, Err: status.err}
		if status.err == nil {
			responses[i].Err = results[i].CheckFinite()
		}
	}
	return responses, nil
}
