package auto

import (
	"cmp"
	"math"
	"slices"

	"github.com/eigenlab/eigenlab/experiments/mrgg/harmonics"
	"github.com/eigenlab/eigenlab/experiments/mrgg/internal/positions"
	"github.com/eigenlab/eigenlab/experiments/mrgg/model"
	"github.com/eigenlab/eigenlab/internal/linalg"
)

const (
	// minStartVarianceRatio is the fraction of a fit's explained variance that its start must exceed for the fit to be
	// reliable. A fit that is far from its start may be a local optimum in which the sphere is folded onto itself.
	minStartVarianceRatio = 0.7
	// minFallbackVarianceRatio is the fraction of the best fit's explained variance that a fallback start must reach to
	// be refined.
	minFallbackVarianceRatio = 0.8
	// overfitPenalty is the penalty for each dimension when starts are ranked, in units of the overfit of one noise
	// eigenvector.
	overfitPenalty = 1.3
	// maxMeanNorm is the norm of the mean point above which the points are considered to be in one hemisphere.
	maxMeanNorm = 0.25
	// minSignificantVarianceRatio is the fraction of the predicted explained variance that a significant fit must reach.
	minSignificantVarianceRatio = 0.93
	// A significant fit reduces the deviance by more than noiseReductionLimit + noiseReductionScale/√n per coordinate.
	// On Erdős–Rényi graphs of any density, the reduction per coordinate is up to 2.2 at n = 30, and up to 1.5 for
	// n ≥ 100.
	noiseReductionLimit = 1.8
	noiseReductionScale = 20
	// Fewer starts are refined above each of these node counts, because the ranking of the starts is more accurate and
	// the refinement more expensive.
	maxNodesForThreeStarts = 2500
	maxNodesForTwoStarts   = 50_000
)

// search holds the best fit of points to one graph, over several starts and dimensions.
type search struct {
	graph     model.Graph
	embedding *positions.Embedding
	threads   int

	bestFit           *positions.Fit
	bestScore         float64 // the penalised deviance reduction of bestFit
	bestStartVariance float64 // the explained variance of the start of bestFit
}

// runSearch fits points to g from window starts and, if necessary, from fallback starts. dimensions must be consecutive,
// increasing and not empty.
func runSearch(g model.Graph, dimensions []int, threads int) (*search, error) {
	embedding, err := positions.ComputeEmbedding(g, dimensions[len(dimensions)-1], threads)
	if err != nil {
		return nil, err
	}
	s := &search{graph: g, embedding: embedding, threads: threads}
	// Each coordinate requires one outlier eigenvalue. The first dimension is tried in any case.
	outlierCount := embedding.CountOutliers()
	dimensions = dimensions[:min(max(outlierCount-dimensions[0]+1, 1), len(dimensions))]
	var windowStarts []positions.Start
	for _, d := range dimensions {
		windowStarts = append(windowStarts, embedding.SelectWindowStart(d))
	}
	s.refineStarts(windowStarts, 0)
	if s.isBestFitReliable() {
		// The five or more harmonics of degree 2 in a lower dimension can be mistaken for the coordinates of a higher
		// dimension. Only such lower dimensions still require fallback starts.
		dimensions = slices.DeleteFunc(slices.Clone(dimensions), func(d int) bool {
			return d+2 > s.bestFit.Points.ColumnCount || harmonics.ComputeMultiplicity(d, 2) > float64(outlierCount)
		})
		if len(dimensions) == 0 {
			return s, nil
		}
	}
	fallbackStarts, err := embedding.BuildKernelStarts(dimensions)
	if err != nil {
		return nil, err
	}
	fallbackStarts = append(fallbackStarts, embedding.BuildUnsignedStarts(dimensions)...)
	s.refineStarts(fallbackStarts, minFallbackVarianceRatio*positions.ComputeExplainedVariance(s.bestFit.Counts))
	return s, nil
}

