package kernel

// Dot returns the inner product of x and y[:len(x)].
func Dot(x, y []float64) float64 { return dot(x, y[:len(x)]) }

func dotPortable(x, y []float64) float64 {
	var s0, s1, s2, s3 float64
	for ; len(x) >= 4 && len(y) >= 4; x, y = x[4:], y[4:] {
		s0 += x[0] * y[0]
		s1 += x[1] * y[1]
		s2 += x[2] * y[2]
		s3 += x[3] * y[3]
	}
	for i, xi := range x {
		s0 += xi * y[i]
	}
	return (s0 + s1) + (s2 + s3)
}

// Axpy adds alpha·x to y[:len(x)].
func Axpy(alpha float64, x, y []float64) { axpy(alpha, x, y[:len(x)]) }

func axpyPortable(alpha float64, x, y []float64) {
	y = y[:len(x)]
	for i, xi := range x {
		y[i] += alpha * xi
	}
}

// ScaleVector multiplies x by alpha, in place.
func ScaleVector(alpha float64, x []float64) { scaleVector(alpha, x) }

func scaleVectorPortable(alpha float64, x []float64) {
	for i := range x {
		x[i] *= alpha
	}
}

// The maximum values of aRows and bRows in [ComputeDotBlock].
const (
	MaxLeftDotRows  = 3
	MaxRightDotRows = 4
)

// ComputeDotBlock computes the inner products of the rows of a with the rows of b. For i < aRows and j < bRows,
//
//	out[i*MaxRightDotRows+j] = Σ_{k<depth} a[i*aStride+k]·b[j*bStride+k].
//
// The other entries of out are unspecified.
func ComputeDotBlock(
	out *[MaxLeftDotRows * MaxRightDotRows]float64, depth int, a []float64, aRows, aStride int, b []float64,
	bRows, bStride int,
) {
	_, _ = a[(aRows-1)*aStride+depth-1], b[(bRows-1)*bStride+depth-1]
	vectorizedDepth := depth &^ (GetLaneCount() - 1)
	computeDotBlock(out, vectorizedDepth, a, aRows, aStride, b, bRows, bStride)
	for k := vectorizedDepth; k < depth; k++ {
		for i := range aRows {
			for j := range bRows {
				out[i*MaxRightDotRows+j] += a[i*aStride+k] * b[j*bStride+k]
			}
		}
	}
}

func computeDotBlockPortable(
	out *[12]float64, depth int, a []float64, aRows, aStride int, b []float64, bRows, bStride int,
) {
	getRow := func(j int) []float64 { return b[min(j, bRows-1)*bStride:][:depth] }
	b0, b1, b2, b3 := getRow(0), getRow(1), getRow(2), getRow(3)
	for i := range aRows {
		var s0, s1, s2, s3 float64
		for k, x := range a[i*aStride:][:depth] {
			s0 += x * b0[k]
			s1 += x * b1[k]
			s2 += x * b2[k]
			s3 += x * b3[k]
		}
		out[4*i], out[4*i+1], out[4*i+2], out[4*i+3] = s0, s1, s2, s3
	}
}

// MaxTileRows is the maximum value of rows in [MultiplyTiles].
const MaxTileRows = 6

// GetPanelWidth returns the number of columns in a panel of [MultiplyTiles] at the active level.
func GetPanelWidth() int { return 2 * GetLaneCount() }

// MultiplyTiles sets C to alpha·A·B, or to C + alpha·A·B if add is true. C has rows ≤ MaxTileRows rows and panels ≥ 1
// panels of w = GetPanelWidth() columns. The inner dimension depth must be positive. The layouts are
//
//	A(i, k) = a[i*aRow + k*aStep],  B(k, p*w+j) = b[p*bPanel + k*bStep + j],  C(i, j) = c[i*cRow + j].
func MultiplyTiles(
	rows, panels, depth int, alpha float64, a []float64, aRow, aStep int, b []float64, bPanel, bStep int,
	add bool, c []float64, cRow int,
) {
	width := GetPanelWidth()
	_ = a[(rows-1)*aRow+(depth-1)*aStep]
	_ = b[(panels-1)*bPanel+(depth-1)*bStep+width-1]
	_ = c[(rows-1)*cRow+panels*width-1]
	multiplyTiles(rows, panels, depth, alpha, a, aRow, aStep, b, bPanel, bStep, add, c, cRow)
}

func multiplyTilesPortable(
	rows, panels, depth int, alpha float64, a []float64, aRow, aStep int, b []float64, bPanel, bStep int,
	add bool, c []float64, cRow int,
) {
	for p := range panels {
		for i := range rows {
			var s0, s1, s2, s3, s4, s5, s6, s7 float64
			for k, ia, ib := 0, i*aRow, p*bPanel; k < depth; k, ia, ib = k+1, ia+aStep, ib+bStep {
				x := a[ia]
				y := b[ib : ib+8 : ib+8]
				s0 += x * y[0]
				s1 += x * y[1]
				s2 += x * y[2]
				s3 += x * y[3]
				s4 += x * y[4]
				s5 += x * y[5]
				s6 += x * y[6]
				s7 += x * y[7]
			}
			out := c[i*cRow+8*p:][:8]
			if !add {
				clear(out)
			}
			axpyPortable(alpha, []float64{s0, s1, s2, s3, s4, s5, s6, s7}, out)
		}
	}
}
