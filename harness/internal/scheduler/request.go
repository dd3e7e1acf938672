package scheduler

import (
	"context"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"

	"github.com/eigenlab/eigenlab/harness/internal/dependency"
	"github.com/eigenlab/eigenlab/harness/internal/external"
	"github.com/eigenlab/eigenlab/harness/internal/interpreter"
	"github.com/eigenlab/eigenlab/harness/internal/plan"
	"github.com/eigenlab/eigenlab/harness/internal/sweepdir"
	"github.com/eigenlab/eigenlab/internal/inputerr"
	"github.com/eigenlab/eigenlab/internal/outdir"
)

// Request specifies a sweep, or one shard of it, to complete in a directory.
type Request struct {
	Sweep                  *plan.Sweep
	Directory              string
	ShardIndex, ShardCount int  // a ShardCount of 0 or 1 selects the entire sweep
	RetryFailed            bool // retries every failed replicate, and not only the interrupted ones
	// Scope selects the dependencies that must be unchanged for the stored replicates of an external method to be reused.
	Scope dependency.Scope
}

// InspectJob returns the job that the request would run, and the number of failed replicates that it would retry. It
// modifies no file.
func (r Request) InspectJob() (job *Job, retryCount int, err error) {
	if err := sweepdir.CheckDirectory(r.Directory, r.Sweep.Experiment); err != nil {
		return nil, 0, err
	}
	return r.readJob()
}

func (r Request) readJob() (job *Job, retryCount int, err error) {
	job = NewJob(r.Sweep)
	if r.Directory != "" {
		if _, err := job.Index.ReadChunks(os.DirFS(r.Directory)); err != nil {
			return nil, 0, err
		}
	}
	job.StaleMethods = ListStaleMethods(job.Index, dependency.NewChecker(r.Sweep.Sources, r.Scope))
	for i, stale := range job.StaleMethods {
		job.StaleMethods[i].chunkNames = job.Index.DiscardMethod(stale.Method)
	}
	if r.ShardCount > 1 {
		for _, recorder := range job.Recorders {
			recorder.IsSharded = true
		}
		assignment := r.Sweep.AssignShards(r.ShardCount)
		job.Include = func(cell, replicate int) bool { return assignment.GetShard(cell, replicate) == r.ShardIndex }
	}
	return job, job.Index.ResetFailures(r.RetryFailed), nil
}

// LockedJob is a job that holds the file lock of its shard, and saves its replicates in Directory.
type LockedJob struct {
	*Job
	Directory sweepdir.Directory
	Unlock    func()
	Writer    *sweepdir.ChunkWriter
}

// OpenJob creates the directory, waits until no other run of the same shard is active, and quarantines corrupt chunks.
func (r Request) OpenJob(ctx context.Context, log io.Writer) (*LockedJob, error) {
	if err := FindPrograms(r.Sweep); err != nil {
		return nil, err
	}
	directory, err := sweepdir.CreateDirectory(r.Directory, r.Sweep.Experiment)
	if err != nil {
		return nil, err
	}
	if directory.PlanIsCorrupt {
		fmt.Fprintf(log, "%s does not match its checksum, and is written again.\n", directory.JoinPath(sweepdir.PlanFile))
	}
	lockName := sweepdir.SweepLockName
	if r.ShardCount > 1 {
		lockName = fmt.Sprintf("shard-%d-of-%d", r.ShardIndex, r.ShardCount)
	}
	locked := &LockedJob{Directory: directory, Writer: &sweepdir.ChunkWriter{Directory: directory}}
	locked.Unlock, err = outdir.AcquireLock(ctx, directory.Root, lockName, log)
	if err == nil {
		locked.Job, _, err = r.readJob()
	}
	if err == nil {
		locked.Save = locked.Writer.SaveChunk
		err = directory.QuarantineChunks(locked.Index.CorruptFiles, log)
	}
	if err != nil {
		locked.Unlock()
		return nil, err
	}
	return locked, nil
}

// FindPrograms returns an error if this machine cannot start one of the sweep's programs.
func FindPrograms(sweep *plan.Sweep) error {
	programs := sweep.ListPrograms()
	for _, key := range slices.Sorted(maps.Keys(programs)) {
		p := programs[key]
		if p.Script != "" {
			if _, err := sweep.Sources.FindInterpreter(interpreter.DetectLanguage(p.Script)); err != nil {
				return inputerr.NewAt(p.Script, 0, 0, "%w", err)
			}
		} else if err := external.CheckExecutable(sweep.Sources.Directory, p.Command); err != nil {
			return inputerr.NewAt(sweep.Sources.Config, 0, 0, "method %s: %w", key, err)
		}
	}
	return nil
}
