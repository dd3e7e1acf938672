package harness

import (
	"slices"
	"time"
)

// Env is the context of one call to a model or a method. The zero value allows one thread and requests every metric.
type Env struct {
	Threads int      // number of goroutines that the call may use; the result must not depend on it
	Seed    Seed     // the method's random stream for this replicate
	Metrics []string // the requested metrics; nil means all

	callNumber int           // distinguishes the calls that reuse one Env
	reusedTime time.Duration // the time that other methods spent on the Memo values that this call used
}

// beginCall resets e for the next call within batch.
func (e *Env) beginCall(batch *Batch, seed Seed) {
	*e = Env{Threads: batch.Threads, Metrics: batch.Metrics, Seed: seed, callNumber: e.callNumber + 1}
}

// Wants reports whether any of the named metrics is requested. Skipping the computation of a metric must not change
// the values of the others.
func (e *Env) Wants(metrics ...string) bool {
	isRequested := func(metric string) bool { return slices.Contains(e.Metrics, metric) }
	return e.Metrics == nil || slices.ContainsFunc(metrics, isRequested)
}

// Memo caches a value that several methods compute from one observation, such as its spectrum. The computation's
// duration is added to the time of each method that uses the value, so timings do not depend on the order of the
// methods. A Memo is not safe for concurrent use.
type Memo[T any] struct {
	isComputed     bool
	value          T
	err            error
	duration       time.Duration
	lastCallNumber int
}

// Get returns the result of compute, which it calls only once.
func (m *Memo[T]) Get(env *Env, compute func() (T, error)) (T, error) {
	switch {
	case !m.isComputed:
		start := time.Now()
		m.value, m.err = compute()
		m.duration = time.Since(start)
		m.isComputed = true
	case m.lastCallNumber != env.callNumber:
		env.reusedTime += m.duration
	}
	m.lastCallNumber = env.callNumber
	return m.value, m.err
}
