// Package slurm runs a sweep as a Slurm job array. It requires only a file system that the compute nodes share with
// the submitting host: neither Slurm accounting nor network access on the nodes.
package slurm

import (
	"slices"
	"strconv"
	"strings"
)

// batchJob is a job that runs a command in a snapshot directory.
type batchJob struct {
	scriptName string
	comment    string
	options    []string
	setup      []string // shell lines
	command    string
}

// newJob returns a job that appends its output to logName in snapshotDirectory. "%a" in logName stands for the task's index.
func (r Resources) newJob(name, snapshotDirectory, logName string, options ...string) batchJob {
	job := batchJob{setup: []string{`eigenlab_directory=${SLURM_SUBMIT_DIR:-$PWD}`}}
	// Slurm expands patterns in the whole path of the log, and a backslash cannot be combined with "%a". The shell then
	// opens the log, which lacks only Slurm's own messages.
	if strings.ContainsAny(snapshotDirectory, `%\`) {
		job.setup = append(job.setup, `exec >>"$eigenlab_directory/`+strings.ReplaceAll(logName, "%a", "$SLURM_ARRAY_TASK_ID")+`" 2>&1`)
		logName = "/dev/null"
	}
	job.options = r.listOptions(name, append(options, "--output="+logName)...)
	if len(r.SetupCommands) > 0 {
		const reportFailure = `trap 'echo "eigenlab: --setup failed with status $?: $BASH_COMMAND" >&2' ERR`
		job.setup = slices.Concat(job.setup, []string{reportFailure}, r.SetupCommands)
	}
	return job
}

func (j batchJob) formatScript() string {
	lines := []string{"#!/bin/bash", "# " + j.comment}
	for _, option := range j.options {
		lines = append(lines, "#SBATCH "+option)
	}
	lines = append(lines, "set -e", "")
	lines = append(lines, j.setup...)
	lines = append(lines, `cd "$eigenlab_directory"`, "exec "+j.command, "")
	return strings.Join(lines, "\n")
}

// formatArraySpec formats increasing indices as the value of sbatch's --array option, such as "0-3,7". If
// maxConcurrentTasks is positive, it is appended after "%".
func formatArraySpec(indices []int, maxConcurrentTasks int) string {
	var parts []string
	for i := 0; i < len(indices); i++ {
		first := indices[i]
		for i+1 < len(indices) && indices[i+1] == indices[i]+1 {
			i++
		}
		part := strconv.Itoa(first)
		if indices[i] > first {
			part += "-" + strconv.Itoa(indices[i])
		}
		parts = append(parts, part)
	}
	if maxConcurrentTasks > 0 {
		return strings.Join(parts, ",") + "%" + strconv.Itoa(maxConcurrentTasks)
	}
	return strings.Join(parts, ",")
}
