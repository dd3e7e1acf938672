package cli

import (
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/eigenlab/eigenlab/harness/chart"
	"github.com/eigenlab/eigenlab/harness/run"
)

func newDiffCommand(engine *run.Engine) *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "diff A B",
		Short: "Compare two result directories",
		Long: `Diff lists what differs in the configs, scripts and environments of A and B, and tests each metric of
each method in each cell. Replicates that share a draw are paired. It exits with status 1 if a row is
different at a family-wise level of 1%, or is in one directory only.`,
		Example: "  eigenlab diff results/before results/after\n  eigenlab diff results/before results/after --json",
		Args:    cobra.ExactArgs(2),
		RunE: func(cmd *cobra.Command, args []string) error {
			difference, err := engine.DiffResults(args[0], args[1])
			if err != nil {
				return err
			}
			if asJSON {
				err = WriteJSON(cmd.OutOrStdout(), difference.Rows)
			} else {
				printDifference(cmd.OutOrStdout(), difference)
			}
			if err == nil && slices.ContainsFunc(difference.Rows, run.DifferenceRow.IsChange) {
				err = fmt.Errorf("%s and %s differ", args[0], args[1])
			}
			return err
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print a list with an object for each cell, method and metric")
	return cmd
}

func printDifference(w io.Writer, difference *run.Difference) {
	printLimited := func(count int, noun string, printFirst func(count int)) {
		printFirst(min(count, run.MaxTerminalRows))
		if count > run.MaxTerminalRows {
			fmt.Fprintf(w, "and %d more %s\n", count-run.MaxTerminalRows, noun)
		}
		if count > 0 {
			fmt.Fprintln(w)
		}
	}
	printLimited(len(difference.Changes), "changes", func(count int) { printLines(w, "B ", difference.Changes[:count]) })
	var rows [][]string
	var totals []string
	for _, outcome := range []string{"different", "only-a", "only-b", "undecided", "identical"} {
		count := 0
		for _, row := range difference.Rows {
			if row.Outcome == outcome {
				count++
				if outcome != "identical" {
					rows = append(rows, formatDifferenceRow(row))
				}
			}
		}
		if count > 0 {
			totals = append(totals, fmt.Sprint(count, " ", outcome))
		}
	}
	printLimited(len(rows), "rows; --json prints all", func(count int) {
		if count > 0 {
			PrintRows(w, append([][]string{{"cell", "method", "metric", "B − A", "paired", "outcome"}}, rows[:count]...))
		}
	})
	fmt.Fprintf(w, "Rows: %s.\n", strings.Join(totals, ", "))
}

func formatDifferenceRow(row run.DifferenceRow) []string {
	estimate, outcome := "", row.Outcome
	if se := math.NaN(); row.Difference != nil {
		if row.SE != nil {
			se = *row.SE
		}
		estimate = chart.FormatPlainText(chart.FormatEstimate(*row.Difference, se))
	}
	if counts := row.FailureCounts; counts[0] != counts[1] {
		outcome += fmt.Sprintf(" (%d failed in A, and %d in B)", counts[0], counts[1])
	}
	return []string{strings.TrimSpace(row.Study + " " + row.CellLabel), row.Method, row.Metric, estimate, map[bool]string{true: "yes", false: "no"}[row.IsPaired], outcome}
}
