package curve

import (
	"math"
	"slices"
)

// Family identifies a family of curves.
type Family string

// The families that [FitBlend] can combine.
const (
	SplineFamily     Family = "spline"     // see [Spline]
	PolynomialFamily Family = "gegenbauer" // the span of the Gegenbauer polynomials up to degree 20 at most
	IsotonicFamily   Family = "isotonic"   // non-decreasing or non-increasing curves
	StepFamily       Family = "steps"      // up to three jumps, added to a polynomial of degree 3 at most
)

// ListFamilies returns all families.
func ListFamilies() []Family {
	return []Family{SplineFamily, PolynomialFamily, IsotonicFamily, StepFamily}
}

// Blur describes the estimation error of the points. Because of this error, the edge probability as a function of the
// estimated inner product is the envelope convolved with a smoothing kernel.
type Blur struct {
	Dimension int     // d; the points are on the unit sphere of ℝ^d
	Variance  float64 // the error variance of one tangent coordinate of one point
}

// Blend is a weighted mean of fitted curves.
type Blend struct {
	// Family is the family of the curve with the largest weight.
	Family Family
	// Breaks lists the inner products at which a component has a jump, in increasing order.
	Breaks []float64

	components []candidate
	weights    []float64 // of the components, not normalised
}

// candidate is one fitted curve.
type candidate struct {
	family           Family
	degreesOfFreedom float64
	blurred          func(t float64) float64 // the edge probability at an estimated inner product t
	deblurred        func(t float64) float64 // the edge probability at a true inner product t
	breaks           []float64               // the inner products at which deblurred has a jump
}

// regression is a weighted least-squares problem with one observation for each group of pairs.
type regression struct {
	t, edgeFraction []float64
	// weight holds the inverse variances under a pilot curve. They are bounded above, so that the groups where p is
	// near 0 or 1 do not dominate the fit.
	weight []float64
	// comparisonWeight holds the weights with which fitted curves are compared. Their variances include a term for
	// model error, so that a curve is not penalised for missing the exact shape of a blurred jump.
	comparisonWeight []float64
	blur             Blur
}

const (
	// The variance p(1 − p) of one pair is at least minRelativeVariance times its value at the edge density, and at
	// least minVariance.
	minRelativeVariance = 0.2
	minVariance         = 1e-12
	// shapeErrorFactor scales the model error that is tolerated where the pilot curve is steep relative to the blur.
	shapeErrorFactor = 0.1
	// parameterPenalty is the cost of one degree of freedom, in units of χ².
	parameterPenalty = 4.0
	// minBlendWeight is the weight, relative to the best curve, that a curve must exceed to be part of a blend.
	minBlendWeight = 0.01
)

// FitBlend fits curves of the listed families to counts, deconvolves each with blur, and weights them by exp(−cost/2),
// where cost = χ² + 4·(degrees of freedom). pilot must be the spline fitted to counts. It determines the regression
// weights, and is the fallback if families yields no curve.
func FitBlend(counts Counts, pilot *Spline, blur Blur, families []Family) Blend {
	r := newRegression(counts, pilot, blur)
	var candidates []candidate
	if slices.Contains(families, PolynomialFamily) {
		candidates = append(candidates, r.fitPolynomials()...)
	}
	if slices.Contains(families, IsotonicFamily) {
		candidates = append(candidates, r.fitIsotonic(1), r.fitIsotonic(-1))
	}
	if slices.Contains(families, StepFamily) {
		candidates = append(candidates, r.fitStepCandidates(pilot)...)
	}
	if slices.Contains(families, SplineFamily) || len(candidates) == 0 {
		candidates = append(candidates, r.newSmoothCandidate(SplineFamily, pilot.DegreesOfFreedom, pilot.PredictProbability))
	}
	costs := make([]float64, len(candidates))
	for i, c := range candidates {
		costs[i] = r.computeChiSquared(c.blurred) + parameterPenalty*c.degreesOfFreedom
	}
	minCost := slices.Min(costs)
	blend := Blend{Family: candidates[slices.Index(costs, minCost)].family}
	for i, c := range candidates {
		weight := math.Exp((minCost - costs[i]) / 2)
		if weight > minBlendWeight {
			blend.components = append(blend.components, c)
			blend.weights = append(blend.weights, weight)
			blend.Breaks = append(blend.Breaks, c.breaks...)
		}
	}
	slices.Sort(blend.Breaks)
	blend.Breaks = slices.Compact(blend.Breaks)
	return blend
}

// PredictProbability returns the probability of an edge between two points whose true inner product is t.
func (b Blend) PredictProbability(t float64) float64 {
	var sum, totalWeight float64
	for i, component := range b.components {
		sum += b.weights[i] * clampProbability(component.deblurred(t))
		totalWeight += b.weights[i]
	}
	return sum / totalWeight
}

// newRegression returns the least-squares problem for counts, with the variances that pilot implies.
func newRegression(counts Counts, pilot *Spline, blur Blur) regression {
	r := regression{t: counts.T, blur: blur}
	density := counts.ComputeDensity()
	for g, t := range counts.T {
		p := pilot.PredictProbability(t)
		variance := max(p*(1-p), minRelativeVariance*density*(1-density), minVariance) / counts.Pairs[g]
		_, slope := pilot.EvaluateLogit(t)
		logitChange := math.Abs(slope) * math.Sqrt(2*blur.Variance*(1-t*t)) // over one standard deviation of the blur
		shapeError := shapeErrorFactor * p * (1 - p) * logitChange * min(logitChange*logitChange, 1)
		r.edgeFraction = append(r.edgeFraction, counts.Edges[g]/counts.Pairs[g])
		r.weight = append(r.weight, 1/variance)
		r.comparisonWeight = append(r.comparisonWeight, 1/(variance+shapeError*shapeError))
	}
	return r
}

// computeChiSquared returns Σ_g comparisonWeight[g]·(edgeFraction[g] − p(t[g]))², with p clamped to [0, 1].
func (r regression) computeChiSquared(p func(float64) float64) float64 {
	sum := 0.0
	for g, t := range r.t {
		residual := r.edgeFraction[g] - clampProbability(p(t))
		sum += r.comparisonWeight[g] * residual * residual
	}
	return sum
}

// newSmoothCandidate returns the candidate for a smooth fitted curve p, whose deblurred form is 2p − Kp, where K is
// the blur operator. K models the errors of two points as one step of a fixed angle in a random direction, and
// averages over the direction with a three-point quadrature rule.
func (r regression) newSmoothCandidate(family Family, degreesOfFreedom float64, p func(float64) float64) candidate {
	tangentDimension := float64(r.blur.Dimension - 1)
	stepCosine := math.Exp(-tangentDimension * r.blur.Variance)
	// The rule matches E u² = 1/(d−1) and E u⁴ = 3/(d²−1), where u is the first coordinate of the direction.
	outerNode := math.Sqrt((1 - stepCosine*stepCosine) * min(3/(tangentDimension+2), 1))
	outerWeight := (tangentDimension + 2) / (6 * tangentDimension)
	deblurred := func(t float64) float64 {
		offset := outerNode * math.Sqrt(max(1-t*t, 0))
		return 2*p(t) - outerWeight*(p(t*stepCosine-offset)+p(t*stepCosine+offset)) - (1-2*outerWeight)*p(t*stepCosine)
	}
	return candidate{family: family, degreesOfFreedom: degreesOfFreedom, blurred: p, deblurred: deblurred}
}

func clampProbability(p float64) float64 { return min(max(p, 0), 1) }
