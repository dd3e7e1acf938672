package pca

import (
	"fmt"
	"math"

	"github.com/eigenlab/eigenlab/experiments/pca/bound"
	"github.com/eigenlab/eigenlab/experiments/pca/internal/tabular"
	"github.com/eigenlab/eigenlab/internal/linalg"
)

// TableOptions configures [AnalyseTable]. The zero value centres the columns, does not scale them, estimates no risks,
// and uses one thread.
type TableOptions struct {
	Uncentred   bool // do not subtract the column means
	Standardise bool // divide each column by its standard deviation, with divisor n
	MaxRank     int  // the largest d for which the risk is estimated
	// Target is the excess risk for which the required row count is computed. If it is 0, each d uses 1% of its
	// reconstruction error.
	Target  float64
	Threads int // the number of goroutines; the result does not depend on it
}

// TableAnalysis is the PCA of a table X with n rows, in the coordinates of the table's columns.
type TableAnalysis struct {
	// Eigenvalues contains the eigenvalues of XᵀX/n after centring and scaling, in decreasing order.
	Eigenvalues []float64
	// Directions has one row per positive eigenvalue: its unit eigenvector, with the largest absolute entry positive.
	Directions Matrix
	// ConstantColumns lists the zero-based indices of the constant columns, which contribute to no direction.
	ConstantColumns []int
	// Risks has one element for each d from 1 to min(MaxRank, Directions.RowCount − 1).
	Risks []bound.RiskEstimate
}

// AnalyseTable returns the principal components of x, whose rows are observations, and estimates their excess risk, as
// `eigenlab pca` does. It does not modify x. It returns an error if an option is negative, if an entry of x is not
// finite, or if x has fewer than 2 rows or only constant columns.
func AnalyseTable(x Matrix, options TableOptions) (*TableAnalysis, error) {
	switch {
	case options.MaxRank < 0:
		return nil, fmt.Errorf("options.MaxRank must not be negative, got %d", options.MaxRank)
	case !(options.Target >= 0) || math.IsInf(options.Target, 1):
		return nil, fmt.Errorf("options.Target must be finite and not negative, got %g", options.Target)
	}
	for i := range x.RowCount {
		for j, value := range x.GetRow(i) {
			if math.IsNaN(value) || math.IsInf(value, 0) {
				return nil, fmt.Errorf("entry (%d, %d) of x must be finite, got %g", i, j, value)
			}
		}
	}
	components, err := tabular.ComputeComponents(linalg.Matrix(x).CloneMatrix(),
		tabular.Options{Uncentred: options.Uncentred, Standardise: options.Standardise, Threads: options.Threads})
	if err != nil {
		return nil, err
	}
	return &TableAnalysis{
		Eigenvalues:     components.Eigenvalues,
		Directions:      Matrix(components.Directions),
		ConstantColumns: components.ConstantColumns,
		Risks:           components.EstimateRisks(options.MaxRank, options.Target),
	}, nil
}
