package kernel

// MultiplySmallMatrices sets the rows × cols matrix C to alpha·A·B + beta·C, with minimal overhead per call. If beta is
// 0, C is not read. rows, cols and the inner dimension depth must be positive. The layouts are
//
//	A(i, k) = a[i*aRow + k*aStep],  B(k, j) = b[k*bStep + j],  C(i, j) = c[i*cRow + j].
func MultiplySmallMatrices(
	rows, cols, depth int, alpha float64, a []float64, aRow, aStep int, b []float64, bStep int,
	beta float64, c []float64, cRow int,
) {
	_, _, _ = a[(rows-1)*aRow+(depth-1)*aStep], b[(depth-1)*bStep+cols-1], c[(rows-1)*cRow+cols-1]
	multiplySmallMatrices(rows, cols, depth, alpha, a, aRow, aStep, b, bStep, beta, c, cRow)
}

func multiplySmallMatricesPortable(
	rows, cols, depth int, alpha float64, a []float64, aRow, aStep int, b []float64, bStep int,
	beta float64, c []float64, cRow int,
) {
	for i := range rows {
		for j := range cols {
			var sum float64
			for k := range depth {
				sum += a[i*aRow+k*aStep] * b[k*bStep+j]
			}
			sum *= alpha
			if beta != 0 {
				sum += beta * c[i*cRow+j]
			}
			c[i*cRow+j] = sum
		}
	}
}
