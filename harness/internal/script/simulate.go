package script

import (
	"context"
	"math"
	"slices"
	"time"

	"github.com/eigenlab/eigenlab/harness"
)

// Simulation specifies the methods to run in one cell of a script's own experiment.
type Simulation struct {
	Cell        Arguments
	Methods     []Call
	MethodSeeds []harness.Seed // parallel to Methods
	Metrics     []string
	// RejectsOtherMetrics fails a call that returns a metric which is not in Metrics.
	RejectsOtherMetrics bool
	Timeout             time.Duration
}

// scoreSeed gives MetricsFunction a random stream that is the same for every method.
var scoreSeed = harness.NewSeed("score")

func (s Simulation) buildRequest(a action, seeds []harness.Seed) *request {
	r := &request{
		Action: a, Count: len(seeds), Cell: s.Cell, Calls: s.Methods, Metrics: s.Metrics, RejectsOtherMetrics: s.RejectsOtherMetrics,
		OtherMetricMessage: "list all metrics in the config, because the first replicates did not return this one: ",
	}
	for _, seed := range seeds {
		r.appendSeed(seed)
		r.appendSeed(seed.JoinSeed(scoreSeed))
		for _, methodSeed := range s.MethodSeeds {
			r.appendSeed(seed.JoinSeed(methodSeed))
		}
	}
	return r
}

func (s Simulation) selectMethod(method int) Simulation {
	s.Methods = s.Methods[method : method+1]
	s.MethodSeeds = s.MethodSeeds[method : method+1]
	return s
}

// OmitMethods returns s without its methods, so that only the data are generated.
func (s Simulation) OmitMethods() Simulation {
	s.Methods, s.MethodSeeds = nil, nil
	return s
}

// SimulateReplicates calls emit for each replicate and method, in that order.
func (d *Driver) SimulateReplicates(ctx context.Context, s Simulation, seeds []harness.Seed, emit func(harness.Outcome)) {
	callCount := len(seeds) * len(s.Methods)
	rowLength := 1 + len(s.Metrics)
	result, err := d.sendRequest(ctx, s.buildRequest(simulateAction, seeds), s.Timeout)
	if err == nil && len(result.numbers) != callCount*rowLength {
		err = d.Program.NewError(errTruncatedResponse.Error(), true)
	}
	statuses := slices.Repeat([]callStatus{{err: err}}, callCount)
	if err == nil {
		statuses = d.listStatuses(result, callCount)
	}
	scores := &harness.Scores{Metrics: s.Metrics}
	for i, status := range statuses {
		outcome := harness.Outcome{Replicate: i / len(s.Methods), Method: i % len(s.Methods), Scores: scores, Err: status.err, Warning: status.warning}
		if callCount > 1 && isProcessFailure(ctx, err) {
			d.SimulateReplicates(ctx, s.selectMethod(outcome.Method), seeds[outcome.Replicate:][:1], func(single harness.Outcome) {
				single.Replicate, single.Method = outcome.Replicate, outcome.Method
				emit(single)
			})
			continue
		}
		if status.err == nil {
			row := result.numbers[i*rowLength:][:rowLength]
			outcome.Time = convertSeconds(math.Max(row[0], 0))
			scores.Values = row[1:]
		}
		emit(outcome)
	}
}

// DumpReplicate runs the method of s, if it has one, on one replicate, and returns the numeric parts of its observation, truth and
// estimate. It returns nil if there are none.
func (d *Driver) DumpReplicate(ctx context.Context, s Simulation, seed harness.Seed) (harness.Message, error) {
	result, err := d.sendRequest(ctx, s.buildRequest(dumpAction, []harness.Seed{seed}), s.Timeout)
	if err != nil || len(result.LayoutIndices) == 0 {
		return nil, err
	}
	messages, err := result.splitMessages(result.numbers[len(s.Methods)*(1+len(s.Metrics)):])
	if err != nil {
		return nil, err
	}
	return messages[0], nil
}

// ProbeMetrics runs each method of s on the first of seeds on which it succeeds, and returns the names of their metrics in
// order of first occurrence. If no call succeeds, it returns the first error.
func (d *Driver) ProbeMetrics(ctx context.Context, s Simulation, seeds []harness.Seed) (names []string, firstErr error) {
	for method := range s.Methods {
		for i := range seeds {
			result, err := d.sendRequest(ctx, s.selectMethod(method).buildRequest(probeAction, seeds[i:i+1]), s.Timeout)
			hasProcessFailed := err != nil
			if err == nil {
				err = d.listStatuses(result, 1)[0].err
			}
			if err == nil {
				for _, name := range result.Metrics {
					if !slices.Contains(names, name) {
						names = append(names, name)
					}
				}
				break
			}
			if firstErr == nil {
				firstErr = err
			}
			if hasProcessFailed && names != nil { // another attempt may take the whole timeout again
				break
			}
		}
	}
	if names != nil {
		return names, nil
	}
	return nil, firstErr
}
