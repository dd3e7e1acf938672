package chart

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/eigenlab/eigenlab/harness"
	"github.com/eigenlab/eigenlab/harness/summary"
	"github.com/eigenlab/eigenlab/internal/humanize"
)

// The limits of a declared figure. A note in the figure reports any truncation.
const (
	maxPanels     = 24
	maxLines      = 24 // for one series specification in one panel
	maxCategories = 30 // on the x axis
)

// BuildFromSpec builds the chart that spec declares from the results r. The spec must have passed [ValidateSpec].
func BuildFromSpec(spec harness.FigureSpec, r *summary.Results) Chart {
	const maxGridColumnCount = 4
	var panelKeys []string
	for _, key := range spec.Panels {
		panelKeys = append(panelKeys, slices.DeleteFunc(listKeyAndSubkeys(r, key), func(subkey string) bool { return subkey != key && slices.Contains(spec.Panels, subkey) })...)
	}
	c := newBuilder(spec, r, maxPanels, maxLines).buildChart(panelKeys)
	c.ApplyLayout(spec.LayoutSpec)
	if len(spec.Panels) > 1 && spec.Columns == 0 { // the last key selects the column
		spec.Columns = len(summary.SplitBy(r.SelectGroups(spec.Where), listKeyAndSubkeys(r, spec.Panels[len(spec.Panels)-1])...))
		if spec.Columns > 1 && spec.Columns <= maxGridColumnCount && ValidateLayout(spec.LayoutSpec) == nil {
			c.ColumnCount = spec.Columns
		}
	}
	return c
}

// builder builds the chart for one figure specification.
type builder struct {
	spec       harness.FigureSpec
	results    *summary.Results
	sources    []seriesSource // one for each element of spec.Series
	panelLimit int            // maximum number of panels
	lineLimit  int            // maximum number of lines for one source in one panel

	xKeys         []string                // spec.X and its subkeys, whose values identify a category; set lazily
	isXNumeric    bool                    // valid once xKeys is set
	isAveraged    map[*summary.Group]bool // has an entry for each plotted group; true if its replicates are averaged
	errorBarKinds []string                // kinds of the error bars that are drawn: "ci", "se" or "sd"
	hasStatistic  bool                    // a series shows another statistic than the mean
	notes         []string
}

// newBuilder returns a builder for spec. If a series is a curve, the curve supplies the x values and spec.X is
// ignored. Otherwise an empty spec.X defaults to the key that [RankAxisKeys] ranks highest.
func newBuilder(spec harness.FigureSpec, r *summary.Results, panelLimit, lineLimit int) *builder {
	b := &builder{
		spec: spec, results: r, panelLimit: panelLimit, lineLimit: lineLimit, isAveraged: map[*summary.Group]bool{},
	}
	groups := r.SelectGroups(spec.Where)
	for _, series := range spec.Series {
		s := newSeriesSource(series, r, groups)
		b.sources = append(b.sources, s)
		if len(s.groups) == 0 {
			b.addNote("No results for %s.", s.name)
		}
	}
	if i := slices.IndexFunc(b.sources, func(s seriesSource) bool { return s.metric.Curve }); i >= 0 {
		b.spec.X = ""
		b.spec.XLabel = cmp.Or(spec.XLabel, b.sources[i].metric.XLabel)
	} else if spec.X == "" {
		b.spec.X = cmp.Or(append(RankAxisKeys(r, b.sources[0].groups, spec.Panels...), "method")...)
	}
	return b
}

// addNote formats a note and adds it to the chart, unless it is already there.
func (b *builder) addNote(format string, args ...any) {
	if text := fmt.Sprintf(format, args...); !slices.Contains(b.notes, text) {
		b.notes = append(b.notes, text)
	}
}

