package graphfile

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/eigenlab/eigenlab/internal/textfile"
	"github.com/eigenlab/eigenlab/internal/textfile/filetest"
)

// formatNetwork returns the node names in order, followed by the edges as pairs of node indices.
func formatNetwork(n *Network) string {
	text := strings.Join(n.ListNodeNames(), ",") + " /"
	for i := range n.Graph.GetSize() {
		for _, j := range n.Graph.AppendNeighbours(nil, i) {
			if int(j) > i {
				text += fmt.Sprintf(" %d-%d", i, j)
			}
		}
	}
	return text
}

// assertNetwork reads content with options, compares the result of formatNetwork with expected, and returns the
// network.
func assertNetwork(t *testing.T, content string, options Options, expected string) *Network {
	t.Helper()
	network, err := ReadGraph(filetest.WriteTempFile(t, content), options)
	if err != nil {
		t.Fatalf("%q: %v", content, err)
	}
	if actual := formatNetwork(network); actual != expected {
		t.Errorf("%q: actual %q, expected %q", content, actual, expected)
	}
	return network
}

// testCase is the content of a file, with the expected result of formatNetwork or a substring of the expected error.
type testCase struct {
	content  string
	options  Options
	expected string
}

const (
	pathGraph         = "1,2,3,4 / 0-1 1-2 2-3"
	reversedPathGraph = "3,4,2,1 / 0-1 0-2 2-3" // pathGraph with its links in reverse time order
	namedPathGraph    = "Cy Z,Di,Bø,Ana / 0-1 0-2 2-3"
)

