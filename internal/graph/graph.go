// Package graph stores simple undirected graphs in representations that support fast products with the adjacency
// matrix: [Sparse], [Bits] and [BlowUp].
//
// Nodes are numbered from 0 to n−1. A graph is immutable after construction, and is safe for concurrent use.
package graph

import (
	"github.com/eigenlab/eigenlab/internal/linalg"
)

// Graph is a simple undirected graph. As a [linalg.Operator] it is the 0/1 adjacency matrix, whose size is the node
// count n.
type Graph interface {
	linalg.Operator
	// GetEdgeCount returns the number of undirected edges.
	GetEdgeCount() int64
	// GetDegree returns the number of neighbours of node i.
	GetDegree(i int) int
	// HasEdge reports whether nodes i and j are adjacent.
	HasEdge(i, j int) bool
	// AppendNeighbours appends the neighbours of node i to dst, in increasing order.
	AppendNeighbours(dst []int32, i int) []int32
	// CopyRowBits sets the CountWords(n) words of dst to row i of the adjacency matrix. Entry (i, j) is bit j%64 of
	// dst[j/64].
	CopyRowBits(dst []uint64, i int)
}

// The dense eigensolver detects this optional interface at run time.
var _ = []linalg.MatrixFiller{(*Sparse)(nil), (*Bits)(nil), (*BlowUp)(nil)}

// Edge is the pair of node indices at the ends of an undirected edge.
type Edge = [2]int32

// CountWords returns the number of 64-bit words that store a row of n bits.
func CountWords(n int) int { return (n + 63) / 64 }

// ShouldUseBits reports whether a graph with n nodes and approximately edgeCount edges needs less memory as [Bits] than
// as [Sparse].
func ShouldUseBits(n int, edgeCount int64) bool {
	// Sparse uses 64 bits per edge and Bits uses n² bits. They are equal at an edge density of 1/32.
	return 64*float64(edgeCount) > float64(n)*float64(n)
}

// NewFromEdges returns the graph on n nodes whose edges are the union of lists, in the representation that
// [ShouldUseBits] selects. Self-loops are dropped. An edge may occur several times, and in either direction.
func NewFromEdges(n, threads int, lists ...[]Edge) Graph {
	sparse := NewSparse(n, threads, lists...)
	if !ShouldUseBits(n, sparse.GetEdgeCount()) {
		return sparse
	}
	return NewBits(n, threads, func(_, first int, rows [][]uint64) {
		for r, row := range rows {
			sparse.CopyRowBits(row, first+r)
		}
	})
}

// InduceSubgraph returns the subgraph of g induced by nodes: its node i is node nodes[i] of g. The elements of nodes
// must be distinct. If nodes is a permutation, the result is a relabelling of g.
func InduceSubgraph(g Graph, nodes []int32, threads int) Graph {
	newIndexPlusOne := make([]int32, g.GetSize()) // 0 for a node that is not in the subgraph
	for i, node := range nodes {
		newIndexPlusOne[node] = int32(i) + 1
	}
	// listUpperNeighbours returns the neighbours j > i of node i of the subgraph, reusing the buffer neighbours.
	listUpperNeighbours := func(neighbours []int32, i int) []int32 {
		neighbours = g.AppendNeighbours(neighbours[:0], int(nodes[i]))
		upperNeighbours := neighbours[:0]
		for _, neighbour := range neighbours {
			if j := newIndexPlusOne[neighbour] - 1; int(j) > i {
				upperNeighbours = append(upperNeighbours, j)
			}
		}
		return upperNeighbours
	}
	if _, isDense := g.(*Bits); isDense {
		// Build the bit matrix directly: an edge list could need 32 times as much memory.
		return NewBits(len(nodes), threads, func(_, first int, rows [][]uint64) {
			var neighbours []int32
			for r, row := range rows {
				neighbours = listUpperNeighbours(neighbours, first+r)
				setBits(row, neighbours)
			}
		})
	}
	var edges []Edge
	var neighbours []int32
	for i := range nodes {
		neighbours = listUpperNeighbours(neighbours, i)
		for _, j := range neighbours {
			edges = append(edges, Edge{int32(i), j})
		}
	}
	return NewFromEdges(len(nodes), threads, edges)
}

// ListDegrees returns the degree of every node.
func ListDegrees(g Graph) []int {
	degrees := make([]int, g.GetSize())
	for i := range degrees {
		degrees[i] = g.GetDegree(i)
	}
	return degrees
}

// fillFromNeighbours sets dst to the adjacency matrix of g.
func fillFromNeighbours(dst linalg.Matrix, g Graph) {
	var neighbours []int32
	for i := range g.GetSize() {
		row := dst.GetRow(i)
		clear(row)
		neighbours = g.AppendNeighbours(neighbours[:0], i)
		for _, j := range neighbours {
			row[j] = 1
		}
	}
}

// setBits sets dst to the bit set that contains exactly the indices in nodes.
func setBits(dst []uint64, nodes []int32) {
	clear(dst)
	for _, j := range nodes {
		dst[j>>6] |= 1 << (j & 63)
	}
}
