package markov

import (
	"math"
	"testing"

	"github.com/eigenlab/eigenlab/experiments/mrgg/model"
	"github.com/eigenlab/eigenlab/harness"
	"github.com/eigenlab/eigenlab/internal/linalg"
)

func TestLinksMatchASimulatedNextNode(t *testing.T) {
	const drawCount = 40_000
	for _, d := range []int{3, 6} {
		rng := harness.NewSeed("links").Rand()
		latitude := model.Beta(5, 1)
		envelope := model.Threshold(0.3)
		points, _ := latitude.SampleChain(rng, 8, d)
		links := ComputeLinkProbabilities(d, envelope, 0.5, latitude.ComputeMarkovEigenvalues(d, ComputeMaxDegree(d)), points)
		last := points.GetRow(7)
		simulated := make([]float64, 8)
		next := make([]float64, d)
		for range drawCount {
			for k := range next {
				next[k] = rng.NormFloat64()
			}
			linalg.Axpy(-model.ComputeInnerProduct(next, last), last, next)
			r := latitude.DrawJump(rng)
			linalg.ScaleVector(math.Sqrt(1-r*r)/linalg.ComputeNorm(next), next)
			linalg.Axpy(r, last, next)
			for i := range simulated {
				simulated[i] += 0.5 * envelope.At(model.ComputeInnerProduct(next, points.GetRow(i))) / drawCount
			}
		}
		for i, expected := range simulated {
			if math.Abs(links[i]-expected) > 0.005 { // four standard errors
				t.Errorf("d = %d: node %d has link probability %v, expected %v", d, i, links[i], expected)
			}
		}
	}
}

// computeRejectionRate returns the fraction of sampleCount samples from draw for which the p-value is at most 0.05.
func computeRejectionRate(sampleCount int, draw func(seed harness.Seed) model.Points) float64 {
	rejected := 0.0
	for i := range sampleCount {
		seed := harness.NewSeed("test").At(i)
		points := draw(seed)
		if ComputePValue(points.ColumnCount, points, 199, seed.Derive("orders")) <= 0.05 {
			rejected++
		}
	}
	return rejected / float64(sampleCount)
}

// The points are concentrated near one pole and are not unit vectors, like inaccurate estimates.
func TestSignificanceLevelForExchangeablePoints(t *testing.T) {
	rejectionRate := computeRejectionRate(600, func(seed harness.Seed) model.Points {
		points, _ := model.NewIndependentLatitude(4).SampleChain(seed.Rand(), 40, 4)
		for i := range points.RowCount {
			points.GetRow(i)[0] = 0.5 + points.GetRow(i)[0]/2
		}
		return points
	})
	if rejectionRate < 0.02 || rejectionRate > 0.085 {
		t.Errorf("the rejection rate for independent points is %v, expected from 0.02 to 0.085", rejectionRate)
	}
}

func TestIndependenceIsRejectedForEquation10(t *testing.T) {
	rejectionRate := computeRejectionRate(20, func(seed harness.Seed) model.Points {
		points, _ := model.BetaMixture().SampleChain(seed.Rand(), 300, 3)
		return points
	})
	if rejectionRate < 0.9 {
		t.Errorf("the rejection rate for Markov chains is %v, expected at least 0.9", rejectionRate)
	}
	if p := ComputePValue(3, model.NewPoints(50, 3), 199, harness.Seed{}); p != 1 {
		t.Errorf("the p-value for identical points is %v, expected 1", p)
	}
}
