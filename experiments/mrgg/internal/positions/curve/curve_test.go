package curve

import (
	"math"
	"testing"

	"github.com/eigenlab/eigenlab/experiments/mrgg/harmonics"
)

// computeExpectedCounts returns the expected counts for the edge probability p, with pairsPerBin pairs in every bin.
func computeExpectedCounts(p func(float64) float64, pairsPerBin float64) Counts {
	pairs, edges := make([]float64, 2048), make([]float64, 2048)
	for bin := range pairs {
		pairs[bin] = pairsPerBin
		edges[bin] = pairsPerBin * p(ComputeBinCenter(bin, len(pairs)))
	}
	return GroupBins(pairs, edges)
}

// computeRMSDistance returns the root mean square of f − g on [−1, 1].
func computeRMSDistance(f, g func(float64) float64) float64 {
	const binCount = 1 << 14
	sum := 0.0
	for bin := range binCount {
		t := ComputeBinCenter(bin, binCount)
		sum += math.Pow(f(t)-g(t), 2)
	}
	return math.Sqrt(sum / binCount)
}

func TestSplineRecoversLinearLogit(t *testing.T) {
	for _, slope := range []float64{0, -2, 300} {
		spline := FitSpline(computeExpectedCounts(func(t float64) float64 { return EvaluateLogistic(slope*t - 1) }, 1000))
		value, derivative := spline.EvaluateLogit(0.001)
		if math.Abs(value-(slope/1000-1)) > 0.02 || math.Abs(derivative-slope) > 1e-3+0.02*math.Abs(slope) {
			t.Errorf("slope %v: the logit at 0.001 is %v with derivative %v, expected %v and %v",
				slope, value, derivative, slope/1000-1, slope)
		}
	}
}

func TestLogitSlopeMatchesFiniteDifference(t *testing.T) {
	spline := FitSpline(computeExpectedCounts(func(t float64) float64 { return 0.5 + 0.4*math.Sin(5*t) }, 1000))
	for _, x := range harmonics.NewUniformGrid(31)[1:30] {
		below, _ := spline.EvaluateLogit(x - 1e-6)
		above, _ := spline.EvaluateLogit(x + 1e-6)
		if _, slope := spline.EvaluateLogit(x); math.Abs(slope-(above-below)/2e-6) > 1e-5 {
			t.Errorf("at t = %v the slope is %v, expected %v", x, slope, (above-below)/2e-6)
		}
	}
}

// The errors of two points multiply coefficient l by exp(−variance·l(l+d−2)), like the heat kernel on the sphere.
func TestFitBlendRemovesBlur(t *testing.T) {
	const d, variance = 3, 0.004
	step := func(t float64) float64 {
		if t >= 0.5 {
			return 0.9
		}
		return 0.2
	}
	for expectedFamily, p := range map[Family]harmonics.Function{
		PolynomialFamily: {At: func(t float64) float64 { return 0.4 - 0.3*t + 0.2*t*t + 0.5*t*t*t }},
		StepFamily:       {At: step, Breaks: []float64{0.5}},
	} {
		coefficients := harmonics.Coefficients(d, 150, p)
		for l := range coefficients {
			coefficients[l] *= math.Exp(-variance * float64(l*(l+d-2)))
		}
		blurred := harmonics.NewSeries(d, coefficients)
		counts := computeExpectedCounts(blurred, 5000)
		pilot := FitSpline(counts)
		blend := FitBlend(counts, &pilot, Blur{d, variance}, ListFamilies())
		blurredError := computeRMSDistance(blurred, p.At)
		blendError := computeRMSDistance(blend.PredictProbability, p.At)
		if blend.Family != expectedFamily || blendError > blurredError/10 {
			t.Errorf("family %s with error %v, expected %s with at most a tenth of the blurred error %v",
				blend.Family, blendError, expectedFamily, blurredError)
		}
	}
}

func TestIsotonicPoolsViolators(t *testing.T) {
	r := regression{
		t:            []float64{-1, -0.5, 0, 1},
		edgeFraction: []float64{0.1, 0.6, 0.2, 0.9},
		weight:       []float64{1, 1, 3, 1},
	}
	increasing := r.fitIsotonic(1)
	if increasing.degreesOfFreedom != 3 || math.Abs(increasing.blurred(-0.125)-0.3) > 1e-12 {
		t.Errorf("%v pools, with the level %v in the middle pool; expected 3 and 0.3",
			increasing.degreesOfFreedom, increasing.blurred(-0.125))
	}
}

func TestDegenerateCountsGiveProbabilities(t *testing.T) {
	for name, counts := range map[string]Counts{
		"no edges":  computeExpectedCounts(func(float64) float64 { return 0 }, 3),
		"all edges": computeExpectedCounts(func(float64) float64 { return 1 }, 3),
		"one group": {T: []float64{0.99}, Pairs: []float64{10}, Edges: []float64{4}},
	} {
		pilot := FitSpline(counts)
		for _, family := range ListFamilies() {
			blend := FitBlend(counts, &pilot, Blur{3, 0.3}, []Family{family})
			if p := blend.PredictProbability(0.99); !(math.Abs(p-counts.ComputeDensity()) < 0.1) {
				t.Errorf("%s, %s: probability %v, expected %v", name, family, p, counts.ComputeDensity())
			}
		}
	}
}
