package linalg

// The functions in this file estimate the resources of the eigensolvers, for scheduling and for memory limits. Their
// results never affect a computed number.

const bytesPerEntry = 8

// Cost is the approximate run time on one core and the peak memory of a computation.
type Cost struct{ Seconds, Bytes float64 }

// EstimateFullEigenCost returns the cost of all eigenvalues and a few eigenvectors of a symmetric n × n matrix.
func EstimateFullEigenCost(n float64) Cost {
	const (
		secondsPerEntry      = 2e-8
		secondsPerCubedRow   = 4e-11
		workspaceBytesPerRow = 4096
	)
	return Cost{Seconds: n * n * (secondsPerEntry + secondsPerCubedRow*n), Bytes: bytesPerEntry*n*n + workspaceBytesPerRow*n}
}

// EstimateLeadingEigenCost returns the cost of [ComputeLeadingEigenpairs] for count eigenpairs of an operator of size n,
// whose product with a vector takes productSeconds.
func EstimateLeadingEigenCost(n, count, productSeconds float64) Cost {
	const (
		baseProductCount         = 60
		productsPerEigenpair     = 6
		baseBasisSize            = 40
		basisVectorsPerEigenpair = 4
		secondsPerBasisEntry     = 1.5e-10 // for each product
	)
	basisSize := baseBasisSize + basisVectorsPerEigenpair*count
	if basisSize > n {
		return EstimateFullEigenCost(n)
	}
	productCount := baseProductCount + productsPerEigenpair*count
	return Cost{
		Seconds: productCount * (productSeconds + secondsPerBasisEntry*n*basisSize),
		Bytes:   bytesPerEntry * n * (basisSize + count),
	}
}

// EstimateMaxLeadingEigenBytes returns the peak memory of [ComputeLeadingEigenpairs] if convergence is slow, in which case
// the solver enlarges and copies its basis, or switches to the dense solver. [EstimateLeadingEigenCost] assumes the
// typical convergence of a random graph.
func EstimateMaxLeadingEigenBytes(n, count float64) float64 {
	const (
		baseVectorCount     = 150
		vectorsPerEigenpair = 4
		minRowsPerEigenpair = 8 // with fewer rows, the dense solver is assumed
		denseMatrixCount    = 2
	)
	if minRowsPerEigenpair*count > n {
		return denseMatrixCount * bytesPerEntry * n * n
	}
	return bytesPerEntry * n * (baseVectorCount + vectorsPerEigenpair*count)
}

// EstimateLeadingSingularCost returns the cost of the count leading left singular vectors of a rowCount × columnCount
// matrix, by [ComputeLeadingLeftSingular] or, if isBatched is true, as one lane of a [BatchedSVD].
func EstimateLeadingSingularCost(rowCount, columnCount, count float64, isBatched bool) Cost {
	// Each coefficient is the measured time of one unit of the term that it multiplies.
	rank := min(rowCount, columnCount)
	seconds := 7e-6 + 1e-8*rank*count + 1e-10*rowCount*columnCount*min(2*rank, 12*count+60)
	if isBatched {
		seconds = rowCount * rank * (1.7e-9*rank + 1.5e-10*columnCount)
	}
	entryCount := 2*rowCount*columnCount + 4*rank*rank + 4*rowCount*count + 2*rowCount*rank
	return Cost{Seconds: seconds, Bytes: bytesPerEntry * entryCount}
}
