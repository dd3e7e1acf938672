// Package theory implements the experiment mrgg-theory. It measures the quantities in the theorems and lemmas of De
// Castro and Duchemin (2020), such as the spectrum of T_n and the U-statistic of Lemma 6. These quantities depend on
// the latent points, and not on an estimator.
package theory

import (
	"errors"
	"math"
	"slices"
	"sync"

	"github.com/eigenlab/eigenlab/experiments/mrgg/estimate"
	"github.com/eigenlab/eigenlab/experiments/mrgg/harmonics"
	"github.com/eigenlab/eigenlab/experiments/mrgg/model"
	"github.com/eigenlab/eigenlab/harness"
	"github.com/eigenlab/eigenlab/internal/linalg"
)

type (
	// empty is the type of the observation and of the estimate, because the experiment has no estimators.
	empty  = struct{}
	method = harness.Method[empty, *sample, empty]
	draw   = harness.Draw[empty, *sample]
)

const (
	// maxHarmonicCount is the maximum of R̃, the number of spherical harmonics that are evaluated explicitly.
	maxHarmonicCount = 500
	// targetRuleDegree and targetMaxDegree are the degrees of the quadrature rule and of the series of the envelope.
	targetRuleDegree = 256
	targetMaxDegree  = 200
	// supNormGridSize is the size of the uniform grid on which ‖p − p_R‖∞ is evaluated, besides the quadrature nodes.
	supNormGridSize = 2001
)

// NewExperiment returns the experiment mrgg-theory.
func NewExperiment() harness.Experiment {
	quantities := listQuantities()
	metrics := make([]harness.Metric, len(quantities))
	for i, q := range quantities {
		metrics[i] = q.Metric
	}
	return harness.Define(harness.Definition[empty, *sample, empty]{
		Name:     "mrgg-theory",
		Doc:      "Measures the quantities in the theorems on Markov random geometric graphs.",
		Revision: 1,
		Params: append(model.ListParams(),
			harness.Param{
				Name: "resolution", Label: "R", Doc: "The degree at which the envelope is truncated in the lemmas.",
				Type: harness.Integer, Range: harness.AtLeast(1), Default: "1", SharesDraws: true,
			},
			harness.Param{
				Name: "regularity", Label: "s",
				Doc:  "The envelope's Sobolev regularity, which determines the rates and R_opt.",
				Type: harness.Number, Range: harness.Between(0.1, 100), Default: "0.5", SharesDraws: true,
			}),
		Metrics: metrics,
		Methods: []harness.MethodKind[empty, *sample, empty]{{
			Name: "measure", Doc: "Computes no estimate: the metrics are functions of the sampled points and graph.",
			Revision: 1,
			New: func(_, _ harness.Params) (method, error) {
				return method{Estimate: func(*harness.Env, empty) (empty, error) { return empty{}, nil }}, nil
			},
		}},
		Prepare: func(params harness.Params) (harness.Model[empty, *sample, empty], error) {
			return newCellModel(params, quantities)
		},
	})
}

// ComputeEffectiveSampleSize returns the base of the paper's convergence rates: n/log²n if ζ = sparsity is 1
// (Theorem 1), and nζ/(1 + ζ log²n) for a relatively sparse graph (Section 4).
func ComputeEffectiveSampleSize(n int, sparsity float64) float64 {
	size := float64(n)
	log := math.Log(size)
	if sparsity == 1 {
		return size / (log * log)
	}
	return size * sparsity / (1 + sparsity*log*log)
}

// cellModel implements [harness.Model] for one cell. Its function fields compute their results on the first call.
type cellModel struct {
	*model.Model
	quantities        []quantity
	resolution        int // R
	optimalResolution int // R_opt of Theorem 1
	getTarget         func() *harmonics.Target
	getBasis          func() (*harmonicBasis, error)
	getTruncation     func() *truncation
}

// truncation describes the difference between the envelope p and its series p_R, truncated at degree R.
type truncation struct {
	remainder              func(t float64) float64 // p − p_R
	squaredL2Norm, supNorm float64                 // ‖p − p_R‖₂² and ‖p − p_R‖∞
	seriesAtOne            float64                 // p_R(1) = Σ d_l p_l
}

