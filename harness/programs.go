package harness

import (
	"slices"
	"time"
)

// Programs runs the code of a cell that is not in Go: external methods, and the scripts of perturbations and metrics. Each
// of its methods returns one response for each message, and passes the corresponding seed to the code.
type Programs interface {
	// CallMethod sends the results of [Codec.Encode] to the external method with the given index.
	CallMethod(method int, seeds []Seed, requests []Message) []Response
	// PerturbObservations sends them to the script of the cell's perturbation. A response has the arrays that it changes.
	PerturbObservations(seeds []Seed, requests []Message) []Response
	// ComputeMetrics sends the results of [Dumper.Dump] for the given method to the scripts of Batch.ScriptMetrics. A
	// response has a scalar for each metric that applies.
	ComputeMetrics(method int, seeds []Seed, arrays []Message) []Response
}

// Response is the result of external code for one replicate.
type Response struct {
	Message Message
	Elapsed time.Duration
	Warning string
	Err     error
	// WrapError, if not nil, adds the program's output to an error about Message.
	WrapError func(err error) error
}

// The key of a perturbation in a cell, and the variants that every experiment with a perturbation has.
const (
	PerturbationKey    = "perturbation"
	NoPerturbation     = "none"
	ScriptPerturbation = "script"
)

// NewPerturbationParam returns the parameter that changes the observations of an experiment, and leaves the truth. The
// model applies the given variants itself, and must implement [Codec] and [Perturber] for the variant script.
func NewPerturbationParam(variants ...Variant) Param {
	script := Variant{
		Name: ScriptPerturbation, Doc: "The function perturb_observation of a Python or R script.",
		Params: []Param{{Name: ScriptPerturbation, Doc: "The path of the script.", Type: File}},
	}
	return Param{
		Name: PerturbationKey, Doc: "A change of the observation. Cells that differ only in it share their draws.",
		Type: Choice, Optional: true, SharesDraws: true,
		Variants: slices.Concat([]Variant{{Name: NoPerturbation, Doc: "The observation is unchanged."}}, variants, []Variant{script}),
	}
}

// Perturber is implemented by a [Model] whose observations a script can change.
type Perturber[O, T any] interface {
	// ReplaceObservation returns draw with the observation that request encodes, in the form of [Codec.Encode].
	ReplaceObservation(draw Draw[O, T], request Message) (Draw[O, T], error)
}
