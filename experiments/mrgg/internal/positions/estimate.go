package positions

import (
	"github.com/eigenlab/eigenlab/experiments/mrgg/estimate"
	"github.com/eigenlab/eigenlab/experiments/mrgg/model"
)

// BuildEstimate converts f to the result of an estimator, for a graph whose sparsity factor ζ is sparsity. The envelope
// is f.Curve/ζ. The latitude is estimated only if parts includes it.
func (f *Fit) BuildEstimate(sparsity float64, parts estimate.Parts) *estimate.Estimate {
	// The closures capture these copies, so that they do not retain f.
	spline := f.Curve
	points := f.Points
	result := &estimate.Estimate{
		Envelope:  func(t float64) float64 { return spline.PredictProbability(t) / sparsity },
		Positions: model.Points(points),
		Jumps:     model.ComputeJumps(model.Points(points)),
		Probabilities: func(dst []float64, i, from int) {
			for k := range dst {
				dst[k] = min(spline.PredictProbability(model.ComputeCosine(model.Points(points), i, from+k)), sparsity)
			}
		},
	}
	if parts.HasAny(estimate.Latitude) {
		result.Latitude = EstimateLatitude(result.Jumps)
	}
	return result
}
