package claims

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/eigenlab/eigenlab/experiments/pca/bound"
	"github.com/eigenlab/eigenlab/harness"
	"github.com/eigenlab/eigenlab/harness/chart"
	"github.com/eigenlab/eigenlab/harness/claim"
	"github.com/eigenlab/eigenlab/harness/summary"
)

const (
	boundsOverNStudy    = "pca-bounds-n"
	boundsOverDStudy    = "pca-bounds-d"
	boundsOverGapStudy  = "pca-bounds-gap"
	boundsEdgeCaseStudy = "pca-bounds-other"
)

// applyToBoundStudies returns c with a test that calls testCases on each of the four studies of the bounds. If c.Test is
// set, it runs afterwards. If the paper states the constant of the bound, the claim also has a search.
func applyToBoundStudies(c claim.Claim, testCases func(t *claim.Trial, cases claim.Cases)) claim.Claim {
	c.Studies = []string{boundsOverNStudy, boundsOverDStudy, boundsOverGapStudy, boundsEdgeCaseStudy}
	c.Figures = []string{boundsOverNStudy, boundsOverDStudy, boundsOverGapStudy}
	if c.Kind == claim.Bound && !c.IsRestated {
		const maxDimension = 32
		c.Search = newSearch(boundsOverNStudy, maxDimension, []string{"excess_risk", "excess_low", "excess_high", "projector_hs_squared"}, testCases)
	}
	additionalTest := c.Test
	c.Test = func(t *claim.Trial) {
		casesOverN := t.Study(boundsOverNStudy).WithName("over n")
		if c.Kind == claim.Constant { // Test whether the constant grows with n.
			casesOverN = casesOverN.Along("n")
		}
		testCases(t, casesOverN)
		testCases(t, t.Study(boundsOverDStudy).WithName("over d"))
		testCases(t, t.Study(boundsOverGapStudy).WithName("over the gap"))
		testCases(t, t.Study(boundsEdgeCaseStudy).WithName("edge cases").FilterGroups(func(g *summary.Group) bool {
			return g.Cell.Text("spectrum") != "isotropic" // both sides are 0; see the claim about the isotropic case
		}))
		if additionalTest != nil {
			additionalTest(t)
		}
	}
	return c
}

// newMinConstantReporter returns a test that reports the minimum C for which formula bounds the mean of left in every
// Gaussian cell of the four studies of the bounds. The formula must omit the remainder terms.
func newMinConstantReporter(left claim.Quantity, formula func(p bound.Problem, c float64) float64) func(t *claim.Trial) {
	return func(t *claim.Trial) {
		var minConstant float64
		for _, study := range []string{boundsOverNStudy, boundsOverDStudy, boundsOverGapStudy, boundsEdgeCaseStudy} {
			for _, g := range t.Study(study).FilterByKey("distribution", "gaussian").FilterAdmissible().Groups {
				minConstant = max(minConstant, newMinConstantSolver(formula)(g, summary.ComputeStat(left(g)).Mean))
			}
		}
		if minConstant > 0 {
			t.AddSummary("Without remainders, C = %s suffices in every Gaussian cell of the studies, also where n is too small for the hypotheses.",
				chart.FormatNumber(minConstant, 3))
		}
	}
}

// addDimensionCondition adds the side condition d ≤ n/(16·C3²) of Theorem 2.6.
func addDimensionCondition(c claim.Cases) claim.Cases {
	return addSampleSizeCondition(c, "d ≤ n/(16C_{3}²)", func(p bound.Problem) float64 {
		return p.EvaluateDimensionCondition(bound.C3)
	})
}

// addCondition211AtFirstIndex keeps the cases with g_1 > 0, and adds the side condition (2.11) at s = 1.
func addCondition211AtFirstIndex(c claim.Cases) claim.Cases {
	c = filterByProblem(c, func(p bound.Problem) bool { return p.ComputeGap(1) > 0 })
	return addSampleSizeCondition(c, "(2.11) at s = 1", func(p bound.Problem) float64 {
		return p.Condition211(1, bound.C3)
	})
}

// addCondition211AtRank keeps the cases with g_d > 0, and adds the side condition (2.11) at s = d.
func addCondition211AtRank(c claim.Cases) claim.Cases {
	return addSampleSizeCondition(filterPositiveGap(c), "(2.11) at s = d", func(p bound.Problem) float64 {
		return p.Condition211(p.D, bound.C3)
	})
}

func filterSpiked(c claim.Cases) claim.Cases { return c.FilterByKey("spectrum", "spiked") }

