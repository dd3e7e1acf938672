// Package tabular applies PCA to a table of observations, and estimates from the table alone the excess risk of its
// principal directions relative to those of the population.
package tabular

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/eigenlab/eigenlab/internal/linalg"
	"github.com/eigenlab/eigenlab/internal/parallel"
)

// Matrix is a row-major matrix.
type Matrix = linalg.Matrix

// MaxSmallerDimension is the limit on min(row count, column count) of a table. Memory is quadratic in that number, and
// time is cubic.
const MaxSmallerDimension = 10_000

// Options controls the preprocessing of a table. The zero value centres the columns, does not scale them, and uses one
// thread.
type Options struct {
	Uncentred   bool // do not subtract the column means
	Standardise bool // divide each column by its standard deviation, with divisor n
	Threads     int  // the number of goroutines; results do not depend on it
}

// Components is the eigendecomposition of the covariance XᵀX/n of a table X with n rows.
type Components struct {
	Options
	// Data is X: the table after centring and scaling.
	Data Matrix
	// Eigenvalues has one entry per column, in decreasing order. Eigenvalues below the rounding error are 0.
	Eigenvalues []float64
	// Directions has one row per positive eigenvalue: its unit eigenvector, with the largest absolute entry positive.
	Directions Matrix
	// ConstantColumns lists the zero-based indices of the constant columns. They are zero in Data.
	ConstantColumns []int
}

// ColumnError reports an invalid column. Column is its zero-based index, and Cause is a phrase that completes a
// sentence about the column.
type ColumnError struct {
	Column int
	Cause  string
}

func (e *ColumnError) Error() string { return fmt.Sprintf("column %d %s", e.Column+1, e.Cause) }

// ComputeComponents returns the principal components of x, whose rows are observations with finite entries. It
// overwrites x with the centred and scaled data.
func ComputeComponents(x Matrix, options Options) (*Components, error) {
	if min(x.RowCount, x.ColumnCount) > MaxSmallerDimension {
		return nil, fmt.Errorf("the table has %d rows and %d columns, but the smaller count must be at most %d", x.RowCount,
			x.ColumnCount, MaxSmallerDimension)
	}
	if x.RowCount < 2 {
		return nil, fmt.Errorf("PCA requires at least 2 rows, but the table has %d", x.RowCount)
	}
	c := &Components{Options: options, Data: x, Eigenvalues: make([]float64, x.ColumnCount)}
	if err := c.centreAndScale(); err != nil {
		return nil, err
	}
	if len(c.ConstantColumns) == x.ColumnCount {
		return nil, errors.New("no column varies: every column has variance 0")
	}
	decompose := c.decomposeCovariance
	if x.RowCount < x.ColumnCount {
		decompose = c.decomposeGramMatrix
	}
	values, directions, err := decompose()
	if err != nil {
		return nil, err
	}
	copy(c.Eigenvalues, values)
	c.Directions = directions
	for j := range directions.RowCount {
		// Entries of equal magnitude differ by rounding, which depends on the order of the rows, so the first of them decides.
		const tieTolerance = 1e-8
		row := directions.GetRow(j)
		threshold := (1 - tieTolerance) * max(-slices.Min(row), slices.Max(row))
		if row[slices.IndexFunc(row, func(x float64) bool { return math.Abs(x) >= threshold })] < 0 {
			linalg.ScaleVector(-1, row)
		}
	}
	return c, nil
}

