package compare

import (
	"math"
	"slices"
	"strings"

	"github.com/eigenlab/eigenlab/harness"
	"github.com/eigenlab/eigenlab/harness/chart"
	"github.com/eigenlab/eigenlab/harness/summary"
)

// maxChartedMetrics is the maximum number of metrics that have a paired-comparison chart.
const maxChartedMetrics = 3

// BuildCharts returns the paired comparisons of each method with the baseline, the win rates on the first metric, and
// a chart of the first metric against each swept method parameter. The first two kinds require more than one
// replicate.
func (c *Comparison) BuildCharts() []chart.Chart {
	var charts []chart.Chart
	first := c.Metrics[0]
	if c.Results.Plan.Replicates.Max > 1 {
		for _, comparison := range c.Metrics[:min(maxChartedMetrics, len(c.Metrics))] {
			charts = append(charts, c.plotPairedComparison(comparison))
		}
		charts = append(charts, c.plotWinRates(first))
	}
	for _, key := range chart.RankAxisKeys(c.Results, c.Results.Groups) {
		if strings.HasPrefix(key, "method.") {
			name := first.Metric.Name
			spec := harness.FigureSpec{Name: name + "-by-" + key, X: key, Series: []harness.SeriesSpec{{Metric: name}}}
			charts = append(charts, chart.BuildWithAutoLayout(spec, c.Results))
		}
	}
	return charts
}

// deriveResults returns results with the sweep's plan and notes, but with its groups and metrics replaced by the
// arguments.
func (c *Comparison) deriveResults(groups []*summary.Group, metrics ...harness.Metric) *summary.Results {
	p := *c.Results.Plan
	p.Metrics = metrics
	return &summary.Results{Plan: &p, Groups: groups, Notes: c.Results.Notes}
}

// plotAgainstBaseline plots the mean score of each method against the baseline. The function computeScores receives
// the aligned values of the method and the baseline, and returns one score for each draw. A horizontal line marks
// neutralScore, the score of a method that equals the baseline.
func (c *Comparison) plotAgainstBaseline(
	comparison MetricComparison, spec harness.FigureSpec, neutralScore float64,
	computeScores func(methodValues, otherValues []float64) []float64,
) chart.Chart {
	baseline := comparison.findBaseline()
	metric := harness.Metric{Name: "score", Label: spec.YLabel, Goal: comparison.Metric.Goal}
	var groups []*summary.Group
	for _, cellGroups := range comparison.GroupsByCell {
		otherGroup := findGroup(cellGroups, baseline)
		for _, g := range cellGroups {
			if otherGroup != nil && g != otherGroup {
				values := map[string][]float64{metric.Name: computeScores(comparison.alignReplicates(g, otherGroup))}
				groups = append(groups, &summary.Group{
					Cell: g.Cell, CellID: g.CellID, Method: g.Method, Replicates: g.Replicates, Values: values,
				})
			}
		}
	}
	spec.Series = []harness.SeriesSpec{{Metric: metric.Name}}
	if len(groups) > 0 && len(summary.SplitBy(groups, "method")) == 1 {
		spec.Series[0].Label = formatMethodName(groups[0])
	}
	figure := chart.BuildWithAutoLayout(spec, c.deriveResults(groups, metric))
	methods := c.Results.Plan.Methods
	baselineLabel := chart.FormatMethodLabel(&methods[slices.Index(c.Results.Plan.ListMethodNames(), baseline)], baseline)
	for i := range figure.Panels {
		if panel := &figure.Panels[i]; len(panel.Series) > 0 {
			baselineLine := panel.NewHorizontalLine(baselineLabel, neutralScore)
			baselineLine.Guide = false
			baselineLine.Method = baseline
			baselineLine.Dash = chart.Dashed
			panel.Series = slices.Insert(panel.Series, 0, baselineLine)
		}
	}
	return figure
}

