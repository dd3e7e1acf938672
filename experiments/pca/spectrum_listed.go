package pca

import (
	"slices"

	"github.com/eigenlab/eigenlab/harness"
)

func newListedKind() spectrumKind {
	return spectrumKind{
		Name: "listed", Doc: "An explicit list of eigenvalues.",
		Params: []harness.Param{
			{Name: "values", Label: "λ", Doc: "All p eigenvalues, in any order.", Type: harness.Numbers,
				Range: harness.Above(0)},
		},
		fixesDimension: true,
		buildEigenvalues: func(cell harness.Params) ([]float64, error) {
			lambda := cell.Floats("spectrum.values")
			slices.Sort(lambda)
			slices.Reverse(lambda)
			return lambda, nil
		},
	}
}

// countListedValues returns the dimension of a listed spectrum, or "" for any other.
func countListedValues(cell harness.Params) harness.Value {
	if cell.Text("spectrum") != "listed" {
		return ""
	}
	return harness.FormatNumber(float64(len(cell.Floats("spectrum.values"))))
}
