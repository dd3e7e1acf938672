package linalg

import (
	"math"
	"slices"

	"github.com/eigenlab/eigenlab/internal/kernel"
)

// laneValues contains one number for each matrix of a batch.
type laneValues = [BatchSize]float64

// getLaneValues returns a view of element i of all lanes, in a slice that stores the lanes interleaved.
func getLaneValues(interleaved []float64, i int) *laneValues {
	return (*laneValues)(interleaved[i*BatchSize:])
}

// BatchedEigen computes the eigenvalues of BatchSize small symmetric matrices of equal dimension, one in each SIMD
// lane, by Householder reduction and root-free QR steps. The absolute error of an eigenvalue is a small multiple of ε
// times the Frobenius norm of its matrix. The result in one lane does not depend on the other lanes.
//
// Call LoadMatrix for each lane, then DecomposeMatrices, then ExtractEigenvalues for each lane. If a lane reports
// failure, use [Eigen] for its matrix.
type BatchedEigen struct {
	n                      int
	lowerTriangles         []float64 // in row-major order, divided by the Frobenius norms
	v, w, u, y             []float64 // the work vectors of reduceToTridiagonal
	diagonal               []float64 // element i is T(i, i) of the tridiagonal form T
	squaredOffDiagonal     []float64 // element i is T(i−1, i)²
	frobeniusNorms         laneValues
	loadedMask, failedMask uint64 // one bit for each lane
}

// NewBatchedEigen returns a solver for n × n matrices.
func NewBatchedEigen(n int) *BatchedEigen {
	allocateLanes := func(length int) []float64 { return kernel.AllocateAlignedSlice[float64](length * BatchSize) }
	return &BatchedEigen{
		n: n, lowerTriangles: allocateLanes(n * (n + 1) / 2),
		v: allocateLanes(n), w: allocateLanes(n), u: allocateLanes(n), y: allocateLanes(n),
		diagonal: allocateLanes(n), squaredOffDiagonal: allocateLanes(n),
	}
}

// LoadMatrix copies the symmetric matrix a to lane. If the Frobenius norm of a is outside (1e-140, 1e140), the lane is
// not loaded and later reports failure. LoadMatrix panics unless a is n × n with Stride = n.
func (b *BatchedEigen) LoadMatrix(lane int, a Matrix) {
	n := b.n
	if a.RowCount != n || a.ColumnCount != n || a.Stride != n {
		panic("linalg: the dimensions and the stride of a must equal the dimension n of the batch")
	}
	norm := ComputeNorm(a.Data)
	if !(minSafeNorm < norm && norm < maxSafeNorm) {
		return
	}
	b.loadedMask |= 1 << lane
	b.frobeniusNorms[lane] = norm
	triangles := b.lowerTriangles
	index := lane
	scale := 1 / norm
	for i := range n {
		for _, entry := range a.Data[i*n:][:i+1] {
			triangles[index] = scale * entry
			index += BatchSize
		}
	}
}

// DecomposeMatrices computes the eigenvalues of the matrices that were loaded since the previous call.
func (b *BatchedEigen) DecomposeMatrices() {
	const maxStepCount = 30 // per eigenvalue; a typical eigenvalue needs about 2
	b.failedMask = ^b.loadedMask
	b.loadedMask = 0
	b.reduceToTridiagonal()
	for last := b.n - 1; last > 0; last-- {
		for step := 0; ; step++ {
			var activeMask uint64
			for lane, square := range getLaneValues(b.squaredOffDiagonal, last) {
				var bit uint64
				if !(square < epsilon*epsilon) {
					bit = 1
				}
				activeMask |= bit << (lane % BatchSize)
			}
			activeMask &^= b.failedMask
			if activeMask == 0 || step == maxStepCount {
				b.failedMask |= activeMask
				break
			}
			kernel.RunQRStep(b.diagonal[:(last+1)*BatchSize], b.squaredOffDiagonal, activeMask, negligibleSquare)
		}
	}
}

// reduceToTridiagonal sets b.diagonal and b.squaredOffDiagonal by applying the reflections I − scale·u·uᵀ, starting
// with the last row. Each reflection's update A −= v·wᵀ + w·vᵀ is deferred and fused with the next product y = A·u.
func (b *BatchedEigen) reduceToTridiagonal() {
	v, w, u, y := b.v, b.w, b.u, b.y
	clear(v)
	clear(w)
	for m := b.n - 1; m >= 0; m-- {
		row := b.lowerTriangles[m*(m+1)/2*BatchSize:]
		vm, wm := getLaneValues(v, m), getLaneValues(w, m)
		var squaredNorms, scale, correction laneValues
		for j := range m {
			aj, vj, wj, uj := getLaneValues(row, j), getLaneValues(v, j), getLaneValues(w, j), getLaneValues(u, j)
			for l := range uj {
				uj[l] = aj[l] - vm[l]*wj[l] - wm[l]*vj[l]
				squaredNorms[l] += uj[l] * uj[l]
			}
		}
		for l, entry := range getLaneValues(row, m) {
			b.diagonal[m*BatchSize+l] = entry - 2*vm[l]*wm[l]
		}
		*getLaneValues(b.squaredOffDiagonal, m) = squaredNorms
		if m == 0 {
			return
		}
		pivot := getLaneValues(u, m-1)
		for l, squaredNorm := range squaredNorms {
			if squaredNorm > negligibleSquare && m > 1 {
				signedNorm := math.Copysign(math.Sqrt(squaredNorm), pivot[l])
				pivot[l] += signedNorm
				scale[l] = 1 / (signedNorm * pivot[l])
			}
		}
		kernel.UpdateAndMultiplyBatch(b.lowerTriangles, v, w, u, y[:m*BatchSize])
		for j := range m {
			uj, yj := getLaneValues(u, j), getLaneValues(y, j)
			for l := range uj {
				correction[l] += uj[l] * yj[l]
			}
		}
		for l := range correction {
			correction[l] *= scale[l] / 2
		}
		for j := range m {
			uj, yj, wj := getLaneValues(u, j), getLaneValues(y, j), getLaneValues(w, j)
			for l := range uj {
				wj[l] = scale[l] * (yj[l] - correction[l]*uj[l])
			}
		}
		u, v = v, u
	}
}

// ExtractEigenvalues sets values, of length n, to the eigenvalues of the matrix in lane, in descending order.
// It returns false if the lane was not loaded or has not converged; values is then unspecified.
func (b *BatchedEigen) ExtractEigenvalues(lane int, values []float64) bool {
	for i := range b.n {
		values[i] = b.frobeniusNorms[lane] * b.diagonal[i*BatchSize+lane]
	}
	slices.Sort(values)
	slices.Reverse(values)
	return b.failedMask>>lane&1 == 0
}
