package harnesstest

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/eigenlab/eigenlab/harness"
	"github.com/eigenlab/eigenlab/internal/atomicfile"
)

// AssertGolden fails when a config's numbers differ from those in testdata/TEST.json, so that changed numbers cannot be
// released under an unchanged revision. The relative tolerance covers other CPUs. UPDATE_GOLDEN=1 rewrites the file.
func AssertGolden(t *testing.T, experiment harness.Experiment, tolerance float64, yaml string, set ...string) {
	t.Helper()
	sweep, err := parseConfig(experiment, yaml, set...)
	if err != nil {
		t.Fatal(err)
	}
	actual := map[string]map[string]float64{}
	for _, g := range RunConfig(t, experiment, yaml, set...).Groups {
		kind := slices.IndexFunc(experiment.Methods, func(m harness.MethodInfo) bool { return m.Name == g.Method.Kind })
		means := map[string]float64{"failed": float64(len(g.Failures))}
		for _, metric := range sweep.Metrics {
			if mean := g.ComputeStat(metric.Name).Mean; !math.IsNaN(mean) {
				means[metric.Name] = mean
			}
			for _, point := range g.ComputeMeanCurve(metric.Name) {
				means[metric.Name] += math.Abs(point.Y.Mean)
			}
		}
		actual[fmt.Sprintf("%s revision %d, cell %d, %s revision %d",
			experiment.Name, experiment.Revision, g.CellIndex, g.Method.Name, experiment.Methods[kind].Revision)] = means
	}
	path := filepath.Join("testdata", t.Name()+".json")
	if os.Getenv("UPDATE_GOLDEN") == "1" {
		text, _ := json.MarshalIndent(actual, "", "  ") // finite numbers cannot fail
		if err := atomicfile.WriteFile(path, append(text, '\n')); err != nil {
			t.Fatal(err)
		}
	}
	var expected map[string]map[string]float64
	text, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(text, &expected)
	}
	if diff := cmp.Diff(expected, actual, cmpopts.EquateApprox(tolerance, 0)); err != nil || diff != "" {
		t.Errorf("the numbers differ from %s (%v). If that is intended, increment the revision of the experiment or the method, "+
			"and run the test with UPDATE_GOLDEN=1.\n%s", path, err, diff)
	}
}
