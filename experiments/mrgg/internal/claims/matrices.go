package claims

import (
	"fmt"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/eigenlab/eigenlab/harness"
	"github.com/eigenlab/eigenlab/harness/claim"
)

// The dimensions of the tests on random matrices.
const (
	matrixDrawCount = 200 // the number of draws for each claim
	matrixSize      = 6   // the number of rows of every matrix
	columnCount     = 2   // the number of columns of a rectangular matrix, and the dimension of an eigenspace
)

// newRandomMatrixTest returns a test of left ≤ right, or of left = right if isIdentity is true. It calls sampleSides
// matrixDrawCount times, and checks the draw with the largest ratio left/right, or, for an identity, the largest of
// this ratio and its reciprocal.
func newRandomMatrixTest(isIdentity bool, sampleSides func(rng *rand.Rand) (left, right float64)) func(*claim.Trial) {
	return func(t *claim.Trial) {
		rng := harness.NewSeed("matrices").Rand()
		checkRelation := t.TestInequality
		if isIdentity {
			checkRelation = t.TestIdentity
		}
		var maxViolation, left, right float64
		for range matrixDrawCount {
			l, r := sampleSides(rng)
			violation := l / r
			if isIdentity {
				violation = max(violation, 1/violation)
			}
			if violation > maxViolation {
				maxViolation = violation
				left, right = l, r
			}
		}
		cases := claim.NewExactCase(fmt.Sprintf("the worst of %d random draws", matrixDrawCount))
		checkRelation(cases, claim.NewConstant(left), claim.NewConstant(right), exactTolerance)
	}
}

// sampleGaussianMatrix returns a matrixSize × cols matrix of independent normal entries with standard deviation scale.
func sampleGaussianMatrix(rng *rand.Rand, cols int, scale float64) *mat.Dense {
	m := mat.NewDense(matrixSize, cols, nil)
	m.Apply(func(int, int, float64) float64 { return scale * rng.NormFloat64() }, m)
	return m
}

func multiplyMatrices(factors ...mat.Matrix) *mat.Dense {
	var m mat.Dense
	m.Product(factors...)
	return &m
}

func subtractMatrices(a, b mat.Matrix) *mat.Dense {
	var m mat.Dense
	m.Sub(a, b)
	return &m
}

func newIdentityMatrix(n int) mat.Matrix {
	ones := make([]float64, n)
	floats.AddConst(1, ones)
	return mat.NewDiagDense(n, ones)
}

func computeFrobeniusNorm(m mat.Matrix) float64 { return mat.Norm(m, 2) }

func computeSingularValues(m mat.Matrix) []float64 {
	var svd mat.SVD
	svd.Factorize(m, mat.SVDNone)
	return svd.Values(nil)
}

func computeOperatorNorm(m mat.Matrix) float64 { return computeSingularValues(m)[0] }

// decomposedMatrix is a symmetric matrix with its eigendecomposition, in order of increasing eigenvalue.
type decomposedMatrix struct {
	*mat.SymDense
	values  []float64
	vectors mat.Dense
}

// decomposeSymmetric returns the eigendecomposition of the symmetric matrix that has the upper triangle of m.
func decomposeSymmetric(m *mat.Dense) *decomposedMatrix {
	s := &decomposedMatrix{SymDense: mat.NewSymDense(matrixSize, m.RawMatrix().Data)}
	var eigen mat.EigenSym
	eigen.Factorize(s.SymDense, true)
	s.values = eigen.Values(nil)
	eigen.VectorsTo(&s.vectors)
	return s
}

// sliceEigenvectors returns the eigenvectors with indices in [from, to), as columns.
func (s *decomposedMatrix) sliceEigenvectors(from, to int) mat.Matrix {
	return s.vectors.Slice(0, matrixSize, from, to)
}

// samplePerturbedPair returns a random symmetric matrix a and a perturbed copy b. The standard deviation of the
// perturbation is log-uniform from 0.01 to 1 times that of the entries of a.
func samplePerturbedPair(rng *rand.Rand) (a, b *decomposedMatrix) {
	m := sampleGaussianMatrix(rng, matrixSize, 1)
	perturbation := sampleGaussianMatrix(rng, matrixSize, math.Pow(10, -2*rng.Float64()))
	return decomposeSymmetric(m), decomposeSymmetric(subtractMatrices(m, perturbation))
}

