package harnesstest

import (
	"errors"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/eigenlab/eigenlab/harness"
)

type (
	toyKind   = harness.MethodKind[[]float64, float64, float64]
	toyMethod = harness.Method[[]float64, float64, float64]
	toyDraw   = harness.Draw[[]float64, float64]
)

// NewToy returns a minimal experiment for tests of the harness: estimating a centre from n noisy observations of it.
// The expected squared error of the sample mean is scale²/n. Its model implements the optional [harness.Codec] and
// [harness.Dumper].
func NewToy() harness.Experiment {
	scale := harness.Param{Name: "scale", Type: harness.Number, Default: "1", Range: harness.Above(0), SharesDraws: true}
	return harness.Define(harness.Definition[[]float64, float64, float64]{
		Name: "toy", Revision: 1,
		Params: []harness.Param{
			{Name: "n", Type: harness.Integer, Range: harness.AtLeast(1)},
			{Name: "noise", Type: harness.Choice, Default: "normal", Variants: []harness.Variant{
				{Name: "normal", Params: []harness.Param{scale}},
				{Name: "values", Params: []harness.Param{{Name: "values", Type: harness.Numbers}}},
			}},
		},
		Metrics: []harness.Metric{
			{Name: "squared_error", Goal: harness.Minimise},
			{Name: "estimate"},
			{Name: "sample", Curve: true, Optional: true},
		},
		Methods: []toyKind{
			{Name: "mean", Revision: 1, New: newMean},
			{Name: "pick", Params: []harness.Param{
				{Name: "fail", Type: harness.Number, Default: "0", Range: harness.Between(0, 1)},
			}, Revision: 1, New: newPick},
		},
		Prepare: func(cell harness.Params) (harness.Model[[]float64, float64, float64], error) {
			model := toyModel{n: cell.Int("n"), scale: cell.Float("noise.scale"), values: cell.Floats("noise.values")}
			if len(model.values) == 1 {
				return nil, harness.Invalid("noise.values", "must have at least 2 elements, got 1")
			}
			return model, nil
		},
	})
}

func newMean(_, _ harness.Params) (toyMethod, error) {
	return toyMethod{Estimate: func(_ *harness.Env, sample []float64) (float64, error) { return stat.Mean(sample, nil), nil }}, nil
}

// newPick returns a method that selects one observation at random, and fails with the probability `fail`.
func newPick(params, cell harness.Params) (toyMethod, error) {
	if cell.Int("n") < 2 {
		return toyMethod{}, harness.Invalid("n", `must be at least 2 for method "pick", got %d`, cell.Int("n"))
	}
	return toyMethod{Estimate: func(env *harness.Env, sample []float64) (float64, error) {
		random := env.Seed.Rand()
		if random.Float64() < params.Float("fail") {
			return 0, errors.New("bad luck")
		}
		return sample[random.IntN(len(sample))], nil
	}}, nil
}

type toyModel struct {
	n      int
	scale  float64
	values []float64
}

func (m toyModel) Cost(*harness.Env) harness.Cost {
	return harness.Cost{Seconds: 1e-8 * float64(m.n), Bytes: 8 * float64(m.n), Batch: 3}
}

func (m toyModel) drawNoise(random *rand.Rand) float64 {
	if m.values != nil {
		return m.values[random.IntN(len(m.values))]
	}
	return m.scale * random.NormFloat64()
}

func (m toyModel) Generate(_ *harness.Env, seeds []harness.Seed) ([]toyDraw, error) {
	draws := make([]toyDraw, len(seeds))
	for i, seed := range seeds {
		random := seed.Rand()
		draws[i] = toyDraw{Truth: random.Float64(), Observation: make([]float64, m.n)}
		for j := range m.n {
			draws[i].Observation[j] = draws[i].Truth + m.drawNoise(random)
		}
	}
	return draws, nil
}

func (toyModel) Score(env *harness.Env, draw toyDraw, estimate float64, scores *harness.Scores) error {
	scores.Set("squared_error", (estimate-draw.Truth)*(estimate-draw.Truth))
	scores.Set("estimate", estimate)
	if env.Wants("sample") {
		scores.SetCurve("sample", slices.Sorted(slices.Values(draw.Observation)), draw.Observation)
	}
	return nil
}

func (m toyModel) Encode(sample []float64) (harness.Message, error) {
	return harness.Message{"sample": harness.Vector(sample), "n": harness.Scalar(float64(m.n))}, nil
}

func (toyModel) Decode(_ []float64, response harness.Message) (float64, error) {
	if len(response["centre"].Data) != 1 {
		return 0, errors.New(`the response must contain "centre", a single number`)
	}
	return response["centre"].Data[0], nil
}

func (toyModel) Dump(_ *harness.Env, draw toyDraw, estimate float64) (map[string]harness.Array, error) {
	return map[string]harness.Array{"sample": harness.Vector(draw.Observation), "estimate": harness.Scalar(estimate)}, nil
}
