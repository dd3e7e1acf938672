package claims

import (
	"cmp"
	"math"
	"slices"

	"github.com/eigenlab/eigenlab/experiments/mrgg/harmonics"
	"github.com/eigenlab/eigenlab/experiments/mrgg/internal/theory"
	"github.com/eigenlab/eigenlab/harness"
	"github.com/eigenlab/eigenlab/harness/claim"
	"github.com/eigenlab/eigenlab/harness/summary"
)

// gamma is the failure probability γ at which the tail bounds are tested.
const gamma = 0.1

// remainderTolerance is the norm of p − p_R that quadrature errors can cause.
const remainderTolerance = 1e-6

// computeHarmonicFraction returns R̃/n for cell, where R̃ is the number of harmonics of degree at most its resolution.
func computeHarmonicFraction(cell harness.Params) float64 {
	return float64(harmonics.CountHarmonicsUpTo(cell.Int("d"), cell.Int("resolution"))) / cell.Float("n")
}

// requireMinNodeCount returns cases with Assumption A and n ≥ 13 R̃ log(e/γ) as side conditions.
func requireMinNodeCount(cases claim.Cases) claim.Cases {
	return requireAssumptionA(cases).WithCondition("13 R̃ log(e/γ)/n ≤ 1", claim.NewFormula(func(cell harness.Params) float64 {
		return 13 * computeHarmonicFraction(cell) * math.Log(math.E/gamma)
	}), claim.NewConstant(1))
}

// checkLemma9 checks that harmonic_gram_error exceeds 4√(R̃ log(2/γ)/n) with probability at most γ (Lemma 9).
func checkLemma9(t *claim.Trial, cases claim.Cases) {
	bound := claim.NewFormula(func(cell harness.Params) float64 {
		return 4 * math.Sqrt(computeHarmonicFraction(cell)*math.Log(2/gamma))
	})
	t.TestExceedance(requireMinNodeCount(cases).WithAxisLabel("the distance from the identity"), claim.Metric("harmonic_gram_error"), bound, claim.NewConstant(gamma))
}

// checkTheorem3 checks that δ₂ exceeds 2‖p − p_R‖₂ + 8√(R̃ log(e/γ)/n) with probability at most γ. This is
// the bound of Theorem 3 for p = p_R, where the term with the constant M vanishes.
func checkTheorem3(t *claim.Trial, cases claim.Cases) {
	bound := claim.Metric("remainder_l2").MultiplyBy(claim.NewConstant(2)).AddQuantity(claim.NewFormula(func(cell harness.Params) float64 {
		return 8 * math.Sqrt(computeHarmonicFraction(cell)*math.Log(math.E/gamma))
	}))
	cases = requireMinNodeCount(cases).WithCondition("log(e/γ) ≤ n/log^{2}n", claim.NewConstant(math.Log(math.E/gamma)),
		claim.NewFormula(func(cell harness.Params) float64 { return theory.ComputeEffectiveSampleSize(cell.Int("n"), 1) }))
	cases = cases.WithCondition("p = p_{R}", claim.Metric("remainder_l2"), claim.NewConstant(remainderTolerance))
	t.TestExceedance(cases.WithAxisLabel("δ_{2}"), claim.Metric("polynomial_delta2"), bound, claim.NewConstant(gamma))
}

// computeSpectralGap returns the spectral gap of the Markov chain of the cell of g.
func computeSpectralGap(g *summary.Group) float64 {
	m := mustBuildModel(g.Cell)
	return theory.ComputeSpectralGap(m.Latitude, m.Dim)
}

// minFastMixingGap is the smallest spectral gap of a chain that the claims call fast mixing.
const minFastMixingGap = 0.5

func isFastMixing(g *summary.Group) bool { return computeSpectralGap(g) >= minFastMixingGap }

// reportGaps adds a sentence with the spectral gap and the maximum density of the slowest chain of cases to the evidence.
func reportGaps(t *claim.Trial, cases claim.Cases) {
	slowest := slices.MinFunc(cases.Groups, func(a, b *summary.Group) int { return cmp.Compare(computeSpectralGap(a), computeSpectralGap(b)) })
	t.AddSummary("The slowest chain has the spectral gap %s, and the density of its latitude reaches %s.",
		formatNumber(computeSpectralGap(slowest)), formatNumber(slices.Max(tabulateDensity(mustBuildModel(slowest.Cell).Latitude))))
}

// newPositivePart returns the quantity max(U, 0)/n^power, where U is the metric u_statistic. For large n, Lemma 6
// applies with γ = n^{−4}, so the mean of this quantity satisfies the bound of the lemma.
func newPositivePart(power float64) claim.Quantity {
	return claim.CombineQuantities(func(x ...float64) float64 { return max(x[0], 0) / math.Pow(x[1], power) },
		claim.Metric("u_statistic"), claim.NewParam("n"))
}

