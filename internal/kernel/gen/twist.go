package main

import (
	"math"

	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func init() {
	registerUnit("twist", kernel{
		name: "computeTwistedEigenvectors",
		signature: "(z, diagonal, offDiagonal []float64, values *[16]float64, down, up []float64, " +
			"residuals *[16]float64)",
		emitBody:   emitComputeTwistedEigenvectors,
		isAVX2Only: true,
	})
}

// emitComputeTwistedEigenvectors assigns one eigenvalue to each lane, and interleaves four vectors to hide the latency
// of division.
func emitComputeTwistedEigenvectors(g *generator) {
	const (
		vectorCount = 4
		rowBytes    = 128
	)
	z := g.loadSliceBase("z")
	diagonal := g.loadSliceBase("diagonal")
	offDiagonal := g.loadSliceBase("offDiagonal")
	values := g.loadArg("values")
	down := g.loadSliceBase("down")
	up := g.loadSliceBase("up")
	i, offset := g.GP64(), g.GP64()
	locateVector := func(rows reg.Register, v int) operand.Mem {
		return addIndex(rows, offset).Offset(v * g.getVectorBytes())
	}
	// emitRowLoop emits a loop over the rows i, ascending if step is 1 and descending if it is −1.
	emitRowLoop := func(step int, body func()) {
		count := g.loadSliceLength("diagonal")
		g.XORQ(i, i)
		if step < 0 {
			g.LEAQ(addOffset(count, -1), i)
		}
		g.emitCountdownLoop(count, 1, func() {
			g.IMUL3Q(operand.U32(rowBytes), i, offset)
			body()
			g.advancePointers(step, i)
		})
	}
	// emitPivot returns a new vector register with λ − d − neighbour·ratio.
	emitPivot := func(v int, d, neighbour reg.VecVirtual, ratio operand.Op) reg.VecVirtual {
		p := g.loadVector(addOffset(values, v*g.getVectorBytes()))
		g.VSUBPD(d, p, p)
		g.VFNMADD231PD(ratio, neighbour, p)
		return p
	}
	emitElimination := func(step int, ratios reg.Register) {
		ratio := g.newZeroVectors(vectorCount)
		emitRowLoop(step, func() {
			d := g.broadcastFloat64(indexElement(diagonal, i))
			previousOffDiagonal := g.broadcastFloat64(indexElement(offDiagonal, i).Offset(4 - 4*step))
			nextOffDiagonal := g.broadcastFloat64(indexElement(offDiagonal, i).Offset(4 + 4*step))
			for v := range vectorCount {
				g.VDIVPD(emitPivot(v, d, previousOffDiagonal, ratio[v]), nextOffDiagonal, ratio[v])
				g.VMOVUPD(ratio[v], locateVector(ratios, v))
			}
		})
	}
	emitElimination(1, down)
	emitElimination(-1, up)

	broadcastBits := func(bits operand.Op) reg.VecVirtual {
		low := g.XMM()
		g.VMOVQ(g.copyToRegister(bits), low)
		return g.broadcastFloat64(low)
	}
	// Find the twist indices. The first and last entries of offDiagonal are zero, so the out-of-range rows −1 of down
	// and n of up can be replaced with the nearest valid rows.
	absMask := broadcastBits(operand.U64(math.MaxInt64))
	twistIndices := g.newZeroVectors(vectorCount)
	var minPivots []reg.VecVirtual
	for range vectorCount {
		minPivots = append(minPivots, broadcastBits(operand.U64(math.Float64bits(math.Inf(1)))))
	}
	emitRowLoop(-1, func() {
		previous := g.GP64()
		next := g.GP64()
		last := g.loadSliceLength("diagonal")
		g.LEAQ(addOffset(offset, -rowBytes), previous)
		g.TESTQ(i, i)
		g.CMOVQEQ(offset, previous)
		g.LEAQ(addOffset(offset, rowBytes), next)
		g.DECQ(last)
		g.CMPQ(i, last)
		g.CMOVQEQ(offset, next)
		d := g.broadcastFloat64(indexElement(diagonal, i))
		before := g.broadcastFloat64(indexElement(offDiagonal, i))
		after := g.broadcastFloat64(indexElement(offDiagonal, i).Offset(8))
		index := broadcastBits(i)
		for v := range vectorCount {
			p := emitPivot(v, d, after, addIndex(up, next).Offset(v*g.getVectorBytes()))
			isSmaller := g.newVector()
			g.VFNMADD231PD(addIndex(down, previous).Offset(v*g.getVectorBytes()), before, p)
			g.VANDPD(absMask, p, p)
			g.VCMPPD(operand.U8(compareLess), minPivots[v], p, isSmaller)
			g.VMINPD(minPivots[v], p, minPivots[v])
			g.VBLENDVPD(isSmaller, index, twistIndices[v], twistIndices[v])
		}
	})
	residuals := g.loadArg("residuals")
	for v := range vectorCount {
		g.VMOVUPD(minPivots[v], addOffset(residuals, v*g.getVectorBytes()))
	}

	// Compute z in two passes. In each lane, the running product is zero until the pass reaches the twist index. The
	// second pass overwrites the result of the first from the twist index onwards.
	one := broadcastBits(operand.U64(math.Float64bits(1)))
	for _, half := range []struct {
		step   int
		ratios reg.Register
	}{{-1, down}, {1, up}} {
		entry := g.newZeroVectors(vectorCount)
		emitRowLoop(half.step, func() {
			index := broadcastBits(i)
			for v := range vectorCount {
				mask := g.newVector()
				out := entry[v]
				g.VMULPD(locateVector(half.ratios, v), entry[v], entry[v])
				g.VPCMPEQQ(index, twistIndices[v], mask)
				g.VBLENDVPD(mask, one, entry[v], entry[v])
				if half.step > 0 {
					out = g.newVector()
					g.VPCMPGTQ(index, twistIndices[v], mask)
					g.VBLENDVPD(mask, locateVector(z, v), entry[v], out)
				}
				g.VMOVUPD(out, locateVector(z, v))
			}
		})
	}
}
