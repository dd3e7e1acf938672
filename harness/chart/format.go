package chart

import (
	"cmp"
	"math"
	"strconv"
	"strings"

	"github.com/eigenlab/eigenlab/internal/csvfile"
)

const (
	// Magnitudes in [minFixedPoint, maxFixedPoint) are formatted in fixed-point notation, and others in scientific
	// notation.
	minFixedPoint = 1e-3
	maxFixedPoint = 1e6
	// negligibleRelativeSE is the largest ratio of a standard error to its estimate at which the error is omitted.
	negligibleRelativeSE = 1e-7
	// minSignificantDigits and maxSignificantDigits are the limits of CountSignificantDigits.
	minSignificantDigits = 3
	maxSignificantDigits = 8
)

// FormatNumber formats x in label markup with digits significant digits, without trailing zeros: 0.0123, −4.5,
// 1.2×10^{−7}. Fixed-point notation retains all digits before the decimal point. NaN is formatted as a dash.
func FormatNumber(x float64, digits int) string {
	switch magnitude := math.Abs(x); {
	case math.IsNaN(x):
		return "–"
	case math.IsInf(x, 0):
		return strings.NewReplacer("+Inf", "∞", "-Inf", "−∞").Replace(strconv.FormatFloat(x, 'g', -1, 64))
	case x == 0:
		return "0"
	case magnitude >= minFixedPoint && magnitude < maxFixedPoint:
		text := strconv.FormatFloat(x, 'f', max(0, digits-1-int(math.Floor(math.Log10(magnitude)))), 64)
		return strings.Replace(trimTrailingZeros(text), "-", "−", 1)
	}
	return FormatScientific(x, digits)
}

// FormatScientific formats a finite x in scientific notation with digits significant digits. A mantissa of 1 is
// omitted, as in 10^{−7}.
func FormatScientific(x float64, digits int) string {
	mantissa, exponent, _ := strings.Cut(strconv.FormatFloat(x, 'e', digits-1, 64), "e")
	power, _ := strconv.Atoi(exponent)
	text := trimTrailingZeros(mantissa) + "×10^{" + strconv.Itoa(power) + "}"
	if unit := strings.TrimPrefix(trimTrailingZeros(mantissa), "-"); unit == "1" {
		text = strings.Replace(text, "1×", "", 1)
	}
	return strings.ReplaceAll(text, "-", "−")
}

// trimTrailingZeros removes trailing zeros after the decimal point, and the point if no digits follow it.
func trimTrailingZeros(decimal string) string {
	if !strings.Contains(decimal, ".") {
		return decimal
	}
	return strings.TrimSuffix(strings.TrimRight(decimal, "0"), ".")
}

// FormatExact formats x at full precision, for machine-readable output. It returns "" for NaN.
func FormatExact(x float64) string {
	return csvfile.FormatNumber(x)
}

// FormatInterval formats the interval [low, high] with enough digits to distinguish its limits. It returns a dash if
// either limit is NaN.
func FormatInterval(low, high float64) string {
	if math.IsNaN(low) || math.IsNaN(high) {
		return "–"
	}
	digits := CountSignificantDigits(max(math.Abs(low), math.Abs(high)), high-low)
	return "[" + FormatNumber(low, digits) + ", " + FormatNumber(high, digits) + "]"
}

// Quotation is a named number with its standard error.
type Quotation struct {
	Name      string
	Value, SE float64
}

// roundEstimate returns value and se, divided by a power of ten that suffix restores, and rounded to the second significant digit of se. If se is
// NaN or negligible, or either number is infinite, value has four significant digits and seText is empty.
func roundEstimate(value, se float64) (valueText, seText, suffix string) {
	magnitude := max(math.Abs(value), se)
	if !(se > negligibleRelativeSE*magnitude) || math.IsInf(magnitude, 0) {
		return FormatNumber(value, 4), "", ""
	}
	power := 0
	if magnitude < minFixedPoint || magnitude >= maxFixedPoint {
		power = int(math.Floor(math.Log10(magnitude)))
		suffix = "×10^{" + strings.Replace(strconv.Itoa(power), "-", "−", 1) + "}"
	}
	decimals := 1 - int(math.Floor(math.Log10(se/math.Pow10(power))))
	unit := math.Pow10(-decimals)
	formatFixed := func(x float64) string {
		rounded := math.Round(x/math.Pow10(power)/unit) * unit
		if rounded == 0 {
			rounded = 0 // not −0
		}
		return strings.Replace(strconv.FormatFloat(rounded, 'f', max(decimals, 0), 64), "-", "−", 1)
	}
	return formatFixed(value), formatFixed(se), suffix
}

// FormatEstimate formats "value ± se", rounded to the second significant digit of the standard error se. If se is NaN
// or negligible, or either number is infinite, it formats only value, with four significant digits.
func FormatEstimate(value, se float64) string {
	valueText, seText, suffix := roundEstimate(value, se)
	switch {
	case seText == "":
		return valueText
	case suffix == "":
		return valueText + " ± " + seText
	}
	return "(" + valueText + " ± " + seText + ")" + suffix
}

// FormatRoundedPair returns the two numbers of [FormatEstimate] separately. A negligible se is 0.
func FormatRoundedPair(value, se float64) (valueText, seText string) {
	valueText, seText, suffix := roundEstimate(value, se)
	return valueText + suffix, cmp.Or(seText, "0") + suffix
}

// CountSignificantDigits returns the number of significant digits of x, from 3 to 8, that resolves an absolute error
// of the size uncertainty.
func CountSignificantDigits(x, uncertainty float64) int {
	if ratio := math.Abs(x) / uncertainty; uncertainty > 0 && ratio > 10 {
		return min(maxSignificantDigits, 2+int(math.Log10(ratio)))
	}
	return minSignificantDigits
}
