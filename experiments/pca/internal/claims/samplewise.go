package claims

import (
	"math"

	"github.com/eigenlab/eigenlab/harness/chart"
	"github.com/eigenlab/eigenlab/harness/claim"
	"github.com/eigenlab/eigenlab/internal/humanize"
)

const (
	samplewiseStudy = "pca-samples"
	// roundingTolerance is far above the rounding error of a decomposition, and far below the error of a wrong term.
	roundingTolerance = 1e-9
)

// newIdentityClaim returns a claim that metric, which is the error of an identity, is 0 on every sample.
func newIdentityClaim(id, title, statement, hypotheses, metric string) claim.Claim {
	return claim.Claim{
		ID: id, Title: title, Statement: statement, Hypotheses: hypotheses, Kind: claim.Identity,
		Studies: []string{samplewiseStudy},
		Test: func(t *claim.Trial) {
			t.TestIdentity(t.Study(samplewiseStudy), claim.Metric(metric), claim.NewConstant(0), roundingTolerance)
		},
	}
}

func listIdentityClaims() []claim.Claim {
	return []claim.Claim{
		newIdentityClaim("lemma-2.5", "Lemma 2.5",
			"E = E_{≤d}(μ) + E_{>d}(μ), where E_{≤d}(μ) = Σ_{j≤d} (λ_{j} − μ)⟨P_{j}, I − P̂⟩ and E_{>d}(μ) = Σ_{k>d} (μ − λ_{k})⟨P_{k}, P̂⟩.",
			"Any real μ.", "error_lemma_2_5"),
		newIdentityClaim("equation-2.18", "Equation (2.18)",
			"‖P − P̂‖² = 2Σ_{j≤d} ⟨P_{j}, I − P̂⟩ = 2Σ_{k>d} ⟨P_{k}, P̂⟩.", "", "error_eq_2_18"),
		newIdentityClaim("lemma-3.1", "Lemma 3.1",
			"⟨P_{j}, I − P̂⟩ = Σ_{k>d} ‖P_{j}ΔP̂_{k}‖²/(λ_{j} − λ̂_{k})² for j ≤ d, and likewise for k > d.",
			"No denominator is zero.", "error_lemma_3_1"),
		newIdentityClaim("lemma-3.2", "Lemma 3.2",
			"P_{j}(I − P̂) and P_{k}P̂ each equal one term that is linear in Δ, plus three quadratic ones.",
			"No denominator is zero.", "error_lemma_3_2"),
		newIdentityClaim("lemma-3.8", "Lemma 3.8",
			"λ̂_{1} > y exactly when (y − Σ)^{−1/2}(S − Σ)(y − Σ)^{−1/2} has an eigenvalue above 1.", "y > λ_{1}.",
			"error_lemma_3_8"),
	}
}

// ratioMetric identifies one part of an inequality: metric is its ratio left/right, and name is its label.
type ratioMetric struct{ metric, name string }

// newInequalityClaim returns a claim that the ratio of each of the parts is at most 1 on every sample.
func newInequalityClaim(id, title, statement, hypotheses string, parts ...ratioMetric) claim.Claim {
	const maxDimension = 8
	var metrics []string
	for _, part := range parts {
		metrics = append(metrics, part.metric)
	}
	testCases := func(t *claim.Trial, cases claim.Cases) {
		for _, part := range parts {
			t.TestInequality(cases.WithNameSuffix(part.name), claim.Metric(part.metric), claim.NewConstant(1), roundingTolerance)
		}
	}
	return claim.Claim{
		ID: id, Title: title, Statement: statement, Hypotheses: hypotheses, Kind: claim.Inequality,
		Studies: []string{samplewiseStudy},
		Search:  newSearch(samplewiseStudy, maxDimension, metrics, testCases),
		Test:    func(t *claim.Trial) { testCases(t, t.Study(samplewiseStudy)) },
	}
}

