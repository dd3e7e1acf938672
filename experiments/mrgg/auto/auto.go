// Package auto selects an estimate of a geometric graph from the graph alone, without access to the true model.
//
//  1. It fits points from several starts, and in several dimensions if d is unknown, and selects the best fit.
//  2. Unless that fit is clearly significant, it holds out 10% of the pairs and repeats the search on the others. Rank
//     tests on the held-out pairs then select the points, SCCHEi with the repaired penalty, or a constant envelope.
//  3. If the points are selected, it averages several curves, each deconvolved to remove the smoothing that the
//     estimation error of the points causes.
package auto

import (
	"math"

	"github.com/eigenlab/eigenlab/experiments/mrgg/estimate"
	"github.com/eigenlab/eigenlab/experiments/mrgg/harmonics"
	"github.com/eigenlab/eigenlab/experiments/mrgg/internal/holdout"
	"github.com/eigenlab/eigenlab/experiments/mrgg/internal/positions"
	"github.com/eigenlab/eigenlab/experiments/mrgg/internal/positions/curve"
	"github.com/eigenlab/eigenlab/experiments/mrgg/model"
	"github.com/eigenlab/eigenlab/experiments/mrgg/spectral"
	"github.com/eigenlab/eigenlab/harness"
)

// DefaultMaxDimension is the default for the largest dimension that is tried when the dimension is estimated.
const DefaultMaxDimension = 8

const (
	// criticalZ is the critical value of a one-sided normal test at level 2%. There are two tests, so the probability of
	// finding geometry in noise is at most 4%.
	criticalZ = 2.054
	// minZRatio is the fraction of the eigenvectors' z-score that the points must reach to be preferred to SCCHEi.
	minZRatio = 0.8
	// minHeldOutCount is the number of held-out edges, and of held-out non-edges, that determines the number of folds.
	minHeldOutCount = 150
)

// Options configures [Options.Estimate]. The zero value uses the dimension of the observation and all curve families.
type Options struct {
	// MaxDim, if positive, causes the dimension to be estimated in the range from 3 to MaxDim.
	MaxDim int
	// Family selects one family of curves: "spline", "gegenbauer", "isotonic" or "steps". If it is empty, all are combined.
	Family string
}

// Choice identifies the source of the estimated envelope: a [curve.Family] that was fitted to points, [Spectral] or
// [Constant].
type Choice string

// The choices that do not use fitted points.
const (
	Spectral Choice = "scchei"   // SCCHEi with the repaired penalty
	Constant Choice = "constant" // no geometry was found
)

// Estimate returns an estimate for o that includes at least parts, and the source of its envelope. If it finds no
// geometry, the envelope is the edge density divided by o.Sparsity, all estimated inner products are 0, and the latitude
// is that of independent uniform points.
func (options Options) Estimate(
	env *harness.Env, o *estimate.Observation, parts estimate.Parts,
) (*estimate.Estimate, Choice, error) {
	dimensions := options.listDimensions(o)
	minDimension := dimensions[0]
	density := o.ComputeEdgeDensity()
	isTrivial := o.GetNodeCount() < minDimension+2 || density == 0 || density == 1
	if isTrivial {
		return newConstantEstimate(o, minDimension), Constant, nil
	}
	fullSearch, err := runSearch(o.Graph, dimensions, env.Threads)
	if err != nil {
		return nil, "", err
	}
	d := fullSearch.bestFit.Points.ColumnCount
	if !fullSearch.isSignificant() {
		pointsZ, eigenvectorsZ, err := computeHeldOutZScores(env, o.Graph, d)
		switch {
		case err != nil:
			return nil, "", err
		case eigenvectorsZ > criticalZ && pointsZ < max(criticalZ, minZRatio*eigenvectorsZ):
			return estimateFromSpectrum(env, o, d, parts)
		case pointsZ < criticalZ:
			return newConstantEstimate(o, minDimension), Constant, nil
		}
	}
	result, family := options.estimateFromPoints(fullSearch.bestFit, o.Sparsity, parts)
	return result, Choice(family), nil
}

