// Package model samples Markov random geometric graphs (De Castro and Duchemin, 2020).
//
// The latent points X_1, …, X_n are a Markov chain on the sphere S^{d−1}. The inner product r of consecutive points,
// called a jump, is drawn from the latitude distribution, and the direction of the step is uniform. Each pair of nodes
// i < j is then an edge independently with probability ζ·p(⟨X_i, X_j⟩), where p is the envelope and ζ is the sparsity
// factor. All types are safe for concurrent use after construction.
package model

import (
	"math"
	"math/rand/v2"

	"github.com/eigenlab/eigenlab/internal/linalg"
)

// MaxDim is the maximum of the dimension d.
const MaxDim = 1000

// Points is a row-major matrix with one point in each row: coordinate k of point i is Data[i*Stride+k]. Copies share Data.
type Points struct {
	// The fields match those of linalg.Matrix, so that the two types convert without copying Data.

	RowCount, ColumnCount, Stride int
	Data                          []float64
}

// NewPoints returns count points at the origin of R^dimension.
func NewPoints(count, dimension int) Points { return Points(linalg.NewMatrix(count, dimension)) }

// GetRow returns the coordinates of point i, as a slice that shares Data.
func (p Points) GetRow(i int) []float64 { return p.Data[i*p.Stride:][:p.ColumnCount] }

// samplePointsWithJumps returns len(jumps)+1 unit vectors of R^d whose consecutive inner products are jumps. The first
// point is uniform, and each later point is defined by equation (2),
//
//	X_i = r_i X_{i−1} + √(1 − r_i²) Y_i,
//
// where Y_i is a uniform unit vector orthogonal to X_{i−1}.
func samplePointsWithJumps(rng *rand.Rand, d int, jumps []float64) Points {
	points := NewPoints(len(jumps)+1, d)
	previous := make([]float64, d)
	for i := range points.RowCount {
		x := points.GetRow(i)
		for k := range x {
			x[k] = rng.NormFloat64()
		}
		if i > 0 {
			r := jumps[i-1]
			projection := ComputeInnerProduct(x, previous)
			for k := range x {
				x[k] -= projection * previous[k]
			}
			orthogonalScale := math.Sqrt((1 - r) * (1 + r) / ComputeInnerProduct(x, x))
			for k := range x {
				x[k] = r*previous[k] + orthogonalScale*x[k]
			}
		}
		// Normalising every point, and not only the first, prevents the accumulation of rounding error.
		scale := 1 / math.Sqrt(ComputeInnerProduct(x, x))
		for k := range x {
			x[k] *= scale
		}
		previous = x
	}
	return points
}

// ComputeInnerProduct returns ⟨x, y⟩. It is intended for short vectors.
func ComputeInnerProduct(x, y []float64) float64 {
	var sum float64
	for k, a := range x {
		sum += a * y[k]
	}
	return sum
}

// ComputeCosine returns the inner product of rows i and j of points, clamped to [−1, 1].
func ComputeCosine(points Points, i, j int) float64 {
	return min(max(ComputeInnerProduct(points.GetRow(i), points.GetRow(j)), -1), 1)
}

// ComputeJumps returns the inner products of consecutive rows of points. They can be outside [−1, 1] if the rows are
// not unit vectors.
func ComputeJumps(points Points) []float64 {
	jumps := make([]float64, max(points.RowCount-1, 0))
	for i := range jumps {
		jumps[i] = ComputeInnerProduct(points.GetRow(i), points.GetRow(i+1))
	}
	return jumps
}