// refineStarts sorts starts by decreasing score, refines the first few, and updates s.bestFit. Once there is a fit, it
// skips a start whose explained variance is less than minExplainedVariance or less than half that of the first start.
func (s *search) refineStarts(starts []positions.Start, minExplainedVariance float64) {
	slices.SortStableFunc(starts, func(a, b positions.Start) int { return cmp.Compare(s.scoreStart(b), s.scoreStart(a)) })
	maxStartCount := chooseMaxStartCount(s.graph.GetSize())
	for rank, start := range starts {
		isBelowThreshold := start.ExplainedVariance < max(minExplainedVariance, starts[0].ExplainedVariance/2)
		if s.bestFit != nil && (rank >= maxStartCount || isBelowThreshold) {
			continue
		}
		fit := positions.RefinePoints(s.graph, start.Points, s.threads)
		// The corrected likelihood already accounts for most of the overfit of each coordinate. A further penalty of 1
		// per coordinate breaks ties between dimensions.
		penalizedScore := computeDevianceReduction(fit) - float64(len(fit.Points.Data))
		if start.Unsigned {
			penalizedScore += float64(fit.Points.RowCount) // the signs of the points were not fitted
		}
		if s.bestFit == nil || penalizedScore > s.bestScore {
			s.bestFit = fit
			s.bestScore = penalizedScore
			s.bestStartVariance = start.ExplainedVariance
		}
	}
}

// scoreStart returns the explained variance of start, minus a penalty that is proportional to its dimension.
func (s *search) scoreStart(start positions.Start) float64 {
	return start.ExplainedVariance - overfitPenalty*float64(start.Points.ColumnCount)*s.embedding.EstimateOverfit()
}

// chooseMaxStartCount returns the number of starts that one call of refineStarts may refine for nodeCount nodes.
func chooseMaxStartCount(nodeCount int) int {
	switch {
	case nodeCount <= maxNodesForThreeStarts:
		return 3
	case nodeCount <= maxNodesForTwoStarts:
		return 2
	}
	return 1
}

// isBestFitReliable reports whether s.bestFit reaches the predicted explained variance, is close to its start, and is
// not concentrated in one hemisphere.
func (s *search) isBestFitReliable() bool {
	isCloseToStart := s.bestStartVariance > minStartVarianceRatio*positions.ComputeExplainedVariance(s.bestFit.Counts)
	return s.hasPredictedVariance(1) && isCloseToStart && !isInOneHemisphere(model.Points(s.bestFit.Points))
}

// hasPredictedVariance reports whether the explained variance of s.bestFit is at least fraction times the value that
// the eigenvalues predict.
func (s *search) hasPredictedVariance(fraction float64) bool {
	predicted := s.embedding.PredictExplainedVariance(s.bestFit.Points.ColumnCount)
	return positions.ComputeExplainedVariance(s.bestFit.Counts) >= fraction*predicted
}

// isInOneHemisphere reports whether the norm of the mean of points exceeds maxMeanNorm. This can occur for an even
// envelope, which does not distinguish x from −x.
func isInOneHemisphere(points model.Points) bool {
	sum := make([]float64, points.ColumnCount)
	for i := range points.RowCount {
		linalg.Axpy(1, points.GetRow(i), sum)
	}
	return linalg.ComputeNorm(sum) > maxMeanNorm*float64(points.RowCount)
}

// isSignificant reports whether s.bestFit needs no test on held-out pairs: it nearly reaches the predicted explained
// variance, and reduces the deviance by more than a fit to noise can.
func (s *search) isSignificant() bool {
	points := s.bestFit.Points
	reductionPerCoordinate := noiseReductionLimit + noiseReductionScale/math.Sqrt(float64(points.RowCount))
	noiseReduction := reductionPerCoordinate * float64(len(points.Data))
	return s.hasPredictedVariance(minSignificantVarianceRatio) && computeDevianceReduction(s.bestFit) > noiseReduction
}

// computeDevianceReduction returns the deviance of a constant edge probability minus the deviance of fit.
func computeDevianceReduction(fit *positions.Fit) float64 {
	return fit.Counts.ComputeDevianceReduction(fit.Curve.PredictProbability)
}
