package linalg

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
)

const (
	defaultTolerance = 1e-8
	// minRelativeError is the rounding level, relative to ‖A‖, of a residual or a Ritz value.
	minRelativeError = 16 * epsilon
	// initialBlockSize is the number of vectors that a graph's adjacency operator multiplies in one pass.
	initialBlockSize = 4
	maxBlockSize     = 32
	// Ritz values within clusterWidth times their residuals of each other count as copies of one eigenvalue, because
	// further eigenvalues can remain undetected among them.
	clusterWidth = 30
	// maxRestartCount limits a search on an operator that is too large for the dense solver.
	maxRestartCount = 5000
	// With LargestMagnitude, the Ritz pairs that a search retains are followed by the next pair at each end of the
	// spectrum.
	boundaryPairCount = 2
)

var errUseDenseSolver = errors.New("the dense solver is estimated to be faster than the Lanczos method")

// computeBasisCapacity returns the number of basis vectors at which a search for k eigenpairs restarts.
func computeBasisCapacity(k, blockSize int) int {
	const extraBlockCount = 10
	return roundUp(2*k, blockSize) + extraBlockCount*blockSize
}

// estimateLanczosCost returns the approximate nanoseconds of a typical search for k eigenpairs of op.
func estimateLanczosCost(op Operator, k int) float64 {
	const productsPerPair, baseProductCount, projectedSolveCount = 6, 100, 12
	capacity := computeBasisCapacity(k, initialBlockSize)
	return float64(productsPerPair*k+baseProductCount)*estimateVectorCost(op, capacity/2) +
		projectedSolveCount*estimateDenseCost(capacity)
}

// estimateVectorCost returns the approximate nanoseconds of adding one vector to a basis of basisSize vectors.
func estimateVectorCost(op Operator, basisSize int) float64 {
	const costPerEntry, basisEntriesPerNanosecond, fixedCost = 6, 8, 1000
	return estimateProductCost(op) +
		float64(op.GetSize())*(costPerEntry+float64(basisSize)/basisEntriesPerNanosecond) + fixedCost
}

// lanczos is the state of the block Lanczos method with thick restarts. A search is one run of the method from a
// random block, in the orthogonal complement of the locked eigenvectors.
type lanczos struct {
	Options
	op              Operator
	source          *rand.PCG
	remainingBudget float64 // in estimated nanoseconds
	// normEstimate is the largest magnitude so far of a Ritz value or an entry of the projected matrix. It is a lower
	// bound on ‖A‖.
	normEstimate     float64
	eigen            Eigen      // the solver for the projected matrix
	locked           Eigenpairs // the converged eigenpairs
	isFilterDisabled bool       // a filtered search missed the tolerance, so even a stalled search continues
}

// computeLeadingByLanczos returns the k leading eigenpairs of op. It returns errUseDenseSolver when the estimated cost
// exceeds costBudget nanoseconds, or when the basis would exceed the dimension of op.
func computeLeadingByLanczos(op Operator, k int, options Options, costBudget float64) (Eigenpairs, error) {
	options.Tolerance = max(cmp.Or(options.Tolerance, defaultTolerance), minRelativeError)
	l := lanczos{Options: options, op: op, source: rand.NewPCG(2, 2), remainingBudget: costBudget}
	pairs, err := l.computeEigenpairs(k)
	if errors.Is(err, errFilterInaccurate) {
		l.locked = Eigenpairs{}
		l.isFilterDisabled = true
		return l.computeEigenpairs(k)
	}
	return pairs, err
}

