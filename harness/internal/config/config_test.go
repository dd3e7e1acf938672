package config_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/eigenlab/eigenlab/harness"
	"github.com/eigenlab/eigenlab/harness/chart"
	"github.com/eigenlab/eigenlab/harness/claim"
	"github.com/eigenlab/eigenlab/harness/harnesstest"
	"github.com/eigenlab/eigenlab/harness/internal/config"
	"github.com/eigenlab/eigenlab/harness/internal/plan"
	"github.com/eigenlab/eigenlab/internal/inputerr"
)

func newOptions(set ...string) config.Options {
	return config.Options{
		Experiments:    []harness.Experiment{harnesstest.NewToy()},
		Set:            set,
		MemoryLimit:    1e9,
		ValidateFigure: chart.ValidateSpec,
		ValidateClaim:  claim.ValidateSpec,
	}
}

func parseToyConfig(t *testing.T, body string, set ...string) *plan.Sweep {
	t.Helper()
	sweep, err := config.ParseSweep("c.yaml", []byte("experiment: toy\n"+body), newOptions(set...))
	if err != nil {
		t.Fatal(err)
	}
	return sweep
}

// joinCellValues returns the values of key in the cells of sweep, separated by "|".
func joinCellValues(sweep *plan.Sweep, key string) string {
	var values []string
	for _, cell := range sweep.Cells {
		values = append(values, cell.Params.Text(key))
	}
	return strings.Join(values, "|")
}

func TestInvalidInputReportsLocationAndCause(t *testing.T) {
	aliasBomb := "title: &a0 [x, x, x, x, x, x, x, x, x, x]\ndescription:\n"
	for i := 1; i < 10; i++ {
		aliasBomb += fmt.Sprintf("  - &a%d [%s]\n", i, strings.Repeat(fmt.Sprintf("*a%d, ", i-1), 10))
	}
	for body, expected := range map[string]string{
		"seed:\u00a01\nsweep: {n: 5}":                      "c.yaml:2: not valid YAML: a no-break space",
		"```\nsweep: {n: 5}":                               "c.yaml:2: not valid YAML: a Markdown fence",
		"sweep: {n: 2.5}":                                  "c.yaml:2:12: n must be an integer",
		"sweep: {n: 010}":                                  "c.yaml:2:12: n is written 010",
		"sweep:\n  n:\n":                                   "c.yaml:3:5: n has no value",
		"sweep: {n: [100, ~, 300]}":                        "c.yaml:2:18: n has no value",
		"sweep: {n: [1,000]}":                              "c.yaml:2:15: n is written 000",
		"sweep: {n: [500, 1,500]}":                         "c.yaml:2:18: 1,500 could be one number or two",
		"sweep: {n: .nan}":                                 "must be a finite number",
		"sweep: {n: 0x10}":                                 "must be a finite number",
		"sweep: {n: Inf}":                                  "must be a finite number",
		"sweep: {n: '5'}":                                  "remove the quotes",
		"sweep: {n: 0}":                                    "n must be at least 1, not 0",
		"sweep: {n: []}":                                   "n is an empty list",
		"sweep: {n: [[1]]}":                                "must be a single value",
		"sweep:\n  n: 1\n  N: 2":                           `c.yaml:4:3: duplicate key "N"; it first occurs on line 3`,
		"sweep: {n: 5, niose: normal}":                     `c.yaml:2:15: unknown key "niose" in sweep; did you mean "noise"?`,
		"sweep: {n: 5}\nreplicate: 5":                      `did you mean "replicates"?`,
		"sweep: {n: 5, noise: nromal}":                     `did you mean "normal"?`,
		"sweep: {n: 5, noise: {scale: 2}}":                 `requires the key "kind"`,
		"sweep: {n: 5, noise: {kind: normal, scale: 0,5}}": "contains the number 5 as a key",
		"sweep:\n  n: 5\n  noise:\n    kind: normal\n    scale: 0,5": "c.yaml:6:12: noise.scale must be a number, not \"0,5\": write decimals with a point",
		"sweep: {noise: normal}":                                                     `sweep requires the key "n"`,
		"sweep: {n: 5}\n---\nseed: 2":                                                "c.yaml:4:1: a second YAML document",
		"sweep:\n\tn: 5":                                                             "c.yaml:3: not valid YAML: a tab",
		"sweep:\n  n: 5\n  noise: {values: [1]}":                                     "c.yaml:4:19: noise.values: must have at least 2 elements, got 1",
		"sweep:\n  n: [5, 1]\nmethods: pick":                                         "c.yaml:3:10: method pick: n: must be at least 2 for method \"pick\", got 1 (in the cell n=1)",
		"sweep: {n: 5}\nmethods: [mean, mean]":                                       `two methods are called "mean"`,
		"sweep: {n: 5}\nmetrics: [squared_eror]":                                     `did you mean "squared_error"?`,
		"sweep: {n: [5, 1e12]}":                                                      "c.yaml:2:16: one replicate of the cell n=1000000000000 requires about 8 TB",
		"sweep: {n: 5}\nreplicates: 1e9":                                             "c.yaml:3:13: the results of this sweep require about",
		"sweep: {n: {from: 1, to: 1e15}}":                                            "exceeds the limit of 200000 cells",
		"sweep: {n: {from: 9, to: 1}}":                                               "swap from and to",
		"sweep: {n: {from: 1, to: 9, step: 0.5}}":                                    "an integer, not 1.5",
		"sweep: {n: 5}\nreplicates: {target_relative_se: 5}":                         "below 1",
		"sweep: {n: 5}\nmethods: {kind: command, name: m, run: [python, absent.py]}": "file absent.py does not exist",
		"sweep: {n: {from: 1, to: 1000}, noise: {kind: normal, scale: {from: 1, to: 1000, step: 1}}}": "the limit is 200000",
		"sweep: " + strings.Repeat("[", 100) + strings.Repeat("]", 100):                               "nesting depth",
		"sweep: &loop {n: *loop}": "nesting depth",
		aliasBomb:                 "after its aliases are expanded",
	} {
		_, err := config.ParseSweep("c.yaml", []byte("experiment: toy\n"+body), newOptions())
		if _, isInputError := errors.AsType[*inputerr.Error](err); !isInputError || !strings.Contains(err.Error(), expected) {
			t.Errorf("%.80q:\n  actual %v\nexpected %s", body, err, expected)
		}
	}
}

