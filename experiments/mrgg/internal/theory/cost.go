package theory

import (
	"github.com/eigenlab/eigenlab/experiments/mrgg/harmonics"
	"github.com/eigenlab/eigenlab/experiments/mrgg/model"
	"github.com/eigenlab/eigenlab/experiments/mrgg/spectral"
	"github.com/eigenlab/eigenlab/harness"
)

// estimateDenseCost estimates the cost of building an n × n matrix and computing all its eigenvalues.
func estimateDenseCost(c *cellModel) harness.Cost {
	cost := spectral.GraphSize{NodeCount: c.N}.EstimateFullSpectrumCost()
	pairs := estimatePairCost(c)
	return harness.Cost{Seconds: cost.Seconds + pairs.Seconds, Bytes: 2 * cost.Bytes}
}

// estimatePairCost estimates the cost of evaluating the envelope for every pair of points.
func estimatePairCost(c *cellModel) harness.Cost {
	const secondsPerPair = 3e-8
	return harness.Cost{Seconds: secondsPerPair * model.CountPairs(c.N)}
}

// estimateTruncatedCost estimates the cost of sampling the graph and computing its R̃_opt leading eigenvalues.
func estimateTruncatedCost(c *cellModel) harness.Cost {
	seconds, bytes := c.EstimateSamplingCost()
	cost := spectral.EstimateGraphSize(c.Model).EstimateLeadingSpectrumCost(c.countOptimalEigenvalues())
	return harness.Cost{Seconds: cost.Seconds + seconds, Bytes: cost.Bytes + bytes}
}

// estimateBasisCost estimates the cost of evaluating the spherical harmonics up to degree R at all points.
func estimateBasisCost(c *cellModel) harness.Cost {
	const secondsPerEntry = 1e-8
	entries := float64(c.N) * 2 * float64(c.resolution+2) * (harmonics.ComputeMultiplicity(c.Dim, c.resolution) + 2)
	return harness.Cost{Seconds: secondsPerEntry * entries, Bytes: 8 * entries}
}
