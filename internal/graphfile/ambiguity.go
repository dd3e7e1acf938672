package graphfile

import (
	"fmt"
	"slices"
	"strings"

	"github.com/eigenlab/eigenlab/internal/textfile"
)

// Thresholds of the checks for ambiguous columns.
const (
	// A numeric time column before the target column is suspect if the file has at least minLinksForOverlapCheck links,
	// and the Jaccard index of sources and targets is below minEndpointJaccard.
	minLinksForOverlapCheck = 20
	minEndpointJaccard      = 0.1

	// The alternative column is a plausible endpoint if it has at least minCommonValues values in common with the
	// sources or the targets, and a Jaccard index with them of at least minAlternativeJaccard and of at least
	// minRelativeJaccard times that of sources and targets.
	minCommonValues       = 3
	minAlternativeJaccard = 0.3
	minRelativeJaccard    = 0.9

	// Ratings and counts are assumed to have at most maxRatingLevels distinct values, and a minimum of at most
	// maxSmallestCount.
	maxRatingLevels  = 20
	maxSmallestCount = 1000
)

// rejectAmbiguousColumns returns an error if the inferred columns or the absence of a header are not plausible. It runs
// after the entire edge list has been read, because the sample of a sorted file contains few of its nodes.
// alternativeValues contains the values of columns.alternative.
func (b *graphBuilder) rejectAmbiguousColumns(
	reader *textfile.DelimitedReader, columns edgeColumns, alternativeValues *nodeTable,
) error {
	c := columnChooser{DelimitedReader: reader}
	if columns.alternative != noColumn && b.countOverlaps(alternativeValues).isAlternativePlausible() {
		return c.newEndpointError()
	}
	if b.isTimeColumnSuspect(c, columns) {
		_, index := b.countOverlaps(alternativeValues).computeJaccardIndex(inSource | inTarget)
		if index < minEndpointJaccard {
			return c.newEndpointError()
		}
	}
	if b.isFirstRowLikelyHeader(reader) {
		return reader.NewAmbiguousHeaderError("has names that appear nowhere else")
	}
	isTimeResolved := columns.time != noColumn || b.options.Time != "" || isKONECT(reader)
	if isTimeResolved || !b.options.usesTime() || b.options.AnyOrder {
		return nil
	}
	for _, column := range c.listColumnsWithRole(textfile.NoRole, columns.source, columns.target) {
		if c.isPossibleTimeColumn(column) {
			return c.newAmbiguityError("whether "+c.DescribeColumn(column)+" is a time, which would order the nodes",
				fmt.Sprintf("--time %d or --time %s", column+1, NoTime))
		}
	}
	return nil
}

// isTimeColumnSuspect reports whether the time column was inferred only from large numbers that precede the target
// column. Those numbers may be long node IDs, in which case the inferred target column is a weight.
func (b *graphBuilder) isTimeColumnSuspect(c columnChooser, columns edgeColumns) bool {
	if c.Header != nil || b.options.hasColumnFlags() || b.links.count < minLinksForOverlapCheck {
		return false
	}
	precedesTarget := columns.time != noColumn && columns.time < columns.target
	return precedesTarget && c.Kinds[columns.time] == textfile.Number && !c.isSocioPatternsTime(columns.time)
}

// The bits of a mask of the columns in which a value occurs.
const (
	inSource = 1 << iota
	inTarget
	inAlternative
)

// overlapCounts contains, at the index of each column mask, the number of distinct values that occur in exactly those
// columns.
type overlapCounts [8]int

// computeJaccardIndex returns |A ∩ B| and the Jaccard index |A ∩ B| / |A ∪ B|, where A and B are the sets of values of
// the two columns in pairMask.
func (o overlapCounts) computeJaccardIndex(pairMask int) (intersectionSize int, index float64) {
	unionSize := 0
	for mask, count := range o {
		if mask&pairMask == pairMask {
			intersectionSize += count
		}
		if mask&pairMask != 0 {
			unionSize += count
		}
	}
	return intersectionSize, float64(intersectionSize) / float64(unionSize)
}