func TestGrids(t *testing.T) {
	for _, c := range []struct{ sweep, key, expected string }{
		{"n: {from: 100, to: 1e4, count: 5, scale: log}", "n", "100|316|1000|3162|10000"},
		{"n: [{from: 1, to: 3}, 10, {from: 2, to: 8, step: 3}]", "n", "1|2|3|10|5|8"},
		{"n: 1, noise: {kind: normal, scale: {from: 0.1, to: 0.4, step: 0.1}}", "noise.scale", "0.1|0.2|0.3|0.4"},
		{"n: 1, noise: {kind: normal, scale: {from: 1e-6, to: 1e-4, count: 3, scale: log}}", "noise.scale", "1e-06|1e-05|0.0001"},
		{"n: 1, noise: {values: [[1, 2], [-1, {from: 0, to: 1, count: 3}]]}", "noise.values", "1 2|-1 0 0.5 1"},
		{"n: [1, 2], noise: [normal, {values: [0, 1]}]", "noise", "normal|values|normal|values"},
	} {
		if actual := joinCellValues(parseToyConfig(t, "sweep: {"+c.sweep+"}"), c.key); actual != c.expected {
			t.Errorf("%s: actual %s, expected %s", c.sweep, actual, c.expected)
		}
	}
}

func TestEquivalentSyntaxGivesSamePlan(t *testing.T) {
	expected := plan.ComputePlanHash(parseToyConfig(t, "sweep: {n: 1000, noise: {kind: normal, scale: 0.001}}\nmethods: mean").Plan)
	for _, body := range []string{
		"sweep: {noise: {scale: 1e-3, kind: normal}, n: [1e3]}",
		"SWEEP: {N: 1_000, Noise: {Kind: NORMAL, scale: .0010}}\r\n\r\nseed: 1\r\nmethods: [Mean]\r\n",
		"sweep:\n- &a {n: 1000, noise: {kind: normal, scale: 0.001}}\n- <<: *a\n  n: 1000.0\n---\n",
	} {
		actual := parseToyConfig(t, body)
		if plan.ComputePlanHash(actual.Plan) != expected {
			t.Errorf("%q gives a different plan hash", body)
			continue
		}
		reparsed, err := config.ParseSweep("c.yaml", []byte(actual.Config), newOptions())
		if err != nil || plan.ComputePlanHash(reparsed.Plan) != expected {
			t.Errorf("the resolved config of %q does not parse to the same plan: %v", body, err)
		}
	}
}

