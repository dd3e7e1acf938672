package bound

import (
	"math"
	"slices"
)

// Proposition22 returns the two bounds on 𝔼E in Proposition 2.2, eq. (2.6), where c2 is the constant C2 of eq. (2.4):
//
//	global = √(4·C2·d/n)·T
//	local  = 4·C2·T²/(n·g_d)
func (p Problem) Proposition22(c2 float64) (global, local float64) {
	variance := 4 * c2 * computeSquare(p.ComputeTailTrace(0)) / p.N
	return math.Sqrt(float64(p.D) * variance), divideOrInf(variance, p.ComputeGap(p.D))
}

// EvaluateProposition24 returns the bound of Proposition 2.4, with C = c:
//
//	𝔼E ≤ C·Σ_{j≤d} max(√(λ_j·T_{j−1}/n), T_{j−1}/n)
func (p Problem) EvaluateProposition24(c float64) float64 {
	var total float64
	tailTrace := p.ComputeTailTrace(p.D)
	for _, lambda := range slices.Backward(p.Lambda[:p.D]) {
		tailTrace += lambda
		total += max(math.Sqrt(lambda)*math.Sqrt(tailTrace/p.N), tailTrace/p.N)
	}
	return c * total
}

// EvaluateDimensionCondition returns 16·c3²·d, the minimum n that satisfies d ≤ n/(16·C3²). Theorem 2.6 and its
// corollaries require this condition for their bounds on E_{>d}(μ).
func (p Problem) EvaluateDimensionCondition(c3 float64) float64 { return 16 * c3 * c3 * float64(p.D) }

// EvaluateTheorem26Low returns the first bound of Theorem 2.6 for each r = 0, …, d, at index r. It requires
// λ_{d+1} ≤ μ ≤ λ_d. With M(μ, r) from [Problem.ComputeLowRemainder], the bound is
//
//	𝔼E_{≤d}(μ) ≤ C·Σ_{j≤r} (λ_j − μ)·λ_j·T/(n·g_j²) + M(μ, r)
func (p Problem) EvaluateTheorem26Low(mu float64, k Constants) []float64 {
	bounds := make([]float64, p.D+1)
	scale := k.C * p.ComputeTailTrace(0) / p.N
	var mainTerm float64
	for r := range bounds {
		if r > 0 {
			mainTerm += scale * p.computeTheorem26Weight(r, mu)
		}
		bounds[r] = mainTerm + p.ComputeLowRemainder(mu, r)
	}
	return bounds
}

// EvaluateTheorem26High returns the second bound of Theorem 2.6 for each l = d+1, …, p+1, at index l − d − 1. It
// requires λ_{d+1} ≤ μ ≤ λ_d, and its side condition is [Problem.EvaluateDimensionCondition]. With M′(μ, l) from
// [Problem.ComputeHighRemainder], the bound is
//
//	𝔼E_{>d}(μ) ≤ C·Σ_{k≥l} (μ − λ_k)·λ_k·T/(n·h_k²) + M′(μ, l) + (μ − λ_p)·ρ
func (p Problem) EvaluateTheorem26High(mu float64, k Constants) []float64 {
	last := len(p.Lambda)
	bounds := make([]float64, last-p.D+1)
	scale := k.C * p.ComputeTailTrace(0) / p.N
	mainTerm := (mu - p.GetEigenvalue(last)) * p.computeExponentialRemainder(k)
	for l := last + 1; l > p.D; l-- {
		if l <= last {
			mainTerm += scale * p.computeTheorem26Weight(l, mu)
		}
		bounds[l-p.D-1] = mainTerm + p.ComputeHighRemainder(mu, l)
	}
	return bounds
}

// EvaluateTheorem26 returns the bound on 𝔼E that follows from Theorem 2.6 and Lemma 2.5: the minimum over r of
// [Problem.EvaluateTheorem26Low], plus the minimum over l of [Problem.EvaluateTheorem26High].
func (p Problem) EvaluateTheorem26(mu float64, k Constants) float64 {
	return slices.Min(p.EvaluateTheorem26Low(mu, k)) + slices.Min(p.EvaluateTheorem26High(mu, k))
}