// listConcentrationClaims returns the claims that are concentration inequalities: Theorem 3, and Lemmas 6 and 9.
func listConcentrationClaims() []claim.Claim {
	const (
		theorem3Statement = "With probability at least 1 − γ, δ_{2}(λ(T_{W}), λ(T_{n})) ≤ " +
			"2‖p − p_{R}‖_{2} + 8√(R̃ log(e/γ)/n) + M‖p − p_{R}‖_{∞} √(log n (log(e/γ) ∨ log n)/n)."
		lemma9Statement = "With probability at least 1 − γ, " +
			"the Gram matrix of the harmonics up to degree R is within 4√(R̃ log(2/γ)/n) of the identity."
		nodeCountHypotheses = chainAssumptions + " 13 R̃ log(e/γ) ≤ n."
		latitudeRangeRemark = " The statement is false if the latitude may exceed 1, as Assumption A suggests, and as the counterexample does. " +
			"Section 1 gives the latitude the range [0, 1]. For d = 3 the gap is then at least 1/2, and no counterexample is known."
		fastMixingHypothesis = " We add that the spectral gap is at least 1/2."
		uBound               = "with probability at least 1 − γ, U ≤ M‖p − p_{R}‖_{∞}^{2} log n (log(e/γ) ∨ log n)/n."
	)
	return []claim.Claim{
		{
			ID: "mrgg-theorem-3", Title: "Theorem 3", Topic: spectralGapTopic,
			Kind: claim.Tail, Statement: theorem3Statement, Hypotheses: nodeCountHypotheses + " log(e/γ) ≤ n/log^{2}n.",
			Remark: "Only M may depend on the chain, and for the envelope (1 + t)/2 its term vanishes. " +
				"What is left comes from Lemma 9, and fails for a chain that mixes slowly. " +
				"A constant that depends on the spectral gap would repair it, and Theorems 1 and 2 allow for one. " +
				"Tested at γ = 0.1." + latitudeRangeRemark,
			Studies: []string{"mrgg-mixing"},
			Test: func(t *claim.Trial) {
				checkTheorem3(t, t.Study("mrgg-mixing"))
				reportGaps(t, t.Study("mrgg-mixing"))
			},
		},
		{
			ID: "mrgg-theorem-3-fast-mixing", Title: "Theorem 3, for chains that mix fast", IsRestated: true,
			Kind: claim.Tail, Statement: theorem3Statement, Hypotheses: nodeCountHypotheses + fastMixingHypothesis,
			Remark:  "Tested at γ = 0.1, for an envelope whose term with M vanishes.",
			Studies: []string{"mrgg-mixing"},
			Test: func(t *claim.Trial) {
				checkTheorem3(t, t.Study("mrgg-mixing").FilterGroups(isFastMixing))
			},
		},
		{
			ID: "mrgg-lemma-9", Title: "Lemma 9", Topic: spectralGapTopic,
			Kind: claim.Tail, Statement: lemma9Statement, Hypotheses: nodeCountHypotheses,
			Remark: "The proof takes the spectral gap to be 1, from Appendix B.3. " +
				"Under Assumption A it can be as small as one likes. Tested at γ = 0.1." + latitudeRangeRemark,
			Studies: []string{"mrgg-mixing"},
			Test: func(t *claim.Trial) {
				checkLemma9(t, t.Study("mrgg-mixing"))
				reportGaps(t, t.Study("mrgg-mixing"))
			},
		},
		{
			ID: "mrgg-lemma-9-fast-mixing", Title: "Lemma 9, for chains that mix fast", IsRestated: true,
			Kind: claim.Tail, Statement: lemma9Statement, Hypotheses: nodeCountHypotheses + fastMixingHypothesis,
			Remark:  "Tested at γ = 0.1.",
			Studies: []string{"mrgg-mixing"},
			Test:    func(t *claim.Trial) { checkLemma9(t, t.Study("mrgg-mixing").FilterGroups(isFastMixing)) },
		},
		{
			ID: "mrgg-lemma-6", Title: "Lemma 6, as printed",
			Kind: claim.Rate, Hypotheses: chainAssumptions, Cause: claim.Misprint,
			Statement: "For the sum U over i < j of (W − W_{R})^{2}(X_{i}, X_{j}) − ‖W − W_{R}‖_{2}^{2}, " + uBound,
			Remark: "Whatever M is, this makes E max(U, 0) of order at most log^{2}n/n. " +
				"The sum is printed without the factor 1/n^{2} that its proof and its use have.",
			Studies: []string{"mrgg-u-statistic"},
			Test: func(t *claim.Trial) {
				cases := requireAssumptionA(t.Study("mrgg-u-statistic")).Along("n").WithAxisLabel("E max(U, 0)")
				t.Rate(cases, newPositivePart(0), claim.Order{Exponent: -1, LogPower: 2})
			},
		},
		{
			ID: "mrgg-lemma-6-normalised", Title: "Lemma 6, with its factor 1/n^{2}", IsRestated: true,
			Kind: claim.Constant, Hypotheses: chainAssumptions,
			Statement: "For U divided by n^{2}, " + uBound,
			Remark:    "Tested through E max(U, 0) ≤ M‖p − p_{R}‖_{∞}^{2} log^{2}n/n.",
			Studies:   []string{"mrgg-u-statistic"},
			Test: func(t *claim.Trial) {
				squaredRemainder := squareQuantity(claim.Metric("remainder_sup"))
				boundFactor := squaredRemainder.MultiplyBy(claim.NewFormula(func(cell harness.Params) float64 {
					return 1 / theory.ComputeEffectiveSampleSize(cell.Int("n"), 1)
				}))
				cases := requireAssumptionA(t.Study("mrgg-u-statistic")).Along("n")
				t.TestConstant(cases, "M", newPositivePart(2), claim.NewFactorSolver(boundFactor))
			},
		},
	}
}
