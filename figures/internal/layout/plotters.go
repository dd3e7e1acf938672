package layout

import (
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/eigenlab/eigenlab/harness/chart"
)

// isDenseLine reports whether s is a line with markers that has more than maxSparsePointCount points.
func isDenseLine(s chart.Series, style seriesStyle) bool {
	return style.kind == chart.LinePoints && len(s.X) > maxSparsePointCount
}

// splitRuns returns the points (s.X[i], y[i]) of each run of consecutive indices i that are plottable and for which include is
// true. For the style of steps, y is constant until the next x.
func (sp seriesPlotter) splitRuns(s chart.Series, style seriesStyle, y []float64, include func(i int) bool) (runs []plotter.XYs) {
	var run plotter.XYs
	for i := range len(s.X) + 1 {
		if i == len(s.X) || !sp.isPlottable(s, i) || !include(i) {
			if len(run) > 0 {
				runs = append(runs, sp.decimatePoints(run))
				run = nil
			}
			continue
		}
		if style.kind == chart.Steps && len(run) > 0 {
			run = append(run, sp.newPoint(s.X[i], y[i-1]))
		}
		run = append(run, sp.newPoint(s.X[i], y[i]))
	}
	return runs
}

// decimatePoints reduces each run of consecutive points that are drawn within columnWidth of the run's first point to the first,
// lowest, highest and last of them.
func (sp seriesPlotter) decimatePoints(points plotter.XYs) (result plotter.XYs) {
	const columnWidth = 0.2 // pt
	for from := 0; from < len(points); {
		to, lowest, highest := from+1, from, from
		start := sp.transformPoint(points[from]).X
		for ; to < len(points) && math.Abs(float64(sp.transformPoint(points[to]).X-start)) < columnWidth; to++ {
			if points[to].Y < points[lowest].Y {
				lowest = to
			} else if points[to].Y > points[highest].Y {
				highest = to
			}
		}
		for _, i := range slices.Compact([]int{from, min(lowest, highest), max(lowest, highest), to - 1}) {
			result = append(result, points[i])
		}
		from = to
	}
	return result
}

// buildLines returns the line of s, with a gap at each point that is not plottable, or its vertical lines.
func (sp seriesPlotter) buildLines(s chart.Series, style seriesStyle) (lines []plot.Plotter) {
	const segmentHalfWidth = 4
	var runs []plotter.XYs
	switch style.kind {
	case chart.Points, chart.Bars:
	case chart.Vertical:
		low, high := sp.y.getLimits()
		for _, x := range s.X {
			if sp.x.isInDomain(x) {
				runs = append(runs, plotter.XYs{sp.newPoint(x, low), sp.newPoint(x, high)})
			}
		}
	default:
		runs = sp.splitRuns(s, style, s.Y, func(int) bool { return true })
	}
	for _, run := range runs {
		if len(run) > 1 {
			lines = append(lines, &plotter.Line{XYs: run, LineStyle: style.line})
		} else if style.kind != chart.LinePoints { // an isolated point without a marker would be invisible
			glyph := draw.GlyphStyle{Color: style.line.Color, Radius: segmentHalfWidth, Shape: segmentGlyph(style.line)}
			lines = append(lines, &plotter.Scatter{XYs: run, GlyphStyle: glyph})
		}
	}
	return lines
}

// hasErrorInterval reports whether point i of s has finite lower and upper bounds.
func hasErrorInterval(s chart.Series, i int) bool {
	return s.Low != nil && isFinite(s.Low[i]) && isFinite(s.High[i])
}

// buildErrorBands returns the areas between s.Low and s.High.
func (sp seriesPlotter) buildErrorBands(s chart.Series, style seriesStyle) (bands []plot.Plotter) {
	const bandAlpha = 0x30
	hasInterval := func(i int) bool { return hasErrorInterval(s, i) }
	highs := sp.splitRuns(s, style, s.High, hasInterval)
	for i, low := range sp.splitRuns(s, style, s.Low, hasInterval) {
		if !slices.Equal(low, highs[i]) {
			slices.Reverse(highs[i])
			bands = append(bands, &plotter.Polygon{XYs: []plotter.XYs{append(low, highs[i]...)}, Color: style.applyAlpha(bandAlpha)})
		}
	}
	return bands
}

// roundPoint returns the position of p on a grid of 1 pt, below which two markers are indistinguishable.
func (sp seriesPlotter) roundPoint(p plotter.XY) [2]float64 {
	position := sp.transformPoint(p)
	return [2]float64{math.Round(float64(position.X)), math.Round(float64(position.Y))}
}

