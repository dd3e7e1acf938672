package pca

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/eigenlab/eigenlab/harness"
	"github.com/eigenlab/eigenlab/internal/linalg"
	"github.com/eigenlab/eigenlab/internal/variate"
)

const (
	// maxEntryCount limits the number of entries of the data matrix X and of the rotation R to 2 GiB each.
	maxEntryCount = 1 << 28
	// maxRotatedEigenvalueRatio is the maximum λ_j/λ_d for which axis j is rotated. Mixing an axis with a larger
	// eigenvalue into the others would round away the digits on which the excess risk depends.
	maxRotatedEigenvalueRatio = 1e14
	// minIndependentFraction is the minimum fraction of its norm that each direction of a basis must retain under
	// Gram–Schmidt orthogonalisation. Below it, the directions count as linearly dependent.
	minIndependentFraction = 1e-10
)

// rotatedProtocol defines the input and the output of the methods that are not built in: external programs, and methods
// from [NewMethodKind]. In the sample X itself, the true directions are the first d axes. These methods therefore
// receive X·R, for a random orthogonal matrix R that they do not know, and return directions in the same rotated
// coordinates. If the user gave a covariance or a table, R consists of its eigenvectors, which restores the user's coordinates.
type rotatedProtocol struct {
	n, p, d        int
	directions     linalg.Matrix // the fixed R, with p columns, or empty
	fixedAxisCount int           // the number of leading axes that exceed maxRotatedEigenvalueRatio
}

// newRotatedProtocol returns the protocol for the covariance c, the sample size n and the rank d.
func newRotatedProtocol(c decomposition, n, d int) rotatedProtocol {
	lambda := c.eigenvalues
	isRotated := func(eigenvalue float64) bool { return eigenvalue <= maxRotatedEigenvalueRatio*lambda[d-1] }
	return rotatedProtocol{n: n, p: c.getDimension(), d: d, directions: c.directions, fixedAxisCount: slices.IndexFunc(lambda, isRotated)}
}

// checkSampleSize returns an error if X or R has more than maxEntryCount entries.
func (r rotatedProtocol) checkSampleSize() error {
	if float64(r.p)*float64(max(cmp.Or(r.directions.RowCount, r.p), r.n)) > maxEntryCount {
		return fmt.Errorf("the sample is too large for a method that receives the data matrix: "+
			"n = %d and p = %d, but n·p and p² must be at most %d", r.n, r.p, maxEntryCount)
	}
	return nil
}

// drawRotation returns the p × p orthogonal matrix R, which the seed of sample determines. R is the identity on the
// first fixedAxisCount axes, and is Haar distributed on the others.
func (r rotatedProtocol) drawRotation(sample *Sample) linalg.Matrix {
	if r.directions.RowCount > 0 {
		return r.directions
	}
	rotation := linalg.NewMatrix(r.p, r.p)
	stream := variate.NewStream(sample.seed.Derive("rotation"))
	for j := range r.p {
		if j < r.fixedAxisCount {
			rotation.SetEntry(j, j, 1)
		} else {
			stream.FillNormal(rotation.GetRow(j)[r.fixedAxisCount:], 1)
		}
	}
	linalg.OrthonormaliseRows(rotation)
	return rotation
}

// rotateObservations returns X·rotation, where X is the n × p data matrix of sample.
func rotateObservations(sample *Sample, rotation linalg.Matrix) linalg.Matrix {
	return applyRotation(linalg.NoTranspose, linalg.Matrix(sample.BuildObservations(1)), rotation)
}

// decodeBasis validates the result of a method, and returns an orthonormal basis of its column space in the
// population's eigenbasis. The array directions must have the shape p × d, or may be a vector of length p if d = 1.
// If the covariance is singular, p further columns of the result contain the part of the basis in its null space.
func (r rotatedProtocol) decodeBasis(directions harness.Array, rotation linalg.Matrix) (Basis, error) {
	isMatrix := slices.Equal(directions.Shape, []int{r.p, r.d})
	isSingleVector := r.d == 1 && slices.Equal(directions.Shape, []int{r.p})
	if !isMatrix && !isSingleVector {
		return Basis{}, fmt.Errorf("`basis` has shape %v, but must be p × d = %d × %d, with a direction in each column",
			directions.Shape, r.p, r.d)
	}
	for i, entry := range directions.Data {
		if !isFinite(entry) {
			return Basis{}, fmt.Errorf("`basis` must be finite, but its entry in row %d and column %d is %g",
				i/r.d+1, i%r.d+1, entry)
		}
	}
	userBasis := linalg.NewMatrixView(r.p, r.d, directions.Data).CloneTransposed()
	basis := applyRotation(linalg.Transpose, userBasis, rotation)
	if rank := rotation.RowCount; rank < r.p {
		linalg.Gemm(linalg.NoTranspose, linalg.NoTranspose, -1, basis, rotation, 1, userBasis, 1)
		extended := linalg.NewMatrix(r.d, rank+r.p)
		extended.SliceBlock(0, 0, r.d, rank).CopyFrom(basis)
		extended.SliceBlock(0, rank, r.d, r.p).CopyFrom(userBasis)
		basis = extended
	}
	if linalg.OrthonormaliseRows(basis) < minIndependentFraction {
		return Basis{}, fmt.Errorf("the %d columns of `basis` are linearly dependent", r.d)
	}
	return Basis(basis), nil
}

// restoreBasis is the inverse of decodeBasis for a fixed rotation. It returns a p × d matrix.
func (r rotatedProtocol) restoreBasis(basis linalg.Matrix) linalg.Matrix {
	rank := r.directions.RowCount
	if rank == 0 {
		return basis.CloneTransposed()
	}
	restored := linalg.NewMatrix(r.d, r.p)
	if basis.ColumnCount > rank {
		restored.CopyFrom(basis.SliceBlock(0, rank, r.d, r.p))
	}
	linalg.Gemm(linalg.NoTranspose, linalg.NoTranspose, 1, basis.SliceBlock(0, 0, r.d, rank), r.directions, 1, restored, 1)
	return restored.CloneTransposed()
}

// applyRotation returns a·rotation, or a·rotationᵀ if form specifies the transpose.
func applyRotation(form linalg.TransposeMode, a, rotation linalg.Matrix) linalg.Matrix {
	columnCount := rotation.ColumnCount
	if form == linalg.Transpose {
		columnCount = rotation.RowCount
	}
	product := linalg.NewMatrix(a.RowCount, columnCount)
	linalg.Gemm(linalg.NoTranspose, form, 1, a, rotation, 0, product, 1)
	return product
}
