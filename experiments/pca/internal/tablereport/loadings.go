package tablereport

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/eigenlab/eigenlab/experiments/pca/internal/tabular"
	"github.com/eigenlab/eigenlab/harness/chart"
	"github.com/eigenlab/eigenlab/internal/linalg"
	"github.com/eigenlab/eigenlab/internal/textfile"
)

// warnOfDominantColumn adds a warning if the first component is little more than one column of an unscaled table.
func (r *Report) warnOfDominantColumn() {
	const minSquaredLoading, minExplainedFraction = 0.9, 0.7
	first := r.components.Directions.GetRow(0)
	column := floats.MaxIdx(first)
	explained := r.Eigenvalues[0] / floats.Sum(r.Eigenvalues)
	if !r.Standardised && r.Columns > 2 && first[column]*first[column] >= minSquaredLoading && explained >= minExplainedFraction {
		r.Warnings = append(r.Warnings, fmt.Sprintf("The column %s dominates the first component (loading %.3f), which explains %.1f%% of the variance. "+
			"If the columns have different units, that reflects its unit; --standardise removes the units.", textfile.QuoteText(r.Names[column]), first[column], 100*explained))
	}
}

// buildLoadingsTable lists the columns with the largest loadings in each of the first components.
func (r *Report) buildLoadingsTable() chart.Table {
	const maxComponentCount, maxColumnCount, sufficientSquaredNorm = 6, 5, 0.9
	table := chart.Table{
		Title: "What the components consist of", Columns: []string{"component", "explained", "largest loadings"}, Note: "components.csv has all loadings.",
	}
	for j := range min(r.components.Directions.RowCount, maxComponentCount) {
		loadings := r.components.Directions.GetRow(j)
		columns := make([]int, len(loadings))
		for i := range columns {
			columns[i] = i
		}
		slices.SortStableFunc(columns, func(a, b int) int { return cmp.Compare(math.Abs(loadings[b]), math.Abs(loadings[a])) })
		var parts []string
		for i, squaredNorm := 0, 0.0; i < min(len(columns), maxColumnCount) && squaredNorm < sufficientSquaredNorm; i++ {
			loading := loadings[columns[i]]
			squaredNorm += loading * loading
			parts = append(parts, r.Names[columns[i]]+" "+chart.FormatNumber(loading, 2))
		}
		explained := fmt.Sprintf("%.1f%%", 100*r.Eigenvalues[j]/floats.Sum(r.Eigenvalues))
		table.Rows = append(table.Rows, []string{strconv.Itoa(j + 1), explained, strings.Join(parts, "; ")})
	}
	return table
}

// buildScoresChart plots evenly spaced rows on the first two components.
func buildScoresChart(c *tabular.Components) chart.Chart {
	const maxPointCount = 2000
	series := chart.Series{Style: chart.Points}
	for i := 0; i < c.Data.RowCount; i += (c.Data.RowCount-1)/maxPointCount + 1 {
		series.X = append(series.X, linalg.Dot(c.Data.GetRow(i), c.Directions.GetRow(0)))
		series.Y = append(series.Y, linalg.Dot(c.Data.GetRow(i), c.Directions.GetRow(1)))
	}
	return chart.Chart{
		Name: "scores", Caption: fmt.Sprintf("%d of the %d rows, on the first two components.", len(series.X), c.Data.RowCount),
		Panels: []chart.Panel{{X: chart.Axis{Label: "component 1"}, Y: chart.Axis{Label: "component 2"}, Series: []chart.Series{series}}},
	}
}
