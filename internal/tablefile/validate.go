package tablefile

import (
	"math"
	"slices"

	"github.com/eigenlab/eigenlab/internal/textfile"
)

// Thresholds for the detection of a last row of totals.
const (
	minRowsForTotals = 5    // In fewer rows, small integers add up by chance.
	minTotalColumns  = 2    // the number of columns whose last value must be a sum of several terms
	totalTolerance   = 1e-4 // a relative tolerance, because spreadsheets round the values that they save
)

// Thresholds for the detection of a header of numbers.
const (
	// minIndexHeaderColumns is the number of columns from which a first row of consecutive integers is suspect even if
	// it does not start with 0, or if the second row has integers too.
	minIndexHeaderColumns = 4
	// minAxisLength is the length from which a monotonic row is not a coincidence: the probability is 2/10!.
	minAxisLength = 10
	// Integers from minYear to maxYear are taken as years.
	minYear = 1800
	maxYear = 2200
)

// rejectTotalsRow returns an error if the last row, which is in lastBlock, has a label such as Total or contains the
// column sums. As an observation, such a row would dominate the covariance.
func (b *tableBuilder) rejectTotalsRow(reader *textfile.DelimitedReader, lastBlock *textfile.Block) error {
	const advice = "; it is not an observation, so delete it"
	fields := lastBlock.SplitLastRow()
	index := slices.IndexFunc(fields, func(field string) bool { return textfile.ClassifyField(field) == textfile.Text })
	if index >= 0 && textfile.IsSummaryLabel(fields[index]) && !isInFirstHalf(reader, index, fields[index]) {
		return b.file.Errorf(lastBlock.Line, "the last row is labelled %s"+advice, textfile.QuoteText(fields[index]))
	}
	if b.RowCount < minRowsForTotals {
		return nil
	}
	lastRow := b.Data[(b.RowCount-1)*b.ColumnCount:]
	totalColumnCount := 0
	for column, total := range lastRow {
		if math.IsNaN(total) || total == 0 {
			continue
		}
		sum := 0.0
		termCount := 0
		for offset := column; offset < len(b.Data)-b.ColumnCount; offset += b.ColumnCount {
			if x := b.Data[offset]; x != 0 && !math.IsNaN(x) {
				sum += x
				termCount++
			}
		}
		if math.Abs(sum-total) > totalTolerance*math.Abs(total) {
			return nil
		}
		if termCount > 1 {
			totalColumnCount++
		}
	}
	if totalColumnCount < minTotalColumns {
		return nil
	}
	return b.file.Errorf(lastBlock.Line, "the last row contains the totals of the columns"+advice)
}

// isInFirstHalf reports whether value occurs in the first half of the sample of column. Such a value is a category,
// like "average" in a column of ratings, and not the label of a summary row.
func isInFirstHalf(reader *textfile.DelimitedReader, column int, value string) bool {
	values := reader.ListSampleValues(column)
	return slices.Contains(values[:len(values)/2], value)
}

// rejectNumericHeader returns an error if no header was detected, but the first row may consist of numeric column
// names: an index sequence or a monotonic axis. It accepts the file if the second row is a monotonic axis too.
func (b *tableBuilder) rejectNumericHeader(reader *textfile.DelimitedReader) error {
	if reader.Header != nil || b.options.Header != textfile.HeaderAuto || len(reader.Sample) < 2 || reader.ColumnCount < 2 {
		return nil
	}
	first, second := reader.Sample[0].Fields, reader.Sample[1].Fields
	if len(first) < reader.ColumnCount {
		return nil // Block.ReadRow reports the missing fields.
	}
	isWide := reader.ColumnCount >= minIndexHeaderColumns
	isPandasHeader := first[0] == "0" && textfile.IsIndexSequence(first) &&
		(isWide || !slices.ContainsFunc(second, isInteger))
	isIndexHeader := isWide && textfile.IsIndexSequence(first[1:]) && !slices.ContainsFunc(second[1:], isInteger)
	mayBeHeader := isPandasHeader || isIndexHeader || isMonotonicAxis(first[1:], true)
	if mayBeHeader && !isMonotonicAxis(second[1:], false) {
		return reader.NewAmbiguousHeaderError("has sorted numbers, which may be column names")
	}
	return nil
}

// isInteger reports whether field is an integer without a sign.
func isInteger(field string) bool {
	_, ok := textfile.ParseDigits(field)
	return ok
}

// isMonotonicAxis reports whether fields are increasing or decreasing numbers that are either at least two years, or at
// least minAxisLength numbers such as wavelengths. If isStrict is set, adjacent numbers must differ.
func isMonotonicAxis(fields []string, isStrict bool) bool {
	numbers := make([]float64, len(fields))
	areYears := true
	for i, field := range fields {
		x, ok := textfile.ParseAnyNumber(field)
		if !ok || isStrict && i > 0 && x == numbers[i-1] {
			return false
		}
		numbers[i] = x
		areYears = areYears && x >= minYear && x <= maxYear && isInteger(field)
	}
	if !slices.IsSorted(numbers) {
		slices.Reverse(numbers)
	}
	return slices.IsSorted(numbers) && (len(fields) >= minAxisLength || areYears && len(fields) > 1)
}
