package spectral

import (
	"math"
	"slices"
)

// trimJumps preprocesses the estimated jumps of a real graph as for Figures 5 and 7. It removes the specified fraction
// of them: those of largest magnitude for [PaperVariant], and the earliest for [AuthorsCodeVariant]. It divides the
// others by the largest magnitude that remains when that fraction of the largest magnitudes is excluded.
func trimJumps(jumps []float64, fraction float64, variant AlgorithmVariant) []float64 {
	droppedCount := int(fraction * float64(len(jumps)))
	maxMagnitude := selectMagnitudeByRank(jumps, len(jumps)-1-droppedCount)
	trimmed := make([]float64, 0, len(jumps))
	for i, r := range jumps {
		isRetainedByPaper := variant != AuthorsCodeVariant && math.Abs(r) <= maxMagnitude
		isRetainedByAuthorsCode := variant == AuthorsCodeVariant && i >= droppedCount
		if isRetainedByPaper || isRetainedByAuthorsCode {
			trimmed = append(trimmed, r/max(maxMagnitude, math.SmallestNonzeroFloat64))
		}
	}
	return trimmed
}

// selectMagnitudeByRank returns the element at index rank of the magnitudes of values in increasing order. The 15 bits
// after a float's sign bit are monotone in its magnitude, so a histogram of them leaves only one bucket to sort.
func selectMagnitudeByRank(values []float64, rank int) float64 {
	computeBucket := func(x float64) uint64 { return math.Float64bits(x) << 1 >> 49 }
	counts := make([]int32, 1<<15)
	for _, x := range values {
		counts[computeBucket(x)]++
	}
	var bucket uint64
	for ; rank >= int(counts[bucket]); bucket++ {
		rank -= int(counts[bucket])
	}
	var bucketMagnitudes []float64
	for _, x := range values {
		if computeBucket(x) == bucket {
			bucketMagnitudes = append(bucketMagnitudes, math.Abs(x))
		}
	}
	slices.Sort(bucketMagnitudes)
	return bucketMagnitudes[rank]
}
