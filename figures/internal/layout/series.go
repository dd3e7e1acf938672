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

// maxSparsePointCount is the number of points above which a line has an error band instead of error bars, and markers
// at only some of its points.
const maxSparsePointCount = 32

// seriesPlotter converts the series of one panel to the plotters of gonum/plot. It hides their data ranges and glyph boxes,
// because the axes already include a margin.
type seriesPlotter struct {
	series []chart.Series
	styles []seriesStyle // one for each series
	x, y   scale
	// horizontal swaps the axes, so that the categories are listed down the vertical axis, where long names fit.
	horizontal bool

	// transformPoint converts a point to the coordinates of the canvas. It is set by Plot.
	transformPoint func(plotter.XY) vg.Point
}

// newSeriesPlotter returns the plotter of panel, with scales that cover its plottable points. If the x axis has fixed
// limits, the y scale covers only the points within them.
func newSeriesPlotter(panel chart.Panel, styles []seriesStyle) seriesPlotter {
	sp := seriesPlotter{series: panel.Series, styles: styles, x: scale{Axis: panel.X}, y: scale{Axis: panel.Y}}
	isWithinXLimits := func(x float64) bool { return panel.X.Min >= panel.X.Max || panel.X.Min <= x && x <= panel.X.Max }
	var x, y, errorBounds []float64
	for _, s := range panel.Series {
		for i := range s.X {
			if s.Style == chart.Vertical {
				x = append(x, s.X[i])
				continue
			}
			if !sp.isPlottable(s, i) {
				continue
			}
			if !s.Guide || i == 0 || i == len(s.X)-1 || !slices.IsSorted(s.X[i-1:i+2]) || !sp.isPlottable(s, i-1) || !sp.isPlottable(s, i+1) { // the inner points of a guide are no candidates for ticks
				x = append(x, s.X[i])
			}
			if isWithinXLimits(s.X[i]) {
				y = append(y, s.Y[i])
				if s.Low != nil {
					errorBounds = append(errorBounds, s.Low[i], s.High[i])
				}
			}
		}
		if s.Style == chart.Bars && len(s.X) > 0 {
			halfSpacing := computeMinSpacing(s.X) / 2
			x = append(x, slices.Min(s.X)-halfSpacing, slices.Max(s.X)+halfSpacing)
			errorBounds = append(errorBounds, 0) // bars start at zero
		}
	}
	sp.x, sp.y = newScale(panel.X, x, nil), newScale(panel.Y, y, errorBounds)
	return sp
}

// computeMinSpacing returns the minimum distance between distinct values, or 1 if there is no finite one.
func computeMinSpacing(values []float64) float64 {
	sorted := slices.Compact(slices.Sorted(slices.Values(values)))
	minSpacing := math.Inf(1)
	for i := 1; i < len(sorted); i++ {
		minSpacing = min(minSpacing, sorted[i]-sorted[i-1])
	}
	if !isFinite(minSpacing) {
		return 1
	}
	return minSpacing
}

// countOmittedPoints returns the number of finite points of s that a logarithmic axis cannot show.
func (sp seriesPlotter) countOmittedPoints(s chart.Series) (count int) {
	for i := range s.X {
		if s.Style != chart.Vertical && isFinite(s.X[i]) && isFinite(s.Y[i]) && !sp.isPlottable(s, i) {
			count++
		}
	}
	return count
}

// isPlottable reports whether both coordinates of point i of s are in the domains of their axes.
func (sp seriesPlotter) isPlottable(s chart.Series, i int) bool {
	return sp.x.isInDomain(s.X[i]) && sp.y.isInDomain(s.Y[i])
}

// newPoint returns the point (x, y) of a series on the axes of the plot.
func (sp seriesPlotter) newPoint(x, y float64) plotter.XY {
	if sp.horizontal {
		return plotter.XY{X: y, Y: x}
	}
	return plotter.XY{X: x, Y: y}
}

