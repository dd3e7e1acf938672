package mrgg

import (
	"math"

	"github.com/eigenlab/eigenlab/experiments/mrgg/model"
)

const (
	maxFullyScoredNodes = 512
	maxScoredRows       = 1024
	scoredColumnsPerRow = 128
	// minSampledEdges is the expected number of edges among the sampled pairs below which edges are scored separately.
	minSampledEdges = 4096
)

// chooseScoredEntries returns the number of evenly spaced rows on which probability_rmse is computed for n nodes, and
// the number of consecutive entries in each row. The limits keep the metric cheaper than the estimators that it scores.
func chooseScoredEntries(n int) (rowCount, columnCount int) {
	if n <= maxFullyScoredNodes {
		return n, n
	}
	return min(n, maxScoredRows), scoredColumnsPerRow
}

// scoreProbabilities computes the metric probability_rmse. If edges are rare, they can carry most of the error and yet be
// absent from the sampled pairs, so the mean is then stratified into edges and other pairs.
func scoreProbabilities(s *scoringContext) {
	fill := s.estimate.NewEdgeProbabilityFunc(s.observation.Sparsity)
	if fill == nil {
		return
	}
	m := s.truth.Model
	computeSquaredError := func(p float64, i, j int) float64 {
		difference := p/m.Sparsity - m.Envelope.At(model.ComputeCosine(s.truth.Points, i, j))
		return difference * difference
	}
	rowCount, columnCount := chooseScoredEntries(m.N)
	buffer := make([]float64, columnCount)
	firstColumns := make(map[int]int, rowCount) // by sampled row
	var sum, pairCount float64
	for r := range rowCount {
		// The golden-ratio sequence distributes the rows' column ranges evenly over the matrix.
		_, offsetFraction := math.Modf(float64(r) * math.Phi)
		i := (2*r + 1) * m.N / (2 * rowCount)
		from := int(offsetFraction * float64(m.N-columnCount+1))
		firstColumns[i] = from
		row := buffer
		if columnCount == m.N {
			row = buffer[:i]
		}
		fill(row, i, from)
		for k, p := range row {
			if j := from + k; j != i {
				sum += computeSquaredError(p, i, j)
				pairCount++
			}
		}
	}
	edgeCount := int(s.observation.Graph.GetEdgeCount())
	density := float64(edgeCount) / (float64(m.N) * float64(m.N-1) / 2)
	if columnCount == m.N || edgeCount == 0 || density*pairCount >= minSampledEdges {
		s.setValue(math.Sqrt(sum / pairCount))
		return
	}

	scorePair := func(i, j int) float64 {
		fill(buffer[:1], i, j)
		return computeSquaredError(buffer[0], i, j)
	}
	stride := 1 + edgeCount/(maxScoredRows*scoredColumnsPerRow)
	var edgeSum, scoredEdgeCount float64
	edgeIndex := 0
	for i, j := range model.IterateEdges(s.observation.Graph) {
		if edgeIndex%stride == 0 {
			edgeSum += scorePair(i, j)
			scoredEdgeCount++
		}
		edgeIndex++
		for _, pair := range [][2]int{{i, j}, {j, i}} {
			if from, isSampled := firstColumns[pair[0]]; isSampled && from <= pair[1] && pair[1] < from+columnCount {
				sum -= scorePair(pair[0], pair[1])
				pairCount--
			}
		}
	}
	s.setValue(math.Sqrt(density*edgeSum/scoredEdgeCount + (1-density)*max(sum, 0)/pairCount))
}
