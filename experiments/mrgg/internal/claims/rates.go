package claims

import (
	"math"

	"github.com/eigenlab/eigenlab/experiments/mrgg/internal/theory"
	"github.com/eigenlab/eigenlab/harness"
	"github.com/eigenlab/eigenlab/harness/claim"
	"github.com/eigenlab/eigenlab/harness/summary"
)

// computeRateExponent returns 2s/(2s + d − 1) for the regularity s and the dimension d of cell.
func computeRateExponent(cell harness.Params) float64 {
	return 2 * getRegularity(cell) / (2*getRegularity(cell) + cell.Float("d") - 1)
}

// computeSquaredErrorRate returns N^{−2s/(2s+d−1)} for the effective size N of cell. This is the bound on the squared
// error in Theorem 1 and Section 4, without its constant.
func computeSquaredErrorRate(cell harness.Params) float64 {
	m := mustBuildModel(cell)
	return math.Pow(theory.ComputeEffectiveSampleSize(m.N, m.Sparsity), -computeRateExponent(cell))
}

// checkDenseRate checks that y = O((n/log²n)^{−power·2s/(2s+d−1)}), with one panel for each dimension d in cases.
func checkDenseRate(t *claim.Trial, cases claim.Cases, y claim.Quantity, power float64, isStepwise bool) {
	exponent := claim.NewFormula(func(cell harness.Params) float64 { return -power * computeRateExponent(cell) })
	order := claim.Order{ExponentOf: exponent, LogPowerOf: exponent.MultiplyBy(claim.NewConstant(-2)), IsStepwise: isStepwise}
	for _, groups := range summary.SplitBy(cases.Groups, "d") {
		d := groups[0].GetValue("d")
		t.Rate(requireAssumptionA(cases).FilterByKey("d", d).WithName("d = "+string(d)).Along("n"), y, order)
	}
}

