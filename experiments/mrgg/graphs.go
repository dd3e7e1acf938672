package mrgg

import (
	"slices"
	"sync"

	"github.com/eigenlab/eigenlab/experiments/internal/inputparams"
	"github.com/eigenlab/eigenlab/experiments/mrgg/internal/holdout"
	"github.com/eigenlab/eigenlab/experiments/mrgg/model"
	"github.com/eigenlab/eigenlab/harness"
)

// NewGraphExperiment returns the experiment mrgg-graph, which applies methods to a graph from a file. Its methods are
// the built-in methods followed by extraMethods, as in [NewExperiment]. Oracle methods are omitted from both, because
// such a graph has no known model.
func NewGraphExperiment(extraMethods ...MethodKind) harness.Experiment {
	scorers := slices.Concat(listCommonScorers(), listHeldOutScorers())
	metrics := listMetrics(scorers)
	for i, metric := range metrics {
		if slices.Contains([]string{"nodes", "edges", "envelope_curve", "latitude_curve"}, metric.Name) {
			metrics[i].Optional = false
		}
	}
	isOracle := func(kind MethodKind) bool { return kind.Oracle }
	methodKinds := slices.DeleteFunc(append(listBuiltInMethods(), extraMethods...), isOracle)
	return harness.Define(definition{
		Name: "mrgg-graph",
		Doc: "Fits a Markov random geometric graph to a graph from a file. " +
			"Replicates differ in the pairs that are held out.",
		Revision:    1,
		Params:      append(listGraphParams(), newPerturbationParam()),
		RequestKeys: listRequestKeys(),
		Metrics:     metrics,
		Methods:     methodKinds,
		Prepare: func(cell harness.Params) (cellModel, error) {
			g, err := readGraph(cell)
			if err != nil {
				return nil, err
			}
			if n, d := g.graph.GetSize(), cell.Int("d"); n < d+2 {
				return nil, harness.Invalid("graph", "has %d nodes with these input options, but d = %d requires at least %d",
					n, d, d+2)
			}
			// The cell does not retain g, so that validating a sweep of many files does not keep all of them in memory.
			getGraph := sync.OnceValues(func() (*fileGraph, error) { return readGraph(cell) })
			return &fileCell{
				scorers:         scorers,
				flipRate:        getFlipRate(cell),
				size:            g.computeProblemSize(cell),
				heldOutFraction: cell.Float("held_out"),
				keepLoops:       cell.Bool("loops"),
				getGraph:        getGraph,
			}, nil
		},
	})
}

// listGraphParams returns the declarations of the sweep parameters of mrgg-graph.
func listGraphParams() []harness.Param {
	d := model.NewDimParam()
	d.SharesDraws = true
	return append([]harness.Param{
		{Name: "graph", Type: harness.File, Doc: "An edge list, a Matrix Market file, or an adjacency matrix as text or .npy."},
		d,
		{
			Name: "held_out", Type: harness.Number, Range: harness.Between(0, 0.5), Default: "0",
			Doc: "The fraction of pairs that each replicate holds out from the methods and uses to score them.",
		},
		{
			Name: "loops", Type: harness.Boolean, Default: "false",
			Doc: "Retains the file's self loops on the diagonal, for the methods that cluster eigenvalues.",
		},
		{
			Name: "node_per", Label: "one node per", Type: harness.Choice, Default: "event",
			Doc: "The entity that a node represents, if an events file is specified.",
			Variants: []harness.Variant{
				{Name: "event", Doc: "One node for each event, adjacent to all events of its user's neighbours."},
				{Name: "user", Doc: "One node for each user who has an event, in order of the users' first events."},
			},
		},
		{
			Name: "subset", Type: harness.Choice, Default: "all",
			Doc: "A built-in ordered list of nodes to which the graph is restricted.",
			Variants: []harness.Variant{
				{Name: "all", Doc: "All nodes."},
				{Name: publishedWalkSubset, Doc: "The 302 users of the UC Irvine messages that the authors' notebook visits."},
			},
		},
	}, inputparams.ListGraphParams()...)
}

// fileCell implements [harness.Model] for a cell of the experiment mrgg-graph.
type fileCell struct {
	baseCell
	size            problemSize
	heldOutFraction float64
	keepLoops       bool
	getGraph        func() (*fileGraph, error)
}

// Cost estimates the cost of generating one replicate, which copies the graph if pairs are held out.
func (c *fileCell) Cost(*harness.Env) harness.Cost {
	n := float64(c.size.n)
	if c.heldOutFraction > 0 {
		const (
			overheadSeconds = 1e-3
			secondsPerEdge  = 1e-7
			bytesPerNode    = 64
			bytesPerEdge    = 32
		)
		return c.addFlipCost(harness.Cost{
			Seconds: overheadSeconds + secondsPerEdge*c.size.edgeCount,
			Bytes:   bytesPerNode*n + bytesPerEdge*c.size.edgeCount,
		}, c.size)
	}
	const (
		overheadSeconds = 1e-4
		secondsPerNode  = 1e-7
		bytesPerNode    = 32
	)
	graphBytes := min(8*c.size.getGraphSize().GetStoredEdgeCount(), n*n/8) // adjacency lists or a bit matrix
	return c.addFlipCost(harness.Cost{Seconds: overheadSeconds + secondsPerNode*n, Bytes: bytesPerNode*n + graphBytes}, c.size)
}

// Generate returns the file's graph for each seed. If heldOutFraction is positive, the seed selects the held-out pairs.
func (c *fileCell) Generate(env *harness.Env, seeds []harness.Seed) ([]draw, error) {
	g, err := c.getGraph()
	if err != nil {
		return nil, err
	}
	draws := make([]draw, len(seeds))
	for i, seed := range seeds {
		o := &Observation{Graph: g.graph, Dim: c.size.d, Sparsity: c.size.sparsity}
		truth := &Truth{}
		if c.keepLoops {
			o.Loops = g.loops
		}
		if c.heldOutFraction > 0 {
			truth.split = holdout.NewSplit(g.graph, c.heldOutFraction, seed, env.Threads)
			o.Graph = truth.split.Training
		}
		o.Graph = c.flipPairs(o.Graph, seed, env.Threads)
		draws[i] = draw{Observation: o, Truth: truth}
	}
	return draws, nil
}
