package layout

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"

	"github.com/eigenlab/eigenlab/figures/internal/typeset"
	"github.com/eigenlab/eigenlab/harness/chart"
)

// chooseTicks returns ticks for an axis of approximately the given length. At least two of them are labelled, and their
// labels do not overlap.
func (s scale) chooseTicks(length vg.Length, horizontal bool) []plot.Tick {
	const (
		// The limit on the tick count starts at initialTickLimit and is multiplied by tickLimitFactor until the labels
		// fit.
		initialTickLimit = 8.0
		minTickLimit     = 1.5
		tickLimitFactor  = 0.8
		// A logarithmic axis that spans fewer decades than this has linear ticks.
		minLogTickDecades = 0.75
	)
	if horizontal && s.canUseValueTicks() {
		ticks := s.buildTicks(s.distinctValues, func(x float64) string { return chart.FormatNumber(x, valueTickDigits) })
		if s.canFitLabels(ticks, length, horizontal) {
			return ticks
		}
	}
	var outermostTicks []plot.Tick // the fallback if the labels are too long for every step
	for tickLimit := initialTickLimit; tickLimit >= minTickLimit; tickLimit *= tickLimitFactor {
		ticks := s.buildLinearTicks(tickLimit)
		if s.Log && s.high-s.low >= minLogTickDecades {
			ticks = s.buildLogTicks(tickLimit)
		}
		if s.canFitLabels(ticks, length, horizontal) {
			return ticks
		}
		ticks = slices.DeleteFunc(ticks, func(t plot.Tick) bool { return t.Label == "" })
		if outermostTicks == nil && len(ticks) >= 2 {
			outermostTicks = []plot.Tick{ticks[0], ticks[len(ticks)-1]}
		}
	}
	return outermostTicks
}

// valueTickDigits is the number of significant digits in the label of a tick that is placed at a data value.
const valueTickDigits = 3

// canUseValueTicks reports whether the data values can be the ticks. That requires a short logarithmic axis without
// fixed limits, and a few values that valueTickDigits significant digits represent exactly.
func (s scale) canUseValueTicks() bool {
	const (
		minValueCount = 3
		maxDecades    = 2.5
	)
	isInexact := func(x float64) bool {
		rounded, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'e', valueTickDigits-1, 64), 64)
		return rounded != x
	}
	isShortLogAxis := s.Log && s.high-s.low < maxDecades && s.Min >= s.Max
	return isShortLogAxis && len(s.distinctValues) >= minValueCount && !slices.ContainsFunc(s.distinctValues, isInexact)
}

// canFitLabels reports whether at least two of ticks, which are in increasing order, are labelled and no labels overlap
// on an axis of the given length.
func (s scale) canFitLabels(ticks []plot.Tick, length vg.Length, horizontal bool) bool {
	const (
		verticalLabelExtent = 2.2 * tickSize
		horizontalLabelGap  = 0.8 * tickSize
	)
	previousEnd := vg.Length(math.Inf(-1))
	labelCount := 0
	for _, tick := range ticks {
		if tick.Label == "" {
			continue
		}
		extent := verticalLabelExtent
		if horizontal {
			extent = typeset.LayOutLine(tick.Label, tickSize).Width + horizontalLabelGap
		}
		center := vg.Length(s.locateValue(tick.Value)) * length
		if center-extent/2 < previousEnd {
			return false
		}
		previousEnd = center + extent/2
		labelCount++
	}
	return labelCount >= 2
}

// tickTolerance is the rounding error that is tolerated in the position or the exponent of a tick.
const tickTolerance = 1e-9

// buildTicks returns a tick, labelled by format, for each of values that is within the limits of the axis.
func (s scale) buildTicks(values []float64, format func(float64) string) []plot.Tick {
	var ticks []plot.Tick
	low, high := s.getLimits()
	for _, x := range values {
		if position := s.locateValue(x); position >= -tickTolerance && position <= 1+tickTolerance {
			ticks = append(ticks, plot.Tick{Value: max(low, min(high, x)), Label: format(x)})
		}
	}
	return ticks
}

// buildLinearTicks returns evenly spaced ticks. Their step is the smallest 1, 2 or 5 times a power of ten that divides
// the axis into at most tickLimit intervals.
func (s scale) buildLinearTicks(tickLimit float64) []plot.Tick {
	// An axis whose largest magnitude is outside this range is labelled in scientific notation.
	const minFixedMagnitude, maxFixedMagnitude = 2e-3, 1e6
	low, high := s.getLimits()
	minStep := high/tickLimit - low/tickLimit
	if s.integerValued && high-low >= 1 {
		minStep = max(minStep, 1)
	}
	step := math.Pow(10, math.Floor(math.Log10(minStep)))
	for _, multiple := range []float64{1, 2, 5, 10} {
		if multiple*step >= minStep {
			step *= multiple
			break
		}
	}
	var values []float64
	for k := 0.0; k <= tickLimit+1; k++ {
		values = append(values, (math.Ceil(low/step-tickTolerance)+k)*step)
	}
	decimalCount := max(0, -int(math.Floor(math.Log10(step)+tickTolerance)))
	magnitude := max(math.Abs(low), math.Abs(high))
	return s.buildTicks(values, func(x float64) string {
		if x == 0 {
			return "0"
		}
		if magnitude < minFixedMagnitude || magnitude >= maxFixedMagnitude {
			return chart.FormatScientific(x, max(1, 2+int(math.Log10(magnitude/step))))
		}
		return strings.Replace(strconv.FormatFloat(x, 'f', decimalCount, 64), "-", "−", 1)
	})
}

// buildLogTicks returns ticks at digit·10^power. It labels at most about tickLimit of them: powers of ten and, on a
// short axis, some of their multiples.
func (s scale) buildLogTicks(tickLimit float64) []plot.Tick {
	const (
		maxMinorTickDecades = 6  // a longer axis has no unlabelled multiples of powers of ten
		maxPowerTickDecades = 40 // a longer axis has no unlabelled ticks
		// An axis that extends beyond these exponents is labelled in scientific notation.
		minFixedExponent, maxFixedExponent = -3.5, 4.3
	)
	decades := s.high - s.low
	stride := int(math.Ceil(decades / tickLimit))
	var labelledDigits []int // in addition to 1
	switch {
	case 5*decades <= tickLimit:
		labelledDigits = []int{2, 3, 5, 7}
	case 3*decades <= tickLimit || decades < 2 && tickLimit > 3:
		labelledDigits = []int{2, 5}
	case decades < 2:
		labelledDigits = []int{3}
	}
	usesFixedNotation := s.low > minFixedExponent && s.high < maxFixedExponent
	var ticks []plot.Tick
	for power := int(math.Floor(s.low)); power <= int(math.Ceil(s.high)); power++ {
		for digit := 1; digit <= 9; digit++ {
			isLabelled := digit == 1 && power%stride == 0 || slices.Contains(labelledDigits, digit)
			isTooDense := digit > 1 && decades > maxMinorTickDecades || decades > maxPowerTickDecades
			if !isLabelled && isTooDense {
				continue
			}
			ticks = append(ticks, s.buildTicks([]float64{float64(digit) * math.Pow10(power)}, func(x float64) string {
				switch {
				case !isLabelled:
					return ""
				case usesFixedNotation || x == 1 || x == 10:
					return chart.FormatNumber(x, 1)
				}
				return chart.FormatScientific(x, 1)
			})...)
		}
	}
	return ticks
}