// buildChart builds one panel for each combination of values of panelKeys and each panel name in the series
// specifications. Panels without series are omitted, but the chart has at least one panel.
func (b *builder) buildChart(panelKeys []string) Chart {
	c := Chart{Name: b.spec.Name, Title: b.spec.Title, Caption: b.spec.Caption}
	var groups []*summary.Group
	var names []string
	for _, s := range b.sources {
		groups = append(groups, s.groups...)
		if s.Panel != "" && !slices.Contains(names, s.Panel) {
			names = append(names, s.Panel)
		}
	}
	if names == nil {
		names = []string{""}
	}
	panelKeys = slices.DeleteFunc(panelKeys, func(key string) bool { return key == b.spec.X })
	parts := summary.SplitInOrder(groups, panelKeys)
	for _, part := range parts {
		members := make(map[*summary.Group]bool, len(part))
		for _, g := range part {
			members[g] = true
		}
		for _, name := range names {
			if len(c.Panels) == b.panelLimit {
				b.addNote("Shows the first %d of %d panels; the tables have every result.",
					b.panelLimit, len(parts)*len(names))
				break
			}
			panel := b.buildPanel(name, members, panelKeys)
			panel.Title = JoinLabels(name, DescribeGroup(b.results.Plan, part[0], panelKeys))
			if len(panel.Series) > 0 {
				c.Panels = append(c.Panels, panel)
			}
		}
	}
	if c.Panels == nil {
		c.Panels = []Panel{b.buildPanel("", nil, nil)}
	}
	c.Notes = slices.Concat(b.spec.Notes, b.results.Notes, b.describeAveraging(), b.notes)
	return c
}

// newAxis returns an axis whose range is limits, if that has two elements, and automatic otherwise.
func newAxis(label string, log bool, limits []float64) Axis {
	axis := Axis{Label: label, Log: log}
	if len(limits) == 2 {
		axis.Min, axis.Max = limits[0], limits[1]
	}
	return axis
}

// buildPanel builds the panel called name from the groups in members. It includes the sources that specify this panel,
// and those that specify none.
func (b *builder) buildPanel(name string, members map[*summary.Group]bool, panelKeys []string) Panel {
	p := b.results.Plan
	x := b.spec.X
	sources := slices.DeleteFunc(slices.Clone(b.sources), func(s seriesSource) bool {
		return s.Panel != "" && s.Panel != name
	})
	xLabel := GetKeyLabel(p, x)
	if hasMetric(p, x) {
		xLabel = GetMetricLabel(p, x)
	}
	yLabel := cmp.Or(b.spec.YLabel, sources[0].metric.Label, sources[0].Metric)
	if sources[0].Statistic != "" && b.spec.YLabel == "" {
		yLabel = sources[0].statistic.Name + " of " + yLabel
	}
	panel := Panel{
		X: newAxis(cmp.Or(b.spec.XLabel, xLabel), isLogAxis(b.spec, "x"), b.spec.XRange),
		Y: newAxis(yLabel, isLogAxis(b.spec, "y"), b.spec.YRange),
	}
	hasSeveralMetrics := slices.ContainsFunc(sources, func(s seriesSource) bool {
		return (s.Metric != sources[0].Metric || s.Statistic != sources[0].Statistic) && !s.isReferenceSeries()
	})
	if hasSeveralMetrics && b.spec.YLabel == "" {
		panel.Y.Label = ""
	}
	var primarySeries map[string]Series // of the first source, by trace label
	for i, s := range sources {
		if s.Slope != "" {
			continue
		}
		traces := b.findTraces(s, members, panelKeys)
		if len(traces) > b.lineLimit {
			b.addNote("Shows the first %d of %d lines; the tables have every result.", b.lineLimit, len(traces))
			traces = traces[:b.lineLimit]
		}
		sourceLabel := b.chooseSourceLabel(s, sources, traces, hasSeveralMetrics)
		seriesByTrace := map[string]Series{}
		for _, trace := range traces {
			series := b.buildSeries(s, trace.Groups, &panel.X)
			if trace.Label == "" && sourceLabel == "" && b.comparesMethods(s) { // the other methods have no results here
				trace.Label = DescribeGroup(p, trace.Groups[0], []string{"method"})
			}
			series.Label = JoinLabels(sourceLabel, trace.Label)
			series.Method = b.findMethod(s, trace, members)
			// A line that corresponds to a trace of the first source uses that trace's colour, and is distinguished by
			// its dash pattern.
			dashes := [...]Dash{Dashed, Dotted, DashDotted}
			primary, hasPrimary := primarySeries[trace.Label]
			isLine := series.Style != Points && series.Style != Bars
			if hasPrimary && trace.Label != "" && sourceLabel != "" && isLine && i <= len(dashes) {
				series.Label, series.StyleFrom, series.Method = sourceLabel, primary.Label, primary.Method
				series.Dash = cmp.Or(series.Dash, dashes[i-1])
			}
			isDuplicate := func(other Series) bool { return other.Label == series.Label && other.StyleFrom == series.StyleFrom }
			if !series.Guide && slices.ContainsFunc(panel.Series, isDuplicate) {
				series.Label = fmt.Sprintf("%s (series %d)", series.Label, i+1)
			}
			seriesByTrace[trace.Label] = series
			panel.Series = append(panel.Series, series)
			if s.Fit != "" && panel.X.Categories == nil {
				b.addFittedLine(&panel, s, series, trace.Groups)
			}
		}
		if i == 0 {
			primarySeries = seriesByTrace
		}
	}
	for _, s := range sources {
		if s.Slope != "" {
			b.addReferenceSlope(&panel, s, members)
		}
	}
	extendHorizontalLines(&panel)
	b.noteHiddenSeries(panel)
	return panel
}

