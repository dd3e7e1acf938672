package paper

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"math"
	"path/filepath"
	"testing"

	"github.com/eigenlab/eigenlab/cli"
	"github.com/eigenlab/eigenlab/experiments/mrgg"
	"github.com/eigenlab/eigenlab/experiments/mrgg/fit"
	"github.com/eigenlab/eigenlab/harness"
	"github.com/eigenlab/eigenlab/internal/sharedtest"
)

func runCommand(t *testing.T, args ...string) []byte {
	t.Helper()
	var out bytes.Buffer
	root := cli.NewRootCommand(NewPaper())
	root.SetArgs(args)
	root.SetOut(&out)
	root.SetErr(io.Discard)
	if err := root.Execute(); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func runFit(t *testing.T, path string, flags ...string) (result fit.Result) {
	t.Helper()
	if err := json.Unmarshal(runCommand(t, append([]string{"fit", path, "--json"}, flags...)...), &result); err != nil {
		t.Fatal(err)
	}
	return result
}

func TestFitRecoversWhatWasSimulated(t *testing.T) {
	directory := t.TempDir()
	runCommand(t, "simulate", "--n", "800", "--dim", "4", "--envelope", "0.4 + 0.3*t - 0.1*t^3", "--latitude", "1 + r", "--out", directory)
	r := runFit(t, filepath.Join(directory, "graph.txt"), "--bootstrap", "0")
	if r.Verdict != fit.Fits || !r.GeometryFound || r.Dimension != 4 || r.NodeCount != 800 || *r.MarkovPValue > 0.01 {
		t.Fatalf("%v, in dimension %d", r.Outcome, r.Dimension)
	}
	for k, x := range r.Envelope.T {
		if actual, expected := r.Envelope.P[k], 0.4+0.3*x-0.1*x*x*x; math.Abs(actual-expected) > 0.025 {
			t.Fatalf("the envelope at %v is %v, expected %v", x, actual, expected)
		}
		if actual, expected := r.Latitude.Density[k], (1+x)/2; math.Abs(actual-expected) > 0.2 {
			t.Fatalf("the latitude at %v is %v, expected %v", x, actual, expected)
		}
	}
}

func TestFitReportsThatMessagesDoNotFit(t *testing.T) {
	r := runFit(t, sharedtest.FindFile(t, "data/graphs/CollegeMsg.txt.gz"), "--dim", "3")
	if r.Verdict != fit.Misfit || r.GeometryFound || r.Envelope.Low != nil || len(r.Warnings) == 0 || r.Check.Prediction.Degrees.AUC < 0.85 {
		t.Errorf("%v, with %+v", r.Outcome, r.Check.Prediction)
	}
}

func TestFitRunsExtraMethod(t *testing.T) {
	expected := errors.New("the extra method was called")
	kind := mrgg.MethodKind{
		Name: "extra", Doc: "Returns an error.", Revision: 1,
		New: func(_, _ harness.Params) (mrgg.Method, error) {
			return mrgg.Method{Estimate: func(*harness.Env, *mrgg.Observation) (*mrgg.Estimate, error) { return nil, expected }}, nil
		},
	}
	directory := t.TempDir()
	runCommand(t, "simulate", "--n", "30", "--out", directory)
	root := cli.NewRootCommand(NewPaper(kind))
	root.SetArgs([]string{"fit", filepath.Join(directory, "graph.txt"), "--method", "extra"})
	root.SetErr(io.Discard)
	if err := root.Execute(); !errors.Is(err, expected) {
		t.Errorf("the error is %v, expected %v", err, expected)
	}
}
