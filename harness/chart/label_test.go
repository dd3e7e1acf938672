package chart_test

import (
	"math"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/eigenlab/eigenlab/harness/chart"
)

func TestFormatting(t *testing.T) {
	for _, c := range [][2]string{
		{chart.FormatNumber(0.012345, 3), "0.0123"},
		{chart.FormatNumber(-4.5, 3), "−4.5"},
		{chart.FormatNumber(1500, 2), "1500"},
		{chart.FormatNumber(9.9996e-8, 3), "10^{−7}"},
		{chart.FormatNumber(-1.25e7, 3), "−1.25×10^{7}"},
		{chart.FormatNumber(math.NaN(), 3), "–"},
		{chart.FormatNumber(math.Inf(-1), 3), "−∞"},
		{chart.FormatEstimate(0.0182, 0.000351), "0.01820 ± 0.00035"},
		{chart.FormatEstimate(-3.214e-13, 1.1e-15), "(−3.214 ± 0.011)×10^{−13}"},
		{chart.FormatEstimate(2.5, math.NaN()), "2.5"},
		{chart.FormatInterval(6.2171, 6.2269), "[6.217, 6.227]"},
		{chart.FormatPlainText("δ_{2}^{2} of λ_{d+1}, n^{−1/2}, 10^{−3}"), "δ₂² of λ_(d+1), n^(−1/2), 10⁻³"},
		{chart.FormatPlainText("10⁻³ κ₀"), "10⁻³ κ₀"},
		{chart.FormatPlainText("t^2 my_method a_{open {t ≥ 0} x^{}"), "t^2 my_method a_{open {t ≥ 0} x^{}"},
	} {
		if c[0] != c[1] {
			t.Errorf("actual %q, expected %q", c[0], c[1])
		}
	}
}

func TestMarkupRoundTrip(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		label := rapid.StringOf(rapid.SampledFrom([]rune("ab^_{}{}λ "))).Draw(t, "label")
		copyText := func(text string) string { return text }
		rendered := chart.RenderMarkup(label, copyText, func(inner string, isSuperscript bool) string {
			return map[bool]string{true: "^{", false: "_{"}[isSuperscript] + inner + "}"
		})
		if rendered != label {
			t.Fatalf("%q is rendered as %q", label, rendered)
		}
	})
	if deep := strings.Repeat("a^{", 1e5) + strings.Repeat("}", 1e5); len(chart.FormatPlainText(deep)) < len(deep)/2 {
		t.Error("deep nesting loses text")
	}
}
