package theory

import (
	"math"

	"github.com/eigenlab/eigenlab/experiments/mrgg/harmonics"
	"github.com/eigenlab/eigenlab/experiments/mrgg/model"
	"github.com/eigenlab/eigenlab/harness"
	"github.com/eigenlab/eigenlab/internal/linalg"
)

// harmonicBasis is an orthonormal basis of the spherical harmonics up to a maximum degree.
//
// k_l(x, y) = d_l Z_l(⟨x, y⟩) is the reproducing kernel of the harmonics of degree l. On sufficiently many anchor
// points z, its matrix UΛUᵀ has rank d_l, and the entries of Λ^{−1/2} Uᵀ k_l(z, ·) are orthonormal functions.
type harmonicBasis struct {
	anchors model.Points
	weights []linalg.Matrix // for each degree l, d_l Λ^{−1/2} Uᵀ
	degrees []int           // the degree of each basis function
}

// newHarmonicBasis returns a basis of the spherical harmonics on S^{d−1} of degree at most maxDegree.
func newHarmonicBasis(d, maxDegree int) (*harmonicBasis, error) {
	// Using more than twice as many anchors as harmonics keeps the eigenvalues in Λ well above 0.
	anchorCount := 2*int(harmonics.ComputeMultiplicity(d, maxDegree)) + 4
	b := &harmonicBasis{}
	b.anchors, _ = model.NewIndependentLatitude(d).SampleChain(harness.NewSeed("anchors").Rand(), anchorCount, d)
	for l, kernel := range b.computeZonalMatrices(b.anchors, maxDegree) {
		size := harmonics.ComputeMultiplicity(d, l)
		var eigen linalg.Eigen
		if err := eigen.FactoriseMatrix(kernel, 1); err != nil {
			return nil, err
		}
		rows, err := eigen.ComputeVectors(0, int(size), 1)
		if err != nil {
			return nil, err
		}
		for k := range rows.RowCount {
			for a := range anchorCount {
				rows.GetRow(k)[a] *= math.Sqrt(size / eigen.Values[k])
			}
			b.degrees = append(b.degrees, l)
		}
		b.weights = append(b.weights, rows)
	}
	return b, nil
}

// computeZonalMatrices returns, for each degree l ≤ maxDegree, the matrix of Z_l(⟨anchor, point⟩), with one row for
// each anchor and one column for each row of points.
func (b *harmonicBasis) computeZonalMatrices(points model.Points, maxDegree int) []linalg.Matrix {
	matrices := make([]linalg.Matrix, maxDegree+1)
	values := make([]float64, maxDegree+1)
	for l := range matrices {
		matrices[l] = linalg.NewMatrix(b.anchors.RowCount, points.RowCount)
	}
	for a := range b.anchors.RowCount {
		for i := range points.RowCount {
			harmonics.EvaluateZonalPolynomials(values, points.ColumnCount, model.ComputeInnerProduct(b.anchors.GetRow(a), points.GetRow(i)))
			for l, z := range values {
				matrices[l].SetEntry(a, i, z)
			}
		}
	}
	return matrices
}

// evaluateHarmonics returns the R̃ × n matrix of the value of each basis function at each of the n points.
func (b *harmonicBasis) evaluateHarmonics(points model.Points) linalg.Matrix {
	values := linalg.NewMatrix(len(b.degrees), points.RowCount)
	row := 0
	for l, kernel := range b.computeZonalMatrices(points, len(b.weights)-1) {
		linalg.Gemm(linalg.NoTranspose, linalg.NoTranspose, 1, b.weights[l], kernel, 0, values.SliceRows(row, row+b.weights[l].RowCount), 1)
		row += b.weights[l].RowCount
	}
	return values
}
