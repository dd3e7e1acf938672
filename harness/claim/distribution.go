package claim

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/eigenlab/eigenlab/harness/chart"
)

// Distribution is a continuous probability distribution. The continuous distributions of gonum's package distuv
// implement it.
type Distribution interface {
	CDF(x float64) float64
	Quantile(p float64) float64
}

// NewEmpiricalDistribution returns the empirical distribution of independent draws, for a limit that is easier to
// sample than to evaluate. [Trial.TestLimit] accounts for the sampling error of the draws. The function sorts draws in
// place and retains the slice.
func NewEmpiricalDistribution(draws []float64) Distribution {
	slices.Sort(draws)
	return empiricalDistribution(draws)
}

// empiricalDistribution is a sample in increasing order.
type empiricalDistribution []float64

func (e empiricalDistribution) CDF(x float64) float64 {
	rank, _ := slices.BinarySearch(e, math.Nextafter(x, math.Inf(1)))
	return float64(rank) / float64(len(e))
}

func (e empiricalDistribution) Quantile(p float64) float64 {
	return e[min(int(p*float64(len(e))), len(e)-1)]
}

// distributionFit contains a sorted sample without NaNs, a stated distribution, and the Kolmogorov distance between
// them.
type distributionFit struct {
	sorted       []float64
	distribution Distribution
	distance     float64
}

// fitDistribution computes the Kolmogorov distance between distribution and the values that are not NaN.
func fitDistribution(values []float64, distribution Distribution) distributionFit {
	f := distributionFit{sorted: slices.DeleteFunc(slices.Clone(values), math.IsNaN), distribution: distribution}
	slices.Sort(f.sorted)
	n := float64(len(f.sorted))
	for i, x := range f.sorted {
		p := distribution.CDF(x)
		f.distance = max(f.distance, p-float64(i)/n, float64(i+1)/n-p)
	}
	return f
}

// computeMedianOffset compares the sample median with the stated median. It returns |log(median/stated)| if both are
// positive, |median − stated| otherwise, and NaN for an empty sample.
func (f distributionFit) computeMedianOffset() float64 {
	if len(f.sorted) == 0 {
		return math.NaN()
	}
	median := stat.Quantile(0.5, stat.Empirical, f.sorted, nil)
	stated := f.distribution.Quantile(0.5)
	if median > 0 && stated > 0 {
		return math.Abs(math.Log(median / stated))
	}
	return math.Abs(median - stated)
}

// computeCriticalDistance returns √(log(2/alpha)/(2n)), the Kolmogorov distance that a sample of size n exceeds with
// probability at most alpha (Dvoretzky–Kiefer–Wolfowitz). For an empirical distribution of m draws, 1/n is replaced by
// 1/n + 1/m.
func (f distributionFit) computeCriticalDistance(alpha float64) float64 {
	inverseSize := 1 / float64(len(f.sorted))
	if draws, ok := f.distribution.(empiricalDistribution); ok {
		inverseSize += 1 / float64(len(draws))
	}
	return math.Sqrt(math.Log(2/alpha) * inverseSize / 2)
}

// buildQQSeries returns the sample quantiles against the stated quantiles, at up to maxQQPoints equally spaced
// probabilities.
func (f distributionFit) buildQQSeries(label string) chart.Series {
	pointCount := min(maxQQPoints, len(f.sorted))
	s := chart.Series{Label: label, Style: chart.Points}
	for i := range pointCount {
		p := (float64(i) + 0.5) / float64(pointCount)
		s.X = append(s.X, f.distribution.Quantile(p))
		s.Y = append(s.Y, empiricalDistribution(f.sorted).Quantile(p))
	}
	return s
}
