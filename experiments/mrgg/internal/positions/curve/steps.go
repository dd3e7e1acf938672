package curve

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/eigenlab/eigenlab/internal/linalg"
)

// distribution evaluates the cumulative distribution function and the density of a distribution with variance 1.
type distribution func(z float64) (cdf, density float64)

func evaluateNormalDistribution(z float64) (cdf, density float64) {
	return math.Erfc(-z/math.Sqrt2) / 2, math.Exp(-z*z/2) / math.Sqrt(2*math.Pi)
}

// evaluateLogisticDistribution is the profile that suits a jump from 0 to 1. With such a jump, few pairs determine
// each point, and the distribution of its error has heavy tails.
func evaluateLogisticDistribution(z float64) (cdf, density float64) {
	scale := math.Pi / math.Sqrt(3)
	cdf = EvaluateLogistic(scale * z)
	return cdf, scale * cdf * (1 - cdf)
}

// maxProfileZ is the |z| from which the CDF of a jump's profile is taken to be 0 or 1, and its density 0.
const maxProfileZ = 12

// stepModel is the curve Σ_k b_k t^k + Σ_j h_j F((α_j − arccos t)/σ): a polynomial plus jumps with heights h_j, angles
// α_j and a common width σ.
type stepModel struct {
	profile    distribution // F
	termCount  int          // the number of coefficients b_k
	parameters []float64    // the b_k, then h_j and α_j for each jump, then log σ
}

func (s stepModel) cloneModel() stepModel {
	s.parameters = slices.Clone(s.parameters)
	return s
}

// computeWidth returns σ.
func (s stepModel) computeWidth() float64 { return math.Exp(s.parameters[len(s.parameters)-1]) }

// predictProbability returns the value of the curve at t, which may be outside [0, 1].
func (s stepModel) predictProbability(t float64) float64 {
	return s.evaluateWithGradient(nil, t, math.Acos(min(max(t, -1), 1)), s.computeWidth())
}

// evaluateWithGradient returns the value of the curve at t, for angle = arccos t and width = σ. Unless gradient is nil,
// it stores the partial derivatives with respect to s.parameters in gradient.
func (s stepModel) evaluateWithGradient(gradient []float64, t, angle, width float64) float64 {
	sum := 0.0
	power := 1.0
	for k, b := range s.parameters[:s.termCount] {
		sum += b * power
		if gradient != nil {
			gradient[k] = power
		}
		power *= t
	}
	logWidthDerivative := 0.0
	for k := s.termCount; k < len(s.parameters)-1; k += 2 {
		height := s.parameters[k]
		z := (s.parameters[k+1] - angle) / width
		cdf := 0.5 + math.Copysign(0.5, z)
		density := 0.0
		if math.Abs(z) < maxProfileZ {
			cdf, density = s.profile(z)
		}
		sum += height * cdf
		if gradient != nil {
			slope := height * density
			gradient[k] = cdf
			gradient[k+1] = slope / width
			logWidthDerivative -= slope * z
		}
	}
	if gradient != nil {
		gradient[len(gradient)-1] = logWidthDerivative
	}
	return sum
}

// The radius of the search for jumps is searchRadiusFactor standard deviations of the blur, and at least
// minSearchRadius radians.
const (
	searchRadiusFactor = 2.5
	minSearchRadius    = 0.15
)

// fitStepCandidates fits step models that start with the largest one, two and three jumps of pilot. For each number of
// jumps it tries polynomials of degree 0, 1 and 3, each with the normal and the logistic profile.
func (r regression) fitStepCandidates(pilot *Spline) []candidate {
	blurWidth := math.Sqrt(2 * r.blur.Variance)
	var (
		candidates     []candidate
		jumpParameters []float64
	)
	for _, j := range findJumps(pilot, max(searchRadiusFactor*blurWidth, minSearchRadius)) {
		jumpParameters = append(jumpParameters, j.height, j.angle)
		for _, termCount := range []int{1, 2, 4} {
			initial := slices.Concat(make([]float64, termCount), jumpParameters, []float64{math.Log(blurWidth)})
			for _, profile := range []distribution{evaluateNormalDistribution, evaluateLogisticDistribution} {
				fit, covariance := r.fitStepModel(stepModel{profile: profile, termCount: termCount, parameters: initial})
				if covariance != nil {
					candidates = append(candidates, r.newStepCandidate(fit, covariance))
				}
			}
		}
	}
	return candidates
}

// The Gauss–Newton method stops after maxGaussNewtonSteps steps, or when the cost is not reduced by any step with a
// size above minStepSize and a predicted reduction above gaussNewtonTolerance.
const (
	maxGaussNewtonSteps  = 20
	minStepSize          = 0.01
	gaussNewtonTolerance = 0.05
)

