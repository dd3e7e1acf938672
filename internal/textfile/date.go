package textfile

import (
	"regexp"
	"strings"
	"time"
)

// maxDateBytes limits the length of a field that is parsed as a date.
const maxDateBytes = 64

// date is a parsed date with its time of day.
type date struct {
	monthFirst, dayFirst time.Time // the time in each order of day and month; zero if it is invalid in that order
	seconds              float64   // to be added to those times
	hasAmbiguousOrder    bool      // the field starts with the day and the month, both as numbers
	hasTwoDigitYear      bool
}

// computeUnixTime returns the seconds since 1970-01-01 UTC, and whether the date exists in the given order.
func (d date) computeUnixTime(order DateOrder) (float64, bool) {
	base := d.monthFirst
	if order == DayFirst {
		base = d.dayFirst
	}
	return float64(base.Unix()) + d.seconds, !base.IsZero()
}

// The layouts of time.Parse. Those with a month name apply to the words of a date, joined by single spaces.
var (
	yearFirstLayouts  = []string{"2006-1-2", "2006/1/2", "2006.1.2", "2006-01"}
	monthFirstLayouts = []string{"1/2/2006", "1.2.2006", "1-2-2006", "1/2/06", "1.2.06", "1-2-06"}
	dayFirstLayouts   = []string{"2/1/2006", "2.1.2006", "2-1-2006", "2/1/06", "2.1.06", "2-1-06"}
	monthNameLayouts  = []string{"2 Jan 2006", "Jan 2 2006", "2 January 2006", "January 2 2006", "2 Jan 06"}
	clockLayouts      = []string{"15:04:05", "15:04", "3:04:05PM", "3:04PM"}
	zoneLayouts       = []string{"", "Z07:00", "Z0700", "Z07"}
)

var (
	// ctimePattern matches the format of C's ctime, "Mon Jan 2 15:04:05 2006", which has the year after the time of day.
	ctimePattern = regexp.MustCompile(`^([A-Za-z]+ +[A-Za-z]+ +\d+) (\d+:.*) (\d{4})$`)
	// zoneNameRemover removes the spaces of an upper-case time of day, and the names of UTC.
	zoneNameRemover = strings.NewReplacer(" ", "", "UTC", "", "GMT", "")
)

// parseWithLayouts returns the result of the first of layouts that matches text, or the zero Time.
func parseWithLayouts(layouts []string, text string) (result time.Time, hasTwoDigitYear bool) {
	for _, layout := range layouts {
		if index := strings.IndexAny(layout, "-/."); index >= 0 && strings.IndexByte(text, layout[index]) < 0 {
			continue // A failed call of time.Parse allocates an error.
		}
		if parsed, err := time.Parse(layout, text); err == nil {
			return parsed, !strings.Contains(layout, "2006")
		}
	}
	return time.Time{}, false
}

// parseDate parses a date in one of the layouts above, with an optional weekday before it and an optional time of day after it.
func parseDate(field string) (d date, ok bool) {
	if field == "" || len(field) > maxDateBytes {
		return d, false
	}
	if len(field) >= len(time.DateTime) && field[len("2006")] == '-' { // The two common layouts need only one call.
		layout := time.DateTime
		if field[len(time.DateOnly)] == 'T' {
			layout = time.RFC3339
		}
		if parsed, err := time.Parse(layout, field); err == nil {
			return date{monthFirst: parsed, dayFirst: parsed, seconds: float64(parsed.Nanosecond()) / float64(time.Second)}, true
		}
	}
	if !isDigit(field[0]) {
		field = ctimePattern.ReplaceAllString(field, "$1 $3 $2")
	}
	if before, _, hasTime := strings.Cut(field, ":"); hasTime {
		before = strings.TrimRight(before, "0123456789")
		if d.seconds, ok = parseTimeOfDay(field[len(before):]); !ok {
			return d, false
		}
		field = strings.TrimRight(before, "Tt ,_")
	}
	switch index := strings.IndexAny(field, "-/."); {
	case strings.ContainsFunc(field, func(r rune) bool { return r > '9' }):
		words := strings.FieldsFunc(field, func(r rune) bool { return strings.ContainsRune(" ,-./", r) })
		if len(words) == 4 && !isDigit(words[0][0]) { // The first word is a weekday.
			words = words[1:]
		}
		d.monthFirst, d.hasTwoDigitYear = parseWithLayouts(monthNameLayouts, strings.Join(words, " "))
		d.dayFirst = d.monthFirst
	case index == len("2006"):
		d.monthFirst, _ = parseWithLayouts(yearFirstLayouts, field)
		d.dayFirst = d.monthFirst
	default:
		var isShortDayFirst bool
		d.monthFirst, d.hasTwoDigitYear = parseWithLayouts(monthFirstLayouts, field)
		d.dayFirst, isShortDayFirst = parseWithLayouts(dayFirstLayouts, field)
		d.hasTwoDigitYear = d.hasTwoDigitYear || isShortDayFirst
		d.hasAmbiguousOrder = true
	}
	return d, !d.monthFirst.IsZero() || !d.dayFirst.IsZero()
}

// parseTimeOfDay parses h:mm[:ss[.fraction]] [AM|PM] [Z|UTC|GMT|±hh[:mm]], and returns the seconds since midnight UTC.
func parseTimeOfDay(field string) (float64, bool) {
	if len(field) > maxDateBytes || !strings.Contains(field, ":") {
		return 0, false
	}
	field = zoneNameRemover.Replace(strings.ToUpper(field))
	midnight := time.Date(0, time.January, 1, 0, 0, 0, 0, time.UTC) // the date that time.Parse assumes
	for _, clock := range clockLayouts {
		for _, zone := range zoneLayouts {
			if parsed, err := time.Parse(clock+zone, field); err == nil {
				return parsed.Sub(midnight).Seconds(), true
			}
		}
	}
	return 0, false
}
