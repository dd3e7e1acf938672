package tablefile

import (
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
	"pgregory.net/rapid"

	"github.com/eigenlab/eigenlab/internal/sharedtest"
	"github.com/eigenlab/eigenlab/internal/textfile"
	"github.com/eigenlab/eigenlab/internal/textfile/filetest"
)

// testCase is the content of a file, with the expected column names and data, or a substring of the expected error.
type testCase struct {
	content  string
	options  Options
	expected string
}

// assertTable reads the file of s, compares its column names and data with s.expected, and returns the table.
func assertTable(t *testing.T, s testCase) *Table {
	t.Helper()
	table, err := ReadTable(filetest.WriteTempFile(t, s.content), s.options)
	if err != nil {
		t.Fatalf("%q: %v", s.content, err)
	}
	actual := fmt.Sprint(strings.Join(table.ColumnNames, ","), " ", table.Data)
	if actual != s.expected || len(table.Data) != table.RowCount*table.ColumnCount {
		t.Errorf("%q: actual %q in %d × %d, expected %q", s.content, actual, table.RowCount, table.ColumnCount, s.expected)
	}
	return table
}

const (
	namedTable   = "x,y [1.5 -2 3 1234.5]"
	unnamedTable = "column 1,column 2 [1.5 -2 3 1234.5]"
)

func listValidCases() map[string]testCase {
	return map[string]testCase{
		"CSV":                                   {"x,y\n1.5,-2\n3,1234.5\n", Options{}, namedTable},
		"no header":                             {"1.5\t-2\n3\t1234.5\n", Options{}, unnamedTable},
		"savetxt":                               {"1.5e+00 -2.0e+00\n3.0e+00 1.2345e+03\n", Options{}, unnamedTable},
		"decimal commas":                        {"x;y\n1,5;-2\n3;1.234,5\n", Options{}, namedTable},
		"decimal commas, no header":             {"1,5;-2\n3;1234,5\n", Options{}, unnamedTable},
		"quoted commas":                         {"x,y\n\"1,5\",-2\n3,\"1234,5\"\n", Options{}, namedTable},
		"thousands":                             {"x,y\n1.5,−2\n3,\"1,234.5\"\n", Options{}, namedTable},
		"explicit thousands":                    {"x;y\n1,000;2\n3;4\n", Options{Decimal: textfile.DecimalPoint}, "x,y [1000 2 3 4]"},
		"ids, text, dates":                      {"patientID,x,who,y,on,date\n70,1.5,Ana,-2,2020-01-01,43831\n12,3,\"Li, B\",1234.5,2020-01-02,43832\n", Options{}, namedTable},
		"row names":                             {"\"\",\"x\",\"y\"\n\"1\",1.5,-2\n\"2\",3,1234.5\n", Options{}, namedTable},
		"acid is not an id":                     {"acid,T\n1,5\n2,7\n", Options{}, "acid,T [1 5 2 7]"},
		"empty column":                          {"x,note,y\n1.5,,-2\n3,,1234.5\n", Options{}, namedTable},
		"title":                                 {"Spring trial;\n;\nx;y\n1,5;-2\n3;1234,5\n;\n", Options{}, namedTable},
		"dropped rows":                          {"x,y\nNA,1\n1.5,-2\n7,\n3,1234.5\n#N/A,1\n", Options{DropMissing: true}, namedTable},
		"missing value in an unselected column": {"x,y,z\n1.5,-2,\n3,1234.5,1\n", Options{Columns: "1-2"}, namedTable},
		"columns by name":                       {"y,z,x\n-2,0,1.5\n1234.5,0,3\n", Options{Columns: "X, y"}, namedTable},
		"range of names":                        {"a-b,x,y\n0,1.5,-2\n0,3,1234.5\n", Options{Columns: "x-y"}, namedTable},
		"open range":                            {"a-b,x,y\n0,1.5,-2\n0,3,1234.5\n", Options{Columns: "2-"}, namedTable},
		"dash in a name":                        {"a-b,a,b\n1,2,3\n", Options{Columns: "a-b"}, "a-b [1]"},
		"explicitly selected id":                {"id,x\n1,2\n", Options{Columns: "1,2"}, "id,x [1 2]"},
		"numbers above dates":                   {",0,1\n2020-01-01,1.5,-2\n2020-01-02,3,1234.5\n", Options{}, "0,1 [1.5 -2 3 1234.5]"},
		"wavelengths":                           {"sample,850,852\ns1,1.5,-2\ns2,3,1234.5\n", Options{}, "850,852 [1.5 -2 3 1234.5]"},
		"labels, no header":                     {"Peru,1.5,-2\nChad,3,1234.5\n", Options{}, "column 2,column 3 [1.5 -2 3 1234.5]"},
		"explicit header":                       {"0,1\n1.5,2.5\n", Options{Header: textfile.HeaderPresent}, "0,1 [1.5 2.5]"},
	}
}

