package graphfile

import (
	"cmp"
	"math"

	"github.com/eigenlab/eigenlab/internal/npy"
	"github.com/eigenlab/eigenlab/internal/textfile"
)

// readNPY reads a two-dimensional array. Unless the options specify a format or columns, it reads a square array as an
// adjacency matrix. It reads a narrow array as an edge list: m × 2, 2 × m, or with up to maxEdgeListColumns columns
// from which the options select.
func (b *graphBuilder) readNPY() error {
	array, err := b.file.ReadNPYHeader()
	if err != nil {
		return err
	}
	if len(array.Shape) != 2 {
		return b.file.Errorf(0, "the array has shape %v, but a graph must be an n × n matrix or an m × 2 edge list",
			array.Shape)
	}
	rowCount, columnCount := array.Shape[0], array.Shape[1]
	isTooWide := min(rowCount, columnCount) > maxEdgeListColumns
	detectsFormat := b.options.Format == "" && !b.options.hasColumnFlags()
	switch {
	case b.options.Format == Matrix || detectsFormat && (rowCount == columnCount || isTooWide):
		err = b.readArrayMatrix(array)
	case min(rowCount, columnCount) < 1 || columnCount == 1 || isTooWide:
		err = b.file.Errorf(0, "the array has shape %v, but an edge list must have 2 to %d columns",
			array.Shape, maxEdgeListColumns)
	case max(rowCount, columnCount) > MaxRecords:
		err = newRecordLimitError(b.file, 0, int64(max(rowCount, columnCount)))
	default:
		err = b.readArrayEdges(array)
	}
	if err != nil {
		return err
	}
	return b.file.VerifyChecksum()
}

// readArrayMatrix reads array as an adjacency matrix, one row or column at a time. Its nodes are named from 0 to n−1.
func (b *graphBuilder) readArrayMatrix(array *npy.Reader) (err error) {
	b.format = "an adjacency matrix in .npy format"
	n := array.Shape[0]
	if err := b.checkShape(0, int64(n), int64(array.Shape[1]), true); err != nil {
		return err
	}
	b.allowDenseMatrixSize(n)
	collector := entryCollector{graphBuilder: b}
	var values []float64
	for outer := range n {
		if values, err = array.AppendElements(values[:0], n); err != nil {
			return b.file.WrapInputError(err)
		}
		for inner, value := range values {
			if value == 0 {
				continue
			}
			i, j := outer, inner
			if array.IsFortranOrder {
				i, j = j, i
			}
			if math.IsNaN(value) || math.IsInf(value, 0) {
				return b.file.Errorf(0, "row %d, column %d has %v, which is not a finite number", i+1, j+1, value)
			}
			if err := collector.addEntry(i, j, value); err != nil {
				return err
			}
		}
	}
	if n == 2 && collector.weightedCount > 0 && b.options.Format == "" {
		return b.file.Errorf(0, "a 2 × 2 array could be a matrix or two edges; pass --format matrix or --format edges")
	}
	b.nodes.addConsecutiveIDs(0, n)
	return collector.checkWeights()
}

// readArrayEdges reads array as an edge list of integer node IDs.
func (b *graphBuilder) readArrayEdges(array *npy.Reader) error {
	b.format = "a list of edges in .npy format"
	data, err := array.ReadAll()
	if err != nil {
		return b.file.WrapInputError(err)
	}
	linkCount, columnCount := array.Shape[0], array.Shape[1]
	getEntry := func(link, column int) float64 { return data[link*columnCount+column] }
	// PyTorch Geometric's edge_index stores one link in each column.
	isTransposed := columnCount > maxEdgeListColumns || linkCount == 2 && !b.options.hasColumnFlags()
	if isTransposed {
		linkCount, columnCount = columnCount, linkCount
		getEntry = func(link, column int) float64 { return data[column*linkCount+link] }
	}
	columns, err := b.chooseArrayColumns(columnCount)
	if err != nil {
		return err
	}
	for link := range linkCount {
		var endpoints [2]int32
		for k, column := range [2]int{columns.source, columns.target} {
			id := getEntry(link, column)
			if id < 0 || id >= exactIntegerLimit || id != math.Trunc(id) {
				return b.file.Errorf(0, "edge %d has %v, but a node ID must be an integer from 0 to 2^53 − 1", link+1, id)
			}
			endpoints[k] = b.nodes.internID(int64(id))
		}
		b.links.addLink(endpoints[0], endpoints[1])
		if columns.time != noColumn {
			b.times = append(b.times, getEntry(link, columns.time))
			if math.IsNaN(b.times[link]) {
				return b.file.Errorf(0, "the time of edge %d is NaN", link+1)
			}
		}
		if err := b.checkLimits(b.file, 0, link); err != nil {
			return err
		}
	}
	return nil
}

// chooseArrayColumns returns the columns that the options specify, with the first two as the default endpoints. An
// array has no names that distinguish a time from a weight, so a third column requires Options.Time if the node order
// depends on it.
func (b *graphBuilder) chooseArrayColumns(columnCount int) (columns edgeColumns, err error) {
	c := columnChooser{DelimitedReader: &textfile.DelimitedReader{File: b.file, ColumnCount: columnCount}}
	if columns.source, err = c.resolveColumnFlag("--source", cmp.Or(b.options.Source, "1")); err != nil {
		return columns, err
	}
	if columns.target, err = c.resolveColumnFlag("--target", cmp.Or(b.options.Target, "2")); err != nil {
		return columns, err
	}
	columns.time = noColumn
	switch time := b.options.Time; {
	case time == "" && columnCount > 2 && b.options.usesTime() && !b.options.AnyOrder:
		return columns, b.file.Errorf(0,
			"cannot determine whether the array has a time column; pass --time with its number, or --time %s", NoTime)
	case time != "" && time != NoTime:
		if columns.time, err = c.resolveColumnFlag("--time", time); err != nil {
			return columns, err
		}
		b.timeColumnLabel = c.DescribeColumn(columns.time)
	}
	return columns, columns.checkDistinct(b.file)
}
