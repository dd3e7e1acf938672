package model

import (
	"math"
	"math/bits"

	"github.com/eigenlab/eigenlab/harness"
	"github.com/eigenlab/eigenlab/internal/graph"
	"github.com/eigenlab/eigenlab/internal/kernel"
)

// quantizationScale is the factor that converts a probability to a 15-bit integer.
//
// A pair is an edge if a uniform variable U is less than its edge probability. Comparing the leading 15 bits of U with
// the bounds of the pair's bin (the squeeze test) decides almost every pair, and the remaining bits are generated only
// for the undecided pairs. Every bit is a function of the seed and the pair, so the graph does not depend on which
// pairs were undecided, and therefore does not depend on the CPU.
const quantizationScale = 1 << 15

// quantizedBounds contains a sampler's probability bounds in the format of the squeeze kernel.
type quantizedBounds struct {
	table    []uint32 // for each bin, the upper bound in the high 16 bits and the lower bound in the low 16 bits
	isRandom bool     // whether any bound is strictly between 0 and 1, so that the test depends on U
}

// newQuantizedBounds rounds the lower bounds of s down, and its upper bounds up, to multiples of 1/quantizationScale.
func newQuantizedBounds(s *edgeSampler) *quantizedBounds {
	bounds := &quantizedBounds{table: make([]uint32, binCount)}
	for bin := range bounds.table {
		low := uint32(s.lowerBounds[bin] * quantizationScale)
		high := uint32(math.Ceil(s.upperBounds[bin] * quantizationScale))
		bounds.table[bin] = high<<16 | low
		bounds.isRandom = bounds.isRandom || low%quantizationScale != 0 || high%quantizationScale != 0
	}
	return bounds
}

// rowSampler draws the rows of one graph's adjacency matrix, 64 pairs at a time.
type rowSampler struct {
	*edgeSampler
	seed    harness.Seed
	points  Points
	blocks  []float32    // coordinate k of point 64w+b is at index 64(wd+k)+b
	scratch []rowScratch // indexed by worker
}

// rowScratch contains one worker's buffers for drawing a row.
type rowScratch struct {
	x             []float32 // the row's point, scaled so that inner products are in units of bins
	randomBits    []uint64  // 16 random bits for each column
	undecidedMask []uint64  // one bit for each column, set if the squeeze test does not decide the pair
}

// newRowSampler returns the row sampler of one graph, with scratch buffers for the specified number of threads.
func (s *edgeSampler) newRowSampler(seed harness.Seed, points Points, threads int) *rowSampler {
	wordCount := graph.CountWords(points.RowCount)
	d := points.ColumnCount
	r := &rowSampler{edgeSampler: s, seed: seed, points: points, blocks: make([]float32, 64*wordCount*d)}
	for i := range points.RowCount {
		for k, x := range points.GetRow(i) {
			r.blocks[64*(i/64*d+k)+i%64] = float32(x)
		}
	}
	for range max(threads, 1) {
		r.scratch = append(r.scratch, rowScratch{
			x:             make([]float32, d),
			randomBits:    make([]uint64, 16*wordCount),
			undecidedMask: make([]uint64, wordCount),
		})
	}
	return r
}

// fillRows draws the entries above the diagonal of rows[k], which is row firstRow+k of the adjacency bit matrix. The
// other bits of rows are unspecified. It uses the scratch buffers of worker.
func (r *rowSampler) fillRows(worker, firstRow int, rows [][]uint64) {
	scratch := r.scratch[worker]
	n, d := r.points.RowCount, r.points.ColumnCount
	for offset, row := range rows {
		i := firstRow + offset
		firstWord := i / 64
		keys := r.seed.At(i)
		for k, x := range r.points.GetRow(i) {
			scratch.x[k] = float32(x * (binCount / 2))
		}
		if r.quantized.isRandom {
			for k := 16 * firstWord; k < len(scratch.randomBits); k++ {
				scratch.randomBits[k] = generateRandomWord(keys[0], k)
			}
		}
		kernel.RunSqueezeTest(row[firstWord:], scratch.undecidedMask[firstWord:], scratch.x,
			r.blocks[64*firstWord*d:], r.quantized.table, scratch.randomBits[16*firstWord:])
		for w := firstWord; w < len(row); w++ {
			for word := scratch.undecidedMask[w]; word != 0; word &= word - 1 {
				j := 64*w + bits.TrailingZeros64(word)
				if i < j && j < n && generateUniform(keys, j) < r.computeEdgeProbability(ComputeCosine(r.points, i, j)) {
					row[w] |= word & -word
				}
			}
		}
	}
}

// generateUniform returns the variable U, with all 53 bits, for column j of the row whose random streams start at keys.
// Its leading 15 bits are those that the squeeze test uses.
func generateUniform(keys harness.Seed, j int) float64 {
	leading := generateRandomWord(keys[0], j/4) >> (16 * (j % 4)) % quantizationScale
	return float64(leading<<38|generateRandomWord(keys[1], j)>>26) * 0x1p-53
}

// generateRandomWord returns word k of the wyrand stream that starts at key.
func generateRandomWord(key uint64, k int) uint64 {
	state := key + uint64(k)*0xa0761d6478bd642f
	high, low := bits.Mul64(state, state^0xe7037ed1a0b428db)
	return high ^ low
}
