package positions

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/eigenlab/eigenlab/experiments/mrgg/harmonics"
	"github.com/eigenlab/eigenlab/experiments/mrgg/model"
	"github.com/eigenlab/eigenlab/harness"
	"github.com/eigenlab/eigenlab/internal/graph"
	"github.com/eigenlab/eigenlab/internal/kernel/kerneltest"
	"github.com/eigenlab/eigenlab/internal/linalg"
)

func newChainModel(n, d int, sparsity float64, envelope model.Envelope) *model.Model {
	return &model.Model{N: n, Dim: d, Sparsity: sparsity, Envelope: envelope, Latitude: model.BetaMixture()}
}

// computeErrors returns the L2 error of the envelope of fit under m, and the RMS error of its jumps against latent.
func computeErrors(m *model.Model, latent model.Latent, fit *Fit) (envelope, jumps float64) {
	result := fit.BuildEstimate(m.Sparsity, 0)
	rule := harmonics.NewQuadratureRule(m.Dim, 400, m.Envelope)
	expected := harmonics.TabulateFunction(m.Envelope.At, rule.Nodes)
	actual := harmonics.TabulateFunction(harmonics.ClipToUnitInterval(result.Envelope), rule.Nodes)
	envelope = math.Sqrt(rule.ComputeSquaredDistance(expected, actual))
	jumps = floats.Distance(result.Jumps, latent.Jumps, 2) / math.Sqrt(float64(m.N-1))
	return envelope, jumps
}

func computeStartPoints(t testing.TB, g graph.Graph, d int) linalg.Matrix {
	t.Helper()
	embedding, err := ComputeEmbedding(g, d, 1)
	if err != nil {
		t.Fatal(err)
	}
	return embedding.SelectWindowStart(d).Points
}

// The expected errors are means from an implementation in NumPy that uses a full covariance matrix for each point.
func TestErrorsMatchAnIndependentImplementation(t *testing.T) {
	const graphCount = 5
	kerneltest.RunAtEachLevel(t, func(t *testing.T) {
		for name, c := range map[string]struct {
			model           *model.Model
			envelope, jumps float64
		}{
			"step":   {newChainModel(500, 3, 1, model.Threshold(0)), 0.032, 0.0095},
			"sine":   {newChainModel(500, 4, 1, model.Sine()), 0.0053, 0.069},
			"bump":   {newChainModel(500, 3, 1, model.NewBumpEnvelope()), 0.0070, 0.073},
			"narrow": {newChainModel(500, 3, 1, model.Threshold(0.9)), 0.039, 0.048},
			"sparse": {newChainModel(500, 3, 0.0772, model.Threshold(0)), 0.158, 0.194},
		} {
			var envelope, jumps float64
			for i := range graphCount {
				g, latent := c.model.Sample(harness.NewSeed(name).At(i), 1)
				fit := RefinePoints(g, computeStartPoints(t, g, c.model.Dim), 1)
				envelopeError, jumpError := computeErrors(c.model, latent, fit)
				envelope += envelopeError / graphCount
				jumps += jumpError / graphCount
			}
			// The standard error of a mean over five graphs is about 10%.
			if !(envelope < 1.3*c.envelope && jumps < 1.15*c.jumps) {
				t.Errorf("%s: envelope error %.4f and jump error %.4f, expected about %v and %v",
					name, envelope, jumps, c.envelope, c.jumps)
			}
		}
	})
}

func TestVariancePredictsJumpError(t *testing.T) {
	m := newChainModel(900, 3, 1, model.Sine())
	g, latent := m.Sample(harness.NewSeed("variance"), 1)
	fit := RefinePoints(g, computeStartPoints(t, g, 3), 1)
	_, jumps := computeErrors(m, latent, fit)
	expected := math.Sqrt(2 * fit.Variance * 0.7) // E(1 − r²) = 0.7
	if math.Abs(jumps/expected-1) > 0.15 {
		t.Errorf("jump error %v, expected %v from Fit.Variance", jumps, expected)
	}
}

func TestRecomputedCorrectionsMatchStoredAccuracy(t *testing.T) {
	envelopes := map[string]model.Envelope{"linear": model.Linear(), "bump": model.NewBumpEnvelope(), "step": model.Threshold(0)}
	for name, envelope := range envelopes {
		m := newChainModel(601, 3, 1, envelope)
		g, latent := m.Sample(harness.NewSeed(name), 1)
		start := computeStartPoints(t, g, 3)
		storedEnvelope, storedJumps := computeErrors(m, latent, refinePoints(g, start, m.N, 1))
		envelope, jumps := computeErrors(m, latent, refinePoints(g, start, 0, 1))
		if !(envelope < 1.1*storedEnvelope && jumps < 1.1*storedJumps) {
			t.Errorf("%s: envelope and jump errors %v and %v with recomputed corrections, %v and %v with stored ones",
				name, envelope, jumps, storedEnvelope, storedJumps)
		}
	}
}

