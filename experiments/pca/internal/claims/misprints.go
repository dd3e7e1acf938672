package claims

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/eigenlab/eigenlab/experiments/pca"
	"github.com/eigenlab/eigenlab/experiments/pca/bound"
	"github.com/eigenlab/eigenlab/harness/chart"
	"github.com/eigenlab/eigenlab/harness/claim"
	"github.com/eigenlab/eigenlab/harness/summary"
)

// checkPolynomialOrder tests that value grows like d^statedExponent(α) between d = 16 and d = 64, for the spectra
// λ_j = j^−α with α = 2 and α = 3. The margin is half the distance to the next integer exponent.
func checkPolynomialOrder(t *claim.Trial, value func(p bound.Problem) float64,
	statedExponent func(alpha float64) float64) {
	const dimension = 8192
	const margin = 0.5
	for _, alpha := range []float64{2, 3} {
		lambda := pca.NewPolynomialSpectrum(dimension, alpha)
		growth := value(bound.Problem{Lambda: lambda, N: 1, D: 64}) / value(bound.Problem{Lambda: lambda, N: 1, D: 16})
		slope := math.Log(growth) / math.Log(4)
		t.RecordFact(fmt.Sprintf("α = %g", alpha), math.Abs(slope-statedExponent(alpha)) < margin,
			fmt.Sprintf("Between d = 16 and d = 64 the exponent of d is %s; the text has %s, and 2 − α is %s",
				chart.FormatNumber(slope, 2), chart.FormatNumber(statedExponent(alpha), 2), chart.FormatNumber(2-alpha, 2)))
	}
}

// listMisprintClaims returns the statements that are false as printed, and whose correction invalidates no theorem.
func listMisprintClaims() []claim.Claim {
	const polynomial = "λ_{j} = j^{−α}."
	list := []claim.Claim{
		{
			ID: "section-2.5-polynomial-limit", Title: "Section 2.5, order of the limit", Kind: claim.Fact, RestsOnTranscription: true,
			Hypotheses: polynomial,
			Statement:  "The mean of the limit in Proposition 2.13 is C·d².",
			Remark:     "It is of order d^{2−α}, as Section 2.4 says.",
			Test: func(t *claim.Trial) {
				checkPolynomialOrder(t, func(p bound.Problem) float64 {
					return floats.Sum(p.LimitWeights())
				}, func(float64) float64 { return 2 })
			},
		},
		{
			ID: "section-2.5-polynomial-bound", Title: "Section 2.5, order of Theorem 2.9", Kind: claim.Fact,
			Hypotheses: polynomial,
			Statement:  "The eigenvalue expression of Theorem 2.9, at r = s = d, equals C·d^{3−α}·log d.",
			Remark:     "That is the order of Corollary 2.10, which has the further factor 1/c_{1}. The theorem itself gives d^{2−α}·log d.",
			Test: func(t *claim.Trial) {
				checkPolynomialOrder(t, func(p bound.Problem) float64 {
					return p.EvaluateTheorem29(p.D, p.D, bound.Constants{C: 1}) / math.Log(float64(p.D))
				}, func(alpha float64) float64 { return 3 - alpha })
			},
		},
		{
			ID: "section-2.5-inclusion", Title: "Section 2.5, inclusion after (2.21)", Kind: claim.Inequality, RestsOnTranscription: true,
			Studies:   []string{samplewiseStudy},
			Statement: "Whenever λ̂_{d} − λ_{d} ≥ −g_{d}/2, also ‖Δ‖_{∞} ≤ g_{d}/2.",
			Remark:    "The inclusion holds the other way round, by Weyl's inequality, and the argument uses it that way.",
			Test: func(t *claim.Trial) {
				t.TestInequality(t.Study(samplewiseStudy), claim.Metric("ratio_inclusion"), claim.NewConstant(1),
					roundingTolerance)
				reportCorrectedInequality(t, t.Study(samplewiseStudy), "Reversed", "ratio_inclusion_reversed")
			},
		},
		{
			ID: "equation-4.1", Title: "Proof of Lemma 4.1, threshold (4.1)", Kind: claim.Inequality, RestsOnTranscription: true,
			Statement: "If a = λ_{j}·tr Σ/(n·g_{j}²) exceeds 1/(4C_{3}³), then 1 ≤ 4C_{3}²·a.",
			Remark:    "The step needs the threshold 1/(4C_{3}²), which (4.2) and (4.4) have.",
			Test: func(t *claim.Trial) {
				checkOnProblemGrid(t, "C_{3} = 7", func(p bound.Problem) (left, right float64) {
					a := p.GetEigenvalue(p.D) * p.ComputeTailTrace(0) / (p.N * p.ComputeGap(p.D) * p.ComputeGap(p.D))
					if a <= 1/(4*bound.C3*bound.C3*bound.C3) {
						return math.NaN(), math.NaN()
					}
					return 1, 4 * bound.C3 * bound.C3 * a
				})
			},
		},
		{
			ID: "lemma-A.1", Title: "Lemma A.1", Kind: claim.Equality, Studies: []string{samplewiseStudy},
			Hypotheses: gaussianHypothesis,
			Statement:  "(√n·Δ, P̂_{1}, …, P̂_{p}) tends in law to L with the spectral projectors of L in each eigenspace of Σ, the largest eigenvalue first.",
			Remark: "It implies that, within a repeated eigenvalue, the first sample direction lines up with the leading one of Δ. But Δ = Σ − S, so it " +
				"lines up with the last: (A.3) lacks a minus sign, and the order is the reverse. Proposition 2.13 does not depend on the order.",
			Test: func(t *claim.Trial) {
				cases := selectAsymptoticCases(t.Study(samplewiseStudy)).WithAxisLabel("the squared cosine")
				const overlapTolerance = 0.01
				t.TestEquality(cases, claim.Metric("overlap_lemma_a_1"), claim.NewConstant(1), overlapTolerance)
				var negated []float64
				for _, g := range cases.Groups {
					negated = append(negated, g.ListValues("overlap_lemma_a_1_negated")...)
				}
				t.AddSummary("With −Δ for Δ, the mean is %s.", chart.FormatNumber(summary.ComputeStat(negated).Mean, 5))
			},
		},
		{
			ID: "proposition-B.1-proof", Title: "Proof of Proposition B.1, last line", Kind: claim.Inequality,
			Studies:   []string{samplewiseStudy},
			Statement: "E ≤ E_{≤d}(λ_{d}) + E_{>d}(λ_{d+1}).",
			Remark:    "The two eigenvalues are swapped: the proof has bounded E_{≤d}(λ_{d+1}) and E_{>d}(λ_{d}).",
			Test: func(t *claim.Trial) {
				// For the other spectra, the right side can be 0.
				cases := t.Study(samplewiseStudy).FilterByKey("spectrum", "exponential", "polynomial")
				t.TestInequality(cases, claim.Metric("ratio_proof_b_1"), claim.NewConstant(1), roundingTolerance)
				reportCorrectedInequality(t, t.Study(samplewiseStudy), "With the eigenvalues swapped",
					"ratio_proof_b_1_swapped")
			},
		},
	}
	for i := range list {
		list[i].Cause = claim.Misprint
	}
	return list
}
