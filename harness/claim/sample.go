package claim

import (
	"fmt"
	"math"
	"strconv"

	"github.com/eigenlab/eigenlab/harness/chart"
	"github.com/eigenlab/eigenlab/harness/summary"
	"github.com/eigenlab/eigenlab/internal/humanize"
)

// TestIdentity tests |left − right| ≤ tolerance·max(|left|, |right|) on every replicate. Where right is 0, as when
// left is a recorded error, the tolerance is absolute.
func (t *Trial) TestIdentity(c Cases, left, right Quantity, tolerance float64) {
	t.testEverySample(c, left, Equal, right, tolerance)
}

// TestInequality tests left ≤ right on every replicate. The tolerance allows for rounding, as in [Trial.TestIdentity].
func (t *Trial) TestInequality(c Cases, left, right Quantity, tolerance float64) {
	t.testEverySample(c, left, AtMost, right, tolerance)
}

// testEverySample adds, for each case, a check that left and right satisfy relation on every replicate. One violation is
// a counterexample, and contradicts the check at any sample size.
func (t *Trial) testEverySample(c Cases, left Quantity, relation Relation, right Quantity, tolerance float64) {
	c = t.filterApplicableCases(c.requireFiniteBound(relation, right), left, right)
	columns := []string{"samples", "violations", "closest left/right"}
	if relation == Equal {
		columns[2] = "largest error"
	}
	t.addCheckPerCase(c, columns, func(g *summary.Group) evaluator {
		left, right := left.cacheValues(g), right.cacheValues(g)
		return func(criteria criteria) checkResult {
			s := compareSamples(left(g), relation, relation.tightenQuantity(right, criteria.tightening)(g), tolerance)
			f := checkResult{
				verdict:        Consistent,
				cells:          []string{strconv.Itoa(s.count), strconv.Itoa(s.violationCount), chart.FormatNumber(computeRatio(s.left, s.right), 4)},
				sentence:       s.formatSentence(relation, tolerance),
				violationScore: s.excess,
			}
			if relation == Equal {
				f.cells[2] = chart.FormatNumber(s.excess, 2)
			}
			if s.violationCount > 0 {
				f.verdict = Contradicted
				return f
			}
			f.reason = c.checkSampleSize(g, s.count)
			if f.reason != "" {
				f.verdict = Inconclusive
			}
			return f
		}
	})
}

// sampleComparison is the comparison of two sides on the replicates that have both.
type sampleComparison struct {
	count, violationCount int
	// left and right are the sides on the replicate with the largest violation score, which is excess.
	left, right, excess float64
}

func compareSamples(left []float64, relation Relation, right []float64, tolerance float64) sampleComparison {
	s := sampleComparison{left: math.NaN(), right: math.NaN(), excess: math.NaN()}
	if len(left) == 0 || len(right) == 0 {
		return s
	}
	for i := range max(len(left), len(right)) {
		x, y := getBroadcastValue(left, i), getBroadcastValue(right, i)
		if math.IsNaN(x) || math.IsNaN(y) {
			continue
		}
		excess := relation.computeViolationScore(computeRelativeExcess(x, y))
		s.count++
		if excess > tolerance {
			s.violationCount++
		}
		if s.count == 1 || excess > s.excess {
			s.left, s.right, s.excess = x, y, excess
		}
	}
	return s
}

func (s sampleComparison) formatSentence(relation Relation, tolerance float64) string {
	const sideDigits = 6
	samples := humanize.FormatCount(s.count, "sample")
	sides := fmt.Sprintf("the left side is %s, and the right side is %s", chart.FormatNumber(s.left, sideDigits), chart.FormatNumber(s.right, sideDigits))
	if s.right == 1 && relation != Equal { // the left side is often recorded as a ratio to the right side
		sides = "the ratio of the left side to the right side is " + chart.FormatNumber(s.left, sideDigits)
	}
	switch {
	case s.count == 1:
		return "Here " + sides
	case s.violationCount > 0:
		return fmt.Sprintf("It is violated on %d of %s; on the worst, %s", s.violationCount, samples, sides)
	case relation == Equal:
		return fmt.Sprintf("The largest error in %s is %s, and the tolerance is %s", samples, chart.FormatNumber(s.excess, 2), formatNumber(tolerance))
	default:
		return fmt.Sprintf("On the closest of %s, %s", samples, sides)
	}
}

// computeRelativeExcess returns (left − right)/max(|left|, |right|). It returns 0 if the sides are equal, left if
// right is 0, and ±1 if a side is infinite.
func computeRelativeExcess(left, right float64) float64 {
	switch {
	case left == right:
		return 0
	case right == 0:
		return left
	case math.IsInf(left, 0) || math.IsInf(right, 0):
		return math.Copysign(1, left-right)
	}
	return (left - right) / max(math.Abs(left), math.Abs(right))
}

// computeRatio returns left/right, which measures the tightness of left ≤ right, or NaN if right ≤ 0.
func computeRatio(left, right float64) float64 {
	if right <= 0 {
		return math.NaN()
	}
	return left / right
}

// findMax returns the maximum of the values that are not NaN, or NaN if there are none.
func findMax(values []float64) float64 {
	maximum := math.NaN()
	for _, x := range values {
		if x > maximum || math.IsNaN(maximum) {
			maximum = x
		}
	}
	return maximum
}

// findMin returns the minimum of the values that are not NaN, or NaN if there are none.
func findMin(values []float64) float64 {
	minimum := math.NaN()
	for _, x := range values {
		if x < minimum || math.IsNaN(minimum) {
			minimum = x
		}
	}
	return minimum
}