func listValidCases() map[string]testCase {
	return map[string]testCase{
		"SNAP":                     {"# Nodes: 4 Edges: 3\n# FromNodeId\tToNodeId\n3\t4\n2\t1\n1\t2\n2 3\n", Options{}, pathGraph},
		"SNAP with times":          {"1 2 1082040963\n2 3 1082040962\n3 4 1082040961\n", Options{}, reversedPathGraph},
		"KONECT":                   {"% sym positive\n% 3 4 4\n1 2 1 30\n2 3 7 20\n3 4 1 10\n", Options{}, reversedPathGraph},
		"KONECT, weights":          {"% asym posweighted\n1 2 3000\n2 3 2000\n3 4 1500\n", Options{}, pathGraph},
		"KONECT, bipartite":        {"% bip unweighted\n1 1\n2 1\n", Options{}, "left 1,right 1,left 2 / 0-1 1-2"},
		"SocioPatterns":            {"20\t3\t4\n40\t2\t3\n100\t1\t2\n", Options{Time: "1"}, reversedPathGraph},
		"SocioPatterns, classes":   {"1385982020 3 4 MP PC\n1385982040 2 3 PC MP\n1385982060 1 2 MP PC\n", Options{}, reversedPathGraph},
		"Gephi":                    {"Source,Target,Type,Id,Label,timeset,Weight\n1,2,Undirected,0,,,1.0\n2,3,Undirected,1,,,2\n3,4,Undirected,2,,,1\n", Options{}, pathGraph},
		"pandas' index":            {",a,b\n0,1,2\n1,2,3\n2,3,4\n3,4,3\n4,1,2\n", Options{}, pathGraph},
		"columns in any order":     {"Weight;TIME;To;From\n1,5;3,5;2;1\n2;3,25;3;2\n1;-1;4;3\n", Options{}, reversedPathGraph},
		"ids as floats":            {"1.0e+00 2.000000000000000000e+00\n2.0 3\n3 4.00\n", Options{}, pathGraph},
		"ids with three zeros":     {"2.000 1.000\n0.000 1.000\n", Options{}, "0.000,1.000,2.000 / 0-1 1-2"},
		"long ids":                 {"900000000003 900000000002\n900000000001 900000000002\n", Options{}, "900000000001,900000000002,900000000003 / 0-1 1-2"},
		"long ids with times":      {"900000003 900000002 1082040962\n900000001 900000002 1082040961\n", Options{}, "900000001,900000002,900000003 / 0-1 1-2"},
		"2 before 10":              {"10 2\n-1 007\n", Options{}, "-1,2,007,10 / 0-2 1-3"},
		"mixed names":              {"10 2\na#1 2\n", Options{}, "10,2,a#1 / 0-1 1-2"},
		"grouped ids":              {"from;to\n1.001;2\n2;999\n", Options{}, "2,999,1.001 / 0-1 0-2"},
		"Unicode-equivalent names": {"from,to\nZoé Li,Al\nAl,Zoe\u0301\u00a0Li\nＡｌ,al\n", Options{}, "Zoé Li,Al,al / 0-1 1-2"},
		"weights":                  {"1 2 0.5\n2 3 0.25\n3 4 0.75\n", Options{}, pathGraph},
		"counts":                   {"1 2 5\n2 3 1\n3 4 2\n", Options{}, pathGraph},
		"weight 0":                 {"from,to,weight\n1,2,1\n1,3,0\n", Options{}, "1,2,3 / 0-1"},
		"concatenated files":       {"from,to\nAna,Bo\nCy,Bo\nDi,Bo\nfrom,to\nEd,Bo\n", Options{}, "Ana,Bo,Cy,Di,Ed / 0-1 1-2 1-3 1-4"},
		"declared nodes":           {"# nodes: 1..5\nsource,target\n4,2\n", Options{}, "1,2,3,4,5 / 1-3"},
		"declared, no edges":       {"# nodes: 0..2\nsource,target\n", Options{}, "0,1,2 /"},
		"node with only a loop":    {"1 2\n3 3\n", Options{}, "1,2,3 / 0-1"},
		"ISO dates":                {"date,a,b\n1970-01-02,Ana,Bø\n1969-12-31,Bø,Cy Z\n1872-11-30,\"Cy Z\",Di\n", Options{}, namedPathGraph},
		"zones":                    {"Ana,Bø,2020-01-01T09:00:00-05:00\nBø,Cy Z,2020-01-01T13:00:00Z\nCy Z,Di,2020-01-01T14:00:00+02:00\n", Options{}, namedPathGraph},
		"day first":                {"from,to,when\nAna,Bø,01/03/2020\nBø,Cy Z,02/02/2020\nCy Z,Di,13/01/2020\n", Options{}, namedPathGraph},
		"month first":              {"from,to,when\nAna,Bø,3/1/2020\nBø,Cy Z,2/2/2020 1:00 PM\nCy Z,Di,1/13/2020\n", Options{}, namedPathGraph},
		"explicit day first":       {"from,to,when\nAna,Bø,01.03.2020\nBø,Cy Z,02.02.2020\nCy Z,Di,03.01.2020\n", Options{DateOrder: textfile.DayFirst}, namedPathGraph},
		"day numbers":              {"from,to,date\nAna,Bø,43831.75\nBø,Cy Z,43831.5\nCy Z,Di,9\n", Options{}, namedPathGraph},
		"date, then time":          {"1 2 2020-01-01 11:00\n2 3 2020-01-01 10:00\n3 4 2020-01-01 9:00\n", Options{}, reversedPathGraph},
		"date and time named":      {"date,time,from,to\n2020-01-02,08:00,1,2\n2020-01-01,10:00,2,3\n2020-01-01,09:00,3,4\n", Options{}, reversedPathGraph},
		"by flags":                 {"x,y,z,w\n3,1,9,2\n2,2,9,3\n1,3,9,4\n", Options{Source: "Y", Target: "4", Time: "x"}, reversedPathGraph},
		"no time":                  {"1 2 1082040963\n2 3 1082040962\n3 4 1082040961\n", Options{Time: NoTime}, pathGraph},
		"dates, but no time":       {"2020-01-03,1,2\n2020-01-02,2,3\n2020-01-01,3,4\n", Options{Time: NoTime}, pathGraph},
		"by id":                    {"from,to,when\n1,2,3/1/20\n2,3,2/1/20\n3,4,1/1/20\n", Options{Order: ByID}, pathGraph},
		"by appearance":            {"3 4\n2 3\n1 2\n", Options{Order: ByAppearance}, reversedPathGraph},
		"hashtags":                 {"#go,#c\n#c,#zig\n", Options{NoComments: true}, "#go,#c,#zig / 0-1 1-2"},
		"words as nodes":           {"cat,dog\ndog,bone\nparent,child\ncat,milk\n", Options{}, "cat,dog,bone,parent,child,milk / 0-1 0-5 1-2 3-4"},
		"explicit header":          {"left,right\nAna,Bo\n", Options{Header: textfile.HeaderPresent}, "Ana,Bo / 0-1"},
		"explicitly no header":     {"source,target\nsea,target\n", Options{Header: textfile.HeaderAbsent}, "source,target,sea / 0-1 1-2"},

		"GraphML":                       {`<graphml><graph><node id="1"/><edge source="2" target="1"/><edge source="2" target="3"/><edge source="3" target="4"/></graph></graphml>`, Options{}, pathGraph},
		"GML":                           {"Creator \"x\"\ngraph [ # c\n node [ id 7 label \"B&#248;\" graphics [ id 9 ] ] node [ id 8 label \"a ]\" ] edge [ source 7 target 8 ] ]\n", Options{}, "Bø,a ] / 0-1"},
		"Pajek":                         {"*Vertices 4\n*Arcs\n1 2 1.0\n*Edgeslist\n3 2 4\n", Options{}, pathGraph},
		"adjacency list":                {"2 1 3\n3 4\n4\n", Options{Format: AdjacencyList}, pathGraph},
		"Matrix Market, cancelling":     {"%%MatrixMarket matrix coordinate real general\n3 3 3\n1 2 1.0D+00\n2 3 1\n2 3 -1\n", Options{}, "1,2,3 / 0-1"},
		"Matrix Market":                 {"%%MatrixMarket matrix coordinate pattern symmetric\n% c\n5 5 3\n2 1\n3 2\n4 3\n", Options{}, "1,2,3,4,5 / 0-1 1-2 2-3"},
		"Matrix Market, values":         {"%MatrixMarket MATRIX Coordinate Real General\n4 4 4\n1 2 .5\n3 2 -1\n3 4 1\n1 4 0\n", Options{}, pathGraph},
		"Matrix Market, array":          {"%%MatrixMarket matrix array integer general\n2 2\n0\n0\n1\n0\n", Options{}, "1,2 / 0-1"},
		"Matrix Market, lower":          {"%%MatrixMarket matrix array real symmetric\n4 4\n0\n1\n0\n0\n0\n1\n0\n0\n1\n0\n", Options{}, pathGraph},
		"Matrix Market, skew":           {"%%MatrixMarket matrix array real skew-symmetric\n4 4\n1\n0\n0\n1\n0\n1\n", Options{}, pathGraph},
		"matrix":                        {"0,1,0,0\n1,0,1,0\n0,1,0,1\n0,0,1,0\n", Options{}, pathGraph},
		"matrix of 3":                   {"0 1 1\n1 0 0\n1 0 0\n", Options{}, "1,2,3 / 0-1 0-2"},
		"matrix of weights":             {"0;2,5;0;0\n2,5;0;1;0\n0;1;0;7\n0;0;7;0\n", Options{}, pathGraph},
		"matrix from savetxt":           {"0.0e+00 1.0e+00 0.0e+00\n1.0e+00 0.0e+00 0.0e+00\n0.0e+00 0.0e+00 0.0e+00\n", Options{}, "1,2,3 / 0-1"},
		"matrix from R":                 {"\"\",\"A.b\",\"X7\",\"c\"\n\"A b\",0,1,0\n\"7\",1,NA,1\n\"c\",0,1,0\n", Options{}, "A b,7,c / 0-1 1-2"},
		"matrix, R's columns":           {"V1 V2 V3\n\"1\" 0 1 0\n\"2\" 1 0 1\n\"3\" 0 1 0\n", Options{}, "1,2,3 / 0-1 1-2"},
		"matrix with i and j":           {"e,f,g,h,i,j\n0,2,0,0,0,0\n" + strings.Repeat("0,0,0,0,0,0\n", 4) + "0,0,0,0,3,0\n", Options{}, "e,f,g,h,i,j / 0-1 4-5"},
		"pandas' numbers, not a matrix": {",0,1\n0,1,2\n1,2,3\n2,3,4\n3,4,3\n", Options{}, pathGraph},
		"matrix, no corner":             {"a b c\na 0 1 0\nb 1 0 1\nc 0 1 0\n", Options{}, "a,b,c / 0-1 1-2"},
		"matrix, column names":          {"a,b,c\n0,1,0\n1,0,1\n0,1,0\n", Options{}, "a,b,c / 0-1 1-2"},
		"matrix, row names":             {"a,0,1,0\nb,1,0,1\nc,0,1,0\n", Options{}, "a,b,c / 0-1 1-2"},
		"matrix, numbered":              {",1,2,3,4\n1,0,1,0,0\n2,1,0,1,0\n3,0,1,0,1\n4,0,0,1,0\n", Options{}, pathGraph},
		"matrix, numbered above":        {"1,2,3,4\n0,1,0,0\n1,0,1,0\n0,1,0,1\n0,0,1,0\n", Options{}, pathGraph},
		"matrix, shuffled":              {",c,a,b\na,0,0,1\nb,1,1,0\nc,0,0,1\n", Options{}, "a,b,c / 0-1 1-2"},
		"matrix, one triangle":          {";a;b;c\na;;1;\nb;;;1\nc;;;\n", Options{}, "a,b,c / 0-1 1-2"},
		"matrix of Booleans":            {",a,b,c\na,FALSE,TRUE,FALSE\nb,TRUE,FALSE,TRUE\nc,FALSE,TRUE,FALSE\n", Options{}, "a,b,c / 0-1 1-2"},
		"matrix, unnamed Booleans":      {"False,True,False\nTrue,False,True\nFalse,True,False\n", Options{}, "1,2,3 / 0-1 1-2"},
		"two edges, not a matrix":       {"1 2\n2 3\n", Options{}, "1,2,3 / 0-1 1-2"},
		"a triangle, not a matrix":      {"0 1\n1 2\n2 0\n", Options{}, "0,1,2 / 0-1 0-2 1-2"},
		"one edge, not a matrix":        {"0 1\n", Options{}, "0,1 / 0-1"},
		"explicit matrix":               {"1 2 3\n0 0 0\n0 0 0\n", Options{Format: Matrix}, "1,2,3 / 0-1 0-2"},
	}
}

