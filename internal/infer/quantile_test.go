package infer

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"
)

func TestExtremeQuantilesMatchTheirDistributions(t *testing.T) {
	for _, count := range []int{2, 3, 30, 1000, 25_000, 50_000, 1_000_000} {
		for _, alpha := range []float64{0.05, 1e-3, 8.3e-7, 1e-9} {
			q := ComputeStudentQuantile(alpha, count)
			if actual := 2 * (distuv.StudentsT{Sigma: 1, Nu: float64(count - 1)}).CDF(-q); math.Abs(actual/alpha-1) > 1e-6 {
				t.Errorf("%d replicates: the quantile %v has the level %v, expected %v", count, q, actual, alpha)
			}
			successCount := min(5, count-1)
			_, high := ComputeProportionInterval(successCount, count, alpha)
			var tail float64
			for k := range successCount + 1 {
				tail += distuv.Binomial{N: float64(count), P: high}.Prob(float64(k))
			}
			if math.Abs(2*tail/alpha-1) > 1e-4 {
				t.Errorf("%d of %d: the upper limit %v has the level %v, expected %v", successCount, count, high, 2*tail, alpha)
			}
		}
	}
	if actual, expected := ComputeStudentQuantile(8.3e-7, 50_000), 4.93; math.Abs(actual-expected) > 0.005 { // SciPy
		t.Errorf("actual %v, expected %v", actual, expected)
	}
}

func TestSlopeIntervalIncludesLackOfFit(t *testing.T) {
	newPoints := func(means ...float64) []Point {
		points := make([]Point, len(means))
		for i, mean := range means {
			points[i] = Point{X: math.Exp2(float64(i)), Values: []float64{0.999 * mean, 1.001 * mean}, ReplicateNumbers: []int{2 * i, 2*i + 1}}
		}
		return points
	}
	line, staircase := newPoints(8, 4, 2, 1), newPoints(8, 8, 1, 1)
	if slope := EstimateLogLogSlope(line); WidenForLackOfFit(slope, line) != slope {
		t.Error("the interval of an exact power law was widened")
	}
	// In base 2 the residuals are −0.3, 0.9, −0.9 and 0.3, so SE² = (1.8/2)/5.
	if actual, expected := WidenForLackOfFit(EstimateLogLogSlope(staircase), staircase).SE, math.Sqrt(0.18); math.Abs(actual-expected) > 1e-9 {
		t.Errorf("actual standard error %v, expected %v", actual, expected)
	}
}
