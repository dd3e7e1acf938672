package external_test

import (
	"bufio"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"gonum.org/v1/gonum/stat"

	"github.com/eigenlab/eigenlab/harness/harnesstest"
	"github.com/eigenlab/eigenlab/harness/internal/external"
	"github.com/eigenlab/eigenlab/harness/summary"
	"github.com/eigenlab/eigenlab/internal/npy"
)

// TestMain runs the test binary as an external method if its first argument is "method".
func TestMain(m *testing.M) {
	if len(os.Args) == 3 && os.Args[1] == "method" {
		serveRequests(os.Args[2])
		return
	}
	m.Run()
}

// serveRequests responds to each request with the sample mean. For even seeds it fails in the way that the parameter
// "failure" selects. It appends one byte to the log file each time it starts.
func serveRequests(logArgument string) {
	logFile, _ := os.OpenFile(strings.TrimPrefix(logArgument, "--log="), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	fmt.Fprint(logFile, "x")
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		var request struct {
			Sample, Answer string
			Seed           int
			Params         struct{ Failure string }
		}
		_ = json.Unmarshal(lines.Bytes(), &request)
		fmt.Print("unrelated output: ", lines.Text())
		fmt.Fprintln(os.Stderr, "working on", request.Sample)
		file, _ := os.Open(request.Sample)
		reader, _ := npy.NewReader(file)
		sample, _ := reader.ReadAll()
		file.Close()
		response := fmt.Sprintf(`{"centre": %v}`, stat.Mean(sample, nil))
		if request.Seed%2 == 0 {
			switch request.Params.Failure {
			case "crash":
				os.Exit(3)
			case "hang":
				time.Sleep(time.Hour)
			case "nan":
				response = `{"centre": NaN}`
			case "key":
				response = `{"middle": 1}`
			}
		}
		_ = os.WriteFile(request.Answer, []byte(response), 0o600)
		fmt.Print(external.DoneMarker)
	}
}

// runSweep runs the built-in mean and the external method, whose additional config keys are command. It returns the
// results of both and the number of times that the program was started.
func runSweep(t *testing.T, command string, replicates int) (builtIn, program *summary.Group, startCount int) {
	t.Helper()
	executable, _ := os.Executable()
	logPath := filepath.Join(t.TempDir(), "starts")
	run, _ := json.Marshal([]string{executable, "method", "--log=" + logPath})
	groups := harnesstest.RunConfig(t, harnesstest.NewToy(), fmt.Sprintf("experiment: toy\nreplicates: %d\nsweep: {n: 5}\n"+
		"methods: [mean, {kind: command, name: mine, run: %s, %s}]", replicates, run, command)).Groups
	logged, _ := os.ReadFile(logPath)
	return groups[0], groups[1], len(logged)
}

func TestProgramMatchesBuiltInMethod(t *testing.T) {
	builtIn, program, startCount := runSweep(t, "params: {failure: none}", 300)
	if program.ComputeStat("squared_error") != builtIn.ComputeStat("squared_error") || startCount >= 100 {
		t.Errorf("actual %+v after %d starts, expected %+v; failures: %v",
			program.ComputeStat("squared_error"), startCount, builtIn.ComputeStat("squared_error"), program.Failures)
	}
}

func TestProgramErrorFailsOnlyItsReplicate(t *testing.T) {
	for command, expected := range map[string]string{
		"params: {failure: crash}":            "exited without a response (exit status 3)",
		"params: {failure: hang}, timeout: 2": "no response within the timeout",
		"params: {failure: nan}":              "contains NaN",
		"params: {failure: key}":              `must contain "centre"`,
	} {
		t.Run(expected, func(t *testing.T) {
			t.Parallel()
			builtIn, program, _ := runSweep(t, command, 6)
			if count := len(program.Failures); count == 0 || count == 6 {
				t.Fatalf("%d of 6 replicates failed, expected some but not all", count)
			}
			for r, value := range program.Values["estimate"] {
				switch failure := program.FindFailure(r); {
				case failure == nil && value != builtIn.Values["estimate"][r]:
					t.Errorf("replicate %d is %v", r, value)
				case failure != nil && !(math.IsNaN(value) && strings.Contains(failure.Message, expected) &&
					strings.HasSuffix(failure.Message, "working on sample.npy")):
					t.Errorf("replicate %d: %s", r, failure.Message)
				}
			}
		})
	}
}