// listDimensions returns the consecutive dimensions to try for o, in increasing order. There is at least one.
func (options Options) listDimensions(o *estimate.Observation) []int {
	if options.MaxDim <= 0 {
		return []int{o.Dim}
	}
	dimensions := []int{positions.MinDimension}
	for d := positions.MinDimension + 1; d <= min(options.MaxDim, o.GetNodeCount()-2); d++ {
		dimensions = append(dimensions, d)
	}
	return dimensions
}

// computeHeldOutZScores returns the Mann–Whitney z-scores with which points in dimension d, and eigenvectors, rank the
// held-out edges of g above its held-out non-edges. If g has few edges or few non-edges, it combines several folds.
func computeHeldOutZScores(env *harness.Env, g model.Graph, d int) (pointsZ, eigenvectorsZ float64, err error) {
	foldCount := holdout.ComputeFoldCount(g, minHeldOutCount)
	for fold := range foldCount {
		split := holdout.NewFold(g, holdout.DefaultFraction, fold, env.Seed.Derive("auto"), env.Threads)
		if split.Training.GetEdgeCount() == 0 {
			continue
		}
		foldSearch, err := runSearch(split.Training, []int{d}, env.Threads)
		if err != nil {
			return 0, 0, err
		}
		fit := foldSearch.bestFit
		pointsZ += split.ScorePredictions(func(i, j int) float64 {
			return fit.Curve.PredictProbability(model.ComputeCosine(model.Points(fit.Points), i, j))
		}).Z
		eigenvectorsZ += split.ScorePredictions(foldSearch.embedding.NewAffinityFunc()).Z
	}
	// A random cycle of four edges affects up to four folds, so the correlation between two folds is up to 1/3.
	standardDeviation := math.Sqrt(float64(foldCount) * (1 + float64(foldCount-1)/3))
	return pointsZ / standardDeviation, eigenvectorsZ / standardDeviation, nil
}

// estimateFromPoints returns the estimate of fit with a blend of deblurred curves as its envelope, and the family that
// has the largest weight in the blend.
func (options Options) estimateFromPoints(
	fit *positions.Fit, sparsity float64, parts estimate.Parts,
) (*estimate.Estimate, curve.Family) {
	families := curve.ListFamilies()
	if options.Family != "" {
		families = []curve.Family{curve.Family(options.Family)}
	}
	blur := curve.Blur{Dimension: fit.Points.ColumnCount, Variance: fit.Variance}
	blend := curve.FitBlend(fit.Counts, &fit.Curve, blur, families)
	result := fit.BuildEstimate(sparsity, parts)
	result.Envelope = func(t float64) float64 { return blend.PredictProbability(t) / sparsity }
	result.Dimension = fit.Points.ColumnCount
	result.GeometryFound = new(true)
	return result, blend.Family
}

// estimateFromSpectrum returns the estimate of SCCHEi with the repaired penalty in dimension d, or the constant estimate
// if SCCHEi selects resolution 0.
func estimateFromSpectrum(
	env *harness.Env, o *estimate.Observation, d int, parts estimate.Parts,
) (*estimate.Estimate, Choice, error) {
	input := o
	if d != o.Dim {
		input = &estimate.Observation{Graph: o.Graph, Dim: d, Sparsity: o.Sparsity}
	}
	result, err := spectral.Estimator{Rule: spectral.Repaired}.Estimate(env, input, parts)
	if err != nil {
		return nil, "", err
	}
	if len(result.Coefficients) == 1 {
		return newConstantEstimate(o, d), Constant, nil
	}
	result.Dimension = d
	result.GeometryFound = new(true)
	if d != o.Dim {
		result.Coefficients = nil // the caller would interpret them in dimension o.Dim
	}
	return result, Spectral, nil
}

// newConstantEstimate returns the estimate in dimension d for a graph in which no geometry was found.
func newConstantEstimate(o *estimate.Observation, d int) *estimate.Estimate {
	probability := float64(o.Graph.GetEdgeCount()) / max(model.CountPairs(o.GetNodeCount()), 1) / o.Sparsity
	return &estimate.Estimate{
		Envelope:      func(float64) float64 { return probability },
		Positions:     model.NewPoints(o.GetNodeCount(), d),
		Jumps:         make([]float64, max(o.GetNodeCount()-1, 0)),
		Latitude:      func(r float64) float64 { return harmonics.EvaluateWeight(d, r) },
		Dimension:     d,
		GeometryFound: new(false),
	}
}
