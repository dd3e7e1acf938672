package pca

import (
	"slices"

	"github.com/eigenlab/eigenlab/harness"
)

// NewIsotropicSpectrum returns λ_j = 1 for j = 1, …, p.
func NewIsotropicSpectrum(p int) []float64 { return slices.Repeat([]float64{1}, p) }

func newIsotropicKind() spectrumKind {
	return spectrumKind{
		Name: "isotropic", Doc: "All eigenvalues are 1, so every projector is optimal.",
		buildEigenvalues: func(cell harness.Params) ([]float64, error) {
			return NewIsotropicSpectrum(cell.Int("p")), nil
		},
	}
}
