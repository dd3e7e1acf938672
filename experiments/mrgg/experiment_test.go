package mrgg

import (
	"math"
	"strings"
	"testing"

	"github.com/eigenlab/eigenlab/experiments/mrgg/harmonics"
	"github.com/eigenlab/eigenlab/experiments/mrgg/model"
	"github.com/eigenlab/eigenlab/harness"
	"github.com/eigenlab/eigenlab/harness/harnesstest"
	"github.com/eigenlab/eigenlab/harness/summary"
	"github.com/eigenlab/eigenlab/internal/linalg"
	"github.com/eigenlab/eigenlab/internal/sharedtest"
)

const spectralMethods = `[paper, {kind: paper, name: fixed, resolution: 2, trim: 0.1},
  {kind: paper, name: printed, heic: printed}, authors-2020,
  {kind: authors-2020, name: authors-fixed, resolution: 1, trim: 0.1}, scchei-repaired, scchei-oracle,
  {kind: exhaustive, resolution: 2}, usvt]`

// formatMetricsOverride returns the config override that requests the metrics of scorers.
func formatMetricsOverride(scorers ...[]scorer) string {
	var names []string
	for _, list := range scorers {
		for _, scorer := range list {
			names = append(names, scorer.Name)
		}
	}
	return "metrics=[" + strings.Join(names, ", ") + "]"
}

// The cells include the empty graph, the complete graph, and a latitude density that is infinite at ±1.
func TestSpectralMethodsConform(t *testing.T) {
	harnesstest.Conform(t, NewExperiment(), `
experiment: mrgg
replicates: 2
sweep:
  - {n: 70, d: [3, 4], envelope: sine}
  - {n: 14, envelope: {kind: constant, p: [0, 1]}, latitude: {kind: beta, a: 0.5, b: 0.5}}
  - {n: 130, sparsity: 1.5/n}
methods: `+spectralMethods,
		formatMetricsOverride(listErrorScorers(), listTrueCurveScorers(), listDescriptiveScorers(), listCurveScorers()))
}

func TestMeansMatchTheReference(t *testing.T) {
	type mean struct{ Mean, SE float64 }
	type errors struct {
		Delta2  mean
		Clipped mean `json:"l2_clipped"`
	}
	var reference struct {
		MonteCarlo struct {
			N map[harness.Value]struct {
				R1         errors `json:"R=1"`
				R3         errors `json:"R=3"`
				R5         errors `json:"R=5"`
				Adaptive   errors
				Resolution mean `json:"R_hat"`
				WideGrid   mean `json:"R_hat_grid_from_1e_minus_9"`
				Jumps      mean `json:"superdiagonal_rmse"`
				Latitude   mean `json:"latitude_l2"`
			}
		} `json:"monte_carlo_eq10"`
	}
	sharedtest.ReadJSON(t, "reference/mrgg.json", &reference)
	const config = `
experiment: mrgg
metrics: [envelope_delta2, envelope_l2, resolution, jump_rmse, latitude_l2]
methods: [paper, {kind: paper, name: wide, kappa_min: 1e-9}, {kind: paper, name: R1, resolution: 1},
  {kind: paper, name: R3, resolution: 3}, {kind: paper, name: R5, resolution: 5}]`
	for n, replicates := range map[harness.Value]string{"250": "200", "500": "50", "1000": "12"} {
		results := harnesstest.RunConfig(t, NewExperiment(), config, "n="+string(n), "replicates="+replicates)
		expected := reference.MonteCarlo.N[n]
		check := func(method harness.Value, metric string, expected mean) {
			actual := results.SelectGroups(map[string]harness.Value{"method": method})[0].ComputeStat(metric)
			// The term 5e-6 allows for the rounding of the reference to five decimal places.
			if !(math.Abs(actual.Mean-expected.Mean) <= 4.5*math.Hypot(actual.SE, expected.SE)+5e-6) {
				t.Errorf("n = %s, %s: %s is %v ± %v, expected %v", n, method, metric, actual.Mean, actual.SE, expected)
			}
		}
		for method, errors := range map[harness.Value]errors{
			"paper": expected.Adaptive, "R1": expected.R1, "R3": expected.R3, "R5": expected.R5,
		} {
			check(method, "envelope_delta2", errors.Delta2)
			check(method, "envelope_l2", errors.Clipped)
			check(method, "jump_rmse", expected.Jumps)
			check(method, "latitude_l2", expected.Latitude)
		}
		check("paper", "resolution", expected.Resolution)
		check("wide", "resolution", expected.WideGrid)
	}
}

