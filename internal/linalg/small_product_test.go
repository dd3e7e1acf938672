package linalg

import (
	"math/rand/v2"
	"testing"

	"github.com/eigenlab/eigenlab/internal/kernel/kerneltest"
)

// The column counts from 1 to 33 cover every combination of the strip widths in the small-product kernel.
func TestSmallProductsMatchGonum(t *testing.T) {
	kerneltest.RunAtEachLevel(t, func(t *testing.T) {
		rng := rand.New(rand.NewPCG(2, 2))
		for columnCount := 1; columnCount <= 33; columnCount++ {
			rowCount, depth := 1+rng.IntN(9), 1+rng.IntN(9)
			modeA, modeB := TransposeMode(rng.IntN(2) == 0), TransposeMode(rng.IntN(2) == 0)
			beta := float64(columnCount % 3)
			a, gonumA := newRandomOperand(rng, modeA, rowCount, depth)
			b, gonumB := newRandomOperand(rng, modeB, depth, columnCount)
			initial := newRandomMatrix(rng, rowCount, columnCount)
			checkProduct(t, -0.7, gonumA, gonumB, beta, initial, func(c Matrix, threadCount int) {
				Gemm(modeA, modeB, -0.7, a, b, beta, c, threadCount)
			})
		}
	})
}
