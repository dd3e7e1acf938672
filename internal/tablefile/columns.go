package tablefile

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/eigenlab/eigenlab/internal/textfile"
)

const (
	// minIndexColumnRows is the minimum number of rows in which a first column of 0, 1, 2, … or 1, 2, 3, … is taken as
	// row numbers without a name that indicates it.
	minIndexColumnRows = 8
)

// selectListedColumns sets b.selected to the columns in Options.Columns, in the listed order.
func (b *tableBuilder) selectListedColumns() error {
	items := strings.Split(b.options.Columns, ",")
	if _, err := b.findColumn(b.options.Columns); err == nil && slices.Contains(b.header, b.options.Columns) {
		items = []string{b.options.Columns} // The value is a single column name that contains commas.
	}
	isSelected := make([]bool, b.fileColumnCount)
	for _, item := range items {
		first, last, err := b.parseColumnRange(strings.TrimSpace(item))
		if err != nil {
			return b.file.Errorf(0, "--columns: %w", err)
		}
		for column := first; column <= last; column++ {
			if isSelected[column] {
				return b.file.Errorf(0, "--columns: %s is listed twice", textfile.DescribeColumn(b.header, column))
			}
			isSelected[column] = true
			b.selected = append(b.selected, column)
		}
	}
	return nil
}

// findColumn returns the index of the column with a name or a number from 1.
func (b *tableBuilder) findColumn(name string) (int, error) {
	return textfile.FindColumn(b.header, b.fileColumnCount, name)
}

// parseColumnRange returns the first and the last index of item, which is one column, FIRST-LAST or FIRST-. The
// separator may also be ":", ".." or an en dash. A column name that contains a hyphen takes precedence over a range.
func (b *tableBuilder) parseColumnRange(item string) (first, last int, err error) {
	if column := slices.Index(b.header, item); column >= 0 && strings.Contains(item, "-") {
		return column, column, nil
	}
	item = strings.NewReplacer("–", "-", "..", "-").Replace(item)
	var rangeErr error
	for offset, char := range item {
		if char != '-' && char != ':' {
			continue
		}
		last = b.fileColumnCount - 1
		first, rangeErr = b.findColumn(item[:offset])
		if rangeErr == nil && strings.TrimSpace(item[offset+1:]) != "" {
			last, rangeErr = b.findColumn(item[offset+1:])
		}
		if rangeErr == nil && first > last {
			return 0, 0, fmt.Errorf("the range %s ends before it starts", textfile.QuoteText(item))
		} else if rangeErr == nil {
			return first, last, nil
		}
	}
	if rangeErr != nil && item[0]-'0' <= 9 {
		return 0, 0, rangeErr
	}
	first, err = b.findColumn(item)
	return first, first, err
}

// selectNumericColumns sets b.selected to the numeric columns, and excludes text, dates, times and IDs.
func (b *tableBuilder) selectNumericColumns(reader *textfile.DelimitedReader) error {
	for column, kind := range reader.Kinds {
		switch {
		case kind == textfile.Date, kind == textfile.TimeOfDay,
			kind == textfile.Number && matchesName(reader, column, dateNamePattern):
			b.excludeColumn(column, "it contains dates or times")
		case kind == textfile.Text:
			if err := rejectNumbersWithSymbols(reader, column); err != nil {
				return err
			}
			b.excludeColumn(column, "it contains text")
		case kind == textfile.Number && isIDColumn(reader, column):
			b.excludeColumn(column, "it contains ids or row numbers")
		default:
			b.selected = append(b.selected, column)
		}
	}
	if b.selected == nil {
		first := reader.Sample[0]
		return b.file.Errorf(first.Line, "no column contains numeric data; split at %s, this row has %s",
			reader.DescribeSeparator(), textfile.QuoteList(first.Fields))
	}
	return b.rejectUncertainColumns(reader)
}

