package model

import (
	"fmt"
	"iter"
	"math"

	"github.com/eigenlab/eigenlab/internal/graph"
)

// Graph is an immutable, simple, undirected graph whose nodes are numbered from 0 in time order.
type Graph interface {
	// GetSize returns the number of nodes n.
	GetSize() int
	// GetEdgeCount returns the number of undirected edges.
	GetEdgeCount() int64
	// GetDegree returns the number of neighbours of node i.
	GetDegree(i int) int
	// HasEdge reports whether nodes i and j are adjacent.
	HasEdge(i, j int) bool
	// AppendNeighbours appends the neighbours of node i to dst, in increasing order.
	AppendNeighbours(dst []int32, i int) []int32
	// CopyRowBits sets the ⌈n/64⌉ words of dst to row i of the adjacency matrix A. Entry (i, j) is bit j%64 of dst[j/64].
	CopyRowBits(dst []uint64, i int)
	// MultiplyVector sets dst to A·x. The result does not depend on threads.
	MultiplyVector(dst, x []float64, threads int)
}

// NewGraph returns the graph with the given edges on the nodes 0 to nodeCount−1. An edge may occur several times and in
// either direction, and self loops are dropped.
func NewGraph(nodeCount int, edges [][2]int32) (Graph, error) {
	if nodeCount < 1 || nodeCount > math.MaxInt32 {
		return nil, fmt.Errorf("nodeCount must be from 1 to %d, got %d", math.MaxInt32, nodeCount)
	}
	for i, edge := range edges {
		if min(edge[0], edge[1]) < 0 || int(max(edge[0], edge[1])) >= nodeCount {
			return nil, fmt.Errorf("edges[%d] is %v, but the nodes are numbered from 0 to %d", i, edge, nodeCount-1)
		}
	}
	return graph.NewFromEdges(nodeCount, 1, edges), nil
}

// IterateEdges returns an iterator over the edges (i, j) of g with i < j, in lexicographic order.
func IterateEdges(g Graph) iter.Seq2[int, int] {
	return func(yield func(i, j int) bool) {
		var neighbours []int32
		for i := range g.GetSize() {
			neighbours = g.AppendNeighbours(neighbours[:0], i)
			for _, j := range neighbours {
				if int(j) > i && !yield(i, int(j)) {
					return
				}
			}
		}
	}
}
