package layout

import (
	"cmp"
	"image/color"
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/eigenlab/eigenlab/harness/chart"
)

// seriesStyle specifies how a series is drawn. Its dash pattern or its marker distinguishes it from the other series
// without relying on colour.
type seriesStyle struct {
	kind         chart.Style
	line         draw.LineStyle
	dashIndex    int  // into dashPatterns
	markerIndex  int  // into markerShapes, modulo its length
	needsMarkers bool // the series is a line with the same dash pattern as an earlier one
}

var (
	foregroundColor = color.NRGBA{0x1a, 0x1a, 0x1a, 0xff}
	secondaryColor  = color.NRGBA{0x59, 0x59, 0x59, 0xff}
	gridColor       = color.NRGBA{0xe8, 0xe8, 0xe8, 0xff}

	// seriesColors are distinguishable with the common kinds of colour blindness. They are based on the palette of
	// Okabe and Ito.
	seriesColors = [...]color.NRGBA{
		{0x00, 0x5a, 0x9c, 0xff}, {0xd5, 0x5e, 0x00, 0xff}, {0x00, 0x8a, 0x64, 0xff}, {0x1a, 0x1a, 0x1a, 0xff},
		{0xb8, 0x5a, 0x96, 0xff}, {0xd9, 0x96, 0x00, 0xff}, {0x46, 0xa3, 0xdb, 0xff}, {0x7a, 0x4a, 0x1e, 0xff},
		{0x5e, 0x3c, 0x99, 0xff},
	}
	// dashNames are the names of the first four dashPatterns.
	dashNames    = [...]chart.Dash{chart.Solid, chart.Dashed, chart.DashDotted, chart.Dotted}
	dashPatterns = [...][]vg.Length{nil, {5, 2.5}, {6, 2, 1.3, 2}, {1.3, 1.8}, {10, 2.5}, {6, 1.8, 1.3, 1.8, 1.3, 1.8}, {2.8, 1.8}}
)

// dashedIndex is the index of chart.Dashed in dashNames and dashPatterns.
const dashedIndex = 1

// Line widths and the nominal radius of a marker, in points.
const (
	lineWidth          = 1.25
	guideLineWidth     = 0.85
	thinLineWidth      = 0.6
	markerSize         = 2.4
	maxMarkerLineWidth = 0.8
	errorCapWidth      = 3.6
)

// legendEntry is the label and the style of one item of the legend.
type legendEntry struct {
	label string
	seriesStyle
}

// assignStyles returns the style of every series, indexed by panel and series, the entries of the figure's legend, and those of each
// panel's own. The panels of one part of a figure are styled together, and a figure of several parts has only legends of panels.
func assignStyles(panels []chart.Panel) (styles [][]seriesStyle, sharedEntries []legendEntry, panelEntries [][]legendEntry) {
	for first, end := 0, 0; first < len(panels); first = end {
		for end < len(panels) && panels[end].Part == panels[first].Part {
			end++
		}
		styles = append(styles, assignPartStyles(panels[first:end])...)
	}
	panelEntries = make([][]legendEntry, len(panels))
	for p, panel := range panels {
		for i, s := range panel.Series {
			entries := &sharedEntries
			if panels[0].Part != panels[len(panels)-1].Part || s.IsLocal && len(panels) > 1 {
				entries = &panelEntries[p]
			}
			*entries = addLegendEntry(*entries, s, styles[p][i])
		}
	}
	return styles, sharedEntries, panelEntries
}

// addLegendEntry returns entries with one for s. Guides follow the data series.
func addLegendEntry(entries []legendEntry, s chart.Series, style seriesStyle) []legendEntry {
	switch i := slices.IndexFunc(entries, func(e legendEntry) bool { return e.label == s.Label }); {
	case s.Label == "":
	case i < 0 || s.IsLocal:
		entries = append(entries, legendEntry{s.Label, style})
	case entries[i].line.Color != style.line.Color:
		entries[i].line.Color = secondaryColor // the entry represents series of several colours
	}
	slices.SortStableFunc(entries, func(a, b legendEntry) int { return cmp.Compare(b.line.Width, a.line.Width) })
	return entries
}

// assignPartStyles returns the style of every series. Series with the same label have the same colour and marker in all panels, and one
// with StyleFrom has those of the series with that label.
func assignPartStyles(panels []chart.Panel) (styles [][]seriesStyle) {
	var primarySeries []chart.Series
	type identity struct {
		label       string
		styleNumber int
	}
	indices := map[identity]int{}    // into primarySeries
	reservedDashes := map[int]bool{} // indices of the dash patterns that some series specifies
	isDerived := func(s chart.Series) bool { return s.StyleFrom != "" || s.IsLocal }
	for _, panel := range panels {
		for _, s := range panel.Series {
			if _, seen := indices[identity{s.Label, s.StyleNumber}]; !seen && !isDerived(s) {
				indices[identity{s.Label, s.StyleNumber}] = len(primarySeries)
				primarySeries = append(primarySeries, s)
			}
			if s.Dash != "" {
				reservedDashes[slices.Index(dashNames[:], s.Dash)] = true
			}
		}
	}
	primaryStyles := assignPrimaryStyles(primarySeries, reservedDashes)
	for _, panel := range panels {
		panelStyles := make([]seriesStyle, len(panel.Series))
		for i, s := range panel.Series {
			switch sourceIndex, found := indices[identity{s.StyleFrom, s.StyleNumber}]; {
			case !isDerived(s):
				panelStyles[i] = primaryStyles[indices[identity{s.Label, s.StyleNumber}]]
				panelStyles[i].kind = resolveKind(s)
			case found:
				primary := primaryStyles[sourceIndex]
				panelStyles[i] = newSeriesStyle(s, dashedIndex, primary.line.Color, primary.markerIndex)
			default:
				panelStyles[i] = newSeriesStyle(s, dashedIndex, secondaryColor, 0)
			}
		}
		styles = append(styles, panelStyles)
	}
	return styles
}

