// Package mrgg implements the experiments on Markov random geometric graphs (De Castro and Duchemin, 2020).
//
// It connects its subpackages to the harness: model samples graphs, harmonics expands envelopes in zonal polynomials,
// estimate defines the input and the result of a method, and spectral implements the paper's estimators.
//
// To add a method from another Go module, pass a [MethodKind] to [NewExperiment] or [NewGraphExperiment].
package mrgg

import (
	"github.com/eigenlab/eigenlab/experiments/mrgg/estimate"
	"github.com/eigenlab/eigenlab/experiments/mrgg/internal/holdout"
	"github.com/eigenlab/eigenlab/experiments/mrgg/model"
	"github.com/eigenlab/eigenlab/experiments/mrgg/spectral"
	"github.com/eigenlab/eigenlab/harness"
)

type (
	// Observation is the input of a method.
	Observation = estimate.Observation
	// Estimate is the result of a method.
	Estimate = estimate.Estimate
	// MethodKind is a family of methods that a config selects by name. Its New function builds the [Method] for a cell.
	MethodKind = harness.MethodKind[*Observation, *Truth, *Estimate]
	// Method is an estimator for one cell. It must be safe for concurrent use.
	Method = harness.Method[*Observation, *Truth, *Estimate]

	definition = harness.Definition[*Observation, *Truth, *Estimate]
	cellModel  = harness.Model[*Observation, *Truth, *Estimate]
	draw       = harness.Draw[*Observation, *Truth]
)

// Truth contains the data of a replicate that only metrics and oracle methods can access.
type Truth struct {
	// Model and Latent are the model and the latent variables of a simulated graph. Model is nil for a graph from a
	// file.
	Model *model.Model
	model.Latent

	functions *trueFunctions // the tabulated true functions of a simulated graph
	split     *holdout.Split // the held-out pairs of a graph from a file, or nil
}

// NewExperiment returns the experiment mrgg, which evaluates methods on simulated graphs. Its methods are the built-in
// methods followed by extraMethods, whose names must differ from each other and from the built-in names.
func NewExperiment(extraMethods ...MethodKind) harness.Experiment {
	scorers := append(listTruthScorers(), listCommonScorers()...)
	return harness.Define(definition{
		Name:        "mrgg",
		Doc:         "Estimates the envelope and the latitude of simulated Markov random geometric graphs.",
		Revision:    1,
		Params:      append(model.ListParams(), newPerturbationParam()),
		RequestKeys: listRequestKeys(),
		Metrics:     listMetrics(scorers),
		Methods:     append(listBuiltInMethods(), extraMethods...),
		Prepare: func(cell harness.Params) (cellModel, error) {
			m, err := model.NewFromParams(cell)
			if err != nil {
				return nil, err
			}
			return &simulatedCell{baseCell{scorers, getFlipRate(cell)}, m, newTrueFunctions(m)}, nil
		},
	})
}

// baseCell implements the methods of [harness.Model] that are the same for simulated graphs and graphs from files.
type baseCell struct {
	scorers  []scorer
	flipRate float64
}

// Release returns the eigensolver workspaces of draws for reuse.
func (baseCell) Release(draws []draw) {
	for _, d := range draws {
		d.Observation.ReleaseWorkspace()
	}
}

// simulatedCell implements [harness.Model] for a cell of the experiment mrgg.
type simulatedCell struct {
	baseCell
	model     *model.Model
	functions *trueFunctions
}

// Cost estimates the cost of sampling one graph and computing the metrics that env requests.
func (s *simulatedCell) Cost(env *harness.Env) harness.Cost {
	const (
		secondsPerScoredPair = 3e-8
		overheadSeconds      = 5e-5
	)
	seconds, bytes := s.model.EstimateSamplingCost()
	if env.Wants("probability_rmse") {
		rowCount, columnCount := chooseScoredEntries(s.model.N)
		seconds += secondsPerScoredPair * float64(rowCount*columnCount)
	}
	return s.addFlipCost(harness.Cost{Seconds: seconds + overheadSeconds, Bytes: bytes}, problemSize{n: s.model.N, edgeCount: spectral.EstimateGraphSize(s.model).EdgeCount})
}

// Generate samples one graph for each seed.
func (s *simulatedCell) Generate(env *harness.Env, seeds []harness.Seed) ([]draw, error) {
	draws := make([]draw, len(seeds))
	for i, seed := range seeds {
		g, latent := s.model.Sample(seed, env.Threads)
		draws[i] = draw{
			Observation: &Observation{Graph: s.flipPairs(g, seed, env.Threads), Dim: s.model.Dim, Sparsity: s.model.Sparsity},
			Truth:       &Truth{Model: s.model, Latent: latent, functions: s.functions},
		}
	}
	return draws, nil
}
