package textfile

import (
	"fmt"
	"slices"
	"strings"

	"github.com/eigenlab/eigenlab/internal/humanize"
)

const (
	// maxPreambleRows is the number of rows that are searched for a header, which may follow titles and metadata.
	maxPreambleRows = 30
	// maxUnitsRows is the maximum number of rows of units that are skipped below the header.
	maxUnitsRows = 2
	// minWordsInMixedHeader is the minimum number of words in a header that also has values in typed columns.
	minWordsInMixedHeader = 3
	// maxComparedRows is the number of rows below a candidate header that are searched for similar names.
	maxComparedRows = 20
	// minRowsForMajority is the number of compared rows from which a minority of similar names is tolerated.
	minRowsForMajority = 3
)

// detectHeader sets Header, and removes the header, the titles above it and the units below it from Sample.
//
// A row is a header if it contains known column names, or has words in typed columns. A typed column is a column of
// numbers, dates or times of day, and a word is a field of the kind [Text].
func (r *DelimitedReader) detectHeader() error {
	rows := r.Sample
	r.Kinds = inferColumnKinds(skipPreamble(rows), r.ColumnCount)
	headerIndex := r.findHeaderRow()
	if r.layout.Header == HeaderAbsent {
		headerIndex = -1
	}
	firstDataIndex := headerIndex + 1
	if headerIndex < 0 {
		for firstDataIndex < min(len(rows)-1, maxPreambleRows) && r.isTitleRow(rows[firstDataIndex]) {
			firstDataIndex++
		}
		r.noteSkippedRows(rows[:firstDataIndex], "above the data")
		r.Sample = rows[firstDataIndex:]
		return r.classifyFirstRow()
	}
	r.noteSkippedRows(rows[:headerIndex], "above the header")
	dataIndexLimit := min(len(rows)-1, headerIndex+1+maxUnitsRows)
	for r.ColumnCount > 1 && firstDataIndex < dataIndexLimit && r.isUnitsRow(rows[firstDataIndex]) {
		firstDataIndex++
	}
	r.noteSkippedRows(rows[headerIndex+1:firstDataIndex], "below the header, with text in numeric columns")
	r.Sample = rows[firstDataIndex:]
	return r.setHeader(rows[headerIndex])
}

// findHeaderRow returns the index of the header in Sample, or −1 if no row is recognised as a header.
func (r *DelimitedReader) findHeaderRow() int {
	bestIndex, bestNameCount := -1, 0
	for i, row := range r.Sample[:min(len(r.Sample), maxPreambleRows)] {
		if r.ColumnCount == 1 && i > 0 {
			break // In a single column, a title cannot be distinguished from a column name.
		}
		if r.hasKnownColumnNames(row, r.Sample[i+1:]) {
			return i
		}
		valueCount, wordCount := r.countValuesAndWords(row)
		isFullRow := len(row.Fields) == r.ColumnCount && 2*countNonEmpty(row.Fields) > r.ColumnCount
		if isFullRow && wordCount == 0 && (valueCount > 0 || hasRecurringField(row, r.Sample[i+1:])) {
			break // This is the first data row.
		}
		isMostlyWords := wordCount > valueCount && (valueCount == 0 || wordCount >= minWordsInMixedHeader)
		if isMostlyWords && !r.isTitleRow(row) {
			// A row of units or of group labels has fewer distinct fields than the header.
			if nameCount := countDistinct(row.Fields); nameCount > bestNameCount {
				bestIndex, bestNameCount = i, nameCount
			}
		}
	}
	return bestIndex
}

// hasRecurringField reports whether one of the first two fields of row is not empty, and is also among the first two
// fields of a row in below.
func hasRecurringField(row Row, below []Row) bool {
	getFirstFields := func(row Row) []string { return row.Fields[:min(len(row.Fields), 2)] }
	isInRow := func(field string) bool { return field != "" && slices.Contains(getFirstFields(row), field) }
	return slices.ContainsFunc(below, func(other Row) bool { return slices.ContainsFunc(getFirstFields(other), isInRow) })
}

// hasKnownColumnNames reports whether row has at least two column names that [InferRole] recognises, or one in a file
// with a single column. A name does not count if the rows in below have similar names in its column, so that nodes
// named user1 and user2 are not a header.
func (r *DelimitedReader) hasKnownColumnNames(row Row, below []Row) bool {
	comparedRows := below[:min(len(below), maxComparedRows)]
	knownCount := 0
	for column, field := range row.Fields {
		if ClassifyField(field) == Number && column < r.ColumnCount && r.Kinds[column] == Number {
			return false
		}
		if InferRole(field) == NoRole {
			continue
		}
		similarCount := countSimilarNames(field, column, comparedRows)
		if 2*similarCount <= len(comparedRows) && (len(comparedRows) >= minRowsForMajority || similarCount == 0) {
			knownCount++
		}
	}
	if knownCount < min(2, r.ColumnCount) || len(row.Fields) < r.ColumnCount-1 {
		return false
	}
	return len(row.Fields) <= r.ColumnCount || !r.isTitleRow(row)
}

