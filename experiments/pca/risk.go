package pca

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/eigenlab/eigenlab/internal/linalg"
)

// Basis is a d × p matrix whose orthonormal rows span the range of an estimated projector P̂.
type Basis = Matrix

// Comparison measures an estimated projector P̂ against the population's projector P. Each quantity is computed as a
// sum of terms of its own magnitude, never as a small difference of large traces, so it retains its relative accuracy
// on graded spectra. A Comparison is not safe for concurrent use.
type Comparison struct {
	lambda []float64
	basis  linalg.Matrix
	// residuals has the rows (I − P̂)e_j for j ≤ d, where e_j is axis j.
	residuals linalg.Matrix
	// squaredSines contains ⟨P_j, I − P̂⟩ for j ≤ d, and ⟨P_k, P̂⟩ for k > d, where P_j projects onto axis j.
	squaredSines []float64
	// These buffers are reused from one basis to the next.
	overlaps, projectedTrailing, residualLeading linalg.Matrix
}

// Compare measures the projector onto the rows of basis against the projector onto the first d axes, where d is the row
// count of basis. The result refers to basis, and does not depend on the number of threads.
func (p Population) Compare(basis Basis, threads int) *Comparison {
	c := newComparison(p.Eigenvalues, basis.RowCount)
	c.measureBasis(linalg.Matrix(basis), threads)
	return c
}

func newComparison(lambda []float64, d int) *Comparison {
	return &Comparison{
		lambda:       lambda,
		residuals:    linalg.NewMatrix(d, len(lambda)),
		squaredSines: make([]float64, len(lambda)),
	}
}

// measureBasis computes c.residuals and c.squaredSines for basis.
func (c *Comparison) measureBasis(basis linalg.Matrix, threads int) {
	d := basis.RowCount
	p := basis.ColumnCount
	c.basis = basis
	if len(c.squaredSines) != p { // a basis may have further columns in the null space of a singular covariance
		c.residuals, c.squaredSines = linalg.NewMatrix(d, p), make([]float64, p)
		c.lambda = append(slices.Clip(c.lambda), make([]float64, max(p-len(c.lambda), 0))...)
	}
	linalg.Gemm(linalg.Transpose, linalg.NoTranspose, -1, basis.SliceBlock(0, 0, d, d), basis, 0, c.residuals, threads)
	residualData := c.residuals.Data
	trailingSines := c.squaredSines[d:]
	clear(trailingSines)
	for j := range d {
		residualData[j*p+j]++
		for k, entry := range basis.Data[j*basis.Stride+d:][:len(trailingSines)] {
			trailingSines[k] += entry * entry
		}
	}
	// Rounding leaves each residual with a component in the range of P̂, which can be much larger than the residual
	// itself. Each reprojection reduces that component by about 15 digits. A residual is accurate if its squared norm
	// exceeds minAccurateSquaredNorm, or if a reprojection retained at least minRetainedFraction of its squared norm.
	const (
		maxPassCount           = 12
		minAccurateSquaredNorm = 1e-4
		minRetainedFraction    = 1e-8
	)
	for pass := range maxPassCount {
		hasConverged := true
		for j := range d {
			previous := c.squaredSines[j]
			residual := residualData[j*p:][:p]
			c.squaredSines[j] = linalg.Dot(residual, residual)
			isLarge := c.squaredSines[j] > minAccurateSquaredNorm
			isStable := pass > 0 && c.squaredSines[j] >= minRetainedFraction*previous
			hasConverged = hasConverged && (isLarge || isStable)
		}
		if hasConverged {
			return
		}
		overlaps := ensureShape(&c.overlaps, d, d)
		linalg.Gemm(linalg.NoTranspose, linalg.Transpose, 1, c.residuals, basis, 0, overlaps, threads)
		linalg.Gemm(linalg.NoTranspose, linalg.NoTranspose, -1, overlaps, basis, 1, c.residuals, threads)
	}
}

// SplitExcessRisk returns the two parts of the excess risk in Lemma 2.5, whose sum does not depend on μ. With P_j the
// projector onto axis j, they are
//
//	low  = E_{≤d}(μ) = Σ_{j≤d} (λ_j − μ)·⟨P_j, I − P̂⟩
//	high = E_{>d}(μ) = Σ_{k>d} (μ − λ_k)·⟨P_k, P̂⟩
func (c *Comparison) SplitExcessRisk(mu float64) (low, high float64) {
	for j, squaredSine := range c.squaredSines {
		if j < c.basis.RowCount {
			low += (c.lambda[j] - mu) * squaredSine
		} else {
			high += (mu - c.lambda[j]) * squaredSine
		}
	}
	return low, high
}

// ExcessRisk returns ⟨Σ, P − P̂⟩ = tr(Σ·(P − P̂)), eq. (2.3).
func (c *Comparison) ExcessRisk() float64 {
	low, high := c.SplitExcessRisk(c.lambda[c.basis.RowCount])
	return low + high
}

// ComputeProjectorDistance returns the squared Hilbert–Schmidt distance ‖P − P̂‖² = 2·Σ_{k>d} ⟨P_k, P̂⟩, eq. (2.18). If
// λ_d = λ_{d+1}, P is not unique, and the value is meaningless.
func (c *Comparison) ComputeProjectorDistance() float64 {
	return 2 * floats.Sum(c.squaredSines[c.basis.RowCount:])
}

// ComputeERMBound returns ⟨Σ − S, P − P̂⟩, where S is the covariance of sample. This is the right side of eq. (2.5),
// the basic inequality of empirical risk minimisation (ERM).
func (c *Comparison) ComputeERMBound(sample *Sample, threads int) float64 {
	// With the factor F, Q = I − P and Q̂ = I − P̂, the empirical excess is ⟨S, P̂ − P⟩ = ‖P̂QF‖² − ‖Q̂PF‖² − 2⟨Q̂PF, QF⟩.
	factor := sample.getFactor()
	d := c.basis.RowCount
	p := factor.RowCount
	projected := ensureShape(&c.projectedTrailing, d, factor.ColumnCount)                    // P̂QF, in the coordinates of the basis
	residual := ensureShape(&c.residualLeading, c.residuals.ColumnCount, factor.ColumnCount) // Q̂PF
	linalg.Gemm(linalg.NoTranspose, linalg.NoTranspose, 1, c.basis.SliceBlock(0, d, d, p-d), factor.SliceRows(d, p), 0, projected, threads)
	linalg.Gemm(linalg.Transpose, linalg.NoTranspose, 1, c.residuals, factor.SliceRows(0, d), 0, residual, threads)
	empiricalExcess := linalg.Dot(projected.Data, projected.Data) - linalg.Dot(residual.Data, residual.Data)
	for k := d; k < p; k++ {
		residualRow := residual.Data[k*factor.ColumnCount:][:factor.ColumnCount]
		empiricalExcess -= 2 * linalg.Dot(residualRow, factor.Data[k*factor.Stride:][:factor.ColumnCount])
	}
	return c.ExcessRisk() + empiricalExcess
}
