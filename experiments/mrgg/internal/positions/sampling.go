package positions

import (
	"github.com/eigenlab/eigenlab/experiments/mrgg/internal/positions/curve"
	"github.com/eigenlab/eigenlab/internal/graph"
)

const (
	// A tile has at least minColumnCount columns, and at least minColumnsPerDegree times the mean degree.
	minColumnCount      = 512
	minColumnsPerDegree = 32
	// The budget of a scan is maxColumnsPerDegree pairs for each endpoint of an edge, or basePairBudget pairs in total
	// if that is more.
	maxColumnsPerDegree = 64
	basePairBudget      = 1 << 26
	// Within the budget, sampling the non-edges increases the variance of a point by at most 1/samplingVarianceDivisor.
	samplingVarianceDivisor = 16
	// A graph is sparse if its mean degree is less than n/sparseDegreeDivisor.
	sparseDegreeDivisor = 20
)

// computeMinTileWidth returns the minimum number of columns in a tile of g, which does not depend on the envelope.
func computeMinTileWidth(g graph.Graph) int {
	return limitTileWidth(g, max(minColumnCount, minColumnsPerDegree*computeMeanDegree(g)))
}

// chooseTileWidth returns the number of columns that a tile of g requires, as estimated from counts. Sampling m of n
// non-edges increases the variance of a point by the fraction p·n/m, where p is the mean probability of the pairs that
// are edges. The result limits this fraction to 1/samplingVarianceDivisor, as far as the budget of a scan permits.
func chooseTileWidth(g graph.Graph, counts curve.Counts) int {
	n := float64(g.GetSize())
	_, edgeCount := counts.ComputeTotals()
	meanEdgeProbability := estimateSumOfSquaredProbabilities(counts) / max(edgeCount, 1)
	required := samplingVarianceDivisor * meanEdgeProbability * n
	budget := max(maxColumnsPerDegree*computeMeanDegree(g), basePairBudget/n)
	return max(computeMinTileWidth(g), limitTileWidth(g, min(required, budget)))
}

// limitTileWidth returns width, limited to n/2 if g is sparse and too large to store the corrections of all pairs. With
// two or more tiles, the corrections of the edges are stored and none are recomputed.
func limitTileWidth(g graph.Graph, width float64) int {
	n := g.GetSize()
	if n > MaxStoredCorrectionNodes && computeMeanDegree(g) < float64(n)/sparseDegreeDivisor {
		return min(int(width), n/2)
	}
	return int(width)
}

// rowSampleSize is the approximate minimum size of a sample of rows.
type rowSampleSize struct{ edgeCount, rowCount int }

var (
	startScoreSample = rowSampleSize{edgeCount: 20_000, rowCount: 64}   // for scoring a start
	tileWidthSample  = rowSampleSize{edgeCount: 40_000, rowCount: 64}   // for choosing the tile width
	iterationSample  = rowSampleSize{edgeCount: 100_000, rowCount: 512} // for every curve except the last
)

// chooseRowStride returns the largest stride at which the sampled rows have the specified size, or 1 if the graph is
// smaller than that.
func (p *pairScanner) chooseRowStride(size rowSampleSize) int {
	return max(min(int(p.graph.GetEdgeCount()/int64(size.edgeCount)), p.n/size.rowCount), 1)
}

func computeMeanDegree(g graph.Graph) float64 {
	return 2 * float64(g.GetEdgeCount()) / float64(g.GetSize())
}