// countSimilarNames counts the rows whose field in column is a known column name, or has the same stem as name.
func countSimilarNames(name string, column int, rows []Row) int {
	count := 0
	for _, row := range rows {
		if column >= len(row.Fields) {
			continue
		}
		if field := row.Fields[column]; InferRole(field) != NoRole || hasSameStem(name, field) {
			count++
		}
	}
	return count
}

// hasSameStem reports whether a and b differ only in trailing digits, like user1 and user7, or are both single
// characters, like u and w.
func hasSameStem(a, b string) bool {
	stemA, stemB := strings.TrimRight(a, "0123456789"), strings.TrimRight(b, "0123456789")
	return stemA == stemB || len(a) == 1 && len(b) == 1 && ClassifyField(b) == Text
}

// countValuesAndWords counts the fields of row in typed columns that are values (numbers, dates or times of day), and
// those that are words. Missing values are not counted.
func (r *DelimitedReader) countValuesAndWords(row Row) (valueCount, wordCount int) {
	for column, field := range row.Fields[:min(len(row.Fields), r.ColumnCount)] {
		if r.Kinds[column] == Text || r.Kinds[column] == Missing {
			continue
		}
		switch ClassifyField(field) {
		case Text:
			wordCount++
		case Missing:
		default:
			valueCount++
		}
	}
	return valueCount, wordCount
}

// isTitleRow reports whether row starts with a word, and has too few or too many fields to be a header or a data row.
func (r *DelimitedReader) isTitleRow(row Row) bool {
	if r.ColumnCount == 1 || ClassifyField(row.Fields[0]) != Text {
		return false
	}
	valueCount, wordCount := r.countValuesAndWords(row)
	if countNonEmpty(row.Fields) == 1 {
		return r.ColumnCount > 2 && r.Kinds[0] != Text || len(row.Fields) == 1 || wordCount > 0
	}
	isTooShort := len(row.Fields) < r.ColumnCount-1
	isTooLong := len(row.Fields) > r.ColumnCount && !areAllEmpty(row.Fields[r.ColumnCount:])
	return (isTooShort || isTooLong) && wordCount > 0 && wordCount >= valueCount
}

// isUnitsRow reports whether row, which follows the header, has words but no values in typed columns, and no field that
// starts with a digit.
func (r *DelimitedReader) isUnitsRow(row Row) bool {
	valueCount, wordCount := r.countValuesAndWords(row)
	for column, field := range row.Fields[:min(len(row.Fields), r.ColumnCount)] {
		if r.Kinds[column] == Text && field != "" && wordCount < 2 {
			return false // This is a data row with one invalid value.
		}
	}
	return valueCount == 0 && wordCount > 0 && !slices.ContainsFunc(row.Fields, hasLeadingDigit)
}

// hasLeadingDigit reports whether field starts with a digit and is not a reciprocal unit such as 1/s.
func hasLeadingDigit(field string) bool {
	return field != "" && isDigit(field[0]) && !strings.HasPrefix(field, "1/")
}

// noteSkippedRows appends a note on the skipped rows to Notes. location completes the sentence.
func (r *DelimitedReader) noteSkippedRows(rows []Row, location string) {
	switch len(rows) {
	case 0:
	case 1:
		note := fmt.Sprintf("Skipped line %d (%s), %s.", rows[0].Line, QuoteText(formatRow(rows[0])), location)
		r.Notes = append(r.Notes, note)
	default:
		note := fmt.Sprintf("Skipped lines %d to %d, %s.", rows[0].Line, rows[len(rows)-1].Line, location)
		r.Notes = append(r.Notes, note)
	}
}

// formatRow joins the fields of row with spaces, for a message.
func formatRow(row Row) string { return strings.TrimSpace(strings.Join(row.Fields, " ")) }

// classifyFirstRow handles a file in which findHeaderRow found no header. It takes the header from the last comment or
// from the first row if either qualifies, and returns an error if the first row is ambiguous.
func (r *DelimitedReader) classifyFirstRow() error {
	first := r.Sample[0]
	if r.layout.Header == HeaderAbsent {
		return r.checkComments(r.Comments)
	}
	if names := r.parseCommentHeader(); names != nil {
		r.Header = names
		return r.checkComments(r.Comments[:len(r.Comments)-1])
	}
	if r.layout.Header == HeaderPresent || r.isNumericHeader(first) {
		r.Sample = r.Sample[1:]
		return r.setHeader(first)
	}
	if valueCount, wordCount := r.countValuesAndWords(first); wordCount > 0 && valueCount > 0 {
		if len(first.Fields) != r.ColumnCount {
			return r.Errorf(first.Line, "the row %s has %d fields, but the others have %d; pass --skip %d to skip it",
				QuoteText(formatRow(first)), len(first.Fields), r.ColumnCount, first.Line)
		}
		return r.NewAmbiguousHeaderError("has both text and numbers in numeric columns")
	}
	return r.checkComments(r.Comments)
}

