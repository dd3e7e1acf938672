package graphfile

import (
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/eigenlab/eigenlab/internal/textfile"
)

// noColumn is the index of a column that is absent or has not been chosen.
const noColumn = -1

// minUnixTime is the smallest magnitude of a number that is taken as a Unix time. It corresponds to dates before
// November 1966 or after March 1973.
const minUnixTime = 1e8

// edgeColumns contains the column indices of an edge list. All except source and target may be noColumn.
type edgeColumns struct {
	source, target, time, weight int
	// alternative is a third column that may contain nodes. It is set only if source and target were chosen because
	// they are the first two candidates.
	alternative int
	// isWeightUncertain is true if nothing says that weight is one, so that a 0 in it is ambiguous.
	isWeightUncertain bool
	marksRemovals     bool // in a dynamic network of KONECT, the weight −1 removes a link
}

// checkDistinct returns an error if two of source, target and time are the same column.
func (c edgeColumns) checkDistinct(file *textfile.File) error {
	if c.source == c.target || c.time == c.source || c.time == c.target {
		return file.Errorf(0, "--source, --target and --time must be different columns")
	}
	return nil
}

// columnChooser infers the meaning of columns from the header and the sample.
type columnChooser struct {
	*textfile.DelimitedReader
	nodeColumnCount int // 2 in an edge list, 1 in an events file
}

// chooseColumns returns the columns of an edge list. In order of precedence, it uses the options, known column names,
// KONECT's layout, and the values in the sample.
func (b *graphBuilder) chooseColumns(reader *textfile.DelimitedReader) (columns edgeColumns, err error) {
	c := columnChooser{DelimitedReader: reader, nodeColumnCount: 2}
	options := b.options
	columns.alternative = noColumn
	if reader.ColumnCount < 2 {
		return columns, reader.Errorf(reader.Sample[0].Line, "the rows have one field, but a link needs two nodes; "+
			"the supported separators are tabs, commas, semicolons, bars and spaces")
	}
	if columns.source, err = c.resolveColumnFlag("--source", options.Source); err != nil {
		return columns, err
	}
	if columns.target, err = c.resolveColumnFlag("--target", options.Target); err != nil {
		return columns, err
	}
	if isKONECT(reader) && reader.Header == nil && !options.hasColumnFlags() {
		columns = edgeColumns{source: 0, target: 1, time: noColumn, weight: noColumn, alternative: noColumn}
		if reader.ColumnCount > konectTimeColumn && options.Time != NoTime {
			columns.time = konectTimeColumn
		}
		if reader.ColumnCount > 2 && options.Weight == "" && !regexp.MustCompile(`(?i)\b(multi)?(signed|weighted)`).MatchString(reader.Comments[0].Text) {
			columns.weight, columns.marksRemovals = 2, true
		}
		return columns, nil
	}
	if options.Time != "" || options.usesTime() {
		columns.time, err = c.findTimeColumn("--time", options.Time, columns.source, columns.target)
	} else {
		// The times are not used. The column is detected only so that it is not chosen as an endpoint.
		columns.time, _ = c.findTimeColumn("", "", columns.source, columns.target)
	}
	if err != nil {
		return columns, err
	}
	if err := c.findEndpointColumns(&columns); err != nil {
		return columns, err
	}
	if err := columns.checkDistinct(reader.File); err != nil {
		return columns, err
	}
	if options.Source+options.Target == "" {
		if err := c.rejectOtherReadings(columns, options.Header); err != nil {
			return columns, err
		}
	}
	return columns, c.findWeightColumn(&columns, options.Weight)
}

// findWeightColumn sets columns.weight from name, the value of --weight, or else from the header. Otherwise the only further column of numbers
// or Booleans may be one.
func (c columnChooser) findWeightColumn(columns *edgeColumns, name string) (err error) {
	others := c.listOtherColumns(columns.source, columns.target, columns.time)
	columns.weight = getFirstColumn(c.listColumnsWithRole(textfile.Weight, columns.source, columns.target, columns.time))
	candidates := filterColumns(others, func(column int) bool {
		_, isBoolean := parseBoolean(getFirstValue(c.ListSampleValues(column)))
		role, isNamed := c.inferRole(column), c.Header == nil || c.Header[column] != ""
		return (c.Kinds[column] == textfile.Number || isBoolean) && isNamed && (role == textfile.NoRole || role == textfile.Attribute)
	})
	switch {
	case name == NoTime:
		columns.weight = noColumn
	case name != "":
		columns.weight, err = c.resolveColumnFlag("--weight", name)
	case columns.weight == noColumn && len(candidates) == 1:
		columns.weight, columns.isWeightUncertain = candidates[0], true
	}
	return err
}

