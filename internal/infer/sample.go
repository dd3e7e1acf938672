package infer

import (
	"math"
	"slices"
)

const (
	// tailRangeFactor converts mean − median into the size of a value that a skewed sample may have missed. It is set by
	// simulation: at the level 0.001 and 100 replicates, the interval then misses the mean of the excess risk of PCA with
	// n = 4 and the eigenvalues 100, 1 and 0.5, whose variance is barely finite, in under 0.1% of the samples.
	tailRangeFactor = 22
	// eventRangeFactor converts the mean size of the observed rare events into that of an unobserved one.
	eventRangeFactor = 3
	// minEventCount is the number of rare events from which their typical size is known.
	minEventCount = 5
)

// Sample summarises the replicates of a quantity that may be skewed, rarely nonzero, or constant.
type Sample struct {
	Estimate
	Min, Median, Max float64
	// eventCount is the number of values that differ from the median.
	eventCount int
	// isTwoValued is true if every value is Min or Max.
	isTwoValued bool
}

// NewSample summarises the values that are not NaN.
func NewSample(values []float64) Sample {
	s := Sample{Estimate: EstimateMean(values), isTwoValued: true}
	sorted := slices.DeleteFunc(slices.Clone(values), math.IsNaN)
	if len(sorted) == 0 {
		return s
	}
	slices.Sort(sorted)
	s.Min, s.Median, s.Max = sorted[0], (sorted[(len(sorted)-1)/2]+sorted[len(sorted)/2])/2, sorted[len(sorted)-1]
	for _, x := range sorted {
		if x != s.Median {
			s.eventCount++
		}
		s.isTwoValued = s.isTwoValued && (x == s.Min || x == s.Max)
	}
	return s
}

// IsConstant reports whether all values are equal.
func (s Sample) IsConstant() bool { return s.Min == s.Max }

// ComputeInterval returns a confidence interval for the mean at the level 1−alpha. Unlike Student's interval, it allows
// for values that are too rare to have occurred in the n replicates.
//
//   - If every value is c, a value at the distance |c|, or 1 if c = 0, may have the probability 1 − (α/2)^(1/n).
//   - If there are two distinct values, the interval is that of Clopper and Pearson for their probabilities.
//   - Otherwise Student's interval is extended by R·log(2/α)/n on the side of the longer tail, as in Bernstein's
//     inequality, with the range R = 22·|mean − median|.
//
// If most values are equal and the others are not indicators, R is at least three times their mean distance from the
// rest. With fewer than five such events the interval is unbounded on their side.
func (s Sample) ComputeInterval(alpha float64) (low, high float64) {
	count := float64(s.ReplicateCount)
	isIndicator := s.Min == 0 && s.Max == 1
	switch {
	case s.IsConstant():
		_, probability := ComputeProportionInterval(0, s.ReplicateCount, alpha)
		distance := math.Abs(s.Value)
		if distance == 0 {
			distance = 1
		}
		return s.Value - probability*distance, s.Value + probability*distance
	case s.isTwoValued && (isIndicator || s.eventCount >= minEventCount):
		maxCount := int(math.Round(count * (s.Value - s.Min) / (s.Max - s.Min)))
		low, high = ComputeProportionInterval(maxCount, s.ReplicateCount, alpha)
		return s.Min + low*(s.Max-s.Min), s.Min + high*(s.Max-s.Min)
	}
	low, high = s.ComputeStudentInterval(alpha)
	extension := s.estimateTailRange() * math.Log(2/alpha) / count
	if s.Value > s.Median {
		return low, high + extension
	}
	return low - extension, high
}

// estimateTailRange returns the range R of [Sample.ComputeInterval].
func (s Sample) estimateTailRange() float64 {
	offset := math.Abs(s.Value - s.Median)
	switch {
	case 2*s.eventCount >= s.ReplicateCount:
		return tailRangeFactor * offset
	case s.eventCount < minEventCount:
		return math.Inf(1)
	}
	meanEventSize := offset * float64(s.ReplicateCount) / float64(s.eventCount)
	return max(tailRangeFactor*offset, eventRangeFactor*meanEventSize)
}
