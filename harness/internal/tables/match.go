package tables

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strconv"
	"strings"
)

// CompareFile returns an error with the first line in which the table's file in directory differs from the table. It
// compares values and not their spelling, and only the leading columns that the file has, so that it accepts the files of
// format 1.
func (t Table) CompareFile(directory fs.FS, threads int) error {
	file, err := directory.Open(t.File)
	if err != nil {
		return fmt.Errorf("%s cannot be read: %w", t.File, errors.Unwrap(err))
	}
	defer file.Close()
	expectedText, writer := io.Pipe()
	defer expectedText.Close()
	go func() { writer.CloseWithError(t.WriteCSV(writer, threads)) }()
	stored, expected := csv.NewReader(file), csv.NewReader(expectedText)
	stored.ReuseRecord, expected.ReuseRecord = true, true
	for line := 1; ; line++ {
		storedRow, storedErr := stored.Read()
		expectedRow, expectedErr := expected.Read()
		if errors.Is(storedErr, io.EOF) && errors.Is(expectedErr, io.EOF) {
			return nil
		}
		if storedErr == nil {
			line, _ = stored.FieldPos(0)
		}
		const maxAddedColumnCount = 2
		addedColumnCount := len(expectedRow) - len(storedRow)
		if storedErr != nil || expectedErr != nil || addedColumnCount < 0 || addedColumnCount > maxAddedColumnCount ||
			!slices.EqualFunc(storedRow, expectedRow[:len(storedRow)], areFieldsEqual) {
			return fmt.Errorf("%s:%d does not match the stored replicates", t.File, line)
		}
	}
}

func areFieldsEqual(stored, expected string) bool {
	if stored == expected || (expected == "TRUE" || expected == "FALSE") && stored == strings.ToLower(expected) {
		return true
	}
	x, storedErr := strconv.ParseFloat(stored, 64)
	y, expectedErr := strconv.ParseFloat(expected, 64)
	return storedErr == nil && expectedErr == nil && x == y
}
