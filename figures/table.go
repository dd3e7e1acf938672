package figures

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/eigenlab/eigenlab/harness/chart"
)

// TableDirectory is the subdirectory of an output directory for Markdown and LaTeX tables.
const TableDirectory = "tables"

// MaxExportedRowCount is the maximum number of rows of a Markdown or LaTeX table. CSV files are not truncated.
const MaxExportedRowCount = 2000

// WriteTables writes each table to a subdirectory of output as NAME.md and NAME.tex, truncated to
// [MaxExportedRowCount] rows.
func WriteTables(output Output, directory string, tables []chart.Table) error {
	for _, table := range tables {
		if err := chart.ValidateName("name", table.Name); err != nil {
			return err
		}
		stem := directory + "/" + table.Name
		table = truncateTable(table, MaxExportedRowCount)
		err := cmp.Or(
			WriteFile(output, stem+".tex", []byte(formatTableMarker(table.Name)+FormatLaTeX(table))),
			WriteFile(output, stem+".md", []byte(FormatMarkdown(table))),
		)
		if err != nil {
			return err
		}
	}
	return nil
}

// formatTableMarker returns the first line of the LaTeX file of the table name, which identifies it as generated.
func formatTableMarker(name string) string { return "% eigenlab table " + name + "\n" }

// truncateTable returns table with at most maxRowCount rows. If it removes rows, it states that in the table's note.
func truncateTable(table chart.Table, maxRowCount int) chart.Table {
	if len(table.Rows) > maxRowCount {
		table.Note = strings.TrimSpace(fmt.Sprintf("%s The first %d of %d rows are shown.", table.Note, maxRowCount, len(table.Rows)))
		table.Rows = table.Rows[:maxRowCount]
	}
	return table
}

// findNumericColumns reports for each column whether all of its cells are numbers or intervals. Such a column is
// right-aligned.
func findNumericColumns(table chart.Table) []bool {
	numeric := slices.Repeat([]bool{true}, len(table.Columns))
	for _, row := range table.Rows {
		for j, cell := range row {
			numeric[j] = numeric[j] && isNumericCell(cell)
		}
	}
	return numeric
}

// isNumericCell reports whether cell is "exact" or consists only of the characters of formatted numbers and intervals.
func isNumericCell(cell string) bool {
	return cell == "exact" || strings.Trim(cell, "0123456789.,−–-+±×^{}[]()%∞e ") == ""
}

// replaceControlCharacters replaces each control character of text, including line feeds, with a space.
func replaceControlCharacters(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, text)
}

// joinCells applies format to each cell of row and joins the results with separator.
func joinCells(row []string, format func(string) string, separator string) string {
	cells := make([]string, len(row))
	for i, cell := range row {
		cells[i] = format(cell)
	}
	return strings.Join(cells, separator)
}