// newMidpointRiskQuantity returns E_{≤d}(μ) for the metric "excess_low", or E_{>d}(μ) for "excess_high", at
// μ = (λ_d + λ_{d+1})/2. Both metrics are measured at an endpoint of the gap, and moving μ to the midpoint subtracts
// g_d·‖P − P̂‖²/4.
func newMidpointRiskQuantity(metricName string) claim.Quantity {
	shift := claim.Metric("projector_hs_squared").MultiplyBy(newHalfGapQuantity()).MultiplyBy(claim.NewConstant(0.5))
	return claim.Metric(metricName).SubtractQuantity(shift)
}

// evaluateProposition22 returns the smaller bound of eq. (2.6), with the constant C2 of the cell's distribution.
func evaluateProposition22(cell harness.Params) float64 {
	return math.Min(mustBuildProblem(cell).Proposition22(mustBuildPopulation(cell).Distribution.C2()))
}

func listExpectationClaims() []claim.Claim {
	return slices.Concat(listERMClaims(), listTheorem26Claims(), listTheorem29Claims())
}

// listERMClaims returns the claims of Section 2.2, on the bounds from empirical risk minimisation (ERM).
func listERMClaims() []claim.Claim {
	const rateTransitionStudy = "pca-turn"
	const worstGapStudy = "pca-worst-gap"
	const figure1Study = "pca-1"
	return []claim.Claim{
		{
			ID: "equation-2.4", Title: "Equation (2.4)", Kind: claim.Equality, Studies: []string{boundsEdgeCaseStudy},
			Statement: "𝔼Δ_{jk}² ≤ C_{2}·δ·λ_{j}λ_{k}/n, with δ = 2 on the diagonal and 1 off it. Gaussian data give equality, with C_{2} = 1.",
			Remark:    "Tested after summing over j and k.",
			Test: func(t *claim.Trial) {
				total := claim.NewFormula(func(cell harness.Params) float64 {
					p := mustBuildProblem(cell)
					return mustBuildPopulation(cell).Distribution.C2() *
						(p.ComputeTailTrace(0)*p.ComputeTailTrace(0) + floats.Dot(p.Lambda, p.Lambda)) / p.N
				})
				cases := t.Study(boundsEdgeCaseStudy)
				squares := claim.Metric("deviation_hs_squared")
				t.TestEquality(cases.FilterByKey("distribution", "gaussian"), squares, total, 0)
				t.TestBound(cases.FilterByKey("distribution", "rademacher", "uniform", "student"), squares, total)
			},
		},
		applyToBoundStudies(claim.Claim{
			ID: "equation-2.6", Title: "Proposition 2.2, bound (2.6)", Kind: claim.Bound,
			Hypotheses: subGaussianHypothesis,
			Statement:  "𝔼E ≤ min(√(4C_{2}d)·tr Σ/√n, 4C_{2}(tr Σ)²/(n·g_{d})).",
		}, func(t *claim.Trial, c claim.Cases) {
			t.TestBound(c.WithAxisLabel("E"), excessRisk, claim.NewFormula(evaluateProposition22))
		}),
		{
			ID: "remark-2.3", Title: "Remark 2.3", Kind: claim.Rate,
			Studies: []string{rateTransitionStudy, worstGapStudy, boundsEdgeCaseStudy},
			Figures: []string{rateTransitionStudy},
			Statement: "The excess risk has the global rate n^{−1/2}, which the gap √(p/n) attains, and the local rate 1/n at a fixed gap. " +
				"The bound (2.6) needs only fourth moments.",
			Test: func(t *claim.Trial) {
				worstGap := claim.Hypothesis{Name: "the gap √(p/n)", IsMet: func(g *summary.Group) bool {
					return summary.AreClose(g.Cell.Float("spectrum.gap"), math.Sqrt(g.Cell.Float("p")/g.Cell.Float("n")), roundingTolerance)
				}}
				t.Rate(t.Study(worstGapStudy).WithHypothesis(worstGap).WithName("gap √(p/n)").Along("n").WithAxisLabel("excess risk"), excessRisk,
					claim.Order{Exponent: -0.5, Relation: claim.Equal})
				const minSeparation = 50
				asymptoticCases := requireSeparation(t.Study(rateTransitionStudy), minSeparation)
				t.Rate(asymptoticCases.WithName("fixed gap").Along("n").WithAxisLabel("excess risk"), excessRisk,
					claim.Order{Exponent: -1, Relation: claim.Equal})
				t.TestBound(t.Study(boundsEdgeCaseStudy).WithName("Student's t").FilterByKey("distribution", "student"), excessRisk,
					claim.NewFormula(evaluateProposition22))
			},
		},
		applyToBoundStudies(claim.Claim{
			ID: "proposition-2.4", Title: "Proposition 2.4", Kind: claim.Constant, Hypotheses: subGaussianHypothesis,
			Statement: "𝔼E ≤ C·Σ_{j≤d} max(√(λ_{j}·tr_{≥j}(Σ)/n), tr_{≥j}(Σ)/n).",
		}, func(t *claim.Trial, c claim.Cases) {
			t.TestConstant(c, "C", excessRisk, newMinConstantSolver(bound.Problem.EvaluateProposition24))
		}),
		{
			ID: "figure-1", Title: "Figure 1", Kind: claim.Bound, Studies: []string{figure1Study},
			Hypotheses: gaussianHypothesis + figure1Hypothesis,
			Figures:    []string{figure1Study},
			Statement:  "For n = 500, p = 40 and d = 15, the curves of (2.5), (2.8) and (2.16) with C = 1.1 lie above the expected excess risk.",
			Remark:     "Only the caption was at hand, so the curves were not compared with the printed ones. (2.16) has κ = 1 and no remainder.",
			Test: func(t *claim.Trial) {
				cases := t.Study(figure1Study).WithAxisLabel("E")
				t.TestBound(cases.WithName("(2.5)"), excessRisk, claim.Metric("erm_bound"))
				t.TestBound(cases.WithName("(2.8)"), excessRisk, claim.Metric("ky_fan_bound"))
				t.TestBound(filterPositiveGap(cases).WithName("(2.16)"), excessRisk, claim.Metric("bound_eq_2_16"))
			},
		},
	}
}