func TestReadsFormatsInEveryEncoding(t *testing.T) {
	for name, s := range listValidCases() {
		t.Run(name, func(t *testing.T) {
			for _, content := range filetest.BuildEncodingVariants(s.content) {
				assertNetwork(t, content, s.options, s.expected)
			}
		})
	}
}

func TestEverySeparator(t *testing.T) {
	for _, separator := range []string{",", ";", "\t", "|", " ", ", ", "   ", " ; "} {
		for _, title := range []string{"", "Messages of the spring term\n\n"} {
			content := title + strings.ReplaceAll("Src,DST,Time\n1,2,30\n2,3,20\n3,4,10\n", ",", separator)
			assertNetwork(t, content, Options{}, reversedPathGraph)
		}
	}
}

func TestArrays(t *testing.T) {
	const fromZero = "0,1,2,3 / 0-1 1-2 2-3"
	matrix := filetest.EncodeNPY([]int{4, 4}, 0, 1, 0, 0, 1, 0, 2, 0, 0, 0, 0, 1, 0, 0, 1, 0)
	assertNetwork(t, matrix, Options{}, fromZero)
	assertNetwork(t, filetest.CompressGzip(matrix), Options{}, fromZero)
	assertNetwork(t, filetest.EncodeNPY([]int{3, 2}, 0, 1, 1, 2, 2, 3), Options{}, fromZero)
	assertNetwork(t, filetest.EncodeNPY([]int{2, 3}, 0, 1, 2, 1, 2, 3), Options{}, fromZero)
	assertNetwork(t, filetest.EncodeNPY([]int{3, 3}, 1, 2, 30, 2, 3, 20, 3, 4, 10), Options{Time: "3"}, reversedPathGraph)
}

