package compare

import (
	"fmt"
	"slices"
	"strings"

	"github.com/eigenlab/eigenlab/harness/chart"
	"github.com/eigenlab/eigenlab/harness/summary"
)

// maxListedCells is the maximum number of cells that a sentence about a winner names.
const maxListedCells = 4

// findWinner returns the method of a cell that is significantly better than each of its competitors, or nil. An oracle is no
// competitor, and one that fails often loses.
func (c MetricComparison) findWinner(cellGroups []*summary.Group) *summary.Group {
	best := c.findBestGroup(cellGroups)
	isUnbeaten := func(g *summary.Group) bool {
		return g != best && !g.Method.Oracle && !failsOften(g) && c.ComparePair(best, g).Outcome != Better
	}
	if failsOften(best) || best.Method.Oracle || slices.ContainsFunc(cellGroups, isUnbeaten) {
		return nil
	}
	return best
}

// DescribeWinners returns a sentence for each method that wins in some cell, which says where, and one for the cells without
// a winner.
func (c *Comparison) DescribeWinners(comparison MetricComparison) []string {
	var cells []*summary.Group // one group for each cell
	cellsByWinner := map[string][]*summary.Group{}
	for _, cellGroups := range comparison.GroupsByCell {
		name := ""
		if winner := comparison.findWinner(cellGroups); winner != nil {
			name = winner.Method.Name
		}
		cells = append(cells, cellGroups[0])
		cellsByWinner[name] = append(cellsByWinner[name], cellGroups[0])
	}
	var sentences []string
	for _, name := range c.Results.Plan.ListMethodNames() {
		if won := cellsByWinner[name]; won != nil {
			sentences = append(sentences, fmt.Sprintf("%s has the best %s%s.", name, comparison.Metric.Name, c.describeCells(won, cells)))
		}
	}
	if undecided := cellsByWinner[""]; undecided != nil {
		sentences = append(sentences,
			fmt.Sprintf("No method has a significantly better %s than all others%s.", comparison.Metric.Name, c.describeCells(undecided, cells)))
	}
	return sentences
}

// describeCells returns a phrase that identifies subset among cells: by the values of one key if that is exact, and
// otherwise by listing the first cells.
func (c *Comparison) describeCells(subset, cells []*summary.Group) string {
	switch {
	case len(cells) == 1:
		return ""
	case len(subset) == len(cells):
		return " in every cell"
	}
	prefix := fmt.Sprintf(" in %d of %d cells: ", len(subset), len(cells))
	keys := c.Results.ListVaryingKeys(cells)
	isInSubset := map[*summary.Group]bool{}
	for _, g := range subset {
		isInSubset[g] = true
	}
	for _, key := range keys {
		isMixed := func(part []*summary.Group) bool {
			return slices.ContainsFunc(part, func(g *summary.Group) bool { return isInSubset[g] != isInSubset[part[0]] || !g.Cell.Has(key) })
		}
		if !slices.ContainsFunc(summary.SplitBy(cells, key), isMixed) {
			keys = []string{key}
			break
		}
	}
	parts := summary.SplitBy(subset, keys...)
	var names []string
	for _, part := range parts[:min(len(parts), maxListedCells)] {
		names = append(names, chart.DescribeGroup(c.Results.Plan, part[0], keys))
	}
	if len(parts) > maxListedCells {
		names = append(names, fmt.Sprintf("and %d more", len(parts)-maxListedCells))
	}
	return prefix + strings.Join(names, "; ")
}
