package tabular

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/eigenlab/eigenlab/internal/kernel"
	"github.com/eigenlab/eigenlab/internal/linalg"
	"github.com/eigenlab/eigenlab/internal/parallel"
)

// To first order, the excess risk at rank d is the quadratic form Σ Δ_jk²/(λ_j − λ_k) over j ≤ d < k, where Δ is the
// error of the sample covariance, expressed in its eigenbasis. Δ is a sum of independent contributions, one from each
// group of rows. Their second moments give the mean and variance of the form, whether or not the data are Gaussian.

// maxGroupCount is the maximum number of row groups. It determines the relative precision of the estimated mean: 12% in
// the worst case, and a few per cent if several pairs (j, k) contribute.
const maxGroupCount = 128

// groupContributions contains the contribution of each row group to the leading rows of Δ. Element j is a matrix whose
// entry (group, k) is the contribution of that group to Δ_jk.
type groupContributions []Matrix

// computeGroupContributions partitions the rows into groups, and returns their contributions to the first maxRank rows
// of Δ. leadingScores contains the scores of the first rows, which are reused if those are all rows.
func (c *Components) computeGroupContributions(maxRank int, leadingScores Matrix) groupContributions {
	n := c.Data.RowCount
	p := c.Data.ColumnCount
	rank := c.Directions.RowCount
	groupCount := min(n, maxGroupCount)
	if c.Standardise {
		// Each group costs maxRank·p·rank operations. If that is large, many pairs (j, k) contribute, so a small
		// number of groups is precise enough.
		const minGroupCount = 24
		const maxOperationCount = 2e10
		groupCount = min(groupCount,
			max(minGroupCount, int(maxOperationCount/(float64(maxRank)*float64(p)*float64(rank)))))
	}
	contributions := make(groupContributions, maxRank)
	for j := range contributions {
		contributions[j] = linalg.NewMatrix(groupCount, rank)
	}
	groupRows := assignRowsToGroups(n, groupCount)
	var scores Matrix
	// Above this number of rows per group and column, rotating a group's covariance is cheaper than rotating its rows.
	const maxGroupRowsPerColumn = 4
	if leadingScores.RowCount == n {
		scores = leadingScores
	} else if n <= maxGroupRowsPerColumn*groupCount*p {
		scores = c.ComputeScores()
	}
	parallel.RunTasks(c.Threads, groupCount, func(_, group int) {
		contribution := c.computeContribution(groupRows[group], scores, maxRank)
		for j := range contributions {
			copy(contributions[j].GetRow(group), contribution.GetRow(j))
		}
	})
	return contributions
}

// assignRowsToGroups returns the row indices of each of groupCount non-empty groups. The assignment is pseudo-random
// with a fixed seed, because tables are often sorted.
func assignRowsToGroups(n, groupCount int) [][]int32 {
	groupRows := make([][]int32, groupCount)
	random := rand.New(rand.NewPCG(1, 1))
	for group := range groupRows {
		groupRows[group] = make([]int32, 0, n/groupCount+1)
	}
	for i := range n {
		group := i
		if i >= groupCount { // The first rows go to distinct groups, so that no group is empty.
			group = random.IntN(groupCount)
		}
		groupRows[group] = append(groupRows[group], int32(i))
	}
	return groupRows
}

// gatherRows copies the specified rows of x into buffer, and returns them as a matrix.
func gatherRows(buffer []float64, x Matrix, rows []int32) Matrix {
	gathered := linalg.NewMatrixView(len(rows), x.ColumnCount, buffer)
	for i, row := range rows {
		copy(gathered.GetRow(i), x.GetRow(int(row)))
	}
	return gathered
}

// computeContribution returns the first maxRank rows of Σ (y·yᵀ − diag λ)/n, where y runs over the scores of the
// specified rows. If scores is the zero Matrix, the covariance of the rows is rotated into the eigenbasis instead.
func (c *Components) computeContribution(rows []int32, scores Matrix, maxRank int) Matrix {
	u := c.Directions
	n := float64(c.Data.RowCount)
	p := c.Data.ColumnCount
	contribution := linalg.NewMatrix(maxRank, u.RowCount)
	scratch := kernel.AcquireScratch(len(rows) * p)
	defer scratch.ReleaseBuffer()
	if scores.Data != nil {
		y := gatherRows(scratch.Floats, scores, rows)
		linalg.Gemm(linalg.Transpose, linalg.NoTranspose, 1/n, y.SliceBlock(0, 0, y.RowCount, maxRank), y, 0, contribution, 1)
	} else {
		covariance := linalg.NewMatrix(p, p)
		linalg.Syrk(linalg.Transpose, 1/n, gatherRows(scratch.Floats, c.Data, rows), 0, covariance, 1)
		leftProduct := linalg.NewMatrix(maxRank, p)
		linalg.Gemm(linalg.NoTranspose, linalg.NoTranspose, 1, u.SliceRows(0, maxRank), covariance, 0, leftProduct, 1)
		linalg.Gemm(linalg.NoTranspose, linalg.Transpose, 1, leftProduct, u, 0, contribution, 1)
	}
	if c.Standardise {
		c.applyStandardisationCorrection(contribution, rows)
		return contribution
	}
	for j := range maxRank {
		contribution.GetRow(j)[j] -= c.Eigenvalues[j] * float64(len(rows)) / n
	}
	return contribution
}

