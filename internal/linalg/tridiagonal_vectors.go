package linalg

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/lapack"
	"gonum.org/v1/gonum/lapack/gonum"

	"github.com/eigenlab/eigenlab/internal/kernel"
)

const (
	// twistBatchSize is the number of eigenvectors that one call of the twisted factorisation kernel computes.
	twistBatchSize = kernel.BandWidth
	// minBlockedVectorCount is the number of eigenvectors from which computing them in blocks is faster.
	minBlockedVectorCount = 4 * twistBatchSize
	// projectionBlockSize is the number of eigenvectors that one matrix product orthogonalises against their cluster.
	projectionBlockSize = 8 * twistBatchSize
)

// fillUniform fills x with random numbers from source that are uniformly distributed on [−1, 1).
func fillUniform(x []float64, source *rand.PCG) {
	for i := range x {
		x[i] = float64(int64(source.Uint64())>>11) * 0x1p-52
	}
}

// computeVectors sets row i of z to a unit eigenvector of t for values[i]. The values are in descending order, and
// ranks[i] is the index of values[i] among all eigenvalues of t in ascending order.
func (t tridiagonal) computeVectors(z Matrix, values []float64, ranks []int, threadCount int) error {
	if t.runInverseIteration(z, values, threadCount) {
		return nil
	}
	// Inverse iteration can fail in a large cluster of close eigenvalues. The QL algorithm is not affected by clusters,
	// but takes O(n³) time.
	n := z.ColumnCount
	allVectors := NewMatrix(n, n)
	diagonal, offDiagonal := slices.Clone(t.diagonal), slices.Clone(t.offDiagonal)
	workspace := make([]float64, 2*n)
	if !(gonum.Implementation{}).Dsteqr(lapack.EVTridiag, n, diagonal, offDiagonal[1:], allVectors.Data, n, workspace) {
		return ErrNotConverged
	}
	for i, rank := range ranks {
		z.SliceBlock(i, 0, 1, n).TransposeFrom(allVectors.SliceBlock(0, rank, n, 1))
	}
	return nil
}

// computeTwistedVectors sets row i of z to an eigenvector of t for values[i], by a twisted factorisation, and returns
// the residual norms. The matrix z has at most twistBatchSize rows. The vectors are not normalised, and those of
// clustered eigenvalues are not linearly independent. If reflectors is not empty, it contains the Householder vectors
// from [reduceToTridiagonal], and the rows of z are back-transformed by them.
func (t tridiagonal) computeTwistedVectors(z Matrix, values []float64, reflectors Matrix) [twistBatchSize]float64 {
	n := z.ColumnCount
	scratch := kernel.AcquireScratch((3*n+1)*twistBatchSize + n + 1)
	defer scratch.ReleaseBuffer()
	buffer := arena(scratch.Floats)
	columns := buffer.allocateMatrix(n+1, twistBatchSize)
	workspace := buffer.allocateSlice(2 * n * twistBatchSize)
	offDiagonal := buffer.allocateSlice(n + 1)
	clear(columns.GetRow(n))
	copy(offDiagonal, t.offDiagonal)
	offDiagonal[0], offDiagonal[n] = 0, 0
	var paddedValues [twistBatchSize]float64
	for j := range paddedValues {
		paddedValues[j] = values[min(j, z.RowCount-1)]
	}
	residuals := kernel.ComputeTwistedEigenvectors(columns.Data, t.diagonal, offDiagonal, &paddedValues, workspace)
	for i := 1; i < min(n, reflectors.RowCount); i++ {
		kernel.ReflectColumns(columns.Data, twistBatchSize, reflectors.Data[i*reflectors.Stride:][:i+i%2])
	}
	z.TransposeFrom(columns.SliceBlock(0, 0, n, z.RowCount))
	return residuals
}

// computeProjectedVectors sets the rows of z by [tridiagonal.computeTwistedVectors], and subtracts their components along
// the orthonormal rows of basis. It returns their norms before the subtraction.
func (t tridiagonal) computeProjectedVectors(z Matrix, values []float64, basis Matrix, threadCount int) []float64 {
	for start := 0; start < z.RowCount; start += twistBatchSize {
		t.computeTwistedVectors(z.SliceRows(start, min(start+twistBatchSize, z.RowCount)), values[start:], Matrix{})
	}
	norms := make([]float64, z.RowCount)
	for i := range norms {
		norms[i] = ComputeNorm(z.GetRow(i))
	}
	if basis.RowCount > 0 {
		projectOutBasis(z, basis, threadCount)
	}
	return norms
}

