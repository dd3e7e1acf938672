package positions

import (
	"math/bits"
	"math/rand/v2"
	"sync"

	"github.com/eigenlab/eigenlab/internal/graph"
	"github.com/eigenlab/eigenlab/internal/kernel"
	"github.com/eigenlab/eigenlab/internal/parallel"
)

// MaxStoredCorrectionNodes is the largest node count n for which the correction C_ij of every pair is stored, which
// takes 4n² bytes. For larger graphs, C_ij is recomputed from the last few iterates, in memory of order n·d plus the
// number of edges.
const MaxStoredCorrectionNodes = 6144

const (
	rowsPerTask = 32
	// The number of bins of the inner product is a power of two from 2^minLogBinCount to 2^maxLogBinCount.
	minLogBinCount = 10
	maxLogBinCount = 14
)

// The kinds of pair. The slot of a pair, its index in a score table or a histogram, is kind·binCount + bin.
const (
	nonEdgeKind = iota
	edgeKind
	ignoredKind // the diagonal, padding, and pairs that another panel contains
	kindCount
)

// pairScanner iterates over the pairs of nodes of a graph, one row of the adjacency matrix at a time.
//
// If tileCount is 1, a row contains all pairs of its node. Otherwise the nodes are shuffled and partitioned into tiles,
// and a row contains all edges of its node and, as a weighted sample, its non-edges in one tile. Rows and columns are
// indexed in the shuffled order.
type pairScanner struct {
	graph             graph.Graph
	n, d              int
	paddedWidth       int // n, rounded up to a multiple of kernel.PairBlockSize
	binCount          int // the number of equal bins of the inner product on [−1, 1]
	tileCount         int
	rowToNode         []int32
	nodeToRow         []int32
	slotOffsetsByByte [256][8]int32 // kind·binCount for each of the 8 pairs in one byte of an adjacency row
	correctionCache   []float32     // nil unless allocateCorrectionCache has set it
	cacheOffsets      []int         // the index in correctionCache at which each row starts
	workspaces        []*workspace  // one for each thread
}

// workspace holds the scratch buffers of one goroutine. The first five have an entry for each pair of a panel.
type workspace struct {
	slotOffsets     []int32
	slots           []int32
	squaredSines    []float32 // 1 − t²
	scores          []float32
	corrections     []float32
	gatheredColumns []float32 // the coordinates and variances of the columns of an edge panel
	point           []float32 // the point of the current row
	adjacencyBits   []uint64
	neighbors       []int32
	histogram       []int64 // the number of pairs in each slot
}

// panel is a subset of the pairs of one row: either a contiguous range of columns, or the edges of the row.
type panel struct {
	row              int
	firstColumn      int     // the start of the contiguous range, if edgeColumns is nil
	edgeColumns      []int32 // the column of each edge, or nil
	slotOffsets      []int32 // kind·binCount for each column, padded to a multiple of kernel.PairBlockSize
	weight           float64 // the number of pairs of the graph that each pair of the panel represents
	representedCount int     // the number of pairs of the graph that the panel represents
}

// roundUpToBlock returns the smallest multiple of kernel.PairBlockSize that is at least n.
func roundUpToBlock(n int) int {
	return (n + kernel.PairBlockSize - 1) / kernel.PairBlockSize * kernel.PairBlockSize
}