// applyStandardisationCorrection converts a group's contribution to the covariance into one to the correlation matrix
// R. Dividing by the estimated variances I + D subtracts (D·R + R·D)/2 to first order, whose entry (j, k) in the
// eigenbasis is (λ_j + λ_k)/2·u_jᵀ·D·u_k. This function uses I + D instead of D, which also subtracts diag λ.
func (c *Components) applyStandardisationCorrection(contribution Matrix, rows []int32) {
	u := c.Directions
	squares := make([]float64, u.ColumnCount)
	for _, row := range rows {
		addSquares(squares, c.Data.GetRow(int(row)))
	}
	weighted := linalg.NewMatrix(contribution.RowCount, u.ColumnCount)
	product := linalg.NewMatrix(contribution.RowCount, u.RowCount)
	for j := range contribution.RowCount {
		floats.MulTo(weighted.GetRow(j), u.GetRow(j), squares)
	}
	linalg.Gemm(linalg.NoTranspose, linalg.Transpose, 1/float64(c.Data.RowCount), weighted, u, 0, product, 1)
	for j := range contribution.RowCount {
		for k, entry := range product.GetRow(j) {
			contribution.GetRow(j)[k] -= (c.Eigenvalues[j] + c.Eigenvalues[k]) / 2 * entry
		}
	}
}

// estimateEntryVariances returns the estimated variance of each entry Δ_jk.
func (s groupContributions) estimateEntryVariances() Matrix {
	groupCount := s[0].RowCount
	variances := linalg.NewMatrix(len(s), s[0].ColumnCount)
	for j, contribution := range s {
		for group := range groupCount {
			addSquares(variances.GetRow(j), contribution.GetRow(group))
		}
	}
	// The contributions sum to 0, which removes one degree of freedom.
	linalg.ScaleVector(float64(groupCount)/float64(groupCount-1), variances.Data)
	return variances
}

// estimateFormVariances returns, at index d − 1 for each rank d, the variance of the quadratic form Σ weight(j,
// k)·Δ_jk² about its estimated mean. It overwrites s. Let K_ab be the corresponding bilinear form of the contributions
// of the groups a and b. Then the quadratic form has the variance 2·Σ K_ab², and the trace of K estimates its mean.
func (s groupContributions) estimateFormVariances(weight func(j, k int) float64, threads int) []float64 {
	maxRank := len(s)
	groupCount := s[0].RowCount
	rank := s[0].ColumnCount
	// partialProducts[j] is the part of K from the pairs (j, k) with zero-based k ≥ d. The loop below decreases d, so
	// it only adds terms, which avoids cancellation.
	partialProducts := make([]Matrix, maxRank)
	parallel.RunTasks(threads, maxRank, func(_, j int) {
		sqrtWeights := make([]float64, rank)
		for k := j + 1; k < rank; k++ {
			sqrtWeights[k] = math.Sqrt(weight(j, k))
		}
		for group := range groupCount {
			floats.Mul(s[j].GetRow(group), sqrtWeights)
		}
		partialProducts[j] = linalg.NewMatrix(groupCount, groupCount)
		linalg.Syrk(linalg.NoTranspose, 1, s[j].SliceBlock(0, maxRank, groupCount, rank-maxRank), 0, partialProducts[j], 1)
	})
	variances := make([]float64, maxRank)
	products := linalg.NewMatrix(groupCount, groupCount)
	column := make([]float64, groupCount)
	for d := maxRank; d > 0; d-- {
		clear(products.Data)
		for j, partialProduct := range partialProducts[:d] {
			linalg.Axpy(1, partialProduct.Data, products.Data)
			for group := range column {
				column[group] = s[j].GetEntry(group, d-1)
			}
			for group, entry := range column {
				linalg.Axpy(entry, column, partialProduct.GetRow(group))
			}
		}
		variances[d-1] = estimateTotalVariance(products)
	}
	return variances
}

// estimateTotalVariance returns the variance of the quadratic form plus the variance of its estimated mean, from the
// matrix K in products. It sets the diagonal of products to 0.
func estimateTotalVariance(products Matrix) float64 {
	groupCount := float64(products.RowCount)
	diagonal := make([]float64, products.RowCount)
	for a := range diagonal {
		diagonal[a] = products.GetEntry(a, a)
		products.SetEntry(a, a, 0)
	}
	return 2*groupCount/(groupCount-1)*linalg.Dot(products.Data, products.Data) + groupCount*stat.Variance(diagonal, nil)
}
