package mrgg

import (
	"fmt"
	"os"
	"runtime"
	"strings"
	"sync"

	"github.com/eigenlab/eigenlab/experiments/internal/inputparams"
	"github.com/eigenlab/eigenlab/experiments/mrgg/model"
	"github.com/eigenlab/eigenlab/experiments/mrgg/spectral"
	"github.com/eigenlab/eigenlab/harness"
	"github.com/eigenlab/eigenlab/internal/graphfile"
)

// fileGraph is a graph that was read with the input options of one cell.
type fileGraph struct {
	graph     model.Graph
	loops     []int32     // the nodes that have a self loop in the file
	userGraph model.Graph // if each node is an event, the smaller graph on which the eigensolver operates
}

// computeProblemSize returns the size of g in cell. Holding out a fraction h of the pairs gives ζ = 1 − h.
func (g *fileGraph) computeProblemSize(cell harness.Params) problemSize {
	s := problemSize{
		n:         g.graph.GetSize(),
		d:         cell.Int("d"),
		sparsity:  1 - cell.Float("held_out"),
		edgeCount: float64(g.graph.GetEdgeCount()),
	}
	if g.userGraph != nil && s.sparsity == 1 {
		s.core = &spectral.GraphSize{NodeCount: g.userGraph.GetSize(), EdgeCount: float64(g.userGraph.GetEdgeCount())}
	}
	return s
}

// cachedGraph is the result of reading one set of files with one set of options.
type cachedGraph struct {
	*graphfile.Network
	getEventGraph func() model.Graph // builds the graph of events on the first call
}

// graphCache contains recently read graphs, because validating a sweep, running it and running related studies all read
// the same files.
var graphCache struct {
	sync.Mutex
	byKey map[string]*cachedGraph
	bytes int64
}

// maxCacheBytes is the maximum estimated size of graphCache, excluding its newest entry.
const maxCacheBytes = 256 << 20

// readCachedGraph returns the graph at path from graphCache, or reads it and adds it to the cache. The cache key
// includes options and the size and modification time of each input file.
func readCachedGraph(path string, options graphfile.Options) (*cachedGraph, error) {
	key := fmt.Sprintf("%#v", options)
	for _, file := range []string{path, options.Events, options.OrderFile} {
		if info, err := os.Stat(file); err == nil {
			key += fmt.Sprint(file, info.Size(), info.ModTime())
		}
	}
	graphCache.Lock()
	defer graphCache.Unlock()
	if cached := graphCache.byKey[key]; cached != nil {
		return cached, nil
	}
	if graphCache.byKey == nil || graphCache.bytes > maxCacheBytes {
		graphCache.byKey = map[string]*cachedGraph{}
		graphCache.bytes = 0
	}
	options.Threads = runtime.GOMAXPROCS(0)
	network, err := graphfile.ReadGraph(path, options)
	if err != nil {
		return nil, err
	}
	const bytesPerEdge, bytesPerNode, bytesPerEvent = 8, 64, 12
	graphCache.bytes += bytesPerEdge*network.Graph.GetEdgeCount() + bytesPerNode*int64(network.Graph.GetSize()) +
		bytesPerEvent*int64(len(network.Events))
	getEventGraph := sync.OnceValue(func() model.Graph { return network.BuildObservedGraph(options.Threads) })
	graphCache.byKey[key] = &cachedGraph{network, getEventGraph}
	return graphCache.byKey[key], nil
}

// readGraph validates the input options of cell, and returns the graph that they specify.
func readGraph(cell harness.Params) (*fileGraph, error) {
	options := inputparams.ParseGraphParams(cell)
	if cell.Text("subset") == publishedWalkSubset {
		options.OrderNames = strings.Fields(publishedWalkUsers)
	}
	if err := inputparams.CheckGraphOptions(options); err != nil {
		return nil, err
	}
	switch perUser := cell.Text("node_per") == "user"; {
	case perUser && options.Events == "":
		return nil, harness.Invalid("node_per", `the value "user" requires the parameter events`)
	case !perUser && options.Events != "" && cell.Bool("loops"):
		return nil, harness.Invalid("loops",
			`must be false if node_per is "event", because a graph of events has no self loops`)
	}
	cached, err := readCachedGraph(cell.Text("graph"), options)
	switch {
	case err != nil:
		return nil, err
	case cached.Events == nil || cell.Text("node_per") == "user":
		return &fileGraph{graph: cached.Graph, loops: cached.SelfLoopNodes}, nil
	default:
		return &fileGraph{graph: cached.getEventGraph(), userGraph: cached.Graph}, nil
	}
}
