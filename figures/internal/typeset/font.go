// Package typeset converts labels to positioned glyphs, so that every output format renders the same text.
package typeset

import (
	"sync"

	"codeberg.org/go-fonts/dejavu/dejavusans"
	"codeberg.org/go-fonts/liberation/liberationsansregular"
	"golang.org/x/image/font"
	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
	"gonum.org/v1/plot/vg"
)

// ListFontFiles returns the TrueType files in the order in which they are searched for a character. The second provides
// the mathematical symbols.
func ListFontFiles() [][]byte { return [][]byte{liberationsansregular.TTF, dejavusans.TTF} }

// Glyph is the outline and the metrics of a character, at font size 1.
type Glyph struct {
	Rune      rune
	FontIndex int // index into the result of ListFontFiles
	Advance   vg.Length
	Bounds    vg.Rectangle
	Outline   vg.Path
}

var (
	getParsedFonts = sync.OnceValue(func() (fonts []*sfnt.Font) {
		for _, file := range ListFontFiles() {
			f, err := sfnt.Parse(file)
			if err != nil {
				panic(err)
			}
			fonts = append(fonts, f)
		}
		return fonts
	})
	glyphCache sync.Map // rune → *Glyph
)

// LookupGlyph returns the glyph of r, or nil if no font has one. It is safe for concurrent use.
func LookupGlyph(r rune) *Glyph {
	glyph, ok := glyphCache.Load(r)
	if !ok {
		glyph, _ = glyphCache.LoadOrStore(r, loadGlyph(r))
	}
	return glyph.(*Glyph)
}

// loadGlyph reads the glyph of r from the first font that has one, or returns nil.
func loadGlyph(r rune) *Glyph {
	const pixelsPerEm = 2048 << 6 // 2048 in 26.6 fixed point
	var buffer sfnt.Buffer
	for fontIndex, f := range getParsedFonts() {
		glyphIndex, err := f.GlyphIndex(&buffer, r)
		if err != nil || glyphIndex == 0 {
			continue
		}
		advance, _ := f.GlyphAdvance(&buffer, glyphIndex, pixelsPerEm, font.HintingNone)
		segments, err := f.LoadGlyph(&buffer, glyphIndex, pixelsPerEm, nil)
		if err != nil {
			continue
		}
		convertPoint := func(p fixed.Point26_6) vg.Point {
			return vg.Point{X: vg.Length(p.X) / pixelsPerEm, Y: vg.Length(-p.Y) / pixelsPerEm}
		}
		bounds := segments.Bounds()
		// The y axis of sfnt points down, and that of vg points up.
		bounds.Min.Y, bounds.Max.Y = bounds.Max.Y, bounds.Min.Y
		glyph := &Glyph{
			Rune: r, FontIndex: fontIndex, Advance: vg.Length(advance) / pixelsPerEm,
			Bounds: vg.Rectangle{Min: convertPoint(bounds.Min), Max: convertPoint(bounds.Max)},
		}
		for _, segment := range segments {
			switch segment.Op {
			case sfnt.SegmentOpMoveTo:
				glyph.Outline.Move(convertPoint(segment.Args[0]))
			case sfnt.SegmentOpLineTo:
				glyph.Outline.Line(convertPoint(segment.Args[0]))
			default: // TrueType outlines have only quadratic curves
				glyph.Outline.QuadTo(convertPoint(segment.Args[0]), convertPoint(segment.Args[1]))
			}
		}
		return glyph
	}
	return nil
}
