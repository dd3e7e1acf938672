package main

import (
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func init() {
	registerUnit("pairs",
		kernel{
			name: "computePairSlots",
			signature: "(slots []int32, squaredSines []float32, offsets []int32, " +
				"corrections, x, columns []float32, stride int, halfBinCount, one float32)",
			emitBody: emitComputePairSlots,
		},
		kernel{
			name: "computePairScores",
			signature: "(scores, corrections []float32, slots []int32, squaredSines []float32, table []uint32, " +
				"variances []float32, variance, updateRate float32) float32",
			emitBody: emitComputePairScores,
		},
		kernel{
			name:      "dot32",
			signature: "(x, y []float32) float32",
			emitBody:  emitDot32,
		},
	)
}

// pairBlockSize must equal kernel.PairBlockSize.
const pairBlockSize = 32

// broadcastFloat32 returns a new vector register with the float32 operand from in every lane.
func (g *generator) broadcastFloat32(from operand.Op) reg.VecVirtual {
	v := g.newVector()
	g.VBROADCASTSS(from, v)
	return v
}

// emitBlockLoop emits a loop over the blocks of pairBlockSize 4-byte values in the slice argument named slice. The
// argument of body is a register that contains the byte offset of the block.
func (g *generator) emitBlockLoop(slice string, body func(offset reg.Register)) {
	offset := g.copyToRegister(operand.U32(0))
	g.emitCountdownLoop(g.loadSliceLength(slice), pairBlockSize, func() {
		body(offset)
		g.advancePointers(4*pairBlockSize, offset)
	})
}

// countVectorsPerBlock returns the number of vectors in a block of pairBlockSize 4-byte values.
func (g *generator) countVectorsPerBlock() int { return 4 * pairBlockSize / g.getVectorBytes() }

// emitReturnSum32 emits the instructions that store the sum of all float32 lanes of vectors in the return value.
func (g *generator) emitReturnSum32(vectorCount []reg.VecVirtual) {
	sum := vectorCount[0]
	high := g.newVector()
	for _, v := range vectorCount[1:] {
		g.VADDPS(v, sum, sum)
	}
	if g.laneCount == 8 {
		g.VEXTRACTF64X4(operand.U8(1), sum, high.AsY())
		g.VADDPS(high.AsY(), sum.AsY(), sum.AsY())
	}
	g.VEXTRACTF128(operand.U8(1), sum.AsY(), high.AsX())
	g.VADDPS(high.AsX(), sum.AsX(), sum.AsX())
	g.VHADDPS(sum.AsX(), sum.AsX(), sum.AsX())
	g.VHADDPS(sum.AsX(), sum.AsX(), sum.AsX())
	result, err := g.ReturnIndex(0).Resolve()
	if err != nil {
		panic(err)
	}
	g.VMOVSS(sum.AsX(), result.Addr)
}

func emitComputePairSlots(g *generator) {
	slots := g.loadSliceBase("slots")
	squaredSines := g.loadSliceBase("squaredSines")
	offsets := g.loadSliceBase("offsets")
	corrections := g.loadSliceBase("corrections")
	halfBinCount := g.broadcastFloat32(g.getArgAddress("halfBinCount"))
	one := g.broadcastFloat32(g.getArgAddress("one"))
	minusOne := g.newZeroVectors(1)[0]
	stride := g.loadArg("stride")
	g.VSUBPS(one, minusOne, minusOne)
	g.SHLQ(operand.U8(2), stride)
	g.emitBlockLoop("slots", func(offset reg.Register) {
		t := g.newZeroVectors(g.countVectorsPerBlock())
		x := g.loadSliceBase("x")
		row := g.loadSliceBase("columns")
		g.ADDQ(offset, row)
		g.emitCountdownLoop(g.loadSliceLength("x"), 1, func() {
			a := g.broadcastFloat32(addOffset(x, 0))
			for v := range t {
				g.VFMADD231PS(addOffset(row, v*g.getVectorBytes()), a, t[v])
			}
			g.advancePointers(4, x)
			g.ADDQ(stride, row)
		})
		for v, t := range t {
			locateVector := func(array reg.Register) operand.Mem {
				return addIndex(array, offset).Offset(v * g.getVectorBytes())
			}
			g.VSUBPS(locateVector(corrections), t, t)
			g.VMAXPS(minusOne, t, t) // NaN becomes −1
			g.VMINPS(one, t, t)
			squaredSine := g.newVector()
			g.VMULPS(t, t, squaredSine)
			g.VSUBPS(squaredSine, one, squaredSine)
			g.VMOVUPS(squaredSine, locateVector(squaredSines))
			g.VFMADD213PS(halfBinCount, halfBinCount, t)
			g.VCVTTPS2DQ(t, t)
			g.VPADDD(locateVector(offsets), t, t)
			g.VMOVUPS(t, locateVector(slots))
		}
	})
}

func emitComputePairScores(g *generator) {
	scores := g.loadSliceBase("scores")
	corrections := g.loadSliceBase("corrections")
	slots := g.loadSliceBase("slots")
	squaredSines := g.loadSliceBase("squaredSines")
	table, variances := g.loadSliceBase("table"), g.loadSliceBase("variances")
	variance := g.broadcastFloat32(g.getArgAddress("variance"))
	updateRate := g.broadcastFloat32(g.getArgAddress("updateRate"))
	sums := g.newZeroVectors(2)
	g.emitBlockLoop("scores", func(offset reg.Register) {
		for v := range g.countVectorsPerBlock() {
			locateVector := func(array reg.Register) operand.Mem {
				return addIndex(array, offset).Offset(v * g.getVectorBytes())
			}
			entry := g.newZeroVectors(1)[0]
			address := operand.Mem{Base: table, Index: g.loadVector(locateVector(slots)), Scale: 4}
			if g.laneCount == 8 {
				g.KXNORW(reg.K1, reg.K1, reg.K1)
				g.VPGATHERDD(address, reg.K1, entry)
			} else {
				gatherMask := g.newZeroVectors(1)[0]
				g.VPCMPEQD(gatherMask, gatherMask, gatherMask)
				g.VPGATHERDD(gatherMask, address, entry)
			}
			g.VMOVUPS(entry, locateVector(scores))
			squaredSine := g.loadVector(locateVector(squaredSines))
			correction := g.loadVector(locateVector(corrections))
			change := g.newVector()
			g.VADDPS(locateVector(variances), variance, change)
			g.VMULPS(squaredSine, change, change)
			g.VFMSUB213PS(correction, entry, change)
			g.VFMADD231PS(updateRate, change, correction)
			g.VMOVUPS(correction, locateVector(corrections))
			g.VPSLLD(operand.U8(16), entry, entry)
			g.VFMADD231PS(squaredSine, entry, sums[v%2])
		}
	})
	g.emitReturnSum32(sums)
}

func emitDot32(g *generator) {
	x := g.loadSliceBase("x")
	y := g.loadSliceBase("y")
	sums := g.newZeroVectors(g.countVectorsPerBlock())
	g.emitBlockLoop("x", func(offset reg.Register) {
		for v, sum := range sums {
			xv := g.loadVector(addIndex(x, offset).Offset(v * g.getVectorBytes()))
			g.VFMADD231PS(addIndex(y, offset).Offset(v*g.getVectorBytes()), xv, sum)
		}
	})
	g.emitReturnSum32(sums)
}
