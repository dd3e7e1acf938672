package graph

import (
	"math"
	"slices"

	"github.com/eigenlab/eigenlab/internal/linalg"
)

// BlowUp is the blow-up of a base graph with adjacency matrix F: each node is a member of one base node, and two nodes
// are adjacent if their base nodes are. Its adjacency matrix is Z·F·Zᵀ, where Z(i, u) is 1 if node i is a member of
// base node u. For example, the graph of check-ins is the blow-up of the friendship graph.
//
// The edges are never stored. [linalg.ComputeLeadingEigenpairs] operates on N^½·F·N^½, where N = ZᵀZ is the diagonal
// matrix of member counts.
type BlowUp struct {
	base      Graph     // the subgraph induced by the base nodes that have a member
	baseNodes []int32   // baseNodes[i] is the node of base of which node i is a member
	members   [][]int32 // members[u] lists the members of base node u, in increasing order
	degrees   []int     // degrees[u] is the degree of every member of base node u
	edgeCount int64
}

// NewBlowUp returns the blow-up of base in which node i is a member of base node baseNodes[i]. It does not retain
// baseNodes.
func NewBlowUp(base Graph, baseNodes []int32, threads int) *BlowUp {
	memberCounts := make([]int, base.GetSize())
	for _, u := range baseNodes {
		memberCounts[u]++
	}
	g := &BlowUp{baseNodes: make([]int32, len(baseNodes))}
	var usedBaseNodes []int32
	newIndices, memberBuffer := make([]int32, base.GetSize()), make([]int32, len(baseNodes))
	for u, count := range memberCounts {
		if count > 0 {
			newIndices[u] = int32(len(usedBaseNodes))
			usedBaseNodes = append(usedBaseNodes, int32(u))
			g.members = append(g.members, memberBuffer[:0])
			memberBuffer = memberBuffer[count:]
		}
	}
	for i, u := range baseNodes {
		g.baseNodes[i] = newIndices[u]
		g.members[newIndices[u]] = append(g.members[newIndices[u]], int32(i))
	}
	g.base = InduceSubgraph(base, usedBaseNodes, threads)
	g.degrees = make([]int, len(usedBaseNodes))
	var neighbours []int32
	for u := range usedBaseNodes {
		neighbours = g.base.AppendNeighbours(neighbours[:0], u)
		for _, v := range neighbours {
			g.degrees[u] += len(g.members[v])
		}
		g.edgeCount += int64(g.degrees[u]) * int64(len(g.members[u]))
	}
	g.edgeCount /= 2
	return g
}

// GetSize returns the node count.
func (g *BlowUp) GetSize() int { return len(g.baseNodes) }

// GetEdgeCount returns the number of undirected edges.
func (g *BlowUp) GetEdgeCount() int64 { return g.edgeCount }

// GetDegree returns the number of neighbours of node i.
func (g *BlowUp) GetDegree(i int) int { return g.degrees[g.baseNodes[i]] }

// HasEdge reports whether nodes i and j are adjacent.
func (g *BlowUp) HasEdge(i, j int) bool {
	return g.base.HasEdge(int(g.baseNodes[i]), int(g.baseNodes[j]))
}

// AppendNeighbours appends the neighbours of node i to dst, in increasing order.
func (g *BlowUp) AppendNeighbours(dst []int32, i int) []int32 {
	start := len(dst)
	for _, v := range g.base.AppendNeighbours(nil, int(g.baseNodes[i])) {
		dst = append(dst, g.members[v]...)
	}
	slices.Sort(dst[start:])
	return dst
}

// CopyRowBits sets dst to row i of the adjacency matrix, as a bit set. See [Graph] for the layout.
func (g *BlowUp) CopyRowBits(dst []uint64, i int) { setBits(dst, g.AppendNeighbours(nil, i)) }

// FillMatrix sets the n × n matrix dst to the adjacency matrix.
func (g *BlowUp) FillMatrix(dst linalg.Matrix) { fillFromNeighbours(dst, g) }

// MultiplyVector sets dst to A·x, where A is the adjacency matrix.
func (g *BlowUp) MultiplyVector(dst, x []float64, threads int) {
	sums, product := make([]float64, len(g.members)), make([]float64, len(g.members))
	for i, u := range g.baseNodes {
		sums[u] += x[i]
	}
	g.base.MultiplyVector(product, sums, threads)
	for i, u := range g.baseNodes {
		dst[i] = product[u]
	}
}

// BuildCore returns N^½·F·N^½, which has the same nonzero eigenvalues as the adjacency matrix Z·F·Zᵀ.
func (g *BlowUp) BuildCore() linalg.Operator {
	return linalg.NewScaledOperator(g.base, g.computeSqrtMemberCounts())
}

// LiftVector sets dst to Z·N^−½·v, which maps an eigenvector v of N^½·F·N^½ to an eigenvector of the adjacency matrix with
// the same norm.
func (g *BlowUp) LiftVector(dst, v []float64) {
	sqrtCounts := g.computeSqrtMemberCounts()
	for i, u := range g.baseNodes {
		dst[i] = v[u] / sqrtCounts[u]
	}
}

// computeSqrtMemberCounts returns the diagonal of N^½.
func (g *BlowUp) computeSqrtMemberCounts() []float64 {
	sqrtCounts := make([]float64, len(g.members))
	for u, members := range g.members {
		sqrtCounts[u] = math.Sqrt(float64(len(members)))
	}
	return sqrtCounts
}