// isAlternativePlausible reports whether the alternative column overlaps the sources or the targets about as much as
// those overlap each other.
func (o overlapCounts) isAlternativePlausible() bool {
	_, endpointIndex := o.computeJaccardIndex(inSource | inTarget)
	return slices.ContainsFunc([]int{inSource | inAlternative, inTarget | inAlternative}, func(pairMask int) bool {
		commonCount, index := o.computeJaccardIndex(pairMask)
		return commonCount >= minCommonValues && index >= max(minAlternativeJaccard, minRelativeJaccard*endpointIndex)
	})
}

// countOverlaps counts the distinct values by whether they occur as a source, as a target and in alternativeValues.
func (b *graphBuilder) countOverlaps(alternativeValues *nodeTable) (counts overlapCounts) {
	columnMasks := make([]uint8, b.nodes.countNodes())
	for i := range b.links.count {
		link := b.links.getLink(i)
		columnMasks[link[0]] |= inSource
		columnMasks[link[1]] |= inTarget
	}
	for value := range int32(alternativeValues.countNodes()) {
		if name := alternativeValues.formatName(value); b.nodes.hasName(name) {
			columnMasks[b.nodes.internName(name)] |= inAlternative
		} else {
			counts[inAlternative]++
		}
	}
	for _, mask := range columnMasks {
		counts[mask]++
	}
	return counts
}

// isFirstRowLikelyHeader reports whether the first row was read as an isolated link, one whose two nodes occur in no
// other row, in a graph where such links are rare. That row is more likely a header with unknown column names.
func (b *graphBuilder) isFirstRowLikelyHeader(reader *textfile.DelimitedReader) bool {
	const minLinksPerIsolatedLink = 10 // Isolated links are rare if fewer than one in this many links is isolated.
	if reader.Header != nil || b.options.Header != textfile.HeaderAuto {
		return false
	}
	if b.links.count < minLinksPerIsolatedLink || len(b.nodes.names) < 2 {
		return false
	}
	occurrences := make([]uint8, b.nodes.countNodes()) // the number of occurrences of each node, saturating at 2
	for i := range b.links.count {
		for _, node := range b.links.getLink(i) {
			occurrences[node] = min(occurrences[node]+1, 2)
		}
	}
	isolatedLinkCount := 0
	for i := range b.links.count {
		if link := b.links.getLink(i); occurrences[link[0]] == 1 && occurrences[link[1]] == 1 {
			isolatedLinkCount++
		} else if i == 0 {
			return false
		}
	}
	return minLinksPerIsolatedLink*(isolatedLinkCount-1) < b.links.count
}

// isPossibleTimeColumn reports whether a numeric column may contain times: its values are sorted, or its name contains
// a word for a time, or it has no name and its values are too diverse or too large for ratings or counts. A column
// whose values are all at most 1 is taken as weights.
func (c columnChooser) isPossibleTimeColumn(column int) bool {
	numbers := c.ParseSampleNumbers(column)
	hasEmptyName := c.Header != nil && c.Header[column] == ""
	if len(numbers) == 0 || slices.Max(numbers) <= 1 || hasEmptyName {
		return false
	}
	distinctCount := len(slices.Compact(slices.Sorted(slices.Values(numbers))))
	hasManyLevels := distinctCount > maxRatingLevels
	if c.Header != nil {
		name := textfile.FoldName(c.Header[column])
		timeWords := []string{"time", "date", "stamp", "second", "week", "month", "year", "step"}
		hasTimeName := slices.ContainsFunc(timeWords, func(word string) bool { return strings.Contains(name, word) })
		return hasManyLevels && slices.IsSorted(numbers) || hasTimeName
	}
	minimum := slices.Min(numbers)
	isIncreasing := distinctCount > 2 && slices.IsSorted(numbers)
	hasManyLevelsAboveOne := hasManyLevels && minimum > 1
	isMostlyDistinct := hasManyLevels && 2*distinctCount > len(numbers)
	return isIncreasing || hasManyLevelsAboveOne || isMostlyDistinct || minimum > maxSmallestCount
}
