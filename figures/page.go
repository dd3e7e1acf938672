package figures

import (
	"slices"
	"strings"

	"github.com/eigenlab/eigenlab/figures/internal/layout"
	"github.com/eigenlab/eigenlab/harness/chart"
)

// ReportFile is the name of the HTML report in an output directory.
const ReportFile = "report.html"

// Page is a self-contained HTML file that requires no other file, network access or script. All of its text, except
// code blocks, is in the markup of package chart.
type Page struct {
	Title    string
	Intro    string
	Filters  []Filter
	Sections []Section
	Footer   string
}

// Section is a titled part of a page. A page shows two levels of sections.
type Section struct {
	ID          string // the target of links; generated for a top-level section if empty
	Title       string
	Badge       Badge
	Tags        []Tag
	Blocks      []Block
	Subsections []Section
}

// Severity selects the colours of a badge or a callout. The text must state the same information, for readers who
// cannot distinguish the colours. Each value is a class name in page.css.
type Severity string

// The severities, in grey, green, blue, yellow and red.
const (
	SeverityNeutral Severity = ""
	SeveritySuccess Severity = "success"
	SeverityNotice  Severity = "notice"
	SeverityWarning Severity = "warning"
	SeverityError   Severity = "error"
)

// Badge is a short coloured label, such as a verdict.
type Badge struct {
	Text     string
	Severity Severity
}

// Block is an element of a section: the name of a template in page.html and the data that it is executed with.
type Block struct {
	templateName string
	data         any
}

// NewParagraph returns a paragraph. Empty text produces no output.
func NewParagraph(text string) Block { return Block{"text", text} }

// NewNote returns a paragraph in smaller type. Empty text produces no output.
func NewNote(text string) Block { return Block{"note", text} }

// NewQuotation returns plain text that is collapsed under title, and that one click selects. It is not printed.
func NewQuotation(title, text string) Block { return Block{"quotation", [2]string{title, text}} }

// NewCallout returns a highlighted paragraph, for an outcome or a warning.
func NewCallout(severity Severity, text string) Block { return Block{"callout", Badge{text, severity}} }

// NewList returns a bulleted list.
func NewList(items ...string) Block { return Block{"list", items} }

// NewCodeBlock returns preformatted text, such as a command or a config. Markup in text is not interpreted, and empty
// text produces no output.
func NewCodeBlock(text string) Block { return Block{"code", text} }

// NewDetails returns blocks that are collapsed under title until the reader expands them.
func NewDetails(title string, blocks ...Block) Block {
	return Block{"details", Section{Title: title, Blocks: blocks}}
}

// NewDefinitionList returns a definition list. termsAndDefinitions alternates terms and their definitions. A term with
// an empty definition is omitted.
func NewDefinitionList(termsAndDefinitions ...string) Block {
	pairs := slices.Collect(slices.Chunk(termsAndDefinitions, 2))
	return Block{"definitions", slices.DeleteFunc(pairs, func(pair []string) bool { return pair[1] == "" })}
}

// VerdictRow is a row of [NewVerdictTable]. Its Title links to the section whose ID is ID.
type VerdictRow struct {
	ID, Title, Statement, Summary string
	Badge                         Badge
	BadgeNote                     string
	Tags                          []Tag
}

// NewVerdictTable returns a table of statements and their badges. title may be empty.
func NewVerdictTable(title string, rows []VerdictRow) Block {
	var tags []Tag
	for _, row := range rows {
		tags = append(tags, row.Tags...)
	}
	return Block{"verdicts", struct {
		Title string
		Rows  []VerdictRow
		Tags  []Tag
	}{title, rows, tags}}
}

// Link refers to the section whose ID is ID.
type Link struct{ ID, Text string }

// Clause is text that is followed by a list of links.
type Clause struct {
	Text  string
	Links []Link
}

// NewLinkList returns a paragraph of title and links. Without links it produces no output.
func NewLinkList(title string, links ...Link) Block { return Block{"links", Clause{title, links}} }

// Finding is an entry of [NewFindingList].
type Finding struct {
	Badge   Badge
	Clauses []Clause
}

// NewFindingList returns a list with the badge of each finding beside its clauses. A finding without clauses is omitted.
func NewFindingList(findings []Finding) Block {
	return Block{"findings", slices.DeleteFunc(findings, func(f Finding) bool { return len(f.Clauses) == 0 })}
}

// maxPageRowCount is the maximum number of rows of a table on a page.
const maxPageRowCount = 200

// htmlTable is the data of the "table" template. Numeric[j] reports whether column j is right-aligned.
type htmlTable struct {
	chart.Table
	Numeric []bool
}

// NewTable returns a table, truncated to its first 200 rows.
func NewTable(table chart.Table) Block {
	table = truncateTable(table, maxPageRowCount)
	return Block{"table", htmlTable{table, findNumericColumns(table)}}
}

// NewFigure returns the chart c with its caption, followed by links that save it and a collapsed table of its points.
func NewFigure(c chart.Chart) Block {
	if c.NotesInCaption {
		c.Caption = strings.TrimSpace(c.Caption + " " + strings.Join(layout.ListNotes(c), " "))
	}
	return Block{"figure", c}
}

// WriteReport writes the page as [ReportFile], and the files of its figures.
func (p Page) WriteReport(output Output, options Options) error {
	return WriteCharts(output, p.ListCharts(), options, func() error { return p.WriteHTML(output) })
}

// WriteHTML writes the page as [ReportFile].
func (p Page) WriteHTML(output Output) error {
	data, err := p.RenderHTML()
	if err != nil {
		return err
	}
	return WriteFile(output, ReportFile, data)
}

// ListCharts returns the charts of all figures on the page, in order, for [WriteCharts].
func (p Page) ListCharts() []chart.Chart {
	var charts []chart.Chart
	var visitSection func(s Section)
	visitSection = func(s Section) {
		for _, b := range s.Blocks {
			switch data := b.data.(type) {
			case chart.Chart:
				charts = append(charts, data)
			case Section:
				visitSection(data)
			}
		}
		for _, subsection := range s.Subsections {
			visitSection(subsection)
		}
	}
	visitSection(Section{Subsections: p.Sections})
	return charts
}
