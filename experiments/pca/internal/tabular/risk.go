package tabular

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/eigenlab/eigenlab/experiments/pca/bound"
	"github.com/eigenlab/eigenlab/internal/linalg"
	"github.com/eigenlab/eigenlab/internal/parallel"
)

const (
	// ConfidenceLevel is the nominal probability that an interval contains the excess risk.
	ConfidenceLevel = 0.9
	// DefaultTargetFraction is the default target for the excess risk, as a fraction of the reconstruction error.
	DefaultTargetFraction = 0.01
	// MinRowCount is the minimum row count n at which the estimated fourth moments are considered reliable.
	MinRowCount = 50
	// maxSquaredSine is the limit up to which the first-order approximation is considered reliable. It applies to the
	// expected squared sine of the angle between any direction and the true subspace (leading or trailing) of its index.
	// Two equal population eigenvalues pass this test with a probability of about 2%.
	maxSquaredSine = 0.035
	// saturatedSquaredSine limits the first-order squared sine of one pair of directions. It is the mean squared sine of
	// a uniform rotation, which occurs if the two eigenvalues are equal.
	saturatedSquaredSine = 0.5
	// maxDependenceFactor limits the estimated factor by which the correlation of consecutive rows changes the excess risk.
	maxDependenceFactor = 1.2
	// maxAutocorrelationRowCount is the number of leading rows from which that correlation is estimated.
	maxAutocorrelationRowCount = 5000
	// minRelativeGap is the lower limit on (λ_j − λ_k)/λ_j, which prevents division by 0 for equal eigenvalues.
	minRelativeGap = 1e-12
)

// EstimateRisks returns a [bound.RiskEstimate] for each d from 1 to min(maxRank, rank − 1), where rank is the rank of the table. The
// parameter target is the excess risk for which RequiredRowCount is computed. If target ≤ 0, each d uses
// DefaultTargetFraction times its reconstruction error.
func (c *Components) EstimateRisks(maxRank int, target float64) []bound.RiskEstimate {
	n := float64(c.Data.RowCount)
	rank := c.Directions.RowCount
	risks := make([]bound.RiskEstimate, max(min(maxRank, rank-1), 0))
	if len(risks) == 0 {
		return risks
	}
	// No bound at rank d depends on more than d zero eigenvalues, so the others are dropped.
	lambda := c.Eigenvalues[:min(len(c.Eigenvalues), rank+len(risks))]
	gap := func(j, k int) float64 { return max(lambda[j]-lambda[k], minRelativeGap*lambda[j]) }
	leadingScores := c.projectRows(c.Data.SliceRows(0, min(c.Data.RowCount, maxAutocorrelationRowCount)))
	contributions := c.computeGroupContributions(len(risks), leadingScores)
	entryVariances := contributions.estimateEntryVariances()
	variances := contributions.estimateFormVariances(func(j, k int) float64 { return 1 / gap(j, k) }, c.Threads)
	autocorrelations := estimateAutocorrelations(leadingScores.CloneTransposed())
	parallel.RunTasks(c.Threads, len(risks), func(_, i int) {
		problem := bound.Problem{Lambda: lambda, N: n, D: i + 1}
		r := bound.RiskEstimate{D: i + 1, ReconstructionError: problem.ComputeTailTrace(i + 1), Target: target,
			Bounds: evaluateBounds(problem)}
		r.Explained = 1 - r.ReconstructionError/problem.ComputeTailTrace(0)
		if target <= 0 {
			r.Target = DefaultTargetFraction * r.ReconstructionError
		}
		var dependentRisk float64
		squaredSines := make([]float64, rank)
		for j := range r.D {
			for k := r.D; k < rank; k++ {
				squaredSine := entryVariances.GetEntry(j, k) / gap(j, k) / gap(j, k)
				r.ExcessRisk += gap(j, k) * min(squaredSine, saturatedSquaredSine)
				// The product of two independent AR(1) series has the autocorrelation ρ, which multiplies the variance of its mean by (1 + ρ)/(1 − ρ).
				rho := autocorrelations[j] * autocorrelations[k]
				dependentRisk += gap(j, k) * min(squaredSine, saturatedSquaredSine) * (1 + rho) / (1 - rho)
				squaredSines[j] += squaredSine
				squaredSines[k] += squaredSine
			}
		}
		// A direction that is determined by a few outlying rows has a small squared sine, but the standard deviation of
		// its eigenvalue is comparable to its gap. relativeGapVariance detects this case.
		relativeGapVariance := entryVariances.GetEntry(i, i) / gap(i, i+1) / gap(i, i+1) / 2
		hasLargeGaps := max(slices.Max(squaredSines), relativeGapVariance) <= maxSquaredSine
		r.HasDependentRows = n >= MinRowCount && math.Abs(math.Log(dependentRisk/r.ExcessRisk)) > math.Log(maxDependenceFactor)
		r.Resolved = hasLargeGaps && n >= MinRowCount && !r.HasDependentRows
		if r.Resolved {
			// Two second-order effects matter for small n. Estimating the mean and the d directions removes d + 1
			// degrees of freedom, and the eigenvalues in the weights have a relative variance of 2/n.
			correction := n / max(n-float64(r.D)-1, 1)
			r.ExcessRisk *= correction
			r.Interval = computeGammaInterval(r.ExcessRisk,
				correction*correction*variances[i]+2/n*r.ExcessRisk*r.ExcessRisk)
			r.RequiredRowCount = newIfFinite(max(math.Ceil(n*r.ExcessRisk/r.Target), float64(r.D+1)))
		}
		risks[i] = r
	})
	return risks
}

