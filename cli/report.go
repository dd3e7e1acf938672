package cli

import (
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/eigenlab/eigenlab/figures"
	"github.com/eigenlab/eigenlab/harness/run"
)

func newReportCommand(engine *run.Engine) *cobra.Command {
	var options run.ReportOptions
	cmd := &cobra.Command{
		Use:   "report DIR",
		Short: "Redraw the figures, tables and report of stored results",
		Long: `Report writes everything that is derived from the replicates in DIR again, and simulates nothing:
figures/, tables/ (Markdown and LaTeX), the comparison of methods, claims.json and report.html.
DIR is a directory written by run, merge, submit or paper. If replicates are missing, report changes
nothing and exits with status 1.

To change a figure or a claim, edit the config and run it again. The stored replicates are reused.`,
		Example: `  eigenlab report results/sweep
  eigenlab report results/paper`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			tables, err := engine.RedrawReport(cmd.Context(), args[0], options)
			if err != nil {
				return err
			}
			PrintTables(cmd.OutOrStdout(), tables)
			fmt.Fprintf(cmd.ErrOrStderr(), "The report is %s.\n", filepath.Join(args[0], figures.ReportFile))
			return nil
		},
	}
	cmd.Flags().BoolVar(&options.Partial, "partial", false, "draw a sweep that is not complete yet, and say so on its figures")
	return cmd
}
