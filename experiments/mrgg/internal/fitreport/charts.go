package fitreport

import (
	"fmt"
	"math"

	"github.com/eigenlab/eigenlab/experiments/mrgg/fit"
	"github.com/eigenlab/eigenlab/experiments/mrgg/harmonics"
	"github.com/eigenlab/eigenlab/harness/chart"
	"github.com/eigenlab/eigenlab/internal/humanize"
)

// buildDegreeChart plots the degree quantiles of the input graph and of the simulated graphs.
func (r Report) buildDegreeChart() chart.Chart {
	q := r.Check.Degrees
	panel := chart.Panel{
		X: chart.Axis{Label: "share of the nodes", Min: 0, Max: 1}, Y: chart.Axis{Label: "degree"},
		Series: []chart.Series{
			{Label: "this graph", X: q.Probabilities, Y: q.Observed, Style: chart.Line},
			{Label: "simulated from the fit", X: q.Probabilities, Y: q.Median, Low: q.Min, High: q.Max, Style: chart.Line},
		},
	}
	return chart.Chart{
		Name: "degrees", Title: "Degrees", Panels: []chart.Panel{panel},
		Caption: "Quantiles of the degrees. The band spans the simulations.",
	}
}

// buildEstimateChart returns a chart of panel, whose first series is an estimate. Unless the verdict is [fit.Fits],
// that series is dashed, and the title and a note mark it as unreliable.
func (r Report) buildEstimateChart(name, title, caption string, panel chart.Panel) chart.Chart {
	c := chart.Chart{Name: name, Title: title, Caption: caption}
	if r.Verdict != fit.Fits {
		c.Title += ", not to be relied on"
		c.Notes = r.Outcome[:1]
		panel.Series[0].Dash = chart.Dashed
		panel.Series[0].Guide = true
	} else if panel.Series[0].Low != nil {
		fitCount := humanize.FormatCount(r.BootstrapCount, "fit")
		c.Notes = []string{fmt.Sprintf("Pointwise 95%% band, from %s to simulated graphs.", fitCount)}
	}
	c.Panels = []chart.Panel{panel}
	return c
}

func (r Report) buildEnvelopeChart() chart.Chart {
	e := r.Envelope
	const caption = "The probability of an edge between two points with inner product t."
	return r.buildEstimateChart("envelope", "Envelope", caption, chart.Panel{
		X: chart.Axis{Label: "inner product t", Min: -1, Max: 1}, Y: chart.Axis{Label: "probability of an edge"},
		Series: []chart.Series{{X: e.T, Y: e.P, Low: e.Low, High: e.High, Style: chart.Line}},
	})
}

// buildLatitudeChart plots the estimated latitude, and the latitude of independent uniform points for reference.
func (r Report) buildLatitudeChart() chart.Chart {
	l := r.Latitude
	independent := harmonics.TabulateFunction(func(t float64) float64 { return harmonics.EvaluateWeight(r.Dimension, t) }, l.R)
	const caption = "The density of the inner product r of consecutive points. It includes the errors of the points."
	return r.buildEstimateChart("latitude", "Latitude", caption, chart.Panel{
		X: chart.Axis{Label: "jump r", Min: -1, Max: 1}, Y: chart.Axis{Label: "density"},
		Series: []chart.Series{
			{Label: "estimate", X: l.R, Y: l.Density, Low: l.Low, High: l.High, Style: chart.Line},
			{Label: "independent points", X: l.R, Y: independent, Style: chart.Line, Dash: chart.Dotted, Guide: true},
		},
	})
}

// buildPositionChart plots the direction of the first three coordinates of evenly spaced nodes, in a cylindrical
// equal-area projection.
func (r Report) buildPositionChart() chart.Chart {
	const (
		maxPlottedNodes = 1000
		minNorm         = 1e-300 // prevents a division by zero
	)
	points := chart.Series{Style: chart.Points}
	plottedCount := min(r.Positions.RowCount, maxPlottedNodes)
	for k := range plottedCount {
		x := r.Positions.GetRow(k * r.Positions.RowCount / plottedCount)
		points.X = append(points.X, math.Atan2(x[1], x[0])*180/math.Pi)
		points.Y = append(points.Y, x[2]/max(math.Sqrt(x[0]*x[0]+x[1]*x[1]+x[2]*x[2]), minNorm))
	}
	caption := fmt.Sprintf("%d evenly spaced nodes, by the direction of their first three coordinates, "+
		"on an equal-area map. Any rotation fits as well.", plottedCount)
	return r.buildEstimateChart("positions", "Positions", caption, chart.Panel{
		X: chart.Axis{Label: "longitude in degrees", Min: -180, Max: 180}, Y: chart.Axis{Label: "height", Min: -1, Max: 1},
		Series: []chart.Series{points},
	})
}
