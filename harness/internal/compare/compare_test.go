package compare_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/eigenlab/eigenlab/harness"
	"github.com/eigenlab/eigenlab/harness/harnesstest"
	"github.com/eigenlab/eigenlab/harness/internal/compare"
	"github.com/eigenlab/eigenlab/harness/summary"
)

// newResults returns results in which cells[n][i] contains the values of method i in cell n. The methods are called a,
// b, c, …, and a NaN is a failed replicate.
func newResults(goal harness.Goal, cells ...[][]float64) *summary.Results {
	p := &summary.Plan{
		Keys:       []summary.Key{{Name: "n"}},
		Metrics:    []harness.Metric{{Name: "y", Goal: goal}},
		Replicates: summary.Replicates{Max: 100},
	}
	for i := range cells[0] {
		p.Methods = append(p.Methods, summary.Method{Name: string(rune('a' + i))})
	}
	r := &summary.Results{Plan: p}
	for n, cell := range cells {
		for i, values := range cell {
			g := &summary.Group{
				Cell:   harness.Params{"n": harness.FormatNumber(float64(n))},
				Method: &p.Methods[i],
				Values: map[string][]float64{"y": values},
			}
			for k, x := range values {
				g.Replicates = append(g.Replicates, k)
				if math.IsNaN(x) {
					g.Failures = append(g.Failures, summary.Failure{Replicate: k})
				}
			}
			r.Groups = append(r.Groups, g)
		}
	}
	return r
}

// sleepData is Student's sleep data, in which the difference is significant in the paired t-test, but not in the
// unpaired one.
var sleepData = [][]float64{
	{0.7, -1.6, -0.2, -1.2, -0.1, 3.4, 3.7, 0.8, 0, 2},
	{1.9, 0.8, 1.1, 0.1, -0.1, 4.4, 5.5, 1.6, 4.6, 3.4},
}

func TestPairedDifference(t *testing.T) {
	for goal, outcome := range map[harness.Goal]compare.Outcome{harness.Maximise: compare.Better, harness.Minimise: compare.Worse} {
		r := newResults(goal, sleepData)
		p := compare.NewComparison(r).Metrics[0].ComparePair(r.Groups[1], r.Groups[0])
		wins := map[harness.Goal]float64{harness.Maximise: 0.95, harness.Minimise: 0.05}[goal]
		differsFromTTest := math.Abs(p.Low-0.7001142) > 1e-7 || math.Abs(p.PValue-0.00283289) > 1e-8
		if differsFromTTest || math.Abs(p.WinRate-wins) > 1e-12 || p.Outcome != outcome {
			t.Errorf("when %s is better: %+v", goal, p)
		}
	}
}

func TestFailuresLoseAndMissingDrawsAreNotPaired(t *testing.T) {
	failed := math.NaN()
	r := newResults(harness.Minimise, [][]float64{{1, failed, 1, failed, 1}, {2, 2, failed, failed}})
	p := compare.NewComparison(r).Metrics[0].ComparePair(r.Groups[0], r.Groups[1])
	if p.Difference.ReplicateCount != 1 || p.DrawCount != 3 || math.Abs(p.WinRate-2.0/3) > 1e-12 || p.Outcome != compare.Undecided {
		t.Errorf("actual %+v, expected 1 difference, 3 draws, a win rate of 2/3 and an undecided outcome", p)
	}
}

func TestFamilyWiseErrorRate(t *testing.T) {
	const sweeps = 400
	random := rand.New(rand.NewPCG(5, 6))
	falsePositiveCount := 0
	for range sweeps {
		cells := make([][][]float64, 5)
		for n := range cells {
			cells[n] = make([][]float64, 4)
			for range 15 {
				draw := random.ExpFloat64()
				for i := range cells[n] {
					cells[n][i] = append(cells[n][i], draw+random.NormFloat64())
				}
			}
		}
		pairs := compare.NewComparison(newResults(harness.Minimise, cells...)).BuildPairsTable()
		if len(pairs.Rows) != 30 {
			t.Fatalf("%d pairs, expected 30", len(pairs.Rows))
		}
		if slices.ContainsFunc(pairs.Rows, func(row []string) bool {
			return row[slices.Index(pairs.Columns, "outcome")] != string(compare.Undecided)
		}) {
			falsePositiveCount++
		}
	}
	// Without the Bonferroni correction, about 270 sweeps would have a false positive.
	if falsePositiveCount > 1.6*compare.SignificanceLevel*sweeps || falsePositiveCount == 0 {
		t.Errorf("%d of %d sweeps have a false positive", falsePositiveCount, sweeps)
	}
}

func TestOracleIsLabelledAndNeverBest(t *testing.T) {
	r := newResults(harness.Minimise, [][]float64{{1, 1.1, 1.2}, {3, 3.2, 3.1}, {2, 2.1, 2.3}})
	r.Plan.Methods[0].Oracle = true
	c := compare.NewComparison(r)
	var actual []string
	for _, row := range c.BuildRankingTable(c.Metrics[0], 10).Rows {
		actual = append(actual, row[0]+" "+row[len(row)-1])
	}
	if expected := []string{"a (oracle) better", "b worse", "c best"}; !slices.Equal(actual, expected) {
		t.Errorf("actual %q, expected %q", actual, expected)
	}
}

// The expected squared error is 1/n for the method mean, and 1 for the method pick, which returns a single
// observation.
func TestToySweep(t *testing.T) {
	r := harnesstest.RunConfig(t, harnesstest.NewToy(),
		"experiment: toy\nreplicates: 500\nsweep: {n: [4, 16, 64]}\nmethods: [mean, {kind: pick, fail: [0, 0.2]}]")
	slopes, _ := compare.FitSlopes(r)
	for i, expected := range []float64{-1, 0, 0} {
		slope, _ := harness.Value(slopes.Rows[i][4]).ParseFloat()
		if se, _ := harness.Value(slopes.Rows[i][5]).ParseFloat(); math.Abs(slope-expected) > 4*se || se > 0.05 {
			t.Errorf("%v: expected the slope %g", slopes.Rows[i], expected)
		}
	}
	charts := compare.NewComparison(r).BuildCharts()
	var names []string
	for _, c := range charts {
		names = append(names, c.Name)
	}
	expected := []string{"paired-squared_error", "wins-squared_error", "squared_error-by-method.fail"}
	if !slices.Equal(names, expected) {
		t.Fatalf("actual %q, expected %q", names, expected)
	}
	ratios := charts[0].Panels[0].Series[1]
	for i, n := range ratios.X {
		if width := ratios.High[i] - ratios.Low[i]; math.Abs(ratios.Y[i]-n) > width || width > n/2 {
			t.Errorf("at n = %g the ratio is %g, in [%g, %g]", n, ratios.Y[i], ratios.Low[i], ratios.High[i])
		}
	}
}