func TestInputNotes(t *testing.T) {
	content := "from,to,note\nAna,Bo,x\nBo,Ana,x\nBo,Bo,x\nBo,Bo,x\nANA,Bo,x\n"
	network := assertNetwork(t, content, Options{}, "Ana,Bo,ANA / 0-1 1-2")
	expected := `Read 3 nodes and 2 edges from an edge list, with the nodes in column 1 ("from") and column 2 ("to").
Merged repeated and reversed links: 1 of 5.
Dropped 2 self loops, on 1 node.
Ignored column 3 ("note").
Treated "Ana" and "ANA" as different nodes: they differ only in letter case, spaces or a final full stop (1 name like this).
Node order: by first appearance in the file.`
	if actual := strings.Join(network.InputNotes, "\n"); actual != expected || fmt.Sprint(network.SelfLoopNodes) != "[1]" {
		t.Errorf("actual self loops %v and notes\n%s\nexpected [1] and\n%s", network.SelfLoopNodes, actual, expected)
	}
}

func listInvalidCases() []testCase {
	const banner = "%%MatrixMarket matrix coordinate pattern general\n"
	return []testCase{
		{"20 3 4\n40 2 3\n100 1 2\n", Options{}, "--time 1 --source 2 --target 3"},
		{"0,1\n5,6\n", Options{}, "pass --header"},
		{"% sym dynamic\n1 2 1 5\n1 2 -1 6\n", Options{}, "removes a link"},
		{",a,b,c,d\na,1,.2,.3,.1\nb,.2,1,-.4,.1\nc,.3,-.4,1,.5\nd,.1,.1,.5,1\n", Options{}, "correlations"},
		{"<graphml>" + strings.Repeat("<a>", 200), Options{}, "nesting"},
		{"<graphml><graph>", Options{}, "EOF"},
		{"graph [ edge [ source 1 target 2 ] ]", Options{}, "does not declare"},
		{"*Vertices 1000000000\n", Options{}, "exceeds the limit"},
		{"1\n2\n", Options{}, "a link needs two nodes"},
		{"1 2 5\n2 3 6\n3 4 9\n4 1 11\n", Options{}, "pass --time 3 or --time none"},
		{"1 7 8\n2 8 9\n3 9 7\n4 7 9\n", Options{}, "pass --source and --target"},
		{"1 3 4\n2 4 5\n3 5 6\n4 6 3\n5 3 5\n6 4 6\n7 3 4\n", Options{AnyOrder: true}, "pass --source and --target"},
		{"from,to,contact_time\n1,2,5\n", Options{}, "pass --time 3 or --time none"},
		{strings.Repeat("900000001 71 1\n900000002 72 2\n", 10), Options{AnyOrder: true}, "pass --source and --target"},
		{"n,city,p,q\n1,Rome,Al,Bo\n2,Oslo,Bo,Cy\n3,Rome,Cy,Al\n", Options{}, "pass --source and --target"},
		{"from,to,sent,read\n1,2,2020-01-01,2020-01-02\n", Options{}, "is the time; pass --time"},
		{"from,to,when\n1,2,01/02/2020\n2,3,02/01/2020\n", Options{}, `:2: column 3 ("when") has "01/02/2020", and no row shows`},
		{"from,to,when\n1,2,13/02/2020\n2,3,02/13/2020\n", Options{}, "not a day-first date"},
		{"from,to,when\n1,2,13/02/20\n", Options{}, "four digits"},
		{"from,to,when\n1,2,2020-01-01\n2,3,\n", Options{}, ":3: column 3"},
		{"from,to,when\n1,2,2020-01-01\n2,3,2020-02-30\n", Options{}, "not a time"},
		{"from,to\n1,2\n2,3\nNA,3\n", Options{}, ":4: column 1 (\"from\") has no node name"},
		{"from,to\nAna,\n", Options{}, "has no node name"},
		{"1 2 3\n2 3\n3 4 5 6\n", Options{AnyOrder: true}, "fields"},
		{"left,right\n" + strings.Repeat("Ana,Bo\nBo,Cy\n", 6), Options{}, "pass --header"},
		{"1 2\n", Options{Source: "3"}, "--source: there is no column 3"},
		{"from,to\n1,2\n", Options{Time: "when"}, `the header has "from", "to"`},
		{"1 2\n", Options{Source: "1", Target: "1"}, "different columns"},
		{"1 2\n", Options{Order: ByTime}, "specify it with --time"},
		{"a b\n", Options{Order: ByID}, "not an integer"},
		{"1 2\n", Options{Order: ByWalk}, "--walk-minimum"},
		{"# nodes: 1..1000000000\n1 2\n", Options{}, "exceeds the limit"},
		{banner + "3 3 2\n1 2\n", Options{}, "truncated"},
		{banner + "3 3 1\n1 2\n2 3\n", Options{}, "more entries"},
		{banner + "3 3 1\n0 2\n", Options{}, "not an index from 1 to 3"},
		{banner + "3 4 1\n1 2\n", Options{}, "square"},
		{banner + "3 3 1\n1 2\n", Options{Time: "3"}, "do not apply"},
		{"%%MatrixMarket matrix coordinate complex general\n", Options{}, "cannot read"},
		{strings.Repeat("0,1,0,0,1,0,1\n", 5), Options{}, "square"},
		{strings.Repeat("0,1,0,0,1,0,1\n", 9), Options{}, "square"},
		{",a,b,c\na,0,1,0\nb,1,0,1\nd,0,1,0\n", Options{}, `"c" matches no row`},
		{",a,b,c\na,0,1,NA\nb,1,0,1\nc,0,1,0\n", Options{}, "not a finite number"},
		{filetest.EncodeNPY([]int{3}, 1, 2, 3), Options{}, "shape [3]"},
		{filetest.EncodeNPY([]int{3, 2}, 0, 1, 1, 2.5, 2, 3), Options{}, "edge 2 has 2.5"},
		{filetest.EncodeNPY([]int{2, 2}, 0, 1, 1, 2), Options{}, "--format"},
		{filetest.EncodeNPY([]int{4, 3}, make([]float64, 12)...), Options{}, "--time"},
	}
}