// computeTheorem26Weight returns |λ_j − μ|·λ_j/gap², where gap is g_j for j ≤ d and h_j for j > d. It multiplies two
// ratios, because gap² can underflow.
func (p Problem) computeTheorem26Weight(j int, mu float64) float64 {
	lambda := p.GetEigenvalue(j)
	gap := p.ComputeGap(j)
	return divideOrInf(math.Abs(lambda-mu), gap) * divideOrInf(lambda, gap)
}

// ComputeLowRemainder returns M(μ, r) = Σ (λ_j − μ) over r < j ≤ min(d, r+p−d), as in Theorem 2.6. It is the maximum
// contribution of the indices j > r to E_{≤d}(μ).
func (p Problem) ComputeLowRemainder(mu float64, r int) float64 {
	return SumRange(r+1, min(p.D, r+len(p.Lambda)-p.D), func(j int) float64 { return p.GetEigenvalue(j) - mu })
}

// ComputeHighRemainder returns M′(μ, l) = Σ (μ − λ_k) over max(d+1, l−d) ≤ k < l, as in Theorem 2.6. It is the maximum
// contribution of the indices k < l to E_{>d}(μ).
func (p Problem) ComputeHighRemainder(mu float64, l int) float64 {
	return SumRange(max(p.D+1, l-p.D), l-1, func(k int) float64 { return mu - p.GetEigenvalue(k) })
}

// computeExponentialRemainder returns ρ = exp(−n/(32·C3²)), which is 0 for C3 = 0.
func (p Problem) computeExponentialRemainder(k Constants) float64 {
	return computeExpDecay(p.N, 32*k.C3*k.C3)
}

// EvaluateCorollary27 returns the two bounds of Corollary 2.7, which hold for every μ in [λ_{d+1}, λ_d]. The side
// condition of high is [Problem.EvaluateDimensionCondition].
//
//	𝔼E_{≤d}(μ) ≤ low  = Σ_{j≤d} min(C·λ_j·T/(n·g_j), g_j)
//	𝔼E_{>d}(μ) ≤ high = Σ_{k>d} min(C·λ_k·T/(n·h_k), h_k) + h_p·ρ
func (p Problem) EvaluateCorollary27(k Constants) (low, high float64) {
	scale := k.C * p.ComputeTailTrace(0) / p.N
	last := len(p.Lambda)
	term := func(j int) float64 {
		return min(divideOrInf(scale*p.GetEigenvalue(j), p.ComputeGap(j)), p.ComputeGap(j))
	}
	return SumRange(1, p.D, term), SumRange(p.D+1, last, term) + p.ComputeGap(last)*p.computeExponentialRemainder(k)
}

// EvaluateCorollary28Local returns the local bound of Corollary 2.8, which has the rate 1/n. The sums omit the terms
// whose gap is 0. The side condition is [Problem.EvaluateDimensionCondition].
//
//	𝔼E ≤ (C·T/n)·(Σ_{j≤d} λ_j/g_j + Σ_{k>d} λ_k/h_k) + λ_d·ρ
func (p Problem) EvaluateCorollary28Local(k Constants) float64 {
	inverseGapSum := SumRange(1, len(p.Lambda), func(j int) float64 {
		if p.ComputeGap(j) == 0 {
			return 0
		}
		return p.GetEigenvalue(j) / p.ComputeGap(j)
	})
	return k.C*p.ComputeTailTrace(0)/p.N*inverseGapSum + p.GetEigenvalue(p.D)*p.computeExponentialRemainder(k)
}

// EvaluateCorollary28Global returns the global bound of Corollary 2.8, eq. (2.10), with C = c. It has the rate 1/√n,
// and its side condition is [Problem.EvaluateDimensionCondition].
//
//	𝔼E ≤ √(C·T/n)·(Σ_{j≤d} √λ_j + √(d·T_d))
func (p Problem) EvaluateCorollary28Global(c float64) float64 {
	rootSum := p.sumLeadingSquareRoots() + math.Sqrt(float64(p.D)*p.ComputeTailTrace(p.D))
	return math.Sqrt(c*p.ComputeTailTrace(0)/p.N) * rootSum
}

// sumLeadingSquareRoots returns Σ_{j≤d} √λ_j.
func (p Problem) sumLeadingSquareRoots() float64 {
	return SumRange(1, p.D, func(j int) float64 { return math.Sqrt(p.GetEigenvalue(j)) })
}

