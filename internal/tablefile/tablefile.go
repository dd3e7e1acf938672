// Package tablefile reads a table of numbers from delimited text, a workbook, Parquet, Matrix Market or an array of NumPy or SciPy.
//
// Invalid or ambiguous input results in an inputerr.Error with its location. For ambiguous input, the message names the
// flag that resolves the ambiguity.
package tablefile

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/eigenlab/eigenlab/internal/humanize"
	"github.com/eigenlab/eigenlab/internal/textfile"
)

// MaxCells limits the number of values in a table, which then occupy 8 GB.
const MaxCells = 1_000_000_000

// Options contains the user's options for reading a table. With the zero value, everything is detected from the file.
type Options struct {
	textfile.Layout
	// Columns is a comma-separated list of column numbers from 1, names and ranges, such as "1-11,13", "height,weight",
	// "x1-x9" or "3-". If it is empty, every numeric column except IDs is selected.
	Columns     string
	DropMissing bool // drop each row that has a missing value in a selected column
	Transpose   bool // the file has one observation in each column; Columns then selects observations
	Threads     int
}

// Table is a matrix of finite numbers, with at least one row and one column.
type Table struct {
	RowCount, ColumnCount int
	Data                  []float64        // the values in row-major order
	ColumnNames           []string         // the names from the header, or names such as "column 3"
	ExcludedColumns       []ExcludedColumn // the columns that were excluded automatically
	DroppedRowCount       int              // the number of rows that were dropped because of a missing value
	// InputNotes contains sentences that describe what was read and what was excluded.
	InputNotes []string
}

// ExcludedColumn describes a column of the file that is not in the table.
type ExcludedColumn struct {
	Column string // such as `column 1 ("Id")`
	Reason string // such as "it contains text"
}

// tableBuilder accumulates the content of a file in a [Table].
type tableBuilder struct {
	Table
	options         Options
	file            *textfile.File
	header          []string // the file's column names; nil if it has no header
	fileColumnCount int
	selected        []int           // selected[i] is the index in the file of the table's column i
	incompleteRows  []incompleteRow // in increasing row order
	rowNames        []string        // of a file that is transposed; nil if it has no column of text
	format          string          // the file format for the notes, such as "a .npy array"
	notes           []string        // messages about the lines that were skipped
}

// ReadTable reads the table file at path.
func ReadTable(path string, options Options) (*Table, error) {
	file, err := textfile.OpenFile(path, options.Sheet)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	b := &tableBuilder{options: options, file: file}
	if file.IsNPY() {
		err = b.readArray()
	} else {
		err = b.readText()
	}
	if err == nil {
		err = b.applyMissingCodes()
	}
	if err != nil {
		return nil, err
	}
	if options.Transpose {
		b.transposeTable()
	}
	if slices.ContainsFunc(b.Data, math.IsNaN) {
		if err := b.handleMissingValues(); err != nil {
			return nil, err
		}
	}
	b.setNamesAndNotes()
	return &b.Table, nil
}

// excludeColumn records that the file's column was excluded for reason.
func (b *tableBuilder) excludeColumn(column int, reason string) {
	description := textfile.DescribeColumn(b.header, column)
	b.ExcludedColumns = append(b.ExcludedColumns, ExcludedColumn{Column: description, Reason: reason})
}

func (b *tableBuilder) newCellLimitError(cellCount int) error {
	return b.file.Errorf(0, "cell count %d exceeds the limit of %d", cellCount, MaxCells)
}

// setNamesAndNotes sets ColumnNames and InputNotes.
func (b *tableBuilder) setNamesAndNotes() {
	b.ColumnNames = make([]string, b.ColumnCount)
	for i, column := range b.selected {
		if b.header != nil {
			b.ColumnNames[i] = strings.ToValidUTF8(b.header[column], "\ufffd")
		}
		if b.ColumnNames[i] == "" {
			b.ColumnNames[i] = "column " + strconv.Itoa(column+1)
		}
	}
	b.InputNotes = append([]string{fmt.Sprintf("Read %s and %s from %s.",
		humanize.FormatCount(b.RowCount, "row"), humanize.FormatCount(b.ColumnCount, "column"), b.format)}, b.notes...)
	for _, excluded := range b.ExcludedColumns {
		b.InputNotes = append(b.InputNotes, fmt.Sprintf("Excluded %s: %s.", excluded.Column, excluded.Reason))
	}
	if b.DroppedRowCount > 0 {
		rows := humanize.FormatCount(b.DroppedRowCount, "row")
		b.InputNotes = append(b.InputNotes, fmt.Sprintf("Dropped %s with a missing value.", rows))
	}
}