// estimateAutocorrelations returns the correlation of consecutive scores of each component, which is a row of scores. It
// centres those rows.
func estimateAutocorrelations(scores Matrix) []float64 {
	correlations := make([]float64, scores.RowCount)
	for j := range correlations {
		series := scores.GetRow(j)
		floats.AddConst(-stat.Mean(series, nil), series)
		if squares := linalg.Dot(series, series); squares > 0 {
			correlations[j] = linalg.Dot(series[1:], series[:len(series)-1]) / squares
		}
	}
	return correlations
}

// computeGammaInterval returns the central interval, with probability ConfidenceLevel, of the gamma distribution with
// the specified mean and variance. That distribution approximates a weighted sum of χ² variables.
func computeGammaInterval(mean, variance float64) *[2]float64 {
	if variance == 0 {
		return &[2]float64{mean, mean}
	}
	distribution := distuv.Gamma{Alpha: mean / variance * mean, Beta: 1}
	scale := variance / mean
	return &[2]float64{scale * distribution.Quantile((1-ConfidenceLevel)/2),
		scale * distribution.Quantile((1+ConfidenceLevel)/2)}
}

// evaluateBounds returns the bounds for which the paper states explicit constants.
func evaluateBounds(p bound.Problem) []bound.Evaluation {
	newConditionalBound := func(name string, value float64, condition string, minRowCount float64) bound.Evaluation {
		return bound.Evaluation{Name: name, Value: newIfFinite(value), Condition: condition, ConditionHolds: minRowCount <= p.N,
			MinRowCount: newIfFinite(math.Ceil(minRowCount))}
	}
	return []bound.Evaluation{
		{Name: "Proposition 2.2", Value: newIfFinite(math.Min(p.Proposition22(1))), ConditionHolds: true},
		newConditionalBound("Theorem 2.6",
			p.EvaluateTheorem26(p.ComputeGapMidpoint(), bound.NewTheorem26Constants(bound.C3)), "d ≤ n/(16·C3²)",
			p.EvaluateDimensionCondition(bound.C3)),
		// Theorem 2.9 bounds E_{≤d}(λ_{d+1}), and eq. (4.7) bounds the excess risk by E_{≤d}(λ_{d+1})/c_1.
		newConditionalBound("Theorem 2.9",
			p.EvaluateTheorem29(p.D, p.D, bound.NewTheorem29Constants(bound.C3))/p.ComputeGapFraction(),
			"(2.11) at s = d", p.Condition211(p.D, bound.C3)),
	}
}

// newIfFinite returns a pointer to x, or nil if x is infinite or NaN.
func newIfFinite(x float64) *float64 {
	if math.IsInf(x, 0) || math.IsNaN(x) {
		return nil
	}
	return &x
}
