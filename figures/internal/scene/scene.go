// Package scene records the paths and text of a drawing, and encodes them as SVG, PDF and PNG.
package scene

import (
	"cmp"
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot/vg"

	"github.com/eigenlab/eigenlab/figures/internal/typeset"
)

// Scene is a list of paths and lines of text. Its origin is at the bottom left.
//
// It implements only the methods of [vg.Canvas] that the axes and plotters of gonum/plot call: paths of straight lines
// and quadratic curves, without transformations. Text is added by [Scene.AddText].
type Scene struct {
	vg.Canvas
	Name, Title   string
	Width, Height vg.Length

	style paintStyle
	items []item
}

// paintStyle is the colour, width and dash pattern with which an item is stroked or filled.
type paintStyle struct {
	color       color.NRGBA
	strokeWidth vg.Length // 0 for a filled path
	dashes      []vg.Length
}

func (p paintStyle) isEqual(q paintStyle) bool {
	return p.color == q.color && p.strokeWidth == q.strokeWidth && slices.Equal(p.dashes, q.dashes)
}

// item is a path or, if path is nil, a line of text.
type item struct {
	paintStyle
	path vg.Path

	label   string
	line    typeset.Line
	origin  vg.Point // start of the baseline
	rotated bool     // by 90° anticlockwise, so that the text reads upwards
}

// SetColor implements [vg.Canvas], for which nil is black.
func (s *Scene) SetColor(c color.Color) {
	s.style.color = color.NRGBAModel.Convert(cmp.Or(c, color.Color(color.Black))).(color.NRGBA)
}

// SetLineWidth implements [vg.Canvas].
func (s *Scene) SetLineWidth(w vg.Length) { s.style.strokeWidth = w }

// SetLineDash implements [vg.Canvas]. It ignores the offset.
func (s *Scene) SetLineDash(dashes []vg.Length, _ vg.Length) { s.style.dashes = dashes }

// Stroke implements [vg.Canvas]. Consecutive strokes with the same style are merged into one path, which reduces the
// file size.
func (s *Scene) Stroke(path vg.Path) {
	if s.style.strokeWidth <= 0 {
		return
	}
	if last := len(s.items) - 1; last >= 0 && s.items[last].path != nil && s.items[last].isEqual(s.style) {
		s.items[last].path = append(s.items[last].path, path...)
	} else if len(path) > 0 {
		s.items = append(s.items, item{paintStyle: s.style, path: slices.Clone(path)})
	}
}

// Fill implements [vg.Canvas]. Consecutive opaque fills of the same colour, such as markers, are merged too.
func (s *Scene) Fill(path vg.Path) {
	style := paintStyle{color: s.style.color}
	if last := len(s.items) - 1; last >= 0 && s.items[last].path != nil && s.items[last].isEqual(style) && style.color.A == math.MaxUint8 {
		s.items[last].path = append(s.items[last].path, path...)
	} else if len(path) > 0 {
		s.items = append(s.items, item{paintStyle: style, path: slices.Clip(path)})
	}
}

// AddText adds label at the given font size, on a baseline through anchor. align is the fraction of the label's width
// that precedes anchor: 0 aligns it left, and 0.5 centres it. If rotated is true, the text reads upwards.
func (s *Scene) AddText(label string, size vg.Length, textColor color.Color, anchor vg.Point, align float64, rotated bool) {
	line := typeset.LayOutLine(label, size)
	if len(line.Glyphs) == 0 {
		return
	}
	s.SetColor(textColor)
	text := item{color: s.style.color, label: label, line: line, origin: anchor, rotated: rotated}
	text.origin = text.transformPoint(vg.Point{X: -vg.Length(align) * line.Width})
	s.items = append(s.items, text)
}

// transformPoint converts p from coordinates relative to the start of the item's baseline to scene coordinates.
func (it *item) transformPoint(p vg.Point) vg.Point {
	if it.rotated {
		p = vg.Point{X: -p.Y, Y: p.X}
	}
	return it.origin.Add(p)
}

// computeGlyphOutline returns the outline of g, one of the item's glyphs, in scene coordinates.
func (it *item) computeGlyphOutline(g typeset.PositionedGlyph) vg.Path {
	transform := func(p vg.Point) vg.Point { return it.transformPoint(g.Origin.Add(p.Scale(g.Size))) }
	path := slices.Clone(g.Outline)
	for i, part := range path {
		path[i].Pos = transform(part.Pos)
		if part.Control != nil {
			path[i].Control = []vg.Point{transform(part.Control[0])}
		}
	}
	return path
}

// TextBox is a line of text and the bounding box of its glyph outlines.
type TextBox struct {
	Label  string
	Bounds vg.Rectangle
}

// ListTextBoxes returns the lines of text of s, in drawing order.
func (s *Scene) ListTextBoxes() []TextBox {
	var boxes []TextBox
	for _, it := range s.items {
		if it.path != nil {
			continue
		}
		infinity := vg.Length(math.Inf(1))
		box := vg.Rectangle{Min: vg.Point{X: infinity, Y: infinity}, Max: vg.Point{X: -infinity, Y: -infinity}}
		for _, g := range it.line.Glyphs {
			for _, part := range it.computeGlyphOutline(g) {
				box.Min = vg.Point{X: min(box.Min.X, part.Pos.X), Y: min(box.Min.Y, part.Pos.Y)}
				box.Max = vg.Point{X: max(box.Max.X, part.Pos.X), Y: max(box.Max.Y, part.Pos.Y)}
			}
		}
		boxes = append(boxes, TextBox{it.label, box})
	}
	return boxes
}
