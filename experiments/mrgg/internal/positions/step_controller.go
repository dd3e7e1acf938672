package positions

import (
	"math"

	"github.com/eigenlab/eigenlab/internal/linalg"
)

const (
	initialDamping = 0.8
	minDamping     = 0.4
	// After each iteration, the damping factor is multiplied by 1 + dampingAdaptationRate·(the cosine of the angle
	// between the last two steps).
	dampingAdaptationRate = 0.3
	// maxContractionRatio limits the ratio of consecutive step lengths from which the remaining distance is
	// extrapolated, so that the geometric series converges.
	maxContractionRatio = 0.75
	// convergenceTolerance is the largest fraction by which the remaining distance to the optimum may increase the
	// variance of the points.
	convergenceTolerance = 0.03
	maxIterationCount    = 16
)

// stepController adapts the damping of the updates of the points, and applies the stopping rule.
type stepController struct {
	damping float64 // the fraction of the next Fisher-scoring step that is taken
	done    bool    // the points have converged, or maxIterationCount is reached

	coordinateCount float64 // the number of tangent coordinates of all points, n(d − 1)
	previousSteps   []float64
	iterationCount  int
}

// recordSteps updates c.damping and c.done from the undamped steps of one iteration, which are measured in standard
// deviations. The damping factor decreases if steps opposes the previous steps, and increases if it continues them.
func (c *stepController) recordSteps(steps []float64) {
	squaredNorm := linalg.Dot(steps, steps)
	remainingSquaredDistance := squaredNorm
	if c.previousSteps != nil && squaredNorm > 0 {
		previousSquaredNorm := linalg.Dot(c.previousSteps, c.previousSteps)
		cosine := linalg.Dot(steps, c.previousSteps) / math.Sqrt(squaredNorm*previousSquaredNorm)
		c.damping = min(max(c.damping*(1+dampingAdaptationRate*cosine), minDamping), 1)
		// Steps in one direction whose lengths have a constant ratio sum to a geometric series.
		ratio := min(math.Sqrt(squaredNorm/previousSquaredNorm), maxContractionRatio)
		remainingSquaredDistance *= math.Pow(ratio/(1-ratio*max(cosine, 0)), 2)
	}
	c.previousSteps = steps
	c.iterationCount++
	converged := remainingSquaredDistance < convergenceTolerance*c.coordinateCount
	c.done = converged || c.iterationCount == maxIterationCount
}
