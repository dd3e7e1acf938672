// Package report composes the reports of sweeps and papers from their results and from claims that the caller has
// evaluated. Package figures draws the charts and renders the page.
package report

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/eigenlab/eigenlab/figures"
	"github.com/eigenlab/eigenlab/harness/chart"
	"github.com/eigenlab/eigenlab/harness/claim"
	"github.com/eigenlab/eigenlab/harness/internal/compare"
	"github.com/eigenlab/eigenlab/harness/internal/tables"
	"github.com/eigenlab/eigenlab/harness/summary"
	"github.com/eigenlab/eigenlab/internal/outdir"
)

const claimsFile = "claims.json"

// Sweep holds the comparisons, slopes and verdicts that are derived from the results of one sweep.
type Sweep struct {
	results    *summary.Results
	comparison *compare.Comparison // nil if there are fewer than two methods to compare
	verdicts   []claim.Result      // results of the claims that the sweep's config declares

	manuscript    manuscriptParts
	slopes        chart.Table // at full precision, for the CSV file
	roundedSlopes chart.Table // for the page
}

// NewSweep compares the methods of results. verdicts are the results of the claims that the sweep's config declares.
func NewSweep(results *summary.Results, verdicts []claim.Result) *Sweep {
	s := &Sweep{results: results, comparison: compare.NewComparison(results), verdicts: verdicts, manuscript: buildManuscriptParts(results)}
	s.slopes, s.roundedSlopes = compare.FitSlopes(results)
	return s
}

// WriteData writes comparison.csv, slopes.csv and claims.json, if the sweep has a comparison, slopes and verdicts, and the
// tables and values that its config declares.
func (s *Sweep) WriteData(output figures.Output) error {
	errs := []error{s.manuscript.writeFiles(output)}
	if s.comparison != nil {
		errs = append(errs, figures.WriteFile(output, compare.PairsFile, figures.EncodeCSV(s.comparison.BuildPairsTable(), formatVerbatim)))
	}
	if len(s.slopes.Rows) > 0 {
		errs = append(errs, figures.WriteFile(output, compare.SlopesFile, figures.EncodeCSV(s.slopes, formatVerbatim)))
	}
	if len(s.verdicts) > 0 {
		errs = append(errs, figures.WriteFile(output, claimsFile, encodeClaims(s.verdicts)))
	}
	return cmp.Or(errs...)
}

// WriteReport writes the figures, the Markdown and LaTeX tables and report.html. Run times are not reproducible, so their
// figure and table are in the timing directory.
func (s *Sweep) WriteReport(output figures.Output, options figures.Options) error {
	page, tables := s.buildPage()
	var drawings []figures.Drawing
	for _, c := range page.ListCharts() {
		drawings = append(drawings, figures.Drawing{Directory: figures.FigureDirectory, Chart: c})
	}
	var timingTables []chart.Table
	if s.comparison != nil {
		timingChart, timingTable := s.comparison.BuildTimingReport()
		drawings = append(drawings, figures.Drawing{Directory: outdir.TimingDirectory, Chart: timingChart})
		timingTables = append(timingTables, timingTable)
	}
	var charts []chart.Chart
	for _, drawing := range drawings {
		charts = append(charts, drawing.Chart)
	}
	chart.ShareMethodStyles(charts, s.results.Plan.ListMethodNames())
	return cmp.Or(
		figures.WriteDrawings(output, drawings, options, func() error { return page.WriteHTML(output) }),
		figures.WriteTables(output, figures.TableDirectory, s.manuscript.removeReplacedTables(tables)),
		figures.WriteTables(output, outdir.TimingDirectory, timingTables),
	)
}

func formatVerbatim(text string) string { return text }

// ListTerminalTables returns the tables to print on a terminal: the ranking on the first metric, limited to about
// maxRows rows; the comparison with the baseline if there are several cells; and the verdicts.
func (s *Sweep) ListTerminalTables(maxRows int) []chart.Table {
	var tables []chart.Table
	if s.comparison != nil {
		firstMetric := s.comparison.Metrics[0]
		tables = append(tables, s.comparison.BuildRankingTable(firstMetric, maxRows))
		if len(firstMetric.GroupsByCell) > 1 {
			tables = append(tables, s.comparison.BuildBaselineTable(firstMetric))
		}
		last := &tables[len(tables)-1]
		last.Note = strings.Join(append([]string{last.Note}, s.comparison.DescribeWinners(firstMetric)...), "\n")
	}
	if len(s.verdicts) > 0 {
		tables = append(tables, buildVerdictTable(s.verdicts))
	}
	return tables
}

