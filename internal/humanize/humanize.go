// Package humanize formats counts, durations and byte sizes as human-readable text.
package humanize

import (
	"fmt"
	"strconv"
)

// FormatCount formats n followed by noun, which is pluralised with "s" unless n is 1: "1 node", "1,899 nodes".
func FormatCount(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return FormatInteger(n) + " " + noun + "s"
}

// FormatInteger formats the non-negative integer n with commas as thousands separators.
func FormatInteger(n int) string {
	digits := strconv.Itoa(n)
	for index := len(digits) - 3; index > 0; index -= 3 {
		digits = digits[:index] + "," + digits[index:]
	}
	return digits
}

// FormatDuration formats seconds as a rounded number of seconds, minutes, hours or days. Each unit after seconds is
// used from twice its length.
func FormatDuration(seconds float64) string {
	const (
		minute                 = 60
		hour                   = 60 * minute
		day                    = 24 * hour
		fractionalSecondsLimit = 10 // shorter durations are printed with one decimal
	)
	switch {
	case seconds < fractionalSecondsLimit:
		return fmt.Sprintf("%.1f s", seconds)
	case seconds < 2*minute:
		return fmt.Sprintf("%.0f s", seconds)
	case seconds < 2*hour:
		return fmt.Sprintf("%.0f min", seconds/minute)
	case seconds < 2*day:
		return fmt.Sprintf("%.1f h", seconds/hour)
	}
	return fmt.Sprintf("%.0f days", seconds/day)
}

// FormatBytes formats bytes with three significant digits, in decimal units from MB to PB. The minimum is "0.1 MB".
func FormatBytes(bytes float64) string {
	const (
		minMegabytes      = 0.1
		nextUnitThreshold = 999.5 // the smallest value that %.3g rounds to 1e+03
	)
	unit := "MB"
	bytes = max(bytes/1e6, minMegabytes)
	for _, largerUnit := range []string{"GB", "TB", "PB"} {
		if bytes >= nextUnitThreshold {
			bytes /= 1e3
			unit = largerUnit
		}
	}
	return fmt.Sprintf("%.3g %s", bytes, unit)
}
