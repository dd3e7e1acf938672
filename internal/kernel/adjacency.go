package kernel

import "unsafe"

// Quad contains the entries at one index of four vectors, so that a single memory access loads all four.
type Quad = [4]float64

// AddBitProducts splits a 64-bit word into groupCount groups of at most groupBits bits, with one lookup table each.
const (
	groupBits  = 6
	groupCount = (64 + groupBits - 1) / groupBits
)

// BitTableQuadCount is the length of the scratch buffer of [AddBitProducts], which stores the sum of x over every
// subset of each group of bits.
const BitTableQuadCount = groupCount << groupBits

// AddBitProducts adds to dst[i] the sum of x[j] over the set bits j of words[i], by the method of the Four Russians.
// tables is a scratch buffer of at least BitTableQuadCount quads.
func AddBitProducts(dst []Quad, words []uint64, x *[64]Quad, tables []Quad) {
	addBitProducts(dst, words[:len(dst)], x, tables[:BitTableQuadCount])
}

func addBitProductsPortable(dst []Quad, words []uint64, x *[64]Quad, tables []Quad) {
	for group := range groupCount {
		table := tables[group<<groupBits:]
		table[0] = Quad{}
		for bit := range min(groupBits, 64-group*groupBits) {
			entry := &x[group*groupBits+bit]
			for i, sum := range table[:1<<bit] {
				table[1<<bit+i] = Quad{sum[0] + entry[0], sum[1] + entry[1], sum[2] + entry[2], sum[3] + entry[3]}
			}
		}
	}
	for i, word := range words {
		s0, s1, s2, s3 := dst[i][0], dst[i][1], dst[i][2], dst[i][3]
		for group := range groupCount {
			entry := &tables[group<<groupBits+int(word%(1<<groupBits))]
			s0, s1, s2, s3 = s0+entry[0], s1+entry[1], s2+entry[2], s3+entry[3]
			word >>= groupBits
		}
		dst[i] = Quad{s0, s1, s2, s3}
	}
}

// PrefetchDistance is the number of indices by which [AddNeighbours] prefetches ahead. The slice neighbours must have
// that much capacity after its last index.
const PrefetchDistance = 32

// AddNeighbours adds to dst[i] each x[j] with j in neighbours[starts[i]:starts[i+1]], in that order. The caller must
// ensure that starts is non-decreasing and that every j is a valid index of x; the assembly checks neither.
func AddNeighbours(dst []Quad, starts []int, neighbours []int32, x []Quad) {
	addNeighbours(dst, starts, neighbours[:starts[len(dst)]+PrefetchDistance], x)
}

// AddNeighbours16 is [AddNeighbours] for 16-bit indices.
func AddNeighbours16(dst []Quad, starts []int, neighbours []uint16, x []Quad) {
	addNeighbours16(dst, starts, neighbours[:starts[len(dst)]+PrefetchDistance], x)
}

func addNeighbours16Portable(dst []Quad, starts []int, neighbours []uint16, x []Quad) {
	addNeighboursPortable(dst, starts, neighbours, x)
}

func addNeighboursPortable[Index int32 | uint16](dst []Quad, starts []int, neighbours []Index, x []Quad) {
	for i := range dst {
		s0, s1, s2, s3 := dst[i][0], dst[i][1], dst[i][2], dst[i][3]
		for _, j := range neighbours[starts[i]:starts[i+1]] {
			entry := &x[j]
			s0, s1, s2, s3 = s0+entry[0], s1+entry[1], s2+entry[2], s3+entry[3]
		}
		dst[i] = Quad{s0, s1, s2, s3}
	}
}

// ViewAsQuads returns a slice of len(floats)/4 quads that aliases floats.
func ViewAsQuads(floats []float64) []Quad {
	return unsafe.Slice((*Quad)(unsafe.Pointer(unsafe.SliceData(floats))), len(floats)/4)
}