func getFirstValue(values []string) string { return append(values, "")[0] }

// rejectOtherReadings returns an error if the file has another plausible interpretation than columns, which no flag has selected.
func (c columnChooser) rejectOtherReadings(columns edgeColumns, header textfile.HeaderMode) error {
	first := c.Sample[0]
	isSeparatedBySpaces := c.DescribeSeparator() == "spaces"
	isName := func(field string) bool { return textfile.ClassifyField(field) == textfile.Text && field[0] != '{' }
	switch {
	case c.Header != nil:
		isRespondent := columns.source == 1 && (c.inferRole(0) == textfile.Actor || slices.Contains([]string{"id", "name"}, textfile.FoldName(c.Header[0])))
		if isRespondent && strings.HasSuffix(c.Header[1], "1") {
			return c.newAmbiguityError("whether each row is a link, or a node followed by its neighbours", "--source 2 --target 3, or --format adjacency-list --header")
		}
	case header == textfile.HeaderAuto && c.DescribeSeparator() == "commas" && first.Fields[0] == "0" && textfile.IsIndexSequence(first.Fields):
		return c.NewAmbiguousHeaderError("may be the numbers that pandas gives to columns")
	case columns.source == 0 && slices.ContainsFunc(first.Fields[:min(2, len(first.Fields))], func(name string) bool { return strings.Count(name, "(") != strings.Count(name, ")") }):
		return c.Errorf(first.Line, "the names in %s contain the separator; save the graph as GraphML, or with tabs between the names; if they are quoted, pass --separator space", textfile.QuoteList(first.Fields))
	case isSeparatedBySpaces && columns.source == 0:
		for _, row := range c.Sample {
			if len(row.Fields) > 2 && isName(row.Fields[0]) && isName(row.Fields[2]) {
				return c.Errorf(row.Line, "cannot determine whether the names in %s contain spaces; if so, separate them with tabs or commas; "+
					"otherwise pass --source 1 --target 2, or --format adjacency-list", textfile.QuoteList(row.Fields))
			}
		}
	}
	return nil
}

// newAmbiguityError returns the error "cannot determine <question>; pass <flags>", with the header or the first row.
func (c columnChooser) newAmbiguityError(question, flags string) error {
	fields := c.Header
	rowLabel := "header"
	if fields == nil {
		fields = c.Sample[0].Fields
		rowLabel = "first row"
	}
	return c.Errorf(0, "cannot determine %s; pass %s (the %s has %s)",
		question, flags, rowLabel, textfile.QuoteList(fields))
}

// resolveColumnFlag returns the index of the column that name, the value of flag, specifies, or noColumn if name is
// empty.
func (c columnChooser) resolveColumnFlag(flag, name string) (int, error) {
	if name == "" {
		return noColumn, nil
	}
	column, err := textfile.FindColumn(c.Header, c.ColumnCount, name)
	if err != nil {
		return noColumn, c.Errorf(0, "%s: %w", flag, err)
	}
	return column, nil
}

// listOtherColumns returns the columns that are not in excluded, and that have a value in the sample or a known name.
func (c columnChooser) listOtherColumns(excluded ...int) []int {
	var columns []int
	for column, kind := range c.Kinds {
		if !slices.Contains(excluded, column) && (kind != textfile.Missing || c.inferRole(column) != textfile.NoRole) {
			columns = append(columns, column)
		}
	}
	return columns
}

// inferRole returns the role that the header gives to column, or NoRole if there is no header.
func (c columnChooser) inferRole(column int) textfile.Role {
	if c.Header == nil {
		return textfile.NoRole
	}
	name := c.Header[column]
	role := textfile.InferRole(name)
	stem := strings.TrimRight(name, "12")
	if role != textfile.NoRole && stem != name && slices.Contains(c.Header, stem+"3") {
		return textfile.NoRole // In R's default names V1, V2, V3, …, the suffixes 1 and 2 do not denote endpoints.
	}
	return role
}

// listColumnsWithRole returns the columns that have role and are not in excluded.
func (c columnChooser) listColumnsWithRole(role textfile.Role, excluded ...int) []int {
	return filterColumns(c.listOtherColumns(excluded...), func(column int) bool { return c.inferRole(column) == role })
}

