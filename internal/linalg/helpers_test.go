package linalg

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// newRandomMatrix returns a matrix of standard normal entries with a random stride. It is a view of a larger buffer
// whose other entries are NaN, so that a read outside the view is detected.
func newRandomMatrix(rng *rand.Rand, rowCount, columnCount int) Matrix {
	buffer := NewMatrix(rowCount+1, columnCount+rng.IntN(4))
	for i := range buffer.Data {
		buffer.Data[i] = math.NaN()
	}
	m := buffer.SliceBlock(0, buffer.ColumnCount-columnCount, rowCount, columnCount)
	for i := range rowCount {
		for j := range columnCount {
			m.SetEntry(i, j, rng.NormFloat64())
		}
	}
	return m
}

func convertToGonum(m Matrix) *mat.Dense {
	return mat.NewDense(m.RowCount, m.ColumnCount, m.CloneMatrix().Data)
}

// newSymmetricMatrix returns the symmetric n × n matrix whose entry (i, j) is entry(i, j) for j ≤ i.
func newSymmetricMatrix(n int, entry func(i, j int) float64) Matrix {
	a := NewMatrix(n, n)
	for i := range n {
		for j := range i + 1 {
			a.SetEntry(i, j, entry(i, j))
		}
	}
	a.mirrorLowerTriangle()
	return a
}

// newMatrixWithSpectrum returns a dense matrix with the eigenvalues value(0), ..., value(n−1).
func newMatrixWithSpectrum(rng *rand.Rand, n int, value func(i int) float64) Matrix {
	a := mat.NewSymDense(n, nil)
	for i := range n {
		a.SetSym(i, i, value(i))
	}
	for range 12 {
		v := mat.NewVecDense(n, newRandomMatrix(rng, 1, n).GetRow(0))
		v.ScaleVec(math.Sqrt2/v.Norm(2), v)
		var w mat.VecDense
		w.MulVec(a, v)
		w.AddScaledVec(&w, -mat.Dot(v, &w)/2, v)
		a.RankTwo(a, -1, v, &w)
	}
	return newSymmetricMatrix(n, a.At)
}

func convertBoolToFloat(condition bool) float64 {
	if condition {
		return 1
	}
	return 0
}

// matrixFamily is a named generator of symmetric n × n test matrices.
type matrixFamily struct {
	name     string
	generate func(rng *rand.Rand, n int) Matrix
}

// newEntryFamily returns the family whose lower triangle is defined by entry, which is called with j ≤ i.
func newEntryFamily(name string, entry func(rng *rand.Rand, n, i, j int) float64) matrixFamily {
	return matrixFamily{name, func(rng *rand.Rand, n int) Matrix {
		return newSymmetricMatrix(n, func(i, j int) float64 { return entry(rng, n, i, j) })
	}}
}

// newSpectrumFamily returns the family of dense matrices whose eigenvalue i is value(n, i).
func newSpectrumFamily(name string, value func(n, i int) float64) matrixFamily {
	return matrixFamily{name, func(rng *rand.Rand, n int) Matrix {
		return newMatrixWithSpectrum(rng, n, func(i int) float64 { return value(n, i) })
	}}
}

