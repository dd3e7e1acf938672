package claim_test

import (
	"fmt"

	"github.com/eigenlab/eigenlab/harness/claim"
	"github.com/eigenlab/eigenlab/harness/summary"
)

// The study has the metric y = z²/n, for a standard normal z.
func ExampleJudge() {
	newRateClaim := func(id string, exponent float64) claim.Claim {
		return claim.Claim{
			ID: id, Kind: claim.Rate, Studies: []string{"noise"},
			Test: func(t *claim.Trial) {
				t.Rate(t.Study("noise").Along("n"), claim.Metric("y"), claim.Order{Exponent: exponent})
			},
		}
	}
	studies := map[string]*summary.Results{"noise": newStudy(1, 1000, 10, 100, 1000)}
	for _, result := range claim.Judge([]claim.Claim{newRateClaim("true", -1), newRateClaim("too-fast", -1.5)}, studies, 1) {
		fmt.Println(result.ID, result.Verdict)
	}
	// Output:
	// true consistent
	// too-fast contradicted
}
