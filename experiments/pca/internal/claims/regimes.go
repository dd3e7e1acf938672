package claims

import (
	"math"
	"slices"

	"github.com/eigenlab/eigenlab/experiments/pca"
	"github.com/eigenlab/eigenlab/harness"
	"github.com/eigenlab/eigenlab/harness/claim"
)

const (
	proportionalStudy = "pca-proportional"
	exponentialNStudy = "pca-exponential-n"
	exponentialDStudy = "pca-exponential-d"
	polynomialNStudy  = "pca-polynomial-n"
	polynomialDStudy  = "pca-polynomial-d"

	truncationRemark = "Simulated spectra end at p, so d·Σ_{j>p} λ_{j}/n is added to each excess risk."
)

var untruncatedRisk = claim.Metric("excess_risk_uncut")

// newDecayQuantity returns a quantity that applies formula to the n, d and spectrum.alpha of each cell.
func newDecayQuantity(formula func(n, d, alpha float64) float64) claim.Quantity {
	return claim.NewFormula(func(cell harness.Params) float64 {
		return formula(cell.Float("n"), cell.Float("d"), cell.Float("spectrum.alpha"))
	})
}

// listGrowingRankCases returns two sets of cases in which d grows: those of study, at a fixed n, and those with n = 10d
// and the specified spectrum kind.
func listGrowingRankCases(t *claim.Trial, study string, kind harness.Value) []claim.Cases {
	return []claim.Cases{
		t.Study(study).WithName("fixed n").Along("d"),
		t.Study(proportionalStudy).FilterByKey("spectrum", kind).WithName("n = 10d").Along("d"),
	}
}

// newConstantMultipleTest returns a test that the mean of left is at most C·right, for a constant C, on the cases of
// listGrowingRankCases.
func newConstantMultipleTest(study string, kind harness.Value, left, right claim.Quantity) func(t *claim.Trial) {
	return func(t *claim.Trial) {
		for _, cases := range listGrowingRankCases(t, study, kind) {
			t.TestConstant(cases, "C", left, claim.NewFactorSolver(right))
		}
	}
}

// checkInverseNRate tests that the excess risk in study decreases at the rate 1/n.
func checkInverseNRate(t *claim.Trial, study string) {
	const minSampleSize = 250 // 10·d², for the rank d = 5 of the studies
	cases := requireResolvedGap(filterMinSampleSize(t.Study(study), minSampleSize)).WithName("against n").Along("n").WithAxisLabel("excess risk")
	t.Rate(cases, untruncatedRisk, claim.Order{Exponent: -1, Relation: claim.Equal})
}

func listRegimeClaims() []claim.Claim {
	return slices.Concat(listExponentialClaims(), listPolynomialClaims(), listSpikedClaims())
}