// fitStepModel minimises the weighted squared residuals by the Gauss–Newton method from s, and halves each step until
// it reduces the cost. It returns the fitted model and the covariance of its parameters. The covariance is nil if the
// parameters are not identifiable.
func (r regression) fitStepModel(s stepModel) (stepModel, *mat.SymDense) {
	size := len(s.parameters)
	angles := make([]float64, len(r.t))
	for g, t := range r.t {
		angles[g] = math.Acos(t)
	}
	gradient := make([]float64, size)
	// expandCost sets only the upper triangle of hessian. The derivatives are those of cost/2.
	expandCost := func(s stepModel) (cost float64, negativeGradient []float64, hessian linalg.Matrix) {
		negativeGradient = make([]float64, size)
		hessian = linalg.NewMatrix(size, size)
		width := s.computeWidth()
		for g, w := range r.weight {
			residual := r.edgeFraction[g] - s.evaluateWithGradient(gradient, r.t[g], angles[g], width)
			cost += w * residual * residual
			for i, slope := range gradient {
				negativeGradient[i] += w * residual * slope
				row := hessian.GetRow(i)
				for j := i; j < size; j++ {
					row[j] += w * slope * gradient[j]
				}
			}
		}
		return cost, negativeGradient, hessian
	}
	var (
		factor mat.Cholesky
		step   mat.VecDense
	)
	cost, negativeGradient, hessian := expandCost(s)
	for range maxGaussNewtonSteps {
		if !factor.Factorize(mat.NewSymDense(size, hessian.Data)) {
			return s, nil
		}
		if err := factor.SolveVecTo(&step, mat.NewVecDense(size, negativeGradient)); err != nil {
			return s, nil
		}
		predictedReduction := linalg.Dot(step.RawVector().Data, negativeGradient)
		stepSize := min(1, 1/math.Abs(step.AtVec(size-1))) // changes log σ by at most 1
		accepted := false
		for !accepted && stepSize > minStepSize && stepSize*predictedReduction > gaussNewtonTolerance {
			next := s.cloneModel()
			linalg.Axpy(stepSize, step.RawVector().Data, next.parameters)
			nextCost, nextNegativeGradient, nextHessian := expandCost(next)
			if nextCost < cost {
				s = next
				cost, negativeGradient, hessian = nextCost, nextNegativeGradient, nextHessian
				accepted = true
			}
			stepSize /= 2
		}
		if !accepted {
			break
		}
	}
	var covariance mat.SymDense
	if err := factor.InverseTo(&covariance); err != nil {
		return s, nil
	}
	return s, &covariance
}

// Each of the following ratios is the squared width σ² of the fitted jumps divided by the variance of the blur.
const (
	// Above maxJumpWidthRatio, the step model is treated as a smooth curve.
	maxJumpWidthRatio = 4
	// Only a discontinuity produces a transition as narrow as the blur. Therefore, if the ratio is below
	// narrowJumpWidthRatio and the variance of log σ is below maxLogWidthVariance, the degrees of freedom are reduced by
	// narrowJumpBonus, and a smooth curve needs a much better fit to be preferred.
	narrowJumpWidthRatio = 1.2
	maxLogWidthVariance  = 0.01
	narrowJumpBonus      = 4
	// The variance of the blur is itself approximate. Therefore a ratio of up to blurToleranceRatio, with σ reduced by
	// one standard error, is attributed entirely to the blur.
	blurToleranceRatio = 1.5
)

// boundaryTolerance is the distance from 0 or 1 within which a constant level does not count as a free parameter.
const boundaryTolerance = 1e-3

// newStepCandidate returns the candidate for the fitted model s, whose parameters have the specified covariance. In the
// deblurred curve, the variance of the blur is subtracted from σ², and the smallest variance of a jump's angle is
// added. If the blur accounts for all of σ², only the latter remains.
func (r regression) newStepCandidate(s stepModel, covariance *mat.SymDense) candidate {
	c := candidate{family: StepFamily, degreesOfFreedom: float64(len(s.parameters)), blurred: s.predictProbability}
	logWidthIndex := len(s.parameters) - 1
	logWidthVariance := covariance.At(logWidthIndex, logWidthIndex)
	blurVariance := 2 * r.blur.Variance
	squaredWidth := s.computeWidth() * s.computeWidth()
	if squaredWidth > maxJumpWidthRatio*blurVariance {
		return r.newSmoothCandidate(StepFamily, c.degreesOfFreedom, s.predictProbability)
	}
	if squaredWidth < narrowJumpWidthRatio*blurVariance && logWidthVariance < maxLogWidthVariance {
		c.degreesOfFreedom -= narrowJumpBonus
	}
	excessVariance := squaredWidth - blurVariance
	if excessVariance+blurVariance < blurToleranceRatio*blurVariance*math.Exp(2*math.Sqrt(logWidthVariance)) {
		excessVariance = 0
		c.degreesOfFreedom-- // the blur determines σ
	}
	for _, endpoint := range []float64{-1, 1} {
		level := s.predictProbability(endpoint)
		if s.termCount == 1 && min(level, 1-level) < boundaryTolerance {
			c.degreesOfFreedom--
		}
	}
	deblurred := s.cloneModel()
	minAngleVariance := math.Inf(1)
	for k := s.termCount + 1; k < logWidthIndex; k += 2 {
		minAngleVariance = min(minAngleVariance, covariance.At(k, k))
		// Correct for the drift of diffusion on a sphere, which is towards the equator.
		angle := s.parameters[k]
		angle += r.blur.Variance * float64(r.blur.Dimension-2) * math.Cos(angle) /
			max(math.Sin(angle), math.Sqrt(blurVariance))
		deblurred.parameters[k] = angle
		if 0 < angle && angle < math.Pi {
			c.breaks = append(c.breaks, math.Cos(angle))
		}
	}
	deblurred.parameters[logWidthIndex] = math.Log(excessVariance+minAngleVariance) / 2
	c.deblurred = deblurred.predictProbability
	return c
}