// matrixFamilies lists test matrices that are difficult for eigensolvers.
var matrixFamilies = []matrixFamily{
	newEntryFamily("gaussian", func(rng *rand.Rand, _, _, _ int) float64 { return rng.NormFloat64() }),
	newEntryFamily("huge", func(rng *rand.Rand, _, _, _ int) float64 { return 1e200 * rng.NormFloat64() }),
	newEntryFamily("tiny", func(rng *rand.Rand, _, _, _ int) float64 { return 1e-200 * rng.NormFloat64() }),
	newEntryFamily("random graph", func(rng *rand.Rand, _, i, j int) float64 {
		return convertBoolToFloat(i != j && rng.IntN(2) == 0)
	}),
	newEntryFamily("sparse graph", func(rng *rand.Rand, n, i, j int) float64 {
		return convertBoolToFloat(i != j && rng.IntN(n) == 0)
	}),
	newEntryFamily("empty", func(*rand.Rand, int, int, int) float64 { return 0 }),
	newEntryFamily("identity", func(_ *rand.Rand, _, i, j int) float64 { return convertBoolToFloat(i == j) }),
	newEntryFamily("complete", func(_ *rand.Rand, _, i, j int) float64 { return convertBoolToFloat(i != j) }),
	newEntryFamily("bipartite", func(_ *rand.Rand, _, i, j int) float64 { return convertBoolToFloat(i%2 != j%2) }),
	newEntryFamily("star", func(_ *rand.Rand, _, i, j int) float64 { return convertBoolToFloat(i > 0 && j == 0) }),
	newEntryFamily("path", func(_ *rand.Rand, _, i, j int) float64 { return convertBoolToFloat(i == j+1) }),
	newEntryFamily("cycle", func(_ *rand.Rand, n, i, j int) float64 {
		return convertBoolToFloat(i == j+1 || (i == n-1 && j == 0))
	}),
	newEntryFamily("cliques", func(_ *rand.Rand, n, i, j int) float64 {
		return convertBoolToFloat(i != j && i%(n/9+1) == j%(n/9+1))
	}),
	newEntryFamily("hypercube", func(_ *rand.Rand, _, i, j int) float64 {
		return convertBoolToFloat(i != j && (i^j)&(i^j-1) == 0)
	}),
	newEntryFamily("glued Wilkinson", func(_ *rand.Rand, _, i, j int) float64 {
		if i == j {
			return math.Abs(float64(i%21 - 10))
		}
		return convertBoolToFloat(i == j+1) * max(1e-13, convertBoolToFloat(i%21 != 0))
	}),
	newEntryFamily("graded entries", func(rng *rand.Rand, _, i, j int) float64 {
		return rng.NormFloat64() * math.Exp(-float64(i+j)/2)
	}),
	newSpectrumFamily("graded", func(_, i int) float64 { return math.Exp(-float64(i)) }),
	newSpectrumFamily("polynomial", func(_, i int) float64 { return math.Pow(float64(i+1), -2) }),
	newSpectrumFamily("harmonic multiplicities", func(_, i int) float64 {
		return math.Pow(-0.7, math.Floor(math.Sqrt(float64(i))))
	}),
	newSpectrumFamily("three values", func(_, i int) float64 { return float64(i%3) - 0.5 }),
	newSpectrumFamily("clustered", func(_, i int) float64 { return float64(1+i%4) + 1e-10*float64(i) }),
	newSpectrumFamily("gaps of 2 epsilon", func(_, i int) float64 { return 1 + 2*epsilon*float64(i) }),
	newSpectrumFamily("repeated outlier", func(n, i int) float64 {
		return max(2*convertBoolToFloat(i < 11), float64(2*i-n)/float64(n))
	}),
	newSpectrumFamily("clustered negative end", func(n, i int) float64 {
		return convertBoolToFloat(i < 3)*(2+float64(i)) - 1.001*float64(n-i)/float64(n)
	}),
}

// computeReferenceSpectrum returns the eigenvalues of a in descending order, as computed by gonum, and ‖a‖.
func computeReferenceSpectrum(t *testing.T, a Matrix) (values []float64, norm float64) {
	t.Helper()
	// gonum panics on some matrices with tiny entries, so the matrix is scaled to a norm near 1.
	scaled := convertToGonum(a)
	_, exponent := math.Frexp(scaled.Norm(1))
	scaled.Scale(math.Ldexp(1, -exponent), scaled)
	var eigen mat.EigenSym
	if !eigen.Factorize(mat.NewSymDense(a.RowCount, scaled.RawMatrix().Data), false) {
		t.Fatal("the eigendecomposition by gonum failed")
	}
	values = eigen.Values(nil)
	slices.Reverse(values)
	floats.Scale(math.Ldexp(1, exponent), values)
	return values, max(values[0], -values[a.RowCount-1])
}

// checkValues fails the test unless |actual[i] − expected[i]| ≤ tolerance for every i.
func checkValues(t *testing.T, actual, expected []float64, tolerance float64) {
	t.Helper()
	if len(actual) != len(expected) {
		t.Fatalf("value count is %d, expected %d", len(actual), len(expected))
	}
	for i := range actual {
		if !(math.Abs(actual[i]-expected[i]) <= tolerance) {
			t.Fatalf("value %d of %d is %v, expected %v within %.1e", i, len(actual), actual[i], expected[i], tolerance)
		}
	}
}

// checkVectors fails the test unless each row v of vectors has ‖Av − λv‖ ≤ maxResidual, and the rows' Gram matrix is
// within maxDeviation of the identity in every entry. It uses gonum for the products.
func checkVectors(t *testing.T, a Matrix, values []float64, vectors Matrix, maxResidual, maxDeviation float64) {
	t.Helper()
	v := convertToGonum(vectors)
	var products, gram mat.Dense
	products.Mul(v, convertToGonum(a))
	gram.Mul(v, v.T())
	for i, value := range values {
		var r mat.VecDense
		r.AddScaledVec(products.RowView(i), -value, v.RowView(i))
		if residual := r.Norm(2); !(residual <= maxResidual) {
			t.Fatalf("vector %d has residual %.1e, expected at most %.1e", i, residual, maxResidual)
		}
		for j := range i + 1 {
			if deviation := math.Abs(gram.At(i, j) - convertBoolToFloat(i == j)); !(deviation <= maxDeviation) {
				t.Fatalf("Gram matrix entry (%d, %d) has error %.1e, expected at most %.1e", i, j, deviation, maxDeviation)
			}
		}
	}
}
