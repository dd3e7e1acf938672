package kernel_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/eigenlab/eigenlab/internal/kernel"
	"github.com/eigenlab/eigenlab/internal/kernel/kerneltest"
)

func TestPairKernelsMatchTheirFormulas(t *testing.T) {
	const (
		pairCount  = 3 * kernel.PairBlockSize
		stride     = 101
		binCount   = 64
		variance   = 0.25
		updateRate = 0.75
	)
	kerneltest.RunAtEachLevel(t, func(t *testing.T) {
		rng := rand.New(rand.NewPCG(1, 2))
		drawValues := func(n int) []float32 {
			values := make([]float32, n)
			for i := range values {
				values[i] = 2*rng.Float32() - 1
			}
			return values
		}
		assertClose := func(quantity string, actual float32, expected, tolerance float64) {
			t.Helper()
			if !(math.Abs(float64(actual)-expected) <= tolerance) {
				t.Fatalf("%s is %v, expected %v", quantity, actual, expected)
			}
		}
		computeScore := func(slot int32) float64 { return math.Sin(float64(slot) + 1) }
		table := make([]uint32, 2*binCount)
		for slot := range table {
			table[slot] = kernel.PackScore(computeScore(int32(slot)), float64(slot))
		}
		for d := 1; d <= 9; d++ {
			x := drawValues(d)
			columns := drawValues(d * stride)
			corrections := drawValues(pairCount)
			variances := drawValues(pairCount)
			slots, offsets := make([]int32, pairCount), make([]int32, pairCount)
			squaredSines := make([]float32, pairCount)
			scores := make([]float32, pairCount)
			updatedCorrections := slices.Clone(corrections)
			for j := range offsets {
				offsets[j] = binCount * rng.Int32N(2)
			}
			kernel.ComputePairSlots(slots, squaredSines, offsets, corrections, x, columns, stride, binCount)
			sum := kernel.ComputePairScores(scores, updatedCorrections, slots, squaredSines, table,
				variances, variance, updateRate)
			var information, dot float64
			for j, slot := range slots {
				inner := -float64(corrections[j])
				for k := range x {
					inner += float64(x[k]) * float64(columns[k*stride+j])
				}
				inner = min(max(inner, -1), 1)
				assertClose("the bin", float32(slot-offsets[j])+0.5, min((inner+1)*binCount/2, binCount-0.5), 0.501)
				assertClose("1 − t²", squaredSines[j], 1-inner*inner, 1e-5)
				assertClose("the score", scores[j], computeScore(slot), math.Abs(computeScore(slot))/250)
				target := float64(scores[j]) * (1 - inner*inner) * (variance + float64(variances[j]))
				expectedCorrection := updateRate*target + (1-updateRate)*float64(corrections[j])
				assertClose("the correction", updatedCorrections[j], expectedCorrection, 1e-5)
				information += float64(slot) * (1 - inner*inner)
				dot += float64(scores[j]) * float64(corrections[j])
			}
			assertClose("the information", sum, information, information*1e-5) // weights up to 256 are exact
			assertClose("the dot product", kernel.Dot32(scores, corrections), dot, 1e-4)
		}
	})
}

func TestComputePairSlotsMapsNaNToFirstBin(t *testing.T) {
	kerneltest.RunAtEachLevel(t, func(t *testing.T) {
		slots := make([]int32, kernel.PairBlockSize)
		zeros := make([]float32, kernel.PairBlockSize)
		kernel.ComputePairSlots(slots, make([]float32, len(slots)), make([]int32, len(slots)), zeros,
			[]float32{float32(math.NaN())}, zeros, 0, 64)
		for _, slot := range slots {
			if slot != 0 {
				t.Fatalf("NaN has slot %d, expected 0", slot)
			}
		}
	})
}
