package samplewise

import (
	"math"

	"github.com/eigenlab/eigenlab/internal/linalg"
)

// computeProjectorEntry returns entry (j, a) of the projector Σ û_i·û_iᵀ, where i runs over indices.
func (s *Sample) computeProjectorEntry(j, a int, indices indexRange) float64 {
	return indices.sumTerms(func(i int) float64 { return s.getEigenvectorEntry(j, i) * s.getEigenvectorEntry(a, i) })
}

// computeLemma25Error returns the maximum, over six values of μ, of the absolute difference between the definition
// (2.3) of E and the sum E_{≤d}(μ) + E_{>d}(μ) of Lemma 2.5, divided by tr Σ.
func (s *Sample) computeLemma25Error() float64 {
	definition := s.getFullRange().sumTerms(func(j int) float64 {
		return s.GetEigenvalue(j) * (computeIndicator(j <= s.D) - s.computeProjectorEntry(j, j, s.getLeadingRange()))
	})
	var maxError float64
	for _, mu := range append(s.listMuValues(), 0, s.GetEigenvalue(1), -s.GetEigenvalue(1)) {
		maxError = max(maxError, math.Abs(s.computeLowRisk(mu)+s.computeHighRisk(mu)-definition))
	}
	return maxError / s.ComputeTailTrace(0)
}

// computeEquation218Error returns the larger absolute difference between ‖P − P̂‖², computed entry by entry, and its
// two forms in eq. (2.18).
func (s *Sample) computeEquation218Error() float64 {
	definition := s.getFullRange().sumTerms(func(j int) float64 {
		return s.getFullRange().sumTerms(func(a int) float64 {
			return computeSquare(computeIndicator(a == j && j <= s.D) -
				s.computeProjectorEntry(j, a, s.getLeadingRange()))
		})
	})
	return max(math.Abs(s.computeProjectorDistance()-definition),
		math.Abs(2*s.getTrailingRange().sumTerms(s.computeSquaredSine)-definition))
}

// computeConditionNumber returns 1 + max(λ_1, λ̂_1)/min |λ_j − λ̂_i|, where j and i are on opposite sides. This is the
// factor by which the denominators of Lemmas 3.1 and 3.2 amplify rounding errors.
func (s *Sample) computeConditionNumber() float64 {
	minDenominator := math.Inf(1)
	for j := 1; j <= s.p; j++ {
		_, otherSide := s.getSideRanges(j)
		for i := otherSide.first; i <= otherSide.last; i++ {
			minDenominator = min(minDenominator, math.Abs(s.GetEigenvalue(j)-s.getSampleEigenvalue(i)))
		}
	}
	return 1 + max(s.GetEigenvalue(1), s.getSampleEigenvalue(1))/minDenominator
}

// computeLemma31Error returns the maximum absolute error of the two identities of Lemma 3.1, divided by their condition
// number.
func (s *Sample) computeLemma31Error() float64 {
	var maxError float64
	for j := 1; j <= s.p; j++ {
		_, otherSide := s.getSideRanges(j)
		expansion := otherSide.sumTerms(func(i int) float64 {
			return computeSquare(s.getImageEntry(j, i) / (s.GetEigenvalue(j) - s.getSampleEigenvalue(i)))
		})
		maxError = max(maxError, math.Abs(expansion-s.computeSquaredSine(j)))
	}
	return maxError / s.computeConditionNumber()
}