// centreAndScale preprocesses c.Data in place according to c.Options, and records the constant columns. It returns a
// [ColumnError] if the variance of a column is out of range.
func (c *Components) centreAndScale() error {
	// The square of a variance in this range neither overflows nor underflows.
	const minVariance = 1e-120
	const maxVariance = 1e120
	x := c.Data
	n := float64(c.Data.RowCount)
	roundingErrors := make([]float64, x.ColumnCount) // of the entries of each centred column
	if !c.Uncentred {
		for j, value := range x.GetRow(0) {
			const maxRelativeError = 4 * 0x1p-52
			roundingErrors[j] = maxRelativeError * math.Abs(value)
		}
		// Subtracting the first row makes a constant column exactly zero, and prevents cancellation from a large offset.
		firstRow := slices.Clone(x.GetRow(0))
		mean := c.accumulateOverRows(func(sums, row []float64) {
			linalg.Axpy(-1, firstRow, row)
			linalg.Axpy(1/n, row, sums)
		})
		c.accumulateOverRows(func(_, row []float64) { linalg.Axpy(-1, mean, row) })
	}
	scales := c.accumulateOverRows(func(sums, row []float64) { addSquares(sums, row) })
	for j, squares := range scales {
		switch variance := squares / n; {
		case squares == 0 && isZeroColumn(x, j), variance < roundingErrors[j]*roundingErrors[j]:
			for i := range x.RowCount {
				x.SetEntry(i, j, 0)
			}
			c.ConstantColumns = append(c.ConstantColumns, j)
		case !(minVariance < variance && variance < maxVariance):
			return &ColumnError{j,
				fmt.Sprintf("has a variance outside the range from %g to %g; rescale the column", minVariance,
					maxVariance)}
		default:
			scales[j] = 1 / math.Sqrt(variance)
		}
	}
	if c.Standardise {
		c.accumulateOverRows(func(_, row []float64) {
			for j, scale := range scales {
				row[j] *= scale
			}
		})
	}
	return nil
}

// addSquares adds row[j]² to sums[j] for each j.
func addSquares(sums, row []float64) {
	for j, value := range row {
		sums[j] += value * value
	}
}

func isZeroColumn(x Matrix, column int) bool {
	for i := range x.RowCount {
		if x.GetEntry(i, column) != 0 {
			return false
		}
	}
	return true
}

// rowBlockCount is the number of blocks into which the rows are partitioned for parallel sums. It is fixed, so that
// results do not depend on the thread count.
const rowBlockCount = 8

func (c *Components) getRowBlock(i int) Matrix {
	return c.Data.SliceRows(i*c.Data.RowCount/rowBlockCount, (i+1)*c.Data.RowCount/rowBlockCount)
}

// accumulateOverRows calls visit for each row of c.Data, with one accumulator per column in sums, and returns the
// column totals. The row blocks are processed in parallel.
func (c *Components) accumulateOverRows(visit func(sums, row []float64)) []float64 {
	sums := make([][]float64, rowBlockCount)
	parallel.RunTasks(c.Threads, rowBlockCount, func(_, task int) {
		const padding = 16 // extra capacity, which prevents false sharing between the blocks
		sums[task] = make([]float64, c.Data.ColumnCount, c.Data.ColumnCount+padding)
		rows := c.getRowBlock(task)
		for i := range rows.RowCount {
			visit(sums[task], rows.GetRow(i))
		}
	})
	for _, blockSums := range sums[1:] {
		linalg.Axpy(1, blockSums, sums[0])
	}
	return sums[0]
}

// computePositiveEigenpairs returns the eigenvalues of covariance that exceed its rounding error, in decreasing order,
// and their eigenvectors as rows.
func (c *Components) computePositiveEigenpairs(covariance Matrix) ([]float64, Matrix, error) {
	eigenpairs, err := linalg.ComputeLeadingEigenpairs(linalg.NewDenseOperator(covariance), covariance.RowCount,
		linalg.Options{Order: linalg.Largest, ComputeVectors: true, ThreadCount: c.Threads})
	if err != nil {
		return nil, Matrix{}, err
	}
	// The rounding error of an eigenvalue is proportional to λ_1, and grows with the square root of the matrix size.
	const relativeError = 1e-15
	const baseFactor = 8
	roundingThreshold := eigenpairs.Values[0] * relativeError * (baseFactor + math.Sqrt(float64(covariance.RowCount)))
	rank := len(eigenpairs.Values)
	for eigenpairs.Values[rank-1] <= roundingThreshold {
		rank--
	}
	return eigenpairs.Values[:rank], eigenpairs.Vectors.SliceRows(0, rank), nil
}

