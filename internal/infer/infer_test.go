package infer_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/eigenlab/eigenlab/harness/summary"
	"github.com/eigenlab/eigenlab/internal/infer"
)

func assertNear(t *testing.T, label string, actual, expected, tolerance float64) {
	t.Helper()
	if !(math.Abs(actual-expected) <= tolerance) {
		t.Errorf("%s = %v, expected %v", label, actual, expected)
	}
}

// The expected values were computed with SciPy's ttest_1samp and binomtest.
func TestAgainstSciPy(t *testing.T) {
	mean := infer.EstimateMean([]float64{1.2, 2.4, 1.3, math.NaN(), 1.3, 0, 1, 1.8, 0.8, 4.6, 1.4})
	low, high := mean.ComputeStudentInterval(0.05)
	assertNear(t, "low", low, 0.7001142, 1e-7)
	assertNear(t, "high", high, 2.4598858, 1e-7)
	assertNear(t, "p", mean.ComputePValue(), 0.00283289, 1e-8)
	low, high = infer.ComputeProportionInterval(3, 20, 0.05)
	assertNear(t, "low", low, 0.03207094, 1e-8)
	assertNear(t, "high", high, 0.37892683, 1e-8)
	low, high = infer.ComputeProportionInterval(0, 10, 0.05)
	assertNear(t, "low", low, 0, 0)
	assertNear(t, "high", high, 1-math.Pow(0.025, 0.1), 1e-12)
}

func TestSampleIntervalCoversSkewedSamples(t *testing.T) {
	const sampleCount, n, alpha = 40000, 50, 0.001
	random := rand.New(rand.NewPCG(1, 2))
	values := make([]float64, n)
	studentMissCount, adjustedMissCount := 0, 0
	for range sampleCount {
		for i := range values {
			values[i] = math.Pow(random.NormFloat64(), 2)
		}
		mean := infer.EstimateMean(values)
		if low, high := mean.ComputeStudentInterval(alpha); low > 1 || high < 1 {
			studentMissCount++
		}
		if low, high := infer.NewSample(values).ComputeInterval(alpha); low > 1 || high < 1 {
			adjustedMissCount++
		}
	}
	if studentMissCount < 5*alpha*sampleCount || adjustedMissCount > 1.5*alpha*sampleCount {
		t.Errorf("in %d samples with alpha = %g, %d Student intervals and %d extended intervals exclude the mean",
			sampleCount, alpha, studentMissCount, adjustedMissCount)
	}
}

func TestSlopeStandardErrorMatchesStandardDeviation(t *testing.T) {
	const replicateCount = 40
	random := rand.New(rand.NewPCG(3, 4))
	for _, commonWeight := range []float64{0, 0.9} {
		var slopes, standardErrors []float64
		for range 1500 {
			points := []infer.Point{{X: 10}, {X: 100}, {X: 1000}}
			for r := range replicateCount {
				common := random.NormFloat64()
				for i := range points {
					p := &points[i]
					p.Values = append(p.Values, (1+0.3*(commonWeight*common+(1-commonWeight)*random.NormFloat64()))/math.Sqrt(p.X))
					p.ReplicateNumbers = append(p.ReplicateNumbers, r)
				}
			}
			slope := infer.EstimateLogLogSlope(points)
			slopes = append(slopes, slope.Value)
			standardErrors = append(standardErrors, slope.SE)
		}
		slopeStatistics := summary.ComputeStat(slopes)
		assertNear(t, "mean slope", slopeStatistics.Mean, -0.5, 5*slopeStatistics.SE)
		ratio := summary.ComputeStat(standardErrors).Mean / slopeStatistics.SD
		assertNear(t, "ratio of the reported standard error to the standard deviation", ratio, 1, 0.08)
	}
}
