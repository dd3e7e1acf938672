// Package tablereport presents the PCA of a user's table: as JSON, as tables, and as a page with figures.
package tablereport

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/eigenlab/eigenlab/experiments/pca/bound"
	"github.com/eigenlab/eigenlab/experiments/pca/internal/tabular"
	"github.com/eigenlab/eigenlab/figures"
	"github.com/eigenlab/eigenlab/harness/chart"
	"github.com/eigenlab/eigenlab/internal/humanize"
	"github.com/eigenlab/eigenlab/internal/tablefile"
	"github.com/eigenlab/eigenlab/internal/textfile"
)

// Report is the result of `eigenlab pca`. Its exported fields are the command's JSON output.
type Report struct {
	Rows         int                  `json:"rows"`
	Columns      int                  `json:"columns"`
	Names        []string             `json:"names"`
	Centred      bool                 `json:"centred"`
	Standardised bool                 `json:"standardised"`
	Eigenvalues  []float64            `json:"eigenvalues"`
	Risks        []bound.RiskEstimate `json:"risks"`
	Notes        []string             `json:"notes"`    // describe the preprocessing of the table
	Warnings     []string             `json:"warnings"` // identify unreliable estimates

	components        *tabular.Components
	inputNotes        []string
	targetDescription string
}

// BuildReport estimates the risks of the components c of table, for each rank up to maxRank. The parameter target has
// the same meaning as in [tabular.Components.EstimateRisks].
func BuildReport(table *tablefile.Table, c *tabular.Components, maxRank int, target float64) *Report {
	r := &Report{
		Rows: table.RowCount, Columns: table.ColumnCount, Names: table.ColumnNames, Centred: !c.Uncentred, Standardised: c.Standardise,
		Eigenvalues: c.Eigenvalues, Risks: c.EstimateRisks(maxRank, target), Warnings: []string{},
		components: c, inputNotes: table.InputNotes,
		targetDescription: formatThreeDigits(100*tabular.DefaultTargetFraction) +
			"% of the reconstruction error (--target sets it)",
	}
	if target > 0 {
		r.targetDescription = chart.FormatNumber(target, 6)
	}
	r.addPreprocessingNotes()
	r.addWarnings()
	return r
}

func (r *Report) addPreprocessingNotes() {
	c := r.components
	r.Notes = []string{map[[2]bool]string{
		{true, false}:  "The columns are centred and not scaled. The covariance has the divisor n.",
		{true, true}:   "The columns are centred, and scaled to variance 1 with the divisor n.",
		{false, false}: "The columns are neither centred nor scaled. The matrix is XᵀX/n.",
		{false, true}:  "The columns are not centred, and are scaled to a mean square of 1.",
	}[[2]bool{r.Centred, r.Standardised}]}
	if len(c.ConstantColumns) > 0 {
		var names []string
		for _, column := range c.ConstantColumns {
			names = append(names, r.Names[column])
		}
		r.Notes = append(r.Notes, "Constant columns take no part in any component: "+textfile.QuoteList(names)+".")
	}
	if rank := c.Directions.RowCount; len(r.Risks) < rank-1 {
		r.Notes = append(r.Notes,
			fmt.Sprintf("Of %d components, the first %d are assessed; --max-d sets that.", rank, len(r.Risks)))
	}
}

func (r *Report) addWarnings() {
	var unresolved, dependent []int
	for _, risk := range r.Risks {
		if risk.HasDependentRows {
			dependent = append(dependent, risk.D)
		} else if !risk.Resolved {
			unresolved = append(unresolved, risk.D)
		}
	}
	r.warnOfDominantColumn()
	if dependent != nil {
		r.Warnings = append(r.Warnings, fmt.Sprintf("Consecutive rows are correlated, so at d = %s the excess risk is a rough guess without an interval. "+
			"If the rows are independent and were only sorted, shuffle them.", formatRanges(dependent)))
	}
	switch {
	case len(r.Risks) == 0:
		r.Warnings = append(r.Warnings, "The table has a single component, so no projection loses anything.")
	case r.Rows < tabular.MinRowCount:
		r.Warnings = append(r.Warnings,
			fmt.Sprintf("With fewer than %d rows, every excess risk is a rough guess without an interval.",
				tabular.MinRowCount))
	case len(unresolved) > 0:
		r.Warnings = append(r.Warnings, fmt.Sprintf("At d = %s, the gaps between eigenvalues are too small for %s. "+
			"The directions could swap across the cut, so the excess risk is a rough guess without an interval.",
			formatRanges(unresolved), humanize.FormatCount(r.Rows, "row")))
	}
}

