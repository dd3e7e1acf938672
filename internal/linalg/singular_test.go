package linalg

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/eigenlab/eigenlab/internal/kernel/kerneltest"
)

// sampleFactor returns a random factor f for which f·fᵀ approximates the distribution of a sample covariance matrix of
// n observations in dimension p, with population eigenvalues variance(i). The factor is Bartlett's lower triangular
// matrix if isTriangular is true, and otherwise the scaled p × n data matrix.
func sampleFactor(rng *rand.Rand, p int, n float64, isTriangular bool, variance func(i int) float64) Matrix {
	columnCount := int(n)
	if isTriangular {
		columnCount = min(columnCount, p)
	}
	f := NewMatrix(p, columnCount)
	for i := range p {
		for j := range columnCount {
			switch {
			case !isTriangular || j < i:
				f.SetEntry(i, j, rng.NormFloat64())
			case j == i:
				f.SetEntry(i, j, math.Sqrt(n-float64(i))+rng.NormFloat64()/2)
			}
		}
		ScaleVector(math.Sqrt(variance(i)/n), f.GetRow(i))
	}
	return f
}

func newExponentialVariance(rate float64) func(int) float64 {
	return func(i int) float64 { return math.Exp(-rate * float64(i)) }
}

func newSpikedVariance(k int, height float64) func(int) float64 {
	return func(i int) float64 { return 1 + height*convertBoolToFloat(i < k) }
}

func computeInverseSquare(i int) float64 { return 1 / float64((i+1)*(i+1)) }

// checkLeftSingular compares the k leading squaredValues and vectors of f with gonum's SVD. It checks each value, the
// orthonormality of the vectors, and the squared norm of the projection of each axis i ≥ k onto their span.
func checkLeftSingular(t *testing.T, name string, f Matrix, squaredValues []float64, vectors Matrix) {
	t.Helper()
	var svd mat.SVD
	var u mat.Dense
	svd.Factorize(convertToGonum(f), mat.SVDThinU)
	svd.UTo(&u)
	k := len(squaredValues)
	for j, singularValue := range svd.Values(nil)[:k] {
		if !(math.Abs(squaredValues[j]/(singularValue*singularValue)-1) < 1e-10) {
			t.Errorf("%s: value %d is %g, expected %g", name, j, squaredValues[j], singularValue*singularValue)
		}
		for i := range j + 1 {
			dotProduct := Dot(vectors.GetRow(i), vectors.GetRow(j))
			if !(math.Abs(dotProduct-convertBoolToFloat(i == j)) < 1e-11) {
				t.Errorf("%s: vectors %d and %d are not orthonormal: their dot product is %g", name, i, j, dotProduct)
			}
		}
	}
	for i := k; i < f.RowCount; i++ {
		var actual, expected float64
		for j := range k {
			actual += vectors.GetEntry(j, i) * vectors.GetEntry(j, i)
			expected += u.At(i, j) * u.At(i, j)
		}
		// gonum's SVD itself is inaccurate in the rows whose norm is below 1e-6 times the k-th singular value.
		if ComputeNorm(f.GetRow(i)) > 1e-6*math.Sqrt(squaredValues[k-1]) && !(math.Abs(actual/expected-1) < 1e-8) {
			t.Errorf("%s: axis %d has squared projection %g, expected %g", name, i, actual, expected)
			return
		}
	}
}

func TestEveryGramSolverMatchesSVD(t *testing.T) {
	reduction := (*gramOperator).solveByReduction
	columnGram := (*gramOperator).solveByColumnGram
	iterative := (*gramOperator).solveByLanczos
	kerneltest.RunAtEachLevel(t, func(t *testing.T) {
		for name, testCase := range map[string]struct {
			solver       gramSolver
			p, k         int
			n            float64
			isTriangular bool
			variance     func(int) float64
		}{
			"smallest":          {reduction, 2, 1, 5, true, newSpikedVariance(1, 1)},
			"spiked":            {reduction, 40, 15, 500, true, newSpikedVariance(15, 0.5)},
			"clustered":         {reduction, 37, 17, 1e10, true, newSpikedVariance(17, 1)},
			"square":            {reduction, 23, 20, 23, true, newSpikedVariance(0, 0)},
			"data":              {reduction, 19, 7, 301, false, computeInverseSquare},
			"graded":            {reduction, 81, 33, 1000, true, newExponentialVariance(1)},
			"graded data":       {reduction, 30, 21, 101, false, newExponentialVariance(2)},
			"graded, in blocks": {reduction, 257, 65, 1000, true, newExponentialVariance(0.5)},
			"large scale":       {reduction, 9, 3, 50, true, func(i int) float64 { return 1e100 * computeInverseSquare(i) }},
			"few rows":          {columnGram, 70, 5, 13, false, computeInverseSquare},
			"few rows, graded":  {columnGram, 70, 25, 41, true, newExponentialVariance(1)},
			"wide":              {iterative, 403, 10, 1000, true, computeInverseSquare},
			"wide, high spikes": {iterative, 397, 6, 900, true, newSpikedVariance(6, 30)},
		} {
			rng := rand.New(rand.NewPCG(uint64(testCase.p), uint64(testCase.k)))
			f := sampleFactor(rng, testCase.p, testCase.n, testCase.isTriangular, testCase.variance)
			g := newGramOperator(f)
			pairs, ok := testCase.solver(g, testCase.k, 1)
			if !ok || !g.verifyEigenpairs(pairs) {
				t.Errorf("%s: the solver failed or its result failed verification (ok = %v)", name, ok)
				continue
			}
			checkLeftSingular(t, name, f, pairs.Values, pairs.Vectors)
			if threaded, _ := testCase.solver(g, testCase.k, 3); !slices.Equal(threaded.Vectors.Data, pairs.Vectors.Data) {
				t.Errorf("%s: the results with 1 and 3 threads differ", name)
			}
		}
	})
}

