package variate

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// The probabilities extend to 1e-5 in both tails, where the ziggurat method uses a separate algorithm.
func TestSamplesMatchDistributionFunctions(t *testing.T) {
	const drawCount = 1_000_000
	probabilities := []float64{1e-5, 5e-5, 1.3e-4, 1e-3, 0.01, 0.1, 0.25, 0.4, 0.47}
	for _, probability := range slices.Backward(probabilities) {
		probabilities = append(probabilities, 1-probability)
	}
	newChiSquaredSampler := func(degreesOfFreedom int) func(*Stream, []float64) {
		return func(s *Stream, x []float64) {
			for i := range x {
				x[i] = s.DrawChiSquared(degreesOfFreedom)
			}
		}
	}
	for name, distribution := range map[string]struct {
		fill     func(*Stream, []float64)
		quantile func(float64) float64
	}{
		"normal":  {func(s *Stream, x []float64) { s.FillNormal(x, 2) }, distuv.Normal{Sigma: 2}.Quantile},
		"uniform": {func(s *Stream, x []float64) { s.FillUniform(x, 3) }, distuv.Uniform{Min: -3, Max: 3}.Quantile},
		"χ² of 1": {newChiSquaredSampler(1), distuv.ChiSquared{K: 1}.Quantile},
		"χ² of 2": {newChiSquaredSampler(2), distuv.ChiSquared{K: 2}.Quantile},
		"huge χ²": {newChiSquaredSampler(1 << 30), distuv.Normal{Mu: 1 << 30, Sigma: math.Sqrt(1 << 31)}.Quantile},
		"student": {
			func(s *Stream, x []float64) { s.FillStudentT(x, 4.5, 2) },
			distuv.StudentsT{Sigma: 2, Nu: 4.5}.Quantile,
		},
	} {
		x := make([]float64, drawCount)
		distribution.fill(NewStream([2]uint64{1, 2}), x)
		for _, probability := range probabilities {
			var countBelow float64
			quantile := distribution.quantile(probability)
			for _, value := range x {
				if value < quantile {
					countBelow++
				}
			}
			z := (countBelow - drawCount*probability) / math.Sqrt(drawCount*probability*(1-probability))
			if math.Abs(z) > 4.5 {
				t.Errorf("%s: the count below the %g quantile has the z-score %.1f, expected within ±4.5", name, probability, z)
			}
		}
		if r := stat.Correlation(x[1:], x[:drawCount-1], nil); math.Abs(r) > 4.5/math.Sqrt(drawCount) {
			t.Errorf("%s: the lag-1 autocorrelation is %g, expected 0 within 4.5 standard errors", name, r)
		}
	}
}

func TestSignsAreBalancedAndIndependent(t *testing.T) {
	x := make([]float64, 100_001)
	NewStream([2]uint64{3, 4}).FillSigns(x, 0.5)
	if slices.ContainsFunc(x, func(v float64) bool { return math.Abs(v) != 0.5 }) {
		t.Error("a value is not ±0.5")
	}
	limit := 4.5 / math.Sqrt(float64(len(x)))
	for _, lag := range []int{1, 64} {
		mean := stat.Mean(x, nil)
		r := stat.Correlation(x[lag:], x[:len(x)-lag], nil)
		if max(2*math.Abs(mean), math.Abs(r)) > limit {
			t.Errorf("the mean is %g and the autocorrelation is %g at lag %d, expected both near 0", mean, r, lag)
		}
	}
}

func TestTopLayerAreaEqualsBaseLayerArea(t *testing.T) {
	z := getNormalZiggurat()
	topArea := z.width[layerCount-1] * (1 - z.height[layerCount-1])
	baseArea := z.width[0] * z.height[1]
	if math.Abs(topArea/baseArea-1) > 1e-9 {
		t.Errorf("the area of the top layer is %g, expected that of the base layer, %g", topArea, baseArea)
	}
}

func BenchmarkFillNormal(b *testing.B) {
	s := NewStream([2]uint64{})
	x := make([]float64, 1000)
	for b.Loop() {
		s.FillNormal(x, 1)
	}
}