// listRateClaims returns the claims about rates of convergence: Theorems 1 and 2, and Section 4.
func listRateClaims() []claim.Claim {
	const (
		denseRateText        = "O((n/log^{2}n)^{−2s/(2s+d−1)})"
		regularityHypotheses = chainAssumptions + " The envelope has regularity s."
		sparseRateText       = "O((nζ/(1 + ζ log^{2}n))^{−2s/(2s+d−1)})"
		sparsityHypotheses   = regularityHypotheses + " nζ/log n is bounded away from 0."
		envelopeRemark       = "Each envelope is taken at the supremum s of its regularities, " +
			"and the rate's power of log n is divided out before slopes are fitted."
		squaredErrorLabel = "δ_{2}^{2}"
	)
	denseConditions := []claim.Hypothesis{newDenseHypothesis(), newRegularityHypothesis()}
	sparseConditions := []claim.Hypothesis{newRelativelySparseHypothesis(), newRegularityHypothesis()}
	return []claim.Claim{
		{
			ID: "mrgg-theorem-1", Title: "Theorem 1, for T_{n}", Topic: rateTopic, Conditions: denseConditions,
			Kind: claim.Rate, Hypotheses: regularityHypotheses, Remark: envelopeRemark,
			Statement: "E δ_{2}^{2}(λ(T_{W}), λ(T_{n})) = " + denseRateText + ".",
			Studies:   []string{"mrgg-spectra"},
			Test: func(t *claim.Trial) {
				checkDenseRate(t, t.Study("mrgg-spectra").WithAxisLabel(squaredErrorLabel), squareQuantity(claim.Metric("kernel_delta2")), 1, false)
			},
		},
		{
			ID: "mrgg-theorem-1-truncated", Title: "Theorem 1, for the truncated spectrum of A/n", Topic: rateTopic, Conditions: denseConditions,
			Kind: claim.Rate, Hypotheses: regularityHypotheses,
			Statement: "The R̃_{opt} eigenvalues of A/n with the largest magnitude are at squared distance " +
				denseRateText + " from the true spectrum, in expectation.",
			Remark: envelopeRemark + " R_{opt} is an integer that grows very slowly, and the error cannot fall while it is constant. " +
				"A line without decay therefore does not contradict the theorem.",
			Studies: []string{"mrgg-truncated"},
			Test: func(t *claim.Trial) {
				dense := t.Study("mrgg-truncated").FilterByKey("sparsity", "1").WithAxisLabel(squaredErrorLabel)
				checkDenseRate(t, dense, squareQuantity(claim.Metric("truncated_delta2")), 1, true)
			},
		},
		{
			ID: "mrgg-theorem-2", Title: "Theorem 2, tested with a repaired Algorithm 2", Topic: rateTopic,
			Conditions: append(denseConditions, newDistinctCoefficientHypothesis()),
			Kind:       claim.Rate, Hypotheses: regularityHypotheses + " p_{1} differs from every other coefficient.",
			Statement: "For large n, " +
				"‖G* − Ĝ‖_{F} ≤ D (n/log^{2}n)^{−s/(2s+d−1)} with probability at least 1 − 5/n^{2}.",
			Remark: envelopeRemark + " HEiC is the repaired one; see Algorithm 2. " +
				"Probabilities of 5/n^{2} are beyond simulation, but the error is bounded, " +
				"so its mean must have the same order.",
			Studies: []string{"mrgg-gram"},
			Test: func(t *claim.Trial) {
				t.WithholdContradiction("the theorem applies only above a size that it does not state")
				checkDenseRate(t, t.Study("mrgg-gram").WithAxisLabel("‖G* − Ĝ‖_{F}"), claim.Metric("gram_frobenius"), 0.5, false)
			},
		},
		{
			ID: "mrgg-section-4-rate", Title: "Section 4, the relatively sparse rate as printed", Conditions: sparseConditions,
			Kind: claim.Rate, Hypotheses: sparsityHypotheses, Cause: claim.Misprint,
			Statement: "The whole spectrum of A/(nζ) is at squared distance " + sparseRateText +
				" from the true one, in expectation.",
			Remark: "The squares of those eigenvalues sum to about p_{0}/ζ, so the distance grows. " +
				"Theorem 1 truncates the spectrum, and this display omits the truncation.",
			Studies: []string{"mrgg-sparse-spectra"},
			Test: func(t *claim.Trial) {
				squaredError := squareQuantity(claim.Metric("adjacency_delta2"))
				ratio := squaredError.MultiplyBy(claim.NewFormula(func(cell harness.Params) float64 {
					return 1 / computeSquaredErrorRate(cell)
				}))
				cases := requireAssumptionA(t.Study("mrgg-sparse-spectra"))
				t.Rate(cases.Along("n").WithAxisLabel("δ_{2}^{2} over the stated rate"), ratio, claim.Order{})
			},
		},
		{
			ID: "mrgg-section-4-rate-truncated", Title: "Section 4, the relatively sparse rate after truncation", Conditions: sparseConditions, IsRestated: true,
			Kind: claim.Constant, Hypotheses: sparsityHypotheses,
			Statement: "Truncated at the resolution of Section 4, " +
				"the spectrum of A/(nζ) is at squared distance " + sparseRateText + " from the true one, in expectation.",
			Remark: "This is our reading of the display, with the resolution rounded down. " +
				"For ζ = log^{2}n/n the term ζ log^{2}n tends to 0 very slowly, " +
				"and the least constant rises until that term is negligible.",
			Studies: []string{"mrgg-truncated"},
			Test: func(t *claim.Trial) {
				isSparse := func(g *summary.Group) bool { return g.GetValue("sparsity") != "1" }
				cases := requireAssumptionA(t.Study("mrgg-truncated")).FilterGroups(isSparse)
				squaredError := squareQuantity(claim.Metric("truncated_delta2"))
				bound := claim.NewFactorSolver(claim.NewFormula(computeSquaredErrorRate))
				t.TestConstant(cases.Along("n"), "constant", squaredError, bound)
			},
		},
	}
}
