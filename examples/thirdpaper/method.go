package main

import (
	"errors"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/eigenlab/eigenlab/experiments/pca"
	"github.com/eigenlab/eigenlab/harness"
)

func newSpatialSignMethod() pca.MethodKind {
	const revision = 1
	variant := harness.Variant{Name: "spatial-sign", Doc: "PCA of the observations scaled to unit length, which resists heavy tails."}
	return pca.NewMethodKind(variant, revision, estimateSpatialSign)
}

// estimateSpatialSign returns the d leading right singular vectors of the matrix with the rows xᵢ/‖xᵢ‖.
func estimateSpatialSign(_ *harness.Env, _ harness.Params, x *mat.Dense, d int) (*mat.Dense, error) {
	signs := mat.DenseCopyOf(x)
	n, p := signs.Dims()
	for i := range n {
		row := signs.RawRowView(i)
		floats.Scale(1/floats.Norm(row, 2), row)
	}
	var svd mat.SVD
	if !svd.Factorize(signs, mat.SVDThinV) {
		return nil, errors.New("the SVD did not converge")
	}
	var v mat.Dense
	svd.VTo(&v)
	return mat.DenseCopyOf(v.Slice(0, p, 0, d)), nil
}
