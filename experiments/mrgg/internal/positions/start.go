package positions

import (
	"cmp"
	"math"
	"slices"

	"github.com/eigenlab/eigenlab/experiments/mrgg/internal/positions/curve"
	"github.com/eigenlab/eigenlab/internal/linalg"
)

// maxWindowCount is the number of windows of eigenvectors that are scored: the two at the ends of the spectrum, and
// four others.
const maxWindowCount = 6

// Start is an initial estimate of the points, for [RefinePoints].
type Start struct {
	// Points has a unit row for each node.
	Points linalg.Matrix
	// ExplainedVariance is [ComputeExplainedVariance] for the inner products of Points, on a sample of the pairs.
	ExplainedVariance float64
	// Unsigned is true if the sign of each point is random.
	Unsigned bool
}

// SelectWindowStart returns the start with the largest explained variance among windows of d consecutive eigenvectors,
// with the coordinates of each node scaled to unit length. It scores the windows at both ends of the spectrum, and the
// four other windows with the largest spectral gaps.
func (e *Embedding) SelectWindowStart(d int) Start {
	lastOffset := len(e.Values) - d
	computeGap := func(offset int) float64 {
		if offset == 0 || offset == lastOffset {
			return math.MaxFloat64
		}
		return min(e.Values[offset-1]-e.Values[offset], e.Values[offset+d-1]-e.Values[offset+d])
	}
	offsets := make([]int, lastOffset+1)
	for i := range offsets {
		offsets[i] = i
	}
	slices.SortStableFunc(offsets, func(a, b int) int { return cmp.Compare(computeGap(b), computeGap(a)) })
	best := Start{ExplainedVariance: math.Inf(-1)}
	for _, offset := range offsets[:min(len(offsets), maxWindowCount)] {
		start := e.newStart(e.Vectors.SliceRows(offset, offset+d).CloneTransposed())
		if start.ExplainedVariance > best.ExplainedVariance {
			best = start
		}
	}
	return best
}

// newStart scales the rows of points to unit length in place, and returns them with their explained variance.
func (e *Embedding) newStart(points linalg.Matrix) Start {
	normalizeRows(points)
	scanner := e.scanners[points.ColumnCount]
	if scanner == nil {
		scanner = newPairScanner(e.graph, points.ColumnCount, computeMinTileWidth(e.graph), e.threads)
		e.scanners[points.ColumnCount] = scanner
	}
	counts := scanner.countStartPairs(points, startScoreSample)
	return Start{Points: points, ExplainedVariance: ComputeExplainedVariance(counts)}
}

// ComputeExplainedVariance estimates Var(p)/E(p)², where p is the edge probability in the group of a random pair of
// counts. It returns 0 if there are no edges.
func ComputeExplainedVariance(counts curve.Counts) float64 {
	pairCount, edgeCount := counts.ComputeTotals()
	if edgeCount == 0 {
		return 0
	}
	return estimateSumOfSquaredProbabilities(counts)*pairCount/(edgeCount*edgeCount) - 1
}

// estimateSumOfSquaredProbabilities returns Σ_g Edges[g]·(Edges[g] − 1)/(Pairs[g] − 1), an unbiased estimate of the sum
// of p² over the pairs of counts.
func estimateSumOfSquaredProbabilities(counts curve.Counts) float64 {
	sum := 0.0
	for g, edgeCount := range counts.Edges {
		if counts.Pairs[g] > 1 {
			sum += edgeCount * (edgeCount - 1) / (counts.Pairs[g] - 1)
		}
	}
	return sum
}
