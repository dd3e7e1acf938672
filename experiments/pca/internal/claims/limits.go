package claims

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/eigenlab/eigenlab/experiments/pca/bound"
	"github.com/eigenlab/eigenlab/harness"
	"github.com/eigenlab/eigenlab/harness/chart"
	"github.com/eigenlab/eigenlab/harness/claim"
	"github.com/eigenlab/eigenlab/harness/summary"
	"github.com/eigenlab/eigenlab/internal/variate"
)

const (
	limitStudy = "pca-limit"
	// minAsymptoticSampleSize is the minimum n at which a mean is compared with its limit as n → ∞.
	minAsymptoticSampleSize = 1e6
	// The factors of requireSeparation for a limit distribution, and for a comparison of its mean.
	minLimitSeparation = 100
	minMeanSeparation  = 5000
	// The relative tolerances of those comparisons.
	riskMeanTolerance       = 0.005
	eigenvalueBiasTolerance = 0.01
)

// selectAsymptoticCases returns the cases in which a mean is compared with its limit.
func selectAsymptoticCases(c claim.Cases) claim.Cases {
	return requireSeparation(filterMinSampleSize(c, minAsymptoticSampleSize), minMeanSeparation)
}

// simulateChiSquaredSum returns the empirical distribution of (Σ w·χ²₁)/(Σ w), where w runs over weights and the terms
// are independent.
func simulateChiSquaredSum(weights []float64) claim.Distribution {
	const drawCount = 100_000
	stream := variate.NewStream(harness.NewSeed("limit law"))
	total := floats.Sum(weights)
	draws := make([]float64, drawCount)
	normals := make([]float64, len(weights))
	for i := range draws {
		stream.FillNormal(normals, 1)
		for j, z := range normals {
			draws[i] += weights[j] / total * z * z
		}
	}
	return claim.NewEmpiricalDistribution(draws)
}

// newLimitMeanQuantity returns the quantity (Σ w)/n, where Σ w is the mean of the limit distribution Σ w·χ²₁.
func newLimitMeanQuantity(weights func(bound.Problem) []float64) claim.Quantity {
	return newProblemQuantity(func(p bound.Problem) float64 { return floats.Sum(weights(p)) / p.N })
}

// checkChiSquaredLimit tests that n·metric converges in distribution to Σ w·χ²₁. Both are divided by Σ w, so that all
// cases fit one chart.
func checkChiSquaredLimit(t *claim.Trial, c claim.Cases, metric claim.Quantity, weights func(bound.Problem) []float64) {
	t.TestLimit(requireSeparation(c, minLimitSeparation).Along("n"), divideQuantities(metric, newLimitMeanQuantity(weights)), func(g *summary.Group) claim.Distribution {
		return simulateChiSquaredSum(weights(mustBuildProblem(g.Cell)))
	})
}

// applyControlVariate returns, for each replicate, the excess risk minus its regression on the centred first-order
// term, whose mean is known exactly. Estimating the slope adds a bias of the order of the residual standard deviation
// divided by the replicate count.
func applyControlVariate(g *summary.Group) []float64 {
	risk := g.ListValues("excess_risk")
	control := g.ListValues("first_order")
	if len(risk) < 2 {
		return excessRisk(g)
	}
	_, slope := stat.LinearRegression(control, risk, nil, false)
	return excessRisk.SubtractQuantity(claim.Metric("first_order").SubtractQuantity(newLimitMeanQuantity(bound.Problem.LimitWeights)).MultiplyBy(claim.NewConstant(slope)))(g)
}

// buildConvergenceTable tabulates, for each case, the ratio of the mean excess risk to its limit, and the factor by
// which the control variate reduces the variance.
func buildConvergenceTable(c claim.Cases) chart.Table {
	table := chart.Table{
		Title:   "The mean over its limit, with the first-order term as a control variate",
		Columns: []string{"case", "mean/limit", "standard error", "variance cut by"},
	}
	keys := chart.ListVaryingKeys(c.Results, c.Groups)
	for _, g := range c.Groups {
		raw := g.ComputeStat("excess_risk")
		adjusted := summary.ComputeStat(applyControlVariate(g))
		limit := newLimitMeanQuantity(bound.Problem.LimitWeights)(g)[0]
		table.Rows = append(table.Rows, []string{
			chart.DescribeGroup(c.Results.Plan, g, keys), chart.FormatNumber(adjusted.Mean/limit, 6),
			chart.FormatNumber(adjusted.SE/limit, 2),
			chart.FormatNumber(raw.SD*raw.SD/(adjusted.SD*adjusted.SD), 2),
		})
	}
	return table
}

