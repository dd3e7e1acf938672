package graphfile

import (
	"math"
	"slices"

	"github.com/eigenlab/eigenlab/internal/textfile"
)

const (
	// maxComparedColumns is the number of candidate columns whose values areFirstTwoEndpoints compares in pairs.
	maxComparedColumns = 12
	// socioPatternsInterval is the sampling interval of the SocioPatterns sensors, in seconds.
	socioPatternsInterval = 20
)

// newEndpointError returns the error for a file whose source and target columns cannot be inferred.
func (c columnChooser) newEndpointError() error {
	return c.newAmbiguityError("which two columns contain the nodes", "--source and --target")
}

// findEndpointColumns sets columns.source and columns.target where they are noColumn, from the column names or else
// from the sample. It may also set columns.alternative and columns.time.
func (c columnChooser) findEndpointColumns(columns *edgeColumns) error {
	for roleOffset, endpoint := range []*int{&columns.source, &columns.target} {
		if *endpoint != noColumn {
			continue
		}
		role := textfile.Source + textfile.Role(roleOffset)
		named := c.listColumnsWithRole(role, columns.source, columns.target, columns.time)
		if len(named) > 1 {
			return c.newEndpointError()
		}
		*endpoint = getFirstColumn(named)
	}
	if columns.source != noColumn && columns.target != noColumn {
		return nil
	}
	candidates := c.listEndpointCandidates(columns.source, columns.target, columns.time)
	switch {
	case columns.source != noColumn && len(candidates) == 1:
		columns.target = candidates[0]
	case columns.target != noColumn && len(candidates) == 1:
		columns.source = candidates[0]
	case columns.source != noColumn || columns.target != noColumn || len(candidates) < 2:
		return c.newEndpointError()
	case len(candidates) == 2:
		columns.source, columns.target = candidates[0], candidates[1]
	case c.areFirstTwoEndpoints(candidates):
		columns.source, columns.target = candidates[0], candidates[1]
		if c.Kinds[candidates[2]] == c.Kinds[candidates[1]] && !c.HasFractions(candidates[2]) {
			columns.alternative = candidates[2]
		}
	case columns.time == noColumn && c.isSocioPatternsTime(candidates[0]):
		return c.newAmbiguityError("whether the first column contains nodes, or times as in SocioPatterns", "--source 1 --target 2, or --time 1 --source 2 --target 3")
	default:
		return c.newEndpointError()
	}
	return nil
}

// listEndpointCandidates returns the columns, apart from excluded, that may contain nodes. It omits times of day and
// columns whose name has another role. While at least two candidates remain, it also omits dates, columns with an empty
// name, and row labels.
func (c columnChooser) listEndpointCandidates(excluded ...int) []int {
	candidates := filterColumns(c.listOtherColumns(excluded...), func(column int) bool {
		role := c.inferRole(column)
		mayNameNodes := role == textfile.NoRole || role == textfile.Actor || role == textfile.Label
		return mayNameNodes && c.Kinds[column] != textfile.TimeOfDay
	})
	for _, isUnlikelyEndpoint := range []func(column int) bool{
		c.newKindPredicate(textfile.Date),
		func(column int) bool { return c.Header != nil && c.Header[column] == "" },
		func(column int) bool { return c.inferRole(column) == textfile.Label },
	} {
		if rest := slices.DeleteFunc(slices.Clone(candidates), isUnlikelyEndpoint); len(rest) >= 2 {
			candidates = rest
		}
	}
	return candidates
}

// areFirstTwoEndpoints reports whether the first two of columns are plausible as source and target, and no pair of
// columns after the first is clearly more plausible. Sources and targets come from one set of names, so they have
// values in common.
func (c columnChooser) areFirstTwoEndpoints(columns []int) bool {
	columns = columns[:min(len(columns), maxComparedColumns)]
	sets := make([]map[string]bool, len(columns))
	for i, column := range columns {
		sets[i] = map[string]bool{}
		for _, value := range c.ListSampleValues(column) {
			sets[i][value] = true
		}
	}
	exceedsEdgeListShape := len(columns) > maxEdgeListColumns && len(c.Sample) > maxEdgeListColumns
	if exceedsEdgeListShape && len(sets[0]) <= 2 && len(sets[1]) <= 2 {
		return false // Columns with at most two distinct values are more likely those of a binary matrix.
	}
	firstPairCommonCount := countCommonValues(sets[0], sets[1])
	areUnrelated := firstPairCommonCount == 0 && c.Kinds[columns[0]] != c.Kinds[columns[1]]
	if c.HasFractions(columns[0]) || c.HasFractions(columns[1]) || areUnrelated {
		return false
	}
	for i := 1; i < len(sets); i++ {
		for j := i + 1; j < len(sets); j++ {
			if isBetterEndpointPair(sets[i], sets[j], firstPairCommonCount) {
				return false
			}
		}
	}
	return !c.isSocioPatternsTime(columns[0])
}

// isBetterEndpointPair reports whether two columns with the value sets a and b are clearly more plausible endpoints
// than the first two columns, which have firstPairCommonCount values in common. Small integer weights overlap node IDs
// by chance, so a and b must also have similar sizes.
func isBetterEndpointPair(a, b map[string]bool, firstPairCommonCount int) bool {
	smallerSize, largerSize := min(len(a), len(b)), max(len(a), len(b))
	commonCount := countCommonValues(a, b)
	haveSimilarSizes := 3*smallerSize >= 2*largerSize
	overlapByHalf := 2*commonCount >= largerSize
	return haveSimilarSizes && overlapByHalf && commonCount >= minCommonValues && commonCount > 2*firstPairCommonCount
}

// countCommonValues returns the size of the intersection of the sets a and b.
func countCommonValues(a, b map[string]bool) int {
	count := 0
	for value := range a {
		if b[value] {
			count++
		}
	}
	return count
}

// isSocioPatternsTime reports whether column contains the times of a SocioPatterns file, which precede the node IDs.
// The times increase by multiples of socioPatternsInterval, and the IDs in the next column do not differ by such
// multiples.
func (c columnChooser) isSocioPatternsTime(column int) bool {
	areAligned := func(numbers []float64) bool {
		return !slices.ContainsFunc(numbers, func(x float64) bool {
			return math.Mod(x-numbers[0], socioPatternsInterval) != 0
		})
	}
	numbers := c.ParseSampleNumbers(column)
	isIncreasing := len(numbers) > 2 && numbers[0] < numbers[len(numbers)-1] && slices.IsSorted(numbers)
	if !isIncreasing || !areAligned(numbers) || column+1 >= c.ColumnCount {
		return false
	}
	return c.Kinds[column+1] != textfile.Number || !areAligned(c.ParseSampleNumbers(column+1))
}