// listMatrixClaims returns the claims that are matrix inequalities and identities.
func listMatrixClaims() []claim.Claim {
	return []claim.Claim{
		{
			ID: "mrgg-lemma-12", Title: "Lemma 12", Kind: claim.Inequality,
			Statement: "‖AA^{T} − BB^{T}‖_{F} ≤ (‖A‖ + ‖B‖) ‖A − B‖_{F}.",
			Test: newRandomMatrixTest(false, func(rng *rand.Rand) (left, right float64) {
				a := sampleGaussianMatrix(rng, columnCount, 1)
				b := sampleGaussianMatrix(rng, columnCount, rng.Float64())
				left = computeFrobeniusNorm(subtractMatrices(multiplyMatrices(a, a.T()), multiplyMatrices(b, b.T())))
				right = (computeOperatorNorm(a) + computeOperatorNorm(b)) * computeFrobeniusNorm(subtractMatrices(a, b))
				return left, right
			}),
		},
		{
			ID: "mrgg-theorem-4", Title: "Theorem 4 (Davis and Kahan)", Kind: claim.Inequality,
			Statement: "For d consecutive eigenvectors of Σ and of Σ̂, " +
				"some rotation Ô gives ‖V̂Ô − V‖_{F} ≤ 2^{3/2} min(√d ‖Σ − Σ̂‖, ‖Σ − Σ̂‖_{F})/gap.",
			Remark: "The hypothesis prints λ_{s} − λ_{s−1} where the bound has λ_{s} − λ_{s+1}; we use the latter.",
			Test: newRandomMatrixTest(false, func(rng *rand.Rand) (left, right float64) {
				a, b := samplePerturbedPair(rng)
				vectorsA, vectorsB := a.sliceEigenvectors(1, 1+columnCount), b.sliceEigenvectors(1, 1+columnCount)
				overlap := floats.Sum(computeSingularValues(multiplyMatrices(vectorsA.T(), vectorsB)))
				perturbation := subtractMatrices(a, b)
				gap := min(a.values[1]-a.values[0], a.values[1+columnCount]-a.values[columnCount])
				left = math.Sqrt(2*columnCount - 2*overlap)
				norm := min(math.Sqrt(columnCount)*computeOperatorNorm(perturbation), computeFrobeniusNorm(perturbation))
				right = math.Pow(2, 1.5) * norm / gap
				return left, right
			}),
		},
		{
			ID: "mrgg-lemma-13", Title: "Lemma 13", Kind: claim.Identity, Hypotheses: "B has full column rank.",
			Statement: "‖BB^{T} − B(B^{T}B)^{−1}B^{T}‖_{F} = ‖I − B^{T}B‖_{F}.",
			Test: newRandomMatrixTest(true, func(rng *rand.Rand) (left, right float64) {
				b := sampleGaussianMatrix(rng, columnCount, 1)
				var solved mat.Dense
				if err := solved.Solve(multiplyMatrices(b.T(), b), b.T()); err != nil {
					panic(err)
				}
				left = computeFrobeniusNorm(subtractMatrices(multiplyMatrices(b, b.T()), multiplyMatrices(b, &solved)))
				right = computeFrobeniusNorm(subtractMatrices(newIdentityMatrix(columnCount), multiplyMatrices(b.T(), b)))
				return left, right
			}),
		},
		{
			ID: "mrgg-theorem-5", Title: "Theorem 5", Kind: claim.Inequality,
			Statement: "If E and F project on eigenvalues of A and of B that are δ apart, " +
				"‖EF‖_{F} ≤ ‖E(A − B)F‖_{F}/δ.",
			Test: newRandomMatrixTest(false, func(rng *rand.Rand) (left, right float64) {
				a, b := samplePerturbedPair(rng)
				e, f := a.sliceEigenvectors(0, columnCount).T(), b.sliceEigenvectors(columnCount, matrixSize)
				left = max(b.values[columnCount]-a.values[columnCount-1], 0) * computeFrobeniusNorm(multiplyMatrices(e, f))
				right = computeFrobeniusNorm(multiplyMatrices(e, subtractMatrices(a, b), f))
				return left, right
			}),
		},
		{
			ID: "mrgg-lemma-14", Title: "Lemma 14 (Ostrowski)",
			Kind: claim.Inequality, Hypotheses: "A is symmetric.",
			Statement: "‖SAS^{T} − A‖_{F} ≤ ‖A‖_{F} ‖S^{T}S − I‖.",
			Remark: "For a rotation S the right side is 0 and the left is not; " +
				"the draws are rotations stretched by 1%. " +
				"Ostrowski's inequality is about the eigenvalues of the two matrices, not their entries. " +
				"Inequality (37) uses the false form, and Step 3 of the proof of Theorem 2 depends on (37). " +
				"That is a gap in the proof, and no counterexample to Theorem 2.",
			Test: newRandomMatrixTest(false, func(rng *rand.Rand) (left, right float64) {
				const scaleFactor = 1.01 // makes the right side positive
				a := decomposeSymmetric(sampleGaussianMatrix(rng, matrixSize, 1))
				s := &decomposeSymmetric(sampleGaussianMatrix(rng, matrixSize, 1)).vectors
				s.Scale(scaleFactor, s)
				left = computeFrobeniusNorm(subtractMatrices(multiplyMatrices(s, a, s.T()), a))
				gramError := subtractMatrices(multiplyMatrices(s.T(), s), newIdentityMatrix(matrixSize))
				right = computeFrobeniusNorm(a) * computeOperatorNorm(gramError)
				return left, right
			}),
		},
	}
}
