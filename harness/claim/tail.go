package claim

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/eigenlab/eigenlab/harness/chart"
	"github.com/eigenlab/eigenlab/harness/summary"
	"github.com/eigenlab/eigenlab/internal/humanize"
	"github.com/eigenlab/eigenlab/internal/infer"
)

// minTailReplicates is the minimum number of replicates for a consistent check whose confidence interval extends above
// the bound. It estimates a probability to within about 0.1.
const minTailReplicates = 30

// TestTail tests Pr(event) ≤ bound in each case, with exact binomial (Clopper–Pearson) intervals. The event is an
// indicator with the values 1 and 0; see [Quantity.IsGreaterThan]. If bound is too small for the replicates to
// confirm, the check is consistent provided that the observed frequency is not significantly above it. A case whose
// bound is at least 1 is not counted.
func (t *Trial) TestTail(c Cases, event, bound Quantity) {
	t.testTail(c, event, bound, func(_ *summary.Group, probability, frequency float64) (string, float64) {
		return "The event" + strings.TrimSuffix(" of "+c.axisLabel, " of ") + " occurs", computeRelativeExcess(frequency, probability)
	})
}

// TestExceedance is [Trial.TestTail] for the event statistic > threshold. Its evidence also says how near the statistic
// comes to the threshold.
func (t *Trial) TestExceedance(c Cases, statistic, threshold, bound Quantity) {
	t.testThreshold(c, statistic, AtMost, threshold, bound)
}

// testThreshold tests that the probability that statistic violates its relation to threshold is at most bound.
func (t *Trial) testThreshold(c Cases, statistic Quantity, relation Relation, threshold, bound Quantity) {
	event, verb, extremeName, findExtreme := statistic.IsGreaterThan(threshold), "exceeds", "maximum", findMax
	if relation == AtLeast {
		event, verb, extremeName, findExtreme = threshold.IsGreaterThan(statistic), "is below", "minimum", findMin
	}
	excesses := CombineQuantities(func(x ...float64) float64 {
		return relation.computeViolationScore(computeRelativeExcess(x[0], x[1]))
	}, statistic, threshold)
	t.testTail(c, event, bound, func(g *summary.Group, probability, _ float64) (string, float64) {
		clause := fmt.Sprintf("The value of %s, whose %s is %s, %s its threshold of %s", c.getSubject(), extremeName,
			formatNumber(findExtreme(statistic(g))), verb, formatNumber(threshold.estimateMean(g).Value))
		// The statement fails if the 1 − probability quantile of the excess is positive.
		sorted := slices.DeleteFunc(excesses(g), math.IsNaN)
		slices.Sort(sorted)
		rank := int((1 - min(max(probability, 0), 1)) * float64(len(sorted)))
		return clause, sorted[min(rank, len(sorted)-1)]
	})
}

// testTail adds the checks of [Trial.TestTail]. describeEvent returns the start of the sentence about a group, and its
// violation score, given the stated probability and the observed frequency.
func (t *Trial) testTail(c Cases, event, bound Quantity, describeEvent func(g *summary.Group, probability, frequency float64) (string, float64)) {
	isNontrivial := func(g *summary.Group) bool { return !(bound.estimateMean(g).Value >= 1) }
	c = t.filterApplicableCases(c.requireImplicitly("a stated probability below 1", isNontrivial), event, bound)
	columns := []string{"replicates", "events", "95% interval", "stated ≤"}
	t.addCheckPerCase(c, columns, func(g *summary.Group) evaluator {
		frequency := infer.EstimateMean(event(g))
		count := frequency.ReplicateCount
		if count == 0 {
			return newFixedEvaluator(checkResult{verdict: Inconclusive, reason: c.checkSampleSize(g, 0), violationScore: math.Inf(-1)})
		}
		eventCount := int(math.Round(frequency.Value * float64(count)))
		probability := bound.estimateMean(g).Value
		clause, score := describeEvent(g, probability, frequency.Value)
		interval := chart.FormatInterval(infer.ComputeProportionInterval(eventCount, count, displayLevel))
		return func(criteria criteria) checkResult {
			stated := probability / criteria.tightening
			f := checkResult{
				verdict: Inconclusive,
				reason:  c.checkSampleSize(g, count),
				cells:   []string{strconv.Itoa(count), strconv.Itoa(eventCount), interval, formatNumber(stated)},
				sentence: fmt.Sprintf("%s in %d of %s, and the stated probability of that is at most %s",
					clause, eventCount, humanize.FormatCount(count, "replicate"), formatNumber(stated)),
				violationScore: score,
			}
			rejectionLow, _ := infer.ComputeProportionInterval(eventCount, count, criteria.rejection)
			low, high := infer.ComputeProportionInterval(eventCount, count, criteria.warning)
			switch {
			case f.reason != "":
			case rejectionLow > stated:
				f.verdict = Contradicted
			case low > stated:
				f.reason = possibleViolationReason
			case high > stated && count < minTailReplicates:
				f.reason = tooFewReplicatesReason
			default:
				f.verdict = Consistent
			}
			return f
		}
	})
	t.plotWithBound(c, event, bound)
}
