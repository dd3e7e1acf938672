package fit_test

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/eigenlab/eigenlab/experiments/mrgg/estimate"
	"github.com/eigenlab/eigenlab/experiments/mrgg/fit"
	"github.com/eigenlab/eigenlab/experiments/mrgg/internal/positions"
	"github.com/eigenlab/eigenlab/experiments/mrgg/model"
	"github.com/eigenlab/eigenlab/harness"
	"github.com/eigenlab/eigenlab/internal/graph"
)

func Example() {
	truth := &model.Model{N: 400, Dim: 3, Sparsity: 1, Envelope: model.Sine(), Latitude: model.Beta(5, 1)}
	g, _ := truth.Sample(harness.NewSeed("example"), 1)

	result, err := fit.Run(g, fit.Options{Bootstrap: new(10)})
	if err != nil {
		panic(err)
	}
	fmt.Println(result.Outcome[0], "d =", result.Dimension)
	// Output: The model describes this graph. d = 3
}

// Fit a graph that is built from an edge list. Here two random directions are adjacent if their angle is acute.
func ExampleRun() {
	rng := harness.NewSeed("example").Rand()
	points := make([][3]float64, 200)
	var edges [][2]int32
	for i := range points {
		points[i] = [3]float64{rng.NormFloat64(), rng.NormFloat64(), rng.NormFloat64()}
		for j := range i {
			if model.ComputeInnerProduct(points[i][:], points[j][:]) > 0 {
				edges = append(edges, [2]int32{int32(i), int32(j)})
			}
		}
	}
	g, err := model.NewGraph(len(points), edges)
	if err != nil {
		panic(err)
	}
	result, err := fit.Run(g, fit.Options{Dim: 3, Bootstrap: new(0)})
	if err != nil {
		panic(err)
	}
	fmt.Println("geometry found:", result.GeometryFound)
	// Output: geometry found: true
}

func TestRunRejectsNegativeBootstrap(t *testing.T) {
	if _, err := fit.Run(graph.NewFromEdges(9, 1), fit.Options{Bootstrap: new(-1)}); err == nil {
		t.Error("Bootstrap = -1 is accepted, expected an error")
	}
}

func runFit(t *testing.T, g model.Graph, options fit.Options) *fit.Result {
	t.Helper()
	result, err := fit.Run(g, options)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := json.Marshal(result); err != nil { // fails if a field is NaN or infinite
		t.Fatal(err)
	}
	return result
}

// sampleGraph returns a graph with n nodes, in which each pair with i > j is an edge with probability p(i, j).
func sampleGraph(n int, p func(i, j int) float64) model.Graph {
	var edges []graph.Edge
	rng := harness.NewSeed("random").Rand()
	for i := range n {
		for j := range i {
			if rng.Float64() < p(i, j) {
				edges = append(edges, graph.Edge{int32(i), int32(j)})
			}
		}
	}
	return graph.NewFromEdges(n, 1, edges)
}

func TestBandsCoverTheTruth(t *testing.T) {
	const graphCount = 8
	m := &model.Model{N: 300, Dim: 3, Sparsity: 1, Envelope: model.NewBumpEnvelope(), Latitude: model.Beta(3, 2)}
	computeCoverage := func(x []float64, band fit.Band, truth func(float64) float64) (fraction float64) {
		for k := range band.Low {
			y := truth(x[k])
			if band.Low[k] <= y && y <= band.High[k] {
				fraction += 1 / float64(graphCount*len(x))
			}
		}
		return fraction
	}
	var envelope, latitude float64
	for i := range graphCount {
		g, _ := m.Sample(harness.NewSeed("bands").At(i), 1)
		r := runFit(t, g, fit.Options{Dim: 3, Bootstrap: new(12), Threads: 2})
		envelope += computeCoverage(r.Envelope.T, r.Envelope.Band, m.Envelope.At)
		latitude += computeCoverage(r.Latitude.R, r.Latitude.Band, m.Latitude.Density.At)
		if r.Verdict != fit.Fits {
			t.Fatalf("graph %d: outcome %v, expected the verdict %s", i, r.Outcome, fit.Fits)
		}
		bandWidth := r.Envelope.High[200] - r.Envelope.Low[200] // at t = 0
		if bandWidth > 0.06 {
			t.Fatalf("graph %d: the band has width %v at t = 0, expected at most 0.06", i, bandWidth)
		}
	}
	if envelope < 0.8 || latitude < 0.8 {
		t.Errorf("the bands cover %.2f of the envelope and %.2f of the latitude, expected at least 0.8",
			envelope, latitude)
	}
}