// filterSimpleEigenvalue returns the cases in which λ_d has multiplicity 1.
func filterSimpleEigenvalue(c claim.Cases) claim.Cases {
	return filterByProblem(c, func(p bound.Problem) bool {
		return p.ComputeGap(p.D) > 0 && slices.Index(p.Lambda, p.GetEigenvalue(p.D)) == p.D-1
	})
}

func listLimitClaims() []claim.Claim {
	studies := []string{limitStudy}
	relative := func(q claim.Quantity) claim.Quantity { return divideQuantities(q, newEigenvalueQuantity(0)) }
	return []claim.Claim{
		{
			ID: "proposition-2.13", Title: "Proposition 2.13", Kind: claim.Limit, Studies: studies, Hypotheses: gaussianHypothesis,
			Statement: "n·E tends in law to Σ_{j≤d<k} λ_{j}λ_{k}/(λ_{j} − λ_{k})·χ²_{1}, with independent terms and ties left out.",
			Remark:    "The mean is checked too, to 0.5%, with a control variate.",
			Test: func(t *claim.Trial) {
				cases := t.Study(limitStudy)
				checkChiSquaredLimit(t, cases.WithAxisLabel("n·E over the limit's mean"), excessRisk,
					bound.Problem.LimitWeights)
				t.TestEquality(selectAsymptoticCases(cases).WithName("mean"), applyControlVariate,
					newLimitMeanQuantity(bound.Problem.LimitWeights), riskMeanTolerance)
				t.AddTable(buildConvergenceTable(cases.FilterAdmissible()))
			},
		},
		{
			ID: "equation-2.20", Title: "Limit (2.20)", Kind: claim.Limit, Studies: studies,
			Hypotheses: gaussianHypothesis + " λ_{d} > λ_{d+1}.",
			Statement:  "n‖P − P̂‖² tends in law to 2Σ_{j≤d<k} λ_{j}λ_{k}/(λ_{j} − λ_{k})²·χ²_{1}, with independent terms.",
			Test: func(t *claim.Trial) {
				cases := filterPositiveGap(t.Study(limitStudy)).WithAxisLabel("n‖P − P̂‖² over the limit's mean")
				checkChiSquaredLimit(t, cases, claim.Metric("projector_hs_squared"),
					bound.Problem.ComputeProjectorLimitWeights)
			},
		},
		{
			ID: "section-2.5-eigenvalue", Title: "Section 2.5, the law of an eigenvalue", Kind: claim.Limit,
			Studies:    studies,
			Statement:  "√n·(λ̂_{d}/λ_{d} − 1) tends in law to N(0, 2), and the mean of λ̂_{d}/λ_{d} − 1 begins with Σ_{k≠d} λ_{k}/(λ_{d} − λ_{k})/n.",
			Hypotheses: gaussianHypothesis + " λ_{d} is simple.",
			Remark: "For the mean, S_{dd} is subtracted in place of λ_{d}: it has the same expectation, and removes most of the noise. " +
				"The mean is tested for exponential decay only, because in the polynomial case the terms nearly cancel.",
			Test: func(t *claim.Trial) {
				cases := filterSimpleEigenvalue(t.Study(limitStudy))
				estimate := claim.Metric("eigenvalue_d")
				sqrtN := newProblemQuantity(func(p bound.Problem) float64 { return math.Sqrt(p.N) })
				t.TestLimit(requireSeparation(cases, minLimitSeparation).Along("n").WithAxisLabel("√n·(λ̂_{d}/λ_{d} − 1)"),
					relative(estimate.SubtractQuantity(newEigenvalueQuantity(0))).MultiplyBy(sqrtN),
					func(*summary.Group) claim.Distribution { return distuv.Normal{Sigma: math.Sqrt2} })
				bias := newProblemQuantity(func(p bound.Problem) float64 {
					term := func(k int) float64 {
						return p.GetEigenvalue(k) / (p.GetEigenvalue(p.D) - p.GetEigenvalue(k))
					}
					return (bound.SumRange(1, p.D-1, term) + bound.SumRange(p.D+1, len(p.Lambda), term)) / p.N
				})
				t.TestEquality(selectAsymptoticCases(cases).FilterByKey("spectrum",
					"exponential").WithName("mean"), relative(estimate.SubtractQuantity(claim.Metric("variance_d"))), bias, eigenvalueBiasTolerance)
			},
		},
	}
}
