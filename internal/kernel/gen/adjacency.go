package main

import (
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func init() {
	registerUnit("adjacency",
		kernel{
			name:       "addBitProducts",
			signature:  "(dst [][4]float64, words []uint64, x *[64][4]float64, tables [][4]float64)",
			emitBody:   emitAddBitProducts,
			isAVX2Only: true,
		},
		newAddNeighboursKernel("addNeighbours", "int32", 4, (*generator).MOVL),
		newAddNeighboursKernel("addNeighbours16", "uint16", 2, (*generator).MOVWLZX),
	)
}

const (
	quadBytes = 32 // the size of four float64 values
	quadShift = 5  // log₂(quadBytes)
	groupBits = 6  // eleven tables of 2⁶ quads fit in a 32 KiB cache
)

func emitAddBitProducts(g *generator) {
	x := g.loadArg("x")
	tables := g.loadSliceBase("tables")
	emitTable := func(table reg.Register, bits int) {
		// The subset sums of the three low bits stay in registers, and are added to each subset sum of the high bits.
		low := g.newZeroVectors(1)
		for bit := range 3 {
			for _, subsetSum := range low {
				extendedSum := g.newVector()
				g.VADDPD(addOffset(x, bit*quadBytes), subsetSum, extendedSum)
				low = append(low, extendedSum)
			}
		}
		for high := range 1 << (bits - 3) {
			offset := g.newZeroVectors(1)[0]
			for bit := range bits - 3 {
				if high>>bit&1 != 0 {
					g.VADDPD(addOffset(x, (3+bit)*quadBytes), offset, offset)
				}
			}
			for i, part := range low {
				sum := g.newVector()
				g.VADDPD(part, offset, sum)
				g.VMOVUPD(sum, addOffset(table, (8*high+i)*quadBytes))
			}
		}
	}
	table := g.copyToRegister(tables)
	g.emitCountdownLoop(g.copyToRegister(operand.U32(64/groupBits)), 1, func() {
		emitTable(table, groupBits)
		g.advancePointers(groupBits*quadBytes, x)
		g.advancePointers(quadBytes<<groupBits, table)
	})
	emitTable(table, 64%groupBits)

	dst, words := g.loadSliceBase("dst"), g.loadSliceBase("words")
	g.emitCountdownLoop(g.loadSliceLength("dst"), 1, func() {
		word := g.copyToRegister(addOffset(words, 0))
		sums := []reg.VecVirtual{g.loadVector(addOffset(dst, 0))}
		for group := 0; group*groupBits < 64; group++ {
			offset := g.GP64()
			bits := min(groupBits, 64-group*groupBits)
			g.RORXQ(operand.U8((group*groupBits-quadShift)&63), word, offset)
			g.ANDL(operand.U32((1<<bits-1)*quadBytes), offset.As32())
			entry := addIndex(tables, offset).Offset(group * quadBytes << groupBits)
			if group == 0 {
				sums = append(sums, g.loadVector(entry))
			} else {
				g.VADDPD(entry, sums[group%2], sums[group%2])
			}
		}
		g.VADDPD(sums[0], sums[1], sums[0])
		g.VMOVUPD(sums[0], addOffset(dst, 0))
		g.advancePointers(quadBytes, dst)
		g.advancePointers(8, words)
	})
}

// newAddNeighboursKernel returns the kernel name for neighbour indices of the Go type indexType, which has indexBytes
// bytes. loadIndex emits the load of one index into a 32-bit register.
func newAddNeighboursKernel(
	name, indexType string, indexBytes int, loadIndex func(g *generator, from, to operand.Op),
) kernel {
	return kernel{
		name:       name,
		signature:  "(dst [][4]float64, starts []int, neighbours []" + indexType + ", x [][4]float64)",
		isAVX2Only: true,
		emitBody:   func(g *generator) { emitAddNeighbours(g, indexBytes, loadIndex) },
	}
}

func emitAddNeighbours(g *generator, indexBytes int, loadIndex func(g *generator, from, to operand.Op)) {
	const prefetchDistance = 32 // must equal kernel.PrefetchDistance
	dst := g.loadSliceBase("dst")
	starts := g.loadSliceBase("starts")
	neighbours := g.loadSliceBase("neighbours")
	x := g.loadSliceBase("x")
	position := g.copyToRegister(addOffset(starts, 0))
	locateEntry := func(ahead int) operand.Mem {
		offset := g.GP64()
		address := operand.Mem{Base: neighbours, Index: position, Scale: uint8(indexBytes), Disp: indexBytes * ahead}
		loadIndex(g, address, offset.As32())
		g.SHLQ(operand.U8(quadShift), offset)
		return addIndex(x, offset)
	}
	g.emitCountdownLoop(g.loadSliceLength("dst"), 1, func() {
		degree := g.copyToRegister(addOffset(starts, 8))
		sum := g.loadVector(addOffset(dst, 0))
		g.SUBQ(position, degree)
		g.emitCountdownLoop(degree, 1, func() {
			g.PREFETCHT0(locateEntry(prefetchDistance))
			g.VADDPD(locateEntry(0), sum, sum)
			g.INCQ(position)
		})
		g.VMOVUPD(sum, addOffset(dst, 0))
		g.advancePointers(quadBytes, dst)
		g.advancePointers(8, starts)
	})
}
