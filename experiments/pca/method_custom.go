package pca

import (
	"fmt"

	"gonum.org/v1/gonum/mat"

	"github.com/eigenlab/eigenlab/harness"
)

// NewMethodKind returns a method for [NewExperiment]. The variant declares its name and its parameters. The revision
// must be increased whenever the method's results change, so that stored results are computed again.
//
// For each replicate, the harness calls estimate with the values of the method's parameters, the n × p data matrix x
// (one observation per row, not centred) and the rank d. It must return a p × d matrix whose columns span the estimated
// subspace. The columns must be finite and linearly independent, but need not be orthonormal. An error or an invalid
// result fails that replicate only.
//
// The matrix x is exactly the one that an external method receives: the sample of the built-in methods, in randomly
// rotated coordinates, so that the coordinate axes do not reveal the true directions. The function estimate may
// overwrite x. It is called concurrently, and must derive all of its random numbers from env.Seed. The measured time of
// the method includes the construction of x.
//
// A cell is rejected if n·p or p² exceeds 2²⁸. For scheduling, the method is assumed to cost as much as an SVD of x.
func NewMethodKind(
	variant harness.Variant,
	revision int,
	estimate func(env *harness.Env, params harness.Params, x *mat.Dense, d int) (*mat.Dense, error),
) MethodKind {
	return MethodKind{
		Variant:  variant,
		Revision: revision,
		New: func(params, cell harness.Params) (method, error) {
			spectrum, err := buildSpectrum(cell)
			if err != nil {
				return method{}, err
			}
			protocol := newRotatedProtocol(spectrum, cell.Int("n"), cell.Int("d"))
			if err := protocol.checkSampleSize(); err != nil {
				key := "n"
				if protocol.p > protocol.n {
					key = "p"
				}
				return method{}, &harness.ParamError{Key: key, Cause: err}
			}
			return method{
				Cost: estimateCustomCost(float64(protocol.n), float64(protocol.p)),
				Estimate: func(env *harness.Env, o observation) (Basis, error) {
					rotation := protocol.drawRotation(o.sample)
					x := Matrix(rotateObservations(o.sample, rotation))
					directions, err := estimate(env, params, x.GetDenseView(), o.d)
					if err != nil {
						return Basis{}, err
					}
					if directions == nil {
						return Basis{},
							fmt.Errorf("method %q returned a nil basis; it must return a p × d = %d × %d matrix",
								variant.Name, protocol.p, protocol.d)
					}
					return protocol.decodeBasis(convertDenseToArray(directions), rotation)
				},
			}, nil
		},
	}
}

// convertDenseToArray copies m, which may be empty or a strided view, into an array.
func convertDenseToArray(m *mat.Dense) harness.Array {
	rowCount, columnCount := m.Dims()
	data := make([]float64, 0, rowCount*columnCount)
	for i := range rowCount {
		data = append(data, m.RawRowView(i)...)
	}
	return harness.Matrix(rowCount, columnCount, data)
}
