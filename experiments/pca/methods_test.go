package pca

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/eigenlab/eigenlab/harness"
)

func TestCentredMatchesGonumOnShiftedData(t *testing.T) {
	const n, p, d = 60, 5, 2
	random := harness.NewSeed("centred").Rand()
	data := make([]float64, n*p)
	for i := range data {
		data[i] = float64(3*(i%p)) + random.NormFloat64()/float64(1+i%p)
	}
	var components stat.PC
	var expected mat.Dense
	if !components.PrincipalComponents(mat.NewDense(n, p, data), nil) {
		t.Fatal("gonum did not converge")
	}
	components.VectorsTo(&expected)
	basis, err := EstimateCentredBasis(NewSample(NewMatrix(n, p, data)), d, 1)
	if err != nil {
		t.Fatal(err)
	}
	for j := range d {
		if overlap := math.Abs(mat.Dot(expected.ColView(j),
			mat.NewVecDense(p, basis.GetRow(j)))); math.Abs(overlap-1) > 1e-12 {
			t.Errorf("direction %d has overlap %v with gonum's", j+1, overlap)
		}
	}
}
