package compare

import (
	"slices"

	"github.com/eigenlab/eigenlab/harness"
	"github.com/eigenlab/eigenlab/harness/chart"
	"github.com/eigenlab/eigenlab/harness/summary"
	"github.com/eigenlab/eigenlab/internal/infer"
)

// minSlopePoints is the minimum number of points for fitting a slope.
const minSlopePoints = 3

// FitSlopes fits the least-squares slope of log mean against log x for each scalar metric that has a goal, where x is
// the highest-ranked axis key whose values form a geometric grid. The table full has full precision, for [SlopesFile],
// and rounded is for display. Neither has rows if there is no such key.
func FitSlopes(r *summary.Results) (full, rounded chart.Table) {
	full.Columns = []string{"metric", "along", "case", "method", "slope", "se", "low", "high", "points"}
	rounded = chart.Table{
		Name: "slopes",
		Note: "Least squares of log mean against the logarithm of the key. Each interval stands alone, and includes any lack of fit.",
	}
	axes := chart.RankAxisKeys(r, r.Groups)
	i := slices.IndexFunc(axes, func(key string) bool { return chart.IsGeometricKey(r.Groups, key) })
	if i < 0 {
		return full, rounded
	}
	along := axes[i]
	full.Columns = append(full.Columns, r.Plan.ListKeyColumns(full.Columns)...)
	rounded.Title = "Slopes along " + along
	rounded.Columns = []string{"metric", "case", "slope", "95% interval"}
	traces := chart.SplitTraces(r, r.Groups, along)
	others := chart.ListVaryingKeys(r, r.Groups, along, "method")
	for _, metric := range r.Plan.Metrics {
		for _, trace := range traces {
			points := collectPositivePoints(trace.Groups, metric, along)
			if len(points) < minSlopePoints {
				continue
			}
			slope := infer.WidenForLackOfFit(infer.EstimateLogLogSlope(points), points)
			g := trace.Groups[0]
			low, high := slope.ComputeStudentInterval(SignificanceLevel)
			keyFields := r.Plan.FormatKeyFields(g.Cell)
			if column := slices.Index(r.Plan.ListKeyNames(), along); column >= 0 {
				keyFields[column] = ""
			}
			full.Rows = append(full.Rows, slices.Concat(
				[]string{metric.Name, along, chart.DescribeGroup(r.Plan, g, others), g.Method.Name},
				formatExactValues(slope.Value, slope.SE, low, high, float64(len(points))),
				keyFields,
			))
			rounded.Rows = append(rounded.Rows,
				[]string{metric.Name, trace.Label, chart.FormatNumber(slope.Value, 3), chart.FormatInterval(low, high)})
		}
	}
	return full, rounded
}

// collectPositivePoints returns the values of metric in each group, with the key along as X. It returns nil unless
// metric is a scalar with a goal, and every group has a positive X, a positive mean and at least two values.
func collectPositivePoints(groups []*summary.Group, metric harness.Metric, along string) []infer.Point {
	if metric.Goal == harness.NoGoal || metric.Curve {
		return nil
	}
	var points []infer.Point
	for _, g := range groups {
		x, _ := g.GetValue(along).ParseFloat()
		if stat := g.ComputeStat(metric.Name); !(x > 0 && stat.Mean > 0 && stat.N > 1) {
			return nil
		}
		points = append(points, infer.Point{X: x, Values: g.Values[metric.Name], ReplicateNumbers: g.Replicates})
	}
	return points
}
