package slurm

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Resources specifies what each task requests from Slurm. An empty string selects the cluster's default.
type Resources struct {
	Account, Partition, TimeLimit string
	CPUCount                      int
	MemoryBytes                   float64  // ignored if SbatchOptions requests memory
	MaxConcurrentTasks            int      // 0 for no limit
	SbatchOptions                 []string // additional options of sbatch, such as --qos=long
	SetupCommands                 []string // shell lines that run before the task's command
}

// memoryOptions are mutually exclusive in sbatch.
var memoryOptions = []string{"--mem", "--mem-per-cpu", "--mem-per-gpu"}

// findOption returns the value of the last of SbatchOptions that has one of the given names.
func (r Resources) findOption(names ...string) (value string, isPresent bool) {
	for _, option := range slices.Backward(r.SbatchOptions) {
		if name, value, _ := strings.Cut(option, "="); slices.Contains(names, name) {
			return value, true
		}
	}
	return "", false
}

// CheckValues returns an error if a count is out of range, if options contradict each other, or if a value would not be a
// single word of an #SBATCH line, which has no reliable quoting.
func (r Resources) CheckValues() error {
	type valueCheck struct{ flag, value, pattern, description string }
	const namePattern = `^[\pL\pN_.,@+-]*$`
	checks := []valueCheck{
		{"--account", r.Account, namePattern, "a name without spaces or quotes"},
		{"--partition", r.Partition, namePattern, "a name without spaces or quotes"},
		{"--time", r.TimeLimit, `^(\d+(-\d+)?(:\d+){0,2})?$`, "minutes, hours:minutes:seconds or days-hours"},
	}
	for _, option := range r.SbatchOptions {
		checks = append(checks, valueCheck{
			"--sbatch", option, `^--[a-z-]+(=[^\s"'#\\]+)?$`, "one option without spaces or quotes, such as --qos=long",
		})
	}
	for _, check := range checks {
		if !regexp.MustCompile(check.pattern).MatchString(check.value) {
			return fmt.Errorf("%s must be %s, not %q", check.flag, check.description, check.value)
		}
	}
	_, setsArray := r.findOption("--array")
	_, setsMemory := r.findOption(memoryOptions...)
	switch {
	case r.CPUCount < 1:
		return fmt.Errorf("--cpus must be at least 1, not %d", r.CPUCount)
	case r.MaxConcurrentTasks < 0:
		return fmt.Errorf("--throttle must be at least 0, not %d", r.MaxConcurrentTasks)
	case setsArray:
		return errors.New("--sbatch must not set --array; use --tasks and --throttle")
	case setsMemory && r.MemoryBytes > 0:
		return errors.New("both --memory and --sbatch request memory; remove one")
	}
	return nil
}

// listOptions returns the options of sbatch for a job that requests r. The user's options follow jobOptions, and so take
// precedence. A dependency is omitted, because it is combined with others when the job is submitted.
func (r Resources) listOptions(jobName string, jobOptions ...string) []string {
	const bytesPerMiB = 1 << 20
	// The job name is only displayed by squeue, so replacing its special characters loses nothing.
	jobName = regexp.MustCompile(`[^A-Za-z0-9_.-]+`).ReplaceAllString(jobName, "_")
	options := []string{
		"--job-name=eigenlab-" + jobName,
		"--ntasks=1",
		"--cpus-per-task=" + strconv.Itoa(r.CPUCount),
		"--open-mode=append", // a requeued task would otherwise truncate its log
	}
	if _, setsMemory := r.findOption(memoryOptions...); !setsMemory {
		options = append(options, fmt.Sprintf("--mem=%.0fM", math.Ceil(r.MemoryBytes/bytesPerMiB)))
	}
	for _, option := range []struct{ flag, value string }{
		{"--account", r.Account}, {"--partition", r.Partition}, {"--time", r.TimeLimit},
	} {
		if option.value != "" {
			options = append(options, option.flag+"="+option.value)
		}
	}
	isDependency := func(option string) bool { return strings.HasPrefix(option, "--dependency=") }
	return slices.Concat(options, jobOptions, slices.DeleteFunc(slices.Clone(r.SbatchOptions), isDependency))
}

const (
	// signalLeadSeconds is the time before its limit at which a task receives SIGUSR1 and saves its results.
	signalLeadSeconds = 30
	// minSignalledMinutes is the shortest time limit with that signal. Slurm may send it 60 s early, which would leave a
	// short task no time to compute. Such a task saves its results on the SIGTERM at the limit.
	minSignalledMinutes = 10
)

// hasShortTimeLimit reports whether the time limit is known to be below minSignalledMinutes.
func (r Resources) hasShortTimeLimit() bool {
	option, _ := r.findOption("--time")
	// The formats below one hour are M, M:S, 0:M:S, 0-0:M and 0-0:M:S.
	match := regexp.MustCompile(`^(?:0+-0+:(\d+)(?::\d+)?|0+:(\d+):\d+|(\d+)(?::\d+)?)$`).FindStringSubmatch(cmp.Or(option, r.TimeLimit, os.Getenv("SBATCH_TIMELIMIT")))
	if match == nil {
		return false
	}
	minutes, _ := strconv.Atoi(cmp.Or(match[1:]...))
	return minutes < minSignalledMinutes
}