// newCellModel returns the model of the cell with the specified parameters, which can measure each of quantities.
func newCellModel(params harness.Params, quantities []quantity) (*cellModel, error) {
	m, err := model.NewFromParams(params)
	if err != nil {
		return nil, err
	}
	c := &cellModel{Model: m, quantities: quantities, resolution: params.Int("resolution")}
	if maxResolution := harmonics.FindMaxResolution(m.Dim, maxHarmonicCount); c.resolution > maxResolution {
		return nil, harness.Invalid("resolution", "must be at most %d for d = %d, so that R̃ is at most %d, but is %d",
			maxResolution, m.Dim, maxHarmonicCount, c.resolution)
	}
	exponent := 1 / (2*params.Float("regularity") + float64(m.Dim-1))
	c.optimalResolution = int(math.Pow(ComputeEffectiveSampleSize(m.N, m.Sparsity), exponent))
	c.getTarget = sync.OnceValue(func() *harmonics.Target {
		return harmonics.NewTarget(m.Dim, targetRuleDegree, targetMaxDegree, m.Envelope)
	})
	c.getBasis = sync.OnceValues(func() (*harmonicBasis, error) { return newHarmonicBasis(m.Dim, c.resolution) })
	c.getTruncation = sync.OnceValue(func() *truncation {
		series := harmonics.NewSeries(m.Dim, c.getTarget().Coefficients[:c.resolution+1])
		t := &truncation{remainder: func(t float64) float64 { return m.Envelope.At(t) - series(t) }, seriesAtOne: series(1)}
		t.squaredL2Norm = math.Pow(c.getTarget().ComputeL2Distance(series), 2)
		points := slices.Concat(c.getTarget().Nodes, harmonics.NewUniformGrid(supNormGridSize))
		for _, value := range harmonics.TabulateFunction(t.remainder, points) {
			t.supNorm = max(t.supNorm, math.Abs(value))
		}
		return t
	})
	return c, nil
}

// Cost estimates the cost of sampling the latent points and measuring the quantities that env requests.
func (c *cellModel) Cost(env *harness.Env) harness.Cost {
	const secondsPerCoordinate = 2e-7
	n := float64(c.N)
	cost := harness.Cost{Seconds: secondsPerCoordinate * n * float64(c.Dim), Bytes: 8 * n * float64(c.Dim+8)}
	for _, q := range c.quantities {
		if env.Wants(q.Name) && q.estimateCost != nil {
			quantityCost := q.estimateCost(c)
			cost.Seconds += quantityCost.Seconds
			cost.Bytes += quantityCost.Bytes
		}
	}
	return cost
}

// sample contains the latent variables of one replicate. Its graph is sampled only if a quantity requires it.
type sample struct {
	*cellModel
	model.Latent
	seed        harness.Seed
	env         *harness.Env
	observation *estimate.Observation
}

// Generate samples the latent variables for each seed.
func (c *cellModel) Generate(_ *harness.Env, seeds []harness.Seed) ([]draw, error) {
	draws := make([]draw, len(seeds))
	for i, seed := range seeds {
		draws[i].Truth = &sample{cellModel: c, Latent: c.SampleLatent(seed), seed: seed}
	}
	return draws, nil
}

// getOrSampleObservation returns the replicate's graph, which it samples on the first call.
func (s *sample) getOrSampleObservation() *estimate.Observation {
	if s.observation == nil {
		g, _ := s.Sample(s.seed, s.env.Threads)
		s.observation = &estimate.Observation{Graph: g, Dim: s.Dim, Sparsity: s.Sparsity}
	}
	return s.observation
}

// Score measures the quantities that are listed in scores.Metrics.
func (c *cellModel) Score(env *harness.Env, d draw, _ empty, scores *harness.Scores) error {
	s := d.Truth
	s.env = env
	for _, q := range c.quantities {
		if slices.Contains(scores.Metrics, q.Name) {
			value, err := q.measure(s)
			if err != nil {
				return err
			}
			scores.Set(q.Name, value)
		}
	}
	if s.observation != nil {
		s.observation.ReleaseWorkspace()
	}
	return nil
}

var errNoMethods = errors.New("the experiment mrgg-theory has no estimators; use the experiment mrgg to compare methods")

// Encode returns an error, because the experiment does not support external methods.
func (*cellModel) Encode(empty) (harness.Message, error) { return nil, errNoMethods }

// Decode returns an error, because the experiment does not support external methods.
func (*cellModel) Decode(empty, harness.Message) (empty, error) { return empty{}, errNoMethods }

// Dump returns the latent points and the jumps of d.
func (c *cellModel) Dump(_ *harness.Env, d draw, _ empty) (map[string]harness.Array, error) {
	return map[string]harness.Array{
		"true_positions": harness.Matrix(c.N, c.Dim, linalg.Matrix(d.Truth.Points).CloneMatrix().Data),
		"true_jumps":     harness.Vector(d.Truth.Jumps),
	}, nil
}
