package cli

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/eigenlab/eigenlab/harness/run"
	"github.com/eigenlab/eigenlab/internal/memory"
)

const (
	maxWorkers     = 4096
	minMemoryBytes = 1e6
)

// AddMachineFlags adds --workers and --memory to cmd. They set the corresponding fields of engine.
func AddMachineFlags(cmd *cobra.Command, engine *run.Engine) {
	cmd.Flags().Func("workers", "`number` of cores to use; the results do not depend on it (default: all)", func(text string) error {
		count, err := strconv.Atoi(text)
		if err != nil || count < 1 || count > maxWorkers {
			return fmt.Errorf("must be an integer from 1 to %d", maxWorkers)
		}
		engine.Workers = count
		return nil
	})
	addMemoryFlag(cmd, &engine.MemoryBytes, "memory limit, as a `size` such as 8GB (default: 80% of the machine's or the job's memory)")
}

func addMemoryFlag(cmd *cobra.Command, bytes *float64, usage string) {
	cmd.Flags().Func("memory", usage, func(text string) error {
		*bytes = memory.ParseSize(text)
		if *bytes < minMemoryBytes {
			return errors.New("must be a size of at least 1MB with its unit, such as 500MB or 8GB")
		}
		return nil
	})
}

func addConfigFlags(cmd *cobra.Command, options *run.ConfigOptions) {
	flags := cmd.Flags()
	flags.StringArrayVar(&options.Set, "set", nil, "override a key of the config, as KEY=VALUE; may be repeated")
	flags.BoolVar(&options.Full, "full", false, "apply the config's full section, for publication precision")
	flags.StringVar(&options.DataDirectory, "data", "", "directory with the papers' data sets (default: eigenlab/data in your cache directory)")
}

func addShardFlag(cmd *cobra.Command, shard *run.Shard, usage string) {
	cmd.Flags().Func("shard", usage, func(text string) error {
		indexText, countText, _ := strings.Cut(text, "/")
		index, indexErr := strconv.Atoi(indexText)
		count, countErr := strconv.Atoi(countText)
		if indexErr != nil || countErr != nil || count < 1 {
			return errors.New("must be I/K with 0 ≤ I < K, such as 0/4")
		}
		*shard = run.Shard{Index: index, Count: count}
		return nil
	})
}

func addNoFiguresFlag(cmd *cobra.Command, noFigures *bool) {
	cmd.Flags().BoolVar(noFigures, "no-figures", false, "write the CSV files and claims.json, but no figures and no report")
}

func requireFlags(cmd *cobra.Command, names ...string) {
	for _, name := range names {
		cobra.CheckErr(cmd.MarkFlagRequired(name))
	}
}