func TestNonGeometricGraphsGetNoConfidenceBand(t *testing.T) {
	newBlockModel := func(group func(i int) int, inside, across float64) func(i, j int) float64 {
		return func(i, j int) float64 {
			if group(i) == group(j) {
				return inside
			}
			return across
		}
	}
	fiveBlocks := newBlockModel(func(i int) int { return i * i / 7 % 5 }, 0.6, 0.05)
	chungLu := func(i, j int) float64 { return 3 / math.Sqrt(float64((i+3)*(j+3))) }
	for name, c := range map[string]struct {
		graph    model.Graph
		expected fit.Verdict
	}{
		"no nodes":       {graph.NewFromEdges(0, 1), fit.NoGeometry},
		"one node":       {graph.NewFromEdges(1, 1), fit.NoGeometry},
		"one edge":       {graph.NewFromEdges(9, 1, []graph.Edge{{2, 5}}), fit.NoGeometry},
		"triangle":       {sampleGraph(3, func(_, _ int) float64 { return 1 }), fit.NoGeometry},
		"empty":          {graph.NewFromEdges(50, 1), fit.NoGeometry},
		"complete":       {sampleGraph(50, func(_, _ int) float64 { return 1 }), fit.NoGeometry},
		"Erdős–Rényi":    {sampleGraph(200, func(_, _ int) float64 { return 0.2 }), fit.NoGeometry},
		"star":           {sampleGraph(100, func(_, j int) float64 { return float64(1 - min(j, 1)) }), fit.Misfit},
		"uneven degrees": {sampleGraph(300, chungLu), fit.Misfit},
		"five blocks":    {sampleGraph(300, fiveBlocks), fit.Misfit},
		"three cliques":  {sampleGraph(90, newBlockModel(func(i int) int { return i / 30 }, 1, 0)), fit.Misfit},
	} {
		r := runFit(t, c.graph, fit.Options{})
		if r.Verdict != c.expected {
			t.Errorf("%s: outcome %v, expected the verdict %s", name, r.Outcome, c.expected)
		}
		if r.Envelope.Low != nil || len(r.Warnings) == 0 {
			t.Errorf("%s: lower band %v and warnings %v, expected no band and a warning", name, r.Envelope.Low, r.Warnings)
		}
		if len(r.Links) != c.graph.GetSize() {
			t.Errorf("%s: %d link probabilities, expected %d", name, len(r.Links), c.graph.GetSize())
		}
		if name == "uneven degrees" && r.GeometryFound {
			t.Error("GeometryFound is true for a Chung–Lu graph, expected false")
		}
	}
}

func TestLargeGraphIsTruncatedToLatestNodes(t *testing.T) {
	m := &model.Model{N: 600, Dim: 3, Sparsity: 1, Envelope: model.Threshold(0), Latitude: model.BetaMixture()}
	g, latent := m.Sample(harness.NewSeed("cut"), 1)
	serial := runFit(t, g, fit.Options{Dim: 3, MaxEdges: 20_000, Bootstrap: new(3)})
	isTruncated := 250 <= serial.FittedNodeCount && serial.FittedNodeCount <= 290
	if serial.NodeCount != 600 || !isTruncated || len(serial.Warnings) != 1 {
		t.Fatalf("fitted %d of %d nodes with warnings %v, expected 250 to 290 of 600 with one warning",
			serial.FittedNodeCount, serial.NodeCount, serial.Warnings)
	}
	for i, jump := range model.ComputeJumps(serial.Positions) {
		if expected := latent.Jumps[600-serial.FittedNodeCount+i]; math.Abs(jump-expected) > 0.1 {
			t.Fatalf("jump %d is %v, expected %v", i, jump, expected)
		}
	}
	concurrent := runFit(t, g, fit.Options{Dim: 3, MaxEdges: 20_000, Bootstrap: new(3), Threads: 3})
	if !slices.Equal(serial.Envelope.Low, concurrent.Envelope.Low) ||
		!slices.Equal(serial.Check.Features, concurrent.Check.Features) {
		t.Error("the results with 1 and 3 threads differ")
	}
}

// Small graphs with symmetries, isolated nodes and repeated eigenvalues must give finite results.
func TestSmallGraphsGiveFiniteResults(t *testing.T) {
	rng := harness.NewSeed("small").Rand()
	for range 30 {
		n := 2 + rng.IntN(14)
		period := 1 + rng.IntN(4)
		density := rng.Float64()
		p := []func(i, j int) float64{
			func(_, _ int) float64 { return density },
			func(i, j int) float64 { return float64(min((i-j)%period, 1)) },
			func(i, j int) float64 { return float64(1 - min((i-j)/(period+1), 1)) },
			func(i, _ int) float64 { return float64(1 - min(i/(period+1), 1)) },
		}[rng.IntN(4)]
		options := fit.Options{Dim: 3 * rng.IntN(3), Bootstrap: new(2)}
		if rng.IntN(2) == 0 {
			options.Method = func(_ *harness.Env, o *estimate.Observation) (*estimate.Estimate, error) {
				points, err := positions.NewFit(o.Graph, o.Dim, 1)
				if err != nil {
					return nil, err
				}
				return points.BuildEstimate(1, estimate.AllParts), nil
			}
		}
		r := runFit(t, sampleGraph(n, p), options)
		if slices.ContainsFunc(slices.Concat(r.Links, r.Positions.Data), math.IsNaN) {
			t.Fatalf("a graph with %d nodes and %d edges has NaN in its links or positions", r.NodeCount, r.EdgeCount)
		}
	}
}

func TestOnlyEvenEnvelopeCausesSignWarning(t *testing.T) {
	for formula, expected := range map[string]int{"0.1 + 0.8*t^2": 1, "exp(12*(t - 1))": 0} {
		envelope, err := model.CompileEnvelope(formula)
		if err != nil {
			t.Fatal(err)
		}
		m := &model.Model{N: 400, Dim: 3, Sparsity: 1, Envelope: envelope, Latitude: model.BetaMixture()}
		g, _ := m.Sample(harness.NewSeed(formula), 1)
		r := runFit(t, g, fit.Options{Dim: 3, Bootstrap: new(0)})
		if r.Verdict != fit.Fits || len(r.Warnings) != expected {
			t.Errorf("%s: outcome %v with warnings %v, expected the verdict %s with %d warnings",
				formula, r.Outcome, r.Warnings, fit.Fits, expected)
		}
	}
}