// listTheorem26Claims returns the claims of Theorem 2.6 and its consequences.
func listTheorem26Claims() []claim.Claim {
	k := bound.NewTheorem26Constants(bound.C3)
	low := claim.Metric("excess_low")
	high := claim.Metric("excess_high")
	const hypotheses = subGaussianHypothesis + " For E_{>d} and for E, also d ≤ n/(16C_{3}²)."
	return []claim.Claim{
		applyToBoundStudies(claim.Claim{
			ID: "theorem-2.6", Title: "Theorem 2.6", Kind: claim.Bound, Hypotheses: hypotheses,
			Statement: "𝔼E_{≤d}(μ) ≤ C·Σ_{j≤r} (λ_{j} − μ)λ_{j}·tr Σ/(n·g_{j}²) + Σ_{r<j≤d} (λ_{j} − μ), and likewise for E_{>d}(μ), with C = 8C_{2} + 8C_{3}².",
			Remark: c3ConventionRemark +
				" Each half is tested at its best r or l, with μ at the far end and in the middle of the gap.",
			Test: newMinConstantReporter(excessRisk, func(p bound.Problem, c float64) float64 {
				return p.EvaluateTheorem26(p.ComputeGapMidpoint(), bound.Constants{C: c})
			}),
		}, func(t *claim.Trial, c claim.Cases) {
			t.TestBound(c.WithNameSuffix("E_{≤d}(λ_{d+1})"), low, newProblemQuantity(func(p bound.Problem) float64 {
				return slices.Min(p.EvaluateTheorem26Low(p.GetEigenvalue(p.D+1), k))
			}))
			t.TestBound(c.WithNameSuffix("E_{≤d}, middle"), newMidpointRiskQuantity("excess_low"),
				newProblemQuantity(func(p bound.Problem) float64 {
					return slices.Min(p.EvaluateTheorem26Low(p.ComputeGapMidpoint(), k))
				}))
			c = addDimensionCondition(c)
			t.TestBound(c.WithNameSuffix("E_{>d}(λ_{d})"), high, newProblemQuantity(func(p bound.Problem) float64 {
				return slices.Min(p.EvaluateTheorem26High(p.GetEigenvalue(p.D), k))
			}))
			t.TestBound(c.WithNameSuffix("E_{>d}, middle"), newMidpointRiskQuantity("excess_high"),
				newProblemQuantity(func(p bound.Problem) float64 {
					return slices.Min(p.EvaluateTheorem26High(p.ComputeGapMidpoint(), k))
				}))
		}),
		{
			ID: "section-2.3-isotropic", Title: "Section 2.3, the isotropic case", Kind: claim.Identity,
			Studies:   []string{boundsEdgeCaseStudy},
			Statement: "For Σ = σ²I the excess risk is 0, and so is the bound of Theorem 2.6.",
			Test: func(t *claim.Trial) {
				cases := t.Study(boundsEdgeCaseStudy).FilterByKey("spectrum", "isotropic")
				t.TestIdentity(cases, excessRisk.AddQuantity(newProblemQuantity(func(p bound.Problem) float64 {
					return p.EvaluateTheorem26(p.ComputeGapMidpoint(), k)
				})), claim.NewConstant(0), 0)
			},
		},
		applyToBoundStudies(claim.Claim{
			ID: "corollary-2.7", Title: "Corollary 2.7", Kind: claim.Bound, Hypotheses: hypotheses,
			Statement: "𝔼E_{≤d}(μ) ≤ Σ_{j≤d} min(C·λ_{j}·tr Σ/(n·g_{j}), g_{j}), and likewise for E_{>d}(μ).",
			Remark:    c3ConventionRemark + " Each half is tested at the μ that makes it largest.",
			Test: newMinConstantReporter(excessRisk, func(p bound.Problem, c float64) float64 {
				low, high := p.EvaluateCorollary27(bound.Constants{C: c})
				return low + high
			}),
		}, func(t *claim.Trial, c claim.Cases) {
			t.TestBound(c.WithNameSuffix("E_{≤d}"), low, newProblemQuantity(func(p bound.Problem) float64 {
				low, _ := p.EvaluateCorollary27(k)
				return low
			}))
			t.TestBound(addDimensionCondition(c).WithNameSuffix("E_{>d}"), high, newProblemQuantity(func(p bound.Problem) float64 {
				_, high := p.EvaluateCorollary27(k)
				return high
			}))
		}),
		applyToBoundStudies(claim.Claim{
			ID: "corollary-2.8", Title: "Corollary 2.8, local bound", Kind: claim.Bound, Hypotheses: hypotheses,
			Remark:    c3ConventionRemark,
			Statement: "𝔼E ≤ (C·tr Σ/n)·(Σ_{j≤d} λ_{j}/g_{j} + Σ_{k>d} λ_{k}/(λ_{d} − λ_{k})) + λ_{d}·exp(−n/(32C_{3}²)), ties left out.",
			Test: newMinConstantReporter(excessRisk, func(p bound.Problem, c float64) float64 {
				return p.EvaluateCorollary28Local(bound.Constants{C: c})
			}),
		}, func(t *claim.Trial, c claim.Cases) {
			t.TestBound(addDimensionCondition(c).WithAxisLabel("E"), excessRisk, newProblemQuantity(func(p bound.Problem) float64 {
				return p.EvaluateCorollary28Local(k)
			}))
		}),
		applyToBoundStudies(claim.Claim{
			ID: "equation-2.10", Title: "Corollary 2.8, global bound (2.10)", Kind: claim.Constant,
			Hypotheses: hypotheses, Remark: c3ConventionRemark,
			Statement: "𝔼E ≤ √(C·tr Σ/n)·(Σ_{j≤d} √λ_{j} + √(d·tr_{>d}(Σ))).",
		}, func(t *claim.Trial, c claim.Cases) {
			t.TestConstant(addDimensionCondition(c), "C", excessRisk,
				newMinConstantSolver(bound.Problem.EvaluateCorollary28Global))
		}),
		applyToBoundStudies(claim.Claim{
			ID: "equation-2.16", Title: "Bound (2.16)", Kind: claim.Constant,
			Hypotheses: subGaussianHypothesis + spikedHypothesis + " d ≤ cn for an unspecified c.",
			Statement:  "𝔼E ≤ min(Cκ(1 + κx)·d(p − d)/(nx), dκx, (p − d)κx) + κx·exp(−n/(32C_{3}²)).",
			Remark:     "The remainder is left out, which can only raise the least C.",
		}, func(t *claim.Trial, c claim.Cases) {
			t.TestConstant(filterSpiked(c), "C", excessRisk, newMinConstantSolver(func(p bound.Problem, c float64) float64 {
				return p.EvaluateSpikedBound216(bound.Constants{C: c})
			}))
		}),
	}
}

