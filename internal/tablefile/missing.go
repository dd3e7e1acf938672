package tablefile

import (
	"math"
	"slices"

	"github.com/eigenlab/eigenlab/internal/humanize"
	"github.com/eigenlab/eigenlab/internal/textfile"
)

// incompleteRow locates a row of the table that contains NaN for a missing value.
type incompleteRow struct {
	row  int // the row index in the table
	line int // the line number in the file; 0 in a .npy array
}

// handleMissingValues excludes the columns that have no value. It then drops the rows with a missing value if
// Options.DropMissing is set, and returns an error if it is not set or if no row would remain.
func (b *tableBuilder) handleMissingValues() error {
	if err := b.dropEmptyColumns(); err != nil {
		return err
	}
	var firstDropped incompleteRow
	firstMissingColumn := 0
	retainedCount := 0
	for row := range b.RowCount {
		values := b.Data[row*b.ColumnCount:][:b.ColumnCount]
		column := slices.IndexFunc(values, math.IsNaN)
		if column < 0 {
			copy(b.Data[retainedCount*b.ColumnCount:], values)
			retainedCount++
			continue
		}
		b.DroppedRowCount++
		if b.DroppedRowCount == 1 {
			firstDropped.row = row
			if index := slices.IndexFunc(b.incompleteRows, func(r incompleteRow) bool { return r.row == row }); index >= 0 {
				firstDropped = b.incompleteRows[index]
			}
			firstMissingColumn = b.selected[column]
		}
	}
	if b.DroppedRowCount > 0 && (!b.options.DropMissing || retainedCount == 0) {
		advice := "pass --drop-missing to drop such rows"
		if retainedCount == 0 {
			advice = "exclude the columns with missing values by using --columns"
		}
		return b.file.Errorf(firstDropped.line, "row %d has no value in %s; values are missing in %s of %s; %s",
			firstDropped.row+1, textfile.DescribeColumn(b.header, firstMissingColumn),
			humanize.FormatInteger(b.DroppedRowCount), humanize.FormatCount(b.RowCount, "row"), advice)
	}
	b.RowCount = retainedCount
	b.Data = b.Data[:retainedCount*b.ColumnCount]
	return nil
}

// dropEmptyColumns removes the columns in which every value is missing. Such a column is an error if Options.Columns
// lists it.
func (b *tableBuilder) dropEmptyColumns() error {
	var retained []int // indices in the table
	var selected []int // the corresponding indices in the file
	for i, column := range b.selected {
		offset := i
		for offset < len(b.Data) && math.IsNaN(b.Data[offset]) {
			offset += b.ColumnCount
		}
		switch {
		case offset < len(b.Data):
			retained = append(retained, i)
			selected = append(selected, column)
		case b.options.Columns != "":
			return b.file.Errorf(0, "--columns: %s has no values", textfile.DescribeColumn(b.header, column))
		default:
			b.excludeColumn(column, "it has no values")
		}
	}
	if retained == nil {
		return b.file.Errorf(0, "no column contains numeric data")
	}
	b.retainColumns(retained)
	b.selected = selected
	return nil
}

// retainColumns rearranges Data in place so that it contains only the table's columns with the indices in columns, in
// that order.
func (b *tableBuilder) retainColumns(columns []int) {
	if len(columns) == b.ColumnCount && slices.IsSorted(columns) {
		return
	}
	rowCopy := make([]float64, b.ColumnCount)
	for row := range b.RowCount {
		copy(rowCopy, b.Data[row*b.ColumnCount:])
		for i, column := range columns {
			b.Data[row*len(columns)+i] = rowCopy[column]
		}
	}
	b.ColumnCount = len(columns)
	b.Data = b.Data[:b.RowCount*len(columns)]
}
