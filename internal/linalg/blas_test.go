package linalg

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/eigenlab/eigenlab/internal/kernel/kerneltest"
)

// newRandomOperand returns a random matrix m for which op(m) is rowCount × columnCount, and op(m) as a gonum matrix.
func newRandomOperand(rng *rand.Rand, mode TransposeMode, rowCount, columnCount int) (Matrix, mat.Matrix) {
	if mode == Transpose {
		m := newRandomMatrix(rng, columnCount, rowCount)
		return m, convertToGonum(m).T()
	}
	m := newRandomMatrix(rng, rowCount, columnCount)
	return m, convertToGonum(m)
}

// checkProduct calls multiply on c with 1 thread and on a copy of c with 3 threads. It checks that the results are
// identical and match alpha·a·b + beta·c. If beta is 0, it first fills c with NaN, which multiply must not read.
func checkProduct(t *testing.T, alpha float64, a, b mat.Matrix, beta float64, c Matrix,
	multiply func(c Matrix, threadCount int),
) {
	t.Helper()
	var expected mat.Dense
	expected.Mul(a, b)
	expected.Apply(func(i, j int, v float64) float64 { return alpha*v + beta*c.GetEntry(i, j) }, &expected)
	if beta == 0 {
		c.scaleEntries(math.NaN())
	}
	threaded := c.CloneMatrix()
	multiply(c, 1)
	multiply(threaded, 3)
	_, depth := a.Dims()
	checkValues(t, c.CloneMatrix().Data, expected.RawMatrix().Data, 1e-14*float64(depth+4))
	if !slices.Equal(c.CloneMatrix().Data, threaded.Data) {
		t.Fatal("the results with 1 and 3 threads differ")
	}
}

func TestProductsMatchGonum(t *testing.T) {
	kerneltest.RunAtEachLevel(t, func(t *testing.T) {
		rng := rand.New(rand.NewPCG(1, 1))
		shapes := kerneltest.SelectCases(
			[][3]int{{150, 270, 300}, {4, 9, 9001}, {4, 4500, 30}, {200, 3, 700}, {3, 200, 700}, {500, 16, 16}},
			[3]int{19, 150, 20}, [3]int{4, 150, 70})
		for range 24 {
			shapes = append(shapes, [3]int{1 + rng.IntN(30), 1 + rng.IntN(40), 1 + rng.IntN(90)})
		}
		for _, shape := range shapes {
			rowCount, columnCount, depth := shape[0], shape[1], shape[2]
			for _, modeA := range []TransposeMode{NoTranspose, Transpose} {
				beta := float64(rng.IntN(3))
				a, gonumA := newRandomOperand(rng, modeA, rowCount, depth)
				for _, modeB := range []TransposeMode{NoTranspose, Transpose} {
					b, gonumB := newRandomOperand(rng, modeB, depth, columnCount)
					initial := newRandomMatrix(rng, rowCount, columnCount)
					checkProduct(t, -0.7, gonumA, gonumB, beta, initial, func(c Matrix, threadCount int) {
						Gemm(modeA, modeB, -0.7, a, b, beta, c, threadCount)
					})
				}
				square := newRandomMatrix(rng, rowCount, rowCount)
				square.mirrorLowerTriangle()
				checkProduct(t, 0.3, gonumA, gonumA.T(), beta, square, func(c Matrix, threadCount int) {
					Syrk(modeA, 0.3, a, beta, c, threadCount)
				})
				x := newRandomMatrix(rng, 1, depth)
				y := newRandomMatrix(rng, 1, rowCount)
				checkProduct(t, 2, convertToGonum(x), gonumA.T(), beta, y, func(c Matrix, _ int) {
					Gemv(modeA, 2, a, x.GetRow(0), beta, c.GetRow(0))
				})
			}
		}
	})
}

func TestProductWithZeroDepthIsZero(t *testing.T) {
	c := NewMatrixView(1, 2, []float64{math.NaN(), 1})
	Gemm(NoTranspose, NoTranspose, 1, NewMatrix(1, 0), NewMatrix(0, 2), 0, c, 1)
	checkValues(t, c.Data, []float64{0, 0}, 0)
}

func BenchmarkGemm(b *testing.B) {
	rng := rand.New(rand.NewPCG(1, 1))
	modePairs := [][2]TransposeMode{{NoTranspose, NoTranspose}, {NoTranspose, Transpose}, {Transpose, NoTranspose}}
	for _, n := range []int{40, 250, 1024, 1500} {
		for _, modes := range modePairs {
			b.Run(fmt.Sprintf("n=%d/transposed=%v", n, modes), func(b *testing.B) {
				x, c := newRandomMatrix(rng, n, n).CloneMatrix(), NewMatrix(n, n)
				for b.Loop() {
					Gemm(modes[0], modes[1], 1, x, x, 0, c, 1)
				}
				b.ReportMetric(2*math.Pow(float64(n), 3)*float64(b.N)/float64(b.Elapsed()), "GFLOP/s")
			})
		}
	}
}
