package textfile

import (
	"archive/zip"
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/big"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/parquet-go/parquet-go"
	"github.com/xuri/excelize/v2"

	"github.com/eigenlab/eigenlab/internal/npy"
)

// The magic numbers of the formats that are converted to one that this package parses.
const (
	zipMagic     = "PK\x03\x04"
	parquetMagic = "PAR1"
)

// checkExpansion returns an error if expandedBytes from storedBytes may be a decompression bomb.
func checkExpansion(expandedBytes, storedBytes float64) error {
	if expandedBytes > max(uncheckedDecompressedBytes, maxCompressionRatio*storedBytes) {
		return fmt.Errorf("the compression ratio exceeds the limit of %d; if the file is valid, extract it or save it as CSV", maxCompressionRatio)
	}
	return nil
}

// openZip returns the only file of a zip archive, a workbook as CSV, or a sparse matrix of SciPy in the Matrix Market format.
func openZip(source *io.SectionReader, sheet string) (io.Reader, error) {
	archive, err := zip.NewReader(source, source.Size())
	if err != nil {
		return nil, fmt.Errorf("the zip archive is truncated or corrupt (%w)", err)
	}
	var names []string
	var expandedBytes float64
	for _, file := range archive.File {
		expandedBytes += float64(file.UncompressedSize64) // package zip reads no more than that
		if !file.FileInfo().IsDir() && !strings.HasPrefix(path.Base(file.Name), ".") {
			names = append(names, file.Name)
		}
	}
	switch err := checkExpansion(expandedBytes, float64(source.Size())); {
	case err != nil:
		return nil, err
	case slices.Contains(names, "xl/workbook.xml"):
		return convertWorkbook(source, sheet)
	case slices.Contains(names, "format.npy") && slices.Contains(names, "shape.npy"):
		return convertSparseMatrix(archive)
	case len(names) != 1:
		return nil, fmt.Errorf("the zip archive must contain one file, but has %s; extract the one to read", QuoteList(names))
	}
	return archive.Open(names[0])
}

// encodeCSV returns rows as CSV that declares its separator. Short rows are padded.
func encodeCSV(rows [][]string) (io.Reader, error) {
	text := bytes.NewBufferString(separatorDirective + ",\n")
	writer := csv.NewWriter(text)
	width, fieldCount := 0, 0
	for _, row := range rows {
		width, fieldCount = max(width, len(row)), fieldCount+len(row)
	}
	if err := checkExpansion(float64(width)*float64(len(rows)), float64(fieldCount)); err != nil {
		return nil, err
	}
	for _, row := range rows {
		_ = writer.Write(append(row, make([]string, width-len(row))...)) // writing to memory cannot fail
	}
	writer.Flush()
	return text, nil
}

// datePattern matches the display of a workbook's date or time, whose stored value is a number.
var datePattern = regexp.MustCompile(`^\w+[-/:.]\w+[-/:. ]\w|^\d+:\d|[A-Za-z]{3}[- ]\d|\d[- ][A-Z][a-z]{2}$`)

// convertWorkbook returns the values of the worksheet called sheet, or of the only one that is not empty.
func convertWorkbook(source io.Reader, sheet string) (io.Reader, error) {
	book, err := excelize.OpenReader(source)
	if err != nil {
		return nil, fmt.Errorf("the workbook cannot be read: %w", err)
	}
	defer book.Close()
	var rows [][]string
	var usedSheets []string
	for _, name := range book.GetSheetList() {
		if sheet != "" && !strings.EqualFold(name, sheet) {
			continue
		}
		sheetRows, err := book.GetRows(name, excelize.Options{RawCellValue: true})
		if err != nil {
			return nil, fmt.Errorf("the worksheet %s cannot be read: %w", QuoteText(name), err)
		}
		if len(sheetRows) > 0 {
			rows, usedSheets = sheetRows, append(usedSheets, name)
		}
	}
	if len(usedSheets) != 1 {
		return nil, fmt.Errorf("pass --sheet with a worksheet that has data; the workbook has %s", QuoteList(book.GetSheetList()))
	}
	middle := len(rows) / 2
	for column := range rows[middle] {
		cell, _ := excelize.CoordinatesToCellName(column+1, middle+1) // the cell exists
		if displayed, _ := book.GetCellValue(usedSheets[0], cell); displayed == rows[middle][column] || !datePattern.MatchString(displayed) {
			continue
		}
		for _, row := range rows {
			if column >= len(row) {
				continue
			}
			if serial, err := strconv.ParseFloat(row[column], 64); err == nil {
				date, _ := excelize.ExcelDateToTime(serial, false) // a negative number becomes the zero time
				row[column] = date.Format(time.RFC3339)
			}
		}
	}
	return encodeCSV(rows)
}