// chooseTestedIndex returns the largest s that satisfies condition (2.11). If there is none, it returns 1, so that the
// case can be displayed as outside the condition.
func chooseTestedIndex(p bound.Problem) int { return max(p.FindMaxAdmissibleIndex(bound.C3), 1) }

// listTheorem29Claims returns the claims of Theorem 2.9 and its consequences.
func listTheorem29Claims() []claim.Claim {
	const condition = " (2.11): (λ_{s}/g_{s})·Σ_{j≤s} λ_{j}/g_{j} ≤ n/(256C_{3}²)."
	low := claim.Metric("excess_low")
	leadingTerm := func(p bound.Problem, c float64) float64 {
		return p.EvaluateTheorem29(p.D, p.D, bound.Constants{C: c})
	}
	return []claim.Claim{
		applyToBoundStudies(claim.Claim{
			ID: "theorem-2.9", Title: "Theorem 2.9", Kind: claim.Bound, Hypotheses: subGaussianHypothesis + condition,
			Statement: "𝔼E_{≤d}(λ_{d+1}) ≤ C·Σ_{j≤r} λ_{j}·tr_{>s}(Σ)/(n·g_{j}) + 2Σ_{r<j≤d} g_{j} + R, with C = 16C_{2} + 8C_{3}².",
			Remark:    c3ConventionRemark + " Tested at the best admissible r and s, with the remainder R as printed.",
			Test:      newMinConstantReporter(low, leadingTerm),
		}, func(t *claim.Trial, c claim.Cases) {
			t.TestBound(addCondition211AtFirstIndex(c), low, newProblemQuantity(func(p bound.Problem) float64 {
				minBound := math.Inf(1)
				for s := 1; s <= chooseTestedIndex(p); s++ {
					for r := range s + 1 {
						minBound = min(minBound, p.EvaluateTheorem29(r, s, bound.NewTheorem29Constants(bound.C3)))
					}
				}
				return minBound
			}))
		}),
		applyToBoundStudies(claim.Claim{
			ID: "corollary-2.10", Title: "Corollary 2.10, local bound", Kind: claim.Constant, Remark: c3ConventionRemark,
			Hypotheses: subGaussianHypothesis + " g_{d} ≥ c_{1}(λ_{d} − λ_{p}), and at s = d," + condition,
			Statement:  "𝔼E ≤ C/(c_{1}n)·(tr_{>d}(Σ) + an exponentially small share of tr Σ)·Σ_{j≤d} λ_{j}/g_{j}.",
		}, func(t *claim.Trial, c claim.Cases) {
			t.TestConstant(addCondition211AtRank(c), "C", excessRisk,
				newMinConstantSolver(bound.Problem.EvaluateCorollary210Local))
		}),
		applyToBoundStudies(claim.Claim{
			ID: "corollary-2.10-global", Title: "Corollary 2.10, global bound", Kind: claim.Constant,
			Hypotheses: subGaussianHypothesis + " g_{d} ≥ c_{1}(λ_{d} − λ_{p}), and s is the largest index with" +
				condition,
			Statement: "𝔼E ≤ C/(c_{1}√n)·(√tr_{>s}(Σ) + an exponentially small share of √tr Σ)·Σ_{j≤d} √λ_{j}.",
			Remark: c3ConventionRemark +
				" The paper admits s = 0, where its exponential holds an undefined λ_{0}; we drop that term there.",
		}, func(t *claim.Trial, c claim.Cases) {
			t.TestConstant(filterPositiveGap(c), "C", excessRisk,
				newMinConstantSolver(func(p bound.Problem, c float64) float64 {
					return p.EvaluateCorollary210Global(p.FindMaxAdmissibleIndex(bound.C3), c)
				}))
		}),
		applyToBoundStudies(claim.Claim{
			ID: "corollary-2.11", Title: "Corollary 2.11", Kind: claim.Constant,
			Hypotheses: subGaussianHypothesis + condition,
			Statement:  "𝔼E + tr_{>d}(Σ) ≤ C·tr_{>s}(Σ) + C·tr Σ·exp(−n·g_{s}²/(Cλ_{s}²)).",
			Remark:     c3ConventionRemark + " Tested at the largest admissible s.",
		}, func(t *claim.Trial, c claim.Cases) {
			reconstructionError := excessRisk.AddQuantity(newProblemQuantity(func(p bound.Problem) float64 {
				return p.ComputeTailTrace(p.D)
			}))
			t.TestConstant(addCondition211AtFirstIndex(c), "C", reconstructionError,
				newMinConstantSolver(func(p bound.Problem, c float64) float64 {
					return p.EvaluateCorollary211(chooseTestedIndex(p), c)
				}))
		}),
		applyToBoundStudies(claim.Claim{
			ID: "remark-3.4", Title: "Remark 3.4", Kind: claim.Bound, IsRestated: true,
			Hypotheses: subGaussianHypothesis + " At s = d," + condition,
			Statement:  "The constant 16 of (3.6) can be lowered to 1 + ε, at the price of larger remainders.",
			Remark:     "Tested through its consequence for large n: the leading term of Theorem 2.9 bounds 𝔼E_{≤d}(λ_{d+1}) with C = 1.1.",
		}, func(t *claim.Trial, c claim.Cases) {
			t.TestBound(addCondition211AtRank(c), low, newProblemQuantity(func(p bound.Problem) float64 {
				return leadingTerm(p, 1.1)
			}))
		}),
	}
}
