package mrgg

import (
	"math"
	"testing"

	"github.com/eigenlab/eigenlab/harness"
	"github.com/eigenlab/eigenlab/internal/graph"
)

func TestFlipChangesEveryPairAtItsRate(t *testing.T) {
	const n, rate, drawCount = 6, 0.3, 4000
	g := graph.NewFromEdges(n, 1, []graph.Edge{{0, 1}, {0, 5}, {2, 3}, {4, 5}})
	var changeCounts [n][n]float64
	for r := range drawCount {
		flipped := baseCell{flipRate: rate}.flipPairs(g, harness.NewSeed("flip").At(r), 1)
		for i := range n {
			for j := range i {
				if flipped.HasEdge(i, j) != g.HasEdge(i, j) {
					changeCounts[i][j]++
				}
			}
		}
	}
	for i := range n {
		for j := range i {
			if actual := changeCounts[i][j] / drawCount; math.Abs(actual-rate) > 4*math.Sqrt(rate*(1-rate)/drawCount) {
				t.Errorf("the pair (%d, %d) changed in a fraction %v of the draws, expected %v", i, j, actual, rate)
			}
		}
	}
}
