package pca

import (
	"fmt"
	"math"
	"math/bits"
	"os"
	"runtime"
	"slices"
	"sync"

	"github.com/eigenlab/eigenlab/experiments/internal/inputparams"
	"github.com/eigenlab/eigenlab/experiments/pca/internal/tabular"
	"github.com/eigenlab/eigenlab/harness"
	"github.com/eigenlab/eigenlab/internal/linalg"
	"github.com/eigenlab/eigenlab/internal/tablefile"
	"github.com/eigenlab/eigenlab/internal/variate"
)

func newTableKind() spectrumKind {
	return spectrumKind{
		Name: "table", Doc: "The positive eigenvalues of a table's centred covariance.",
		Params: append([]harness.Param{
			{Name: "table", Doc: "The path of the table file.", Type: harness.File},
			{Name: "standardise", Doc: "Divide each column by its standard deviation.", Type: harness.Boolean,
				Default: "false"},
		}, inputparams.ListTableParams()...),
	}
}

func newRowsKind() distributionKind {
	return distributionKind{
		Name: "rows", Doc: "The rows of the spectrum's table, drawn with replacement.",
		build: func(cell harness.Params) (Distribution, error) {
			if cell.Text("spectrum") != "table" {
				return Distribution{}, harness.Invalid("distribution",
					"rows requires a table spectrum: write spectrum: {table: FILE}")
			}
			table, err := loadTable(cell)
			return table.rowDistribution, err
		},
	}
}

// decompositionLoaders contains one memoised loader for each covariance, so that the cells of a sweep share one
// decomposition. It is computed while the cells are validated, because d must be compared with the rank before any replicate runs.
var decompositionLoaders sync.Map

func memoiseDecomposition(key string, compute func() (decomposition, error)) (decomposition, error) {
	loader, _ := decompositionLoaders.LoadOrStore(key, sync.OnceValues(compute))
	return loader.(func() (decomposition, error))()
}

// loadDecomposition returns the result of read for the parameters of the choice called key, of which fileKey names a file.
func loadDecomposition(cell harness.Params, key, fileKey string, read func(harness.Params) (decomposition, error)) (c decomposition, err error) {
	params := cell.GetVariantParams(key)
	file, err := os.Stat(params.Text(fileKey))
	if err == nil {
		c, err = memoiseDecomposition(fmt.Sprint(params, file.Size(), file.ModTime()), func() (decomposition, error) { return read(params) })
	}
	if err != nil {
		return c, &harness.ParamError{Key: key + "." + fileKey, Cause: err}
	}
	return c, nil
}

// loadTable returns the decomposition of the empirical distribution of the rows of the table that cell specifies.
func loadTable(cell harness.Params) (decomposition, error) {
	return loadDecomposition(cell, "spectrum", "table", readTable)
}

func readTable(params harness.Params) (decomposition, error) {
	options := inputparams.ParseTableParams(params)
	options.Threads = runtime.GOMAXPROCS(0)
	table, err := tablefile.ReadTable(params.Text("table"), options)
	if err != nil {
		return decomposition{}, err
	}
	components, err := tabular.ComputeComponents(linalg.NewMatrixView(table.RowCount, table.ColumnCount, table.Data),
		tabular.Options{Standardise: params.Bool("standardise"), Threads: options.Threads})
	if err != nil {
		return decomposition{}, err
	}
	lambda := components.Eigenvalues[:components.Directions.RowCount]
	return decomposition{lambda, components.Directions, newResamplingDistribution(sync.OnceValue(func() linalg.Matrix {
		standardised := components.ComputeScores().CloneTransposed()
		for j, value := range lambda {
			linalg.ScaleVector(1/math.Sqrt(value), standardised.GetRow(j))
		}
		return standardised
	}))}, nil
}

// newResamplingDistribution returns the distribution of a uniformly random column of getStandardisedScores(). The rows
// of that matrix must be uncorrelated and have variance 1.
func newResamplingDistribution(getStandardisedScores func() linalg.Matrix) Distribution {
	return Distribution{
		fillFactor: func(stream *variate.Stream, factor linalg.Matrix, rowScales []float64) {
			z := getStandardisedScores()
			columnIndices := make([]uint64, factor.ColumnCount)
			for i := range columnIndices {
				columnIndices[i], _ = bits.Mul64(stream.Uint64(), uint64(z.ColumnCount))
			}
			for j, rowScale := range rowScales {
				source := z.GetRow(j)
				destination := factor.GetRow(j)
				for i, column := range columnIndices {
					destination[i] = rowScale * source[column]
				}
			}
		},
		computeC2: sync.OnceValue(func() float64 {
			squares := getStandardisedScores().CloneMatrix()
			for i, z := range squares.Data {
				squares.Data[i] = z * z
			}
			moments := linalg.NewMatrix(squares.RowCount, squares.RowCount)
			linalg.Syrk(linalg.NoTranspose, 1/float64(squares.ColumnCount), squares, 0, moments, 1)
			for j := range moments.RowCount {
				moments.SetEntry(j, j, (moments.GetEntry(j, j)-1)/2)
			}
			return slices.Max(moments.Data)
		}),
	}
}
