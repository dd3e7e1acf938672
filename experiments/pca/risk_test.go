package pca_test

import (
	"testing"

	"github.com/eigenlab/eigenlab/experiments/pca"
	"github.com/eigenlab/eigenlab/experiments/pca/internal/reference"
	"github.com/eigenlab/eigenlab/harness"
	"github.com/eigenlab/eigenlab/internal/linalg"
)

// The expected values come from a full SVD: Lemma 2.5 requires only the two off-diagonal blocks of the eigenvector
// matrix. The ERM bound is the excess risk plus the same expression with Σ and S exchanged.
func TestGradedRisksKeepTheirRelativeAccuracy(t *testing.T) {
	const p, d = 45, 35
	for i, alpha := range []float64{0.1, 1, 3, 14} {
		for r, n := range []int{d + 3, 500, 100_000} {
			population := pca.Population{Eigenvalues: pca.NewExponentialSpectrum(p, alpha)}
			sample := population.Draw(n, harness.NewSeed("graded").At(i).At(r))
			values, vectors, err := linalg.ComputeLeftSingular(linalg.Matrix(sample.Factor))
			if err != nil {
				t.Fatal(err)
			}
			basis, err := pca.Plain(sample, d, 1)
			if err != nil {
				t.Fatal(err)
			}
			split := func(lambda []float64, u linalg.Matrix) (sum float64) {
				for j := range d {
					for k := d; k < p; k++ {
						sum += (lambda[j]-lambda[d])*u.GetEntry(k, j)*u.GetEntry(k, j) + (lambda[d]-lambda[k])*u.GetEntry(j, k)*u.GetEntry(j, k)
					}
				}
				return sum
			}
			expected := split(population.Eigenvalues, vectors)
			actual := population.Compare(basis, 1)
			reference.AssertClose(t, "excess risk", actual.ExcessRisk(), expected)
			reference.AssertClose(t, "ERM bound", actual.ComputeERMBound(sample, 1),
				expected+split(values, vectors.CloneTransposed()))
		}
	}
}
