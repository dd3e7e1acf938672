package graphfile

import (
	"slices"
	"strings"

	"github.com/eigenlab/eigenlab/internal/graph"
	"github.com/eigenlab/eigenlab/internal/humanize"
	"github.com/eigenlab/eigenlab/internal/textfile"
)

// maxEdgeListColumns is the number of columns in the widest common edge list without a header: source, target, weight
// and time.
const maxEdgeListColumns = 4

// minNumericHeaderColumns is the minimum number of columns in which a first row of numbers is taken as a header because
// of its values alone.
const minNumericHeaderColumns = 4

// isAdjacencyMatrix reports whether the file is an adjacency matrix rather than an edge list. The options take
// precedence over the sample.
func (b *graphBuilder) isAdjacencyMatrix(reader *textfile.DelimitedReader) bool {
	if b.options.Format != "" || b.options.hasColumnFlags() || isKONECT(reader) {
		return b.options.Format == Matrix
	}
	if isFirstRowNameInHeader(reader) {
		return true
	}
	rows := reader.Sample
	columnCount := reader.ColumnCount
	isWide := columnCount > maxEdgeListColumns+1
	isBinary := areEntriesBinary(rows[len(rows)/2:], 1)
	if isWide && isBinary {
		return true // readAdjacencyMatrix reports a row count that does not match.
	}
	hasNonNumericColumn := slices.ContainsFunc(reader.Kinds[1:], func(k textfile.Kind) bool { return k > textfile.Number })
	hasTooManyRows := len(rows) > columnCount+1
	hasTooFewRows := reader.IsSampleComplete && len(rows) < columnCount-1
	if columnCount < 2 || hasNonNumericColumn && !isBinary || hasTooManyRows || hasTooFewRows {
		return false
	}
	if !reader.IsSampleComplete {
		return isWide // The rows are so long that the sample has fewer rows than columns.
	}
	// The node IDs of an edge list are rarely all 0 or 1, or all 0 on the diagonal.
	n := min(len(rows), columnCount)
	body := rows[len(rows)-n:]
	isSymmetric, hasZeroDiagonal := inspectMatrix(body, columnCount-n)
	c := columnChooser{DelimitedReader: reader}
	hasEndpointNames := len(c.listColumnsWithRole(textfile.Source)) > 0 && len(c.listColumnsWithRole(textfile.Target)) > 0
	switch {
	case isWide:
		// A matrix with the column names a to j has the endpoint names i and j by coincidence.
		return !hasEndpointNames || isSymmetric || hasZeroDiagonal
	case hasEndpointNames || n < 2:
		return false
	case n == 2:
		return isSymmetric && hasZeroDiagonal || len(rows) == columnCount && areEntriesBinary(body, 0)
	}
	// Symmetry is not sufficient: the edge list with the rows "1 2 3", "2 3 4" and "3 4 5" is symmetric.
	return hasZeroDiagonal || areEntriesBinary(body, columnCount-n)
}

// isFirstRowNameInHeader reports whether the sample has the shape of a matrix with distinct row names, and the name of
// its first row is also a column name.
func isFirstRowNameInHeader(reader *textfile.DelimitedReader) bool {
	if reader.Header == nil || reader.ColumnCount <= 2 || len(reader.Sample) > reader.ColumnCount {
		return false
	}
	return textfile.AreDistinct(reader.ListSampleValues(0)) &&
		slices.Contains(reader.Header[1:], canonicalizeName(reader.Sample[0].Fields[0]))
}

// parseBoolean parses TRUE as 1 and FALSE as 0, ignoring letter case.
func parseBoolean(field string) (float64, bool) {
	if strings.EqualFold(field, "true") {
		return 1, true
	}
	return 0, strings.EqualFold(field, "false")
}

// areEntriesBinary reports whether every field after the first skippedColumns is 0, 1, a Boolean or missing.
func areEntriesBinary(rows []textfile.Row, skippedColumns int) bool {
	for _, row := range rows {
		for _, field := range row.Fields[min(skippedColumns, len(row.Fields)):] {
			x, isNumber := textfile.ParseAnyNumber(field)
			isZeroOrOne := isNumber && (x == 0 || x == 1)
			_, isBoolean := parseBoolean(field)
			if !isZeroOrOne && !isBoolean && !textfile.IsMissing(field) {
				return false
			}
		}
	}
	return true
}

