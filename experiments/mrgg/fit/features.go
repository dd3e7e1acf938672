package fit

import (
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/eigenlab/eigenlab/internal/parallel"
)

const (
	simulationCount = 12
	// acceptedDeviations is the half-width of a feature's accepted range in standard deviations, before its tolerance.
	acceptedDeviations = 4
	// The tolerances widen the accepted ranges by differences that are too small to be of practical importance. A
	// relative tolerance is a fraction of the mean of the simulations.
	meanDegreeRelativeTolerance    = 0.1
	dispersionRelativeTolerance    = 0.5
	clusteringRelativeTolerance    = 0.15
	clusteringAbsoluteTolerance    = 0.01
	nonUniformityAbsoluteTolerance = 0.05
	// minMeanDegree prevents a division by zero for a simulated graph without edges.
	minMeanDegree = 1e-9
)

// Feature compares one statistic of the input graph with its values on graphs that are simulated from the fitted model.
type Feature struct {
	Name     string  `json:"name"`
	Observed float64 `json:"observed"`
	// Simulated is the mean over the simulations.
	Simulated float64 `json:"simulated"`
	// Low and High are the limits of the accepted range: Simulated ± (four standard deviations of the simulations, plus
	// a tolerance that depends on the feature). Low is at least 0.
	Low  float64 `json:"low"`
	High float64 `json:"high"`
}

// IsWithinRange reports whether f.Low ≤ f.Observed ≤ f.High.
func (f Feature) IsWithinRange() bool { return f.Low <= f.Observed && f.Observed <= f.High }

// Quantiles holds quantiles of the degrees. Index k of each slice refers to the quantile at Probabilities[k].
type Quantiles struct {
	Probabilities    []float64
	Observed         []float64 // in the input graph
	Median, Min, Max []float64 // over the simulated graphs
}

// compareFeatures compares the statistics and the degree quantiles of j.graph with those of simulationCount graphs from
// the fitted model.
func (j *job) compareFeatures() ([]Feature, Quantiles, error) {
	fittedModel, err := j.buildFittedModel()
	if err != nil {
		return nil, Quantiles{}, err
	}
	seed := j.Seed.Derive("features")
	observed := j.computeObservedStatistics(seed.Rand())
	simulated := make([]graphStatistics, simulationCount)
	parallel.RunTasks(j.Threads, simulationCount, func(_, k int) {
		simulated[k] = simulateStatistics(fittedModel, seed.At(k).Rand())
	})

	var features []Feature
	addFeature := func(name string, relativeTolerance, absoluteTolerance float64, getValue func(graphStatistics) float64) {
		values := make([]float64, simulationCount)
		for k, s := range simulated {
			values[k] = getValue(s)
		}
		mean, standardDeviation := stat.MeanStdDev(values, nil)
		halfWidth := acceptedDeviations*standardDeviation + relativeTolerance*mean + absoluteTolerance
		features = append(features, Feature{
			Name: name, Observed: getValue(observed), Simulated: mean, Low: max(mean-halfWidth, 0), High: mean + halfWidth,
		})
	}
	addFeature("mean degree", meanDegreeRelativeTolerance, 0, func(s graphStatistics) float64 {
		return stat.Mean(s.degrees, nil)
	})
	addFeature("variance of the degrees over their mean", dispersionRelativeTolerance, 0, func(s graphStatistics) float64 {
		mean, variance := stat.MeanVariance(s.degrees, nil)
		return variance / max(mean, minMeanDegree)
	})
	clusteringTolerance := clusteringAbsoluteTolerance + acceptedDeviations*estimateClusteringNoise(observed)
	addFeature("clustering", clusteringRelativeTolerance, clusteringTolerance, func(s graphStatistics) float64 {
		return s.clustering
	})
	if j.hasPoints() {
		addFeature("non-uniformity of the points", 0, nonUniformityAbsoluteTolerance, func(s graphStatistics) float64 {
			return s.nonUniformity
		})
	}
	return features, computeDegreeQuantiles(observed, simulated), nil
}

// computeDegreeQuantiles returns the quantiles of the degrees at 1%, 3%, …, 99%.
func computeDegreeQuantiles(observed graphStatistics, simulated []graphStatistics) Quantiles {
	var q Quantiles
	values := make([]float64, len(simulated))
	for percent := 1; percent < 100; percent += 2 {
		probability := float64(percent) / 100
		for k, s := range simulated {
			values[k] = stat.Quantile(probability, stat.Empirical, s.degrees, nil)
		}
		slices.Sort(values)
		q.Probabilities = append(q.Probabilities, probability)
		q.Observed = append(q.Observed, stat.Quantile(probability, stat.Empirical, observed.degrees, nil))
		q.Min = append(q.Min, values[0])
		q.Median = append(q.Median, values[len(values)/2])
		q.Max = append(q.Max, values[len(values)-1])
	}
	return q
}
