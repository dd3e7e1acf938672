package graph

import (
	"math/bits"

	"github.com/eigenlab/eigenlab/internal/kernel"
	"github.com/eigenlab/eigenlab/internal/linalg"
	"github.com/eigenlab/eigenlab/internal/parallel"
)

// StripRowCount is the number of rows in a strip, the unit in which [NewBits] builds the adjacency matrix.
const StripRowCount = 64

// Bits is a graph stored as a bit-packed adjacency matrix, in n² bits.
type Bits struct {
	n              int
	paddedRowCount int // n rounded up to a multiple of StripRowCount
	// Word w of row i is words[w*paddedRowCount+i], so that products and 64 × 64 tiles read memory sequentially.
	words     []uint64
	degrees   []int32
	edgeCount int64
}

// NewBits builds a graph on n nodes from the strict upper triangle of its adjacency matrix.
//
// It calls fillStrip once for each strip of StripRowCount rows (the last strip may have fewer), on at most threads
// goroutines. worker is in [0, max(threads, 1)) and can index per-goroutine scratch buffers. rows[r] is row first+r, as
// CountWords(n) zeroed words in the layout of CopyRowBits. Only the bits j with first+r < j < n are read, so fillStrip
// may start at word first/64, and may write any value to the other bits.
func NewBits(n, threads int, fillStrip func(worker, first int, rows [][]uint64)) *Bits {
	stripCount := CountWords(n)
	g := &Bits{n: n, paddedRowCount: stripCount * StripRowCount, degrees: make([]int32, n)}
	g.words = kernel.AllocateAlignedSlice[uint64](stripCount * g.paddedRowCount)
	scratch := make([][][]uint64, max(threads, 1))
	parallel.RunTasks(threads, stripCount, func(worker, strip int) {
		if scratch[worker] == nil {
			words := make([]uint64, StripRowCount*stripCount)
			for r := range StripRowCount {
				scratch[worker] = append(scratch[worker], words[r*stripCount:][:stripCount:stripCount])
			}
		}
		first := strip * StripRowCount
		rows := scratch[worker][:min(StripRowCount, n-first)]
		for _, row := range rows {
			clear(row)
		}
		fillStrip(worker, first, rows)
		g.storeStrip(strip, rows)
	})
	parallel.RunTasks(threads, stripCount, func(_, strip int) {
		degrees := g.degrees[strip*StripRowCount : min(n, (strip+1)*StripRowCount)]
		for w := range stripCount {
			for r, word := range g.getTile(strip, w)[:len(degrees)] {
				degrees[r] += int32(bits.OnesCount64(word))
			}
		}
	})
	for _, degree := range g.degrees {
		g.edgeCount += int64(degree)
	}
	g.edgeCount /= 2
	return g
}

// getTile returns the 64 × 64 tile that consists of word w of each row of strip.
func (g *Bits) getTile(strip, w int) *[64]uint64 {
	return (*[64]uint64)(g.words[w*g.paddedRowCount+strip*StripRowCount:])
}

// storeStrip stores the entries of rows that are above the diagonal, and their transpose below the diagonal.
func (g *Bits) storeStrip(strip int, rows [][]uint64) {
	for w := strip; w < CountWords(g.n); w++ {
		columnMask := ^uint64(0) >> max(0, 64*(w+1)-g.n)
		tile := g.getTile(strip, w)
		for r, row := range rows {
			tile[r] = row[w] & columnMask
		}
		if w > strip {
			transposed := g.getTile(w, strip)
			*transposed = *tile
			transposeTile(transposed)
			continue
		}
		for r := range tile {
			tile[r] &= ^uint64(1) << r
		}
		transposed := *tile
		transposeTile(&transposed)
		for r := range tile {
			tile[r] |= transposed[r]
		}
	}
}

// transposeTile transposes a 64 × 64 bit matrix in place, by swapping the off-diagonal blocks of size 32, 16, …, 1.
func transposeTile(tile *[64]uint64) {
	mask := uint64(1)<<32 - 1
	for half := uint(32); half > 0; half >>= 1 {
		for r := uint(0); r < 64; r = (r + half + 1) &^ half {
			upper, lower := &tile[r&63], &tile[(r+half)&63]
			difference := (*upper>>(half&63) ^ *lower) & mask
			*upper ^= difference << (half & 63)
			*lower ^= difference
		}
		mask ^= mask << (half >> 1)
	}
}

