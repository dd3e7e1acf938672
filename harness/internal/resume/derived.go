package resume

import (
	"fmt"
	"math"
	"slices"

	"github.com/eigenlab/eigenlab/harness"
	"github.com/eigenlab/eigenlab/harness/chart"
	"github.com/eigenlab/eigenlab/harness/summary"
)

// compileFormulas returns the expression of each metric of p that is a formula, by name.
func compileFormulas(p *summary.Plan) map[string]*chart.Expression {
	formulas := map[string]*chart.Expression{}
	for _, metric := range p.Metrics {
		if metric.Formula != "" {
			formulas[metric.Name], _ = chart.CompileExpression(p, metric.Formula) // the config has been validated
		}
	}
	return formulas
}

// addFormulaMetrics sets the values of the metrics that are formulas of the others. They are not stored, so adding or editing
// one recomputes no replicate. A value that is not finite, although its variables are, fails the replicate.
func (index *ReplicateIndex) addFormulaMetrics(g *summary.Group) {
	messages := map[int]string{}
	for _, metric := range index.Plan.Metrics {
		expression := index.formulas[metric.Name]
		if expression == nil {
			continue
		}
		values := expression.EvaluateGroup(g)
		values = slices.Repeat(values, len(g.Replicates)/len(values)) // a formula without a metric has one value
		for row, x := range values {
			if g.FindFailure(g.Replicates[row]) != nil {
				values[row] = math.NaN()
			} else if (math.IsInf(x, 0) || math.IsNaN(x)) && expression.HasVariables(g, row) {
				messages[row] = fmt.Sprintf("%s is %v", metric.Name, x)
			}
		}
		g.Values[metric.Name] = values
	}
	failRows(g, messages)
}

// failRows turns the replicates of g into failures whose rows are the keys of messages.
func failRows(g *summary.Group, messages map[int]string) {
	if len(messages) == 0 {
		return
	}
	for metric, values := range g.Values {
		g.Values[metric] = slices.Clone(values) // they may be shared with the index
	}
	for row, message := range messages {
		g.Failures = append(g.Failures, summary.Failure{Replicate: g.Replicates[row], Message: message})
		for _, values := range g.Values {
			values[row] = math.NaN()
		}
		for _, curves := range g.Curves {
			curves[row] = harness.Curve{}
		}
	}
	slices.SortFunc(g.Failures, func(a, b summary.Failure) int { return a.Replicate - b.Replicate })
}
