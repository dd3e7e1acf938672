package claims

import (
	"fmt"
	"math"

	"github.com/eigenlab/eigenlab/experiments/mrgg/harmonics"
	"github.com/eigenlab/eigenlab/experiments/mrgg/model"
	"github.com/eigenlab/eigenlab/harness/claim"
)

// evaluateGegenbauer returns G_l(t), the standard (not normalised) Gegenbauer polynomial with parameter β = (d−2)/2. It
// uses the three-term recurrence of these polynomials, independently of package harmonics.
func evaluateGegenbauer(d, l int, t float64) float64 {
	beta := float64(d-2) / 2
	previous, current := 0.0, 1.0
	for k := 1.0; k <= float64(l); k++ {
		previous, current = current, (2*(k+beta-1)*t*current-(k+2*beta-2)*previous)/k
	}
	return current
}

// integrateWeighted returns ∫ f w_β over [−1, 1], where w_β(t) = (1−t²)^{β−1/2} is the paper's weight for dimension d,
// whose integral is 1/b_d.
func integrateWeighted(d int, f harmonics.Function) float64 {
	return harmonics.Coefficients(d, 0, f)[0] / harmonics.EvaluateWeight(d, 0)
}

// listAnalysisClaims returns the claims about harmonic analysis on the sphere.
func listAnalysisClaims() []claim.Claim {
	studyNames := []string{"mrgg-chain"}
	return []claim.Claim{
		{
			ID: "mrgg-lemma-5", Title: "Lemma 5", Kind: claim.Equality, Studies: studyNames,
			Statement: "For any x and a uniform X, E (W − W_{R})^{2}(x, X) = ‖W − W_{R}‖_{2}^{2}.",
			Test: func(t *claim.Trial) {
				cases := t.Study("mrgg-chain")
				t.TestEquality(cases, claim.Metric("remainder_mean"), squareQuantity(claim.Metric("remainder_l2")), 0)
			},
		},
		{
			ID: "mrgg-lemma-10", Title: "Lemma 10", Kind: claim.Identity, Studies: studyNames,
			Statement: "Σ_{i} W_{R}(X_{i}, X_{i})^{2}/n^{2} = (Σ_{l ≤ R} d_{l} p_{l})^{2}/n.",
			Remark:    "The left side is computed from an orthonormal basis of spherical harmonics.",
			Test: func(t *claim.Trial) {
				cases := t.Study("mrgg-chain")
				t.TestIdentity(cases, claim.Metric("diagonal_squares"), claim.Metric("diagonal_closed_form"), exactTolerance)
			},
		},
		{
			ID: "mrgg-equation-13", Title: "Equations (13) and (14)", Kind: claim.Identity,
			Statement: "With p_{l} = (c_{l} b_{d}/d_{l}) ∫ p G_{l} w_{β}, the envelope is Σ p_{l} c_{l} G_{l}.",
			Remark: "Computed for the sine envelope at t = 0.3, " +
				"with the standard Gegenbauer polynomials through degree 20.",
			Test: func(t *claim.Trial) {
				const (
					innerProduct = 0.3
					maxDegree    = 20
				)
				p := model.Sine().At
				for _, d := range []int{3, 4, 5} {
					var sum float64
					for l := range maxDegree + 1 {
						c := float64(2*l+d-2) / float64(d-2)
						integrand := func(t float64) float64 { return p(t) * evaluateGegenbauer(d, l, t) }
						integral := integrateWeighted(d, harmonics.Function{At: integrand})
						coefficient := c * harmonics.EvaluateWeight(d, 0) / harmonics.ComputeMultiplicity(d, l) * integral
						sum += coefficient * c * evaluateGegenbauer(d, l, innerProduct)
					}
					cases := claim.NewExactCase(fmt.Sprintf("d = %d", d))
					t.TestIdentity(cases, claim.NewConstant(sum), claim.NewConstant(p(innerProduct)), exactTolerance)
				}
			},
		},
		{
			ID: "mrgg-appendix-C", Title: "Appendix C, the normalisation", Kind: claim.Identity, Cause: claim.Misprint,
			Statement: "The Gegenbauer polynomials are orthonormal for the weight w_{β}.",
			Remark: "They are orthogonal. Equation (13), and G_{1} = 2βt in Section 3.2, " +
				"need the standard polynomials, which are not normalised. " +
				"The first form of equation (14) is right if its norm uses the weight b_{d} w_{β}, of mass 1.",
			Test: func(t *claim.Trial) {
				for _, d := range []int{3, 4} {
					integrand := func(t float64) float64 { return math.Pow(evaluateGegenbauer(d, 1, t), 2) }
					norm := integrateWeighted(d, harmonics.Function{At: integrand})
					cases := claim.NewExactCase(fmt.Sprintf("‖G_{1}‖^{2}, d = %d", d))
					t.TestIdentity(cases, claim.NewConstant(norm), claim.NewConstant(1), exactTolerance)
				}
			},
		},
	}
}
