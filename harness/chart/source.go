package chart

import (
	"cmp"
	"math"
	"slices"

	"github.com/eigenlab/eigenlab/harness"
	"github.com/eigenlab/eigenlab/harness/summary"
	"github.com/eigenlab/eigenlab/internal/infer"
)

const (
	// errorBarLevel is the significance level of the default error bars, which are 95% confidence intervals.
	errorBarLevel = 0.05
	// constantTolerance is the largest SD/|mean| of a sample that is constant except for the rounding of its mean.
	constantTolerance = 1e-14
	// duplicateTolerance is the tolerance within which two groups have the same plotted values.
	duplicateTolerance = 1e-12
)

// seriesSource computes the plotted values for one entry of a figure's series list.
type seriesSource struct {
	harness.SeriesSpec
	name           string
	metric         harness.Metric
	formula, times *Expression
	statistic      summary.Statistic
	results        *summary.Results
	groups         []*summary.Group // groups that match Where, and have values or failures
}

// newSeriesSource returns the source for spec, restricted to groups. If a formula of spec does not compile, the source
// has no groups.
func newSeriesSource(spec harness.SeriesSpec, r *summary.Results, groups []*summary.Group) seriesSource {
	spec.Formula = cmp.Or(spec.Formula, spec.Slope)
	s := seriesSource{SeriesSpec: spec, name: cmp.Or(spec.Label, spec.Formula, GetMetricLabel(r.Plan, spec.Metric))}
	s.metric = r.Plan.FindMetric(spec.Metric)
	s.results = r
	var err error
	s.statistic, err = summary.ParseStatistic(r.Plan, spec.Statistic)
	if spec.Statistic != "" && spec.Label == "" {
		s.name = s.statistic.Name + " of " + s.name
	}
	if spec.Formula != "" {
		s.formula, err = CompileExpression(r.Plan, spec.Formula)
	}
	if spec.Times != "" && err == nil {
		s.times, err = CompileExpression(r.Plan, spec.Times)
	}
	if err != nil {
		return s
	}
	for _, g := range groups {
		if g.MatchesFilter(spec.Where) && (len(g.Failures) > 0 || s.hasValues(g)) {
			s.groups = append(s.groups, g)
		}
	}
	return s
}

// isReferenceSeries reports whether s is drawn for reference (a guide, a formula or a vertical line), and is not one
// of the panel's measured quantities.
func (s seriesSource) isReferenceSeries() bool {
	return s.Guide || s.Formula != "" || Style(s.Style) == Vertical
}

// hasValues reports whether s has a non-empty curve, or a value other than NaN, in g.
func (s seriesSource) hasValues(g *summary.Group) bool {
	if s.metric.Curve {
		return slices.ContainsFunc(s.selectCurves(g), func(c harness.Curve) bool { return len(c.X) > 0 })
	}
	return slices.ContainsFunc(s.computeValues(g), func(x float64) bool { return !math.IsNaN(x) })
}

// selectReplicate returns the element of list for the replicate s.Replicate, or nil if g does not contain that
// replicate. It returns list unchanged if s.Replicate is nil, or if list does not have one element for each replicate
// of g.
func (s seriesSource) selectReplicate[T any](g *summary.Group, list []T) []T {
	if s.Replicate == nil || len(list) != len(g.Replicates) {
		return list
	}
	if i, ok := slices.BinarySearch(g.Replicates, int(*s.Replicate)); ok {
		return list[i : i+1]
	}
	return nil
}

// computeValues returns the values of the formula or scalar metric of s for the selected replicates of g.
func (s seriesSource) computeValues(g *summary.Group) []float64 {
	if s.formula != nil {
		return s.selectReplicate(g, s.formula.EvaluateGroup(g))
	}
	return s.selectReplicate(g, g.Values[s.Metric])
}

// selectCurves returns the values of the curve metric of s for the selected replicates of g.
func (s seriesSource) selectCurves(g *summary.Group) []harness.Curve {
	return s.selectReplicate(g, g.Curves[s.Metric])
}

