package run

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/eigenlab/eigenlab/harness/internal/dependency"
	"github.com/eigenlab/eigenlab/harness/internal/plan"
	"github.com/eigenlab/eigenlab/harness/internal/scheduler"
	"github.com/eigenlab/eigenlab/harness/internal/slurm"
	"github.com/eigenlab/eigenlab/harness/internal/sweepdir"
	"github.com/eigenlab/eigenlab/internal/inputerr"
	"github.com/eigenlab/eigenlab/internal/shell"
)

// SubmitOptions specifies a Slurm job array. Empty fields are left to the defaults of the site.
type SubmitOptions struct {
	Config    ConfigOptions
	Directory string // the output directory, which the compute nodes must be able to access
	TaskCount int    // number of shards; it is reduced to the site's limit on the size of an array
	// NoMergeJob omits the job that merges the shards. The caller then calls [Submission.WaitForTasks] and
	// [Engine.MergeShards].
	NoMergeJob bool
	// Executable is the path of the executable that the tasks run. It must call cli.Main with the same papers. The default is the
	// running executable.
	Executable string

	Account, Partition, Time string
	CPUs                     int      // for each task; 0 means 1
	MemoryBytes              float64  // for each task; 0 selects an estimate
	Throttle                 int      // maximum number of concurrent tasks
	SbatchOptions            []string // further options, such as --qos=long
	SetupLines               []string // shell commands that run before the work
}

// Submission describes a submitted job array.
type Submission struct {
	ArrayID            string // followed by ";CLUSTER" on another cluster; empty if every replicate is stored already
	MergeJobID         string // empty if there is no merge job
	TaskCount          int    // number of shards
	SubmittedTaskCount int    // number of shards with missing replicates
}

// WaitForTasks returns when the job array has left the queue.
func (s *Submission) WaitForTasks(ctx context.Context) error {
	if s.ArrayID == "" {
		return nil
	}
	return slurm.WaitForJob(ctx, s.ArrayID)
}

// BuildBatchScript returns the batch script that [Engine.SubmitSweep] would submit. It modifies no file.
func (e *Engine) BuildBatchScript(ctx context.Context, configPath string, options SubmitOptions) (string, error) {
	array, _, err := e.prepareArray(ctx, configPath, options)
	if err != nil {
		return "", err
	}
	return array.FormatTasksScript(), nil
}

// SubmitSweep copies the plan of the config at configPath and the program into options.Directory, and submits a job
// array of the shards that have missing replicates. It does not wait for them.
func (e *Engine) SubmitSweep(ctx context.Context, configPath string, options SubmitOptions) (*Submission, error) {
	array, job, err := e.prepareArray(ctx, configPath, options)
	if err != nil {
		return nil, err
	}
	directory, err := sweepdir.CreateDirectory(options.Directory, job.Sweep.Experiment)
	if err != nil {
		return nil, err
	}
	if err := directory.QuarantineChunks(job.Index.CorruptFiles, e.Log); err != nil {
		return nil, err
	}
	record := sweepRecord{directory: options.Directory, plan: job.Sweep.Plan, sources: job.Sweep.Sources}
	if err := e.prepareDirectory(ctx, record, job); err != nil {
		return nil, err
	}
	submission := &Submission{TaskCount: array.ShardCount, SubmittedTaskCount: len(array.PendingShards)}
	if len(array.PendingShards) == 0 {
		return submission, nil
	}

	activeJobs, err := slurm.ListActiveJobs(ctx, directory.OpenFS())
	if err != nil {
		return nil, err
	}
	snapshot, err := array.WriteSnapshot()
	if err != nil {
		return nil, err
	}
	submission.ArrayID, err = snapshot.SubmitTasks(ctx, activeJobs)
	if err != nil {
		return nil, err
	}
	fmt.Fprintf(e.Log, "The script and the logs of job array %s are in %s.\n", submission.ArrayID, snapshot.Directory)
	if len(activeJobs) > 0 {
		fmt.Fprintf(e.Log, "It starts when job %s has ended, and skips the replicates that are stored by then.\n", strings.Join(activeJobs, " and "))
	}
	if options.NoMergeJob {
		return submission, nil
	}
	submission.MergeJobID, err = snapshot.SubmitMerge(ctx, submission.ArrayID)
	if err != nil {
		return nil, fmt.Errorf("%w; when job array %s has ended, run: %s", err, submission.ArrayID,
			shell.JoinWords("eigenlab", "merge", options.Directory, "--out", options.Directory))
	}
	return submission, nil
}

