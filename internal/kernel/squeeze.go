package kernel

// RunSqueezeTest performs the squeeze test of rejection sampling for 64·len(acceptedMask) points. It compares the
// random variate of each point with a lower and an upper bound that depend on the inner product of the point with x.
//
// Coordinate k of point 64w+b is points[64(w·len(x)+k)+b]. The bin of the point is ⟨x, point⟩ + len(table)/2, rounded
// down and clamped to the indices of table. table[bin] has the lower bound in its low 16 bits and the upper bound in
// its high 16 bits. The variate is the low 15 bits of the 16-bit field 64w+b of randomBits.
//
// Bit b of acceptedMask[w] is set if variate < lower bound. Bit b of undecidedMask[w] is set if
// lower bound ≤ variate < upper bound. A point within rounding error of a bin boundary may be assigned to either bin.
func RunSqueezeTest(acceptedMask, undecidedMask []uint64, x, points []float32, table []uint32, randomBits []uint64) {
	wordCount := len(acceptedMask)
	_ = table[0]
	runSqueezeTest(acceptedMask, undecidedMask[:wordCount], x, points[:64*wordCount*len(x)], table,
		randomBits[:16*wordCount], float32(len(table)/2), float32(len(table)-1))
}

func runSqueezeTestPortable(
	acceptedMask, undecidedMask []uint64, x, points []float32, table []uint32, randomBits []uint64,
	middleBin, lastBin float32,
) {
	for w := range acceptedMask {
		var bins [64]float32
		for k, a := range x {
			for b, coordinate := range points[64*(w*len(x)+k):][:64] {
				bins[b] += a * coordinate
			}
		}
		var belowLow, belowHigh uint64
		for b, bin := range &bins {
			bounds := uint64(table[min(max(int(bin+middleBin), 0), int(lastBin))])
			variate := randomBits[16*w+b/4] >> (16 * (b % 4)) & 0x7fff
			belowLow |= (variate - bounds&0xffff) >> 63 << b
			belowHigh |= (variate - bounds>>16) >> 63 << b
		}
		acceptedMask[w], undecidedMask[w] = belowLow, belowHigh&^belowLow
	}
}
