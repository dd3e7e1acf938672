package pca

import (
	"github.com/eigenlab/eigenlab/harness"
	"github.com/eigenlab/eigenlab/internal/linalg"
	"github.com/eigenlab/eigenlab/internal/variate"
)

// Randomised is the randomised PCA of Halko, Martinsson and Tropp. It finds the d directions of maximum sample variance
// in the range of S^Iterations·XᵀΩ, where Ω is a Gaussian matrix with d + Oversampling columns.
type Randomised struct{ Oversampling, Iterations int }

// EstimateBasis returns the d estimated directions of sample, for the matrix Ω that seed determines.
func (r Randomised) EstimateBasis(sample *Sample, d int, seed harness.Seed, threads int) (Basis, error) {
	factor := sample.getFactor()
	sketchSize := min(d+r.Oversampling, factor.RowCount, factor.ColumnCount)
	rangeBasis := linalg.NewMatrix(sketchSize, factor.RowCount)
	sketch := linalg.NewMatrix(sketchSize, factor.ColumnCount)
	// The factor can replace Xᵀ, because they differ by a rotation, under which the distribution of Ω is invariant.
	variate.NewStream(seed).FillNormal(sketch.Data, 1)
	for range r.Iterations + 1 {
		linalg.Gemm(linalg.NoTranspose, linalg.Transpose, 1, sketch, factor, 0, rangeBasis, threads)
		linalg.OrthonormaliseRows(rangeBasis)
		linalg.Gemm(linalg.NoTranspose, linalg.NoTranspose, 1, rangeBasis, factor, 0, sketch, threads)
	}
	_, coefficients, err := linalg.ComputeLeadingLeftSingular(sketch, d, threads)
	if err != nil {
		return Basis{}, err
	}
	basis := linalg.NewMatrix(d, factor.RowCount)
	linalg.Gemm(linalg.NoTranspose, linalg.NoTranspose, 1, coefficients, rangeBasis, 0, basis, threads)
	return Basis(basis), nil
}

func newRandomisedKind() MethodKind {
	const maxIterationCount = 1000
	return MethodKind{
		Name: "randomised",
		Doc:  "Halko, Martinsson and Tropp's randomised PCA, without centring.",
		Params: []harness.Param{
			{
				Name: "oversampling", Doc: "The number of random directions in addition to d.",
				Type: harness.Integer, Range: harness.Between(0, maxDimension), Default: "10",
			},
			{
				Name: "iterations", Doc: "The number of power iterations.",
				Type: harness.Integer, Range: harness.Between(0, maxIterationCount), Default: "2",
			},
		},
		Revision: 1,
		New: func(params, cell harness.Params) (method, error) {
			r := Randomised{Oversampling: params.Int("oversampling"), Iterations: params.Int("iterations")}
			p, columnCount, err := computeFactorShape(cell)
			sketchSize := min(cell.Float("d")+float64(r.Oversampling), p, columnCount)
			return method{
				Cost: harness.Cost{
					Seconds: 2e-10 * float64(r.Iterations+2) * sketchSize * p * (columnCount + 3*sketchSize),
					Bytes:   32 * sketchSize * (p + columnCount),
				},
				Estimate: func(env *harness.Env, o observation) (Basis, error) {
					return r.EstimateBasis(o.sample, o.d, env.Seed, env.Threads)
				},
			}, err
		},
	}
}
