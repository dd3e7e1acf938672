package report

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/eigenlab/eigenlab/figures"
	"github.com/eigenlab/eigenlab/harness"
	"github.com/eigenlab/eigenlab/harness/chart"
	"github.com/eigenlab/eigenlab/harness/claim"
	"github.com/eigenlab/eigenlab/harness/internal/compare"
	"github.com/eigenlab/eigenlab/harness/summary"
)

// Report is the input of a report on one or more papers.
type Report struct {
	Title  string
	Papers []Paper
	// Only, if it is not empty, names the figures whose files are written.
	Only []string
}

// Paper contains the results on one paper.
type Paper struct {
	Citation, Version, Caveat string
	// Directory is the name of the directory of a user's paper, and is empty for an embedded one.
	Directory string
	// Studies are identified by their plans' names. In a user's paper, one that declares no figure has automatic ones.
	Studies []*summary.Results
	// Verdicts are the evaluated claims, which are reported in this order. ClaimCount also counts the omitted ones.
	Verdicts   []claim.Result
	ClaimCount int
	// Diagrams are the figures that belong to no study.
	Diagrams []chart.Chart
	// FormatCommand returns the command that regenerates the figure or the study called name. study is nil for a diagram.
	FormatCommand func(name string, study *summary.Results) string
}

// ListVerdicts returns the verdicts of all papers.
func (r Report) ListVerdicts() []claim.Result {
	var verdicts []claim.Result
	for _, paper := range r.Papers {
		verdicts = append(verdicts, paper.Verdicts...)
	}
	return verdicts
}

// WriteReport writes the figures, the Markdown and LaTeX tables, claims.json and report.html.
func (r Report) WriteReport(output figures.Output, options figures.Options) error {
	var studies []*summary.Results
	var methods []string
	for _, paper := range r.Papers {
		studies = append(studies, paper.Studies...)
		for _, study := range paper.Studies {
			methods = append(methods, study.Plan.ListMethodNames()...)
		}
	}
	parts := buildManuscriptParts(studies...)
	page, tables := r.buildPage(parts)
	chart.ShareMethodStyles(page.ListCharts(), methods)
	charts := slices.DeleteFunc(page.ListCharts(), func(c chart.Chart) bool { return len(r.Only) > 0 && !slices.Contains(r.Only, c.Name) })
	return cmp.Or(
		figures.WriteCharts(output, charts, options, func() error { return page.WriteHTML(output) }),
		figures.WriteFile(output, claimsFile, encodeClaims(r.ListVerdicts())),
		parts.writeFiles(output),
		figures.WriteTables(output, figures.TableDirectory, parts.removeReplacedTables(tables)),
	)
}

// buildPage returns the page and the tables to export as Markdown and LaTeX.
func (r Report) buildPage(parts manuscriptParts) (figures.Page, []chart.Table) {
	view := newVerdictView(r.ListVerdicts())
	page := figures.Page{Title: r.Title, Filters: view.listFilters()}
	var tables []chart.Table
	conclusions := figures.Section{ID: "conclusions", Title: "Conclusions"}
	figureSection := figures.Section{ID: "figures", Title: "Figures"}
	studiesSection := figures.Section{ID: "studies", Title: "Studies"}
	var studyNames []string
	// The figures' sections are built before the claims' sections, which link only to charts in chartNames.
	chartNames := chartNameSet{}
	for i, paper := range r.Papers {
		if len(paper.Verdicts) > 0 {
			conclusions.Subsections = append(conclusions.Subsections, paper.buildConclusion(fmt.Sprint("conclusion-", i+1)))
		}
		sections, index := paper.buildFigureSections(chartNames)
		figureSection.Blocks = append(figureSection.Blocks, index)
		figureSection.Subsections = append(figureSection.Subsections, sections...)
		for _, study := range paper.Studies {
			section, studyTables := paper.buildStudySection(study)
			studiesSection.Subsections = append(studiesSection.Subsections, section)
			tables = append(tables, studyTables...)
			studyNames = append(studyNames, study.Plan.Name)
			page.Footer = cmp.Or(page.Footer, formatFooter(study))
		}
	}
	sections := []figures.Section{conclusions}
	if len(view.results) > 0 {
		sections = append(sections, view.buildOverview())
		tables = append(tables, buildVerdictTable(view.results))
	}
	sections = slices.Concat(sections, []figures.Section{figureSection}, parts.buildSections(), view.buildClaimSections(chartNames, studyNames), []figures.Section{studiesSection})
	page.Sections = slices.DeleteFunc(sections, func(s figures.Section) bool { return s.Subsections == nil && s.ID != verdictsID && s.ID != tablesID })
	return page, tables
}

