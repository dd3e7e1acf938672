// Package estimate defines the input and the result of an estimator for Markov random geometric graphs.
package estimate

import (
	"fmt"
	"math"
	"slices"
	"sync"

	"github.com/eigenlab/eigenlab/experiments/mrgg/model"
	"github.com/eigenlab/eigenlab/harness"
	"github.com/eigenlab/eigenlab/internal/linalg"
)

// Observation is the input of a method. It caches the spectra that it computes, so it is not safe for concurrent use.
type Observation struct {
	Graph    model.Graph
	Dim      int     // the dimension d
	Sparsity float64 // ζ; 1 for a dense model or a user's graph
	// Loops lists the nodes whose diagonal entry is 1 when a spectrum is computed, as in the published UC Irvine
	// analysis.
	Loops []int32

	fullSpectrum   harness.Memo[*Spectrum]
	eigen          *linalg.Eigen // the workspace of fullSpectrum, from eigenPool
	leadingSpectra map[leadingKey]*harness.Memo[*Spectrum]
}

// leadingKey identifies a cached set of leading eigenpairs.
type leadingKey struct {
	count     int
	tolerance float64
}

// GetNodeCount returns the number of nodes n.
func (o *Observation) GetNodeCount() int { return o.Graph.GetSize() }

// ComputeEdgeDensity returns the fraction of the n(n−1)/2 pairs that are edges.
func (o *Observation) ComputeEdgeDensity() float64 {
	return float64(o.Graph.GetEdgeCount()) / model.CountPairs(o.GetNodeCount())
}

// Spectrum contains all the eigenvalues of A/(nζ), or those of largest magnitude, where A is the adjacency matrix. It
// is shared between callers, and must not be modified.
type Spectrum struct {
	Signed       []float64 // in decreasing order
	ByMagnitude  []float64 // the same values, in order of decreasing magnitude
	OmittedBound float64   // an upper bound on the magnitudes of the omitted eigenvalues; 0 if none is omitted
	// ComputeVectors returns a new matrix whose rows are orthonormal eigenvectors for Signed[from:to].
	ComputeVectors func(from, to, threads int) (model.Points, error)
}

// MaxFullSpectrumSize is the largest n for which all eigenvalues are computed, which takes n² floats and O(n³) time.
const MaxFullSpectrumSize = 50_000

// eigenPool contains the workspaces of dense eigendecompositions that [Observation.ReleaseWorkspace] has returned.
var eigenPool = sync.Pool{New: func() any { return new(linalg.Eigen) }}

// ComputeFullSpectrum returns all n eigenvalues of A/(nζ), and caches them. It returns an error if n exceeds
// [MaxFullSpectrumSize].
func (o *Observation) ComputeFullSpectrum(env *harness.Env) (*Spectrum, error) {
	return o.fullSpectrum.Get(env, func() (*Spectrum, error) {
		if o.GetNodeCount() > MaxFullSpectrumSize {
			return nil, fmt.Errorf("node count %d exceeds the limit of %d for computing the full spectrum",
				o.GetNodeCount(), MaxFullSpectrumSize)
		}
		o.eigen = eigenPool.Get().(*linalg.Eigen)
		if err := o.eigen.FactoriseOperator(o.newAdjacencyOperator(), env.Threads); err != nil {
			return nil, err
		}
		return o.newSpectrum(slices.Clone(o.eigen.Values), o.eigen.ComputeVectors), nil
	})
}

// ComputeLeadingSpectrum returns the count eigenvalues of A/(nζ) that have the largest magnitudes, and caches them.
// count must not exceed n.
func (o *Observation) ComputeLeadingSpectrum(env *harness.Env, count int) (*Spectrum, error) {
	return o.ApproximateLeadingSpectrum(env, count, defaultResidualTolerance)
}