func TestRejectsInvalidFiles(t *testing.T) {
	for _, s := range listInvalidCases() {
		_, err := ReadGraph(filetest.WriteTempFile(t, s.content), s.options)
		filetest.AssertInputError(t, err, s.expected)
	}
}

func TestRejectsOversizedInputInBoundedMemory(t *testing.T) {
	const banner = "%%MatrixMarket matrix coordinate pattern general\n"
	for content, expected := range map[string]string{
		banner + "1000000000 1000000000 1\n1 2\n":                         "exceeds the limit",
		banner + "40000000 40000000 400000000\n1 2\n":                     "truncated",
		filetest.EncodeNPY([]int{1e9, 2}):                                 "exceeds the limit",
		filetest.EncodeNPY([]int{4e8, 2}):                                 "ends before",
		filetest.EncodeNPY([]int{1e6, 1e6}):                               "exceeds the limit",
		filetest.EncodeNPY([]int{9e4, 9e4}):                               "ends before",
		filetest.BuildGzipBomb("", strings.Repeat("1,", 19_999)+"1\n"):    "compression ratio",
		filetest.BuildGzipBomb("", "1 2\n"):                               "compression ratio",
		filetest.BuildGzipBomb(filetest.EncodeNPY([]int{4e8, 2}), "\x00"): "compression ratio",
	} {
		file := filetest.WriteTempFile(t, content)
		filetest.AssertInputErrorInBoundedMemory(t, func() error {
			_, err := ReadGraph(file, Options{})
			return err
		}, expected)
	}
}

