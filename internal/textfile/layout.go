package textfile

import (
	"slices"
	"strings"
)

// HeaderMode specifies whether a file has a header.
type HeaderMode int

// The header modes.
const (
	HeaderAuto HeaderMode = iota // the header is detected from the first rows
	HeaderPresent
	HeaderAbsent
)

// DateOrder specifies the order of day and month in a date such as 01/02/2024.
type DateOrder string

// The orders of day and month.
const (
	DayFirst   DateOrder = "day-first"
	MonthFirst DateOrder = "month-first"
)

// separatorsByName maps the values of Layout.Separator to separators.
var separatorsByName = map[string]byte{
	"comma": ',', "semicolon": ';', "tab": '\t', "space": whitespaceSeparator, "bar": '|',
}

// Layout contains the user's options for the format of a text file. Options with the zero value are detected from the
// content.
type Layout struct {
	Header           HeaderMode
	Separator        string // comma, semicolon, tab, space or bar
	Decimal          DecimalSeparator
	DateOrder        DateOrder
	NoComments       bool   // lines that start with # or % are data rows
	SkippedLineCount int    // at the start of the file
	Sheet            string // of a workbook
	// Missing is a comma-separated list of further codes of a missing value, or "none".
	Missing string
	// AllowsRaggedRows accepts rows of any length. A short one gets empty fields.
	AllowsRaggedRows bool
}

// IsMissingCode reports whether Missing lists field.
func (l Layout) IsMissingCode(field string) bool {
	return l.Missing != "" && slices.Contains(strings.Split(l.Missing, ","), field)
}
