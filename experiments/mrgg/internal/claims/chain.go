package claims

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/eigenlab/eigenlab/experiments/mrgg/harmonics"
	"github.com/eigenlab/eigenlab/experiments/mrgg/internal/theory"
	"github.com/eigenlab/eigenlab/experiments/mrgg/model"
	"github.com/eigenlab/eigenlab/harness/chart"
	"github.com/eigenlab/eigenlab/harness/claim"
	"github.com/eigenlab/eigenlab/harness/summary"
)

// coordinateDistribution is the distribution of one coordinate t of a uniform point on the unit sphere of ℝ^d. The
// rescaled coordinate (1 + t)/2 has the distribution Beta((d−1)/2, (d−1)/2).
type coordinateDistribution struct{ rescaled distuv.Beta }

func newCoordinateDistribution(d int) coordinateDistribution {
	return coordinateDistribution{distuv.Beta{Alpha: float64(d-1) / 2, Beta: float64(d-1) / 2}}
}

func (c coordinateDistribution) CDF(t float64) float64 { return c.rescaled.CDF((1 + t) / 2) }

func (c coordinateDistribution) Quantile(p float64) float64 { return 2*c.rescaled.Quantile(p) - 1 }

// checkUniformCoordinate checks that metric has the distribution of a coordinate of a uniform point in each of cases.
func checkUniformCoordinate(t *claim.Trial, cases claim.Cases, metric string) {
	t.TestLimit(cases.WithAxisLabel("t"), claim.Metric(metric), func(g *summary.Group) claim.Distribution {
		return newCoordinateDistribution(g.Cell.Int("d"))
	})
}

// computeTotalVariation returns the total variation distance between the uniform distribution and that of the chain
// after the specified number of steps from a fixed point. The density of the latter is the series with coefficients
// μ_l^steps.
func computeTotalVariation(latitude model.Latitude, d, steps int) float64 {
	const maxDegree = 100 // sufficient for steps ≥ 3
	mu := latitude.ComputeMarkovEigenvalues(d, maxDegree)
	for l := range mu {
		mu[l] = math.Pow(mu[l], float64(steps))
	}
	density := harmonics.NewSeries(d, mu)
	excessDensity := func(t float64) float64 { return max(density(t)-1, 0) }
	return harmonics.Coefficients(d, 0, harmonics.Function{At: excessDensity})[0]
}

