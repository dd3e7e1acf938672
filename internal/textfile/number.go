package textfile

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/width"
)

// DecimalSeparator is the character between the integer part and the fractional part of a number.
type DecimalSeparator byte

// The decimal separators. The zero value means that the separator is unknown. It parses a decimal point, but no commas
// as thousands separators.
const (
	DecimalPoint DecimalSeparator = '.'
	DecimalComma DecimalSeparator = ','
)

const (
	maxFormattedNumberBytes = 64
	digitsPerGroup          = 3

	// decisivePointMargin is the excess of decimal points over decimal commas beyond which DetectDecimalSeparator
	// parses only the fields that contain a comma.
	decisivePointMargin = 100
)

// ParseNumber parses field as a finite number, correctly rounded. Thousands may be separated by spaces, by apostrophes,
// or by whichever of point and comma is not d.
func (d DecimalSeparator) ParseNumber(field string) (float64, bool) {
	if x, ok := parseASCIINumber(field, byte(cmp.Or(d, DecimalPoint))); ok {
		return x, true
	}
	return d.parseFormattedNumber(field)
}

// parseASCIINumber parses a field that consists of one number in the syntax of [scanNumber].
func parseASCIINumber(field string, decimal byte) (float64, bool) {
	x, end := scanNumber(field, 0, decimal)
	return x, end == len(field)
}

// parseFormattedNumber parses a number with a Unicode minus sign, full-width digits or thousands separators.
func (d DecimalSeparator) parseFormattedNumber(field string) (float64, bool) {
	if field == "" || len(field) > maxFormattedNumberBytes {
		return 0, false
	}
	if field[0] > '9' && field[0] < utf8.RuneSelf { // No number starts with such an ASCII character.
		return 0, false
	}
	decimal := "."
	groupSeparators := " '’\u00a0\u202f\u2009"
	switch d {
	case DecimalComma:
		decimal = ","
		groupSeparators += "."
	case DecimalPoint:
		groupSeparators += ","
	}
	field = strings.Replace(width.Narrow.String(field), "−", "-", 1)
	integerPart, _, _ := strings.Cut(field, decimal)
	if index := strings.IndexAny(integerPart, groupSeparators); index >= 0 {
		groupSeparator, _ := utf8.DecodeRuneInString(integerPart[index:])
		groups := strings.Split(integerPart, string(groupSeparator))
		for i, group := range groups {
			if !isValidDigitGroup(group, i == 0) {
				return 0, false
			}
		}
		field = strings.Join(groups, "") + field[len(integerPart):]
	}
	return parseASCIINumber(field, decimal[0])
}

// isValidDigitGroup reports whether group may be adjacent to a thousands separator. The first group has an optional
// sign and one to three digits, without a leading zero. Every other group has three digits.
func isValidDigitGroup(group string, isFirst bool) bool {
	if isFirst {
		group = strings.TrimLeft(group, "+-")
	}
	if _, ok := ParseDigits(group); !ok {
		return false
	}
	if isFirst {
		return len(group) <= digitsPerGroup && group[0] != '0'
	}
	return len(group) == digitsPerGroup
}

// DetectDecimalSeparator sets Decimal, unless it is set already, to the more frequent separator among the sample's
// values in columns. It returns an error if no value determines the separator and one has a comma that could also be a
// thousands separator, as in 1,234.
func (r *DelimitedReader) DetectDecimalSeparator(columns []int) error {
	if r.Decimal != 0 {
		return nil
	}
	var pointCount, commaCount, undecidedPointCount int
	var ambiguityErr error
	for _, row := range r.Sample {
		for _, column := range columns {
			if column >= len(row.Fields) {
				continue
			}
			field := row.Fields[column]
			if pointCount > commaCount+decisivePointMargin && !strings.Contains(field, ",") {
				continue
			}
			_, parsesWithPoint := DecimalPoint.ParseNumber(field)
			_, parsesWithComma := DecimalComma.ParseNumber(field)
			switch {
			case parsesWithPoint && !parsesWithComma:
				pointCount++
			case parsesWithComma && !parsesWithPoint:
				commaCount++
			case parsesWithPoint && strings.Contains(field, "."):
				undecidedPointCount++
			case parsesWithPoint && ambiguityErr == nil && strings.Contains(field, ","):
				ambiguityErr = r.Errorf(row.Line, "in %s, the comma of %s could be a decimal or a thousands separator; "+
					"pass --decimal comma or --decimal point", r.DescribeColumn(column), QuoteText(field))
			}
		}
	}
	switch {
	case commaCount > pointCount && commaCount < undecidedPointCount:
		return r.Errorf(0, "%d numbers have a point that could be a decimal or a thousands separator, and only %d have a decimal comma; "+
			"pass --decimal comma, or correct those", undecidedPointCount, commaCount)
	case commaCount > pointCount:
		r.Decimal = DecimalComma
	case pointCount > 0:
		r.Decimal = DecimalPoint
	default:
		return ambiguityErr
	}
	return nil
}

// ParseSampleNumbers returns the sample's values in column that [ParseAnyNumber] accepts, or nil if the column's kind
// is not [Number].
func (r *DelimitedReader) ParseSampleNumbers(column int) []float64 {
	if r.Kinds[column] != Number {
		return nil
	}
	var numbers []float64
	for _, value := range r.ListSampleValues(column) {
		if x, ok := ParseAnyNumber(value); ok {
			numbers = append(numbers, x)
		}
	}
	return numbers
}

// HasFractions reports whether the sample contains a non-integer number in column.
func (r *DelimitedReader) HasFractions(column int) bool {
	return slices.ContainsFunc(r.ParseSampleNumbers(column), func(x float64) bool { return x != math.Trunc(x) })
}

// ParseAnyNumber parses field with a decimal point or, if that fails, with a decimal comma. Use it only to detect the
// layout, never to read data.
func ParseAnyNumber(field string) (float64, bool) {
	if x, ok := DecimalPoint.ParseNumber(field); ok {
		return x, true
	}
	return DecimalComma.ParseNumber(field)
}

// NewNumberError returns the error for a field that [DecimalSeparator.ParseNumber] rejected. It appends advice to the
// message, unless the field is a number with the other decimal separator.
func (r *DelimitedReader) NewNumberError(line, column int, field, advice string) error {
	_, parsesWithPoint := DecimalPoint.ParseNumber(field)
	_, parsesWithComma := DecimalComma.ParseNumber(field)
	switch {
	case parsesWithPoint && r.Decimal == DecimalComma:
		advice = "; the other numbers have decimal commas (--decimal sets the separator)"
	case parsesWithPoint || parsesWithComma:
		advice = "; the numbers are read with decimal points (--decimal sets the separator)"
	}
	return r.Errorf(line, "%s has %s, which is not a finite number%s", r.DescribeColumn(column), QuoteText(field), advice)
}
