package holdout

import (
	"math"
	"testing"

	"github.com/eigenlab/eigenlab/experiments/mrgg/model"
	"github.com/eigenlab/eigenlab/harness"
	"github.com/eigenlab/eigenlab/internal/graph"
)

func sampleGraph(n int, sparsity float64, envelope model.Envelope) (model.Graph, model.Latent) {
	m := &model.Model{N: n, Dim: 3, Sparsity: sparsity, Envelope: envelope, Latitude: model.NewIndependentLatitude(3)}
	return m.Sample(harness.NewSeed("holdout"), 1)
}

func TestTenFoldsHoldOutEveryPairOnce(t *testing.T) {
	for _, sparsity := range []float64{1, 0.01} {
		g, _ := sampleGraph(301, sparsity, model.Linear())
		heldOutCounts := map[graph.Edge]int{}
		for fold := range 10 {
			s := NewFold(g, DefaultFraction, fold, harness.NewSeed("folds"), 2)
			if s.Training.GetEdgeCount()+int64(len(s.Edges)) != g.GetEdgeCount() {
				t.Fatalf("%d training edges and %d held-out edges, expected %d in total",
					s.Training.GetEdgeCount(), len(s.Edges), g.GetEdgeCount())
			}
			for k, pair := range append(s.Edges, s.NonEdges...) {
				i, j := int(pair[0]), int(pair[1])
				isListedAsEdge := k < len(s.Edges)
				if i >= j || s.Training.HasEdge(i, j) || g.HasEdge(i, j) != isListedAsEdge {
					t.Fatalf("held-out pair %v is not increasing, is a training edge, or is in the wrong list", pair)
				}
				heldOutCounts[pair]++
			}
		}
		for pair, count := range heldOutCounts {
			if count != 1 {
				t.Fatalf("pair %v is held out %d times, expected once", pair, count)
			}
		}
		if float64(len(heldOutCounts)) != model.CountPairs(301) {
			t.Errorf("%d pairs are held out, expected %v", len(heldOutCounts), model.CountPairs(301))
		}
	}
}

// For p = (1 + t)/2 with uniform t, the mean entropy is ½ and the AUC is 5/6. In the larger graph, only a sample of
// the held-out pairs is scored.
func TestScoresOfTheTrueProbabilities(t *testing.T) {
	for _, n := range []int{1000, 3500} {
		g, latent := sampleGraph(n, 1, model.Linear())
		s := NewSplit(g, DefaultFraction, harness.NewSeed("scores"), 1)
		truth := s.ScorePredictions(func(i, j int) float64 { return 0.9 * (1 + model.ComputeCosine(latent.Points, i, j)) / 2 })
		constant := s.ScorePredictions(func(_, _ int) float64 { return 0.45 })
		gain, se := s.ComputeLogLossGain(truth, constant)
		if math.Abs(truth.LogLoss-0.5) > 0.01 || math.Abs(truth.AUC-5.0/6) > 0.01 {
			t.Errorf("n = %d: log loss %v and AUC %v, expected 1/2 and 5/6", n, truth.LogLoss, truth.AUC)
		}
		if math.Abs(gain-(math.Ln2-0.5)) > 4*se || se > 0.003 {
			t.Errorf("n = %d: gain %v ± %v, expected ln 2 − 1/2 with a standard error of at most 0.003", n, gain, se)
		}
		if constant.AUC != 0.5 || constant.Z != 0 {
			t.Errorf("a constant prediction has AUC %v and Z %v, expected 0.5 and 0", constant.AUC, constant.Z)
		}
	}
}

func TestZHasUnitVarianceForRandomPredictionsWithTies(t *testing.T) {
	const trialCount = 400
	g, _ := sampleGraph(60, 1, model.NewConstantEnvelope(0.3))
	s := NewSplit(g, 0.3, harness.NewSeed("z"), 1)
	rng := harness.NewSeed("noise").Rand()
	meanSquare := 0.0
	for range trialCount {
		meanSquare += math.Pow(s.ScorePredictions(func(_, _ int) float64 { return float64(rng.IntN(3)) / 4 }).Z, 2) / trialCount
	}
	if math.Abs(meanSquare-1) > 4*math.Sqrt(2.0/trialCount) {
		t.Errorf("the mean of Z² is %v, expected 1", meanSquare)
	}
}
