package mrgg

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/eigenlab/eigenlab/experiments/mrgg/estimate"
	"github.com/eigenlab/eigenlab/experiments/mrgg/internal/markov"
	"github.com/eigenlab/eigenlab/harness"
)

const (
	// maxMarkovPermutations is the maximum number of random permutations in the Markov test. With 199, the size of the
	// test at markovSignificanceLevel is exactly 5%.
	maxMarkovPermutations = 199
	// markovSignificanceLevel is the largest p-value for which the metric markov_rejected is 1.
	markovSignificanceLevel = 0.05
)

// listMarkovScorers returns the metrics of the Markov test, which apply to any graph.
func listMarkovScorers() []scorer {
	const requiredParts = estimate.MarkovPValue | estimate.Positions
	newScoreFunc := func(measure func(p float64) float64) func(*scoringContext) {
		return func(s *scoringContext) {
			if p, ok := markov.GetOrComputePValue(s.observation, s.estimate, maxMarkovPermutations, s.env.Seed.Derive("markov")); ok {
				s.setValue(measure(p))
			}
		}
	}
	return []scorer{
		{
			newOptionalMetric("markov_p_value", "p-value of the Markov test",
				"The p-value, at least 0.005, of a test of independence that permutes the method's positions."),
			requiredParts, newScoreFunc(func(p float64) float64 { return p }),
		},
		{
			newIndicatorMetric("markov_rejected", "share rejected at 5%",
				"1 if markov_p_value is at most 0.05, otherwise 0."),
			requiredParts, newScoreFunc(func(p float64) float64 {
				if p <= markovSignificanceLevel {
					return 1
				}
				return 0
			}),
		},
	}
}

// listLinkScorers returns the metrics for predicting the edges of node n+1, which require the true model.
func listLinkScorers() []scorer {
	const requiredParts = estimate.Links | estimate.Envelope | estimate.Positions
	newScoreFunc := func(
		predict func(*scoringContext) []float64, loss func(predicted, actual []float64) float64,
	) func(*scoringContext) {
		return func(s *scoringContext) {
			if predicted := predict(s); predicted != nil {
				s.setValue(loss(predicted, computeTrueLinks(s)))
			}
		}
	}
	predictByMethod := func(s *scoringContext) []float64 { return markov.PredictLinks(s.observation, s.estimate) }
	predictByDensity := func(s *scoringContext) []float64 {
		links := make([]float64, s.observation.GetNodeCount())
		floats.AddConst(s.observation.ComputeEdgeDensity(), links)
		return links
	}
	computeRMSE := func(predicted, actual []float64) float64 {
		return floats.Distance(predicted, actual, 2) / math.Sqrt(float64(len(actual)))
	}
	setMinimizeGoal := func(metric harness.Metric) harness.Metric {
		metric.Goal = harness.Minimise
		return metric
	}
	return []scorer{
		{
			setMinimizeGoal(newOptionalMetric("link_rmse", "RMS error of the next node's links",
				"Root mean square error of the probabilities η_i of an edge between the next node and node i.")),
			requiredParts, newScoreFunc(predictByMethod, computeRMSE),
		},
		{
			newOptionalMetric("link_risk", "risk of link prediction",
				"The mean of η̂(1 − η) + (1 − η̂)η over the nodes. "+
					"Overconfident predictions can lower it, so rank methods by link_rmse."),
			requiredParts, newScoreFunc(predictByMethod, markov.ComputeRisk),
		},
		{
			newOptionalMetric("link_risk_true", "risk with the true probabilities", "link_risk for η̂ = η."),
			0, newScoreFunc(computeTrueLinks, markov.ComputeRisk),
		},
		{
			newOptionalMetric("link_risk_constant", "risk with the edge density",
				"link_risk when η̂ is the edge density."),
			0, newScoreFunc(predictByDensity, markov.ComputeRisk),
		},
	}
}

// computeTrueLinks returns the true probability η_i of an edge between node n+1 and each node i.
func computeTrueLinks(s *scoringContext) []float64 {
	m := s.truth.Model
	markovEigenvalues := m.Latitude.ComputeMarkovEigenvalues(m.Dim, markov.ComputeMaxDegree(m.Dim))
	return markov.ComputeLinkProbabilities(m.Dim, m.Envelope, m.Sparsity, markovEigenvalues, s.truth.Points)
}
