package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/eigenlab/eigenlab/harness/run"
)

func newArchiveCommand(engine *run.Engine) *cobra.Command {
	var path string
	cmd := &cobra.Command{
		Use:   "archive DIR --out FILE.zip",
		Short: "Write a result directory, with its scripts and data, as an anonymous supplement",
		Long: `Archive writes the configs, scripts, input data and results of a sweep or a paper, with a README that
describes the study and how to reproduce it. Unpacked, the file is a result directory. Data that is large,
or is a named data set, is represented by its checksum. A missing or changed input is an error.`,
		Example: "  eigenlab archive results/sweep --out supplement.zip",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			err := engine.WriteArchive(args[0], path)
			if err == nil {
				fmt.Fprintf(cmd.OutOrStdout(), "The supplement is %s.\n", path)
			}
			return err
		},
	}
	cmd.Flags().StringVar(&path, "out", "", "the zip `file` to write")
	requireFlags(cmd, "out")
	return cmd
}
