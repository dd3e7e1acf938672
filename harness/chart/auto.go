package chart

import (
	"cmp"
	"slices"
	"strings"

	"github.com/eigenlab/eigenlab/harness"
	"github.com/eigenlab/eigenlab/harness/summary"
)

// The limits of automatic figures.
const (
	maxAutoCharts          = 12 // for one sweep; no further metric is plotted once it is reached
	maxAutoPanels          = 6  // in one chart
	maxAutoLines           = 8  // for one series specification in one panel
	maxFirstMetricCharts   = 3  // number of x-axis keys tried for the first chart's metric
	minSecondaryAxisValues = 3  // distinct values that an x-axis key needs, unless it has the highest rank
)

// minCurveLogRatio is the minimum ratio of the largest x value of a curve to the smallest for a logarithmic x axis.
const minCurveLogRatio = 1000

// BuildSweepCharts returns the figures that the sweep's config declares or, if it declares none, automatic figures.
func BuildSweepCharts(r *summary.Results) []Chart {
	if len(r.Plan.Figures) == 0 {
		return buildAutomaticCharts(r)
	}
	var charts []Chart
	for _, spec := range r.Plan.Figures {
		charts = append(charts, BuildFromSpec(spec, r))
	}
	return charts
}

// buildAutomaticCharts plots each metric against the key that [RankAxisKeys] ranks highest, and the first metric also
// against the next two keys. A metric with only one group is plotted as a histogram of its replicates, unless it is
// constant.
func buildAutomaticCharts(r *summary.Results) []Chart {
	var charts []Chart
	for _, metric := range r.Plan.Metrics {
		spec := harness.FigureSpec{Name: metric.Name, Series: []harness.SeriesSpec{{Metric: metric.Name}}}
		groups := newSeriesSource(spec.Series[0], r, r.Groups).groups
		switch {
		case len(groups) == 0 || len(charts) >= maxAutoCharts:
		case metric.Curve:
			charts = append(charts, BuildWithAutoLayout(spec, r))
		case len(groups) == 1 && groups[0].ComputeStat(metric.Name).SD > 0:
			charts = append(charts, buildHistogram(r, groups[0], metric.Name))
		default:
			axes := append(RankAxisKeys(r, groups), "method")
			axisCount := 1
			if len(charts) == 0 {
				axisCount = maxFirstMetricCharts
			}
			for i, key := range axes[:min(axisCount, len(axes))] {
				spec.X = key
				if i > 0 {
					if !isNumericKey(r.Plan, key) || len(summary.SplitBy(groups, key)) < minSecondaryAxisValues {
						continue
					}
					spec.Name = metric.Name + "-by-" + key
				}
				charts = append(charts, BuildWithAutoLayout(spec, r))
			}
		}
	}
	return charts
}

// RankAxisKeys returns the keys that vary among groups, except excludedKeys, in decreasing order of suitability for
// the x axis. Numeric keys that every group has come first, in decreasing order of their number of values. Other keys
// that every group has follow, and keys that some groups lack come last. If the best key is a method parameter that
// some groups lack, "method" is inserted before it.
func RankAxisKeys(r *summary.Results, groups []*summary.Group, excludedKeys ...string) []string {
	keys := r.ListVaryingKeys(groups)
	for _, key := range listKeyNames(r.Plan) {
		if strings.HasPrefix(key, "method.") && isNumericKey(r.Plan, key) && isSweptInFamily(r, key) {
			keys = append(keys, key)
		}
	}
	keys = slices.DeleteFunc(keys, func(key string) bool { return slices.Contains(excludedKeys, key) })
	scores := map[string]float64{}
	for _, key := range keys {
		values := map[harness.Value]bool{}
		missingCount := 0
		for _, g := range groups {
			values[g.GetValue(key)] = true
			if g.GetValue(key) == "" {
				missingCount++
			}
		}
		switch count := float64(len(values)); {
		case missingCount > 0: // An axis for this key would omit the groups without a value.
			scores[key] = -1 / count
		case isNumericKey(r.Plan, key):
			scores[key] = count
		default:
			scores[key] = 1 - 1/count
		}
	}
	slices.SortStableFunc(keys, func(a, b string) int { return cmp.Compare(scores[b], scores[a]) })
	if len(keys) > 0 && scores[keys[0]] < 0 && strings.HasPrefix(keys[0], "method.") {
		keys = slices.Insert(keys, 0, "method")
	}
	return keys
}

// isSweptInFamily reports whether key, of the form "method.PARAMETER", has different values within one family of
// methods.
func isSweptInFamily(r *summary.Results, key string) bool {
	values := map[string]harness.Value{}
	for _, method := range r.Plan.Methods {
		value := method.Params[strings.TrimPrefix(key, "method.")]
		if previous, seen := values[method.Family]; seen && previous != value {
			return true
		}
		values[method.Family] = value
	}
	return false
}