// NewAmbiguousHeaderError returns the error for a first row that could be a header or data. reason completes the
// sentence "the first row …".
func (r *DelimitedReader) NewAmbiguousHeaderError(reason string) error {
	return r.Errorf(r.Sample[0].Line, "the first row (%s) %s; pass --header if it names the columns, or --no-header",
		QuoteText(formatRow(r.Sample[0])), reason)
}

// isNumericHeader recognises headers such as ",0,1,2" and "sample,850,852". Their first field, the corner cell, is
// empty or labels a column of distinct row names, and at least two distinct column names follow it.
func (r *DelimitedReader) isNumericHeader(row Row) bool {
	corner, names := row.Fields[0], row.Fields[1:]
	isValidCorner := corner == "" || InferRole(corner) == Label || InferRole(corner) == Actor
	if len(names) < 2 || !isValidCorner || !AreDistinct(names) {
		return false
	}
	cornerIsRowName := len(r.Sample) > 1 && corner != "" && hasSameStem(corner, r.Sample[1].Fields[0])
	if cornerIsRowName || !AreDistinct(r.ListSampleValues(0)) {
		return false
	}
	if corner != "" || len(r.Sample) == 1 {
		return corner != ""
	}
	// A row with an empty corner cell may also be a data row whose first value is missing.
	rowNames := r.ListSampleValues(0)[1:]
	areIntegers := !slices.ContainsFunc(names, func(name string) bool { return strings.ContainsAny(name, ".,") })
	areIndices := IsIndexSequence(names) && (names[0] == "0" || IsIndexSequence(rowNames))
	matchRowNames := slices.Equal(names[:min(len(names), len(rowNames))], rowNames)
	return areIntegers && (r.Kinds[0] != Number || areIndices || matchRowNames)
}

// parseCommentHeader returns the column names in the last leading comment, as SNAP and numpy.savetxt write them, or nil
// if that comment is not a header.
func (r *DelimitedReader) parseCommentHeader() []string {
	if len(r.Comments) == 0 {
		return nil
	}
	row := Row{Fields: r.splitFields(strings.TrimLeft(r.Comments[len(r.Comments)-1].Text, "#%"))}
	if len(row.Fields) != r.ColumnCount || r.ColumnCount == 1 {
		return nil
	}
	// With whitespace as the separator, any sentence of ColumnCount words would match, so known names are required.
	valueCount, wordCount := r.countValuesAndWords(row)
	isDelimitedWords := r.pending.separator != whitespaceSeparator && wordCount > 0 && valueCount == 0
	if r.hasKnownColumnNames(row, r.Sample) || isDelimitedWords {
		return row.Fields
	}
	return nil
}

// checkComments returns an error if one of comments could also be a data row.
func (r *DelimitedReader) checkComments(comments []Comment) error {
	for _, comment := range comments {
		if err := r.rejectAmbiguousComment(comment.Text, comment.Line); err != nil {
			return err
		}
	}
	return nil
}

// setHeader sets Header to the normalised fields of row. The row may lack the name of an empty last column, or of a
// first column of row names.
func (r *DelimitedReader) setHeader(row Row) error {
	names := row.Fields
	isOneNameMissing := len(names) == r.ColumnCount-1 && len(r.Sample) > 0
	switch {
	case isOneNameMissing && areAllEmpty(r.ListSampleValues(r.ColumnCount-1)):
		names = append(names, "")
	case isOneNameMissing && r.hasRowNames():
		names = append([]string{""}, names...)
	case len(names) < r.ColumnCount || !areAllEmpty(names[r.ColumnCount:]):
		return r.Errorf(row.Line, "the header has %s, but the rows have %s, separated by %s",
			humanize.FormatCount(len(names), "name"), humanize.FormatCount(r.ColumnCount, "field"), r.DescribeSeparator())
	}
	r.Header = make([]string, r.ColumnCount)
	for column := range r.Header {
		r.Header[column] = NormalizeName(names[column])
	}
	return nil
}

// hasRowNames reports whether the first column contains row names, for which R's write.table writes no column name.
func (r *DelimitedReader) hasRowNames() bool {
	values := r.ListSampleValues(0)
	isQuoted := strings.HasPrefix(r.Sample[0].text, `"`)
	isOnlyTextColumn := r.Kinds[0] == Text && !slices.Contains(r.Kinds[1:], Text)
	return AreDistinct(values) && (isQuoted || IsIndexSequence(values) || isOnlyTextColumn)
}
