package curve

import (
	"math"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/lapack/lapack64"
)

const (
	segmentCount = 24
	// splineOrder is the number of B-splines that are nonzero at one point. It is also the number of diagonals in the
	// upper triangle of the Hessian.
	splineOrder      = 4
	coefficientCount = segmentCount + splineOrder - 1
	// The weight λ of the roughness penalty is a power of ten from 10^minLogLambda to 10^maxLogLambda.
	minLogLambda = -1
	maxLogLambda = 5
	// ridgePenalty is the weight of ‖θ‖² in the cost. It keeps the logit finite on an exact threshold graph.
	ridgePenalty = 1e-7
	// Newton's method stops after maxNewtonSteps steps, or when no step with a predicted cost reduction above
	// newtonTolerance reduces the cost.
	maxNewtonSteps  = 50
	newtonTolerance = 1e-3
)

type (
	// coefficientVector has one entry for each B-spline.
	coefficientVector [coefficientCount]float64
	// bandMatrix is a symmetric band matrix. Entry (i, i+k) is at index i·splineOrder + k.
	bandMatrix [coefficientCount * splineOrder]float64
)

// Spline is a curve p whose logit is a cubic B-spline on 24 equal segments of [−1, 1].
type Spline struct {
	// DegreesOfFreedom is the effective number of parameters of the fit.
	DegreesOfFreedom float64

	theta     coefficientVector
	logLambda int     // log₁₀ λ
	aic       float64 // deviance + 2·DegreesOfFreedom
}

// FitSpline returns the spline whose coefficients θ minimise deviance + λ‖second differences of θ‖² + 10⁻⁷‖θ‖² on
// counts, with λ selected from 10⁵, 10⁴, …, 10⁻¹ by AIC. A steep linear logit has almost no penalty, so threshold
// envelopes need no special case.
func FitSpline(counts Counts) Spline {
	problem := newSplineProblem(counts)
	var fit Spline
	meanLogOdds := computeLogOdds(counts.ComputeTotals())
	for k := range fit.theta {
		fit.theta[k] = meanLogOdds
	}
	best := Spline{aic: math.Inf(1)}
	for logLambda := maxLogLambda; logLambda >= minLogLambda; logLambda-- {
		fit = problem.minimizeCost(fit.theta, logLambda)
		if fit.aic < best.aic {
			best = fit
		}
	}
	return best
}

// RefitToCounts is a warm-started [FitSpline] for counts that are close to those to which s was fitted. It starts from
// the coefficients and the λ of s, and changes λ only while AIC decreases.
func (s *Spline) RefitToCounts(counts Counts) Spline {
	problem := newSplineProblem(counts)
	best := problem.minimizeCost(s.theta, s.logLambda)
	for _, step := range []int{-1, 1} {
		for logLambda := best.logLambda + step; minLogLambda <= logLambda && logLambda <= maxLogLambda; logLambda += step {
			fit := problem.minimizeCost(best.theta, logLambda)
			if fit.aic >= best.aic {
				break
			}
			best = fit
		}
	}
	return best
}

// PredictProbability returns the edge probability p(t).
func (s *Spline) PredictProbability(t float64) float64 {
	logit, _ := s.EvaluateLogit(t)
	return EvaluateLogistic(logit)
}

// EvaluateLogit returns η(t) = logit p(t) and its derivative η′(t), with t clamped to [−1, 1].
func (s *Spline) EvaluateLogit(t float64) (value, slope float64) {
	segment, u := findSegment(t)
	c := s.theta[segment : segment+splineOrder]
	v := 1 - u
	slope = (v*v*(c[1]-c[0]) + (1+2*u*v)*(c[2]-c[1]) + u*u*(c[3]-c[2])) * segmentCount / 4
	return s.theta.combineBasis(segment, evaluateBasis(u)), slope
}

// findSegment returns the index of the segment that contains t, and the local coordinate u ∈ [0, 1] of t in it.
func findSegment(t float64) (segment int, u float64) {
	z := (min(max(t, -1), 1) + 1) * segmentCount / 2
	segment = min(int(z), segmentCount-1)
	return segment, z - float64(segment)
}

// evaluateBasis returns the values of the four B-splines that are nonzero on a segment, at the local coordinate u.
func evaluateBasis(u float64) [splineOrder]float64 {
	v := 1 - u
	return [splineOrder]float64{v * v * v / 6, (4 + u*u*(3*u-6)) / 6, (4 + v*v*(3*v-6)) / 6, u * u * u / 6}
}

// combineBasis returns Σ_k c[segment+k]·b[k].
func (c *coefficientVector) combineBasis(segment int, b [splineOrder]float64) float64 {
	return c[segment]*b[0] + c[segment+1]*b[1] + c[segment+2]*b[2] + c[segment+3]*b[3]
}

// addOuterProduct adds weight·b·bᵀ to the diagonal block of m that starts at row and column first.
func (m *bandMatrix) addOuterProduct(first int, weight float64, b []float64) {
	for i, x := range b {
		for k, y := range b[i:] {
			m[(first+i)*splineOrder+k] += weight * x * y
		}
	}
}

