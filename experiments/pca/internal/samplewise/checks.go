package samplewise

import "math"

// Check reduces one statement of the paper to one number per sample. Evaluate returns NaN if the statement does not
// apply to the sample.
//
// If Name starts with "error", the number is the error of an identity. If Name starts with "ratio", it is the maximum
// of left/right for an inequality, over all admissible indices r, s and l and over three values of μ.
type Check struct {
	Name, Doc string
	Evaluate  func(s *Sample) float64
}

// ListChecks returns the checks of all statements. Their names are metric names.
func ListChecks() []Check {
	return []Check{
		{"error_lemma_2_5", "The error of Lemma 2.5, divided by tr Σ.", (*Sample).computeLemma25Error},
		{"error_eq_2_18", "The larger error of the two forms of (2.18).", (*Sample).computeEquation218Error},
		{"error_lemma_3_1", "The error of Lemma 3.1, divided by its condition number.", (*Sample).computeLemma31Error},
		{"error_lemma_3_2", "The error of Lemma 3.2, divided by its condition number.", (*Sample).computeLemma32Error},
		{"error_lemma_3_8", "The number of values of y, out of four, at which Lemma 3.8 fails.",
			(*Sample).countLemma38Disagreements},
		{"ratio_eq_2_5", "The ratio left/right of the basic inequality (2.5).",
			newRatioCheck((*Sample).EvaluateBasicInequality)},
		{"ratio_eq_2_7", "The ratio left/right of inequality (2.7).", newRatioCheck((*Sample).EvaluateCauchySchwarz)},
		{"ratio_prop_2_2", "The larger ratio left/right of the two bounds of Proposition 2.2.",
			newMaxRatioCheck((*Sample).EvaluateProposition22)},
		{"ratio_eq_2_8", "The larger ratio left/right of the two steps to (2.8), before the expectation.",
			newMaxRatioCheck((*Sample).EvaluateInequality28)},
		{"ratio_eq_2_19", "The larger ratio left/right of the two steps of (2.19).",
			newMaxRatioCheck((*Sample).EvaluateDavisKahan)},
		{"ratio_spiked", "The larger ratio left/right of the two steps of x‖P − P̂‖² ≤ 2E ≤ κx‖P − P̂‖².",
			newMaxRatioCheck((*Sample).EvaluateSpikedInequalities)},
		{"ratio_inclusion", "The ratio left/right of the inclusion of events after (2.21), as printed.",
			newFirstRatioCheck((*Sample).EvaluateEventInclusion)},
		{"ratio_inclusion_reversed", "The ratio left/right of the reversed inclusion of events after (2.21).",
			newSecondRatioCheck((*Sample).EvaluateEventInclusion)},
		{"ratio_eq_3_4", "The maximum ratio left/right of Proposition 3.3, eq. (3.4).",
			maximiseOverMu(func(s *Sample, mu float64) []Sides {
				return evaluateOverRange(indexRange{0, s.D}, func(r int) Sides { return s.EvaluateInequality34(mu, r) })
			})},
		{"ratio_eq_3_6", "The maximum ratio left/right of Proposition 3.3, eq. (3.6).",
			maximiseOverMu(func(s *Sample, mu float64) (sides []Sides) {
				for sIndex := 1; sIndex <= s.D; sIndex++ {
					sides = append(sides, s.EvaluateInequality36(mu, sIndex)...)
				}
				return sides
			})},
		{"ratio_prop_3_5", "The maximum ratio left/right of Proposition 3.5.",
			maximiseOverMu(func(s *Sample, mu float64) []Sides {
				return evaluateOverRange(indexRange{s.D + 1, s.p + 1}, func(l int) Sides {
					return s.EvaluateProposition35(mu, l)
				})
			})},
		{"ratio_eq_4_7", "The ratio left/right of inequality (4.7).", func(s *Sample) float64 {
			if s.ComputeGapFraction() == 0 {
				return math.NaN()
			}
			return s.EvaluateInequality47().ComputeRatio()
		}},
		{"ratio_eq_4_13", "The ratio left/right of inequality (4.13).", func(s *Sample) float64 {
			return findMaxRatio(evaluateOverRange(s.getLeadingRange(), s.EvaluateInequality413)...)
		}},
		{"ratio_prop_b_1", "The ratio left/right of Proposition B.1, as printed.",
			newFirstRatioCheck((*Sample).EvaluatePropositionB1)},
		{"ratio_prop_b_1_symmetric", "The ratio left/right of Proposition B.1, with (B.5) symmetric to (B.4).",
			newSecondRatioCheck((*Sample).EvaluatePropositionB1)},
		{"ratio_proof_b_1", "The ratio left/right of the last line in the proof of Proposition B.1, as printed.",
			newFirstRatioCheck((*Sample).EvaluateB1ProofLastLine)},
		{"ratio_proof_b_1_swapped", "Like ratio_proof_b_1, with λ_d and λ_{d+1} swapped.",
			newSecondRatioCheck((*Sample).EvaluateB1ProofLastLine)},
		{"ratio_prop_b_2", "The ratio left/right of Proposition B.2.", newRatioCheck((*Sample).EvaluatePropositionB2)},
		{"overlap_lemma_a_1", "If λ_d is repeated, the squared cosine between the first sample eigenvector of its " +
			"eigenspace and the leading eigenvector of Δ restricted to that eigenspace.",
			func(s *Sample) float64 { return s.computeTieOverlap(1) }},
		{"overlap_lemma_a_1_negated", "Like overlap_lemma_a_1, with −Δ instead of Δ.", func(s *Sample) float64 {
			return s.computeTieOverlap(-1)
		}},
	}
}

