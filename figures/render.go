package figures

import (
	"bytes"
	"cmp"
	_ "embed"
	"encoding/base64"
	"fmt"
	"html"
	"html/template"
	"math"
	"slices"
	"sync"

	"github.com/eigenlab/eigenlab/figures/internal/layout"
	"github.com/eigenlab/eigenlab/figures/internal/scene"
	"github.com/eigenlab/eigenlab/harness/chart"
)

var (
	//go:embed page.html
	pageTemplate string
	//go:embed page.css
	pageStyle string

	// getTemplates returns the parsed templates. Each page clones them and binds the functions of its own renderer.
	getTemplates = sync.OnceValue(func() *template.Template {
		return template.Must(template.New("page").Funcs((&renderer{}).buildFuncMap()).Parse(pageTemplate))
	})
)

// renderer renders one page. It collects the glyphs of all figures, so that the page defines each glyph once.
type renderer struct {
	*template.Template
	glyphs  scene.GlyphSet
	filters []Filter
}

// buildFuncMap returns the functions that page.html calls.
func (r *renderer) buildFuncMap() template.FuncMap {
	return template.FuncMap{
		"renderMarkup":     renderMarkup,
		"formatPlainText":  chart.FormatPlainText,
		"getStyleSheet":    func() template.CSS { return template.CSS(pageStyle) },
		"buildPointTable":  buildPointTable,
		"renderGlyphs":     func() template.HTML { return template.HTML(r.glyphs.EncodeDefinitions()) },
		"renderFigure":     r.renderFigure,
		"listFilters":      func() []Filter { return r.filters },
		"buildFilterStyle": buildFilterStyle,
		"formatTagClasses": formatTagClasses,
		"renderBlock": func(b Block) (template.HTML, error) {
			var out bytes.Buffer
			err := r.ExecuteTemplate(&out, b.templateName, b.data)
			return template.HTML(out.String()), err
		},
	}
}

// renderedFigure is the data of the "drawing" template.
type renderedFigure struct {
	Wide, Narrow template.HTML // Narrow has one column of panels, and is empty if Wide has too
	Downloads    []download
}

// download is a file that is embedded in a link.
type download struct {
	Label, FileName string
	URL             template.URL
}

func newDownload(label, fileName, mediaType string, data []byte) download {
	return download{label, fileName, template.URL("data:" + mediaType + ";base64," + base64.StdEncoding.EncodeToString(data))}
}

func (r *renderer) renderFigure(c chart.Chart) renderedFigure {
	columnCount := layout.ChooseColumnCount(c)
	drawing := layout.ArrangeChart(c, columnCount)
	figure := renderedFigure{
		Wide:      template.HTML(drawing.EncodeInlineSVG(r.glyphs)),
		Downloads: []download{newDownload("Save the figure (SVG)", c.Name+".svg", "image/svg+xml", drawing.EncodeSVG())},
	}
	if columnCount > 1 {
		c.Width, c.Height = 0, 0
		figure.Narrow = template.HTML(layout.ArrangeChart(c, 1).EncodeInlineSVG(r.glyphs))
	}
	if c.Diagram == nil {
		figure.Downloads = append(figure.Downloads, newDownload("Save its numbers (CSV)", c.Name+".csv", "text/csv", encodePoints(c)))
	}
	return figure
}

// maxUnwrappedCellBytes is the length above which the text of a table cell may wrap.
const maxUnwrappedCellBytes = 40

// RenderRow returns the cells of the row with the given index, or of the header for −1. Each cell carries the name of its column, for
// narrow screens. A template for the cells would take most of the time that is spent on a report.
func (t htmlTable) RenderRow(index int) template.HTML {
	tag, row := "th", t.Columns
	if index >= 0 {
		tag, row = "td", t.Rows[index]
	}
	var out bytes.Buffer
	for j, cell := range row {
		out.WriteString("<" + tag)
		if index >= 0 {
			out.WriteString(` data-label="` + html.EscapeString(chart.FormatPlainText(t.Columns[j])) + `"`)
		}
		if t.Numeric[j] {
			out.WriteString(` class="n"`)
		} else if len(cell) > maxUnwrappedCellBytes {
			out.WriteString(` class="long"`)
		}
		content := string(renderMarkup(cell))
		if t.BoldCells[[2]int{index, j}] {
			content = "<b>" + content + "</b>"
		}
		out.WriteString(">" + content + "</" + tag + ">")
	}
	return template.HTML(out.String())
}

// RenderHTML returns the content of the page's HTML file.
func (p Page) RenderHTML() ([]byte, error) {
	p.Sections = slices.Clone(p.Sections)
	for i := range p.Sections {
		p.Sections[i].ID = cmp.Or(p.Sections[i].ID, fmt.Sprint("section-", i+1))
	}
	r := &renderer{Template: template.Must(getTemplates().Clone()), glyphs: scene.GlyphSet{}, filters: p.Filters}
	var file bytes.Buffer
	err := r.Funcs(r.buildFuncMap()).Execute(&file, p)
	return file.Bytes(), err
}

// buildPointTable returns a collapsed table of the points of c, rounded to pointTableDigits significant digits, or nil
// if c has no points.
func buildPointTable(c chart.Chart) []Block {
	const pointTableDigits = 5
	table := tabulatePoints(c, func(x float64) string {
		if math.IsNaN(x) {
			return ""
		}
		return chart.FormatNumber(x, pointTableDigits)
	})
	table.DropEmptyColumns()
	rowCount := len(table.Rows)
	if rowCount == 0 {
		return nil
	}
	if rowCount > maxPageRowCount {
		// Evenly spaced rows cover every series, whereas the first rows would cover only the first series.
		stride := (rowCount + maxPageRowCount - 1) / maxPageRowCount
		var rows [][]string
		for chunk := range slices.Chunk(table.Rows, stride) {
			rows = append(rows, chunk[0])
		}
		table.Rows = rows
		table.Note = fmt.Sprintf("One row in %d is shown; %s/%s.csv has all %d.", stride, FigureDirectory, c.Name, rowCount)
	}
	return []Block{NewDetails("Plotted numbers", NewTable(table))}
}
