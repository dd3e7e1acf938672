package linalg

import (
	"math"

	"github.com/eigenlab/eigenlab/internal/kernel"
)

// TransposeMode selects the factor op(a) that a product uses for a matrix a.
type TransposeMode bool

// The values of [TransposeMode].
const (
	NoTranspose TransposeMode = false // op(a) = a
	Transpose   TransposeMode = true  // op(a) = aᵀ
)

// Dot returns xᵀy. It panics if len(x) ≠ len(y).
func Dot(x, y []float64) float64 {
	if len(x) != len(y) {
		panic("linalg: len(x) differs from len(y)")
	}
	return kernel.Dot(x, y)
}

// Axpy adds alpha·x to y. It panics if len(x) ≠ len(y).
func Axpy(alpha float64, x, y []float64) {
	if len(x) != len(y) {
		panic("linalg: len(x) differs from len(y)")
	}
	kernel.Axpy(alpha, x, y)
}

// ScaleVector multiplies x by alpha.
func ScaleVector(alpha float64, x []float64) { kernel.ScaleVector(alpha, x) }

// ComputeNorm returns the Euclidean norm √(xᵀx). It does not rescale x, so the squares can overflow or underflow.
func ComputeNorm(x []float64) float64 { return math.Sqrt(kernel.Dot(x, x)) }

// scaleOrClear multiplies x by factor. A factor of 0 sets every element to 0, even one that is NaN or infinite.
func scaleOrClear(factor float64, x []float64) {
	if factor == 0 {
		clear(x)
	} else if factor != 1 {
		kernel.ScaleVector(factor, x)
	}
}

// Gemv sets y to alpha·op(a)·x + beta·y, where mode selects op(a). If beta is 0, the input y is not read.
// It panics unless op(a) is len(y) × len(x).
func Gemv(mode TransposeMode, alpha float64, a Matrix, x []float64, beta float64, y []float64) {
	rowCount, columnCount := operand{a, mode}.getDimensions()
	if len(y) != rowCount || len(x) != columnCount {
		panic("linalg: op(a) is not len(y) × len(x)")
	}
	scaleOrClear(beta, y)
	for i := range a.RowCount {
		if mode == NoTranspose {
			y[i] += alpha * kernel.Dot(a.GetRow(i), x)
		} else {
			kernel.Axpy(alpha*x[i], a.GetRow(i), y)
		}
	}
}

// Gemm sets c to alpha·op(a)·op(b) + beta·c, where modeA selects op(a) and modeB selects op(b). If beta is 0, the
// input c is not read. The matrix c must not overlap a or b. Gemm panics if the dimensions are incompatible.
func Gemm(modeA, modeB TransposeMode, alpha float64, a, b Matrix, beta float64, c Matrix, threadCount int) {
	if trySmallProduct(modeA, modeB, alpha, &a, &b, beta, &c) {
		return
	}
	product{alpha: alpha, a: operand{a, modeA}, b: operand{b, modeB}, c: c}.computeResult(beta, threadCount)
}

// Syrk sets both triangles of the symmetric matrix c to alpha·op(a)·op(a)ᵀ + beta·c, where mode selects op(a).
// It panics if the dimensions are incompatible.
func Syrk(mode TransposeMode, alpha float64, a Matrix, beta float64, c Matrix, threadCount int) {
	if trySmallProduct(mode, !mode, alpha, &a, &a, beta, &c) {
		return
	}
	p := product{alpha: alpha, a: operand{a, mode}, b: operand{a, !mode}, c: c, lowerOnly: true}
	p.computeResult(beta, threadCount)
	c.mirrorLowerTriangle()
}

// chooseThreadCount returns the number of threads, from 1 to maxThreadCount, for work of cost nanoseconds.
func chooseThreadCount(maxThreadCount int, cost float64) int {
	const minCostPerThread = 50_000 // less work does not amortise the start of a thread
	return int(max(1, min(float64(maxThreadCount), cost/minCostPerThread)))
}
