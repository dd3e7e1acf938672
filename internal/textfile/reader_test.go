package textfile

import (
	"encoding/csv"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/eigenlab/eigenlab/internal/textfile/filetest"
)

// readAllRows returns the header, if there is one, and then each row prefixed with its line number. Fields are joined
// with "|".
func readAllRows(t testing.TB, content string, layout Layout) ([]string, error) {
	file, err := OpenFile(filetest.WriteTempFile(t, content), "")
	if err != nil {
		return nil, err
	}
	defer file.Close()
	reader, err := file.NewDelimitedReader(layout, false)
	if err != nil {
		return nil, err
	}
	var rows []string
	if reader.Header != nil {
		rows = append(rows, strings.Join(reader.Header, "|"))
	}
	for row, err := range reader.IterateRows() {
		if err != nil {
			return nil, err
		}
		if len(row.Fields) != reader.ColumnCount {
			t.Fatalf("line %d has %d fields, expected %d", row.Line, len(row.Fields), reader.ColumnCount)
		}
		rows = append(rows, fmt.Sprint(row.Line, ":", strings.Join(row.Fields, "|")))
	}
	return rows, nil
}

func TestDetectsLayouts(t *testing.T) {
	for name, c := range map[string]struct{ content, expected string }{
		"tabs and one space":           {"1\t2\n3 4\n5\t6\n", "1:1|2 2:3|4 3:5|6"},
		"aligned":                      {"  1   22\n 33\t\t4  \n", "1:1|22 2:33|4"},
		"aligned with tabs":            {"1\t\t2\n333\t4\n5\t\t6\n", "1:1|2 2:333|4 3:5|6"},
		"spaces in names":              {"New York\tLos Angeles\nSan Jose\tEl Paso\n", "1:New York|Los Angeles 2:San Jose|El Paso"},
		"commas in names":              {"Li, A;Wu, B\nWu, B;Ng, C\n", "1:Li, A|Wu, B 2:Wu, B|Ng, C"},
		"semicolons in a column":       {"a,b,tags\n1,2,x;y\n3,4,z;w\n", "a|b|tags 2:1|2|x;y 3:3|4|z;w"},
		"decimal commas, spaces":       {"1,5 2,5\n3,5 4,5\n", "1:1,5|2,5 2:3,5|4,5"},
		"quotes":                       {"\"a \"\"b\"\"\" , \"c,\nd\"\n5\" nail,\"Big\" Al\n", "1:a \"b\"|c,\nd 3:5\" nail|\"Big\" Al"},
		"trailing comments":            {"1 2 # first\n# alone\na#1 3\n", "1:1|2 3:a#1|3"},
		"NetworkX":                     {"a b {'weight': 1, 'x': 2}\nb c {}\n", "1:a|b|{'weight': 1, 'x': 2} 2:b|c|{}"},
		"Excel's sep= directive":       {"sep=;\nx;y\n1,5;2\n", "x|y 3:1,5|2"},
		"trailing separators":          {"x,y,\n1,2,\n,,\n3,4,\n", "x|y 2:1|2 4:3|4"},
		"title":                        {"Results, 2024\n\nx;y\n1;2\n3;4\n", "x|y 4:1|2 5:3|4"},
		"padded title":                 {"Results,,\n,,\nx,y,z\n1,2,3\n4,5,6\n", "x|y|z 4:1|2|3 5:4|5|6"},
		"title, no header":             {"Results\n1,2\n3,4\n5,6\n", "2:1|2 3:3|4 4:5|6"},
		"title, whitespace separator":  {"My small network of friends\nfrom to\n1 2\n3 4\n", "from|to 3:1|2 4:3|4"},
		"export metadata":              {"Report\nMade by: me\nRows: 2\n\nx,y,z\n1,2,3\n4,5,6\n", "x|y|z 6:1|2|3 7:4|5|6"},
		"units":                        {"x,y\nkg,m\n1,2\n3,4\n5,6\n", "x|y 3:1|2 4:3|4 5:5|6"},
		"header in a comment":          {"# x,y\n1,2\n3,4\n", "x|y 2:1|2 3:3|4"},
		"comment that is not a header": {"# my data\n1 2\n3 4\n", "2:1|2 3:3|4"},
		"R's row names":                {"\"x\" \"y\"\n\"a\" 1 2\n\"b\" 3 4\n", "|x|y 2:a|1|2 3:b|3|4"},
		"pandas' numbers":              {",0,1\n0,1.5,2\n1,3,4\n", "|0|1 2:0|1.5|2 3:1|3|4"},
		"known names above text":       {"FROM,To\nAna,Bo\nBo,Cy\n", "FROM|To 2:Ana|Bo 3:Bo|Cy"},
		"known names, one row":         {"source,target\na,b\n", "source|target 2:a|b"},
		"i and j above letters":        {"i,j\nk,l\nm,i\n", "1:i|j 2:k|l 3:m|i"},
		"nodes named like columns":     {"node1,node2\nnode2,node3\nnode4,node5\n", "1:node1|node2 2:node2|node3 3:node4|node5"},
		"a spreadsheet's error":        {"x,y\n1,2\n#N/A,3\n", "x|y 2:1|2 3:#N/A|3"},
	} {
		rows, err := readAllRows(t, c.content, Layout{})
		if actual := strings.Join(rows, " "); err != nil || actual != c.expected {
			t.Errorf("%s: actual %q, %v, expected %q", name, actual, err, c.expected)
		}
	}
}