// ApproximateLeadingSpectrum is [Observation.ComputeLeadingSpectrum] with residual norms up to tolerance·‖A‖. The noise
// eigenvalues are closely spaced, so a large tolerance saves most of the time that their convergence takes.
func (o *Observation) ApproximateLeadingSpectrum(env *harness.Env, count int, tolerance float64) (*Spectrum, error) {
	key := leadingKey{count, tolerance}
	if o.leadingSpectra == nil {
		o.leadingSpectra = map[leadingKey]*harness.Memo[*Spectrum]{}
	}
	if o.leadingSpectra[key] == nil {
		o.leadingSpectra[key] = new(harness.Memo[*Spectrum])
	}
	return o.leadingSpectra[key].Get(env, func() (*Spectrum, error) {
		op := o.newAdjacencyOperator()
		lift := func(dst, v []float64) { copy(dst, v) }
		if factored, ok := op.(linalg.FactoredOperator); ok && count <= factored.BuildCore().GetSize() {
			// The graph can have millions of event nodes, so only the requested eigenvectors are lifted to length n.
			op = factored.BuildCore()
			lift = factored.LiftVector
		}
		pairs, err := linalg.ComputeLeadingEigenpairs(op, count, linalg.Options{ComputeVectors: true, Tolerance: tolerance, ThreadCount: env.Threads})
		if err != nil {
			return nil, err
		}
		var positive, negative []int // indices into pairs.Values
		for i, value := range pairs.Values {
			if value >= 0 {
				positive = append(positive, i)
			} else {
				negative = append(negative, i)
			}
		}
		slices.Reverse(negative)
		order := slices.Concat(positive, negative)
		signed := make([]float64, count)
		for i, index := range order {
			signed[i] = pairs.Values[index]
		}
		return o.newSpectrum(signed, func(from, to, _ int) (linalg.Matrix, error) {
			rows := linalg.NewMatrix(to-from, o.GetNodeCount())
			for i, index := range order[from:to] {
				lift(rows.GetRow(i), pairs.Vectors.GetRow(index))
			}
			return rows, nil
		}), nil
	})
}

// defaultResidualTolerance bounds the residual norms of leading eigenpairs, relative to ‖A‖. The error of an eigenvalue
// is then about the squared residual norm divided by the eigenvalue's gap.
const defaultResidualTolerance = 1e-6

// newSpectrum divides signed, which contains eigenvalues of A in decreasing order, by nζ in place, and returns the
// spectrum that retains it.
func (o *Observation) newSpectrum(
	signed []float64, vectors func(from, to, threads int) (linalg.Matrix, error),
) *Spectrum {
	for i := range signed {
		signed[i] /= float64(o.GetNodeCount()) * o.Sparsity
	}
	s := &Spectrum{Signed: signed, ByMagnitude: SortByMagnitude(signed), ComputeVectors: func(from, to, threads int) (model.Points, error) {
		rows, err := vectors(from, to, threads)
		return model.Points(rows), err
	}}
	if len(signed) < o.GetNodeCount() {
		s.OmittedBound = math.Abs(s.ByMagnitude[len(signed)-1])
	}
	return s
}

// SortByMagnitude returns a copy of signed, which must be in decreasing order, in order of decreasing magnitude. Of two
// values with equal magnitudes, the positive one is first.
func SortByMagnitude(signed []float64) []float64 {
	sorted := make([]float64, 0, len(signed))
	for len(signed) > 0 {
		if last := len(signed) - 1; math.Abs(signed[0]) >= math.Abs(signed[last]) {
			sorted = append(sorted, signed[0])
			signed = signed[1:]
		} else {
			sorted = append(sorted, signed[last])
			signed = signed[:last]
		}
	}
	return sorted
}

// ReleaseWorkspace makes the memory of the full spectrum available to other observations. A [Spectrum] that
// [Observation.ComputeFullSpectrum] returned must not be used afterwards.
func (o *Observation) ReleaseWorkspace() {
	if o.eigen != nil {
		eigenPool.Put(o.eigen)
	}
	o.eigen = nil
	o.fullSpectrum = harness.Memo[*Spectrum]{}
}

// newAdjacencyOperator returns the adjacency matrix A, including Loops, as a linear operator.
func (o *Observation) newAdjacencyOperator() linalg.Operator {
	if len(o.Loops) > 0 {
		return loopOperator{o.Graph, o.Loops}
	}
	return o.Graph
}

// loopOperator is the sum of an adjacency matrix and a diagonal matrix whose entries are 1 at the indices in nodes.
type loopOperator struct {
	adjacency linalg.Operator
	nodes     []int32
}

func (w loopOperator) GetSize() int { return w.adjacency.GetSize() }

func (w loopOperator) MultiplyVector(dst, x []float64, threads int) {
	w.adjacency.MultiplyVector(dst, x, threads)
	for _, i := range w.nodes {
		dst[i] += x[i]
	}
}
