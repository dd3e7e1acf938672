// Package samplewise evaluates both sides of the identities and inequalities that Reiß and Wahl state for every sample.
//
// The notation is that of package bound, and indices start at 1, as in the paper. In addition, û_i is the eigenvector
// of S for λ̂_i, P̂_{≤d} = P̂, and P̂_{>d} = I − P̂. The leading side is the index range 1, …, d, and the trailing side
// is d+1, …, p.
package samplewise

import (
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/eigenlab/eigenlab/experiments/pca/bound"
	"github.com/eigenlab/eigenlab/internal/linalg"
)

// Sample contains the full eigendecomposition of a sample covariance S, together with the population's eigenvalues.
type Sample struct {
	bound.Problem
	p            int
	eigenvalues  []float64     // the λ̂_i, in decreasing order
	eigenvectors linalg.Matrix // the û_i, as rows
	delta        linalg.Matrix
	images       linalg.Matrix // the Δû_i, as rows
}

// DecomposeSample computes the eigendecomposition of S = factor·factorᵀ. The factor has p rows, and its coordinates are
// those of the population's eigenbasis.
func DecomposeSample(problem bound.Problem, factor linalg.Matrix) (*Sample, error) {
	p := factor.RowCount
	s := &Sample{Problem: problem, p: p, delta: ComputeDeviation(problem.Lambda, factor, 1),
		images: linalg.NewMatrix(p, p)}
	var err error
	s.eigenvalues, s.eigenvectors, err = linalg.ComputeLeftSingular(factor)
	if err != nil {
		return nil, err
	}
	linalg.Gemm(linalg.NoTranspose, linalg.NoTranspose, 1, s.eigenvectors, s.delta, 0, s.images, 1)
	return s, nil
}

// ComputeDeviation returns Δ = diag(lambda) − factor·factorᵀ in a new matrix.
func ComputeDeviation(lambda []float64, factor linalg.Matrix, threads int) linalg.Matrix {
	delta := linalg.NewMatrix(len(lambda), len(lambda))
	ComputeDeviationInto(delta, lambda, factor, threads)
	return delta
}

// ComputeDeviationInto stores diag(lambda) − factor·factorᵀ in the square matrix delta.
func ComputeDeviationInto(delta linalg.Matrix, lambda []float64, factor linalg.Matrix, threads int) {
	linalg.Syrk(linalg.NoTranspose, -1, factor, 0, delta, threads)
	for j, value := range lambda {
		delta.GetRow(j)[j] += value
	}
}

// indexRange is the range of indices from first to last, inclusive.
type indexRange struct{ first, last int }

func (r indexRange) sumTerms(term func(i int) float64) float64 {
	return bound.SumRange(r.first, r.last, term)
}

// containsIndex reports whether first ≤ i ≤ last.
func (r indexRange) containsIndex(i int) bool { return r.first <= i && i <= r.last }

func (s *Sample) getLeadingRange() indexRange  { return indexRange{1, s.D} }
func (s *Sample) getTrailingRange() indexRange { return indexRange{s.D + 1, s.p} }
func (s *Sample) getFullRange() indexRange     { return indexRange{1, s.p} }

// getSideRanges returns the side (leading or trailing) that contains the index j, and the other side.
func (s *Sample) getSideRanges(j int) (sameSide, otherSide indexRange) {
	if j <= s.D {
		return s.getLeadingRange(), s.getTrailingRange()
	}
	return s.getTrailingRange(), s.getLeadingRange()
}

// getSampleEigenvalue returns λ̂_i.
func (s *Sample) getSampleEigenvalue(i int) float64 { return s.eigenvalues[i-1] }

// getDeltaEntry returns Δ_ab.
func (s *Sample) getDeltaEntry(a, b int) float64 { return s.delta.GetEntry(a-1, b-1) }

// getEigenvectorEntry returns entry j of û_i.
func (s *Sample) getEigenvectorEntry(j, i int) float64 { return s.eigenvectors.GetEntry(i-1, j-1) }

// getImageEntry returns entry j of Δû_i.
func (s *Sample) getImageEntry(j, i int) float64 { return s.images.GetEntry(i-1, j-1) }

// computeSquaredSine returns ⟨P_j, P̂_{>d}⟩ for j ≤ d, and ⟨P_j, P̂_{≤d}⟩ for j > d. This is the squared sine of the
// angle between axis j and the span of the sample eigenvectors on the side of j.
func (s *Sample) computeSquaredSine(j int) float64 {
	_, otherSide := s.getSideRanges(j)
	return otherSide.sumTerms(func(i int) float64 { return computeSquare(s.getEigenvectorEntry(j, i)) })
}

// computeCrossSquaredNorm returns ‖P_j Δ P̂_{>d}‖² for j ≤ d, and ‖P_j Δ P̂_{≤d}‖² for j > d.
func (s *Sample) computeCrossSquaredNorm(j int) float64 {
	_, otherSide := s.getSideRanges(j)
	return otherSide.sumTerms(func(i int) float64 { return computeSquare(s.getImageEntry(j, i)) })
}

