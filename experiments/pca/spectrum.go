package pca

import (
	"math"
	"sync"

	"github.com/eigenlab/eigenlab/harness"
	"github.com/eigenlab/eigenlab/internal/linalg"
)

// spectrumKind is a family of spectra, which the config key `spectrum` selects.
type spectrumKind struct {
	harness.Variant
	// fixesDimension is true if the parameters of the kind determine p, so that the cell may omit it.
	fixesDimension bool
	// buildEigenvalues returns λ_1 ≥ … ≥ λ_p. The parameters of this kind have the prefix "spectrum.".
	buildEigenvalues func(cell harness.Params) ([]float64, error)
}

var getSpectrumKinds = sync.OnceValue(func() []spectrumKind {
	return []spectrumKind{
		newSpikedKind(),
		newExponentialKind(),
		newPolynomialKind(),
		newIsotropicKind(),
		newListedKind(),
		newTableKind(),
	}
})

// These limits keep every risk, and the square of every large eigenvalue, within the range of a float64.
const (
	minEigenvalue = 1e-280
	maxEigenvalue = 1e100
	maxDimension  = 1_000_000
)

// decomposition describes a covariance by its positive eigenvalues.
type decomposition struct {
	eigenvalues []float64 // in decreasing order
	// directions has the unit eigenvectors as its rows, in the user's coordinates. It is empty if the cell gives only a spectrum.
	directions      linalg.Matrix
	rowDistribution Distribution // of a table
}

// getDimension returns the number of coordinates that a method receives.
func (c decomposition) getDimension() int { return max(len(c.eigenvalues), c.directions.ColumnCount) }

func decomposeCell(cell harness.Params) (decomposition, error) {
	switch {
	case cell.Has("spectrum") == cell.Has("covariance"):
		return decomposition{}, harness.Invalid("covariance", "a sweep of pca requires either the key \"spectrum\" or the key \"covariance\", but not both")
	case cell.Has("p") && cell.Int("d") >= cell.Int("p"):
		return decomposition{}, harness.Invalid("d", "must be below p = %d, but is %d", cell.Int("p"), cell.Int("d"))
	case cell.Has("covariance"):
		return loadCovariance(cell)
	case cell.Text("spectrum") == "table":
		return loadTable(cell)
	}
	kind := findKind(getSpectrumKinds(), cell.Text("spectrum"))
	if !kind.fixesDimension && !cell.Has("p") {
		return decomposition{}, harness.Invalid("spectrum", "%s requires the dimension p", kind.Name)
	}
	lambda, err := kind.buildEigenvalues(cell)
	return decomposition{eigenvalues: lambda}, err
}

// buildSpectrum returns the decomposition of the covariance of cell. It returns an error if the eigenvalues are inconsistent
// with p or d, or are out of range.
func buildSpectrum(cell harness.Params) (decomposition, error) {
	c, err := decomposeCell(cell)
	if err != nil {
		return c, err
	}
	if cell.Text(harness.PerturbationKey) == harness.ScriptPerturbation && c.getDimension() > len(c.eigenvalues) {
		return c, harness.Invalid(harness.PerturbationKey, "requires a covariance of full rank, but the rank is %d of %d", len(c.eigenvalues), c.getDimension())
	}
	return c, checkEigenvalues(cell, c)
}

func checkEigenvalues(cell harness.Params, c decomposition) error {
	p, d, lambda := cell.Int("p"), cell.Int("d"), c.eigenvalues
	switch {
	case cell.Has("p") && p != len(lambda) && p != c.getDimension():
		return harness.Invalid("p", "is %d, but the spectrum has %d eigenvalues; omit p", p, len(lambda))
	case d >= len(lambda):
		return harness.Invalid("d", "must be below the spectrum's %d eigenvalues, but is %d", len(lambda), d)
	case lambda[0] > maxEigenvalue:
		return harness.Invalid("spectrum", "the largest eigenvalue is %.3g, above the limit of %g", lambda[0],
			maxEigenvalue)
	}
	for j, value := range lambda {
		if value/math.Max(lambda[0], 1) < minEigenvalue {
			return harness.Invalid("spectrum",
				"eigenvalue %d of %d underflows: it is %.3g, but must be at least %g·max(λ_1, 1); reduce p or the decay rate",
				j+1, len(lambda), value, minEigenvalue)
		}
	}
	return nil
}

// tabulateEigenvalues returns eigenvalue(j) for j = 1, …, p.
func tabulateEigenvalues(p int, eigenvalue func(j float64) float64) []float64 {
	lambda := make([]float64, p)
	for i := range lambda {
		lambda[i] = eigenvalue(float64(i + 1))
	}
	return lambda
}