// inspectMatrix reports whether the square matrix that rows contain after the first skippedColumns is symmetric, and
// whether its diagonal is 0. Both results are false if a row is too short.
func inspectMatrix(rows []textfile.Row, skippedColumns int) (isSymmetric, hasZeroDiagonal bool) {
	isSymmetric, hasZeroDiagonal = true, true
	for i, row := range rows {
		if len(row.Fields) < skippedColumns+len(rows) {
			return false, false
		}
		hasZeroDiagonal = hasZeroDiagonal && isZero(row.Fields[skippedColumns+i])
		for j, above := range rows[:i] {
			isSymmetric = isSymmetric && row.Fields[skippedColumns+j] == above.Fields[skippedColumns+i]
		}
	}
	return isSymmetric, hasZeroDiagonal
}

// readAdjacencyMatrix reads a dense matrix from text. Node names may be numbers, so only the final shape determines
// whether the first row and the first column contain names.
func (b *graphBuilder) readAdjacencyMatrix(reader *textfile.DelimitedReader) error {
	b.format = "an adjacency matrix"
	columnCount := reader.ColumnCount
	if err := b.checkShape(reader.Sample[0].Line, int64(columnCount-1), int64(columnCount-1), true); err != nil {
		return err
	}
	if err := reader.DetectDecimalSeparator(columnChooser{DelimitedReader: reader}.listOtherColumns(0)); err != nil {
		return err
	}
	b.allowDenseMatrixSize(columnCount)
	parser := denseMatrixParser{graphBuilder: b, reader: reader, columnNames: reader.Header}
	parser.mayHaveRowNames = textfile.AreDistinct(reader.ListSampleValues(0)[1:])
	for row, err := range reader.IterateRows() {
		if err != nil {
			return err
		}
		if err := parser.addRow(row); err != nil {
			return err
		}
	}
	return parser.finishMatrix()
}

// denseMatrixParser is the state of readAdjacencyMatrix. Until finishMatrix has run, each link is a pair of a row index
// and a column index of the file, and the first column has not been parsed.
type denseMatrixParser struct {
	entryCollector
	reader         *textfile.DelimitedReader
	columnNames    []string // nil if the file has no header
	firstColumn    []string // the first field of each row, which is a row name or an entry
	rowLines       []int    // the line number of each row
	emptyCellCount int

	mayHaveRowNames bool // the sample's first column has no duplicates below its first row
}

// addRow adds the entries of row, except for its first field. It stores a numeric header as columnNames instead.
func (p *denseMatrixParser) addRow(row *textfile.Block) error {
	columnCount := p.reader.ColumnCount
	mayBeHeader := p.columnNames == nil && p.rowLines == nil && p.options.Header == textfile.HeaderAuto
	if mayBeHeader && p.isNumericHeader(row.Fields) {
		p.columnNames = slices.Clone(row.Fields)
		return nil
	}
	if len(p.rowLines) == columnCount {
		return p.file.Errorf(row.Line, "an adjacency matrix must be square, but this one has more rows than its %s; "+
			"for an edge list, pass --format edges", humanize.FormatCount(columnCount, "column"))
	}
	p.firstColumn = append(p.firstColumn, strings.Clone(row.Fields[0]))
	p.rowLines = append(p.rowLines, row.Line)
	for column := 1; column < columnCount; column++ {
		if field := row.Fields[column]; field != "0" {
			if err := p.addField(len(p.rowLines)-1, column, field); err != nil {
				return err
			}
		}
	}
	return nil
}

// isNumericHeader reports whether fields, a first row of numbers, is a header of distinct node IDs. It is one if the
// file has one more row than columns, if fields is an index sequence in a file longer than the sample, or if the other
// rows are binary.
func (p *denseMatrixParser) isNumericHeader(fields []string) bool {
	r := p.reader
	if !textfile.AreDistinct(fields[1:]) {
		return false
	}
	if r.IsSampleComplete && len(r.Sample) == r.ColumnCount+1 {
		return true
	}
	if r.ColumnCount < minNumericHeaderColumns {
		return false
	}
	isIndexRow := textfile.IsIndexSequence(fields[1:]) && textfile.IsIndexSequence(fields[:2])
	return isIndexRow && !r.IsSampleComplete || areEntriesBinary(r.Sample[1:], 1)
}

