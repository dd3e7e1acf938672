package linalg

import (
	"errors"
	"math"
	"slices"
)

// A Lanczos search stalls when the gaps between its target eigenvalues are small relative to the width of the spectrum.
// It is then replaced by a filtered search, on f(A), where f is an odd function that preserves the order of the leading
// magnitudes and enlarges their gaps. A filtered search can stall too, in which case the filters are nested.

var (
	errStalled          = errors.New("the Lanczos search has stalled")
	errFilterInaccurate = errors.New("a residual of the filtered search exceeds the tolerance")
)

// minTieTolerance is the relative amount by which the magnitude of a negative eigenvalue must exceed a positive
// eigenvalue to precede it, so that rounding errors do not decide their order.
const minTieTolerance = 1e-13

// ritzCluster describes the cluster of Ritz values on which a search has stalled.
type ritzCluster struct {
	outlierCount int     // the number of leading Ritz pairs that have converged and are separated from the cluster
	maxMagnitude float64 // the largest magnitude of a Ritz value in the cluster
	cutoff       float64 // a lower bound on the magnitudes of the target eigenvalues
}

// findCluster splits the first targetCount Ritz pairs of a LargestMagnitude search into outliers and a cluster.
func (l *lanczos) findCluster(ritz ritzPairs, targetCount int) ritzCluster {
	const (
		// An outlier's gap to the cluster exceeds minOutlierGapRatio times its residual.
		minOutlierGapRatio = 1e4
		// The cutoff is below the cluster by 1/marginDivisor of its width, and at least by minRelativeMargin.
		marginDivisor, minRelativeMargin = 4, 1e-6
	)
	getMagnitude := func(i int) float64 { return math.Abs(ritz.values[i]) }
	tolerance := l.computeResidualTolerance()
	start := 0
	for start < targetCount-1 && ritz.residuals[start] <= tolerance {
		start++
	}
	isCloseToNext := func(i int) bool {
		return getMagnitude(i)-getMagnitude(i+1) <= max(minOutlierGapRatio*ritz.residuals[i], tolerance)
	}
	for start > 0 && isCloseToNext(start-1) {
		start--
	}
	// The magnitude of a Ritz value never exceeds that of its eigenvalue, so minMagnitude bounds the targets from below.
	maxMagnitude := getMagnitude(start)
	minMagnitude := getMagnitude(len(ritz.values) - boundaryPairCount - 1)
	margin := max((maxMagnitude-minMagnitude)/marginDivisor, minRelativeMargin*maxMagnitude)
	return ritzCluster{outlierCount: start, maxMagnitude: maxMagnitude, cutoff: minMagnitude - margin}
}

// chooseFilterDegree returns a degree d ≡ 1 (mod 4) for which the Chebyshev polynomial T_d(maxMagnitude/cutoff) is
// about cosh(2) ≈ 4. It returns 1 if the cutoff is not positive.
func (c ritzCluster) chooseFilterDegree() int {
	if !(c.cutoff > 0) {
		return 1
	}
	return 1 + 4*int(0.5/math.Acosh(c.maxMagnitude/c.cutoff))
}

// hasStalled reports whether a search for targetCount eigenpairs, after restartCount restarts, should be replaced by a
// filtered search.
func (l *lanczos) hasStalled(ritz ritzPairs, targetCount, restartCount int) bool {
	// A filtered search discards the basis, and reduces the product count only if the gaps are tiny. So it starts late
	// if products are expensive, unless an earlier filter has already shown that the gaps are tiny.
	const (
		defaultRestartsBeforeFilter   = 5
		nestedRestartsBeforeFilter    = 12
		expensiveRestartsBeforeFilter = 60
		// A search whose residuals are all below 1/resolvedResidualDivisor of the cluster's width continues.
		resolvedResidualDivisor = 100
	)
	minRestartsBeforeFilter := defaultRestartsBeforeFilter
	if l.isFiltered() {
		minRestartsBeforeFilter = nestedRestartsBeforeFilter
	} else if l.areProductsExpensive() {
		minRestartsBeforeFilter = expensiveRestartsBeforeFilter
	}
	if l.isFilterDisabled || l.Order != LargestMagnitude || restartCount < minRestartsBeforeFilter {
		return false
	}
	cluster := l.findCluster(ritz, targetCount)
	resolvedResidual := (cluster.maxMagnitude - cluster.cutoff) / resolvedResidualDivisor
	return cluster.chooseFilterDegree() > 1 && slices.Max(ritz.residuals[:targetCount]) > resolvedResidual
}

// isFiltered reports whether l is itself a filtered search.
func (l *lanczos) isFiltered() bool {
	_, isFilter := l.op.(chebyshevFilter)
	return isFilter
}

