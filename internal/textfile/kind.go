package textfile

import (
	"strings"
	"unicode"
)

// Kind is the data type of a field, or the most frequent data type in a column.
type Kind int

// The kinds of fields.
const (
	Missing Kind = iota // empty, or a marker such as NA; see [IsMissing]
	Number
	Date      // a date, with or without a time of day
	TimeOfDay // a time of day without a date
	Text
)

// ClassifyField returns the kind of field. A number may have either decimal separator.
func ClassifyField(field string) Kind {
	if _, ok := ParseAnyNumber(field); ok {
		return Number
	}
	if IsMissing(field) {
		return Missing
	}
	if !strings.ContainsFunc(field, unicode.IsDigit) {
		return Text
	}
	if _, ok := parseDate(field); ok {
		return Date
	}
	if _, ok := parseTimeOfDay(field); ok {
		return TimeOfDay
	}
	return Text
}

// IsMissing reports whether field is empty, or is a common marker of a missing value such as NA, null or #N/A.
func IsMissing(field string) bool {
	const maxMarkerBytes = len("#VALUE!")
	if len(field) > maxMarkerBytes {
		return false
	}
	switch strings.ToLower(field) {
	case "", "na", "n/a", "n.a.", "<na>", "nan", "-nan", "null", "none", "missing", "?", ".", "-", "--", "–", "—", `\n`:
		return true
	}
	return hasSpreadsheetErrorPrefix(field)
}

// hasSpreadsheetErrorPrefix reports whether text starts with the error code of a failed spreadsheet formula.
func hasSpreadsheetErrorPrefix(text string) bool {
	for _, errorCode := range [...]string{"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?", "#NULL!"} {
		if strings.HasPrefix(text, errorCode) {
			return true
		}
	}
	return false
}

// inferColumnKinds returns, for each column, the most frequent kind among its first maxValueCount values that are not
// missing. A tie is never resolved as Text, so that an invalid value in a numeric column is reported instead of
// excluding the column.
func inferColumnKinds(rows []Row, columnCount int) []Kind {
	const maxValueCount = 100
	kinds := make([]Kind, columnCount)
	for column := range kinds {
		var counts [Text + 1]int
		for i, valueCount := 0, 0; i < len(rows) && valueCount < maxValueCount; i++ {
			if fields := rows[i].Fields; column < len(fields) {
				if kind := ClassifyField(fields[column]); kind != Missing {
					counts[kind]++
					valueCount++
				}
			}
		}
		for kind, count := range counts {
			if count > counts[kinds[column]] {
				kinds[column] = Kind(kind)
			}
		}
	}
	return kinds
}
