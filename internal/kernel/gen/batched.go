package main

import (
	"math"

	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func init() {
	registerUnit("batched",
		kernel{
			name:       "rotateColumnPairs",
			signature:  "(x, others, squares []float64, maxSquaredCosine float64) uint64",
			emitBody:   emitRotateColumnPairs,
			isAVX2Only: true,
		},
		kernel{
			name:       "updateAndMultiplyBatch",
			signature:  "(lower, v, w, u, y []float64)",
			emitBody:   emitUpdateAndMultiplyBatch,
			isAVX2Only: true,
		},
		kernel{
			name:       "chaseBulges",
			signature:  "(diagonal, offDiagonal []float64, state *[96]float64, perturbation float64)",
			emitBody:   emitChaseBulges,
			isAVX2Only: true,
		},
	)
}

// emitRotateColumnPairs assigns one matrix to each lane, and interleaves four vectors to hide the latency of the square
// roots.
func emitRotateColumnPairs(g *generator) {
	const (
		vectorCount = 4
		rowBytes    = 128
	)
	x := g.loadSliceBase("x")
	y := g.loadSliceBase("others")
	squares := g.loadSliceBase("squares")
	size := g.loadSliceLength("x")
	g.SHLQ(operand.U8(3), size)
	offset := g.GP64()
	square := g.copyToRegister(squares)
	rotatedMask := g.copyToRegister(operand.U32(0))
	locateVector := func(column reg.Register, v int) operand.Mem {
		return addIndex(column, offset).Offset(v * g.getVectorBytes())
	}
	emitRowLoop := func(body func(v int)) {
		loop := g.newLabel("row")
		g.XORQ(offset, offset)
		g.Label(loop)
		for v := range vectorCount {
			body(v)
		}
		g.advancePointers(rowBytes, offset)
		g.CMPQ(offset, size)
		g.JL(operand.LabelRef(loop))
	}
	storeConstant := func(value float64) operand.Mem {
		slot := g.AllocLocal(8)
		g.MOVQ(g.copyToRegister(operand.U64(math.Float64bits(value))), slot)
		return slot
	}
	one, signBit := storeConstant(1), storeConstant(math.Copysign(0, -1))

	count := g.loadSliceLength("squares")
	g.SUBQ(newImmediate(rowBytes/8), count)
	g.emitCountdownLoop(count, rowBytes/8, func() {
		g.advancePointers(rowBytes, square)
		xx, yy, xy := g.newZeroVectors(vectorCount), g.newZeroVectors(vectorCount), g.newZeroVectors(vectorCount)
		emitRowLoop(func(v int) {
			a, b := g.loadVector(locateVector(x, v)), g.loadVector(locateVector(y, v))
			g.VFMADD231PD(a, a, xx[v])
			g.VFMADD231PD(b, b, yy[v])
			g.VFMADD231PD(a, b, xy[v])
		})
		// After this loop, xx is the mask of the lanes to rotate, and yy is δ = yᵀy − xᵀx.
		pairMask := g.copyToRegister(operand.U32(0))
		bits := g.GP64()
		for v := range vectorCount {
			g.VMOVUPD(xx[v], addOffset(squares, v*g.getVectorBytes()))
			g.VMOVUPD(yy[v], addOffset(square, v*g.getVectorBytes()))
			bound := g.broadcastFloat64(g.getArgAddress("maxSquaredCosine"))
			g.VMULPD(xx[v], bound, bound)
			g.VMULPD(yy[v], bound, bound)
			g.VSUBPD(xx[v], yy[v], yy[v])
			g.VMULPD(xy[v], xy[v], xx[v])
			g.VCMPPD(operand.U8(compareGreater), bound, xx[v], xx[v])
			g.VMOVMSKPD(xx[v], bits.As32())
			g.SHLQ(operand.U8(v*g.laneCount), bits)
			g.ORQ(bits, pairMask)
		}
		skip := g.newLabel("orthogonal")
		g.TESTQ(pairMask, pairMask)
		g.JZ(operand.LabelRef(skip))
		g.ORQ(pairMask, rotatedMask)

		cos := yy
		sin := xy
		for v := range vectorCount {
			sign := g.broadcastFloat64(signBit)
			root := g.newVector()
			g.VANDPD(cos[v], sign, sign)
			g.VADDPD(sin[v], sin[v], sin[v])
			g.VXORPD(sign, sin[v], sin[v])
			g.VXORPD(sign, cos[v], cos[v])
			g.emitHypot(cos[v], sin[v], root)
			g.VADDPD(root, cos[v], cos[v])
		}
		for v := range vectorCount {
			unit := g.broadcastFloat64(one)
			scale := g.newVector()
			g.emitHypot(cos[v], sin[v], scale)
			g.VDIVPD(scale, unit, scale)
			g.VMULPD(scale, cos[v], cos[v])
			g.VMULPD(scale, sin[v], sin[v])
			g.VBLENDVPD(xx[v], cos[v], unit, cos[v])
			g.VANDPD(xx[v], sin[v], sin[v])
		}
		emitRowLoop(func(v int) {
			a := g.loadVector(locateVector(x, v))
			b := g.loadVector(locateVector(y, v))
			first := g.newVector()
			g.VMULPD(cos[v], a, first)
			g.VFNMADD231PD(sin[v], b, first)
			g.VMULPD(cos[v], b, b)
			g.VFMADD231PD(sin[v], a, b)
			g.VMOVUPD(first, locateVector(x, v))
			g.VMOVUPD(b, locateVector(y, v))
		})
		g.Label(skip)
		g.ADDQ(size, y)
	})
	g.Store(rotatedMask, g.ReturnIndex(0))
}

// emitHypot emits the instructions that set dst to √(a² + b²).
func (g *generator) emitHypot(a, b, dst reg.VecVirtual) {
	g.VMULPD(a, a, dst)
	g.VFMADD231PD(b, b, dst)
	g.VSQRTPD(dst, dst)
}

// emitUpdateAndMultiplyBatch processes each row in two passes, each over the 8 lanes in one cache line.
func emitUpdateAndMultiplyBatch(g *generator) {
	const entryBytes, lineBytes = 128, 64
	a := g.loadSliceBase("lower")
	v := g.loadSliceBase("v")
	w := g.loadSliceBase("w")
	u := g.loadSliceBase("u")
	y := g.loadSliceBase("y")
	i := g.copyToRegister(operand.U32(0))
	g.emitCountdownLoop(g.loadSliceLength("y"), entryBytes/8, func() {
		for half := 0; half < entryBytes; half += lineBytes {
			locateVector := func(array, offset reg.Register, k int) operand.Mem {
				return addIndex(array, offset).Offset(half + k*g.getVectorBytes())
			}
			var vi, wi, ui []reg.VecVirtual
			sums := g.newZeroVectors(lineBytes / g.getVectorBytes())
			for k := range sums {
				vi = append(vi, g.loadVector(locateVector(v, i, k)))
				wi = append(wi, g.loadVector(locateVector(w, i, k)))
				ui = append(ui, g.loadVector(locateVector(u, i, k)))
			}
			emitUpdate := func(j reg.Register, k int) reg.VecVirtual {
				entry := g.loadVector(locateVector(a, j, k))
				g.VFNMADD231PD(locateVector(w, j, k), vi[k], entry)
				g.VFNMADD231PD(locateVector(v, j, k), wi[k], entry)
				g.VMOVUPD(entry, locateVector(a, j, k))
				g.VFMADD231PD(locateVector(u, j, k), entry, sums[k])
				return entry
			}
			j := g.copyToRegister(operand.U32(0))
			g.emitCountdownLoop(g.copyToRegister(i), entryBytes, func() {
				for k := range sums {
					entry := emitUpdate(j, k)
					g.VFMADD213PD(locateVector(y, j, k), ui[k], entry)
					g.VMOVUPD(entry, locateVector(y, j, k))
				}
				g.advancePointers(entryBytes, j)
			})
			for k, sum := range sums {
				emitUpdate(i, k)
				g.VMOVUPD(sum, locateVector(y, i, k))
			}
		}
		g.advancePointers(entryBytes, i)
		g.ADDQ(i, a)
	})
}

// emitChaseBulges keeps the state in memory, because four vectors for each field do not fit in the registers.
func emitChaseBulges(g *generator) {
	const entryBytes = 128
	const shift, gamma, p, cos2, sin2, active = 0, 1, 2, 3, 4, 5 // the order of the qr* fields in package kernel
	d := g.loadSliceBase("diagonal")
	offDiagonal := g.loadSliceBase("offDiagonal")
	state := g.loadArg("state")
	perturbation := g.broadcastFloat64(g.getArgAddress("perturbation"))
	zero := g.newZeroVectors(1)[0]
	rows := g.loadSliceLength("diagonal")
	g.SUBQ(newImmediate(entryBytes/8), rows)
	g.emitCountdownLoop(rows, entryBytes/8, func() {
		for lane := 0; lane < entryBytes; lane += g.getVectorBytes() {
			locateField := func(f int) operand.Mem { return addOffset(state, f*entryBytes+lane) }
			mask := g.loadVector(locateField(active))
			storeActiveLanes := func(value reg.VecVirtual, array reg.Register) {
				g.VBLENDVPD(mask, value, g.loadVector(addOffset(array, lane)), value)
				g.VMOVUPD(value, addOffset(array, lane))
			}
			square := g.loadVector(addOffset(offDiagonal, entryBytes+lane))
			c := g.loadVector(locateField(p))
			next := g.loadVector(addOffset(d, entryBytes+lane))
			previousGamma := g.loadVector(locateField(gamma))
			r := g.newVector()
			s := g.newVector()
			newGamma := g.newVector()
			fallbackP := g.newVector()
			isCosinePositive := g.newVector()
			g.VADDPD(perturbation, square, square)
			g.VADDPD(square, c, r)
			g.VDIVPD(r, c, c)
			g.VDIVPD(r, square, s)
			g.VMULPD(locateField(sin2), r, r)
			storeActiveLanes(r, offDiagonal)
			g.VSUBPD(locateField(shift), next, newGamma)
			g.VMULPD(c, newGamma, newGamma)
			g.VFNMADD231PD(s, previousGamma, newGamma)
			g.VSUBPD(newGamma, next, next)
			g.VADDPD(previousGamma, next, next)
			storeActiveLanes(next, d)
			g.VMULPD(locateField(cos2), square, fallbackP)
			g.VMOVUPD(newGamma, locateField(gamma))
			g.VMOVUPD(c, locateField(cos2))
			g.VMOVUPD(s, locateField(sin2))
			g.VMULPD(newGamma, newGamma, newGamma)
			g.VDIVPD(c, newGamma, newGamma)
			g.VCMPPD(operand.U8(compareGreater), zero, c, isCosinePositive)
			g.VBLENDVPD(isCosinePositive, newGamma, fallbackP, newGamma)
			g.VMOVUPD(newGamma, locateField(p))
		}
		g.advancePointers(entryBytes, d, offDiagonal)
	})
}
