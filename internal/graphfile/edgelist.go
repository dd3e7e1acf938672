package graphfile

import (
	"fmt"
	"slices"
	"strings"

	"github.com/eigenlab/eigenlab/internal/humanize"
	"github.com/eigenlab/eigenlab/internal/textfile"
)

// The alternative column cannot be an endpoint once it has more than maxAlternativeRatio·(node count) +
// alternativeMargin distinct values, so no further values are collected.
const (
	maxAlternativeRatio = 4
	alternativeMargin   = 1 << 15
)

// addDeclaredNodes creates the nodes that a comment "# nodes: FIRST..LAST" declares, and reports whether there is such
// a comment. `eigenlab simulate` writes it.
func (b *graphBuilder) addDeclaredNodes(reader *textfile.DelimitedReader) (bool, error) {
	for _, comment := range reader.Comments {
		span, found := strings.CutPrefix(strings.ToLower(strings.Trim(comment.Text, "#%,;\t ")), "nodes:")
		from, to, _ := strings.Cut(span, "..")
		first, firstOK := textfile.ParseDigits(strings.TrimSpace(from))
		last, lastOK := textfile.ParseDigits(strings.TrimSpace(to))
		if !found || !firstOK || !lastOK || last < first {
			continue
		}
		if err := b.checkDeclaredNodeCount(comment.Line, last-first+1); err != nil {
			return false, err
		}
		b.nodes.addConsecutiveIDs(first, int(last-first)+1)
		return true, nil
	}
	return false, nil
}

// readEdgeList chooses the columns, and reads the links and, if the node order needs them, their times.
func (b *graphBuilder) readEdgeList(reader *textfile.DelimitedReader) error {
	columns, err := b.chooseColumns(reader)
	if err != nil {
		return err
	}
	b.format = fmt.Sprintf("an edge list, with the nodes in %s and %s",
		reader.DescribeColumn(columns.source), reader.DescribeColumn(columns.target))
	var times *textfile.TimeParser
	if columns.time != noColumn && b.options.usesTime() {
		b.timeColumnLabel = reader.DescribeColumn(columns.time)
		if times, err = reader.NewTimeParser(columns.time); err != nil {
			return err
		}
	}
	b.noteIgnoredColumns(reader, columns, times)
	var alternativeValues nodeTable
	if err := b.readEdgeRows(reader, columns, times, &alternativeValues); err != nil {
		return err
	}
	if times != nil {
		if b.times, err = times.GetTimes(); err != nil {
			return err
		}
	}
	return b.rejectAmbiguousColumns(reader, columns, &alternativeValues)
}