// chooseSourceLabel returns the part of the labels of traces that distinguishes their source s from the other sources of a panel.
func (b *builder) chooseSourceLabel(s seriesSource, sources []seriesSource, traces []Trace, hasSeveralMetrics bool) string {
	if s.Label != "" || len(sources) == 1 || len(traces) == 0 {
		return s.Label
	}
	var filterKeys []string // in which another source of the same quantity differs
	for _, other := range sources {
		for _, key := range slices.Sorted(maps.Keys(s.Where)) {
			if other.name == s.name && other.Where[key] != s.Where[key] && !slices.Contains(filterKeys, key) {
				filterKeys = append(filterKeys, key)
			}
		}
	}
	if len(summary.SplitBy(s.groups, "method")) > 1 { // the traces name the members of a family
		filterKeys = slices.DeleteFunc(filterKeys, func(key string) bool { return key == "method" })
	}
	filter := DescribeGroup(b.results.Plan, traces[0].Groups[0], filterKeys)
	if hasSeveralMetrics || s.isReferenceSeries() || len(traces) == 1 && traces[0].Label+filter == "" {
		return JoinLabels(s.name, filter)
	}
	return filter
}

// findMethod returns the name of the method whose performance trace shows, or "" if it shows several, or a quantity that does not depend on the
// method.
func (b *builder) findMethod(s seriesSource, trace Trace, members map[*summary.Group]bool) string {
	name := trace.Groups[0].Method.Name
	isOther := func(g *summary.Group) bool { return g.Method.Name != name }
	dependsOnMethod := s.metric.Goal != harness.NoGoal || strings.Contains(trace.Label, FormatMethodLabel(trace.Groups[0].Method, name)) ||
		len(b.results.Plan.Methods) > 1 && !slices.ContainsFunc(s.groups, func(g *summary.Group) bool { return members[g] && isOther(g) })
	if !dependsOnMethod || s.isReferenceSeries() || slices.ContainsFunc(trace.Groups, isOther) {
		return ""
	}
	return name
}

// comparesMethods reports whether the methods of s are distinguished by their lines.
func (b *builder) comparesMethods(s seriesSource) bool {
	return s.metric.Goal != harness.NoGoal && !summary.IsMethodKey(b.spec.X) && !slices.Contains(b.spec.Panels, "method") &&
		slices.ContainsFunc(s.groups, func(g *summary.Group) bool { return g.Method.Name != s.groups[0].Method.Name })
}

// findTraces splits the groups of s that are in members into the lines of one panel.
func (b *builder) findTraces(s seriesSource, members map[*summary.Group]bool, panelKeys []string) []Trace {
	groups := slices.DeleteFunc(slices.Clone(s.groups), func(g *summary.Group) bool { return !members[g] })
	if len(groups) == 0 {
		return nil
	}
	x := b.spec.X
	if hasMetric(b.results.Plan, x) {
		keys := ListVaryingKeys(b.results, s.groups, panelKeys...)
		return splitByKeys(b.results, groups, slices.DeleteFunc(keys, func(key string) bool { return key != "method" }))
	}
	if x == "" || s.Style == string(Vertical) {
		groups = s.removeDuplicateGroups(b.results, groups, nil)
		return splitByKeys(b.results, groups, ListVaryingKeys(b.results, groups))
	}
	traces := SplitTraces(b.results, s.removeDuplicateGroups(b.results, groups, listKeyAndSubkeys(b.results, x)), x)
	if slices.ContainsFunc(groups, func(g *summary.Group) bool { return g.GetValue(x) == "" }) {
		b.addNote("Results that have no value of %s are not shown.", GetKeyLabel(b.results.Plan, x))
	}
	return traces
}

