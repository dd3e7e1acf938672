package model

import (
	"math"
	"math/bits"
	"slices"

	"github.com/eigenlab/eigenlab/experiments/mrgg/harmonics"
	"github.com/eigenlab/eigenlab/harness"
	"github.com/eigenlab/eigenlab/internal/graph"
	"github.com/eigenlab/eigenlab/internal/parallel"
)

const (
	// binCount is the number of equal subintervals of [−1, 1] on which the edge probability is bounded.
	binCount = 2048
	// geometricSkipThreshold is the edge probability below which skipping from one candidate pair to the next, at about
	// 30 ns for each, is faster than visiting all pairs.
	geometricSkipThreshold = 1.0 / 64
	// rowsPerTask is the number of rows of a sparse graph in one parallel task.
	rowsPerTask = 512
	// boundMarginFraction is the fraction of a bin's probability range by which each of its bounds is widened, to cover
	// an extremum between two sample points.
	boundMarginFraction = 1.0 / 8
	// candidateBatchSize is the number of candidate pairs whose inner products are computed together.
	candidateBatchSize = 64
)

// edgeSampler draws the edges of graphs with one envelope p and one sparsity factor ζ. It bounds ζ·p on narrow bins of
// inner products, which decides almost every pair, and evaluates p only for the remaining pairs. The distribution of
// the graph is exact unless p has a peak narrower than 5e-4 that contains no break.
type edgeSampler struct {
	envelope                 func(float64) float64
	sparsity                 float64
	lowerBounds, upperBounds [binCount]float64 // bounds on ζ·p in each bin, extended by half a bin at both ends
	maxProbability           float64           // the maximum of upperBounds
	density                  float64           // the expected edge density E ζ·p
	quantized                *quantizedBounds
}

// newEdgeSampler returns a sampler for points of S^{d−1} whose edge probability is sparsity·envelope, clamped to [0, 1].
func newEdgeSampler(d int, envelope Envelope, sparsity float64) *edgeSampler {
	s := &edgeSampler{envelope: envelope.At, sparsity: sparsity}
	samples := harmonics.TabulateFunction(s.computeEdgeProbability, harmonics.NewUniformGrid(2*binCount+1))
	for bin := range binCount {
		binSamples := samples[max(2*bin-1, 0):min(2*bin+4, len(samples))]
		s.lowerBounds[bin], s.upperBounds[bin] = slices.Min(binSamples), slices.Max(binSamples)
	}
	for _, t := range listPointsNearBreaks(envelope) {
		p := s.computeEdgeProbability(t)
		for bin := max(computeBinIndex(t)-1, 0); bin <= min(computeBinIndex(t)+1, binCount-1); bin++ {
			s.lowerBounds[bin], s.upperBounds[bin] = min(s.lowerBounds[bin], p), max(s.upperBounds[bin], p)
		}
	}
	for bin := range binCount {
		margin := (s.upperBounds[bin] - s.lowerBounds[bin]) * boundMarginFraction
		s.lowerBounds[bin], s.upperBounds[bin] = max(s.lowerBounds[bin]-margin, 0), min(s.upperBounds[bin]+margin, 1)
	}
	s.maxProbability = slices.Max(s.upperBounds[:])
	s.density = harmonics.Coefficients(d, 0, Envelope{At: s.computeEdgeProbability, Breaks: envelope.Breaks})[0]
	s.quantized = newQuantizedBounds(s)
	return s
}

// computeEdgeProbability returns ζ·p(t), clamped to [0, 1].
func (s *edgeSampler) computeEdgeProbability(t float64) float64 {
	return min(max(s.sparsity*s.envelope(t), 0), 1)
}

// computeBinIndex returns the index of the bin that contains t, which must be in [−1, 1].
func computeBinIndex(t float64) int { return min(int((t+1)*(binCount/2)), binCount-1) }

