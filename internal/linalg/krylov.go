package linalg

import (
	"github.com/eigenlab/eigenlab/internal/kernel"
	"github.com/eigenlab/eigenlab/internal/parallel"
)

// orthogonalitySafetyFactor is the ratio of the residual tolerance to the tolerated loss of orthogonality.
const orthogonalitySafetyFactor = 1000

// krylovSpace contains a basis V of basisSize rows and the next block Q of blockSize rows. All of these rows are
// orthonormal, and orthogonal to the locked eigenvectors. They satisfy
//
//	V·A = H·V + E·L·Q,
//
// where H is the projected matrix, L is lower triangular, and E is the last blockSize columns of the identity matrix.
//
// In exact arithmetic, a new block must be orthogonalised only against the two preceding blocks. Rounding errors cause
// a loss of orthogonality to the older blocks, and a full reorthogonalisation costs more than a sparse product. The loss
// is therefore measured against a sketch of the basis, and is corrected only when it approaches the tolerance.
type krylovSpace struct {
	*lanczos
	vectors              Matrix // the locked eigenvectors, V and Q, as rows in that order
	lockedCount          int
	basisSize, blockSize int
	couplingStart        int    // the first row of V along which Q·A has a component
	projected            Matrix // H
	coupling             Matrix // L
	workBlock            Matrix // the block that is being orthonormalised
	sketch               Matrix // random linear combinations of the rows of V and Q
	// mustReorthogonalise is true if the last block had lost orthogonality, because the next block inherits the loss.
	mustReorthogonalise bool
	// scale is a power of two near ‖A‖ if squares of that magnitude could overflow or underflow, and otherwise 1.
	// It is 0 before the first product.
	scale float64
}

// newKrylovSpace returns a space with an empty basis of at most capacity rows, and a random block Q of blockSize rows
// that is orthogonal to l.locked.Vectors.
func newKrylovSpace(l *lanczos, capacity, blockSize int) *krylovSpace {
	const sketchRowCount = 2
	n := l.op.GetSize()
	lockedCount := l.locked.Vectors.RowCount
	s := &krylovSpace{
		lanczos: l, lockedCount: lockedCount, blockSize: blockSize,
		vectors:   newAlignedMatrix(lockedCount+capacity+blockSize, n),
		workBlock: newAlignedMatrix(blockSize, n),
		sketch:    newAlignedMatrix(sketchRowCount, n),
		projected: NewMatrix(capacity, capacity),
	}
	s.vectors.SliceRows(0, lockedCount).CopyFrom(l.locked.Vectors)
	s.orthonormaliseByGramSchmidt(1) // workBlock is zero, so every row of Q is random
	s.updateSketch(s.sliceBasis(0, blockSize), 0)
	return s
}

// sliceBasis returns a view of rows [start, end) of the matrix that consists of V followed by Q.
func (s *krylovSpace) sliceBasis(start, end int) Matrix {
	return s.vectors.SliceRows(s.lockedCount+start, s.lockedCount+end)
}

// extendBasis appends Q to V, and computes the next block Q. It returns ErrNotFinite if a product is not finite.
func (s *krylovSpace) extendBasis() error {
	blockStart := s.basisSize
	s.basisSize += s.blockSize
	MultiplyRows(s.op, s.workBlock, s.sliceBasis(blockStart, s.basisSize), s.ThreadCount)
	if s.scale == 0 {
		s.scale = chooseScale(findMaxMagnitude(s.workBlock))
	}
	s.workBlock.scaleEntries(1 / s.scale)
	coefficients := projectOutBasis(s.workBlock, s.sliceBasis(s.couplingStart, s.basisSize), s.ThreadCount)
	projectOutBasis(s.workBlock, s.vectors.SliceRows(0, s.lockedCount), s.ThreadCount)
	coefficients.scaleEntries(s.scale)
	s.normEstimate = max(s.normEstimate, findMaxMagnitude(coefficients))
	if !isFinite(s.normEstimate) {
		return ErrNotFinite
	}
	coupledCount := coefficients.ColumnCount
	s.projected.SliceBlock(blockStart, s.couplingStart, s.blockSize, coupledCount).CopyFrom(coefficients)
	s.projected.SliceBlock(s.couplingStart, s.couplingStart, coupledCount, coupledCount).mirrorLowerTriangle()
	s.couplingStart = blockStart
	scaledNorm := s.normEstimate / s.scale
	if !s.orthonormaliseByCholesky(scaledNorm) {
		s.orthonormaliseByGramSchmidt(scaledNorm)
	}
	s.updateSketch(s.sliceBasis(s.basisSize, s.basisSize+s.blockSize), 1)
	return nil
}

