package layout

import (
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/eigenlab/eigenlab/figures/internal/scene"
	"github.com/eigenlab/eigenlab/figures/internal/typeset"
	"github.com/eigenlab/eigenlab/harness/chart"
)

const (
	thumbnailWidth = 24
	thumbnailGap   = 2 // in addition to the space that precedes a label
)

// layOutLegend returns the block that draws entries in column-major order, with the fewest rows for which the columns fit in
// width. Each column is a [plot.Legend].
func layOutLegend(s *scene.Scene, entries []legendEntry, width vg.Length) block {
	const columnGap, rowGap, bottomMargin = 12, 1, 3
	labels := make([]string, len(entries))
	for i, entry := range entries {
		labels[i] = strings.Join(typeset.WrapLabel(entry.label, tickSize, width-thumbnailWidth-thumbnailGap, maxLabelLineCount), "\n")
	}
	var columns []plot.Legend
	var size vg.Point
	for rowCount := 1; rowCount <= len(entries) && (columns == nil || size.X > width); rowCount++ {
		columns, size = nil, vg.Point{X: -columnGap}
		for first := 0; first < len(entries); first += rowCount {
			column := plot.Legend{TextStyle: newTextStyle(s, tickSize), Padding: rowGap, Top: true, Left: true, ThumbnailWidth: thumbnailWidth}
			for i := first; i < min(first+rowCount, len(entries)); i++ {
				column.Add(labels[i], entries[i].seriesStyle)
			}
			columnSize := column.Rectangle(draw.Canvas{}).Size()
			size = vg.Point{X: size.X + columnSize.X + columnGap, Y: max(size.Y, columnSize.Y+bottomMargin)}
			columns = append(columns, column)
		}
	}
	return block{size.Y, func(c draw.Canvas) {
		c.Min.X = max(c.Center().X-size.X/2, margin)
		for _, column := range columns {
			column.Draw(c)
			c.Min.X += column.Rectangle(c).Size().X + columnGap
		}
	}}
}

// Thumbnail implements [plot.Thumbnailer]. It draws a bar, a line or a marker.
func (style seriesStyle) Thumbnail(area *draw.Canvas) {
	const barHalfHeight = 3
	c := draw.Crop(*area, 0, -thumbnailGap, 0, 0)
	center := c.Center()
	switch style.kind {
	case chart.Bars:
		corner := vg.Point{X: c.Size().X / 4, Y: barHalfHeight}
		bar := vg.Rectangle{Min: center.Sub(corner), Max: center.Add(corner)}
		fillAndStrokePath(c, bar.Path(), style.computeBarColor(), style.newThinLineStyle())
	case chart.Points:
	default:
		c.StrokeLine2(style.line, c.Min.X, center.Y, c.Max.X, center.Y)
	}
	if style.needsMarkers || style.hasPointMarkers() {
		c.DrawGlyph(style.newGlyphStyle(markerSize), center)
	}
}
