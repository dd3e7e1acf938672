package diff

import (
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/eigenlab/eigenlab/harness"
	"github.com/eigenlab/eigenlab/harness/summary"
)

// simulateRun returns results with a normal, a skewed and a rare metric in each of six cells. shift is added to the first.
func simulateRun(seed uint64, replicateCount int, shift float64) []*summary.Results {
	r := &summary.Results{Plan: &summary.Plan{Metrics: []harness.Metric{{Name: "normal"}, {Name: "skewed"}, {Name: "rare"}}}}
	random := rand.New(rand.NewPCG(seed, 0))
	for i := range 6 {
		cell := summary.Cell{Params: harness.Params{"n": harness.Value(strconv.Itoa(i))}, Seed: harness.Seed{seed, uint64(i)}}
		g := &summary.Group{Cell: cell.Params, CellIndex: i, Method: &summary.Method{Name: "m"}, Values: map[string][]float64{}}
		for replicate := range replicateCount {
			g.Replicates = append(g.Replicates, replicate)
			g.Values["normal"] = append(g.Values["normal"], random.NormFloat64()+shift*random.Float64())
			g.Values["skewed"] = append(g.Values["skewed"], math.Exp(2*random.NormFloat64()))
			g.Values["rare"] = append(g.Values["rare"], math.Floor(random.Float64()+0.05*float64(1+i)))
		}
		r.Plan.Cells, r.Groups = append(r.Plan.Cells, cell), append(r.Groups, g)
	}
	return []*summary.Results{r}
}

func isDifferent(row Row) bool { return row.Outcome == Different }

func TestRunsThatDifferInTheirSeedAreRarelyDifferent(t *testing.T) {
	const pairCount, maxAlarmCount = 500, 15
	for _, replicateCount := range []int{2, 5, 30, 200} {
		alarmCount := 0
		for seed := range uint64(pairCount) {
			if slices.ContainsFunc(CompareResults(simulateRun(2*seed, replicateCount, 0), simulateRun(2*seed+1, replicateCount, 0))[0], isDifferent) {
				alarmCount++
			}
		}
		t.Logf("%d replicates: %d alarms", replicateCount, alarmCount)
		if alarmCount > maxAlarmCount {
			t.Errorf("with %d replicates, %d of %d pairs differ", replicateCount, alarmCount, pairCount)
		}
	}
}

func TestPairingFindsASmallEdit(t *testing.T) {
	for _, row := range CompareResults(simulateRun(1, 30, 0), simulateRun(1, 30, 0.01))[0] {
		if expected := map[bool]Outcome{true: Different, false: Identical}[row.Metric == "normal"]; row.Outcome != expected || !row.IsPaired {
			t.Errorf("%+v: expected the paired outcome %s", row, expected)
		}
	}
}