func TestLeadingLeftSingularOnRandomShapes(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	for range 600 {
		p := 2 + rng.IntN(40)
		rate := math.Pow(10, 3*rng.Float64()-2)
		isTriangular := rng.IntN(2) == 0
		n := 2 + rng.IntN(3*p)
		k := 1 + rng.IntN(min(p, n)-1)
		f := sampleFactor(rng, p, float64(n), isTriangular, newExponentialVariance(rate))
		squaredValues, vectors, err := ComputeLeadingLeftSingular(f, k, 1)
		if err != nil {
			t.Fatal(err)
		}
		checkLeftSingular(t, fmt.Sprint(p, n, k, rate, isTriangular), f, squaredValues, vectors)
	}
}

// The reduction loses accuracy where consecutive row norms differ by a large factor, so the SVD fallback must run.
func TestLeadingLeftSingularOnExtremeScales(t *testing.T) {
	for name, variance := range map[string]func(int) float64{
		"down to 1e-260": newExponentialVariance(20),
		"two scales":     func(i int) float64 { return 1e-40 + convertBoolToFloat(i < 5) },
	} {
		rng := rand.New(rand.NewPCG(9, 10))
		for range 10 {
			f := sampleFactor(rng, 31, 1000, true, variance)
			squaredValues, vectors, err := ComputeLeadingLeftSingular(f, 29, 1)
			if err != nil {
				t.Fatal(err)
			}
			checkLeftSingular(t, name, f, squaredValues, vectors)
		}
	}
}

// The rows of a Hadamard matrix give repeated eigenvalues, and the zero row gives a zero eigenvalue.
func TestLeadingLeftSingularOnDegenerateFactors(t *testing.T) {
	f := NewMatrixView(5, 4, []float64{1, 1, 1, 1, 1, -1, 1, -1, 0, 0, 0, 0, 1, 1, -1, -1, 1, 1, -1, -1})
	for k := 1; k <= 5; k++ {
		squaredValues, vectors, err := ComputeLeadingLeftSingular(f, k, 1)
		if err != nil {
			t.Fatal(err)
		}
		product := NewMatrix(5, 5)
		Syrk(NoTranspose, 1, f, 0, product, 1)
		checkValues(t, squaredValues, []float64{8, 4, 4, 0, 0}[:k], 1e-13)
		checkVectors(t, product, squaredValues, vectors, 1e-13, 1e-13)
	}
	f.SetEntry(3, 3, math.NaN())
	if _, _, err := ComputeLeadingLeftSingular(f, 1, 1); !errors.Is(err, ErrNotFinite) {
		t.Errorf("error for a NaN entry is %v, expected ErrNotFinite", err)
	}
}

func TestVerificationRejectsAbsoluteAccuracy(t *testing.T) {
	f := sampleFactor(rand.New(rand.NewPCG(5, 6)), 40, 500, true, newExponentialVariance(1))
	product := NewMatrix(40, 40)
	Syrk(NoTranspose, 1, f, 0, product, 1)
	pairs, err := computeLeadingByDenseSolve(NewDenseOperator(product), 30, Options{ComputeVectors: true})
	if err != nil {
		t.Fatal(err)
	}
	if newGramOperator(f).verifyEigenpairs(pairs) {
		t.Error("verifyEigenpairs accepted vectors of a graded matrix that have only an absolute accuracy of ε‖A‖")
	}
}

func TestOrthonormaliseReplacesDependentRows(t *testing.T) {
	a := NewMatrixView(3, 3, []float64{1, 1, 0, 2, 2, 0, 0, 0, 0})
	if minFraction := OrthonormaliseRows(a); minFraction > 1e-15 {
		t.Errorf("minimum orthogonal fraction of dependent rows is %g, expected at most 1e-15", minFraction)
	}
	identity := newSymmetricMatrix(3, func(i, j int) float64 { return convertBoolToFloat(i == j) })
	checkVectors(t, identity, []float64{1, 1, 1}, a, 1e-15, 1e-15)
}
