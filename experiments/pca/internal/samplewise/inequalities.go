package samplewise

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/eigenlab/eigenlab/internal/linalg"
)

// Sides contains the two sides of an inequality Left ≤ Right. Both are NaN if the hypotheses of the inequality fail.
type Sides struct{ Left, Right float64 }

func newInapplicableSides() Sides { return Sides{math.NaN(), math.NaN()} }

// maxRatio replaces the ratio of a positive number to 0, because metric values must be finite.
const maxRatio = 1e100

// ComputeRatio returns Left/Right, limited to 1e100. It exceeds 1 exactly if the inequality fails. If Left ≤ 0 and the
// inequality holds, the result is 0.
func (s Sides) ComputeRatio() float64 {
	if s.Left <= 0 && s.Left <= s.Right {
		return 0
	}
	if s.Right <= 0 {
		return maxRatio
	}
	return min(s.Left/s.Right, maxRatio)
}

// computeRoundingTolerance returns a bound on the rounding error of a difference of traces, proportional to tr Σ + tr
// S.
func (s *Sample) computeRoundingTolerance() float64 {
	const relativeTolerance = 1e-14 // about 45 times the machine epsilon
	return relativeTolerance * (s.ComputeTailTrace(0) + floats.Sum(s.eigenvalues))
}

// computeDeviationSquaredNorm returns ‖Δ‖².
func (s *Sample) computeDeviationSquaredNorm() float64 { return linalg.Dot(s.delta.Data, s.delta.Data) }

// computeLeadingDeviationTrace returns ⟨Δ, P⟩ = Σ_{j≤d} Δ_jj.
func (s *Sample) computeLeadingDeviationTrace() float64 {
	return s.getLeadingRange().sumTerms(func(j int) float64 { return s.getDeltaEntry(j, j) })
}

// computeKyFanSum returns the sum of the d largest eigenvalues of −Δ.
func (s *Sample) computeKyFanSum() float64 {
	return -floats.Sum(computeEigendecomposition(s.delta).Values[s.p-s.D:])
}

// EvaluateBasicInequality evaluates eq. (2.5): E ≤ ⟨Δ, P − P̂⟩. The right side includes a rounding tolerance.
func (s *Sample) EvaluateBasicInequality() Sides {
	estimated := s.getLeadingRange().sumTerms(func(i int) float64 {
		return linalg.Dot(s.eigenvectors.GetRow(i-1), s.images.GetRow(i-1))
	})
	return Sides{s.computeExcessRisk(), s.computeLeadingDeviationTrace() - estimated + s.computeRoundingTolerance()}
}

// EvaluateCauchySchwarz evaluates eq. (2.7): E² ≤ ‖Δ‖²·‖P − P̂‖².
func (s *Sample) EvaluateCauchySchwarz() Sides {
	return Sides{computeSquare(s.computeExcessRisk()), s.computeDeviationSquaredNorm() * s.computeProjectorDistance()}
}

// EvaluateProposition22 evaluates the two inequalities of Proposition 2.2: E ≤ √(2d)·‖Δ‖ (global) and E ≤ 2‖Δ‖²/g_d
// (local).
func (s *Sample) EvaluateProposition22() (global, local Sides) {
	return Sides{s.computeExcessRisk(), math.Sqrt(2 * float64(s.D) * s.computeDeviationSquaredNorm())},
		Sides{s.computeExcessRisk(), 2 * s.computeDeviationSquaredNorm() / s.ComputeGap(s.D)}
}

// EvaluateInequality28 evaluates the two steps that lead to eq. (2.8), before the expectation is taken. The supremum is
// over the projectors P′ of rank d.
//
//	first:  E ≤ ⟨Δ, P⟩ + sup ⟨−Δ, P′⟩
//	second: sup ⟨−Δ, P′⟩ ≤ Σ_{j≤d} ‖P_{≥j}ΔP_{≥j}‖_∞
func (s *Sample) EvaluateInequality28() (first, second Sides) {
	kyFan := s.computeKyFanSum()
	norms := s.getLeadingRange().sumTerms(func(j int) float64 {
		return computeOperatorNorm(s.buildWeightedBlock(indexRange{j, s.p}, getUnitPairWeight))
	})
	return Sides{s.computeExcessRisk(),
		s.computeLeadingDeviationTrace() + kyFan + s.computeRoundingTolerance()}, Sides{kyFan, norms}
}

