package harness

import (
	"cmp"
	"errors"
	"maps"
	"math"
	"slices"
	"strings"
	"time"
)

// perturbationSeed gives the script of a perturbation its own random stream.
var perturbationSeed = NewSeed("perturbation")

// replicateState is one replicate of a batch that involves external code. Such code is called once for all replicates, so
// each stage is completed before the next begins.
type replicateState[O, T, E any] struct {
	seed    Seed
	draw    Draw[O, T]
	drawErr error
	// The remaining fields belong to the current method.
	estimate E
	outcome  Outcome
}

func (r *runner[O, T, E]) usesPrograms(batch *Batch) bool {
	return r.isPerturbedByScript || batch.ScriptMetrics != nil || slices.ContainsFunc(batch.Methods, func(method int) bool { return r.calls[method].External })
}

// runExternalBatch is RunBatch for a batch that involves external code.
func (r *runner[O, T, E]) runExternalBatch(batch *Batch, emit func(Outcome)) {
	env := &Env{}
	states, release := r.prepareStates(env, batch)
	defer release()
	for m, method := range batch.Methods {
		for i := range states {
			states[i].outcome = Outcome{Replicate: i, Method: m, Err: states[i].drawErr}
		}
		r.computeEstimates(env, batch, method, states)
		for i := range states {
			s := &states[i]
			s.outcome.Scores = NewScores(batch.Metrics)
			s.outcome.Scores.declared = r.metrics
			if s.outcome.Err == nil {
				env.beginCall(batch, s.seed.JoinSeed(scoreSeed))
				s.outcome.Err = recoverPanic(func() error {
					err := r.model.Score(env, s.draw, s.estimate, s.outcome.Scores)
					return cmp.Or(err, s.outcome.Scores.err)
				})
			}
		}
		if batch.ScriptMetrics != nil {
			r.addScriptMetrics(env, batch, method, states)
		}
		for i := range states {
			emit(states[i].outcome)
		}
	}
}

// prepareStates generates and perturbs the draws of batch. The caller must call release when it no longer refers to them.
func (r *runner[O, T, E]) prepareStates(env *Env, batch *Batch) (states []replicateState[O, T, E], release func()) {
	var groups [][]Draw[O, T]
	for seeds := range slices.Chunk(batch.Seeds, max(batch.GroupSize, 1)) {
		draws, err := r.generateDraws(env, batch, seeds)
		for i, seed := range seeds {
			s := replicateState[O, T, E]{seed: seed, drawErr: err, outcome: Outcome{Err: err}}
			if err == nil {
				s.draw = draws[i]
			}
			states = append(states, s)
		}
		if err == nil && r.releaser != nil {
			groups = append(groups, draws)
		}
	}
	if r.isPerturbedByScript {
		r.callPrograms(states, perturbationSeed, r.encodeObservation, batch.Programs.PerturbObservations,
			func(s *replicateState[O, T, E], request Message, response Response) (err error) {
				maps.Copy(request, response.Message)
				s.draw, err = r.model.(Perturber[O, T]).ReplaceObservation(s.draw, request)
				return err
			})
		for i := range states {
			states[i].drawErr = states[i].outcome.Err
		}
	}
	return states, func() {
		for _, draws := range groups {
			r.releaser.Release(draws)
		}
	}
}

func (r *runner[O, T, E]) encodeObservation(s *replicateState[O, T, E]) (Message, error) {
	return r.codec.Encode(s.draw.Observation)
}

