package main

import (
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func init() {
	registerUnit("blas",
		kernel{
			name:      "dot",
			signature: "(x, y []float64) float64",
			emitBody:  emitDot,
		},
		kernel{
			name:      "axpy",
			signature: "(alpha float64, x, y []float64)",
			emitBody:  emitAxpy,
		},
		kernel{
			name:      "scaleVector",
			signature: "(alpha float64, x []float64)",
			emitBody:  emitScaleVector,
		},
		kernel{
			name: "computeDotBlock",
			signature: "(out *[12]float64, depth int, a []float64, aRows, aStride int, b []float64, " +
				"bRows, bStride int)",
			emitBody: emitComputeDotBlock,
		},
		kernel{
			name: "multiplyTiles",
			signature: "(rows, panels, depth int, alpha float64, a []float64, aRow, aStep int, " +
				"b []float64, bPanel, bStep int, add bool, c []float64, cRow int)",
			emitBody: emitMultiplyTiles,
		},
	)
}

// emitVectorLoop emits a loop over the complete vectors in count entries, first unrolled four times and then one vector
// per iteration. The loop advances pointers, and leaves the number of remaining entries in count.
func (g *generator) emitVectorLoop(count reg.Register, pointers []reg.Register, body func(slot, offset int)) {
	for _, unroll := range []int{4, 1} {
		g.emitCountdownLoop(count, unroll*g.laneCount, func() {
			for slot := range unroll {
				body(slot, slot*g.getVectorBytes())
			}
			g.advancePointers(unroll*g.getVectorBytes(), pointers...)
		})
	}
}

// emitScalarLoop emits a loop over count entries that advances pointers. The argument of body is a register that
// contains the current entry of pointers[0].
func (g *generator) emitScalarLoop(count reg.Register, pointers []reg.Register, body func(first reg.Register)) {
	g.emitCountdownLoop(count, 1, func() {
		first := g.XMM()
		g.VMOVSD(addOffset(pointers[0], 0), first)
		body(first)
		g.advancePointers(8, pointers...)
	})
}

func emitDot(g *generator) {
	x := g.loadSliceBase("x")
	y := g.loadSliceBase("y")
	n := g.loadSliceLength("x")
	sum := g.newZeroVectors(4)
	g.emitVectorLoop(n, []reg.Register{x, y}, func(slot, offset int) {
		g.VFMADD231PD(addOffset(y, offset), g.loadVector(addOffset(x, offset)), sum[slot])
	})
	g.VADDPD(sum[1], sum[0], sum[0])
	g.VADDPD(sum[3], sum[2], sum[2])
	g.VADDPD(sum[2], sum[0], sum[0])
	total := g.emitHorizontalSums(sum[0], sum[0])
	g.emitScalarLoop(n, []reg.Register{x, y}, func(xi reg.Register) { g.VFMADD231SD(addOffset(y, 0), xi, total) })
	result, _ := g.ReturnIndex(0).Resolve()
	g.VMOVSD(total, result.Addr)
}

func emitAxpy(g *generator) {
	x := g.loadSliceBase("x")
	y := g.loadSliceBase("y")
	n := g.loadSliceLength("x")
	alpha := g.broadcastFloat64(g.getArgAddress("alpha"))
	g.emitVectorLoop(n, []reg.Register{x, y}, func(_, offset int) {
		v := g.loadVector(addOffset(x, offset))
		g.VFMADD213PD(addOffset(y, offset), alpha, v)
		g.VMOVUPD(v, addOffset(y, offset))
	})
	g.emitScalarLoop(n, []reg.Register{x, y}, func(xi reg.Register) {
		g.VFMADD213SD(addOffset(y, 0), alpha.AsX(), xi)
		g.VMOVSD(xi, addOffset(y, 0))
	})
}

func emitScaleVector(g *generator) {
	x := g.loadSliceBase("x")
	n := g.loadSliceLength("x")
	alpha := g.broadcastFloat64(g.getArgAddress("alpha"))
	g.emitVectorLoop(n, []reg.Register{x}, func(_, offset int) {
		v := g.newVector()
		g.VMULPD(addOffset(x, offset), alpha, v)
		g.VMOVUPD(v, addOffset(x, offset))
	})
	g.emitScalarLoop(n, []reg.Register{x}, func(xi reg.Register) {
		g.VMULSD(alpha.AsX(), xi, xi)
		g.VMOVSD(xi, addOffset(x, 0))
	})
}

func emitComputeDotBlock(g *generator) {
	a, b := g.loadRowPointers("a", "aStride", "aRows", 3), g.loadRowPointers("b", "bStride", "bRows", 4)
	depth := g.loadArg("depth")
	offset := g.copyToRegister(operand.U32(0))
	sum := g.newZeroVectors(12)
	g.emitCountdownLoop(depth, g.laneCount, func() {
		var left []reg.VecVirtual
		for _, row := range a {
			left = append(left, g.loadVector(addIndex(row, offset)))
		}
		for j, row := range b {
			right := g.loadVector(addIndex(row, offset))
			for i := range left {
				g.VFMADD231PD(left[i], right, sum[4*i+j])
			}
		}
		g.advancePointers(g.getVectorBytes(), offset)
	})
	out := g.loadArg("out")
	for i := 0; i < 12; i += 2 {
		g.VMOVUPD(g.emitHorizontalSums(sum[i], sum[i+1]), addOffset(out, 8*i))
	}
}

// emitMultiplyTiles emits a specialised loop for each even row count, so that a product with few rows computes at most
// one redundant row.
func emitMultiplyTiles(g *generator) {
	end := g.newLabel("end")
	for _, height := range []int{6, 4, 2} {
		lower := g.newLabel("lower")
		g.CMPQ(g.getArgAddress("rows"), newImmediate(height-2))
		g.JLE(operand.LabelRef(lower))
		emitTilesOfHeight(g, height)
		g.JMP(operand.LabelRef(end))
		g.Label(lower)
	}
	g.Label(end)
}

// emitTilesOfHeight emits the loop over panels for tiles of height or height−1 rows.
func emitTilesOfHeight(g *generator, height int) {
	a := g.loadRowPointers("a", "aRow", "rows", height)
	aStep, bStep := g.loadByteStride("aStep"), g.loadByteStride("bStep")
	// The state of the outer loop is on the stack, because there are not enough registers.
	panel, tileStart, remainingPanels := g.AllocLocal(8), g.AllocLocal(8), g.AllocLocal(8)
	g.MOVQ(g.loadSliceBase("b"), panel)
	g.MOVQ(g.loadSliceBase("c"), tileStart)
	g.MOVQ(g.loadArg("panels"), remainingPanels)

	next := g.newLabel("panel")
	g.Label(next)
	c := g.copyToRegister(tileStart)
	cRow := g.loadByteStride("cRow")
	for range height {
		g.PREFETCHT0(addOffset(c, 4*g.getVectorBytes()))
		g.ADDQ(cRow, c)
	}
	sum := g.newZeroVectors(2 * height)
	b := g.copyToRegister(panel)
	offset := g.copyToRegister(operand.U32(0))
	g.emitCountdownLoop(g.loadArg("depth"), 1, func() {
		low, high := g.loadVector(addOffset(b, 0)), g.loadVector(addOffset(b, g.getVectorBytes()))
		for r, row := range a {
			entry := g.broadcastFloat64(addIndex(row, offset))
			g.VFMADD231PD(low, entry, sum[2*r])
			g.VFMADD231PD(high, entry, sum[2*r+1])
		}
		g.ADDQ(aStep, offset)
		g.ADDQ(bStep, b)
	})

	c, cRow = g.copyToRegister(tileStart), g.loadByteStride("cRow")
	alpha := g.broadcastFloat64(g.getArgAddress("alpha"))
	overwrite := g.newLabel("overwrite")
	stored := g.newLabel("stored")
	emitStores := func(emitScaling func(v reg.VecVirtual, address operand.Mem)) {
		for r := range height {
			if r == height-1 {
				g.CMPQ(g.getArgAddress("rows"), newImmediate(r))
				g.JLE(operand.LabelRef(stored))
			}
			for half, v := range sum[2*r : 2*r+2] {
				emitScaling(v, addOffset(c, half*g.getVectorBytes()))
				g.VMOVUPD(v, addOffset(c, half*g.getVectorBytes()))
			}
			g.ADDQ(cRow, c)
		}
	}
	g.CMPB(g.getArgAddress("add"), operand.U8(0))
	g.JE(operand.LabelRef(overwrite))
	emitStores(func(v reg.VecVirtual, address operand.Mem) { g.VFMADD213PD(address, alpha, v) })
	g.JMP(operand.LabelRef(stored))
	g.Label(overwrite)
	emitStores(func(v reg.VecVirtual, _ operand.Mem) { g.VMULPD(alpha, v, v) })
	g.Label(stored)

	g.ADDQ(g.loadByteStride("bPanel"), panel)
	g.ADDQ(newImmediate(2*g.getVectorBytes()), tileStart)
	g.DECQ(remainingPanels)
	g.JG(operand.LabelRef(next))
}