// runInverseIteration sets row i of z to a unit eigenvector of t for values[i], where values is in descending order.
// It reports whether every residual norm is at most (100 + 4n)·ε‖T‖.
func (t tridiagonal) runInverseIteration(z Matrix, values []float64, threadCount int) bool {
	const (
		// Eigenvectors whose eigenvalues differ by more than clusterGapFraction·‖T‖ are orthogonal to about 1000·ε
		// without explicit orthogonalisation.
		clusterGapFraction = 1e-3
		// If the gap to the preceding eigenvalue is below this fraction of clusterGap, the first step orthogonalises too.
		tightGapFraction = 1e-6
		// The residual limit of inverse iteration is (baseResidual + residualPerRow·n)·ε‖T‖.
		baseResidual, residualPerRow = 100, 4
		// A vector from a twisted factorisation needs no iteration if its residual is at most maxTwistedResidual·‖T‖.
		maxTwistedResidual         = 16 * epsilon
		minStepCount, maxStepCount = 2, 6
	)
	n := z.ColumnCount
	if n == 1 {
		z.SetEntry(0, 0, 1)
		return true
	}
	_, _, norm := t.computeGershgorinBounds()
	clusterGap := clusterGapFraction * norm
	maxResidual := (baseResidual + residualPerRow*float64(n)) * epsilon * norm
	source := rand.NewPCG(1, 1)
	lu := make(shiftedLU, n)
	shift := math.Inf(1)
	clusterStart := 0
	var twistedNorms []float64
	for i, value := range values {
		// The shifts must be distinct, because an equal shift would amplify the vectors that are already computed.
		shift = min(value, shift-epsilon*norm)
		for values[clusterStart]-value > clusterGap {
			clusterStart++
		}
		x := z.GetRow(i)
		clusterVectors := z.SliceRows(clusterStart, i)
		if len(values) >= minBlockedVectorCount { // twisted factorisations make the iteration unnecessary for most vectors
			blockStart := i - i%projectionBlockSize
			if i == blockStart {
				block := z.SliceRows(i, min(i+projectionBlockSize, z.RowCount))
				twistedNorms = t.computeProjectedVectors(block, values[i:], clusterVectors, threadCount)
			}
			length, isIndependent := orthogonaliseVector(x, z.SliceRows(max(clusterStart, blockStart), i), nil)
			// Cancellation amplifies the rounding errors along the vectors of earlier blocks.
			if clusterStart < blockStart && length <= twistedNorms[i-blockStart]/2 {
				length, isIndependent = orthogonaliseVector(x, clusterVectors, nil)
			}
			kernel.ScaleVector(1/length, x)
			if isIndependent && t.computeResidual(x, value) <= maxTwistedResidual*norm {
				continue
			}
		}
		lu.factoriseMatrix(t, shift, epsilon*norm)
		fillUniform(x, source)
		hasTightGap := i > 0 && values[i-1]-value < tightGapFraction*clusterGap
		for step := 0; step < minStepCount || !(t.computeResidual(x, value) <= maxResidual); step++ {
			if step == maxStepCount {
				return false
			}
			lu.solveSystem(x)
			length := ComputeNorm(x)
			if step > 0 || hasTightGap {
				length, _ = orthogonaliseVector(x, clusterVectors, nil)
			}
			kernel.ScaleVector(1/length, x)
		}
	}
	return true
}

// shiftedLU is the LU factorisation of T − shift·I with partial pivoting. Element i describes elimination step i.
type shiftedLU []struct {
	inversePivot   float64 // 1/U(i, i)
	upper1, upper2 float64 // U(i, i+1)/U(i, i) and U(i, i+2)/U(i, i)
	multiplier     float64 // the multiple of row i that is subtracted from row i+1
	isSwapped      bool    // rows i and i+1 are exchanged before the elimination
}

// factoriseMatrix sets lu to the factorisation of t − shift·I. A pivot of magnitude below minPivot becomes ±minPivot.
func (lu shiftedLU) factoriseMatrix(t tridiagonal, shift, minPivot float64) {
	// In columns i to i+2, row i is (pivot, upper1, upper2), and row i+1 is (next0, next1, next2).
	pivot, upper1 := t.diagonal[0]-shift, t.offDiagonal[1]
	for i := range lu {
		var upper2, next0, next1, next2 float64
		if i+1 < len(lu) {
			next0, next1 = t.offDiagonal[i+1], t.diagonal[i+1]-shift
		}
		if i+2 < len(lu) {
			next2 = t.offDiagonal[i+2]
		}
		row := &lu[i]
		row.isSwapped = math.Abs(next0) > math.Abs(pivot)
		if row.isSwapped {
			pivot, next0 = next0, pivot
			upper1, next1 = next1, upper1
			upper2, next2 = next2, upper2
		}
		if math.Abs(pivot) < minPivot {
			pivot = math.Copysign(minPivot, pivot)
		}
		inversePivot := 1 / pivot
		row.inversePivot = inversePivot
		row.upper1 = upper1 * inversePivot
		row.upper2 = upper2 * inversePivot
		row.multiplier = next0 * inversePivot
		pivot = next1 - row.multiplier*upper1
		upper1 = next2 - row.multiplier*upper2
	}
}

// solveSystem overwrites x with (T − shift·I)⁻¹·x.
func (lu shiftedLU) solveSystem(x []float64) {
	current := x[0]
	for i, next := range x[1:] {
		if lu[i].isSwapped {
			current, next = next, current
		}
		x[i] = current
		current = next - lu[i].multiplier*current
	}
	x[len(x)-1] = current
	var x1, x2 float64 // the solution at i+1 and at i+2
	for i := len(x) - 1; i >= 0; i-- {
		row := &lu[i]
		x1, x2 = x[i]*row.inversePivot-row.upper2*x2-row.upper1*x1, x1
		x[i] = x1
	}
}
