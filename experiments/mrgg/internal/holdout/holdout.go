// Package holdout splits the pairs of nodes of a graph into training pairs and held-out pairs, and scores predictions of
// the held-out pairs.
package holdout

import (
	"math"
	"math/bits"
	"slices"

	"github.com/eigenlab/eigenlab/experiments/mrgg/model"
	"github.com/eigenlab/eigenlab/harness"
	"github.com/eigenlab/eigenlab/internal/graph"
)

// DefaultFraction is the default fraction of the pairs that are held out.
const DefaultFraction = 0.1

const (
	// maxFoldCount is the number of disjoint folds of DefaultFraction.
	maxFoldCount = 1 / DefaultFraction
	// maxScoredPairs limits the expected number of held-out edges that are scored, and likewise that of non-edges.
	maxScoredPairs = 200_000
)

// Split is a graph in which each pair is held out independently with probability Fraction.
type Split struct {
	// Training is the graph without its held-out edges, so its edge probabilities are lower by the factor 1 − Fraction.
	Training model.Graph
	Fraction float64
	// Edges and NonEdges are the held-out pairs that are scored. In a large graph they are random samples.
	Edges, NonEdges []graph.Edge

	// edgeWeight and nonEdgeWeight are the numbers of held-out pairs that one element of Edges and of NonEdges represents.
	edgeWeight, nonEdgeWeight float64
}

// NewSplit holds out each pair of g with probability fraction, which must be between 0 and 1.
func NewSplit(g model.Graph, fraction float64, seed harness.Seed, threads int) *Split {
	return NewFold(g, fraction, 0, seed, threads)
}

// ComputeFoldCount returns the number of folds of [DefaultFraction] that are expected to hold out at least
// minHeldOutCount edges and minHeldOutCount non-edges of g. The result is at most 10.
func ComputeFoldCount(g model.Graph, minHeldOutCount float64) int {
	minorityCount := min(float64(g.GetEdgeCount()), model.CountPairs(g.GetSize())-float64(g.GetEdgeCount()))
	return int(min(math.Ceil(minHeldOutCount/DefaultFraction/minorityCount), maxFoldCount))
}

// NewFold is [NewSplit] for one fold of a cross-validation. For the same seed and fraction, the folds with
// 0 ≤ fold < 1/fraction hold out disjoint sets of pairs.
func NewFold(g model.Graph, fraction float64, fold int, seed harness.Seed, threads int) *Split {
	n := g.GetSize()
	offset := uint64(float64(fold)*fraction*(1<<53)) << 11
	// hashPair maps a pair with i < j to a uniform number in [0, 1), shifted by fold·fraction modulo 1. The pair is held
	// out if this number is less than fraction.
	hashPair := func(i, j int) float64 { return float64((seed.At(i*n + j)[0]-offset)>>11) / (1 << 53) }
	scoredFraction := min(fraction, maxScoredPairs/float64(max(g.GetEdgeCount(), 1)))
	s := &Split{Fraction: fraction, edgeWeight: fraction / scoredFraction}

	var (
		trainingEdges []graph.Edge // only if !isDense
		neighbors     []int32
		isDense       = graph.ShouldUseBits(n, g.GetEdgeCount())
	)
	for i := range n {
		neighbors = g.AppendNeighbours(neighbors[:0], i)
		upperStart, _ := slices.BinarySearch(neighbors, int32(i))
		for _, j := range neighbors[upperStart:] {
			u := hashPair(i, int(j))
			if u < scoredFraction {
				s.Edges = append(s.Edges, graph.Edge{int32(i), j})
			} else if u >= fraction && !isDense {
				trainingEdges = append(trainingEdges, graph.Edge{int32(i), j})
			}
		}
	}
	if isDense {
		s.Training = graph.NewBits(n, threads, func(_, firstRow int, rows [][]uint64) {
			for r, row := range rows {
				g.CopyRowBits(row, firstRow+r)
				for w := firstRow / 64; w < len(row); w++ {
					for word := row[w]; word != 0; word &= word - 1 {
						if hashPair(firstRow+r, 64*w+bits.TrailingZeros64(word)) < fraction {
							row[w] &^= word & -word
						}
					}
				}
			}
		})
	} else {
		s.Training = graph.NewFromEdges(n, threads, trainingEdges)
	}

	// Skipping a geometric number of pairs visits each pair with probability samplingRate, in time proportional to the
	// number of pairs that are visited.
	samplingRate := min(1, maxScoredPairs/(fraction*max(model.CountPairs(n), 1)))
	s.nonEdgeWeight = 1 / samplingRate
	rng := seed.Derive("others").Rand()
	exponentialRate := -math.Log1p(-samplingRate)
	for i, j := 0, 0; i < n-1; {
		j += 1 + int(rng.ExpFloat64()/exponentialRate)
		for j >= n && i < n-1 { // continue in the next row of the upper triangle
			j -= n - i - 2
			i++
		}
		if i < n-1 && hashPair(i, j) < fraction && !g.HasEdge(i, j) {
			s.NonEdges = append(s.NonEdges, graph.Edge{int32(i), int32(j)})
		}
	}
	return s
}