// GetSize returns the node count.
func (g *Bits) GetSize() int { return g.n }

// GetEdgeCount returns the number of undirected edges.
func (g *Bits) GetEdgeCount() int64 { return g.edgeCount }

// GetDegree returns the number of neighbours of node i.
func (g *Bits) GetDegree(i int) int { return int(g.degrees[i]) }

// GetWord returns word w of row i, in the layout of CopyRowBits. The same word of consecutive rows is contiguous in
// memory.
func (g *Bits) GetWord(i, w int) uint64 { return g.words[w*g.paddedRowCount+i] }

// HasEdge reports whether nodes i and j are adjacent.
func (g *Bits) HasEdge(i, j int) bool { return g.GetWord(i, j>>6)>>(j&63)&1 != 0 }

// AppendNeighbours appends the neighbours of node i to dst, in increasing order.
func (g *Bits) AppendNeighbours(dst []int32, i int) []int32 {
	for w := range CountWords(g.n) {
		for word := g.GetWord(i, w); word != 0; word &= word - 1 {
			dst = append(dst, int32(64*w+bits.TrailingZeros64(word)))
		}
	}
	return dst
}

// CopyRowBits sets dst to row i of the adjacency matrix, as a bit set. See [Graph] for the layout.
func (g *Bits) CopyRowBits(dst []uint64, i int) {
	for w := range CountWords(g.n) {
		dst[w] = g.GetWord(i, w)
	}
}

// nibbleQuads[b][k] is bit k of b, as a float64.
var nibbleQuads = [16]kernel.Quad{
	{0, 0, 0, 0}, {1, 0, 0, 0}, {0, 1, 0, 0}, {1, 1, 0, 0}, {0, 0, 1, 0}, {1, 0, 1, 0}, {0, 1, 1, 0}, {1, 1, 1, 0},
	{0, 0, 0, 1}, {1, 0, 0, 1}, {0, 1, 0, 1}, {1, 1, 0, 1}, {0, 0, 1, 1}, {1, 0, 1, 1}, {0, 1, 1, 1}, {1, 1, 1, 1},
}

// FillMatrix sets the n × n matrix dst to the adjacency matrix.
func (g *Bits) FillMatrix(dst linalg.Matrix) {
	for i := range g.n {
		row := dst.GetRow(i)
		for w := range CountWords(g.n) {
			word := g.GetWord(i, w)
			entries := row[64*w : min(g.n, 64*w+64)]
			quads := kernel.ViewAsQuads(entries)
			for q := range quads {
				quads[q] = nibbleQuads[word%16]
				word /= 16
			}
			copy(entries[4*len(quads):], nibbleQuads[word%16][:])
		}
	}
}

// EstimateProductCost returns the estimated time of MultiplyRows, in nanoseconds per vector.
func (g *Bits) EstimateProductCost() float64 {
	const (
		nanosecondsPerWord = 0.7
		tableCostInRows    = 150 // the cost of building the lookup tables for one word, as a row count
	)
	return nanosecondsPerWord * float64(CountWords(g.n)) * float64(g.n+tableCostInRows)
}

// MultiplyVector sets dst to A·x, where A is the adjacency matrix.
func (g *Bits) MultiplyVector(dst, x []float64, threads int) {
	g.MultiplyRows(linalg.NewRowView(dst), linalg.NewRowView(x), threads)
}

// MultiplyRows sets each row of dst to the product of the adjacency matrix and the corresponding row of x.
func (g *Bits) MultiplyRows(dst, x linalg.Matrix, threads int) {
	// Each chunk of rows recomputes the lookup tables, so a chunk is as long as the L2 cache and the thread count
	// allow.
	const minChunkRowCount, maxChunkRowCount = 512, 8192
	threads = max(1, min(threads, g.n/minChunkRowCount))
	chunkCount := (g.n/maxChunkRowCount/threads + 1) * threads
	chunkSize := g.n/chunkCount + 1
	multiplyByQuads(dst, x, chunkSize, threads, func(sums []kernel.Quad, first int, x []kernel.Quad) {
		tables := kernel.AcquireScratch(4 * kernel.BitTableQuadCount)
		defer tables.ReleaseBuffer()
		for w := range CountWords(g.n) {
			words := g.words[w*g.paddedRowCount+first:]
			kernel.AddBitProducts(sums, words, (*[64]kernel.Quad)(x[64*w:]), kernel.ViewAsQuads(tables.Floats))
		}
	})
}