// listMuValues returns the values of μ at which statements are evaluated: λ_{d+1}, the midpoint of the gap, and λ_d.
func (s *Sample) listMuValues() []float64 {
	return []float64{s.GetEigenvalue(s.D + 1), s.ComputeGapMidpoint(), s.GetEigenvalue(s.D)}
}

// findMaxRatio returns the maximum ratio of the inequalities that apply, or NaN if none applies.
func findMaxRatio(sides ...Sides) float64 {
	maximum := math.NaN()
	for _, s := range sides {
		ratio := s.ComputeRatio()
		applies := !math.IsNaN(s.Right)
		if applies && !(ratio <= maximum) { // The negated comparison is also true while maximum is NaN.
			maximum = ratio
		}
	}
	return maximum
}

// evaluateOverRange returns inequality(i) for each i in indices.
func evaluateOverRange(indices indexRange, inequality func(i int) Sides) []Sides {
	var sides []Sides
	for i := indices.first; i <= indices.last; i++ {
		sides = append(sides, inequality(i))
	}
	return sides
}

// maximiseOverMu returns a check function that computes the maximum ratio of inequalities over the values of
// listMuValues.
func maximiseOverMu(inequalities func(s *Sample, mu float64) []Sides) func(*Sample) float64 {
	return func(s *Sample) float64 {
		var sides []Sides
		for _, mu := range s.listMuValues() {
			sides = append(sides, inequalities(s, mu)...)
		}
		return findMaxRatio(sides...)
	}
}

// newRatioCheck returns a check function that computes the ratio of inequality.
func newRatioCheck(inequality func(*Sample) Sides) func(*Sample) float64 {
	return func(s *Sample) float64 { return findMaxRatio(inequality(s)) }
}

// newMaxRatioCheck returns a check function that computes the larger ratio of a pair of inequalities.
func newMaxRatioCheck(pair func(*Sample) (Sides, Sides)) func(*Sample) float64 {
	return func(s *Sample) float64 { return findMaxRatio(pair(s)) }
}

// newFirstRatioCheck returns a check function that computes the ratio of the first inequality of pair.
func newFirstRatioCheck(pair func(*Sample) (Sides, Sides)) func(*Sample) float64 {
	return newRatioCheck(func(s *Sample) Sides {
		sides, _ := pair(s)
		return sides
	})
}

// newSecondRatioCheck returns a check function that computes the ratio of the second inequality of pair.
func newSecondRatioCheck(pair func(*Sample) (Sides, Sides)) func(*Sample) float64 {
	return newRatioCheck(func(s *Sample) Sides {
		_, sides := pair(s)
		return sides
	})
}
