package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/eigenlab/eigenlab/harness/run"
	"github.com/eigenlab/eigenlab/internal/shell"
)

func newSubmitCommand(engine *run.Engine) *cobra.Command {
	var (
		options  run.SubmitOptions
		isDryRun bool
	)
	cmd := &cobra.Command{
		Use:   "submit CONFIG --out DIR --tasks K",
		Short: "Run a sweep as a Slurm job array, and merge it",
		Long: `Submit copies the plan and this program into DIR/slurm, which the compute nodes must be able to access,
and submits the shards that have missing replicates. Submitting again runs only what is still missing.`,
		Example: `  eigenlab submit sweep.yaml --out results/sweep --tasks 100 --time 2:00:00
  eigenlab submit sweep.yaml --out results/sweep --tasks 8 --partition short --setup 'module load python' --wait`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if !isDryRun {
				return submitSweep(cmd, engine, args[0], options)
			}
			script, err := engine.BuildBatchScript(cmd.Context(), args[0], options)
			fmt.Fprint(cmd.OutOrStdout(), script)
			return err
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&options.Directory, "out", "", "directory for the results")
	flags.IntVar(&options.TaskCount, "tasks", 0, "number of tasks among which the sweep is divided")
	flags.BoolVar(&options.NoMergeJob, "wait", false, "wait for the tasks, and merge their results on this host")
	flags.BoolVar(&isDryRun, "dry-run", false, "print the batch script, and submit nothing")
	flags.StringVar(&options.Account, "account", "", "account to charge")
	flags.StringVar(&options.Partition, "partition", "", "partition to run in")
	flags.StringVar(&options.Time, "time", "", "time limit of a task, in the format of sbatch")
	flags.IntVar(&options.CPUs, "cpus", 1, "number of cores of a task")
	flags.IntVar(&options.Throttle, "throttle", 0, "maximum number of concurrent tasks")
	flags.StringArrayVar(&options.SetupLines, "setup", nil, "shell command to run at the start of each task; may be repeated")
	flags.StringArrayVar(&options.SbatchOptions, "sbatch", nil, "further sbatch option, as --sbatch=--qos=long; may be repeated")
	addMemoryFlag(cmd, &options.MemoryBytes, "memory of a task, as a `size` such as 8GB (default: estimated from the sweep)")
	addConfigFlags(cmd, &options.Config)
	requireFlags(cmd, "out", "tasks")
	return cmd
}

func submitSweep(cmd *cobra.Command, engine *run.Engine, configPath string, options run.SubmitOptions) error {
	submission, err := engine.SubmitSweep(cmd.Context(), configPath, options)
	if err != nil {
		return err
	}
	log := cmd.ErrOrStderr()
	if submission.ArrayID == "" {
		fmt.Fprintln(log, "Nothing to submit: every replicate is stored.")
	} else {
		fmt.Fprintf(cmd.OutOrStdout(), "Submitted job array %s, with %d of %d tasks.\n",
			submission.ArrayID, submission.SubmittedTaskCount, submission.TaskCount)
		if submission.MergeJobID != "" {
			fmt.Fprintf(log, "Job %s merges it. Follow it with: %s\n", submission.MergeJobID, shell.JoinWords("eigenlab", "status", options.Directory))
			return nil
		}
		fmt.Fprintf(log, "Waiting. If this command is interrupted, the tasks continue; merge them with: %s\n",
			shell.JoinWords("eigenlab", "merge", options.Directory, "--out", options.Directory))
	}
	if err := submission.WaitForTasks(cmd.Context()); err != nil {
		return err
	}
	return mergeShards(cmd, engine, []string{options.Directory}, run.MergeOptions{Directory: options.Directory})
}

// newTaskCommand returns the hidden command that the batch script of submit runs.
func newTaskCommand(engine *run.Engine) *cobra.Command {
	var options run.SweepOptions
	cmd := &cobra.Command{
		Use:    "task FROZEN --out DIR --shard I/K",
		Short:  "Compute one shard of a submitted plan",
		Hidden: true,
		Args:   cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return explainInterruption(engine.RunTask(cmd.Context(), args[0], options))
		},
	}
	cmd.Flags().StringVar(&options.Directory, "out", "", "directory for the results")
	addShardFlag(cmd, &options.Shard, "the shard `I/K` to compute")
	AddMachineFlags(cmd, engine)
	requireFlags(cmd, "out", "shard")
	return cmd
}
