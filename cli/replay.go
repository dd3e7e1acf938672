package cli

import (
	"github.com/spf13/cobra"

	"github.com/eigenlab/eigenlab/harness"
	"github.com/eigenlab/eigenlab/harness/run"
)

func newReplayCommand(engine *run.Engine) *cobra.Command {
	var options run.ReplayOptions
	cmd := &cobra.Command{
		Use:   "replay DIR",
		Short: "Rerun one replicate, and write its data and estimates to files",
		Long: `Replay recomputes one replicate of one method, prints its metrics, and writes its arrays as .npy files.
An external method runs with the current version of its script, and its output is shown. A script
reads the terminal, so it can stop at a breakpoint.`,
		Example: `  eigenlab replay results/sweep --cell 3 --method mine --replicate 17
  eigenlab replay results/sweep --cell 'n=500 d=3' --replicate 17 --out one-replicate`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			values, err := engine.ReplayReplicate(cmd.Context(), args[0], options)
			var rows [][]string
			for _, value := range values {
				rows = append(rows, []string{value.Metric, string(harness.FormatNumber(value.Value))})
			}
			PrintRows(cmd.OutOrStdout(), rows)
			return err
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&options.Cell, "cell", "", "the cell's index from 0, or enough of its KEY=VALUE pairs to identify it (default: the first)")
	flags.StringVar(&options.Method, "method", "", "the method's name (default: the first)")
	flags.IntVar(&options.Replicate, "replicate", 0, "the replicate's number, from 0")
	flags.StringVar(&options.OutputDirectory, "out", "", "directory for the arrays (default: under DIR/replay)")
	flags.BoolVar(&options.Debug, "debug", false, "start the debugger of Python or R where a script fails")
	AddMachineFlags(cmd, engine)
	return cmd
}
