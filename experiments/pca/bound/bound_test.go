package bound_test

import (
	"fmt"
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/eigenlab/eigenlab/experiments/pca"
	"github.com/eigenlab/eigenlab/experiments/pca/bound"
	"github.com/eigenlab/eigenlab/experiments/pca/internal/reference"
)

// buildEigenvalues returns the eigenvalues of a reference spectrum. A spiked spectrum has d spikes.
func buildEigenvalues(s reference.Spectrum, d int) []float64 {
	switch s.Kind {
	case "spiked":
		return pca.Spiked(s.P, d, s.X, s.Kappa)
	case "exponential":
		return pca.NewExponentialSpectrum(s.P, s.Alpha)
	case "polynomial":
		return pca.NewPolynomialSpectrum(s.P, s.Alpha)
	case "isotropic":
		return pca.NewIsotropicSpectrum(s.P)
	}
	return s.Lambda
}

// assertMatchesReference compares actual, which is a number, a slice of numbers or a slice of tail bounds, with the
// decoded JSON value expected. A JSON null represents +∞. Side conditions are evaluated at the sample size n.
func assertMatchesReference(t *testing.T, name string, n float64, actual, expected any) {
	t.Helper()
	switch actual := actual.(type) {
	case float64:
		value, finite := expected.(float64)
		if !finite {
			value = math.Inf(1)
		}
		reference.AssertClose(t, name, actual, value)
	case []float64:
		for i, value := range expected.([]any) {
			assertMatchesReference(t, fmt.Sprint(name, " ", i), n, actual[i], value)
		}
	case []bound.TailBound:
		list := expected.([]any)
		assertMatchesReference(t, name, n, actual[0].Probability, list[0])
		for i, tail := range actual {
			if isSatisfied := tail.MinSampleSize <= n; isSatisfied != list[1+i] {
				t.Errorf("%s: side condition %d is %v, expected %v", name, i, isSatisfied, list[1+i])
			}
		}
	default:
		t.Errorf("%s is not computed", name)
	}
}

func TestBoundsMatchTheReference(t *testing.T) {
	var file struct {
		Bounds struct {
			Cases []struct {
				Name       string
				Spectrum   reference.Spectrum
				N, Mu      float64
				D          int
				S          int            `json:"r_and_s"`
				LimitMean  float64        `json:"limit_mean"`
				Global     any            `json:"prop2.2_global"`
				Local      any            `json:"prop2.2_local"`
				Condition  []any          `json:"cond2.11_left_by_s"`
				LargestS   int            `json:"largest_s_at_C3_7"`
				Dimension  bool           `json:"dimension_condition_at_C3_7"`
				Explicit   map[string]any `json:"at_C3_7"`
				Unit       map[string]any `json:"unit_constants"`
				TailBounds map[string]any `json:"tails_at_C3_7"`
			}
		}
	}
	reference.LoadValues(t, &file)
	for _, c := range file.Bounds.Cases {
		p := bound.Problem{Lambda: buildEigenvalues(c.Spectrum, c.D), N: c.N, D: c.D}
		assertAllMatch := func(actual, expected map[string]any) {
			for name, value := range expected {
				assertMatchesReference(t, c.Name+", "+name, c.N, actual[name], value)
			}
		}
		global, local := p.Proposition22(1)
		assertAllMatch(map[string]any{"global": global, "local": local, "limit": floats.Sum(p.LimitWeights())},
			map[string]any{"global": c.Global, "local": c.Local, "limit": c.LimitMean})
		for i, expected := range c.Condition {
			assertMatchesReference(t, c.Name+", (2.11)", c.N, p.Condition211(i+1, 1.0/16), expected)
		}
		if p.FindMaxAdmissibleIndex(bound.C3) != c.LargestS || (p.EvaluateDimensionCondition(bound.C3) <= c.N) != c.Dimension {
			t.Errorf("%s: the side conditions differ from the reference values", c.Name)
		}
		evaluateExpectationBounds := func(k, k29 bound.Constants) map[string]any {
			s := max(c.S, 1)
			high := p.EvaluateTheorem26High(c.Mu, k)
			low27, high27 := p.EvaluateCorollary27(k)
			return map[string]any{
				"prop2.4": p.EvaluateProposition24(1), "thm2.6_low_by_r": p.EvaluateTheorem26Low(c.Mu, k),
				"thm2.6_best":       p.EvaluateTheorem26(c.Mu, k),
				"thm2.6_high_l_d+1": high[0], "thm2.6_high_l_d+3": high[2], "thm2.6_high_l_p+1": high[len(high)-1],
				"cor2.7_low": low27, "cor2.7_high": high27, "cor2.8_local": p.EvaluateCorollary28Local(k),
				"cor2.8_global": p.EvaluateCorollary28Global(1),
				"thm2.9":        p.EvaluateTheorem29(s, s, k29), "cor2.11": p.EvaluateCorollary211(s, 1),
				"cor2.10_local":  p.EvaluateCorollary210Local(1),
				"cor2.10_global": p.EvaluateCorollary210Global(c.LargestS, 1),
				"2.16":           p.EvaluateSpikedBound216(bound.Constants{C: 1, C3: k.C3}),
			}
		}
		assertAllMatch(evaluateExpectationBounds(bound.NewTheorem26Constants(bound.C3),
			bound.NewTheorem29Constants(bound.C3)), c.Explicit)
		assertAllMatch(evaluateExpectationBounds(bound.Constants{C: 1}, bound.Constants{C: 1}), c.Unit)
		x := p.ComputeGap(c.D) / 2
		upper, lower := p.EvaluateCorollary214(0.1, 0.01, bound.C3)
		assertAllMatch(map[string]any{
			"x": x, "3.19": []bound.TailBound{p.EvaluateInequality319(0.5)},
			"lemma3.6": []bound.TailBound{p.EvaluateLemma36(bound.C3)},
			"thm3.7":   []bound.TailBound{p.EvaluateTheorem37(x, bound.C3)},
			"thm3.10":  []bound.TailBound{p.EvaluateTheorem310(x, bound.C3)},
			"cor3.9":   []bound.TailBound{p.EvaluateCorollary39(c.D, bound.C3)},
			"cor3.11":  []bound.TailBound{p.EvaluateCorollary311(c.D+1, bound.C3)},
			"cor2.14":  []bound.TailBound{upper, lower},
		}, c.TailBounds)
	}
}
