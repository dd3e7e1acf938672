package kernel_test

import (
	"math/rand/v2"
	"testing"

	"github.com/eigenlab/eigenlab/internal/kernel"
	"github.com/eigenlab/eigenlab/internal/kernel/kerneltest"
)

// Small integer coordinates make the inner products exact, and many of the bins must be clamped to the table.
func TestRunSqueezeTest(t *testing.T) {
	kerneltest.RunAtEachLevel(t, func(t *testing.T) {
		const wordCount, binCount = 3, 20
		rng := rand.New(rand.NewPCG(1, 2))
		table := []uint32{0, 1 << 31, 1<<31 | 1<<15}
		for len(table) < binCount {
			a, b := rng.Uint32N(1<<15+1), rng.Uint32N(1<<15+1)
			table = append(table, max(a, b)<<16|min(a, b))
		}
		for _, d := range []int{1, 3, 7} {
			x := make([]float32, d)
			points := make([]float32, 64*wordCount*d)
			randomBits := make([]uint64, 16*wordCount)
			for _, values := range [][]float32{x, points} {
				for i := range values {
					values[i] = float32(rng.IntN(9) - 4)
				}
			}
			for i := range randomBits {
				randomBits[i] = rng.Uint64()
			}
			acceptedMask, undecidedMask := make([]uint64, wordCount), make([]uint64, wordCount)
			kernel.RunSqueezeTest(acceptedMask, undecidedMask, x, points, table, randomBits)
			for j := range 64 * wordCount {
				bin := binCount / 2
				for k := range x {
					bin += int(x[k] * points[64*(j/64*d+k)+j%64])
				}
				bounds := table[min(max(bin, 0), binCount-1)]
				variate := uint32(randomBits[j/4]>>(16*(j%4))) % (1 << 15)
				low, high := bounds%(1<<16), bounds>>16
				isAccepted := acceptedMask[j/64]>>(j%64)&1 == 1
				isUndecided := undecidedMask[j/64]>>(j%64)&1 == 1
				isBetweenBounds := low <= variate && variate < high
				if isAccepted != (variate < low) || isUndecided != isBetweenBounds {
					t.Fatalf("d = %d, point %d: variate %d and bounds [%d, %d) give accepted = %v, undecided = %v",
						d, j, variate, low, high, isAccepted, isUndecided)
				}
			}
		}
	})
}
