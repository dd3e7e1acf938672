package claim

import (
	"fmt"
	"math"

	"github.com/eigenlab/eigenlab/harness/chart"
)

// TestPublishedValue tests |computed − stated| ≤ tolerance, where stated is a number printed in a paper and computed
// has no sampling error. The tolerance should be half a unit of the last printed digit, or 0 for a count.
func (t *Trial) TestPublishedValue(name string, stated, computed, tolerance float64) {
	t.addExactCheck(name, []string{"stated", "computed", "tolerance"}, func(criteria criteria) checkResult {
		stated := Equal.tightenValue(stated, criteria.tightening)
		f := checkResult{
			verdict: Consistent,
			cells:   []string{chart.FormatNumber(stated, 8), chart.FormatNumber(computed, 8), formatNumber(tolerance)},
			sentence: fmt.Sprintf("For %s the paper has %s, and the computed value is %s",
				name, chart.FormatNumber(stated, 7), chart.FormatNumber(computed, 7)),
			violationScore: math.Abs(computeRelativeExcess(computed, stated)),
		}
		if math.IsNaN(computed) {
			f.verdict = Inconclusive
			f.reason = "the value could not be computed"
			f.sentence = ""
		} else if math.Abs(computed-stated) > tolerance {
			f.verdict = Contradicted
		}
		return f
	})
}

// RecordFact adds a check, called name, that the caller has decided by an exact computation. It is consistent if holds
// is true, and contradicted otherwise. The sentence describes the result, without a final full stop.
func (t *Trial) RecordFact(name string, holds bool, sentence string) {
	f := checkResult{verdict: Contradicted, cells: []string{sentence}, sentence: sentence}
	if holds {
		f.verdict = Consistent
	}
	t.addExactCheck(name, []string{"finding"}, newFixedEvaluator(f))
}