// readEdgeRows adds a link for each row whose weight is not 0. It passes each such row to times, unless times is nil,
// and collects the values of columns.alternative in alternativeValues.
func (b *graphBuilder) readEdgeRows(
	reader *textfile.DelimitedReader, columns edgeColumns, times *textfile.TimeParser, alternativeValues *nodeTable,
) error {
	isBipartite := parseKONECTFormat(reader) == "bip"
	zeroWeightCount := 0
	for row, err := range reader.IterateRows() {
		if err != nil && strings.Contains(err.Error(), "but the other rows have") {
			return fmt.Errorf("%w; --source and --target ignore the further fields, and --format adjacency-list reads them as neighbours", err)
		} else if err != nil {
			return err
		}
		if reader.Header != nil && row.Fields[0] == reader.Header[0] && slices.Equal(row.Fields, reader.Header) {
			continue // The header is repeated in concatenated files.
		}
		if isBipartite {
			row.Fields[columns.source] = "left " + row.Fields[columns.source]
			row.Fields[columns.target] = "right " + row.Fields[columns.target]
		}
		from, err := b.parseNodeField(reader, row, columns.source)
		if err != nil {
			return err
		}
		to, err := b.parseNodeField(reader, row, columns.target)
		if err != nil {
			return err
		}
		if from == excludedIndex || to == excludedIndex {
			continue
		}
		if columns.weight != noColumn {
			switch weight := row.Fields[columns.weight]; {
			case columns.marksRemovals && weight == "-1":
				return reader.Errorf(row.Line, "the weight -1 removes a link in KONECT's format; delete such links, or pass --weight none to read every row as a link")
			case columns.marksRemovals || !isZero(weight) && !strings.EqualFold(weight, "false"):
			case columns.isWeightUncertain:
				return reader.Errorf(row.Line, "the row %s has %s in %s; pass --weight %d if that marks a pair without a link, or --weight none if every row is a link",
					textfile.QuoteList(row.Fields), weight, reader.DescribeColumn(columns.weight), columns.weight+1)
			default:
				zeroWeightCount++
				continue
			}
		}
		b.links.addLink(from, to)
		if columns.alternative != noColumn &&
			alternativeValues.countNodes() <= maxAlternativeRatio*b.nodes.countNodes()+alternativeMargin {
			alternativeValues.internName(row.Fields[columns.alternative])
		}
		if times != nil {
			if err := times.ParseRow(row); err != nil {
				return fmt.Errorf("%w (--time %s ignores the column)", err, NoTime)
			}
		}
		if err := b.checkLimits(b.file, row.Line, b.links.count); err != nil {
			return err
		}
	}
	if isBipartite {
		b.addNote(`The graph is bipartite with separate IDs on each side, ` +
			`so its nodes are named "left 1", "right 1" and so on.`)
	}
	if zeroWeightCount > 0 {
		b.addNote("Created no link for %s with weight 0.", humanize.FormatCount(zeroWeightCount, "row"))
	}
	return nil
}

// isZero reports whether field is a number equal to 0.
func isZero(field string) bool {
	if field == "" || field[0] > '0' {
		return false
	}
	x, ok := textfile.ParseAnyNumber(field)
	return ok && x == 0
}

// parseNodeField returns the node that the current row names in column, and adds it if it is new. An empty name is an
// error. In a numeric column, so is a missing value such as NA or a summary label such as Total. A code that the
// options list gives excludedIndex.
func (b *graphBuilder) parseNodeField(reader *textfile.DelimitedReader, row *textfile.Block, column int) (int32, error) {
	name := row.Fields[column]
	if reader.File == b.file && b.options.IsMissingCode(name) {
		return excludedIndex, nil
	}
	if id, ok := parseIntegerName(name); ok {
		return b.nodes.internID(id), nil
	}
	if name == "NA" && b.options.Missing == "" && reader.File == b.file && row.HasBareNA() {
		return 0, reader.Errorf(row.Line, "%s has NA in the row %s; pass --missing NA if the row has no link, or --missing none if NA is a name",
			reader.DescribeColumn(column), textfile.QuoteList(row.Fields))
	}
	isInvalid := name == ""
	if !isInvalid && reader.Kinds[column] == textfile.Number && name[0]-'0' > 9 {
		isInvalid = textfile.IsMissing(name) || textfile.IsSummaryLabel(name)
	}
	if isInvalid {
		return 0, reader.Errorf(row.Line, "%s has no node name in the row %s; correct or delete the row",
			reader.DescribeColumn(column), textfile.QuoteList(row.Fields))
	}
	return b.nodes.internName(name), nil
}

// noteIgnoredColumns adds a note that lists the columns that are neither an endpoint nor read by times.
func (b *graphBuilder) noteIgnoredColumns(
	reader *textfile.DelimitedReader, columns edgeColumns, times *textfile.TimeParser,
) {
	const maxListedColumns = 8
	var ignored []string
	for _, column := range (columnChooser{DelimitedReader: reader}).listOtherColumns(columns.source, columns.target) {
		if times == nil || !times.UsesColumn(column) {
			ignored = append(ignored, reader.DescribeColumn(column))
		}
	}
	if len(ignored) > maxListedColumns {
		ignored = append(ignored[:maxListedColumns-1], humanize.FormatInteger(len(ignored)-maxListedColumns+1)+" more")
	}
	if ignored != nil {
		b.addNote("Ignored %s.", strings.Join(ignored, ", "))
	}
}
