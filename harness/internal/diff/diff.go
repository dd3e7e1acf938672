// Package diff tests whether the results of two runs differ.
package diff

import (
	"math"
	"slices"
	"strings"

	"github.com/eigenlab/eigenlab/harness"
	"github.com/eigenlab/eigenlab/harness/summary"
	"github.com/eigenlab/eigenlab/internal/infer"
)

// FamilyLevel bounds the probability that any row is [Different] if no expectation differs.
const FamilyLevel = 0.01

// roundingTolerance is the relative difference of two values that rounding alone can cause, for example on another CPU.
const roundingTolerance = 1e-9

// Outcome is the result of comparing one metric of one method in one cell.
type Outcome string

// The outcomes.
const (
	Identical Outcome = "identical" // on every replicate that both runs have
	Different Outcome = "different" // in the mean, or in the rate of failures
	Undecided Outcome = "undecided"
	OnlyA     Outcome = "only-a"
	OnlyB     Outcome = "only-b"
)

// Row compares one metric of one method in one cell.
type Row struct {
	Cell           harness.Params
	CellLabel      string // the keys that vary
	Method, Metric string
	IsPaired       bool
	Difference, SE float64 // of B − A; NaN if there is none
	FailureCounts  [2]int
	Outcome        Outcome

	pValue float64
}

// series contains the replicates of one row in one run.
type series struct {
	results *summary.Results
	group   *summary.Group
	metric  harness.Metric
	values  []float64 // of a curve, the mean of its points
}

// listSeries returns the rows of r that have a value or a failure, with their identifiers in order.
func listSeries(r *summary.Results) (ids []string, seriesByID map[string]series) {
	seriesByID = map[string]series{}
	for _, g := range r.Groups {
		var settings []string
		for key, value := range g.Cell {
			settings = append(settings, key+"\x00"+string(value))
		}
		slices.Sort(settings)
		for _, metric := range r.Plan.Metrics {
			s := series{results: r, group: g, metric: metric, values: g.Values[metric.Name]}
			for _, curve := range g.Curves[metric.Name] {
				s.values = append(s.values, summary.ComputeStat(curve.Y).Mean)
			}
			if len(g.Failures) > 0 && metric.AppliesToMethod(g.Method.Kind) || slices.ContainsFunc(s.values, func(x float64) bool { return !math.IsNaN(x) }) {
				id := strings.Join(append(settings, g.Method.Name, metric.Name), "\x00")
				ids, seriesByID[id] = append(ids, id), s
			}
		}
	}
	return ids, seriesByID
}

// CompareResults returns the rows of a, followed by those that only b has. Cells, methods and metrics are matched by their values and names.
// The tests have Bonferroni's correction.
func CompareResults(a, b []*summary.Results) (rows [][]Row) {
	testCount := 0
	for i := range a {
		rows = append(rows, compareSweeps(a[i], b[i]))
		for _, row := range rows[i] {
			if row.Outcome != OnlyA && row.Outcome != OnlyB {
				testCount++
			}
		}
	}
	for _, sweepRows := range rows {
		for i, row := range sweepRows {
			if row.Outcome == Undecided && row.pValue*float64(testCount) <= FamilyLevel {
				sweepRows[i].Outcome = Different
			}
		}
	}
	return rows
}

func compareSweeps(a, b *summary.Results) (rows []Row) {
	idsA, seriesA := listSeries(a)
	idsB, seriesB := listSeries(b)
	labels := map[*summary.Cell]string{}
	newRow := func(s series, outcome Outcome) Row {
		cell := &s.results.Plan.Cells[s.group.CellIndex]
		if _, isKnown := labels[cell]; !isKnown {
			labels[cell] = s.results.Plan.DescribeCell(s.group.CellIndex)
		}
		return Row{
			Cell: s.group.Cell, CellLabel: labels[cell], Method: s.group.Method.Name, Metric: s.metric.Name,
			Difference: math.NaN(), SE: math.NaN(), Outcome: outcome,
		}
	}
	for _, id := range idsA {
		row := newRow(seriesA[id], OnlyA)
		if other, isShared := seriesB[id]; isShared {
			row.compareSeries(seriesA[id], other)
		}
		rows = append(rows, row)
	}
	for _, id := range idsB {
		if _, isShared := seriesA[id]; !isShared {
			rows = append(rows, newRow(seriesB[id], OnlyB))
		}
	}
	return rows
}

