package claims

import (
	"math"
	"slices"

	"github.com/eigenlab/eigenlab/experiments/pca/bound"
	"github.com/eigenlab/eigenlab/harness/chart"
	"github.com/eigenlab/eigenlab/harness/claim"
	"github.com/eigenlab/eigenlab/harness/summary"
)

const (
	tailStudy = "pca-tails"
	// maxTestedProbability is the upper limit on a tail bound at the threshold that is tested.
	maxTestedProbability = 0.1
	// maxLogThreshold limits the search for a threshold x to |log x| ≤ 40.
	maxLogThreshold = 40
)

// deviationBound is a bound on Pr(statistic > x) that depends on a constant, and becomes weaker as the constant
// increases.
type deviationBound struct {
	name         string // labels the cases, if a claim has several bounds
	constantName string
	statistic    claim.Quantity
	tail         func(p bound.Problem, x, constant float64) bound.TailBound
	// fixedThreshold returns the only x to which the bound applies. If it is nil, the bound applies to every x > 0.
	fixedThreshold func(p bound.Problem) float64
	constantValue  float64 // the value that is assigned to the constant
}

// chooseThreshold returns the x at which the bound is tested: the fixed threshold if there is one, and otherwise the
// minimum x that satisfies the side condition and has a bound of at most maxTestedProbability.
func (v deviationBound) chooseThreshold(p bound.Problem) float64 {
	if v.fixedThreshold != nil {
		return v.fixedThreshold(p)
	}
	return math.Exp(findThreshold(-maxLogThreshold, maxLogThreshold, func(logX float64) bool {
		tail := v.tail(p, math.Exp(logX), v.constantValue)
		return tail.MinSampleSize <= p.N && tail.Probability <= maxTestedProbability
	}))
}

// checkBound compares the observed frequencies in the cases c with the bound. A bound with a fixed threshold is tested only
// on the cases with λ_d > λ_{d+1}.
func (v deviationBound) checkBound(t *claim.Trial, c claim.Cases) {
	// Finding the threshold takes a bisection, and the test reads it several times.
	thresholds := map[*summary.Group]float64{}
	c = v.filterCases(c).WithNameSuffix(v.name).WithAxisLabel("the deviation")
	for _, g := range c.Groups {
		thresholds[g] = v.chooseThreshold(mustBuildProblem(g.Cell))
	}
	getTail := func(g *summary.Group) bound.TailBound {
		return v.tail(mustBuildProblem(g.Cell), thresholds[g], v.constantValue)
	}
	threshold := func(g *summary.Group) []float64 { return []float64{thresholds[g]} }
	minSampleSize := func(g *summary.Group) []float64 { return []float64{getTail(g).MinSampleSize} }
	probability := func(g *summary.Group) []float64 { return []float64{getTail(g).Probability} }
	t.TestExceedance(c.WithCondition("the side condition, as a least n", minSampleSize, claim.NewParam("n")), v.statistic, threshold, probability)
}

func (v deviationBound) filterCases(c claim.Cases) claim.Cases {
	if v.fixedThreshold != nil {
		return filterPositiveGap(c)
	}
	return c
}

// reportMinConstant reports the minimum constant that the observed frequencies of the study require.
func (v deviationBound) reportMinConstant(t *claim.Trial) {
	var minConstant float64
	for _, g := range v.filterCases(t.Study(tailStudy).FilterAdmissible()).Groups {
		minConstant = max(minConstant, v.findMinConstant(g))
	}
	if minConstant > 0 {
		t.AddSummary("At lower thresholds, the observed frequencies need %s ≥ %s.", v.constantName, chart.FormatNumber(minConstant, 2))
	}
}

// withTailSearch returns c with testCases as its search, and as its test on the study of the tails. If c.Test is set, it
// runs afterwards.
func withTailSearch(c claim.Claim, testCases func(t *claim.Trial, cases claim.Cases)) claim.Claim {
	const maxDimension = 12
	c.Kind = claim.Tail
	c.Studies = []string{tailStudy}
	c.Search = newSearch(tailStudy, maxDimension, []string{"eigenvalue_d", "eigenvalue_next", "deviation_norm", "weighted_deviation_norm"}, testCases)
	additionalTest := c.Test
	c.Test = func(t *claim.Trial) {
		testCases(t, t.Study(tailStudy))
		if additionalTest != nil {
			additionalTest(t)
		}
	}
	return c
}

