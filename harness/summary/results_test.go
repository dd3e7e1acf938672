package summary

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/floats/scalar"
	"gonum.org/v1/gonum/stat"
	"pgregory.net/rapid"

	"github.com/eigenlab/eigenlab/harness"
)

func TestComputeStatAgreesWithGonumAtAnyScale(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		random := harness.NewSeed("describe").At(rapid.Int().Draw(t, "seed")).Rand()
		values := make([]float64, rapid.IntRange(2, 50).Draw(t, "n"))
		for i := range values {
			values[i] = 100 + random.NormFloat64()
		}
		mean, sd := stat.MeanStdDev(values, nil)
		scale := math.Ldexp(1, rapid.IntRange(-900, 900).Draw(t, "exponent"))
		floats.Scale(scale, values)
		actual := ComputeStat(append(values, math.NaN()))
		if actual.N != len(values) || !scalar.EqualWithinRel(actual.Mean/scale, mean, 1e-13) || !scalar.EqualWithinRel(actual.SD/scale, sd, 1e-10) {
			t.Fatalf("got %+v, expected %v ± %v", actual, mean*scale, sd*scale)
		}
	})
}

func TestAConstantHasNoSpread(t *testing.T) {
	if actual := ComputeStat([]float64{0.1, 0.1, 0.1}); actual != (Stat{Mean: 0.1, N: 3}) {
		t.Errorf("got %+v", actual)
	}
}
