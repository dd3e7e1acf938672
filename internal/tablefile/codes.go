package tablefile

import (
	"math"
	"slices"
	"strings"

	"github.com/eigenlab/eigenlab/internal/textfile"
)

// commonMissingCodes are numbers that instruments and surveys write in place of a value.
var commonMissingCodes = []float64{-99, -99.9, -99.99, -200, -888, -999, -999.9, -999.99, -9999, -99999, 999, 999.9, 9999, 99999, 999999}

// applyMissingCodes replaces the numbers that Options.Missing lists by NaN. Without that option, it returns an error if a common code is
// far from all other values of its column.
func (b *tableBuilder) applyMissingCodes() error {
	if b.options.Missing == "" {
		return b.rejectLikelyCodes()
	}
	for field := range strings.SplitSeq(b.options.Missing, ",") {
		if code, isNumber := textfile.DecimalPoint.ParseNumber(strings.TrimSpace(field)); isNumber {
			for i, x := range b.Data {
				if x == code {
					b.Data[i] = math.NaN()
				}
			}
		}
	}
	return nil
}

func (b *tableBuilder) rejectLikelyCodes() error {
	const minGapPerRange, minRowCount = 2, 5
	isChecked := map[[2]float64]bool{}
	for i, x := range b.Data {
		if math.Abs(x) < 99 || !slices.Contains(commonMissingCodes, x) || b.RowCount < minRowCount {
			continue
		}
		column := i % b.ColumnCount
		if isChecked[[2]float64{x, float64(column)}] {
			continue
		}
		isChecked[[2]float64{x, float64(column)}] = true
		low, high := math.Inf(1), math.Inf(-1)
		for offset := column; offset < len(b.Data); offset += b.ColumnCount {
			if y := b.Data[offset]; y != x && !math.IsNaN(y) {
				low, high = min(low, y), max(high, y)
			}
		}
		if low < high && max(low-x, x-high) > minGapPerRange*(high-low) {
			return b.file.Errorf(0, "row %d has %v in %s, whose other values are from %v to %v; pass --missing=%[2]v --drop-missing if it marks a missing value, "+
				"or --missing none if it is data", i/b.ColumnCount+1, x, textfile.DescribeColumn(b.header, b.selected[column]), low, high)
		}
	}
	return nil
}

// transposeTable makes the file's rows the table's columns, which are named by b.rowNames.
func (b *tableBuilder) transposeTable() {
	transposed := make([]float64, len(b.Data))
	for i, x := range b.Data {
		transposed[i%b.ColumnCount*b.RowCount+i/b.ColumnCount] = x
	}
	b.Data, b.RowCount, b.ColumnCount = transposed, b.ColumnCount, b.RowCount
	b.header, b.incompleteRows, b.options.Columns = b.rowNames, nil, ""
	b.selected = make([]int, b.ColumnCount)
	for i := range b.selected {
		b.selected[i] = i
	}
	b.format += ", transposed"
}