// plotPairedComparison plots the ratio of each method's mean to the baseline's mean or, if any mean is not positive,
// their difference.
func (c *Comparison) plotPairedComparison(comparison MetricComparison) chart.Chart {
	label := chart.GetMetricLabel(c.Results.Plan, comparison.Metric.Name)
	spec := harness.FigureSpec{
		Name:  chart.FormatFileName("paired-" + comparison.Metric.Name),
		Title: "Paired with " + comparison.findBaseline() + " (" + string(comparison.Metric.Goal) + " is better)",
		Caption: "Only the draws on which neither method failed are used. " +
			"Each interval stands alone; those of the tables hold together.",
	}
	hasNonPositiveMean := func(g *summary.Group) bool { return g.ComputeStat(comparison.Metric.Name).Mean <= 0 }
	if slices.ContainsFunc(slices.Concat(comparison.GroupsByCell...), hasNonPositiveMean) {
		spec.YLabel = "difference in " + label
		return c.plotAgainstBaseline(comparison, spec, 0, func(methodValues, otherValues []float64) []float64 {
			for i := range methodValues {
				methodValues[i] -= otherValues[i]
			}
			return methodValues
		})
	}
	spec.YLabel = "ratio of mean " + label
	return c.plotAgainstBaseline(comparison, spec, 1, lineariseRatio)
}

// lineariseRatio returns R + (xᵢ − R·yᵢ)/ȳ for each draw, where x is methodValues, y is otherValues and R = x̄/ȳ. The
// mean of the result is R, and its standard error is that of R by the delta method. Draws on which either value is NaN
// are excluded. Both arguments are overwritten.
func lineariseRatio(methodValues, otherValues []float64) []float64 {
	for i := range methodValues {
		if math.IsNaN(methodValues[i] + otherValues[i]) {
			methodValues[i], otherValues[i] = math.NaN(), math.NaN()
		}
	}
	otherMean := summary.ComputeStat(otherValues).Mean
	ratio := summary.ComputeStat(methodValues).Mean / otherMean
	for i := range methodValues {
		methodValues[i] = ratio + (methodValues[i]-ratio*otherValues[i])/otherMean
	}
	return methodValues
}

// plotWinRates plots the fraction of draws on which each method is better than the baseline.
func (c *Comparison) plotWinRates(comparison MetricComparison) chart.Chart {
	label := chart.GetMetricLabel(c.Results.Plan, comparison.Metric.Name)
	spec := harness.FigureSpec{
		Name:    chart.FormatFileName("wins-" + comparison.Metric.Name),
		Title:   "Wins against " + comparison.findBaseline() + " on " + label,
		YLabel:  "share of draws won",
		YRange:  []float64{-0.03, 1.03}, // [0, 1] with a margin for the markers
		Caption: "A failure loses, and a tie counts half.",
	}
	return c.plotAgainstBaseline(comparison, spec, tieScore, comparison.scoreWins)
}

// BuildTimingReport returns a chart and a table of the first metric against each method's median time per replicate.
// Times differ between runs, so these must not be written to a file that is required to be reproducible.
func (c *Comparison) BuildTimingReport() (chart.Chart, chart.Table) {
	comparison := c.Metrics[0]
	keys := c.Results.ListVaryingKeys(c.Results.Groups)
	metric := comparison.Metric
	seconds := harness.Metric{Name: "seconds", Label: "seconds per replicate"}
	table := chart.Table{
		Name: "time-table", Title: comparison.formatTitle("Time and results"),
		Columns: append(slices.Clone(keys), "method", seconds.Label, metric.Name),
		Note:    "Median wall-clock time of the method alone, on the machines that ran it.",
	}
	var groups []*summary.Group
	for _, g := range slices.Concat(comparison.GroupsByCell...) {
		medianSeconds := computeMedian(slices.Clone(g.Seconds))
		stat := g.ComputeStat(metric.Name)
		timed := *g
		timed.Values = map[string][]float64{metric.Name: g.Values[metric.Name], seconds.Name: {medianSeconds}}
		groups = append(groups, &timed)
		table.Rows = append(table.Rows, append(chart.FormatKeyValues(g, keys),
			formatMethodName(g), chart.FormatNumber(medianSeconds, 3), chart.FormatEstimate(stat.Mean, stat.SE)))
	}
	spec := harness.FigureSpec{
		Name: "error-against-time", Title: "Error against time", X: seconds.Name, Log: []string{"x"},
		Notes: []string{table.Note}, Series: []harness.SeriesSpec{{Metric: metric.Name}},
	}
	return chart.BuildWithAutoLayout(spec, c.deriveResults(groups, metric, seconds)), table
}
