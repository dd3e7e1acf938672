package curve

import (
	"cmp"
	"math"
	"slices"
)

const (
	maxJumpCount = 3
	// angleIntervalCount is the number of equal intervals of [0, π] on which the slope of the pilot is measured.
	angleIntervalCount = 512
	// A local maximum of the slope is a jump if it exceeds the slope at the search radius by the factor
	// minPeakRatioOneSide on one side and by the factor minPeakRatioBothSides on both.
	minPeakRatioOneSide   = 2
	minPeakRatioBothSides = 1.3
	// minRelativeJumpHeight is the fraction of the range of the pilot that the height of a jump must exceed.
	minRelativeJumpHeight = 0.15
)

// jump is an abrupt change of a curve at the inner product cos(angle). Its height is positive if the curve increases
// with the inner product.
type jump struct{ height, angle float64 }

// findJumps returns at most maxJumpCount jumps of pilot, by decreasing absolute height. A jump is an angle at which the
// slope of pilot has a local maximum, and has fallen to less than half of it at an angular distance of radius.
func findJumps(pilot *Spline, radius float64) []jump {
	evaluatePilot := func(angle float64) float64 {
		return pilot.PredictProbability(math.Cos(min(max(angle, 0), math.Pi)))
	}
	levels := make([]float64, angleIntervalCount+1)
	for i := range levels {
		levels[i] = evaluatePilot(math.Pi * float64(i) / angleIntervalCount)
	}
	getSlope := func(i int) float64 {
		if i < 0 || i >= angleIntervalCount {
			return 0
		}
		return math.Abs(levels[i+1] - levels[i])
	}
	offset := int(radius / math.Pi * angleIntervalCount)
	var jumps []jump
	for i := range angleIntervalCount {
		slope := getSlope(i)
		left, right := getSlope(i-offset), getSlope(i+offset)
		isLocalMaximum := slope > getSlope(i-1) && slope >= getSlope(i+1)
		isProminent := slope > minPeakRatioOneSide*min(left, right) && slope > minPeakRatioBothSides*max(left, right)
		if isLocalMaximum && isProminent {
			angle := math.Pi * (float64(i) + 0.5) / angleIntervalCount
			jumps = append(jumps, jump{height: evaluatePilot(angle-radius) - evaluatePilot(angle+radius), angle: angle})
		}
	}
	slices.SortStableFunc(jumps, func(a, b jump) int { return cmp.Compare(math.Abs(b.height), math.Abs(a.height)) })
	minHeight := minRelativeJumpHeight * (slices.Max(levels) - slices.Min(levels))
	var largest []jump
	for _, j := range jumps[:min(len(jumps), maxJumpCount)] {
		if math.Abs(j.height) > minHeight {
			largest = append(largest, j)
		}
	}
	return largest
}