// computeRowSquaredNorm returns Σ Δ_jk² over the indices k in columns.
func (s *Sample) computeRowSquaredNorm(j int, columns indexRange) float64 {
	return columns.sumTerms(func(k int) float64 { return computeSquare(s.getDeltaEntry(j, k)) })
}

// computeCrossingIndicator returns 1 if a sample eigenvalue has crossed half of the gap to λ_j, and 0 otherwise. The
// event is λ̂_{d+1} − λ_{d+1} > g_j/2 for j ≤ d, and λ_d − λ̂_d > h_j/2 for j > d.
func (s *Sample) computeCrossingIndicator(j int) float64 {
	if j <= s.D {
		return computeIndicator(s.getSampleEigenvalue(s.D+1)-s.GetEigenvalue(s.D+1) > s.ComputeGap(j)/2)
	}
	return computeIndicator(s.GetEigenvalue(s.D)-s.getSampleEigenvalue(s.D) > s.ComputeGap(j)/2)
}

// computePartialRisk returns Σ (λ_j − μ)·computeSquaredSine(j) over the indices j. This is E_{≤d}(μ) for the leading
// side, and −E_{>d}(μ) for the trailing side.
func (s *Sample) computePartialRisk(indices indexRange, mu float64) float64 {
	return indices.sumTerms(func(j int) float64 { return (s.GetEigenvalue(j) - mu) * s.computeSquaredSine(j) })
}

// computeLowRisk returns E_{≤d}(μ) of Lemma 2.5.
func (s *Sample) computeLowRisk(mu float64) float64 {
	return s.computePartialRisk(s.getLeadingRange(), mu)
}

// computeHighRisk returns E_{>d}(μ) of Lemma 2.5.
func (s *Sample) computeHighRisk(mu float64) float64 {
	return -s.computePartialRisk(s.getTrailingRange(), mu)
}

// computeExcessRisk returns E = E_{≤d}(μ) + E_{>d}(μ), evaluated at μ = λ_{d+1}.
func (s *Sample) computeExcessRisk() float64 {
	return s.computeLowRisk(s.GetEigenvalue(s.D+1)) + s.computeHighRisk(s.GetEigenvalue(s.D+1))
}

// computeProjectorDistance returns ‖P − P̂‖² = 2·Σ_{j≤d} ⟨P_j, P̂_{>d}⟩, eq. (2.18).
func (s *Sample) computeProjectorDistance() float64 {
	return 2 * s.getLeadingRange().sumTerms(s.computeSquaredSine)
}

// buildWeightedBlock returns the square matrix with the entries Δ_ab·weight(a, b), for a and b in indices.
func (s *Sample) buildWeightedBlock(indices indexRange, weight func(a, b int) float64) linalg.Matrix {
	size := indices.last - indices.first + 1
	block := linalg.NewMatrix(size, size)
	for a := range size {
		for b := range size {
			block.SetEntry(a, b, s.getDeltaEntry(indices.first+a, indices.first+b)*weight(indices.first+a, indices.first+b))
		}
	}
	return block
}

func getUnitPairWeight(_, _ int) float64 { return 1 }

// computeLargeNormIndicator returns 1 if ‖WΔW‖_∞ > 1/16, and 0 otherwise. W = Σ_j P_j/√|λ_j − μ|, summed over indices,
// is the weight operator of eq. (3.5).
func (s *Sample) computeLargeNormIndicator(indices indexRange, mu float64) float64 {
	root := func(j int) float64 { return math.Sqrt(math.Abs(s.GetEigenvalue(j) - mu)) }
	block := s.buildWeightedBlock(indices, func(a, b int) float64 { return 1 / (root(a) * root(b)) })
	return computeIndicator(computeOperatorNorm(block) > 1.0/16)
}

// computeOperatorNorm returns the largest singular value of a, whose stride must equal its column count. It panics if
// the SVD does not converge.
func computeOperatorNorm(a linalg.Matrix) float64 {
	var svd mat.SVD
	if !svd.Factorize(mat.NewDense(a.RowCount, a.ColumnCount, a.Data), mat.SVDNone) {
		panic(linalg.ErrNotConverged)
	}
	return svd.Values(nil)[0]
}

// computeEigendecomposition factorises a, which is a symmetric block of Δ. Δ is finite because DecomposeSample has
// succeeded, so an error indicates a bug in the solver, and causes a panic.
func computeEigendecomposition(a linalg.Matrix) *linalg.Eigen {
	eigen := new(linalg.Eigen)
	if err := eigen.FactoriseMatrix(a, 1); err != nil {
		panic(err)
	}
	return eigen
}

func computeSquare(x float64) float64 { return x * x }

// computeIndicator returns 1 if event is true, and 0 otherwise.
func computeIndicator(event bool) float64 {
	if event {
		return 1
	}
	return 0
}
