package fitreport

import (
	"cmp"
	"math"
	"strconv"

	"github.com/eigenlab/eigenlab/experiments/mrgg/fit"
	"github.com/eigenlab/eigenlab/figures"
)

// LinksFile is the name of the CSV file with the probability of an edge from each node to the next node.
const LinksFile = "links.csv"

// WriteFiles writes the HTML page, its figures and the CSV files. threads is the number of threads that render the
// figures.
func (r Report) WriteFiles(output figures.Output, threads int) error {
	positionHeader := []string{"node"}
	for k := range r.Positions.ColumnCount {
		positionHeader = append(positionHeader, "x"+strconv.Itoa(k+1))
	}
	names := r.getFittedNodeNames()
	newRowFunc := func(values func(i int) []float64) func(int) (string, []float64) {
		return func(i int) (string, []float64) { return names[i], values(i) }
	}
	getLink := func(i int) []float64 { return r.Links[i : i+1] }
	return cmp.Or(
		r.BuildPage().WriteReport(output, figures.Options{ThreadCount: threads}),
		writeCurveCSV(output, "envelope.csv", "t", "p", r.Envelope.T, r.Envelope.P, r.Envelope.Band),
		writeCurveCSV(output, "latitude.csv", "r", "density", r.Latitude.R, r.Latitude.Density, r.Latitude.Band),
		figures.WriteCSV(output, "positions.csv", positionHeader, r.Positions.RowCount, newRowFunc(r.Positions.GetRow)),
		figures.WriteCSV(output, LinksFile, []string{"node", "probability"}, len(r.Links), newRowFunc(getLink)),
	)
}

// writeCurveCSV writes a CSV file with the columns xName, yName, low and high. low and high are NaN if band is empty.
func writeCurveCSV(output figures.Output, name, xName, yName string, x, y []float64, band fit.Band) error {
	return figures.WriteCSV(output, name, []string{xName, yName, "low", "high"}, len(x), func(k int) (string, []float64) {
		values := []float64{y[k], math.NaN(), math.NaN()}
		if band.Low != nil {
			values[1], values[2] = band.Low[k], band.High[k]
		}
		return strconv.FormatFloat(x[k], 'g', 9, 64), values
	})
}
