package run

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/eigenlab/eigenlab/harness"
	"github.com/eigenlab/eigenlab/harness/internal/dependency"
	"github.com/eigenlab/eigenlab/harness/internal/resume"
	"github.com/eigenlab/eigenlab/harness/internal/scheduler"
	"github.com/eigenlab/eigenlab/harness/internal/verify"
	"github.com/eigenlab/eigenlab/harness/summary"
	"github.com/eigenlab/eigenlab/internal/inputerr"
)

// checkedReplicateCount is the number of replicates on which a check runs each method.
const checkedReplicateCount = 3

func (o ConfigOptions) withCheckedReplicates() ConfigOptions {
	o.Set = append(slices.Clone(o.Set), fmt.Sprint("replicates=", checkedReplicateCount))
	return o
}

// CheckConfig runs the methods of the config at path on three replicates of its cheapest cell. It then repeats the last
// replicate in new processes, and returns an error if a method fails or responds differently. It writes no file.
// The results contain the groups of that cell, and are returned also if a response was not repeated.
func (e *Engine) CheckConfig(ctx context.Context, path string, options ConfigOptions) (*summary.Results, error) {
	sweep, err := e.LoadConfig(path, options.withCheckedReplicates())
	if err != nil {
		return nil, err
	}
	return e.checkMethods(ctx, sweep)
}

// ListCheckedExperiments returns the experiments that [Engine.CheckProgram] accepts.
func (e *Engine) ListCheckedExperiments() []string {
	var names []string
	for _, file := range e.listCheckFiles() {
		names = append(names, file.GetName())
	}
	return names
}

func (e *Engine) listCheckFiles() []File {
	return e.collectFromPapers(func(p Paper) []File { return p.Checks })
}

// CheckProgram is [Engine.CheckConfig] for one external method on a small embedded case of the named experiment.
// command is the program with its arguments, and starts in the working directory.
func (e *Engine) CheckProgram(ctx context.Context, experiment string, command []string, options ConfigOptions) (*summary.Results, error) {
	names := e.ListCheckedExperiments()
	fileIndex := slices.Index(names, experiment)
	if fileIndex < 0 {
		return nil, inputerr.Newf("--experiment must be %s, got %q", strings.Join(names, " or "), experiment)
	}
	commandJSON, err := json.Marshal(command)
	if err != nil {
		return nil, err
	}
	text := fmt.Appendf(nil, "%s\nmethods: {kind: command, name: your method, run: %s}\n", e.listCheckFiles()[fileIndex].Data, commandJSON)
	sweep, err := e.ParseConfig(File{Path: "check", Data: text}, options.withCheckedReplicates())
	if err != nil {
		return nil, err
	}
	return e.checkMethods(ctx, sweep)
}

func (e *Engine) checkMethods(ctx context.Context, sweep *Sweep) (*summary.Results, error) {
	if err := scheduler.FindPrograms(sweep.bound); err != nil {
		return nil, err
	}
	costs := sweep.bound.Costs
	cheapestCost := slices.MinFunc(costs, func(a, b harness.Cost) int { return cmp.Compare(a.Seconds, b.Seconds) })
	cell := slices.Index(costs, cheapestCost)
	recorders := scheduler.NewJob(sweep.bound).Recorders // shared, so that a response file of both processes is detected
	results, err := e.computeCheckedReplicates(ctx, sweep, recorders, cell, 0)
	if err != nil {
		return nil, err
	}
	const lastReplicate = checkedReplicateCount - 1
	repeated, err := e.computeCheckedReplicates(ctx, sweep, recorders, cell, lastReplicate)
	if err != nil {
		return nil, err
	}
	var errs []error
	for i, group := range results.Groups {
		change := verify.DescribeChange(sweep.Plan, group, repeated.Groups[i], lastReplicate, resume.Tolerance{})
		if change != "" {
			errs = append(errs, fmt.Errorf("%s responds to the same request differently in a new process (%s); "+
				"draw random numbers from the request's seed, and keep no state between requests", group.Method.Name, change))
		}
	}
	return results, errors.Join(errs...)
}

// computeCheckedReplicates computes the replicates of one cell from firstReplicate on, on one worker, and returns the
// groups of that cell. A failed replicate is an error.
func (e *Engine) computeCheckedReplicates(
	ctx context.Context, sweep *Sweep, recorders map[string]*dependency.Recorder, cell, firstReplicate int,
) (*summary.Results, error) {
	job := scheduler.NewJob(sweep.bound)
	job.Recorders = recorders
	job.Include = func(c, replicate int) bool { return c == cell && replicate >= firstReplicate }
	if err := scheduler.ComputeJobs(ctx, "check", []*scheduler.Job{job}, scheduler.Options{Workers: 1, Log: e.Log}); err != nil {
		return nil, err
	}
	results := job.Index.BuildResults()
	methodCount := len(sweep.Plan.Methods)
	results.Groups = results.Groups[cell*methodCount:][:methodCount]
	for _, group := range results.Groups {
		if group.Failures != nil {
			failure := group.Failures[0]
			return nil, fmt.Errorf("%s failed on replicate %d: %s", group.Method.Name, failure.Replicate, failure.Message)
		}
	}
	return results, nil
}