// sampleGraph draws the edges between points, whose rows must be unit vectors. The graph depends only on seed and
// points, and not on threads. If ζ·p is small everywhere, time and memory are proportional to the edge count.
func (s *edgeSampler) sampleGraph(seed harness.Seed, points Points, threads int) Graph {
	n := points.RowCount
	if s.maxProbability < geometricSkipThreshold {
		return buildGraphFromRows(n, threads, func(_ int, edges []graph.Edge, i int) []graph.Edge {
			return s.appendRowByGeometricSkips(edges, seed, points, i)
		})
	}
	rows := s.newRowSampler(seed, points, threads)
	if graph.ShouldUseBits(n, int64(s.density*CountPairs(n))) {
		return graph.NewBits(n, threads, rows.fillRows)
	}
	scratch := make([][]uint64, max(threads, 1))
	return buildGraphFromRows(n, threads, func(worker int, edges []graph.Edge, i int) []graph.Edge {
		if scratch[worker] == nil {
			scratch[worker] = make([]uint64, graph.CountWords(n))
		}
		rows.fillRows(worker, i, scratch[worker:worker+1])
		for w := i / 64; w < graph.CountWords(n); w++ {
			for word := scratch[worker][w]; word != 0; word &= word - 1 {
				if j := 64*w + bits.TrailingZeros64(word); i < j && j < n {
					edges = append(edges, graph.Edge{int32(i), int32(j)})
				}
			}
		}
		return edges
	})
}

// buildGraphFromRows builds a graph with n nodes in parallel. appendRow must append the edges (i, j) with j > i.
func buildGraphFromRows(n, threads int, appendRow func(worker int, edges []graph.Edge, i int) []graph.Edge) Graph {
	lists := make([][]graph.Edge, (n+rowsPerTask-1)/rowsPerTask)
	scratch := make([][]graph.Edge, max(threads, 1))
	parallel.RunTasks(threads, len(lists), func(worker, task int) {
		edges := scratch[worker][:0]
		for i := task * rowsPerTask; i < min((task+1)*rowsPerTask, n); i++ {
			edges = appendRow(worker, edges, i)
		}
		scratch[worker] = edges
		lists[task] = slices.Clone(edges)
	})
	return graph.NewFromEdges(n, threads, lists...)
}

// appendRowByGeometricSkips appends the edges (i, j) with j > i to edges. It selects each j as a candidate with
// probability maxProbability, by geometrically distributed skips, and then accepts a candidate with probability
// ζ·p/maxProbability (thinning).
func (s *edgeSampler) appendRowByGeometricSkips(edges []graph.Edge, seed harness.Seed, points Points, i int) []graph.Edge {
	if s.maxProbability == 0 {
		return edges
	}
	rng := seed.At(i).Rand()
	meanSkip := -1 / math.Log1p(-s.maxProbability)
	start := len(edges)
	for j := float64(i); ; {
		j += 1 + math.Floor(rng.ExpFloat64()*meanSkip)
		if j >= float64(points.RowCount) {
			break
		}
		edges = append(edges, graph.Edge{int32(i), int32(j)})
	}
	acceptedEnd := start
	x := points.GetRow(i)
	for batch := range slices.Chunk(edges[start:], candidateBatchSize) {
		// This loop has no data-dependent branch, so the cache misses on the candidates' points overlap.
		var inner [candidateBatchSize]float64
		for k, a := range x {
			for b, edge := range batch {
				inner[b] += a * points.Data[int(edge[1])*points.Stride+k]
			}
		}
		for b, edge := range batch {
			t := min(max(inner[b], -1), 1)
			u := s.maxProbability * rng.Float64()
			edges[acceptedEnd] = edge
			bin := computeBinIndex(t)
			isBelowLowerBound := u < s.lowerBounds[bin]
			if isBelowLowerBound || (u < s.upperBounds[bin] && u < s.computeEdgeProbability(t)) {
				acceptedEnd++
			}
		}
	}
	return edges[:acceptedEnd]
}

// CountPairs returns n(n−1)/2, the number of unordered pairs of n nodes.
func CountPairs(n int) float64 { return float64(n) * float64(n-1) / 2 }
