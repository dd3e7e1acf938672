package chart

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/eigenlab/eigenlab/harness/summary"
	"github.com/eigenlab/eigenlab/internal/infer"
)

// The kinds of fitted line.
const (
	powerFit       = "power"       // log y = a + slope·log x
	exponentialFit = "exponential" // log y = a + slope·x
	linearFit      = "linear"      // y = a + slope·x
)

// tabulateLine returns a guide with the values of f from the smallest to the largest of xs.
func tabulateLine(xs []float64, f func(x float64) float64) Series {
	const segmentCount = 24
	line := Series{Style: Line, Guide: true}
	low, high := slices.Min(xs), slices.Max(xs)
	for i := range segmentCount + 1 {
		x := low + (high-low)*float64(i)/segmentCount
		if i == segmentCount {
			x = high
		} else if low > 0 {
			x = low * math.Pow(high/low, float64(i)/segmentCount)
		}
		line.X, line.Y = append(line.X, x), append(line.Y, f(x))
	}
	return line
}

// addFittedLine adds the least-squares line of series, which s computed from groups, with its slope as the label.
func (b *builder) addFittedLine(panel *Panel, s seriesSource, series Series, groups []*summary.Group) {
	identity := func(x float64) float64 { return x }
	transformX, transformY, restoreY := identity, math.Log, math.Exp
	if s.Fit == powerFit {
		transformX = math.Log
	}
	if s.Fit == linearFit {
		transformY, restoreY = identity, identity
	}
	var xs, us, vs []float64
	var points []infer.Point
	for i, x := range series.X {
		if u, v := transformX(x), transformY(series.Y[i]); !math.IsNaN(u+v) && !math.IsInf(u+v, 0) {
			xs, us, vs = append(xs, x), append(us, u), append(vs, v)
			if len(groups) == len(series.X) && !s.metric.Curve {
				points = append(points, infer.Point{X: x, Values: s.computeValues(groups[i]), ReplicateNumbers: groups[i].Replicates})
			}
		}
	}
	if len(xs) < 2 || slices.Min(xs) == slices.Max(xs) {
		b.addNote("A line with fewer than two points on the scale of its fit has no fit.")
		return
	}
	intercept, slope := stat.LinearRegression(us, vs, nil, false)
	line := tabulateLine(xs, func(x float64) float64 { return restoreY(intercept + slope*transformX(x)) })
	line.Label = "slope " + FormatNumber(slope, 3)
	if s.Fit == powerFit && points != nil && s.Statistic == "" && s.Formula == "" && s.Replicate == nil {
		estimate := infer.EstimateLogLogSlope(points)
		if s.times == nil { // the lack of fit is that of the unscaled means
			estimate = infer.WidenForLackOfFit(estimate, points)
		}
		line.Label = "slope " + FormatEstimate(slope, estimate.SE)
	}
	line.IsLocal, line.StyleFrom, line.Method, line.Dash = true, series.Label, series.Method, Dashed
	line.Color = series.Color
	panel.Series = append(panel.Series, line)
}

// addReferenceSlope adds the power law of s through the first positive point of the panel's first measured series.
func (b *builder) addReferenceSlope(panel *Panel, s seriesSource, members map[*summary.Group]bool) {
	groupIndex := slices.IndexFunc(s.groups, func(g *summary.Group) bool { return members[g] })
	anchorIndex := slices.IndexFunc(panel.Series, func(other Series) bool { return !other.Guide && other.Style != Vertical })
	if groupIndex < 0 || anchorIndex < 0 {
		return
	}
	slope := s.computeStat(s.groups[groupIndex]).Mean
	anchor := panel.Series[anchorIndex]
	for i, x0 := range anchor.X {
		if y0 := anchor.Y[i]; x0 > 0 && y0 > 0 {
			line := tabulateLine([]float64{x0, slices.Max(anchor.X)}, func(x float64) float64 { return y0 * math.Pow(x/x0, slope) })
			line.Label = s.Label
			if s.Label == "" {
				line.Label = "reference slope " + FormatNumber(slope, 3)
			}
			line.Dash = Dash(s.Dash)
			if s.Dash == "" {
				line.Dash = Dotted
			}
			line.Color, _ = parseColor(s.Color)
			panel.Series = append(panel.Series, line)
			return
		}
	}
	b.addNote("A reference slope needs a positive point.")
}
