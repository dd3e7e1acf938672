package claims

import (
	"math"
	"slices"

	"github.com/eigenlab/eigenlab/experiments/mrgg/harmonics"
	"github.com/eigenlab/eigenlab/experiments/mrgg/model"
	"github.com/eigenlab/eigenlab/harness"
	"github.com/eigenlab/eigenlab/harness/claim"
	"github.com/eigenlab/eigenlab/harness/summary"
)

// chainAssumptions is the text of Assumptions A and B, which the paper calls "mild conditions".
const chainAssumptions = "The latitude is bounded above and away from 0 (Assumption A), " +
	"and the regeneration times have exponential tails (Assumption B)."

// The numerical form of Assumption A, and its label in the evidence.
const (
	assumptionALabel = "Assumption A, as 10^{−12} ≤ inf f/sup f"
	minDensityRatio  = 1e-12
)

// tabulateDensity returns the density of latitude on a grid of [−1, 1].
func tabulateDensity(latitude model.Latitude) []float64 {
	const gridPointCount = 2001
	return harmonics.TabulateFunction(latitude.Density.At, harmonics.NewUniformGrid(gridPointCount))
}

// computeDensityRatio returns min f/max f, where f is the density of latitude. The ratio is positive under Assumption A.
func computeDensityRatio(latitude model.Latitude) float64 {
	values := tabulateDensity(latitude)
	return slices.Min(values) / slices.Max(values)
}

// requireAssumptionA returns cases with Assumption A as a side condition: the density ratio of each cell's latitude
// must be at least minDensityRatio.
func requireAssumptionA(cases claim.Cases) claim.Cases {
	ratio := claim.NewFormula(func(cell harness.Params) float64 {
		return computeDensityRatio(mustBuildModel(cell).Latitude)
	})
	return cases.WithCondition(assumptionALabel, claim.NewConstant(minDensityRatio), ratio)
}

func newDenseHypothesis() claim.Hypothesis {
	return claim.Hypothesis{Name: "a dense graph", IsMet: func(g *summary.Group) bool { return mustBuildModel(g.Cell).Sparsity == 1 }}
}

func newRelativelySparseHypothesis() claim.Hypothesis {
	return claim.Hypothesis{Name: "nζ ≥ log n", IsMet: func(g *summary.Group) bool {
		return g.Cell.Float("n")*mustBuildModel(g.Cell).Sparsity >= computeLogN(g.Cell)
	}}
}

// getEnvelopeRegularity returns the supremum of the values s for which the envelope of cell is s-regular, or NaN if it is
// unknown.
func getEnvelopeRegularity(cell harness.Params) float64 {
	switch cell.Text("envelope") {
	case "heaviside", "threshold", "ramp":
		return cell.Float("envelope.power") + 0.5 // max(t, 0)^power; power 0 is the step function
	case "linear", "sine", "bump":
		return math.Inf(1)
	default:
		return math.NaN()
	}
}

// getRegularity returns the s at which a rate is tested. The paper's rates hold for every s below the supremum, so a test at
// the supremum is slightly stricter than the paper.
func getRegularity(cell harness.Params) float64 {
	if cell.Has("regularity") {
		return cell.Float("regularity")
	}
	return getEnvelopeRegularity(cell)
}

func newRegularityHypothesis() claim.Hypothesis {
	return claim.Hypothesis{Name: "an envelope that is known to have the finite regularity s", IsMet: func(g *summary.Group) bool {
		return getRegularity(g.Cell) <= getEnvelopeRegularity(g.Cell) && !math.IsInf(getRegularity(g.Cell), 1)
	}}
}

// computeDegreeOneGap returns Δ* = min |p_1 − p_l| over l ≠ 1, for the envelope of cell.
func computeDegreeOneGap(cell harness.Params) float64 {
	const maxDegree = 15
	m := mustBuildModel(cell)
	coefficients := harmonics.Coefficients(m.Dim, maxDegree, m.Envelope)
	gap := math.Abs(coefficients[1]) // the coefficients tend to 0
	for l, p := range coefficients {
		if l != 1 {
			gap = min(gap, math.Abs(p-coefficients[1]))
		}
	}
	return gap
}

func newDistinctCoefficientHypothesis() claim.Hypothesis {
	return claim.Hypothesis{Name: "a p_{1} that differs from every other coefficient", IsMet: func(g *summary.Group) bool {
		return computeDegreeOneGap(g.Cell) > exactTolerance
	}}
}

// newLargeGraphHypothesis returns our reading of "for large n" in the statements about HEiC: the gap Δ* is at least 1.5
// times 1/√n, which bounds the noise in the eigenvalues of A/n.
func newLargeGraphHypothesis() claim.Hypothesis {
	const minNodeCount, minScaledGap = 300, 1.5
	return claim.Hypothesis{Name: "n ≥ 300 and Δ* ≥ 1.5/√n", IsMet: func(g *summary.Group) bool {
		n := g.Cell.Float("n")
		return n >= minNodeCount && computeDegreeOneGap(g.Cell)*math.Sqrt(n) >= minScaledGap
	}}
}

// requireForgottenStart adds the side condition that the last point of the chain is practically independent of the first.
func requireForgottenStart(cases claim.Cases) claim.Cases {
	const maxCorrelation = 1e-4
	return cases.WithHypothesis(claim.Hypothesis{Name: "(1 − gap)^{n−1} ≤ 10^{−4}", IsMet: func(g *summary.Group) bool {
		return math.Pow(1-computeSpectralGap(g), g.Cell.Float("n")-1) <= maxCorrelation
	}})
}
