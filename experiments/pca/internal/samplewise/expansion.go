package samplewise

// This file evaluates Appendix B, which expands P̂ to first order in Δ. The terms for j ≤ d and for k > d are
// symmetric.

import "math"

// computeFirstOrderTerm returns Σ_k Δ_jk²/|λ_j − λ_k|^power, where k runs over the side that does not contain j.
func (s *Sample) computeFirstOrderTerm(j int, power float64) float64 {
	_, otherSide := s.getSideRanges(j)
	return otherSide.sumTerms(func(k int) float64 {
		return computeSquare(s.getDeltaEntry(j, k)) / math.Pow(math.Abs(s.GetEigenvalue(j)-s.GetEigenvalue(k)), power)
	})
}

// computeSecondOrderTerm returns Σ_i weight(i)·(Σ_k Δ_jk·Δ_ki/(λ_j − λ_k))², where i runs over columns, and k runs over
// the side that does not contain j.
func (s *Sample) computeSecondOrderTerm(j int, columns indexRange, weight func(i int) float64) float64 {
	_, otherSide := s.getSideRanges(j)
	return columns.sumTerms(func(i int) float64 {
		return weight(i) * computeSquare(otherSide.sumTerms(func(k int) float64 {
			return s.getDeltaEntry(j, k) * s.getDeltaEntry(k, i) / (s.GetEigenvalue(j) - s.GetEigenvalue(k))
		}))
	})
}

func getUnitWeight(int) float64 { return 1 }

func (s *Sample) computeInverseGap(j int) float64 { return 1 / s.ComputeGap(j) }

// computeB1SideTerms returns the terms that the indices in sameSide contribute to Proposition B.1: the second-order
// term, and the remainder (B.4) for the leading side or (B.5) for the trailing side. The second term of the remainder
// uses the rows of Δ restricted to columns.
func (s *Sample) computeB1SideTerms(sameSide, otherSide, columns indexRange, mu float64) float64 {
	sumOverGaps := func(term func(j int) float64) float64 {
		return sameSide.sumTerms(func(j int) float64 { return term(j) / s.ComputeGap(j) })
	}
	event := computeIndicator(sumOverGaps(func(j int) float64 {
		return s.computeSecondOrderTerm(j, sameSide, s.computeInverseGap)
	}) > 1.0/128)
	return 128*sumOverGaps(func(j int) float64 {
		return s.computeSecondOrderTerm(j, otherSide, getUnitWeight) +
			event*s.computeSecondOrderTerm(j, sameSide, getUnitWeight)
	}) +
		4*sameSide.sumTerms(func(j int) float64 { return s.ComputeGap(j) * s.computeCrossingIndicator(j) }) +
		32*s.computeLargeNormIndicator(sameSide, mu)*sumOverGaps(func(j int) float64 {
			return s.computeRowSquaredNorm(j, columns)
		})
}

// EvaluatePropositionB1 evaluates Proposition B.1: E ≤ 32·Σ_{j≤d<k} Δ_jk²/(λ_j − λ_k), plus two second-order terms and
// the remainders (B.4) and (B.5). The result printed follows the paper. The result symmetric has P_{>d} instead of
// P_{≤d} in the second term of (B.5), as the symmetry with (B.4) suggests. The proposition requires λ_d > λ_{d+1}.
func (s *Sample) EvaluatePropositionB1() (printed, symmetric Sides) {
	if s.ComputeGap(s.D) == 0 {
		return newInapplicableSides(), newInapplicableSides()
	}
	leading := s.getLeadingRange()
	trailing := s.getTrailingRange()
	lambdaD := s.GetEigenvalue(s.D)
	common := 32*leading.sumTerms(func(j int) float64 { return s.computeFirstOrderTerm(j, 1) }) +
		s.computeB1SideTerms(leading, trailing, leading, s.GetEigenvalue(s.D+1))
	return Sides{s.computeExcessRisk(), common + s.computeB1SideTerms(trailing, leading, leading, lambdaD)},
		Sides{s.computeExcessRisk(), common + s.computeB1SideTerms(trailing, leading, trailing, lambdaD)}
}

// EvaluateB1ProofLastLine evaluates the last step in the proof of Proposition B.1. The result printed is
// E ≤ E_{≤d}(λ_d) + E_{>d}(λ_{d+1}), and the result swapped exchanges the two eigenvalues.
func (s *Sample) EvaluateB1ProofLastLine() (printed, swapped Sides) {
	upper := s.GetEigenvalue(s.D)
	lower := s.GetEigenvalue(s.D + 1)
	return Sides{s.computeExcessRisk(),
		s.computeLowRisk(upper) + s.computeHighRisk(lower)}, Sides{s.computeExcessRisk(), s.computeLowRisk(lower) +
		s.computeHighRisk(upper)}
}

// EvaluatePropositionB2 evaluates Proposition B.2: ‖P − P̂‖² ≤ 4·Σ_{j≤d<k} Δ_jk²/(λ_j − λ_k)², plus three terms of
// higher order. It holds on the event λ̂_{d+1} − λ_{d+1} ≤ g_d/2. Outside that event, the right side is +∞.
func (s *Sample) EvaluatePropositionB2() Sides {
	switch {
	case s.ComputeGap(s.D) == 0:
		return newInapplicableSides()
	case s.computeCrossingIndicator(s.D) > 0:
		return Sides{s.computeProjectorDistance(), math.Inf(1)}
	}
	leading := s.getLeadingRange()
	low := s.computeLowRisk(s.GetEigenvalue(s.D + 1))
	terms := leading.sumTerms(func(j int) float64 {
		second := s.computeSecondOrderTerm(j, s.getTrailingRange(), getUnitWeight) +
			low*s.computeSecondOrderTerm(j, leading, s.computeInverseGap)
		return 4*s.computeFirstOrderTerm(j, 2) + 64*second/computeSquare(s.ComputeGap(j))
	})
	norm := computeOperatorNorm(s.buildWeightedBlock(leading, func(a, b int) float64 {
		return 1 / (s.ComputeGap(a) * math.Sqrt(s.ComputeGap(b)))
	}))
	return Sides{s.computeProjectorDistance(), terms + 32*computeSquare(norm)*low}
}
