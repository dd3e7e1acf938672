package fit

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/eigenlab/eigenlab/experiments/mrgg/auto"
	"github.com/eigenlab/eigenlab/experiments/mrgg/estimate"
	"github.com/eigenlab/eigenlab/experiments/mrgg/harmonics"
	"github.com/eigenlab/eigenlab/experiments/mrgg/internal/markov"
	"github.com/eigenlab/eigenlab/experiments/mrgg/model"
)

// Result is the result of [Run]. Its JSON encoding omits the fields that have an entry for each node.
type Result struct {
	Verdict Verdict `json:"verdict"`
	// Outcome holds a sentence that states the verdict, followed by sentences that state its reasons.
	Outcome   []string `json:"outcome"`
	NodeCount int      `json:"nodes"`
	EdgeCount int64    `json:"edges"`
	// FittedNodeCount is the number of latest nodes that were fitted. It is NodeCount unless the graph has more than
	// [Options.MaxEdges] edges.
	FittedNodeCount int `json:"fitted_nodes"`
	Dimension       int `json:"dimension"`
	// GeometryFound is true if the points predict held-out pairs significantly better than a constant, and not
	// significantly worse than the degrees.
	GeometryFound bool `json:"geometry_found"`
	// Curve is the source of the envelope if the method is auto, and is empty otherwise.
	Curve    auto.Choice `json:"curve,omitempty"`
	Check    Check       `json:"check"`
	Envelope Envelope    `json:"envelope"`
	Latitude Latitude    `json:"latitude"`
	// BootstrapCount is the number of replicates from which the bands were computed. It is 0 unless Verdict is [Fits].
	BootstrapCount int `json:"bootstrap"`
	// MarkovPValue is the p-value for the hypothesis that the points are independent. It is nil if there are no points.
	MarkovPValue *float64 `json:"markov_p_value"`
	Warnings     []string `json:"warnings"`

	// Positions has a row for each fitted node, or no rows if the method found no geometry.
	Positions model.Points `json:"-"`
	// Links holds, for each fitted node, the probability of an edge to the next node.
	Links []float64 `json:"-"`
}

// Envelope is the tabulated envelope: P[k] is the probability of an edge at the inner product T[k].
type Envelope struct {
	T []float64 `json:"t"`
	P []float64 `json:"p"`
	Band
}

// Latitude is the tabulated latitude: Density[k] is the density of the inner product of consecutive points at R[k].
type Latitude struct {
	R       []float64 `json:"r"`
	Density []float64 `json:"density"`
	Band
}

const (
	// gridPointCount is the number of evenly spaced points of [−1, 1] at which the curves are tabulated.
	gridPointCount = 401
	// If the range of the jumps is at most maxRefinedRange, the latitude is also tabulated at refinedPointCount points.
	// They extend beyond the jumps on each side by that range, and by at least minRefinedMargin.
	maxRefinedRange   = 0.2
	refinedPointCount = 101
	minRefinedMargin  = 2e-4
	// The Markov test uses at most defaultPermutations permutations, or largeGraphPermutations if there are more than
	// largeGraphNodeCount nodes.
	defaultPermutations    = 999
	largeGraphPermutations = 199
	largeGraphNodeCount    = 20_000
	// An envelope p is reported as even if Σ|p(t) − p(−t)| < Σ|p(t) − mean p|/asymmetryDivisor.
	asymmetryDivisor = 10
)

// fillResult sets the curves, the positions, the link probabilities and the Markov p-value of j.result from j.estimate.
func (j *job) fillResult() {
	r := j.result
	grid := harmonics.NewUniformGrid(gridPointCount)
	r.Envelope = Envelope{T: grid, P: harmonics.TabulateFunction(harmonics.ClipToUnitInterval(j.estimate.Envelope), grid)}
	latitudeGrid := slices.Concat(grid, j.buildRefinedGrid())
	slices.Sort(latitudeGrid)
	r.Latitude.R = slices.Compact(latitudeGrid)
	r.Latitude.Density = harmonics.TabulateFunction(j.estimate.Latitude, r.Latitude.R)
	if !j.hasPoints() {
		r.Links = slices.Repeat(r.Envelope.P[:1], r.FittedNodeCount)
		return
	}
	o := &estimate.Observation{Graph: j.graph, Dim: r.Dimension, Sparsity: 1}
	r.Positions = j.estimate.Positions
	r.Links = markov.PredictLinks(o, j.estimate)
	maxPermutations := defaultPermutations
	if r.FittedNodeCount > largeGraphNodeCount {
		maxPermutations = largeGraphPermutations
	}
	if p, ok := markov.GetOrComputePValue(o, j.estimate, maxPermutations, j.Seed.Derive("markov")); ok {
		r.MarkovPValue = &p
	}
	j.addPositionWarnings()
}

// buildRefinedGrid returns a fine grid in (−1, 1) around the estimated jumps, if their range is too small for the
// default grid. Otherwise it returns nil.
func (j *job) buildRefinedGrid() []float64 {
	if !j.hasPoints() {
		return nil
	}
	jumps := model.ComputeJumps(j.estimate.Positions)
	minJump, maxJump := slices.Min(jumps), slices.Max(jumps)
	if maxJump-minJump > maxRefinedRange {
		return nil
	}
	margin := max(maxJump-minJump, minRefinedMargin)
	grid := floats.Span(make([]float64, refinedPointCount), minJump-margin, maxJump+margin)
	return slices.DeleteFunc(grid, func(r float64) bool { return math.Abs(r) >= 1 })
}

// addPositionWarnings adds a warning for each condition under which the positions are not fully determined.
func (j *job) addPositionWarnings() {
	r := j.result
	if r.GeometryFound && isEvenFunction(r.Envelope.P) {
		j.addWarning("The envelope is even, so each point is known only up to its sign, " +
			"and the latitude only as a law of |r|.")
	}
	isDimensionEstimated := j.Dim == 0 && j.Method == nil
	if isDimensionEstimated && r.Dimension == auto.DefaultMaxDimension {
		j.addWarning("The dimension %d is the largest that is tried unasked; --dim can set a larger one.", r.Dimension)
	}
	isolatedCount := 0
	for i := range j.graph.GetSize() {
		if j.graph.GetDegree(i) == 0 {
			isolatedCount++
		}
	}
	if isolatedCount > 0 {
		j.addWarning("Nodes without an edge, whose positions are guesses: %d.", isolatedCount)
	}
}

// isEvenFunction reports whether values, a function on a grid that is symmetric about 0, is approximately even.
func isEvenFunction(values []float64) bool {
	var asymmetry, variation float64
	mean := floats.Sum(values) / float64(len(values))
	for k, value := range values {
		asymmetry += math.Abs(value - values[len(values)-1-k])
		variation += math.Abs(value - mean)
	}
	return asymmetry < variation/asymmetryDivisor
}
