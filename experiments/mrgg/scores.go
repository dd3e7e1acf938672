package mrgg

import (
	"slices"
	"sync"

	"github.com/eigenlab/eigenlab/experiments/mrgg/estimate"
	"github.com/eigenlab/eigenlab/harness"
)

// scorer is a metric with the function that computes it. score is called only if the metric is requested, and sets no
// value if the metric does not apply. requiredParts lists the parts of the estimate that score reads.
type scorer struct {
	harness.Metric
	requiredParts estimate.Parts
	score         func(s *scoringContext)
}

// scoringContext contains the inputs and the output of the scorers for one estimate.
type scoringContext struct {
	env         *harness.Env
	observation *Observation
	truth       *Truth
	estimate    *Estimate

	scores *harness.Scores
	metric string // the name of the metric that is being computed
}

// setValue records the value of the current metric.
func (s *scoringContext) setValue(value float64) { s.scores.Set(s.metric, value) }

// setCurve records the points (x[i], y[i]) as the curve of the current metric.
func (s *scoringContext) setCurve(x, y []float64) { s.scores.SetCurve(s.metric, x, y) }

// Score computes the metrics in scores.Metrics for the estimate e of draw d.
func (c baseCell) Score(env *harness.Env, d draw, e *Estimate, scores *harness.Scores) error {
	s := &scoringContext{env: env, observation: d.Observation, truth: d.Truth, estimate: e, scores: scores}
	for _, scorer := range c.scorers {
		if slices.Contains(scores.Metrics, scorer.Name) {
			s.metric = scorer.Name
			scorer.score(s)
		}
	}
	return nil
}

// listMetrics returns the metric of each scorer.
func listMetrics(scorers []scorer) []harness.Metric {
	metrics := make([]harness.Metric, len(scorers))
	for i, scorer := range scorers {
		metrics[i] = scorer.Metric
	}
	return metrics
}

// listTruthScorers returns the metrics that require the true model, and therefore apply only to simulated graphs.
func listTruthScorers() []scorer {
	return slices.Concat(
		listErrorScorers(),
		listTrueCurveScorers(),
		listLinkScorers(),
	)
}

// listCommonScorers returns the metrics that apply to any graph.
func listCommonScorers() []scorer {
	return slices.Concat(
		listDescriptiveScorers(),
		listCurveScorers(),
		listMarkovScorers(),
	)
}

// getPartsByMetric returns the map from the name of a metric to the parts of an estimate that it reads.
var getPartsByMetric = sync.OnceValue(func() map[string]estimate.Parts {
	parts := map[string]estimate.Parts{}
	for _, scorer := range slices.Concat(listTruthScorers(), listCommonScorers(), listHeldOutScorers()) {
		parts[scorer.Name] = scorer.requiredParts
	}
	return parts
})

// computeRequiredParts returns the parts of an estimate that the metrics in env.Metrics read, or all parts if
// env.Metrics is nil.
func computeRequiredParts(env *harness.Env) estimate.Parts {
	if env.Metrics == nil {
		return estimate.AllParts
	}
	var parts estimate.Parts
	for _, name := range env.Metrics {
		parts |= getPartsByMetric()[name]
	}
	return parts
}

// newErrorMetric returns a default metric for which lower values are better.
func newErrorMetric(name, label, doc string) harness.Metric {
	return harness.Metric{Name: name, Label: label, Doc: doc, Goal: harness.Minimise}
}

// newOptionalMetric returns a scalar metric that is computed only if a config requests it.
func newOptionalMetric(name, label, doc string) harness.Metric {
	return harness.Metric{Name: name, Label: label, Doc: doc, Optional: true}
}

// newDiagnosticScorer returns a score function that calls score if the estimate has spectral diagnostics.
func newDiagnosticScorer(score func(s *scoringContext, diagnostics *estimate.SpectralDiagnostics)) func(*scoringContext) {
	return func(s *scoringContext) {
		if s.estimate.Spectral != nil {
			score(s, s.estimate.Spectral)
		}
	}
}

// newIndicatorMetric returns an optional metric whose values are 0 and 1.
func newIndicatorMetric(name, label, doc string) harness.Metric {
	return harness.Metric{Name: name, Label: label, Doc: doc, Optional: true, IsIndicator: true}
}