func (s series) listFailureIndicators() []float64 {
	indicators := make([]float64, len(s.group.Replicates))
	for _, failure := range s.group.Failures {
		i, _ := slices.BinarySearch(s.group.Replicates, failure.Replicate)
		indicators[i] = 1
	}
	return indicators
}

func (row *Row) compareSeries(a, b series) {
	getSeed := func(s series) harness.Seed { return s.results.Plan.Cells[s.group.CellIndex].Seed }
	row.FailureCounts = [2]int{len(a.group.Failures), len(b.group.Failures)}
	var pairs [][2]int // the indices of the replicates that share a draw
	for i, j := 0, 0; getSeed(a) == getSeed(b) && i < len(a.values) && j < len(b.values); {
		numberA, numberB := a.group.Replicates[i], b.group.Replicates[j]
		if numberA == numberB {
			pairs = append(pairs, [2]int{i, j})
		}
		if numberA <= numberB {
			i++
		}
		if numberB <= numberA {
			j++
		}
	}
	row.IsPaired = pairs != nil
	difference, isIdentical, pValue := testDifference(a.values, b.values, pairs, a.metric.Noise)
	row.Difference, row.SE, row.pValue, row.Outcome = difference.Value, difference.SE, pValue, Undecided
	if row.FailureCounts != [2]int{} {
		_, hasSameFailures, failurePValue := testDifference(a.listFailureIndicators(), b.listFailureIndicators(), pairs, 0)
		row.pValue = 2 * min(pValue, failurePValue)
		isIdentical = isIdentical && hasSameFailures
	}
	hasNoValue := func(s series) bool { return len(s.group.Failures) == len(s.group.Replicates) }
	switch {
	case isIdentical:
		row.Outcome = Identical
	case hasNoValue(a) != hasNoValue(b):
		row.Outcome = Different
	}
}

// testDifference returns the mean of b − a with the p-value of Student's test, on the given pairs of indices or, if there are none, on independent
// samples. Differences up to noise and rounding are not evidence.
func testDifference(a, b []float64, pairs [][2]int, noise float64) (difference infer.Estimate, isIdentical bool, pValue float64) {
	isSame := func(x, y float64) bool { return x == y || math.IsNaN(x) && math.IsNaN(y) }
	meanA, meanB := infer.EstimateMean(a), infer.EstimateMean(b)
	difference = infer.Estimate{
		Value: meanB.Value - meanA.Value, SE: math.Hypot(meanA.SE, meanB.SE), ReplicateCount: min(meanA.ReplicateCount, meanB.ReplicateCount),
	}
	isIdentical = slices.EqualFunc(a, b, isSame)
	if pairs != nil {
		differences := make([]float64, len(pairs))
		isIdentical = true
		for i, pair := range pairs {
			differences[i] = b[pair[1]] - a[pair[0]]
			isIdentical = isIdentical && isSame(a[pair[0]], b[pair[1]])
		}
		difference = infer.EstimateMean(differences)
	}
	isFractional := func(x float64) bool { return x != 0 && x != 1 && !math.IsNaN(x) }
	switch {
	case !(math.Abs(difference.Value) > noise+roundingTolerance*math.Abs(meanA.Value)):
		return difference, isIdentical, 1
	case difference.SE == 0 && !slices.ContainsFunc(a, isFractional) && !slices.ContainsFunc(b, isFractional):
		return difference, false, math.Pow(2, float64(1-difference.ReplicateCount)) // indicators can all disagree by chance
	}
	return difference, false, difference.ComputePValue()
}
