package kernel

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/eigenlab/eigenlab/internal/inputerr"
)

// These tests pass the same random input to a kernel at every level, and compare each output with the portable output.
// Outputs are subslices of longer buffers, and the entire buffers are compared, to detect out-of-bounds writes. The
// tests of packages linalg and graph verify the portable kernels.

type inputGenerator struct{ *rand.Rand }

// generateFloats returns n uniform values in [−1, 1).
func (generator inputGenerator) generateFloats(n int) []float64 {
	x := make([]float64, n)
	for i := range x {
		x[i] = 2*generator.Float64() - 1
	}
	return x
}

// compareLevels calls runKernel at every supported level for each size in [0, caseCount), and fails the test if an
// output differs from the portable output by more than rounding error.
func compareLevels(t *testing.T, caseCount int, runKernel func(generator inputGenerator, size int) []float64) {
	t.Helper()
	const tolerance = 1e-11 // levels differ in summation order and in the use of fused multiply-add
	defer SetActiveLevel(GetActiveLevel())
	for size := range caseCount {
		var expected []float64
		for _, level := range ListSupportedLevels() {
			SetActiveLevel(level)
			actual := runKernel(inputGenerator{rand.New(rand.NewPCG(1, uint64(size)))}, size)
			if level == Portable {
				expected = actual
			}
			for i := range expected {
				if !(math.Abs(actual[i]-expected[i]) <= tolerance*(1+math.Abs(expected[i]))) {
					t.Fatalf("%v, case %d: output %d is %v, expected %v", level, size, i, actual[i], expected[i])
				}
			}
		}
	}
}

func TestVectorKernels(t *testing.T) {
	compareLevels(t, 80, func(generator inputGenerator, n int) []float64 {
		x, y := generator.generateFloats(n+20), generator.generateFloats(n+20)
		sum := Dot(x[1:n+1], y[2:])
		Axpy(0.3, x[:n], y[3:])
		ScaleVector(-1.7, x[1:n+1])
		return slices.Concat(x, y, []float64{sum})
	})
}

func TestComputeDotBlock(t *testing.T) {
	compareLevels(t, 60, func(generator inputGenerator, size int) (sums []float64) {
		aRows, bRows, depth := 1+size%MaxLeftDotRows, 1+size%MaxRightDotRows, 1+size
		var out [MaxLeftDotRows * MaxRightDotRows]float64
		a := generator.generateFloats(aRows * (depth + 1))
		b := generator.generateFloats(bRows * (depth + 3))
		ComputeDotBlock(&out, depth, a, aRows, depth+1, b, bRows, depth+3)
		for i := range aRows {
			sums = append(sums, out[i*MaxRightDotRows:][:bRows]...)
		}
		return sums
	})
}

func TestMultiplyTiles(t *testing.T) {
	compareLevels(t, 48, func(generator inputGenerator, size int) []float64 {
		const cols, stride = 32, 37
		rows := 1 + size%MaxTileRows
		depth := 1 + size/2
		add := size/MaxTileRows%2 == 0
		aRow := depth
		aStep := 1
		if size >= 24 {
			aRow, aStep = 1, rows
		}
		a := generator.generateFloats(rows * depth)
		b := generator.generateFloats(depth * stride)
		c := generator.generateFloats((MaxTileRows + 1) * stride)
		MultiplyTiles(rows, cols/GetPanelWidth(), depth, -0.6, a, aRow, aStep, b, GetPanelWidth(), stride, add, c[1:], stride)
		return c
	})
}

func TestUpdateAndMultiplyLower(t *testing.T) {
	compareLevels(t, 20, func(generator inputGenerator, size int) (out []float64) {
		rows := 2 + 2*size
		stride := PadLength(rows) + PaddingMultiple
		a := generator.generateFloats((rows + 1) * stride)
		transposedProduct := generator.generateFloats(stride)
		product := generator.generateFloats(stride)
		u := generator.generateFloats(stride)
		w := generator.generateFloats(stride)
		v := generator.generateFloats(stride)
		UpdateAndMultiplyLower(rows, a, stride, u, w, v, transposedProduct, product)
		for i := range rows {
			clear(a[i*stride+i : i*stride+PadLength(i+1)]) // these entries are unspecified
		}
		return slices.Concat(a, transposedProduct, product)
	})
}