func TestRejectsInvalidFiles(t *testing.T) {
	manyRows := strings.Repeat("1,2\n", 100_000)
	compressed := filetest.CompressGzip(manyRows)
	corrupt := []byte(compressed)
	corrupt[len(corrupt)-6] ^= 1
	for content, expected := range map[string]string{
		"":                                 "it is empty",
		"# a\n":                            "only comments",
		"from,to\n":                        "no rows below its header",
		"1 2\n3 4\n5 6 7\n":                `:3: the row that starts with "5" has 3 fields, but the other rows have 2`,
		manyRows + "3\n":                   ":100001: the row",
		manyRows + "\"3,4\n" + manyRows:    ":100001: a quotation mark opens here",
		"a,b\n\"c,d\ne,\"f\"\ng,h\n":       ":2: a quotation mark opens here",
		"x,y\n1,2,3\n1,5,6\n":              "the header has 2 names, but the rows have 3 fields",
		"x,1,2\n1,2,3\n1,5,6\n":            "pass --header",
		"#go,rust\nc,go\nc,zig\n":          "--no-comments",
		"c,go\n#go,rust\nc,zig\n":          "--no-comments",
		"\x7fELF\x02\x01\x01":              "not a text file",
		manyRows + "\x00":                  ":100001: this is not a text file",
		"PK\x03\x04":                       "zip archive",
		"<?xml version=\"1.0\"?>\n":        "XML",
		"graph [\n node [\n id 1\n":        "GML",
		"*Vertices 2\n1 \"a\"\n":           "Pajek",
		"{\"nodes\": [1, 2]}":              "JSON",
		compressed[:len(compressed)/2]:     "truncated",
		compressed[:len(compressed)-1]:     "truncated",
		compressed[:5]:                     "truncated",
		string(corrupt):                    "corrupt",
		strings.Repeat("1,", 2*MaxColumns): "limit of 1048576 columns",
	} {
		_, err := readAllRows(t, content, Layout{})
		filetest.AssertInputError(t, err, expected)
	}
	_, err := OpenFile(t.TempDir(), "")
	filetest.AssertInputError(t, err, "directory")
}

func TestRejectsGzipBombsInBoundedMemory(t *testing.T) {
	for unit, expected := range map[string]string{
		"\x00": "not a text file", "x": "line is longer", "\n": "compression ratio", "# comment\n": "100,000 comments",
	} {
		bomb := filetest.BuildGzipBomb("", unit)
		filetest.AssertInputErrorInBoundedMemory(t, func() error {
			_, err := readAllRows(t, bomb, Layout{})
			return err
		}, expected)
	}
}

