package pca

import (
	"github.com/eigenlab/eigenlab/harness"
	"github.com/eigenlab/eigenlab/internal/linalg"
)

// The functions in this file estimate the time and the peak memory of one replicate. Their coefficients are seconds or
// bytes per unit of the term that they multiply. The estimates affect scheduling only, never a result.

// costClass identifies the most expensive computation that a metric requires. Metrics of one class reuse its result, so
// its cost is counted once per replicate.
type costClass int

const (
	negligibleCost costClass = iota
	productCost              // a product of the factor and a matrix with d rows
	deviationCost            // Δ and its eigenvalues
	eigenvalueCost           // the leading eigenvalues of S
	samplewiseCost           // the full decomposition of S, and the checks of package samplewise
	costClassCount
)

// estimateCost returns the cost of the computation for a p × columnCount factor and the rank d.
func (class costClass) estimateCost(p, columnCount, d float64) harness.Cost {
	rank := min(p, columnCount)
	return [costClassCount]harness.Cost{
		productCost:    {Seconds: 2e-10 * p * columnCount * d, Bytes: 8 * (p + d) * columnCount},
		deviationCost:  {Seconds: linalg.EstimateFullEigenCost(p).Seconds + p*p*(6e-11*p+1e-10*columnCount), Bytes: 32 * p * p},
		eigenvalueCost: {Seconds: linalg.EstimateFullEigenCost(rank).Seconds + 1.8e-10*rank*p*columnCount, Bytes: 32 * p * columnCount},
		samplewiseCost: {Seconds: 1e-4 + p*p*(2e-7*p+2e-9*columnCount), Bytes: 32 * p * (4*p + columnCount)},
	}[class]
}

// Cost estimates the cost of drawing one sample and computing the requested metrics. It requests a batch of replicates
// if a batched solver applies.
func (m *model) Cost(env *harness.Env) harness.Cost {
	p := float64(len(m.population.Eigenvalues))
	columnCount := countFactorColumns(m.population, m.cell)
	d := float64(m.d)
	cost := harness.Cost{Seconds: 8e-7 + p*(5e-8+2e-9*columnCount+2e-10*d*d), Bytes: 8 * p * (columnCount + 2*d + 4)}
	var isCounted [costClassCount]bool
	for _, metric := range getMetrics() {
		if env.Wants(metric.Name) && !isCounted[metric.costClass] {
			isCounted[metric.costClass] = true
			metricCost := metric.costClass.estimateCost(p, columnCount, d)
			cost.Seconds += metricCost.Seconds
			cost.Bytes += metricCost.Bytes
		}
	}
	batchesDeviations := isCounted[deviationCost] && shouldBatchDeviations(p, columnCount)
	if shouldBatchFactors(p, columnCount) || batchesDeviations {
		cost.Batch = linalg.BatchSize
	}
	return cost
}

// estimateExactCost returns the cost of the d leading left singular vectors of a p × columnCount factor.
func estimateExactCost(p, columnCount, d float64) harness.Cost {
	cost := linalg.EstimateLeadingSingularCost(p, columnCount, d, shouldBatchFactors(p, columnCount))
	return harness.Cost{Seconds: cost.Seconds, Bytes: cost.Bytes}
}

// estimateCustomCost returns the cost of a method from [NewMethodKind] on n × p data: building and rotating X, and the
// method itself, which is assumed to cost as much as a thin SVD of X with gonum.
func estimateCustomCost(n, p float64) harness.Cost {
	rotationSeconds := 1e-8*p*(n+p) + 3e-10*p*p*(n+p)
	methodSeconds := 2e-5 + 2e-9*n*p*min(n, p)
	return harness.Cost{Seconds: rotationSeconds + methodSeconds, Bytes: 8 * p * (8*n + 4*p)}
}

// computeFactorShape returns the shape of the factors that cell draws, for cost estimates.
func computeFactorShape(cell harness.Params) (rowCount, columnCount float64, err error) {
	population, err := BuildPopulation(cell)
	return float64(len(population.Eigenvalues)), countFactorColumns(population, cell), err
}

func countFactorColumns(population Population, cell harness.Params) float64 {
	if isPerturbed(cell) {
		return cell.Float("n")
	}
	return float64(population.countFactorColumns(cell.Int("n")))
}
