package positions

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/eigenlab/eigenlab/experiments/mrgg/harmonics"
)

const (
	latitudeBinCount = 200
	// minLatitudeMargin is the minimum distance by which the histogram extends beyond the jumps. It keeps the bin width
	// positive if all jumps are equal.
	minLatitudeMargin = 1e-4
	// Cross-validation compares bandwidthCount geometrically spaced bandwidths, which are measured in bins.
	bandwidthCount = 20
	minBandwidth   = 3
	maxBandwidth   = 100
	// leverageInflation multiplies the contribution of a jump to its own density in the cross-validation, which reduces
	// undersmoothing.
	leverageInflation = 1.4
	// gaussianCutoff is the distance, in bandwidths, from which the Gaussian kernel is taken to be 0.
	gaussianCutoff = 9
)

// EstimateLatitude returns an estimate of the density of jumps, which must not be empty. It integrates to 1 on [−1, 1].
//
// The estimate is a local-linear smoother of a histogram with a Gaussian kernel, which preserves a peak of the density
// at ±1. The bandwidth is selected by least-squares cross-validation. The bin width and the candidate bandwidths scale
// with the range of jumps.
func EstimateLatitude(jumps []float64) func(r float64) float64 {
	minJump, maxJump := slices.Min(jumps), slices.Max(jumps)
	margin := max((maxJump-minJump)/2, minLatitudeMargin)
	low, high := max(minJump-margin, -1), min(maxJump+margin, 1)
	binWidth := (high - low) / latitudeBinCount
	counts := make([]float64, latitudeBinCount)
	for _, r := range jumps {
		counts[min(max(int((r-low)/binWidth), 0), latitudeBinCount-1)]++
	}
	n := float64(len(jumps))
	var density []float64
	minRisk := math.Inf(1)
	for _, bandwidth := range floats.LogSpan(make([]float64, bandwidthCount), minBandwidth, maxBandwidth) {
		smoothed, leverages := smoothLocalLinear(counts, bandwidth)
		risk := 0.0
		for bin, f := range smoothed {
			risk += f*f/n - 2*counts[bin]*(f-leverageInflation*leverages[bin])/max(n-1, 1)
		}
		if risk < minRisk {
			density = smoothed
			minRisk = risk
		}
	}
	centers := make([]float64, latitudeBinCount)
	for bin := range density {
		centers[bin] = low + binWidth*(float64(bin)+0.5)
		density[bin] = max(density[bin], 0)
	}
	floats.Scale(1/(floats.Sum(density)*binWidth), density)
	interpolant := harmonics.NewLinearInterpolant(centers, density)
	return func(r float64) float64 {
		if r < low || r > high {
			return 0
		}
		return interpolant(r)
	}
}

// smoothLocalLinear applies a local-linear smoother with a Gaussian kernel to counts; bandwidth is measured in bins.
// leverages[b] is the weight of counts[b] in smoothed[b].
func smoothLocalLinear(counts []float64, bandwidth float64) (smoothed, leverages []float64) {
	binCount := len(counts)
	// For an offset of u bins, index u + binCount − 1 holds the kernel weight and the weight times u. prefixSums[i][k]
	// is the sum of weight·u^k over the indices below i.
	weights := make([]float64, 2*binCount-1)
	moments := make([]float64, 2*binCount-1)
	prefixSums := make([][3]float64, 2*binCount)
	for i := range weights {
		u := float64(i - binCount + 1)
		z := u / bandwidth
		if math.Abs(z) < gaussianCutoff {
			weights[i] = math.Exp(-z * z / 2)
		}
		moments[i] = weights[i] * u
		sums := prefixSums[i]
		prefixSums[i+1] = [3]float64{sums[0] + weights[i], sums[1] + moments[i], sums[2] + moments[i]*u}
	}
	smoothed = make([]float64, binCount)
	leverages = make([]float64, binCount)
	for bin := range binCount {
		from, to := binCount-1-bin, 2*binCount-1-bin
		s0 := prefixSums[to][0] - prefixSums[from][0]
		s1 := prefixSums[to][1] - prefixSums[from][1]
		s2 := prefixSums[to][2] - prefixSums[from][2]
		determinant := s0*s2 - s1*s1
		smoothed[bin] = (s2*floats.Dot(weights[from:to], counts) - s1*floats.Dot(moments[from:to], counts)) / determinant
		leverages[bin] = s2 / determinant
	}
	return smoothed, leverages
}
