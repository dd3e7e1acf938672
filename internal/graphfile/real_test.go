package graphfile

import (
	"slices"
	"strconv"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/eigenlab/eigenlab/internal/graph"
	"github.com/eigenlab/eigenlab/internal/linalg"
	"github.com/eigenlab/eigenlab/internal/sharedtest"
)

func readSharedGraph(t testing.TB, name string, options Options) *Network {
	t.Helper()
	network, err := ReadGraph(sharedtest.FindFile(t, "data/"+name), options)
	if err != nil {
		t.Fatal(err)
	}
	return network
}

// checkSpectrum compares the eigenvalues of largest magnitude with expected. The relative tolerance accounts for the
// number of digits to which the expected values are printed.
func checkSpectrum(t *testing.T, g graph.Graph, expected []float64, tolerance float64) {
	t.Helper()
	pairs, err := linalg.ComputeLeadingEigenpairs(g, len(expected), linalg.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(expected, pairs.Values, cmpopts.EquateApprox(tolerance, 0)); diff != "" {
		t.Error(diff)
	}
}

func TestRealGraphs(t *testing.T) {
	type counts struct {
		Nodes, Edges int
		Looped       int `json:"nodes_with_self_loop"`
		Isolated     int `json:"isolated_nodes"`
	}
	var reference struct {
		Files map[string]struct {
			counts
			Eigenvalues []float64 `json:"top5_eigenvalues"`
		}
	}
	sharedtest.ReadJSON(t, "data/facts.json", &reference)
	graphCount := 0
	for name, expected := range reference.Files {
		if expected.Nodes == 0 {
			continue
		}
		graphCount++
		t.Run(name, func(t *testing.T) {
			network := readSharedGraph(t, name, Options{})
			g := network.Graph
			isolated := slices.DeleteFunc(graph.ListDegrees(g), func(degree int) bool { return degree > 0 })
			if actual := (counts{g.GetSize(), int(g.GetEdgeCount()), len(network.SelfLoopNodes), len(isolated)}); actual != expected.counts {
				t.Errorf("actual %+v, expected %+v", actual, expected.counts)
			}
			checkSpectrum(t, g, expected.Eigenvalues, 1e-9)
		})
	}
	if graphCount < 8 {
		t.Errorf("only %d graphs were found", graphCount)
	}
}

func TestRealTimeOrders(t *testing.T) {
	for name, expected := range map[string][]string{
		"graphs/football_results.csv.gz": {"Scotland", "England", "Wales"},
		"graphs/CollegeMsg.txt.gz":       {"1", "2", "3"},
		"fb-messages.edges":              {"730", "563", "674"},
	} {
		if actual := readSharedGraph(t, name, Options{}).ListNodeNames()[:3]; !slices.Equal(actual, expected) {
			t.Errorf("%s starts with %q, expected %q", name, actual, expected)
		}
	}
}

func TestNewYorkCheckIns(t *testing.T) {
	options := Options{Events: sharedtest.FindFile(t, "data/gowalla/nyc_checkins.txt.gz")}
	network := readSharedGraph(t, "gowalla/nyc_edges.txt.gz", options)
	g := network.BuildObservedGraph(1)
	if network.Graph.GetSize() != 7115 || g.GetSize() != 138_957 || g.GetEdgeCount() != 79_230_695 {
		t.Errorf("actual %d users, %d check-ins and %d edges", network.Graph.GetSize(), g.GetSize(), g.GetEdgeCount())
	}
	checkSpectrum(t, g, []float64{6565.4914, -4551.3982, 3525.9931, -3472.0344, -2633.6914}, 2e-8)
}

func TestUCIrvineWalks(t *testing.T) {
	var reference struct {
		UCIrvine struct {
			Notebook struct {
				UserIDs []int `json:"user_ids"`
			} `json:"notebook_walk_seed_1"`
			Walks map[string]struct {
				Excursions []int
				FirstIDs   []int `json:"first_ids"`
			} `json:"deterministic_walks"`
		} `json:"uc_irvine"`
	}
	sharedtest.ReadJSON(t, "reference/mrgg.json", &reference)
	formatIDs := func(ids []int) (names []string) {
		for _, id := range ids {
			names = append(names, strconv.Itoa(id))
		}
		return names
	}
	for prefix, step := range map[string]Step{
		"directed_oldest": OldestSent, "undirected_oldest": OldestContact, "undirected_last_message": LongestSilent,
	} {
		for suffix, skips := range map[string]bool{"_loops_count": false, "_loops_dropped": true} {
			expected := reference.UCIrvine.Walks[prefix+suffix]
			options := Options{Order: ByWalk, Walk: Walk{Step: step, SkipsLoops: skips}}
			actual := readSharedGraph(t, "fb-messages.edges", options)
			names := actual.ListNodeNames()
			if !slices.Equal(actual.ExcursionLengths, expected.Excursions) ||
				!slices.Equal(names[:len(expected.FirstIDs)], formatIDs(expected.FirstIDs)) {
				t.Errorf("%s: actual excursion lengths %v and first names %v, expected %+v",
					prefix+suffix, actual.ExcursionLengths, names[:8], expected)
			}
		}
	}
	published := readSharedGraph(t, "fb-messages.edges", Options{OrderNames: formatIDs(reference.UCIrvine.Notebook.UserIDs)})
	if g := published.Graph; g.GetSize() != 302 || g.GetEdgeCount() != 1710 || len(published.SelfLoopNodes) != 302 {
		t.Errorf("the published walk has %d nodes, %d edges and %d loops", g.GetSize(), g.GetEdgeCount(), len(published.SelfLoopNodes))
	}
}

func BenchmarkFriendships(b *testing.B) {
	for b.Loop() {
		readSharedGraph(b, "gowalla/all_edges_renumbered.txt.gz", Options{})
	}
}

func BenchmarkCheckIns(b *testing.B) {
	for b.Loop() {
		options := Options{Events: sharedtest.FindFile(b, "data/gowalla/nyc_checkins.txt.gz")}
		readSharedGraph(b, "gowalla/nyc_edges.txt.gz", options)
	}
}
