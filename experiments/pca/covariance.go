package pca

import (
	"fmt"
	"math"
	"runtime"
	"slices"

	"github.com/eigenlab/eigenlab/harness"
	"github.com/eigenlab/eigenlab/internal/linalg"
	"github.com/eigenlab/eigenlab/internal/tablefile"
)

// maxCovarianceDimension limits the time of the eigendecomposition, which precedes the first replicate.
const maxCovarianceDimension = 5000

func newCovarianceParam() harness.Param {
	return harness.Param{
		Name: "covariance", Doc: "The population's covariance, in place of spectrum. Methods receive the data in its coordinates.",
		Type: harness.Choice, Optional: true,
		Variants: []harness.Variant{
			{
				Name: "ar1", Doc: "The entry (j, k) is ρ^|j − k|.",
				Params: []harness.Param{{
					Name: "rho", Label: "ρ", Doc: "The correlation of adjacent coordinates.", Type: harness.Number,
					Range: &harness.Range{Min: -1, Max: 1, OpenMin: true, OpenMax: true},
				}},
			},
			{
				Name: "file", Doc: "A symmetric, positive semidefinite matrix.",
				Params: []harness.Param{{Name: "file", Doc: "The path of the matrix, as .npy or text.", Type: harness.File}},
			},
		},
	}
}

// loadCovariance returns the decomposition of the covariance that cell specifies.
func loadCovariance(cell harness.Params) (decomposition, error) {
	if cell.Text("covariance") == "file" {
		return loadDecomposition(cell, "covariance", "file", readCovariance)
	}
	p, rho := cell.Int("p"), cell.Float("covariance.rho")
	if !cell.Has("p") || p > maxCovarianceDimension {
		return decomposition{}, harness.Invalid("covariance", "ar1 requires the dimension p, of at most %d", maxCovarianceDimension)
	}
	return memoiseDecomposition(fmt.Sprint(p, rho), func() (decomposition, error) {
		powers := tabulateEigenvalues(p, func(j float64) float64 { return math.Pow(rho, j-1) })
		sigma := linalg.NewMatrix(p, p)
		for i := range sigma.Data {
			sigma.Data[i] = powers[max(i/p-i%p, i%p-i/p)]
		}
		return decomposeCovariance(sigma)
	})
}

func readCovariance(params harness.Params) (decomposition, error) {
	table, err := tablefile.ReadTable(params.Text("file"), tablefile.Options{})
	if err != nil {
		return decomposition{}, err
	}
	p := table.RowCount
	if p != table.ColumnCount || p > maxCovarianceDimension {
		return decomposition{}, fmt.Errorf("a covariance must be square, with at most %d rows, but this one is %d × %d", maxCovarianceDimension, p, table.ColumnCount)
	}
	const symmetryTolerance = 1e-6 // of a correlation; it permits single precision
	sigma := linalg.NewMatrixView(p, p, table.Data)
	for j := range p {
		for k := range j {
			a, b := sigma.GetEntry(j, k), sigma.GetEntry(k, j)
			if math.Abs(a-b) > symmetryTolerance*math.Sqrt(math.Abs(sigma.GetEntry(j, j)*sigma.GetEntry(k, k))) {
				return decomposition{}, fmt.Errorf("a covariance must be symmetric, but its entry in row %d and column %d is %g, and the transposed one is %g", j+1, k+1, a, b)
			}
			sigma.SetEntry(k, j, a)
		}
	}
	return decomposeCovariance(sigma)
}

// decomposeCovariance returns the eigenvalues of sigma that exceed the rounding error, with their eigenvectors. Eigenvalues that
// agree within that error are made equal, so that the paper's bounds see no gap between them.
func decomposeCovariance(sigma linalg.Matrix) (decomposition, error) {
	threadCount := runtime.GOMAXPROCS(0)
	var eigen linalg.Eigen
	if err := eigen.FactoriseMatrix(sigma, threadCount); err != nil {
		return decomposition{}, err
	}
	const epsilon, negativeTolerance = 0x1p-52, 1e-6
	lambda := slices.Clone(eigen.Values)
	if smallest := lambda[len(lambda)-1]; lambda[0] <= 0 || smallest < -negativeTolerance*lambda[0] {
		return decomposition{}, fmt.Errorf("a covariance must be positive semidefinite and not zero, but has the eigenvalue %.3g", smallest)
	}
	roundingError := 4 * epsilon * float64(len(lambda)) * lambda[0]
	lambda = slices.DeleteFunc(lambda, func(value float64) bool { return value <= roundingError })
	for j := 1; j < len(lambda); j++ {
		if lambda[j-1]-lambda[j] <= roundingError {
			lambda[j] = lambda[j-1]
		}
	}
	directions, err := eigen.ComputeVectors(0, len(lambda), threadCount)
	return decomposition{eigenvalues: lambda, directions: directions}, err
}
