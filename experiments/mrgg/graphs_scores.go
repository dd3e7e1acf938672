package mrgg

import (
	"github.com/eigenlab/eigenlab/experiments/mrgg/estimate"
	"github.com/eigenlab/eigenlab/experiments/mrgg/internal/holdout"
	"github.com/eigenlab/eigenlab/harness"
)

// listHeldOutScorers returns the metrics that are computed on the held-out pairs of a replicate.
func listHeldOutScorers() []scorer {
	newScoreFunc := func(getValue func(holdout.Score) float64) func(*scoringContext) {
		return func(s *scoringContext) {
			fill := s.estimate.NewEdgeProbabilityFunc(s.observation.Sparsity)
			if fill != nil && s.truth.split != nil {
				s.setValue(getValue(s.truth.split.ScorePredictions(holdout.NewPairPredictor(fill))))
			}
		}
	}
	return []scorer{
		{
			newErrorMetric("held_out_log_loss", "held-out log loss",
				"The mean of −log(predicted probability of the outcome) over the held-out pairs."),
			estimate.Probabilities, newScoreFunc(func(score holdout.Score) float64 { return score.LogLoss }),
		},
		{
			harness.Metric{
				Name: "held_out_auc", Label: "held-out AUC", Goal: harness.Maximise,
				Doc: "The probability that a held-out edge is ranked above a held-out non-edge.",
			},
			estimate.Probabilities, newScoreFunc(func(score holdout.Score) float64 { return score.AUC }),
		},
		{
			harness.Metric{
				Name: "constant_log_loss", Label: "log loss of a constant",
				Doc: "The held-out log loss of predicting the edge density for every pair: a baseline for held_out_log_loss.",
			},
			0, func(s *scoringContext) {
				if density := s.observation.ComputeEdgeDensity(); s.truth.split != nil {
					s.setValue(s.truth.split.ScorePredictions(func(int, int) float64 { return density }).LogLoss)
				}
			},
		},
	}
}
