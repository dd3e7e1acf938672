// Package fit fits a Markov random geometric graph to a user's graph, and tests the goodness of fit.
package fit

import (
	"cmp"
	"fmt"
	"math"

	"github.com/eigenlab/eigenlab/experiments/mrgg/auto"
	"github.com/eigenlab/eigenlab/experiments/mrgg/estimate"
	"github.com/eigenlab/eigenlab/experiments/mrgg/harmonics"
	"github.com/eigenlab/eigenlab/experiments/mrgg/internal/positions"
	"github.com/eigenlab/eigenlab/experiments/mrgg/model"
	"github.com/eigenlab/eigenlab/harness"
	"github.com/eigenlab/eigenlab/internal/graph"
	"github.com/eigenlab/eigenlab/internal/inputerr"
)

// Estimator is an estimation method. It must return an envelope, a latitude and positions, and must be safe for
// concurrent use.
type Estimator func(env *harness.Env, o *estimate.Observation) (*estimate.Estimate, error)

// DefaultMaxEdges is the default of [Options.MaxEdges]. It limits the running time of a fit to a few minutes.
const DefaultMaxEdges = 10_000_000

// truncationMargin reduces the node count that is predicted to give the maximum number of edges, so that one truncation
// is usually sufficient.
const truncationMargin = 0.98

// The fraction of the work that is complete when each step begins, for Options.Progress.
const (
	heldOutProgress    = 0.2
	simulationProgress = 0.35
	bootstrapProgress  = 0.4
)

// Options configures [Run]. The zero value uses the method auto on one thread, and estimates the dimension.
type Options struct {
	// Dim is the dimension d. If it is 0, auto estimates d, and any other method uses d = 3.
	Dim int
	// Method is the estimation method. If it is nil, auto is used.
	Method Estimator
	// Bootstrap is the number of graphs that are simulated and fitted for the confidence bands. If it is nil, the number
	// depends on the size of the graph. If it is 0, no bands are computed.
	Bootstrap *int
	// MaxEdges is the maximum number of fitted edges; a larger graph is truncated to its latest nodes. If it is 0,
	// [DefaultMaxEdges] is used.
	MaxEdges int64
	Seed     harness.Seed
	// Threads is the number of threads. The result does not depend on it.
	Threads int
	// Progress, if it is not nil, is called with the completed fraction of the work and the name of the next step.
	Progress func(fraction float64, step string)
}

// job holds the state of one call of [Run].
type job struct {
	Options
	graph    model.Graph        // the input graph, after truncation
	estimate *estimate.Estimate // the result of the method on graph
	result   *Result
}

// Run fits the model to g, whose nodes must be in time order, and tests the goodness of fit. It computes confidence
// bands only if the verdict is [Fits].
func Run(g model.Graph, options Options) (*Result, error) {
	if options.Bootstrap != nil && *options.Bootstrap < 0 {
		return nil, fmt.Errorf("Options.Bootstrap must not be negative, got %d", *options.Bootstrap)
	}
	j := &job{Options: options, graph: g, result: &Result{NodeCount: g.GetSize(), EdgeCount: g.GetEdgeCount(), Warnings: []string{}}}
	j.truncateGraph()
	if err := j.computeEstimate(); err != nil {
		return nil, err
	}
	if err := j.checkFit(); err != nil {
		return nil, err
	}
	j.setVerdict()
	j.fillResult()
	if j.result.Verdict != Fits {
		return j.result, nil
	}
	return j.result, j.runBootstrap()
}

func (j *job) reportProgress(fraction float64, step string) {
	if j.Progress != nil {
		j.Progress(fraction, step)
	}
}

func (j *job) addWarning(format string, args ...any) {
	j.result.Warnings = append(j.result.Warnings, fmt.Sprintf(format, args...))
}