// A large matrix of mostly zeros has the compression ratio of a decompression bomb, and is longer than the sample.
func TestLargeMatrixOfZeros(t *testing.T) {
	const n = 3000
	var file strings.Builder
	for i := range n {
		row := []byte(strings.Repeat("0,", n))
		row[2*((i+1)%n)] = '1'
		row[2*n-1] = '\n'
		file.Write(row)
	}
	network, err := ReadGraph(filetest.WriteTempFile(t, filetest.CompressGzip(file.String())), Options{})
	if err != nil {
		t.Fatal(err)
	}
	if g := network.Graph; g.GetSize() != n || g.GetEdgeCount() != n || !g.HasEdge(0, n-1) {
		t.Errorf("actual %d nodes and %d edges, expected a cycle", g.GetSize(), g.GetEdgeCount())
	}
}

func TestMutatedFilesNeverPanic(t *testing.T) {
	var contents []string
	for _, s := range slices.Concat(slices.Collect(maps.Values(listValidCases())), listInvalidCases()) {
		contents = append(contents, s.content)
	}
	graph := filetest.WriteTempFile(t, friendshipEdgeList+"1,2\n")
	filetest.FuzzWithMutations(t, contents, func(t *rapid.T, path string) error {
		options := rapid.SampledFrom([]Options{
			{}, {AnyOrder: true}, {Format: Matrix}, {Format: EdgeList}, {Source: "2"}, {Time: "1"},
			{Events: path}, {OrderFile: path},
			{Order: ByWalk, Walk: Walk{MinExcursionLength: 1}},
		}).Draw(t, "options")
		options.Header = textfile.HeaderMode(rapid.IntRange(0, 2).Draw(t, "header"))
		if options.Events != "" || options.OrderFile != "" {
			path = graph
			options.Header = textfile.HeaderAuto
		}
		network, err := ReadGraph(path, options)
		if err == nil && !textfile.AreDistinct(network.ListNodeNames()) {
			t.Fatalf("actual names %q, expected distinct names", network.ListNodeNames())
		}
		return err
	})
}

