package model

import (
	"testing"

	"github.com/eigenlab/eigenlab/harness"
)

func TestOnlyAffectedFormulasAreRevised(t *testing.T) {
	for source, expected := range map[harness.Value]int{
		"0.5 + 0.5*sin(pi*t/2)": 0, "log(n)/n": 0, "not t > 0.5": 1, "exp(-1e6*(r-0.3)^2)": 1,
	} {
		if actual := getFormulaRevision(source); actual != expected {
			t.Errorf("%s: revision %d, expected %d", source, actual, expected)
		}
	}
}
