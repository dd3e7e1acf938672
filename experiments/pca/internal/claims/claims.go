// Package claims tests the statements of Reiß and Wahl, "Non-asymptotic upper bounds for the reconstruction error of
// PCA", against the studies in configs/paper.
//
// In the statements, E is the excess risk, Δ = Σ − S, and g_j = λ_j − λ_{d+1}. P and P̂ project onto the d leading
// eigenvectors of Σ and S. A norm without a subscript is the Hilbert–Schmidt norm.
package claims

import (
	"cmp"
	"slices"

	"github.com/eigenlab/eigenlab/experiments/pca"
	"github.com/eigenlab/eigenlab/experiments/pca/bound"
	"github.com/eigenlab/eigenlab/harness"
	"github.com/eigenlab/eigenlab/harness/claim"
	"github.com/eigenlab/eigenlab/harness/summary"
)

// ListClaims returns all claims of the paper.
func ListClaims() []claim.Claim {
	all := slices.Concat(
		assignTopic("Bounds on the expected excess risk", listExpectationClaims()),
		assignTopic("Rates in the three eigenvalue regimes", listRegimeClaims()),
		assignTopic("Limit distributions", listLimitClaims()),
		assignTopic("Identities and inequalities on every sample", slices.Concat(listIdentityClaims(), listInequalityClaims())),
		assignTopic("Tail bounds", listTailClaims()),
		assignTopic("Steps of the proofs", listProofStepClaims()),
		listMisprintClaims(),
		listUntestableClaims(),
	)
	for i := range all {
		all[i].ID = "pca-" + all[i].ID
		all[i].Paper = "Reiß and Wahl"
		all[i].Cause = cmp.Or(all[i].Cause, claim.FalseAsStated)
		all[i].Conditions = listConditions(all[i].Hypotheses)
	}
	return all
}

func assignTopic(topic string, claims []claim.Claim) []claim.Claim {
	for i := range claims {
		claims[i].Topic = topic
	}
	return claims
}

const c3ConventionRemark = "The paper gives C_{3} no value. We take 7, just above the value that Gaussian data require in (3.19); " +
	"that it suffices is not proved."

var excessRisk = claim.Metric("excess_risk")

// mustBuildPopulation returns the population of cell. It panics if the cell is invalid, which cannot occur for a cell
// of a completed study.
func mustBuildPopulation(cell harness.Params) pca.Population {
	population, err := pca.BuildPopulation(cell)
	if err != nil {
		panic(err)
	}
	return population
}

// mustBuildProblem returns the eigenvalues, sample size and rank of cell. It panics if the cell is invalid.
func mustBuildProblem(cell harness.Params) bound.Problem {
	return mustBuildPopulation(cell).Problem(cell.Int("n"), cell.Int("d"))
}

// newProblemQuantity returns a quantity that applies formula to the problem of each cell, independently of the samples.
func newProblemQuantity(formula func(p bound.Problem) float64) claim.Quantity {
	return claim.NewFormula(func(cell harness.Params) float64 { return formula(mustBuildProblem(cell)) })
}

// newEigenvalueQuantity returns the quantity λ_{d+offset}.
func newEigenvalueQuantity(offset int) claim.Quantity {
	return newProblemQuantity(func(p bound.Problem) float64 { return p.GetEigenvalue(p.D + offset) })
}

// newHalfGapQuantity returns the quantity (λ_d − λ_{d+1})/2.
func newHalfGapQuantity() claim.Quantity {
	return newProblemQuantity(func(p bound.Problem) float64 { return p.ComputeGap(p.D) / 2 })
}

// divideQuantities returns the quantity a/b.
func divideQuantities(a, b claim.Quantity) claim.Quantity {
	return claim.CombineQuantities(func(x ...float64) float64 { return x[0] / x[1] }, a, b)
}

// addSampleSizeCondition adds the side condition n ≥ minSampleSize(p) to the cases c, under the specified name.
func addSampleSizeCondition(c claim.Cases, name string, minSampleSize func(p bound.Problem) float64) claim.Cases {
	return c.WithCondition(name+", as a least n", newProblemQuantity(minSampleSize), claim.NewParam("n"))
}

// filterByProblem returns the cases whose problem satisfies predicate.
func filterByProblem(c claim.Cases, predicate func(p bound.Problem) bool) claim.Cases {
	return c.FilterGroups(func(g *summary.Group) bool { return predicate(mustBuildProblem(g.Cell)) })
}

// filterPositiveGap returns the cases with λ_d > λ_{d+1}.
func filterPositiveGap(c claim.Cases) claim.Cases {
	return filterByProblem(c, func(p bound.Problem) bool { return p.ComputeGap(p.D) > 0 })
}

// filterMinSampleSize returns the cases whose sample size is at least n.
func filterMinSampleSize(c claim.Cases, n float64) claim.Cases {
	return filterByProblem(c, func(p bound.Problem) bool { return p.N >= n })
}

// newMinConstantSolver returns a solver for the minimum c at which formula(p, c) reaches the simulated mean. The
// formula must be increasing in c.
func newMinConstantSolver(formula func(p bound.Problem, c float64) float64) claim.ConstantSolver {
	return func(g *summary.Group, mean float64) float64 {
		p := mustBuildProblem(g.Cell)
		return claim.NewBisectionSolver(func(_ *summary.Group, c float64) float64 { return formula(p, c) })(g, mean)
	}
}

// findThreshold returns, by bisection, the minimum x in [low, high] that satisfies predicate. The predicate must be
// false below that point and true above it.
func findThreshold(low, high float64, predicate func(x float64) bool) float64 {
	const iterationCount = 40 // reduces the interval by a factor of 10¹²
	for range iterationCount {
		if middle := (low + high) / 2; predicate(middle) {
			high = middle
		} else {
			low = middle
		}
	}
	return high
}