// computeEigenpairs returns the k leading eigenpairs. One search suffices unless an eigenvalue may have undetected
// copies. A block of b vectors detects at most b copies, so if a search finds b copies, another search with a larger
// block follows, in the orthogonal complement of the locked eigenvectors.
func (l *lanczos) computeEigenpairs(k int) (Eigenpairs, error) {
	l.locked.Vectors.ColumnCount = l.op.GetSize()
	targetCount := k
	for blockSize := initialBlockSize; targetCount > 0; blockSize = min(2*blockSize, maxBlockSize) {
		capacity := computeBasisCapacity(targetCount, blockSize)
		if l.locked.Vectors.RowCount+capacity+2*blockSize > l.op.GetSize() {
			return Eigenpairs{}, errUseDenseSolver
		}
		space := newKrylovSpace(l, capacity, blockSize)
		ritz, err := l.runSearch(space, targetCount)
		if errors.Is(err, errStalled) {
			cluster := l.findCluster(ritz, targetCount)
			confirmedCount, hasAllCopies := l.lockOutliers(space, ritz, cluster.outlierCount)
			targetCount -= confirmedCount
			if !hasAllCopies {
				continue // an undetected copy of an outlier would dominate the filtered operator
			}
			l.locked, err = l.finishWithFilter(cluster, targetCount, k)
			if err == nil {
				break
			}
		}
		if err != nil {
			return Eigenpairs{}, err
		}
		values := slices.Concat(l.locked.Values, ritz.values)
		leadingIndices := l.Order.sortIndices(values, l.computeResidualTolerance())[:k]
		targetCount = l.countUnconfirmedEigenvalues(values, ritz.residuals, leadingIndices, blockSize)
		if l.ComputeVectors || targetCount > 0 {
			l.locked.Vectors = space.assembleVectors(leadingIndices, ritz.weights)
		}
		l.locked.Values = gatherValues(values, leadingIndices)
	}
	if !l.ComputeVectors {
		l.locked.Vectors = Matrix{}
	}
	return l.locked, nil
}

// computeResidualTolerance returns the largest residual norm ‖Av − λv‖ that is accepted.
func (l *lanczos) computeResidualTolerance() float64 { return l.Tolerance * l.normEstimate }

// areProductsExpensive reports whether the matrix–vector products take longer than the operations on the basis. A
// slowly converging search then benefits from a larger basis, which can halve the product count, and less from a filter.
func (l *lanczos) areProductsExpensive() bool {
	const basisCostPerEntry = 15
	return estimateProductCost(l.op) > basisCostPerEntry*float64(l.op.GetSize())
}

// countUnconfirmedEigenvalues returns the number of leading eigenvalues that an undetected copy could displace: those
// that follow the first eigenvalue of which the last search found blockSize copies. The slice values contains the
// previously locked eigenvalues followed by those of the last search, and residuals belongs to the latter. The slice
// leadingIndices contains indices of values, sorted by l.Order.
func (l *lanczos) countUnconfirmedEigenvalues(values, residuals []float64, leadingIndices []int, blockSize int) int {
	lockedCount := len(values) - len(residuals)
	tolerance := l.computeResidualTolerance()
	computeKey := func(i int) float64 { return l.Order.computeSortKey(values[i], tolerance) }
	// minErrorBound exceeds the error that the tolerated loss of orthogonality causes in a Ritz value.
	minErrorBound := max(tolerance/orthogonalitySafetyFactor, minRelativeError*l.normEstimate)
	for rank, index := range leadingIndices {
		if index < lockedCount {
			continue
		}
		copyCount := 0
		lastCopyIndex := index
		for _, otherIndex := range leadingIndices[rank:] {
			if otherIndex < lockedCount {
				continue
			}
			errorBound := max(residuals[index-lockedCount], residuals[otherIndex-lockedCount], minErrorBound)
			if math.Abs(values[otherIndex]-values[index]) <= clusterWidth*errorBound {
				copyCount++
				lastCopyIndex = otherIndex
			}
		}
		if copyCount < blockSize {
			continue
		}
		// An undetected copy would displace only the eigenvalues whose keys are significantly below the cluster's.
		threshold := computeKey(lastCopyIndex) - max(computeKey(index)-computeKey(lastCopyIndex), tolerance/2)
		firstRank := slices.IndexFunc(leadingIndices, func(i int) bool { return computeKey(i) < threshold })
		if firstRank >= 0 {
			return len(leadingIndices) - firstRank
		}
	}
	return 0
}

// ritzPairs contains approximate eigenpairs and their residual norms. Ritz vector i is row i of weights times the
// basis of the Krylov space.
type ritzPairs struct {
	values, residuals []float64
	weights           Matrix
}

