package mrgg

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/eigenlab/eigenlab/experiments/mrgg/model"
	"github.com/eigenlab/eigenlab/harness"
	"github.com/eigenlab/eigenlab/internal/graph"
	"github.com/eigenlab/eigenlab/internal/variate"
)

const (
	flipVariant = "flip"
	flipRateKey = harness.PerturbationKey + ".rate"
)

func newPerturbationParam() harness.Param {
	return harness.NewPerturbationParam(harness.Variant{
		Name: flipVariant, Doc: "Each pair of nodes changes between edge and no edge, independently.",
		Params: []harness.Param{
			{Name: "rate", Label: "flip rate", Doc: "The probability that a pair changes.", Type: harness.Number, Range: harness.Between(0, 1)},
		},
	})
}

// getFlipRate returns the rate of the perturbation flip in cell, or 0.
func getFlipRate(cell harness.Params) float64 {
	if cell.Text(harness.PerturbationKey) != flipVariant {
		return 0
	}
	return cell.Float(flipRateKey)
}

// addFlips returns the size of the graph after each pair has changed with the probability rate.
func (s problemSize) addFlips(rate float64) problemSize {
	if rate > 0 {
		s.edgeCount += rate * (model.CountPairs(s.n) - 2*s.edgeCount)
		s.core = nil
	}
	return s
}

// addFlipCost returns cost with that of flipPairs for a graph of the given size.
func (c baseCell) addFlipCost(cost harness.Cost, size problemSize) harness.Cost {
	const secondsPerEdge, bytesPerEdge = 6e-8, 32
	if c.flipRate > 0 {
		edgeCount := size.addFlips(c.flipRate).edgeCount
		cost.Seconds += secondsPerEdge * edgeCount
		cost.Bytes += bytesPerEdge * edgeCount
	}
	return cost
}

// flipPairs returns g after changing each pair with the cell's probability. The gaps between changed pairs are geometric, so the
// time is proportional to the numbers of edges and changes.
func (c baseCell) flipPairs(g model.Graph, seed harness.Seed, threadCount int) model.Graph {
	if c.flipRate == 0 {
		return g
	}
	n := g.GetSize()
	stream := variate.NewStream(seed.Derive(flipVariant))
	drawGap := func() float64 { return math.Floor(math.Log(stream.DrawPositiveUniform()) / math.Log1p(-c.flipRate)) }
	var edges []graph.Edge
	var neighbours []int32
	gap := drawGap()
	for i := range int32(n) {
		neighbours = g.AppendNeighbours(neighbours[:0], int(i))
		first, _ := slices.BinarySearch(neighbours, i+1)
		remaining := neighbours[first:]
		for next := float64(i + 1); next < float64(n); {
			changed := min(next+gap, float64(n))
			for ; len(remaining) > 0 && float64(remaining[0]) < changed; remaining = remaining[1:] {
				edges = append(edges, graph.Edge{i, remaining[0]})
			}
			switch {
			case changed == float64(n):
				gap -= changed - next
			case len(remaining) > 0 && float64(remaining[0]) == changed:
				remaining, gap = remaining[1:], drawGap()
			default:
				edges, gap = append(edges, graph.Edge{i, int32(changed)}), drawGap()
			}
			next = changed + 1
		}
	}
	return graph.NewFromEdges(n, threadCount, edges)
}

// ReplaceObservation implements [harness.Perturber]. The graph keeps its nodes, and its diagonal is ignored.
func (baseCell) ReplaceObservation(d draw, request harness.Message) (draw, error) {
	n := d.Observation.GetNodeCount()
	edges, err := decodeEdges(request, n)
	sparsity, dimension := request["sparsity"].Data, request["d"].Data
	switch {
	case err != nil:
		return d, err
	case len(sparsity) != 1 || !(sparsity[0] > 0 && sparsity[0] <= 1):
		return d, errors.New("sparsity must be one number in (0, 1]")
	case !slices.Equal(dimension, []float64{float64(d.Observation.Dim)}):
		return d, errors.New("a perturbation cannot change d")
	}
	d.Observation = &Observation{Graph: graph.NewFromEdges(n, 1, edges), Dim: d.Observation.Dim, Sparsity: sparsity[0], Loops: d.Observation.Loops}
	return d, nil
}

// decodeEdges returns the edges in the array edges of request or, if it is absent, in the array adjacency.
func decodeEdges(request harness.Message, n int) (edges []graph.Edge, err error) {
	if list, hasList := request["edges"]; hasList {
		isInvalid := func(x float64) bool { return x != math.Trunc(x) || x < 0 || x >= float64(n) }
		if len(list.Shape) != 2 || list.Shape[1] != 2 || slices.ContainsFunc(list.Data, isInvalid) {
			return nil, fmt.Errorf("edges must have two columns of node indices from 0 to %d", n-1)
		}
		for pair := range slices.Chunk(list.Data, 2) {
			edges = append(edges, graph.Edge{int32(pair[0]), int32(pair[1])})
		}
		return edges, nil
	}
	matrix := request["adjacency"]
	if !slices.Equal(matrix.Shape, []int{n, n}) {
		return nil, fmt.Errorf("adjacency has the shape %v, but must keep the shape [%d %d]", matrix.Shape, n, n)
	}
	getEntry := func(i, j int) float64 {
		if matrix.Bytes != nil {
			return float64(matrix.Bytes[i*n+j])
		}
		return matrix.Data[i*n+j]
	}
	for i := range n {
		for j := range i {
			entry := getEntry(i, j)
			if entry != getEntry(j, i) || entry != 0 && entry != 1 {
				return nil, fmt.Errorf("adjacency must be a symmetric matrix of 0 and 1, but has %v and %v at (%d, %d) and (%[4]d, %[3]d)", entry, getEntry(j, i), i, j)
			}
			if entry == 1 {
				edges = append(edges, graph.Edge{int32(i), int32(j)})
			}
		}
	}
	return edges, nil
}
