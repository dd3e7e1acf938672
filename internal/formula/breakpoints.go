package formula

import (
	"fmt"
	"math"
	"slices"
)

const (
	// MaxBreakpointCount is the maximum number of jumps and kinks of a formula on [−1, 1].
	MaxBreakpointCount = 1000
	// scanIntervalCount is the number of equal intervals of [−1, 1] on which each branch selector is scanned.
	// A selector that changes and returns to its previous value within one interval is not detected.
	scanIntervalCount = 1 << 13
	// breakpointTolerance is the absolute precision of a breakpoint, slightly above the spacing of float64 values near 1.
	breakpointTolerance = 0x1p-51
)

// FindBreakpoints returns, in ascending order, the points of (−1, 1) at which a formula in one variable or its
// derivative may be discontinuous. They are the points where a comparison, abs, sign, min, max, floor or ceil changes
// its branch. It returns an error if there are more than [MaxBreakpointCount].
func (f *Formula) FindBreakpoints() ([]float64, error) {
	var breakpoints []float64
	var bisectInterval func(selector evaluator, low, high, lowValue, highValue float64)
	bisectInterval = func(selector evaluator, low, high, lowValue, highValue float64) {
		isSameBranch := lowValue == highValue || math.IsNaN(lowValue) && math.IsNaN(highValue)
		if isSameBranch || len(breakpoints) > MaxBreakpointCount {
			return
		}
		if high-low <= breakpointTolerance {
			if low > -1 && high < 1 {
				breakpoints = append(breakpoints, high)
			}
			return
		}
		middle := (low + high) / 2
		middleValue := selector(middle, nil)
		bisectInterval(selector, low, middle, lowValue, middleValue)
		bisectInterval(selector, middle, high, middleValue, highValue)
	}
	for _, selector := range f.branchSelectors {
		low, lowValue := -1.0, selector(-1, nil)
		for range scanIntervalCount {
			high := low + 2.0/scanIntervalCount
			highValue := selector(high, nil)
			bisectInterval(selector, low, high, lowValue, highValue)
			low, lowValue = high, highValue
		}
	}
	if len(breakpoints) > MaxBreakpointCount {
		return nil, fmt.Errorf("the formula exceeds the limit of %d jumps and kinks on [-1, 1]", MaxBreakpointCount)
	}
	slices.Sort(breakpoints)
	isDuplicate := func(a, b float64) bool { return math.Abs(a-b) <= 2*breakpointTolerance }
	return slices.CompactFunc(breakpoints, isDuplicate), nil
}
