package spectral

import (
	"math"
	"slices"

	"github.com/eigenlab/eigenlab/experiments/mrgg/estimate"
	"github.com/eigenlab/eigenlab/experiments/mrgg/model"
	"github.com/eigenlab/eigenlab/harness"
	"github.com/eigenlab/eigenlab/internal/linalg"
)

// EstimateUSVT estimates the edge probabilities by universal singular value thresholding (Chatterjee, 2015). The
// estimate is Σ λ v vᵀ over the eigenpairs (λ, v) of A with |λ| > factor·√(nq(1−q)), where q is the edge density. Its
// entries are clamped to [0, 1]. [DefaultUSVTFactor] is raised on a sparse graph, whose noise extends beyond it.
func EstimateUSVT(env *harness.Env, o *estimate.Observation, factor float64) (*estimate.Estimate, error) {
	n := o.GetNodeCount()
	if factor == DefaultUSVTFactor {
		factor = max(factor, estimateNoiseEdge(o))
	}
	threshold := factor / 2 * math.Sqrt(ComputeNoiseKappa(n, o.ComputeEdgeDensity(), o.Sparsity))
	spectrum, err := computeSufficientSpectrum(env, o, func(spectrum *estimate.Spectrum) bool {
		return math.Abs(spectrum.ByMagnitude[len(spectrum.Signed)-1]) <= threshold
	})
	if err != nil {
		return nil, err
	}
	var positiveCount, negativeCount int
	for _, value := range spectrum.Signed {
		if value > threshold {
			positiveCount++
		}
		if value < -threshold {
			negativeCount++
		}
	}
	var values []float64
	vectors := linalg.NewMatrix(positiveCount+negativeCount, n)
	for _, indexRange := range [][2]int{{0, positiveCount}, {len(spectrum.Signed) - negativeCount, len(spectrum.Signed)}} {
		rows, err := spectrum.ComputeVectors(indexRange[0], indexRange[1], env.Threads)
		if err != nil {
			return nil, err
		}
		for r := range rows.RowCount {
			copy(vectors.GetRow(len(values)), rows.GetRow(r))
			values = append(values, spectrum.Signed[indexRange[0]+r]*float64(n)*o.Sparsity)
		}
	}
	return &estimate.Estimate{Probabilities: func(dst []float64, i, from int) {
		clear(dst)
		for k, value := range values {
			linalg.Axpy(value*vectors.GetEntry(k, i), vectors.GetRow(k)[from:from+len(dst)], dst)
		}
		for j, p := range dst {
			dst[j] = min(max(p, 0), 1)
		}
	}}, nil
}

// DefaultUSVTFactor is just above 2, the edge of the noise spectrum of a dense graph in units of σ = √(nq(1−q)).
const DefaultUSVTFactor = 2.01

// estimateNoiseEdge returns a bound on the noise eigenvalues of a sparse graph in units of σ, or 0 for a dense graph. The
// edge of the bulk is 2 + 1/σ² (Lee and Schnelli, 2018), and a node with α > 2 times the mean degree adds an eigenvalue
// at α/√(α − 1) (Alt, Ducatez and Knowles, 2021). The term in 1/σ² is tripled to cover its fluctuations.
func estimateNoiseEdge(o *estimate.Observation) float64 {
	const shiftFactor, maxSparseDensity = 3, 0.2
	n, q := o.GetNodeCount(), o.ComputeEdgeDensity()
	variance := float64(n) * q * (1 - q)
	if q == 0 || q > maxSparseDensity || shiftFactor/variance < DefaultUSVTFactor-2 {
		return 0
	}
	degrees := make([]float64, n)
	for i, j := range model.IterateEdges(o.Graph) {
		degrees[i]++
		degrees[j]++
	}
	alpha := max(slices.Max(degrees)/(float64(n)*q), 2)
	return alpha/math.Sqrt(alpha-1) + shiftFactor/max(variance, 1)
}
