package curve

import "github.com/eigenlab/eigenlab/experiments/mrgg/harmonics"

// fitIsotonic returns the isotonic regression that is increasing if direction is 1 and decreasing if it is −1. It uses
// the pool-adjacent-violators algorithm, and interpolates linearly between the weighted centres of the pools.
func (r regression) fitIsotonic(direction float64) candidate {
	var centers, levels, weights []float64
	for g, center := range r.t {
		level := r.edgeFraction[g]
		weight := r.weight[g]
		for last := len(levels) - 1; last >= 0 && direction*levels[last] >= direction*level; last-- {
			fraction := weights[last] / (weights[last] + weight)
			center += fraction * (centers[last] - center)
			level += fraction * (levels[last] - level)
			weight += weights[last]
			centers, levels, weights = centers[:last], levels[:last], weights[:last]
		}
		centers = append(centers, center)
		levels = append(levels, level)
		weights = append(weights, weight)
	}
	p := harmonics.NewLinearInterpolant(centers, levels)
	return candidate{family: IsotonicFamily, degreesOfFreedom: float64(len(levels)), blurred: p, deblurred: p}
}
