package mrgg

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/eigenlab/eigenlab/experiments/mrgg/model"
	"github.com/eigenlab/eigenlab/harness"
	"github.com/eigenlab/eigenlab/harness/harnesstest"
	"github.com/eigenlab/eigenlab/internal/sharedtest"
)

// formatFileOverride returns the config override that sets key to path.
func formatFileOverride(key, path string) string { return key + "=" + strconv.Quote(path) }

func TestUCIrvineMatchesTheReference(t *testing.T) {
	type run struct {
		R      float64 `json:"R_hat"`
		Kappa0 float64
		Window float64   `json:"heic_start"`
		Path   []float64 `json:"path_d_R"`
		P      []float64 `json:"p_hat"`
		Top    []float64 `json:"top_eigenvalues"`
	}
	var reference struct {
		UCIrvine struct {
			Walk struct {
				Users     []int `json:"user_ids"`
				Authors   run   `json:"authors_code"`
				Reference struct {
					WithLoops    run `json:"loops_kept"`
					WithoutLoops run `json:"loops_dropped"`
				}
			} `json:"notebook_walk_seed_1"`
		} `json:"uc_irvine"`
	}
	sharedtest.ReadJSON(t, "reference/mrgg.json", &reference)
	walk := reference.UCIrvine.Walk
	if fmt.Sprint(strings.Fields(publishedWalkUsers)) != fmt.Sprint(walk.Users) {
		t.Error("publishedWalkUsers differs from the reference walk of the authors' notebook")
	}
	groups := harnesstest.RunConfig(t, NewGraphExperiment(), `
experiment: mrgg-graph
replicates: 1
metrics: [nodes, edges, resolution, kappa0, heic_window, slope_path, eigenvalues, cluster_means]
sweep: {subset: uc-irvine-published, loops: [true, false]}
methods: [{kind: authors-2020, kappa_min: 1e-5, kappa_max: 0.1}, paper]`,
		formatFileOverride("graph", sharedtest.FindFile(t, "data/fb-messages.edges"))).Groups
	for i, expected := range map[int]run{0: walk.Authors, 1: walk.Reference.WithLoops, 3: walk.Reference.WithoutLoops} {
		g := groups[i]
		actual := []float64{
			g.ComputeStat("nodes").Mean, g.ComputeStat("edges").Mean, g.ComputeStat("resolution").Mean,
			g.ComputeStat("kappa0").Mean / expected.Kappa0, g.ComputeStat("heic_window").Mean,
		}
		if !floats.EqualApprox(actual, []float64{302, 1710, expected.R, 1, expected.Window}, 1e-9) ||
			!floats.EqualApprox(g.Curves["eigenvalues"][0].Y[:len(expected.Top)], expected.Top, 1e-9) {
			t.Errorf("%s, loops %s: actual %v, expected %+v", g.Method.Name, g.GetValue("loops"), actual, expected)
		}
	}
	distinct := func(values []float64) []float64 { return slices.Compact(slices.Sorted(slices.Values(values))) }
	if actual := distinct(groups[0].Curves["slope_path"][0].Y); !slices.Equal(actual, distinct(walk.Authors.Path)) {
		t.Errorf("the model sizes on the path are %v, expected %v", actual, walk.Authors.Path)
	}
	actual := distinct(groups[0].Curves["cluster_means"][0].Y)
	if !floats.EqualApprox(actual, distinct(walk.Authors.P), 1e-9) {
		t.Errorf("the coefficients are %v, expected %v", actual, walk.Authors.P)
	}
}