func listInequalityClaims() []claim.Claim {
	const muHypothesis = "λ_{d+1} ≤ μ ≤ λ_{d}. Both ends and the middle are tried, with every admissible "
	const gapHypothesis = "λ_{d} > λ_{d+1}."
	b1 := newInequalityClaim("proposition-B.1", "Proposition B.1",
		"E ≤ 32Σ_{j≤d<k} Δ_{jk}²/(λ_{j} − λ_{k}), plus two terms of second order and the remainders (B.4) and (B.5).",
		gapHypothesis,
		ratioMetric{"ratio_prop_b_1", "as printed"}, ratioMetric{"ratio_prop_b_1_symmetric", "symmetric (B.5)"})
	b1.Remark = "The second term of (B.5) has ‖P_{k}ΔP_{≤d}‖, where symmetry with (B.4) suggests ‖P_{k}ΔP_{>d}‖. Both versions are tested."
	return []claim.Claim{
		newInequalityClaim("equation-2.5", "Inequality (2.5)", "E ≤ ⟨Δ, P − P̂⟩.", "",
			ratioMetric{metric: "ratio_eq_2_5"}),
		newInequalityClaim("proposition-2.2", "Proposition 2.2", "E ≤ min(√(2d)·‖Δ‖, 2‖Δ‖²/g_{d}).", "",
			ratioMetric{metric: "ratio_prop_2_2"}),
		newInequalityClaim("equation-2.7", "Inequality (2.7)", "E² ≤ ‖Δ‖²·‖P − P̂‖².", "",
			ratioMetric{metric: "ratio_eq_2_7"}),
		newInequalityClaim("equation-2.8", "Inequality (2.8)",
			"E − ⟨Δ, P⟩ is at most the sum of the d largest eigenvalues of −Δ, and that is at most Σ_{j≤d} ‖P_{≥j}ΔP_{≥j}‖_{∞}.", "", ratioMetric{metric: "ratio_eq_2_8"}),
		newInequalityClaim("equation-2.19", "Inequality (2.19)", "‖P − P̂‖² ≤ 2E_{≤d}(λ_{d+1})/g_{d} ≤ 2E/g_{d}.",
			gapHypothesis, ratioMetric{metric: "ratio_eq_2_19"}),
		newInequalityClaim("section-2.4-spiked-distance", "Section 2.4, risk and distance",
			"x‖P − P̂‖² ≤ 2E ≤ κx‖P − P̂‖².", "The spiked model (2.15).", ratioMetric{metric: "ratio_spiked"}),
		newInequalityClaim("proposition-3.3", "Proposition 3.3",
			"E_{≤d}(μ) ≤ 4Σ_{j≤r} (λ_{j} − μ)‖P_{j}Δ(I − P̂)‖²/g_{j}² plus remainders (3.4), and likewise with 16‖P_{j}ΔP_{>s}‖² (3.6).",
			muHypothesis+"r and s.", ratioMetric{"ratio_eq_3_4", "(3.4)"}, ratioMetric{"ratio_eq_3_6", "(3.6)"}),
		newInequalityClaim("proposition-3.5", "Proposition 3.5",
			"E_{>d}(μ) ≤ 4Σ_{k≥l} (μ − λ_{k})‖P_{k}ΔP̂‖²/(λ_{d} − λ_{k})² plus remainders (3.14).", muHypothesis+"l.",
			ratioMetric{metric: "ratio_prop_3_5"}),
		newInequalityClaim("equation-4.7", "Inequality (4.7)", "E ≤ E_{≤d}(λ_{d+1})/c_{1}.",
			"g_{d} ≥ c_{1}(λ_{d} − λ_{p}), with c_{1} > 0.", ratioMetric{metric: "ratio_eq_4_7"}),
		newInequalityClaim("equation-4.13", "Inequality (4.13)",
			"E ≤ (λ_{s}/g_{s})·Σ_{j≤s} g_{j}⟨P_{j}, I − P̂⟩ + tr_{>s}(Σ).", "s ≤ d.",
			ratioMetric{metric: "ratio_eq_4_13"}),
		b1,
		newInequalityClaim("proposition-B.2", "Proposition B.2",
			"‖P − P̂‖² ≤ 4Σ_{j≤d<k} Δ_{jk}²/(λ_{j} − λ_{k})², plus three terms of higher order.",
			"λ̂_{d+1} − λ_{d+1} ≤ g_{d}/2. Samples off that event count as a ratio of 0.",
			ratioMetric{metric: "ratio_prop_b_2"}),
	}
}

// reportCorrectedInequality reports the violation count and the maximum ratio of a corrected inequality, whose ratio
// left/right is metric. The parameter correction describes the change.
func reportCorrectedInequality(t *claim.Trial, c claim.Cases, correction, metric string) {
	maxRatio := math.Inf(-1)
	violationCount := 0
	for _, g := range c.Groups {
		for _, value := range g.ListValues(metric) {
			maxRatio = max(maxRatio, value)
			if value > 1+roundingTolerance {
				violationCount++
			}
		}
	}
	t.AddSummary("%s, it has %s, and the largest ratio of its left side to its right side is %s.", correction,
		humanize.FormatCount(violationCount, "violation"), chart.FormatNumber(maxRatio, 4))
}
