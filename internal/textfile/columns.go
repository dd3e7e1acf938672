package textfile

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// DescribeColumn returns the number and name of column for a message, such as `column 3 ("time")`.
func (r *DelimitedReader) DescribeColumn(column int) string { return DescribeColumn(r.Header, column) }

// DescribeColumn is like [DelimitedReader.DescribeColumn], with the names in header, which may be nil.
func DescribeColumn(header []string, column int) string {
	if header == nil || header[column] == "" {
		return fmt.Sprintf("column %d", column+1)
	}
	return fmt.Sprintf("column %d (%s)", column+1, QuoteText(header[column]))
}

// FindColumn returns the index of the column that name specifies: a number from 1 to columnCount, or a name in header.
// An exact match takes precedence over a match after [FoldName].
func FindColumn(header []string, columnCount int, name string) (int, error) {
	name = strings.TrimSpace(name)
	number, err := strconv.Atoi(name)
	if err == nil && number >= 1 && number <= columnCount {
		return number - 1, nil
	}
	for _, normalize := range []func(string) string{strings.TrimSpace, FoldName} {
		matches := func(h string) bool { return h != "" && normalize(h) == normalize(name) }
		index := slices.IndexFunc(header, matches)
		if index < 0 {
			continue
		}
		if slices.ContainsFunc(header[index+1:], matches) {
			return 0, fmt.Errorf("several columns are named %s; specify a column number", QuoteText(name))
		}
		return index, nil
	}
	switch {
	case err == nil:
		return 0, fmt.Errorf("there is no column %d: column numbers range from 1 to %d", number, columnCount)
	case header == nil:
		return 0, fmt.Errorf("no column is named %s, as no header was found; specify a column number, or pass --header",
			QuoteText(name))
	}
	return 0, fmt.Errorf("no column is named %s; the header has %s", QuoteText(name), QuoteList(header))
}
