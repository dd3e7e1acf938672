package linalg

import (
	"math"
	"slices"
	"sync"

	"github.com/eigenlab/eigenlab/internal/kernel"
	"github.com/eigenlab/eigenlab/internal/parallel"
)

var rootFinderPool = sync.Pool{New: func() any { return new(rootFinder) }}

// solveByReduction computes the k leading eigenpairs of f·fᵀ, and reports whether it succeeded. The result has high
// relative accuracy if f is graded, with row norms that decrease with the row index. That accuracy requires a reduction
// to tridiagonal form that starts at the largest entries, Sturm counts for the eigenvalues, and twisted factorisations
// for the eigenvectors.
func (g *gramOperator) solveByReduction(k, threadCount int) (Eigenpairs, bool) {
	n := g.f.RowCount
	maxDiagonal, kthEstimate := g.estimateEigenvalueRange(k)
	if !(kthEstimate > 0) {
		return Eigenpairs{}, false
	}
	// The scale is near the geometric mean of the two estimates, so that neither of their scaled squares overflows or
	// underflows.
	_, exponent := math.Frexp(math.Sqrt(maxDiagonal) * math.Sqrt(kthEstimate))
	scale := math.Ldexp(1, exponent)
	stride := kernel.PadLength(n+1) | kernel.PaddingMultiple
	scratch := kernel.AcquireScratch((n+1)*stride + 3*n)
	defer scratch.ReleaseBuffer()
	clear(scratch.Floats)
	buffer := arena(scratch.Floats)
	a := buffer.allocateMatrix(n+1, stride)
	t := tridiagonal{buffer.allocateSlice(n), buffer.allocateSlice(n)}
	values := buffer.allocateSlice(n)
	g.fillReversed(a, 1/scale, threadCount)
	negligibleMagnitude := epsilon * epsilon * kthEstimate / scale
	reduceToTridiagonal(t, a, negligibleMagnitude*negligibleMagnitude)
	for i := range n {
		a.SetEntry(i, i, 0) // this entry pads a Householder vector of odd length
	}

	finder := rootFinderPool.Get().(*rootFinder)
	defer rootFinderPool.Put(finder)
	finder.computeLargestEigenvalues(values, t, k, kthEstimate/scale, threadCount)
	pairs := Eigenpairs{Values: slices.Clone(values[n-k:]), Vectors: NewMatrix(k, n)}
	slices.Reverse(pairs.Values)
	hasConverged := t.computeReversedVectors(pairs, a, threadCount)
	ScaleVector(scale, pairs.Values)
	if !hasConverged || !(pairs.Values[k-1] > 0) {
		return pairs, false
	}
	return pairs, orthonormaliseClusters(pairs)
}

// orthonormaliseClusters orthonormalises the eigenvectors within each cluster of pairs.Values, and reports whether they
// were linearly independent. Each vector was computed separately, with an error of about ε divided by its relative gap.
func orthonormaliseClusters(pairs Eigenpairs) bool {
	const maxRelativeGap = 1e-3 // between consecutive eigenvalues of one cluster
	for start, end := 0, 1; start < len(pairs.Values); start, end = end, end+1 {
		for end < len(pairs.Values) && pairs.Values[end] > (1-maxRelativeGap)*pairs.Values[end-1] {
			end++
		}
		if end > start+1 && OrthonormaliseRows(pairs.Vectors.SliceRows(start, end)) < minOrthogonalFraction {
			return false
		}
	}
	return true
}

// computeReversedVectors sets the rows of pairs.Vectors to unit eigenvectors for pairs.Values, with their entries in
// reverse order. They are eigenvectors of the matrix that [reduceToTridiagonal] transformed into t and reflectors.
// It reports whether all vectors are finite and have residuals of at most maxRelativeResidual times their eigenvalues.
func (t tridiagonal) computeReversedVectors(pairs Eigenpairs, reflectors Matrix, threadCount int) bool {
	const (
		minBlockedSize       = 4 * minBlockedVectorCount
		entriesPerNanosecond = 8 // the cost is k·n²/entriesPerNanosecond
	)
	z, values := pairs.Vectors, pairs.Values
	k, n := z.RowCount, z.ColumnCount
	// The reflectors are applied either to all vectors in blocks, or to each batch one at a time.
	useBlocks := k >= minBlockedVectorCount && n >= minBlockedSize
	batchReflectors := reflectors
	if useBlocks {
		batchReflectors = Matrix{}
	}
	residuals := make([][twistBatchSize]float64, divideRoundingUp(k, twistBatchSize))
	parallel.RunTasks(chooseThreadCount(threadCount, float64(k*n*n)/entriesPerNanosecond), len(residuals), func(_, task int) {
		start := task * twistBatchSize
		batch := z.SliceRows(start, min(k, start+twistBatchSize))
		residuals[task] = t.computeTwistedVectors(batch, values[start:], batchReflectors)
	})
	if useBlocks {
		applyReductionReflectors(z, reflectors, 1, threadCount)
	}
	for j, value := range values {
		slices.Reverse(z.GetRow(j))
		norm := normaliseVector(z.GetRow(j))
		residual := residuals[j/twistBatchSize][j%twistBatchSize]
		if !isFinite(norm) || !(residual <= maxRelativeResidual*value) {
			return false
		}
	}
	return true
}
