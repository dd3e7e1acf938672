package layout

import (
	"math"
	"slices"

	"gonum.org/v1/plot"

	"github.com/eigenlab/eigenlab/harness/chart"
)

// scale is the range of an axis.
type scale struct {
	chart.Axis
	low, high      float64   // the limits of the axis, as base-10 logarithms if Log is set
	distinctValues []float64 // in increasing order; nil if there are more than maxValueTickCount
	integerValued  bool      // all values are integers
}

const (
	// paddingFraction is the fraction of the data's range that is added at each end of an axis.
	paddingFraction = 0.04
	// maxValueTickCount is the maximum number of distinct values for which the values themselves may be the ticks.
	maxValueTickCount = 9
)

func isFinite(x float64) bool { return !math.IsNaN(x) && !math.IsInf(x, 0) }

// isInDomain reports whether x is finite and, on a logarithmic axis, positive. x may be outside the limits of the axis.
func (s scale) isInDomain(x float64) bool { return isFinite(x) && (!s.Log || x > 0) }

// transformValue returns log₁₀(x) on a logarithmic axis, and x otherwise.
func (s scale) transformValue(x float64) float64 {
	if s.Log {
		return math.Log10(x)
	}
	return x
}

// getLimits returns the ends of the axis.
func (s scale) getLimits() (low, high float64) {
	const minLogLimit = 1e-307
	if s.Log {
		return max(math.Pow(10, s.low), minLogLimit), min(max(math.Pow(10, s.high), 10*minLogLimit), math.MaxFloat64)
	}
	return s.low, s.high
}

// Normalize implements [plot.Normalizer] with the linear or logarithmic scale of gonum/plot. It clamps the result, and puts x ≤ 0 far
// below a logarithmic axis, where [plot.LogScale] would panic.
func (s scale) Normalize(low, high, x float64) float64 {
	const maxPosition = 1e4
	var normalizer plot.Normalizer = plot.LinearScale{}
	if s.Log && x/2 <= 0 {
		return -maxPosition
	} else if s.Log {
		normalizer = plot.LogScale{}
	}
	// The operands are halved so that their differences cannot overflow.
	return max(-maxPosition, min(maxPosition, normalizer.Normalize(low/2, high/2, x/2)))
}

// locateValue returns the position of x on the axis: 0 at the lower limit and 1 at the upper limit.
func (s scale) locateValue(x float64) float64 {
	low, high := s.getLimits()
	return s.Normalize(low, high, x)
}

// newScale returns the scale of axis. Unless axis has categories or valid limits, the scale covers values and
// errorBounds, with padding. On a logarithmic axis it ignores the error bounds that are a decade or more below the
// smallest value, which would compress the values.
func newScale(axis chart.Axis, values, errorBounds []float64) scale {
	s := scale{Axis: axis}
	if axis.Categories != nil {
		s.Log = false
		s.low, s.high = -0.5, float64(max(len(axis.Categories), 1))-0.5
		return s
	}
	values = slices.DeleteFunc(slices.Clone(values), func(x float64) bool { return !s.isInDomain(x) })
	slices.Sort(values)
	values = slices.Compact(values)
	if len(values) <= maxValueTickCount {
		s.distinctValues = values
	}
	if axis.Min < axis.Max && s.isInDomain(axis.Min) && s.isInDomain(axis.Max) {
		s.low, s.high = s.transformValue(axis.Min), s.transformValue(axis.Max)
		return s
	}
	if len(values) == 0 {
		s.low, s.high = 0, 1
		return s
	}
	s.integerValued = !slices.ContainsFunc(values, func(x float64) bool { return x != math.Round(x) })
	minValue, maxValue := s.transformValue(values[0]), s.transformValue(values[len(values)-1])
	s.low, s.high = minValue, maxValue
	for _, x := range errorBounds {
		if s.isInDomain(x) && (!s.Log || s.transformValue(x) > minValue-1) {
			s.low, s.high = min(s.low, s.transformValue(x)), max(s.high, s.transformValue(x))
			s.integerValued = s.integerValued && x == math.Round(x)
		}
	}
	padding := s.computePadding()
	s.low, s.high = max(s.low-padding, -math.MaxFloat64), min(s.high+padding, math.MaxFloat64)
	return s
}

// computePadding returns the positive amount by which to extend [s.low, s.high] at each end.
func (s scale) computePadding() float64 {
	const (
		// With less padding than either of these, the range is treated as a single value.
		minRelativePadding = 1e-13
		minPadding         = 1e-300

		// The padding around a single value.
		constantPaddingDecades  = 0.5
		constantPaddingFraction = 0.1
	)
	padding := paddingFraction*s.high - paddingFraction*s.low
	magnitude := max(math.Abs(s.low), math.Abs(s.high))
	isConstant := padding <= minRelativePadding*magnitude || padding < minPadding
	if !isConstant {
		return padding
	}
	if s.Log {
		return constantPaddingDecades
	}
	padding = constantPaddingFraction * magnitude
	if padding < minPadding || s.integerValued && padding < 1 {
		return 1
	}
	return padding
}
