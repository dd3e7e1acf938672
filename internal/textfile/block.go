package textfile

import (
	"cmp"
	"errors"
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/eigenlab/eigenlab/internal/humanize"
)

// maxQuotedRecordBytes limits the size of a record that spans several lines, so that an unclosed quotation mark is
// reported before the rest of the file is buffered.
const maxQuotedRecordBytes = 1 << 20

// Block is a sequence of consecutive data rows. Its methods skip comment lines and empty rows. Different blocks may be
// read concurrently.
type Block struct {
	// Fields is the current row, with one field for each column of the reader. The next call of ReadRow overwrites the
	// slice. A field is a substring of the block's text and prevents its garbage collection, so clone the fields that
	// are stored.
	Fields []string
	Line   int // the line number at which the current row starts

	reader *DelimitedReader
	recordSplitter
	rowText string // the block's text from the start of the current row
	err     error
}

// ReadBlock returns the next block of rows, or nil at the end of the file.
func (r *DelimitedReader) ReadBlock() (*Block, error) {
	for hasMore := true; hasMore; {
		if r.pending.text != "" {
			if records := r.takeCompleteRecords(); records.text != "" {
				return &Block{reader: r, recordSplitter: records}, nil
			}
			if len(r.pending.text) > maxQuotedRecordBytes {
				break
			}
		}
		var err error
		if hasMore, err = r.appendChunk(); err != nil {
			return nil, err
		}
	}
	if r.pending.text != "" {
		return nil, r.Errorf(r.pending.line, "%w", errUnclosedQuote)
	}
	return nil, nil
}

// appendChunk appends the next chunk to the pending text, and reports whether there was a chunk.
func (r *DelimitedReader) appendChunk() (bool, error) {
	next, ok := <-r.chunks
	if !ok || next.err != nil {
		return false, next.err
	}
	if r.pending.text == "" {
		r.pending.line = next.firstLine
	}
	r.pending.text += next.text
	r.consumedSourceBytes = next.sourceBytes
	if next.overexpandedBytes > 0 {
		r.consumedSourceBytes = 0
	}
	return true, r.checkCompressionRatio(next.overexpandedBytes)
}

// EstimateProgress returns the approximate fraction of the file that ReadBlock has returned, or 0 if it is unknown.
func (r *DelimitedReader) EstimateProgress() float64 {
	info, err := r.source.Stat()
	if err != nil || info.Size() < max(r.consumedSourceBytes, 1) { // A pipe has no meaningful size.
		return 0
	}
	return float64(r.consumedSourceBytes) / float64(info.Size())
}

// takeCompleteRecords removes and returns the pending text, up to the first record with an unclosed quotation mark.
func (r *DelimitedReader) takeCompleteRecords() recordSplitter {
	records := recordSplitter{text: r.pending.text, line: r.pending.line, separator: r.pending.separator}
	if strings.Count(records.text, `"`)%2 == 0 {
		r.pending.text = ""
		return records
	}
	for r.pending.text != "" {
		if r.shouldSkipAsComment(r.pending.peekLine()) {
			r.pending.skipLine()
		} else if err := r.pending.splitRecord(); errors.Is(err, errUnclosedQuote) {
			break
		} else if err != nil {
			r.pending.skipLine() // Block.ReadRow reports the error when it reaches this line.
		}
	}
	records.text = records.text[:len(records.text)-len(r.pending.text)]
	return records
}

// IterateRows yields, for each data row, the block whose current row it is. An error ends the iteration.
func (r *DelimitedReader) IterateRows() iter.Seq2[*Block, error] {
	return func(yield func(*Block, error) bool) {
		for {
			block, err := r.ReadBlock()
			if block != nil {
				for block.ReadRow() {
					if !yield(block, nil) {
						return
					}
				}
				err = block.err
			}
			if err != nil {
				yield(nil, err)
			}
			if err != nil || block == nil {
				return
			}
		}
	}
}

// ComputeMaxRowCount returns an upper bound on the number of unread rows in the block.
func (b *Block) ComputeMaxRowCount() int {
	return min(strings.Count(b.text, "\n"), len(b.text)/b.reader.ColumnCount)
}

// GetError returns the error that stopped [Block.ReadRow], or nil.
func (b *Block) GetError() error { return b.err }