// newPairScanner returns a scanner of g for points in dimension d, whose tiles have at least minTileWidth columns. It
// has one tile if g has fewer than 2·minTileWidth nodes.
func newPairScanner(g graph.Graph, d, minTileWidth, threads int) *pairScanner {
	n := g.GetSize()
	// A threshold envelope determines inner products to about 4/n, and the bins must resolve that distance.
	logBinCount := bits.Len(uint(2*g.GetEdgeCount()/int64(n))) + 1
	p := &pairScanner{
		graph:       g,
		n:           n,
		d:           d,
		paddedWidth: roundUpToBlock(n),
		binCount:    1 << min(max(logBinCount, minLogBinCount), maxLogBinCount),
		tileCount:   max(n/minTileWidth, 1),
		rowToNode:   make([]int32, n),
		nodeToRow:   make([]int32, n),
		workspaces:  make([]*workspace, max(threads, 1)),
	}
	for i := range p.rowToNode {
		p.rowToNode[i] = int32(i)
	}
	if p.tileCount > 1 {
		rng := rand.New(rand.NewPCG(1, 1))
		rng.Shuffle(n, func(i, j int) { p.rowToNode[i], p.rowToNode[j] = p.rowToNode[j], p.rowToNode[i] })
	}
	for row, node := range p.rowToNode {
		p.nodeToRow[node] = int32(row)
	}
	for b := range p.slotOffsetsByByte {
		for k := range 8 {
			p.slotOffsetsByByte[b][k] = int32(b >> k & 1 * edgeKind * p.binCount)
		}
	}
	size := 64 * graph.CountWords(n)
	for i := range p.workspaces {
		p.workspaces[i] = &workspace{
			slotOffsets:   make([]int32, size),
			slots:         make([]int32, size),
			squaredSines:  make([]float32, size),
			scores:        make([]float32, size),
			corrections:   make([]float32, size),
			point:         make([]float32, d),
			adjacencyBits: make([]uint64, graph.CountWords(n)),
			histogram:     make([]int64, kindCount*p.binCount),
		}
	}
	return p
}

// correctionCachePool holds released correction caches, of type *[]float32.
var correctionCachePool sync.Pool

// allocateCorrectionCache allocates storage for corrections, which is valid until release is called. With several
// tiles it holds the corrections of the edges. With one tile it holds those of all pairs if p.n ≤ maxNodeCount, and is
// not allocated otherwise.
func (p *pairScanner) allocateCorrectionCache(maxNodeCount int) (release func()) {
	if p.tileCount == 1 && p.n > maxNodeCount {
		return func() {}
	}
	p.cacheOffsets = make([]int, p.n+1)
	for row, node := range p.rowToNode {
		length := p.paddedWidth
		if p.tileCount > 1 {
			length = roundUpToBlock(p.graph.GetDegree(int(node)))
		}
		p.cacheOffsets[row+1] = p.cacheOffsets[row] + length
	}
	size := p.cacheOffsets[p.n]
	buffer, _ := correctionCachePool.Get().(*[]float32)
	if buffer == nil || len(*buffer) < size {
		buffer = new(make([]float32, size))
	}
	p.correctionCache = *buffer
	return func() { correctionCachePool.Put(buffer) }
}

// getCachedCorrections returns the part of the cache that holds the corrections of pairs, or nil if they are not cached.
func (p *pairScanner) getCachedCorrections(pairs panel) []float32 {
	isNonEdgeSample := p.tileCount > 1 && pairs.edgeColumns == nil
	if p.correctionCache == nil || isNonEdgeSample {
		return nil
	}
	return p.correctionCache[p.cacheOffsets[pairs.row]+pairs.firstColumn:][:len(pairs.slotOffsets)]
}

// visitRows calls visit in parallel for the rows 0, rowStride, 2·rowStride, and so on.
func (p *pairScanner) visitRows(rowStride int, visit func(w *workspace, row int)) {
	taskSpan := rowsPerTask * rowStride
	parallel.RunTasks(len(p.workspaces), (p.n+taskSpan-1)/taskSpan, func(worker, task int) {
		for row := task * taskSpan; row < min((task+1)*taskSpan, p.n); row += rowStride {
			visit(p.workspaces[worker], row)
		}
	})
}

// scanMode identifies the step of the algorithm for which pairs are scanned.
type scanMode int

const (
	updateMode scanMode = iota // for the update of the points
	countMode                  // for the counts to which the curve is fitted
)

