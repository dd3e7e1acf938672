package claim

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/eigenlab/eigenlab/harness/chart"
	"github.com/eigenlab/eigenlab/harness/summary"
	"github.com/eigenlab/eigenlab/internal/humanize"
)

const (
	// limitMargin is the Kolmogorov distance from a limit distribution that is tolerated at a finite sample size.
	limitMargin = 0.02
	// minDistributionReplicates is the minimum number of replicates for a consistent check of a distribution. It
	// estimates a distribution function to within about 0.15.
	minDistributionReplicates = 100
	// minPlateauRatio is the fraction of the distance that must remain, after the key has grown by a factor of
	// minSpan, for the distance to count as constant. Convergence at the typical rate x^{−1/2} would leave about one
	// third.
	minPlateauRatio = 0.8
	// saturatedDistance is the Kolmogorov distance above which it is too close to its maximum of 1 to measure
	// convergence.
	saturatedDistance = 0.9
	// maxQQPoints is the maximum number of points in one series of a QQ plot.
	maxQQPoints = 40
)

// TestLimit tests that y has the stated distribution, by comparing the Kolmogorov distance sup |Fₙ − F| with the
// Dvoretzky–Kiefer–Wolfowitz band, and adds a QQ plot.
//
// With [Cases.Along], the distribution is a limit, and is tested at the largest value of that key. It is then
// contradicted only if the key spans a factor of at least 8, over which the distance has stopped decreasing.
func (t *Trial) TestLimit(c Cases, y Quantity, distribution func(g *summary.Group) Distribution) {
	c = t.filterApplicableCases(c, y)
	var traces []chart.Trace
	if c.along != "" {
		traces = t.splitTraces(c)
	} else {
		for i, label := range c.WithName("").formatLabels() {
			traces = append(traces, chart.Trace{Label: label, Groups: c.Groups[i : i+1]})
		}
	}
	panel := c.newPanel()
	panel.X = chart.Axis{Label: "quantile of the stated law"}
	panel.Y.Label = "quantile of " + panel.Y.Label
	diagonal := chart.Series{
		Label: "equal quantiles", X: []float64{math.Inf(1), math.Inf(-1)}, Style: chart.Line, Guide: true,
	}
	for _, trace := range traces {
		last := trace.Groups[len(trace.Groups)-1]
		lastFit := fitDistribution(y(last), distribution(last))
		label := trace.Label
		if c.along != "" {
			if label != "" {
				label += ", "
			}
			label += chart.DescribeGroup(c.Results.Plan, last, []string{c.along})
		}
		t.checks = append(t.checks, check{
			label:           c.formatTitle(label),
			description:     c.describeCase(last, ""),
			columns:         []string{"replicates", "Kolmogorov distance", "allowed by chance"},
			unmetConditions: c.describeUnmetConditions(last),
			evaluate: func(criteria criteria) checkResult {
				return c.testDistribution(trace.Groups, y, distribution, lastFit, criteria)
			},
		})
		if qq := lastFit.buildQQSeries(label); len(qq.X) > 0 {
			t.addSeriesPair(&panel, qq, chart.Series{})
			diagonal.X = []float64{min(diagonal.X[0], qq.X[0]), max(diagonal.X[1], qq.X[len(qq.X)-1])}
		}
	}
	if len(panel.Series) > 0 {
		diagonal.Y = diagonal.X
		panel.Series = append(panel.Series, diagonal)
		panel.ChooseScales()
		panel.Y.Log = panel.Y.Log && panel.X.Log // The diagonal is straight only on equal scales.
		panel.X.Log = panel.Y.Log
		t.addPanel(panel)
	}
}

// testDistribution evaluates the check that y has the stated distribution in the last of groups, whose fit is lastFit.
func (c Cases) testDistribution(
	groups []*summary.Group, y Quantity, distribution func(*summary.Group) Distribution, lastFit distributionFit,
	criteria criteria,
) checkResult {
	sampleSize := len(lastFit.sorted)
	warningDistance := lastFit.computeCriticalDistance(criteria.warning)
	f := checkResult{
		verdict: Inconclusive,
		reason:  c.checkSampleSize(groups[len(groups)-1], sampleSize),
		cells:   []string{strconv.Itoa(sampleSize), formatNumber(lastFit.distance), formatNumber(warningDistance)},
		sentence: fmt.Sprintf("The Kolmogorov distance of %s from the stated distribution is %s, and chance allows up to %s",
			humanize.FormatCount(sampleSize, "replicate"), formatNumber(lastFit.distance), formatNumber(warningDistance)),
		violationScore: lastFit.distance,
	}
	margin := 0.0
	if c.along != "" {
		margin = limitMargin
	}
	isWithinBand := lastFit.distance <= margin+warningDistance
	switch {
	case f.reason != "":
	case isWithinBand && sampleSize < minDistributionReplicates:
		f.reason = tooFewReplicatesReason
	case isWithinBand:
		f.verdict = Consistent
	case lastFit.distance <= margin+lastFit.computeCriticalDistance(criteria.rejection):
		f.reason = possibleViolationReason
	case c.along != "" && !c.hasDistancePlateaued(groups, y, distribution, lastFit):
		f.reason = "the limit may not have been reached yet"
	default:
		f.verdict = Contradicted
	}
	return f
}

// hasDistancePlateaued reports whether the distance of lastFit is at least minPlateauRatio times the distance in the
// last group whose key c.along is smaller by a factor of at least minSpan. Above saturatedDistance it compares the
// offsets of the medians instead. It returns false if there is no such group.
func (c Cases) hasDistancePlateaued(
	groups []*summary.Group, y Quantity, distribution func(*summary.Group) Distribution, lastFit distributionFit,
) bool {
	maxX, _ := groups[len(groups)-1].GetValue(c.along).ParseFloat()
	for _, g := range slices.Backward(groups) {
		if x, _ := g.GetValue(c.along).ParseFloat(); x*minSpan <= maxX {
			earlierFit := fitDistribution(y(g), distribution(g))
			if lastFit.distance > saturatedDistance {
				return lastFit.computeMedianOffset() >= minPlateauRatio*earlierFit.computeMedianOffset()
			}
			return lastFit.distance >= minPlateauRatio*earlierFit.distance
		}
	}
	return false
}
