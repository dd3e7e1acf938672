package mrgg

import (
	"math"

	"github.com/eigenlab/eigenlab/experiments/mrgg/estimate"
	"github.com/eigenlab/eigenlab/experiments/mrgg/model"
	"github.com/eigenlab/eigenlab/harness"
	"github.com/eigenlab/eigenlab/internal/linalg"
)

// listErrorScorers returns the metrics that measure the error of an estimate against the true model.
func listErrorScorers() []scorer {
	return []scorer{
		{
			newErrorMetric("envelope_delta2", "δ_{2} error of the envelope",
				"Rearrangement distance to the full true spectrum. It ignores the degree assigned to each eigenvalue."),
			estimate.Envelope, func(s *scoringContext) {
				if s.estimate.Envelope != nil {
					s.setValue(s.truth.functions.computeEnvelopeDelta2Error(s.estimate))
				}
			},
		},
		{
			newErrorMetric("envelope_l2", "L^{2} error of the envelope",
				"L2 error of the envelope clamped to [0, 1], under the distribution of the inner product of two uniform points."),
			estimate.Envelope, func(s *scoringContext) {
				if s.estimate.Envelope != nil {
					s.setValue(s.truth.functions.computeEnvelopeL2Error(s.estimate))
				}
			},
		},
		{
			newErrorMetric("latitude_delta2", "δ_{2} error of the latitude",
				"Rearrangement distance between the spectra of the true and the estimated density, through degree 40."),
			estimate.Latitude, func(s *scoringContext) {
				if s.estimate.Latitude != nil {
					delta2, _ := s.truth.functions.weightedLatitude().ComputeTruncatedDelta2(s.estimate.Latitude)
					s.setValue(delta2)
				}
			},
		},
		{
			reviseMetric(1, newErrorMetric("latitude_l2", "L^{2} error of the latitude",
				"Lebesgue L2 error of the density on [−1, 1]. Omitted if the true density is not square-integrable.")),
			estimate.Latitude, func(s *scoringContext) {
				if s.estimate.Latitude != nil && s.truth.Model.Latitude.SquareIntegrable {
					s.setValue(computeLatitudeL2Error(s))
				}
			},
		},
		{
			newErrorMetric("jump_rmse", "RMS error of the jumps",
				"Root mean square error of the inner products of consecutive points."),
			estimate.Positions, func(s *scoringContext) {
				if jumps := s.estimate.Jumps; jumps != nil {
					var sum float64
					for i, r := range s.truth.Jumps {
						sum += (jumps[i] - r) * (jumps[i] - r)
					}
					s.setValue(math.Sqrt(sum / float64(len(jumps))))
				}
			},
		},
		{
			newErrorMetric("gram_frobenius", "Frobenius error of the Gram matrix",
				"‖G* − Ĝ‖_F of Theorem 2, where G* contains the inner products divided by n."),
			estimate.Positions, func(s *scoringContext) {
				if s.estimate.Positions.RowCount > 0 {
					s.setValue(computeGramDistance(s.truth.Points, s.estimate.Positions))
				}
			},
		},
		{
			reviseMetric(1, newErrorMetric("probability_rmse", "RMS error of the edge probabilities",
				"Root mean square error of the matrix of edge probabilities, divided by ζ. "+
					"Above 512 nodes it is computed on up to 131,072 evenly spread pairs, and separately on rare edges.")),
			estimate.Probabilities, scoreProbabilities,
		},
	}
}

// computeGramDistance returns ‖XXᵀ − YYᵀ‖_F/n for the n-row matrices X = x and Y = y. It uses the identity ‖XXᵀ − YYᵀ‖²
// = ‖XᵀX‖² + ‖YᵀY‖² − 2‖XᵀY‖², whose products are only d × d.
func computeGramDistance(x, y model.Points) float64 {
	computeSquaredProductNorm := func(a, b model.Points) float64 {
		product := linalg.NewMatrix(a.ColumnCount, b.ColumnCount)
		linalg.Gemm(linalg.Transpose, linalg.NoTranspose, 1, linalg.Matrix(a), linalg.Matrix(b), 0, product, 1)
		return linalg.Dot(product.Data, product.Data)
	}
	squaredDistance := computeSquaredProductNorm(x, x) + computeSquaredProductNorm(y, y) -
		2*computeSquaredProductNorm(x, y)
	return math.Sqrt(max(squaredDistance, 0)) / float64(x.RowCount)
}

// reviseMetric returns m with the given revision.
func reviseMetric(revision int, m harness.Metric) harness.Metric {
	m.Revision = revision
	return m
}

// computeLatitudeL2Error returns the Lebesgue L2 distance of the estimated density from the true one. A quadrature rule misses the part
// of ∫ Density² that is within rounding distance of a singularity, so that part is added separately.
func computeLatitudeL2Error(s *scoringContext) float64 {
	const quadratureTolerance = 1e-9
	target := s.truth.functions.lebesgueLatitude()
	distance := math.Sqrt2 * target.ComputeL2Distance(s.estimate.Latitude)
	missedNorm := s.truth.Model.Latitude.SquaredNorm - 2*target.ComputeSquaredDistance(target.Values, nil)
	if missedNorm > quadratureTolerance {
		return math.Sqrt(distance*distance + missedNorm)
	}
	return distance
}