func listExponentialClaims() []claim.Claim {
	const hypotheses = subGaussianHypothesis + exponentialHypothesis + rankFractionHypothesis
	studies := []string{exponentialDStudy, proportionalStudy}
	distance := claim.Metric("projector_hs_squared")
	return []claim.Claim{
		{
			ID: "section-2.4-exponential-coarse", Title: "Section 2.4, exponential decay, from Theorem 2.6",
			Kind: claim.Constant, Studies: studies,
			Statement: "𝔼E ≤ C·min(d, log n)/n.", Hypotheses: subGaussianHypothesis + exponentialHypothesis,
			Remark: truncationRemark,
			Test: newConstantMultipleTest(exponentialDStudy, "exponential", untruncatedRisk,
				newDecayQuantity(func(n, d, _ float64) float64 { return min(d, math.Log(n)) / n })),
		},
		{
			ID: "section-2.4-exponential", Title: "Section 2.4, exponential decay", Kind: claim.Rate,
			Studies: append(studies, exponentialNStudy), Figures: []string{exponentialNStudy, exponentialDStudy},
			Statement: "𝔼E ≤ C·d·exp(−αd)/n.", Hypotheses: hypotheses, Remark: truncationRemark,
			Test: func(t *claim.Trial) {
				checkInverseNRate(t, exponentialNStudy)
				scaled := untruncatedRisk.MultiplyBy(newDecayQuantity(func(n, d, alpha float64) float64 {
					return n * math.Exp(alpha*d)
				}))
				t.Rate(requireResolvedGap(t.Study(exponentialDStudy)).WithName("against d").Along("d").WithAxisLabel("n·exp(αd) × excess risk"),
					scaled, claim.Order{Exponent: 1})
				newConstantMultipleTest(exponentialDStudy, "exponential", scaled, claim.NewParam("d"))(t)
			},
		},
		{
			ID: "appendix-B-exponential", Title: "Appendix B, exponential decay", Kind: claim.Constant, Studies: studies, IsRestated: true,
			Statement: "𝔼‖P − P̂‖² ≤ C/n + C·d²/n + C·exp(−n/C).", Hypotheses: hypotheses,
			Remark: "The term d²/n would make the first one idle, and is probably meant as d²/n². That sharper bound, without the exponential, is the one tested.",
			Test: newConstantMultipleTest(exponentialDStudy, "exponential", distance,
				newDecayQuantity(func(n, d, _ float64) float64 { return 1/n + d*d/(n*n) })),
		},
	}
}

func listPolynomialClaims() []claim.Claim {
	const hypotheses = subGaussianHypothesis + polynomialHypothesis
	studies := []string{polynomialDStudy, proportionalStudy}
	selectCasesOverD := func(t *claim.Trial) claim.Cases {
		return requireResolvedGap(t.Study(polynomialDStudy)).WithName("against d").Along("d").WithAxisLabel("excess risk")
	}
	subtractAlpha := func(exponent float64) claim.Quantity {
		return claim.NewConstant(exponent).SubtractQuantity(claim.NewParam("spectrum.alpha"))
	}
	return []claim.Claim{
		{
			ID: "section-2.4-polynomial-coarse", Title: "Section 2.4, polynomial decay, from Corollary 2.8",
			Kind: claim.Constant, Studies: studies,
			Statement: "𝔼E ≤ C·d·log d/n.", Hypotheses: hypotheses + rankFractionHypothesis, Remark: truncationRemark,
			Test: newConstantMultipleTest(polynomialDStudy, "polynomial", untruncatedRisk,
				newDecayQuantity(func(n, d, _ float64) float64 { return d * math.Log(d) / n })),
		},
		{
			ID: "equation-2.14", Title: "Bound (2.14)", Kind: claim.Constant, Studies: []string{proportionalStudy},
			Statement: "𝔼E ≤ C·d^{1−α} + C·exp(−n/C).", Hypotheses: hypotheses + rankFractionHypothesis,
			Remark: truncationRemark + " The exponential is left out.",
			Test: func(t *claim.Trial) {
				power := newDecayQuantity(func(_, d, alpha float64) float64 { return math.Pow(d, 1-alpha) })
				t.TestConstant(t.Study(proportionalStudy).FilterByKey("spectrum", "polynomial").Along("d"), "C", untruncatedRisk,
					claim.NewFactorSolver(power))
			},
		},
		{
			ID: "section-2.4-polynomial", Title: "Section 2.4, polynomial decay", Kind: claim.Rate,
			Studies: []string{polynomialNStudy, polynomialDStudy}, Figures: []string{polynomialNStudy, polynomialDStudy},
			Statement: "𝔼E ≤ C·d^{3−α}·log d/n.", Hypotheses: hypotheses + squaredRankHypothesis, Remark: truncationRemark,
			Test: func(t *claim.Trial) {
				checkInverseNRate(t, polynomialNStudy)
				t.Rate(selectCasesOverD(t), untruncatedRisk, claim.Order{ExponentOf: subtractAlpha(3), LogPower: 1})
			},
		},
		{
			ID: "section-2.4-polynomial-leading", Title: "Section 2.4, polynomial decay, expected order",
			Kind:    claim.Rate,
			Studies: []string{polynomialDStudy}, Figures: []string{polynomialDStudy},
			Statement: "The leading term of 𝔼E is C·d^{2−α}/n.", Hypotheses: hypotheses + squaredRankHypothesis,
			Remark: truncationRemark,
			Test: func(t *claim.Trial) {
				t.Rate(selectCasesOverD(t), untruncatedRisk,
					claim.Order{ExponentOf: subtractAlpha(2), Relation: claim.Equal})
			},
		},
		{
			ID: "appendix-B-polynomial", Title: "Appendix B, polynomial decay", Kind: claim.Rate,
			Studies:   []string{polynomialDStudy},
			Statement: "𝔼‖P − P̂‖² ≤ C·d²·log d/n, plus terms of higher order.", Hypotheses: hypotheses + squaredRankHypothesis,
			Remark: "The terms of higher order are left out.",
			Test: func(t *claim.Trial) {
				t.Rate(selectCasesOverD(t).WithAxisLabel("squared projector distance"), claim.Metric("projector_hs_squared"),
					claim.Order{Exponent: 2, LogPower: 1})
			},
		},
	}
}

