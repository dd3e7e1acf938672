package pca

import (
	"slices"

	"github.com/eigenlab/eigenlab/internal/linalg"
)

// shouldBatchFactors reports whether the batched SVD is faster than the general solver for p × columnCount factors. A
// factor with columnCount > p must first be reduced to triangular form, whose cost soon exceeds the saving.
func shouldBatchFactors(p, columnCount float64) bool {
	const (
		maxBatchedDimension = 20
		// The limits for columnCount > p.
		maxWideDimension    = 14
		maxReductionCost    = 4e5
		minCostPerWideEntry = 128
	)
	if columnCount > p {
		reductionCost := p * columnCount * max(p*p, minCostPerWideEntry)
		return p <= maxWideDimension && reductionCost <= maxReductionCost
	}
	return p <= maxBatchedDimension
}

// shouldBatchDeviations reports whether the batched eigensolver is faster than the general solver for the eigenvalues
// of Δ, if the factors have the shape p × columnCount.
func shouldBatchDeviations(p, columnCount float64) bool {
	const (
		maxBatchedDimension = 80
		maxFactorEntryCount = 1 << 15 // limits the memory of a batch, which stores the factor of each replicate
	)
	return p <= maxBatchedDimension && p*columnCount <= maxFactorEntryCount
}

// sampleBatch is the part of a batch of replicates that methods can reach: the samples and the solver buffers. It has
// no reference to the population or to a truth. For small p, the first replicate that requires a decomposition computes
// it for the entire batch. The index of a replicate in the batch is its lane in the batched solvers.
type sampleBatch struct {
	samples              []*Sample       // one per replicate
	bases                []linalg.Matrix // buffers for the estimates, at least one per replicate
	plainSVD, centredSVD lazySVD
}

// replicateBatch contains the replicates of one call of Generate, with buffers that later calls reuse.
type replicateBatch struct {
	draws    []draw
	truths   []*replicateTruth // one per draw, followed by unused ones from earlier calls
	observed *sampleBatch

	deviationSolver lazySolver[*linalg.BatchedEigen]
	deviationBuffer linalg.Matrix

	comparison  *Comparison // measures the estimate that is being scored
	metricNames []string
	metrics     []metric // corresponds to metricNames
}

// resetReplicates removes the replicates and the solver results from the batch, and retains its buffers.
func (b *replicateBatch) resetReplicates() {
	b.draws = b.draws[:0]
	b.deviationSolver.isSolved = false
	b.observed.samples = b.observed.samples[:0]
	b.observed.plainSVD.isSolved = false
	b.observed.centredSVD.isSolved = false
}

// getDeviationSolver returns the batched eigensolver, solved for the Δ of each replicate.
func (b *replicateBatch) getDeviationSolver() *linalg.BatchedEigen {
	return b.deviationSolver.solveOnce(len(b.draws),
		func(p, _ int) *linalg.BatchedEigen { return linalg.NewBatchedEigen(p) },
		func(lane int) linalg.Matrix { return b.truths[lane].computeDeviationInto(&b.deviationBuffer) })
}

// findMetrics returns the metrics with the specified names. It caches the most recent result.
func (b *replicateBatch) findMetrics(names []string) []metric {
	if !slices.Equal(b.metricNames, names) {
		b.metricNames = slices.Clone(names)
		b.metrics = b.metrics[:0]
		for _, name := range names {
			b.metrics = append(b.metrics, getMetricsByName()[name])
		}
	}
	return b.metrics
}

// solver decomposes several matrices of the same shape at once, one in each SIMD lane.
type solver interface {
	comparable
	LoadMatrix(lane int, a linalg.Matrix)
	DecomposeMatrices()
}

// lazySolver runs a batched solver at most once per batch, when its result is first required.
type lazySolver[S solver] struct {
	solver   S
	isSolved bool
}

type lazySVD = lazySolver[*linalg.BatchedSVD]

// solveOnce returns the solver. Unless it is solved already, solveOnce first loads getMatrix(lane) for each
// lane < laneCount and runs it. The solver is created by newSolver on first use, and is reused for later batches.
func (l *lazySolver[S]) solveOnce(
	laneCount int, newSolver func(rowCount, columnCount int) S, getMatrix func(lane int) linalg.Matrix,
) S {
	if !l.isSolved {
		var zero S
		for lane := range laneCount {
			a := getMatrix(lane)
			if l.solver == zero {
				l.solver = newSolver(a.RowCount, a.ColumnCount)
			}
			l.solver.LoadMatrix(lane, a)
		}
		l.solver.DecomposeMatrices()
		l.isSolved = true
	}
	return l.solver
}
