package cli

import (
	"fmt"
	"io"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/eigenlab/eigenlab/figures"
	"github.com/eigenlab/eigenlab/harness/claim"
	"github.com/eigenlab/eigenlab/harness/run"
	"github.com/eigenlab/eigenlab/internal/humanize"
)

func newPaperCommand(engine *run.Engine) *cobra.Command {
	var (
		options  run.PaperOptions
		seed     uint64
		isDryRun bool
	)
	cmd := &cobra.Command{
		Use:   "paper [FIGURE|CLAIM...]",
		Short: "Regenerate the papers' figures, the claims and the report",
		Long: `Paper runs the embedded studies, and writes DIR/figures, DIR/claims.json and DIR/report.html. It reuses
the replicates that DIR contains. An argument is the name of a figure, a study or a claim, or a pattern
with *. For a claim, paper prints its verdict and evidence. 'eigenlab list claims' shows the claims, and
'eigenlab list configs' the studies.

Figures of real data are recomputed if the data is available. Otherwise they are redrawn from the
reference results, with a note that says so.

With --from, paper runs your own paper instead: a directory of configs, with a paper.yaml that gives
its title, citation and version.`,
		Example: `  eigenlab paper
  eigenlab paper '*-1' --full
  eigenlab paper mrgg-theorem-2
  eigenlab paper --from stein
  eigenlab paper --download --data data`,
		RunE: func(cmd *cobra.Command, args []string) error {
			options.Patterns = args
			if cmd.Flags().Changed("seed") {
				options.Config.Set = append(options.Config.Set, fmt.Sprint("seed=", seed))
			}
			if absolute, err := filepath.Abs(options.From); err == nil && options.From != "" && !cmd.Flags().Changed("out") {
				options.Directory = filepath.Join("results", filepath.Base(absolute))
			}
			if isDryRun {
				return printPaperDryRun(cmd.OutOrStdout(), engine, options)
			}
			outcome, err := engine.RunPapers(cmd.Context(), options)
			err = explainInterruption(err)
			if outcome != nil {
				printLines(cmd.ErrOrStderr(), "", outcome.Warnings)
				if outcome.HasNamedClaims {
					printEvidence(cmd.OutOrStdout(), outcome.Verdicts)
				} else {
					printVerdicts(cmd.OutOrStdout(), outcome.Verdicts)
				}
				fmt.Fprintf(cmd.OutOrStdout(), "The figures are in %s, and the report is %s.\n",
					filepath.Join(options.Directory, figures.FigureDirectory), filepath.Join(options.Directory, figures.ReportFile))
			}
			return err
		},
	}
	cmd.Flags().StringVar(&options.Directory, "out", filepath.Join("results", "paper"), "directory for the results; with --from, the default is results/NAME")
	cmd.Flags().StringVar(&options.From, "from", "", "run the configs of this `directory` as a paper")
	cmd.Flags().BoolVar(&options.Download, "download", false, "download the official data sets that are not in the --data directory")
	cmd.Flags().Uint64Var(&seed, "seed", 1, "root seed of every study")
	cmd.Flags().BoolVar(&isDryRun, "dry-run", false, "show the studies that would run, and their estimated cost")
	addConfigFlags(cmd, &options.Config)
	AddMachineFlags(cmd, engine)
	return cmd
}

// printVerdicts prints the number of claims with each verdict, and lists the contradicted ones.
func printVerdicts(w io.Writer, results []claim.Result) {
	countsByVerdict := map[claim.Verdict]int{}
	var contradictedRows [][]string
	for _, r := range results {
		countsByVerdict[r.Verdict]++
		if r.Verdict == claim.Contradicted {
			contradictedRows = append(contradictedRows, []string{"  " + r.ID, string(r.Verdict), string(r.Cause), r.Version})
		}
	}
	var counts []string
	for _, verdict := range claim.ListVerdicts() {
		if count := countsByVerdict[verdict]; count > 0 {
			counts = append(counts, fmt.Sprintf("%d %s", count, verdict))
		}
	}
	if counts != nil {
		fmt.Fprintf(w, "%s: %s.\n", humanize.FormatCount(len(results), "claim"), strings.Join(counts, ", "))
	}
	PrintRows(w, contradictedRows)
}

func printEvidence(w io.Writer, results []claim.Result) {
	for _, r := range results {
		fmt.Fprintf(w, "%s\n\n", r.FormatQuotation())
	}
}

func printPaperDryRun(w io.Writer, engine *run.Engine, options run.PaperOptions) error {
	estimates, err := engine.EstimatePapers(options)
	if err != nil {
		return err
	}
	rows := [][]string{{"study", "cells", "replicates to run", "time", "memory"}}
	var total run.WorkEstimate
	for _, study := range estimates {
		work := study.Work
		if work == nil {
			rows = append(rows, []string{study.Name, "", "none: it is redrawn without its data"})
			continue
		}
		rows = append(rows, []string{study.Name, strconv.Itoa(len(work.Cells)), strconv.Itoa(work.ReplicateCount),
			humanize.FormatDuration(work.Seconds), humanize.FormatBytes(work.Bytes)})
		total.ReplicateCount += work.ReplicateCount
		total.Seconds += work.Seconds
		total.SearchNotes = append(total.SearchNotes, work.SearchNotes...)
	}
	PrintRows(w, rows)
	fmt.Fprintf(w, "\n%d replicates to run: an estimated %s on %d workers.\n",
		total.ReplicateCount, humanize.FormatDuration(total.Seconds/float64(engine.Workers)), engine.Workers)
	printLines(w, "  ", total.SearchNotes)
	return nil
}
