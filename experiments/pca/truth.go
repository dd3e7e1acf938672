package pca

import (
	"cmp"
	"math"

	"github.com/eigenlab/eigenlab/experiments/pca/internal/samplewise"
	"github.com/eigenlab/eigenlab/internal/linalg"
)

// replicateTruth is the input of the metrics for one replicate: the model, the sample, and the quantities that have
// been computed from them. After a solver has failed, err is set, and the computed values are meaningless.
type replicateTruth struct {
	*model
	sample     *Sample
	comparison *Comparison // shared by the replicates of the batch
	batch      *replicateBatch
	lane       int
	threads    int
	replicateCache

	// These buffers are reused by the next replicate in the same lane.
	delta            linalg.Matrix
	deltaEigenvalues []float64
}

// replicateCache is the part of a replicateTruth that is reset for each new replicate.
type replicateCache struct {
	err                           error
	hasDelta, hasDeltaEigenvalues bool
	sampleEigenvalues             []float64
	decomposedSample              *samplewise.Sample
}

func newReplicateTruth(m *model, batch *replicateBatch, lane int) *replicateTruth {
	return &replicateTruth{
		model: m, batch: batch, lane: lane, sample: new(Sample), comparison: batch.comparison,
		deltaEigenvalues: make([]float64, len(m.population.Eigenvalues)),
	}
}

// getDeviation returns Δ = Σ − S, which is computed once per replicate.
func (r *replicateTruth) getDeviation() linalg.Matrix {
	if !r.hasDelta {
		r.delta = r.computeDeviationInto(&r.delta)
		r.hasDelta = true
	}
	return r.delta
}

// computeDeviationInto computes Δ = Σ − S in *buffer, which it resizes if necessary, and returns it.
func (r *replicateTruth) computeDeviationInto(buffer *linalg.Matrix) linalg.Matrix {
	delta := ensureShape(buffer, r.sample.Factor.RowCount, r.sample.Factor.RowCount)
	samplewise.ComputeDeviationInto(delta, r.population.Eigenvalues, r.sample.getFactor(), r.threads)
	return delta
}

// computeEigenvalues returns the eigenvalues of the symmetric matrix a, in decreasing order. If the solver fails, it
// sets r.err and returns zeros.
func (r *replicateTruth) computeEigenvalues(a linalg.Matrix) []float64 {
	var eigen linalg.Eigen
	if err := eigen.FactoriseMatrix(a, r.threads); err != nil {
		r.err = err
		return make([]float64, a.RowCount)
	}
	return eigen.Values
}

// getDeviationEigenvalues returns the eigenvalues of Δ in decreasing order. They are computed once per replicate, by
// the batched solver if it applies and succeeds, and otherwise by the general solver.
func (r *replicateTruth) getDeviationEigenvalues() []float64 {
	factor := &r.sample.Factor
	if !r.hasDeltaEigenvalues && shouldBatchDeviations(float64(factor.RowCount), float64(factor.ColumnCount)) {
		r.hasDeltaEigenvalues = r.batch.getDeviationSolver().ExtractEigenvalues(r.lane, r.deltaEigenvalues)
	}
	if !r.hasDeltaEigenvalues {
		r.deltaEigenvalues = r.computeEigenvalues(r.getDeviation())
		r.hasDeltaEigenvalues = true
	}
	return r.deltaEigenvalues
}

// computeOperatorNorm returns the largest absolute value of eigenvalues, which must be in decreasing order.
func computeOperatorNorm(eigenvalues []float64) float64 {
	return max(eigenvalues[0], -eigenvalues[len(eigenvalues)-1])
}

// getSampleEigenvalue returns λ̂_j, eigenvalue j of S, for 1 ≤ j ≤ d + 1.
func (r *replicateTruth) getSampleEigenvalue(j int) float64 {
	if r.sampleEigenvalues == nil {
		var err error
		r.sampleEigenvalues, _, err = linalg.ComputeLeadingLeftSingular(r.sample.getFactor(), r.d+1, r.threads)
		r.err = cmp.Or(r.err, err)
		if err != nil {
			return 0
		}
	}
	return r.sampleEigenvalues[j-1]
}

// computeWeightedDeviationNorm returns the operator norm of S_{≤d}·Δ·S_{≤d}, where S_{≤d} = Σ_{j≤d} P_j/√(λ_j − μ) as
// in eq. (3.5), with μ = λ_{d+1}.
func (r *replicateTruth) computeWeightedDeviationNorm() float64 {
	block := samplewise.ComputeDeviation(r.population.Eigenvalues[:r.d], r.sample.getFactor().SliceRows(0, r.d), r.threads)
	for a := range r.d {
		for b := range r.d {
			block.GetRow(a)[b] /= math.Sqrt(r.problem.ComputeGap(a+1)) * math.Sqrt(r.problem.ComputeGap(b+1))
		}
	}
	return computeOperatorNorm(r.computeEigenvalues(block))
}

// sumWeightedRowSquares returns Σ_{j≤d} ‖P_jΔ‖²/(λ_j − λ_{d+1}), where P_jΔ is row j of Δ.
func (r *replicateTruth) sumWeightedRowSquares() float64 {
	var total float64
	for j := range r.d {
		row := r.getDeviation().GetRow(j)
		total += linalg.Dot(row, row) / r.problem.ComputeGap(j+1)
	}
	return total
}

// computeFirstOrderTerm returns Σ S_jk²/(λ_j − λ_k) over the pairs j ≤ d < k with λ_j > λ_k.
func (r *replicateTruth) computeFirstOrderTerm() float64 {
	factor := r.sample.getFactor()
	lambda := r.population.Eigenvalues
	offDiagonalBlock := linalg.NewMatrix(r.d, factor.RowCount-r.d)
	linalg.Gemm(linalg.NoTranspose, linalg.Transpose, 1, factor.SliceRows(0, r.d), factor.SliceRows(r.d, factor.RowCount), 0,
		offDiagonalBlock, r.threads)
	var total float64
	for j := range r.d {
		for k, entry := range offDiagonalBlock.GetRow(j) {
			if gap := lambda[j] - lambda[r.d+k]; gap > 0 {
				total += entry / gap * entry
			}
		}
	}
	return total
}

// evaluateCheck returns the value of check for the sample, which is decomposed once per replicate.
func (r *replicateTruth) evaluateCheck(check samplewise.Check) float64 {
	if r.decomposedSample == nil {
		var err error
		r.decomposedSample, err = samplewise.DecomposeSample(r.problem, r.sample.getFactor())
		r.err = cmp.Or(r.err, err)
		if err != nil {
			return 0
		}
	}
	return check.Evaluate(r.decomposedSample)
}
