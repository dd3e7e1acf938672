package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/eigenlab/eigenlab/harness/run"
)

func newMergeCommand(engine *run.Engine) *cobra.Command {
	var options run.MergeOptions
	cmd := &cobra.Command{
		Use:   "merge DIR... --out DIR",
		Short: "Join the shards or the extensions of a sweep",
		Long: `Merge copies the replicates of the shards into one directory, and writes its tables and figures. The
directories may have different cells, methods or replicate counts, but must have the same seed. A
replicate that is stored twice counts once. Merge exits with status 1 if replicates are missing. It also
does so, and writes nothing, if a replicate is stored twice with different values.`,
		Example: "  eigenlab merge shard-0 shard-1 shard-2 --out results/sweep",
		Args:    cobra.MinimumNArgs(1),
		RunE:    func(cmd *cobra.Command, args []string) error { return mergeShards(cmd, engine, args, options) },
	}
	cmd.Flags().StringVar(&options.Directory, "out", "", "directory for the merged results; it may be one of the shards")
	addNoFiguresFlag(cmd, &options.NoFigures)
	AddMachineFlags(cmd, engine)
	requireFlags(cmd, "out")
	return cmd
}

func mergeShards(cmd *cobra.Command, engine *run.Engine, directories []string, options run.MergeOptions) error {
	outcome, err := engine.MergeShards(cmd.Context(), directories, options)
	if incomplete, isIncomplete := errors.AsType[*run.IncompleteError](err); isIncomplete {
		printStatus(cmd.ErrOrStderr(), incomplete.Status)
	}
	printOutcome(cmd, options.Directory, outcome)
	return err
}
