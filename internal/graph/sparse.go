package graph

import (
	"slices"
	"sync"

	"github.com/eigenlab/eigenlab/internal/kernel"
	"github.com/eigenlab/eigenlab/internal/linalg"
	"github.com/eigenlab/eigenlab/internal/parallel"
)

// sparseChunkSize is the number of rows in one parallel task.
const sparseChunkSize = 1024

// Sparse is a graph stored as sorted adjacency lists (compressed sparse rows), in 8 bytes per edge and 8 bytes per
// node. For a very large graph, the first product allocates up to 8 more bytes per edge for column blocks.
type Sparse struct {
	starts     []int // row i is neighbours[starts[i]:starts[i+1]]
	neighbours []int32

	columnBlocksOnce sync.Once
	columnBlocks     []columnBlock
}

// NewSparse is like [NewFromEdges], but returns a Sparse at any density. It does not retain lists.
func NewSparse(n, threads int, lists ...[]Edge) *Sparse {
	g := buildUnsortedRows(n, threads, lists)
	degrees := make([]int32, n)
	parallel.RunTasks(threads, (n+sparseChunkSize-1)/sparseChunkSize, func(_, task int) {
		for i := task * sparseChunkSize; i < min(n, (task+1)*sparseChunkSize); i++ {
			row := g.GetNeighbours(i)
			slices.Sort(row)
			degrees[i] = int32(len(slices.Compact(row)))
		}
	})
	// Close the gaps that the removed duplicates leave between rows.
	entryCount := 0
	for i, degree := range degrees {
		if g.starts[i] != entryCount {
			copy(g.neighbours[entryCount:], g.GetNeighbours(i)[:degree])
		}
		g.starts[i] = entryCount
		entryCount += int(degree)
	}
	g.starts[n] = entryCount
	g.neighbours = g.neighbours[:entryCount]
	return g
}

// buildUnsortedRows returns adjacency lists that contain both directions of every edge except self-loops. They are
// unsorted, and may contain duplicates. It is a parallel counting sort: each task processes a contiguous range of the
// edges, and has a separate write cursor in every row.
func buildUnsortedRows(n, threads int, lists [][]Edge) *Sparse {
	edgeCount := 0
	for _, list := range lists {
		edgeCount += len(list)
	}
	// Each task needs n cursors, so it must have at least 2n edges, and enough further edges to amortise its start-up.
	const minExtraEdgesPerTask = 50_000
	cursorsByTask := make([][]int, max(1, min(threads, edgeCount/(2*n+minExtraEdgesPerTask))))
	forEachPartition := func(visitEdges func(cursors []int, edges []Edge)) {
		parallel.RunTasks(threads, len(cursorsByTask), func(_, task int) {
			from, to := edgeCount*task/len(cursorsByTask), edgeCount*(task+1)/len(cursorsByTask)
			for _, list := range lists {
				visitEdges(cursorsByTask[task], list[min(max(from, 0), len(list)):min(max(to, 0), len(list))])
				from, to = from-len(list), to-len(list)
			}
		})
	}
	for task := range cursorsByTask {
		cursorsByTask[task] = kernel.AllocateAlignedSlice[int](n)
	}
	forEachPartition(func(degrees []int, edges []Edge) {
		for _, e := range edges {
			if e[0] != e[1] {
				degrees[e[0]]++
				degrees[e[1]]++
			}
		}
	})
	// An exclusive prefix sum converts the counts to write cursors.
	starts := make([]int, n+1)
	entryCount := 0
	for i := range n {
		for _, cursors := range cursorsByTask {
			degree := cursors[i]
			cursors[i] = entryCount
			entryCount += degree
		}
		starts[i+1] = entryCount
	}
	neighbours := kernel.AllocateAlignedSlice[int32](entryCount + kernel.PrefetchDistance)
	forEachPartition(func(cursors []int, edges []Edge) {
		for _, e := range edges {
			if i, j := e[0], e[1]; i != j {
				neighbours[cursors[i]], neighbours[cursors[j]] = j, i
				cursors[i]++
				cursors[j]++
			}
		}
	})
	return &Sparse{starts: starts, neighbours: neighbours}
}

// GetNeighbours returns the neighbours of node i in increasing order. The result aliases the graph and must not be modified.
func (g *Sparse) GetNeighbours(i int) []int32 {
	return g.neighbours[g.starts[i]:g.starts[i+1]:g.starts[i+1]]
}

// GetSize returns the node count.
func (g *Sparse) GetSize() int { return len(g.starts) - 1 }

// GetEdgeCount returns the number of undirected edges.
func (g *Sparse) GetEdgeCount() int64 { return int64(len(g.neighbours) / 2) }

// GetDegree returns the number of neighbours of node i.
func (g *Sparse) GetDegree(i int) int { return len(g.GetNeighbours(i)) }

// HasEdge reports whether nodes i and j are adjacent.
func (g *Sparse) HasEdge(i, j int) bool {
	_, found := slices.BinarySearch(g.GetNeighbours(i), int32(j))
	return found
}

// AppendNeighbours appends the neighbours of node i to dst, in increasing order.
func (g *Sparse) AppendNeighbours(dst []int32, i int) []int32 {
	return append(dst, g.GetNeighbours(i)...)
}

// CopyRowBits sets dst to row i of the adjacency matrix, as a bit set. See [Graph] for the layout.
func (g *Sparse) CopyRowBits(dst []uint64, i int) { setBits(dst, g.GetNeighbours(i)) }

// FillMatrix sets the n × n matrix dst to the adjacency matrix.
func (g *Sparse) FillMatrix(dst linalg.Matrix) { fillFromNeighbours(dst, g) }

// EstimateProductCost returns the estimated time of MultiplyRows, in nanoseconds per vector.
func (g *Sparse) EstimateProductCost() float64 {
	const nanosecondsPerEntry, nanosecondsPerRow = 0.3, 3
	return nanosecondsPerEntry*float64(len(g.neighbours)) + nanosecondsPerRow*float64(g.GetSize())
}

// MultiplyVector sets dst to A·x, where A is the adjacency matrix.
func (g *Sparse) MultiplyVector(dst, x []float64, threads int) {
	g.MultiplyRows(linalg.NewRowView(dst), linalg.NewRowView(x), threads)
}

// MultiplyRows sets each row of dst to the product of the adjacency matrix and the corresponding row of x.
func (g *Sparse) MultiplyRows(dst, x linalg.Matrix, threads int) {
	if g.shouldUseColumnBlocks() {
		g.applyByColumnBlocks(dst, x, threads)
		return
	}
	const entriesPerExtraThread = 100_000
	threads = min(threads, 1+len(g.neighbours)/entriesPerExtraThread)
	multiplyByQuads(dst, x, sparseChunkSize, threads, func(sums []kernel.Quad, first int, x []kernel.Quad) {
		kernel.AddNeighbours(sums, g.starts[first:], g.neighbours, x)
	})
}
