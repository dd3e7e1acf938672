package main

import (
	"encoding/json"
	"errors"
	"math"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/eigenlab/eigenlab/internal/sharedtest"
)

// inputResult has the keys that `spectrum` and `pca` print as JSON.
type inputResult struct {
	Nodes, Edges, Rows, Columns int
	Eigenvalues                 []float64
}

// readInput runs a command with --json. It returns the message of an exit with status 2, and fails on any other error.
func (w workspace) readInput(arguments ...string) (result inputResult, message string) {
	w.Helper()
	output, err := w.newCommand("eigenlab", append(arguments, "--json")...).Output()
	if exit, isExit := errors.AsType[*exec.ExitError](err); isExit && exit.ExitCode() == 2 {
		return result, string(exit.Stderr)
	}
	if err := errors.Join(err, json.Unmarshal(output, &result)); err != nil {
		w.Fatalf("%v: %v", arguments, err)
	}
	return result, ""
}

func (r inputResult) matchesResult(expected inputResult) bool {
	for i, value := range expected.Eigenvalues {
		if i >= len(r.Eigenvalues) || math.Abs(math.Abs(r.Eigenvalues[i])-value) > 1e-5*value {
			return false
		}
	}
	return r.Nodes == expected.Nodes && r.Edges == expected.Edges && r.Rows == expected.Rows && r.Columns == expected.Columns
}

func TestListedFilesGiveTheirValuesOrOfferFlags(t *testing.T) {
	six := inputResult{Nodes: 6, Edges: 7, Eigenvalues: []float64{2.43828324}}
	table := inputResult{Rows: 12, Columns: 3, Eigenvalues: []float64{10.58318, 1.381077}}
	w := workspace{t, "testdata/inputs"}
	for _, c := range []struct {
		command  string
		offered  string // the flags that the error without them must name; empty if the command succeeds
		expected inputResult
	}{
		{"spectrum g.graphml", "", six}, {"spectrum g.gml", "", six}, {"spectrum g.net", "", six}, {"spectrum g.npz", "", six},
		{"spectrum two-attributes.edgelist", "", six}, {"spectrum two-times.tsv", "", six}, {"spectrum ragged.tsv --source 1 --target 2", "", six},
		{"spectrum g.adjlist", "", inputResult{Nodes: 7, Edges: 5, Eigenvalues: []float64{2.34292308}}},
		{"spectrum zero-ties.csv", "--weight 3", six}, {"spectrum matrix-na.csv", "--missing=NA", six},
		{"spectrum nominations.csv", "--format adjacency-list --header", six},
		{"spectrum na-partner.csv", "--missing NA", inputResult{Nodes: 8, Edges: 3, Eigenvalues: []float64{2}}},
		{"pca t.xlsx", "", table}, {"pca count-line.csv --columns 1-3", "--skip 1", table}, {"pca id-columns.csv", "--columns 4,5,6", table},
		{"pca missing-code.csv", "--missing=-999 --drop-missing", inputResult{Rows: 10, Columns: 3, Eigenvalues: []float64{10.25799, 1.455479}}},
		{"pca t.mtx", "", inputResult{Rows: 12, Columns: 4, Eigenvalues: []float64{12.0098, 7.43221}}},
		{"pca genes-in-rows.csv --transpose", "", inputResult{Rows: 4, Columns: 60, Eigenvalues: []float64{87550.63, 67205.36}}},
		{"pca rounding-noise.csv --standardise", "", inputResult{Rows: 60, Columns: 4, Eigenvalues: []float64{1.794376, 0.989268, 0.216355, 0}}},
	} {
		if _, message := w.readInput(strings.Fields(c.command)...); !strings.Contains(message, c.offered) {
			t.Errorf("%s: the error %q does not offer %s", c.command, message, c.offered)
		}
		if actual, message := w.readInput(strings.Fields(c.command + " " + c.offered)...); !actual.matchesResult(c.expected) {
			t.Errorf("%s %s: actual %+v %s, expected %+v", c.command, c.offered, actual, message, c.expected)
		}
	}
	for _, name := range []string{"tuple-nodes.txt", "names-with-spaces.txt"} {
		if _, message := w.readInput("spectrum", name); !strings.Contains(message, "contain") {
			t.Errorf("%s: the error is %q, expected one about names that contain the separator", name, message)
		}
	}
}

// TestReadsWhatOtherToolsWrite reads seeded random graphs and tables that NetworkX, SciPy, pandas and R wrote with their default options.
func TestReadsWhatOtherToolsWrite(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t, "")
	w.requireProgram("Python with NetworkX, SciPy, pandas and openpyxl", "python3", "-c", "import networkx, scipy, pandas, openpyxl")
	sharedtest.FindProgram(t, "Rscript")
	writer, err := filepath.Abs("testdata/write_inputs.py")
	if err != nil {
		t.Fatal(err)
	}
	w.runToCompletion(w.newCommand("python3", writer))
	var files []struct {
		Command, Name    string
		IsSelfDescribing bool `json:"self_describing"`
		Expected         inputResult
	}
	if err := json.Unmarshal([]byte(readFile(t, filepath.Join(w.directory, "files.json"))), &files); err != nil || len(files) < 100 {
		t.Fatalf("%d files were written: %v", len(files), err)
	}
	for _, file := range files {
		switch actual, message := w.readInput(file.Command, file.Name); {
		case message != "" && !file.IsSelfDescribing:
			t.Log(message)
		case !actual.matchesResult(file.Expected):
			t.Errorf("%s: actual %+v %s, expected %+v", file.Name, actual, message, file.Expected)
		}
	}
}
