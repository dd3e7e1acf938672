package main

import "github.com/eigenlab/eigenlab/harness"

// The observation is the number of successes in n trials. The truth and the estimate are success probabilities.
type (
	draw   = harness.Draw[int, float64]
	method = harness.Method[int, float64, float64]
)

func newBernoulliExperiment() harness.Experiment {
	return harness.Define(harness.Definition[int, float64, float64]{
		Name:     "bernoulli",
		Doc:      "Estimates the success probability of n Bernoulli trials.",
		Revision: 1,
		Params: []harness.Param{
			{Name: "n", Doc: "The number of trials.", Type: harness.Integer, Range: harness.AtLeast(1)},
			{Name: "p", Doc: "The success probability.", Type: harness.Number, Range: harness.Between(0, 1)},
			{Name: "t", Doc: "The deviation.", Type: harness.Number, Range: harness.Above(0), SharesDraws: true},
		},
		Metrics: []harness.Metric{{Name: "exceeds", Doc: "1 if the estimate is at least p + t, and otherwise 0."}},
		Methods: []harness.MethodKind[int, float64, float64]{{Name: "mean", Doc: "The sample mean.", Revision: 1, New: newSampleMean}},
		Prepare: func(cell harness.Params) (harness.Model[int, float64, float64], error) {
			return bernoulliModel{n: cell.Int("n"), p: cell.Float("p"), t: cell.Float("t")}, nil
		},
	})
}

func newSampleMean(_, cell harness.Params) (method, error) {
	n := cell.Float("n")
	return method{Estimate: func(_ *harness.Env, successCount int) (float64, error) { return float64(successCount) / n, nil }}, nil
}

type bernoulliModel struct {
	n    int
	p, t float64
}

func (m bernoulliModel) Cost(*harness.Env) harness.Cost {
	const secondsPerTrial = 5e-9
	return harness.Cost{Seconds: secondsPerTrial * float64(m.n)}
}

func (m bernoulliModel) Generate(_ *harness.Env, seeds []harness.Seed) ([]draw, error) {
	draws := make([]draw, len(seeds))
	for i, seed := range seeds {
		random := seed.Rand()
		draws[i].Truth = m.p
		for range m.n {
			if random.Float64() < m.p {
				draws[i].Observation++
			}
		}
	}
	return draws, nil
}

func (m bernoulliModel) Score(_ *harness.Env, d draw, estimate float64, scores *harness.Scores) error {
	exceeds := 0.0
	if estimate >= d.Truth+m.t {
		exceeds = 1
	}
	scores.Set("exceeds", exceeds)
	return nil
}
