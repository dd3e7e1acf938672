package infer

import (
	"math"
	"math/rand/v2"
	"testing"
)

type pairedEstimator func(x, y []float64) (value, se float64)

func listPerformanceMeasures() map[string]pairedEstimator {
	ignorePair := func(estimate func([]float64) (float64, float64)) pairedEstimator {
		return func(x, _ []float64) (float64, float64) { return estimate(x) }
	}
	newQuantile := func(level float64) pairedEstimator {
		return func(x, _ []float64) (float64, float64) { return EstimateQuantile(x, level) }
	}
	return map[string]pairedEstimator{
		"sd": ignorePair(EstimateSD), "variance": ignorePair(EstimateVariance), "rms": ignorePair(EstimateRMS),
		"mse": ignorePair(EstimateMeanSquare), "median": newQuantile(0.5), "q5": newQuantile(0.05), "q90": newQuantile(0.9),
		"precision": EstimateRelativePrecision, "se error": EstimateRelativeSEError, "coverage": EstimateCentredCoverage,
	}
}

func TestStandardErrorsMatchTheSpreadOverSeeds(t *testing.T) {
	const seedCount, replicateCount, tolerance = 200, 1000, 0.2
	for distribution, draw := range map[string]func(*rand.Rand) float64{
		"normal": (*rand.Rand).NormFloat64, "exponential": (*rand.Rand).ExpFloat64, "uniform": (*rand.Rand).Float64,
	} {
		for name, estimate := range listPerformanceMeasures() {
			var values, ses []float64
			for seed := range uint64(seedCount) {
				random := rand.New(rand.NewPCG(seed, 1))
				x, y := make([]float64, replicateCount), make([]float64, replicateCount)
				for i := range x {
					x[i] = draw(random)
					y[i] = math.Abs(0.3*x[i] + draw(random))
				}
				value, se := estimate(x, y)
				values, ses = append(values, value), append(ses, se)
			}
			if ratio := ComputeMoments(ses).Mean / ComputeMoments(values).SD; !(math.Abs(ratio-1) <= tolerance) {
				t.Errorf("%s of %s values: the mean standard error is %.2f times the spread", name, distribution, ratio)
			}
		}
	}
}

func TestPerformanceMeasuresMatchHandCalculations(t *testing.T) {
	x, y := []float64{1, 2, 3, 4, 10}, []float64{2, 2, 2, 2, 4}
	for name, expected := range map[string]float64{
		"sd": math.Sqrt(12.5), "variance": 12.5, "rms": math.Sqrt(26), "mse": 26, "median": 3, "q5": 1.2, "q90": 7.6,
		"precision": 100 * (0.8/12.5 - 1), "se error": 100 * (math.Sqrt(6.4/12.5) - 1), "coverage": 0.6,
	} {
		if actual, _ := listPerformanceMeasures()[name](x, y); math.Abs(actual-expected) > 1e-12 {
			t.Errorf("%s is %v, expected %v", name, actual, expected)
		}
	}
}
