package compare

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/eigenlab/eigenlab/harness/chart"
	"github.com/eigenlab/eigenlab/harness/summary"
	"github.com/eigenlab/eigenlab/internal/humanize"
)

func formatMethodName(g *summary.Group) string {
	return chart.FormatMethodLabel(g.Method, g.Method.Name)
}

// formatPercent formats fraction as a percentage with three significant digits, or returns a dash for NaN.
func formatPercent(fraction float64) string {
	if math.IsNaN(fraction) {
		return "–"
	}
	return chart.FormatNumber(100*fraction, 3) + "%"
}

// computeFailureRate returns the fraction of the replicates in groups that failed.
func computeFailureRate(groups ...*summary.Group) float64 {
	var failedCount, totalCount int
	for _, g := range groups {
		failedCount += len(g.Failures)
		totalCount += len(g.Replicates)
	}
	return float64(failedCount) / float64(totalCount)
}

func (c MetricComparison) formatTitle(subject string) string {
	return fmt.Sprintf("%s on %s (%s is better)", subject, c.Metric.Name, c.Metric.Goal)
}

// BuildRankingTable compares each method with the best method of its cell. It omits the cells that would exceed
// maxRows rows, but always includes the first cell.
func (c *Comparison) BuildRankingTable(comparison MetricComparison, maxRows int) chart.Table {
	keys := c.Results.ListVaryingKeys(c.Results.Groups)
	table := chart.Table{
		Name:           chart.FormatFileName("comparison-" + comparison.Metric.Name),
		Title:          comparison.formatTitle("Methods against the best of each cell"),
		KeyColumnCount: len(keys) + 1,
		Columns: append(slices.Clone(keys),
			"method", "mean ± se", "difference from best", "95% interval", "wins", "failed", "outcome"),
		Note: fmt.Sprintf("Differences are paired, and their intervals hold together for all %s. "+
			"Wins are the draws on which a method beats the best; a failure loses.",
			humanize.FormatCount(comparison.PairCount, "pair")),
	}
	for i, cellGroups := range comparison.GroupsByCell {
		if len(table.Rows) > 0 && len(table.Rows)+len(cellGroups) > maxRows {
			table.Note += fmt.Sprintf(" The first %d of %d cells are shown; %s has all.",
				i, len(comparison.GroupsByCell), PairsFile)
			break
		}
		best := comparison.findBestGroup(cellGroups)
		for _, g := range cellGroups {
			stat := g.ComputeStat(comparison.Metric.Name)
			failureRate := formatPercent(computeFailureRate(g))
			comparisonCells := []string{"", "", "", failureRate, "best"}
			if failsOften(g) {
				comparisonCells[len(comparisonCells)-1] = "fails often"
			}
			if g != best {
				p := comparison.ComparePair(g, best)
				comparisonCells = []string{
					chart.FormatNumber(p.Difference.Value, 3), chart.FormatInterval(p.Low, p.High), formatPercent(p.WinRate),
					failureRate, string(p.Outcome),
				}
			}
			methodCells := []string{formatMethodName(g), chart.FormatEstimate(stat.Mean, stat.SE)}
			table.Rows = append(table.Rows, slices.Concat(chart.FormatKeyValues(g, keys), methodCells, comparisonCells))
		}
	}
	return table
}