func TestSampledNonEdgesGiveTheCountsOfAllPairs(t *testing.T) {
	m := newChainModel(3001, 3, 0.01, model.Linear())
	g, latent := m.Sample(harness.NewSeed("counts"), 1)
	for _, tileWidth := range []int{m.N, 1400, 300} {
		p := newPairScanner(g, 3, tileWidth, 2)
		counts := p.countPairs(nil, p.newIterate(gatherRows(linalg.Matrix(latent.Points), p.rowToNode)), 1)
		pairCount, edgeCount := counts.ComputeTotals()
		if math.Abs(pairCount/model.CountPairs(m.N)-1) > 1e-9 || math.Abs(edgeCount/float64(g.GetEdgeCount())-1) > 1e-9 {
			t.Errorf("%d tiles: %v pairs and %v edges, expected %v and %v",
				p.tileCount, pairCount, edgeCount, model.CountPairs(m.N), g.GetEdgeCount())
		}
		if explained := ComputeExplainedVariance(counts); math.Abs(explained-1.0/3) > 0.02 { // the variance of 1 + t
			t.Errorf("%d tiles: explained variance %v, expected 1/3", p.tileCount, explained)
		}
	}
}

func TestFitIsIndependentOfThreadCount(t *testing.T) {
	for name, c := range map[string]struct {
		model          *model.Model
		maxStoredNodes int
	}{
		"stored":     {newChainModel(333, 4, 1, model.Threshold(0.2)), MaxStoredCorrectionNodes},
		"recomputed": {newChainModel(333, 4, 1, model.Threshold(0.2)), 0},
		"sampled":    {newChainModel(2500, 3, 0.01, model.Threshold(0)), 0},
	} {
		g, _ := c.model.Sample(harness.NewSeed(name), 1)
		start := computeStartPoints(t, g, c.model.Dim)
		serial := refinePoints(g, start, c.maxStoredNodes, 1)
		concurrent := refinePoints(g, start, c.maxStoredNodes, 3)
		if !slices.Equal(serial.Points.Data, concurrent.Points.Data) || serial.Curve != concurrent.Curve {
			t.Errorf("%s: the fits with 1 and 3 threads differ", name)
		}
	}
}

func TestLatitudeConcentratesOnJumps(t *testing.T) {
	rng := harness.NewSeed("latitude").Rand()
	for name, c := range map[string]struct {
		draw      func() float64
		low, high float64 // an interval that contains nearly all of the probability mass
	}{
		"equal":    {func() float64 { return 0.3 }, 0.299, 0.301},
		"all at 1": {func() float64 { return 1 + 1e-15 }, 0.999, 1},
		"narrow":   {func() float64 { return 1 - 0.002*rng.Float64() }, 0.9975, 1},
		"peaked":   {func() float64 { return model.Beta(5, 1).DrawJump(rng) }, -0.5, 1},
	} {
		jumps := make([]float64, 2000)
		for i := range jumps {
			jumps[i] = c.draw()
		}
		const cellCount = 2_000_000
		density := EstimateLatitude(jumps)
		var mass, intervalMass float64
		for cell := range cellCount {
			r := (float64(cell)+0.5)*2/cellCount - 1
			mass += density(r) * 2 / cellCount
			if c.low <= r && r <= c.high {
				intervalMass += density(r) * 2 / cellCount
			}
		}
		if math.Abs(mass-1) > 0.01 || intervalMass < 0.98 {
			t.Errorf("%s: total mass %v and mass %v in [%v, %v], expected about 1 for both",
				name, mass, intervalMass, c.low, c.high)
		}
		if name == "peaked" && math.Abs(density(1)-2.5) > 0.4 {
			t.Errorf("the density at 1 is %v, expected 2.5", density(1))
		}
	}
}

func BenchmarkNewFit(b *testing.B) {
	for name, m := range map[string]*model.Model{
		"sine-1500":    newChainModel(1500, 3, 1, model.Sine()),
		"step-1500":    newChainModel(1500, 3, 1, model.Threshold(0)),
		"sparse-20000": newChainModel(20_000, 3, 0.005, model.Threshold(0)),
	} {
		b.Run(name, func(b *testing.B) {
			g, _ := m.Sample(harness.NewSeed(name), 1)
			for b.Loop() {
				if _, err := NewFit(g, m.Dim, 1); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
