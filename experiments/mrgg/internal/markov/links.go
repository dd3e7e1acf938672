// Package markov implements the methods that use the order of the nodes: it predicts the links of the next node, and
// tests whether the latent points are independent. Both problems are from the 2022 version of De Castro and Duchemin's
// paper.
package markov

import (
	"cmp"
	"math"
	"slices"

	"github.com/eigenlab/eigenlab/experiments/mrgg/estimate"
	"github.com/eigenlab/eigenlab/experiments/mrgg/harmonics"
	"github.com/eigenlab/eigenlab/experiments/mrgg/model"
)

// The limits on the series of the link probabilities.
const (
	maxSeriesDegree  = 200
	maxHarmonicCount = 1e7
)

// ComputeMaxDegree returns the degree at which the series of [ComputeLinkProbabilities] is truncated in dimension d:
// the highest degree up to 200 through which there are at most 10⁷ harmonics.
func ComputeMaxDegree(d int) int {
	return min(maxSeriesDegree, harmonics.FindMaxResolution(d, maxHarmonicCount))
}

// PredictLinks returns e.Links if it is set. Otherwise it returns [ComputeLinkProbabilities] for e.Envelope and
// e.Positions, with μ_l estimated by the mean of Z_l over the jumps of e.Positions, or nil if either of them is missing.
func PredictLinks(o *estimate.Observation, e *estimate.Estimate) []float64 {
	if e.Links != nil || e.Envelope == nil || e.Positions.RowCount == 0 {
		return e.Links
	}
	d := cmp.Or(e.Dimension, o.Dim)
	jumps := model.ComputeJumps(e.Positions)
	for i, r := range jumps {
		jumps[i] = min(max(r, -1), 1)
	}
	eigenvalues := computeZonalMeans(d, ComputeMaxDegree(d), jumps)
	return ComputeLinkProbabilities(d, model.Envelope{At: e.Envelope}, o.Sparsity, eigenvalues, e.Positions)
}

// computeZonalMeans returns the mean of the zonal harmonic Z_l in dimension d over jumps, for l from 0 to maxDegree.
func computeZonalMeans(d, maxDegree int, jumps []float64) []float64 {
	weights := slices.Repeat([]float64{1 / float64(len(jumps))}, len(jumps))
	return harmonics.ComputeMoments(d, maxDegree, jumps, weights)
}

// ComputeLinkProbabilities returns, for each of the n rows X_i of points, the probability of an edge to node n + 1:
//
//	η_i = ζ Σ_l d_l p_l μ_l Z_l(⟨X_i, X_n⟩).
//
// ζ is sparsity, d_l is the number of harmonics of degree l in dimension d, p_l is coefficient l of envelope after
// clipping to [0, 1], and μ_l = eigenvalues[l] is an eigenvalue of the Markov operator. The sum is clipped to [0, 1].
func ComputeLinkProbabilities(d int, envelope model.Envelope, sparsity float64, eigenvalues []float64, points model.Points) []float64 {
	envelope.At = harmonics.ClipToUnitInterval(envelope.At)
	coefficients := harmonics.Coefficients(d, len(eigenvalues)-1, envelope)
	for l, mu := range eigenvalues {
		// A cosine taper on the upper half of the degrees suppresses the ringing of the series at a discontinuity.
		taperPosition := max(2*float64(l)/float64(len(eigenvalues))-1, 0)
		coefficients[l] *= mu * (1 + math.Cos(math.Pi*taperPosition)) / 2
	}
	evaluateSeries := harmonics.ClipToUnitInterval(harmonics.NewSeries(d, coefficients))
	links := make([]float64, points.RowCount)
	for i := range links {
		links[i] = sparsity * evaluateSeries(model.ComputeCosine(points, i, points.RowCount-1))
	}
	return links
}

// ComputeRisk returns the mean of η̂(1 − η) + (1 − η̂)η over η̂ = predicted[i] and η = actual[i]. This is the expected
// misclassification rate for the pairs of the next node, if pair i is classified as an edge with probability η̂.
func ComputeRisk(predicted, actual []float64) float64 {
	sum := 0.0
	for i, eta := range actual {
		sum += predicted[i]*(1-eta) + (1-predicted[i])*eta
	}
	return sum / float64(len(actual))
}