// filterColumns returns a new slice of the columns that satisfy predicate.
func filterColumns(columns []int, predicate func(column int) bool) []int {
	return slices.DeleteFunc(slices.Clone(columns), func(column int) bool { return !predicate(column) })
}

// getFirstColumn returns columns[0], or noColumn if columns is empty.
func getFirstColumn(columns []int) int {
	if len(columns) == 0 {
		return noColumn
	}
	return columns[0]
}

// findTimeColumn returns the column that name, the value of flag, specifies. If name is empty, it searches the columns
// that are not in excluded for a known name of a time, then for dates, then for times of day, then for Unix times. It
// returns noColumn if there is no match, and an error if there are several.
func (c columnChooser) findTimeColumn(flag, name string, excluded ...int) (int, error) {
	if name == NoTime {
		return noColumn, nil
	} else if name != "" {
		return c.resolveColumnFlag(flag, name)
	}
	unnamed := c.listColumnsWithRole(textfile.NoRole, excluded...)
	matches := c.listColumnsWithRole(textfile.Time, excluded...)
	if c.isDateAndTimeOfDay(matches) {
		matches = filterColumns(matches, c.newKindPredicate(textfile.Date)) // TimeParser also reads the time of day.
	}
	if len(matches) == 0 {
		matches = filterColumns(unnamed, c.newKindPredicate(textfile.Date))
	}
	if len(matches) == 0 {
		matches = filterColumns(unnamed, c.newKindPredicate(textfile.TimeOfDay))
	}
	if len(matches) == 0 {
		matches = c.filterUnixTimeColumns(unnamed)
	}
	if len(matches) > 1 {
		question := "whether " + c.DescribeColumn(matches[0]) + " or " + c.DescribeColumn(matches[1]) + " is the time"
		return noColumn, c.newAmbiguityError(question, flag)
	}
	return getFirstColumn(matches), nil
}

// isDateAndTimeOfDay reports whether columns consists of a column of dates and an adjacent column of times of day.
func (c columnChooser) isDateAndTimeOfDay(columns []int) bool {
	return len(columns) == 2 && columns[1] == columns[0]+1 &&
		slices.ContainsFunc(columns, c.newKindPredicate(textfile.TimeOfDay)) &&
		slices.ContainsFunc(columns, c.newKindPredicate(textfile.Date))
}

// newKindPredicate returns a function that reports whether a column has kind.
func (c columnChooser) newKindPredicate(kind textfile.Kind) func(column int) bool {
	return func(column int) bool { return c.Kinds[column] == kind }
}

// filterUnixTimeColumns returns the columns in which more than half of the sample's numbers have a magnitude of at
// least minUnixTime. Long node IDs pass the same test, so it omits the first nodeColumnCount columns if too few other
// columns remain for the nodes, or if columns 0 and 1 both match.
func (c columnChooser) filterUnixTimeColumns(columns []int) []int {
	matches := filterColumns(columns, func(column int) bool {
		numbers := c.ParseSampleNumbers(column)
		largeCount := 0
		for _, x := range numbers {
			if math.Abs(x) >= minUnixTime {
				largeCount++
			}
		}
		return 2*largeCount > len(numbers)
	})
	leavesTooFewColumns := c.ColumnCount-len(matches) < c.nodeColumnCount
	firstTwoMatch := len(matches) >= 2 && matches[0] == 0 && matches[1] == 1
	if leavesTooFewColumns || firstTwoMatch {
		return filterColumns(matches, func(column int) bool { return column >= c.nodeColumnCount })
	}
	return matches
}

// konectTimeColumn is the index of the time in KONECT's layout: source, target, weight, time.
const konectTimeColumn = 3

// parseKONECTFormat returns the format in the first comment of a KONECT file ("sym", "asym" or "bip"), or "" for any
// other file.
func parseKONECTFormat(reader *textfile.DelimitedReader) string {
	if len(reader.Comments) > 0 && reader.Comments[0].Text[0] == '%' {
		words := strings.Fields(strings.ToLower(reader.Comments[0].Text[1:]))
		if len(words) > 0 && slices.Contains([]string{"sym", "asym", "bip"}, words[0]) {
			return words[0]
		}
	}
	return ""
}

func isKONECT(reader *textfile.DelimitedReader) bool { return parseKONECTFormat(reader) != "" }
