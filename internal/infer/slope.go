package infer

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"
)

// Point contains the values of the replicates at one abscissa X.
type Point struct {
	X                float64
	Values           []float64 // NaN marks a missing value; a single value without ReplicateNumbers is exact
	ReplicateNumbers []int     // the replicate number of each element of Values
}

// EstimateMean returns the sample mean of p.Values. A single value without ReplicateNumbers is an exact estimate.
func (p Point) EstimateMean() Estimate {
	if p.ReplicateNumbers == nil && len(p.Values) == 1 {
		return NewExactEstimate(p.Values[0])
	}
	return EstimateMean(p.Values)
}

// ComputeSlopeWeights returns weights w for which Σ wᵢ·yᵢ is the least-squares slope of y against log X over
// points[start:end]. With cᵢ = log Xᵢ minus its mean over that range, wᵢ = cᵢ/Σ cⱼ². Outside the range, wᵢ = 0.
func ComputeSlopeWeights(points []Point, start, end int) []float64 {
	weights := make([]float64, len(points))
	window := weights[start:end]
	for i := range window {
		window[i] = math.Log(points[start+i].X)
	}
	floats.AddConst(-floats.Sum(window)/float64(len(window)), window)
	floats.Scale(1/floats.Dot(window, window), window)
	return weights
}

// EstimateLogLogSlope returns the least-squares slope of the logarithm of each point's mean against log X. The means
// and X must be positive, and X must take at least two distinct values.
func EstimateLogLogSlope(points []Point) Estimate {
	return EstimateLogContrast(points, ComputeSlopeWeights(points, 0, len(points)))
}

// EstimateLogContrast estimates Σ wᵢ·log mᵢ, where w is weights and mᵢ is the mean of the nᵢ values yᵢᵣ of points[i].
// By the delta method, its squared standard error is
//
//	Σᵣ (Σᵢ wᵢ·(yᵢᵣ/mᵢ − 1)/√(nᵢ(nᵢ − 1)))².
//
// The terms of each replicate number r are summed before squaring, so the formula is valid whether or not the points
// share their random draws. The ReplicateCount of the result is the minimum of nᵢ over the points with wᵢ ≠ 0.
func EstimateLogContrast(points []Point, weights []float64) Estimate {
	contrast := NewExactEstimate(0)
	var influence []float64 // indexed by replicate number
	for i, p := range points {
		if weights[i] == 0 {
			continue
		}
		mean := p.EstimateMean()
		contrast.Value += weights[i] * math.Log(mean.Value)
		contrast.ReplicateCount = min(contrast.ReplicateCount, mean.ReplicateCount)
		if len(p.ReplicateNumbers) == 0 {
			continue
		}
		if missingCount := slices.Max(p.ReplicateNumbers) + 1 - len(influence); missingCount > 0 {
			influence = append(influence, make([]float64, missingCount)...)
		}
		scale := weights[i] / math.Sqrt(float64(mean.ReplicateCount)*float64(mean.ReplicateCount-1))
		for r, y := range p.Values {
			if !math.IsNaN(y) {
				influence[p.ReplicateNumbers[r]] += scale * (y/mean.Value - 1)
			}
		}
	}
	contrast.SE = floats.Norm(influence, 2)
	return contrast
}

// WidenForLackOfFit returns slope, the result of [EstimateLogLogSlope] for at least three points, with a larger standard
// error if the means deviate from the line by more than their sampling errors explain. With k points, residuals rᵢ and
// the weights of [ComputeSlopeWeights], that error is √(Σ wᵢ²·Σ rᵢ²/(k − 2)), with k − 2 degrees of freedom.
func WidenForLackOfFit(slope Estimate, points []Point) Estimate {
	const significanceLevel = 0.01
	residuals := make([]float64, len(points))
	var samplingVariance float64 // the mean over the points, for the logarithm of a mean
	for i, p := range points {
		mean := p.EstimateMean()
		residuals[i] = math.Log(mean.Value) - slope.Value*math.Log(p.X)
		samplingVariance += (mean.SE / mean.Value) * (mean.SE / mean.Value) / float64(len(points))
	}
	floats.AddConst(-floats.Sum(residuals)/float64(len(points)), residuals)
	degreesOfFreedom := float64(len(points) - 2)
	residualSum := floats.Dot(residuals, residuals)
	if residualSum <= samplingVariance*(distuv.ChiSquared{K: degreesOfFreedom}).Quantile(1-significanceLevel) {
		return slope
	}
	residualSE := floats.Norm(ComputeSlopeWeights(points, 0, len(points)), 2) * math.Sqrt(residualSum/degreesOfFreedom)
	return Estimate{Value: slope.Value, SE: max(slope.SE, residualSE), ReplicateCount: min(slope.ReplicateCount, len(points)-1)}
}