// GlyphBoxes implements [plot.GlyphBoxer]. It returns the extents of the horizontal axis's tick labels, for which gonum/plot
// itself leaves a margin only at the right end, and a margin for a tick label at the top, so that all titles have the same distance.
func (seriesPlotter) GlyphBoxes(p *plot.Plot) []plot.GlyphBox {
	boxes := []plot.GlyphBox{{Y: 1, Max: vg.Point{Y: computeTextHeight(1, tickSize) / 2}}}
	for _, tick := range p.X.Tick.Marker.Ticks(p.X.Min, p.X.Max) {
		if !tick.IsMinor() {
			halfWidth := p.X.Tick.Label.Width(tick.Label) / 2
			return append(boxes, plot.GlyphBox{X: p.X.Norm(tick.Value), Min: vg.Point{X: -halfWidth}, Max: vg.Point{X: halfWidth}})
		}
	}
	return boxes
}

// Plot implements [plot.Plotter]. It draws error bands and bars first, then solid lines, then dashed lines, which solid
// lines would hide, and finally error bars and markers.
func (sp seriesPlotter) Plot(c draw.Canvas, p *plot.Plot) {
	transformX, transformY := p.Transforms(&c)
	sp.transformPoint = func(point plotter.XY) vg.Point { return vg.Point{X: transformX(point.X), Y: transformY(point.Y)} }
	series, widthFraction := sp.dodgeSeries()
	var areas, solidLines, dashedLines, points []plot.Plotter
	for i, s := range slices.Backward(series) {
		style := sp.styles[i]
		hasBand := len(s.X) > 1 && (style.kind == chart.Line || style.kind == chart.Steps || isDenseLine(s, style))
		switch {
		case hasBand:
			areas = append(sp.buildErrorBands(s, style), areas...)
		case style.kind == chart.Bars:
			areas = append(sp.buildBars(s, style, widthFraction), areas...)
		}
		if style.dashIndex == 0 {
			solidLines = append(solidLines, sp.buildLines(s, style)...)
		} else {
			dashedLines = append(dashedLines, sp.buildLines(s, style)...)
		}
		if style.kind != chart.Vertical && !hasBand {
			points = append(points, sp.buildErrorBars(c, s, style))
		}
		if style.kind != chart.Vertical {
			points = append(points, sp.buildMarkers(s, style))
		}
	}
	for _, layer := range slices.Concat(areas, solidLines, dashedLines, points) {
		layer.Plot(c, p)
	}
}

// dodgeSeries returns a copy of the series in which bars, and points on a categorical axis, are shifted along x so that
// they are side by side. widthFraction is the fraction of the spacing between x values that each shifted series
// occupies.
func (sp seriesPlotter) dodgeSeries() (series []chart.Series, widthFraction float64) {
	const (
		totalWidthFraction = 0.8 // of all shifted series together
		// Points are narrower than bars, so their shifts are scaled by a factor that increases with the series count.
		pointShiftPerSeries = 0.2
		maxPointShiftFactor = 0.8
	)
	series = slices.Clone(sp.series)
	var dodgedIndices []int
	for i, s := range series {
		if s.Style == chart.Bars || sp.x.Categories != nil && sp.styles[i].kind == chart.Points {
			dodgedIndices = append(dodgedIndices, i)
		}
	}
	widthFraction = totalWidthFraction / float64(len(dodgedIndices))
	for rank, i := range dodgedIndices {
		shift := (float64(rank) - float64(len(dodgedIndices)-1)/2) * widthFraction
		if sp.x.Categories == nil {
			shift *= computeMinSpacing(series[i].X)
		} else if series[i].Style != chart.Bars {
			shift *= min(maxPointShiftFactor, pointShiftPerSeries*float64(len(dodgedIndices)))
		}
		series[i].X = slices.Clone(series[i].X)
		for k := range series[i].X {
			series[i].X[k] += shift
		}
	}
	return series, widthFraction
}
