package claim

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/eigenlab/eigenlab/harness/chart"
	"github.com/eigenlab/eigenlab/harness/summary"
	"github.com/eigenlab/eigenlab/internal/infer"
)

const (
	// slopeMargin is the tolerated difference between a fitted slope and the stated exponent. It allows for
	// lower-order terms, which are never zero.
	slopeMargin = 0.1
	// maxSlopeHalfWidth is the largest half-width of the 95% interval at which the slope over the full range supports
	// an exponent in that interval.
	maxSlopeHalfWidth = 0.25
	// minPoints is the minimum number of values of a key for fitting a slope.
	minPoints = 3
	// minSpan is the minimum ratio of the largest value of that key to the smallest.
	minSpan = 8
	// extrapolationLevel is the significance level for the extrapolated slope. It is large because that slope only
	// guards against curvature, and has several times the standard error of the other slopes.
	extrapolationLevel = 0.2
	// guideOffset is the factor by which the reference line is shifted from the first measured point.
	guideOffset = 1.4
)

// Order is the asymptotic order x^Exponent·(log x)^LogPower as x grows.
type Order struct {
	Exponent float64
	// ExponentOf, if not nil, replaces Exponent with a value that depends on the cell.
	ExponentOf Quantity
	LogPower   float64
	// LogPowerOf, if not nil, replaces LogPower in the same way.
	LogPowerOf Quantity
	// IsStepwise marks a quantity that decreases in steps, which may be longer than the simulated range. Its rate can be
	// consistent, but not contradicted.
	IsStepwise bool
	// Relation is AtMost for O(·), which is the default, AtLeast for Ω(·), and Equal for Θ(·).
	Relation Relation
}

// Rate tests the asymptotic order of 𝔼 y as the key x of [Cases.Along] grows. Each sequence of cases that differ only
// in x is one check.
//
// The test compares order.Exponent with the least-squares slope of log(mean/(log x)^order.LogPower) against log x. A
// check is contradicted only if the slope over the upper half of the range also violates the order, and would still
// violate it if the change in slope between the two halves continued for another range, and if no step in the upper half
// has the stated slope. It is consistent only if the means exclude a constant, unless a constant has the stated order.
func (t *Trial) Rate(c Cases, y Quantity, order Order) {
	c = t.filterApplicableCases(c, y)
	order.Relation = cmp.Or(order.Relation, AtMost)
	key := chart.GetKeyLabel(c.Results.Plan, c.along)
	columns := []string{"range of " + key, "slope", "95% interval", "upper half", "stated " + order.Relation.getSymbol()}
	panel := c.newPanel()
	for _, trace := range t.splitTraces(c) {
		groups := slices.DeleteFunc(slices.Clone(trace.Groups), func(g *summary.Group) bool {
			return c.describeUnmetConditions(g) != ""
		})
		unmet := ""
		if len(groups) == 0 {
			groups = trace.Groups
			unmet = c.describeUnmetConditions(groups[len(groups)-1])
		}
		order := order // The exponent may differ between traces, and the check is evaluated later.
		if order.ExponentOf != nil {
			order.Exponent = order.ExponentOf.estimateMean(groups[0]).Value
		}
		if order.LogPowerOf != nil {
			order.LogPower = order.LogPowerOf.estimateMean(groups[0]).Value
		}
		t.checks = append(t.checks, check{
			label:           c.formatTitle(trace.Label),
			description:     c.describeCase(groups[0], c.along),
			columns:         columns,
			unmetConditions: unmet,
			evaluate:        func(criteria criteria) checkResult { return c.testRate(groups, y, order, criteria) },
		})
		series := c.buildSeries(trace, y)
		t.addSeriesPair(&panel, series, order.buildGuide(series, key))
	}
	panel.X.Log, panel.Y.Log = true, true
	t.addNote("Only the slope of a stated order matters.")
	t.addPanel(panel)
}

// splitTraces splits the cases into traces along the key c.along. It adds an inconclusive check if there are cases,
// but none has that key.
func (t *Trial) splitTraces(c Cases) []chart.Trace {
	traces := chart.SplitTraces(c.Results, c.Groups, c.along)
	if len(traces) == 0 && len(c.Groups) > 0 {
		t.AddInconclusiveCheck(fmt.Sprintf("no cell has the key %q", c.along))
	}
	return traces
}

