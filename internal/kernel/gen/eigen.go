package main

import (
	"math"

	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func init() {
	registerUnit("eigen",
		kernel{
			name: "updateAndMultiplyLower",
			signature: "(rows int, a []float64, stride int, u, w, v, transposedProduct, product []float64, " +
				"masks *[16]uint64)",
			emitBody: emitUpdateAndMultiplyLower,
		},
		kernel{
			name:      "reflectColumns",
			signature: "(a []float64, stride int, v []float64)",
			emitBody:  emitReflectColumns,
		},
		kernel{
			name:      "reflectRows",
			signature: "(a []float64, stride, rows int, v *[16]float64)",
			emitBody:  emitReflectRows,
		},
		kernel{
			name:      "applyReflectorsBackward",
			signature: "(a, v []float64, step, count int)",
			emitBody:  emitApplyReflectorsBackward,
		},
		kernel{
			name:      "computeSturmCounts",
			signature: "(diagonal, squares, points []float64, counts []int64, slopes []float64)",
			emitBody:  emitComputeSturmCounts,
		},
	)
}

// emitUpdateAndMultiplyLower processes two rows per iteration. It masks the vector that contains their diagonal
// entries.
func emitUpdateAndMultiplyLower(g *generator) {
	u := g.loadSliceBase("u")
	w := g.loadSliceBase("w")
	v := g.loadSliceBase("v")
	transposedProduct := g.loadSliceBase("transposedProduct")
	row := [2]reg.Register{g.loadSliceBase("a"), g.GP64()}
	stride := g.loadByteStride("stride")
	i := g.copyToRegister(operand.U32(0))
	g.emitCountdownLoop(g.loadArg("rows"), 2, func() {
		g.LEAQ(addIndex(row[0], stride), row[1])
		var ui, wi, vi [2]reg.VecVirtual
		for r := range row {
			ui[r] = g.broadcastFloat64(indexElement(u, i).Offset(8 * r))
			wi[r] = g.broadcastFloat64(indexElement(w, i).Offset(8 * r))
			vi[r] = g.broadcastFloat64(indexElement(v, i).Offset(8 * r))
		}
		sum := g.newZeroVectors(2)
		j := g.copyToRegister(operand.U32(0))
		emitStep := func(emitMask func(r int, entry reg.VecVirtual)) {
			uj := g.loadVector(indexElement(u, j))
			wj := g.loadVector(indexElement(w, j))
			vj := g.loadVector(indexElement(v, j))
			column := g.loadVector(indexElement(transposedProduct, j))
			for r := range row {
				entry := g.loadVector(indexElement(row[r], j))
				g.VFNMADD231PD(ui[r], wj, entry)
				g.VFNMADD231PD(wi[r], uj, entry)
				emitMask(r, entry)
				g.VMOVUPD(entry, indexElement(row[r], j))
				g.VFMADD231PD(entry, vj, sum[r])
				g.VFMADD231PD(entry, vi[r], column)
			}
			g.VMOVUPD(column, indexElement(transposedProduct, j))
		}
		remaining := g.copyToRegister(i)
		g.emitCountdownLoop(remaining, g.laneCount, func() {
			emitStep(func(int, reg.VecVirtual) {})
			g.advancePointers(g.laneCount, j)
		})
		masks := g.loadArg("masks")
		g.NEGQ(remaining)
		emitStep(func(r int, entry reg.VecVirtual) {
			g.VANDPD(indexElement(masks, remaining).Offset(8*(8-r)), entry, entry)
		})
		g.VMOVUPD(g.emitHorizontalSums(sum[0], sum[1]), indexElement(g.loadSliceBase("product"), i))
		g.LEAQ(addIndex(row[1], stride), row[0])
		g.advancePointers(2, i)
	})
}

// reflectorLength must equal kernel.BandWidth.
const reflectorLength = 16

func emitReflectColumns(g *generator) {
	vectorCount := reflectorLength / g.laneCount
	stride := g.loadByteStride("stride")
	v := g.loadSliceBase("v")
	// emitRowLoop emits a loop over pairs of rows. It calls body for the even row and then for the odd row.
	emitRowLoop := func(body func(parity int, weight reg.VecVirtual, row reg.Register)) {
		row := g.loadSliceBase("a")
		weights := g.copyToRegister(v)
		g.emitCountdownLoop(g.loadSliceLength("v"), 2, func() {
			for parity := range 2 {
				body(parity, g.broadcastFloat64(addOffset(weights, 8*parity)), row)
				g.ADDQ(stride, row)
			}
			g.advancePointers(16, weights)
		})
	}
	sum := g.newZeroVectors(2 * vectorCount)
	emitRowLoop(func(parity int, weight reg.VecVirtual, row reg.Register) {
		for k := range vectorCount {
			g.VFMADD231PD(addOffset(row, k*g.getVectorBytes()), weight, sum[parity*vectorCount+k])
		}
	})
	for k := range vectorCount {
		g.VADDPD(sum[vectorCount+k], sum[k], sum[k])
	}
	emitRowLoop(func(_ int, weight reg.VecVirtual, row reg.Register) {
		for k := range vectorCount {
			entry := g.loadVector(addOffset(row, k*g.getVectorBytes()))
			g.VFNMADD231PD(weight, sum[k], entry)
			g.VMOVUPD(entry, addOffset(row, k*g.getVectorBytes()))
		}
	})
}

func emitReflectRows(g *generator) {
	row := g.loadSliceBase("a")
	stride := g.loadByteStride("stride")
	pointer := g.loadArg("v")
	var v []reg.VecVirtual
	for k := range reflectorLength / g.laneCount {
		v = append(v, g.loadVector(addOffset(pointer, k*g.getVectorBytes())))
	}
	g.emitCountdownLoop(g.loadArg("rows"), 1, func() {
		var entries []reg.VecVirtual
		sum := g.newVector()
		for k := range v {
			entries = append(entries, g.loadVector(addOffset(row, k*g.getVectorBytes())))
			if k == 0 {
				g.VMULPD(entries[k], v[k], sum)
			} else {
				g.VFMADD231PD(entries[k], v[k], sum)
			}
		}
		weight := g.broadcastFloat64(g.emitHorizontalSums(sum, sum))
		for k, entry := range entries {
			g.VFNMADD231PD(weight, v[k], entry)
			g.VMOVUPD(entry, addOffset(row, k*g.getVectorBytes()))
		}
		g.ADDQ(stride, row)
	})
}

// emitApplyReflectorsBackward fuses two steps in each pass over the rows: it applies one reflector, and accumulates the
// column sums vᵀ·A for the next reflector.
func emitApplyReflectorsBackward(g *generator) {
	const (
		rowBytes         = 8 * reflectorLength
		prefetchDistance = 8 // in reflectors
	)
	vectorCount := reflectorLength / g.laneCount
	a := g.loadSliceBase("a")
	v := g.loadSliceBase("v")
	step := g.loadByteStride("step")
	count := g.loadArg("count")
	offset, negativeStep := g.copyToRegister(count), g.copyToRegister(step)
	g.IMULQ(step, offset)
	g.ADDQ(offset, v)
	g.IMUL3Q(operand.U32(rowBytes), count, offset)
	g.ADDQ(offset, a)
	g.NEGQ(negativeStep)
	sums := g.newZeroVectors(vectorCount)
	emitPass := func(apply, sum bool) {
		last := g.copyToRegister(v)
		next := g.newZeroVectors(vectorCount)
		g.SUBQ(step, v)
		g.advancePointers(-rowBytes, a)
		for _, line := range []int{0, 64, rowBytes - 8} {
			g.PREFETCHT0(operand.Mem{Base: v, Index: negativeStep, Scale: prefetchDistance, Disp: line})
		}
		for row := range reflectorLength + 1 {
			var steps []func(k int, entry reg.VecVirtual)
			if apply && row > 0 {
				weight := g.broadcastFloat64(addOffset(last, 8*(row-1)))
				steps = append(steps, func(k int, entry reg.VecVirtual) {
					g.VFNMADD231PD(weight, sums[k], entry)
					g.VMOVUPD(entry, addOffset(a, row*rowBytes+k*g.getVectorBytes()))
				})
			}
			if sum && row < reflectorLength {
				weight := g.broadcastFloat64(addOffset(v, 8*row))
				steps = append(steps, func(k int, entry reg.VecVirtual) { g.VFMADD231PD(weight, entry, next[k]) })
			}
			for k := 0; k < vectorCount && len(steps) > 0; k++ {
				entry := g.loadVector(addOffset(a, row*rowBytes+k*g.getVectorBytes()))
				for _, emit := range steps {
					emit(k, entry)
				}
			}
		}
		for k := range sums {
			g.VMOVAPD(next[k], sums[k])
		}
	}
	emitPass(false, true)
	g.DECQ(count)
	g.emitCountdownLoop(count, 1, func() { emitPass(true, true) })
	emitPass(true, false)
}

// emitComputeSturmCounts interleaves three vectors of points, to hide the latency of division.
func emitComputeSturmCounts(g *generator) {
	const chainCount = 3
	diagonal, squares := g.loadSliceBase("diagonal"), g.loadSliceBase("squares")
	points, counts, slopes := g.loadSliceBase("points"), g.loadSliceBase("counts"), g.loadSliceBase("slopes")
	bits := g.copyToRegister(operand.U64(math.Float64bits(1)))
	low := g.XMM()
	g.VMOVQ(bits, low)
	one := g.broadcastFloat64(low)
	g.emitCountdownLoop(g.loadSliceLength("points"), chainCount*g.laneCount, func() {
		inverse := g.newZeroVectors(chainCount)
		ratio := g.newZeroVectors(chainCount)
		slope := g.newZeroVectors(chainCount)
		count := g.newZeroVectors(chainCount)
		i := g.copyToRegister(operand.U32(0))
		g.emitCountdownLoop(g.loadSliceLength("diagonal"), 1, func() {
			square := g.broadcastFloat64(indexElement(squares, i))
			for c := range chainCount {
				pivot := g.broadcastFloat64(indexElement(diagonal, i))
				coupling := g.newVector()
				g.VSUBPD(addOffset(points, c*g.getVectorBytes()), pivot, pivot)
				g.VMULPD(square, inverse[c], coupling)
				g.VFNMADD231PD(square, inverse[c], pivot)
				g.VDIVPD(pivot, one, inverse[c])
				g.VFMSUB213PD(one, coupling, ratio[c])
				g.VMULPD(inverse[c], ratio[c], ratio[c])
				g.VADDPD(ratio[c], slope[c], slope[c])
				g.VPSRLQ(operand.U8(63), pivot, pivot)
				g.VPADDQ(pivot, count[c], count[c])
			}
			g.INCQ(i)
		})
		for c := range chainCount {
			g.VMOVUPD(count[c], addOffset(counts, c*g.getVectorBytes()))
			g.VMOVUPD(slope[c], addOffset(slopes, c*g.getVectorBytes()))
		}
		g.advancePointers(chainCount*g.getVectorBytes(), points, counts, slopes)
	})
}
