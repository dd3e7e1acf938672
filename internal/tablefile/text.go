package tablefile

import (
	"math"
	"slices"
	"strings"

	"github.com/eigenlab/eigenlab/internal/kernel"
	"github.com/eigenlab/eigenlab/internal/parallel"
	"github.com/eigenlab/eigenlab/internal/textfile"
)

// blocksPerThread is the number of blocks that are read for each thread before they are parsed in parallel.
const blocksPerThread = 8

// parseTask is one block of rows to parse, with its results.
type parseTask struct {
	block          *textfile.Block
	buffer         []float64 // the part of the table's Data that is reserved for the block's maximum row count
	rowCount       int
	rowNames       []string
	incompleteRows []incompleteRow // with row indices relative to the block
	err            error
}

// readText detects the layout of a delimited text file, selects its columns and parses its rows.
func (b *tableBuilder) readText() error {
	reader, err := b.file.ReadLeadingComments(b.options.Layout)
	if err != nil {
		return err
	}
	if header, err := reader.ReadMatrixMarketHeader(); err != nil {
		return err
	} else if header != nil {
		return b.readMatrixMarket(header)
	}
	if err := reader.DetectLayout(false); err != nil {
		return err
	}
	b.header = reader.Header
	b.fileColumnCount = reader.ColumnCount
	b.notes = reader.Notes
	if err := b.rejectNumericHeader(reader); err != nil {
		return err
	}
	if b.options.Columns != "" {
		err = b.selectListedColumns()
	} else {
		err = b.selectNumericColumns(reader)
	}
	if err != nil {
		return err
	}
	if err := reader.DetectDecimalSeparator(b.selected); err != nil {
		return err
	}
	b.format = "text separated by " + reader.DescribeSeparator()
	if reader.Decimal == textfile.DecimalComma {
		b.format += ", with decimal commas"
	}
	if reader.Header == nil {
		b.format += ", without a header"
	}
	b.ColumnCount = len(b.selected)
	lastBlock, err := b.parseBlocks(reader)
	if err != nil {
		return err
	}
	return b.rejectTotalsRow(reader, lastBlock)
}

// parseBlocks parses batches of blocks in parallel, directly into Data. It returns the last block that has a row.
func (b *tableBuilder) parseBlocks(reader *textfile.DelimitedReader) (lastBlock *textfile.Block, err error) {
	slots := slices.Repeat([]int{-1}, b.fileColumnCount)
	for slot, column := range b.selected {
		slots[column] = slot
	}
	for {
		tasks, readErr := b.readTasks(reader)
		parallel.RunTasks(b.options.Threads, len(tasks), func(_, i int) { b.parseBlock(reader, slots, &tasks[i]) })
		for _, task := range tasks {
			if task.err != nil {
				return lastBlock, task.err
			}
			for _, incomplete := range task.incompleteRows {
				incomplete.row += b.RowCount
				b.incompleteRows = append(b.incompleteRows, incomplete)
			}
			// The values are already at their destination, unless an earlier block had fewer rows than its maximum.
			b.Data = append(b.Data, task.buffer[:task.rowCount*b.ColumnCount]...)
			b.RowCount += task.rowCount
			b.rowNames = append(b.rowNames, task.rowNames...)
			if task.rowCount > 0 {
				lastBlock = task.block
			}
		}
		if readErr != nil || tasks == nil {
			return lastBlock, readErr
		}
	}
}

// readTasks reads the next batch of blocks, and reserves a buffer in Data for each. After a read error, it returns the
// preceding blocks together with the error.
func (b *tableBuilder) readTasks(reader *textfile.DelimitedReader) (tasks []parseTask, err error) {
	offsets := []int{len(b.Data)}
	for len(tasks) < blocksPerThread*max(b.options.Threads, 1) {
		var block *textfile.Block
		block, err = reader.ReadBlock()
		if block == nil {
			break
		}
		offsets = append(offsets, offsets[len(tasks)]+block.ComputeMaxRowCount()*b.ColumnCount)
		tasks = append(tasks, parseTask{block: block})
	}
	requiredLength := offsets[len(tasks)]
	if requiredLength > MaxCells {
		return nil, b.newCellLimitError(requiredLength)
	}
	if requiredLength > cap(b.Data) {
		capacity := chooseCapacity(requiredLength, reader.EstimateProgress())
		b.Data = append(kernel.AllocateAlignedSlice[float64](capacity)[:0], b.Data...)
	}
	for i := range tasks {
		tasks[i].buffer = b.Data[offsets[i]:offsets[i+1]]
	}
	return tasks, err
}

// chooseCapacity returns a new capacity for Data, from the fraction progress of the file that has been read, which is 0
// if it is unknown. It extrapolates the final size, so that little is copied. It divides that size by maxGrowthFactor
// until it is at most maxGrowthFactor·requiredLength, so that a file with an error further on does not cause a large
// allocation.
func chooseCapacity(requiredLength int, progress float64) int {
	const maxGrowthFactor = 16
	const margin = 1.1 // allows for an underestimate of the final size
	if progress == 0 {
		return 2 * requiredLength
	}
	size := min(margin*float64(requiredLength)/progress, MaxCells)
	for size > maxGrowthFactor*float64(requiredLength) {
		size /= maxGrowthFactor
	}
	return max(int(size), requiredLength)
}

// parseBlock parses the rows of task.block into task.buffer, with NaN for a missing value. slots[c] is the table's
// index of the file's column c, or −1 if that column is not selected.
func (b *tableBuilder) parseBlock(reader *textfile.DelimitedReader, slots []int, task *parseTask) {
	block := task.block
	nameColumn := -1
	if b.options.Transpose {
		nameColumn = slices.Index(reader.Kinds, textfile.Text)
	}
	for buffer := task.buffer; ; buffer = buffer[b.ColumnCount:] {
		if len(buffer) > 0 && nameColumn < 0 && block.ReadNumericRow(buffer, slots) {
			task.rowCount++
			continue
		}
		if !block.ReadRow() {
			break
		}
		if nameColumn >= 0 {
			task.rowNames = append(task.rowNames, strings.Clone(block.Fields[nameColumn]))
		}
		isComplete := true
		for slot, column := range b.selected {
			field := block.Fields[column]
			var ok bool
			buffer[slot], ok = reader.Decimal.ParseNumber(field)
			if ok {
				continue
			}
			buffer[slot] = math.NaN()
			isComplete = false
			if !textfile.IsMissing(field) && !b.options.IsMissingCode(field) {
				const advice = "; correct it, list it in --missing, or exclude the column with --columns"
				task.err = reader.NewNumberError(block.Line, column, field, advice)
				return
			}
		}
		if !isComplete {
			task.incompleteRows = append(task.incompleteRows, incompleteRow{row: task.rowCount, line: block.Line})
		}
		task.rowCount++
	}
	task.err = block.GetError()
}