// Condition211 returns the minimum n that satisfies condition (2.11) at the index s, for 1 ≤ s ≤ d:
//
//	n ≥ 256·C3²·(λ_s/g_s)·Σ_{j≤s} λ_j/g_j
func (p Problem) Condition211(s int, c3 float64) float64 {
	return 256 * c3 * c3 * p.SumInverseRelativeGaps(s) / p.ComputeRelativeGap(s)
}

// FindMaxAdmissibleIndex returns the largest s ≤ d that satisfies condition (2.11), or 0 if there is none.
func (p Problem) FindMaxAdmissibleIndex(c3 float64) int {
	s := 0
	for s < p.D && p.Condition211(s+1, c3) <= p.N {
		s++
	}
	return s
}

// EvaluateTheorem29 returns the bound of Theorem 2.9, for 0 ≤ r ≤ s ≤ d and s ≥ 1. Its side condition is
// [Problem.Condition211] at s.
//
//	𝔼E_{≤d}(λ_{d+1}) ≤ (C/n)·(T_s + T·exp(−n·g_s²/(256·C3²·λ_s²)))·Σ_{j≤r} λ_j/g_j + 2·Σ_{r<j≤d} g_j
func (p Problem) EvaluateTheorem29(r, s int, k Constants) float64 {
	decay := computeExpDecay(p.N*computeSquare(p.ComputeRelativeGap(s)), 256*k.C3*k.C3)
	trace := p.ComputeTailTrace(s) + p.ComputeTailTrace(0)*decay
	return k.C*trace/p.N*p.SumInverseRelativeGaps(r) + 2*SumRange(r+1, p.D, p.ComputeGap)
}

// ComputeGapFraction returns c_1 = (λ_d − λ_{d+1})/(λ_d − λ_p), the largest constant that satisfies the hypothesis of
// Corollary 2.10. It returns 0 if λ_d = λ_{d+1}.
func (p Problem) ComputeGapFraction() float64 {
	if p.ComputeGap(p.D) == 0 {
		return 0
	}
	return p.ComputeGap(p.D) / p.ComputeGap(len(p.Lambda))
}

// computeCorollary210Decay returns e_s = exp(−n·c_1²·(λ_s − λ_p)²/(c·λ_s²)), or 0 for s = 0.
func (p Problem) computeCorollary210Decay(s int, c float64) float64 {
	if s == 0 { // Corollary 2.10 allows s = 0, but λ_0 is undefined.
		return 0
	}
	relativeRange := 1 - p.GetEigenvalue(len(p.Lambda))/p.GetEigenvalue(s)
	return computeExpDecay(p.N*computeSquare(p.ComputeGapFraction()*relativeRange), c)
}

// EvaluateCorollary210Local returns the local bound of Corollary 2.10, with C = c and c_1 from
// [Problem.ComputeGapFraction]. Its side condition is [Problem.Condition211] at s = d.
//
//	𝔼E ≤ C/(c_1·n)·(T_d + T·exp(−n·c_1²·(λ_d − λ_p)²/(C·λ_d²)))·Σ_{j≤d} λ_j/g_j
func (p Problem) EvaluateCorollary210Local(c float64) float64 {
	trace := p.ComputeTailTrace(p.D) + p.ComputeTailTrace(0)*p.computeCorollary210Decay(p.D, c)
	return c / (p.ComputeGapFraction() * p.N) * trace * p.SumInverseRelativeGaps(p.D)
}

// EvaluateCorollary210Global returns the global bound of Corollary 2.10, with C = c and c_1 from
// [Problem.ComputeGapFraction]. The corollary takes s from [Problem.FindMaxAdmissibleIndex]. For s = 0, the exponential
// term is dropped.
//
//	𝔼E ≤ C/(c_1·√n)·(√T_s + √T·exp(−n·c_1²·(λ_s − λ_p)²/(C·λ_s²)))·Σ_{j≤d} √λ_j
func (p Problem) EvaluateCorollary210Global(s int, c float64) float64 {
	traceRoots := math.Sqrt(p.ComputeTailTrace(s)) + math.Sqrt(p.ComputeTailTrace(0))*p.computeCorollary210Decay(s, c)
	return c / (p.ComputeGapFraction() * math.Sqrt(p.N)) * traceRoots * p.sumLeadingSquareRoots()
}

