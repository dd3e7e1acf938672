package tablereport

import (
	"math"
	"strconv"

	"github.com/eigenlab/eigenlab/experiments/pca/bound"
	"github.com/eigenlab/eigenlab/experiments/pca/internal/tabular"
	"github.com/eigenlab/eigenlab/harness/chart"
)

func formatThreeDigits(x float64) string { return chart.FormatNumber(x, 3) }

// formatOptional returns format(*x), or placeholder if x is nil.
func formatOptional(x *float64, placeholder string, format func(float64) string) string {
	if x == nil {
		return placeholder
	}
	return format(*x)
}

// formatRowCount formats n rounded up to two significant digits, which is the precision of an estimated row count.
func formatRowCount(n float64) string {
	unit := math.Pow(10, max(math.Floor(math.Log10(n))-1, 0))
	return chart.FormatNumber(math.Ceil(n/unit)*unit, 2)
}

func buildRiskTable(c *tabular.Components, risks []bound.RiskEstimate, target string) chart.Table {
	table := chart.Table{
		Title: "Projection on the first d components",
		Columns: []string{"d", "eigenvalue", "explained", "reconstruction error", "excess risk", "90% interval",
			"rows needed"},
		Note: "Rows needed: the n at which the expected excess risk is " + target + ".",
	}
	for _, r := range risks {
		estimate := "~" + chart.FormatNumber(r.ExcessRisk, 1)
		interval := "gap too small"
		switch {
		case r.Resolved:
			estimate = formatThreeDigits(r.ExcessRisk)
			interval = chart.FormatNumber(r.Interval[0], 2) + " to " + chart.FormatNumber(r.Interval[1], 2)
		case r.HasDependentRows:
			interval = "dependent rows"
		case c.Data.RowCount < tabular.MinRowCount:
			interval = "too few rows"
		}
		table.Rows = append(table.Rows, []string{
			strconv.Itoa(r.D), chart.FormatNumber(c.Eigenvalues[r.D-1], 6),
			strconv.FormatFloat(100*r.Explained, 'f', 2, 64) + "%",
			chart.FormatNumber(r.ReconstructionError, 4), estimate, interval,
			formatOptional(r.RequiredRowCount, "–", formatRowCount),
		})
	}
	if rank := c.Directions.RowCount; len(risks) == rank-1 { // At full rank, the reconstruction error is 0.
		table.Rows = append(table.Rows,
			[]string{strconv.Itoa(rank), chart.FormatNumber(c.Eigenvalues[rank-1], 6), "100.00%", "0", "–", "–", "–"})
	}
	return table
}

func buildBoundsTable(risks []bound.RiskEstimate) chart.Table {
	table := chart.Table{
		Title:   "Reiß and Wahl's bounds on the expected excess risk",
		Columns: []string{"d"},
		Note:    "They take the table's eigenvalues for the population's, and Gaussian constants with C3 = 7.",
	}
	for _, b := range risks[0].Bounds {
		table.Columns = append(table.Columns, b.Name)
		if b.Condition != "" {
			table.Columns = append(table.Columns, b.Condition)
		}
	}
	for _, r := range risks {
		row := []string{strconv.Itoa(r.D)}
		for _, b := range r.Bounds {
			row = append(row, formatOptional(b.Value, "∞", formatThreeDigits))
			if b.Condition != "" && b.ConditionHolds {
				row = append(row, "holds")
			} else if b.Condition != "" {
				row = append(row, formatOptional(b.MinRowCount, "never holds", func(n float64) string {
					return "needs n ≥ " + formatRowCount(n)
				}))
			}
		}
		table.Rows = append(table.Rows, row)
	}
	return table
}
