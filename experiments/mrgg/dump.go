package mrgg

import (
	"github.com/eigenlab/eigenlab/experiments/mrgg/harmonics"
	"github.com/eigenlab/eigenlab/experiments/mrgg/model"
	"github.com/eigenlab/eigenlab/harness"
	"github.com/eigenlab/eigenlab/internal/linalg"
)

// These constants limit the work that Dump adds to the method's.
const (
	maxDumpedMatrixSize   = 4096 // the maximum node count for which the matrix of edge probabilities is dumped
	dumpedEigenvalueCount = 16   // the number of leading eigenvalues that are dumped if the method computed no spectrum
)

// Dump returns the observation, the truth, the spectrum and the estimate as named arrays. The names of the estimate's
// arrays have the prefix "estimate_".
func (c baseCell) Dump(env *harness.Env, d draw, e *Estimate) (map[string]harness.Array, error) {
	arrays, _ := c.Encode(d.Observation) // if the graph is too large, the other arrays are still dumped
	grid := harmonics.NewUniformGrid(curvePointCount)
	arrays["grid"] = harness.Vector(grid)
	addFunction := func(name string, f func(float64) float64) {
		if f != nil {
			arrays[name] = harness.Vector(harmonics.TabulateFunction(f, grid))
		}
	}
	addVector := func(name string, values []float64) {
		if values != nil {
			arrays[name] = harness.Vector(values)
		}
	}
	addMatrix := func(name string, x model.Points) {
		if x.RowCount > 0 {
			arrays[name] = harness.Matrix(x.RowCount, x.ColumnCount, linalg.Matrix(x).CloneMatrix().Data)
		}
	}
	if m := d.Truth.Model; m != nil {
		addFunction("true_envelope", m.Envelope.At)
		addFunction("true_latitude", m.Latitude.Density.At)
	}
	addMatrix("true_positions", d.Truth.Points)
	addVector("true_jumps", d.Truth.Jumps)
	addFunction("estimate_envelope", e.Envelope)
	addFunction("estimate_latitude", e.Latitude)
	addMatrix("estimate_positions", e.Positions)
	addVector("estimate_jumps", e.Jumps)
	addVector("estimate_coefficients", e.Coefficients)
	addVector("estimate_links", e.Links)
	if n := d.Observation.GetNodeCount(); e.Probabilities != nil && n <= maxDumpedMatrixSize {
		matrix := linalg.NewMatrix(n, n)
		for i := range n {
			e.Probabilities(matrix.GetRow(i), i, 0)
		}
		addMatrix("estimate_probabilities", model.Points(matrix))
	}
	if e.Spectral != nil {
		addVector("spectrum", e.Spectral.Spectrum.ByMagnitude)
		return arrays, nil
	}
	spectrum, err := d.Observation.ComputeLeadingSpectrum(env, min(d.Observation.GetNodeCount(), dumpedEigenvalueCount))
	if err == nil {
		addVector("spectrum", spectrum.ByMagnitude)
	}
	return arrays, err
}
