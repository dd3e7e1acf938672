package slurm

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/eigenlab/eigenlab/internal/sharedtest"
)

func TestFormatArraySpec(t *testing.T) {
	if actual := formatArraySpec([]int{0, 1, 2, 5, 7, 8}, 4); actual != "0-2,5,7-8%4" {
		t.Errorf("actual %s, expected 0-2,5,7-8%%4", actual)
	}
}

func TestArrayLimitIsTheSmallestSetting(t *testing.T) {
	for settings, expected := range map[string]int{
		"MaxArraySize            = 40001\nSchedulerParameters = bf_continue,max_array_tasks=300": 300,
		"MaxArraySize            = 40001": 40001,
		"":                                defaultArrayLimit,
	} {
		if actual := parseArrayLimit(settings); actual != expected {
			t.Errorf("%q: actual %d, expected %d", settings, actual, expected)
		}
	}
}

func TestScriptQuotesNames(t *testing.T) {
	const name = "=it's \"a\" $(touch ran) `touch ran`\n<script>"
	base := t.TempDir()
	directory := filepath.Join(base, name)
	if err := os.Mkdir(directory, 0o700); err != nil {
		t.Skip("this file system does not allow the directory name")
	}
	job := Resources{CPUCount: 1, SetupCommands: []string{"cd .."}}.newJob(name, directory, "merge.log")
	job.command = "touch here"
	cmd := exec.Command(sharedtest.FindProgram(t, "bash"), "-c", job.formatScript())
	cmd.Dir = directory
	cmd.Env = append(cmd.Environ(), "SLURM_SUBMIT_DIR=")
	output, err := cmd.CombinedOutput()
	entries, _ := os.ReadDir(base)
	if _, statErr := os.Stat(filepath.Join(directory, "here")); err != nil || statErr != nil || len(entries) != 1 {
		t.Errorf("script error %v, output %q, stat error %v, directory entries %v", err, output, statErr, entries)
	}
}

func TestDirectivesCannotAddLines(t *testing.T) {
	for _, r := range []Resources{{Account: "a\necho"}, {Partition: "a b"}, {TimeLimit: "1h"}, {SbatchOptions: []string{"--qos=a\necho"}}} {
		r.CPUCount = 1
		if err := r.CheckValues(); err == nil || !strings.Contains(err.Error(), "must be") {
			t.Errorf("%+v: expected a validation error, actual %v", r, err)
		}
	}
}

func TestPollingFailsAfterConsecutiveFailures(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		unreachableErr := errors.New("the controller is unreachable")
		pollCount := 0
		err := pollUntilInactive(t.Context(), func() (bool, error) {
			pollCount++
			if pollCount == maxPollFailures { // one successful poll resets the failure count
				return true, nil
			}
			return false, unreachableErr
		})
		if expected := 2 * maxPollFailures; !errors.Is(err, unreachableErr) || pollCount != expected {
			t.Errorf("error %v after %d polls, expected %v after %d", err, pollCount, unreachableErr, expected)
		}
	})
}

func TestPollingDetectsTheEndOfAJobPromptly(t *testing.T) {
	for _, test := range []struct{ duration, maxDelay time.Duration }{
		{time.Second, minPollInterval},
		{time.Minute, time.Minute / pollIntervalDivisor},
		{24 * time.Hour, maxPollInterval},
	} {
		synctest.Test(t, func(t *testing.T) {
			end := time.Now().Add(test.duration)
			err := pollUntilInactive(t.Context(), func() (bool, error) { return time.Now().Before(end), nil })
			if delay := time.Since(end); err != nil || delay < 0 || delay > test.maxDelay {
				t.Errorf("job of %v: delay %v, error %v; expected a delay of at most %v", test.duration, delay, err, test.maxDelay)
			}
		})
	}
}

func TestPollingStopsWhenTheContextEnds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), time.Hour)
		defer cancel()
		err := pollUntilInactive(ctx, func() (bool, error) { return true, nil })
		if !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("actual %v, expected %v", err, context.DeadlineExceeded)
		}
	})
}

func TestDependenciesAndClustersAreCombined(t *testing.T) {
	actual, err := addDependencies([]string{"--dependency=afterok:7"}, []string{"12;east"})
	if expected := []string{"--dependency=afterany:12,afterok:7", "--clusters=east"}; err != nil || !slices.Equal(actual, expected) {
		t.Errorf("actual %q with error %v, expected %q", actual, err, expected)
	}
}

func TestMemoryIsRequestedOnce(t *testing.T) {
	options := Resources{MemoryBytes: 1 << 31, SbatchOptions: []string{"--mem-per-cpu=1G"}}.listOptions("job")
	if slices.Contains(options, "--mem=2048M") || !slices.Contains(options, "--open-mode=append") {
		t.Errorf("actual %q, expected no --mem, and a log that is appended to", options)
	}
}

func TestShortTasksAreNotSignalledEarly(t *testing.T) {
	t.Setenv("SBATCH_TIMELIMIT", "")
	for limit, expected := range map[string]bool{"1": true, "9:59": true, "00:02:00": true, "0-0:5": true, "10": false, "2:00:00": false, "1-0": false, "": false} {
		if actual := (Resources{TimeLimit: limit}).hasShortTimeLimit(); actual != expected {
			t.Errorf("--time %q: actual %v, expected %v", limit, actual, expected)
		}
	}
}