// The file spans many chunks, so that some quoted line breaks and some \r\n pairs cross a chunk boundary.
func TestRowsAgreeWithEncodingCSV(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	tokens := []string{"a", "Bø", ",", "\"", "\n", " ", "\n\n\n\n", "12"}
	var file strings.Builder
	w := csv.NewWriter(&file)
	w.UseCRLF = true
	var expected []string
	for line := 1; len(expected) < 60_000; {
		record := make([]string, 3)
		for i := range record {
			record[i] = "x" + tokens[random.IntN(len(tokens))] + tokens[random.IntN(len(tokens))] + "y"
		}
		if err := w.Write(record); err != nil {
			t.Fatal(err)
		}
		expected = append(expected, fmt.Sprint(line, ":", strings.Join(record, "|")))
		line += 1 + strings.Count(expected[len(expected)-1], "\n")
	}
	w.Flush()
	actual, err := readAllRows(t, file.String(), Layout{Header: HeaderAbsent})
	if err != nil || !slices.Equal(actual, expected) {
		t.Fatal(err, cmp.Diff(expected, actual))
	}
}

func TestDecodeUTF8(t *testing.T) {
	for _, name := range []string{"unchanged", "byte-order mark", "UTF-16", "UTF-16 big"} {
		actual, err := DecodeUTF8("f", []byte(filetest.BuildEncodingVariants("λ: 1")[name]))
		if err != nil || string(actual) != "λ: 1" {
			t.Errorf("%s: actual %q, %v, expected %q", name, actual, err, "λ: 1")
		}
	}
	_, err := DecodeUTF8("f", []byte("a: 1\nb: caf\xe9\n"))
	filetest.AssertInputError(t, err, "f:2: this is not UTF-8")
}

// readAlternateColumns parses every second column from firstColumn as numbers, and returns each row formatted with its
// line number. If useFastPath is set, it tries ReadNumericRow before ReadRow.
func readAlternateColumns(t *testing.T, path string, firstColumn int, useFastPath bool) (rows []string) {
	file, err := OpenFile(path, "")
	if err != nil {
		return nil
	}
	defer file.Close()
	reader, err := file.NewDelimitedReader(Layout{}, false)
	if err != nil || firstColumn >= reader.ColumnCount {
		return nil
	}
	slots := slices.Repeat([]int{-1}, reader.ColumnCount)
	numbers := make([]float64, reader.ColumnCount)
	for column := firstColumn; column < reader.ColumnCount; column += 2 {
		slots[column] = column
	}
	for block, _ := reader.ReadBlock(); block != nil; block, _ = reader.ReadBlock() {
		for remainingRows := block.ComputeMaxRowCount(); ; remainingRows-- {
			if !useFastPath || !block.ReadNumericRow(numbers, slots) {
				if !block.ReadRow() {
					break
				}
				for column := firstColumn; column < reader.ColumnCount; column += 2 {
					numbers[column], _ = reader.Decimal.ParseNumber(block.Fields[column])
				}
			}
			rows = append(rows, fmt.Sprint(block.Line, numbers))
			if remainingRows == 0 {
				t.Fatal("the block has more rows than ComputeMaxRowCount returned")
			}
		}
	}
	return rows
}

func FuzzFastPathAgreesWithTokeniser(f *testing.F) {
	for _, content := range []string{
		"1,a,2\n3,\"b,4\n\",5\n#6,c,7\n8,,9\n1,d,2\n", "a 1 b\nc 2.5 # d\n%e 3 f\ng -4e1 h\n", "1\t2\n3 4\n5\t6\n7\t8\n",
	} {
		f.Add(content)
	}
	f.Fuzz(func(t *testing.T, content string) {
		path := filetest.WriteTempFile(t, content)
		for firstColumn := range 2 {
			expected := readAlternateColumns(t, path, firstColumn, false)
			actual := readAlternateColumns(t, path, firstColumn, true)
			if diff := cmp.Diff(expected, actual); diff != "" {
				t.Fatal(diff)
			}
		}
	})
}

func FuzzDelimitedReader(f *testing.F) {
	for _, content := range []string{
		"a,b\n1,2\n", "T\n\nx;y\nkg;m\n1,5;\"2\n\"\n", "# i\tj\n1\t2\n3 4\n", "sep=|\na|b|\n", "a b {}\r\n", "\xff\xfe1\x00",
	} {
		f.Add(content, uint8(0))
	}
	f.Fuzz(func(t *testing.T, content string, flags uint8) {
		if _, err := readAllRows(t, content, Layout{Header: HeaderMode(flags % 3), NoComments: flags&8 != 0}); err != nil {
			filetest.AssertInputError(t, err, "")
		}
	})
}