func TestOracleResolutionMinimizesError(t *testing.T) {
	results := harnesstest.RunConfig(t, NewExperiment(), `{experiment: mrgg, replicates: 10,
  sweep: {n: 150, envelope: [heaviside, bump]}, metrics: [envelope_l2],
  methods: [scchei-oracle, paper, scchei-repaired, {kind: paper, name: fixed, resolution: [0, 3, 6]}]}`)
	for _, cell := range summary.SplitBy(results.Groups, "envelope") {
		for _, competitor := range cell[1:] {
			for i, best := range cell[0].Values["envelope_l2"] {
				if other := competitor.Values["envelope_l2"][i]; !(best <= other+1e-7) {
					t.Errorf("%s has error %v, below the oracle's %v", competitor.Method.Name, other, best)
				}
			}
		}
	}
}

func TestInvalidCellsAreRejectedWithLocation(t *testing.T) {
	for lines, expected := range map[string]string{
		"n: 100\n  envelope: {formula: 2*t}":                            "test.yaml:5:",
		"n: 100\n  latitude: {formula: r}":                              "finite and non-negative",
		"n: 100\n  latitude: {kind: uniform, low: 0.5, high: 0.2}":      "must be below high",
		"n: 100\n  sparsity: 200/n":                                     "is 2 at n = 100",
		"n: 100\n  sparsity: 0":                                         "must be above 0",
		"n: 100\n  d: 2":                                                "at least 3",
		"n: 9\n  d: 8":                                                  "at least d + 2",
		"n: 1e5":                                                        "fixed resolution",
		"n: 20\nmethods: [{kind: paper, resolution: 4}]":                "R is at most 3",
		"n: 20\nmethods: [{kind: paper, kappa_min: 1}]":                 "below kappa_max",
		"n: 2000\nmethods: [{kind: exhaustive, resolution: 17}]":        "at most 16 for exhaustive search",
		"n: 2000\n  d: 900\nmethods: [{kind: paper, resolution: 1000}]": "R is at most 1",
	} {
		err := harnesstest.ValidateConfig(NewExperiment(), "experiment: mrgg\nreplicates: 1\nsweep:\n  "+lines)
		if err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("%q: actual error %v, expected it to contain %q", lines, err, expected)
		}
	}
}

// generateSmallDraw returns a cell with 30 nodes and one of its draws.
func generateSmallDraw(t *testing.T) (*simulatedCell, draw) {
	m := &model.Model{N: 30, Dim: 3, Sparsity: 0.5, Envelope: model.Linear(), Latitude: model.Beta(2, 1)}
	cell := &simulatedCell{baseCell{scorers: listErrorScorers()}, m, newTrueFunctions(m)}
	draws, err := cell.Generate(&harness.Env{}, []harness.Seed{{1, 2}})
	if err != nil {
		t.Fatal(err)
	}
	return cell, draws[0]
}

func TestExactResponseHasZeroError(t *testing.T) {
	cell, d := generateSmallDraw(t)
	probabilities, rotated := linalg.NewMatrix(30, 30), linalg.NewMatrix(30, 3)
	for i := range 30 {
		x := d.Truth.Points.GetRow(i)
		copy(rotated.GetRow(i), []float64{x[2], -x[0], x[1]})
		for j := range 30 {
			probabilities.SetEntry(i, j, (1+model.ComputeCosine(d.Truth.Points, i, j))/4)
		}
	}
	positions := harness.Matrix(30, 3, rotated.Data)
	line := harness.Vector([]float64{0, 1})
	for _, response := range []harness.Message{
		{"envelope": line, "latitude": line, "positions": positions},
		{"coefficients": harness.Vector([]float64{0.5, 1.0 / 6}), "positions": positions,
			"probabilities": harness.Matrix(30, 30, probabilities.Data),
			"latitude":      harness.Matrix(3, 1, []float64{0, 0.25, 1}), "r": harness.Vector([]float64{-1, -0.5, 1}),
			"jumps": harness.Vector(d.Truth.Jumps)},
	} {
		e, err := cell.Decode(d.Observation, response)
		if err != nil {
			t.Fatal(err)
		}
		scores := harness.NewScores([]string{
			"envelope_delta2", "envelope_l2", "latitude_delta2", "latitude_l2",
			"jump_rmse", "gram_frobenius", "probability_rmse",
		})
		if err := cell.Score(&harness.Env{}, d, e, scores); err != nil {
			t.Fatal(err)
		}
		for i, value := range scores.Values {
			if !(value < 1e-7) { // the square root of rounding error
				t.Errorf("%s is %v", scores.Metrics[i], value)
			}
		}
	}
}

