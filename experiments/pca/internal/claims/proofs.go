package claims

import (
	"math"

	"github.com/eigenlab/eigenlab/experiments/pca"
	"github.com/eigenlab/eigenlab/experiments/pca/bound"
	"github.com/eigenlab/eigenlab/harness/claim"
	"github.com/eigenlab/eigenlab/harness/summary"
	"github.com/eigenlab/eigenlab/internal/humanize"
)

// newCrossingClaim returns c with a test of Pr(shift > g_d/2) ≤ factor·C3²·weight(p)/(n·g_d²), for the problems p that
// satisfy applies. Lemmas 4.1 to 4.3 have this form after the term that occurs on both sides is cancelled.
func newCrossingClaim(c claim.Claim, shift claim.Quantity, factor float64, weight func(p bound.Problem) float64,
	applies func(p bound.Problem) bool) claim.Claim {
	c.Remark = c3ConventionRemark +
		" The term in C_{2}, which both sides hold, is cancelled, and cases with a bound above 1 are left out."
	return withTailSearch(c, func(t *claim.Trial, cases claim.Cases) {
		statedBound := func(p bound.Problem) float64 {
			return factor * bound.C3 * bound.C3 * weight(p) / (p.N * p.ComputeGap(p.D) * p.ComputeGap(p.D))
		}
		cases = filterByProblem(filterPositiveGap(cases), func(p bound.Problem) bool {
			return applies(p) && statedBound(p) < 1
		})
		t.TestExceedance(cases.WithAxisLabel("the deviation"), shift, newHalfGapQuantity(), newProblemQuantity(statedBound))
	})
}

// checkOnProblemGrid tests a deterministic inequality left ≤ right on a grid of spectra, ranks and sample sizes. The
// function sides returns NaN for left if the inequality does not apply to a problem.
func checkOnProblemGrid(t *claim.Trial, name string, sides func(p bound.Problem) (left, right float64)) {
	const dimension = 40
	maxRatio := math.Inf(-1)
	var problemCount int
	for d := 1; d < dimension; d += 3 {
		for _, lambda := range [][]float64{
			pca.NewExponentialSpectrum(dimension, 0.1), pca.NewExponentialSpectrum(dimension, 1), pca.NewPolynomialSpectrum(dimension, 1.5),
			pca.NewPolynomialSpectrum(dimension, 3),
			pca.Spiked(dimension, d, 0.1, 1), pca.Spiked(dimension, d, 1, 10),
		} {
			for n := 10.0; n < 1e10; n *= 1.5 {
				if left, right := sides(bound.Problem{Lambda: lambda, N: n, D: d}); !math.IsNaN(left) {
					maxRatio = max(maxRatio, left/right)
					problemCount++
				}
			}
		}
	}
	cases := claim.NewExactCase(name + ", the worst of " + humanize.FormatCount(problemCount, "problem") + " on a grid")
	t.TestInequality(cases, claim.NewConstant(maxRatio), claim.NewConstant(1), roundingTolerance)
}

// evaluateLemma45 returns the left and right sides of eq. (4.8) in first, and those of eq. (4.9) in second. The left
// sides are NaN if condition (2.11) holds at s = d.
func evaluateLemma45(p bound.Problem) (first, second [2]float64) {
	s := p.FindMaxAdmissibleIndex(bound.C3)
	if s == p.D {
		return [2]float64{math.NaN()}, [2]float64{math.NaN()}
	}
	mainTerm := 256 * bound.C3 * bound.C3 * p.SumInverseRelativeGaps(s) / p.N
	remainder := 16 * bound.C3 * math.Sqrt(2/p.N)
	return [2]float64{p.ComputeRelativeGap(s + 1), mainTerm + remainder},
		[2]float64{bound.SumRange(s+1, p.D, p.ComputeGap),
			mainTerm*p.ComputeTailTrace(s) + remainder*bound.SumRange(s+1, p.D, p.GetEigenvalue)}
}

// newMomentTest returns a test that the root mean square of q is at most C·right(p), for a constant C.
func newMomentTest(q claim.Quantity, right func(p bound.Problem) float64) func(t *claim.Trial) {
	return func(t *claim.Trial) {
		t.TestConstant(filterPositiveGap(t.Study(tailStudy)).Along("n"), "C", q.MultiplyBy(q),
			func(g *summary.Group, mean float64) float64 {
				return math.Sqrt(mean) / right(mustBuildProblem(g.Cell))
			})
	}
}

