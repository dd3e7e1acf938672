package report

import (
	"cmp"
	"slices"
	"strings"

	"github.com/eigenlab/eigenlab/figures"
	"github.com/eigenlab/eigenlab/harness/chart"
	"github.com/eigenlab/eigenlab/harness/internal/manuscript"
	"github.com/eigenlab/eigenlab/harness/summary"
)

const tablesID = "tables"

// manuscriptParts are the tables and values that configs declare.
type manuscriptParts struct {
	tables []manuscript.Table
	values []chart.Quotation
}

// buildManuscriptParts returns the tables and values of studies. A name that several studies use gets the name of its study as a prefix.
func buildManuscriptParts(studies ...*summary.Results) (parts manuscriptParts) {
	tableCounts, valueCounts := map[string]int{}, map[string]int{}
	for _, study := range studies {
		for _, spec := range study.Plan.Tables {
			tableCounts[strings.ToLower(spec.Name)]++
		}
		for _, spec := range study.Plan.Values {
			valueCounts[strings.ToLower(spec.Name)]++
		}
	}
	for _, study := range studies {
		qualifyName := func(name *string, counts map[string]int) {
			if counts[strings.ToLower(*name)] > 1 {
				*name = chart.FormatFileName(study.Plan.Name + "-" + *name)
			}
		}
		for _, table := range manuscript.BuildTables(study) {
			qualifyName(&table.Rounded.Name, tableCounts)
			parts.tables = append(parts.tables, table)
		}
		for _, value := range manuscript.ComputeValues(study) {
			qualifyName(&value.Name, valueCounts)
			parts.values = append(parts.values, value)
		}
	}
	return parts
}

// writeFiles writes tables/NAME.{tex,md,csv}, values.json and values.tex.
func (m manuscriptParts) writeFiles(output figures.Output) (err error) {
	for _, table := range m.tables {
		err = cmp.Or(err,
			figures.WriteTables(output, figures.TableDirectory, []chart.Table{table.Rounded}),
			figures.WriteFile(output, figures.TableDirectory+"/"+table.Rounded.Name+".csv", figures.EncodeCSV(table.Exact, formatVerbatim)))
	}
	if m.values == nil {
		return err
	}
	return cmp.Or(err,
		figures.WriteFile(output, "values.json", manuscript.EncodeValues(m.values)),
		figures.WriteFile(output, "values.tex", []byte(figures.FormatLaTeXValues(m.values))))
}

// removeReplacedTables returns those of the automatic tables whose names no declared table has.
func (m manuscriptParts) removeReplacedTables(automatic []chart.Table) []chart.Table {
	return slices.DeleteFunc(automatic, func(table chart.Table) bool {
		return slices.ContainsFunc(m.tables, func(declared manuscript.Table) bool { return strings.EqualFold(declared.Rounded.Name, table.Name) })
	})
}

// buildSections returns a section that shows the tables and values, if there are any.
func (m manuscriptParts) buildSections() []figures.Section {
	section := figures.Section{ID: tablesID, Title: "Tables and values"}
	for _, table := range m.tables {
		section.Blocks = append(section.Blocks, figures.NewTable(table.Rounded))
	}
	values := chart.Table{Title: "Quoted values", Columns: []string{"name", "value"}, Note: "values.tex defines them for LaTeX."}
	for _, v := range m.values {
		values.Rows = append(values.Rows, []string{v.Name, chart.FormatEstimate(v.Value, v.SE)})
	}
	if values.Rows != nil {
		section.Blocks = append(section.Blocks, figures.NewTable(values))
	}
	if section.Blocks == nil {
		return nil
	}
	return []figures.Section{section}
}