// visitPanels calls visit for each panel of row. With one tile, countMode includes only the columns after row. With
// several tiles, updateMode samples the non-edges in the tile that contains row, and countMode those in the next tile.
func (p *pairScanner) visitPanels(w *workspace, row int, mode scanMode, visit func(panel)) {
	if p.tileCount == 1 {
		visit(p.buildFullPanel(w, row, mode))
		return
	}
	w.neighbors = p.graph.AppendNeighbours(w.neighbors[:0], int(p.rowToNode[row]))
	for k, node := range w.neighbors {
		w.neighbors[k] = p.nodeToRow[node]
	}
	// Both panels use w.slotOffsets, so each is visited before the next is built.
	visit(p.buildNonEdgePanel(w, row, mode))
	if len(w.neighbors) > 0 {
		visit(p.buildEdgePanel(w, row))
	}
}

// buildFullPanel returns the only panel of row in a scanner with one tile.
func (p *pairScanner) buildFullPanel(w *workspace, row int, mode scanMode) panel {
	pairs := panel{row: row, weight: 1, representedCount: p.n - 1}
	firstIgnored := row
	if mode == countMode {
		pairs.firstColumn = row / kernel.PairBlockSize * kernel.PairBlockSize
		pairs.representedCount = p.n - 1 - row
		firstIgnored = pairs.firstColumn
	}
	p.graph.CopyRowBits(w.adjacencyBits, row)
	for wordIndex := pairs.firstColumn / 64; wordIndex < len(w.adjacencyBits); wordIndex++ {
		dst := (*[64]int32)(w.slotOffsets[64*wordIndex:])
		word := w.adjacencyBits[wordIndex]
		for b := range 8 {
			*(*[8]int32)(dst[8*b:]) = p.slotOffsetsByByte[uint8(word>>(8*b))]
		}
	}
	ignoredOffset := int32(ignoredKind * p.binCount)
	fillSlice(w.slotOffsets[firstIgnored:row+1], ignoredOffset)
	fillSlice(w.slotOffsets[p.n:p.paddedWidth], ignoredOffset)
	pairs.slotOffsets = w.slotOffsets[pairs.firstColumn:p.paddedWidth]
	return pairs
}

// buildNonEdgePanel returns the non-edges of row in one tile, weighted to represent all non-edges of row. w.neighbors
// must hold the columns of the edges of row.
func (p *pairScanner) buildNonEdgePanel(w *workspace, row int, mode scanMode) panel {
	tile := ((row+1)*p.tileCount - 1) / p.n
	if mode == countMode {
		tile = (tile + 1) % p.tileCount
	}
	from, to := p.n*tile/p.tileCount, p.n*(tile+1)/p.tileCount
	ignoredOffset := int32(ignoredKind * p.binCount)
	slotOffsets := w.slotOffsets[:roundUpToBlock(to-from)]
	clear(slotOffsets)
	fillSlice(slotOffsets[to-from:], ignoredOffset)
	sampleSize := to - from
	excludeColumn := func(column int) {
		if from <= column && column < to {
			slotOffsets[column-from] = ignoredOffset
			sampleSize--
		}
	}
	excludeColumn(row)
	for _, column := range w.neighbors {
		excludeColumn(int(column))
	}
	nonEdgeCount := p.n - 1 - len(w.neighbors)
	return panel{
		row:              row,
		firstColumn:      from,
		slotOffsets:      slotOffsets,
		weight:           float64(nonEdgeCount) / float64(max(sampleSize, 1)),
		representedCount: nonEdgeCount,
	}
}

// buildEdgePanel returns the edges of row, whose columns w.neighbors must hold.
func (p *pairScanner) buildEdgePanel(w *workspace, row int) panel {
	degree := len(w.neighbors)
	slotOffsets := w.slotOffsets[:roundUpToBlock(degree)]
	fillSlice(slotOffsets[:degree], int32(edgeKind*p.binCount))
	fillSlice(slotOffsets[degree:], int32(ignoredKind*p.binCount))
	return panel{row: row, edgeColumns: w.neighbors, slotOffsets: slotOffsets, weight: 1, representedCount: degree}
}

func fillSlice[T any](dst []T, value T) {
	for i := range dst {
		dst[i] = value
	}
}