// findMinConstant returns the minimum constant for which no observed frequency in g exceeds the bound. It considers
// only thresholds that satisfy the side condition and have at least minEventCount events.
func (v deviationBound) findMinConstant(g *summary.Group) float64 {
	const minEventCount = 10
	p := mustBuildProblem(g.Cell)
	values := slices.DeleteFunc(slices.Clone(v.statistic(g)), math.IsNaN)
	slices.Sort(values)
	var thresholds []float64
	if v.fixedThreshold != nil {
		thresholds = []float64{v.fixedThreshold(p)}
	} else {
		for eventCount := minEventCount; eventCount < len(values); eventCount *= 2 {
			thresholds = append(thresholds, values[len(values)-eventCount])
		}
	}
	return findThreshold(0, 2*v.constantValue, func(constant float64) bool {
		return !slices.ContainsFunc(thresholds, func(x float64) bool {
			below, _ := slices.BinarySearch(values, x)
			eventCount := len(values) - below
			tail := v.tail(p, x, constant)
			isTestable := x > 0 && eventCount >= minEventCount && tail.MinSampleSize <= p.N
			return isTestable && float64(eventCount) > tail.Probability*float64(len(values))
		})
	})
}

// newUpperDeviationQuantity returns the quantity λ̂_{d+1} − λ_{d+1}.
func newUpperDeviationQuantity() claim.Quantity {
	return claim.Metric("eigenvalue_next").SubtractQuantity(newEigenvalueQuantity(1))
}

// newLowerDeviationQuantity returns the quantity λ_d − λ̂_d.
func newLowerDeviationQuantity() claim.Quantity {
	return newEigenvalueQuantity(0).SubtractQuantity(claim.Metric("eigenvalue_d"))
}

// computeMinGaussianC3 returns the minimum C3 for which eq. (3.19) holds with Σ = I, p = n and x = 1, as n → ∞. In that
// case the largest eigenvalue exceeds t with a probability of about exp(−n·I(t)), where I(t) = ½∫ √(1 − 4/y) dy from 4
// to t. The inequality therefore requires I(1 + C3) ≥ 1.
func computeMinGaussianC3() float64 {
	return findThreshold(4, 100, func(t float64) bool {
		return math.Sqrt(t*(t-4))/2-2*math.Log((math.Sqrt(t)+math.Sqrt(t-4))/2) >= 1
	}) - 1
}

// newTailClaim returns a claim that tests the bound v with the constant C3.
func newTailClaim(id, title, statement, hypotheses string, v deviationBound) claim.Claim {
	v.constantName = "C_{3}"
	v.constantValue = bound.C3
	remark := c3ConventionRemark
	if v.fixedThreshold == nil {
		remark += " Each case is tested at the least x that meets the side condition with a bound of at most 0.1."
	}
	return withTailSearch(claim.Claim{
		ID: id, Title: title, Statement: statement, Hypotheses: subGaussianHypothesis + " " + hypotheses,
		Remark: remark, Test: v.reportMinConstant,
	}, v.checkBound)
}