// decomposeGramMatrix computes the eigenpairs of XᵀX/n for a table with fewer rows than columns. It uses the smaller
// matrix XXᵀ/n: if w is an eigenvector of XXᵀ, then Xᵀw is an eigenvector of XᵀX with the same eigenvalue.
func (c *Components) decomposeGramMatrix() ([]float64, Matrix, error) {
	x := c.Data
	gram := linalg.NewMatrix(x.RowCount, x.RowCount)
	linalg.Syrk(linalg.NoTranspose, 1/float64(x.RowCount), x, 0, gram, c.Threads)
	values, weights, err := c.computePositiveEigenpairs(gram)
	if err != nil {
		return nil, Matrix{}, err
	}
	if len(values) < x.RowCount-1 || values[0] > maxConditionNumber*values[len(values)-1] {
		if values, directions, err := c.decomposeGradedTable(); values != nil || err != nil {
			return values, directions, err
		}
	}
	for j, value := range values {
		linalg.ScaleVector(1/math.Sqrt(float64(x.RowCount)*value), weights.GetRow(j))
	}
	directions := linalg.NewMatrix(len(values), x.ColumnCount)
	linalg.Gemm(linalg.NoTranspose, linalg.NoTranspose, 1, weights, x, 0, directions, c.Threads)
	return values, directions, nil
}

// The symmetric eigensolver has errors proportional to λ_1. That suffices if the ratio of the column variances is at most
// maxUniformVarianceRatio, or if λ_1/λ_p ≤ maxConditionNumber, which leaves λ_p seven significant digits. Above maxGradedDimension columns the
// alternative is slow, so errors of 1e-8 times the smallest variance are accepted too.
const (
	maxUniformVarianceRatio  = 1e4
	maxConditionNumber       = 1e9
	maxGradedDimension       = 500
	maxModerateVarianceRatio = 1e8
)

// decomposeGradedTable computes the eigenpairs of XᵀX/n from the SVD of Xᵀ, with its rows in order of decreasing norm. The rank is that of the
// standardised table. It returns nil if the variances are too similar for that to be more accurate.
func (c *Components) decomposeGradedTable() ([]float64, Matrix, error) {
	x := c.Data
	squares := c.accumulateOverRows(addSquares)
	var columns []int
	for j, sum := range squares {
		if sum > 0 {
			columns = append(columns, j)
		}
	}
	slices.SortStableFunc(columns, func(a, b int) int { return cmp.Compare(squares[b], squares[a]) })
	if squares[columns[0]] <= maxUniformVarianceRatio*squares[columns[len(columns)-1]] {
		return nil, Matrix{}, nil
	}
	factor, standardised := linalg.NewMatrix(len(columns), x.RowCount), linalg.NewMatrix(len(columns), x.RowCount)
	for a, j := range columns {
		for i := range x.RowCount {
			factor.SetEntry(a, i, x.GetEntry(i, j)/math.Sqrt(float64(x.RowCount)))
			standardised.SetEntry(a, i, x.GetEntry(i, j)/math.Sqrt(squares[j]))
		}
	}
	gram := linalg.NewMatrix(x.RowCount, x.RowCount)
	linalg.Syrk(linalg.Transpose, 1, standardised, 0, gram, c.Threads)
	values, _, err := c.computePositiveEigenpairs(gram)
	if err != nil {
		return nil, Matrix{}, err
	}
	return c.decomposeFactor(factor, len(values), columns)
}

