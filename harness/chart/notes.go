package chart

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/eigenlab/eigenlab/internal/humanize"
)

// errorBarDescriptions maps each kind of error bar to its description in a figure's notes.
var errorBarDescriptions = map[string]string{
	"ci": "95% confidence intervals",
	"se": "one standard error",
	"sd": "one standard deviation",
}

// describeAveraging returns notes on the number of replicates in each mean, the kinds of error bar, and the number of
// failed replicates.
func (b *builder) describeAveraging() []string {
	minCount, maxCount := math.MaxInt, 0
	var failedCount, totalCount int
	for g, isAveraged := range b.isAveraged {
		if isAveraged {
			minCount = min(minCount, len(g.Replicates))
			maxCount = max(maxCount, len(g.Replicates))
			failedCount += len(g.Failures)
			totalCount += len(g.Replicates)
		}
	}
	var notes []string
	if maxCount > 1 {
		subject := map[bool]string{false: "Means of ", true: "Estimates from "}[b.hasStatistic]
		text := subject + humanize.FormatCount(maxCount, "replicate")
		if minCount < maxCount {
			text = fmt.Sprintf("%s%d to %d replicates", subject, minCount, maxCount)
		}
		var descriptions []string
		for _, kind := range b.errorBarKinds {
			descriptions = append(descriptions, errorBarDescriptions[kind])
		}
		if descriptions != nil {
			text += ", with " + strings.Join(descriptions, " or ")
		}
		notes = append(notes, text+".")
	}
	return append(notes, describeFailures(failedCount, totalCount)...)
}

// describeFailures returns a note that reports failedCount failures in totalCount replicates, or nil if failedCount is
// 0.
func describeFailures(failedCount, totalCount int) []string {
	if failedCount == 0 {
		return nil
	}
	return []string{fmt.Sprintf("Failed and left out: %d of %d replicates.", failedCount, totalCount)}
}

// noteHiddenSeries adds a note for each measured series of panel that is drawn on top of an earlier one.
func (b *builder) noteHiddenSeries(panel Panel) {
	const tolerance = 2e-3 // relative; less than the width of a line on any automatic axis
	measured := slices.DeleteFunc(slices.Clone(panel.Series), func(s Series) bool {
		return s.Guide || s.Label == "" || panel.X.Categories != nil || !slices.ContainsFunc(s.Y, func(y float64) bool { return !math.IsNaN(y) })
	})
	low, high := math.Inf(1), math.Inf(-1)
	for _, s := range measured {
		for _, y := range s.Y {
			if !math.IsNaN(y) {
				low, high = min(low, y), max(high, y)
			}
		}
	}
	isClose := func(a, b float64) bool {
		return math.IsNaN(a) && math.IsNaN(b) || math.Abs(a-b) <= tolerance*min(high-low, max(math.Abs(a), math.Abs(b)))
	}
	for i, s := range measured {
		j := slices.IndexFunc(measured[:i], func(other Series) bool { return slices.Equal(s.X, other.X) && slices.EqualFunc(s.Y, other.Y, isClose) })
		if j >= 0 && measured[j].Label != s.Label {
			b.addNote("Where only one of %s and %s is visible, they coincide.", measured[j].Label, s.Label)
		}
	}
}
