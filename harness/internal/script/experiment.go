package script

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/eigenlab/eigenlab/harness"
	"github.com/eigenlab/eigenlab/harness/summary"
)

// ExperimentName is the name in a plan of an experiment that a script defines.
const ExperimentName = "script"

// Simulator is implemented by the [harness.Programs] of a cell of such an experiment.
type Simulator interface {
	// SimulateBatch and DumpBatch implement the corresponding methods of [harness.Runner].
	SimulateBatch(batch harness.Batch, emit func(harness.Outcome))
	DumpBatch(batch harness.Batch) (map[string]harness.Array, error)
}

// NewExperiment returns the experiment of a plan whose script defines it. Its parameters are the plan's keys.
func NewExperiment(p *summary.Plan) harness.Experiment {
	experiment := harness.Experiment{
		Name: ExperimentName, Revision: 1, Metrics: p.Metrics,
		Prepare: func(harness.Params, []harness.MethodCall) (harness.Runner, error) { return runner{}, nil },
	}
	for _, key := range p.Keys {
		// A script can tell 1 from 1.0 and "1", so these are different cells, although they have the same seed.
		getRevision := func(value harness.Value) int {
			if encoded := p.EncodedValues[key.Name][value]; encoded != nil && json.Valid([]byte(value)) {
				return len(encoded)
			}
			return 0
		}
		experiment.Params = append(experiment.Params, harness.Param{Name: key.Name, Type: key.Type, Optional: true, GetRevision: getRevision})
	}
	return experiment
}

// runner passes batches to the driver of the worker that runs them.
type runner struct{}

func (runner) EstimateCost(methods []int, _ []string) harness.Cost {
	return harness.Cost{Seconds: harness.AssumedExternalSeconds * float64(len(methods)), Batch: 1}
}

func (runner) RunBatch(batch harness.Batch, emit func(harness.Outcome)) {
	batch.Programs.(Simulator).SimulateBatch(batch, emit)
}

func (runner) DumpReplicate(batch harness.Batch) (map[string]harness.Array, error) {
	return batch.Programs.(Simulator).DumpBatch(batch)
}

// EncodeValue returns the JSON of a value whose type the config did not fix: a number or a Boolean if it reads as one,
// and otherwise text.
func EncodeValue(value harness.Value) json.RawMessage {
	if json.Valid([]byte(value)) {
		return json.RawMessage(value)
	}
	encoded, _ := json.Marshal(value) // a string cannot fail
	return encoded
}

// EncodeCell returns the arguments that the keys of cell supply. The keys NAME and NAME.KEY form one mapping, in which the
// value of NAME has the key "kind".
func EncodeCell(p *summary.Plan, cell harness.Params) Arguments {
	return encodeMapping(p, "", cell)
}

func encodeMapping(p *summary.Plan, prefix string, params harness.Params) Arguments {
	arguments := Arguments{}
	for _, key := range slices.Sorted(maps.Keys(params)) {
		name, _, _ := strings.Cut(key, ".")
		if arguments[name] != nil {
			continue
		}
		if params.Has(name) {
			arguments[name] = EncodeValue(params[name])
		}
		if encoded := p.EncodedValues[prefix+name][params[name]]; encoded != nil {
			arguments[name] = encoded
		}
		if children := params.GetVariantParams(name); len(children) > 0 {
			mapping := encodeMapping(p, prefix+name+".", children)
			if arguments[name] != nil {
				mapping["kind"] = arguments[name]
			}
			arguments[name], _ = json.Marshal(mapping) // its values are valid JSON
		}
	}
	return arguments
}

// NewMethodCall returns the call of a method that is a function of a script.
func NewMethodCall(method *summary.Method) Call {
	call := Call{Function: method.Command.Function}
	_ = json.Unmarshal(method.Command.Params, &call.Arguments) // the plan has a checksum, and Params is an object
	return call
}

// NewSimulation returns the simulation of the methods with the given indices in a cell of p.
func NewSimulation(p *summary.Plan, cell int, methods []int, metrics []string) Simulation {
	s := Simulation{
		Cell: EncodeCell(p, p.Cells[cell].Params), Metrics: metrics, RejectsOtherMetrics: p.HasProbedMetrics,
		Timeout: p.Methods[methods[0]].Command.GetTimeout(),
	}
	for _, method := range methods {
		s.Methods = append(s.Methods, NewMethodCall(&p.Methods[method]))
		s.MethodSeeds = append(s.MethodSeeds, p.Methods[method].Seed)
	}
	return s
}
