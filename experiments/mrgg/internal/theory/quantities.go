package theory

import (
	"math"
	"slices"

	"github.com/eigenlab/eigenlab/experiments/mrgg/harmonics"
	"github.com/eigenlab/eigenlab/experiments/mrgg/model"
	"github.com/eigenlab/eigenlab/experiments/mrgg/spectral"
	"github.com/eigenlab/eigenlab/harness"
	"github.com/eigenlab/eigenlab/internal/linalg"
)

// quantity is a metric with the function that measures it. estimateCost is nil if the cost is at most linear in n.
type quantity struct {
	harness.Metric
	estimateCost func(c *cellModel) harness.Cost
	measure      func(s *sample) (float64, error)
}

// newOptionalMetric returns a metric that is computed only if a config requests it.
func newOptionalMetric(name, label, doc string) harness.Metric {
	return harness.Metric{Name: name, Label: label, Doc: doc, Optional: true}
}

// newLinearTimeQuantity returns a quantity whose measurement cannot fail and takes at most O(n) time.
func newLinearTimeQuantity(name, label, doc string, measure func(s *sample) float64) quantity {
	return quantity{newOptionalMetric(name, label, doc), nil, func(s *sample) (float64, error) { return measure(s), nil }}
}

// countOptimalEigenvalues returns min(R̃_opt, n), the number of eigenvalues in the truncated spectrum of Theorem 1.
func (c *cellModel) countOptimalEigenvalues() int {
	return min(harmonics.CountHarmonicsUpTo(c.Dim, c.optimalResolution), c.N)
}

// listQuantities returns all quantities. The first two, those of Theorem 1, are the default metrics.
func listQuantities() []quantity {
	quantities := slices.Concat(listSpectralQuantities(), listLemmaQuantities(), listChainQuantities())
	quantities[0].Optional, quantities[1].Optional = false, false
	return quantities
}

// listSpectralQuantities returns the quantities that concern the spectra in Theorems 1 and 2 and in Section 4.
func listSpectralQuantities() []quantity {
	return []quantity{
		{
			newOptionalMetric("kernel_delta2", "δ_{2}(λ(T_{W}), λ(T_{n}))",
				"δ₂ between the true spectrum and the spectrum of T_n, equation (1)."),
			estimateDenseCost, func(s *sample) (float64, error) { return s.computeMatrixDelta2(s.buildKernelMatrix()) },
		},
		{
			harness.Metric{
				Name: "truncated_delta2", Label: "δ_{2} of the truncated spectrum", Optional: true, IsStepwise: true,
				Doc: "δ₂ between the true spectrum and the R̃_opt leading eigenvalues of A/(nζ).",
			},
			estimateTruncatedCost, func(s *sample) (float64, error) {
				spectrum, err := s.getOrSampleObservation().ComputeLeadingSpectrum(s.env, s.countOptimalEigenvalues())
				if err != nil {
					return 0, err
				}
				return s.getTarget().ComputeDelta2(harmonics.NewSpectrum(spectrum.Signed)), nil
			},
		},
		{
			newOptionalMetric("adjacency_delta2", "δ_{2} of the whole spectrum",
				"δ₂ between the true spectrum and all eigenvalues of A/(nζ)."),
			estimateDenseCost, func(s *sample) (float64, error) {
				spectrum, err := s.getOrSampleObservation().ComputeFullSpectrum(s.env)
				if err != nil {
					return 0, err
				}
				return s.getTarget().ComputeDelta2(harmonics.NewSpectrum(spectrum.Signed)), nil
			},
		},
		{
			newOptionalMetric("polynomial_delta2", "δ_{2}(λ(T_{W}), λ(T_{R,n}))",
				"δ₂ between the true spectrum and the spectrum of T_{R,n}, which is T_n if the envelope has degree at most R."),
			estimateBasisCost, computePolynomialDelta2,
		},
		{
			newOptionalMetric("noise_norm", "‖T_{n} − A/n‖", "The operator norm of T_n − A/(nζ)."),
			estimateDenseCost, computeNoiseNorm,
		},
		{
			newOptionalMetric("window_gap", "gap of the window",
				"The distance between the d eigenvalues that the repaired HEiC selects and the other eigenvalues."),
			estimateDenseCost, func(s *sample) (float64, error) {
				spectrum, err := s.getOrSampleObservation().ComputeFullSpectrum(s.env)
				if err != nil {
					return 0, err
				}
				_, gap := spectral.FindRepairedWindow(spectrum, s.Dim)
				return gap, nil
			},
		},
		newLinearTimeQuantity("degree_one_gap", "Δ*",
			"Δ* of equation (8): the minimum distance between p_1 and the other coefficients.",
			func(s *sample) float64 {
				p := s.getTarget().Coefficients
				gap := math.Abs(p[1]) // the coefficients tend to 0
				for l := range p {
					if l != 1 {
						gap = min(gap, math.Abs(p[l]-p[1]))
					}
				}
				return gap
			}),
		newLinearTimeQuantity("optimal_resolution", "R_{opt}", "R_opt of Theorem 1, or the resolution of Section 4 if ζ < 1.",
			func(s *sample) float64 { return float64(s.optimalResolution) }),
	}
}

