package chart_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/eigenlab/eigenlab/harness"
	"github.com/eigenlab/eigenlab/harness/chart"
	"github.com/eigenlab/eigenlab/harness/harnesstest"
	"github.com/eigenlab/eigenlab/harness/internal/config"
	"github.com/eigenlab/eigenlab/harness/summary"
)

func runToySweep(t *testing.T, yaml string) *summary.Results {
	t.Helper()
	return harnesstest.RunConfig(t, harnesstest.NewToy(), "experiment: toy\nreplicates: 10\n"+yaml)
}

// formatOutline summarises the structure of c as "name: [title|x axis] label×pointCount; …".
func formatOutline(c chart.Chart) string {
	text := c.Name + ":"
	for _, p := range c.Panels {
		scale := ""
		if p.X.Log {
			scale = "log "
		}
		text += fmt.Sprintf(" [%s|%s%s%s]", p.Title, scale, p.X.Label, strings.Join(p.X.Categories, "/"))
		for _, s := range p.Series {
			text += fmt.Sprintf(" %s×%d;", s.Label, len(s.X))
		}
	}
	return text
}

func TestPlottedNumbers(t *testing.T) {
	r := runToySweep(t, `
sweep: {n: [8, 2]}
figures:
  - name: f
    series:
      - {metric: squared_error}
      - {metric: squared_error, times: n, error: sd}
      - {metric: squared_error, replicate: 3}
      - {formula: 1/n}
`)
	series := chart.BuildSweepCharts(r)[0].Panels[0].Series
	g := r.Groups[0]
	stat := g.ComputeStat("squared_error")
	const student9 = 2.262157162798205 // 0.975 quantile of Student's t distribution with 9 degrees of freedom
	actual := []float64{series[0].X[1], series[0].Y[1], series[0].High[1], series[1].Low[1], series[2].Y[1], series[3].Y[1]}
	expected := []float64{8, stat.Mean, stat.Mean + student9*stat.SE, 8 * (stat.Mean - stat.SD), g.Values["squared_error"][3], 0.125}
	if diff := cmp.Diff(expected, actual, cmp.Comparer(func(a, b float64) bool { return math.Abs(a-b) < 1e-10 })); diff != "" {
		t.Error(diff)
	}
}

func TestLayouts(t *testing.T) {
	const metricLine = "metrics: squared_error\n"
	for yaml, expected := range map[string]string{
		metricLine + "sweep: {n: 5}":                                               "squared_error: [|squared_error] mean×5; mean 0×1;",
		metricLine + "sweep: {n: 5}\nmethods: [mean, pick]":                        "squared_error: [|methodmean/pick] ×2;",
		metricLine + "sweep: {n: [2, 20, 200]}":                                    "squared_error: [|log n] ×3;",
		metricLine + "sweep: {n: [2, 3, 4], noise: {kind: normal, scale: [1, 2]}}": "squared_error: [|n] scale = 1×3; scale = 2×3;",
		metricLine + "sweep: {n: [2, 3, 4], noise: {kind: normal, scale: [1, 2]}}\nmethods: [mean, pick]": "squared_error: " +
			"[scale = 1|n] mean×3; pick×3; [scale = 2|n] mean×3; pick×3;",
		metricLine + "sweep: {n: 5, noise: [normal, {values: [1, 2]}]}":                                                               "squared_error: [|noisenormal, scale = 1/values = 1 2] ×2;",
		metricLine + "sweep: [{n: 2, noise: {kind: normal, scale: 2}}, {n: 3, noise: {kind: normal, scale: 3}}]":                      "squared_error: [|n] ×2;",
		"sweep: {n: [2, 3], noise: [normal, {values: [1, 2]}]}\nfigures: {name: f, series: {formula: '1'}}":                           "f: [|n] ×2;",
		"metrics: sample\nsweep: {n: [2, 3]}\nmethods: [mean, pick]":                                                                  "sample: [|] n = 2×2; n = 3×3;",
		"sweep: {n: [2, 3]}\nmethods: [{kind: pick, fail: [0, 0.1]}]\nfigures: {name: f, x: method.fail, series: {metric: estimate}}": "f: [|fail] n = 2×2; n = 3×2;",
		"sweep: {n: [2, 3]}\nfigures: {name: f, series: [{metric: estimate, panel: A}, {metric: squared_error, panel: B}]}":           "f: [A|n] ×2; [B|n] ×2;",
		"sweep: {n: [2, 3]}\nfigures: {name: f, x: estimate, series: {metric: squared_error}}":                                        "f: [|estimate] ×2;",
	} {
		c := chart.BuildSweepCharts(runToySweep(t, yaml))[0]
		if s := c.Panels[0].Series; s[len(s)-1].Style == chart.Vertical {
			s[len(s)-1].Label = s[len(s)-1].Label[:6]
		}
		if actual := formatOutline(c); actual != expected {
			t.Errorf("%s\n  actual %s\nexpected %s", yaml, actual, expected)
		}
	}
}

