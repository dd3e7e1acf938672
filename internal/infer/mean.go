// Package infer computes confidence intervals and hypothesis tests for Monte Carlo results.
package infer

import (
	"math"
	"sync"

	"gonum.org/v1/gonum/stat/distuv"
)

// Estimate is a sample mean of replicates, or a smooth function of such means, with its standard error SE.
type Estimate struct {
	Value, SE      float64
	ReplicateCount int // SE has N−1 degrees of freedom
}

// NewExactEstimate returns an estimate of value without sampling error: SE is 0 and ReplicateCount is math.MaxInt32.
func NewExactEstimate(value float64) Estimate {
	return Estimate{Value: value, ReplicateCount: math.MaxInt32}
}

// EstimateMean returns the sample mean m of the n elements of values that are not NaN. Its standard error is s/√n, where
// s is the sample standard deviation with denominator n−1.
func EstimateMean(values []float64) Estimate {
	stat := ComputeMoments(values)
	return Estimate{Value: stat.Mean, SE: stat.SE, ReplicateCount: stat.N}
}

// ComputeStudentQuantile returns the 1−alpha/2 quantile of Student's t distribution with replicateCount−1 degrees of
// freedom. That is the half-width, in standard errors, of a two-sided interval at confidence level 1−alpha. It returns
// NaN if replicateCount < 2, and the normal quantile if replicateCount > 10⁶.
func ComputeStudentQuantile(alpha float64, replicateCount int) float64 {
	const maxStudentCount = 1e6 // above this count, the normal distribution approximates the t distribution
	switch {
	case replicateCount < 2:
		return math.NaN()
	case replicateCount > maxStudentCount:
		return -distuv.UnitNormal.Quantile(alpha / 2)
	}
	key := [2]float64{alpha, float64(replicateCount)}
	q, isCached := quantileCache.Load(key)
	if !isCached {
		student := distuv.StudentsT{Sigma: 1, Nu: float64(replicateCount - 1)}
		q = -computeLowerQuantile(student, alpha/2, -2/alpha, 0) // with one degree of freedom, the quantile is above −2/(πα)
		quantileCache.Store(key, q)
	}
	return q.(float64)
}

// quantileCache maps [2]float64{alpha, replicateCount} to the result of [ComputeStudentQuantile], so that the cells of
// a sweep do not each invert the same distribution function.
var quantileCache sync.Map

// ComputeStudentInterval returns Student's interval Value ± q·SE at confidence level 1−alpha, where q is the result of
// [ComputeStudentQuantile].
func (e Estimate) ComputeStudentInterval(alpha float64) (low, high float64) {
	halfWidth := ComputeStudentQuantile(alpha, e.ReplicateCount) * e.SE
	return e.Value - halfWidth, e.Value + halfWidth
}

// ComputePValue returns the two-sided p-value 2·P(T ≤ −|Value/SE|) of Student's t test that the expectation is zero.
// It returns 1 if ReplicateCount < 2 or Value is 0, and otherwise 0 if SE is 0.
func (e Estimate) ComputePValue() float64 {
	if e.ReplicateCount < 2 || e.Value == 0 {
		return 1
	}
	if e.SE == 0 {
		return 0
	}
	return 2 * distuv.StudentsT{Sigma: 1, Nu: float64(e.ReplicateCount - 1)}.CDF(-math.Abs(e.Value/e.SE))
}

// ComputeProportionInterval returns the two-sided Clopper–Pearson interval at confidence level 1−alpha for the
// probability of an event that occurred in successCount of trialCount independent trials.
func ComputeProportionInterval(successCount, trialCount int, alpha float64) (low, high float64) {
	successes, failures := float64(successCount), float64(trialCount-successCount)
	low, high = 0, 1
	if successCount > 0 {
		low = computeLowerQuantile(distuv.Beta{Alpha: successes, Beta: failures + 1}, alpha/2, 0, 1)
	}
	if successCount < trialCount {
		high = 1 - computeLowerQuantile(distuv.Beta{Alpha: failures, Beta: successes + 1}, alpha/2, 0, 1)
	}
	return low, high
}

type distribution interface {
	CDF(x float64) float64
	Quantile(p float64) float64
}

// computeLowerQuantile returns the p quantile of d, which must be in [low, high]. gonum's inverse of the incomplete beta
// function is far off for small p and large parameters, so its result is used only if the CDF confirms it.
func computeLowerQuantile(d distribution, p, low, high float64) float64 {
	const relativeTolerance = 1e-8
	if x := d.Quantile(p); math.Abs(d.CDF(x)-p) <= relativeTolerance*p {
		return x
	}
	for middle := (low + high) / 2; low < middle && middle < high; middle = (low + high) / 2 {
		if d.CDF(middle) < p {
			low = middle
		} else {
			high = middle
		}
	}
	return low
}