// getShortName returns the part of the citation before its first comma, which names the authors.
func (p Paper) getShortName() string {
	authors, _, _ := strings.Cut(p.Citation, ", ")
	return authors
}

// buildFigureSections returns a section for each diagram and each figure that the studies' configs describe, and a block
// of links to them. The figures that the paper numbers, with names such as "paper-4a", come first and in order.
func (p Paper) buildFigureSections(chartNames chartNameSet) (sections []figures.Section, index figures.Block) {
	type entry struct {
		chart       chart.Chart
		study       *summary.Results
		commandName string // selects the figure in the paper's command
	}
	var entries []entry
	for _, c := range chartNames.removeDuplicateCharts(p.Diagrams) {
		entries = append(entries, entry{chart: c, commandName: c.Name})
	}
	for _, study := range p.Studies {
		if study.Plan.Figures == nil && p.Directory == "" {
			continue
		}
		for _, c := range chart.BuildSweepCharts(study) {
			commandName := c.Name
			if study.Plan.Figures == nil || p.isSharedFigureName(c.Name) {
				c.Name, commandName = chart.FormatFileName(study.Plan.Name+"-"+c.Name), study.Plan.Name
			}
			for _, c := range chartNames.removeDuplicateCharts([]chart.Chart{c}) {
				entries = append(entries, entry{c, study, commandName})
			}
		}
	}
	slices.SortStableFunc(entries, func(a, b entry) int { return compareFigureNames(a.chart.Name, b.chart.Name) })
	var links []figures.Link
	for _, e := range entries {
		link := figures.Link{ID: figureIDPrefix + e.chart.Name, Text: e.chart.Name}
		section := figures.Section{ID: link.ID, Title: e.chart.Name, Blocks: []figures.Block{
			figures.NewFigure(e.chart), figures.NewCodeBlock(p.FormatCommand(e.commandName, e.study)),
		}}
		if number := getFigureNumber(e.chart.Name); number != "" && p.Directory == "" {
			link.Text = "Figure " + number
			section.Title = link.Text + " of " + p.getShortName()
		}
		if e.study != nil {
			section.Blocks = append(section.Blocks, figures.NewLinkList("Replicates and config:", listLinks(studyIDPrefix, e.study.Plan.Name)...))
		}
		section.Blocks = append(section.Blocks, figures.NewLinkList("Back to the", figures.Link{ID: "figures", Text: "list of figures"}))
		sections = append(sections, section)
		links = append(links, link)
	}
	return sections, figures.NewLinkList(p.getShortName()+":", links...)
}

// isSharedFigureName reports whether several studies declare a figure called name.
func (p Paper) isSharedFigureName(name string) bool {
	count := 0
	for _, study := range p.Studies {
		if slices.ContainsFunc(study.Plan.Figures, func(spec harness.FigureSpec) bool { return strings.EqualFold(spec.Name, name) }) {
			count++
		}
	}
	return count > 1
}

// buildStudySection returns the section with the description, warnings and provenance of study. If study compares
// methods over several replicates, the section includes their ranking, which is also returned for export.
func (p Paper) buildStudySection(study *summary.Results) (figures.Section, []chart.Table) {
	plan := study.Plan
	section := figures.Section{ID: studyIDPrefix + plan.Name, Title: plan.Name, Blocks: slices.Concat(
		[]figures.Block{figures.NewParagraph(plan.Description)},
		buildWarnings(study),
		buildProvenance(study, path.Join("results", cmp.Or(p.Directory, "paper"), "studies", plan.Name)),
		[]figures.Block{figures.NewCodeBlock(p.FormatCommand(plan.Name, study)), figures.NewDetails("Config", figures.NewCodeBlock(plan.Config))},
	)}
	if plan.Title != "" {
		section.Title += ": " + plan.Title
	}
	comparison := compare.NewComparison(study)
	if comparison == nil || plan.Replicates.Max <= 1 {
		return section, nil
	}
	ranking := comparison.BuildRankingTable(comparison.Metrics[0], figures.MaxExportedRowCount)
	ranking.Name = chart.FormatFileName("comparison-" + plan.Name)
	section.Blocks = append(section.Blocks, figures.NewDetails("Comparison of its methods", figures.NewTable(ranking)))
	return section, []chart.Table{ranking}
}
