package figures

import (
	"slices"

	"github.com/eigenlab/eigenlab/harness/chart"
)

// tabulatePoints returns a table with a row for each point of c, with its numbers converted by format.
func tabulatePoints(c chart.Chart, format func(float64) string) chart.Table {
	table := chart.Table{Name: c.Name, Columns: []string{"panel", "series", "x", "y", "low", "high"}}
	for _, panel := range c.Panels {
		for _, s := range panel.Series {
			label := s.Label
			if s.StyleFrom != "" {
				label += " (" + s.StyleFrom + ")"
			}
			for i, x := range s.X {
				row := []string{panel.Title, label, format(x), "", "", ""}
				if last := len(panel.X.Categories) - 1; last >= 0 {
					row[2] = panel.X.Categories[max(0, min(last, int(x)))]
				}
				if s.Style != chart.Vertical {
					row[3] = format(s.Y[i])
				}
				if s.Low != nil {
					row[4], row[5] = format(s.Low[i]), format(s.High[i])
				}
				table.Rows = append(table.Rows, row)
			}
		}
	}
	return table
}

// encodePoints returns the CSV file of the points of c. A point of a sweep also has the keys and the identifier of its cell.
func encodePoints(c chart.Chart) []byte {
	table := tabulatePoints(c, chart.FormatExact)
	var cellColumns []string
	rowIndex := 0
	for _, panel := range c.Panels {
		for _, s := range panel.Series {
			if cellColumns == nil {
				cellColumns = s.CellColumns
			}
			hasCells := len(s.CellFields) == len(s.X) && slices.Equal(s.CellColumns, cellColumns)
			for i := range s.X {
				row := table.Rows[rowIndex]
				for column, field := range row {
					row[column] = chart.FormatPlainText(field)
				}
				if hasCells {
					table.Rows[rowIndex] = append(row, s.CellFields[i]...)
				}
				rowIndex++
			}
		}
	}
	table.Columns = append(table.Columns, cellColumns...)
	for i, row := range table.Rows {
		table.Rows[i] = append(row, make([]string, len(table.Columns)-len(row))...)
	}
	return EncodeCSV(table, func(field string) string { return field })
}