// EvaluateCorollary211 returns the bound of Corollary 2.11 on the expected reconstruction error, which is the excess
// risk plus the oracle risk T_d. It takes C = c, and its side condition is [Problem.Condition211] at s.
//
//	𝔼E + T_d ≤ C·(T_s + T·exp(−n·g_s²/(C·λ_s²)))
func (p Problem) EvaluateCorollary211(s int, c float64) float64 {
	decay := computeExpDecay(p.N*computeSquare(p.ComputeRelativeGap(s)), c)
	return c * (p.ComputeTailTrace(s) + p.ComputeTailTrace(0)*decay)
}

// FindSpikeParameters reports whether Σ/λ_p belongs to the spiked class of eq. (2.15), that is,
//
//	1 + κ·x ≥ λ_1/λ_p ≥ … ≥ λ_d/λ_p ≥ 1 + x and λ_{d+1} = … = λ_p.
//
// If it does, x = g_d/λ_p, and kappa is the minimum κ: g_1/g_d, or 1 if g_1 = 0.
func (p Problem) FindSpikeParameters() (x, kappa float64, spiked bool) {
	minEigenvalue := p.GetEigenvalue(len(p.Lambda))
	x = p.ComputeGap(p.D) / minEigenvalue
	kappa = 1
	if p.ComputeGap(1) > 0 {
		kappa = divideOrInf(p.ComputeGap(1), p.ComputeGap(p.D))
	}
	return x, kappa, p.GetEigenvalue(p.D+1) == minEigenvalue && !math.IsInf(kappa, 1)
}

// EvaluateSpikedBound216 returns the bound of eq. (2.16), multiplied by λ_p because the paper assumes λ_p = 1. It
// applies only if [Problem.FindSpikeParameters], which supplies x and κ, reports a spiked spectrum.
//
//	𝔼E ≤ λ_p·(min(C·κ·(1 + κ·x)·d·(p − d)/(n·x), d·κ·x, (p − d)·κ·x) + κ·x·ρ)
//
// With C = κ = 1 and C3 = 0, the result is the minimax rate of eq. (2.17).
func (p Problem) EvaluateSpikedBound216(k Constants) float64 {
	x, kappa, _ := p.FindSpikeParameters()
	d := float64(p.D)
	codimension := float64(len(p.Lambda) - p.D)
	maxSpike := kappa * x
	local := divideOrInf(k.C*kappa*(1+maxSpike)*d*codimension, p.N*x)
	mainTerm := min(local, d*maxSpike, codimension*maxSpike)
	return p.GetEigenvalue(len(p.Lambda)) * (mainTerm + maxSpike*p.computeExponentialRemainder(k))
}

// LimitWeights returns the weights w_jk of the limit distribution in Proposition 2.13, ordered by j and then by k.
// Pairs with λ_j = λ_k are omitted. For Gaussian data, n·E converges in distribution to Σ w_jk·χ²₁, with independent
// terms and
//
//	w_jk = λ_j·λ_k/(λ_j − λ_k) for j ≤ d < k.
func (p Problem) LimitWeights() []float64 {
	return p.listPairWeights(func(high, low float64) float64 { return high / (high - low) * low })
}

// ComputeProjectorLimitWeights returns the weights w_jk of the limit distribution in eq. (2.20), in the order of
// [Problem.LimitWeights]. For Gaussian data with λ_d > λ_{d+1}, n·‖P − P̂‖² converges in distribution to Σ w_jk·χ²₁,
// with independent terms and
//
//	w_jk = 2·λ_j·λ_k/(λ_j − λ_k)² for j ≤ d < k.
func (p Problem) ComputeProjectorLimitWeights() []float64 {
	return p.listPairWeights(func(high, low float64) float64 { return 2 * high / (high - low) * low / (high - low) })
}

// listPairWeights returns weight(λ_j, λ_k) for each j ≤ d < k with λ_j > λ_k, ordered by j and then by k.
func (p Problem) listPairWeights(weight func(high, low float64) float64) []float64 {
	var weights []float64
	for _, high := range p.Lambda[:p.D] {
		for _, low := range p.Lambda[p.D:] {
			if high > low {
				weights = append(weights, weight(high, low))
			}
		}
	}
	return weights
}