// EvaluateDavisKahan evaluates the two steps of eq. (2.19), ‖P − P̂‖² ≤ 2E_{≤d}(λ_{d+1})/g_d ≤ 2E/g_d. They require
// g_d > 0.
func (s *Sample) EvaluateDavisKahan() (first, second Sides) {
	if s.ComputeGap(s.D) == 0 {
		return newInapplicableSides(), newInapplicableSides()
	}
	low := s.computeLowRisk(s.GetEigenvalue(s.D + 1))
	return Sides{s.computeProjectorDistance(), 2 * low / s.ComputeGap(s.D)}, Sides{low, s.computeExcessRisk()}
}

// EvaluateSpikedInequalities evaluates the two steps of x·‖P − P̂‖² ≤ 2E ≤ κx·‖P − P̂‖², where x = g_d > 0 and
// κx = g_1. They require a spectrum of the spiked class (2.15).
func (s *Sample) EvaluateSpikedInequalities() (lower, upper Sides) {
	if _, _, spiked := s.FindSpikeParameters(); !spiked || s.ComputeGap(s.D) == 0 {
		return newInapplicableSides(), newInapplicableSides()
	}
	return Sides{s.ComputeGap(s.D) * s.computeProjectorDistance(),
		2 * s.computeExcessRisk()}, Sides{2 * s.computeExcessRisk(), s.ComputeGap(1) * s.computeProjectorDistance()}
}

// EvaluateEventInclusion evaluates the inclusion of events that follows eq. (2.21). As printed, λ̂_d − λ_d ≥ −g_d/2
// implies ‖Δ‖_∞ ≤ g_d/2; reversed is the converse. An implication whose premise is false has the sides 0 and g_d/2.
func (s *Sample) EvaluateEventInclusion() (printed, reversed Sides) {
	halfGap := s.ComputeGap(s.D) / 2
	eigenvalueDecrease := s.GetEigenvalue(s.D) - s.getSampleEigenvalue(s.D)
	norm := computeOperatorNorm(s.delta)
	if halfGap == 0 {
		return newInapplicableSides(), newInapplicableSides()
	}
	return Sides{computeIndicator(eigenvalueDecrease <= halfGap) * norm,
		halfGap}, Sides{computeIndicator(norm <= halfGap) * eigenvalueDecrease, halfGap}
}

// computeGapWeight returns |λ_j − μ|/gap², where gap is g_j for j ≤ d and h_j for j > d.
func (s *Sample) computeGapWeight(j int, mu float64) float64 {
	return math.Abs(s.GetEigenvalue(j)-mu) / s.ComputeGap(j) / s.ComputeGap(j)
}

// computeSampleLowRemainder returns the remainder of eq. (3.4), with M(μ, r) from [bound.Problem.ComputeLowRemainder]:
//
//	B = M(μ, r) + Σ_{j≤r} (λ_j − μ)·1[λ̂_{d+1} − λ_{d+1} > g_j/2]
func (s *Sample) computeSampleLowRemainder(mu float64, r int) float64 {
	return s.ComputeLowRemainder(mu, r) + indexRange{1, r}.sumTerms(func(j int) float64 {
		return (s.GetEigenvalue(j) - mu) * s.computeCrossingIndicator(j)
	})
}

// EvaluateInequality34 evaluates eq. (3.4) of Proposition 3.3, where B is the remainder from computeSampleLowRemainder:
//
//	E_{≤d}(μ) ≤ 4·Σ_{j≤r} (λ_j − μ)·‖P_jΔP̂_{>d}‖²/g_j² + B
func (s *Sample) EvaluateInequality34(mu float64, r int) Sides {
	mainTerm := indexRange{1, r}.sumTerms(func(j int) float64 {
		return s.computeGapWeight(j, mu) * s.computeCrossSquaredNorm(j)
	})
	return Sides{s.computeLowRisk(mu), 4*mainTerm + s.computeSampleLowRemainder(mu, r)}
}

