package curve

import "math"

const (
	maxPolynomialDegree = 20
	// minBasisNorm is the norm below which the next orthogonal polynomial is numerically zero on the groups.
	minBasisNorm = 1e-9
	// maxExcessCost is the largest amount by which the cost of a candidate degree may exceed that of the best degree.
	maxExcessCost = 10
	// maxExtrapolation is the width of one coarse group. Further than this from the observed inner products, a
	// polynomial is not determined by the data and is continued as a constant.
	maxExtrapolation = 2.0 / coarseGroupCount
)

// fitPolynomials returns the weighted least-squares polynomials whose cost is within maxExcessCost of the minimum over
// the degrees. It expands them in the polynomials that are orthonormal under r.weight, which the Stieltjes procedure
// generates: q_{k+1} = ((t − center_k) q_k − norm_k q_{k−1})/norm_{k+1}. For uniform points and equal variances, the
// q_k are the normalised Gegenbauer polynomials.
func (r regression) fitPolynomials() []candidate {
	var centers, norms, coefficients, costs []float64
	previous, q := make([]float64, len(r.t)), make([]float64, len(r.t))
	for g := range q {
		q[g] = 1
	}
	cost := 0.0
	minCost := math.Inf(1)
	for range min(maxPolynomialDegree+1, len(r.t)) {
		var squaredNorm, moment, projection float64
		for g, w := range r.weight {
			squaredNorm += w * q[g] * q[g]
			moment += w * q[g] * q[g] * r.t[g]
			projection += w * q[g] * r.edgeFraction[g]
		}
		norm := math.Sqrt(squaredNorm)
		if norm < minBasisNorm {
			break
		}
		center := moment / squaredNorm
		for g, t := range r.t {
			previous[g], q[g] = q[g]/norm, (t-center)*q[g]/norm-norm*previous[g]
		}
		cost += parameterPenalty - projection*projection/squaredNorm
		minCost = min(minCost, cost)
		centers = append(centers, center)
		norms = append(norms, norm)
		coefficients = append(coefficients, projection/norm)
		costs = append(costs, cost)
	}
	var candidates []candidate
	for degree, cost := range costs {
		if cost > minCost+maxExcessCost {
			continue
		}
		candidates = append(candidates, r.newSmoothCandidate(PolynomialFamily, float64(degree+1), func(t float64) float64 {
			t = min(max(t, r.t[0]-maxExtrapolation), r.t[len(r.t)-1]+maxExtrapolation)
			previous, q := 0.0, 1.0
			sum := 0.0
			for k, c := range coefficients[:degree+1] {
				q /= norms[k]
				sum += c * q
				previous, q = q, (t-centers[k])*q-norms[k]*previous
			}
			return sum
		}))
	}
	return candidates
}
