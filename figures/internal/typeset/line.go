package typeset

import (
	"fmt"
	"unicode"

	"gonum.org/v1/plot/vg"

	"github.com/eigenlab/eigenlab/harness/chart"
)

// The extent of a line above and below its baseline, and the distance between baselines, as fractions of the font
// size. They include accents, superscripts and subscripts.
const (
	Ascent  = 0.98
	Descent = 0.3
	Leading = Ascent + Descent
)

// Sizes and offsets of superscripts, subscripts and accents, as fractions of the font size.
const (
	scriptScale     = 0.72
	superscriptRise = 0.38
	subscriptDrop   = 0.17
	accentGap       = 0.05 // between a glyph and an accent above it
	// A combining mark whose outline starts above this height belongs above its base glyph.
	upperAccentMinHeight = 0.3
)

// minScriptSize, in points, is just above the limit that journals set for any text.
const minScriptSize = 6.1

// PositionedGlyph is a glyph at font size Size, with its Origin relative to the start of the baseline.
type PositionedGlyph struct {
	*Glyph
	Origin vg.Point
	Size   vg.Length
}

// Line is a label that is laid out on one line.
type Line struct {
	Glyphs []PositionedGlyph
	Width  vg.Length
}

// LayOutLine lays out label, which is in the markup of package chart, at the given font size. A character without a
// glyph is replaced by its code point, such as [U+4E2D].
func LayOutLine(label string, size vg.Length) Line {
	var line Line
	line.appendSpans(chart.ParseMarkup(label), size, 0)
	return line
}

// appendSpans appends spans to l at the given font size, with their baseline at height baseline.
func (l *Line) appendSpans(spans []chart.Span, size, baseline vg.Length) {
	var scriptStart vg.Length // x coordinate of the previous superscript or subscript
	for i, span := range spans {
		if span.Children == nil {
			l.appendText(span.Text, size, baseline)
			continue
		}
		previousWidth := l.Width
		if i > 0 && spans[i-1].Children != nil && spans[i-1].IsSuperscript != span.IsSuperscript {
			l.Width = scriptStart // stacks an adjacent superscript and subscript
		}
		scriptStart = l.Width
		scriptSize := max(scriptScale*size, min(minScriptSize, size))
		if span.IsSuperscript {
			l.appendSpans(span.Children, scriptSize, baseline+superscriptRise*size)
		} else {
			l.appendSpans(span.Children, scriptSize, baseline-subscriptDrop*size)
		}
		l.Width = max(l.Width, previousWidth)
	}
}

// appendText appends the glyphs of text, which has no markup. Whitespace and control characters become spaces.
func (l *Line) appendText(text string, size, baseline vg.Length) {
	for _, r := range text {
		if unicode.IsSpace(r) || unicode.IsControl(r) {
			r = ' '
		}
		switch g := LookupGlyph(r); {
		case g == nil:
			l.appendText(fmt.Sprintf("[%U]", r), size, baseline)
		case unicode.Is(unicode.Mn, r) && len(l.Glyphs) > 0:
			l.appendAccent(g)
		default:
			l.Glyphs = append(l.Glyphs, PositionedGlyph{g, vg.Point{X: l.Width, Y: baseline}, size})
			l.Width += g.Advance * size
		}
	}
}

// appendAccent centres the combining mark on the last glyph of l. A mark that belongs above the glyph is moved to
// accentGap above it.
func (l *Line) appendAccent(mark *Glyph) {
	base := l.Glyphs[len(l.Glyphs)-1]
	shift := vg.Point{X: (base.Bounds.Min.X + base.Bounds.Max.X - mark.Bounds.Min.X - mark.Bounds.Max.X) / 2}
	if mark.Bounds.Min.Y > upperAccentMinHeight {
		shift.Y = base.Bounds.Max.Y + accentGap - mark.Bounds.Min.Y
	}
	l.Glyphs = append(l.Glyphs, PositionedGlyph{mark, base.Origin.Add(shift.Scale(base.Size)), base.Size})
}