// choosePanelKeys returns the keys whose values select the panel of a group, in a chart with the key x on its x axis.
// If the methods vary, they are compared within each panel, and all other keys select the panel. Otherwise keys are
// moved from lines to panels until a panel has at most maxAutoLines lines, or one key remains.
func choosePanelKeys(r *summary.Results, groups []*summary.Group, x string) []string {
	keys := ListVaryingKeys(r, groups, listKeyAndSubkeys(r, x)...)
	if strings.HasPrefix(x, "method.") {
		keys = slices.DeleteFunc(keys, func(key string) bool { return key == "method" })
	}
	if len(keys) > 0 && keys[0] == "method" {
		return keys[1:]
	}
	var panels []string
	for len(keys) > 1 && len(summary.SplitBy(groups, keys...)) > maxAutoLines {
		root, _, _ := strings.Cut(keys[len(keys)-1], ".")
		splitIndex := slices.IndexFunc(keys, func(key string) bool {
			return key == root || strings.HasPrefix(key, root+".")
		})
		if splitIndex == 0 {
			splitIndex = len(keys) - 1
		}
		panels = slices.Concat(keys[splitIndex:], panels)
		keys = keys[:splitIndex]
	}
	return panels
}

// BuildWithAutoLayout is like [BuildFromSpec], but chooses the panels and the axis scales from the results r.
func BuildWithAutoLayout(spec harness.FigureSpec, r *summary.Results) Chart {
	b := newBuilder(spec, r, maxAutoPanels, maxAutoLines)
	if len(r.Plan.Methods) > maxAutoLines {
		b.lineLimit = maxLines
	}
	groups := b.sources[0].groups
	if b.spec.X == "" {
		groups = b.sources[0].removeDuplicateGroups(r, groups, nil)
	}
	along := b.spec.X
	if hasMetric(r.Plan, along) {
		// With a metric on the x axis, each line connects the values of the highest-ranked sweep key.
		along = cmp.Or(slices.DeleteFunc(RankAxisKeys(r, groups), summary.IsMethodKey)...)
	}
	c := b.buildChart(choosePanelKeys(r, groups, along))
	c.Name = FormatFileName(c.Name)
	c.Title = cmp.Or(c.Title, r.Plan.Title)
	c.Caption = strings.TrimSpace(c.Caption + " " + DescribeFixedSettings(r))
	chooseCommonScales(c.Panels, b.spec.X == "")
	return c
}

// chooseCommonScales chooses linear or logarithmic axes from the data of all panels together. The y axis remains
// linear in a panel with a value ≤ 0 or an explicit range. If hasCurves is true, all y axes remain linear, and the x
// axes are logarithmic only if the first curve spans a ratio of at least minCurveLogRatio.
func chooseCommonScales(panels []Panel, hasCurves bool) {
	var merged Panel
	isPositive := make([]bool, len(panels))
	for i, panel := range panels {
		isPositive[i] = !slices.ContainsFunc(panel.Series, func(s Series) bool {
			return slices.ContainsFunc(s.Y, func(y float64) bool { return y <= 0 })
		})
		for _, s := range panel.Series {
			if !isPositive[i] {
				s.Y = nil
			}
			merged.Series = append(merged.Series, s)
		}
		merged.X.Categories = append(merged.X.Categories, panel.X.Categories...)
	}
	merged.ChooseScales()
	for i := range panels {
		x, y := &panels[i].X, &panels[i].Y
		if merged.X.Log && (!hasCurves || computeMaxMinRatio(merged.Series[0].X) >= minCurveLogRatio) {
			x.Log = true
		}
		hasAutomaticRange := y.Min == y.Max
		allowsLogY := !hasCurves && isPositive[i] && hasAutomaticRange
		if merged.Y.Log && allowsLogY {
			y.Log = true
		}
	}
}

// DescribeFixedSettings returns a sentence that lists the sweep keys with the same value in all cells, or "" if there
// are none.
func DescribeFixedSettings(r *summary.Results) string {
	if len(r.Groups) == 0 {
		return ""
	}
	varying := r.ListVaryingKeys(r.Groups)
	var keys []string
	for _, key := range r.Plan.Keys {
		if r.Groups[0].Cell.Has(key.Name) && !slices.Contains(varying, key.Name) {
			keys = append(keys, key.Name)
		}
	}
	if keys == nil {
		return ""
	}
	return "Throughout: " + DescribeGroup(r.Plan, r.Groups[0], keys) + "."
}
