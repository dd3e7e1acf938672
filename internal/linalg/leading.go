package linalg

import (
	"cmp"
	"errors"
	"math"
	"slices"
)

// Order defines the ordering of eigenvalues. The leading eigenvalues are the first ones in that ordering.
type Order int

// The values of [Order].
const (
	LargestMagnitude Order = iota // descending |λ|; of λ and −λ, the positive one comes first
	Largest                       // descending λ
	Smallest                      // ascending λ
)

// computeSortKey returns a key that is larger for a value that comes earlier in o. With LargestMagnitude, a negative
// value precedes a positive one only if its magnitude is larger by more than tieTolerance.
func (o Order) computeSortKey(value, tieTolerance float64) float64 {
	switch {
	case o == Largest:
		return value
	case o == Smallest || value <= 0:
		return -value
	default:
		return value + tieTolerance
	}
}

// sortIndices returns the indices of values, stably sorted in descending order of [Order.computeSortKey].
func (o Order) sortIndices(values []float64, tieTolerance float64) []int {
	indices := listIndices(0, len(values))
	slices.SortStableFunc(indices, func(i, j int) int {
		return cmp.Compare(o.computeSortKey(values[j], tieTolerance), o.computeSortKey(values[i], tieTolerance))
	})
	return indices
}

// Options configures [ComputeLeadingEigenpairs]. The zero value requests the eigenvalues of largest magnitude, without
// eigenvectors, on one thread.
type Options struct {
	Order          Order
	ComputeVectors bool
	// Tolerance is the limit on each relative residual ‖Av − λv‖/‖A‖. Zero selects 1e-8. The error of an eigenvalue is
	// about the squared residual divided by its gap to the eigenvalues that were not requested.
	Tolerance   float64
	ThreadCount int
}

// Eigenpairs contains the leading eigenvalues and eigenvectors of an operator, with convergence diagnostics.
type Eigenpairs struct {
	Values       []float64 // sorted by Options.Order, and repeated according to their multiplicity
	Vectors      Matrix    // orthonormal rows, with row i for Values[i]; empty unless Options.ComputeVectors is set
	Residual     float64   // the maximum of ‖Av − λv‖/‖A‖; for the dense solver, its nominal bound n·ε
	ProductCount int       // the number of matrix–vector products; 0 for the dense solver
}

// ComputeLeadingEigenpairs returns the k leading eigenpairs of op. It uses the block Lanczos method with a fixed seed,
// or the dense solver [Eigen] if that is estimated to be faster. It panics unless 0 ≤ k ≤ n.
func ComputeLeadingEigenpairs(op Operator, k int, options Options) (Eigenpairs, error) {
	// Up to this dimension, the Lanczos method switches to the dense solver once it has cost as much as that solver,
	// which at most doubles the time.
	const maxDenseFallbackSize = 12_000
	n := op.GetSize()
	if k < 0 || k > n {
		panic("linalg: k must be between 0 and the size of op")
	}
	if k == 0 {
		return Eigenpairs{}, nil
	}
	if factored, ok := op.(FactoredOperator); ok {
		pairs, isComplete, err := computeLeadingFromCore(factored, n, k, options)
		if isComplete || err != nil {
			return pairs, err
		}
	}
	if estimateLanczosCost(op, k) < estimateDenseCost(n) {
		costBudget := math.Inf(1)
		if n <= maxDenseFallbackSize {
			costBudget = estimateDenseCost(n)
		}
		pairs, err := computeLeadingByLanczos(op, k, options, costBudget)
		if !errors.Is(err, errUseDenseSolver) {
			return pairs, err
		}
	}
	return computeLeadingByDenseSolve(op, k, options)
}

// estimateDenseCost returns the approximate nanoseconds that [Eigen] takes for a size × size matrix.
func estimateDenseCost(size int) float64 {
	const cubicCostDivisor, costPerEntry = 28, 12
	n := float64(size)
	return n * n * (n/cubicCostDivisor + costPerEntry)
}

// computeLeadingByDenseSolve computes all eigenvalues of op with [Eigen], and returns the k leading eigenpairs.
func computeLeadingByDenseSolve(op Operator, k int, options Options) (Eigenpairs, error) {
	const (
		maxCachedSize = 1400 // the largest dimension of a matrix that fits in the cache
		// Magnitudes count as equal if they differ by less than (tieMargin + n·ε)·‖A‖.
		tieMargin = 32 * epsilon
	)
	n := op.GetSize()
	// The second stage of the reduction adds more time to the back-transformation than it saves, unless fewer than a
	// quarter of the eigenvectors are requested or the matrix exceeds the cache.
	hasFewVectors := !options.ComputeVectors || 4*k < n
	useTwoStages := n >= minTwoStageSize && (hasFewVectors || n > maxCachedSize)
	var eigen Eigen
	if err := eigen.computeEigenvalues(op, useTwoStages, options.ThreadCount); err != nil {
		return Eigenpairs{}, err
	}
	pairs := Eigenpairs{Residual: float64(n) * epsilon}
	norm := max(eigen.Values[0], -eigen.Values[n-1])
	leadingIndices := options.Order.sortIndices(eigen.Values, (tieMargin+pairs.Residual)*norm)[:k]
	pairs.Values = gatherValues(eigen.Values, leadingIndices)
	var err error
	if options.ComputeVectors {
		pairs.Vectors, err = eigen.computeSelectedVectors(leadingIndices, options.ThreadCount)
	}
	return pairs, err
}

// computeLeadingFromCore computes the k leading eigenpairs of op, of dimension n, from those of its core. The spectrum
// of op is that of the core with additional zeros. If one of those zeros is among the k leading eigenvalues, then
// isComplete is false and pairs is unspecified.
func computeLeadingFromCore(
	op FactoredOperator, n, k int, options Options,
) (pairs Eigenpairs, isComplete bool, err error) {
	core := op.BuildCore()
	if k > core.GetSize() {
		return pairs, false, nil
	}
	pairs, err = ComputeLeadingEigenpairs(core, k, options)
	if err != nil || options.Order.computeSortKey(pairs.Values[k-1], 0) < 0 {
		return pairs, false, err
	}
	if options.ComputeVectors {
		lifted := NewMatrix(k, n)
		for i := range k {
			op.LiftVector(lifted.GetRow(i), pairs.Vectors.GetRow(i))
		}
		pairs.Vectors = lifted
	}
	return pairs, true, nil
}