func listProofStepClaims() []claim.Claim {
	alwaysApplies := func(bound.Problem) bool { return true }
	norm := claim.Metric("weighted_deviation_norm")
	return []claim.Claim{
		newCrossingClaim(claim.Claim{
			ID: "lemma-4.1", Title: "Lemma 4.1", Hypotheses: subGaussianHypothesis + " Tested at j = d.",
			Statement: "Pr(λ̂_{d+1} − λ_{d+1} > g_{j}/2) ≤ 4C_{3}²·λ_{j}·tr Σ/(n·g_{j}²).",
		}, newUpperDeviationQuantity(), 4, func(p bound.Problem) float64 {
			return p.GetEigenvalue(p.D) * p.ComputeTailTrace(0)
		}, alwaysApplies),
		newCrossingClaim(claim.Claim{
			ID: "lemma-4.2", Title: "Lemma 4.2",
			Hypotheses: subGaussianHypothesis + " λ_{k} ≥ λ_{d}/2. Tested at k = d + 1.",
			Statement:  "Pr(λ̂_{d} − λ_{d} < −(λ_{d} − λ_{k})/2) ≤ 8C_{3}²·λ_{k}·tr Σ/(n(λ_{d} − λ_{k})²).",
		}, newLowerDeviationQuantity(), 8, func(p bound.Problem) float64 {
			return p.GetEigenvalue(p.D+1) * p.ComputeTailTrace(0)
		},
			func(p bound.Problem) bool { return p.ComputeRelativeGap(p.D) <= 0.5 }),
		newCrossingClaim(claim.Claim{
			ID: "lemma-4.3", Title: "Lemma 4.3", Hypotheses: subGaussianHypothesis + " Tested at j = s = d.",
			Statement: "Pr(λ̂_{d+1} − λ_{d+1} > g_{j}/2) ≤ 4C_{3}²·λ_{j}·tr_{>s}(Σ)/(n·g_{j}²).",
		}, newUpperDeviationQuantity(), 4, func(p bound.Problem) float64 {
			return p.GetEigenvalue(p.D) * p.ComputeTailTrace(p.D)
		}, alwaysApplies),
		{
			ID: "lemma-4.4", Title: "Lemma 4.4", Kind: claim.Constant, Studies: []string{tailStudy},
			Hypotheses: subGaussianHypothesis + " Tested at r = d.",
			Statement:  "The root mean square of Σ_{j≤r} ‖P_{j}Δ‖²/g_{j} is at most C·Σ_{j≤r} λ_{j}·tr Σ/(n·g_{j}).",
			Test: newMomentTest(claim.Metric("weighted_row_squares"), func(p bound.Problem) float64 {
				return p.SumInverseRelativeGaps(p.D) * p.ComputeTailTrace(0) / p.N
			}),
		},
		{
			ID: "lemma-4.5", Title: "Lemma 4.5", Kind: claim.Inequality, Remark: c3ConventionRemark,
			Hypotheses: "s < d is the largest index that meets (2.11), or 0.",
			Statement:  "g_{s+1}/λ_{s+1} < 256C_{3}²·Σ_{j≤s} λ_{j}/(n·g_{j}) + 16√2·C_{3}/√n (4.8), and a like bound on Σ_{s<j≤d} g_{j} (4.9).",
			Test: func(t *claim.Trial) {
				checkOnProblemGrid(t, "(4.8)", func(p bound.Problem) (left, right float64) {
					sides, _ := evaluateLemma45(p)
					return sides[0], sides[1]
				})
				checkOnProblemGrid(t, "(4.9)", func(p bound.Problem) (left, right float64) {
					_, sides := evaluateLemma45(p)
					return sides[0], sides[1]
				})
			},
		},
		{
			ID: "equation-2.21", Title: "Condition (2.21)", Kind: claim.Inequality,
			Statement: "(λ_{d}/g_{d})·Σ_{j≤d} λ_{j}/g_{j} ≤ n/(8C_{3}²) implies the second condition of Corollary 2.14 at y = g_{d}/(2λ_{d}).",
			Remark:    "The left side is the least n for the corollary's condition, and the right side that for (2.21).",
			Test: func(t *claim.Trial) {
				checkOnProblemGrid(t, "least n", func(p bound.Problem) (left, right float64) {
					_, lower := p.EvaluateCorollary214(p.ComputeRelativeGap(p.D)/2, 1, bound.C3)
					return lower.MinSampleSize, p.Condition211(p.D, bound.C3) * 8 / 256
				})
			},
		},
		{
			ID: "appendix-B-moment", Title: "Appendix B, moment bound", Kind: claim.Constant,
			Studies: []string{tailStudy}, Hypotheses: subGaussianHypothesis,
			Statement: "The root mean square of ‖S_{≤d}ΔS_{≤d}‖_{∞}² is at most C·max(a·λ_{d}/g_{d}, a²), with a = Σ_{j≤d} λ_{j}/(n·g_{j}).",
			Test: newMomentTest(norm.MultiplyBy(norm), func(p bound.Problem) float64 {
				a := p.SumInverseRelativeGaps(p.D) / p.N
				return a * max(1/p.ComputeRelativeGap(p.D), a)
			}),
		},
	}
}

func listUntestableClaims() []claim.Claim {
	list := []claim.Claim{
		{
			ID: "assumption-2.1", Title: "Assumption 2.1", Statement: "X is sub-Gaussian, with a constant C_{1}.",
			Remark: "An assumption. Gaussian, Rademacher and uniform draws meet it, and Student's do not. Equations (2.1) to (2.3), (2.9), " +
				"(2.11) to (2.13), (2.15), (3.5) and (3.10) are definitions. Other numbered lines of proofs are tested through the results they lead to.",
		},
		{
			ID: "equation-2.17", Title: "Lower bound (2.17)", Figures: []string{boundsOverGapStudy},
			Statement: "In the spiked model, every estimator has a worst expected excess risk of at least c·min((1 + x)·d(p − d)/(nx), dx, (p − d)x).",
			Remark:    "It speaks of all estimators, with an unspecified c. The figure shows PCA's own risk beside this rate, which is (2.16) at C = 1.",
		},
		{
			ID: "theorem-2.9-remainder", Title: "Theorem 2.9, constants of the remainder",
			Statement: "The remainder has the factor C = 16C_{2} + 8C_{3}² and the exponent n·g_{s}²/(256C_{3}²λ_{s}²).",
			Remark: "The proof takes the square root of (4.6), which gives 512 for 256, and its factor is the unspecified C of Lemma 4.4. " +
				"So the printed values are not proved. Simulation cannot tell them apart, because the event behind the remainder never occurs under (2.11).",
		},
	}
	for i := range list {
		list[i].Kind = claim.NotTestable
	}
	return list
}