// addField parses field as the entry at the indices row and column of the file. An empty field, or a missing value on
// the diagonal, counts as 0.
func (p *denseMatrixParser) addField(row, column int, field string) error {
	if p.options.IsMissingCode(field) {
		field = ""
	}
	value, ok := p.reader.Decimal.ParseNumber(field)
	if !ok {
		value, ok = parseBoolean(field)
	}
	if !ok {
		mayBeDiagonal := column == row || column == row+1 && p.mayHaveRowNames
		if field != "" && (!mayBeDiagonal || !textfile.IsMissing(field)) {
			return p.reader.NewNumberError(p.rowLines[row], column, field, "; pass --missing="+field+" if it marks a pair without a link")
		}
		p.emptyCellCount++
	}
	return p.addEntry(row, column, value)
}

// finishMatrix decides whether the first column contains row names or entries, checks that the matrix is square,
// creates the nodes, and replaces the column index of each link by its node.
func (p *denseMatrixParser) finishMatrix() error {
	n := len(p.rowLines)
	columnCount := p.reader.ColumnCount
	_, isBoolean := parseBoolean(p.reader.Sample[0].Fields[0])
	isTextColumn := p.reader.Kinds[0] == textfile.Text && !isBoolean
	hasRowNames := (n == columnCount-1 || isTextColumn) && textfile.AreDistinct(p.firstColumn)
	skippedColumns := 0
	if hasRowNames {
		skippedColumns = 1
	}
	if err := p.checkShape(0, int64(n), int64(columnCount-skippedColumns), true); err != nil {
		return err
	}
	if !hasRowNames {
		for row, field := range p.firstColumn {
			if err := p.addField(row, 0, field); err != nil {
				return err
			}
		}
	}
	columnNode, err := p.assignNodeNames(hasRowNames)
	if err != nil {
		return err
	}
	for _, chunk := range p.links.chunks {
		for i, link := range chunk {
			chunk[i] = graph.Edge{link[0], columnNode[int(link[1])-skippedColumns]}
		}
	}
	if p.emptyCellCount > 0 {
		p.addNote("Treated %s as 0.", humanize.FormatCount(p.emptyCellCount, "empty cell"))
	}
	return p.checkWeights()
}

// assignNodeNames creates node i for row i, and returns the node of each matrix column. Nodes are named after the rows,
// else after the columns, else from 1 to n. If both rows and columns have names, they are matched by name.
func (p *denseMatrixParser) assignNodeNames(hasRowNames bool) ([]int32, error) {
	n := len(p.rowLines)
	names := p.columnNames
	if hasRowNames {
		names = p.firstColumn
	}
	if names == nil {
		p.nodes.addConsecutiveIDs(1, n)
	}
	for i, name := range names {
		if name == "" || p.nodes.internName(name) != int32(i) {
			return nil, p.file.Errorf(0, "the name of node %d of the matrix, %s, is empty or a duplicate",
				i+1, textfile.QuoteText(name))
		}
	}
	columnNode := newIndexRange(n)
	if !hasRowNames || p.columnNames == nil {
		return columnNode, nil
	}
	if areSequentialNames(p.columnNames[1:]) && !p.nodes.hasName(p.columnNames[1]) {
		return columnNode, nil
	}
	used := newOrderedNodeSet(n)
	for i, name := range p.columnNames[1:] {
		// R converts the row name "New York" to the column name New.York, and 7 to X7.
		switch rowKey := textfile.FoldName(names[i]); {
		case p.nodes.hasName(name):
			columnNode[i] = p.nodes.internName(name)
		case textfile.FoldName(name) != rowKey && textfile.FoldName(name) != "x"+rowKey && !areSequentialNames(names):
			return nil, p.file.Errorf(0, "the column %s matches no row name; the rows and the columns of an adjacency "+
				"matrix must have the same nodes", textfile.QuoteText(name))
		}
		if used.isMember[columnNode[i]] {
			return nil, p.file.Errorf(0, "the matrix has two columns for the node %s", textfile.QuoteText(name))
		}
		used.addNode(columnNode[i])
	}
	return columnNode, nil
}

// areSequentialNames reports whether names is an index sequence with an optional prefix V, like R's default column
// names V1, V2, ….
func areSequentialNames(names []string) bool {
	numbers := make([]string, len(names))
	for i, name := range names {
		numbers[i] = strings.TrimPrefix(name, "V")
	}
	return textfile.IsIndexSequence(numbers)
}
