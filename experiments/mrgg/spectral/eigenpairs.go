package spectral

import (
	"fmt"
	"math"

	"github.com/eigenlab/eigenlab/experiments/mrgg/estimate"
	"github.com/eigenlab/eigenlab/experiments/mrgg/harmonics"
	"github.com/eigenlab/eigenlab/harness"
)

// For graphs with more than FullSpectrumThreshold nodes, [Repaired] and [EstimateUSVT] compute at most the
// MaxLeadingCount eigenvalues of largest magnitude, and fail if those do not determine the estimate.
const (
	FullSpectrumThreshold = 4096
	MaxLeadingCount       = 256
)

// CountRequiredEigenpairs returns the number of leading eigenpairs that SCCHEi and HEiC use at a fixed resolution R,
// for n nodes in dimension d. It is the larger of R̃ and the number that HEiC requires to find the eigenvalues of
// degree 1 when those of degree 2 have larger magnitudes, but at most n.
func CountRequiredEigenpairs(n, d, resolution int) int {
	const maxHEiCEigenpairsPerDim = 6 // the multiplicity of degree 2 is quadratic in d
	heicCount := min(harmonics.CountHarmonicsUpTo(d, 2)+1, maxHEiCEigenpairsPerDim*d)
	return min(n, max(harmonics.CountHarmonicsUpTo(d, resolution), heicCount))
}

// computeFixedResolutionSpectrum returns the leading eigenpairs for a fixed resolution. For resolution < 2, most of
// them are required only for HEiC's search. If a low-accuracy solution shows that the window of degree 1 is well
// separated and among the first d+1 eigenvalues, only those d+1 eigenpairs are computed to full accuracy.
func computeFixedResolutionSpectrum(
	env *harness.Env, o *estimate.Observation, resolution int, variant AlgorithmVariant,
) (*estimate.Spectrum, error) {
	const (
		coarseTolerance = 0.02 // the residual tolerance of the low-accuracy solution, relative to ‖A‖
		minNodeCount    = 500  // in smaller graphs, the low-accuracy solution does not save time
	)
	count := CountRequiredEigenpairs(o.GetNodeCount(), o.Dim, resolution)
	if resolution > 1 || variant == AuthorsCodeVariant || o.GetNodeCount() < minNodeCount+o.Dim {
		return o.ComputeLeadingSpectrum(env, count)
	}
	coarse, err := o.ApproximateLeadingSpectrum(env, count, coarseTolerance)
	if err != nil {
		return nil, err
	}
	start, gap := FindRepairedWindow(coarse, o.Dim)
	omittedBound := math.Abs(coarse.ByMagnitude[o.Dim+1])
	window := coarse.Signed[start : start+o.Dim]
	margin := 2 * coarseTolerance * coarse.Signed[0]
	minWindowMagnitude := min(math.Abs(window[0]), math.Abs(window[o.Dim-1]))
	if gap <= margin || minWindowMagnitude <= omittedBound+margin {
		return o.ComputeLeadingSpectrum(env, count)
	}
	accurate, err := o.ComputeLeadingSpectrum(env, o.Dim+1)
	if err != nil {
		return nil, err
	}
	spectrum := *accurate
	spectrum.OmittedBound = omittedBound
	return &spectrum, nil
}

// computeCappedSpectrum returns the full spectrum if o has at most FullSpectrumThreshold nodes. Otherwise it returns
// MaxLeadingCount leading eigenvalues, or more if resolution 1 requires them.
func computeCappedSpectrum(env *harness.Env, o *estimate.Observation) (*estimate.Spectrum, error) {
	if o.GetNodeCount() <= FullSpectrumThreshold {
		return o.ComputeFullSpectrum(env)
	}
	return o.ComputeLeadingSpectrum(env, max(MaxLeadingCount, CountRequiredEigenpairs(o.GetNodeCount(), o.Dim, 1)))
}

// computeSufficientSpectrum calls isSufficient with increasing numbers of leading eigenvalues, until it returns true or
// has received the result of computeCappedSpectrum. It returns the spectrum of the last call, or an error if that is
// neither sufficient nor complete.
func computeSufficientSpectrum(
	env *harness.Env, o *estimate.Observation, isSufficient func(*estimate.Spectrum) bool,
) (*estimate.Spectrum, error) {
	const (
		minInitialCount = 16
		growthFactor    = 4
		// With fewer nodes per eigenpair, the full spectrum costs little more than the leading eigenpairs.
		minNodesPerEigenpair = 40
	)
	count := max(minInitialCount, CountRequiredEigenpairs(o.GetNodeCount(), o.Dim, 1))
	for count < MaxLeadingCount && count*minNodesPerEigenpair < o.GetNodeCount() {
		spectrum, err := o.ComputeLeadingSpectrum(env, count)
		if err != nil || isSufficient(spectrum) {
			return spectrum, err
		}
		count *= growthFactor
	}
	spectrum, err := computeCappedSpectrum(env, o)
	if err == nil && !isSufficient(spectrum) && len(spectrum.Signed) < o.GetNodeCount() {
		return nil, fmt.Errorf("the estimate requires more than %d leading eigenvalues, which is the limit above %d nodes",
			len(spectrum.Signed), FullSpectrumThreshold)
	}
	return spectrum, err
}
