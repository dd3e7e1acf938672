package plan

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/eigenlab/eigenlab/harness"
	"github.com/eigenlab/eigenlab/harness/internal/script"
	"github.com/eigenlab/eigenlab/harness/summary"
	"github.com/eigenlab/eigenlab/internal/filehash"
)

// Sources contains the paths of a plan's files on this machine. It is stored separately, so that plans and reports
// contain no paths.
type Sources struct {
	Config    string              `json:"config,omitempty"`
	Directory string              `json:"dir,omitempty"`      // the working directory of external methods
	Files     map[string]string   `json:"files,omitempty"`    // by Input.Name
	Commands  map[string][]string `json:"commands,omitempty"` // by Method.ID, and by language for a configured interpreter
}

// Sweep is a plan that is bound to its experiment and files, and can be run.
type Sweep struct {
	*summary.Plan
	Sources Sources
	Costs   []harness.Cost // by cell, of one replicate of every method

	experiment    harness.Experiment
	cachedRunners map[int]harness.Runner
}

// CellError reports that an experiment or a method does not accept the cell with the index Cell.
type CellError struct {
	Cell  int
	Cause error
}

func (e *CellError) Error() string { return e.Cause.Error() }

func (e *CellError) Unwrap() error { return e.Cause }

// maxCachedRunners limits the memory that the runners created during validation retain.
const maxCachedRunners = 256

// BindExperiment validates every cell of p with experiment, and estimates the cost of each.
func BindExperiment(p *summary.Plan, sources Sources, experiment harness.Experiment) (*Sweep, error) {
	s := &Sweep{Plan: p, Sources: sources, experiment: experiment, cachedRunners: map[int]harness.Runner{}}
	methods := make([]int, len(p.Methods))
	for i := range methods {
		methods[i] = i
	}
	var metrics []string
	for _, metric := range p.ListStoredMetrics() {
		metrics = append(metrics, metric.Name)
	}
	for cell := range p.Cells {
		runner, err := s.TakeRunner(cell)
		if err != nil {
			return nil, &CellError{cell, err}
		}
		if cell < maxCachedRunners {
			s.cachedRunners[cell] = runner
		}
		s.Costs = append(s.Costs, runner.EstimateCost(methods, metrics))
	}
	return s, nil
}

// BindStoredPlan is [BindExperiment] for a stored plan. It returns an error if the
// experiment's revision, a script or a data file has changed.
func BindStoredPlan(p *summary.Plan, sources Sources, experiments []harness.Experiment) (*Sweep, error) {
	experiment, err := FindCurrentExperiment(p, experiments)
	if err != nil {
		return nil, err
	}
	for _, input := range p.Inputs {
		if err := sources.VerifyInput(input); err != nil {
			return nil, err
		}
	}
	return BindExperiment(p, sources, experiment)
}

// ErrInputChanged marks a script or a data file that is no longer what a plan recorded.
var ErrInputChanged = errors.New("has changed since the plan was made; restore it, or run the config with a new --out, which retains these tables")

// VerifyInput returns an error if the file of input is missing or does not match its checksum.
func (s Sources) VerifyInput(input summary.Input) error {
	sum, err := filehash.ComputeChecksum(s.Files[input.Name])
	if err != nil {
		return fmt.Errorf("the plan needs %s: %w", input.Name, err)
	}
	if sum != input.SHA256 {
		return fmt.Errorf("%s %w", s.Files[input.Name], ErrInputChanged)
	}
	return nil
}

// ErrOtherRevision marks a plan with a revision of an experiment, a metric or a method that is not the current one.
var ErrOtherRevision = errors.New("which this program does not compute")

// FindCurrentExperiment returns the plan's experiment, if this program computes the same revision of it and its methods.
func FindCurrentExperiment(p *summary.Plan, experiments []harness.Experiment) (harness.Experiment, error) {
	experiments = append(slices.Clip(experiments), script.NewExperiment(p))
	i := slices.IndexFunc(experiments, func(e harness.Experiment) bool {
		return e.Name == p.Experiment && e.Revision == p.Revision
	})
	newRevisionError := func(name string, revision int) error {
		return fmt.Errorf("these results are of revision %d of %s, %w; use eigenlab %s, or run the config again",
			revision, name, ErrOtherRevision, p.Version)
	}
	if i < 0 {
		return harness.Experiment{}, newRevisionError(p.Experiment, p.Revision)
	}
	for _, metric := range p.Metrics {
		isCurrent := func(m harness.Metric) bool { return m.Name == metric.Name && m.Revision == metric.Revision }
		if metric.Formula+metric.Script == "" && !slices.ContainsFunc(experiments[i].Metrics, isCurrent) {
			return harness.Experiment{}, newRevisionError(metric.Name, metric.Revision)
		}
	}
	for _, method := range p.Methods {
		isCurrent := func(m harness.MethodInfo) bool { return m.Name == method.Kind && m.Revision == method.Revision }
		if method.Command == nil && !slices.ContainsFunc(experiments[i].Methods, isCurrent) {
			return harness.Experiment{}, newRevisionError(method.Kind, method.Revision)
		}
	}
	return AddPerturbationParams(experiments[i], p.ListKeyNames()), nil
}

// TakeRunner returns the runner of a cell, and removes it from the cache so that its memory is freed when the caller
// drops it. It is not safe for concurrent use.
func (s *Sweep) TakeRunner(cell int) (harness.Runner, error) {
	if runner, ok := s.cachedRunners[cell]; ok {
		delete(s.cachedRunners, cell)
		return runner, nil
	}
	params := maps.Clone(s.Cells[cell].Params)
	for _, key := range s.Keys {
		if key.Type == harness.File && params.Has(key.Name) {
			params[key.Name] = harness.Value(s.Sources.Files[params.Text(key.Name)])
		}
	}
	calls := make([]harness.MethodCall, len(s.Methods))
	for i, method := range s.Methods {
		calls[i] = harness.MethodCall{Kind: method.Kind, Params: method.Params, External: method.Command != nil, Seed: method.Seed}
	}
	return s.experiment.Prepare(params, calls)
}

// EstimateResultBytes returns the memory that all replicates of the sweep occupy.
func (s *Sweep) EstimateResultBytes() float64 {
	// These sizes are for one replicate of one method, and include a temporary copy.
	const numberBytes, curveBytes, overheadBytes = 16, 4000, 40
	replicateBytes := overheadBytes
	for _, metric := range s.Metrics {
		replicateBytes += numberBytes
		if metric.Curve {
			replicateBytes += curveBytes
		}
	}
	return float64(replicateBytes) * float64(len(s.Cells)*len(s.Methods)) * float64(s.Replicates.Min)
}

// ProcessBytes is the memory that the program needs apart from replicates and results.
const ProcessBytes = 60e6