// truncateGraph replaces j.graph by the subgraph of its latest nodes if it has more than MaxEdges edges. The subgraph of
// consecutive nodes of a Markov random geometric graph follows the same model.
func (j *job) truncateGraph() {
	original := j.graph
	maxEdges := cmp.Or(j.MaxEdges, DefaultMaxEdges)
	for j.graph.GetEdgeCount() > maxEdges {
		// The number of edges is approximately proportional to the square of the number of nodes.
		scale := math.Sqrt(float64(maxEdges) / float64(j.graph.GetEdgeCount()))
		nodes := make([]int32, int(truncationMargin*float64(j.graph.GetSize())*scale))
		for i := range nodes {
			nodes[i] = int32(original.GetSize() - len(nodes) + i)
		}
		j.graph = graph.InduceSubgraph(original, nodes, j.Threads)
	}
	j.result.FittedNodeCount = j.graph.GetSize()
	if j.graph.GetSize() < original.GetSize() {
		j.addWarning("The graph has over %d edges, so only its latest %d nodes of %d were fitted; "+
			"--max-edges raises the limit.",
			maxEdges, j.graph.GetSize(), original.GetSize())
	}
}

// describeTrivialGraph returns a sentence that explains why no geometry can be found in j.graph, if it is empty, complete
// or too small. Otherwise it returns "".
func (j *job) describeTrivialGraph() string {
	n := j.graph.GetSize()
	d := max(j.Dim, positions.MinDimension)
	switch {
	case j.graph.GetEdgeCount() == 0:
		return "The graph has no edges."
	case n < d+2:
		return fmt.Sprintf("The graph has %d nodes, and points in %d dimensions need at least %d.", n, d, d+2)
	case float64(j.graph.GetEdgeCount()) == model.CountPairs(n):
		return "Every pair of nodes is linked."
	}
	return ""
}

func (j *job) isGraphTrivial() bool { return j.describeTrivialGraph() != "" }

// computeEstimate applies the method to j.graph, and sets j.estimate and the dimension that all later fits use. For a
// trivial graph it always uses auto, which returns a constant envelope.
func (j *job) computeEstimate() (err error) {
	j.reportProgress(0, "fitting")
	env := &harness.Env{Threads: j.Threads, Seed: j.Seed.Derive("fit")}
	o := &estimate.Observation{Graph: j.graph, Dim: cmp.Or(j.Dim, positions.MinDimension), Sparsity: 1}
	if j.Method == nil || j.isGraphTrivial() {
		var options auto.Options
		if j.Dim == 0 {
			options.MaxDim = auto.DefaultMaxDimension
		}
		j.estimate, j.result.Curve, err = options.Estimate(env, o, estimate.AllParts)
	} else {
		j.estimate, err = j.Method(env, o)
	}
	if err != nil {
		return err
	}
	isMissingPositions := j.hasPoints() && j.estimate.Positions.RowCount == 0
	if j.estimate.Envelope == nil || j.estimate.Latitude == nil || isMissingPositions {
		return inputerr.Newf("the selected method estimates no envelope, no latitude or no positions; " +
			"fit requires all three")
	}
	j.result.Dimension = cmp.Or(j.estimate.Dimension, o.Dim)
	return nil
}

// applyMethod applies the method to g, a training graph or a simulated graph, in the dimension of j.estimate.
func (j *job) applyMethod(g model.Graph, seed harness.Seed, threads int) (*estimate.Estimate, error) {
	env := &harness.Env{Threads: threads, Seed: seed}
	o := &estimate.Observation{Graph: g, Dim: j.result.Dimension, Sparsity: 1}
	defer o.ReleaseWorkspace()
	if j.Method != nil {
		return j.Method(env, o)
	}
	result, _, err := auto.Options{}.Estimate(env, o, estimate.AllParts)
	return result, err
}

// hasPoints reports whether j.estimate has meaningful positions, which is assumed unless the method reports that it
// found no geometry.
func (j *job) hasPoints() bool { return j.estimate.GeometryFound == nil || *j.estimate.GeometryFound }

// buildFittedModel returns the model with the envelope and the latitude of j.estimate.
func (j *job) buildFittedModel() (*model.Model, error) {
	latitude, err := model.NewLatitudeFromDensity(harmonics.Function{At: j.estimate.Latitude, Breaks: j.buildRefinedGrid()})
	envelope := model.Envelope{At: harmonics.ClipToUnitInterval(j.estimate.Envelope)}
	m := &model.Model{N: j.graph.GetSize(), Dim: j.result.Dimension, Sparsity: 1, Envelope: envelope, Latitude: latitude}
	return m, err
}
