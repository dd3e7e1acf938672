package claim

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/eigenlab/eigenlab/harness/chart"
	"github.com/eigenlab/eigenlab/harness/summary"
	"github.com/eigenlab/eigenlab/internal/infer"
)

// ConstantSolver returns the minimum value of an unspecified constant for which the bound in group g is at least mean.
type ConstantSolver func(g *summary.Group, mean float64) float64

const (
	// maxLogConstant limits the bisection for a constant C to |log C| ≤ maxLogConstant.
	maxLogConstant = 60.0
	// logConstantTolerance is the width of the bracket of log C at which the bisection stops.
	logConstantTolerance = 1e-10
)

// NewFactorSolver returns the solver of mean ≤ C·𝔼 shape. Its result is C = mean / 𝔼 shape, or 0 if mean ≤ 0.
func NewFactorSolver(shape Quantity) ConstantSolver {
	return func(g *summary.Group, mean float64) float64 {
		if mean <= 0 {
			return 0
		}
		return mean / shape.estimateMean(g).Value
	}
}

// NewBisectionSolver returns the solver of mean ≤ bound(g, C), where bound increases with C. It bisects log C in
// [−60, 60]. Its result is 0 if the inequality holds at the lower limit, and +Inf if it fails at the upper limit.
func NewBisectionSolver(bound func(g *summary.Group, constant float64) float64) ConstantSolver {
	return func(g *summary.Group, mean float64) float64 {
		low, high := -maxLogConstant, maxLogConstant
		if bound(g, math.Exp(low)) >= mean {
			return 0
		}
		if !(bound(g, math.Exp(high)) >= mean) {
			return math.Inf(1)
		}
		for high-low > logConstantTolerance {
			if middle := (low + high) / 2; bound(g, math.Exp(middle)) >= mean {
				high = middle
			} else {
				low = middle
			}
		}
		return math.Exp(high)
	}
}

// TestConstant reports, for each case, the minimum value of the unspecified constant called name for which a bound on
// 𝔼 left holds. With [Cases.Along], it also tests whether the maximum of these values grows over the upper half of
// that key's range. Simulation cannot contradict such a statement: it is inconclusive if the constant grows, or if a
// case has no finite constant.
func (t *Trial) TestConstant(c Cases, name string, left Quantity, solve ConstantSolver) {
	c = t.filterApplicableCases(c, left)
	minConstant := lineariseConstant(c, left, solve)
	columns := []string{"replicates", "mean", "least " + name, "95% interval"}
	t.addCheckPerCase(c, columns, func(g *summary.Group) evaluator {
		mean := left.estimateMean(g)
		constant := minConstant.estimateMean(g)
		f := checkResult{
			verdict: Consistent,
			reason:  c.checkSampleSize(g, mean.ReplicateCount),
			cells: []string{
				formatReplicateCount(mean), formatNumber(mean.Value),
				formatNumber(constant.Value), formatInterval(constant),
			},
			sentence:       fmt.Sprintf("The least %s that suffices is %s", name, formatEstimate(constant)),
			violationScore: constant.Value,
		}
		if f.reason == "" && !(constant.Value < math.Inf(1)) {
			f.reason = "no finite constant reaches the mean"
		}
		if f.reason != "" {
			f.verdict = Inconclusive
		}
		return newFixedEvaluator(f)
	})
	if c.along == "" {
		return
	}
	t.testConstantGrowth(c, name, minConstant)
	panel := c.WithAxisLabel("least " + name).newPanel()
	for _, trace := range t.splitTraces(c) {
		t.addSeriesPair(&panel, c.buildSeries(trace, minConstant), chart.Series{})
	}
	panel.ChooseScales()
	t.addPanel(panel)
}

// lineariseConstant returns the Quantity C + C′·(left − mean), where mean is the sample mean of left,
// C = solve(g, mean), and C′ is the derivative of C with respect to mean. The sample mean of the result is C, and its
// standard error is the standard error of C by the delta method.
func lineariseConstant(c Cases, left Quantity, solve ConstantSolver) Quantity {
	const step = 1e-4 // relative step of the forward difference for d(constant)/d(mean)
	values := map[*summary.Group][]float64{}
	for _, g := range c.Groups {
		mean := left.estimateMean(g).Value
		constant := solve(g, mean)
		slope := (solve(g, mean*(1+step)) - constant) / (mean * step)
		if math.IsNaN(slope) || math.IsInf(slope, 0) {
			slope = 0
		}
		values[g] = CombineQuantities(func(x ...float64) float64 { return constant + slope*(x[0]-mean) }, left)(g)
	}
	return func(g *summary.Group) []float64 { return values[g] }
}

// testConstantGrowth adds a check that the constant is bounded as the key c.along grows. At each value of the key it
// selects the case with the largest minConstant, and fits the log-log slope of these maxima over the upper half of the
// range. It adds no check if no slope can be fitted.
func (t *Trial) testConstantGrowth(c Cases, name string, minConstant Quantity) {
	usable := c.FilterGroups(func(g *summary.Group) bool {
		return g.GetValue(c.along) != "" && minConstant.estimateMean(g).Value > 0
	})
	groups := usable.FilterAdmissible().Groups
	unmet := ""
	if len(summary.SplitBy(groups, c.along)) < minPoints {
		groups = usable.Groups
		unmet = "needs three values of " + c.along + " within the side conditions"
	}
	var envelope []*summary.Group
	for _, part := range summary.SplitBy(groups, c.along) {
		envelope = append(envelope, slices.MaxFunc(part, func(a, b *summary.Group) int {
			return cmp.Compare(minConstant.estimateMean(a).Value, minConstant.estimateMean(b).Value)
		}))
	}
	points, inconclusiveReason := c.collectPoints(envelope, minConstant)
	if len(points) < minPoints || inconclusiveReason != "" {
		return
	}
	slices.SortFunc(points, func(a, b infer.Point) int { return cmp.Compare(a.X, b.X) })
	_, upper := computeHalfSlopeWeights(points)
	slope := infer.EstimateLogContrast(points, upper)
	key := chart.GetKeyLabel(c.Results.Plan, c.along)
	evaluate := func(criteria criteria) checkResult {
		f := checkResult{
			verdict:        Consistent,
			cells:          []string{formatNumber(slope.Value), formatInterval(slope)},
			violationScore: math.Inf(-1),
		}
		if low, _ := slope.ComputeStudentInterval(criteria.warning); low > slopeMargin {
			f.verdict = Inconclusive
			f.reason = fmt.Sprintf("the least %s still grows like %s^{%s}", name, key, chart.FormatNumber(slope.Value, 2))
		} else {
			f.summaryNote = fmt.Sprintf("The least %s shows no growth with %s.", name, key)
		}
		return f
	}
	t.checks = append(t.checks, check{
		label:           c.formatTitle("growth with " + key),
		description:     c.formatTitle("the growth with " + key),
		columns:         []string{"slope over the upper half", "95% interval"},
		unmetConditions: unmet,
		evaluate:        evaluate,
	})
}
