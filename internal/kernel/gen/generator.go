package main

import (
	"fmt"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// Predicates of VCMPPD. Both are false if an operand is NaN.
const (
	compareLess    = 0x11
	compareGreater = 0x1e
)

// generator emits one assembly function at one vector width. Operands are in Go assembler order, with the destination
// last.
type generator struct {
	*build.Context
	laneCount  int // float64 values per vector: 4 or 8
	labelCount int
}

// getVectorBytes returns the size of a vector register in bytes.
func (g *generator) getVectorBytes() int { return 8 * g.laneCount }

// newVector returns a new virtual vector register.
func (g *generator) newVector() reg.VecVirtual {
	if g.laneCount == 8 {
		return g.ZMM()
	}
	return g.YMM()
}

// newZeroVectors returns count new vector registers, and emits the instructions that zero them.
func (g *generator) newZeroVectors(count int) []reg.VecVirtual {
	vectorCount := make([]reg.VecVirtual, count)
	for i := range vectorCount {
		vectorCount[i] = g.newVector()
		g.VXORPD(vectorCount[i], vectorCount[i], vectorCount[i])
	}
	return vectorCount
}

// loadVector emits a load from the address from into a new vector register, which it returns.
func (g *generator) loadVector(from operand.Mem) reg.VecVirtual {
	v := g.newVector()
	g.VMOVUPD(from, v)
	return v
}

// broadcastFloat64 returns a new vector register with the float64 operand from in every lane.
func (g *generator) broadcastFloat64(from operand.Op) reg.VecVirtual {
	v := g.newVector()
	g.VBROADCASTSD(from, v)
	return v
}

// getArgAddress returns the stack address of the scalar or pointer argument name.
func (g *generator) getArgAddress(name string) operand.Mem {
	basic, err := g.Param(name).Resolve()
	if err != nil {
		panic(err)
	}
	return basic.Addr
}

// loadArg returns a new register that contains the integer or pointer argument name.
func (g *generator) loadArg(name string) reg.GPVirtual {
	return g.copyToRegister(g.getArgAddress(name))
}

// loadByteStride returns a new register that contains the argument name, converted from a float64 count to bytes.
func (g *generator) loadByteStride(name string) reg.GPVirtual {
	r := g.loadArg(name)
	g.SHLQ(operand.U8(3), r)
	return r
}

// loadSliceBase returns a new register that points to the first element of the slice argument name.
func (g *generator) loadSliceBase(name string) reg.Register {
	return g.Load(g.Param(name).Base(), g.GP64())
}

// loadSliceLength returns a new register that contains the length of the slice argument name.
func (g *generator) loadSliceLength(name string) reg.Register {
	return g.Load(g.Param(name).Len(), g.GP64())
}

// copyToRegister returns a new general-purpose register that contains the value of from.
func (g *generator) copyToRegister(from operand.Op) reg.GPVirtual {
	r := g.GP64()
	g.MOVQ(from, r)
	return r
}

// newLabel returns a label that starts with purpose and is unique in the current function.
func (g *generator) newLabel(purpose string) string {
	g.labelCount++
	return fmt.Sprintf("%s%d", purpose, g.labelCount)
}

// emitCountdownLoop emits the equivalent of
//
//	for ; counter >= step; counter -= step { body }
func (g *generator) emitCountdownLoop(counter reg.Register, step int, body func()) {
	loop, done := g.newLabel("loop"), g.newLabel("done")
	g.SUBQ(newImmediate(step), counter)
	g.JL(operand.LabelRef(done))
	g.Label(loop)
	body()
	g.SUBQ(newImmediate(step), counter)
	g.JGE(operand.LabelRef(loop))
	g.Label(done)
	g.ADDQ(newImmediate(step), counter)
}

// advancePointers emits the addition of bytes to each register in pointers.
func (g *generator) advancePointers(bytes int, pointers ...reg.Register) {
	for _, p := range pointers {
		g.ADDQ(newImmediate(bytes), p)
	}
}

// reduceToTwoLanes returns a two-lane register with the sum of the even lanes of v and the sum of its odd lanes. It
// overwrites v.
func (g *generator) reduceToTwoLanes(v reg.VecVirtual) reg.Register {
	high := g.newVector()
	if g.laneCount == 8 {
		g.VEXTRACTF64X4(operand.U8(1), v, high.AsY())
		g.VADDPD(high.AsY(), v.AsY(), v.AsY())
		g.VEXTRACTF64X2(operand.U8(1), v.AsY(), high.AsX())
	} else {
		g.VEXTRACTF128(operand.U8(1), v, high.AsX())
	}
	g.VADDPD(high.AsX(), v.AsX(), v.AsX())
	return v.AsX()
}

// emitHorizontalSums returns a two-lane register with the sum of the lanes of a and the sum of the lanes of b. It may
// overwrite a and b, which may be the same register.
func (g *generator) emitHorizontalSums(a, b reg.VecVirtual) reg.Register {
	low := g.newVector()
	g.VUNPCKLPD(b, a, low)
	g.VUNPCKHPD(b, a, a)
	g.VADDPD(low, a, a)
	return g.reduceToTwoLanes(a)
}

// loadRowPointers returns pointers to the first count rows of a matrix. first, stride and rows are the names of the
// arguments with its data, its row stride and its row count. Pointers beyond the row count point to the last row.
func (g *generator) loadRowPointers(first, stride, rows string, count int) []reg.Register {
	pointers := []reg.Register{g.loadSliceBase(first)}
	step := g.loadByteStride(stride)
	for r := 1; r < count; r++ {
		p := g.GP64()
		g.LEAQ(addIndex(pointers[r-1], step), p)
		g.CMPQ(g.getArgAddress(rows), newImmediate(r))
		g.CMOVQLE(pointers[r-1], p)
		pointers = append(pointers, p)
	}
	return pointers
}

// newImmediate returns value as an 8-bit immediate operand if it fits, and as a 32-bit one otherwise.
func newImmediate(value int) operand.Constant {
	if int(int8(value)) == value {
		return operand.I8(value)
	}
	return operand.I32(value)
}

// addOffset returns the memory operand pointer + bytes, for a constant offset.
func addOffset(pointer reg.Register, bytes int) operand.Mem {
	return operand.Mem{Base: pointer, Disp: bytes}
}

// addIndex returns the memory operand pointer + bytes, for an offset in a register.
func addIndex(pointer, bytes reg.Register) operand.Mem {
	return operand.Mem{Base: pointer, Index: bytes, Scale: 1}
}

// indexElement returns the memory operand array[index], for 8-byte elements.
func indexElement(array, index reg.Register) operand.Mem {
	return operand.Mem{Base: array, Index: index, Scale: 8}
}