// buildGuide returns a reference line of order o. It starts a factor of guideOffset from the first point of s: below
// the point for a lower bound, and above it otherwise.
func (o Order) buildGuide(s chart.Series, key string) chart.Series {
	guide := chart.Series{Label: "stated order", X: s.X}
	start := s.Y[0] * guideOffset
	if o.Relation == AtLeast {
		start = s.Y[0] / guideOffset
	}
	for _, x := range s.X {
		logFactor := math.Pow(math.Log(x)/math.Log(s.X[0]), o.LogPower)
		guide.Y = append(guide.Y, start*math.Pow(x/s.X[0], o.Exponent)*logFactor)
	}
	if o.ExponentOf == nil && o.LogPowerOf == nil {
		guide.Label = "∝ " + formatOrder(key, formatNumber(o.Exponent), formatNumber(o.LogPower))
	}
	return guide
}

// formatOrder formats an order in label markup with key as the variable, such as "n^{−1} log n".
func formatOrder(key, exponent, logPower string) string {
	text := strings.TrimSuffix(key+"^{"+exponent+"}", "^{1}")
	switch logPower {
	case "0":
		return text
	case "1":
		return text + " log " + key
	default:
		return text + " (log " + key + ")^{" + logPower + "}"
	}
}

// collectPoints returns the values of y in each group, with the key c.along as X. If no slope can be fitted to the
// points, inconclusiveReason says why.
func (c Cases) collectPoints(groups []*summary.Group, y Quantity) (points []infer.Point, inconclusiveReason string) {
	for _, g := range groups {
		p := y.buildPoint(g)
		p.X, _ = g.GetValue(c.along).ParseFloat()
		mean := p.EstimateMean()
		inconclusiveReason = cmp.Or(inconclusiveReason, c.checkSampleSize(g, mean.ReplicateCount))
		if !(p.X > 0 && mean.Value > 0) || math.IsInf(mean.Value, 0) {
			inconclusiveReason = cmp.Or(inconclusiveReason, "a slope needs positive values")
		}
		points = append(points, p)
	}
	return points, inconclusiveReason
}

// computeHalfSlopeWeights returns the least-squares weights of the slopes over the lower and the upper half of points.
// The halves overlap, and len(points) must be at least 3.
func computeHalfSlopeWeights(points []infer.Point) (lower, upper []float64) {
	n := len(points)
	return infer.ComputeSlopeWeights(points, 0, n/2+1), infer.ComputeSlopeWeights(points, (n-1)/2, n)
}

// testRate evaluates the check of [Trial.Rate] on groups, which are sorted by the key c.along.
func (c Cases) testRate(groups []*summary.Group, y Quantity, order Order, criteria criteria) checkResult {
	rawPoints, _ := c.collectPoints(groups, y)
	if order.LogPower != 0 {
		y = y.MultiplyBy(func(g *summary.Group) []float64 {
			x, _ := g.GetValue(c.along).ParseFloat()
			return []float64{math.Pow(math.Log(x), -order.LogPower)}
		})
	}
	points, inconclusiveReason := c.collectPoints(groups, y)
	first, last := points[0].X, points[len(points)-1].X
	f := checkResult{
		verdict: Inconclusive,
		reason:  inconclusiveReason,
		cells:   []string{chart.FormatNumber(first, 6) + " to " + chart.FormatNumber(last, 6)},
	}
	if len(points) < minPoints || last < minSpan*first {
		f.reason = fmt.Sprintf("the range is too short for a slope, which needs %d values that span a factor of %d",
			minPoints, minSpan)
	}
	if sum := order.Exponent + order.LogPower; math.IsNaN(sum - sum) {
		f.reason = "the stated exponent is not a finite number"
	}
	if inconclusiveReason != "" || len(points) < minPoints {
		return f
	}
	lower, upper := computeHalfSlopeWeights(points)
	slope := infer.EstimateLogLogSlope(points)
	upperSlope := infer.EstimateLogContrast(points, upper)
	f.cells = append(f.cells,
		formatNumber(slope.Value), formatInterval(slope), formatEstimate(upperSlope), formatNumber(order.Exponent))
	subject := c.getSubject()
	if order.LogPower != 0 {
		subject += ", without the logarithmic factor,"
	}
	f.sentence = fmt.Sprintf("For %s from %s, the log-log slope of %s is %s, and the stated exponent is %s",
		chart.GetKeyLabel(c.Results.Plan, c.along), f.cells[0], subject, formatEstimate(slope), formatNumber(order.Exponent))
	isCurved := math.Abs(upperSlope.Value-slope.Value) > max(slopeMargin/2, 2*upperSlope.SE)
	if isCurved {
		f.sentence += "; over the upper half of the range it is " + formatEstimate(upperSlope)
	}
	f.violationScore = order.Relation.computeViolationScore(slope.Value - order.Exponent)
	if f.reason != "" {
		return f
	}
	// The midpoints of the halves are half a range apart, so the slope one range beyond the upper half is
	// upper + 2·(upper − lower).
	floats.Scale(3, upper)
	floats.AddScaled(upper, -2, lower)
	extrapolatedSlope := infer.EstimateLogContrast(points, upper)
	for _, e := range []*infer.Estimate{&slope, &upperSlope, &extrapolatedSlope} {
		e.Value -= order.Exponent
	}
	f.verdict, f.reason = decideRateVerdict(slope, upperSlope, extrapolatedSlope, order.Relation, criteria)
	switch {
	case f.verdict == Contradicted && (order.IsStepwise || order.hasMatchingStep(points)):
		f.verdict, f.reason = Inconclusive, "the mean changes in steps, and the range may end before the next one"
	case f.verdict == Consistent && !order.excludesConstant(rawPoints):
		f.verdict, f.reason = Inconclusive, "over this range the means do not differ enough from a constant"
	}
	return f
}

