package pca

import (
	"math"
	"slices"
	"strings"
	"sync"

	"gonum.org/v1/gonum/floats"

	"github.com/eigenlab/eigenlab/experiments/pca/bound"
	"github.com/eigenlab/eigenlab/experiments/pca/internal/samplewise"
	"github.com/eigenlab/eigenlab/harness"
	"github.com/eigenlab/eigenlab/internal/linalg"
)

// metric is the declaration of a metric, together with the function that computes it.
type metric struct {
	harness.Metric
	costClass costClass
	compute   func(r *replicateTruth) (value float64, applies bool)
}

// getMetrics returns all metrics: the default ones, followed by the optional ones.
var getMetrics = sync.OnceValue(func() []metric {
	optional := slices.Concat(listRiskMetrics(), listTheoryMetrics(), listSampleMetrics())
	for i := range optional {
		optional[i].Optional = true
		if strings.HasPrefix(optional[i].Name, "bound_") {
			optional[i].Note = "The bounds are for plain PCA of sub-Gaussian data. Their unspecified constant C is set by the config, and is 1 by default."
		}
	}
	return append(listDefaultMetrics(), optional...)
})

var getMetricsByName = sync.OnceValue(func() map[string]metric {
	byName := map[string]metric{}
	for _, m := range getMetrics() {
		byName[m.Name] = m
	}
	return byName
})

func listMetricDeclarations() []harness.Metric {
	var declared []harness.Metric
	for _, m := range getMetrics() {
		declared = append(declared, m.Metric)
	}
	return declared
}

// newMetric returns a metric that applies to every replicate.
func newMetric(name, label, doc string, class costClass, compute func(r *replicateTruth) float64) metric {
	return metric{
		Name: name, Label: label, Doc: doc, costClass: class,
		compute: func(r *replicateTruth) (float64, bool) { return compute(r), true },
	}
}

// markAsLoss returns m with the goal that smaller values are better.
func (m metric) markAsLoss() metric {
	m.Goal = harness.Minimise
	return m
}

// restrictToPlain returns m for plain PCA only, because it bounds the risk of no other method.
func (m metric) restrictToPlain() metric {
	m.OnlyMethod = "plain"
	return m
}

// requireGap returns m restricted to the cells with λ_d > λ_{d+1}.
func (m metric) requireGap() metric {
	compute := m.compute
	m.Doc += " It is undefined if λ_d = λ_{d+1}."
	m.compute = func(r *replicateTruth) (float64, bool) {
		if r.problem.ComputeGap(r.d) == 0 {
			return 0, false
		}
		return compute(r)
	}
	return m
}

func listDefaultMetrics() []metric {
	return []metric{
		newMetric("excess_risk", "excess risk", "⟨Σ, P − P̂⟩, eq. (2.3).", negligibleCost,
			func(r *replicateTruth) float64 { return r.comparison.ExcessRisk() }).markAsLoss(),
		newMetric("projector_hs_squared", "squared projector distance",
			"‖P − P̂‖² in the Hilbert–Schmidt norm, eq. (2.18).", negligibleCost,
			func(r *replicateTruth) float64 { return r.comparison.ComputeProjectorDistance() }).markAsLoss().requireGap(),
		newMetric("erm_bound", "basic inequality (2.5)",
			"⟨Σ − S, P − P̂⟩, which bounds the excess risk of plain PCA: eq. (2.5).", productCost,
			func(r *replicateTruth) float64 {
				return r.comparison.ComputeERMBound(r.sample, r.threads)
			}).restrictToPlain(),
		newMetric("ky_fan_bound", "bound (2.8)",
			"The sum of the d largest eigenvalues of S − Σ: the middle term of (2.8).", deviationCost,
			func(r *replicateTruth) float64 {
				return -floats.Sum(r.getDeviationEigenvalues()[r.sample.Factor.RowCount-r.d:])
			}).restrictToPlain(),
	}
}

// listRiskMetrics returns the optional metrics that are variants or parts of the excess risk.
func listRiskMetrics() []metric {
	return []metric{
		newMetric("reconstruction_error", "reconstruction error", "⟨Σ, I − P̂⟩: the excess risk plus the oracle risk.",
			negligibleCost,
			func(r *replicateTruth) float64 {
				return r.comparison.ExcessRisk() + r.problem.ComputeTailTrace(r.d)
			}).markAsLoss(),
		newMetric("excess_low", "E_{≤d}(λ_{d+1})", "The first part of the excess risk in Lemma 2.5, at μ = λ_{d+1}.",
			negligibleCost, func(r *replicateTruth) float64 {
				low, _ := r.comparison.SplitExcessRisk(r.problem.GetEigenvalue(r.d + 1))
				return low
			}),
		newMetric("excess_high", "E_{>d}(λ_{d})", "The second part of the excess risk in Lemma 2.5, at μ = λ_d.",
			negligibleCost, func(r *replicateTruth) float64 {
				_, high := r.comparison.SplitExcessRisk(r.problem.GetEigenvalue(r.d))
				return high
			}),
		metric{
			Name: "excess_risk_uncut", Label: "excess risk",
			Doc: "The excess risk plus d·Σ_{j>p} λ_j/n, the first-order correction for truncating an exponential or " +
				"polynomial spectrum at p. The correction is 0 for other spectra.",
			compute: func(r *replicateTruth) (float64, bool) {
				omitted, finite := r.getCellValue("omitted", func(m *model) float64 {
					return EstimateTruncatedRisk(m.cell)
				})
				return r.comparison.ExcessRisk() + omitted, finite
			},
		}.markAsLoss(),
		newMetric("first_order", "first-order term",
			"Σ S_jk²/(λ_j − λ_k) over j ≤ d < k: a control variate, whose mean is limit_mean for independent coordinates.",
			productCost, (*replicateTruth).computeFirstOrderTerm),
	}
}

