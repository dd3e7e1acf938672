package harness

import (
	"errors"
	"fmt"
	"slices"
	"time"
)

// Experiment is a [Definition] without its type parameters, as package run uses it.
type Experiment struct {
	Name        string
	Doc         string
	Revision    int
	Params      []Param
	Metrics     []Metric
	Methods     []MethodInfo
	RequestKeys []string
	// Prepare validates a cell and its methods, and returns the runner that computes their replicates.
	Prepare func(cell Params, methods []MethodCall) (Runner, error)
}

// MethodInfo is a [MethodKind] without its constructor.
type MethodInfo struct {
	Variant
	Revision  int
	Oracle    bool
	Sensitive bool
}

// MethodCall selects a built-in method by Kind, or an external method.
type MethodCall struct {
	Kind     string
	Params   Params
	External bool
	Seed     Seed // joined with each replicate's seed to give the method a separate random stream
}

// MethodError reports that a method does not accept a cell.
type MethodError struct {
	Method int // index into the methods that were passed to Prepare
	Cause  error
}

func (e *MethodError) Error() string { return e.Cause.Error() }

func (e *MethodError) Unwrap() error { return e.Cause }

// Batch specifies replicates of one cell to compute.
type Batch struct {
	Seeds     []Seed // one for each replicate
	Methods   []int  // indices into the methods that were passed to Prepare
	Metrics   []string
	Threads   int
	GroupSize int // number of replicates for each call to Generate, at most Cost.Batch; 0 means 1
	// ScriptMetrics are computed by Programs. In the scores of an outcome, their values follow those of Metrics.
	ScriptMetrics []string
	Programs      Programs // may be nil if the batch involves no external code
}

// Outcome is the result of one method on one replicate. Scores is valid only during the call that receives it.
type Outcome struct {
	Replicate int // index into Batch.Seeds
	Method    int // index into Batch.Methods
	Scores    *Scores
	Time      time.Duration // of the method, excluding generation and scoring
	Err       error
	// The remaining fields are set only by external code.
	Warning      string
	ResponseKeys string // the sorted keys of an external method's response, separated by spaces
}

// Runner computes the replicates of one cell. It is safe for concurrent use.
type Runner interface {
	// EstimateCost returns the cost of one replicate with the given methods and metrics.
	EstimateCost(methods []int, metrics []string) Cost
	// RunBatch calls emit for each replicate and method of batch. Errors and panics become failed outcomes.
	RunBatch(batch Batch, emit func(Outcome))
	// DumpReplicate recomputes the first replicate of batch with its first method, and returns the arrays of
	// [Dumper.Dump], or nil if the model is not a [Dumper]. If the method fails, it returns the error together with the
	// arrays of [Codec.Encode].
	DumpReplicate(batch Batch) (map[string]Array, error)
}

// Define converts a definition to an experiment. It panics if two of its methods have the same name.
func Define[O, T, E any](definition Definition[O, T, E]) Experiment {
	experiment := Experiment{
		Name:        definition.Name,
		Doc:         definition.Doc,
		Revision:    definition.Revision,
		Params:      definition.Params,
		Metrics:     definition.Metrics,
		RequestKeys: definition.RequestKeys,
		Prepare:     definition.prepareRunner,
	}
	for _, kind := range definition.Methods {
		if slices.ContainsFunc(experiment.Methods, func(other MethodInfo) bool { return other.Name == kind.Name }) {
			panic(fmt.Sprintf("harness.Define: experiment %s has two methods named %q", definition.Name, kind.Name))
		}
		experiment.Methods = append(experiment.Methods, MethodInfo{kind.Variant, kind.Revision, kind.Oracle, kind.Sensitive})
	}
	return experiment
}

// prepareRunner converts a panic of the definition's code, such as that of a misspelt parameter, into an error.
func (d Definition[O, T, E]) prepareRunner(cell Params, calls []MethodCall) (r Runner, err error) {
	err = recoverPanic(func() (err error) {
		r, err = d.newRunner(cell.restrictKeys(d.Params), calls)
		return err
	})
	return r, err
}

func (d Definition[O, T, E]) newRunner(cell Params, calls []MethodCall) (Runner, error) {
	model, err := d.Prepare(cell)
	if err != nil {
		return nil, err
	}
	r := &runner[O, T, E]{model: model, metrics: d.Metrics, calls: calls, methods: make([]Method[O, T, E], len(calls))}
	r.codec, _ = model.(Codec[O, E])
	r.isPerturbedByScript = cell[PerturbationKey] == ScriptPerturbation
	r.releaser, _ = model.(Releaser[O, T])
	for i, call := range calls {
		switch {
		case !call.External:
			r.methods[i], err = d.newMethod(call, cell)
		case r.codec == nil:
			err = fmt.Errorf("experiment %s does not support external methods, because its model does not implement harness.Codec", d.Name)
		}
		if err != nil {
			return nil, &MethodError{Method: i, Cause: err}
		}
	}
	return r, nil
}

func (d Definition[O, T, E]) newMethod(call MethodCall, cell Params) (Method[O, T, E], error) {
	kindIndex := slices.IndexFunc(d.Methods, func(kind MethodKind[O, T, E]) bool { return kind.Name == call.Kind })
	if kindIndex < 0 {
		return Method[O, T, E]{}, fmt.Errorf("experiment %s has no method %q", d.Name, call.Kind)
	}
	kind := d.Methods[kindIndex]
	method, err := kind.New(call.Params.restrictKeys(kind.Params), cell)
	if err == nil && method.WithTruth != nil && !kind.Oracle {
		err = errors.New("the method sets WithTruth, which requires MethodKind.Oracle to be true")
	}
	return method, err
}
