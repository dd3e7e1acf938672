package claim

import (
	"cmp"
	"fmt"
	"math"

	"github.com/eigenlab/eigenlab/harness/chart"
	"github.com/eigenlab/eigenlab/harness/summary"
	"github.com/eigenlab/eigenlab/internal/humanize"
	"github.com/eigenlab/eigenlab/internal/infer"
)

const (
	// roundingTolerance is a relative tolerance, so that a bound that is attained exactly holds despite rounding.
	roundingTolerance = 1e-9
	// maxRelativeHalfWidth is the precision required of a confidence interval that contains the stated value: it
	// supports the statement only if the half-width of the 95% interval is at most this fraction of the stated value.
	maxRelativeHalfWidth = 0.25
	// displayLevel is the significance level of the 95% confidence intervals in tables and figures.
	displayLevel = 0.05
)

// TestBound tests 𝔼 left ≤ 𝔼 right in each case, on the paired differences left − right of the replicates.
func (t *Trial) TestBound(c Cases, left, right Quantity) {
	t.testExpectation(c, left, AtMost, right, 0)
}

// TestLowerBound tests 𝔼 left ≥ 𝔼 right in each case, on paired differences as in [Trial.TestBound].
func (t *Trial) TestLowerBound(c Cases, left, right Quantity) {
	t.testExpectation(c, left, AtLeast, right, 0)
}

// TestEquality tests 𝔼 left = 𝔼 right in each case. The tolerance allows for rounding or a known bias. It is relative
// to |𝔼 right|, or absolute if 𝔼 right is 0 or infinite.
func (t *Trial) TestEquality(c Cases, left, right Quantity, tolerance float64) {
	t.testExpectation(c, left, Equal, right, tolerance)
}

// testExpectation adds, for each case, a check that 𝔼 left and 𝔼 right satisfy relation. The tolerance is as in
// [Trial.TestEquality].
func (t *Trial) testExpectation(c Cases, left Quantity, relation Relation, right Quantity, tolerance float64) {
	c = t.filterApplicableCases(c.requireFiniteBound(relation, right), left, right)
	columns := []string{"replicates", "mean", "95% interval", "stated " + relation.getSymbol(), "mean/stated"}
	t.addCheckPerCase(c, columns, func(g *summary.Group) evaluator {
		measured := left.computeSample(g)
		right := right.cacheValues(g)
		return func(criteria criteria) checkResult {
			m := newMeanComparison(g, measured, left, relation.tightenQuantity(right, criteria.tightening))
			digits := chart.CountSignificantDigits(measured.Value, measured.SE)
			uncertainty := m.tested.SE / max(math.Abs(measured.Value), math.Abs(m.stated), math.SmallestNonzeroFloat64)
			f := checkResult{
				verdict: Inconclusive,
				reason:  c.checkSampleSize(g, m.tested.ReplicateCount),
				cells: []string{
					formatReplicateCount(measured.Estimate), chart.FormatNumber(measured.Value, digits),
					chart.FormatInterval(computeSampleInterval(measured, displayLevel)),
					chart.FormatNumber(m.stated, digits), formatNumber(computeRatio(measured.Value, m.stated)),
				},
				sentence: fmt.Sprintf("The mean of %s is %s%s, and %s is %s", c.getSubject(), formatEstimate(measured.Estimate),
					formatErrorSuffix(measured.Estimate), cmp.Or(c.statedName, relation.getStatedName()), chart.FormatNumber(m.stated, digits)),
				violationScore: relation.computeViolationScore(computeRelativeExcess(measured.Value, m.stated)) - uncertainty,
			}
			if f.reason == "" {
				f.verdict, f.reason = m.decideVerdict(criteria, relation, tolerance, c.isIndicator)
			}
			return f
		}
	})
	t.plotWithBound(c, left, right)
}

// meanComparison compares the mean of a sample with a target.
type meanComparison struct {
	stated float64 // the mean of the stated side
	// If the stated side is a constant, tested is the measured side and target is that constant. Otherwise tested
	// contains the paired differences, and target is 0.
	tested infer.Sample
	target float64
}

// newMeanComparison returns the comparison of left with right in g. measured is the sample of left.
func newMeanComparison(g *summary.Group, measured infer.Sample, left, right Quantity) meanComparison {
	stated := right.estimateMean(g)
	if stated.SE == 0 {
		return meanComparison{stated: stated.Value, tested: measured, target: stated.Value}
	}
	return meanComparison{stated: stated.Value, tested: left.SubtractQuantity(right).computeSample(g)}
}

// decideVerdict returns the verdict on m, with the reason if it is inconclusive. The tolerance is as in
// [Trial.TestEquality]. isIndicator is true if the measured side is known to have only the values 0 and 1.
func (m meanComparison) decideVerdict(criteria criteria, relation Relation, tolerance float64, isIndicator bool) (Verdict, string) {
	absoluteTolerance := (tolerance + roundingTolerance) * math.Abs(m.stated)
	maxHalfWidth := maxRelativeHalfWidth * math.Abs(m.stated)
	if m.stated == 0 || math.IsInf(m.stated, 0) {
		// The stated value provides no scale, so the standard deviation of the sample is used.
		absoluteTolerance = tolerance
		maxHalfWidth = max(tolerance, 2*maxRelativeHalfWidth*m.tested.SE*math.Sqrt(float64(m.tested.ReplicateCount)))
	}
	allowed := relation.computeAllowedRange(m.target, absoluteTolerance)
	computeInterval := func(alpha float64) (low, high float64) { return computeSampleInterval(m.tested, alpha) }
	verdict, reason := decideVerdict(computeInterval, criteria, allowed, maxHalfWidth)
	if !m.tested.IsConstant() || isExact(m.tested.Estimate) {
		return verdict, reason
	}
	const constantReason = "every replicate has the same value, which does not exclude a rare different one"
	value := m.tested.Value
	mayBeIndicator := value == 0 || value == 1
	switch {
	case verdict == Contradicted && (value != 0 || isIndicator): // zeros alone do not show how large a rare value may be
		return Contradicted, ""
	case !allowed.overlapsInterval(value, value):
		return Inconclusive, constantReason
	case math.Abs(value-m.target) <= absoluteTolerance && (!mayBeIndicator || m.tested.ReplicateCount >= minTailReplicates):
		return Consistent, ""
	case verdict == Inconclusive:
		return Inconclusive, constantReason
	}
	return verdict, reason
}

// computeSampleInterval returns the confidence interval of the mean of s, which is a point if s has no sampling error.
func computeSampleInterval(s infer.Sample, alpha float64) (low, high float64) {
	if isExact(s.Estimate) {
		return s.Value, s.Value
	}
	return s.ComputeInterval(alpha)
}

// formatErrorSuffix explains the number after the ± of [formatEstimate].
func formatErrorSuffix(e infer.Estimate) string {
	switch {
	case isExact(e):
		return ""
	case e.SE > 0:
		return " (standard error, " + humanize.FormatCount(e.ReplicateCount, "replicate") + ")"
	default:
		return " (" + humanize.FormatCount(e.ReplicateCount, "replicate") + ")"
	}
}
