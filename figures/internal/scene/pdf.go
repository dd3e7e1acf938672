package scene

import (
	"bytes"
	"strconv"
	"time"
	"unicode"

	"codeberg.org/go-pdf/fpdf"
	"gonum.org/v1/plot/vg"

	"github.com/eigenlab/eigenlab/figures/internal/typeset"
	"github.com/eigenlab/eigenlab/harness/chart"
)

// EncodePDF returns s as a PDF file, with searchable text in embedded subsets of the fonts. It does not use the PDF
// canvas of gonum/plot, which supports only Windows-1252 and therefore no Greek letters.
func (s *Scene) EncodePDF() ([]byte, error) {
	document := fpdf.NewCustom(&fpdf.InitType{
		UnitStr: "pt", Size: fpdf.SizeType{Wd: float64(s.Width), Ht: float64(s.Height)},
	})
	// Fixed dates and a sorted catalogue make the file reproducible.
	document.SetCreationDate(time.Unix(0, 0).UTC())
	document.SetModificationDate(time.Unix(0, 0).UTC())
	document.SetCatalogSort(true)
	document.SetTitle(chart.FormatPlainText(s.Title), true)
	document.AddPage()
	document.SetLineJoinStyle("round")
	page := pdfPage{Fpdf: document, height: s.Height, embeddedFonts: map[int]bool{}}
	for i := range s.items {
		if it := &s.items[i]; it.path != nil {
			page.drawPath(it.paintStyle, it.path)
		} else {
			page.drawText(it)
		}
	}
	var file bytes.Buffer
	err := document.Output(&file)
	return file.Bytes(), err
}

// pdfPage draws items on the single page of a document. embeddedFonts is the set of font indices that the document
// contains.
type pdfPage struct {
	*fpdf.Fpdf
	height        vg.Length
	embeddedFonts map[int]bool
}

// convertPoint converts point to fpdf's coordinates, whose origin is at the top left.
func (p pdfPage) convertPoint(point vg.Point) (x, y float64) {
	return float64(point.X), float64(p.height - point.Y)
}

func (p pdfPage) setStyle(style paintStyle) {
	if alpha, _ := p.GetAlpha(); alpha != float64(style.color.A)/255 {
		p.SetAlpha(float64(style.color.A)/255, "Normal")
	}
	r, g, b := int(style.color.R), int(style.color.G), int(style.color.B)
	if style.strokeWidth == 0 {
		p.SetFillColor(r, g, b)
		p.SetTextColor(r, g, b)
		return
	}
	dashes := make([]float64, len(style.dashes))
	for i, dash := range style.dashes {
		dashes[i] = float64(dash)
	}
	p.SetDrawColor(r, g, b)
	p.SetLineWidth(float64(style.strokeWidth))
	p.SetDashPattern(dashes, 0)
}

func (p pdfPage) drawPath(style paintStyle, path vg.Path) {
	p.setStyle(style)
	var previous vg.Point
	for _, part := range path {
		x, y := p.convertPoint(part.Pos)
		switch part.Type {
		case vg.MoveComp:
			p.MoveTo(x, y)
		case vg.LineComp:
			p.LineTo(x, y)
		case vg.CurveComp: // PDF has only cubic curves, so the degree of the quadratic curve is raised
			control := part.Control[0].Scale(2)
			x0, y0 := p.convertPoint(previous.Add(control).Scale(1.0 / 3))
			x1, y1 := p.convertPoint(part.Pos.Add(control).Scale(1.0 / 3))
			p.CurveBezierCubicTo(x0, y0, x1, y1, x, y)
		default:
			p.ClosePath()
		}
		previous = part.Pos
	}
	if style.strokeWidth == 0 {
		p.DrawPath("F")
	} else {
		p.DrawPath("D")
	}
}

// drawText draws a line of text, with one text operator for each run of glyphs that share a font, size and baseline.
func (p pdfPage) drawText(it *item) {
	p.setStyle(it.paintStyle)
	for glyphs := it.line.Glyphs; len(glyphs) > 0; {
		first := glyphs[0]
		if isDrawnAsPath(first) {
			p.drawPath(it.paintStyle, it.computeGlyphOutline(first))
			glyphs = glyphs[1:]
			continue
		}
		run := string(first.Rune)
		count := 1
		for ; count < len(glyphs) && continuesRun(glyphs[count-1], glyphs[count]); count++ {
			run += string(glyphs[count].Rune)
		}
		glyphs = glyphs[count:]
		family := "font" + strconv.Itoa(first.FontIndex)
		if !p.embeddedFonts[first.FontIndex] {
			p.embeddedFonts[first.FontIndex] = true
			p.AddUTF8FontFromBytes(family, "", bytes.Clone(typeset.ListFontFiles()[first.FontIndex])) // fpdf modifies the slice
		}
		p.SetFont(family, "", float64(first.Size))
		x, y := p.convertPoint(it.transformPoint(first.Origin))
		if it.rotated {
			p.TransformBegin()
			p.TransformRotate(90, x, y)
		}
		p.Text(x, y, run)
		if it.rotated {
			p.TransformEnd()
		}
	}
}

// isDrawnAsPath reports whether g is drawn as an outline instead of as text. fpdf supports no code point above U+FFFF,
// and gives combining marks a nonzero advance width.
func isDrawnAsPath(g typeset.PositionedGlyph) bool {
	return g.Rune > 0xFFFF || unicode.Is(unicode.Mn, g.Rune)
}

// continuesRun reports whether glyph b can be drawn by the same text operator as the preceding glyph a.
func continuesRun(a, b typeset.PositionedGlyph) bool {
	return !isDrawnAsPath(b) && a.FontIndex == b.FontIndex && a.Size == b.Size && a.Origin.Y == b.Origin.Y
}
