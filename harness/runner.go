package harness

import (
	"cmp"
	"fmt"
	"slices"
	"time"
)

// runner implements [Runner] for a [Definition].
type runner[O, T, E any] struct {
	model               Model[O, T, E]
	codec               Codec[O, E]    // nil if the model does not implement it
	releaser            Releaser[O, T] // nil if the model does not implement it
	metrics             []Metric
	calls               []MethodCall
	methods             []Method[O, T, E] // parallel to calls; the zero value for an external method
	isPerturbedByScript bool
}

const (
	// AssumedExternalSeconds is the time for one replicate of an external method, which is unknown until it has run.
	AssumedExternalSeconds = 0.05
	// minReplicateSeconds keeps the scheduler's divisions by the cost finite.
	minReplicateSeconds = 1e-7
)

// scoreSeed gives Model.Score a random stream that is the same for every method.
var scoreSeed = NewSeed("score")

func (r *runner[O, T, E]) EstimateCost(methods []int, metrics []string) Cost {
	cost := r.model.Cost(&Env{Metrics: metrics})
	modelBytes := cost.Bytes
	isScriptMetric := func(name string) bool {
		return !slices.ContainsFunc(r.metrics, func(m Metric) bool { return m.Name == name })
	}
	if r.isPerturbedByScript || slices.ContainsFunc(metrics, isScriptMetric) {
		cost.Seconds += AssumedExternalSeconds
		cost.Bytes += modelBytes
		cost.Batch = 1
	}
	for _, method := range methods {
		if r.calls[method].External {
			cost.Seconds += AssumedExternalSeconds
			cost.Bytes += modelBytes
			cost.Batch = 1 // a batch is saved as a whole, and the method may be slow
		}
		// A Memo keeps one method's arrays in memory while the next method runs, so the peaks are summed.
		cost.Seconds += r.methods[method].Cost.Seconds
		cost.Bytes += r.methods[method].Cost.Bytes
	}
	cost.Seconds = max(cost.Seconds, minReplicateSeconds)
	cost.Batch = max(cost.Batch, 1)
	return cost
}

func (r *runner[O, T, E]) RunBatch(batch Batch, emit func(Outcome)) {
	if r.usesPrograms(&batch) {
		r.runExternalBatch(&batch, emit)
		return
	}
	// All calls share one Env and one Scores, because an allocation is a significant part of a cheap replicate.
	env := &Env{}
	scores := NewScores(batch.Metrics)
	scores.declared = r.metrics
	epoch := time.Now()
	replicate := 0
	for seeds := range slices.Chunk(batch.Seeds, max(batch.GroupSize, 1)) {
		draws, generateErr := r.generateDraws(env, &batch, seeds)
		for i, seed := range seeds {
			for m, method := range batch.Methods {
				scores.clearValues()
				outcome := Outcome{Replicate: replicate, Method: m, Scores: scores, Err: generateErr}
				if generateErr == nil {
					outcome.Err = recoverPanic(func() error {
						start := time.Since(epoch) // reads only the monotonic clock, whereas time.Now reads two clocks
						estimate, err := r.callMethod(env, &batch, seed, method, draws[i])
						outcome.Time = time.Since(epoch) - start + env.reusedTime
						if err != nil {
							return err
						}
						env.Seed = seed.JoinSeed(scoreSeed)
						err = r.model.Score(env, draws[i], estimate, scores)
						return cmp.Or(err, scores.err)
					})
				}
				emit(outcome)
			}
			replicate++
		}
		if r.releaser != nil && generateErr == nil {
			r.releaser.Release(draws)
		}
	}
}

func (r *runner[O, T, E]) generateDraws(env *Env, batch *Batch, seeds []Seed) (draws []Draw[O, T], err error) {
	env.beginCall(batch, Seed{})
	err = recoverPanic(func() error {
		draws, err = r.model.Generate(env, seeds)
		return err
	})
	return draws, err
}

// callMethod returns the estimate of the built-in method with the given index for the replicate with the given seed.
func (r *runner[O, T, E]) callMethod(env *Env, batch *Batch, seed Seed, index int, draw Draw[O, T]) (E, error) {
	env.beginCall(batch, seed.JoinSeed(r.calls[index].Seed))
	if method := r.methods[index]; method.WithTruth != nil {
		return method.WithTruth(env, draw)
	}
	return r.methods[index].Estimate(env, draw.Observation)
}

// recoverPanic calls f and converts a panic into an error, so that one replicate cannot abort a sweep.
func recoverPanic(f func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("internal error: %v", cause)
		}
	}()
	return f()
}
