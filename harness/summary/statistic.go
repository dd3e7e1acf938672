package summary

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/eigenlab/eigenlab/internal/infer"
)

// Statistic is a function of the replicates of a metric, with a Monte Carlo standard error. The zero value is the mean.
type Statistic struct {
	Name string
	// argument is the metric that is paired with the summarised one, or empty.
	argument string
	estimate func(values, paired []float64) (value, se float64)
}

const relativePrecision = "relative_precision"

// ParseStatistic returns the statistic called name, in any letter case, for the metrics of p.
func ParseStatistic(p *Plan, name string) (Statistic, error) {
	kind, argument, hasArgument := strings.Cut(strings.TrimSuffix(strings.ReplaceAll(name, " ", ""), ")"), "(")
	kind = strings.ToLower(kind)
	s := Statistic{Name: kind}
	if estimate := map[string]func(x, y []float64) (float64, float64){
		"relative_se_error": infer.EstimateRelativeSEError, "bias_eliminated_coverage": infer.EstimateCentredCoverage,
	}[kind]; estimate != nil {
		if metric := p.FindMetric(argument); metric.Name == "" || metric.Curve {
			return s, fmt.Errorf("the statistic %s requires one of the metrics %s in parentheses", kind, strings.Join(p.ListMetricNames(), ", "))
		}
		return Statistic{Name: kind + "(" + argument + ")", argument: argument, estimate: estimate}, nil
	}
	estimate := map[string]func([]float64) (float64, float64){
		"sd": infer.EstimateSD, "variance": infer.EstimateVariance, "rms": infer.EstimateRMS, "mse": infer.EstimateMeanSquare,
		"median": func(x []float64) (float64, float64) { return infer.EstimateQuantile(x, 0.5) },
	}[kind]
	if percent, err := strconv.ParseFloat(strings.TrimPrefix(kind, "q"), 64); strings.HasPrefix(kind, "q") && err == nil && 0 < percent && percent < 100 {
		estimate = func(x []float64) (float64, float64) { return infer.EstimateQuantile(x, percent/100) }
	}
	switch {
	case hasArgument:
	case kind == "" || kind == "mean":
		return s, nil
	case kind == relativePrecision:
		s.estimate = infer.EstimateRelativePrecision
		return s, nil
	case estimate != nil:
		s.estimate = func(values, _ []float64) (float64, float64) { return estimate(values) }
		return s, nil
	}
	return s, fmt.Errorf("unknown statistic %q; choose from mean, median, a percentile such as q90, sd, variance, rms, mse, "+
		"relative_precision, relative_se_error(METRIC) and bias_eliminated_coverage(METRIC)", name)
}

// ComputeForGroup returns the statistic of a scalar metric in the group g of r as the Mean of the result. Its N is 0 if the
// statistic does not apply, and its SD is NaN unless the statistic is the mean.
func (s Statistic) ComputeForGroup(r *Results, g *Group, metric string) Stat {
	if s.estimate == nil {
		return g.ComputeStat(metric)
	}
	values, paired := g.Values[metric], g.Values[metric]
	switch {
	case s.argument == metric:
		values = nil
	case s.argument != "":
		paired = g.Values[s.argument]
	case s.Name == relativePrecision:
		baseline := r.Groups[slices.IndexFunc(r.Groups, func(other *Group) bool { return other.CellIndex == g.CellIndex })]
		paired = slices.Repeat([]float64{math.NaN()}, len(values))
		for i, replicate := range g.Replicates {
			if j, isStored := slices.BinarySearch(baseline.Replicates, replicate); isStored {
				paired[i] = baseline.Values[metric][j]
			}
		}
	}
	var x, y []float64
	for i, value := range values {
		if !math.IsNaN(value) && !math.IsNaN(paired[i]) {
			x, y = append(x, value), append(y, paired[i])
		}
	}
	stat := Stat{Mean: math.NaN(), SD: math.NaN(), SE: math.NaN(), N: len(x)}
	if stat.N > 0 {
		stat.Mean, stat.SE = s.estimate(x, y)
	}
	return stat
}