// buildSeries returns the series of s over groups, without a label. It adds any new categories to axis.
func (b *builder) buildSeries(s seriesSource, groups []*summary.Group, axis *Axis) Series {
	series := Series{Style: Style(s.Style), Dash: Dash(s.Dash), Guide: s.Guide || s.Formula != ""}
	series.Color, _ = parseColor(s.Color)
	if s.metric.Note != "" {
		b.addNote("%s", s.metric.Note)
	}
	series.CellColumns = append(b.results.Plan.ListKeyColumns([]string{"panel", "series", "x", "y", "low", "high"}), summary.CellColumn)
	var cellFields []string
	hasSpread := false
	addPoint := func(x float64, y summary.Stat) {
		series.CellFields = append(series.CellFields, cellFields)
		hasSpread = hasSpread || y.SE > 0
		halfWidth := s.computeHalfWidth(y)
		series.X = append(series.X, x)
		series.Y = append(series.Y, y.Mean)
		series.Low = append(series.Low, y.Mean-halfWidth)
		series.High = append(series.High, y.Mean+halfWidth)
		if kind := cmp.Or(s.Error, "ci"); halfWidth > 0 && !slices.Contains(b.errorBarKinds, kind) {
			b.errorBarKinds = append(b.errorBarKinds, kind)
		}
	}
	style := LinePoints
	for _, g := range groups {
		firstPoint := len(series.X)
		cellFields = append(b.results.Plan.FormatKeyFields(g.Cell), g.CellID)
		switch {
		case s.metric.Curve:
			style = Line
			for _, point := range s.computeMeanCurve(g) {
				addPoint(point.X, point.Y)
			}
		case series.Style == Vertical:
			addPoint(s.computeStat(g).Mean, summary.Stat{Mean: math.NaN()})
		case b.spec.X == "": // A scalar in a chart of curves becomes a horizontal line; see extendHorizontalLines.
			style = Line
			addPoint(math.NaN(), s.computeStat(g))
		default:
			x, ok := b.computeXCoordinate(g, axis)
			if !ok {
				continue
			}
			addPoint(x, s.computeStat(g))
		}
		if s.Error == "range" {
			s.fillRange(g, series.Low[firstPoint:], series.High[firstPoint:])
			b.addNote("Each band or bar is the range of %s.", humanize.FormatCount(len(g.Replicates), "replicate"))
		}
		plotsMean := s.Formula == "" && s.Replicate == nil && (hasSpread || len(g.Failures) > 0)
		b.hasStatistic = b.hasStatistic || s.Statistic != ""
		b.isAveraged[g] = b.isAveraged[g] || plotsMean
	}
	if !slices.ContainsFunc(series.Low, func(low float64) bool { return !math.IsNaN(low) }) {
		series.Low, series.High = nil, nil
	}
	if axis.Categories != nil {
		style = Points
	} else if series.Guide {
		style = Line
	}
	series.Style = cmp.Or(series.Style, style)
	return series
}

// computeXCoordinate returns the x coordinate of g, or false if g cannot be plotted. For a non-numeric key, the
// coordinate is an index in axis.Categories, to which a new category is appended, up to maxCategories.
func (b *builder) computeXCoordinate(g *summary.Group, axis *Axis) (float64, bool) {
	p := b.results.Plan
	key := b.spec.X
	if hasMetric(p, key) {
		return g.ComputeStat(key).Mean, true
	}
	if b.xKeys == nil {
		b.xKeys = listKeyAndSubkeys(b.results, key)
		b.isXNumeric = isNumericKey(p, key)
	}
	if b.isXNumeric {
		return g.GetValue(key).ParseFloat()
	}
	name := DescribeGroup(p, g, b.xKeys)
	i := slices.Index(axis.Categories, name)
	if i < 0 && len(axis.Categories) == maxCategories {
		b.addNote("Shows the first %d values of %s; the tables have every result.",
			maxCategories, GetKeyLabel(p, key))
		return 0, false
	}
	if i < 0 {
		i = len(axis.Categories)
		axis.Categories = append(axis.Categories, name)
	}
	return float64(i), true
}

// extendHorizontalLines converts each line that consists of one point with X = NaN into a horizontal line across the x
// range of panel.
func extendHorizontalLines(panel *Panel) {
	limits := panel.computeXRange()
	if limits == nil {
		return
	}
	for i := range panel.Series {
		s := &panel.Series[i]
		isScalar := len(s.X) == 1 && math.IsNaN(s.X[0])
		if !isScalar || s.Style != Line {
			continue
		}
		s.X = limits
		s.Y = slices.Repeat(s.Y, 2)
		s.CellFields = slices.Repeat(s.CellFields, 2)
		if s.Low != nil {
			s.Low = slices.Repeat(s.Low, 2)
			s.High = slices.Repeat(s.High, 2)
		}
	}
}
