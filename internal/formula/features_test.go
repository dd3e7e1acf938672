package formula

import "testing"

func TestNegationAppliesToTheComparison(t *testing.T) {
	for source, expected := range map[string]float64{
		"not n > 60": 1, "not n > 40": 0, "not n > 60 and n > 70": 0, "(not n > 60) + 1": 2,
		"not max(n, 70) > 60 ? 3 : 4": 4, "not not n > 40": 1, "min(not n > 60, 5)": 1,
	} {
		f, err := CompileExpression(source, "n")
		if err != nil || f.EvaluateAt(50) != expected {
			t.Errorf("%s at n = 50: error %v, expected the value %v", source, err, expected)
		}
	}
}

func TestCommentsAreRejected(t *testing.T) {
	for _, source := range []string{"n//2 + 1/n", "n /* 2 */"} {
		if _, err := CompileExpression(source, "n"); err == nil {
			t.Errorf("%s compiled, expected an error", source)
		}
	}
}
