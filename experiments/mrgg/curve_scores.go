package mrgg

import (
	"math"
	"slices"

	"github.com/eigenlab/eigenlab/experiments/mrgg/estimate"
	"github.com/eigenlab/eigenlab/experiments/mrgg/harmonics"
	"github.com/eigenlab/eigenlab/harness"
)

// curvePointCount is the size of the uniform grid on [−1, 1] at which functions are recorded.
const curvePointCount = 401

// newCurveMetric returns an optional metric whose value is a curve.
func newCurveMetric(name, xLabel, label, doc string) harness.Metric {
	return harness.Metric{Name: name, XLabel: xLabel, Label: label, Doc: doc, Optional: true, Curve: true}
}

// setFunctionCurve records f on the grid, without an endpoint at which f is infinite. It does nothing if f is nil.
func (s *scoringContext) setFunctionCurve(f func(float64) float64) {
	if f != nil {
		isSingularEndpoint := func(t float64) bool { return math.Abs(t) == 1 && math.IsInf(f(t), 0) }
		x := slices.DeleteFunc(harmonics.NewUniformGrid(curvePointCount), isSingularEndpoint)
		s.setCurve(x, harmonics.TabulateFunction(f, x))
	}
}

// setRankCurve records the curve of the points (i+1, values[i]).
func (s *scoringContext) setRankCurve(values []float64) {
	ranks := make([]float64, len(values))
	for i := range ranks {
		ranks[i] = float64(i + 1)
	}
	s.setCurve(ranks, values)
}

// listTrueCurveScorers returns the metrics that record the true envelope and latitude of a simulated graph.
func listTrueCurveScorers() []scorer {
	return []scorer{
		{
			newCurveMetric("true_envelope", "t", "true envelope", "The envelope p."),
			0, func(s *scoringContext) { s.setFunctionCurve(s.truth.Model.Envelope.At) },
		},
		{
			newCurveMetric("true_latitude", "r", "true latitude", "The density of the jumps."),
			0, func(s *scoringContext) { s.setFunctionCurve(s.truth.Model.Latitude.Density.At) },
		},
	}
}

// listCurveScorers returns the metrics that record the estimated functions and the spectral diagnostics as curves.
func listCurveScorers() []scorer {
	return []scorer{
		{
			newCurveMetric("envelope_curve", "t", "estimated envelope", "The estimated envelope, clamped to [0, 1]."),
			estimate.Envelope, func(s *scoringContext) {
				if s.estimate.Envelope != nil {
					s.setFunctionCurve(harmonics.ClipToUnitInterval(s.estimate.Envelope))
				}
			},
		},
		{
			newCurveMetric("envelope_rescaled", "t", "estimated envelope, rescaled",
				"The estimated envelope divided by its maximum on [0, 1] and clamped below at 0, as in Figures 5 and 7."),
			estimate.Envelope, func(s *scoringContext) {
				if envelope := s.estimate.Envelope; envelope != nil {
					nonNegativeGrid := harmonics.NewUniformGrid(curvePointCount)[curvePointCount/2:]
					if peak := slices.Max(harmonics.TabulateFunction(envelope, nonNegativeGrid)); peak > 0 {
						s.setFunctionCurve(func(t float64) float64 { return max(envelope(t)/peak, 0) })
					}
				}
			},
		},
		{
			newCurveMetric("latitude_curve", "r", "estimated latitude", "The estimated density of the jumps."),
			estimate.Latitude, func(s *scoringContext) { s.setFunctionCurve(s.estimate.Latitude) },
		},
		{
			newCurveMetric("coefficients", "degree", "estimated coefficient", "The coefficient p̂_l of each degree l of the envelope's series."),
			estimate.Envelope, func(s *scoringContext) {
				if coefficients := s.estimate.Coefficients; coefficients != nil {
					degrees := make([]float64, len(coefficients))
					for l := range degrees {
						degrees[l] = float64(l)
					}
					s.setCurve(degrees, slices.Clone(coefficients))
				}
			},
		},
		{
			newCurveMetric("eigenvalues", "rank", "eigenvalues", "The eigenvalues of A/(nζ) that were clustered."),
			0, newDiagnosticScorer(func(s *scoringContext, diagnostics *estimate.SpectralDiagnostics) {
				s.setRankCurve(slices.Clone(diagnostics.Eigenvalues))
			}),
		},
		{
			newCurveMetric("cluster_means", "rank", "cluster means",
				"For each clustered eigenvalue, the mean of its cluster."),
			estimate.Envelope, newDiagnosticScorer(func(s *scoringContext, diagnostics *estimate.SpectralDiagnostics) {
				means := make([]float64, len(diagnostics.Degrees))
				for i, l := range diagnostics.Degrees {
					means[i] = s.estimate.Coefficients[l]
				}
				s.setRankCurve(means)
			}),
		},
		{
			newCurveMetric("slope_path", "κ", "penalised size",
				"The model size that the slope heuristic selects at each κ: R̃ in the paper, and d_R in the authors' code."),
			0, newDiagnosticScorer(func(s *scoringContext, diagnostics *estimate.SpectralDiagnostics) {
				if diagnostics.Path != nil {
					s.setCurve(diagnostics.Kappas, diagnostics.Path)
				}
			}),
		},
	}
}
