package positions

import (
	"math"

	"github.com/eigenlab/eigenlab/internal/linalg"
)

// minNorm is the norm below which a vector is treated as zero, because its squares are close to underflow.
const minNorm = 1e-150

// gatherRows returns a new matrix whose row i is row indices[i] of m.
func gatherRows(m linalg.Matrix, indices []int32) linalg.Matrix {
	dst := linalg.NewMatrix(len(indices), m.ColumnCount)
	for i, row := range indices {
		copy(dst.GetRow(i), m.GetRow(int(row)))
	}
	return dst
}

// normalizeVector scales x to unit length. If the norm of x is below minNorm, it sets x to the first basis vector.
func normalizeVector(x []float64) {
	norm := math.Sqrt(linalg.Dot(x, x))
	if norm < minNorm {
		clear(x)
		x[0] = 1
		return
	}
	for k := range x {
		x[k] /= norm
	}
}

func normalizeRows(m linalg.Matrix) {
	for i := range m.RowCount {
		normalizeVector(m.GetRow(i))
	}
}
