package figures

import (
	"bufio"
	"io"

	"github.com/eigenlab/eigenlab/harness/chart"
	"github.com/eigenlab/eigenlab/internal/csvfile"
)

const csvBufferBytes = 1 << 16

// WriteCSV writes a CSV file with header and rowCount rows. getRow(i) returns the first field of row i and
// the numbers that follow it. NaN is written as an empty field.
func WriteCSV(output Output, name string, header []string, rowCount int, getRow func(int) (string, []float64)) error {
	return output.WriteStream(name, func(file io.Writer) error {
		w := bufio.NewWriterSize(file, csvBufferBytes)
		_, _ = w.Write(csvfile.AppendRecord(nil, header...)) // Flush returns the first error of any write
		for i := range rowCount {
			label, values := getRow(i)
			line := csvfile.AppendNumbers(csvfile.AppendFields(w.AvailableBuffer(), label), values...)
			_, _ = w.Write(append(line, '\n'))
		}
		return w.Flush()
	})
}

// EncodeCSV returns table as a CSV file, with each field converted by format.
func EncodeCSV(table chart.Table, format func(string) string) []byte {
	var file []byte
	for _, row := range append([][]string{table.Columns}, table.Rows...) {
		fields := make([]string, len(row))
		for i, field := range row {
			fields[i] = format(field)
		}
		file = csvfile.AppendRecord(file, fields...)
	}
	return file
}
