package linalg

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"
)

const (
	// maxWellScaledRatio is the largest ratio of the maximum diagonal entry of f·fᵀ to an eigenvalue at which an
	// absolute error of order ε‖f·fᵀ‖ is accurate enough.
	maxWellScaledRatio = 1e3
	// maxRelativeResidual is the limit on ‖f·fᵀ·v − λv‖/λ for an eigenpair of f·fᵀ.
	maxRelativeResidual = 1e-12
	// minOrthogonalFraction is the result of [OrthonormaliseRows] that is required of computed eigenvectors.
	minOrthogonalFraction = 0.5
)

// ComputeLeftSingular returns all eigenvalues of f·fᵀ, which are the squared singular values of f, in descending order.
// The rows of vectors are the corresponding left singular vectors. The product f·fᵀ is never formed, so small
// eigenvalues and their vectors have high relative accuracy if the row norms of f decrease with the row index.
// It does not modify f, and returns [ErrNotFinite] or [ErrNotConverged] on failure.
func ComputeLeftSingular(f Matrix) (squaredValues []float64, vectors Matrix, err error) {
	return computeLeftSingularBySVD(f, f.RowCount)
}

// computeLeftSingularBySVD returns the first k values and vectors of [ComputeLeftSingular], from gonum's SVD.
func computeLeftSingularBySVD(f Matrix, k int) (squaredValues []float64, vectors Matrix, err error) {
	f = f.CloneMatrix()
	if slices.ContainsFunc(f.Data, func(x float64) bool { return !isFinite(x) }) {
		return nil, Matrix{}, ErrNotFinite
	}
	kind := mat.SVDThinU
	if k > f.ColumnCount {
		kind = mat.SVDFullU
	}
	var svd mat.SVD
	if !svd.Factorize(mat.NewDense(f.RowCount, f.ColumnCount, f.Data), kind) {
		return nil, Matrix{}, ErrNotConverged
	}
	var u mat.Dense
	svd.UTo(&u)
	squaredValues = make([]float64, k)
	vectors = NewMatrix(k, f.RowCount)
	copy(squaredValues, svd.Values(nil))
	for i := range k {
		squaredValues[i] *= squaredValues[i]
		mat.Col(vectors.GetRow(i), i, &u)
	}
	return squaredValues, vectors, nil
}

// gramSolver computes the k leading eigenpairs of g. It returns false if it is unsuitable for g or has failed.
type gramSolver func(g *gramOperator, k, threadCount int) (Eigenpairs, bool)

// ComputeLeadingLeftSingular returns the first k values and vectors of [ComputeLeftSingular], with the same accuracy and
// many times faster. It panics unless 1 ≤ k ≤ f.RowCount.
//
// It tries the Lanczos method, the reduction of the smaller product fᵀ·f, and the reduction of f·fᵀ, in that order, and
// skips each of the first two unless it is estimated to be the fastest. A result that depends on high relative accuracy
// must pass a residual check. If no solver succeeds, it computes the SVD of f.
func ComputeLeadingLeftSingular(f Matrix, k, threadCount int) (squaredValues []float64, vectors Matrix, err error) {
	if k < 1 || k > f.RowCount {
		panic("linalg: k must be between 1 and the row count of f")
	}
	g := newGramOperator(f)
	maxDiagonal, kthEstimate := g.estimateEigenvalueRange(k)
	if k <= f.ColumnCount && kthEstimate > 0 && isFinite(maxDiagonal) {
		solvers := []gramSolver{
			(*gramOperator).solveByLanczos, (*gramOperator).solveByColumnGram, (*gramOperator).solveByReduction,
		}
		for _, solver := range solvers {
			pairs, ok := solver(g, k, threadCount)
			if !ok {
				continue
			}
			isWellScaled := maxDiagonal <= maxWellScaledRatio*pairs.Values[k-1]
			if isWellScaled || g.verifyEigenpairs(pairs) {
				return pairs.Values, pairs.Vectors, nil
			}
		}
	}
	return computeLeftSingularBySVD(f, k)
}

// solveByLanczos is the gramSolver for a well-scaled matrix whose dimension is much larger than k.
func (g *gramOperator) solveByLanczos(k, threadCount int) (Eigenpairs, bool) {
	const (
		// Forming the dense product costs as much as 1/denseProductDivisor matrix–vector products per dimension.
		denseProductDivisor = 4
		// The spectrum counts as flat if the diagonal decreases by less than a factor of minDecayRatio between index k
		// and index probeFactor·k + probeOffset. A flat spectrum needs flatCostFactor times as many iterations.
		minDecayRatio, probeFactor, probeOffset = 2, 4, 40
		flatCostFactor                          = 2.5
	)
	maxDiagonal, kthEstimate := g.estimateEigenvalueRange(k)
	denseSize := min(g.f.RowCount, g.f.ColumnCount)
	costBudget := estimateDenseCost(denseSize) + g.EstimateProductCost()*float64(denseSize)/denseProductDivisor
	cost := estimateLanczosCost(g, k)
	if kthEstimate < minDecayRatio*g.diagonal[min(probeFactor*k+probeOffset, g.f.RowCount-1)] {
		cost *= flatCostFactor
	}
	if maxDiagonal > maxWellScaledRatio*kthEstimate || cost > costBudget {
		return Eigenpairs{}, false
	}
	tolerance := maxRelativeResidual * kthEstimate / maxDiagonal
	options := Options{Order: Largest, ComputeVectors: true, Tolerance: tolerance, ThreadCount: threadCount}
	pairs, err := computeLeadingByLanczos(g, k, options, costBudget)
	return pairs, err == nil
}

// solveByColumnGram is the gramSolver for a factor with at most 4/5 as many columns as rows. It decomposes the smaller
// matrix fᵀ·f: if fᵀ·f·w = λw, then f·w is an eigenvector of f·fᵀ for λ.
func (g *gramOperator) solveByColumnGram(k, threadCount int) (Eigenpairs, bool) {
	const maxRatioNumerator, maxRatioDenominator = 4, 5
	if maxRatioDenominator*g.f.ColumnCount > maxRatioNumerator*g.f.RowCount {
		return Eigenpairs{}, false
	}
	pairs, ok := newGramOperator(g.f.CloneTransposed()).solveByReduction(k, threadCount)
	if !ok {
		return pairs, false
	}
	lifted := NewMatrix(k, g.f.RowCount)
	Gemm(NoTranspose, Transpose, 1, pairs.Vectors, g.f, 0, lifted, threadCount)
	pairs.Vectors = lifted
	return pairs, OrthonormaliseRows(lifted) > minOrthogonalFraction
}

// verifyEigenpairs reports whether the residual of pairs is small relative to the norm of each row of f. With
// x = Σ vⱼ/√λⱼ, entry i of f·fᵀ·x − Σ √λⱼ·vⱼ is a sum of terms that are no larger than the norm of row i, so its
// rounding error is a small fraction of that norm.
func (g *gramOperator) verifyEigenpairs(pairs Eigenpairs) bool {
	const maxRowNormFraction = 5e-12
	x, residual := make([]float64, g.f.RowCount), make([]float64, g.f.RowCount)
	for j, value := range pairs.Values {
		Axpy(1/math.Sqrt(value), pairs.Vectors.GetRow(j), x)
	}
	g.MultiplyVector(residual, x, 1)
	for j, value := range pairs.Values {
		Axpy(-math.Sqrt(value), pairs.Vectors.GetRow(j), residual)
	}
	for i, entry := range residual {
		if !(math.Abs(entry) <= maxRowNormFraction*math.Sqrt(g.diagonal[i])) {
			return false
		}
	}
	return true
}