// formatRanges formats increasing numbers as a list of ranges, such as "1, 4–7".
func formatRanges(numbers []int) string {
	var parts []string
	for first := 0; first < len(numbers); {
		last := first
		for last+1 < len(numbers) && numbers[last+1] == numbers[last]+1 {
			last++
		}
		part := strconv.Itoa(numbers[first])
		if last > first {
			part += "–" + strconv.Itoa(numbers[last])
		}
		parts = append(parts, part)
		first = last + 1
	}
	return strings.Join(parts, ", ")
}

// BuildTables returns the table of risks, followed by the table of bounds if r.Risks is not empty.
func (r *Report) BuildTables() []chart.Table {
	risks := buildRiskTable(r.components, r.Risks, r.targetDescription)
	if len(r.Risks) == 0 {
		return []chart.Table{risks}
	}
	return []chart.Table{risks, buildBoundsTable(r.Risks)}
}

func (r *Report) buildPage() figures.Page {
	tables := r.BuildTables()
	spectrumBlocks := []figures.Block{figures.NewList(slices.Concat(r.inputNotes, r.Notes)...),
		figures.NewFigure(buildSpectrumChart(r.components)), figures.NewTable(r.buildLoadingsTable())}
	if r.components.Directions.RowCount > 1 {
		spectrumBlocks = append(spectrumBlocks, figures.NewFigure(buildScoresChart(r.components)))
	}
	var riskBlocks []figures.Block
	for _, warning := range r.Warnings {
		riskBlocks = append(riskBlocks, figures.NewCallout(figures.SeverityWarning, warning))
	}
	page := figures.Page{
		Title: "Principal components of a table",
		Intro: "The reconstruction error is the mean squared distance of a row from its projection. The excess risk is how much more " +
			"this table's directions lose on new rows than the population's best directions would. Rows are taken to be independent.",
		Sections: []figures.Section{{Title: "The table and its spectrum", Blocks: spectrumBlocks}},
	}
	if len(r.Risks) == 0 {
		page.Sections = append(page.Sections,
			figures.Section{Title: "Risk", Blocks: append(riskBlocks, figures.NewTable(tables[0]))})
		return page
	}
	page.Sections = append(page.Sections,
		figures.Section{Title: "Risk",
			Blocks: append(riskBlocks, figures.NewFigure(buildRiskChart(r.Risks)), figures.NewTable(tables[0]))},
		figures.Section{Title: "Bounds",
			Blocks: []figures.Block{figures.NewFigure(buildBoundsChart(r.Risks)), figures.NewTable(tables[1])}})
	return page
}

// WriteFiles writes the HTML page, its figures, risks.csv and components.csv.
func (r *Report) WriteFiles(output figures.Output, threads int) error {
	loadings := r.components.Directions.SliceRows(0, min(len(r.Risks)+1, r.components.Directions.RowCount)).CloneTransposed()
	header := []string{"column"}
	for j := range loadings.ColumnCount {
		header = append(header, "pc"+strconv.Itoa(j+1))
	}
	return cmp.Or(
		r.buildPage().WriteReport(output, figures.Options{ThreadCount: threads}),
		figures.WriteCSV(output, "components.csv", header, r.Columns, func(i int) (string, []float64) {
			return r.Names[i], loadings.GetRow(i)
		}),
		r.writeRisks(output),
	)
}

func (r *Report) writeRisks(output figures.Output) error {
	header := []string{"d", "eigenvalue", "explained", "reconstruction_error", "excess_risk", "low", "high", "target",
		"rows_needed"}
	return figures.WriteCSV(output, "risks.csv", header, len(r.Risks), func(i int) (string, []float64) {
		risk := r.Risks[i]
		interval := [2]float64{math.NaN(), math.NaN()}
		requiredRowCount := math.NaN()
		if risk.Resolved {
			interval = *risk.Interval
		}
		if risk.RequiredRowCount != nil {
			requiredRowCount = *risk.RequiredRowCount
		}
		return strconv.Itoa(risk.D), []float64{
			r.Eigenvalues[i], risk.Explained, risk.ReconstructionError, risk.ExcessRisk, interval[0], interval[1],
			risk.Target, requiredRowCount,
		}
	})
}