func listSpikedClaims() []claim.Claim {
	const spikedNStudy = "pca-spiked-n"
	const spikedDStudy = "pca-spiked-d"
	// oracle is Σ_{k>d} λ_k for the untruncated spectrum, including the eigenvalues with k > p.
	oracleRisk := claim.NewFormula(func(cell harness.Params) float64 {
		p := mustBuildProblem(cell)
		return p.ComputeTailTrace(p.D) + pca.EstimateTruncatedRisk(cell)*p.N/float64(p.D)
	})
	return []claim.Claim{
		{
			ID: "section-2.4-spiked", Title: "Section 2.4, spiked spectra", Kind: claim.Rate,
			Studies:    []string{spikedNStudy, spikedDStudy, boundsOverGapStudy, proportionalStudy},
			Figures:    []string{spikedNStudy, spikedDStudy},
			Statement:  "At a fixed gap 𝔼E falls like 1/n, and at any gap it stays below the oracle risk p − d.",
			Hypotheses: subGaussianHypothesis + spikedHypothesis + rankFractionHypothesis,
			Test: func(t *claim.Trial) {
				const minSampleSize = 1e4 // The rate 1/n applies only for large n.
				const minSeparation = 5
				t.Rate(requireSeparation(filterMinSampleSize(t.Study(spikedNStudy), minSampleSize), minSeparation).Along("n").WithAxisLabel("excess risk"),
					excessRisk, claim.Order{Exponent: -1, Relation: claim.Equal})
				t.TestBound(t.Study(spikedDStudy).WithName("over d"), excessRisk, oracleRisk)
				t.TestBound(t.Study(boundsOverGapStudy).WithName("over the gap"), excessRisk, oracleRisk)
				t.TestBound(filterSpiked(t.Study(proportionalStudy)).WithName("n = 10d"), untruncatedRisk, oracleRisk)
			},
		},
		{
			ID: "corollary-2.12", Title: "Corollary 2.12", Kind: claim.Constant, Studies: []string{proportionalStudy},
			Statement: "The expected reconstruction error is at most C times the oracle's: 𝔼E + tr_{>d}(Σ) ≤ C·tr_{>d}(Σ).",
			Hypotheses: subGaussianHypothesis + threeRegimesHypothesis +
				rankFractionHypothesis, Remark: truncationRemark,
			Test: func(t *claim.Trial) {
				t.TestConstant(t.Study(proportionalStudy).Along("d"), "C", untruncatedRisk.AddQuantity(oracleRisk),
					claim.NewFactorSolver(oracleRisk))
			},
		},
	}
}