// hasMatchingStep reports whether the slope between two consecutive points in the upper half is significantly beyond the
// exponent of a one-sided order, on the side that it allows. The points have no logarithmic factor.
func (o Order) hasMatchingStep(points []infer.Point) bool {
	for i := (len(points) - 1) / 2; i+1 < len(points); i++ {
		low, high := infer.EstimateLogLogSlope(points[i : i+2]).ComputeStudentInterval(displayLevel)
		if o.Relation == AtMost && high < o.Exponent || o.Relation == AtLeast && low > o.Exponent {
			return true
		}
	}
	return false
}

// excludesConstant reports whether the slope of points, which include any logarithmic factor, is significantly different
// from 0 and nearer to that of the order than to 0. It also reports true if a constant has the order o.
func (o Order) excludesConstant(points []infer.Point) bool {
	if o.Relation.computeViolationScore(-o.Exponent) <= 0 {
		return true
	}
	first, last := math.Log(points[0].X), math.Log(points[len(points)-1].X)
	statedSlope := o.Exponent
	if o.LogPower != 0 {
		statedSlope += o.LogPower * math.Log(last/first) / (last - first)
	}
	direction := math.Copysign(1, o.Exponent)
	slope := infer.EstimateLogLogSlope(points)
	low, high := slope.ComputeStudentInterval(displayLevel)
	return min(direction*low, direction*high) > roundingTolerance && direction*slope.Value >= direction*statedSlope/2
}

// decideRateVerdict returns the verdict on a rate, with the reason if it is inconclusive. The three estimates are
// slopes minus the stated exponent: over the full range, over its upper half, and extrapolated.
func decideRateVerdict(
	slope, upperSlope, extrapolatedSlope infer.Estimate, relation Relation, criteria criteria,
) (Verdict, string) {
	allowed := relation.computeAllowedRange(0, slopeMargin)
	fullVerdict, reason := decideVerdict(slope.ComputeStudentInterval, criteria, allowed, maxSlopeHalfWidth)
	upperVerdict, _ := decideVerdict(upperSlope.ComputeStudentInterval, criteria, allowed, slopeMargin)
	// findViolationSign returns 1 if the interval of e at level alpha is above the allowed range, −1 if it is below,
	// and 0 if they overlap.
	findViolationSign := func(e infer.Estimate, alpha float64) int {
		switch low, high := e.ComputeStudentInterval(alpha); {
		case low > allowed.high:
			return 1
		case high < allowed.low:
			return -1
		}
		return 0
	}
	// The margin and the sampling error are not added: a slope outside the margin matches only if its confidence
	// interval contains the exponent.
	matchesExponent := func(e infer.Estimate) bool {
		low, high := e.ComputeStudentInterval(criteria.warning)
		isWithinMargin := allowed.overlapsInterval(e.Value, e.Value)
		containsExponent := low <= 0 && 0 <= high
		return isWithinMargin || containsExponent
	}
	upperSign := findViolationSign(upperSlope, criteria.warning)
	haveSameSign := upperSign == findViolationSign(slope, criteria.rejection) &&
		upperSign == findViolationSign(extrapolatedSlope, extrapolationLevel)
	switch {
	case upperVerdict == Consistent && matchesExponent(upperSlope):
		return Consistent, ""
	case fullVerdict == Consistent && matchesExponent(slope) && upperSign == 0:
		return Consistent, ""
	case fullVerdict == Contradicted && haveSameSign:
		return Contradicted, ""
	case fullVerdict == Inconclusive:
		return Inconclusive, reason
	case fullVerdict == Consistent && !matchesExponent(slope):
		return Inconclusive, possibleViolationReason
	}
	return Inconclusive, "the slope is still changing over this range, or is too uncertain at its upper end"
}