func TestReadsTablesInEveryEncoding(t *testing.T) {
	for name, s := range listValidCases() {
		t.Run(name, func(t *testing.T) {
			for _, s.content = range filetest.BuildEncodingVariants(s.content) {
				assertTable(t, s)
			}
		})
	}
}

func TestArrays(t *testing.T) {
	assertTable(t, testCase{filetest.CompressGzip(filetest.EncodeNPY([]int{2, 2}, 1.5, -2, 3, 1234.5)), Options{}, unnamedTable})
	withNaN := filetest.EncodeNPY([]int{2, 3}, 1, 2, 3, math.NaN(), 5, 6)
	assertTable(t, testCase{withNaN, Options{Columns: "3,1", DropMissing: true}, "column 3,column 1 [3 1]"})
}

func TestInputNotes(t *testing.T) {
	content := "Id;x;who;y\n1;1,5;Ana;-2\n2;;Bo;0\n3;3;Cy;1234,5\n"
	table := assertTable(t, testCase{content, Options{DropMissing: true}, namedTable})
	expected := `Read 2 rows and 2 columns from text separated by semicolons, with decimal commas.
Excluded column 1 ("Id"): it contains ids or row numbers.
Excluded column 3 ("who"): it contains text.
Dropped 1 row with a missing value.`
	if actual := strings.Join(table.InputNotes, "\n"); actual != expected {
		t.Errorf("actual notes\n%s\nexpected\n%s", actual, expected)
	}
}

