package markov

import (
	"cmp"
	"math"

	"github.com/eigenlab/eigenlab/experiments/mrgg/estimate"
	"github.com/eigenlab/eigenlab/experiments/mrgg/harmonics"
	"github.com/eigenlab/eigenlab/experiments/mrgg/model"
	"github.com/eigenlab/eigenlab/harness"
)

const (
	// maxTestDegree is the highest degree of the zonal harmonics in the test statistic.
	maxTestDegree = 8
	// maxExceedances is the number of permutations with a statistic at least as large as the observed one at which the
	// test stops early. The relative standard error of the p-value is then about 1/5 (Besag and Clifford, 1991).
	maxExceedances = 25
	// The moments of Z_l under the null hypothesis are estimated from pilotPairsPerNode·n random pairs, and at least
	// minPilotPairs.
	minPilotPairs     = 20_000
	pilotPairsPerNode = 16
	// minVariance keeps the statistic finite if Z_l is the same for all pairs.
	minVariance = 1e-9
	// tieTolerance makes statistics that differ only by rounding error count as ties.
	tieTolerance = 1e-9
)

// GetOrComputePValue returns e.MarkovPValue if it is set, and otherwise the result of [ComputePValue] for e.Positions.
// ok is false if e has neither a p-value nor positions.
func GetOrComputePValue(o *estimate.Observation, e *estimate.Estimate, maxPermutations int, seed harness.Seed) (p float64, ok bool) {
	switch {
	case e.MarkovPValue != nil:
		return *e.MarkovPValue, true
	case e.Positions.RowCount == 0:
		return 0, false
	}
	return ComputePValue(cmp.Or(e.Dimension, o.Dim), e.Positions, maxPermutations, seed), true
}

// ComputePValue returns the p-value of a permutation test of the hypothesis that the latent points in dimension d are
// independent. points holds their estimates in time order. The result is 1 for fewer than 3 points.
//
// If the latent points are independent, the nodes are exchangeable. Provided that the estimator did not use the order
// of the nodes, the estimated jumps then have the same distribution as those of a random permutation, for any envelope,
// dimension and estimation error. The statistic is that of Neyman's smooth test: with z_l the standardised sum of Z_l
// over the jumps, it is the maximum of (z_1² + … + z_L² − L)/√L over L ≤ 8. It is compared with at most maxPermutations
// random permutations, so the smallest possible p-value is 1/(maxPermutations + 1).
func ComputePValue(d int, points model.Points, maxPermutations int, seed harness.Seed) float64 {
	n := points.RowCount
	if n < 3 {
		return 1
	}
	rng := seed.Rand()
	var zonal, nullMeans, nullMeanSquares [maxTestDegree + 1]float64
	pilotPairCount := float64(max(minPilotPairs, pilotPairsPerNode*n))
	for range int(pilotPairCount) {
		i := rng.IntN(n)
		j := (i + 1 + rng.IntN(n-1)) % n
		harmonics.EvaluateZonalPolynomials(zonal[:], d, model.ComputeCosine(points, i, j))
		for l, z := range zonal {
			nullMeans[l] += z / pilotPairCount
			nullMeanSquares[l] += z * z / pilotPairCount
		}
	}
	order := make([]int, n)
	for i := range order {
		order[i] = i
	}
	jumps := make([]float64, n-1)
	computeStatistic := func() float64 {
		for i := range jumps {
			jumps[i] = model.ComputeCosine(points, order[i], order[i+1])
		}
		means := computeZonalMeans(d, maxTestDegree, jumps)
		sum := 0.0
		statistic := math.Inf(-1)
		for l := 1; l <= maxTestDegree; l++ {
			deviation := means[l] - nullMeans[l]
			variance := max(nullMeanSquares[l]-nullMeans[l]*nullMeans[l], minVariance)
			sum += float64(n-1) * deviation * deviation / variance
			statistic = max(statistic, (sum-float64(l))/math.Sqrt(float64(l)))
		}
		return statistic
	}
	observed := computeStatistic()
	exceedanceCount := 0
	for permutationCount := 1; permutationCount <= maxPermutations; permutationCount++ {
		rng.Shuffle(n, func(i, j int) { order[i], order[j] = order[j], order[i] })
		if computeStatistic() >= observed-tieTolerance {
			exceedanceCount++
		}
		if exceedanceCount == maxExceedances {
			return maxExceedances / float64(permutationCount)
		}
	}
	return float64(exceedanceCount+1) / float64(maxPermutations+1)
}
