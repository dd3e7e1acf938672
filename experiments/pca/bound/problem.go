// Package bound evaluates the bounds of Reiß and Wahl, "Non-asymptotic upper bounds for the reconstruction error of
// PCA". Each method is named after the statement that it evaluates: Theorem26 in a name means Theorem 2.6.
//
// The formulas in this package use the following notation. Indices start at 1, as in the paper, and x/0 = ∞.
//
//	n, d, p    the sample size, the rank of the projector, and the dimension
//	Σ, λ_j     the population covariance, and its eigenvalues in decreasing order
//	S, λ̂_j     the sample covariance XᵀX/n, and its eigenvalues in decreasing order
//	Δ          Σ − S
//	P, P̂       the projectors onto the d leading eigenvectors of Σ and of S
//	P_j        the projector onto eigenvector j of Σ
//	⟨A, B⟩     tr(AᵀB); ‖A‖ is the Hilbert–Schmidt norm, and ‖A‖_∞ is the operator norm
//	T, T_s     tr Σ, and the tail trace tr_{>s}(Σ) = Σ_{j>s} λ_j
//	g_j        λ_j − λ_{d+1}, for j ≤ d
//	h_k        λ_d − λ_k, for k > d
//	E          the excess risk ⟨Σ, P − P̂⟩, eq. (2.3); 𝔼 denotes expectation
//	E_{≤d}(μ)  Σ_{j≤d} (λ_j − μ)·⟨P_j, I − P̂⟩, the low part of E in Lemma 2.5
//	E_{>d}(μ)  Σ_{k>d} (μ − λ_k)·⟨P_k, P̂⟩, the high part of E in Lemma 2.5
//	C2, C3     the constants of eq. (2.4) and eq. (3.19)
//	ρ          the exponential remainder exp(−n/(32·C3²))
//
// The parameters c, c2 and c3 are the constants C, C2 and C3, and a parameter of type [Constants] supplies C and C3. A
// bound is returned whether or not its side condition holds. Each side condition is expressed as the minimum n that
// satisfies it.
package bound

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// C3 is the value that this project assigns to the constant of eq. (3.19), which the paper leaves unspecified. Gaussian
// data require C3 ≥ 6.81. That 7 suffices is a convention, not a theorem.
const C3 = 7.0

// Constants contains the constants C and C3 of a bound in expectation. Setting C3 = 0 drops the exponential remainder
// terms that depend on C3.
type Constants struct{ C, C3 float64 }

// NewTheorem26Constants returns the constants of Theorem 2.6 and its corollaries: C = 8·C2 + 8·c3², with C2 = 1 as for
// Gaussian data.
func NewTheorem26Constants(c3 float64) Constants { return Constants{8 + 8*c3*c3, c3} }

// NewTheorem29Constants returns the constants of Theorem 2.9: C = 16·C2 + 8·c3², with C2 = 1 as for Gaussian data.
func NewTheorem29Constants(c3 float64) Constants { return Constants{16 + 8*c3*c3, c3} }

// Problem describes PCA of rank d = D on n = N observations, from a population whose covariance has the eigenvalues
// Lambda, in decreasing order. The methods require 1 ≤ D < len(Lambda).
type Problem struct {
	Lambda []float64
	N      float64
	D      int
}

// GetEigenvalue returns λ_j, for 1 ≤ j ≤ p.
func (p Problem) GetEigenvalue(j int) float64 { return p.Lambda[j-1] }

// ComputeTailTrace returns T_s = Σ_{j>s} λ_j. It is tr Σ for s = 0, and the oracle reconstruction error of eq. (2.1)
// for s = d.
func (p Problem) ComputeTailTrace(s int) float64 { return floats.Sum(p.Lambda[s:]) }

// ComputeGap returns g_j = λ_j − λ_{d+1} for j ≤ d, and h_j = λ_d − λ_j for j > d.
func (p Problem) ComputeGap(j int) float64 {
	if j <= p.D {
		return p.GetEigenvalue(j) - p.GetEigenvalue(p.D+1)
	}
	return p.GetEigenvalue(p.D) - p.GetEigenvalue(j)
}

// ComputeGapMidpoint returns μ = (λ_d + λ_{d+1})/2.
func (p Problem) ComputeGapMidpoint() float64 {
	return (p.GetEigenvalue(p.D) + p.GetEigenvalue(p.D+1)) / 2
}

// ComputeRelativeGap returns g_j/λ_j = (λ_j − λ_{d+1})/λ_j, for j ≤ d.
func (p Problem) ComputeRelativeGap(j int) float64 { return p.ComputeGap(j) / p.GetEigenvalue(j) }

// SumInverseRelativeGaps returns Σ_{j≤s} λ_j/(λ_j − λ_{d+1}), for s ≤ d.
func (p Problem) SumInverseRelativeGaps(s int) float64 {
	return SumRange(1, s, func(j int) float64 { return 1 / p.ComputeRelativeGap(j) })
}

// SumRange returns the sum of term(i) over first ≤ i ≤ last. An empty range has the sum 0.
func SumRange(first, last int, term func(i int) float64) float64 {
	var total float64
	for i := first; i <= last; i++ {
		total += term(i)
	}
	return total
}

// divideOrInf returns a/b, or +∞ if b = 0, even if a = 0.
func divideOrInf(a, b float64) float64 {
	if b == 0 {
		return math.Inf(1)
	}
	return a / b
}

// computeExpDecay returns exp(−a/b), which is 0 for b = 0.
func computeExpDecay(a, b float64) float64 { return math.Exp(-divideOrInf(a, b)) }

func computeSquare(x float64) float64 { return x * x }
