package cli

import (
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/eigenlab/eigenlab/harness/run"
	"github.com/eigenlab/eigenlab/harness/summary"
	"github.com/eigenlab/eigenlab/internal/humanize"
)

func newStatusCommand(engine *run.Engine) *cobra.Command {
	return &cobra.Command{
		Use:     "status DIR",
		Short:   "Show the progress of a sweep, and which replicates remain",
		Example: "  eigenlab status results/sweep",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			statuses, err := engine.ReadStatus(cmd.Context(), args[0])
			for _, status := range statuses {
				printStatus(cmd.OutOrStdout(), status)
			}
			return err
		},
	}
}

func printStatus(w io.Writer, status *run.Status) {
	p, total := status.Plan, status.Counts
	state := "complete"
	if total.Remaining > 0 {
		state = "incomplete"
	}
	fmt.Fprintf(w, "%s: %s. %d of %d replicates are done, %d failed, and %d are left to run.\n",
		describePlan(p), state, total.Succeeded, total.Succeeded+total.Failed+total.Remaining, total.Failed, total.Remaining)
	printLines(w, "  ", status.Notes)
	rows := [][]string{{"cell", "parameters", "method", "done", "failed", "to run"}}
	for i, counts := range status.GroupCounts {
		if counts.Failed+counts.Remaining > 0 && len(rows) <= run.MaxTerminalRows {
			cell := i / len(p.Methods)
			method := p.Methods[i%len(p.Methods)]
			rows = append(rows, []string{strconv.Itoa(cell), p.DescribeCell(cell), method.Name,
				strconv.Itoa(counts.Succeeded), strconv.Itoa(counts.Failed), strconv.Itoa(counts.Remaining)})
		}
	}
	if len(rows) > 1 {
		PrintRows(w, rows)
	}
	if len(status.SlurmJobs) > 0 {
		fmt.Fprintf(w, "Slurm job %s is queued or running.\n", strings.Join(status.SlurmJobs, " and "))
	}
}

func describePlan(p *summary.Plan) string {
	replicates := humanize.FormatCount(p.Replicates.Max, "replicate")
	if p.Replicates.TargetRelativeSE > 0 {
		replicates = fmt.Sprintf("%d to %s", p.Replicates.Min, replicates)
	}
	return fmt.Sprintf("%s (%s): %s × %s × %s", p.Name, p.Experiment,
		humanize.FormatCount(len(p.Cells), "cell"), humanize.FormatCount(len(p.Methods), "method"), replicates)
}
