package spectral

import (
	"github.com/eigenlab/eigenlab/experiments/mrgg/model"
	"github.com/eigenlab/eigenlab/harness"
	"github.com/eigenlab/eigenlab/internal/graph"
	"github.com/eigenlab/eigenlab/internal/linalg"
)

// GraphSize contains the properties of a graph that determine the cost of computing its spectrum.
type GraphSize struct {
	NodeCount int        // the number of nodes
	EdgeCount float64    // the number of edges, or its expectation
	Core      *GraphSize // the size of the smaller graph that replaces this one in matrix–vector products, or nil
}

// EstimateGraphSize returns the node count and the approximate expected edge count of the graphs of m.
func EstimateGraphSize(m *model.Model) GraphSize {
	return GraphSize{NodeCount: m.N, EdgeCount: m.EstimateEdgeDensity() * model.CountPairs(m.N)}
}

// GetStoredEdgeCount returns the number of edges that are stored in memory, which are those of Core if it is set.
func (s GraphSize) GetStoredEdgeCount() float64 {
	if s.Core != nil {
		return s.Core.EdgeCount
	}
	return s.EdgeCount
}

// estimateProductSeconds estimates the time of one product of the adjacency matrix and a vector.
func (s GraphSize) estimateProductSeconds() float64 {
	const (
		secondsPerMatrixBit  = 7e-12
		secondsPerListedEdge = 2e-9
	)
	if graph.ShouldUseBits(s.NodeCount, int64(s.EdgeCount)) {
		return secondsPerMatrixBit * float64(s.NodeCount) * float64(s.NodeCount)
	}
	return secondsPerListedEdge * s.EdgeCount
}

// EstimateFullSpectrumCost estimates the cost of computing all eigenvalues and a few eigenvectors.
func (s GraphSize) EstimateFullSpectrumCost() harness.Cost {
	cost := linalg.EstimateFullEigenCost(float64(s.NodeCount))
	return harness.Cost{Seconds: cost.Seconds, Bytes: cost.Bytes}
}

// EstimateLeadingSpectrumCost estimates the cost of computing the count eigenpairs of largest magnitude.
func (s GraphSize) EstimateLeadingSpectrumCost(count int) harness.Cost {
	if s.Core != nil && count <= s.Core.NodeCount {
		return s.Core.EstimateLeadingSpectrumCost(count)
	}
	cost := linalg.EstimateLeadingEigenCost(float64(s.NodeCount), float64(count), s.estimateProductSeconds())
	return harness.Cost{Seconds: cost.Seconds, Bytes: cost.Bytes}
}

// EstimateCappedSpectrumCost estimates the worst-case cost of [Repaired] and [EstimateUSVT]: that of
// the full spectrum up to [FullSpectrumThreshold] nodes, and of [MaxLeadingCount] eigenpairs for larger graphs.
func (s GraphSize) EstimateCappedSpectrumCost() harness.Cost {
	if s.NodeCount <= FullSpectrumThreshold {
		return s.EstimateFullSpectrumCost()
	}
	return s.EstimateLeadingSpectrumCost(MaxLeadingCount)
}