// listTheoryMetrics returns the metrics that depend on the cell only. The bounds use the cell's parameter "constant" as
// C, and omit the remainder terms that depend on C3.
func listTheoryMetrics() []metric {
	newCellMetric := func(name, label, doc string, formula func(m *model) float64) metric {
		return metric{
			Name: name, Label: label, Doc: doc, costClass: negligibleCost,
			compute: func(r *replicateTruth) (float64, bool) { return r.getCellValue(name, formula) },
		}
	}
	newBoundMetric := func(name, label string, formula func(p bound.Problem, k bound.Constants) float64) metric {
		doc := label + ", with C = constant and without the remainder terms that depend on C3."
		return newCellMetric(name, label, doc, func(m *model) float64 {
			return formula(m.problem, bound.Constants{C: m.cell.Float("constant")})
		})
	}
	return []metric{
		newCellMetric("oracle_risk", "oracle risk", "The minimum reconstruction error: Σ_{k>d} λ_k.",
			func(m *model) float64 { return m.problem.ComputeTailTrace(m.d) }),
		newCellMetric("limit_mean", "limit of Proposition 2.13",
			"The mean of the limit distribution in Proposition 2.13, divided by n.",
			func(m *model) float64 { return floats.Sum(m.problem.LimitWeights()) / m.problem.N }),
		newCellMetric("limit_mean_uncut", "limit of Proposition 2.13",
			"limit_mean plus the truncation correction of excess_risk_uncut.",
			func(m *model) float64 {
				return floats.Sum(m.problem.LimitWeights())/m.problem.N + EstimateTruncatedRisk(m.cell)
			}),
		newCellMetric("bound_prop_2_2", "Proposition 2.2",
			"The smaller bound of (2.6), with the constant C2 of the cell's distribution.",
			func(m *model) float64 { return math.Min(m.problem.Proposition22(m.population.Distribution.C2())) }),
		newBoundMetric("bound_prop_2_4", "Proposition 2.4", func(p bound.Problem, k bound.Constants) float64 {
			return p.EvaluateProposition24(k.C)
		}),
		newBoundMetric("bound_thm_2_6", "Theorem 2.6", func(p bound.Problem, k bound.Constants) float64 {
			return p.EvaluateTheorem26(p.ComputeGapMidpoint(), k)
		}),
		newBoundMetric("bound_cor_2_8_local", "Corollary 2.8, local", bound.Problem.EvaluateCorollary28Local),
		newBoundMetric("bound_cor_2_8_global", "Corollary 2.8, global", func(p bound.Problem, k bound.Constants) float64 {
			return p.EvaluateCorollary28Global(k.C)
		}),
		newBoundMetric("bound_cor_2_10_local", "Corollary 2.10, local", func(p bound.Problem, k bound.Constants) float64 {
			return p.EvaluateCorollary210Local(k.C)
		}),
		newBoundMetric("bound_eq_2_16", "Bound (2.16) for spiked spectra",
			func(p bound.Problem, k bound.Constants) float64 {
				if _, _, spiked := p.FindSpikeParameters(); !spiked {
					return math.NaN()
				}
				return p.EvaluateSpikedBound216(k)
			}),
	}
}

// listSampleMetrics returns the metrics that depend on the sample but not on the method.
func listSampleMetrics() []metric {
	list := []metric{
		newMetric("eigenvalue_d", "λ̂_{d}", "The d-th eigenvalue of S.", eigenvalueCost, func(r *replicateTruth) float64 {
			return r.getSampleEigenvalue(r.d)
		}),
		newMetric("eigenvalue_next", "λ̂_{d+1}", "The (d+1)-th eigenvalue of S.", eigenvalueCost,
			func(r *replicateTruth) float64 { return r.getSampleEigenvalue(r.d + 1) }),
		newMetric("variance_d", "S_{dd}", "The sample's variance along the d-th true direction.", negligibleCost,
			func(r *replicateTruth) float64 {
				return linalg.Dot(r.sample.Factor.GetRow(r.d-1), r.sample.Factor.GetRow(r.d-1))
			}),
		newMetric("deviation_norm", "operator norm of Δ", "The operator norm of Δ = Σ − S.", deviationCost,
			func(r *replicateTruth) float64 { return computeOperatorNorm(r.getDeviationEigenvalues()) }),
		newMetric("deviation_hs_squared", "squared norm of Δ", "The squared Hilbert–Schmidt norm of Δ.", deviationCost,
			func(r *replicateTruth) float64 {
				return linalg.Dot(r.getDeviation().Data, r.getDeviation().Data)
			}),
		newMetric("weighted_deviation_norm", "weighted norm of Δ",
			"The operator norm in Lemma 3.6, at s = d and μ = λ_{d+1}.", productCost,
			(*replicateTruth).computeWeightedDeviationNorm).requireGap(),
		newMetric("weighted_row_squares", "weighted rows of Δ",
			"Σ_{j≤d} ‖P_jΔ‖²/(λ_j − λ_{d+1}), the sum in Lemma 4.4 at r = d.", deviationCost,
			(*replicateTruth).sumWeightedRowSquares).requireGap(),
	}
	const checkNoise = 1e-9 // Differences below this value are rounding errors.
	for _, check := range samplewise.ListChecks() {
		list = append(list, metric{
			Name: check.Name, Doc: check.Doc, Noise: checkNoise, costClass: samplewiseCost,
			compute: func(r *replicateTruth) (float64, bool) {
				value := r.evaluateCheck(check)
				return value, !math.IsNaN(value)
			},
		})
	}
	return list
}