func TestSeedsDependOnCellContent(t *testing.T) {
	cells := parseToyConfig(t, "sweep: {n: [5, 6], noise: {kind: normal, scale: [1, 2]}}").Cells
	singleCell := parseToyConfig(t, "sweep: {n: 6}").Cells[0]
	switch {
	case singleCell.ID != cells[2].ID || singleCell.Seed != cells[2].Seed:
		t.Error("a cell depends on its index in the grid, or on whether a default is written")
	case cells[0].Seed != cells[1].Seed || cells[0].ID == cells[1].ID:
		t.Error("scale must share draws, but not results")
	case cells[0].Seed == cells[2].Seed || singleCell.Seed == parseToyConfig(t, "seed: 2\nsweep: {n: 6}").Cells[0].Seed:
		t.Error("different cells or root seeds share draws")
	}
}

func TestSet(t *testing.T) {
	const body = "sweep: {n: 5, noise: [{kind: normal, scale: 2}, {values: [0, 1]}]}\nmethods: [mean, pick]\nfull: {replicates: 7}"
	sweep := parseToyConfig(t, body, "n=[7, 8]", "noise.scale=3", "replicates=9", "methods.pick.fail=[0, 0.5]")
	var names []string
	for _, method := range sweep.Methods {
		names = append(names, method.Name)
	}
	actual := fmt.Sprint(joinCellValues(sweep, "n"), " ", joinCellValues(sweep, "noise.scale"), " ", sweep.Replicates.Max, names)
	if expected := "7|7|8|8 3||3| 9 [mean pick(fail=0) pick(fail=0.5)]"; actual != expected {
		t.Errorf("actual %s, expected %s", actual, expected)
	}
	full := newOptions()
	full.Full = true
	if sweep, err := config.ParseSweep("c.yaml", []byte("experiment: toy\n"+body), full); err != nil || sweep.Replicates.Max != 7 {
		t.Errorf("--full: %v", err)
	}
	_, err := config.ParseSweep("c.yaml", []byte("experiment: toy\n"+body), newOptions("n=2.5"))
	if err == nil || !strings.HasPrefix(err.Error(), "--set n=2.5: ") {
		t.Errorf("actual %v, expected an error located at --set n=2.5", err)
	}
}

func TestCommandIDDependsOnScripts(t *testing.T) {
	dir := t.TempDir()
	writeFile := func(name, text string) {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	writeFile("a.py", "import json, helper\n")
	writeFile("b.py", "a = 1\n")
	writeFile("helper.py", "")
	writeFile("c.yaml", "experiment: toy\nsweep: {n: 5}\nmethods:\n- {kind: command, name: a, run: [python, a.py]}\n"+
		"- {kind: command, name: b, run: [python, '"+filepath.Join(dir, "b.py")+"']}")
	loadMethodIDs := func() []string {
		sweep, err := config.LoadSweep(filepath.Join(dir, "c.yaml"), newOptions())
		if err != nil {
			t.Fatal(err)
		}
		if text := fmt.Sprint(sweep.Config, sweep.Inputs, sweep.Methods[1].Command); strings.Contains(text, dir) {
			t.Errorf("the plan contains an absolute path: %s", text)
		}
		return []string{sweep.Methods[0].ID, sweep.Methods[1].ID}
	}
	for _, edit := range []struct {
		file    string
		changed []bool
	}{{"helper.py", []bool{false, false}}, {"b.py", []bool{false, true}}, {"other.py", []bool{false, false}}} {
		before := loadMethodIDs()
		writeFile(edit.file, "# edited\n")
		if after := loadMethodIDs(); !slices.Equal([]bool{before[0] != after[0], before[1] != after[1]}, edit.changed) {
			t.Errorf("editing %s: %v became %v", edit.file, before, after)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("experiment: toy\nsweep: {n: [1e3, {from: 1, to: 4}], noise: &a {values: [1, 2]}}\nmethods: [{kind: pick, fail: [0, 1]}]", "n=3")
	f.Add("experiment: toy\nsweep: [{<<: {n: 2}}]\nreplicates: {target_relative_se: 0.1}\nfigures: {name: a, x: n, series: estimate}", "noise.scale=2")
	f.Fuzz(func(t *testing.T, text, set string) {
		if strings.Contains(text, "command") || strings.Contains(set, "command") { // A command method would read files.
			return
		}
		_, err := config.ParseSweep("c.yaml", []byte(text), newOptions(set))
		if _, isInputError := errors.AsType[*inputerr.Error](err); err != nil && !isInputError {
			t.Errorf("expected an input error, actual: %v", err)
		}
	})
}