// assertValidNetworkOrInputError checks that reading path results in an input error, or in a network with at least one
// node and a distinct name for each node.
func assertValidNetworkOrInputError(t *testing.T, path string, options Options) {
	network, err := ReadGraph(path, options)
	if err != nil {
		filetest.AssertInputError(t, err, "")
		return
	}
	names := network.ListNodeNames()
	if len(names) != network.Graph.GetSize() || len(names) == 0 || !textfile.AreDistinct(names) {
		t.Fatalf("%d nodes have the names %q", network.Graph.GetSize(), names)
	}
}

func FuzzGraph(f *testing.F) {
	for _, s := range listValidCases() {
		f.Add(s.content, uint8(0))
	}
	for _, s := range listInvalidCases() {
		f.Add(s.content, uint8(0))
	}
	manyNodes := regexp.MustCompile(`(?is)(nodes|market|vertices).*\d{6}`) // Such files are valid, but too slow to fuzz.
	f.Fuzz(func(t *testing.T, content string, flags uint8) {
		if manyNodes.MatchString(content) {
			return
		}
		options := Options{Format: []Format{"", EdgeList, Matrix}[flags%3], Header: textfile.HeaderMode(flags / 3 % 3)}
		if flags >= 128 {
			options.Order = ByWalk
			options.Walk = Walk{Step: LongestSilent, MinExcursionLength: 1}
		}
		assertValidNetworkOrInputError(t, filetest.WriteTempFile(t, content), options)
	})
}
