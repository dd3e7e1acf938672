package tablereport

import (
	"slices"
	"strings"

	"github.com/eigenlab/eigenlab/experiments/pca/bound"
	"github.com/eigenlab/eigenlab/experiments/pca/internal/tabular"
	"github.com/eigenlab/eigenlab/harness/chart"
)

func buildSpectrumChart(c *tabular.Components) chart.Chart {
	const maxMarkerCount = 100 // A longer spectrum is drawn as a line, on a logarithmic x axis.
	series := chart.Series{Label: "eigenvalue", Y: c.Eigenvalues[:c.Directions.RowCount], Style: chart.LinePoints}
	for j := range series.Y {
		series.X = append(series.X, float64(j+1))
	}
	hasManyPoints := len(series.Y) > maxMarkerCount
	if hasManyPoints {
		series.Style = chart.Line
	}
	return chart.Chart{
		Name: "spectrum", Caption: "The positive eigenvalues of the table's covariance.",
		Panels: []chart.Panel{{X: chart.Axis{Label: "component j", Log: hasManyPoints},
			Y: chart.Axis{Label: "eigenvalue", Log: true}, Series: []chart.Series{series}}},
	}
}

// buildRankSeries returns the series of value(r) against r.D, omitting the ranks at which value returns nil.
func buildRankSeries(risks []bound.RiskEstimate, label string, style chart.Style,
	value func(r bound.RiskEstimate) *float64) chart.Series {
	series := chart.Series{Label: label, Style: style}
	for _, r := range risks {
		if y := value(r); y != nil {
			series.X = append(series.X, float64(r.D))
			series.Y = append(series.Y, *y)
		}
	}
	return series
}

// buildRankChart returns a chart of the non-empty series against the rank d, with a logarithmic y axis.
func buildRankChart(name, caption, label string, series ...chart.Series) chart.Chart {
	series = slices.DeleteFunc(series, func(s chart.Series) bool { return len(s.X) == 0 })
	return chart.Chart{Name: name, Caption: caption,
		Panels: []chart.Panel{{X: chart.Axis{Label: "d"}, Y: chart.Axis{Label: label, Log: true}, Series: series}}}
}

// buildExcessRiskSeries returns two series of estimated excess risks: the resolved ones with their intervals, and the
// unresolved ones.
func buildExcessRiskSeries(risks []bound.RiskEstimate) []chart.Series {
	excess := func(r bound.RiskEstimate) *float64 { return &r.ExcessRisk }
	resolved := slices.DeleteFunc(slices.Clone(risks), func(r bound.RiskEstimate) bool { return !r.Resolved })
	unresolved := slices.DeleteFunc(slices.Clone(risks), func(r bound.RiskEstimate) bool { return r.Resolved })
	series := buildRankSeries(resolved, "excess risk, 90% interval", chart.Points, excess)
	for _, r := range resolved {
		series.Low = append(series.Low, r.Interval[0])
		series.High = append(series.High, r.Interval[1])
	}
	return []chart.Series{series, buildRankSeries(unresolved, "excess risk, rough guess", chart.Points, excess)}
}

func buildRiskChart(risks []bound.RiskEstimate) chart.Chart {
	errorSeries := buildRankSeries(risks, "reconstruction error", chart.Line, func(r bound.RiskEstimate) *float64 {
		return &r.ReconstructionError
	})
	return buildRankChart("risk",
		"What a projection on d directions loses, and how much more than the population's best directions would.",
		"mean squared distance", append(buildExcessRiskSeries(risks), errorSeries)...)
}

func buildBoundsChart(risks []bound.RiskEstimate) chart.Chart {
	series := buildExcessRiskSeries(risks)
	for i, first := range risks[0].Bounds {
		label := first.Name
		if slices.ContainsFunc(risks, func(r bound.RiskEstimate) bool { return !r.Bounds[i].ConditionHolds }) {
			label += "*"
		}
		series = append(series, buildRankSeries(risks, label, chart.Line, func(r bound.RiskEstimate) *float64 {
			return r.Bounds[i].Value
		}))
	}
	c := buildRankChart("bounds", "The bounds on the expected excess risk, beside its estimate.", "excess risk",
		series...)
	if slices.ContainsFunc(series, func(s chart.Series) bool { return strings.HasSuffix(s.Label, "*") }) {
		c.Notes = []string{"* Its side condition fails for some or all d."}
	}
	return c
}
