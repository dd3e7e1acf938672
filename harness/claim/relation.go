package claim

import "math"

// Relation is the comparison that a statement makes between a measured value and a stated value.
type Relation string

// The relations.
const (
	AtMost  Relation = "at-most"
	AtLeast Relation = "at-least"
	Equal   Relation = "equal"
)

// Reasons for an inconclusive verdict that several tests use. Each completes "undecided, because …".
const (
	possibleViolationReason = "it looks violated, but more replicates are needed to rule out chance"
	tooFewReplicatesReason  = "there are too few replicates"
)

// getSymbol returns the mathematical symbol of r.
func (r Relation) getSymbol() string {
	return map[Relation]string{AtMost: "≤", AtLeast: "≥", Equal: "="}[r]
}

// getStatedName returns the name of the stated side of r in a sentence.
func (r Relation) getStatedName() string {
	return map[Relation]string{AtMost: "the stated upper bound", AtLeast: "the stated lower bound", Equal: "the stated value"}[r]
}

// computeViolationScore returns a sort key that increases as r comes closer to failing: excess for AtMost, −excess for
// AtLeast, and |excess| otherwise.
func (r Relation) computeViolationScore(excess float64) float64 {
	switch r {
	case AtMost:
		return excess
	case AtLeast:
		return -excess
	default:
		return math.Abs(excess)
	}
}

// allowedRange is the closed interval of the values that satisfy a statement.
type allowedRange struct{ low, high float64 }

// computeAllowedRange returns the values that satisfy the relation r to target, within the absolute tolerance.
func (r Relation) computeAllowedRange(target, tolerance float64) allowedRange {
	allowed := allowedRange{target - tolerance, target + tolerance}
	if r == AtMost {
		allowed.low = math.Inf(-1)
	}
	if r == AtLeast {
		allowed.high = math.Inf(1)
	}
	return allowed
}

func (a allowedRange) overlapsInterval(low, high float64) bool {
	return !(low > a.high || high < a.low)
}

// decideVerdict returns the verdict on a quantity whose confidence intervals computeInterval returns, with the reason if
// it is inconclusive.
//
// The verdict is Contradicted if the interval at the rejection level contains no allowed value. It is Consistent if
// the interval at the warning level contains only allowed values, or if it contains some and the half-width of the 95%
// interval is at most maxHalfWidth.
func decideVerdict(
	computeInterval func(alpha float64) (low, high float64), criteria criteria, allowed allowedRange, maxHalfWidth float64,
) (Verdict, string) {
	if !allowed.overlapsInterval(computeInterval(criteria.rejection)) {
		return Contradicted, ""
	}
	low, high := computeInterval(criteria.warning)
	displayLow, displayHigh := computeInterval(displayLevel)
	switch {
	case !allowed.overlapsInterval(low, high):
		return Inconclusive, possibleViolationReason
	case low >= allowed.low && high <= allowed.high, displayHigh-displayLow <= 2*maxHalfWidth:
		return Consistent, ""
	default:
		return Inconclusive, "the confidence interval is too wide"
	}
}
