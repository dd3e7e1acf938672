package cli

import (
	"github.com/spf13/cobra"

	"github.com/eigenlab/eigenlab/harness/run"
)

func newInitCommand(engine *run.Engine) *cobra.Command {
	return &cobra.Command{
		Use:   "init [DIR]",
		Short: "Write example configs, methods and whole studies in Python and R, to edit",
		Long: `Init writes the examples into DIR, which defaults to 'examples'. It never replaces a file. DIR/stein is
a paper in Python, on Stein's paradox, and DIR/binomial one in R, on intervals for a proportion.`,
		Example: "  eigenlab init mine\n  eigenlab check mine/compare.yaml\n  eigenlab run mine/compare.yaml --out results/mine\n  eigenlab paper --from mine/stein",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			directory := "examples"
			if len(args) > 0 {
				directory = args[0]
			}
			paths, err := engine.WriteExamples(directory)
			printLines(cmd.OutOrStdout(), "", paths)
			return err
		},
	}
}
