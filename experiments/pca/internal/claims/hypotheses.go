package claims

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/eigenlab/eigenlab/experiments/pca/bound"
	"github.com/eigenlab/eigenlab/harness"
	"github.com/eigenlab/eigenlab/harness/claim"
	"github.com/eigenlab/eigenlab/harness/summary"
)

// These phrases occur in the hypotheses of several claims. [listConditions] evaluates each of them.
const (
	subGaussianHypothesis  = "Sub-Gaussian data (Assumption 2.1)."
	gaussianHypothesis     = "Gaussian data with a fixed Σ."
	exponentialHypothesis  = " λ_{j} = exp(−αj)."
	polynomialHypothesis   = " λ_{j} = j^{−α}, with α > 1."
	spikedHypothesis       = " The spiked model (2.15)."
	threeRegimesHypothesis = " An exponential, polynomial or spiked spectrum."
	rankFractionHypothesis = " d ≤ cn for an unspecified c, which we take to be 1/10."
	squaredRankHypothesis  = " d²·log d ≤ cn for an unspecified c, which we take to be 1/4."
	figure1Hypothesis      = " The setting of the figure: n = 500, p = 40, d = 15, κ = 1 and C = 1.1."
)

// listConditions returns the side conditions of a claim with the given text of its hypotheses, so that the two cannot
// disagree.
func listConditions(hypotheses string) []claim.Hypothesis {
	conditions := []claim.Hypothesis{{Name: "the paper's estimator", IsMet: func(g *summary.Group) bool { return g.Method.Kind == "plain" }}}
	for _, entry := range []struct {
		phrase    string
		condition claim.Hypothesis
	}{
		{subGaussianHypothesis, newValueHypothesis("sub-Gaussian data", "distribution", "gaussian", "rademacher", "uniform")},
		{gaussianHypothesis, newValueHypothesis("Gaussian data", "distribution", "gaussian")},
		{exponentialHypothesis, newValueHypothesis("an exponential spectrum", "spectrum", "exponential")},
		{polynomialHypothesis, claim.Hypothesis{Name: "a polynomial spectrum with α > 1", IsMet: func(g *summary.Group) bool {
			return g.Cell.Text("spectrum") == "polynomial" && g.Cell.Float("spectrum.alpha") > 1
		}}},
		{spikedHypothesis, newValueHypothesis("a spiked spectrum", "spectrum", "spiked")},
		{threeRegimesHypothesis, newValueHypothesis("one of the three regimes", "spectrum", "exponential", "polynomial", "spiked")},
		{rankFractionHypothesis, newProblemHypothesis("d ≤ n/10", func(p bound.Problem) bool { return 10*float64(p.D) <= p.N })},
		{squaredRankHypothesis, newProblemHypothesis("d²·log d ≤ n/4", func(p bound.Problem) bool {
			return 4*float64(p.D*p.D)*math.Log(float64(p.D)) <= p.N
		})},
		{figure1Hypothesis, claim.Hypothesis{Name: "the setting of the figure", IsMet: hasFigure1Setting}},
	} {
		if strings.Contains(hypotheses, entry.phrase) {
			conditions = append(conditions, entry.condition)
		}
	}
	return conditions
}

// newValueHypothesis returns the hypothesis that the sweep key has one of values.
func newValueHypothesis(name, key string, values ...string) claim.Hypothesis {
	return claim.Hypothesis{Name: name, IsMet: func(g *summary.Group) bool { return slices.Contains(values, g.Cell.Text(key)) }}
}

func newProblemHypothesis(name string, predicate func(p bound.Problem) bool) claim.Hypothesis {
	return claim.Hypothesis{Name: name, IsMet: func(g *summary.Group) bool { return predicate(mustBuildProblem(g.Cell)) }}
}

func hasFigure1Setting(g *summary.Group) bool {
	return g.MatchesFilter(map[string]harness.Value{
		"n": "500", "p": "40", "d": "15", "constant": "1.1", "spectrum": "spiked", "spectrum.kappa": "1",
	})
}

// computeSeparation returns n·γ², where γ is the smallest positive relative gap (λ_j − λ_{j+1})/λ_j down to the first
// eigenvalue below λ_d. Asymptotic statements apply only if it is large. It is 0 if there is no such gap.
func computeSeparation(p bound.Problem) float64 {
	minGap := math.Inf(1)
	for j := 1; j < len(p.Lambda) && p.GetEigenvalue(j) >= p.GetEigenvalue(p.D); j++ {
		if gap := 1 - p.GetEigenvalue(j+1)/p.GetEigenvalue(j); gap > 0 {
			minGap = min(minGap, gap)
		}
	}
	if math.IsInf(minGap, 1) {
		return 0
	}
	return p.N * minGap * minGap
}

// requireSeparation adds the side condition n·γ² ≥ factor·p of [computeSeparation], which is our reading of "for large n".
func requireSeparation(c claim.Cases, factor float64) claim.Cases {
	name := fmt.Sprintf("n ≥ %g·p/γ², for the smallest relative gap γ", factor)
	return c.WithHypothesis(newProblemHypothesis(name, func(p bound.Problem) bool {
		return computeSeparation(p) >= factor*float64(len(p.Lambda))
	}))
}

// requireResolvedGap adds the side condition n·γ² ≥ 10 of [computeSeparation]. It replaces [requireSeparation] for a
// decaying spectrum, whose small eigenvalues do not matter.
func requireResolvedGap(c claim.Cases) claim.Cases {
	const minSeparation = 10
	return c.WithHypothesis(newProblemHypothesis("n ≥ 10/γ², for the smallest relative gap γ", func(p bound.Problem) bool {
		return computeSeparation(p) >= minSeparation
	}))
}
