package linalg

import (
	"gonum.org/v1/gonum/floats"

	"github.com/eigenlab/eigenlab/internal/kernel"
)

// Operator is a symmetric n × n matrix A that is accessed through matrix–vector products. An implementation must be
// safe for concurrent use.
type Operator interface {
	// GetSize returns the dimension n.
	GetSize() int
	// MultiplyVector sets dst to A·x. Both slices have length n, and they do not overlap. The result must not depend
	// on threadCount.
	MultiplyVector(dst, x []float64, threadCount int)
}

// MatrixFiller is implemented by an [Operator] that can write its entries to a dense matrix.
type MatrixFiller interface {
	// FillMatrix sets every entry of the n × n matrix dst to the corresponding entry of A.
	FillMatrix(dst Matrix)
}

// BatchMultiplier is implemented by an [Operator] that multiplies several vectors faster together than separately.
type BatchMultiplier interface {
	// MultiplyRows sets each row of dst to A times the corresponding row of x.
	MultiplyRows(dst, x Matrix, threadCount int)
	// EstimateProductCost returns the approximate nanoseconds per row of x, which determines the choice of solver.
	// The value must come from a formula, not from a measurement.
	EstimateProductCost() float64
}

// FactoredOperator is implemented by an [Operator] of the form Q·C·Qᵀ, where Q has orthonormal columns and the core C
// has a smaller dimension than the operator.
type FactoredOperator interface {
	// BuildCore returns C.
	BuildCore() Operator
	// LiftVector sets dst to Q·v.
	LiftVector(dst, v []float64)
}

// FillMatrix writes the entries of op to dst. It panics unless dst is n × n. If op is not a [MatrixFiller], it takes n
// matrix–vector products.
func FillMatrix(dst Matrix, op Operator, threadCount int) {
	n := op.GetSize()
	if dst.RowCount != n || dst.ColumnCount != n {
		panic("linalg: the dimensions of dst differ from the size of op")
	}
	if filler, ok := op.(MatrixFiller); ok {
		filler.FillMatrix(dst)
		return
	}
	unitVector := make([]float64, n)
	for i := range n {
		unitVector[i] = 1
		op.MultiplyVector(dst.GetRow(i), unitVector, threadCount)
		unitVector[i] = 0
	}
}

// MultiplyRows sets each row of dst to op times the corresponding row of x. For the adjacency matrix of a graph, four
// rows take no longer than one. It panics unless dst and x have the same row count and n columns.
func MultiplyRows(op Operator, dst, x Matrix, threadCount int) {
	if dst.RowCount != x.RowCount || dst.ColumnCount != op.GetSize() || x.ColumnCount != op.GetSize() {
		panic("linalg: dst and x must have equal row counts, and column counts equal to the size of op")
	}
	if multiplier, ok := op.(BatchMultiplier); ok {
		multiplier.MultiplyRows(dst, x, threadCount)
		return
	}
	for i := range x.RowCount {
		op.MultiplyVector(dst.GetRow(i), x.GetRow(i), threadCount)
	}
}

// estimateProductCost returns the approximate nanoseconds of one matrix–vector product with op. An operator that
// provides no estimate is assumed to be inexpensive, with a cost that is linear in n.
func estimateProductCost(op Operator) float64 {
	const defaultCostPerRow = 20
	if multiplier, ok := op.(BatchMultiplier); ok {
		return multiplier.EstimateProductCost()
	}
	return defaultCostPerRow * float64(op.GetSize())
}

// NewDenseOperator returns the operator of the symmetric matrix a, in which both triangles must be set. The operator
// retains a without copying it. NewDenseOperator panics if a is not square.
func NewDenseOperator(a Matrix) Operator {
	if a.RowCount != a.ColumnCount {
		panic("linalg: the matrix a is not square")
	}
	return denseOperator{a}
}

// denseOperator implements [Operator], [MatrixFiller] and [BatchMultiplier] for a stored matrix.
type denseOperator struct{ a Matrix }

func (d denseOperator) GetSize() int { return d.a.RowCount }

func (d denseOperator) EstimateProductCost() float64 {
	const entriesPerNanosecond = 16
	return float64(d.a.RowCount) * float64(d.a.RowCount) / entriesPerNanosecond
}

func (d denseOperator) FillMatrix(dst Matrix) { dst.CopyFrom(d.a) }

func (d denseOperator) MultiplyVector(dst, x []float64, threadCount int) {
	d.MultiplyRows(NewRowView(dst), NewRowView(x), threadCount)
}

func (d denseOperator) MultiplyRows(dst, x Matrix, threadCount int) {
	Gemm(NoTranspose, Transpose, 1, x, d.a, 0, dst, threadCount)
}

// NewScaledOperator returns the operator D·A·D, where A is op and D = diag(scale). The operator retains scale without
// copying it. NewScaledOperator panics if len(scale) ≠ n.
func NewScaledOperator(op Operator, scale []float64) Operator {
	if op.GetSize() != len(scale) {
		panic("linalg: len(scale) differs from the size of op")
	}
	return scaledOperator{op, scale}
}

// scaledOperator implements [Operator], [MatrixFiller] and [BatchMultiplier] for diag(scale)·op·diag(scale).
type scaledOperator struct {
	op    Operator
	scale []float64
}

func (s scaledOperator) GetSize() int { return len(s.scale) }

func (s scaledOperator) EstimateProductCost() float64 {
	return estimateProductCost(s.op) + float64(len(s.scale))
}

func (s scaledOperator) FillMatrix(dst Matrix) {
	FillMatrix(dst, s.op, 1)
	for i, rowScale := range s.scale {
		row := dst.GetRow(i)
		for j, columnScale := range s.scale {
			row[j] *= rowScale * columnScale
		}
	}
}

func (s scaledOperator) MultiplyVector(dst, x []float64, threadCount int) {
	s.MultiplyRows(NewRowView(dst), NewRowView(x), threadCount)
}

func (s scaledOperator) MultiplyRows(dst, x Matrix, threadCount int) {
	scratch := kernel.AcquireScratch(x.RowCount * x.ColumnCount)
	defer scratch.ReleaseBuffer()
	scaled := NewMatrixView(x.RowCount, x.ColumnCount, scratch.Floats)
	s.scaleRows(scaled, x)
	MultiplyRows(s.op, dst, scaled, threadCount)
	s.scaleRows(dst, dst)
}

// scaleRows sets each row of dst to the element-wise product of s.scale and the corresponding row of x.
func (s scaledOperator) scaleRows(dst, x Matrix) {
	for i := range x.RowCount {
		floats.MulTo(dst.GetRow(i), x.GetRow(i), s.scale)
	}
}
