package resume

// StateCounts is the number of replicates in each state. A replicate is counted once for each method.
type StateCounts [Done + 1]int

// CountRemaining returns the number of replicates that have no outcome.
func (c StateCounts) CountRemaining() int { return c[Missing] + c[OtherMetrics] }

// CountFailures returns the number of replicates that failed.
func (c StateCounts) CountFailures() int { return c[Interrupted] + c[Failed] }

// CountRequired returns the number of replicates in all states.
func (c StateCounts) CountRequired() int { return c.CountRemaining() + c.CountFailures() + c[Done] }

// AddCounts adds other to c.
func (c *StateCounts) AddCounts(other StateCounts) {
	for state, count := range other {
		c[state] += count
	}
}

// CountStates counts the required replicates of one method in one cell.
func (index *ReplicateIndex) CountStates(cell, method int) StateCounts {
	requiredCount := index.CountRequiredReplicates(cell)
	states := index.GetStates(cell, method)
	states = states[:min(requiredCount, len(states))]
	counts := StateCounts{Missing: requiredCount - len(states)}
	for _, state := range states {
		counts[state]++
	}
	return counts
}

// CountAllStates counts the required replicates of the whole sweep.
func (index *ReplicateIndex) CountAllStates() StateCounts {
	var total StateCounts
	for cell := range index.Plan.Cells {
		for method := range index.Plan.Methods {
			total.AddCounts(index.CountStates(cell, method))
		}
	}
	return total
}
