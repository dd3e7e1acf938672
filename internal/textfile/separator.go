package textfile

import (
	"errors"
	"regexp"
	"slices"
	"strings"
)

// Limits on the text from which a separator is scored.
const (
	maxScoredRows   = 100
	maxScoredBytes  = 16 << 10
	maxScoredFields = 100 // in each row
)

// attributeRowPattern matches a row of NetworkX's edge list, whose dictionary of attributes may contain any separator.
var attributeRowPattern = regexp.MustCompile(`^[^\t;|"{]* [^\t;|"{]+ \{('.*)?\}\s*$`)

// detectSeparator returns the separator that splits the most rows into the same number of fields. Whitespace also
// occurs inside names and dates, so it is chosen only if no other separator qualifies, or if it yields more rows
// without text, as in "1,5 2,5". If no separator qualifies and isNameList is set, it returns noSeparator.
func (r *DelimitedReader) detectSeparator(isNameList bool) byte {
	if r.pending.text != "" && attributeRowPattern.MatchString(r.pending.peekLine()) {
		return whitespaceSeparator
	}
	best := byte(noSeparator)
	var bestScore separatorScore
	for _, separator := range []byte{'\t', ';', ',', '|'} {
		if strings.IndexByte(r.pending.text, separator) < 0 {
			continue
		}
		score := r.scoreSeparator(separator)
		if score.splitsMajority && score.consistentRowCount > bestScore.consistentRowCount {
			best, bestScore = separator, score
		}
	}
	if best == noSeparator && !isNameList {
		return whitespaceSeparator
	}
	if best != '\t' && !strings.Contains(r.pending.text, " ") {
		return best
	}
	score := r.scoreSeparator(whitespaceSeparator)
	isMostlyNumeric := 2*score.numericRowCount > score.consistentRowCount
	if score.splitsMajority && isMostlyNumeric && score.numericRowCount > bestScore.numericRowCount {
		return whitespaceSeparator
	}
	return best
}

// separatorScore measures how consistently a separator splits the first rows.
type separatorScore struct {
	splitsMajority     bool // the separator splits more than half of the rows, or of the rows below the preamble
	consistentRowCount int  // the number of rows with the most frequent field count
	numericRowCount    int  // the number of those rows that have no field of the kind Text
}

// scoreSeparator splits the first rows at separator, and returns its score.
func (r *DelimitedReader) scoreSeparator(separator byte) separatorScore {
	rows, _, err := r.readSample(separator, maxScoredRows, maxScoredBytes)
	if errors.Is(err, errTooManyColumns) {
		// The maximum score selects this separator, so that DetectLayout reports the column limit.
		return separatorScore{splitsMajority: true, consistentRowCount: maxScoredRows, numericRowCount: maxScoredRows}
	}
	isUnsplit := func(row Row) bool {
		// If the separator is a tab, splitRecord splits a line without tabs at whitespace.
		return len(row.Fields) < 2 || separator == '\t' && row.text[strings.IndexAny(row.text, "\t\n")] != '\t'
	}
	isMajoritySplit := func(rows []Row) bool {
		return 2*len(slices.DeleteFunc(slices.Clone(rows), isUnsplit)) > len(rows)
	}
	body := skipPreamble(rows)
	score := separatorScore{splitsMajority: isMajoritySplit(rows) || len(body) > 1 && isMajoritySplit(body)}
	rows = slices.DeleteFunc(rows, isUnsplit)
	var fieldCount int
	fieldCount, score.consistentRowCount = findModalFieldCount(rows)
	for _, row := range rows {
		if len(row.Fields) == fieldCount && !slices.ContainsFunc(row.Fields[:min(fieldCount, maxScoredFields)], isText) {
			score.numericRowCount++
		}
	}
	return score
}

func isText(field string) bool { return ClassifyField(field) == Text }

// skipPreamble returns rows without the first half, or without the first maxPreambleRows if those are fewer. The
// remaining rows are assumed to be data rather than titles or a header.
func skipPreamble(rows []Row) []Row { return rows[min(len(rows)/2, maxPreambleRows):] }
