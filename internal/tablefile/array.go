package tablefile

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/eigenlab/eigenlab/internal/textfile"
)

// readArray reads a two-dimensional .npy array with one observation in each row. NaN is a missing value.
func (b *tableBuilder) readArray() error {
	b.format = "a .npy array"
	array, err := b.file.ReadNPYHeader()
	if err != nil {
		return err
	}
	if len(array.Shape) != 2 || array.CountElements() == 0 {
		return b.file.Errorf(0, "the array has shape %v, but a table must be two-dimensional and not empty", array.Shape)
	}
	err = b.readMatrix(int64(array.Shape[0]), int64(array.Shape[1]), array.ReadAll)
	return cmp.Or(err, b.file.VerifyChecksum())
}

// readMatrixMarket reads m, in which absent entries are 0 and duplicates are summed.
func (b *tableBuilder) readMatrixMarket(m *textfile.MatrixMarket) error {
	b.format = "a matrix"
	return b.readMatrix(m.RowCount, m.ColumnCount, func() ([]float64, error) {
		var offsets []int
		var values []float64
		err := m.ReadEntries(func(row, column int, value float64) error {
			offsets, values = append(offsets, row*b.ColumnCount+column), append(values, value)
			if m.MirrorSign != 0 && row != column {
				offsets, values = append(offsets, column*b.ColumnCount+row), append(values, m.MirrorSign*value)
			}
			return nil
		})
		const uncheckedCellCount, maxCellsPerEntry = 1 << 24, 1000
		if cellCount := b.RowCount * b.ColumnCount; err == nil && cellCount > max(uncheckedCellCount, maxCellsPerEntry*len(values)) {
			err = fmt.Errorf("the matrix has %d cells for each stored entry, which exceeds the limit of %d", cellCount/max(len(values), 1), maxCellsPerEntry)
		}
		if err != nil {
			return nil, err
		}
		data := make([]float64, b.RowCount*b.ColumnCount)
		for i, offset := range offsets {
			data[offset] += values[i]
		}
		return data, nil
	})
}

// readMatrix sets the table to the selected columns of the matrix that readData returns in row-major order.
func (b *tableBuilder) readMatrix(rowCount, columnCount int64, readData func() ([]float64, error)) (err error) {
	if cellCount := float64(rowCount) * float64(columnCount); cellCount > MaxCells || cellCount == 0 || columnCount > textfile.MaxColumns {
		return b.file.Errorf(0, "the matrix of %d × %d is empty, or exceeds the limit of %d cells and %d columns", rowCount, columnCount, MaxCells, textfile.MaxColumns)
	}
	b.RowCount, b.ColumnCount, b.fileColumnCount = int(rowCount), int(columnCount), int(columnCount)
	isAutomatic := b.options.Columns == ""
	if isAutomatic {
		for column := range b.fileColumnCount {
			b.selected = append(b.selected, column)
		}
	} else if err := b.selectListedColumns(); err != nil {
		return err
	}
	if b.Data, err = readData(); err != nil {
		return b.file.WrapInputError(err)
	}
	b.retainColumns(b.selected)
	isCounter := isAutomatic && b.RowCount >= minIndexColumnRows && b.ColumnCount > 2
	for row := 0; isCounter && row < b.RowCount; row++ {
		isCounter = b.Data[row*b.ColumnCount] == b.Data[0]+float64(row) && (b.Data[0] == 0 || b.Data[0] == 1)
	}
	if isCounter {
		return b.file.Errorf(0, "column 1 has the numbers of the rows; pass --columns 2- to omit it, or --columns 1- to use it")
	}
	if i := slices.IndexFunc(b.Data, func(x float64) bool { return math.IsInf(x, 0) }); i >= 0 {
		return b.file.Errorf(0, "row %d has %v in column %d, which is not a finite number", i/b.ColumnCount+1, b.Data[i], b.selected[i%b.ColumnCount]+1)
	}
	return nil
}
