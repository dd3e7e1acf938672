package kernel

import "math"

// PairBlockSize must divide the number of pairs in [ComputePairSlots] and [ComputePairScores], and len(x) in [Dot32].
const PairBlockSize = 32

// checkPairCount panics unless pairCount is a multiple of PairBlockSize.
func checkPairCount(pairCount int) {
	if pairCount%PairBlockSize != 0 {
		panic("kernel: pairCount is not a multiple of PairBlockSize")
	}
}

// ComputePairSlots computes the lookup table indices (slots) of len(slots) pairs of points. Pair j has the corrected
// inner product
//
//	t = Σ_k x[k]·columns[k*stride+j] − corrections[j],
//
// clamped to [−1, 1]; NaN becomes −1. slots[j] is set to offsets[j] plus the index of the bin that contains t, among
// binCount ≤ 2¹⁶ equal bins of [−1, 1]. squaredSines[j] is set to 1 − t².
func ComputePairSlots(
	slots []int32, squaredSines []float32, offsets []int32, corrections, x, columns []float32,
	stride, binCount int,
) {
	n := len(slots)
	checkPairCount(n)
	const shrinkFactor = 1 - 0x1p-22 // slightly below 1, so that t = 1 maps to the last bin
	halfBinCount := float32(binCount) / 2 * shrinkFactor
	computePairSlots(slots, squaredSines[:n], offsets[:n], corrections[:n],
		x, columns[:(len(x)-1)*stride+n], stride, halfBinCount, 1)
}

func computePairSlotsPortable(
	slots []int32, squaredSines []float32, offsets []int32, corrections, x, columns []float32,
	stride int, halfBinCount, one float32,
) {
	for j := range squaredSines {
		squaredSines[j] = -corrections[j]
	}
	for k, a := range x {
		for j, coordinate := range columns[k*stride:][:len(squaredSines)] {
			squaredSines[j] += a * coordinate
		}
	}
	for j, t := range squaredSines {
		if !(t > -one) { // also true for NaN
			t = -one
		} else if t > one {
			t = one
		}
		slots[j] = offsets[j] + int32(t*halfBinCount+halfBinCount)
		squaredSines[j] = one - t*t
	}
}

// PackScore returns an entry of the table of [ComputePairScores], with score and weight rounded to 8 significant bits
// each. Read as a float32, the entry is the score. Its low 16 bits are the high 16 bits of the weight as a float32. A
// negligible weight is stored as 0, and a negligible score makes the entire entry 0.
func PackScore(score, weight float64) uint32 {
	// Smaller values could underflow in float32 arithmetic.
	const minScore, minWeight = 1e-12, 1e-24
	if math.Abs(score) < minScore {
		return 0
	}
	if weight < minWeight {
		weight = 0
	}
	weightBits := (math.Float32bits(float32(weight)) + 1<<15) >> 16
	return (math.Float32bits(float32(score))-weightBits+1<<15)&^0xffff | weightBits
}

// ComputePairScores reads the score s and the weight w of each of len(scores) pairs from table[slots[j]]; every slot
// must be a valid index of table. It sets scores[j] to s, moves corrections[j] by the fraction updateRate towards
// s·squaredSines[j]·(variance + variances[j]), and returns Σ_j w·squaredSines[j].
func ComputePairScores(
	scores, corrections []float32, slots []int32, squaredSines []float32, table []uint32,
	variances []float32, variance, updateRate float32,
) float32 {
	n := len(scores)
	checkPairCount(n)
	return computePairScores(scores, corrections[:n], slots[:n], squaredSines[:n], table,
		variances[:n], variance, updateRate)
}

func computePairScoresPortable(
	scores, corrections []float32, slots []int32, squaredSines []float32, table []uint32,
	variances []float32, variance, updateRate float32,
) float32 {
	var sum float32
	for j, slot := range slots {
		entry := table[slot]
		scores[j] = math.Float32frombits(entry)
		corrections[j] += updateRate * (scores[j]*squaredSines[j]*(variance+variances[j]) - corrections[j])
		sum += math.Float32frombits(entry<<16) * squaredSines[j]
	}
	return sum
}

// Dot32 returns the inner product of x and y[:len(x)], in single precision.
func Dot32(x, y []float32) float32 {
	checkPairCount(len(x))
	return dot32(x, y[:len(x)])
}

func dot32Portable(x, y []float32) float32 {
	var a, b, c, d float32
	for ; len(x) >= 4 && len(y) >= 4; x, y = x[4:], y[4:] {
		a, b, c, d = a+x[0]*y[0], b+x[1]*y[1], c+x[2]*y[2], d+x[3]*y[3]
	}
	return (a + b) + (c + d)
}
