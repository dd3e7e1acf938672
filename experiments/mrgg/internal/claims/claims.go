// Package claims lists the statements of De Castro and Duchemin (2020), each with its test or with the reason why it
// cannot be tested.
package claims

import (
	"cmp"
	"math"
	"slices"

	"github.com/eigenlab/eigenlab/experiments/mrgg/model"
	"github.com/eigenlab/eigenlab/harness"
	"github.com/eigenlab/eigenlab/harness/chart"
	"github.com/eigenlab/eigenlab/harness/claim"
)

// ListClaims returns all claims of the paper. Each name in a claim's Studies is the name of a config in configs/paper.
func ListClaims() []claim.Claim {
	all := slices.Concat(
		listRateClaims(), listConcentrationClaims(), listAlgorithmClaims(), listRealDataClaims(),
		listChainClaims(), listAnalysisClaims(), listMatrixClaims(), listUntestableClaims(),
	)
	for i := range all {
		all[i].Paper = "De Castro and Duchemin"
		all[i].Cause = cmp.Or(all[i].Cause, claim.FalseAsStated)
	}
	return all
}

// exactTolerance is the tolerance for a relation that is exact apart from rounding and quadrature errors.
const exactTolerance = 1e-9

// These topics group claims in the conclusion of the report.
const (
	rateTopic        = "Rates of convergence"
	repairTopic      = "With our repairs"
	spectralGapTopic = "The spectral gap of the chain is taken to be 1"
)

// mustBuildModel returns the model of cell. It panics if the parameters are invalid, which cannot occur for a cell of a
// validated study.
func mustBuildModel(cell harness.Params) *model.Model {
	m, err := model.NewFromParams(cell)
	if err != nil {
		panic(err)
	}
	return m
}

func squareQuantity(q claim.Quantity) claim.Quantity { return q.MultiplyBy(q) }

func computeLogN(cell harness.Params) float64 { return math.Log(cell.Float("n")) }

// formatNumber formats x with three significant digits.
func formatNumber(x float64) string { return chart.FormatNumber(x, 3) }

// listUntestableClaims returns the claims that have no test. The Remark of each gives the reason.
func listUntestableClaims() []claim.Claim {
	return []claim.Claim{
		{
			ID: "mrgg-proposition-1", Title: "Proposition 1", Kind: claim.NotTestable,
			Statement: "A reversible, " +
				"φ-irreducible and aperiodic chain is geometrically ergodic if and only if it has a spectral gap.",
			Remark: "Quoted from Kontoyiannis and Meyn. It is about all chains, and states no quantity to measure.",
		},
		{
			ID: "mrgg-lemma-3", Title: "Lemma 3", Kind: claim.NotTestable,
			Statement: "If the latitude is bounded away from 0, the chain is φ-irreducible and aperiodic.",
			Remark: "It is about all measurable sets. " +
				"It follows from the lower bound on the transition density that the test of Lemma 4 uses.",
		},
		{
			ID: "mrgg-assumption-B", Title: "Assumption B", Kind: claim.NotTestable,
			Statement: "The first two regeneration times of the split chain have finite ψ_{1} norms.",
			Remark: "A hypothesis. Under Assumption A the whole sphere is a small set, " +
				"so those times are geometric and it holds.",
		},
		{
			ID: "mrgg-lemma-7", Title: "Lemma 7", Kind: claim.NotTestable,
			Statement: "The exponential of a martingale, less the series of its angle brackets, is a supermartingale.",
			Remark:    "Quoted from Giné and Nickl. It is a step in the proof of Lemma 6, about all martingales.",
		},
		{
			ID: "mrgg-lemma-8", Title: "Lemma 8", Kind: claim.NotTestable,
			Statement: "The L^{k} norm of independent variables is a supremum over the unit ball of the dual space.",
			Remark:    "Quoted from Giné and Nickl. The supremum is over a space of functions.",
		},
		{
			ID: "mrgg-lemma-11", Title: "Lemma 11", Kind: claim.NotTestable,
			Statement: "The sphere S^{D−1} has an ε-net of at most (1 + 2/ε)^{D} points.",
			Remark:    "A classical statement of existence, quoted from Pisier.",
		},
	}
}
