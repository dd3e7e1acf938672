package textfile

import (
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/eigenlab/eigenlab/internal/humanize"
)

// The layout is detected from a sample of at most maxSampleRows rows. The sample ends earlier once it has minSampleRows
// rows and exceeds maxSampleBytes.
const (
	maxSampleRows  = 2000
	maxSampleBytes = chunkBytes
	minSampleRows  = 6
)

// maxLeadingComments limits the number of comment lines above the first row, which are stored in memory.
const maxLeadingComments = 100_000

// markupPrefixBytes is the length of the text that is matched against the patterns of markup formats.
const markupPrefixBytes = 200

// ErrNoRows is wrapped by the error for a file without data rows.
var ErrNoRows = errors.New("the file has no rows")

// Row is a row of the sample.
type Row struct {
	Fields []string
	Line   int
	text   string // the pending text from the start of this row
}

// Comment is a line above the data that starts with # or %.
type Comment struct {
	Text string
	Line int
}

// DelimitedReader reads the rows of a delimited text file.
type DelimitedReader struct {
	*File
	Comments         []Comment // the comments above the first row
	Header           []string  // the column names; nil if the file has no header
	ColumnCount      int
	Kinds            []Kind // the kind of each column
	Decimal          DecimalSeparator
	Sample           []Row    // the first data rows, as they were split; some may not have ColumnCount fields
	IsSampleComplete bool     // Sample contains every data row of the file
	Notes            []string // messages about the lines that were skipped

	layout  Layout
	chunks  <-chan chunk
	pending recordSplitter // the text that has been received from chunks, but not returned in a block

	// consumedSourceBytes is the number of bytes of the source file that the received chunks came from. It is 0 if
	// their compression ratio is too high to predict the size of the remaining content.
	consumedSourceBytes int64
}

// ReadLeadingComments reads the comments at the start of the text, and Excel's "sep=" directive. Call
// [DelimitedReader.DetectLayout] or [DelimitedReader.ReadFixedHeader] on the result before reading rows.
func (f *File) ReadLeadingComments(layout Layout) (*DelimitedReader, error) {
	r := &DelimitedReader{File: f, layout: layout, chunks: f.prefetchChunks(), Decimal: layout.Decimal}
	r.pending.separator = separatorsByName[layout.Separator]
	for ; ; r.pending.skipLine() {
		if r.pending.text == "" {
			hasMore, err := r.appendChunk()
			if err != nil {
				return nil, err
			}
			if !hasMore {
				return r, nil
			}
		}
		switch line := strings.TrimSpace(r.pending.peekLine()); {
		case r.pending.line <= layout.SkippedLineCount && !isSeparatorDirective(line):
		case r.shouldSkipAsComment(line):
			if len(r.Comments) == maxLeadingComments {
				return nil, f.Errorf(r.pending.line, "the file starts with more than the limit of %s",
					humanize.FormatCount(maxLeadingComments, "comment"))
			}
			r.Comments = append(r.Comments, Comment{Text: line, Line: r.pending.line})
		case isSeparatorDirective(line):
			r.pending.separator = line[len(separatorDirective)]
			layout.SkippedLineCount++
		case line != "" && !strings.EqualFold(line, separatorDirective):
			return r, nil
		}
	}
}

// separatorDirective starts the line with which a CSV file declares its separator to Excel.
const separatorDirective = "sep="

// isSeparatorDirective reports whether line is "sep=" followed by a comma, a semicolon or a bar.
func isSeparatorDirective(line string) bool {
	const n = len(separatorDirective)
	return len(line) == n+1 && strings.EqualFold(line[:n], separatorDirective) && strings.ContainsAny(line[n:], ",;|")
}

// ReadFixedHeader consumes and returns the next line, which is a format-specific header such as the size line of Matrix
// Market. It configures the reader for rows of columnCount numbers, with the separator of that line.
func (r *DelimitedReader) ReadFixedHeader(columnCount int) (Row, error) {
	if r.pending.text == "" {
		return Row{}, r.Errorf(0, "the file ends after its comments")
	}
	r.ColumnCount = columnCount
	r.Kinds = slices.Repeat([]Kind{Number}, columnCount)
	r.pending.separator = whitespaceSeparator
	if index := strings.IndexAny(r.pending.peekLine(), ",;|"); index >= 0 {
		r.pending.separator = r.pending.text[index]
	}
	header := Row{Fields: r.splitFields(r.pending.peekLine()), Line: r.pending.line}
	r.pending.skipLine()
	return header, nil
}

