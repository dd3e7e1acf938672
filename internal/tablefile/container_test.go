package tablefile

import (
	"archive/zip"
	"bytes"
	"strings"
	"testing"
	"time"

	"github.com/parquet-go/parquet-go"

	"github.com/eigenlab/eigenlab/internal/textfile/filetest"
)

func TestReadsParquet(t *testing.T) {
	type row struct {
		Who  string    `parquet:"who"`
		X    float64   `parquet:"x"`
		Seen time.Time `parquet:"seen,timestamp"`
		Y    *float32  `parquet:"y"`
	}
	var file bytes.Buffer
	if err := parquet.Write(&file, []row{{"Li, B", 1.5, time.Unix(1e9, 0), new(float32(-2))}, {"Al", 0, time.Unix(0, 0), nil}, {"Bo", 3, time.Unix(2e9, 0), new(float32(1234.5))}}); err != nil {
		t.Fatal(err)
	}
	assertTable(t, testCase{file.String(), Options{DropMissing: true}, namedTable})
}

func TestRejectsOversizedContainersInBoundedMemory(t *testing.T) {
	var bomb bytes.Buffer
	archive := zip.NewWriter(&bomb)
	member, _ := archive.Create("xl/workbook.xml")
	_, _ = member.Write([]byte(strings.Repeat("1,2\n", 10<<20)))
	if err := archive.Close(); err != nil {
		t.Fatal(err)
	}
	const banner = "%%MatrixMarket matrix coordinate real general\n"
	for content, expected := range map[string]string{
		bomb.String():                       "compression ratio",
		banner + "1000000000 20 1\n1 1 1\n": "exceeds the limit",
		banner + "1000000000 1 1\n1 1 1\n":  "exceeds the limit",
	} {
		path := filetest.WriteTempFile(t, content)
		filetest.AssertInputErrorInBoundedMemory(t, func() error {
			_, err := ReadTable(path, Options{})
			return err
		}, expected)
	}
}
