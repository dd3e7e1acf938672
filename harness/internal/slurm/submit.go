package slurm

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/eigenlab/eigenlab/harness/internal/plan"
	"github.com/eigenlab/eigenlab/harness/internal/sweepdir"
	"github.com/eigenlab/eigenlab/internal/atomicfile"
	"github.com/eigenlab/eigenlab/internal/filehash"
)

// Each submission has a numbered snapshot directory in submissionsDirectory, under the sweep's output directory. The
// other constants are the names of files in a snapshot directory.
const (
	submissionsDirectory = "slurm"
	tasksScript          = "tasks.sbatch"
	mergeScript          = "merge.sbatch"
	jobIDFile            = "job-id"
)

// Submission describes a job array in which each task computes one shard of a sweep.
type Submission struct {
	Sweep         *plan.Sweep
	Directory     sweepdir.Directory // the sweep's output directory; its path must be absolute
	ShardCount    int                // including the complete shards
	PendingShards []int              // indices of the shards that have missing replicates
	Resources     Resources
	Executable    string // path of the program that the tasks run; empty for the current one
}

// FormatTasksScript returns the batch script of the job array, with placeholders in its paths.
func (s Submission) FormatTasksScript() string {
	job := s.buildTasksJob(s.Directory.JoinPath(submissionsDirectory), "bin-CHECKSUM/eigenlab")
	return job.formatScript()
}

// buildTasksJob returns the job array. executable is the path of the program relative to the parent of snapshotDirectory.
func (s Submission) buildTasksJob(snapshotDirectory, executable string) batchJob {
	options := []string{"--array=" + formatArraySpec(s.PendingShards, s.Resources.MaxConcurrentTasks)}
	if !s.Resources.hasShortTimeLimit() {
		options = append(options, fmt.Sprintf("--signal=B:USR1@%d", signalLeadSeconds))
	}
	job := s.Resources.newJob(s.Sweep.Name, snapshotDirectory, "task-%a.log", options...)
	if dependency, hasDependency := s.Resources.findOption("--dependency"); hasDependency {
		job.options = append(job.options, "--dependency="+dependency)
	}
	job.scriptName = tasksScript
	job.comment = "Each task computes one shard of the plan in this directory, and saves its results when it is stopped."
	job.command = fmt.Sprintf(`../%s task . --out ../.. --shard "$SLURM_ARRAY_TASK_ID/%d" --workers %d`,
		executable, s.ShardCount, s.Resources.CPUCount)
	return job
}

func (s Submission) buildMergeJob(snapshotDirectory, executable string) batchJob {
	job := s.Resources.newJob(s.Sweep.Name+"-merge", snapshotDirectory, "merge.log")
	job.scriptName = mergeScript
	job.comment = "Writes the sweep's tables and figures once its tasks have ended."
	job.command = fmt.Sprintf("../%s merge ../.. --out ../.. --workers %d", executable, s.Resources.CPUCount)
	return job
}

// Snapshot is a numbered directory with the plan and the batch scripts of one submission.
type Snapshot struct {
	Directory    string
	tasks, merge batchJob
}

// WriteSnapshot creates the next snapshot. Its scripts run a copy of the executable, so that later changes to the config
// or the program do not affect queued tasks.
func (s Submission) WriteSnapshot() (*Snapshot, error) {
	executable, err := s.copyExecutable()
	if err != nil {
		return nil, err
	}
	var directory string
	for number := 1; ; number++ {
		directory = s.Directory.JoinPath(submissionsDirectory + "/" + strconv.Itoa(number))
		err = os.Mkdir(directory, 0o777)
		if !errors.Is(err, fs.ErrExist) {
			break
		}
	}
	if err != nil {
		return nil, err
	}
	snapshot := &Snapshot{Directory: directory, tasks: s.buildTasksJob(directory, executable), merge: s.buildMergeJob(directory, executable)}
	return snapshot, errors.Join(
		sweepdir.Directory{Root: directory}.WritePlan(s.Sweep.Plan, s.Sweep.Sources, snapshot.writeFile),
		snapshot.writeFile(tasksScript, []byte(snapshot.tasks.formatScript())),
		snapshot.writeFile(mergeScript, []byte(snapshot.merge.formatScript())))
}

func (s *Snapshot) writeFile(name string, data []byte) error {
	return atomicfile.WriteFile(filepath.Join(s.Directory, name), data)
}