// DetectLayout reads the sample, and detects the separator, the header and the kinds of the columns. If isNameList is
// set and the file has no separator, each line is one field, including its spaces.
func (r *DelimitedReader) DetectLayout(isNameList bool) error {
	if err := r.rejectMarkup(); err != nil {
		return err
	}
	for !r.IsSampleComplete && r.needsMoreSampleText() {
		hasMore, err := r.appendChunk()
		if err != nil {
			return err
		}
		r.IsSampleComplete = !hasMore
	}
	if r.pending.separator == 0 {
		r.pending.separator = r.detectSeparator(isNameList)
	}
	rows, sampledAllText, err := r.readSample(r.pending.separator, maxSampleRows, maxSampleBytes)
	if err != nil && len(rows) < 2 {
		return err
	}
	r.Sample = rows
	r.IsSampleComplete = r.IsSampleComplete && sampledAllText
	if len(rows) == 0 && len(r.Comments) > 0 {
		return r.Errorf(0, "%w, only comments; pass --no-comments if its rows start with # or %%", ErrNoRows)
	}
	if len(rows) == 0 {
		return r.Errorf(0, "%w: it is empty", ErrNoRows)
	}
	r.ColumnCount, _ = findModalFieldCount(rows)
	if err := r.detectHeader(); err != nil {
		return err
	}
	if len(r.Sample) == 0 {
		return r.Errorf(0, "%w below its header", ErrNoRows)
	}
	r.trimEmptyColumns()
	r.Kinds = inferColumnKinds(r.Sample, r.ColumnCount)
	r.pending.text = r.Sample[0].text
	r.pending.line = r.Sample[0].Line
	return nil
}

// needsMoreSampleText reports whether the pending text is too short for a sample, and is still below MaxLineBytes.
func (r *DelimitedReader) needsMoreSampleText() bool {
	text := r.pending.text
	return len(text) < MaxLineBytes && (len(text) < maxSampleBytes/2 || strings.Count(text, "\n") < minSampleRows)
}

// NewDelimitedReader calls [File.ReadLeadingComments] and then [DelimitedReader.DetectLayout].
func (f *File) NewDelimitedReader(layout Layout, isNameList bool) (*DelimitedReader, error) {
	r, err := f.ReadLeadingComments(layout)
	if err != nil {
		return nil, err
	}
	return r, r.DetectLayout(isNameList)
}

// rejectMarkup returns an error if the text starts like a known format that is not delimited, such as XML or JSON.
func (r *DelimitedReader) rejectMarkup() error {
	prefix := r.pending.text[:min(len(r.pending.text), markupPrefixBytes)]
	prefix = strings.ToLower(strings.Join(strings.Fields(prefix), " "))
	for _, format := range []struct{ name, pattern string }{
		{"XML or HTML", `^<(\?xml|!doctype|html|graphml|gexf)`},
		{"JSON", `^(\[ ?)?\{ ?"|^\[ ?\[`},
		{"a graph in Pajek's format, GML or DOT", `^\*(vertices|network)|^(creator ".*)?(strict )?(di)?graph( \S+)? ?[\[{]`},
		{"a Git LFS pointer to the data", `^version https://git-lfs`},
	} {
		if regexp.MustCompile(format.pattern).MatchString(prefix) {
			return r.Errorf(r.pending.line, "this is %s, not delimited text; export the data as CSV", format.name)
		}
	}
	return nil
}

// readSample splits the first rows of the pending text at separator, without consuming them. It stops after maxRows
// rows, or once it has minSampleRows rows and has passed maxBytes. isComplete reports whether it reached the end of the
// pending text.
func (r *DelimitedReader) readSample(separator byte, maxRows, maxBytes int) (rows []Row, isComplete bool, err error) {
	rest := recordSplitter{text: r.pending.text, line: r.pending.line, separator: separator}
	for rest.text != "" {
		if len(rows) == maxRows || len(rows) >= minSampleRows && len(r.pending.text)-len(rest.text) > maxBytes {
			return rows, false, nil
		}
		row := Row{Line: rest.line, text: rest.text}
		if r.shouldSkipAsComment(rest.peekLine()) {
			rest.skipLine()
		} else if err := rest.splitRecord(); err != nil {
			return rows, false, r.Errorf(row.Line, "%w", err)
		} else if !areAllEmpty(rest.fields) {
			row.Fields = slices.Clone(rest.fields)
			rows = append(rows, row)
		}
	}
	return rows, true, nil
}

// findModalFieldCount returns the most frequent field count in rows, the larger one in a tie, and the number of rows
// that have it.
func findModalFieldCount(rows []Row) (fieldCount, rowCount int) {
	rowCounts := map[int]int{}
	for _, row := range rows {
		n := len(row.Fields)
		rowCounts[n]++
		if rowCounts[n] > rowCount || rowCounts[n] == rowCount && n > fieldCount {
			fieldCount, rowCount = n, rowCounts[n]
		}
	}
	return fieldCount, rowCount
}

// trimEmptyColumns removes the trailing columns that have no name and no value in the sample. They result from
// separators at the end of each line.
func (r *DelimitedReader) trimEmptyColumns() {
	for r.ColumnCount > 1 {
		last := r.ColumnCount - 1
		hasName := r.Header != nil && r.Header[last] != ""
		if hasName || !areAllEmpty(r.ListSampleValues(last)) {
			break
		}
		r.ColumnCount--
	}
	if r.Header != nil {
		r.Header = r.Header[:r.ColumnCount]
	}
}

// ListSampleValues returns the sample's fields at the index column. It skips the rows that have too few fields.
func (r *DelimitedReader) ListSampleValues(column int) []string {
	values := make([]string, 0, len(r.Sample))
	for _, row := range r.Sample {
		if column < len(row.Fields) {
			values = append(values, row.Fields[column])
		}
	}
	return values
}

// DescribeSeparator returns the plural name of the separator for a message, such as "commas".
func (r *DelimitedReader) DescribeSeparator() string {
	for name, separator := range separatorsByName {
		if separator == r.pending.separator {
			return name + "s"
		}
	}
	return "line ends"
}