func listInvalidCases() []testCase {
	return []testCase{
		{"x,y\n1,2\n\n3,\n", Options{}, `:4: row 2 has no value in column 2 ("y"); values are missing in 1 of 2 rows; pass --drop-missing`},
		{"x,y\n1,\n,2\n", Options{DropMissing: true}, "exclude the columns with missing values"},
		{"x,y\n1,2\n3,abc\n5,6\n", Options{DropMissing: true}, `:3: column 2 ("y") has "abc"`},
		{"x,y\n1,2\n3,inf\n5,6\n", Options{}, "not a finite number"},
		{"x,y\n1,abc\n3,4\n", Options{}, `has "abc"`},
		{"x,y\n1,12%\n3,14%\n", Options{}, "without symbols"},
		{"x;y\n1,234;2\n3;4\n", Options{}, "pass --decimal"},
		{"x;y\n1,5;2,5\n3.5;4\n", Options{}, "the other numbers have decimal commas"},
		{"x;y\n" + strings.Repeat("1;2\n", 50_000) + "1,234;2\n", Options{}, "--decimal"},
		{"x,y\n1,2\n3,4,5\n6,7\n", Options{}, ":3: the row"},
		{"who,x\nAna,1\nBo,2\nTotal,3\n", Options{}, `:4: the last row is labelled "Total"`},
		{"x,y\n1,2\n3,4\n5,6\n7,9\n16,21\n", Options{}, "totals of the columns"},
		{"0,1,2\n1.5,2.5,0.5\n", Options{}, "pass --header"},
		{"400.1,402,404,406.2,408,410,412,414,416,418,420\n1,5,2,7,1,1,2,8,1,2,1\n", Options{}, "pass --header"},
		{"country,2019,2020\nPeru,1.5,-2\nChad,3,1234.5\n", Options{}, "pass --header"},
		{",5,7\n1,2,3\n4,5,6\n", Options{}, "row 1 has no value in column 1"},
		{"site,1,2,3\nPeru,1.5,2.5,0.5\nChad,3,1,2\n", Options{}, "pass --header"},
		{"0\n1,2,3,4\n1,5,2,7\n", Options{}, ":1: the row"},
		{"x,time\n1.5,1200\n2.5,3000\n", Options{}, "pass --columns 1 to omit that, or --columns 1,2"},
		{"x;y\n1.234;2.500\n3.125;4.750\n5,5;1,5\n", Options{}, "pass --decimal comma"},
		{"a,b\nc,d\n", Options{}, "no column contains numeric data"},
		{"x,y\n1,2\n", Options{Columns: "1-3"}, "there is no column 3"},
		{"x,y\n1,2\n", Options{Columns: "0"}, "range from 1"},
		{"x,y\n1,2\n", Options{Columns: "2-1"}, "ends before it starts"},
		{"x,y\n1,2\n", Options{Columns: "1-2,y"}, "listed twice"},
		{"x,y\n1,2\n", Options{Columns: "z"}, `the header has "x", "y"`},
		{"x,x\n1,2\n", Options{Columns: "x"}, "several columns"},
		{filetest.EncodeNPY([]int{2}, 1, 2), Options{}, "shape [2]"},
		{filetest.EncodeNPY([]int{2, 1}, 1, math.Inf(1)), Options{}, "row 2 has +Inf in column 1"},
		{filetest.EncodeNPY([]int{2, 1}, 1, math.NaN()), Options{}, "row 2 has no value in column 1"},
	}
}

func TestRejectsInvalidFiles(t *testing.T) {
	for _, s := range listInvalidCases() {
		_, err := ReadTable(filetest.WriteTempFile(t, s.content), s.options)
		filetest.AssertInputError(t, err, s.expected)
	}
}

func TestRejectsOversizedInputInBoundedMemory(t *testing.T) {
	for content, expected := range map[string]string{
		filetest.EncodeNPY([]int{1e9, 10}):    "exceeds the limit",
		filetest.EncodeNPY([]int{1e8, 10}):    "ends before",
		filetest.BuildGzipBomb("", "1,2,3\n"): "compression ratio",
	} {
		file := filetest.WriteTempFile(t, content)
		filetest.AssertInputErrorInBoundedMemory(t, func() error {
			_, err := ReadTable(file, Options{})
			return err
		}, expected)
	}
}

// generateGaussianTable returns a table of standard normal numbers in row-major order, and its CSV text with enough
// digits to round-trip.
func generateGaussianTable(rowCount, columnCount int) ([]float64, string) {
	random := rand.New(rand.NewPCG(1, 2))
	data := make([]float64, rowCount*columnCount)
	var text []byte
	for i := range data {
		data[i] = random.NormFloat64()
		text = append(strconv.AppendFloat(text, data[i], 'g', -1, 64), ',')
		if (i+1)%columnCount == 0 {
			text[len(text)-1] = '\n'
		}
	}
	return data, string(text)
}

func TestLargeTablesRoundTripForAnyThreadCount(t *testing.T) {
	for _, shape := range [][2]int{{40_000, 3}, {8, 20_000}} {
		expected, text := generateGaussianTable(shape[0], shape[1])
		for _, threads := range []int{1, 3} {
			table, err := ReadTable(filetest.WriteTempFile(t, text), Options{Threads: threads})
			if err != nil || table.ColumnCount != shape[1] || !slices.Equal(table.Data, expected) {
				t.Errorf("%v on %d threads differs: %v", shape, threads, err)
			}
		}
	}
}