// callPrograms sends the message that encode returns for each state without an error, and passes each successful response to
// decode. It records errors and warnings in the states' outcomes.
func (*runner[O, T, E]) callPrograms(
	states []replicateState[O, T, E], stream Seed,
	encode func(*replicateState[O, T, E]) (Message, error),
	call func([]Seed, []Message) []Response,
	decode func(s *replicateState[O, T, E], request Message, response Response) error,
) {
	var indices []int
	var seeds []Seed
	var requests []Message
	for i := range states {
		s := &states[i]
		var request Message
		if s.outcome.Err == nil {
			s.outcome.Err = recoverPanic(func() (err error) {
				request, err = encode(s)
				return err
			})
		}
		if s.outcome.Err == nil {
			indices = append(indices, i)
			seeds = append(seeds, s.seed.JoinSeed(stream))
			requests = append(requests, request)
		}
	}
	if indices == nil {
		return
	}
	for j, response := range call(seeds, requests) {
		s := &states[indices[j]]
		s.outcome.Warning = cmp.Or(s.outcome.Warning, response.Warning)
		s.outcome.Err = response.Err
		if response.Err != nil {
			continue
		}
		s.outcome.Err = recoverPanic(func() error { return decode(s, requests[j], response) })
		if s.outcome.Err != nil && response.WrapError != nil {
			s.outcome.Err = response.WrapError(s.outcome.Err)
		}
	}
}

// computeEstimates sets the estimate of the method with the given index in each state without an error.
func (r *runner[O, T, E]) computeEstimates(env *Env, batch *Batch, method int, states []replicateState[O, T, E]) {
	if r.calls[method].External {
		call := func(seeds []Seed, requests []Message) []Response {
			return batch.Programs.CallMethod(method, seeds, requests)
		}
		r.callPrograms(states, r.calls[method].Seed, r.encodeObservation, call, func(s *replicateState[O, T, E], _ Message, response Response) (err error) {
			s.outcome.Time = response.Elapsed
			s.outcome.ResponseKeys = strings.Join(slices.Sorted(maps.Keys(response.Message)), " ")
			s.estimate, err = r.codec.Decode(s.draw.Observation, response.Message)
			return err
		})
		return
	}
	methodBatch := *batch
	if batch.ScriptMetrics != nil { // a script may read any part of the estimate
		methodBatch.Metrics = nil
	}
	for i := range states {
		if s := &states[i]; s.outcome.Err == nil {
			start := time.Now()
			s.outcome.Err = recoverPanic(func() (err error) {
				s.estimate, err = r.callMethod(env, &methodBatch, s.seed, method, s.draw)
				return err
			})
			s.outcome.Time = time.Since(start) + env.reusedTime
		}
	}
}

// addScriptMetrics appends the values of batch.ScriptMetrics to the scores of each state without an error.
func (r *runner[O, T, E]) addScriptMetrics(env *Env, batch *Batch, method int, states []replicateState[O, T, E]) {
	dump := func(s *replicateState[O, T, E]) (Message, error) {
		dumper, isDumper := r.model.(Dumper[O, T, E])
		if !isDumper {
			return nil, errors.New("the experiment has no arrays to pass to the script of a metric")
		}
		return dumper.Dump(env, s.draw, s.estimate)
	}
	call := func(seeds []Seed, arrays []Message) []Response {
		return batch.Programs.ComputeMetrics(method, seeds, arrays)
	}
	r.callPrograms(states, scoreSeed, dump, call, func(s *replicateState[O, T, E], _ Message, response Response) error {
		for _, name := range batch.ScriptMetrics {
			value := math.NaN()
			if array, applies := response.Message[name]; applies {
				value = array.Data[0]
			}
			s.outcome.Scores.Values = append(s.outcome.Scores.Values, value)
		}
		return nil
	})
}

func (r *runner[O, T, E]) DumpReplicate(batch Batch) (arrays map[string]Array, err error) {
	env := &Env{}
	batch.Seeds = batch.Seeds[:1]
	states, _ := r.prepareStates(env, &batch)
	s := &states[0]
	if s.drawErr != nil {
		return nil, s.drawErr
	}
	r.computeEstimates(env, &batch, batch.Methods[0], states)
	err = recoverPanic(func() (err error) {
		dumper, isDumper := r.model.(Dumper[O, T, E])
		switch {
		case s.outcome.Err != nil && r.codec != nil: // the method's author needs the observation to reproduce the failure
			arrays, err = r.encodeObservation(s)
		case s.outcome.Err == nil && isDumper:
			arrays, err = dumper.Dump(env, s.draw, s.estimate)
		}
		return err
	})
	return arrays, errors.Join(s.outcome.Err, err)
}