// EvaluateInequality36 evaluates eq. (3.6) of Proposition 3.3 for s = sIndex and each r = 0, …, s. It returns nil if
// λ_s ≤ μ. With S_{≤s} of eq. (3.5), and B as in eq. (3.4), the inequality is
//
//	E_{≤d}(μ) ≤ Σ_{j≤r} (λ_j − μ)·(16‖P_jΔP_{>s}‖² + 8‖P_jΔ‖²·1[‖S_{≤s}ΔS_{≤s}‖_∞ > 1/16])/g_j² + 2B
func (s *Sample) EvaluateInequality36(mu float64, sIndex int) []Sides {
	if s.GetEigenvalue(sIndex) <= mu {
		return nil
	}
	sides := make([]Sides, sIndex+1)
	largeNormIndicator := s.computeLargeNormIndicator(indexRange{1, sIndex}, mu)
	low := s.computeLowRisk(mu)
	mainTerm := 0.0
	for r := range sides {
		if r > 0 {
			mainTerm += s.computeGapWeight(r, mu) *
				(16*s.computeRowSquaredNorm(r, indexRange{sIndex + 1, s.p}) +
					8*largeNormIndicator*s.computeRowSquaredNorm(r, s.getFullRange()))
		}
		sides[r] = Sides{low, mainTerm + 2*s.computeSampleLowRemainder(mu, r)}
	}
	return sides
}

// EvaluateProposition35 evaluates eq. (3.14) of Proposition 3.5, with M′(μ, l) from
// [bound.Problem.ComputeHighRemainder]:
//
//	E_{>d}(μ) ≤ Σ_{k≥l} (μ − λ_k)·(4‖P_kΔP̂‖²/h_k² + 1[λ_k ≥ λ_d/2 and λ_d − λ̂_d > h_k/2])
//	            + M′(μ, l) + d·(μ − λ_p)·1[λ̂_d < 3λ_d/4]
func (s *Sample) EvaluateProposition35(mu float64, l int) Sides {
	lambdaD := s.GetEigenvalue(s.D)
	mainTerm := indexRange{l, s.p}.sumTerms(func(k int) float64 {
		return 4*s.computeGapWeight(k, mu)*s.computeCrossSquaredNorm(k) +
			(mu-s.GetEigenvalue(k))*computeIndicator(s.GetEigenvalue(k) >= lambdaD/2)*s.computeCrossingIndicator(k)
	})
	smallEigenvalueTerm := float64(s.D) * (mu - s.GetEigenvalue(s.p)) *
		computeIndicator(s.getSampleEigenvalue(s.D) < 0.75*lambdaD)
	return Sides{s.computeHighRisk(mu), mainTerm + s.ComputeHighRemainder(mu, l) + smallEigenvalueTerm}
}

// EvaluateInequality47 evaluates eq. (4.7), E ≤ E_{≤d}(λ_{d+1})/c_1, with the largest admissible c_1 = g_d/h_p.
func (s *Sample) EvaluateInequality47() Sides {
	return Sides{s.computeExcessRisk(), s.computeLowRisk(s.GetEigenvalue(s.D+1)) / s.ComputeGapFraction()}
}

// EvaluateInequality413 evaluates eq. (4.13) for s = sIndex: E ≤ (λ_s/g_s)·Σ_{j≤s} g_j·⟨P_j, P̂_{>d}⟩ + tr_{>s}(Σ).
func (s *Sample) EvaluateInequality413(sIndex int) Sides {
	return Sides{s.computeExcessRisk(),
		s.computePartialRisk(indexRange{1, sIndex}, s.GetEigenvalue(s.D+1))/s.ComputeRelativeGap(sIndex) +
			s.ComputeTailTrace(sIndex)}
}