func listTailClaims() []claim.Claim {
	halfGap := func(p bound.Problem) float64 { return p.ComputeGap(p.D) / 2 }
	concentration := newTailClaim("equation-3.19", "Inequality (3.19)",
		"Pr(‖Δ‖_{∞} > C_{3}λ_{1}x) ≤ exp(−n·min(x, x²)).", "tr Σ ≤ nλ_{1}·min(x, x²).",
		deviationBound{statistic: claim.Metric("deviation_norm"),
			tail: func(p bound.Problem, x, c3 float64) bound.TailBound {
				return p.EvaluateInequality319(x / (c3 * p.GetEigenvalue(1)))
			}})
	frequencyTest := concentration.Test
	concentration.Test = func(t *claim.Trial) {
		frequencyTest(t)
		t.AddSummary("For Σ = I and p = n, the large deviations of the top eigenvalue need C_{3} ≥ %s.",
			chart.FormatNumber(computeMinGaussianC3(), 4))
	}
	return []claim.Claim{
		concentration,
		newTailClaim("lemma-3.6", "Lemma 3.6", "Pr(‖S_{≤s}ΔS_{≤s}‖_{∞} > 1/16) ≤ exp(−n(λ_{s} − μ)²/(256C_{3}²λ_{s}²)).",
			"(2.11) with μ for λ_{d+1}. Tested at s = d and μ = λ_{d+1}.",
			deviationBound{
				statistic: claim.Metric("weighted_deviation_norm"), fixedThreshold: func(bound.Problem) float64 {
					return 1.0 / 16
				},
				tail: func(p bound.Problem, _, c3 float64) bound.TailBound { return p.EvaluateLemma36(c3) },
			}),
		newTailClaim("theorem-3.7", "Theorem 3.7",
			"Pr(λ̂_{d+1} − λ_{d+1} > x) ≤ exp(−n·min(z, z²)), with z = x/(C_{3}λ_{d+1}).",
			"(3.20): max(1/z, 1)·Σ_{k>d} λ_{k}/(λ_{d+1} − λ_{k} + x) ≤ n/C_{3}.",
			deviationBound{statistic: newUpperDeviationQuantity(), tail: bound.Problem.EvaluateTheorem37}),
		newTailClaim("corollary-3.9", "Corollary 3.9",
			"Pr(λ̂_{d+1} − λ_{d+1} > g_{j}/2) ≤ exp(−n·g_{j}²/(4C_{3}²λ_{j}²)).",
			"(3.24): (λ_{j}/g_{j})·Σ_{k>d} λ_{k}/(λ_{j} − λ_{k}) ≤ n/(4C_{3}²). Tested at j = d.",
			deviationBound{statistic: newUpperDeviationQuantity(), fixedThreshold: halfGap,
				tail: func(p bound.Problem, _, c3 float64) bound.TailBound { return p.EvaluateCorollary39(p.D, c3) }}),
		newTailClaim("theorem-3.10", "Theorem 3.10",
			"Pr(λ̂_{d} − λ_{d} < −x) ≤ exp(−n·min(z, z²)), with z = x/(C_{3}λ_{d}).",
			"(3.26): max(1/z, 1)·Σ_{j≤d} λ_{j}/(λ_{j} − λ_{d} + x) ≤ n/C_{3}.",
			deviationBound{statistic: newLowerDeviationQuantity(), tail: bound.Problem.EvaluateTheorem310}),
		newTailClaim("corollary-3.11", "Corollary 3.11",
			"Pr(λ̂_{d} − λ_{d} < −(λ_{d} − λ_{k})/2) ≤ 2·exp(−n(λ_{d} − λ_{k})²/(4C_{3}²λ_{d}²)).",
			"(3.30): λ_{d}/(λ_{d} − λ_{k})·Σ_{j≤d} λ_{j}/(λ_{j} − λ_{k}) ≤ n/(4C_{3}²). Tested at k = d + 1.",
			deviationBound{statistic: newLowerDeviationQuantity(), fixedThreshold: halfGap,
				tail: func(p bound.Problem, _, c3 float64) bound.TailBound { return p.EvaluateCorollary311(p.D+1, c3) }}),
		newCorollary214Claim(),
	}
}

func newCorollary214Claim() claim.Claim {
	relativeDeviation := divideQuantities(newLowerDeviationQuantity(), newEigenvalueQuantity(0))
	upper := deviationBound{name: "upper", constantName: "1/c (upper tail)",
		statistic: relativeDeviation.MultiplyBy(claim.NewConstant(-1)), constantValue: bound.C3 * bound.C3}
	lower := deviationBound{name: "lower", constantName: "1/c (lower tail)", statistic: relativeDeviation,
		constantValue: upper.constantValue}
	// The side conditions use C3 = √(1/c), because at C3 = 7 they admit only deviations that are never observed.
	upper.tail = func(p bound.Problem, y, inverse float64) bound.TailBound {
		tail, _ := p.EvaluateCorollary214(y, 1/inverse, math.Sqrt(inverse))
		return tail
	}
	lower.tail = func(p bound.Problem, y, inverse float64) bound.TailBound {
		_, tail := p.EvaluateCorollary214(y, 1/inverse, math.Sqrt(inverse))
		return tail
	}
	return withTailSearch(claim.Claim{
		ID: "corollary-2.14", Title: "Corollary 2.14",
		Statement: "Pr(λ̂_{d}/λ_{d} − 1 > y) and Pr(λ̂_{d}/λ_{d} − 1 < −y) are at most exp(1 − c·n·min(y, y²)).",
		Hypotheses: subGaussianHypothesis +
			" Σ λ_{i}/(|λ_{i} − λ_{d}| + yλ_{d}) ≤ n·min(y, 1)/(2C_{3}²), over i > d for the first and i < d for the second.",
		Remark: c3ConventionRemark + " For the unspecified c we take 1/C_{3}², as in Theorems 3.7 and 3.10.",
		Test: func(t *claim.Trial) {
			upper.reportMinConstant(t)
			lower.reportMinConstant(t)
			t.AddSummary("The far tail of χ² at y = 1 needs 1/c ≥ %s.", chart.FormatNumber(2/(1-math.Ln2), 3))
		},
	}, func(t *claim.Trial, cases claim.Cases) {
		upper.checkBound(t, cases)
		lower.checkBound(t, cases)
	})
}