// listChainClaims returns the claims about the Markov chain of the latent points.
func listChainClaims() []claim.Claim {
	studyNames := []string{"mrgg-chain"}
	return []claim.Claim{
		{
			ID: "mrgg-lemma-1", Title: "Lemma 1", Kind: claim.Equality, Studies: studyNames,
			Statement: "The transition density is symmetric, so the chain is reversible.",
			Remark: "Tested by the mean of a function of two consecutive points that has no symmetry, " +
				"read forwards and backwards.",
			Test: func(t *claim.Trial) {
				t.TestEquality(t.Study("mrgg-chain"), claim.Metric("forward_moment"), claim.Metric("backward_moment"), 0)
			},
		},
		{
			ID: "mrgg-lemma-2", Title: "Lemma 2", Kind: claim.Limit, Studies: studyNames,
			Statement: "A standard Gaussian vector, divided by its norm, is uniform on the sphere.",
			Remark:    "Tested on a coordinate t of the first latent point.",
			Test: func(t *claim.Trial) {
				checkUniformCoordinate(t, t.Study("mrgg-chain").FilterByKey("latitude", "uniform"), "first_coordinate")
			},
		},
		{
			ID: "mrgg-proposition-2", Title: "Proposition 2", Kind: claim.Limit, Studies: studyNames,
			Statement: "The uniform law on the sphere is invariant for the chain.",
			Remark: "Tested on a coordinate t of the last point, and on its inner product t with the first, " +
				"which is uniform only once the start is forgotten.",
			Test: func(t *claim.Trial) {
				cases := t.Study("mrgg-chain").FilterByKey("latitude", "beta-mixture", "beta")
				checkUniformCoordinate(t, cases.WithName("coordinate"), "last_coordinate")
				checkUniformCoordinate(t, requireForgottenStart(cases).WithName("from the first point"), "first_to_last")
			},
		},
		{
			ID: "mrgg-lemma-4", Title: "Lemma 4", Kind: claim.Inequality,
			Statement: "If the latitude is bounded away from 0, the chain is uniformly ergodic.",
			Remark: "Computed for the uniform latitude: after k steps from any start, " +
				"the total variation is within (1 − δ)^{k}, where δ is the least transition density.",
			Test: func(t *claim.Trial) {
				latitude := model.NewUniformLatitude(-1, 1)
				for _, d := range []int{4, 5} {
					minDensity := latitude.Density.At(0) / harmonics.EvaluateWeight(d, 0)
					for _, steps := range []int{3, 5, 8} {
						t.TestInequality(claim.NewExactCase(fmt.Sprintf("d = %d, %d steps", d, steps)),
							claim.NewConstant(computeTotalVariation(latitude, d, steps)),
							claim.NewConstant(math.Pow(1-minDensity, float64(steps))), exactTolerance)
					}
				}
			},
		},
		{
			ID: "mrgg-appendix-B.3", Title: "Appendix B.3", Topic: spectralGapTopic, Kind: claim.Fact, Studies: studyNames,
			Statement: "The chain's spectral gap is 1.", Hypotheses: "The latitude is bounded above and away from 0.",
			Remark: "The proof takes a factor that depends on y out of the integral over y. " +
				"The Markov operator has the eigenvalues μ_{l} = E Z_{l}(r), " +
				"so the gap is 1 only for independent points. The autocorrelation of a harmonic of degree 2, " +
				"which is μ_{2}, confirms this by simulation.",
			Test: func(t *claim.Trial) {
				for _, d := range []int{3, 4, 5} {
					gap := theory.ComputeSpectralGap(model.NewUniformLatitude(-1, 1), d)
					t.RecordFact(fmt.Sprintf("uniform latitude, d = %d", d), math.Abs(gap-1) < exactTolerance,
						fmt.Sprintf("The uniform latitude meets the hypotheses, and for d = %d its gap is %s",
							d, chart.FormatNumber(gap, 6)))
				}
				cases := requireAssumptionA(t.Study("mrgg-chain")).FilterByKey("d", "4").WithAxisLabel("the autocorrelation")
				t.TestEquality(cases, claim.Metric("autocorrelation"), claim.NewConstant(0), exactTolerance)
				t.AddSummary("The exact gap is %s for the uniform latitude at d = 4, and %s for equation (10) at d = 3.",
					formatNumber(theory.ComputeSpectralGap(model.NewUniformLatitude(-1, 1), 4)),
					formatNumber(theory.ComputeSpectralGap(model.BetaMixture(), 3)))
			},
		},
		{
			ID: "mrgg-assumption-A", Title: "Assumption A, for equation (10)", Kind: claim.Inequality,
			Statement:  "The latitude of the experiments, equation (10), is covered by the theorems.",
			Hypotheses: "The latitude is bounded above and away from 0.",
			Remark: "The density 3|r|(1 − |r|) vanishes at −1, 0 and 1. Its chain mixes well all the same; " +
				"see Appendix B.3.",
			Test: func(t *claim.Trial) {
				latitude := model.BetaMixture()
				cases := claim.NewExactCase("the largest |μ_{l}|, against 1").
					WithCondition(assumptionALabel, claim.NewConstant(minDensityRatio), claim.NewConstant(computeDensityRatio(latitude)))
				t.TestInequality(cases, claim.NewConstant(1-theory.ComputeSpectralGap(latitude, 3)), claim.NewConstant(1), 0)
			},
		},
		{
			ID: "mrgg-assumption-A-transition", Title: "Appendix G.1, the bounds on the transition kernel",
			Kind:      claim.Fact,
			Statement: "Assumption A gives δ_{m} ν(A) ≤ P(x, A) ≤ δ_{M} ν(A), for one probability ν and all x and A.",
			Remark: "That would bound P(x, A) by a multiple of the uniform measure of A. " +
				"But the transition density is proportional to f(r)/(1 − r^{2})^{(d−3)/2}, " +
				"which is unbounded for d ≥ 4. Computed for the uniform latitude, on caps around x.",
			Test: func(t *claim.Trial) {
				for _, d := range []int{3, 4, 5} {
					computeRatio := func(angle float64) float64 {
						// P(x, cap) equals the length of the cap in the coordinate (1 + t)/2.
						capProbability := math.Pow(math.Sin(angle/2), 2)
						return capProbability / newCoordinateDistribution(d).rescaled.CDF(capProbability)
					}
					t.RecordFact(fmt.Sprintf("d = %d", d), computeRatio(1e-4) < 2*computeRatio(1e-2),
						fmt.Sprintf("For d = %d, P(x, A) over the measure of A is %s on a cap of angle 0.01, "+
							"and %s on one of angle 0.0001",
							d, formatNumber(computeRatio(1e-2)), formatNumber(computeRatio(1e-4))))
				}
			},
		},
	}
}