// orthonormaliseByCholesky factorises s.workBlock as L·Q by Cholesky QR, which uses matrix products. It returns false
// if the rows are nearly linearly dependent, or are negligible relative to scaledNorm, the estimate of ‖A‖/s.scale.
func (s *krylovSpace) orthonormaliseByCholesky(scaledNorm float64) bool {
	const (
		minRelativePivot = 1e-7
		// maxDriftTolerance caps the residual tolerance from which the tolerated loss of orthogonality is derived.
		maxDriftTolerance = 1e-8
		// Cholesky QR loses ε/independence² of orthogonality, and a projection loses the square of its coefficients.
		// Beyond either limit, the factorisation is repeated.
		minSinglePassIndependence = 0.05
		maxSinglePassCoefficient  = 1e-8
	)
	q := s.sliceBasis(s.basisSize, s.basisSize+s.blockSize)
	coupling, independence := factoriseCholeskyQR(q, s.workBlock, minRelativePivot*scaledNorm, s.ThreadCount)
	if independence == 0 {
		return false
	}
	drift := NewMatrix(s.blockSize, s.sketch.RowCount)
	Gemm(NoTranspose, Transpose, 1, q, s.sketch, 0, drift, s.ThreadCount)
	needsSecondPass := independence < minSinglePassIndependence
	maxDrift := min(s.Tolerance, maxDriftTolerance) / orthogonalitySafetyFactor
	if s.mustReorthogonalise || findMaxMagnitude(drift) > maxDrift {
		s.mustReorthogonalise = !s.mustReorthogonalise
		coefficients := projectOutBasis(q, s.sliceBasis(0, s.basisSize), s.ThreadCount)
		needsSecondPass = needsSecondPass || findMaxMagnitude(coefficients) > maxSinglePassCoefficient
	}
	s.coupling = coupling
	if needsSecondPass {
		s.workBlock.CopyFrom(q)
		secondFactor, _ := factoriseCholeskyQR(q, s.workBlock, 0, s.ThreadCount)
		s.coupling = NewMatrix(s.blockSize, s.blockSize)
		Gemm(NoTranspose, NoTranspose, 1, coupling, secondFactor, 0, s.coupling, 1)
	}
	return true
}

// orthonormaliseByGramSchmidt factorises s.workBlock as L·Q one row at a time. A row that is linearly dependent on the
// preceding vectors, or whose orthogonal component is at most ε·scaledNorm, is replaced by a random vector.
func (s *krylovSpace) orthonormaliseByGramSchmidt(scaledNorm float64) {
	s.coupling = NewMatrix(s.blockSize, s.blockSize)
	for i := range s.blockSize {
		preceding := s.vectors.SliceRows(0, s.lockedCount+s.basisSize+i)
		x := s.vectors.GetRow(preceding.RowCount)
		copy(x, s.workBlock.GetRow(i))
		norm, isIndependent := orthogonaliseVector(x, preceding, s.coupling.GetRow(i)[:i])
		if isIndependent && norm > epsilon*scaledNorm {
			s.coupling.SetEntry(i, i, norm)
		} else {
			fillUniform(x, s.source)
			norm, _ = orthogonaliseVector(x, preceding, nil)
		}
		kernel.ScaleVector(1/norm, x)
	}
}

