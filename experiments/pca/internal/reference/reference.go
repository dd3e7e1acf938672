// Package reference gives tests access to reference values of PCA risks and bounds, which were computed independently
// of this project.
package reference

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/eigenlab/eigenlab/internal/linalg"
	"github.com/eigenlab/eigenlab/internal/sharedtest"
)

// LoadValues decodes the JSON reference file into target.
func LoadValues(t testing.TB, target any) {
	t.Helper()
	sharedtest.ReadJSON(t, "reference/pca.json", target)
}

// Spectrum describes the eigenvalues of a population. Its field names match the keys of the reference file.
type Spectrum struct {
	Kind            string
	P               int
	X, Kappa, Alpha float64
	Lambda          []float64
}

// FormatSweepEntries formats the spectrum as the YAML entries of a config's sweep.
func (s Spectrum) FormatSweepEntries() string {
	switch s.Kind {
	case "spiked":
		return fmt.Sprintf("p: %d, spectrum: {kind: spiked, gap: %g, kappa: %g}", s.P, s.X, s.Kappa)
	case "explicit":
		return fmt.Sprintf("spectrum: {kind: listed, values: %s}", FormatList(s.Lambda))
	case "isotropic":
		return fmt.Sprintf("p: %d, spectrum: isotropic", s.P)
	}
	return fmt.Sprintf("p: %d, spectrum: {kind: %s, alpha: %g}", s.P, s.Kind, s.Alpha)
}

// FormatList formats values as a YAML flow sequence.
func FormatList[T int | float64](values []T) string {
	return strings.ReplaceAll(fmt.Sprint(values), " ", ", ")
}

// MatrixRows is a matrix as the reference file stores it: a list of rows.
type MatrixRows [][]float64

// BuildMatrix copies the rows into a new matrix.
func (r MatrixRows) BuildMatrix() linalg.Matrix {
	m := linalg.NewMatrix(len(r), len(r[0]))
	for i, row := range r {
		copy(m.GetRow(i), row)
	}
	return m
}

// AssertClose fails the test unless actual and expected agree to a relative tolerance of 1e-9.
func AssertClose(t testing.TB, name string, actual, expected float64) {
	t.Helper()
	const relativeTolerance = 1e-9
	if actual != expected && !(math.Abs(actual-expected) <= relativeTolerance*min(math.Abs(actual), math.Abs(expected))) {
		t.Errorf("%s = %.15g, expected %.15g", name, actual, expected)
	}
}
