package graphfile

import (
	"cmp"

	"github.com/eigenlab/eigenlab/internal/graph"
	"github.com/eigenlab/eigenlab/internal/textfile"
)

// readMatrixMarket reads the entries of m. As in SciPy, duplicates are summed, so they are no link if they cancel.
func (b *graphBuilder) readMatrixMarket(m *textfile.MatrixMarket) error {
	b.format = map[int64]string{0: "a sparse matrix of SciPy", 1: "a Matrix Market file"}[m.FirstIndex]
	if m.EntryCount > MaxRecords {
		return newRecordLimitError(b.file, m.Line, m.EntryCount)
	}
	if err := cmp.Or(b.rejectColumnFlags(), b.checkDeclaredNodeCount(m.Line, m.RowCount), b.checkShape(m.Line, m.RowCount, m.ColumnCount, m.IsDense)); err != nil {
		return err
	}
	if m.IsDense {
		b.allowDenseMatrixSize(int(m.RowCount))
	}
	collector := entryCollector{graphBuilder: b}
	var values []float64 // parallel to the links
	err := m.ReadEntries(func(row, column int, value float64) error {
		if value != 0 {
			values = append(values, value)
		}
		return collector.addEntry(row, column, value)
	})
	if err != nil {
		return err
	}
	if links := b.links; collector.negativeCount > 0 {
		sums := map[graph.Edge]float64{}
		for i, value := range values {
			sums[links.getLink(i)] += value
		}
		b.links = linkList{}
		for i := range values {
			if link := links.getLink(i); sums[link] != 0 {
				b.links.addLink(link[0], link[1])
			}
		}
	}
	// The nodes are created last, so that an incorrect size line causes no large allocation.
	b.nodes.addConsecutiveIDs(m.FirstIndex, int(m.RowCount))
	return collector.checkWeights()
}
