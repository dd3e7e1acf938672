package main

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/eigenlab/eigenlab/harness"
	"github.com/eigenlab/eigenlab/internal/sharedtest"
)

const longSweep = `experiment: mrgg
replicates: 1500
sweep: {n: [60, 120, 180], d: 3, envelope: heaviside, latitude: beta-mixture}
methods: [paper, {kind: paper, name: fixed, resolution: 2}]
`

// workspace is a directory in which a test runs the program.
type workspace struct {
	*testing.T
	directory string
}

func newWorkspace(t *testing.T, config string) workspace {
	w := workspace{t, t.TempDir()}
	if err := os.WriteFile(filepath.Join(w.directory, "sweep.yaml"), []byte(config), 0o600); err != nil {
		t.Fatal(err)
	}
	return w
}

func (w workspace) newCommand(name string, args ...string) *exec.Cmd {
	cmd := exec.Command(name, args...)
	cmd.Dir = w.directory
	return cmd
}

func (w workspace) newSweepCommand(out string) *exec.Cmd {
	return w.newCommand("eigenlab", "run", "sweep.yaml", "--no-figures", "--out", out)
}

func (w workspace) runToCompletion(cmd *exec.Cmd) string {
	w.Helper()
	out, err := cmd.CombinedOutput()
	if err != nil {
		w.Fatalf("%v: %v\n%s", cmd.Args, err, out)
	}
	return string(out)
}

func (w workspace) assertSameTables(a, b string) {
	w.Helper()
	for _, file := range []string{"summary.csv", "replicates.csv"} {
		first, err := os.ReadFile(filepath.Join(w.directory, a, file))
		second, _ := os.ReadFile(filepath.Join(w.directory, b, file))
		if err != nil || !bytes.Equal(first, second) {
			w.Errorf("%s differs between %s and %s (%v)", file, a, b, err)
		}
	}
}

func TestInterruptedRunsEndLikeAnUninterruptedOne(t *testing.T) {
	w := newWorkspace(t, longSweep)
	w.runToCompletion(w.newSweepCommand("uninterrupted"))

	random := harness.NewSeed("kills").Rand()
	interruptedCount := 0
	for kill := range 50 {
		cmd := w.newSweepCommand("killed")
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		// Two of three kills are early, so that the sweep does not finish. The others occur near its first saves.
		time.Sleep(time.Duration(random.IntN([]int{60, 60, 400}[kill%3])) * time.Millisecond)
		if kill%10 == 9 && runtime.GOOS != "windows" {
			_ = cmd.Process.Signal(os.Interrupt)
		} else {
			_ = cmd.Process.Kill()
		}
		if cmd.Wait() != nil {
			interruptedCount++
		}
	}
	if interruptedCount < 10 {
		t.Errorf("only %d runs were interrupted", interruptedCount)
	}
	if log := w.runToCompletion(w.newSweepCommand("killed")); strings.Contains(log, ".damaged") {
		t.Errorf("a kill corrupted a chunk: %s", log)
	}
	w.assertSameTables("uninterrupted", "killed")

	concurrentRun := w.newSweepCommand("shared")
	if err := concurrentRun.Start(); err != nil {
		t.Fatal(err)
	}
	time.AfterFunc(350*time.Millisecond, func() { _ = concurrentRun.Process.Kill() })
	w.runToCompletion(w.newSweepCommand("shared"))
	_ = concurrentRun.Wait()
	w.assertSameTables("uninterrupted", "shared")
}

func TestSlurm(t *testing.T) {
	cluster := sharedtest.FindFile(t, "tools/with-slurm")
	sharedtest.FindProgram(t, "slurmctld")
	if os.Geteuid() != 0 {
		sharedtest.ReportMissingDependency(t, "root, to start a private cluster")
	}
	t.Parallel()
	script, err := filepath.Abs("testdata/slurm.sh")
	if err != nil {
		t.Fatal(err)
	}
	w := newWorkspace(t, strings.Replace(longSweep, "replicates: 1500", "replicates: 12", 1))
	w.runToCompletion(w.newCommand(cluster, "bash", script))
}
