package main

import (
	"math"

	"github.com/eigenlab/eigenlab/harness"
	"github.com/eigenlab/eigenlab/harness/claim"
)

func newTailClaim() claim.Claim {
	bound := claim.NewFormula(func(cell harness.Params) float64 {
		t := cell.Float("t")
		return math.Exp(-2 * cell.Float("n") * t * t)
	})
	return claim.Claim{
		ID:        "hoeffding-inequality",
		Title:     "Hoeffding's inequality",
		Statement: "The mean of n independent variables in [0, 1] exceeds its expectation by t with probability at most exp(−2nt^{2}).",
		Kind:      claim.Tail,
		Studies:   []string{"hoeffding-tail"},
		Figures:   []string{"hoeffding-1"},
		Test: func(t *claim.Trial) {
			t.TestTail(t.Study("hoeffding-tail").Along("n"), claim.Metric("exceeds"), bound)
		},
	}
}
