package bound

import "math"

// TailBound is an upper bound on a probability, together with its side condition.
type TailBound struct {
	Probability   float64 // the upper bound, which may exceed 1
	MinSampleSize float64 // the minimum n that satisfies the side condition
}

// computeBernsteinExponent returns min(z, z²).
func computeBernsteinExponent(z float64) float64 { return min(z, z*z) }

// EvaluateInequality319 returns the bound of eq. (3.19), whose side condition is n ≥ T/(λ_1·min(x, x²)):
//
//	Pr(‖Δ‖_∞ > C3·λ_1·x) ≤ exp(−n·min(x, x²))
func (p Problem) EvaluateInequality319(x float64) TailBound {
	return TailBound{
		Probability:   math.Exp(-p.N * computeBernsteinExponent(x)),
		MinSampleSize: p.ComputeTailTrace(0) / (p.GetEigenvalue(1) * computeBernsteinExponent(x)),
	}
}

// EvaluateLemma36 returns the bound of Lemma 3.6 for s = d and μ = λ_{d+1}. Its side condition is
// [Problem.Condition211] at s = d. With S_{≤d} = Σ_{j≤d} P_j/√g_j as in eq. (3.5), the bound is
//
//	Pr(‖S_{≤d}·Δ·S_{≤d}‖_∞ > 1/16) ≤ exp(−n·g_d²/(256·C3²·λ_d²))
func (p Problem) EvaluateLemma36(c3 float64) TailBound {
	return TailBound{
		Probability:   computeExpDecay(p.N*computeSquare(p.ComputeRelativeGap(p.D)), 256*c3*c3),
		MinSampleSize: p.Condition211(p.D, c3),
	}
}

// EvaluateTheorem37 returns the bound of Theorem 3.7 for x > 0, and its side condition (3.20). With z = x/(C3·λ_{d+1}),
// they are
//
//	Pr(λ̂_{d+1} − λ_{d+1} > x) ≤ exp(−n·min(z, z²))
//	n ≥ C3·max(1/z, 1)·Σ_{k>d} λ_k/(λ_{d+1} − λ_k + x)
func (p Problem) EvaluateTheorem37(x, c3 float64) TailBound {
	return p.computeEigenvalueTailBound(p.D+1, len(p.Lambda), p.D+1, x, c3)
}

// EvaluateTheorem310 returns the bound of Theorem 3.10 for x > 0, and its side condition (3.26). With z = x/(C3·λ_d),
// they are
//
//	Pr(λ̂_d − λ_d < −x) ≤ exp(−n·min(z, z²))
//	n ≥ C3·max(1/z, 1)·Σ_{j≤d} λ_j/(λ_j − λ_d + x)
func (p Problem) EvaluateTheorem310(x, c3 float64) TailBound {
	return p.computeEigenvalueTailBound(1, p.D, p.D, x, c3)
}

// computeEigenvalueTailBound evaluates the formula that Theorems 3.7 and 3.10 have in common, for a deviation of size x
// from λ_pivot. The sum in the side condition runs over the indices from first to last.
func (p Problem) computeEigenvalueTailBound(first, last, pivot int, x, c3 float64) TailBound {
	z := x / (c3 * p.GetEigenvalue(pivot))
	return TailBound{
		Probability:   math.Exp(-p.N * computeBernsteinExponent(z)),
		MinSampleSize: c3 * max(1/z, 1) * p.sumEigenvalueGapRatios(first, last, pivot, x),
	}
}

// sumEigenvalueGapRatios returns Σ λ_i/(|λ_i − λ_pivot| + x) over first ≤ i ≤ last.
func (p Problem) sumEigenvalueGapRatios(first, last, pivot int, x float64) float64 {
	return SumRange(first, last, func(i int) float64 {
		return p.GetEigenvalue(i) / (math.Abs(p.GetEigenvalue(i)-p.GetEigenvalue(pivot)) + x)
	})
}

// EvaluateCorollary39 returns the bound (3.25) of Corollary 3.9 for j ≤ d, and its side condition (3.24):
//
//	Pr(λ̂_{d+1} − λ_{d+1} > g_j/2) ≤ exp(−n·g_j²/(4·C3²·λ_j²))
//	n ≥ 4·C3²·(λ_j/g_j)·Σ_{k>d} λ_k/(λ_j − λ_k)
func (p Problem) EvaluateCorollary39(j int, c3 float64) TailBound {
	gap := p.ComputeRelativeGap(j)
	return TailBound{
		Probability:   computeExpDecay(p.N*gap*gap, 4*c3*c3),
		MinSampleSize: 4 * c3 * c3 / gap * p.sumEigenvalueGapRatios(p.D+1, len(p.Lambda), j, 0),
	}
}

// EvaluateCorollary311 returns the bound (3.31) of Corollary 3.11 for k > d, and its side condition (3.30):
//
//	Pr(λ̂_d − λ_d < −h_k/2) ≤ 2·exp(−n·h_k²/(4·C3²·λ_d²))
//	n ≥ 4·C3²·(λ_d/h_k)·Σ_{j≤d} λ_j/(λ_j − λ_k)
func (p Problem) EvaluateCorollary311(k int, c3 float64) TailBound {
	gap := p.ComputeGap(k) / p.GetEigenvalue(p.D)
	return TailBound{
		Probability:   2 * computeExpDecay(p.N*gap*gap, 4*c3*c3),
		MinSampleSize: 4 * c3 * c3 / gap * p.sumEigenvalueGapRatios(1, p.D, k, 0),
	}
}

// EvaluateCorollary214 returns the two bounds of Corollary 2.14 for y > 0, where c is the corollary's unspecified
// constant. The result upper bounds Pr(λ̂_d/λ_d − 1 > y), and lower bounds Pr(λ̂_d/λ_d − 1 < −y). Both have the value
// exp(1 − c·n·min(y, y²)). The sum in their side condition runs over i > d for upper, and over i < d for lower:
//
//	n ≥ 2·C3²/min(y, 1)·Σ_i λ_i/(|λ_i − λ_d| + y·λ_d)
func (p Problem) EvaluateCorollary214(y, c, c3 float64) (upper, lower TailBound) {
	probability := math.Exp(1 - c*p.N*computeBernsteinExponent(y))
	scale := 2 * c3 * c3 / min(y, 1)
	x := y * p.GetEigenvalue(p.D)
	upper = TailBound{
		Probability:   probability,
		MinSampleSize: scale * p.sumEigenvalueGapRatios(p.D+1, len(p.Lambda), p.D, x),
	}
	lower = TailBound{
		Probability:   probability,
		MinSampleSize: scale * p.sumEigenvalueGapRatios(1, p.D-1, p.D, x),
	}
	return upper, lower
}
