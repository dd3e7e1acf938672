package graph

import (
	"github.com/eigenlab/eigenlab/internal/kernel"
	"github.com/eigenlab/eigenlab/internal/linalg"
	"github.com/eigenlab/eigenlab/internal/parallel"
)

// columnBlockWidth is the number of columns in a columnBlock, and the number of values of a uint16 index.
const columnBlockWidth = 1 << 16

// columnBlock is a copy of columnBlockWidth consecutive columns of a sparse adjacency matrix, in compressed sparse
// rows. A product with one block reads 2 MiB of the four input vectors, which stay in cache. A product with complete
// rows has a cache miss for every entry.
type columnBlock struct {
	starts     []int
	neighbours []uint16 // column indices relative to the first column of the block
}

func (g *Sparse) countColumnBlocks() int {
	return (g.GetSize() + columnBlockWidth - 1) / columnBlockWidth
}

// shouldUseColumnBlocks reports whether four input vectors exceed a typical cache, and the rows of a block are long
// enough on average to amortise the overhead per row.
func (g *Sparse) shouldUseColumnBlocks() bool {
	const (
		maxCachedNodeCount    = 400_000 // four vectors of this length occupy 12.8 MB
		minEntriesPerBlockRow = 4
	)
	return g.GetSize() > maxCachedNodeCount && len(g.neighbours)/g.GetSize() >= minEntriesPerBlockRow*g.countColumnBlocks()
}

// applyByColumnBlocks computes MultiplyRows one column block at a time. The first call builds the blocks.
func (g *Sparse) applyByColumnBlocks(dst, x linalg.Matrix, threads int) {
	g.columnBlocksOnce.Do(func() { g.columnBlocks = g.buildColumnBlocks(threads) })
	multiplyByQuads(dst, x, columnBlockWidth, threads, func(sums []kernel.Quad, first int, x []kernel.Quad) {
		for s, block := range g.columnBlocks {
			kernel.AddNeighbours16(sums, block.starts[first:], block.neighbours, x[s*columnBlockWidth:])
		}
	})
}

// buildColumnBlocks copies the adjacency lists into column blocks.
func (g *Sparse) buildColumnBlocks(threads int) []columnBlock {
	n := g.GetSize()
	blocks := make([]columnBlock, g.countColumnBlocks())
	forEachRow := func(visitRow func(i int)) {
		parallel.RunTasks(threads, len(blocks), func(_, task int) {
			for i := task * columnBlockWidth; i < min(n, (task+1)*columnBlockWidth); i++ {
				visitRow(i)
			}
		})
	}
	for s := range blocks {
		blocks[s].starts = kernel.AllocateAlignedSlice[int](n + 1)
	}
	forEachRow(func(i int) {
		for _, j := range g.GetNeighbours(i) {
			blocks[j/columnBlockWidth].starts[i+1]++
		}
	})
	for s, block := range blocks {
		for i := range n {
			block.starts[i+1] += block.starts[i]
		}
		blocks[s].neighbours = kernel.AllocateAlignedSlice[uint16](block.starts[n] + kernel.PrefetchDistance)
	}
	forEachRow(func(i int) {
		row := g.GetNeighbours(i)
		for _, block := range blocks {
			blockRow := block.neighbours[block.starts[i]:block.starts[i+1]]
			for k := range blockRow {
				blockRow[k] = uint16(row[k] % columnBlockWidth)
			}
			row = row[len(blockRow):]
		}
	})
	return blocks
}
