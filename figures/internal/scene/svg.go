package scene

import (
	"bytes"
	"fmt"
	"html"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"gonum.org/v1/plot/vg"

	"github.com/eigenlab/eigenlab/figures/internal/typeset"
	"github.com/eigenlab/eigenlab/harness/chart"
)

// GlyphSet is the set of characters whose glyphs some SVG elements refer to. Text is drawn from outlines, so its
// appearance does not depend on installed fonts. Each line also has its text in an aria-label attribute, for searches
// and screen readers.
type GlyphSet map[rune]bool

// glyphUnitsPerEm is the font size at which glyphs are defined. Their coordinates are rounded to integers.
const glyphUnitsPerEm = 1000

const (
	// stepsPerPoint sets the precision of scene coordinates in SVG to 0.01 pt.
	stepsPerPoint = 100
	// inlinePixelsPerPoint is the scale of a figure on an HTML page.
	inlinePixelsPerPoint = 1.6
)

// EncodeDefinitions returns the SVG defs element that defines the glyphs of g.
func (g GlyphSet) EncodeDefinitions() []byte {
	b := []byte("<defs>")
	for _, r := range slices.Sorted(maps.Keys(g)) {
		b = fmt.Appendf(b, `<path id="g%x" d="`, r)
		b = append(appendPath(b, typeset.LookupGlyph(r).Outline, glyphUnitsPerEm, 0, 1), `"/>`...)
	}
	return append(b, "</defs>\n"...)
}

// FormatSVGMarker returns the prefix of the SVG file of the scene named name, by which stale figures are identified.
func FormatSVGMarker(name string) string {
	return `<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" data-eigenlab="` + escapeXML(name) + `"`
}

// EncodeSVG returns s as a self-contained SVG file.
func (s *Scene) EncodeSVG() []byte {
	glyphs := GlyphSet{}
	body := s.encodeSVGBody(glyphs, "xlink:href")
	header := fmt.Sprintf(`%s width="%[2]spt" height="%[3]spt" viewBox="0 0 %[2]s %[3]s" role="img">`+"\n<title>%s</title>\n",
		FormatSVGMarker(s.Name), formatLength(s.Width), formatLength(s.Height), escapeXML(chart.FormatPlainText(s.Title)))
	return slices.Concat([]byte(header), glyphs.EncodeDefinitions(), body, []byte("</svg>\n"))
}

// EncodeInlineSVG returns s as an svg element for an HTML page. It adds the characters that it uses to glyphs, and the
// page must include their definitions.
func (s *Scene) EncodeInlineSVG(glyphs GlyphSet) string {
	return fmt.Sprintf(`<svg width="%s" viewBox="0 0 %s %s" role="img" aria-label="%s">%s</svg>`,
		formatLength(inlinePixelsPerPoint*s.Width), formatLength(s.Width), formatLength(s.Height),
		escapeXML(chart.FormatPlainText(s.Title)), s.encodeSVGBody(glyphs, "href"))
}

// encodeSVGBody returns the elements that draw s, and adds the characters that they use to glyphs. hrefAttribute is the
// name of the attribute that refers to a glyph's definition.
func (s *Scene) encodeSVGBody(glyphs GlyphSet, hrefAttribute string) []byte {
	var b bytes.Buffer
	b.WriteString(`<rect width="100%" height="100%" fill="#fff"/><g stroke-linejoin="round">` + "\n")
	for i := range s.items {
		it := &s.items[i]
		if it.path == nil {
			s.writeSVGText(&b, it, glyphs, hrefAttribute)
			continue
		}
		b.WriteString(`<path d="`)
		b.Write(appendPath(b.AvailableBuffer(), it.path, 1, s.Height, stepsPerPoint))
		b.WriteString(`"` + it.formatSVGAttributes() + "/>\n")
	}
	b.WriteString("</g>")
	return b.Bytes()
}

// formatSVGAttributes returns the fill or stroke attributes of p, with a leading space.
func (p paintStyle) formatSVGAttributes() string {
	paint := fmt.Sprintf(`"#%02x%02x%02x"`, p.color.R, p.color.G, p.color.B)
	if p.color.A < 255 {
		paint += fmt.Sprintf(` opacity="%.2f"`, float64(p.color.A)/255)
	}
	if p.strokeWidth == 0 {
		return " fill=" + paint
	}
	paint = ` fill="none" stroke=` + paint + ` stroke-width="` + formatLength(p.strokeWidth) + `"`
	if len(p.dashes) > 0 {
		dashes := make([]string, len(p.dashes))
		for i, dash := range p.dashes {
			dashes[i] = formatLength(dash)
		}
		paint += ` stroke-dasharray="` + strings.Join(dashes, " ") + `"`
	}
	return paint
}

func (s *Scene) writeSVGText(b *bytes.Buffer, it *item, glyphs GlyphSet, hrefAttribute string) {
	size := it.line.Glyphs[0].Size
	rotation := ""
	if it.rotated {
		rotation = "rotate(-90)"
	}
	fmt.Fprintf(b, `<g aria-label="%s"%s transform="translate(%s %s)%sscale(%.4g)">`,
		escapeXML(chart.FormatPlainText(it.label)), it.formatSVGAttributes(),
		formatLength(it.origin.X), formatLength(s.Height-it.origin.Y), rotation, size/glyphUnitsPerEm)
	for _, g := range it.line.Glyphs {
		if len(g.Outline) == 0 {
			continue
		}
		glyphs[g.Rune] = true
		x, y := int(math.Round(float64(g.Origin.X*glyphUnitsPerEm/size))), int(math.Round(float64(-g.Origin.Y*glyphUnitsPerEm/size)))
		if g.Size == size && y == 0 {
			fmt.Fprintf(b, `<use %s="#g%x" x="%d"/>`, hrefAttribute, g.Rune, x)
		} else {
			fmt.Fprintf(b, `<use %s="#g%x" transform="translate(%d %d)scale(%.3g)"/>`, hrefAttribute, g.Rune, x, y, g.Size/size)
		}
	}
	b.WriteString("</g>\n")
}

// appendPath appends path to b as SVG path data. It maps each point (x, y) to (scale·x, top − scale·y), and rounds the
// coordinates to multiples of 1/stepsPerUnit.
func appendPath(b []byte, path vg.Path, scale, top vg.Length, stepsPerUnit float64) []byte {
	appendPoint := func(prefix byte, p vg.Point) {
		b = appendLength(append(b, prefix), p.X*scale, stepsPerUnit)
		b = appendLength(append(b, ' '), top-p.Y*scale, stepsPerUnit)
	}
	for _, part := range path {
		switch part.Type {
		case vg.MoveComp:
			appendPoint('M', part.Pos)
		case vg.LineComp:
			appendPoint('L', part.Pos)
		case vg.CurveComp:
			appendPoint('Q', part.Control[0])
			appendPoint(' ', part.Pos)
		default:
			b = append(b, 'Z')
		}
	}
	return b
}

func appendLength(b []byte, x vg.Length, stepsPerUnit float64) []byte {
	return strconv.AppendFloat(b, math.Round(float64(x)*stepsPerUnit)/stepsPerUnit, 'f', -1, 64)
}

func formatLength(x vg.Length) string { return string(appendLength(nil, x, stepsPerPoint)) }

// escapeXML escapes text for XML. It replaces control characters, most of which XML cannot represent, with spaces.
func escapeXML(text string) string {
	return html.EscapeString(strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || r == 0xFFFE || r == 0xFFFF {
			return ' '
		}
		return r
	}, text))
}