func TestZeroResponseHasExpectedErrors(t *testing.T) {
	cell, d := generateSmallDraw(t)
	zeros := harness.Vector([]float64{0, 0})
	e, err := cell.Decode(d.Observation, harness.Message{
		"envelope": zeros, "latitude": zeros, "positions": harness.Matrix(30, 1, make([]float64, 30)),
	})
	if err != nil {
		t.Fatal(err)
	}
	var gram, probabilities float64
	for i := range 30 {
		for j := range 30 {
			cosine := model.ComputeCosine(d.Truth.Points, i, j)
			gram += cosine * cosine / (30 * 30)
			if i != j {
				probabilities += (1 + cosine) * (1 + cosine) / 4 / (30 * 29)
			}
		}
	}
	for metric, square := range map[string]float64{
		"envelope_l2": 1.0 / 3, "envelope_delta2": 1.0 / 3, "latitude_l2": 2.0 / 3, "latitude_delta2": 1.0 / 3,
		"gram_frobenius": gram, "probability_rmse": probabilities,
	} {
		scores := harness.NewScores([]string{metric})
		err := cell.Score(&harness.Env{}, d, e, scores)
		if err != nil || !(math.Abs(scores.Values[0]-math.Sqrt(square)) < 1e-9) {
			t.Errorf("%s is %v (%v), expected %v", metric, scores.Values[0], err, math.Sqrt(square))
		}
	}
}

func TestExternalMessages(t *testing.T) {
	cell, d := generateSmallDraw(t)
	message, err := cell.Encode(d.Observation)
	if err != nil || len(message) != 4 || message["sparsity"].Data[0] != 0.5 {
		t.Fatalf("Encode returned %v (%v), expected only the graph, n, d and the sparsity", message, err)
	}
	for k, entry := range message["adjacency"].Bytes {
		if (entry == 1) != d.Observation.Graph.HasEdge(k/30, k%30) {
			t.Fatalf("entry %d of the adjacency matrix is %d", k, entry)
		}
	}
	threeValues := harness.Vector(harmonics.NewUniformGrid(3))
	for expected, response := range map[string]harness.Message{
		"is empty":                      {},
		`unknown key "envelop"`:         {"envelop": threeValues},
		"has 3 values, expected 29":     {"jumps": threeValues},
		"expected 30 rows":              {"positions": harness.Matrix(3, 30, make([]float64, 90))},
		"must be a vector":              {"envelope": harness.Matrix(2, 2, make([]float64, 4))},
		"t must be in increasing order": {"envelope": threeValues, "t": harness.Vector([]float64{1, 0, -1})},
		"not both":                      {"envelope": threeValues, "coefficients": threeValues},
	} {
		if _, err := cell.Decode(d.Observation, response); err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("actual error %v, expected it to contain %q", err, expected)
		}
	}
}

func TestSpectralGolden(t *testing.T) {
	harnesstest.AssertGolden(t, NewExperiment(), 1e-6, `
experiment: mrgg
replicates: 2
sweep:
  - {n: 90, d: 4, envelope: {formula: "0.5 + 0.4*tanh(3*t)"}, latitude: {formula: 1 + r}}
  - {n: 120, latitude: {kind: beta, a: 5, b: 1}}
methods: `+spectralMethods, formatMetricsOverride(listErrorScorers()))
}

func TestSparseGolden(t *testing.T) {
	harnesstest.AssertGolden(t, NewExperiment(), 1e-4,
		`{experiment: mrgg, replicates: 1, sweep: {n: 3000, sparsity: 0.015}, methods: [{kind: paper, resolution: 1}]}`,
		formatMetricsOverride(listErrorScorers()))
}

// At R = 1, fewer eigenpairs are computed. HEiC must select the same eigenvalues as with the full spectrum, even if
// those of degree 2 have larger magnitudes.
func TestFixedResolutionFindsTheSamePositions(t *testing.T) {
	results := harnesstest.RunConfig(t, NewExperiment(), `
experiment: mrgg
replicates: 2
metrics: [gram_frobenius]
sweep:
  n: 600
  envelope: [sine, {formula: "t <= 0"}, {formula: "0.02 + 0.2*t + 0.75*t^2"}, {formula: "0.97 + 0.2*t - 0.75*t^2"}]
methods: [paper, {kind: paper, name: fixed, resolution: 1}]`)
	for _, cell := range summary.SplitBy(results.Groups, "envelope", "envelope.formula") {
		fullSpectrumError := cell[0].ComputeStat("gram_frobenius").Mean
		leadingSpectrumError := cell[1].ComputeStat("gram_frobenius").Mean
		if !(math.Abs(fullSpectrumError-leadingSpectrumError) < 1e-4 && fullSpectrumError < 0.3) {
			t.Errorf("%v: the Gram error is %v from the full spectrum, and %v from the leading eigenpairs",
				cell[0].Cell, fullSpectrumError, leadingSpectrumError)
		}
	}
}
