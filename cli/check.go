package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/eigenlab/eigenlab/harness/run"
	"github.com/eigenlab/eigenlab/harness/summary"
)

func newCheckCommand(engine *run.Engine) *cobra.Command {
	var (
		options    run.ConfigOptions
		experiment string
	)
	cmd := &cobra.Command{
		Use:   "check {CONFIG | -- PROGRAM [ARG...]}",
		Short: "Test a method on a small case",
		Long: `Check runs the methods of a config on three replicates of its smallest cell, or one program on a small
embedded case. It then repeats the last replicate in a new process, to confirm that the response depends
only on the request. It stores nothing.`,
		Example: `  eigenlab check compare.yaml
  eigenlab check -- python3 mine.py
  eigenlab check --experiment NAME -- Rscript mine.R`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			var results *summary.Results
			if len(args) == 1 && cmd.ArgsLenAtDash() < 0 {
				results, err = engine.CheckConfig(cmd.Context(), args[0], options)
			} else {
				results, err = engine.CheckProgram(cmd.Context(), experiment, args, options)
			}
			if results != nil {
				printSummary(cmd.OutOrStdout(), results)
			}
			if err != nil {
				return err
			}
			fmt.Fprintf(cmd.OutOrStdout(), "ok: every method responded, and repeated its response, at %s\n",
				results.Plan.DescribeCell(results.Groups[0].CellIndex))
			return nil
		},
	}
	experiments := engine.ListCheckedExperiments()
	if len(experiments) > 0 {
		experiment = experiments[0]
	}
	cmd.Flags().StringVar(&experiment, "experiment", experiment, "the experiment that PROGRAM is a method of: "+strings.Join(experiments, " or "))
	addConfigFlags(cmd, &options)
	return cmd
}
