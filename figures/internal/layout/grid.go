package layout

import (
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/eigenlab/eigenlab/figures/internal/scene"
	"github.com/eigenlab/eigenlab/harness/chart"
)

// The default height of a panel, in points, is the smaller of panelHeightPerWidth·width + panelBaseHeight and
// maxPanelAspect·width.
const (
	panelHeightPerWidth = 0.3
	panelBaseHeight     = 112
	maxPanelAspect      = 1.1
	minPanelHeight      = 70 // takes precedence over the height of the figure
)

// grid arranges the panels of a figure, whose styles and own legend entries are parallel to sources.
type grid struct {
	scene       *scene.Scene
	sources     []chart.Panel
	styles      [][]seriesStyle
	entries     [][]legendEntry
	columnCount int
}

// layOutPanels returns the block that draws the panels with aligned data areas of equal size. If isHeightFixed is true, the block has the
// given height, unless the panels would then be illegible.
func (g grid) layOutPanels(height vg.Length, isHeightFixed bool) block {
	rowCount := (len(g.sources) + g.columnCount - 1) / g.columnCount
	width := (g.scene.Width - 2*margin - gutter*vg.Length(g.columnCount-1)) / vg.Length(g.columnCount)
	legends := make([]block, len(g.sources))
	legendHeights := make([]vg.Length, rowCount) // with the gap below each row
	var totalLegendHeight vg.Length
	for i, entries := range g.entries {
		legends[i] = layOutLegend(g.scene, entries, width)
		row := i / g.columnCount
		totalLegendHeight -= legendHeights[row]
		legendHeights[row] = max(legendHeights[row], legends[i].height+gutter/2)
		totalLegendHeight += legendHeights[row]
	}
	panelHeight := min(panelHeightPerWidth*width+panelBaseHeight, maxPanelAspect*width)
	if isHeightFixed {
		panelHeight = max((height-totalLegendHeight)/vg.Length(rowCount), minPanelHeight)
	}
	rowHeight := panelHeight
	panels := make([]panel, len(g.sources))
	plots := make([][]*plot.Plot, rowCount)
	for i, source := range g.sources {
		repeatsLeftLabel := i%g.columnCount > 0 && source.Y.Label == g.sources[i-1].Y.Label
		if repeatsLeftLabel && len(source.X.Categories) == 0 {
			source.Y.Label = ""
		}
		panels[i] = newPanel(g.scene, source, g.styles[i], width, panelHeight)
		if !isHeightFixed {
			rowHeight = max(rowHeight, panels[i].minHeight)
		}
		if i%g.columnCount == 0 {
			plots[i/g.columnCount] = make([]*plot.Plot, g.columnCount)
		}
		plots[i/g.columnCount][i%g.columnCount] = panels[i].plot
	}
	return block{rowHeight*vg.Length(rowCount) + totalLegendHeight, func(c draw.Canvas) {
		tiles := draw.Tiles{Rows: rowCount, Cols: g.columnCount, PadX: gutter, PadBottom: totalLegendHeight}
		areas := plot.Align(plots, tiles, c)
		var shift vg.Length // the height of the legends above the row
		for i, p := range panels {
			row, column := i/g.columnCount, i%g.columnCount
			if row > 0 && column == 0 {
				shift += legendHeights[row-1]
			}
			area := draw.Crop(areas[row][column], 0, 0, -shift, -shift)
			p.drawPlot(g.scene, area)
			legendArea := tiles.At(c, column, row)
			legendArea.Max.Y = area.Min.Y - panelTitleGap
			legends[i].draw(legendArea)
		}
	}}
}
