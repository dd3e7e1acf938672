// Package csvfile formats the records of every CSV file that the program writes.
package csvfile

import (
	"bufio"
	"bytes"
	"encoding/csv"
	"math"
	"strconv"
	"strings"
	"sync"

	"github.com/eigenlab/eigenlab/internal/decimal"
)

// bufferedWriters avoids the 4 KiB buffer that a csv.Writer would allocate for each record.
var bufferedWriters = sync.Pool{New: func() any { return bufio.NewWriter(nil) }}

// AppendFields appends text fields to dst, separated by commas and without a line end. Each field is escaped with
// [EscapeFormula], and quoted if necessary.
func AppendFields(dst []byte, fields ...string) []byte {
	escapedFields := make([]string, len(fields))
	for i, field := range fields {
		escapedFields[i] = EscapeFormula(field)
	}
	line := bytes.NewBuffer(dst)
	buffered := bufferedWriters.Get().(*bufio.Writer)
	defer bufferedWriters.Put(buffered)
	buffered.Reset(line)
	_ = csv.NewWriter(buffered).WriteAll([][]string{escapedFields}) // writing to a bytes.Buffer cannot fail
	return line.Bytes()[:line.Len()-1]
}

// AppendRecord is [AppendFields] followed by a line end.
func AppendRecord(dst []byte, fields ...string) []byte {
	return append(AppendFields(dst, fields...), '\n')
}

// AppendNumbers appends a comma and a field for each number. The field of NaN is empty.
func AppendNumbers(dst []byte, numbers ...float64) []byte {
	for _, x := range numbers {
		dst = appendNumber(append(dst, ','), x)
	}
	return dst
}

// FormatNumber returns the field of x: the shortest text that parses back to x, or "" for NaN.
func FormatNumber(x float64) string { return string(appendNumber(nil, x)) }

func appendNumber(dst []byte, x float64) []byte {
	if math.IsNaN(x) {
		return dst
	}
	// pandas reads only the first 17 digits of a number, including its leading zeros, so a small number with more digits
	// is written with an exponent.
	const maxParsedDigits, minWithoutLeadingZero = 17, 0.1
	start := len(dst)
	dst = decimal.AppendCanonical(dst, x)
	digitCount := len(bytes.TrimPrefix(dst[start:], []byte("-"))) - len(".")
	if math.Abs(x) < minWithoutLeadingZero && digitCount > maxParsedDigits && dst[len(dst)-len("e-05")] != 'e' {
		return strconv.AppendFloat(dst[:start], x, 'e', -1, 64)
	}
	return dst
}

// EscapeFormula prefixes an apostrophe to a field that a spreadsheet would evaluate as a formula.
func EscapeFormula(field string) string {
	if field == "" || !strings.ContainsAny(field[:1], "=+-@\t\r") {
		return field
	}
	if _, err := strconv.ParseFloat(field, 64); err == nil {
		return field
	}
	return "'" + field
}
