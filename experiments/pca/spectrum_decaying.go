package pca

import (
	"math"

	"gonum.org/v1/gonum/mathext"

	"github.com/eigenlab/eigenlab/harness"
)

// NewExponentialSpectrum returns λ_j = exp(−α·j) for j = 1, …, p: the spectrum of eq. (2.12), truncated at p.
func NewExponentialSpectrum(p int, alpha float64) []float64 {
	return tabulateEigenvalues(p, func(j float64) float64 { return math.Exp(-alpha * j) })
}

// NewPolynomialSpectrum returns λ_j = j^−α for j = 1, …, p: the spectrum of eq. (2.13), truncated at p.
func NewPolynomialSpectrum(p int, alpha float64) []float64 {
	return tabulateEigenvalues(p, func(j float64) float64 { return math.Pow(j, -alpha) })
}

// EstimateTruncatedRisk returns d·Σ_{j>p} λ_j/n. To first order, this is the amount by which truncating the spectrum of
// cell at p reduces the expected excess risk. It is +∞ for polynomial decay with α ≤ 1, and 0 for the kinds of spectrum
// that are not truncated.
func EstimateTruncatedRisk(cell harness.Params) float64 {
	alpha := cell.Float("spectrum.alpha")
	firstOmittedIndex := cell.Float("p") + 1
	rankFraction := cell.Float("d") / cell.Float("n")
	switch kind := cell.Text("spectrum"); {
	case kind == "exponential":
		return rankFraction * math.Exp(-alpha*firstOmittedIndex) / -math.Expm1(-alpha)
	case kind == "polynomial" && alpha > 1:
		return rankFraction * mathext.Zeta(alpha, firstOmittedIndex)
	case kind == "polynomial":
		return math.Inf(1)
	}
	return 0
}

func newExponentialKind() spectrumKind {
	return newDecayingKind("exponential", "λ_j = exp(−alpha·j): eq. (2.12).", NewExponentialSpectrum)
}

func newPolynomialKind() spectrumKind {
	return newDecayingKind("polynomial", "λ_j = j^−alpha: eq. (2.13), where alpha > 1.", NewPolynomialSpectrum)
}

// newDecayingKind returns a kind with the single parameter alpha, whose eigenvalues are spectrum(p, alpha).
func newDecayingKind(name, doc string, spectrum func(p int, alpha float64) []float64) spectrumKind {
	return spectrumKind{
		Name: name, Doc: doc,
		Params: []harness.Param{
			{Name: "alpha", Label: "α", Doc: "The decay rate.", Type: harness.Number, Range: harness.Above(0)},
		},
		buildEigenvalues: func(cell harness.Params) ([]float64, error) {
			return spectrum(cell.Int("p"), cell.Float("spectrum.alpha")), nil
		},
	}
}
