package linalg

import "github.com/eigenlab/eigenlab/internal/kernel"

// chebyshevFilter is the operator T_d(P·A·P/cutoff), where T_d is the Chebyshev polynomial of the first kind, A is op,
// and P projects onto the orthogonal complement of the rows of locked. The degree d must be 1 modulo 4.
type chebyshevFilter struct {
	op     Operator
	locked Matrix
	cutoff float64
	degree int
}

func (f chebyshevFilter) GetSize() int { return f.op.GetSize() }

func (f chebyshevFilter) EstimateProductCost() float64 {
	const entriesPerNanosecond = 4 // in the recurrence and the projection
	vectorCost := float64(f.GetSize()*(2+f.locked.RowCount)) / entriesPerNanosecond
	return float64(f.degree) * (estimateProductCost(f.op) + vectorCost)
}

func (f chebyshevFilter) MultiplyVector(dst, x []float64, threadCount int) {
	f.MultiplyRows(NewRowView(dst), NewRowView(x), threadCount)
}

// MultiplyRows evaluates the recurrence Tⱼ₊₁ = 2x·Tⱼ − Tⱼ₋₁. It stores the terms T₀, T₁, … with the repeating signs
// +, +, −, −, so that each step is an addition to the term Tⱼ₋₁ in place.
func (f chebyshevFilter) MultiplyRows(dst, x Matrix, threadCount int) {
	scratch := kernel.AcquireScratch(2 * x.RowCount * x.ColumnCount)
	defer scratch.ReleaseBuffer()
	buffer := arena(scratch.Floats)
	terms := [2]Matrix{buffer.allocateMatrix(x.RowCount, x.ColumnCount), dst} // of even and of odd degree
	products := buffer.allocateMatrix(x.RowCount, x.ColumnCount)
	terms[0].CopyFrom(x)
	projectOutBasis(terms[0], f.locked, threadCount)
	dst.scaleEntries(0)
	for j := range f.degree {
		current, next := terms[j%2], terms[1-j%2]
		MultiplyRows(f.op, products, current, threadCount)
		weight := float64(min(j+1, 2)*(1-j%2*2)) / f.cutoff // the numerators are 1, −2, 2, −2, …
		for i := range x.RowCount {
			kernel.Axpy(weight, products.GetRow(i), next.GetRow(i))
		}
		projectOutBasis(next, f.locked, threadCount)
	}
}
