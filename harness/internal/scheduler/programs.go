package scheduler

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/eigenlab/eigenlab/harness"
	"github.com/eigenlab/eigenlab/harness/internal/dependency"
	"github.com/eigenlab/eigenlab/harness/internal/external"
	"github.com/eigenlab/eigenlab/harness/internal/interpreter"
	"github.com/eigenlab/eigenlab/harness/internal/plan"
	"github.com/eigenlab/eigenlab/harness/internal/script"
	"github.com/eigenlab/eigenlab/harness/summary"
)

type programKey struct {
	sweep *plan.Sweep
	key   string // plan.Program.Key
}

// newRecorders returns a recorder for each program of sweep, or nil if it has none.
func newRecorders(sweep *plan.Sweep) map[string]*dependency.Recorder {
	if !sweep.HasExternalCode() {
		return nil
	}
	recorders := map[string]*dependency.Recorder{}
	programs := sweep.ListPrograms()
	for key := range programs {
		recorders[key] = dependency.NewRecorder(sweep.Sources, programs, key)
	}
	return recorders
}

// getDriver returns the worker's process for the program with the given key. For a command, only its Program is used.
func (w *worker) getDriver(job *Job, key string) *script.Driver {
	sweep := job.Sweep
	if driver := w.programs[programKey{sweep, key}]; driver != nil {
		return driver
	}
	p := sweep.ListPrograms()[key]
	driver := &script.Driver{
		Path: p.Script, Mode: cmp.Or(w.options.ScriptMode, script.Serve), RecordSoftware: job.Recorders[key].RecordSoftware,
		Program: &external.Program{
			Command: p.Command, Directory: sweep.Sources.Directory, Echo: w.options.Echo, Recorder: job.Recorders[key],
			CheckBeforeStart: func() (err error) {
				for _, input := range sweep.Inputs {
					if slices.Contains(p.Inputs, input.Name) {
						err = errors.Join(err, sweep.Sources.VerifyInput(input))
					}
				}
				return err
			},
		},
	}
	if p.Script != "" {
		driver.Interpreter, _ = sweep.Sources.FindInterpreter(interpreter.DetectLanguage(p.Script)) // FindPrograms has reported any error
	}
	if w.programs == nil {
		w.programs = map[programKey]*script.Driver{}
	}
	w.programs[programKey{sweep, key}] = driver
	return driver
}

// cellPrograms runs the external code of one cell in the processes of a worker. It implements [harness.Programs] and
// [script.Simulator].
type cellPrograms struct {
	ctx    context.Context
	worker *worker
	job    *Job
	cell   int
}

// noteFatalError stops the run if err comes from the recorder, and so concerns all replicates.
func (c cellPrograms) noteFatalError(name string, err error) {
	if _, isFatal := errors.AsType[external.RecorderError](err); isFatal && c.worker.fatalErr == nil {
		c.worker.fatalErr = fmt.Errorf("%s: %w", name, err)
	}
}

func (c cellPrograms) applyFunction(name string, task script.Task, seeds []harness.Seed, messages []harness.Message) []harness.Response {
	arguments := script.EncodeCell(c.job.Sweep.Plan, c.job.Sweep.Cells[c.cell].Params)
	maps.Copy(arguments, task.Cell)
	task.Cell = arguments
	responses := c.worker.getDriver(c.job, plan.GetScriptKey(name)).ApplyFunction(c.ctx, task, seeds, messages)
	c.noteFatalError(name, responses[0].Err)
	return responses
}

func (c cellPrograms) CallMethod(index int, seeds []harness.Seed, requests []harness.Message) []harness.Response {
	method := &c.job.Sweep.Methods[index]
	if method.Command.Function != "" {
		task := script.Task{Call: script.NewMethodCall(method), Timeout: method.Command.GetTimeout()}
		return c.applyFunction(method.Command.Scripts[0], task, seeds, requests)
	}
	program := c.worker.getDriver(c.job, plan.GetMethodKey(method)).Program
	program.Params = method.Command.Params
	program.Timeout = method.Command.GetTimeout()
	responses := make([]harness.Response, len(seeds))
	for i, seed := range seeds {
		if c.ctx.Err() != nil || c.worker.fatalErr != nil {
			responses[i].Err = &external.Error{Cause: "interrupted", Retryable: true}
			continue
		}
		responses[i] = program.SendRequest(c.ctx, seed, requests[i])
		c.noteFatalError("method "+method.Name, responses[i].Err)
	}
	return responses
}

func (c cellPrograms) PerturbObservations(seeds []harness.Seed, requests []harness.Message) []harness.Response {
	params := c.job.Sweep.Cells[c.cell].Params.GetVariantParams(harness.PerturbationKey)
	name := params.Text(harness.ScriptPerturbation)
	delete(params, harness.ScriptPerturbation)
	call := script.Call{Function: script.PerturbFunction, Arguments: script.EncodeCell(&summary.Plan{}, params)}
	return c.applyFunction(name, script.Task{Call: call, Timeout: summary.DefaultTimeout}, seeds, requests)
}

func (c cellPrograms) ComputeMetrics(method int, seeds []harness.Seed, arrays []harness.Message) []harness.Response {
	sweep := c.job.Sweep
	combined := make([]harness.Response, len(seeds))
	for _, name := range sweep.ListSharedScripts() {
		task := script.Task{
			Call: script.Call{Function: script.MetricsFunction}, Timeout: summary.DefaultTimeout,
			Cell: script.EncodeCell(&summary.Plan{}, sweep.Methods[method].Params),
		}
		for _, metric := range sweep.Metrics {
			if metric.Script == name {
				task.Metrics = append(task.Metrics, metric.Name)
			}
		}
		if task.Metrics == nil { // the script is a perturbation
			continue
		}
		for i, response := range c.applyFunction(name, task, seeds, arrays) {
			if response.Message != nil {
				maps.Copy(response.Message, combined[i].Message)
			}
			response.Err = cmp.Or(combined[i].Err, response.Err)
			combined[i] = response
		}
	}
	return combined
}

func (c cellPrograms) prepareSimulation(batch harness.Batch) (*script.Driver, script.Simulation) {
	sweep := c.job.Sweep
	return c.worker.getDriver(c.job, plan.GetMethodKey(&sweep.Methods[0])), script.NewSimulation(sweep.Plan, c.cell, batch.Methods, batch.Metrics)
}

func (c cellPrograms) SimulateBatch(batch harness.Batch, emit func(harness.Outcome)) {
	driver, simulation := c.prepareSimulation(batch)
	driver.SimulateReplicates(c.ctx, simulation, batch.Seeds, func(outcome harness.Outcome) {
		if outcome.Err != nil {
			c.noteFatalError(driver.Path, outcome.Err)
		}
		emit(outcome)
	})
}

func (c cellPrograms) DumpBatch(batch harness.Batch) (map[string]harness.Array, error) {
	driver, simulation := c.prepareSimulation(batch)
	return driver.DumpReplicate(c.ctx, simulation, batch.Seeds[0])
}

// measurePrograms updates w.programBytes, at most a few times a second.
func (w *worker) measurePrograms() {
	const measurementInterval = 250 * time.Millisecond
	if w.programs == nil || time.Since(w.measurementTime) < measurementInterval {
		return
	}
	w.measurementTime = time.Now()
	w.programBytes = 0
	for _, driver := range w.programs {
		w.programBytes += driver.Program.MeasurePeakBytes()
	}
}

func (w *worker) closePrograms() {
	for _, driver := range w.programs {
		driver.Program.Close()
	}
}
