package pca

import (
	"fmt"
	"slices"

	"github.com/eigenlab/eigenlab/harness"
	"github.com/eigenlab/eigenlab/internal/linalg"
)

// Encode returns the request for an external method: the n × p data matrix X in rotated coordinates, and the rank d.
func (m *model) Encode(o observation) (harness.Message, error) {
	if err := m.protocol.checkSampleSize(); err != nil {
		return nil, err
	}
	x := rotateObservations(o.sample, m.protocol.drawRotation(o.sample))
	return harness.Message{"X": newArray(x), "d": harness.Scalar(float64(o.d))}, nil
}

// Decode reads the array `basis` from the response of an external method: any p × d matrix whose columns span the
// estimated subspace, in rotated coordinates.
func (m *model) Decode(o observation, response harness.Message) (Basis, error) {
	directions, found := response["basis"]
	if !found {
		return Basis{}, fmt.Errorf("the response has no `basis`: return a %d × %d array whose columns span the subspace",
			m.protocol.p, o.d)
	}
	return m.protocol.decodeBasis(directions, m.protocol.drawRotation(o.sample))
}

func isPerturbed(cell harness.Params) bool {
	return cell.Text(harness.PerturbationKey) == harness.ScriptPerturbation
}

// ReplaceObservation implements [harness.Perturber]. Metrics of the sample, such as its eigenvalues, describe the perturbed one.
func (m *model) ReplaceObservation(replicate draw, request harness.Message) (draw, error) {
	x := request["X"]
	if shape := []int{m.n, m.protocol.p}; !slices.Equal(x.Shape, shape) || !slices.Equal(request["d"].Data, []float64{float64(m.d)}) {
		return replicate, fmt.Errorf("a perturbation must keep d = %d and the shape %v of X, which is now %v", m.d, shape, x.Shape)
	}
	sample := replicate.Observation.sample
	sample.setObservations(applyRotation(linalg.Transpose, linalg.NewMatrixView(m.n, m.protocol.p, x.Data), m.protocol.drawRotation(sample)))
	return replicate, nil
}

// Dump returns the eigenvalues, the factor, and the estimated and true bases of the replicate. They are in the population's
// eigenbasis, except that the bases of a covariance or a table are in the user's coordinates. If
// the sample is within the size limit of external methods, Dump adds the data matrix ("sample"), the rotation, and
// their product ("X"), which is what an external method receives.
func (m *model) Dump(env *harness.Env, replicate draw, basis Basis) (map[string]harness.Array, error) {
	sample := replicate.Observation.sample
	factor := sample.getFactor()
	sampleEigenvalues, _, err := linalg.ComputeLeadingLeftSingular(factor, min(factor.RowCount, factor.ColumnCount), env.Threads)
	trueBasis := linalg.NewMatrix(m.d, factor.RowCount)
	for j := range m.d {
		trueBasis.SetEntry(j, j, 1)
	}
	arrays := map[string]harness.Array{
		"population_eigenvalues": harness.Vector(m.population.Eigenvalues),
		"sample_eigenvalues":     harness.Vector(sampleEigenvalues),
		"factor":                 newArray(factor),
		"basis":                  newArray(m.protocol.restoreBasis(linalg.Matrix(basis))),
		"true_basis":             newArray(m.protocol.restoreBasis(trueBasis)),
	}
	if err == nil && m.protocol.checkSampleSize() == nil {
		x := linalg.Matrix(sample.BuildObservations(env.Threads))
		rotation := m.protocol.drawRotation(sample)
		arrays["sample"] = newArray(x)
		arrays["rotation"] = newArray(rotation)
		arrays["X"] = newArray(applyRotation(linalg.NoTranspose, x, rotation))
	}
	return arrays, err
}

// newArray returns a contiguous copy of m.
func newArray(m linalg.Matrix) harness.Array {
	return harness.Matrix(m.RowCount, m.ColumnCount, m.CloneMatrix().Data)
}
