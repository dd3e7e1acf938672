package harness

// Definition describes an experiment with observations of type O, truths of type T and estimates of type E.
// [Define] converts it to an [Experiment].
type Definition[O, T, E any] struct {
	Name string // the value of a config's `experiment` key
	Doc  string
	// Revision must be incremented whenever the numbers of a replicate change. Results of different revisions are never
	// combined.
	Revision int
	Params   []Param
	Metrics  []Metric
	// Methods lists the built-in kinds of method. The first one runs when a config has no `methods` key.
	Methods []MethodKind[O, T, E]
	// RequestKeys lists the keys that [Codec.Encode] can return. If it is not nil, the parameters of a script's functions are
	// checked against it before any replicate runs.
	RequestKeys []string
	// Prepare validates the parameters of a cell and returns its model. It reports an invalid parameter with [Invalid].
	// It runs for every cell before any replicate is computed, even if all are stored, so it should defer building
	// tables and reading files until their first use.
	Prepare func(cell Params) (Model[O, T, E], error)
}

// Draw is the data of one replicate.
type Draw[O, T any] struct {
	Observation O
	Truth       T
}

// Model generates and scores the replicates of one cell. Several goroutines call it concurrently, each with separate
// draws. A model may also implement [Codec], [Dumper] and [Releaser].
type Model[O, T, E any] interface {
	// Cost estimates the time and memory to generate and score one replicate.
	Cost(env *Env) Cost
	// Generate returns one draw for each seed. It receives at most Cost.Batch seeds.
	Generate(env *Env, seeds []Seed) ([]Draw[O, T], error)
	// Score sets the metrics that apply to estimate.
	Score(env *Env, draw Draw[O, T], estimate E, scores *Scores) error
}

// Codec is implemented by a [Model] that supports external methods, which are programs in any language.
type Codec[O, E any] interface {
	// Encode returns the request that an external method receives for observation.
	Encode(observation O) (Message, error)
	// Decode validates the response of an external method and converts it to an estimate. Its errors are shown to the
	// method's author, so they should name the key and the expected shape.
	Decode(observation O, response Message) (E, error)
}

// Dumper is implemented by a [Model] whose data `eigenlab replay` can write to files.
type Dumper[O, T, E any] interface {
	// Dump returns the arrays of the observation, the truth and the estimate, by file name without an extension.
	Dump(env *Env, draw Draw[O, T], estimate E) (map[string]Array, error)
}

// Releaser is implemented by a [Model] that reuses buffers.
type Releaser[O, T any] interface {
	// Release is called with the result of Generate when the harness no longer refers to it.
	Release(draws []Draw[O, T])
}

// MethodKind is a family of methods, which a config selects by the name of its Variant.
type MethodKind[O, T, E any] struct {
	Variant
	Revision int  // must be incremented whenever the method's numbers change
	Oracle   bool // the method uses the truth, and is labelled as an oracle in every table and figure
	// Sensitive marks a method that amplifies rounding errors, such as an iteration in single precision. Its results from
	// different CPU types are compared with a wider tolerance.
	Sensitive bool
	// New returns the method with the given params for one cell. It reports an invalid key of params or of cell with
	// [Invalid].
	New func(params, cell Params) (Method[O, T, E], error)
}

// Method is an estimator for one cell. Several goroutines call it concurrently.
type Method[O, T, E any] struct {
	Cost     Cost // in addition to the model's cost
	Estimate func(env *Env, observation O) (E, error)
	// WithTruth replaces Estimate in an oracle.
	WithTruth func(env *Env, draw Draw[O, T]) (E, error)
}

// Cost is an approximate resource estimate for one replicate. It affects scheduling, and never a result.
type Cost struct {
	Seconds float64 // run time on one core
	Bytes   float64 // upper bound on the peak memory
	Batch   int     // number of replicates that the model generates most efficiently in one call; 0 means 1
}