func TestRealTables(t *testing.T) {
	var reference struct {
		Files map[string]struct {
			Columns     string `json:"columns_used"`
			Shape       []int
			Eigenvalues []float64 `json:"top5_eigenvalues"`
		}
	}
	sharedtest.ReadJSON(t, "data/facts.json", &reference)
	tableCount := 0
	for name, expected := range reference.Files {
		if expected.Shape == nil {
			continue
		}
		tableCount++
		table, err := ReadTable(sharedtest.FindFile(t, "data/"+name), Options{Columns: expected.Columns})
		if err != nil || table.RowCount != expected.Shape[0] || table.ColumnCount != expected.Shape[1] {
			t.Fatalf("%s: expected the shape %v; the error is %v", name, expected.Shape, err)
		}
		var covariance mat.SymDense
		stat.CovarianceMatrix(&covariance, mat.NewDense(table.RowCount, table.ColumnCount, table.Data), nil)
		var eigen mat.EigenSym
		eigen.Factorize(&covariance, false)
		for i, value := range expected.Eigenvalues { // The reference values are printed to ten digits.
			actual := eigen.Values(nil)[table.ColumnCount-1-i] * (1 - 1/float64(table.RowCount))
			if math.Abs(actual/value-1) > 1e-9 {
				t.Errorf("%s: eigenvalue %d is %v, expected %v", name, i+1, actual, value)
			}
		}
	}
	if tableCount < 4 {
		t.Errorf("only %d tables were found", tableCount)
	}
}

func TestRealTablesByDefault(t *testing.T) {
	for name, columnCount := range map[string]int{
		"winequality-red.csv": 12, "winequality-red-decimal-comma.csv": 12, "tecator.csv": 125, "digits.csv.gz": 65,
	} {
		table, err := ReadTable(sharedtest.FindFile(t, "data/tables/"+name), Options{})
		if err != nil || table.ColumnCount != columnCount {
			t.Errorf("%s: expected %d columns and no error; the error is %v", name, columnCount, err)
		}
	}
}

func TestMutatedFilesNeverPanic(t *testing.T) {
	var contents []string
	for _, s := range slices.Concat(slices.Collect(maps.Values(listValidCases())), listInvalidCases()) {
		contents = append(contents, s.content[:min(len(s.content), 200)])
	}
	filetest.FuzzWithMutations(t, contents, func(t *rapid.T, path string) error {
		options := rapid.SampledFrom([]Options{
			{}, {DropMissing: true}, {Columns: "2-"}, {Columns: "2,1", DropMissing: true},
		}).Draw(t, "options")
		options.Header = textfile.HeaderMode(rapid.IntRange(0, 2).Draw(t, "header"))
		table, err := ReadTable(path, options)
		if err == nil && (len(table.Data) != table.RowCount*table.ColumnCount || slices.ContainsFunc(table.Data, math.IsNaN)) {
			t.Fatalf("invalid table %+v", table)
		}
		return err
	})
}

func FuzzTable(f *testing.F) {
	for _, s := range listValidCases() {
		f.Add(s.content, s.options.Columns, s.options.DropMissing)
	}
	for _, s := range listInvalidCases() {
		if len(s.content) < 1000 {
			f.Add(s.content, s.options.Columns, s.options.DropMissing)
		}
	}
	f.Fuzz(func(t *testing.T, content, columns string, drop bool) {
		table, err := ReadTable(filetest.WriteTempFile(t, content), Options{Columns: columns, DropMissing: drop})
		if err != nil {
			filetest.AssertInputError(t, err, "")
			return
		}
		if len(table.Data) == 0 || len(table.Data) != table.RowCount*table.ColumnCount || len(table.ColumnNames) != table.ColumnCount ||
			slices.ContainsFunc(table.Data, func(x float64) bool { return math.IsNaN(x) || math.IsInf(x, 0) }) {
			t.Fatalf("invalid table %+v", table)
		}
	})
}

func BenchmarkRead(b *testing.B) {
	for name, shape := range map[string][2]int{"tall": {200_000, 10}, "wide": {100, 20_000}} {
		b.Run(name, func(b *testing.B) {
			_, text := generateGaussianTable(shape[0], shape[1])
			path := filetest.WriteTempFile(b, text)
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				if _, err := ReadTable(path, Options{}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
