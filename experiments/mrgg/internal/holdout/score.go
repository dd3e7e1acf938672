package holdout

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/eigenlab/eigenlab/experiments/mrgg/internal/positions/curve"
	"github.com/eigenlab/eigenlab/experiments/mrgg/model"
	"github.com/eigenlab/eigenlab/internal/graph"
)

// maxBaseRateRatio is the largest factor by which the predicted probability of an outcome can be below its base rate
// in the log loss.
const maxBaseRateRatio = 1000

// Score measures the accuracy of predictions of the held-out pairs.
type Score struct {
	// LogLoss is the mean of −log(predicted probability of the outcome), in nats per pair. That probability is clamped to
	// at least 1/1000 of the outcome's base rate, so that one wrong prediction cannot make the loss infinite.
	LogLoss float64
	// AUC is the probability that an edge is ranked above a non-edge, with ties counted as ½. It is ½ if there are no
	// held-out edges or no held-out non-edges.
	AUC float64
	// Z is the Mann–Whitney z-score: AUC − ½, divided by its standard deviation for randomly assigned edges.
	Z float64

	edgeLosses, nonEdgeLosses []float64 // the log loss of each element of Split.Edges and Split.NonEdges
}

// prediction is the predicted edge probability of one held-out pair.
type prediction struct {
	probability float64
	label       float64 // 1 for an edge, 0 for a non-edge
}

// NewPairPredictor adapts fillRow, which sets dst[k] to the probability of the pair (i, from+k), for
// [Split.ScorePredictions]. The returned function is not safe for concurrent use.
func NewPairPredictor(fillRow func(dst []float64, i, from int)) func(i, j int) float64 {
	buffer := make([]float64, 1)
	return func(i, j int) float64 {
		fillRow(buffer, i, j)
		return buffer[0]
	}
}

// ScorePredictions scores predict on the held-out pairs. predict returns the probability of the edge (i, j) in
// s.Training, which is divided by 1 − s.Fraction to obtain the probability in the full graph.
func (s *Split) ScorePredictions(predict func(i, j int) float64) Score {
	pairCount := model.CountPairs(s.Training.GetSize())
	baseRate := (float64(s.Training.GetEdgeCount()) + 0.5) / (pairCount*(1-s.Fraction) + 1)
	baseRate = min(baseRate, 1-0.5/(pairCount+1))
	minProbability := baseRate / maxBaseRateRatio
	maxProbability := 1 - (1-baseRate)/maxBaseRateRatio

	predictions := make([]prediction, 0, len(s.Edges)+len(s.NonEdges))
	scorePairs := func(pairs []graph.Edge, label float64) (losses []float64, sum float64) {
		losses = make([]float64, len(pairs))
		for k, pair := range pairs {
			p := predict(int(pair[0]), int(pair[1])) / (1 - s.Fraction)
			predictions = append(predictions, prediction{probability: p, label: label})
			losses[k] = curve.ComputeBinomialDeviance(1, label, min(max(p, minProbability), maxProbability)) / 2
			sum += losses[k]
		}
		return losses, sum
	}
	edgeLosses, edgeSum := scorePairs(s.Edges, 1)
	nonEdgeLosses, nonEdgeSum := scorePairs(s.NonEdges, 0)
	auc, z := computeMannWhitney(predictions, len(s.Edges))
	return Score{
		LogLoss:       (s.edgeWeight*edgeSum + s.nonEdgeWeight*nonEdgeSum) / s.estimateHeldOutCount(),
		AUC:           auc,
		Z:             z,
		edgeLosses:    edgeLosses,
		nonEdgeLosses: nonEdgeLosses,
	}
}

// computeMannWhitney sorts predictions, of which edgeCount are edges, and returns [Score.AUC] and [Score.Z]. Tied
// predictions have their mean rank.
func computeMannWhitney(predictions []prediction, edgeCount int) (auc, z float64) {
	compareProbabilities := func(a, b prediction) int { return cmp.Compare(a.probability, b.probability) }
	slices.SortFunc(predictions, compareProbabilities)
	var edgeRankSum, squaredRankSum float64 // the ranks are centred, so that their mean is 0
	total := float64(len(predictions))
	for from, to := 0, 0; from < len(predictions); from = to {
		tiedEdgeCount := 0.0
		for ; to < len(predictions) && compareProbabilities(predictions[to], predictions[from]) == 0; to++ {
			tiedEdgeCount += predictions[to].label
		}
		rank := (float64(from+to) - total) / 2
		edgeRankSum += tiedEdgeCount * rank
		squaredRankSum += float64(to-from) * rank * rank
	}
	comparisonCount := float64(edgeCount) * float64(len(predictions)-edgeCount)
	if comparisonCount == 0 || squaredRankSum == 0 {
		return 0.5, 0
	}
	return 0.5 + edgeRankSum/comparisonCount, edgeRankSum / math.Sqrt(comparisonCount*squaredRankSum/(total*(total-1)))
}

// ComputeLogLossGain returns b.LogLoss − a.LogLoss and the standard error of this paired difference. a and b must be
// scores on s.
func (s *Split) ComputeLogLossGain(a, b Score) (gain, standardError float64) {
	edgeNorm := s.edgeWeight * floats.Distance(a.edgeLosses, b.edgeLosses, 2)
	nonEdgeNorm := s.nonEdgeWeight * floats.Distance(a.nonEdgeLosses, b.nonEdgeLosses, 2)
	return b.LogLoss - a.LogLoss, math.Hypot(edgeNorm, nonEdgeNorm) / s.estimateHeldOutCount()
}

// estimateHeldOutCount returns the number of held-out pairs that the scored pairs represent, and at least 1.
func (s *Split) estimateHeldOutCount() float64 {
	return max(s.edgeWeight*float64(len(s.Edges))+s.nonEdgeWeight*float64(len(s.NonEdges)), 1)
}
