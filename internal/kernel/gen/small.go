package main

import (
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func init() {
	registerUnit("small", kernel{
		name: "multiplySmallMatrices",
		signature: "(rows, cols, depth int, alpha float64, a []float64, aRow, aStep int, b []float64, " +
			"bStep int, beta float64, c []float64, cRow int)",
		emitBody:   emitMultiplySmallMatrices,
		isAVX2Only: true,
	})
}

// emitMultiplySmallMatrices partitions the columns into strips of width 16, 8, 4, 2 and 1, so that it needs neither
// padding nor masks.
func emitMultiplySmallMatrices(g *generator) {
	b := g.loadSliceBase("b")
	c := g.loadSliceBase("c")
	cols := g.loadArg("cols")
	alpha := g.broadcastFloat64(g.getArgAddress("alpha"))
	aRow := g.loadByteStride("aRow")
	aStep := g.loadByteStride("aStep")
	bStep := g.loadByteStride("bStep")
	cRow := g.loadByteStride("cRow")
	beta := g.broadcastFloat64(g.getArgAddress("beta"))
	for width := 16; width > 0; width /= 2 {
		resizeRegister := reg.VecVirtual.AsY
		addProduct := g.VFMADD231PD
		store := g.VMOVUPD
		if width < g.laneCount {
			resizeRegister = reg.VecVirtual.AsX
		}
		if width == 1 {
			addProduct, store = g.VFMADD231SD, g.VMOVSD
		}
		g.emitCountdownLoop(cols, width, func() {
			a := g.loadSliceBase("a")
			out := g.copyToRegister(c)
			g.emitCountdownLoop(g.loadArg("rows"), 1, func() {
				sums := g.newZeroVectors(max(width/g.laneCount, 1))
				left := g.copyToRegister(a)
				right := g.copyToRegister(b)
				g.emitCountdownLoop(g.loadArg("depth"), 1, func() {
					factor := g.broadcastFloat64(operand.Mem{Base: left})
					for v, sum := range sums {
						addProduct(addOffset(right, v*g.getVectorBytes()), resizeRegister(factor), resizeRegister(sum))
					}
					g.ADDQ(aStep, left)
					g.ADDQ(bStep, right)
				})
				for _, sum := range sums {
					g.VMULPD(alpha, sum, sum)
				}
				scaled := g.newLabel("scaled")
				bits := g.loadArg("beta")
				g.ADDQ(bits, bits) // shifts out the sign bit, so the result is zero if beta is ±0
				g.JZ(operand.LabelRef(scaled))
				for v, sum := range sums {
					addProduct(addOffset(out, v*g.getVectorBytes()), resizeRegister(beta), resizeRegister(sum))
				}
				g.Label(scaled)
				for v, sum := range sums {
					store(resizeRegister(sum), addOffset(out, v*g.getVectorBytes()))
				}
				g.ADDQ(aRow, a)
				g.ADDQ(cRow, out)
			})
			g.advancePointers(8*width, b, c)
		})
	}
}
