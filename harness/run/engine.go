// Package run does everything that the eigenlab commands do, for Go programs: it runs, resumes, merges, verifies, replays
// and submits sweeps, and regenerates papers.
//
// An [Engine] contains the registered papers and the resources that it may use:
//
//	engine := run.NewEngine(pcapaper.NewPaper().Paper)
//	sweep, err := engine.LoadConfig("sweep.yaml", run.ConfigOptions{Set: []string{"replicates=1000"}})
//	...
//	outcome, err := engine.RunSweep(ctx, sweep, run.SweepOptions{Directory: "results/sweep"})
//
// Package summary defines the terms sweep, cell, replicate, group and chunk.
package run

import (
	"cmp"
	"errors"
	"io"
	"os"
	"regexp"
	"runtime"
	"runtime/debug"
	"strings"

	"github.com/eigenlab/eigenlab/harness"
	"github.com/eigenlab/eigenlab/harness/internal/scheduler"
	"github.com/eigenlab/eigenlab/internal/humanize"
	"github.com/eigenlab/eigenlab/internal/inputerr"
	"github.com/eigenlab/eigenlab/internal/kernel"
	"github.com/eigenlab/eigenlab/internal/memory"
)

// Engine runs the experiments of a list of papers. Its fields may be changed between calls, and never affect a result.
type Engine struct {
	Papers      []Paper
	Workers     int       // number of cores to use
	MemoryBytes float64   // memory limit; 0 for none
	Log         io.Writer // receives progress and warnings

	userPaper *userPaper // describes Papers[0] if it was read from a directory
}

// usableMemoryFraction is the fraction of a machine's or a Slurm task's memory that a run uses by default.
const usableMemoryFraction = 0.8

// NewEngine returns an engine that uses every core and 80% of the memory of the machine, container or Slurm job, and
// logs to standard error.
func NewEngine(papers ...Paper) *Engine {
	return &Engine{
		Papers:      papers,
		Workers:     runtime.GOMAXPROCS(0),
		MemoryBytes: usableMemoryFraction * memory.DetectLimit(),
		Log:         os.Stderr,
	}
}

// ListExperiments returns the experiments of all papers.
func (e *Engine) ListExperiments() []harness.Experiment {
	return e.collectFromPapers(func(p Paper) []harness.Experiment { return p.Experiments })
}

func (e *Engine) newSchedulerOptions() scheduler.Options {
	return scheduler.Options{Workers: e.Workers, MemoryBytes: e.MemoryBytes, Platform: describePlatform(), Hardware: e.describeHardware(), Log: e.Log}
}

// describeHardware returns the processor's model, where the system reports it, and the number of cores in use.
func (e *Engine) describeHardware() string {
	text, _ := os.ReadFile("/proc/cpuinfo") // only Linux has it
	model := runtime.GOOS + "/" + runtime.GOARCH
	if match := regexp.MustCompile(`(?m)^model name\s*: (.+)$`).FindSubmatch(text); match != nil {
		model = string(match[1])
	}
	return humanize.FormatCount(e.Workers, "core") + " of " + model
}

// IsInputError reports whether err was caused by invalid input, such as a config or a flag. The commands exit with
// status 2 on such an error, and with status 1 on any other.
func IsInputError(err error) bool {
	_, isInputError := errors.AsType[*inputerr.Error](err)
	return isInputError
}

// buildVersion is set by run.sh and scripts/release, with the linker flag -X.
var buildVersion string

// GetVersion returns the release or commit that the program was built from, or "devel" if it is unknown.
func GetVersion() string {
	var moduleVersion string
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "(devel)" {
		moduleVersion = info.Main.Version
	}
	return cmp.Or(buildVersion, moduleVersion, "devel")
}

// describePlatform names everything that determines the last digits of a result: the program's version, the compiler,
// its target, and the vector kernels.
func describePlatform() string {
	target := runtime.GOARCH
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, setting := range info.Settings {
			if setting.Key == "GO"+strings.ToUpper(runtime.GOARCH) { // GOAMD64=v3 fuses multiplications and additions
				target += "." + setting.Value
			}
		}
	}
	return strings.Join([]string{GetVersion(), runtime.Version(), target, kernel.GetActiveLevel().String()}, " ")
}