// updateSketch sets s.sketch to W·vectors + beta·s.sketch, where the entries of W are uniformly distributed on [−2, 2).
func (s *krylovSpace) updateSketch(vectors Matrix, beta float64) {
	const maxWeight = 2
	weights := NewMatrix(s.sketch.RowCount, vectors.RowCount)
	fillUniform(weights.Data, s.source)
	Gemm(NoTranspose, NoTranspose, maxWeight, weights, vectors, beta, s.sketch, s.ThreadCount)
}

// computeResidual returns ‖Av − λv‖ for the Ritz vector v = weights·V.
func (s *krylovSpace) computeResidual(weights []float64) float64 {
	coefficients := make([]float64, s.blockSize)
	Gemv(Transpose, 1, s.coupling, weights[s.basisSize-s.blockSize:], 0, coefficients)
	return ComputeNorm(coefficients) * s.scale
}

// restartBasis performs a thick restart: it replaces V with the Ritz vectors of ritz, and H with diag(ritz.values).
func (s *krylovSpace) restartBasis(ritz ritzPairs) {
	const columnsPerTask = 512
	retainedCount := len(ritz.values)
	n := s.vectors.ColumnCount
	parallel.RunTasks(s.ThreadCount, divideRoundingUp(n, columnsPerTask), func(_, task int) {
		left := task * columnsPerTask
		block := s.sliceBasis(0, s.basisSize).SliceBlock(0, left, s.basisSize, min(columnsPerTask, n-left))
		original := Matrix{RowCount: s.basisSize, ColumnCount: block.ColumnCount, Stride: columnsPerTask + kernel.PaddingMultiple}
		scratch := kernel.AcquireScratch(original.RowCount * original.Stride)
		defer scratch.ReleaseBuffer()
		original.Data = scratch.Floats
		original.CopyFrom(block)
		Gemm(NoTranspose, NoTranspose, 1, ritz.weights, original, 0, block.SliceRows(0, retainedCount), 1)
	})
	s.sliceBasis(retainedCount, retainedCount+s.blockSize).CopyFrom(s.sliceBasis(s.basisSize, s.basisSize+s.blockSize))
	clear(s.projected.Data)
	for i, value := range ritz.values {
		s.projected.SetEntry(i, i, value)
	}
	s.basisSize = retainedCount
	s.couplingStart = 0
	s.updateSketch(s.sliceBasis(0, retainedCount+s.blockSize), 0)
}

// growCapacity increases the capacity of V by extraRowCount rows, unless the dimension n is too small for that.
func (s *krylovSpace) growCapacity(extraRowCount int) {
	if s.vectors.RowCount+extraRowCount+s.blockSize > s.vectors.ColumnCount {
		return
	}
	oldVectors, oldProjected := s.vectors, s.projected
	oldCapacity := oldProjected.RowCount
	usedRowCount := s.lockedCount + s.basisSize + s.blockSize
	s.vectors = newAlignedMatrix(oldVectors.RowCount+extraRowCount, oldVectors.ColumnCount)
	s.vectors.SliceRows(0, usedRowCount).CopyFrom(oldVectors.SliceRows(0, usedRowCount))
	s.projected = NewMatrix(oldCapacity+extraRowCount, oldCapacity+extraRowCount)
	s.projected.SliceBlock(0, 0, oldCapacity, oldCapacity).CopyFrom(oldProjected)
}

// assembleVectors returns a new matrix whose row i is vector indices[i] of the list that consists of the locked
// eigenvectors followed by the Ritz vectors weights·V.
func (s *krylovSpace) assembleVectors(indices []int, weights Matrix) Matrix {
	coefficients := NewMatrix(len(indices), s.lockedCount+s.basisSize)
	for i, index := range indices {
		if index < s.lockedCount {
			coefficients.SetEntry(i, index, 1)
		} else {
			copy(coefficients.GetRow(i)[s.lockedCount:], weights.GetRow(index-s.lockedCount))
		}
	}
	vectors := NewMatrix(len(indices), s.vectors.ColumnCount)
	basis := s.vectors.SliceRows(0, coefficients.ColumnCount)
	Gemm(NoTranspose, NoTranspose, 1, coefficients, basis, 0, vectors, s.ThreadCount)
	return vectors
}
