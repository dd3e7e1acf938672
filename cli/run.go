package cli

import (
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/eigenlab/eigenlab/harness/run"
	"github.com/eigenlab/eigenlab/internal/humanize"
)

func newRunCommand(engine *run.Engine) *cobra.Command {
	var (
		configOptions run.ConfigOptions
		options       run.SweepOptions
		isDryRun      bool
	)
	cmd := &cobra.Command{
		Use:   "run {CONFIG --out DIR | DIR}",
		Short: "Run or resume a sweep",
		Long: `Run computes the replicates of CONFIG that DIR does not contain yet, and writes summary.csv,
replicates.csv, figures and report.html there. CONFIG is a YAML file, or the name of an embedded config
(see 'eigenlab list configs'). Given only DIR, run resumes or extends it from its own config.yaml.`,
		Example: `  eigenlab run sweep.yaml --out results/sweep
  eigenlab run sweep.yaml --out results/sweep --set replicates=1000 --set 'n=[250, 500]'
  eigenlab run results/sweep --set replicates=2000
  eigenlab run sweep.yaml --out shard-0 --shard 0/4
  eigenlab run sweep.yaml --dry-run`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			sweep, err := engine.LoadConfig(args[0], configOptions)
			if err != nil {
				return err
			}
			if options.Directory == "" && run.IsSweepDirectory(args[0]) {
				options.Directory = args[0]
			}
			if isDryRun {
				return printDryRun(cmd.OutOrStdout(), engine, sweep, options)
			}
			outcome, err := engine.RunSweep(cmd.Context(), sweep, options)
			err = explainInterruption(err)
			if shard := options.Shard; outcome != nil && shard.Count > 1 {
				fmt.Fprintf(cmd.ErrOrStderr(), "Shard %d/%d is finished; join the shards with 'eigenlab merge'.\n", shard.Index, shard.Count)
				printLines(cmd.ErrOrStderr(), "", outcome.Warnings)
				return err
			}
			printOutcome(cmd, options.Directory, outcome)
			return err
		},
	}
	cmd.Flags().StringVar(&options.Directory, "out", "", "directory for the results")
	cmd.Flags().BoolVar(&isDryRun, "dry-run", false, "show the cells, which replicates would run and why, and their estimated cost")
	cmd.Flags().BoolVar(&options.RetryFailed, "retry-failed", false, "retry every failed replicate, with the same seed")
	addShardFlag(cmd, &options.Shard, "compute only shard `I/K` of the sweep, with I counted from 0; join the shards with merge")
	addNoFiguresFlag(cmd, &options.NoFigures)
	addConfigFlags(cmd, &configOptions)
	AddMachineFlags(cmd, engine)
	return cmd
}

func printDryRun(w io.Writer, engine *run.Engine, sweep *run.Sweep, options run.SweepOptions) error {
	estimate, err := engine.EstimateSweep(sweep, options)
	if err != nil {
		return err
	}
	p := sweep.Plan
	fmt.Fprintf(w, "%s\nMethods: %s\nMetrics: %s\n\n", describePlan(p), strings.Join(p.ListMethodNames(), ", "), strings.Join(p.ListMetricNames(), ", "))
	rows := [][]string{{"cell", "parameters", "replicates to run", "time", "memory"}}
	for i, cell := range estimate.Cells[:min(len(p.Cells), run.MaxTerminalRows)] {
		rows = append(rows, []string{strconv.Itoa(i), p.DescribeCell(i), strconv.Itoa(cell.ReplicateCount),
			humanize.FormatDuration(cell.Seconds), humanize.FormatBytes(cell.Bytes)})
	}
	PrintRows(w, rows)
	if omittedCount := len(p.Cells) - run.MaxTerminalRows; omittedCount > 0 {
		fmt.Fprintf(w, "and %d more cells\n", omittedCount)
	}
	defer printLines(w, "  ", estimate.SearchNotes)
	if estimate.ReplicateCount == 0 && estimate.SearchNotes == nil {
		fmt.Fprintln(w, "\nNothing to run: every replicate is stored.")
		return nil
	}
	fmt.Fprintf(w, "\n%d replicates to run: an estimated %s on %d workers, with up to %s for each and %s in all.\n", estimate.ReplicateCount,
		humanize.FormatDuration(estimate.Seconds/float64(engine.Workers)), engine.Workers,
		humanize.FormatBytes(estimate.Bytes), humanize.FormatBytes(estimate.PeakBytes))
	if options.Shard.Count > 1 {
		fmt.Fprintln(w, "In all shards together:")
	}
	printLines(w, "  ", estimate.Notes)
	return nil
}
