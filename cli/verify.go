package cli

import (
	"fmt"
	"io"
	"math"
	"strings"

	"github.com/spf13/cobra"

	"github.com/eigenlab/eigenlab/harness/run"
	"github.com/eigenlab/eigenlab/internal/humanize"
)

func newVerifyCommand(engine *run.Engine) *cobra.Command {
	var (
		sampleSize   int
		recomputeAll bool
	)
	cmd := &cobra.Command{
		Use:   "verify DIR",
		Short: "Check stored results, and recompute a sample of them",
		Long: `Verify checks the checksum of every written file, compares the tables with the stored
replicates, recomputes a random sample, and compares embedded studies with the reference results.
It exits with status 1 if anything differs, and modifies no file.
DIR is the directory of a sweep, or that of 'eigenlab paper'.`,
		Example: `  eigenlab verify results/paper
  eigenlab verify results/sweep --all`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if recomputeAll {
				sampleSize = math.MaxInt
			}
			verifications, err := engine.VerifyResults(cmd.Context(), args[0], sampleSize)
			if err != nil {
				return err
			}
			findingCount := 0
			for _, v := range verifications {
				printVerification(cmd.OutOrStdout(), v)
				findingCount += len(v.Findings)
			}
			if findingCount > 0 {
				return fmt.Errorf("%s failed", humanize.FormatCount(findingCount, "check"))
			}
			return nil
		},
	}
	cmd.Flags().IntVar(&sampleSize, "sample", 0, "number of replicates to recompute in each sweep (default: a twentieth, for at most about 20 s)")
	cmd.Flags().BoolVar(&recomputeAll, "all", false, "recompute every replicate")
	cmd.MarkFlagsMutuallyExclusive("sample", "all")
	AddMachineFlags(cmd, engine)
	return cmd
}

func printVerification(w io.Writer, v *run.Verification) {
	if v.Findings == nil {
		clauses := append([]string{"checksums and tables match"}, v.Notes...)
		fmt.Fprintf(w, "ok    %s: %s\n", v.Directory, strings.Join(clauses, "; "))
	}
	printLines(w, "FAIL  "+v.Directory+": ", v.Findings[:min(len(v.Findings), run.MaxTerminalRows)])
}