// splineProblem is the penalised logistic regression for a set of counts.
type splineProblem struct {
	Counts
	segments []int                  // the segment of each group
	basis    [][splineOrder]float64 // the values of the nonzero B-splines at each group
}

func newSplineProblem(counts Counts) *splineProblem {
	p := &splineProblem{
		Counts:   counts,
		segments: make([]int, len(counts.T)),
		basis:    make([][splineOrder]float64, len(counts.T)),
	}
	for g, t := range counts.T {
		segment, u := findSegment(t)
		p.segments[g] = segment
		p.basis[g] = evaluateBasis(u)
	}
	return p
}

// taylorExpansion is the second-order expansion of the cost (the penalised deviance) at one coefficient vector.
type taylorExpansion struct {
	cost, deviance   float64
	negativeGradient coefficientVector // of cost/2
	hessian          bandMatrix        // of cost/2
	information      bandMatrix        // the Hessian of deviance/2
}

// expandCost returns the expansion of the cost at theta, for the roughness weight lambda.
func (p *splineProblem) expandCost(theta *coefficientVector, lambda float64) (e taylorExpansion) {
	for g, segment := range p.segments {
		eta := theta.combineBasis(segment, p.basis[g])
		// The odds and the probability of the less likely outcome neither overflow nor cancel.
		minorOdds := math.Exp(-math.Abs(eta))
		minorProbability := minorOdds / (1 + minorOdds)
		probability := minorProbability
		if eta > 0 {
			probability = 1 - minorProbability
		}
		e.deviance += 2 * (p.Pairs[g]*(max(eta, 0)+math.Log1p(minorOdds)) - p.Edges[g]*eta)
		for k, b := range p.basis[g] {
			e.negativeGradient[segment+k] += (p.Edges[g] - p.Pairs[g]*probability) * b
		}
		e.information.addOuterProduct(segment, p.Pairs[g]*minorProbability*(1-minorProbability), p.basis[g][:])
	}
	e.cost = e.deviance
	e.hessian = e.information
	stencil := []float64{1, -2, 1}
	for k, c := range theta {
		e.cost += ridgePenalty * c * c
		e.negativeGradient[k] -= ridgePenalty * c
		e.hessian[k*splineOrder] += ridgePenalty
		if k+2 < coefficientCount {
			secondDifference := c - 2*theta[k+1] + theta[k+2]
			e.cost += lambda * secondDifference * secondDifference
			for i, b := range stencil {
				e.negativeGradient[k+i] -= lambda * secondDifference * b
			}
			e.hessian.addOuterProduct(k, lambda, stencil)
		}
	}
	return e
}

// minimizeCost returns the spline that minimises the cost for λ = 10^logLambda. It uses Newton's method from theta,
// and halves each step until it reduces the cost.
func (p *splineProblem) minimizeCost(theta coefficientVector, logLambda int) Spline {
	lambda := math.Pow10(logLambda)
	current := p.expandCost(&theta, lambda)
	for range maxNewtonSteps {
		step := current.negativeGradient
		if !solveBandSystem(current.hessian, step[:], 1) {
			break
		}
		predictedReduction := 0.0
		for k, s := range step {
			predictedReduction += s * current.negativeGradient[k]
		}
		accepted := false
		for stepSize := 1.0; !accepted && stepSize*predictedReduction > newtonTolerance; stepSize /= 2 {
			nextTheta := theta
			for k, s := range step {
				nextTheta[k] += stepSize * s
			}
			next := p.expandCost(&nextTheta, lambda)
			if next.cost < current.cost {
				theta = nextTheta
				current = next
				accepted = true
			}
		}
		if !accepted {
			break
		}
	}
	degreesOfFreedom := current.computeDegreesOfFreedom()
	return Spline{
		DegreesOfFreedom: degreesOfFreedom,
		theta:            theta,
		logLambda:        logLambda,
		aic:              current.deviance + 2*degreesOfFreedom,
	}
}

// computeDegreesOfFreedom returns the trace of hessian⁻¹·information, or coefficientCount if the Hessian is not
// numerically positive definite.
func (e *taylorExpansion) computeDegreesOfFreedom() float64 {
	const n = coefficientCount
	var dense [n * n]float64
	for i := range n {
		for k := range min(splineOrder, n-i) {
			entry := e.information[i*splineOrder+k]
			dense[i*n+i+k] = entry
			dense[(i+k)*n+i] = entry
		}
	}
	if !solveBandSystem(e.hessian, dense[:], n) {
		return n
	}
	trace := 0.0
	for i := range n {
		trace += dense[i*n+i]
	}
	return trace
}

// solveBandSystem overwrites rhs, a row-major coefficientCount × columnCount matrix, with m⁻¹·rhs. If m is not positive
// definite, it returns false and leaves rhs unchanged.
func solveBandSystem(m bandMatrix, rhs []float64, columnCount int) bool {
	factor, ok := lapack64.Pbtrf(blas64.SymmetricBand{
		Uplo: blas.Upper, N: coefficientCount, K: splineOrder - 1, Data: m[:], Stride: splineOrder,
	})
	if ok {
		lapack64.Pbtrs(factor, blas64.General{Rows: coefficientCount, Cols: columnCount, Data: rhs, Stride: columnCount})
	}
	return ok
}
