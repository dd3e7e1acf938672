package claim

import (
	"cmp"
	"math"
	"slices"

	"github.com/eigenlab/eigenlab/harness/chart"
)

// The maximum numbers of measured series in a panel, and of panels in a claim's figure. The evidence tables have no
// such limits.
const (
	maxLines  = 8
	maxPanels = 6
)

const truncationNote = "Only the first cases are drawn; the tables have all."

// newPanel returns a panel with the title and axis labels of the cases, and no series.
func (c Cases) newPanel() chart.Panel {
	return chart.Panel{
		Title: c.name,
		X:     chart.Axis{Label: chart.GetKeyLabel(c.Results.Plan, c.along)},
		Y:     chart.Axis{Label: cmp.Or(c.axisLabel, "mean")},
	}
}

// buildSeries returns the mean of y against the key c.along in the groups of trace, with 95% confidence intervals.
func (c Cases) buildSeries(trace chart.Trace, y Quantity) chart.Series {
	s := chart.Series{Label: cmp.Or(trace.Label, c.name, "measured"), Style: chart.LinePoints}
	for _, g := range trace.Groups {
		x, _ := g.GetValue(c.along).ParseFloat()
		mean := y.estimateMean(g)
		low, high := mean.ComputeStudentInterval(displayLevel)
		s.X = append(s.X, x)
		s.Y = append(s.Y, mean.Value)
		s.Low = append(s.Low, low)
		s.High = append(s.High, high)
	}
	return s
}

// addSeriesPair adds measured to panel and, if stated has points, adds it as a reference line in the same colour. If
// panel already has maxLines measured series, it adds a truncation note instead.
func (t *Trial) addSeriesPair(panel *chart.Panel, measured, stated chart.Series) {
	measuredSeries := slices.DeleteFunc(slices.Clone(panel.Series), func(s chart.Series) bool { return s.Guide })
	if len(measuredSeries) == maxLines {
		t.addNote(truncationNote)
		return
	}
	panel.Series = append(panel.Series, measured)
	if measured.Low != nil {
		t.addNote("Error bars are 95% confidence intervals.")
	}
	if len(stated.X) == 0 {
		return
	}
	if !slices.Contains(t.guideLabels, stated.Label) {
		t.guideLabels = append(t.guideLabels, stated.Label)
	}
	dashes := [...]chart.Dash{chart.Dashed, chart.Dotted, chart.DashDotted}
	dash := dashes[slices.Index(t.guideLabels, stated.Label)%len(dashes)]
	panel.Series = append(panel.Series, chart.Series{
		Label: stated.Label, X: stated.X, Y: stated.Y, Dash: dash, StyleFrom: measured.Label, Guide: true,
	})
}

// addPanel adds panel to the claim's figure, unless it has no series. If the figure already has maxPanels panels, it
// adds a truncation note instead.
func (t *Trial) addPanel(panel chart.Panel) {
	if len(t.panels) == maxPanels {
		t.addNote(truncationNote)
	} else if len(panel.Series) > 0 {
		t.panels = append(t.panels, panel)
	}
}

// addNote adds text to the notes of the claim's figure, unless it is already there.
func (t *Trial) addNote(text string) {
	if !slices.Contains(t.notes, text) {
		t.notes = append(t.notes, text)
	}
}

// buildChart returns the claim's figure, with the panels that the test methods added.
func (t *Trial) buildChart() chart.Chart {
	c := chart.Chart{Name: t.claim.ID, Title: t.claim.GetTitle(), Notes: t.notes, Panels: t.panels}
	if len(c.Panels) == 1 {
		c.Title = chart.JoinLabels(c.Title, c.Panels[0].Title)
		c.Panels[0].Title = ""
	}
	return c
}

// plotWithBound adds a panel with the means of measured and stated against the key c.along, if that key is set.
// Infinite values of stated are not drawn.
func (t *Trial) plotWithBound(c Cases, measured, stated Quantity) {
	if c.along == "" {
		return
	}
	panel := c.newPanel()
	for _, trace := range chart.SplitTraces(c.Results, c.Groups, c.along) {
		bound := c.buildSeries(trace, stated)
		bound.Label = "stated"
		for i, y := range bound.Y {
			if math.IsInf(y, 0) {
				bound.Y[i] = math.NaN()
			}
		}
		t.addSeriesPair(&panel, c.buildSeries(trace, measured), bound)
	}
	panel.ChooseScales()
	t.addPanel(panel)
}
