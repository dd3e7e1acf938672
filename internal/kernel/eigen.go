package kernel

import "math"

// PaddingMultiple is a multiple of the float64 lane count of every level.
const PaddingMultiple = 8

// PadLength rounds n up to a multiple of PaddingMultiple.
func PadLength(n int) int { return (n + PaddingMultiple - 1) &^ (PaddingMultiple - 1) }

// leadingLaneMasks[8-k:] is a vector mask whose first k lanes are all ones and whose other lanes are zero.
var leadingLaneMasks = [16]uint64{
	math.MaxUint64, math.MaxUint64, math.MaxUint64, math.MaxUint64,
	math.MaxUint64, math.MaxUint64, math.MaxUint64, math.MaxUint64,
}

// UpdateAndMultiplyLower performs a symmetric rank-2 update and two matrix–vector products in one pass over L, the
// strict lower triangle of the leading rows × rows block of a. It subtracts the strict lower triangle of u·wᵀ + w·uᵀ
// from L, then adds Lᵀ·v to transposedProduct and sets product to L·v.
//
// rows must be even and positive. The vectors and each row of a must have PadLength(rows) finite entries. Entries of a
// on and just above the diagonal may be set to zero.
func UpdateAndMultiplyLower(rows int, a []float64, stride int, u, w, v, transposedProduct, product []float64) {
	last := PadLength(rows) - 1
	_, _, _, _, _, _ = a[(rows-1)*stride+last], u[last], w[last], v[last], transposedProduct[last], product[last]
	updateAndMultiplyLower(rows, a, stride, u, w, v, transposedProduct, product, &leadingLaneMasks)
}

func updateAndMultiplyLowerPortable(
	rows int, a []float64, stride int, u, w, v, transposedProduct, product []float64, _ *[16]uint64,
) {
	for i := range rows {
		ui, wi, vi := u[i], w[i], v[i]
		sum := 0.0
		row := a[i*stride:][:i]
		// Reslicing eliminates the bounds checks in the inner loop.
		u, w, v, transposedProduct := u[:i], w[:i], v[:i], transposedProduct[:i]
		for j, entry := range row {
			entry = entry - ui*w[j] - wi*u[j]
			row[j] = entry
			sum += entry * v[j]
			transposedProduct[j] += entry * vi
		}
		product[i] = sum
	}
}

// BandWidth is the length of the Householder reflectors that reduce a band matrix to tridiagonal form. It is also the
// number of matrices or eigenvalues that the batched kernels process in one call.
const BandWidth = 16

// ReflectColumns multiplies the len(v) × BandWidth block at the start of a by I − v·vᵀ, from the left. stride is the
// row stride of a, and len(v) must be even.
func ReflectColumns(a []float64, stride int, v []float64) {
	_ = a[(len(v)-1)*stride+BandWidth-1]
	reflectColumns(a, stride, v)
}

func reflectColumnsPortable(a []float64, stride int, v []float64) {
	var sums [BandWidth]float64
	for i, weight := range v {
		axpyPortable(weight, a[i*stride:][:BandWidth], sums[:])
	}
	for i, weight := range v {
		axpyPortable(-weight, sums[:], a[i*stride:])
	}
}

// ReflectRows multiplies the rows × BandWidth block at the start of a by I − v·vᵀ, from the right. stride is the row
// stride of a.
func ReflectRows(a []float64, stride, rows int, v *[BandWidth]float64) {
	_ = a[(rows-1)*stride+BandWidth-1]
	reflectRows(a, stride, rows, v)
}

func reflectRowsPortable(a []float64, stride, rows int, v *[BandWidth]float64) {
	for i := range rows {
		row := a[i*stride:][:BandWidth]
		axpyPortable(-dotPortable(row, v[:]), v[:], row)
	}
}

// ApplyReflectorsBackward applies count ≥ 1 reflectors to the row-major matrix a, which has BandWidth columns. For i
// from count−1 down to 0, it multiplies rows i to i+BandWidth−1 from the left by I − vᵢ·vᵢᵀ, where vᵢ is
// v[i*step:][:BandWidth].
func ApplyReflectorsBackward(a, v []float64, step, count int) {
	_, _ = a[(count-1+BandWidth)*BandWidth-1], v[(count-1)*step+BandWidth-1]
	applyReflectorsBackward(a, v, step, count)
}

func applyReflectorsBackwardPortable(a, v []float64, step, count int) {
	for i := count - 1; i >= 0; i-- {
		reflectColumnsPortable(a[i*BandWidth:], BandWidth, v[i*step:][:BandWidth])
	}
}

// SturmBatchSize must divide len(points) in [ComputeSturmCounts].
const SturmBatchSize = 3 * PaddingMultiple

// ComputeSturmCounts computes the LDLᵀ factorisation of T − x·I for each x = points[p], where T is symmetric
// tridiagonal and squares[i] = T(i−1, i)² is positive. It sets counts[p] to the number of eigenvalues λ of T below x,
// and slopes[p] to Σ 1/(x − λ), the derivative of log|det(T − x·I)|. slopes[p] is not finite if a pivot is zero.
func ComputeSturmCounts(diagonal, squares, points []float64, counts []int64, slopes []float64) {
	computeSturmCounts(diagonal, squares[:len(diagonal)], points, counts[:len(points)], slopes[:len(points)])
}

func computeSturmCountsPortable(diagonal, squares, points []float64, counts []int64, slopes []float64) {
	clear(counts)
	clear(slopes)
	for first := 0; first < len(points); first += PaddingMultiple {
		var inverse, ratio [PaddingMultiple]float64 // 1/q and q′/q, where q is the previous pivot
		x := (*[PaddingMultiple]float64)(points[first:])
		count := (*[PaddingMultiple]int64)(counts[first:])
		slope := (*[PaddingMultiple]float64)(slopes[first:])
		for i, d := range diagonal {
			for p := range x {
				coupling := squares[i] * inverse[p]
				pivot := d - x[p] - coupling
				inverse[p] = 1 / pivot
				ratio[p] = (coupling*ratio[p] - 1) * inverse[p]
				slope[p] += ratio[p]
				count[p] += int64(math.Float64bits(pivot) >> 63)
			}
		}
	}
}