// assignPrimaryStyles returns a style for each of primarySeries. Guides are grey, a method has the colour of its StyleNumber, and the other
// series have the remaining colours. The further series of a method have other markers. A line without markers that specifies no dash
// pattern gets one that is unused and not in reservedDashes, if there is one.
func assignPrimaryStyles(primarySeries []chart.Series, reservedDashes map[int]bool) []seriesStyle {
	styles := make([]seriesStyle, len(primarySeries))
	lineCounts := map[int]int{} // of the lines without markers, by dash index
	isUnavailable := func(dashIndex int) bool { return reservedDashes[dashIndex] || lineCounts[dashIndex] > 0 }
	seriesCounts := map[int]int{} // by StyleNumber
	freeNumber, nextDashIndex := 1, 0
	takeFreeNumber := func() int {
		for slices.ContainsFunc(primarySeries, func(s chart.Series) bool { return s.StyleNumber == freeNumber }) {
			freeNumber++
		}
		freeNumber++
		return freeNumber - 1
	}
	for i, s := range primarySeries {
		var seriesColor color.Color = secondaryColor
		markerIndex, dashIndex := freeNumber-1+i, 0
		if !s.Guide {
			number := s.StyleNumber
			if number == 0 || seriesCounts[number] > 0 {
				number = takeFreeNumber()
			}
			markerIndex = number - 1
			seriesColor = seriesColors[(cmp.Or(s.StyleNumber, number)-1)%len(seriesColors)]
			if s.StyleNumber > 0 {
				dashIndex = seriesCounts[s.StyleNumber] % len(dashPatterns)
				seriesCounts[s.StyleNumber]++
			}
		}
		if kind := resolveKind(s); s.Dash == "" && (kind == chart.Line || kind == chart.Steps || kind == chart.Vertical) {
			switch {
			case s.Guide || kind == chart.Vertical:
				dashIndex = dashedIndex
			case s.StyleNumber > 0 && !slices.ContainsFunc(primarySeries[i+1:], func(other chart.Series) bool { return other.Label == s.Label }):
				dashIndex = markerIndex
			default:
				dashIndex = nextDashIndex
			}
			for attempt := 0; attempt < len(dashPatterns) && isUnavailable(dashIndex%len(dashPatterns)); attempt++ {
				dashIndex++
			}
			dashIndex %= len(dashPatterns)
			if !s.Guide {
				nextDashIndex = dashIndex + 1
			}
		}
		styles[i] = newSeriesStyle(s, dashIndex, seriesColor, markerIndex)
		if first := slices.IndexFunc(primarySeries, func(other chart.Series) bool { return other.Label == s.Label }); first < i {
			styles[i] = newSeriesStyle(s, styles[first].dashIndex, seriesColor, markerIndex) // they share a legend entry
		} else if style := &styles[i]; !style.hasPointMarkers() && style.kind != chart.Bars {
			style.needsMarkers = lineCounts[style.dashIndex] > 0 && s.Label != ""
			lineCounts[style.dashIndex]++
		}
	}
	return styles
}

// resolveKind returns s.Style or, if that is empty, the default: a line for a guide, and otherwise a line with markers.
func resolveKind(s chart.Series) chart.Style {
	switch {
	case s.Style != "":
		return s.Style
	case s.Guide:
		return chart.Line
	}
	return chart.LinePoints
}

// newSeriesStyle returns the style of s. dashIndex applies only if s specifies no dash pattern.
func newSeriesStyle(s chart.Series, dashIndex int, lineColor color.Color, markerIndex int) seriesStyle {
	if i := slices.Index(dashNames[:], s.Dash); i >= 0 {
		dashIndex = i
	}
	if s.Color.A > 0 {
		lineColor = s.Color
	}
	style := seriesStyle{
		kind: resolveKind(s), dashIndex: dashIndex, markerIndex: markerIndex,
		line: draw.LineStyle{Color: lineColor, Width: lineWidth, Dashes: dashPatterns[dashIndex]},
	}
	if s.Guide {
		style.line.Width = guideLineWidth
	}
	return style
}

func (style seriesStyle) newThinLineStyle() draw.LineStyle {
	return draw.LineStyle{Color: style.line.Color, Width: thinLineWidth}
}

// applyAlpha returns the colour of style with the opacity alpha.
func (style seriesStyle) applyAlpha(alpha uint8) color.Color {
	c := color.NRGBAModel.Convert(style.line.Color).(color.NRGBA)
	c.A = alpha
	return c
}

// hasPointMarkers reports whether the kind of the series has markers, regardless of needsMarkers.
func (style seriesStyle) hasPointMarkers() bool {
	return style.kind == chart.Points || style.kind == chart.LinePoints
}

// computeBarColor returns the fill colour of bars. Consecutive series have different opacities, so that they differ in
// lightness as well as in hue.
func (style seriesStyle) computeBarColor() color.Color {
	alphas := [...]uint8{0x60, 0xc0, 0x20, 0x90}
	return style.applyAlpha(alphas[style.markerIndex%len(alphas)])
}