// convertParquet returns the flat columns of a Parquet file as CSV.
func convertParquet(source *io.SectionReader) (content io.Reader, err error) {
	defer func() {
		if cause := recover(); cause != nil { // the library panics on some corrupt files
			err = fmt.Errorf("the Parquet file is corrupt (%v)", cause)
		}
	}()
	file, err := parquet.OpenFile(source, source.Size())
	if err != nil {
		return nil, fmt.Errorf("the Parquet file cannot be read: %w", err)
	}
	fields := file.Schema().Fields()
	var header []string
	for _, field := range fields {
		if !field.Leaf() || field.Repeated() {
			return nil, fmt.Errorf("the Parquet column %s is nested; save only flat columns", QuoteText(field.Name()))
		}
		header = append(header, strings.Replace(field.Name(), "__index_level_0__", "index", 1))
	}
	if err := checkExpansion(doubleBytes*float64(file.NumRows())*float64(len(fields)), float64(source.Size())); err != nil {
		return nil, err
	}
	text := bytes.NewBufferString(separatorDirective + ",\n")
	writer := csv.NewWriter(text)
	_ = writer.Write(header) // writing to memory cannot fail
	reader := parquet.NewReader(file)
	defer reader.Close()
	const batchSize = 1024
	for rows := make([]parquet.Row, batchSize); err == nil; {
		var count int
		count, err = reader.ReadRows(rows)
		for _, row := range rows[:count] {
			for column, value := range row {
				header[column] = formatParquetValue(value, fields[column].Type().String())
			}
			_ = writer.Write(header)
		}
	}
	writer.Flush()
	if !errors.Is(err, io.EOF) {
		return nil, fmt.Errorf("the Parquet file cannot be read: %w", err)
	}
	return text, nil
}

const doubleBytes = 8

func formatParquetValue(value parquet.Value, typeName string) string {
	const secondsPerDay = 24 * 60 * 60
	switch {
	case value.IsNull():
		return "NA"
	case typeName == "DATE":
		return time.Unix(secondsPerDay*value.Int64(), 0).UTC().Format(time.DateOnly)
	case strings.HasPrefix(typeName, "TIMESTAMP"):
		unit := map[string]int64{"MILLIS)": 1e3, "MICROS)": 1e6, "NANOS)": 1e9}[typeName[strings.LastIndexByte(typeName, '=')+1:]]
		return time.Unix(value.Int64()/unit, value.Int64()%unit*(1e9/unit)).UTC().Format(time.RFC3339Nano)
	case strings.HasPrefix(typeName, "DECIMAL"):
		digits := big.NewInt(value.Int64())
		if data := value.ByteArray(); value.Kind() == parquet.FixedLenByteArray || value.Kind() == parquet.ByteArray {
			if digits.SetBytes(data); len(data) > 0 && int8(data[0]) < 0 { // two's complement
				digits.Sub(digits, new(big.Int).Lsh(big.NewInt(1), uint(8*len(data))))
			}
		}
		return digits.String() + "e-" + strings.TrimSuffix(typeName[strings.LastIndexByte(typeName, ',')+1:], ")")
	case value.Kind() == parquet.Double:
		return strconv.FormatFloat(value.Double(), 'g', -1, 64)
	case value.Kind() == parquet.Float:
		return strconv.FormatFloat(float64(value.Float()), 'g', -1, 64)
	}
	return value.String()
}

// zeroBasedComment marks a converted matrix whose rows are numbered from 0 in the original.
const zeroBasedComment = "% converted from SciPy"

// convertSparseMatrix returns the matrix that scipy.sparse.save_npz wrote in the format csr, csc or coo.
func convertSparseMatrix(archive *zip.Reader) (io.Reader, error) {
	arrays := map[string][]float64{}
	for _, name := range []string{"shape", "data", "indices", "indptr", "row", "col", "coords"} {
		if file, err := archive.Open(name + ".npy"); err == nil {
			reader, err := npy.NewReader(file)
			if err == nil {
				arrays[name], err = reader.ReadAll()
			}
			if err != nil {
				return nil, fmt.Errorf("%s.npy: %w", name, err)
			}
		}
	}
	format, _ := fs.ReadFile(archive, "format.npy") // an unreadable format is rejected below
	format = bytes.ReplaceAll(format, []byte{0}, nil)
	shape, data, rows, columns := arrays["shape"], arrays["data"], arrays["row"], arrays["col"]
	if coordinates := arrays["coords"]; coordinates != nil {
		rows, columns = coordinates[:len(coordinates)/2], coordinates[len(coordinates)/2:]
	}
	if isByColumn := bytes.HasSuffix(format, []byte("csc")); isByColumn || bytes.HasSuffix(format, []byte("csr")) {
		rows, columns = nil, arrays["indices"]
		for i, end := range arrays["indptr"] {
			for len(rows) < min(int(end), len(data)) {
				rows = append(rows, float64(i-1))
			}
		}
		if isByColumn {
			rows, columns = columns, rows
		}
	}
	if len(shape) != 2 || len(rows) != len(data) || len(columns) != len(data) {
		return nil, errors.New("the sparse matrix must have two dimensions and the format csr, csc or coo; convert it with tocsr()")
	}
	text := fmt.Appendf(nil, "%%%%MatrixMarket matrix coordinate real general\n%s\n%.0f %.0f %d\n", zeroBasedComment, shape[0], shape[1], len(data))
	for i, value := range data {
		text = append(strconv.AppendInt(text, int64(rows[i])+1, 10), ' ')
		text = append(strconv.AppendInt(text, int64(columns[i])+1, 10), ' ')
		text = append(strconv.AppendFloat(text, value, 'g', -1, 64), '\n')
	}
	return bytes.NewReader(text), nil
}