func TestNotes(t *testing.T) {
	r := runToySweep(t, `
sweep: {n: [2, 3]}
methods: [{kind: pick, fail: 0.5}]
figures: {name: f, series: [{metric: estimate}, {metric: estimate, label: mine, where: {method: mien}}]}
`)
	r.Notes = []string{"New York subset."}
	notes := strings.Join(chart.BuildSweepCharts(r)[0].Notes, " ")
	failed := len(r.Groups[0].Failures) + len(r.Groups[1].Failures)
	for _, expected := range []string{
		"New York subset", "95% confidence", fmt.Sprint(failed, " of 20 replicates"), "No results for mine",
	} {
		if !strings.Contains(notes, expected) {
			t.Errorf("the notes %q do not contain %q", notes, expected)
		}
	}
}

func TestAutomaticChartsLimitPanelCount(t *testing.T) {
	r := harnesstest.RunConfig(t, harnesstest.NewToy(), `
experiment: toy
replicates: 2
sweep: {n: {from: 2, to: 51, step: 1}, noise: {kind: normal, scale: {from: 1, to: 40, step: 1}}}
methods: [mean, pick]`)
	for _, c := range chart.BuildSweepCharts(r) {
		if len(c.Panels) > 6 || !strings.Contains(strings.Join(c.Notes, " "), "Shows the first 6 of") {
			t.Errorf("%s has %d panels, and the notes %q", c.Name, len(c.Panels), c.Notes)
		}
	}
}

func TestInvalidFigureSpecs(t *testing.T) {
	options := config.Options{Experiments: []harness.Experiment{harnesstest.NewToy()}, ValidateFigure: chart.ValidateSpec}
	const series = "series: {metric: estimate}"
	for yaml, expected := range map[string]string{
		"name: ../f, " + series:                              "not a valid file name",
		"name: a/b, " + series:                               "not a valid file name",
		"name: '$(x)', " + series:                            "not a valid file name",
		"name: f, x: m, " + series:                           `"m" is not one of n,`,
		"name: f, x: noise, log: x, " + series:               "not numeric",
		"name: f, x: n, panels: n, " + series:                "already the key of the x axis",
		"name: f, log: z, " + series:                         `"z" is not one of`,
		"name: f, y_range: [1, 0], " + series:                "increasing",
		"name: f, log: y, y_range: [0, 1], " + series:        "positive",
		"name: f, series: {metric: sample}":                  `"sample" is not one of`,
		"name: f, series: {label: a}":                        "exactly one of metric, formula and slope",
		"name: f, series: {formula: 1/m}":                    `unknown name "m"`,
		"name: f, series: {metric: estimate, dash: x}":       "solid, dashed",
		"name: f, series: {metric: estimate, replicate: .5}": "non-negative integer",
	} {
		text := "experiment: toy\nsweep: {n: 3}\nreplicates: 2\nfigures:\n  - {" + yaml + "}\n"
		_, err := config.ParseSweep("test.yaml", []byte(text), options)
		if err == nil || !strings.Contains(err.Error(), expected) || !strings.Contains(err.Error(), ":5:") {
			t.Errorf("%s: actual %v, expected %q on line 5", yaml, err, expected)
		}
	}
}
