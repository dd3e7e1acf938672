package run

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/eigenlab/eigenlab/harness/internal/plan"
	"github.com/eigenlab/eigenlab/harness/internal/resume"
	"github.com/eigenlab/eigenlab/harness/internal/scheduler"
	"github.com/eigenlab/eigenlab/harness/internal/slurm"
	"github.com/eigenlab/eigenlab/harness/internal/sweepdir"
	"github.com/eigenlab/eigenlab/harness/internal/tables"
	"github.com/eigenlab/eigenlab/harness/store"
	"github.com/eigenlab/eigenlab/internal/outdir"
)

// MergeOptions specifies the output of a merge.
type MergeOptions struct {
	Directory string // the output directory, which may be one of the shards
	NoFigures bool   // writes the CSV files and claims.json, but no figures and no report
}

// IncompleteError reports that replicates are missing after a merge.
type IncompleteError struct {
	Status *Status
	// TaskFailure quotes the log of a Slurm task that failed, or is empty.
	TaskFailure string
}

func (e *IncompleteError) Error() string {
	message := fmt.Sprintf("the sweep has a gap: %d replicates are missing; merge the other shards, run or submit the config again, or run 'eigenlab run' on the merged directory",
		e.Status.Counts.Remaining)
	return strings.TrimSpace(message + "\n" + e.TaskFailure)
}

// MergeShards copies the replicates of the shard directories into options.Directory, and writes the derived files there.
// The directories may also extend one sweep with different cells, methods or replicates.
// A replicate that is stored twice counts once. If its two values differ, MergeShards returns an error and writes
// nothing. If replicates are missing, it stores the others and returns an [IncompleteError].
func (e *Engine) MergeShards(ctx context.Context, shardDirectories []string, options MergeOptions) (*Outcome, error) {
	p, sources, err := e.readJoinedPlan(shardDirectories)
	if err != nil {
		return nil, err
	}
	if err := sweepdir.CheckDirectory(options.Directory, p.Experiment); err != nil {
		return nil, err
	}
	index := resume.NewReplicateIndex(p)
	chunksByDirectory := map[string][]string{}
	var destinationCorruptFiles []*store.CorruptFileError
	for _, directory := range slices.Concat([]string{options.Directory}, shardDirectories) {
		if _, isRead := chunksByDirectory[directory]; isRead {
			continue
		}
		chunksByDirectory[directory], err = index.ReadChunks(os.DirFS(directory))
		if err != nil {
			return nil, fmt.Errorf("%s: %w", directory, err)
		}
		for _, corrupt := range index.CorruptFiles {
			fmt.Fprintf(e.Log, "%s: %v, and is skipped.\n", directory, corrupt)
		}
		if directory == options.Directory {
			destinationCorruptFiles = index.CorruptFiles
		}
		index.CorruptFiles = nil
	}
	if len(index.Conflicts) > 0 {
		return nil, errors.New(describeConflicts(index))
	}
	if err := scheduler.CheckConsistency(index); err != nil {
		return nil, err
	}

	destination, err := sweepdir.CreateDirectory(options.Directory, p.Experiment)
	if err != nil {
		return nil, err
	}
	unlock, err := outdir.AcquireLock(ctx, destination.Root, sweepdir.SweepLockName, e.Log)
	if err != nil {
		return nil, err
	}
	defer unlock()
	if err := destination.QuarantineChunks(destinationCorruptFiles, io.Discard); err != nil {
		return nil, err
	}
	record := sweepRecord{directory: options.Directory, plan: p, sources: sources, isStored: slices.Equal(shardDirectories, []string{options.Directory})}
	isComplete := index.CountAllStates().CountRemaining() == 0
	// If a finished directory has lost its chunks, its tables are all that remains of the results.
	retainsFiles := record.isStored && hasSummary(options.Directory)
	if !isComplete && !retainsFiles {
		if err := e.updateDirectory(ctx, record, nil); err != nil {
			return nil, err
		}
	}
	delete(chunksByDirectory, options.Directory) // these chunks need no copying
	for _, directory := range shardDirectories {
		if err := destination.CopyChunks(os.DirFS(directory), chunksByDirectory[directory]); err != nil {
			return nil, err
		}
	}
	if !isComplete {
		return nil, &IncompleteError{Status: buildStatus(options.Directory, index), TaskFailure: slurm.DescribeTaskFailure(options.Directory)}
	}
	if listDeclaredSearches(options.Directory, p, nil) != nil {
		record.sweep, err = plan.BindStoredPlan(p, sources, e.ListExperiments())
		if err != nil {
			fmt.Fprintf(e.Log, "The searches for counterexamples cannot run: %v.\n", err)
		}
	}
	return e.writeDerivedFiles(ctx, record, index, !options.NoFigures)
}

// hasSummary reports whether the sweep in directory was complete when its files were last written.
func hasSummary(directory string) bool {
	names, _ := outdir.ListFiles(directory) // an invalid manifest is reported by the next update
	_, err := os.Stat(filepath.Join(directory, tables.SummaryFile))
	return err == nil && (slices.Contains(names, tables.SummaryFile) || !outdir.HasManifest(directory))
}