func TestReflections(t *testing.T) {
	compareLevels(t, 2*BandWidth, func(generator inputGenerator, size int) []float64 {
		stride := BandWidth + size
		a := generator.generateFloats((2*BandWidth + 1) * stride)
		ReflectColumns(a[1:], stride, generator.generateFloats(BandWidth))
		ReflectRows(a[2:], stride, 1+size, (*[BandWidth]float64)(generator.generateFloats(BandWidth)))
		return a
	})
}

func TestApplyReflectorsBackward(t *testing.T) {
	compareLevels(t, 20, func(generator inputGenerator, size int) []float64 {
		count := 1 + size
		step := BandWidth + size%3
		a, v := generator.generateFloats((count+BandWidth+1)*BandWidth), generator.generateFloats(count*step)
		scaleVectorPortable(0.5, v)
		ApplyReflectorsBackward(a[BandWidth:], v, step, count)
		return a
	})
}

func TestComputeSturmCounts(t *testing.T) {
	compareLevels(t, 20, func(generator inputGenerator, size int) []float64 {
		const points = 2 * SturmBatchSize
		squares := generator.generateFloats(1 + size)
		for i, e := range squares {
			squares[i] = e * e
		}
		counts := make([]int64, points+1)
		slopes := generator.generateFloats(points + 1)
		ComputeSturmCounts(generator.generateFloats(1+size), squares, generator.generateFloats(points), counts, slopes)
		for i, count := range counts {
			// Near an eigenvalue the slope is ill-conditioned, but its arctangent is well-conditioned.
			slopes[i] = math.Atan(slopes[i]) + 10*float64(count)
		}
		return slopes
	})
}

func TestAdjacencyKernels(t *testing.T) {
	compareLevels(t, 20, func(generator inputGenerator, rows int) []float64 {
		words := []uint64{math.MaxUint64}
		starts := []int{1}
		neighbours := make([]int32, 1, 20*rows+1+PrefetchDistance)
		for range rows {
			for range generator.IntN(20) {
				neighbours = append(neighbours, generator.Int32N(64))
			}
			words = append(words, generator.Uint64())
			starts = append(starts, len(neighbours))
		}
		x := ViewAsQuads(generator.generateFloats(4 * 64))
		products := generator.generateFloats(4*rows + 4)
		sums := generator.generateFloats(4*rows + 4)
		tables := ViewAsQuads(generator.generateFloats(4 * BitTableQuadCount))
		AddBitProducts(ViewAsQuads(products)[:rows], words, (*[64]Quad)(x), tables)
		AddNeighbours(ViewAsQuads(sums)[:rows], starts, neighbours, x)
		neighbours16 := make([]uint16, cap(neighbours))
		for i, j := range neighbours {
			neighbours16[i] = uint16(63 - j)
		}
		AddNeighbours16(ViewAsQuads(sums)[:rows], starts, neighbours16, x)
		return slices.Concat(products, sums)
	})
}

func TestSelectLevel(t *testing.T) {
	supported := []Level{Portable, AVX2}
	for name, expected := range map[string]Level{"": AVX2, "portable": Portable, "AVX2": AVX2} {
		if actual, err := selectLevel(name, supported); actual != expected || err != nil {
			t.Errorf("selectLevel(%q) returned %v with error %v", name, actual, err)
		}
	}
	for _, name := range []string{"avx512", "sse"} {
		actual, err := selectLevel(name, supported)
		if _, isInputError := errors.AsType[*inputerr.Error](err); actual != AVX2 || !isInputError {
			t.Errorf("selectLevel(%q) returned %v with error %v", name, actual, err)
		}
	}
}

// CI sets EIGENLAB_KERNEL, so this test fails if the CPU does not support the level that CI intends to test.
func TestForcedLevelIsActive(t *testing.T) {
	if err := CheckRequestedLevel(); err != nil {
		t.Fatal(err)
	}
}