// buildErrorBars returns the error intervals of s, with caps unless s has more than maxSparsePointCount points. Bars that coincide
// after rounding are included once.
func (sp seriesPlotter) buildErrorBars(c draw.Canvas, s chart.Series, style seriesStyle) plot.Plotter {
	var capWidth vg.Length
	if len(s.X) <= maxSparsePointCount {
		capWidth = errorCapWidth
	}
	var starts plotter.XYs
	var lengths plotter.Errors
	seen := map[[2][2]float64]bool{}
	for i, x := range s.X {
		if !sp.isPlottable(s, i) || !hasErrorInterval(s, i) || s.Low[i] == s.High[i] {
			continue
		}
		low := sp.newPoint(x, s.Low[i])
		key := [2][2]float64{sp.roundPoint(low), sp.roundPoint(sp.newPoint(x, s.High[i]))}
		if !seen[key] && (sp.horizontal || c.ContainsX(sp.transformPoint(low).X)) {
			seen[key] = true
			starts = append(starts, low)
			lengths = append(lengths, struct{ Low, High float64 }{High: s.High[i] - s.Low[i]})
		}
	}
	if sp.horizontal {
		return &plotter.XErrorBars{XYs: starts, XErrors: plotter.XErrors(lengths), LineStyle: style.newThinLineStyle(), CapWidth: capWidth}
	}
	return &plotter.YErrorBars{XYs: starts, YErrors: plotter.YErrors(lengths), LineStyle: style.newThinLineStyle(), CapWidth: capWidth}
}

// buildMarkers returns the markers of s, if its style has any. A dense scatter plot has smaller markers, and a dense line
// has markers at only some of its points. Markers that coincide after rounding are included once.
func (sp seriesPlotter) buildMarkers(s chart.Series, style seriesStyle) plot.Plotter {
	const (
		denseSizeFactor     = 0.75 // above maxSparsePointCount points
		maxDensePointCount  = 3 * maxSparsePointCount
		veryDenseSizeFactor = 0.45 // above maxDensePointCount points
		maxMarkersPerLine   = 10
	)
	markers := &plotter.Scatter{GlyphStyle: style.newGlyphStyle(markerSize)}
	stride := 1
	switch {
	case style.kind == chart.Points && len(s.X) > maxDensePointCount:
		markers.Radius *= veryDenseSizeFactor
	case style.kind == chart.Points && len(s.X) > maxSparsePointCount:
		markers.Radius *= denseSizeFactor
	case style.needsMarkers || isDenseLine(s, style):
		stride = max((len(s.X)+maxMarkersPerLine-1)/maxMarkersPerLine, 1)
	case !style.hasPointMarkers():
		return markers
	}
	seen := map[[2]float64]bool{}
	// The first index depends on the marker, so that the markers of different series are staggered.
	for i := style.markerIndex % stride; i < len(s.X); i += stride {
		if p := sp.newPoint(s.X[i], s.Y[i]); sp.isPlottable(s, i) && !seen[sp.roundPoint(p)] {
			seen[sp.roundPoint(p)] = true
			markers.XYs = append(markers.XYs, p)
		}
	}
	return markers
}

// buildBars returns a bar from 0 to each value of s. widthFraction is the result of dodgeSeries. [plotter.BarChart] does not
// apply, because its bars are equally spaced.
func (sp seriesPlotter) buildBars(s chart.Series, style seriesStyle, widthFraction float64) (bars []plot.Plotter) {
	const numericAxisWidthFactor = 1.15 // bars on a numeric axis are wider than bars on categories
	halfWidth := widthFraction / 2
	if sp.x.Categories == nil {
		halfWidth *= computeMinSpacing(s.X) * numericAxisWidthFactor
	}
	for i, x := range s.X {
		if sp.isPlottable(s, i) {
			left, right := x-halfWidth, x+halfWidth
			corners := plotter.XYs{sp.newPoint(left, 0), sp.newPoint(left, s.Y[i]), sp.newPoint(right, s.Y[i]), sp.newPoint(right, 0)}
			bars = append(bars,
				&plotter.Polygon{XYs: []plotter.XYs{corners}, Color: style.computeBarColor()},
				&plotter.Line{XYs: corners, LineStyle: style.newThinLineStyle()})
		}
	}
	return bars
}