// BuildBaselineTable compares each method with the baseline, aggregated over all cells. The baseline is the first
// method to which the metric applies.
func (c *Comparison) BuildBaselineTable(comparison MetricComparison) chart.Table {
	baseline := comparison.findBaseline()
	table := chart.Table{
		Name:  chart.FormatFileName("standings-" + comparison.Metric.Name),
		Title: comparison.formatTitle("Methods against " + baseline + " over all cells"),
		Columns: []string{
			"method", "range of ratios", "cells better", "cells worse", "undecided", "wins", "failed", "cells best",
		},
		Note: "The ratio is of the two means, cell by cell. A tie counts as undecided. An oracle or a method that fails often is never counted as best.",
	}
	bestCounts := map[string]int{}
	for _, cellGroups := range comparison.GroupsByCell {
		if best := comparison.findBestGroup(cellGroups); !failsOften(best) {
			bestCounts[best.Method.Name]++
		}
	}
	for _, method := range c.Results.Plan.Methods {
		var groups []*summary.Group
		var ratios, wins []float64
		outcomes := map[Outcome]int{}
		for _, cellGroups := range comparison.GroupsByCell {
			g := findGroup(cellGroups, method.Name)
			if g == nil {
				continue
			}
			groups = append(groups, g)
			otherGroup := findGroup(cellGroups, baseline)
			if otherGroup == nil {
				continue
			}
			p := comparison.ComparePair(g, otherGroup)
			outcomes[p.Outcome]++
			wins = append(wins, p.WinRate)
			ratio := g.ComputeStat(comparison.Metric.Name).Mean / otherGroup.ComputeStat(comparison.Metric.Name).Mean
			if ratio >= 0 {
				ratios = append(ratios, ratio)
			}
		}
		if groups == nil {
			continue
		}
		comparisonCells := make([]string, 5) // The baseline's row leaves these columns empty.
		if method.Name != baseline {
			comparisonCells = []string{
				formatRange(ratios), strconv.Itoa(outcomes[Better]), strconv.Itoa(outcomes[Worse]),
				strconv.Itoa(outcomes[Undecided] + outcomes[Tie]), formatPercent(summary.ComputeStat(wins).Mean),
			}
		}
		table.Rows = append(table.Rows, slices.Concat(
			[]string{formatMethodName(groups[0])},
			comparisonCells,
			[]string{formatPercent(computeFailureRate(groups...)), strconv.Itoa(bestCounts[method.Name])},
		))
	}
	return table
}

// formatRange formats the minimum and the maximum of values, or returns a dash if there are none.
func formatRange(values []float64) string {
	if len(values) == 0 {
		return "–"
	}
	return chart.FormatInterval(slices.Min(values), slices.Max(values))
}

// computeMedian returns the median of values, or NaN if there are none. It sorts values in place.
func computeMedian(values []float64) float64 {
	if len(values) == 0 {
		return math.NaN()
	}
	slices.Sort(values)
	return (values[(len(values)-1)/2] + values[len(values)/2]) / 2
}

// The names of the CSV files that contain a comparison at full precision.
const (
	PairsFile  = "comparison.csv"
	SlopesFile = "slopes.csv"
)

// maxMethodsForAllPairs is the maximum number of methods in a cell for which all pairs are listed. In a cell with more
// methods, each is compared only with the best.
const maxMethodsForAllPairs = 12

// BuildPairsTable returns the content of [PairsFile]: one row for each metric, cell and pair of methods, subject to
// maxMethodsForAllPairs.
func (c *Comparison) BuildPairsTable() chart.Table {
	columns := []string{
		"metric", "method", "rival", "difference", "se", "low", "high", "p_adjusted", "pairs", "win_rate",
		"method_failure_rate", "rival_failure_rate", "method_oracle", "rival_oracle", "outcome", summary.CellColumn,
	}
	table := chart.Table{Columns: append(c.Results.Plan.ListKeyColumns(columns), columns...)}
	for _, comparison := range c.Metrics {
		for _, cellGroups := range comparison.GroupsByCell {
			best := comparison.findBestGroup(cellGroups)
			for i, g := range cellGroups {
				for j, otherGroup := range cellGroups {
					isListed := j < i
					if len(cellGroups) > maxMethodsForAllPairs {
						isListed = otherGroup == best && i != j
					}
					if isListed {
						table.Rows = append(table.Rows, comparison.formatPairRow(c.Results.Plan, g, otherGroup))
					}
				}
			}
		}
	}
	return table
}

// formatPairRow returns the row of [PairsFile] that compares g with otherGroup.
func (c MetricComparison) formatPairRow(plan *summary.Plan, g, otherGroup *summary.Group) []string {
	p := c.ComparePair(g, otherGroup)
	return slices.Concat(
		plan.FormatKeyFields(g.Cell),
		[]string{c.Metric.Name, g.Method.Name, otherGroup.Method.Name},
		formatExactValues(p.Difference.Value, p.Difference.SE, p.Low, p.High, p.PValue, float64(p.Difference.ReplicateCount)),
		formatExactValues(p.WinRate, computeFailureRate(g), computeFailureRate(otherGroup)),
		[]string{formatBoolean(g.Method.Oracle), formatBoolean(otherGroup.Method.Oracle), string(p.Outcome), g.CellID},
	)
}

// formatBoolean returns TRUE or FALSE, which both R and pandas read as a Boolean.
func formatBoolean(value bool) string { return strings.ToUpper(strconv.FormatBool(value)) }

func formatExactValues(values ...float64) []string {
	cells := make([]string, len(values))
	for i, x := range values {
		cells[i] = chart.FormatExact(x)
	}
	return cells
}
