package config

import (
	"github.com/eigenlab/eigenlab/harness/internal/plan"
	"github.com/eigenlab/eigenlab/internal/humanize"
)

// checkMemory returns an error if the results of sweep, alone or together with the working memory of any one
// replicate, exceed Options.MemoryLimit.
func (l *loader) checkMemory(sweep *plan.Sweep) error {
	limit := l.options.MemoryLimit
	if limit == 0 {
		return nil
	}
	if requiredBytes := sweep.EstimateResultBytes(); requiredBytes > limit {
		location := l.root.getValue("replicates")
		if location == nil {
			location = l.root.getValue("sweep")
		}
		return location.errorf("the results of this sweep require about %s of memory, but %s is available; "+
			"reduce the number of replicates, cells or metrics",
			humanize.FormatBytes(requiredBytes), humanize.FormatBytes(limit))
	}
	for cell, cost := range sweep.Costs {
		if cost.Bytes+sweep.EstimateResultBytes() > limit {
			return l.findLargestValue(cell).errorf("one replicate of the cell %s requires about %s of memory, "+
				"but %s is available (set the limit with --memory)",
				sweep.DescribeCell(cell), humanize.FormatBytes(cost.Bytes), humanize.FormatBytes(limit))
		}
	}
	return nil
}

// findLargestValue returns the node of the largest numeric parameter of the cell with index cell, which is the most
// likely cause of its memory requirement.
func (l *loader) findLargestValue(cell int) *node {
	parseFloat := func(b binding) float64 {
		x, _ := b.displayValue.ParseFloat()
		return x
	}
	largest := binding{location: l.root.getValue("sweep")}
	for _, b := range l.cellCombinations[cell] {
		if parseFloat(b) > parseFloat(largest) {
			largest = b
		}
	}
	return largest.location
}
