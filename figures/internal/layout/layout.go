// Package layout converts a chart to a scene. It stacks the title, the panels, the legend and the notes vertically, so
// that they do not overlap.
package layout

import (
	"cmp"
	"fmt"
	"image/color"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/eigenlab/eigenlab/figures/internal/scene"
	"github.com/eigenlab/eigenlab/figures/internal/typeset"
	"github.com/eigenlab/eigenlab/harness/chart"
	"github.com/eigenlab/eigenlab/internal/humanize"
)

// Font sizes, in points.
const (
	titleSize vg.Length = 10.5
	labelSize vg.Length = 9
	tickSize  vg.Length = 8
	noteSize  vg.Length = 7.5
)

// Lengths, in points.
const (
	singleColumnWidth = 340 // 12 cm
	pageWidth         = 510 // 18 cm, the text width of a journal page
	margin            = 6   // around the figure
	gutter            = 10  // between panels
	titleGap          = 4   // below the figure's title
	panelTitleGap     = 2   // below a panel's title
)

// Horizontal alignments, as the fraction of the text's width that precedes its anchor.
const (
	alignLeft   = 0
	alignCenter = 0.5
)

// Limits on the number of lines of wrapped text.
const (
	maxParagraphLineCount = 12 // the figure's title, and its notes
	maxLabelLineCount     = 3  // a panel title, an axis label or a legend entry
	maxCategoryLineCount  = 2
)

// ChooseColumnCount returns the number of panels in each row of a printed figure of c.
func ChooseColumnCount(c chart.Chart) int {
	const (
		maxNarrowCategoryCount = 3 // a panel with more categories needs half of the page width
		minAutomaticPanelWidth = 150
	)
	hasManyCategories := slices.ContainsFunc(c.Panels, func(p chart.Panel) bool {
		return len(p.X.Categories) > maxNarrowCategoryCount
	})
	count := 3
	switch panelCount := len(c.Panels); {
	case c.ColumnCount > 0 || panelCount <= 1:
		return max(min(c.ColumnCount, panelCount), 1)
	case panelCount == 2 || panelCount == 4 || hasManyCategories:
		count = 2
	}
	return max(min(count, int(cmp.Or(c.Width, pageWidth)/minAutomaticPanelWidth)), 1)
}

// ArrangeChart returns the scene of c, with columnCount panels in each row.
func ArrangeChart(c chart.Chart, columnCount int) *scene.Scene {
	s := &scene.Scene{Name: c.Name, Title: cmp.Or(c.Title, c.Name), Width: singleColumnWidth}
	switch {
	case c.Diagram != nil:
		s.Width = vg.Length(c.Diagram.Width) + 2*margin
	case c.Width > 0:
		s.Width = vg.Length(c.Width)
	case columnCount > 1:
		s.Width = pageWidth
	}
	if c.NotesInCaption {
		c.Notes = nil
	} else {
		c.Notes = ListNotes(c)
	}
	styles, sharedEntries, panelEntries := assignStyles(c.Panels)
	title := layOutParagraph(s, c.Title, titleSize, foregroundColor, alignCenter, titleGap)
	legend := layOutLegend(s, sharedEntries, s.Width-2*margin)
	notes := layOutParagraph(s, strings.Join(c.Notes, " "), noteSize, secondaryColor, alignLeft, 0)
	otherHeight := 2*margin + title.height + legend.height + notes.height
	var body block
	if c.Diagram != nil {
		body = layOutDiagram(s, c.Diagram)
	} else if len(c.Panels) > 0 {
		grid := grid{scene: s, sources: c.Panels, styles: styles, entries: panelEntries, columnCount: columnCount}
		body = grid.layOutPanels(vg.Length(c.Height)-otherHeight, c.Height > 0)
	}
	s.Height = otherHeight + body.height
	if c.Height == 0 {
		s.Height = vg.Length(int(s.Height + 1))
	}
	remaining := draw.Crop(newCanvas(s), margin, -margin, margin, -margin)
	for _, b := range []block{title, body, legend, notes} {
		remaining.Min.Y = remaining.Max.Y - b.height
		if b.height > 0 {
			b.draw(remaining)
		}
		remaining.Max.Y -= b.height
	}
	return s
}

// block is a horizontal strip of a figure. Its height is known before the figure's height is, and draw is called
// afterwards with its area.
type block struct {
	height vg.Length
	draw   func(c draw.Canvas)
}

func newCanvas(s *scene.Scene) draw.Canvas { return draw.NewCanvas(s, s.Width, s.Height) }

// computeTextHeight returns the height of count lines of text at the given font size.
func computeTextHeight(count int, size vg.Length) vg.Length {
	return vg.Length(count) * typeset.Leading * size
}

// drawTextLines adds the lines of text to s, starting at top. align is the fraction of each line's width that is left
// of x.
func drawTextLines(s *scene.Scene, text []string, size vg.Length, textColor color.Color, x, top vg.Length, align float64) {
	for i, line := range text {
		s.AddText(line, size, textColor, vg.Point{X: x, Y: top - typeset.Ascent*size - computeTextHeight(i, size)}, align, false)
	}
}

// layOutParagraph returns the block that draws text, wrapped to the width of s. bottomMargin is added to its height
// unless text is empty.
func layOutParagraph(
	s *scene.Scene, text string, size vg.Length, textColor color.Color, align float64, bottomMargin vg.Length,
) block {
	wrapped := typeset.WrapLabel(text, size, s.Width-2*margin, maxParagraphLineCount)
	if len(wrapped) == 0 {
		bottomMargin = 0
	}
	return block{computeTextHeight(len(wrapped), size) + bottomMargin, func(c draw.Canvas) {
		drawTextLines(s, wrapped, size, textColor, c.X(align), c.Max.Y, align)
	}}
}

// ListNotes returns the notes of c as sentences, with one on the points that its axes omit.
func ListNotes(c chart.Chart) []string {
	notes := slices.Concat(c.Notes, describeOmittedPoints(c.Panels))
	for i, note := range notes {
		if last, _ := utf8.DecodeLastRuneInString(note); unicode.IsLetter(last) || unicode.IsDigit(last) {
			notes[i] += "."
		}
	}
	return notes
}

// describeOmittedPoints returns a note with the number of nonpositive points that logarithmic axes cannot show and the
// labels of their series, or nil if there are no such points.
func describeOmittedPoints(panels []chart.Panel) []string {
	const maxLabelCount = 3
	var labels []string
	total := 0
	for _, p := range panels {
		for _, s := range p.Series {
			count := seriesPlotter{x: scale{Axis: p.X}, y: scale{Axis: p.Y}}.countOmittedPoints(s)
			total += count
			if count > 0 && s.Label != "" && !slices.Contains(labels, s.Label) {
				labels = append(labels, s.Label)
			}
		}
	}
	if total == 0 {
		return nil
	}
	if len(labels) > maxLabelCount {
		labels = append(labels[:maxLabelCount], "others")
	}
	labelList := ""
	if len(labels) > 0 {
		labelList = " (" + strings.Join(labels, "; ") + ")"
	}
	pointCount := humanize.FormatCount(total, "point")
	return []string{fmt.Sprintf("Left out of the logarithmic axis: %s at or below zero%s.", pointCount, labelList)}
}

func fillAndStrokePath(c draw.Canvas, path vg.Path, fill color.Color, edge draw.LineStyle) {
	c.SetColor(fill)
	c.Fill(path)
	c.SetLineStyle(edge)
	c.Stroke(path)
}