// newScaler returns a function that multiplies a statistic by the mean of the formula s.times in g, or by 1 if there
// is no such formula.
func (s seriesSource) newScaler(g *summary.Group) func(summary.Stat) summary.Stat {
	factor := 1.0
	if s.times != nil {
		factor = summary.ComputeStat(s.times.EvaluateGroup(g)).Mean
	}
	return func(y summary.Stat) summary.Stat {
		return summary.Stat{Mean: y.Mean * factor, SD: y.SD * math.Abs(factor), SE: y.SE * math.Abs(factor), N: y.N}
	}
}

// computeStat returns the scaled mean, standard deviation and standard error of s in g.
func (s seriesSource) computeStat(g *summary.Group) summary.Stat {
	if s.Statistic != "" {
		return s.newScaler(g)(s.statistic.ComputeForGroup(s.results, g, s.Metric))
	}
	return s.newScaler(g)(summary.ComputeStat(s.computeValues(g)))
}

// computeMeanCurve returns the scaled pointwise mean of the selected curves of g.
func (s seriesSource) computeMeanCurve(g *summary.Group) []summary.Point {
	selected := summary.Group{Curves: map[string][]harness.Curve{s.Metric: s.selectCurves(g)}}
	points := selected.ComputeMeanCurve(s.Metric)
	scale := s.newScaler(g)
	for i := range points {
		points[i].Y = scale(points[i].Y)
	}
	return points
}

// computeHalfWidth returns the half-width of the error bar of y, or NaN if no error bar is drawn.
func (s seriesSource) computeHalfWidth(y summary.Stat) float64 {
	switch {
	case s.Error == "none" || s.Error == "range" || y.N < 2:
		return math.NaN()
	case y.SD <= constantTolerance*math.Abs(y.Mean):
		return 0
	case s.Error == "se":
		return y.SE
	case s.Error == "sd":
		return y.SD
	}
	return infer.ComputeStudentQuantile(errorBarLevel, y.N) * y.SE
}

// fillRange sets low[i] and high[i] to the scaled minimum and maximum of point i of s over all replicates of g, even if s
// shows one replicate.
func (s seriesSource) fillRange(g *summary.Group, low, high []float64) {
	s.Replicate = nil
	factor := s.newScaler(g)(summary.Stat{Mean: 1}).Mean
	includeValue := func(i int, y float64) {
		if i >= len(low) || math.IsNaN(y) {
			return
		}
		if math.IsNaN(low[i]) {
			low[i], high[i] = factor*y, factor*y
		}
		low[i], high[i] = min(low[i], factor*y), max(high[i], factor*y)
	}
	for _, y := range s.computeValues(g) {
		includeValue(0, y)
	}
	for _, curve := range s.selectCurves(g) {
		for i, y := range curve.Y {
			includeValue(i, y)
		}
	}
}

// removeDuplicateGroups retains one group along each key, other than axisKeys, on which the values of s do not depend.
// For example, a true parameter does not depend on the method. Metrics with a goal rank the methods, so all their
// groups are retained.
func (s seriesSource) removeDuplicateGroups(
	r *summary.Results, groups []*summary.Group, axisKeys []string,
) []*summary.Group {
	if s.metric.Goal != harness.NoGoal {
		return groups
	}
	for _, key := range ListVaryingKeys(r, groups, axisKeys...) {
		others := append(ListVaryingKeys(r, groups, listKeyAndSubkeys(r, key)...), axisKeys...)
		var representatives []*summary.Group
		for _, part := range summary.SplitBy(groups, others...) {
			if slices.ContainsFunc(part[1:], func(g *summary.Group) bool { return !s.hasSameValues(part[0], g) }) {
				representatives = groups
				break
			}
			representatives = append(representatives, part[0])
		}
		groups = representatives
	}
	return groups
}

// hasSameValues reports whether the means, or the mean curves, of s in a and b agree within duplicateTolerance.
func (s seriesSource) hasSameValues(a, b *summary.Group) bool {
	isClose := func(x, y float64) bool { return summary.AreClose(x, y, duplicateTolerance) }
	if !s.metric.Curve {
		return isClose(s.computeStat(a).Mean, s.computeStat(b).Mean)
	}
	return slices.EqualFunc(s.computeMeanCurve(a), s.computeMeanCurve(b), func(p, q summary.Point) bool {
		return isClose(p.X, q.X) && isClose(p.Y.Mean, q.Y.Mean)
	})
}