func TestNewYorkCheckIns(t *testing.T) {
	groups := harnesstest.RunConfig(t, NewGraphExperiment(), `
experiment: mrgg-graph
replicates: 1
metrics: [nodes, edges, eigenvalues]
sweep: {node_per: [event, user]}
methods: [{kind: paper, resolution: 2}]`,
		formatFileOverride("graph", sharedtest.FindFile(t, "data/gowalla/nyc_edges.txt.gz")),
		formatFileOverride("events", sharedtest.FindFile(t, "data/gowalla/nyc_checkins.txt.gz"))).Groups
	for i, expected := range [][]float64{
		{138957, 79230695, 6565.4914, -4551.3982, 3525.9931, -3472.0344, -2633.6914},
		{7115, 15692, 48.1942, 24.4045, -21.8833, 19.562, 18.1232},
	} {
		actual := []float64{groups[i].ComputeStat("nodes").Mean, groups[i].ComputeStat("edges").Mean}
		for _, value := range groups[i].Curves["eigenvalues"][0].Y[:5] {
			actual = append(actual, value*actual[0])
		}
		if floats.Distance(actual, expected, math.Inf(1)) > 5.1e-5 {
			t.Errorf("actual %v, expected %v", actual, expected)
		}
	}
}

func writeFile(t *testing.T, name, content string) string {
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// writeSimulatedGraph writes the edge list of a simulated graph with n nodes to a temporary file, and returns its path.
func writeSimulatedGraph(t *testing.T, n int) string {
	m := &model.Model{N: n, Dim: 3, Sparsity: 1, Envelope: model.Sine(), Latitude: model.Beta(5, 1)}
	g, _ := m.Sample(harness.NewSeed("file"), 1)
	var text strings.Builder
	for i, j := range model.IterateEdges(g) {
		fmt.Fprintln(&text, i, j)
	}
	return writeFile(t, "edges.txt", text.String())
}

func TestGraphExperimentConforms(t *testing.T) {
	var events strings.Builder
	for i := range 90 {
		fmt.Fprintln(&events, i*i%61, 1700000000+i)
	}
	config := fmt.Sprintf(`
experiment: mrgg-graph
replicates: 2
sweep: [{graph: %[1]q, held_out: [0, 0.2]}, {graph: %[1]q, events: %q, node_per: [event, user], held_out: [0, 0.2]}]
methods: [paper, {kind: paper, name: fixed, resolution: 1}, usvt, positions]`,
		writeSimulatedGraph(t, 70), writeFile(t, "events.txt", events.String()))
	harnesstest.Conform(t, NewGraphExperiment(), config)
}

func TestHeldOutGolden(t *testing.T) {
	const config = `{experiment: mrgg-graph, replicates: 2, sweep: {held_out: 0.1}, methods: [scchei-repaired, usvt],
  metrics: [edges, held_out_auc, held_out_log_loss, constant_log_loss, small_jumps, small_jumps_shuffled,
    unlinked_steps, envelope_rescaled]}`
	file := formatFileOverride("graph", writeSimulatedGraph(t, 300))
	harnesstest.AssertGolden(t, NewGraphExperiment(), 1e-4, config, file)
	for _, g := range harnesstest.RunConfig(t, NewGraphExperiment(), config, file).Groups {
		auc := g.ComputeStat("held_out_auc").Mean
		gain := g.ComputeStat("constant_log_loss").Mean - g.ComputeStat("held_out_log_loss").Mean
		if !(auc > 0.85 && gain > 0.1) {
			t.Errorf("%s: AUC %v and log loss reduction %v, expected above 0.85 and 0.1", g.Method.Name, auc, gain)
		}
	}
}

func TestInvalidGraphCellsAreRejected(t *testing.T) {
	validPath := writeSimulatedGraph(t, 30)
	for expected, set := range map[string][]string{
		"broken.txt:3":                  {formatFileOverride("graph", writeFile(t, "broken.txt", "1 2\n2 3\n4\n5 6\n"))},
		"has 3 nodes":                   {formatFileOverride("graph", writeFile(t, "tiny.txt", "1 2\n2 3\n1 3\n"))},
		"requires the parameter events": {formatFileOverride("graph", validPath), "node_per=user"},
		"R is at most 4":                {formatFileOverride("graph", validPath), "methods=[{kind: paper, resolution: 5}]"},
		`"scchei-oracle"`:               {formatFileOverride("graph", validPath), "methods=[scchei-oracle]"},
	} {
		err := harnesstest.ValidateConfig(NewGraphExperiment(), "{experiment: mrgg-graph, replicates: 1, sweep: {}}", set...)
		if err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("actual error %v, expected it to contain %q", err, expected)
		}
	}
}