// rejectNumbersWithSymbols returns an error if most sample values of a text column are numbers with symbols, such as
// 12% or $5. Excluding such a column as text would lose data.
func rejectNumbersWithSymbols(reader *textfile.DelimitedReader, column int) error {
	values := reader.ListSampleValues(column)
	numberCount := 0
	exampleIndex := -1
	for i, value := range values {
		stripped := strings.TrimFunc(value, func(r rune) bool {
			return strings.ContainsRune("%()<>-", r) || unicode.In(r, unicode.Sc, unicode.White_Space)
		})
		if textfile.ClassifyField(stripped) == textfile.Number {
			numberCount++
			if exampleIndex < 0 && stripped != strings.TrimPrefix(value, "-") {
				exampleIndex = i
			}
		}
	}
	if 2*numberCount <= len(values) || exampleIndex < 0 || len(values) != len(reader.Sample) {
		return nil
	}
	return reader.NewNumberError(reader.Sample[exampleIndex].Line, column, values[exampleIndex],
		"; save the numbers without symbols, or select the other columns with --columns")
}

// isIDColumn reports whether a numeric column contains identifiers: either it has only integers and the name of an ID,
// or it is the first of more than two columns and contains row numbers. An empty name in the first column counts as the
// name of an ID.
func isIDColumn(reader *textfile.DelimitedReader, column int) bool {
	hasIDName := reader.Header != nil && (isIDName(reader.Header[column]) || column == 0 && reader.Header[0] == "")
	if !hasIDName && column > 0 {
		return false
	}
	if !hasIDName {
		values := reader.ListSampleValues(column)
		return len(values) >= minIndexColumnRows && textfile.IsIndexSequence(values) && reader.ColumnCount > 2
	}
	return !reader.HasFractions(column)
}

// The folded names of numeric columns that are dates, that may be times or identifiers, and that only end like an identifier.
var (
	dateNamePattern      = regexp.MustCompile(`^(date|datetime|timestamp|unixtime|unixts|epoch|createdat|sentat)$`)
	uncertainNamePattern = regexp.MustCompile(`^(time|year|day|no|nr)$|.id$|(sample|subject|patient|case|record|serial|row|id)(number|num|no|nr)$`)
	ordinaryNamePattern  = regexp.MustCompile(`(acid|lipid|fluid|solid|humid|valid|liquid|grid|paid|said|rapid|oid|hybrid|mid|bid|aid|covid)$`)
)

func matchesName(reader *textfile.DelimitedReader, column int, pattern *regexp.Regexp) bool {
	return reader.Header != nil && pattern.MatchString(textfile.FoldName(reader.Header[column]))
}

// rejectUncertainColumns returns an error if a selected column of integers has a name that suits both a measurement and a time or an identifier.
func (b *tableBuilder) rejectUncertainColumns(reader *textfile.DelimitedReader) error {
	var uncertain, withUncertain, withoutUncertain []string
	for _, column := range b.selected {
		withUncertain = append(withUncertain, strconv.Itoa(column+1))
		if matchesName(reader, column, uncertainNamePattern) && !matchesName(reader, column, ordinaryNamePattern) && !reader.HasFractions(column) {
			uncertain = append(uncertain, reader.DescribeColumn(column))
		} else {
			withoutUncertain = append(withoutUncertain, strconv.Itoa(column+1))
		}
	}
	if uncertain == nil || withoutUncertain == nil {
		return nil
	}
	return b.file.Errorf(reader.Sample[0].Line, "%s may be a time or an identifier, and not a measurement, in rows such as %s; pass --columns %s to omit that, or --columns %s to use it",
		strings.Join(uncertain, " and "), textfile.QuoteList(reader.Sample[0].Fields), strings.Join(withoutUncertain, ","), strings.Join(withUncertain, ","))
}

// isIDName reports whether name denotes an identifier. It accepts Id, index, patient_id and userID, but not acid.
func isIDName(name string) bool {
	lower := strings.ToLower(name)
	if stem, ok := strings.CutSuffix(lower, "id"); ok && stem != "" && len(lower) == len(name) {
		before := rune(name[len(stem)-1])
		if strings.ContainsRune("_ .-", before) || unicode.IsLower(before) && name[len(stem)] == 'I' {
			return true
		}
	}
	return textfile.InferRole(name) == textfile.Label
}
