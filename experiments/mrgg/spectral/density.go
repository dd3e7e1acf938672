package spectral

import (
	"math"

	"github.com/eigenlab/eigenlab/internal/linalg"
)

// Kernel is an unnormalised symmetric smoothing kernel. At(u) is negligible for |u| > Radius.
type Kernel struct {
	At     func(u float64) float64
	Radius int
}

// NewGaussianKernel returns the kernel exp(−u²/2), which has standard deviation 1.
func NewGaussianKernel() Kernel {
	return Kernel{At: func(u float64) float64 { return math.Exp(-u * u / 2) }, Radius: 6}
}

// NewTriangularKernel returns the kernel max(1 − |u|, 0).
func NewTriangularKernel() Kernel {
	return Kernel{At: func(u float64) float64 { return max(1-math.Abs(u), 0) }, Radius: 1}
}

// computeDefaultBandwidth returns n^{−1/3}, the bandwidth of the authors' code for a graph with n nodes. The paper does
// not specify a bandwidth.
func computeDefaultBandwidth(n int) float64 { return 1 / math.Cbrt(float64(n)) }

// minIntervalsPerRadius is the minimum number of grid intervals within a kernel's radius. For the Gaussian kernel this
// is 12 intervals per bandwidth, which limits the error of cubic interpolation to about 1e-5 of the peak.
const minIntervalsPerRadius = 72

// estimateKernelDensity returns the kernel density estimate of the jumps (Section 3.1),
//
//	f̂(r) ∝ Σ_i kernel.At((r − jumps[i])/bandwidth),
//
// normalised to mass 1 on [−1, 1]. It returns nil if no jump is within kernel.Radius·bandwidth of that interval.
//
// The jumps are binned on a grid with cubic interpolation weights, and the grid is convolved with the kernel, so the
// time is linear in len(jumps).
func estimateKernelDensity(jumps []float64, kernel Kernel, bandwidth float64) func(r float64) float64 {
	// The number of grid intervals on [−1, 1] is even, as Simpson's rule requires.
	intervalCount := 2 * int(math.Ceil(minIntervalsPerRadius/(float64(kernel.Radius)*bandwidth)))
	step := 2 / float64(intervalCount)
	radius := int(math.Ceil(float64(kernel.Radius) * bandwidth / step))
	counts := make([]float64, intervalCount+3+2*radius) // point k is at −1 + (k − 1 − reach)·step
	for _, r := range jumps {
		if position := (r+1)/step + float64(1+radius); position >= 1 && position < float64(len(counts)-2) {
			k := int(position)
			for i, weight := range computeCubicWeights(position - float64(k)) {
				counts[k-1+i] += weight
			}
		}
	}
	kernelValues := make([]float64, 2*radius+1)
	for k := range radius + 1 {
		kernelValues[radius+k] = kernel.At(float64(k) * step / bandwidth)
		kernelValues[radius-k] = kernelValues[radius+k]
	}
	values := make([]float64, intervalCount+3) // point k is at −1 + (k − 1)·step
	for k := range values {
		values[k] = linalg.Dot(kernelValues, counts[k:k+len(kernelValues)])
	}
	var mass float64
	for k := 1; k < intervalCount; k += 2 {
		mass += (values[k] + 4*values[k+1] + values[k+2]) * step / 3
	}
	if mass <= 0 {
		return nil
	}
	return func(r float64) float64 {
		position := (min(max(r, -1), 1) + 1) * float64(intervalCount/2)
		k := min(int(position), intervalCount-1)
		w, v := computeCubicWeights(position-float64(k)), values[k:k+4]
		return max(w[0]*v[0]+w[1]*v[1]+w[2]*v[2]+w[3]*v[3], 0) / mass
	}
}

// computeCubicWeights returns the Lagrange weights of the points −1, 0, 1 and 2 for cubic interpolation at u.
func computeCubicWeights(u float64) [4]float64 {
	inner, outer := u*(u-1)*(1.0/6), (u+1)*(u-2)*0.5
	return [4]float64{-inner * (u - 2), outer * (u - 1), -outer * u, inner * (u + 1)}
}
