package layout

import (
	"image/color"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/eigenlab/eigenlab/figures/internal/scene"
	"github.com/eigenlab/eigenlab/harness/chart"
)

// Lengths in diagrams, in points.
const (
	diagramLineWidth   = 0.8
	arrowheadLength    = 6
	arrowheadHalfWidth = 2.3
	nodeLabelRise      = 0.5 // above the centre of the node
)

var shadedNodeColor = color.NRGBA{0xd3, 0xe1, 0xee, 0xff}

// layOutDiagram returns the block that draws the nodes and arrows of d.
func layOutDiagram(s *scene.Scene, d *chart.Diagram) block {
	return block{vg.Length(d.Height) + gutter/2, func(c draw.Canvas) {
		lineStyle := draw.LineStyle{Color: foregroundColor, Width: diagramLineWidth}
		computeCenter := func(n chart.Node) vg.Point {
			return vg.Point{X: margin + vg.Length(n.X), Y: c.Max.Y - vg.Length(d.Height-n.Y)}
		}
		for _, n := range d.Nodes {
			var fill color.Color = color.White
			if n.Shaded {
				fill = shadedNodeColor
			}
			center := computeCenter(n)
			corner := vg.Point{X: vg.Length(n.Width / 2), Y: vg.Length(n.Height / 2)}
			switch n.Shape {
			case chart.Circle:
				fillAndStrokePath(c, buildPolygon(center, corner.X, 0, 0), fill, lineStyle)
			case chart.Box:
				fillAndStrokePath(c, vg.Rectangle{Min: center.Sub(corner), Max: center.Add(corner)}.Path(), fill, lineStyle)
			}
			text := strings.Split(n.Label, "\n")
			textTop := center.Y + computeTextHeight(len(text), labelSize)/2 + nodeLabelRise
			drawTextLines(s, text, labelSize, foregroundColor, center.X, textTop, alignCenter)
		}
		findNode := func(id string) chart.Node {
			return d.Nodes[slices.IndexFunc(d.Nodes, func(n chart.Node) bool { return n.ID == id })]
		}
		for _, a := range d.Arrows {
			from, to := findNode(a.From), findNode(a.To)
			distance := math.Hypot(to.X-from.X, to.Y-from.Y)
			direction := vg.Point{X: vg.Length((to.X - from.X) / distance), Y: vg.Length((to.Y - from.Y) / distance)}
			start := computeCenter(from).Add(direction.Scale(computeBorderDistance(from, direction)))
			end := computeCenter(to).Sub(direction.Scale(computeBorderDistance(to, direction)))
			end = drawArrowhead(c, end, direction)
			if a.Bidirectional {
				start = drawArrowhead(c, start, direction.Scale(-1))
			}
			c.StrokeLines(lineStyle, []vg.Point{start, end})
		}
	}}
}

// computeBorderDistance returns the distance from the centre of n to its border along the unit vector direction.
func computeBorderDistance(n chart.Node, direction vg.Point) vg.Length {
	if n.Shape == chart.Circle {
		return vg.Length(n.Width / 2)
	}
	return vg.Length(min(n.Width/math.Abs(float64(direction.X)), n.Height/math.Abs(float64(direction.Y))) / 2)
}

// drawArrowhead draws an arrowhead at tip that points along the unit vector direction. It returns the end of the
// arrow's shaft, which overlaps the arrowhead by 1 pt.
func drawArrowhead(c draw.Canvas, tip, direction vg.Point) vg.Point {
	base := tip.Sub(direction.Scale(arrowheadLength))
	side := vg.Point{X: -direction.Y, Y: direction.X}.Scale(arrowheadHalfWidth)
	c.FillPolygon(foregroundColor, []vg.Point{tip, base.Add(side), base.Sub(side)})
	return base.Add(direction)
}
