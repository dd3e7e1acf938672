package harnesstest

import (
	"runtime"
	"slices"
	"testing"

	"github.com/eigenlab/eigenlab/harness/claim"
	"github.com/eigenlab/eigenlab/harness/summary"
)

// OmitSearches returns claims without their searches, for results that [RunConfig] has computed.
func OmitSearches(claims []claim.Claim) []claim.Claim {
	claims = slices.Clone(claims)
	for i := range claims {
		claims[i].Search = nil
	}
	return claims
}

// CheckSlack is a mutation test of claims on studies. Each consistent claim with a finite slack must be contradicted when it
// is tightened by twice its slack, and must not be when it is tightened by 0.99 times its slack. One
// without a slack must survive a factor of 10⁶. It returns the number of claims with a finite slack.
func CheckSlack(t *testing.T, claims []claim.Claim, studies map[string]*summary.Results) int {
	t.Helper()
	const largeFactor, roundingMargin = 1e6, 0.99
	results := claim.Judge(claims, studies, runtime.GOMAXPROCS(0))
	beyondSlack, withinSlack := slices.Clone(claims), slices.Clone(claims)
	finiteCount := 0
	for i, r := range results {
		beyondSlack[i] = claims[i].TightenBy(largeFactor)
		if r.Slack.IsFinite() {
			finiteCount++
			beyondSlack[i] = claims[i].TightenBy(2 * float64(r.Slack))
			withinSlack[i] = claims[i].TightenBy(max(roundingMargin*float64(r.Slack), 1))
		}
	}
	beyondResults := claim.Judge(beyondSlack, studies, runtime.GOMAXPROCS(0))
	withinResults := claim.Judge(withinSlack, studies, runtime.GOMAXPROCS(0))
	for i, r := range results {
		if r.Verdict != claim.Consistent {
			continue
		}
		if isContradicted := beyondResults[i].Verdict == claim.Contradicted; isContradicted != r.Slack.IsFinite() {
			t.Errorf("%s has the slack %v, and is %s beyond it", r.ID, r.Slack, beyondResults[i].Verdict)
		}
		if withinResults[i].Verdict == claim.Contradicted {
			t.Errorf("%s has the slack %v, but a smaller factor contradicts it", r.ID, r.Slack)
		}
	}
	return finiteCount
}
