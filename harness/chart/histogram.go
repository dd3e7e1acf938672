package chart

import (
	"math"
	"slices"

	"github.com/eigenlab/eigenlab/harness/summary"
)

// maxHistogramBins is the maximum number of bins in a histogram.
const maxHistogramBins = 40

// buildHistogram returns a histogram of metric over the replicates of g, with a vertical line at the mean. For n
// values it uses ⌈2·∛n⌉ bins (the Rice rule), up to maxHistogramBins. Integer values have one bin for each integer, if
// that is within the same limit.
func buildHistogram(r *summary.Results, g *summary.Group, metric string) Chart {
	values := g.ListValues(metric)
	stat := g.ComputeStat(metric)
	low, high := slices.Min(values), slices.Max(values)
	binCount := min(maxHistogramBins, int(math.Ceil(2*math.Cbrt(float64(len(values))))))
	width := (high - low) / float64(binCount)
	areIntegers := !slices.ContainsFunc(values, func(x float64) bool { return x != math.Round(x) })
	if areIntegers && high-low < maxHistogramBins {
		binCount = int(high-low) + 1
		width = 1
		low -= 0.5
	}
	bars := Series{Label: FormatMethodLabel(g.Method, g.Method.Name), Style: Bars, Y: make([]float64, binCount)}
	for i := range binCount {
		bars.X = append(bars.X, low+(float64(i)+0.5)*width)
	}
	for _, x := range values {
		bars.Y[max(0, min(binCount-1, int((x-low)/width)))]++
	}
	mean := Series{
		Label: "mean " + FormatEstimate(stat.Mean, stat.SE),
		X:     []float64{stat.Mean},
		Y:     []float64{math.NaN()},
		Style: Vertical,
	}
	return Chart{
		Name: FormatFileName(metric), Title: r.Plan.Title, Caption: DescribeFixedSettings(r),
		Notes: slices.Concat(r.Notes, describeFailures(len(g.Failures), len(g.Replicates))),
		Panels: []Panel{{
			X: Axis{Label: GetMetricLabel(r.Plan, metric)}, Y: Axis{Label: "replicates"}, Series: []Series{bars, mean},
		}},
	}
}
