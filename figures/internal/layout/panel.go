package layout

import (
	"slices"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/eigenlab/eigenlab/figures/internal/scene"
	"github.com/eigenlab/eigenlab/figures/internal/typeset"
	"github.com/eigenlab/eigenlab/harness/chart"
)

// axisMargin is the approximate width or height, in points, of an axis with its tick labels and its label.
const axisMargin = 44

// panel is a pair of axes with their series, ready to be drawn.
type panel struct {
	plot      *plot.Plot
	plotter   seriesPlotter
	minHeight vg.Length // including the title
}

// newPanel lays out source, whose series have the given styles, for a panel of the given width and default height. If
// the category names do not fit side by side, it swaps the axes and derives the height from the number of categories.
func newPanel(s *scene.Scene, source chart.Panel, styles []seriesStyle, width, height vg.Length) panel {
	const (
		categoryGap   = 4 // minimum distance between adjacent category names
		gridLineWidth = 0.5

		// These apply to a panel with swapped axes.
		leftMarginFraction   = 0.5 // of the width
		minHeightFraction    = 0.6 // of the default height
		minCategoryRowHeight = 2.7 * tickSize
		rowHeightPerSeries   = 5
	)
	p := panel{plot: plot.New(), plotter: newSeriesPlotter(source, styles), minHeight: height}
	titleLines := typeset.WrapLabel(source.Title, labelSize, width-gutter, maxLabelLineCount)
	p.plot.Title.Text = strings.Join(titleLines, "\n")
	p.plot.Title.Padding = -panelTitleGap // the margin of the top tick label separates it
	p.plot.Title.TextStyle.Font.Size = labelSize
	p.plot.Title.TextStyle.Color = foregroundColor
	p.plot.Title.TextStyle.Handler = textHandler{scene: s}
	p.plot.BackgroundColor = nil
	p.plot.Legend.TextStyle = newTextStyle(s, tickSize)
	horizontalScale, verticalScale := p.plotter.x, p.plotter.y
	if names := horizontalScale.Categories; names != nil {
		categoryWidth := (width - axisMargin) / vg.Length(len(names))
		p.plotter.horizontal = slices.ContainsFunc(names, func(name string) bool {
			return typeset.LayOutLine(name, tickSize).Width+categoryGap > categoryWidth
		})
	}
	leftMargin := vg.Length(axisMargin)
	if p.plotter.horizontal {
		horizontalScale, verticalScale = verticalScale, horizontalScale
		leftMargin = leftMarginFraction * width
		rowHeight := max(minCategoryRowHeight, rowHeightPerSeries*vg.Length(len(source.Series)))
		p.minHeight = max(minHeightFraction*height, axisMargin+rowHeight*vg.Length(len(verticalScale.Categories)))
	}
	configureAxis(s, &p.plot.X, horizontalScale, width-leftMargin, true, width)
	configureAxis(s, &p.plot.Y, verticalScale, p.minHeight-axisMargin, false, width)
	gridLine := draw.LineStyle{Color: gridColor, Width: gridLineWidth}
	grid := &plotter.Grid{}
	if horizontalScale.Categories == nil {
		grid.Vertical = gridLine
	}
	if verticalScale.Categories == nil {
		grid.Horizontal = gridLine
	}
	p.plot.Add(grid, p.plotter)
	p.minHeight += computeTextHeight(len(titleLines), labelSize)
	return p
}

// drawPlot draws the plot in c, with its title centred over the data as far as c permits.
func (p panel) drawPlot(s *scene.Scene, c draw.Canvas) {
	title := &p.plot.Title
	maxShift := min((c.Size().X-title.TextStyle.Width(title.Text))/2+gutter/2, s.Width-c.Center().X-title.TextStyle.Width(title.Text)/2)
	data := p.plot.DataCanvas(c)
	title.TextStyle.Handler = textHandler{scene: s, shift: vg.Point{X: min(data.Center().X-c.Center().X, maxShift)}}
	p.plot.Draw(c)
}

// configureAxis sets the range, style, label and ticks of axis from sc. length is the approximate length of the axis.
func configureAxis(s *scene.Scene, axis *plot.Axis, sc scale, length vg.Length, horizontal bool, panelWidth vg.Length) {
	const (
		tickLength               = 3.5
		labelPadding             = 2
		maxCategoryWidthFraction = 0.42 // of panelWidth, for the names on a vertical axis
	)
	axis.Min, axis.Max = sc.getLimits()
	axis.Scale = sc
	axis.Padding = 0
	axis.LineStyle = draw.LineStyle{Color: foregroundColor, Width: thinLineWidth}
	axis.Tick.LineStyle = axis.LineStyle
	axis.Tick.Length = tickLength
	axis.Label.Text = strings.Join(typeset.WrapLabel(sc.Label, labelSize, length+labelSize, maxLabelLineCount), "\n")
	axis.Label.Padding = labelPadding
	for size, style := range map[vg.Length]*text.Style{labelSize: &axis.Label.TextStyle, tickSize: &axis.Tick.Label} {
		style.Font.Size = size
		style.Color = foregroundColor
		style.Handler = textHandler{scene: s}
	}
	axis.Label.TextStyle.Handler = axisLabelHandler{textHandler{scene: s}}
	if sc.Categories == nil {
		axis.Tick.Marker = plot.ConstantTicks(sc.chooseTicks(length, horizontal))
		return
	}
	var ticks plot.ConstantTicks
	for i, name := range sc.Categories {
		tick := plot.Tick{Value: float64(i), Label: name}
		if !horizontal {
			lines := typeset.WrapLabel(name, tickSize, maxCategoryWidthFraction*panelWidth, maxCategoryLineCount)
			tick.Label = strings.Join(lines, "\n")
			axis.Scale = plot.InvertedScale{Normalizer: sc}
		}
		ticks = append(ticks, tick)
	}
	axis.Tick.Marker = ticks
}