// copyExecutable copies the executable to a directory that is named after its checksum, unless an identical
// copy is there. It returns the path of the copy relative to submissionsDirectory.
func (s Submission) copyExecutable() (string, error) {
	program := s.Executable
	if program == "" {
		var err error
		if program, err = os.Executable(); err != nil {
			return "", err
		}
	}
	checksum, err := filehash.ComputeChecksum(program)
	if err != nil {
		return "", err
	}
	const checksumPrefixLength = 12
	name := "bin-" + checksum[:checksumPrefixLength] + "/eigenlab"
	path := s.Directory.JoinPath(submissionsDirectory + "/" + name)
	if existingChecksum, _ := filehash.ComputeChecksum(path); existingChecksum != checksum {
		err = atomicfile.WriteStream(path, func(w io.Writer) error {
			source, err := os.Open(program)
			if err != nil {
				return err
			}
			defer source.Close()
			_, err = io.Copy(w, source)
			return err
		})
	}
	if err != nil {
		return "", err
	}
	return name, os.Chmod(path, 0o755)
}

// ListActiveJobs returns the IDs of the job arrays that were submitted for sweepDirectory and are queued or running.
func ListActiveJobs(ctx context.Context, sweepDirectory fs.FS) ([]string, error) {
	files, _ := fs.Glob(sweepDirectory, submissionsDirectory+"/*/"+jobIDFile) // fails only for an invalid pattern
	var jobIDs []string
	for _, file := range files {
		jobID, err := fs.ReadFile(sweepDirectory, file)
		if err != nil {
			return nil, err
		}
		jobIDs = append(jobIDs, strings.TrimSpace(string(jobID)))
	}
	return filterActiveJobs(ctx, jobIDs)
}

// SubmitTasks submits the job array, to start after the jobs dependencyIDs have ended. It records the job ID in the
// snapshot and returns it.
func (s *Snapshot) SubmitTasks(ctx context.Context, dependencyIDs []string) (string, error) {
	jobID, err := s.submitJob(ctx, s.tasks, dependencyIDs)
	if err != nil {
		return "", err
	}
	return jobID, s.writeFile(jobIDFile, []byte(jobID+"\n"))
}

// SubmitMerge submits the job that merges the results after the job array arrayJobID has ended, with any exit status.
// It returns the job ID.
func (s *Snapshot) SubmitMerge(ctx context.Context, arrayJobID string) (string, error) {
	return s.submitJob(ctx, s.merge, []string{arrayJobID})
}

// submitJob runs sbatch, and returns the job ID. The options of the script are repeated as arguments, because variables
// such as SBATCH_ACCOUNT take precedence over #SBATCH lines.
func (s *Snapshot) submitJob(ctx context.Context, job batchJob, dependencyIDs []string) (string, error) {
	options, err := addDependencies(job.options, dependencyIDs)
	if err != nil {
		return "", err
	}
	output, err := runCommand(ctx, s.Directory, "sbatch", slices.Concat([]string{"--parsable"}, options, []string{job.scriptName})...)
	if err != nil {
		return "", err
	}
	lines := strings.Split(strings.TrimSpace(output), "\n") // some clusters print a banner first
	jobID := lines[len(lines)-1]
	number, _ := splitJobID(jobID)
	if _, err := strconv.Atoi(number); err != nil {
		return "", fmt.Errorf("the output of sbatch, %q, does not end with a job ID", output)
	}
	return jobID, nil
}

// addDependencies returns options for a job that also waits for the jobs jobIDs, and runs on their cluster.
func addDependencies(options, jobIDs []string) ([]string, error) {
	const dependencyOption = "--dependency="
	if len(jobIDs) == 0 {
		return options, nil
	}
	options = slices.Clone(options)
	dependency := dependencyOption + "afterany"
	for _, jobID := range jobIDs {
		number, cluster := splitJobID(jobID)
		dependency += ":" + number
		if cluster != "" {
			options = append(options, "--clusters="+cluster)
		}
	}
	i := slices.IndexFunc(options, func(option string) bool { return strings.HasPrefix(option, dependencyOption) })
	if i < 0 {
		return append(options, dependency), nil
	}
	if strings.Contains(options[i], "?") {
		return nil, fmt.Errorf("%s cannot be combined with a dependency on job %s, which is still active; submit when it has ended", options[i], jobIDs[0])
	}
	options[i] = dependency + "," + strings.TrimPrefix(options[i], dependencyOption)
	return options, nil
}