// runSearch extends and restarts space until its targetCount leading Ritz pairs have converged, and returns them.
// If the error is errStalled, it returns the Ritz pairs that the next restart would have retained.
func (l *lanczos) runSearch(space *krylovSpace, targetCount int) (ritzPairs, error) {
	const (
		// A convergence check costs checkCostFactor dense solves of the projected matrix. Unless the basis is full, the
		// work between two checks costs at least checkIntervalFactor such solves, so that the checks do not dominate.
		checkCostFactor, checkIntervalFactor = 2, 8
		// A restart retains the target Ritz pairs and 1/extraPairDivisor of the others.
		extraPairDivisor = 4
		// If products are expensive, the basis capacity grows by growthBlockCount blocks after
		// restartsBeforeGrowth restarts.
		restartsBeforeGrowth, growthBlockCount = 3, 15
	)
	costSinceCheck := 0.0
	for restartCount := 0; restartCount < maxRestartCount; {
		if err := space.extendBasis(); err != nil {
			return ritzPairs{}, err
		}
		basisSize := space.basisSize
		stepCost := float64(space.blockSize) * estimateVectorCost(l.op, basisSize)
		l.locked.ProductCount += space.blockSize
		l.remainingBudget -= stepCost
		costSinceCheck += stepCost
		isFull := basisSize+space.blockSize > space.projected.RowCount
		isCheckPremature := !isFull && costSinceCheck < checkIntervalFactor*estimateDenseCost(basisSize)
		if basisSize < targetCount+boundaryPairCount || isCheckPremature {
			continue
		}
		l.remainingBudget -= checkCostFactor * estimateDenseCost(basisSize)
		costSinceCheck = 0
		pairCount := targetCount
		if isFull {
			pairCount += (basisSize - targetCount) / extraPairDivisor
		}
		ritz, err := l.computeRitzPairs(space, pairCount)
		if err != nil {
			return ritzPairs{}, err
		}
		if residual, hasConverged := l.checkConvergence(ritz, targetCount); hasConverged {
			if residual > 0 {
				l.locked.Residual = max(l.locked.Residual, residual/l.normEstimate)
			}
			weights := ritz.weights.SliceRows(0, targetCount)
			return ritzPairs{ritz.values[:targetCount], ritz.residuals[:targetCount], weights}, nil
		}
		if l.remainingBudget < 0 {
			return ritzPairs{}, errUseDenseSolver
		}
		if isFull {
			if l.hasStalled(ritz, targetCount, restartCount) {
				return ritz, errStalled
			}
			space.restartBasis(ritz)
			restartCount++
			if restartCount == restartsBeforeGrowth && l.areProductsExpensive() {
				space.growCapacity(growthBlockCount * space.blockSize)
			}
		}
	}
	return ritzPairs{}, fmt.Errorf("%w within the limit of %d restarts (%d matrix-vector products): "+
		"the gaps between the leading eigenvalues are too small", ErrNotConverged, maxRestartCount, l.locked.ProductCount)
}

// computeRitzPairs returns the pairCount leading Ritz pairs of space. With LargestMagnitude, they are followed by the
// largest and the smallest of the remaining pairs.
func (l *lanczos) computeRitzPairs(space *krylovSpace, pairCount int) (ritzPairs, error) {
	basisSize := space.basisSize
	if err := l.eigen.FactoriseMatrix(space.projected.SliceBlock(0, 0, basisSize, basisSize), l.ThreadCount); err != nil {
		return ritzPairs{}, err
	}
	values := l.eigen.Values
	l.normEstimate = max(l.normEstimate, values[0], -values[basisSize-1])
	sortedIndices := l.Order.sortIndices(values, l.computeResidualTolerance())
	selected, remaining := sortedIndices[:pairCount], sortedIndices[pairCount:]
	if l.Order == LargestMagnitude {
		selected = append(selected, slices.Min(remaining), slices.Max(remaining))
	}
	weights, err := l.eigen.computeSelectedVectors(selected, l.ThreadCount)
	ritz := ritzPairs{values: gatherValues(values, selected), weights: weights}
	for i := range weights.RowCount {
		ritz.residuals = append(ritz.residuals, space.computeResidual(weights.GetRow(i)))
	}
	return ritz, err
}

// checkConvergence returns the maximum residual of the first targetCount Ritz pairs. The result hasConverged is true
// if that residual meets the tolerance and no later Ritz value can move ahead of those pairs.
func (l *lanczos) checkConvergence(ritz ritzPairs, targetCount int) (maxResidual float64, hasConverged bool) {
	lastValue := ritz.values[targetCount-1]
	tolerance := l.computeResidualTolerance()
	mustCheckOppositeEnd := l.Order == LargestMagnitude
	for i, value := range ritz.values {
		residual := ritz.residuals[i]
		if i < targetCount {
			maxResidual = max(maxResidual, residual)
		} else if mustCheckOppositeEnd && (value > 0) != (lastValue > 0) {
			// The opposite end of the spectrum may converge more slowly. Its next Ritz value must have converged, or
			// must be unable to exceed |lastValue| within its residual.
			if residual > tolerance && math.Abs(value)+residual > math.Abs(lastValue) {
				return maxResidual, false
			}
			mustCheckOppositeEnd = false
		}
	}
	return maxResidual, maxResidual <= tolerance
}
