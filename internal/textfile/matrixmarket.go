package textfile

import (
	"regexp"
	"slices"
	"strings"

	"github.com/eigenlab/eigenlab/internal/humanize"
)

// bannerPattern also accepts a single %, as Network Repository writes it.
var bannerPattern = regexp.MustCompile(`^%+ *matrixmarket(?:\s+matrix\s+(coordinate|array)\s+(pattern|(?:unsigned-)?integer|real|double)\s+` +
	`(general|symmetric|skew-symmetric)[\s,;]*$)?`)

// MatrixMarket is the header of a Matrix Market file.
type MatrixMarket struct {
	RowCount, ColumnCount, EntryCount int64
	IsDense                           bool
	// MirrorSign is 1 for a symmetric matrix and −1 for a skew-symmetric one, whose upper triangles are not stored. It is 0 otherwise.
	MirrorSign float64
	FirstIndex int64 // the number of the first row in the user's file
	Line       int

	reader *DelimitedReader
}

// ReadMatrixMarketHeader returns the header if the first comment is a Matrix Market banner, and otherwise nil.
func (r *DelimitedReader) ReadMatrixMarketHeader() (*MatrixMarket, error) {
	if len(r.Comments) == 0 {
		return nil, nil
	}
	match := bannerPattern.FindStringSubmatch(strings.ToLower(r.Comments[0].Text))
	switch {
	case match == nil:
		return nil, nil
	case match[1] == "":
		return nil, r.Errorf(r.Comments[0].Line, "cannot read a Matrix Market file of the kind %s; expected matrix, then coordinate or array, "+
			"then pattern, integer or real, then general, symmetric or skew-symmetric", QuoteText(r.Comments[0].Text))
	}
	m := &MatrixMarket{reader: r, IsDense: match[1] == "array", MirrorSign: map[string]float64{"symmetric": 1, "skew-symmetric": -1}[match[3]], FirstIndex: 1}
	if r.Comments[len(r.Comments)-1].Text == zeroBasedComment {
		m.FirstIndex = 0
	}
	fieldCount, sizes := 3, []*int64{&m.RowCount, &m.ColumnCount, &m.EntryCount}
	if m.IsDense {
		fieldCount, sizes = 1, sizes[:2]
	} else if match[2] == "pattern" {
		fieldCount = 2
	}
	row, err := r.ReadFixedHeader(fieldCount)
	fields := slices.DeleteFunc(row.Fields, func(field string) bool { return field == "" })
	isValid := len(fields) == len(sizes)
	for i := 0; isValid && i < len(sizes); i++ {
		*sizes[i], isValid = ParseDigits(fields[i])
	}
	if m.Line = row.Line; err == nil && (!isValid || m.MirrorSign != 0 && m.RowCount != m.ColumnCount) {
		err = r.Errorf(row.Line, "the Matrix Market size line must contain the row count, the column count and, for coordinates, the entry count; "+
			"a symmetric matrix must be square")
	}
	return m, err
}

// ReadEntries calls visit for each stored entry, with indices from 0. The caller must have limited the sizes.
func (m *MatrixMarket) ReadEntries(visit func(row, column int, value float64) error) error {
	r := m.reader
	// An array is in column-major order. A column starts at the diagonal if the matrix is symmetric, and below it if it is skew-symmetric.
	getFirstRow := func(column int64) int64 { return map[float64]int64{1: column, -1: column + 1}[m.MirrorSign] }
	if m.IsDense && m.MirrorSign == 0 {
		m.EntryCount = m.RowCount * m.ColumnCount
	} else if m.IsDense {
		m.EntryCount = m.RowCount * (m.RowCount + int64(m.MirrorSign)) / 2
	}
	var readCount int64
	indices := [2]int64{getFirstRow(0), 0}
	for row, err := range r.IterateRows() {
		if err != nil {
			return err
		}
		if readCount++; readCount > m.EntryCount {
			return r.Errorf(row.Line, "the file contains more entries than the %s that line %d declares", humanize.FormatInteger(int(m.EntryCount)), m.Line)
		}
		for k, size := range [2]int64{m.RowCount, m.ColumnCount} {
			if m.IsDense {
				break
			}
			index, isInteger := ParseDigits(row.Fields[k])
			if indices[k] = index - 1; !isInteger || index < 1 || index > size {
				return r.Errorf(row.Line, "%s is not an index from 1 to %d", QuoteText(row.Fields[k]), size)
			}
		}
		value := 1.0
		if last := r.ColumnCount - 1; last != 1 {
			field := strings.Replace(strings.Replace(row.Fields[last], "D", "e", 1), "d", "e", 1) // Fortran's exponent
			var isNumber bool
			if value, isNumber = r.Decimal.ParseNumber(field); !isNumber {
				return r.NewNumberError(row.Line, last, row.Fields[last], "")
			}
		}
		if err := visit(int(indices[0]), int(indices[1]), value); err != nil {
			return err
		}
		if indices[0]++; m.IsDense && indices[0] == m.RowCount {
			indices = [2]int64{getFirstRow(indices[1] + 1), indices[1] + 1}
		}
	}
	if readCount < m.EntryCount {
		return r.Errorf(m.Line, "the Matrix Market size line declares %s entries, but the file contains %s; the file may be truncated",
			humanize.FormatInteger(int(m.EntryCount)), humanize.FormatInteger(int(readCount)))
	}
	return nil
}
