package main

import (
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func init() {
	registerUnit("squeeze", kernel{
		name: "runSqueezeTest",
		signature: "(acceptedMask, undecidedMask []uint64, x, points []float32, table []uint32, " +
			"randomBits []uint64, middleBin, lastBin float32)",
		emitBody:   emitRunSqueezeTest,
		isAVX2Only: true, // the gathers limit the throughput at either vector width
	})
}

func emitRunSqueezeTest(g *generator) {
	acceptedMask := g.loadSliceBase("acceptedMask")
	undecidedMask := g.loadSliceBase("undecidedMask")
	points := g.loadSliceBase("points")
	table := g.loadSliceBase("table")
	randomBits := g.loadSliceBase("randomBits")
	lastBin, variateMask := g.newVector(), g.newVector()
	g.VBROADCASTSS(g.getArgAddress("lastBin"), lastBin)
	g.VPCMPEQD(lastBin, lastBin, variateMask)
	g.VPSRLD(operand.U8(17), variateMask, variateMask)
	g.emitCountdownLoop(g.loadSliceLength("acceptedMask"), 1, func() {
		bins := make([]reg.VecVirtual, 8)
		for i := range bins {
			bins[i] = g.newVector()
			g.VBROADCASTSS(g.getArgAddress("middleBin"), bins[i])
		}
		x := g.loadSliceBase("x")
		g.emitCountdownLoop(g.loadSliceLength("x"), 1, func() {
			coordinate := g.newVector()
			g.VBROADCASTSS(addOffset(x, 0), coordinate)
			for i, bin := range bins {
				g.VFMADD231PS(addOffset(points, 32*i), coordinate, bin)
			}
			g.advancePointers(4, x)
			g.advancePointers(256, points)
		})
		belowLow, belowHigh := g.copyToRegister(operand.U32(0)), g.copyToRegister(operand.U32(0))
		for i, bin := range bins {
			bounds := g.newZeroVectors(1)[0]
			gatherMask := g.newVector()
			variate := g.newVector()
			low := g.newVector()
			g.VMAXPS(bounds, bin, bin) // bounds is zero here; NaN also becomes 0
			g.VMINPS(lastBin, bin, bin)
			g.VCVTTPS2DQ(bin, bin)
			g.VPCMPEQD(lastBin, lastBin, gatherMask)
			g.VPGATHERDD(gatherMask, operand.Mem{Base: table, Index: bin, Scale: 4}, bounds)
			g.VPMOVZXWD(addOffset(randomBits, 16*i), variate)
			g.VPAND(variateMask, variate, variate)
			g.VPBLENDW(operand.U8(0xaa), variate, bounds, low) // the high 16 bits of each lane of variate are 0
			g.VPSRLD(operand.U8(16), bounds, bounds)
			emitComparison := func(bound reg.VecVirtual, word reg.GPVirtual) {
				bits := g.GP64()
				g.VPCMPGTD(variate, bound, bound)
				g.VMOVMSKPS(bound, bits.As32())
				g.SHLQ(operand.U8(8*i), bits)
				g.ORQ(bits, word)
			}
			emitComparison(low, belowLow)
			emitComparison(bounds, belowHigh)
		}
		g.ANDNQ(belowHigh, belowLow, belowHigh)
		g.MOVQ(belowLow, addOffset(acceptedMask, 0))
		g.MOVQ(belowHigh, addOffset(undecidedMask, 0))
		g.advancePointers(8, acceptedMask, undecidedMask)
		g.advancePointers(128, randomBits)
	})
}
