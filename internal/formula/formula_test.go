package formula

import (
	"math"
	"strings"
	"testing"
)

func TestEvaluatedValues(t *testing.T) {
	for source, expected := range map[string]float64{
		"1/2 + x":                           0.75,
		"-x^2":                              -0.0625,
		"2^3^2 + 2**-1":                     512.5,
		"9999999999 * 9999999999":           9999999999.0 * 9999999999.0,
		"0.5 + 0.5*sin(pi*x*2)":             1,
		"x >= 0":                            1,
		"(x > 0.3) * 5 + (0 < x < 1)":       1,
		"x < 0 ? 1 : x < 0.3 ? 2 : 3":       2,
		"x > 0 and not (y > 9) or x < 0":    1,
		"min(3, y, 5) + max(x, 0) + log(e)": 3.25,
		"pow(y, 3) + sign(-x) + ceil(x)":    8,
		"1e-1 + .5":                         0.6,
	} {
		f, err := CompileExpression(source, "x", "y")
		if err != nil {
			t.Errorf("%s: %v", source, err)
		} else if actual := f.EvaluateAt(0.25, 2); math.Abs(actual-expected) > 1e-15*math.Abs(expected) {
			t.Errorf("%s = %v, expected %v", source, actual, expected)
		}
	}
}

func TestInvalidFormulasReturnErrors(t *testing.T) {
	for source, expected := range map[string]string{
		" ":                                    "empty",
		"2x":                                   "syntax error",
		"(1 + x":                               "syntax error",
		"t + 1":                                `unknown name "t": the valid names are x, pi, e`,
		"ln(x)":                                `unknown function "ln"`,
		"sin(x, 1)":                            "requires 1 argument, but has 2",
		"max(x)":                               "requires at least 2 arguments, but has 1",
		"x == 0":                               "unsupported operator",
		"1..1000000000":                        "unsupported operator",
		"map(1..9, #)":                         "unknown function",
		`"text"`:                               "not an arithmetic expression",
		strings.Repeat("(", MaxSourceLength+1): "exceeds the limit of 1000",
		strings.Repeat("(", MaxSourceLength):   "syntax error",
	} {
		if _, err := CompileExpression(source, "x"); err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("%.20s: error is %v, expected one that contains %q", source, err, expected)
		}
	}
}

func TestFindBreakpoints(t *testing.T) {
	for source, expected := range map[string][]float64{
		"sin(x)":                         nil,
		"x >= 0.3":                       {0.3},
		"abs(x) + max(x, 0)":             {0},
		"min(x^2, 0.25)":                 {-0.5, 0.5},
		"x > 0.1 and x < 0.1000001":      {0.1, 0.1000001},
		"floor(1.5*x)":                   {-2.0 / 3, 0, 2.0 / 3},
		"x > 0 ? floor(2*sqrt(x))/2 : 0": {0, 0.25},
	} {
		f, err := CompileExpression(source, "x")
		if err != nil {
			t.Fatal(err)
		}
		actual, err := f.FindBreakpoints()
		if err != nil || len(actual) != len(expected) {
			t.Fatalf("%s: breakpoints are %v (error %v), expected %v", source, actual, err, expected)
		}
		for i := range actual {
			if math.Abs(actual[i]-expected[i]) > 1e-15 {
				t.Errorf("%s: breakpoints are %v, expected %v", source, actual, expected)
			}
		}
	}
	f, _ := CompileExpression("floor(1e9*x)", "x")
	if _, err := f.FindBreakpoints(); err == nil {
		t.Error("floor(1e9*x): expected an error for exceeding MaxBreakpointCount")
	}
}

func FuzzCompile(f *testing.F) {
	f.Add("x < 0 ? abs(x)^2 : min(1, -x, 3)")
	f.Fuzz(func(_ *testing.T, source string) {
		if compiled, err := CompileExpression(source, "x"); err == nil {
			compiled.EvaluateUnivariate(0.5)
		}
	})
}