// prepareArray validates the options and the config, and finds the shards that have missing replicates.
func (e *Engine) prepareArray(ctx context.Context, configPath string, options SubmitOptions) (*slurm.Submission, *scheduler.Job, error) {
	if options.TaskCount < 1 {
		return nil, nil, inputerr.Newf("--tasks must be at least 1, got %d", options.TaskCount)
	}
	resources := slurm.Resources{
		Account:            options.Account,
		Partition:          options.Partition,
		TimeLimit:          options.Time,
		CPUCount:           cmp.Or(options.CPUs, 1),
		MemoryBytes:        options.MemoryBytes,
		MaxConcurrentTasks: options.Throttle,
		SbatchOptions:      options.SbatchOptions,
		SetupCommands:      options.SetupLines,
	}
	if err := resources.CheckValues(); err != nil {
		return nil, nil, inputerr.Newf("%w", err)
	}
	// The sweep must fit in the memory of a task, and not in that of the submitting host.
	taskEngine := *e
	taskEngine.MemoryBytes = usableMemoryFraction * options.MemoryBytes
	sweep, err := taskEngine.LoadConfig(configPath, options.Config)
	if err != nil {
		return nil, nil, err
	}
	job, _, err := scheduler.Request{Sweep: sweep.bound, Directory: options.Directory, Scope: dependency.UserFiles}.InspectJob()
	if err != nil {
		return nil, nil, err
	}
	if resources.MemoryBytes == 0 {
		resources.MemoryBytes = estimateTaskMemory(sweep.bound, job.EstimateCost().Bytes, resources.CPUCount)
	}
	shardCount := min(options.TaskCount, slurm.QueryArrayLimit(ctx), MaxShards)
	if shardCount < options.TaskCount {
		fmt.Fprintf(e.Log, "The site allows %d tasks in an array, so the sweep is divided into that many.\n", shardCount)
	}
	absoluteDirectory, err := filepath.Abs(options.Directory)
	if err != nil {
		return nil, nil, err
	}
	return &slurm.Submission{
		Sweep:         sweep.bound,
		Directory:     sweepdir.Directory{Root: absoluteDirectory},
		ShardCount:    shardCount,
		PendingShards: job.ListUnfinishedShards(shardCount),
		Resources:     resources,
		Executable:    options.Executable,
	}, job, nil
}

// estimateTaskMemory returns the memory to request for a task with cpuCount workers.
func estimateTaskMemory(sweep *plan.Sweep, replicateBytes float64, cpuCount int) float64 {
	// processOverheadBytes is reserved for this program, and for the interpreter of an external method in each worker.
	const processOverheadBytes = 1 << 30
	if sweep.HasExternalCode() {
		replicateBytes += processOverheadBytes
	}
	return processOverheadBytes + (sweep.EstimateResultBytes()+float64(cpuCount)*replicateBytes)/usableMemoryFraction
}

// RunTask computes one shard of the plan that [Engine.SubmitSweep] copied into snapshotDirectory. It is what each task of
// the job array runs.
func (e *Engine) RunTask(ctx context.Context, snapshotDirectory string, options SweepOptions) error {
	snapshotPlan, err := sweepdir.ReadPlan(os.DirFS(snapshotDirectory))
	if err != nil {
		return err
	}
	sweep, err := e.bindStoredPlan(snapshotDirectory, snapshotPlan)
	if err != nil {
		return err
	}
	job, err := e.openJob(ctx, sweep, options, dependency.ProjectFiles)
	if err != nil {
		return err
	}
	defer job.Unlock()
	return e.computeJobs(ctx, sweep.Name, job)
}