// decomposeCovariance computes the eigenpairs of XᵀX/n for a table with at least as many rows as columns. If the
// accuracy of the symmetric eigensolver is insufficient, it uses decomposeGradedCovariance.
func (c *Components) decomposeCovariance() ([]float64, Matrix, error) {
	p := c.Data.ColumnCount
	covariance := linalg.NewMatrix(p, p)
	linalg.Syrk(linalg.Transpose, 1/float64(c.Data.RowCount), c.Data, 0, covariance, c.Threads)
	var varyingColumns []int
	for j := range p {
		if covariance.GetEntry(j, j) > 0 {
			varyingColumns = append(varyingColumns, j)
		}
	}
	variance := func(j int) float64 { return covariance.GetEntry(j, j) }
	slices.SortStableFunc(varyingColumns, func(a, b int) int { return cmp.Compare(variance(b), variance(a)) })
	varianceRatio := variance(varyingColumns[0]) / variance(varyingColumns[len(varyingColumns)-1])
	if varianceRatio <= maxConditionNumber {
		values, directions, err := c.computePositiveEigenpairs(covariance)
		if err != nil {
			return nil, Matrix{}, err
		}
		hasFullRank := len(values) == len(varyingColumns)
		isWellConditioned := hasFullRank && values[0] <= maxConditionNumber*values[len(values)-1]
		isLargeAndModerate := p > maxGradedDimension && varianceRatio <= maxModerateVarianceRatio
		if varianceRatio <= maxUniformVarianceRatio || isWellConditioned || isLargeAndModerate {
			return values, directions, nil
		}
	}
	return c.decomposeGradedCovariance(covariance, varyingColumns)
}

// decomposeGradedCovariance computes the eigenpairs of a covariance whose variances differ by many orders of magnitude.
// The parameter columns lists the non-constant columns in order of decreasing variance. The correlation matrix yields a
// factor of the covariance whose row norms decrease, and the SVD of such a factor gives the small eigenvalues with the
// same relative accuracy as the large ones.
func (c *Components) decomposeGradedCovariance(covariance Matrix, columns []int) ([]float64, Matrix, error) {
	deviation := func(i int) float64 { return math.Sqrt(covariance.GetEntry(columns[i], columns[i])) }
	correlation := linalg.NewMatrix(len(columns), len(columns))
	for a, j := range columns {
		for b, k := range columns {
			correlation.SetEntry(a, b, covariance.GetEntry(j, k)/(deviation(a)*deviation(b)))
		}
	}
	values, vectors, err := c.computePositiveEigenpairs(correlation)
	if err != nil {
		return nil, Matrix{}, err
	}
	for j, value := range values {
		linalg.ScaleVector(math.Sqrt(value), vectors.GetRow(j))
	}
	factor := vectors.CloneTransposed()
	for a := range columns {
		linalg.ScaleVector(deviation(a), factor.GetRow(a))
	}
	return c.decomposeFactor(factor, len(values), columns)
}

// decomposeFactor returns the first rank eigenpairs of factor·factorᵀ, whose rows belong to the given columns of the table.
func (c *Components) decomposeFactor(factor Matrix, rank int, columns []int) ([]float64, Matrix, error) {
	values, vectors, err := linalg.ComputeLeadingLeftSingular(factor, rank, c.Threads)
	if err != nil {
		return nil, Matrix{}, err
	}
	directions := linalg.NewMatrix(len(values), c.Data.ColumnCount)
	for j := range values {
		for a, column := range columns {
			directions.SetEntry(j, column, vectors.GetEntry(j, a))
		}
	}
	return values, directions, nil
}

// ComputeScores returns Data·Directionsᵀ: the coordinates of each row along the principal directions.
func (c *Components) ComputeScores() Matrix { return c.projectRows(c.Data) }

// projectRows returns rows·Directionsᵀ.
func (c *Components) projectRows(rows Matrix) Matrix {
	scores := linalg.NewMatrix(rows.RowCount, c.Directions.RowCount)
	linalg.Gemm(linalg.NoTranspose, linalg.Transpose, 1, rows, c.Directions, 0, scores, c.Threads)
	return scores
}
