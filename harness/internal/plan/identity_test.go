package plan

import (
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/eigenlab/eigenlab/harness"
	"github.com/eigenlab/eigenlab/harness/summary"
)

// Stored replicates and reference results are looked up by these hashes, and random streams start from these seeds.
// The expected values are those of stored format 1.
func TestIdentitiesAndSeedsAreUnchanged(t *testing.T) {
	settings := []Setting{
		{Key: "spectrum.gap", Value: harness.FormatNumber(1e-5)},
		{Key: "n", Value: harness.FormatNumber(500)},
		{Key: "constant", Value: "2", SharesDraws: true},
		{Key: "distribution", Value: "gaussian", IsDefault: true},
	}
	cell := NewCell("pca", 1, 7, nil, settings)
	method := summary.Method{Kind: "command", Name: "mine", Revision: 2}
	SetIDAndSeed(&method, settings[:2], []string{"python3", "mine.py"})
	p := summary.Plan{
		Cells: []summary.Cell{cell}, Methods: []summary.Method{method}, Metrics: []harness.Metric{{Name: "excess_risk"}},
		Replicates: summary.Replicates{Min: 20, Max: 1000, TargetRelativeSE: 0.05, Metric: "excess_risk"},
	}
	actual := map[string]string{
		"cell ID": cell.ID, "cell seed": fmt.Sprint(cell.Seed), "replicate seed": fmt.Sprint(cell.Seed.At(3).Derive("fit")),
		"method ID": method.ID, "method seed": fmt.Sprint(method.Seed), "design hash": ComputeDesignHash(&p), "plan hash": ComputePlanHash(&p),
	}
	expected := map[string]string{
		"cell ID":        "f2c52ba68e478d5ec4aa1f62",
		"cell seed":      "[3494637757512594572 8054038629924924964]",
		"design hash":    "50d6d4d6a9ee2668b2b8bd6f",
		"method ID":      "1d6e448628549fefa2dbbb40",
		"method seed":    "[14375836948124771001 15965359993958164549]",
		"plan hash":      "69841bb5a49d86883b9a429f",
		"replicate seed": "[16247554956633033493 9735519930574201459]",
	}
	if diff := cmp.Diff(expected, actual); diff != "" {
		t.Errorf("(-expected +actual):\n%s", diff)
	}
}
