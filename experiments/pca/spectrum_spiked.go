package pca

import "github.com/eigenlab/eigenlab/harness"

// Spiked returns p eigenvalues of the spiked class of eq. (2.15). The first d are equally spaced from 1 + kappa·gap
// down to 1 + gap, and the others are 1. For d = 1, the single spike is 1 + gap.
func Spiked(p, d int, gap, kappa float64) []float64 {
	step := (kappa - 1) * gap / float64(max(d-1, 1))
	return tabulateEigenvalues(p, func(j float64) float64 {
		if j > float64(d) {
			return 1
		}
		return 1 + gap + (float64(d)-j)*step
	})
}

func newSpikedKind() spectrumKind {
	return spectrumKind{
		Name: "spiked", Doc: "d eigenvalues from 1 + kappa·gap down to 1 + gap, then ones: eq. (2.15).",
		Params: []harness.Param{
			{Name: "gap", Label: "spectral gap x",
				Doc: "λ_d − λ_{d+1}. Cells that differ only in gap use the same random numbers.", Type: harness.Number,
				Range: harness.AtLeast(0), SharesDraws: true},
			{Name: "kappa", Label: "κ", Doc: "The ratio (λ_1 − 1)/(λ_d − 1).", Type: harness.Number,
				Range: harness.AtLeast(1), Default: "1"},
		},
		buildEigenvalues: func(cell harness.Params) ([]float64, error) {
			return Spiked(cell.Int("p"), cell.Int("d"), cell.Float("spectrum.gap"), cell.Float("spectrum.kappa")), nil
		},
	}
}
