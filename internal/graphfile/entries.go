package graphfile

import (
	"slices"

	"github.com/eigenlab/eigenlab/internal/graph"
	"github.com/eigenlab/eigenlab/internal/humanize"
)

// maxExemptEntries is the number of nonzero entries up to which a dense matrix is exempt from the limit on the
// compression ratio. Nonzero entries use memory, whereas zeros do not.
const maxExemptEntries = 1 << 23

// allowedBytesPerEntry is a generous upper bound on the size of one entry of a dense matrix in a file.
const allowedBytesPerEntry = 32

// entryCollector converts the entries of an adjacency matrix to links. Every nonzero entry is one link.
type entryCollector struct {
	*graphBuilder
	weightedCount int // the number of entries other than 0 and 1
	negativeCount int
}

// addEntry adds a link from row to column unless value is 0, and checks the size limits.
func (c *entryCollector) addEntry(row, column int, value float64) error {
	if value == 0 {
		return nil
	}
	if value != 1 {
		c.weightedCount++
	}
	if value < 0 {
		c.negativeCount++
	}
	c.links.addLink(int32(row), int32(column))
	if c.links.count == maxExemptEntries {
		c.file.AllowedBytes = 0
	}
	return c.checkLimits(c.file, 0, c.links.count)
}

// checkWeights adds a note if the matrix has entries other than 0 and 1. It returns an error if every pair has such a weight, as in a matrix of
// correlations or distances, which would be read as the complete graph.
func (c *entryCollector) checkWeights() error {
	const minCheckedNodeCount = 4
	n := c.nodes.countNodes()
	if c.weightedCount == 0 {
		return nil
	}
	isFull := c.links.count == n*n || c.links.count == n*(n-1) && c.hasNoLoop()
	if isFull && n >= minCheckedNodeCount && c.options.Format == "" {
		return c.file.Errorf(0, "every pair has a nonzero weight, as in a matrix of correlations or distances; set the entries of pairs without a link to 0, "+
			"or pass --format matrix to read the complete graph")
	}
	c.addNote("Every nonzero entry is a link: dropped %s other than 1, of which %s below 0.",
		humanize.FormatCount(c.weightedCount, "weight"), humanize.FormatInteger(c.negativeCount))
	return nil
}

func (c *entryCollector) hasNoLoop() bool {
	return !slices.ContainsFunc(slices.Concat(c.links.chunks...), func(link graph.Edge) bool { return link[0] == link[1] })
}

// rejectColumnFlags returns an error if the options specify columns, for a format that has none.
func (b *graphBuilder) rejectColumnFlags() error {
	if b.options.hasColumnFlags() {
		return b.file.Errorf(0, "this is %s, so --source, --target and --time do not apply", b.format)
	}
	return nil
}

// checkShape returns an error at line if the matrix is not square, or is dense and larger than MaxDenseMatrixSize.
func (b *graphBuilder) checkShape(line int, rowCount, columnCount int64, isDense bool) error {
	if isDense && max(rowCount, columnCount) > MaxDenseMatrixSize {
		return b.file.Errorf(line, "a dense matrix of %d × %d exceeds the limit of %s; use an edge list",
			rowCount, columnCount, humanize.FormatCount(MaxDenseMatrixSize, "node"))
	}
	if rowCount != columnCount {
		return b.file.Errorf(line, "an adjacency matrix must be square, but this one has %s and %s",
			humanize.FormatCount(int(rowCount), "row"), humanize.FormatCount(int(columnCount), "column"))
	}
	return nil
}

// allowDenseMatrixSize exempts the size of an n × n matrix from the limit on the compression ratio. The zeros of such a
// matrix compress so well that it would otherwise be rejected as a decompression bomb.
func (b *graphBuilder) allowDenseMatrixSize(n int) {
	b.file.AllowedBytes = allowedBytesPerEntry * int64(n) * int64(n)
}
