package textfile

import (
	"errors"
	"fmt"
	"math/bits"
	"strings"
)

// Separator values with a special meaning. Any other separator is a literal character.
const (
	whitespaceSeparator = ' '  // any sequence of spaces and tabs
	noSeparator         = '\n' // each line is one field
)

var (
	errUnclosedQuote  = errors.New("a quotation mark opens here and is never closed")
	errTooManyColumns = fmt.Errorf("the row has more than the limit of %d columns", MaxColumns)
)

// recordSplitter is the tokeniser that splits text into records and fields. It follows RFC 4180, except that it trims
// the whitespace around fields, and treats a quotation mark as a literal character unless it encloses an entire field.
type recordSplitter struct {
	text      string // the unread text, which consists of complete lines
	line      int    // the line number of the first line of text
	separator byte
	fields    []string
}

// peekLine returns the next line without its line ending, and does not consume it.
func (s *recordSplitter) peekLine() string { return s.text[:strings.IndexByte(s.text, '\n')] }

// skipLine consumes the next line.
func (s *recordSplitter) skipLine() {
	s.text = s.text[len(s.peekLine())+1:]
	s.line++
}

// splitRecord consumes the next record and stores its fields in s.fields. After an error, the record is not consumed.
func (s *recordSplitter) splitRecord() error {
	text := s.text
	fields := s.fields[:0]
	separator := s.separator
	if separator == '\t' && strings.IndexByte(s.peekLine(), '\t') < 0 {
		separator = whitespaceSeparator // A line that was added to a tab-separated file by hand may use spaces.
	}
	offset := 0
	lineCount := 1
	for {
		for text[offset] == ' ' || text[offset] == '\t' && separator != '\t' {
			offset++
		}
		start := offset
		field := ""
		quoted := false
		if first := text[offset]; first == '"' {
			var length int
			field, length = unquoteField(text[offset:], separator)
			if length < 0 {
				return errUnclosedQuote
			}
			quoted = length > 0
			lineCount += strings.Count(field, "\n")
			offset += length
		} else if separator == whitespaceSeparator && (first < '0' || first == '{') {
			startsTrailingComment := first == '#' && len(fields) > 0 && text[offset+1] <= ' '
			if first == '\n' || startsTrailingComment {
				offset += strings.IndexByte(text[offset:], '\n')
				break
			}
			if first == '{' && len(fields) >= 2 { // NetworkX writes the attributes of an edge as a dictionary.
				offset += strings.IndexByte(text[offset:], '\n')
			}
		}
		if !quoted {
			offset = findFieldEnd(text, offset, separator)
			field = text[start:offset]
		}
		if n := len(field); n > 0 && (!isVisibleASCII(field[0]) || !isVisibleASCII(field[n-1])) {
			field = strings.TrimSpace(field)
		}
		fields = append(fields, field)
		if len(fields) > MaxColumns {
			return errTooManyColumns
		}
		if text[offset] == '\n' {
			break
		}
		offset++
	}
	s.text = text[offset+1:]
	s.line += lineCount
	s.fields = fields
	return nil
}

// isVisibleASCII reports whether c is a printable ASCII character other than the space.
func isVisibleASCII(c byte) bool { return c-'!' <= '~'-'!' }

// findFieldEnd returns the index of the first separator or line ending in text at or after offset.
func findFieldEnd(text string, offset int, separator byte) int {
	other := separator
	if separator == whitespaceSeparator {
		other = '\t'
	}
	// Search eight bytes at a time. The lowest zero byte of a word x is the lowest byte whose highest bit is set in (x
	// − lowBitMask) &^ x.
	for ; offset+8 <= len(text); offset += 8 {
		word := loadWord(text, offset)
		a := word ^ lowBitMask*uint64(separator)
		b := word ^ lowBitMask*uint64(other)
		c := word ^ lowBitMask*'\n'
		if found := ((a-lowBitMask)&^a | (b-lowBitMask)&^b | (c-lowBitMask)&^c) & highBitMask; found != 0 {
			return offset + bits.TrailingZeros64(found)/8
		}
	}
	for text[offset] != separator && text[offset] != other && text[offset] != '\n' {
		offset++
	}
	return offset
}

// unquoteField returns the value of the quoted field at the start of text, and the field's length in text up to the
// separator or line ending. The length is 0 if the quotation marks enclose only part of the field, and −1 if the
// quotation mark is not closed.
func unquoteField(text string, separator byte) (string, int) {
	end := 1
	hasEscapedQuote := false
	for {
		next := strings.IndexByte(text[end:], '"')
		if next < 0 {
			return "", -1
		}
		end += next + 1
		if text[end] != '"' {
			break
		}
		end++
		hasEscapedQuote = true
	}
	field := text[1 : end-1]
	length := findFieldEnd(text, end, separator)
	isPartlyQuoted := length > end && strings.TrimSpace(text[end:length]) != ""
	switch {
	case isPartlyQuoted && strings.Contains(field, "\n"):
		return "", -1
	case isPartlyQuoted:
		return "", 0
	case hasEscapedQuote:
		field = strings.ReplaceAll(field, `""`, `"`)
	}
	return field, length
}

// isComment reports whether line is the fence of a Markdown code block, or starts with # or % and is not a spreadsheet
// error code.
func isComment(line string) bool {
	line = strings.TrimLeft(line, " \t")
	if line == "" || line[0] != '#' && line[0] != '%' {
		return strings.HasPrefix(line, "```")
	}
	return !hasSpreadsheetErrorPrefix(line)
}
