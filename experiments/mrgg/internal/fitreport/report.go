// Package fitreport formats the fit of a user's graph as text tables, as an HTML page with figures, and as CSV files.
package fitreport

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/eigenlab/eigenlab/experiments/mrgg/fit"
	"github.com/eigenlab/eigenlab/harness/chart"
	"github.com/eigenlab/eigenlab/internal/humanize"
)

const (
	// summaryPointCount is the number of evenly spaced inner products at which the summary lists the envelope.
	summaryPointCount = 5
	// The summary shows an edge probability as 0 if it is less than the largest one divided by negligibleDivisor.
	negligibleDivisor = 1e4
	// significanceLevel is the level of the Markov test.
	significanceLevel = 0.05
)

// Report is the result of a fit, with a description of its input.
type Report struct {
	*fit.Result
	Method     string   // the name of the estimation method
	InputNotes []string // sentences that describe how the input was read
	NodeNames  []string // the names of all nodes, in time order
}

// BuildTables returns the evidence for the verdict: a table of the scores on held-out pairs, and a table of the
// features. It returns nil if the graph was too small, empty or complete, and so was not checked.
func (r Report) BuildTables() []chart.Table {
	p := r.Check.Prediction
	if p == nil {
		return nil
	}
	formatRow := func(name string, score fit.PredictorScore, gain string) []string {
		return []string{name, chart.FormatNumber(score.LogLoss, 4), gain, fmt.Sprintf("%.3f", score.AUC)}
	}
	formatGain := func(gain fit.Gain) string {
		percent := math.Round(1000*gain.Value/p.Constant.LogLoss)/10 + 0 // adding 0 converts −0 to 0
		return fmt.Sprintf("%.1f ± %.1f", percent, 100*gain.StandardError/p.Constant.LogLoss)
	}
	heldOut := chart.Table{
		Title:   "Hidden pairs",
		Columns: []string{"model", "log loss", "gain on the constant (%)", "AUC"},
		Rows: [][]string{
			formatRow("geometric", p.Model, formatGain(p.ModelOverConstant)),
			formatRow("degrees only", p.Degrees, formatGain(p.DegreesOverConstant)),
			formatRow("constant", p.Constant, ""),
		},
		Note: fmt.Sprintf("A tenth of the pairs was hidden, in %s with %s. "+
			"Log loss is in nats for a pair; ± is a standard error.",
			humanize.FormatCount(p.FoldCount, "fold"), humanize.FormatCount(p.HeldOutEdgeCount, "edge")),
	}
	simulated := chart.Table{
		Title:   "Graphs simulated from the fit",
		Columns: []string{"feature", "this graph", "simulated", "accepted", "matches"},
	}
	for _, f := range r.Check.Features {
		matches := "no"
		if f.IsWithinRange() {
			matches = "yes"
		}
		simulated.Rows = append(simulated.Rows, []string{
			f.Name, chart.FormatNumber(f.Observed, 3), chart.FormatNumber(f.Simulated, 3), chart.FormatInterval(f.Low, f.High), matches,
		})
	}
	return []chart.Table{heldOut, simulated}
}

// BuildSummary returns a summary of the estimate, as a list in which terms alternate with their definitions.
func (r Report) BuildSummary() []string {
	method := r.Method
	if r.Curve != "" {
		method += " (" + string(r.Curve) + ")"
	}
	graphSize := humanize.FormatCount(r.NodeCount, "node") + ", " + humanize.FormatCount(int(r.EdgeCount), "edge")
	summary := []string{"graph", graphSize, "method", method}
	if r.Positions.RowCount == 0 {
		return append(summary, "edge probability", chart.FormatNumber(r.Envelope.P[0], 3))
	}
	summary = append(summary, "dimension", fmt.Sprint(r.Dimension))
	if r.Verdict != fit.Fits {
		return summary
	}
	var innerProducts, probabilities []string
	for k := range summaryPointCount {
		index := k * (len(r.Envelope.T) - 1) / (summaryPointCount - 1)
		innerProducts = append(innerProducts, chart.FormatNumber(r.Envelope.T[index], 2))
		probabilities = append(probabilities, chart.FormatNumber(zeroIfNegligible(r.Envelope.P[index], r.Envelope.P), 3))
	}
	envelope := strings.Join(probabilities, ", ") + " at t = " + strings.Join(innerProducts, ", ")
	return append(summary, "envelope", envelope, "Markov test", r.formatMarkovTest())
}

// zeroIfNegligible returns 0 if value is less than the maximum of values divided by negligibleDivisor, and value
// otherwise.
func zeroIfNegligible(value float64, values []float64) float64 {
	if value < slices.Max(values)/negligibleDivisor {
		return 0
	}
	return value
}

// formatMarkovTest returns r.MarkovPValue, which must not be nil, with its interpretation at significanceLevel.
func (r Report) formatMarkovTest() string {
	p := *r.MarkovPValue
	if p <= significanceLevel {
		return "p = " + chart.FormatNumber(p, 2) + ": consecutive points depend on each other"
	}
	return "p = " + chart.FormatNumber(p, 2) + ": the points may be independent"
}

// getFittedNodeNames returns the names of the fitted nodes, in the order of r.Positions and r.Links.
func (r Report) getFittedNodeNames() []string { return r.NodeNames[r.NodeCount-r.FittedNodeCount:] }
