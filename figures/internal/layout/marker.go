package layout

import (
	"math"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// markerShapes are the arguments of buildPolygon for each marker, with the radius relative to the marker size.
var markerShapes = [...]struct {
	vertexCount      int
	rotation, radius float64
}{
	{0, 0, 0.95},     // circle
	{4, 0.125, 1.15}, // square
	{3, 0.25, 1.3},   // triangle pointing up
	{4, 0, 1.2},      // diamond
	{3, 0.75, 1.3},   // triangle pointing down
	{3, 0, 1.3},      // triangle pointing right
	{3, 0.5, 1.3},    // triangle pointing left
}

// markerGlyph is a [draw.GlyphDrawer] for the marker with its index. Markers with an even index are filled, and the others are
// outlined.
type markerGlyph int

func (index markerGlyph) DrawGlyph(c *draw.Canvas, style draw.GlyphStyle, center vg.Point) {
	shape := markerShapes[int(index)%len(markerShapes)]
	path := buildPolygon(center, style.Radius*vg.Length(shape.radius), shape.vertexCount, shape.rotation)
	if index%2 == 0 {
		c.Fill(path)
		return
	}
	c.SetLineStyle(draw.LineStyle{Color: style.Color, Width: min(maxMarkerLineWidth, style.Radius/2)})
	c.Stroke(path)
}

func (style seriesStyle) newGlyphStyle(size vg.Length) draw.GlyphStyle {
	return draw.GlyphStyle{Color: style.line.Color, Radius: size, Shape: markerGlyph(style.markerIndex)}
}

// segmentGlyph is a [draw.GlyphDrawer] for a short horizontal line.
type segmentGlyph draw.LineStyle

func (line segmentGlyph) DrawGlyph(c *draw.Canvas, style draw.GlyphStyle, center vg.Point) {
	c.StrokeLine2(draw.LineStyle(line), center.X-style.Radius, center.Y, center.X+style.Radius, center.Y)
}

// buildPolygon returns a regular polygon with vertexCount vertices, the first at the angle 2π·rotation. If vertexCount
// is 0, it returns a circle that is approximated by quadratic arcs.
func buildPolygon(center vg.Point, radius vg.Length, vertexCount int, rotation float64) vg.Path {
	const (
		maxSmallRadius = 4
		smallArcCount  = 6.0
		largeArcCount  = 12.0
	)
	computePoint := func(revolutions float64, distance vg.Length) vg.Point {
		sin, cos := math.Sincos(2 * math.Pi * revolutions)
		return center.Add(vg.Point{X: vg.Length(cos), Y: vg.Length(sin)}.Scale(distance))
	}
	var path vg.Path
	path.Move(computePoint(rotation, radius))
	for k := 1; k < vertexCount; k++ {
		path.Line(computePoint(rotation+float64(k)/float64(vertexCount), radius))
	}
	arcCount := smallArcCount
	if radius > maxSmallRadius {
		arcCount = largeArcCount
	}
	for k := 1.0; vertexCount == 0 && k <= arcCount; k++ {
		// The control point is the intersection of the tangents at the ends of the arc.
		control := computePoint((k-0.5)/arcCount, radius/vg.Length(math.Cos(math.Pi/arcCount)))
		path.QuadTo(control, computePoint(k/arcCount, radius))
	}
	path.Close()
	return path
}