// ReadRow advances to the next data row and sets Fields and Line. It returns false at the end of the block or after an
// error.
func (b *Block) ReadRow() bool {
	if b.fields == nil && b.text != "" {
		b.fields = make([]string, 0, b.reader.ColumnCount)
	}
	for b.text != "" && b.err == nil {
		row := b.text
		line := b.line
		mayStartComment := row[0] <= '%' || row[0] == '`'
		if mayStartComment && b.reader.shouldSkipAsComment(b.peekLine()) {
			b.err = b.reader.rejectAmbiguousComment(b.peekLine(), b.line)
			b.skipLine()
			continue
		}
		if err := b.splitRecord(); err != nil {
			b.err = b.reader.Errorf(line, "%w", err)
		} else if !areAllEmpty(b.fields) {
			b.rowText = row
			b.Line = line
			b.Fields = b.fields
			if len(b.fields) != b.reader.ColumnCount {
				b.err = b.trimToColumnCount()
			}
			return b.err == nil
		}
	}
	return false
}

// ReadNumericRow is a fast path for [Block.ReadRow] followed by [DecimalSeparator.ParseNumber], and takes half the
// time. It stores the number in column c in dst[slots[c]], for each c with slots[c] ≥ 0, and advances to the next row.
// It sets Line, but not Fields.
//
// It returns false without advancing if one of those columns is not an ASCII number, or if the line may contain a
// comment, a quoted field or padding, or does not have len(slots) fields. The caller must then use ReadRow.
func (b *Block) ReadNumericRow(dst []float64, slots []int) bool {
	text := b.text
	separator := b.separator
	decimal := byte(cmp.Or(b.reader.Decimal, DecimalPoint))
	if text == "" || b.err != nil || decimal == separator {
		return false
	}
	if text[0] == '%' || text[0] == '`' { // The line may be a comment.
		return false
	}
	offset := 0
	expectedDelimiter := separator
	for column, slot := range slots {
		if slot >= 0 {
			dst[slot], offset = scanNumber(text, offset, decimal)
			if offset < 0 {
				return false
			}
		} else if first := text[offset]; first <= '#' || first == '{' {
			return false
		} else {
			offset = findFieldEnd(text, offset, separator)
		}
		if column == len(slots)-1 {
			expectedDelimiter = '\n'
		}
		if text[offset] != expectedDelimiter {
			return false
		}
		offset++
	}
	b.rowText = text
	b.text = text[offset:]
	b.Line = b.line
	b.line++
	return true
}

// SplitLastRow returns the fields of the last row that [Block.ReadRow] or [Block.ReadNumericRow] read.
func (b *Block) SplitLastRow() []string { return b.reader.splitFields(b.rowText) }

// HasBareNA reports whether the current row has quoted fields, but NA without quotes, which is how R writes a missing name.
func (b *Block) HasBareNA() bool {
	line, _, _ := strings.Cut(b.rowText, "\n")
	return strings.Contains(line, `"`) && !strings.Contains(line, `"NA"`)
}

// trimToColumnCount removes the empty fields after the last column. Any other mismatch of the field count is an error,
// because the fields may be in the wrong columns.
func (b *Block) trimToColumnCount() error {
	columnCount := b.reader.ColumnCount
	if b.reader.layout.AllowsRaggedRows || len(b.fields) > columnCount && areAllEmpty(b.fields[columnCount:]) {
		b.Fields = append(b.fields, make([]string, max(columnCount-len(b.fields), 0))...)[:columnCount]
		return nil
	}
	advice := ""
	if len(b.fields) > columnCount {
		advice = "; enclose a value that contains the separator in quotation marks"
	}
	return b.reader.Errorf(b.Line, "the row that starts with %s has %s, but the other rows have %d, separated by %s%s",
		QuoteText(b.fields[0]), humanize.FormatCount(len(b.fields), "field"), columnCount, b.reader.DescribeSeparator(), advice)
}

// shouldSkipAsComment reports whether line is a comment and Layout.NoComments is not set.
func (r *DelimitedReader) shouldSkipAsComment(line string) bool {
	return !r.layout.NoComments && isComment(line)
}

// rejectAmbiguousComment returns an error if the comment line could also be a data row whose first field starts with #
// or %, such as a hashtag.
func (r *DelimitedReader) rejectAmbiguousComment(line string, lineNumber int) error {
	line = strings.TrimLeft(line, " \t")
	secondRune, _ := utf8.DecodeRuneInString(line[1:])
	if r.Kinds[0] != Text || !unicode.IsLetter(secondRune) || len(r.splitFields(line)) != r.ColumnCount {
		return nil
	}
	return r.Errorf(lineNumber, "%s could be a comment or a row; pass --no-comments if names start with %c, "+
		"or put a space after the %[2]c of a comment", QuoteText(line), line[0])
}

// splitFields returns the fields of the first record of line, or nil if the record is malformed.
func (r *DelimitedReader) splitFields(line string) []string {
	splitter := recordSplitter{text: line + "\n", separator: r.pending.separator}
	if splitter.splitRecord() != nil {
		return nil
	}
	return splitter.fields
}