// buildPage returns the sweep's page and the tables to export as Markdown and LaTeX.
func (s *Sweep) buildPage() (figures.Page, []chart.Table) {
	plan := s.results.Plan
	page := figures.Page{Title: cmp.Or(plan.Title, plan.Name), Intro: plan.Description, Footer: formatFooter(s.results)}
	var tables []chart.Table
	if s.comparison != nil {
		var sentences []string
		for _, metricComparison := range s.comparison.Metrics {
			sentences = append(sentences, s.comparison.DescribeWinners(metricComparison)...)
		}
		page.Sections = append(page.Sections, figures.Section{ID: "winners", Title: "Which method wins", Blocks: []figures.Block{figures.NewList(sentences...)}})
	}
	view := newVerdictView(s.verdicts)
	if len(s.verdicts) > 0 {
		page.Filters = view.listFilters()
		page.Sections = append(page.Sections, view.buildOverview())
		tables = append(tables, buildVerdictTable(s.verdicts))
	}

	// The claims' sections are built first, so that their charts take precedence over others with the same name.
	chartNames := chartNameSet{}
	claimSections := view.buildClaimSections(chartNames, nil)

	resultTables := []chart.Table{buildSummaryTable(s.results)}
	if len(s.roundedSlopes.Rows) > 0 {
		resultTables = append(resultTables, s.roundedSlopes)
	}
	tables = append(tables, resultTables...)
	page.Sections = append(page.Sections, figures.Section{ID: "results", Title: "Results", Blocks: slices.Concat(
		buildWarnings(s.results),
		buildFigureBlocks(chartNames.removeDuplicateCharts(chart.BuildSweepCharts(s.results))),
		buildTableBlocks(resultTables),
	)})

	page.Sections = append(page.Sections, s.manuscript.buildSections()...)
	if s.comparison != nil {
		section, comparisonTables := s.buildComparisonSection(chartNames)
		page.Sections = append(page.Sections, section)
		tables = append(tables, comparisonTables...)
	}
	page.Sections = append(page.Sections, claimSections...)
	page.Sections = append(page.Sections, figures.Section{
		ID: "config", Title: "How it was computed", Blocks: append(buildProvenance(s.results, plan.Name),
			figures.NewParagraph("Save this as "+plan.Name+".yaml, and run the command under it."),
			figures.NewCodeBlock(plan.Config),
			figures.NewCodeBlock(FormatRunCommand(plan)),
		),
	})
	return page, tables
}

// buildComparisonSection returns the section that compares the methods, and its tables. The tables of every metric
// after the first are collapsed. s.comparison must not be nil.
func (s *Sweep) buildComparisonSection(chartNames chartNameSet) (figures.Section, []chart.Table) {
	blocks := []figures.Block{
		figures.NewParagraph("All methods saw the same draws. An oracle uses the truth, so it is a reference and not a competitor. " +
			"Times are not reproducible, and are in the directory " + outdir.TimingDirectory + "."),
	}
	var tables []chart.Table
	for i, metricComparison := range s.comparison.Metrics {
		metricTables := []chart.Table{s.comparison.BuildRankingTable(metricComparison, figures.MaxExportedRowCount)}
		if len(metricComparison.GroupsByCell) > 1 {
			metricTables = slices.Insert(metricTables, 0, s.comparison.BuildBaselineTable(metricComparison))
		}
		tables = append(tables, metricTables...)
		tableBlocks := buildTableBlocks(metricTables)
		if i == 0 {
			blocks = append(blocks, tableBlocks...)
		} else {
			blocks = append(blocks, figures.NewDetails("Tables for "+metricComparison.Metric.Name, tableBlocks...))
		}
	}
	blocks = append(blocks, buildFigureBlocks(chartNames.removeDuplicateCharts(s.comparison.BuildCharts()))...)
	return figures.Section{ID: "comparison", Title: "Comparison", Blocks: blocks}, tables
}

// buildSummaryTable returns a table of means and standard errors, with a row for each cell and method and a column for
// each metric that has scalar values. It has at most [figures.MaxExportedRowCount] rows.
func buildSummaryTable(results *summary.Results) chart.Table {
	keys := results.ListVaryingKeys(results.Groups)
	table := chart.Table{
		Name: "summary", Title: "Means with their standard errors",
		KeyColumnCount: len(keys) + 1, Columns: append(slices.Clone(keys), "method"), Note: chart.DescribeFixedSettings(results),
	}
	groups := results.Groups[:min(figures.MaxExportedRowCount, len(results.Groups))]
	if len(groups) < len(results.Groups) {
		table.Note += fmt.Sprintf(" %s has all %d rows.", tables.SummaryFile, len(results.Groups))
	}
	for _, group := range groups {
		table.Rows = append(table.Rows, append(chart.FormatKeyLabels(results.Plan, group, keys), chart.FormatMethodLabel(group.Method, group.Method.Name)))
	}
	for _, metric := range results.Plan.Metrics {
		if slices.ContainsFunc(groups, func(group *summary.Group) bool { return group.ComputeStat(metric.Name).N > 0 }) {
			table.Columns = append(table.Columns, metric.Name)
			for i, group := range groups {
				stat := group.ComputeStat(metric.Name)
				table.Rows[i] = append(table.Rows[i], chart.FormatEstimate(stat.Mean, stat.SE))
			}
		}
	}
	table.Columns = append(table.Columns, "replicates", "failed")
	for i, group := range groups {
		table.Rows[i] = append(table.Rows[i], strconv.Itoa(len(group.Replicates)-len(group.Failures)), strconv.Itoa(len(group.Failures)))
	}
	return table
}
