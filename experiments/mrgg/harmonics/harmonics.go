// Package harmonics implements harmonic analysis for functions of an inner product on the sphere S^{d−1}.
//
// Expectations are taken under the distribution of t = ⟨X, Y⟩ for independent uniform points X and Y, which has mass 1.
// The zonal polynomial of degree l is Z_l = G_l/G_l(1), where G_l is the Gegenbauer polynomial of parameter (d−2)/2,
// and d_l is the number of spherical harmonics of degree l. In this notation, equations (13) and (14) of De Castro and
// Duchemin (2020) and Parseval's identity are
//
//	p_l = E p(t) Z_l(t),   p = Σ d_l p_l Z_l,   ‖p‖² = Σ d_l p_l².
//
// The resolution R is the highest degree of a truncated series, and R̃ = d_0 + … + d_R. Degrees start at 0, and d must
// be at least 3. Functions do not modify their arguments, except for a leading dst.
package harmonics

import "math"

// ComputeMultiplicity returns d_l, the dimension of the space of spherical harmonics of degree l on S^{d−1}, and thus
// the multiplicity of the eigenvalue p_l (Section 2):
//
//	d_l = C(l+d−3, l)·(2l+d−2)/(d−2).
//
// The result is exact if it is less than 2⁵³/(2l+d).
func ComputeMultiplicity(d, l int) float64 {
	// The binomial coefficient C(l+d−3, l) is computed as a product of min(l, d−3) factors.
	binomial := 1.0
	factorCount, offset := min(l, d-3), max(l, d-3)
	for k := 1; k <= factorCount; k++ {
		binomial = binomial * float64(offset+k) / float64(k)
	}
	return binomial * float64(2*l+d-2) / float64(d-2)
}

// CountHarmonicsUpTo returns R̃ = d_0 + … + d_R for R = resolution, or math.MaxInt32 if R̃ exceeds it. R̃ equals the
// multiplicity of degree R in dimension d+1.
func CountHarmonicsUpTo(d, resolution int) int {
	return int(min(ComputeMultiplicity(d+1, resolution), math.MaxInt32))
}

// FindMaxResolution returns the largest resolution R with R̃ ≤ n in dimension d.
func FindMaxResolution(d, n int) int {
	resolution := 0
	for CountHarmonicsUpTo(d, resolution+1) <= n {
		resolution++
	}
	return resolution
}

// computeRecurrenceCoefficients returns a and b such that Z_{l+1}(t) = a t Z_l(t) − b Z_{l−1}(t) in dimension d.
func computeRecurrenceCoefficients(d, l int) (a, b float64) {
	return float64(2*l+d-2) / float64(l+d-2), float64(l) / float64(l+d-2)
}

// EvaluateZonalPolynomials sets dst[l] = Z_l(t) in dimension d, for every index l of dst.
func EvaluateZonalPolynomials(dst []float64, d int, t float64) {
	previous, current := 0.0, 1.0
	for l := range dst {
		dst[l] = current
		a, b := computeRecurrenceCoefficients(d, l)
		previous, current = current, a*t*current-b*previous
	}
}

// EvaluateWeight returns b_d (1−t²)^{(d−3)/2}, the density at t of the inner product of two independent uniform points
// of S^{d−1}. It is the weight w_β of equation (13), normalised to mass 1.
func EvaluateWeight(d int, t float64) float64 {
	return computeWeightNormalizer(d) * math.Pow((1-t)*(1+t), float64(d-3)/2)
}

// computeWeightNormalizer returns the constant b_d = Γ(d/2)/(√π Γ((d−1)/2)) of equation (13).
func computeWeightNormalizer(d int) float64 {
	logNumerator, _ := math.Lgamma(float64(d) / 2)
	logDenominator, _ := math.Lgamma(float64(d-1) / 2)
	return math.Exp(logNumerator-logDenominator) / math.SqrtPi
}

// NewSeries returns the function Σ d_l p_l Z_l of equation (14), where p_l = coefficients[l]. The function uses
// Clenshaw's recurrence, and does not retain coefficients.
func NewSeries(d int, coefficients []float64) func(t float64) float64 {
	type term struct{ weight, a, b float64 }
	terms := make([]term, len(coefficients)) // in order of decreasing degree
	for l, p := range coefficients {
		a, _ := computeRecurrenceCoefficients(d, l)
		_, b := computeRecurrenceCoefficients(d, l+1)
		terms[len(terms)-1-l] = term{ComputeMultiplicity(d, l) * p, a, b}
	}
	return func(t float64) float64 {
		var sum, previousSum float64
		for _, term := range terms {
			sum, previousSum = term.weight-term.b*previousSum+term.a*t*sum, sum
		}
		return sum
	}
}
