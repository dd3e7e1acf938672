package spectral

import (
	"math"

	"github.com/eigenlab/eigenlab/experiments/mrgg/harmonics"
)

// MaxExhaustiveResolution is the maximum resolution of [NewExhaustiveRule], whose time and memory double with each
// degree.
const MaxExhaustiveResolution = 16

// fitExhaustively computes the least-squares estimator of De Castro, Lacour and Pham Ngoc (2020). It partitions signed,
// the full spectrum in decreasing order, into consecutive blocks: one block of d_l eigenvalues for each degree l ≤ R =
// resolution, and one block of the remaining eigenvalues, which are estimated as 0. It returns the fit with the minimum
// I_R (Definition 1) among the (R+2)! orders of the blocks. The offset of a block depends only on the set of blocks
// that precede it, so dynamic programming over those sets covers every order.
func fitExhaustively(signed []float64, d, resolution int) Fit {
	remainderBlock := resolution + 1
	sizes := make([]int, remainderBlock+1)
	for l := range remainderBlock {
		sizes[l] = int(harmonics.ComputeMultiplicity(d, l))
	}
	sizes[remainderBlock] = len(signed) - harmonics.CountHarmonicsUpTo(d, resolution)
	prefixSums := make([]float64, len(signed)+1)
	for i, value := range signed {
		prefixSums[i+1] = prefixSums[i] + value
	}
	// A prefix is the optimal order of a set of blocks at the start of the spectrum. best is indexed by the set's bit mask.
	type prefix struct {
		explained float64 // Σ d_l p̂_l² over its blocks
		end       int     // the total size of its blocks
		last      int     // the index of its last block
	}
	best := make([]prefix, 1<<len(sizes))
	for set := 1; set < len(best); set++ {
		best[set].explained = math.Inf(-1)
		for block, size := range sizes {
			if set>>block&1 == 0 {
				continue
			}
			before := best[set&^(1<<block)]
			p := prefix{before.explained, before.end + size, block}
			if sum := prefixSums[p.end] - prefixSums[before.end]; block != remainderBlock {
				p.explained += sum * sum / float64(size)
			}
			if p.explained > best[set].explained {
				best[set] = p
			}
		}
	}
	var (
		eigenvalues []float64
		degrees     []int
	)
	for set := len(best) - 1; set > 0; set &^= 1 << best[set].last {
		if p := best[set]; p.last != remainderBlock {
			for _, value := range signed[p.end-sizes[p.last] : p.end] {
				eigenvalues = append(eigenvalues, value)
				degrees = append(degrees, p.last)
			}
		}
	}
	return newFit(eigenvalues, degrees, d, resolution, PaperVariant)
}
