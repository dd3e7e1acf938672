package graphfile

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/eigenlab/eigenlab/internal/textfile"
	"github.com/eigenlab/eigenlab/internal/textfile/filetest"
)

const friendshipEdgeList = "from,to\nAna,Bø\nBø,Cy Z\nCy Z,Di\n"

func TestOrderFile(t *testing.T) {
	for names, expected := range map[string]string{
		"Cy Z\nDi\nBø\nAna\n":                 namedPathGraph,
		"name\n\"Cy Z\"\nDi\nBø\nAna\n":       namedPathGraph,
		"rank,who\n1,Cy Z\n2,Di\n3,Bø\n4,Ana": namedPathGraph,
		"Cy Z, Di, Bø, Ana\n":                 namedPathGraph,
		"Di\nAna\nCy Z\n":                     "Di,Ana,Cy Z / 0-2",
		"Name\nEd\nAna\nBø\nCy Z\nDi\n":       "Ed,Ana,Bø,Cy Z,Di / 1-2 2-3 3-4",
	} {
		for _, content := range filetest.BuildEncodingVariants(names) {
			assertNetwork(t, friendshipEdgeList, Options{OrderFile: filetest.WriteTempFile(t, content)}, expected)
		}
	}
	for names, expected := range map[string]string{
		"Ana\nBo\nCy Z\nDi\n":      `:2: "Bo" is not in the graph, while the graph's "Bø" is not listed`,
		"who\nAna\nBø\nCy Z\nDi\n": "delete it if it is a header",
		"Ana\nDi\nAna\n":           ":3: the node \"Ana\" is listed twice",
	} {
		_, err := ReadGraph(filetest.WriteTempFile(t, friendshipEdgeList), Options{OrderFile: filetest.WriteTempFile(t, names)})
		filetest.AssertInputError(t, err, expected)
	}
	// A non-numeric name on the first line is a node, even if numeric names follow it.
	options := Options{Header: textfile.HeaderAbsent, OrderFile: filetest.WriteTempFile(t, "x\n3\n2\n1\n")}
	assertNetwork(t, "x 1\n1 2\n2 3\n", options, "x,3,2,1 / 0-3 1-2 2-3")
}

func TestEvents(t *testing.T) {
	for content, options := range map[string]Options{
		"Di\t2010-03-01T00:00:00Z\t40.5\nDi\t2010-01-01T00:00:00Z\t40.5\nCy Z\t2010-02-01T00:00:00Z\t1\nEd\t2010-04-01T00:00:00Z\t1\n": {},
		"Di 1e9 900000001\nDi 8e8 900000001\n\"Cy Z\" 9e8 900000002\nEd 2e9 900000003\n":                                               {},
		"Di,3\nDi,1\nCy Z,2\nEd,4\n":                          {},
		"Time;Place;User\n3;x;Di\n1;y;Di\n2;x;Cy Z\n4;x;Ed\n": {},
		"a,b,c\n3,Ana,Di\n1,Ana,Di\n2,Ana,Cy Z\n4,Ana,Ed\n":   {EventUser: "c", EventTime: "1"},
		"Di\nCy Z\nDi\nEd\n":                                  {EventTime: NoTime},
	} {
		options.Events = filetest.WriteTempFile(t, content)
		network := assertNetwork(t, friendshipEdgeList, options, "Di,Cy Z,Ed / 0-1")
		g := network.BuildObservedGraph(1)
		actual := fmt.Sprint(network.ListObservedNames(), g.GetSize(), g.GetEdgeCount(), g.HasEdge(0, 2))
		if expected := "[Di Cy Z Di Ed] 4 2 false"; actual != expected {
			t.Errorf("%q: actual %s, expected %s", content, actual, expected)
		}
	}
	for content, expected := range map[string]string{
		"7,1\n8,2\n":        "no user in column 1 is a node",
		"Di\nAna\n":         "--event-time",
		"Di,7,1082040961\n": "--event-time",
	} {
		_, err := ReadGraph(filetest.WriteTempFile(t, friendshipEdgeList), Options{Events: filetest.WriteTempFile(t, content)})
		filetest.AssertInputError(t, err, expected)
	}
}

func TestReadRejectsConflictingOptions(t *testing.T) {
	_, err := ReadGraph(filetest.WriteTempFile(t, friendshipEdgeList), Options{EventTime: "2"})
	if conflict, ok := errors.AsType[*ConflictError](err); !ok || conflict.Key != "events" {
		t.Errorf("actual error %v, expected a conflict of the key events", err)
	}
}

func TestRadixSortIsStable(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		specialTimes := rapid.SampledFrom([]float64{0, math.Copysign(0, -1), -1, 1e9, 1e9 + 1})
		times := rapid.SliceOf(rapid.OneOf(rapid.Float64(), specialTimes)).Draw(t, "times")
		expected := newIndexRange(len(times))
		slices.SortStableFunc(expected, func(a, b int32) int { return cmp.Compare(times[a], times[b]) })
		if actual := sortByTime(newIndexRange(len(times)), times); !slices.Equal(actual, expected) {
			t.Fatalf("actual %v, expected %v", actual, expected)
		}
	})
}

func FuzzEventsAndNames(f *testing.F) {
	for _, content := range []string{
		"Di,3\nAna,1\n", "user;date;time\nDi;13/01/2020;10:00\n", "name\nDi\nAna\n", "Di, Ana\n",
	} {
		f.Add(content)
	}
	graph := filetest.WriteTempFile(f, friendshipEdgeList+"1,2\n")
	f.Fuzz(func(t *testing.T, content string) {
		auxiliaryPath := filetest.WriteTempFile(t, content)
		assertValidNetworkOrInputError(t, graph, Options{Events: auxiliaryPath})
		assertValidNetworkOrInputError(t, graph, Options{OrderFile: auxiliaryPath})
	})
}