// listLemmaQuantities returns the quantities in Lemmas 5, 6, 9 and 10.
func listLemmaQuantities() []quantity {
	return []quantity{
		newLinearTimeQuantity("remainder_l2", "‖p − p_{R}‖_{2}", "The L2 norm of the envelope's components above degree R.",
			func(s *sample) float64 { return math.Sqrt(s.getTruncation().squaredL2Norm) }),
		newLinearTimeQuantity("remainder_sup", "‖p − p_{R}‖_{∞}",
			"The supremum norm of the envelope's components above degree R.",
			func(s *sample) float64 { return s.getTruncation().supNorm }),
		newLinearTimeQuantity("remainder_mean", "mean of (W − W_{R})^{2}",
			"The mean over the points of (W − W_R)²(e₁, X_i), as in Lemma 5.",
			func(s *sample) float64 {
				var sum float64
				for i := range s.N {
					sum += math.Pow(s.getTruncation().remainder(linalg.Matrix(s.Points).GetEntry(i, 0)), 2)
				}
				return sum / float64(s.N)
			}),
		{
			newOptionalMetric("u_statistic", "U-statistic",
				"The sum over i < j of (W − W_R)²(X_i, X_j) − ‖W − W_R‖², in Lemma 6."),
			estimatePairCost, func(s *sample) (float64, error) {
				t := s.getTruncation()
				var sum float64
				for i := range s.N {
					for j := range i {
						remainder := t.remainder(model.ComputeCosine(s.Points, i, j))
						sum += remainder*remainder - t.squaredL2Norm
					}
				}
				return sum, nil
			},
		},
		{
			newOptionalMetric("harmonic_gram_error", "‖E_{R,n}‖",
				"The operator norm of the Gram matrix of the harmonics up to degree R minus the identity, in Lemma 9."),
			estimateBasisCost, func(s *sample) (float64, error) {
				eigen, err := s.decomposeHarmonicGram()
				if err != nil {
					return 0, err
				}
				return max(eigen.Values[0]-1, 1-eigen.Values[len(eigen.Values)-1]), nil
			},
		},
		{
			newOptionalMetric("diagonal_squares", "Σ W_{R}(X_{i}, X_{i})^{2}/n^{2}",
				"The left side of Lemma 10, computed from an explicit basis of spherical harmonics."),
			estimateBasisCost, computeDiagonalSquares,
		},
		newLinearTimeQuantity("diagonal_closed_form", "(Σ d_{l} p_{l})^{2}/n", "The right side of Lemma 10.",
			func(s *sample) float64 { return math.Pow(s.getTruncation().seriesAtOne, 2) / float64(s.N) }),
	}
}

// spectralGapMaxDegree is the highest degree whose Markov eigenvalue [ComputeSpectralGap] examines.
const spectralGapMaxDegree = 100

// ComputeSpectralGap returns the absolute spectral gap of the chain on S^{d−1}, Definition 7. It is 1 − max |μ_l|,
// where μ_l = E Z_l(r) are the eigenvalues of the Markov operator and l ranges from 1 to 100.
func ComputeSpectralGap(latitude model.Latitude, d int) float64 {
	mu := latitude.ComputeMarkovEigenvalues(d, spectralGapMaxDegree)[1:]
	return 1 - max(slices.Max(mu), -slices.Min(mu))
}

// listChainQuantities returns the quantities that test the properties of the Markov chain in Appendix B.
func listChainQuantities() []quantity {
	// This test function has no symmetry, so its mean would reveal a drift, a rotation or a preferred direction.
	asymmetric := func(x, y []float64) float64 { return math.Exp(x[0] + x[0]*y[1] - y[2]/2) }
	return []quantity{
		newLinearTimeQuantity("forward_moment", "forward mean",
			"The mean over steps of g(X_i, X_{i+1}), for g(x, y) = exp(x₁ + x₁y₂ − y₃/2).",
			func(s *sample) float64 {
				return s.averageOverSteps(asymmetric)
			}),
		newLinearTimeQuantity("backward_moment", "backward mean",
			"The mean over steps of g(X_{i+1}, X_i).",
			func(s *sample) float64 {
				return s.averageOverSteps(func(x, y []float64) float64 { return asymmetric(y, x) })
			}),
		newLinearTimeQuantity("autocorrelation", "autocorrelation",
			"The mean over steps of h(X_i) h(X_{i+1}), for a zonal harmonic h of degree R and norm 1. Its expectation is μ_R.",
			func(s *sample) float64 {
				unit := make([]float64, s.resolution+1)
				unit[s.resolution] = 1 / math.Sqrt(harmonics.ComputeMultiplicity(s.Dim, s.resolution))
				h := harmonics.NewSeries(s.Dim, unit)
				return s.averageOverSteps(func(x, y []float64) float64 { return h(x[0]) * h(y[0]) })
			}),
		newLinearTimeQuantity("first_coordinate", "⟨e_{1}, X_{1}⟩",
			"A coordinate of the first point, a normalised Gaussian vector.",
			func(s *sample) float64 { return linalg.Matrix(s.Points).GetEntry(0, 0) }),
		newLinearTimeQuantity("last_coordinate", "⟨e_{1}, X_{n}⟩",
			"A coordinate of the last point.",
			func(s *sample) float64 { return linalg.Matrix(s.Points).GetEntry(s.N-1, 0) }),
		newLinearTimeQuantity("first_to_last", "⟨X_{1}, X_{n}⟩",
			"The inner product of the first point and the last.",
			func(s *sample) float64 { return model.ComputeCosine(s.Points, 0, s.N-1) }),
	}
}

// averageOverSteps returns the mean of g(X_i, X_{i+1}) over the n−1 steps of the chain.
func (s *sample) averageOverSteps(g func(x, y []float64) float64) float64 {
	var sum float64
	for i := range s.N - 1 {
		sum += g(s.Points.GetRow(i), s.Points.GetRow(i+1))
	}
	return sum / float64(s.N-1)
}