// lockOutliers appends the first outlierCount Ritz pairs to l.locked. It returns the number of them that no undetected
// copy of an eigenvalue can displace, and whether all copies of all outliers have been found.
func (l *lanczos) lockOutliers(
	space *krylovSpace, ritz ritzPairs, outlierCount int,
) (confirmedCount int, hasAllCopies bool) {
	indices := listIndices(0, outlierCount+1)
	unconfirmedCount := l.countUnconfirmedEigenvalues(ritz.values, ritz.residuals, indices, space.blockSize)
	l.locked.Values = append(l.locked.Values, ritz.values[:outlierCount]...)
	l.locked.Vectors = space.assembleVectors(listIndices(0, len(l.locked.Values)), ritz.weights)
	for _, residual := range ritz.residuals[:outlierCount] {
		l.locked.Residual = max(l.locked.Residual, residual/l.normEstimate)
	}
	return min(outlierCount, outlierCount+1-unconfirmedCount), unconfirmedCount == 0
}

// finishWithFilter locks targetCount further eigenpairs from cluster by filtered searches, and returns the k leading
// pairs of l.locked.
func (l *lanczos) finishWithFilter(cluster ritzCluster, targetCount, k int) (Eigenpairs, error) {
	// The error of a Rayleigh quotient is taken to be at most quotientErrorFactor·Tolerance²·‖A‖.
	const quotientErrorFactor = 100
	resolventOp, hasResolvent := newResolvent(l.op)
	for targetCount > 0 {
		filter := chebyshevFilter{
			op: l.op, locked: l.locked.Vectors, cutoff: cluster.cutoff, degree: cluster.chooseFilterDegree(),
		}
		pairCount := targetCount
		if hasResolvent {
			// The polynomial of degree 1 only projects out the locked vectors.
			filter = chebyshevFilter{op: resolventOp, locked: l.locked.Vectors, cutoff: 1, degree: 1}
			pairCount = resolventOp.chooseShift(l.locked.Values, cluster.cutoff, targetCount)
		}
		if err := l.runFilteredSearch(filter, pairCount, cluster.maxMagnitude); err != nil {
			return Eigenpairs{}, err
		}
		targetCount -= pairCount
	}
	// The eigenvalues are much more accurate than the residuals, so two magnitudes can be distinct although they differ
	// by less than the residuals.
	pairs := l.locked
	tieTolerance := (minTieTolerance + quotientErrorFactor*l.Tolerance*l.Tolerance) * l.normEstimate
	leadingIndices := l.Order.sortIndices(pairs.Values, tieTolerance)[:k]
	pairs.Values = gatherValues(pairs.Values, leadingIndices)
	pairs.Vectors = NewMatrix(k, l.op.GetSize())
	for i, index := range leadingIndices {
		copy(pairs.Vectors.GetRow(i), l.locked.Vectors.GetRow(index))
	}
	return pairs, nil
}

// runFilteredSearch computes the pairCount leading eigenvectors of filter, and appends them to l.locked with their
// Rayleigh quotients for l.op, whose magnitudes are near clusterMagnitude. Unless l is itself a filtered search, it
// returns errFilterInaccurate if a residual for l.op exceeds the tolerance.
func (l *lanczos) runFilteredSearch(filter chebyshevFilter, pairCount int, clusterMagnitude float64) error {
	// ‖Av − λv‖/|λ| can be several times the relative residual for f(A), so the latter has a smaller tolerance.
	const toleranceSafetyFactor = 10
	options := l.Options
	options.ComputeVectors = true
	isNested := l.isFiltered()
	if !isNested {
		options.Tolerance *= l.normEstimate / clusterMagnitude / toleranceSafetyFactor
	}
	pairs, err := computeLeadingByLanczos(filter, pairCount, options, l.remainingBudget)
	if err != nil {
		return err
	}
	projectOutBasis(pairs.Vectors, filter.locked, l.ThreadCount)
	residual := computeRayleighQuotients(pairs, l.op, l.ThreadCount) / l.normEstimate
	if !isNested && !(residual <= l.Tolerance) {
		return errFilterInaccurate
	}
	l.locked.ProductCount += pairs.ProductCount*filter.degree + pairCount
	l.locked.Residual = max(l.locked.Residual, residual)
	l.locked.Values = append(l.locked.Values, pairs.Values...)
	vectorData := slices.Concat(filter.locked.Data, pairs.Vectors.Data)
	l.locked.Vectors = NewMatrixView(len(l.locked.Values), filter.GetSize(), vectorData)
	return nil
}

// computeRayleighQuotients sets pairs.Values[i] to λ = vᵀAv/vᵀv, where A is op and v is row i of pairs.Vectors.
// It returns the maximum of ‖Av − λv‖.
func computeRayleighQuotients(pairs Eigenpairs, op Operator, threadCount int) (maxResidual float64) {
	products := NewMatrix(pairs.Vectors.RowCount, op.GetSize())
	MultiplyRows(op, products, pairs.Vectors, threadCount)
	for i := range pairs.Values {
		v, av := pairs.Vectors.GetRow(i), products.GetRow(i)
		pairs.Values[i] = Dot(v, av) / Dot(v, v)
		Axpy(-pairs.Values[i], v, av)
		maxResidual = max(maxResidual, normaliseVector(av))
	}
	return maxResidual
}
