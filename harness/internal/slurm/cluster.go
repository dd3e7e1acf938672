package slurm

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// removedVariablePrefixes select variables that would filter the output of squeue, make sbatch block, turn the merge into
// an array, or contradict the requested memory.
var removedVariablePrefixes = []string{"SQUEUE_", "SBATCH_WAIT=", "SBATCH_ARRAY_INX=", "SBATCH_ERROR=", "SBATCH_MEM_PER_", "SLURM_MEM_PER_"}

// runCommand runs the Slurm command name with args in directory, and returns its standard output.
func runCommand(ctx context.Context, directory, name string, args ...string) (string, error) {
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, name, args...)
	cmd.Dir = directory
	cmd.Stderr = &stderr
	cmd.Env = slices.DeleteFunc(cmd.Environ(), func(entry string) bool {
		return slices.ContainsFunc(removedVariablePrefixes, func(prefix string) bool { return strings.HasPrefix(entry, prefix) })
	})
	output, err := cmd.Output()
	if errors.Is(err, exec.ErrNotFound) {
		return "", fmt.Errorf("%s is not on PATH; submit from a host of the cluster, "+
			"or use \"eigenlab run --shard\" and \"eigenlab merge\"", name)
	}
	if err != nil {
		return "", fmt.Errorf("%s: %w: %s", name, err, strings.TrimSpace(stderr.String()))
	}
	return string(output), nil
}

// defaultArrayLimit is Slurm's default value of MaxArraySize.
const defaultArrayLimit = 1001

// QueryArrayLimit returns the maximum number of tasks that the cluster allows in one job array.
func QueryArrayLimit(ctx context.Context) int {
	// If scontrol fails, the default applies, and sbatch rejects an array that is too large.
	settings, _ := runCommand(ctx, "", "scontrol", "show", "config")
	return parseArrayLimit(settings)
}

// parseArrayLimit returns the minimum of MaxArraySize and max_array_tasks in settings, the output of "scontrol show
// config", or defaultArrayLimit if it has neither. The result is at least 1.
func parseArrayLimit(settings string) int {
	var limits []int
	pattern := regexp.MustCompile(`(?:MaxArraySize\s*=\s*|max_array_tasks=)(\d+)`)
	for _, match := range pattern.FindAllStringSubmatch(settings, -1) {
		limit, _ := strconv.Atoi(match[1])
		limits = append(limits, max(limit, 1))
	}
	if limits == nil {
		return defaultArrayLimit
	}
	return slices.Min(limits)
}

// splitJobID splits a job ID as `sbatch --parsable` prints it. cluster is empty for the local cluster.
func splitJobID(jobID string) (number, cluster string) {
	number, cluster, _ = strings.Cut(jobID, ";")
	return number, cluster
}

// filterActiveJobs returns those of jobIDs that are queued or running.
func filterActiveJobs(ctx context.Context, jobIDs []string) ([]string, error) {
	var activeIDs []string
	queuedNumbers := map[string][]string{} // by cluster
	for _, jobID := range jobIDs {
		number, cluster := splitJobID(jobID)
		if _, isQueried := queuedNumbers[cluster]; !isQueried {
			// The query is by user, because squeue fails for the ID of a job that Slurm has purged.
			arguments := []string{"--noheader", "--all", "--format=%F", "--user=" + strconv.Itoa(os.Getuid())}
			if cluster != "" {
				arguments = append(arguments, "--clusters="+cluster)
			}
			output, err := runCommand(ctx, "", "squeue", arguments...)
			if err != nil {
				return nil, err
			}
			queuedNumbers[cluster] = strings.Fields(output)
		}
		if slices.Contains(queuedNumbers[cluster], number) {
			activeIDs = append(activeIDs, jobID)
		}
	}
	return activeIDs, nil
}

// Limits on the polling of WaitForJob. Between the two limits, the interval is the elapsed time divided by
// pollIntervalDivisor, so that a short job is noticed promptly and a long job causes little load.
const (
	minPollInterval     = 500 * time.Millisecond
	maxPollInterval     = time.Minute
	pollIntervalDivisor = 10
	maxPollFailures     = 10
)

// WaitForJob polls Slurm until the job jobID has left the queue or ctx is cancelled. It tolerates a controller that is
// temporarily unreachable, and returns the last error after 10 consecutive failed polls.
func WaitForJob(ctx context.Context, jobID string) error {
	return pollUntilInactive(ctx, func() (bool, error) {
		activeIDs, err := filterActiveJobs(ctx, []string{jobID})
		return len(activeIDs) > 0, err
	})
}

// pollUntilInactive calls isActive until it returns false without an error, it fails maxPollFailures consecutive times,
// or ctx is cancelled.
func pollUntilInactive(ctx context.Context, isActive func() (bool, error)) error {
	start := time.Now()
	failureCount := 0
	for {
		active, err := isActive()
		switch {
		case err == nil && !active:
			return nil
		case err == nil:
			failureCount = 0
		default:
			failureCount++
			if failureCount == maxPollFailures {
				return err
			}
		}
		interval := min(max(time.Since(start)/pollIntervalDivisor, minPollInterval), maxPollInterval)
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-time.After(interval):
		}
	}
}
