package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/eigenlab/eigenlab/harness/chart"
	"github.com/eigenlab/eigenlab/harness/run"
	"github.com/eigenlab/eigenlab/harness/summary"
)

// PrintRows prints rows as aligned columns.
func PrintRows(w io.Writer, rows [][]string) {
	const columnGap = 2
	table := tabwriter.NewWriter(w, 0, 0, columnGap, ' ', 0)
	for _, row := range rows {
		fmt.Fprintln(table, strings.Join(row, "\t"))
	}
	table.Flush()
}

// PrintTables prints each table as plain text, with its title and its note.
func PrintTables(w io.Writer, tables []chart.Table) {
	for _, table := range tables {
		fmt.Fprintf(w, "\n%s\n", chart.FormatPlainText(table.Title))
		var rows [][]string
		for _, row := range append([][]string{table.Columns}, table.Rows...) {
			fields := make([]string, len(row))
			for i, field := range row {
				fields[i] = chart.FormatPlainText(field)
			}
			rows = append(rows, fields)
		}
		PrintRows(w, rows)
		if table.Note != "" {
			fmt.Fprintln(w, chart.FormatPlainText(table.Note))
		}
	}
}

// WriteJSON writes value as indented JSON.
func WriteJSON(w io.Writer, value any) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}

func printLines(w io.Writer, indent string, lines []string) {
	for _, line := range lines {
		fmt.Fprintln(w, indent+line)
	}
}

// printOutcome prints the outcome of a sweep in directory. It prints nothing if outcome is nil.
func printOutcome(cmd *cobra.Command, directory string, outcome *run.Outcome) {
	if outcome == nil {
		return
	}
	printSummary(cmd.OutOrStdout(), outcome.Results)
	PrintTables(cmd.OutOrStdout(), outcome.Tables)
	fmt.Fprintf(cmd.ErrOrStderr(), "The results are in %s.\n", directory)
	printLines(cmd.ErrOrStderr(), "", outcome.Warnings)
}

// printSummary prints the first rows of summary.csv, with the keys that vary.
func printSummary(w io.Writer, results *summary.Results) {
	const meanDigits, seDigits = 4, 2
	keys := results.ListVaryingKeys(results.Groups)
	rows := [][]string{append(slices.Clone(keys), "method", "metric", "mean", "± se", "replicates", "failed")}
	for _, g := range results.Groups {
		for _, metric := range results.Plan.Metrics {
			if len(rows) > run.MaxTerminalRows {
				PrintRows(w, rows)
				fmt.Fprintln(w, "The remaining rows are in summary.csv.")
				return
			}
			stat := g.ComputeStat(metric.Name)
			if stat.N == 0 {
				continue
			}
			var row []string
			for _, key := range keys {
				row = append(row, g.Cell.Text(key))
			}
			rows = append(rows, append(row, g.Method.Name, metric.Name, formatRounded(stat.Mean, meanDigits),
				formatRounded(stat.SE, seDigits), strconv.Itoa(stat.N), strconv.Itoa(len(g.Failures))))
		}
	}
	if len(rows) > 1 {
		PrintRows(w, rows)
	}
}

// formatRounded formats x with the given number of significant digits, and NaN as a hyphen.
func formatRounded(x float64, digits int) string {
	if math.IsNaN(x) {
		return "-"
	}
	return strconv.FormatFloat(x, 'g', digits, 64)
}
