package harmonics

import "math"

// Target is a known function p, tabulated on a quadrature rule for measuring the errors of its estimates.
type Target struct {
	QuadratureRule
	Values          []float64 // p at Nodes
	Coefficients    []float64 // p_l for l from 0 to the maxDegree of NewTarget
	TailSquaredNorm float64   // Σ d_l p_l² over l > maxDegree
	spectrum        Spectrum
}

// NewTarget tabulates f on a quadrature rule of degree ruleDegree in dimension d, and computes its coefficients up to
// maxDegree, which must not exceed ruleDegree.
func NewTarget(d, ruleDegree, maxDegree int, f Function) *Target {
	t := &Target{QuadratureRule: NewQuadratureRule(d, ruleDegree, f)}
	t.Values = TabulateFunction(f.At, t.Nodes)
	t.Coefficients = t.ComputeCoefficients(t.Values, maxDegree)
	t.TailSquaredNorm = max(t.ComputeSquaredDistance(t.Values, nil)-ComputeSquaredNorm(d, t.Coefficients), 0)
	t.spectrum = NewOperatorSpectrum(d, t.Coefficients)
	return t
}

// ComputeL2Distance returns √(E (p − g)²), the L2 distance between the target p and g under the rule's weight.
func (t *Target) ComputeL2Distance(g func(float64) float64) float64 {
	return math.Sqrt(t.ComputeSquaredDistance(t.Values, TabulateFunction(g, t.Nodes)))
}

// ComputeDelta2 returns δ₂ between the finite spectrum s and the full spectrum of the target. The target's eigenvalues
// of degree above maxDegree are paired with zeros. This is exact if the lower degrees have at least as many eigenvalues
// of each sign as s; otherwise it overestimates δ₂² by less than TailSquaredNorm.
func (t *Target) ComputeDelta2(s Spectrum) float64 {
	return math.Hypot(ComputeDelta2(t.spectrum, s), math.Sqrt(t.TailSquaredNorm))
}

// ComputeTruncatedDelta2 returns δ₂ between the spectra of g and of the target, both truncated at maxDegree, and the L2
// distance between the components of the two functions above maxDegree.
func (t *Target) ComputeTruncatedDelta2(g func(float64) float64) (delta2, remainder float64) {
	values := TabulateFunction(g, t.Nodes)
	coefficients := t.ComputeCoefficients(values, len(t.Coefficients)-1)
	delta2 = ComputeDelta2(t.spectrum, NewOperatorSpectrum(t.Dim, coefficients))
	for l, p := range t.Coefficients {
		coefficients[l] -= p
	}
	return delta2, math.Sqrt(max(t.ComputeSquaredDistance(t.Values, values)-ComputeSquaredNorm(t.Dim, coefficients), 0))
}
