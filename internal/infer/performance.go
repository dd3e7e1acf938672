package infer

import (
	"math"
	"slices"
)

// The functions of this file return a statistic of finite values, and its Monte Carlo standard error. They include the
// performance measures of Morris, White and Crowther (2019), Table 6. The standard errors there assume normal estimates;
// these use the delta method instead, and so also hold for skewed ones.

// mapValues returns f(i) for each index of values.
func mapValues(values []float64, f func(i int) float64) []float64 {
	mapped := make([]float64, len(values))
	for i := range mapped {
		mapped[i] = f(i)
	}
	return mapped
}

func listSquares(values []float64, centre float64) []float64 {
	return mapValues(values, func(i int) float64 { return (values[i] - centre) * (values[i] - centre) })
}

// EstimateMeanSquare returns the mean of x².
func EstimateMeanSquare(values []float64) (value, se float64) {
	moments := ComputeMoments(listSquares(values, 0))
	return moments.Mean, moments.SE
}

// EstimateRMS returns the root of the mean of x².
func EstimateRMS(values []float64) (value, se float64) { return takeRoot(EstimateMeanSquare(values)) }

// EstimateVariance returns s², whose variance is (m₄ − s⁴·(n − 3)/(n − 1))/n, with the fourth central moment m₄.
func EstimateVariance(values []float64) (value, se float64) {
	moments := ComputeMoments(values)
	n := float64(len(values))
	variance := moments.SD * moments.SD
	fourthMoment, _ := EstimateMeanSquare(listSquares(values, moments.Mean))
	unbiasedScale := n * n / ((n - 1) * (n - 1)) // m₄ has the divisor n, and s² has n − 1
	return variance, math.Sqrt(max(fourthMoment*unbiasedScale-variance*variance*(n-3)/(n-1), 0) / n)
}

// EstimateSD returns the sample standard deviation.
func EstimateSD(values []float64) (value, se float64) { return takeRoot(EstimateVariance(values)) }

func takeRoot(square, squareSE float64) (root, se float64) {
	if square == 0 {
		return 0, squareSE
	}
	return math.Sqrt(square), squareSE / (2 * math.Sqrt(square))
}

// EstimateQuantile returns the quantile of the given level, interpolated as by R and NumPy. Its standard error is that of Maritz
// and Jarrett: the standard deviation of the order statistics, weighted by the Beta((n + 1)·level, (n + 1)·(1 − level))
// density. It is NaN unless a value is expected on each side of the quantile.
func EstimateQuantile(values []float64, level float64) (value, se float64) {
	sorted := slices.Sorted(slices.Values(values))
	n := float64(len(sorted))
	index, fraction := math.Modf(level * (n - 1))
	lower, upper := sorted[int(index)], sorted[min(int(index)+1, len(sorted)-1)]
	value = lower + fraction*(upper-lower)
	if n*min(level, 1-level) < 1 {
		return value, math.NaN()
	}
	var total, sum, squareSum float64
	for i, x := range sorted {
		u := (float64(i) + 0.5) / n
		weight := math.Exp(((n+1)*level-1)*math.Log(u/level) + ((n+1)*(1-level)-1)*math.Log((1-u)/(1-level)))
		total += weight
		sum += weight * (x - value)
		squareSum += weight * (x - value) * (x - value)
	}
	return value, math.Sqrt(max(squareSum/total-(sum/total)*(sum/total), 0))
}

// estimateRatio returns the ratio of the means of two paired samples.
func estimateRatio(numerators, denominators []float64) (ratio, se float64) {
	denominator := ComputeMoments(denominators).Mean
	if denominator == 0 {
		return math.NaN(), math.NaN()
	}
	ratio = ComputeMoments(numerators).Mean / denominator
	residuals := mapValues(numerators, func(i int) float64 { return numerators[i] - ratio*denominators[i] })
	return ratio, ComputeMoments(residuals).SE / denominator
}

// EstimateRelativePrecision returns 100·(Var(baseline)/Var(values) − 1) for paired samples.
func EstimateRelativePrecision(values, baseline []float64) (value, se float64) {
	ratio, se := estimateRatio(listSquares(baseline, ComputeMoments(baseline).Mean), listSquares(values, ComputeMoments(values).Mean))
	return 100 * (ratio - 1), 100 * se
}

// EstimateRelativeSEError returns 100·(RMS(modelSEs)/SD(values) − 1).
func EstimateRelativeSEError(values, modelSEs []float64) (value, se float64) {
	n := float64(len(values))
	ratio, se := estimateRatio(listSquares(modelSEs, 0), listSquares(values, ComputeMoments(values).Mean))
	ratio, se = takeRoot(ratio*(n-1)/n, se*(n-1)/n)
	return 100 * (ratio - 1), 100 * se
}

// EstimateCentredCoverage returns the fraction of the intervals values ± halfWidths that contain the mean of values.
func EstimateCentredCoverage(values, halfWidths []float64) (value, se float64) {
	mean := ComputeMoments(values).Mean
	moments := ComputeMoments(mapValues(values, func(i int) float64 {
		if math.Abs(values[i]-mean) <= halfWidths[i] {
			return 1
		}
		return 0
	}))
	return moments.Mean, moments.SE
}
