package pca

import (
	"github.com/eigenlab/eigenlab/harness"
	"github.com/eigenlab/eigenlab/internal/linalg"
)

// MethodKind is a family of PCA methods, which a config selects by name. [NewMethodKind] creates one.
type MethodKind = harness.MethodKind[observation, *replicateTruth, Basis]

type method = harness.Method[observation, *replicateTruth, Basis]

// listMethodKinds returns the built-in methods. The first is the default. Each must commute with rotations, because it
// receives the sample in the population's eigenbasis.
func listMethodKinds() []MethodKind {
	return []MethodKind{
		newPlainKind(),
		newCentredKind(),
		newRandomisedKind(),
	}
}

// Plain returns the d leading eigenvectors of S = XᵀX/n, without centring. This is the paper's estimator, eq. (2.2).
// The result does not depend on the number of threads.
func Plain(sample *Sample, d, threads int) (Basis, error) {
	return computeLeadingBasis(sample.getFactor(), d, threads)
}

// EstimateCentredBasis returns the d leading eigenvectors of S − x̄x̄ᵀ, where x̄ is the sample mean. This is the PCA of
// most statistical software. It requires d < n.
func EstimateCentredBasis(sample *Sample, d, threads int) (Basis, error) {
	return computeLeadingBasis(sample.computeCentredFactor(), d, threads)
}

// computeLeadingBasis returns the d leading eigenvectors of factor·factorᵀ.
func computeLeadingBasis(factor linalg.Matrix, d, threads int) (Basis, error) {
	_, basis, err := linalg.ComputeLeadingLeftSingular(factor, d, threads)
	return Basis(basis), err
}

func newPlainKind() MethodKind {
	return MethodKind{
		Name:     "plain",
		Doc:      "The leading eigenvectors of XᵀX/n, without centring: the paper's estimator.",
		Revision: 1,
		New: func(_, cell harness.Params) (method, error) {
			return newExactMethod(cell, (*Sample).getFactor, func(b *sampleBatch) *lazySVD { return &b.plainSVD })
		},
	}
}

func newCentredKind() MethodKind {
	return MethodKind{
		Name:     "centred",
		Doc:      "The leading eigenvectors of the covariance about the sample mean, as in most statistical software.",
		Revision: 1,
		New: func(_, cell harness.Params) (method, error) {
			n := cell.Int("n")
			d := cell.Int("d")
			if d >= n {
				return method{}, harness.Invalid("d",
					"must be below n = %d for centred PCA, which has rank n − 1, but is %d", n, d)
			}
			getSolver := func(b *sampleBatch) *lazySVD { return &b.centredSVD }
			return newExactMethod(cell, (*Sample).computeCentredFactor, getSolver)
		},
	}
}

// newExactMethod returns the method that computes the d leading left singular vectors of getFactor(sample). For small
// factors it uses the batched SVD that getSolver selects, and falls back to the general solver if that one fails.
func newExactMethod(
	cell harness.Params, getFactor func(*Sample) linalg.Matrix, getSolver func(*sampleBatch) *lazySVD,
) (method, error) {
	p, columnCount, err := computeFactorShape(cell)
	isBatched := shouldBatchFactors(p, columnCount)
	return method{
		Cost: estimateExactCost(p, columnCount, cell.Float("d")),
		Estimate: func(env *harness.Env, o observation) (Basis, error) {
			if isBatched {
				samples := o.batch.samples
				svd := getSolver(o.batch).solveOnce(len(samples), linalg.NewBatchedSVD,
					func(lane int) linalg.Matrix { return getFactor(samples[lane]) })
				basis := ensureShape(&o.batch.bases[o.lane], o.d, int(p))
				if svd.ExtractLeadingVectors(o.lane, basis) {
					return Basis(basis), nil
				}
			}
			return computeLeadingBasis(getFactor(o.sample), o.d, env.Threads)
		},
	}, err
}