// computeLemma32Error returns the maximum absolute error of an entry in the two identities of Lemma 3.2, divided by
// their condition number and by the magnitude of their terms. The second identity is the first with the leading and
// trailing sides exchanged. The result is NaN if λ_d = λ_{d+1}.
func (s *Sample) computeLemma32Error() float64 {
	if s.ComputeGap(s.D) == 0 {
		return math.NaN()
	}
	var maxError float64
	weights := make([]float64, s.p+1)
	maxMagnitude := 1 + computeOperatorNorm(s.delta)/s.ComputeGap(s.D)
	for j := 1; j <= s.p; j++ {
		sameSide, otherSide := s.getSideRanges(j)
		lambda := s.GetEigenvalue(j)
		for l := 1; l <= s.p; l++ { // The three double sums of the lemma equal Σ_l weights[l]·û_l.
			sumOverRange := func(indices indexRange, denominator func(k float64) float64) float64 {
				return indices.sumTerms(func(k int) float64 {
					return s.getDeltaEntry(j, k) * s.getImageEntry(k, l) / denominator(s.GetEigenvalue(k))
				})
			}
			estimate := s.getSampleEigenvalue(l)
			if sameSide.containsIndex(l) {
				weights[l] = sumOverRange(otherSide, func(k float64) float64 { return (lambda - k) * (estimate - k) })
			} else {
				weights[l] = sumOverRange(sameSide, func(k float64) float64 {
					return (lambda - estimate) * (k - estimate)
				}) -
					sumOverRange(otherSide, func(k float64) float64 { return (lambda - estimate) * (lambda - k) })
			}
			maxMagnitude = max(maxMagnitude, math.Abs(weights[l]))
		}
		for a := 1; a <= s.p; a++ {
			expansion := s.getFullRange().sumTerms(func(l int) float64 {
				return weights[l] * s.getEigenvectorEntry(a, l)
			})
			if otherSide.containsIndex(a) {
				expansion += s.getDeltaEntry(j, a) / (lambda - s.GetEigenvalue(a))
			}
			maxError = max(maxError, math.Abs(expansion-s.computeProjectorEntry(j, a, otherSide)))
		}
	}
	return maxError / maxMagnitude / s.computeConditionNumber()
}

// countLemma38Disagreements tests the equivalence of Lemma 3.8 at four values y > λ_1, on both sides of λ̂_1. It
// returns the number of values at which exactly one of these conditions holds:
//
//	λ̂_1 > y
//	λ_max((y − Σ)^−1/2·(S − Σ)·(y − Σ)^−1/2) > 1
func (s *Sample) countLemma38Disagreements() float64 {
	const (
		minRelativeOffset = 1e-6 // keeps y above λ_1 if λ̂_1 = λ_1
		tieTolerance      = 1e-9 // the relative distance of y from λ̂_1 below which rounding could decide the result
	)
	var disagreements float64
	for _, offsetFactor := range []float64{0.5, 0.99, 1.01, 2} {
		offset := max(math.Abs(s.getSampleEigenvalue(1)-s.GetEigenvalue(1)), minRelativeOffset*s.GetEigenvalue(1))
		y := s.GetEigenvalue(1) + offsetFactor*offset
		if math.Abs(y-s.getSampleEigenvalue(1)) < tieTolerance*y {
			continue
		}
		scaled := s.buildWeightedBlock(s.getFullRange(), func(a, b int) float64 {
			return -1 / math.Sqrt((y-s.GetEigenvalue(a))*(y-s.GetEigenvalue(b)))
		})
		disagreements += computeIndicator((s.getSampleEigenvalue(1) > y) != (computeEigendecomposition(scaled).Values[0] > 1))
	}
	return disagreements
}

// computeTieOverlap returns ⟨P̂_j, P′⟩, where j is the first index with λ_j = λ_d, and P′ is the leading spectral
// projector of sign·Δ restricted to the eigenspace of λ_d. Lemma A.1 implies that it converges to 1 for sign = 1. The
// result is NaN if λ_d is a simple eigenvalue.
func (s *Sample) computeTieOverlap(sign float64) float64 {
	tied := indexRange{s.D, s.D}
	for tied.first > 1 && s.GetEigenvalue(tied.first-1) == s.GetEigenvalue(s.D) {
		tied.first--
	}
	for tied.last < s.p && s.GetEigenvalue(tied.last+1) == s.GetEigenvalue(s.D) {
		tied.last++
	}
	if tied.first == tied.last {
		return math.NaN()
	}
	leading, err := computeEigendecomposition(s.buildWeightedBlock(tied, func(_, _ int) float64 {
		return sign
	})).ComputeVectors(0, 1, 1)
	if err != nil {
		panic(err)
	}
	return computeSquare(linalg.Dot(leading.GetRow(0), s.eigenvectors.GetRow(tied.first - 1)[tied.first-1:tied.last]))
}
