// Package positions recovers the latent points of a geometric graph, and regresses edges on their inner products.
//
// It initialises the points x_i from d eigenvectors (a "start"), and then alternates two steps.
//
// Curve fit: fit η = logit p to the pairs, with pair (i, j) at the inner product t_ij = ⟨x_i, x_j⟩ − C_ij.
//
// Update: let s_ij = (A_ij − p)η′ be the score, and v_i = 1/(d + Σ_j p(1 − p)η′²(1 − t²)/(d − 1)) the variance of x_i.
// Move each x_i along the sphere by a fraction (the damping factor) of v_i Σ_j s_ij x_j, and move C_ij by the same
// fraction towards s_ij (v_i + v_j)(1 − t²).
//
// The correction C_ij is the effect of A_ij on ⟨x_i, x_j⟩. Without it, the curve and the points overfit each other.
// With it, the likelihood of the curve is close to the likelihood on held-out pairs.
package positions

import (
	"fmt"

	"gonum.org/v1/gonum/floats"

	"github.com/eigenlab/eigenlab/experiments/mrgg/internal/positions/curve"
	"github.com/eigenlab/eigenlab/internal/graph"
	"github.com/eigenlab/eigenlab/internal/linalg"
)

// MinDimension is the smallest supported dimension d.
const MinDimension = 3

// MaxDimension is the largest supported dimension d. It is limited because a start requires about d²/2 eigenvectors.
const MaxDimension = 30

// Fit holds the estimated latent points of a graph, and the edge probability as a function of their inner product.
type Fit struct {
	Points linalg.Matrix // n × d, with unit rows; defined up to a rotation or reflection
	Counts curve.Counts  // the pairs, grouped by their corrected inner products t_ij
	Curve  curve.Spline  // fitted to Counts; it includes the sparsity factor
	// Variance is the mean squared error of one tangent coordinate of a point, estimated from the Fisher information.
	Variance float64
	// IterationCount is the number of updates of the points.
	IterationCount int
}

// CheckDimension returns an error unless d is from 3 to [MaxDimension] and the node count n is at least d + 2.
func CheckDimension(n, d int) error {
	switch {
	case d < MinDimension || d > MaxDimension:
		return fmt.Errorf("dimension d must be from %d to %d to fit positions, got %d", MinDimension, MaxDimension, d)
	case n < d+2:
		return fmt.Errorf("fitting positions in dimension d = %d requires at least %d nodes, got %d", d, d+2, n)
	}
	return nil
}

// NewFit fits points on the unit sphere of ℝ^d to g, from the start of [Embedding.SelectWindowStart]. It returns an
// error if [CheckDimension] rejects d or the eigensolver fails.
func NewFit(g graph.Graph, d, threads int) (*Fit, error) {
	embedding, err := ComputeEmbedding(g, d, threads)
	if err != nil {
		return nil, err
	}
	return RefinePoints(g, embedding.SelectWindowStart(d).Points, threads), nil
}

// RefinePoints alternates curve fits and updates of the points until they converge, for at most 16 iterations. start
// has a unit row for each node of g, and is not modified. The result does not depend on threads.
func RefinePoints(g graph.Graph, start linalg.Matrix, threads int) *Fit {
	return refinePoints(g, start, MaxStoredCorrectionNodes, threads)
}

// refinePoints is [RefinePoints] with maxStoredNodes instead of [MaxStoredCorrectionNodes].
func refinePoints(g graph.Graph, start linalg.Matrix, maxStoredNodes, threads int) *Fit {
	p := newPairScanner(g, start.ColumnCount, computeMinTileWidth(g), threads)
	if p.tileCount > 1 {
		p = newPairScanner(g, start.ColumnCount, chooseTileWidth(g, p.countStartPairs(start, tileWidthSample)), threads)
	}
	releaseCache := p.allocateCorrectionCache(maxStoredNodes)
	defer releaseCache()
	var (
		points      = gatherRows(start, p.rowToNode)
		rowStride   = p.chooseRowStride(iterationSample)
		current     = p.newIterate(points)
		counts      = p.countPairs(nil, current, rowStride)
		spline      = curve.FitSpline(counts)
		information = make([]float64, p.n)
		controller  = stepController{damping: initialDamping, coordinateCount: float64(p.n * (p.d - 1))}
		history     []*iterate
	)
	for !controller.done {
		current.buildScoreTable(&spline, p.binCount)
		current.correctionRate = float32(controller.damping)
		if len(history) == 0 {
			current.correctionRate = 1 // the eigenvectors already contain the full effect of each edge
		}
		p.setVariances(current, information, p.computeMeanInformation(counts, &spline))
		steps := p.updatePoints(history, current, controller.damping, points, information)
		controller.recordSteps(steps)
		history = append(history, current)
		current = p.newIterate(points)
		if controller.done {
			rowStride = 1 // the last curve is fitted to all rows
		}
		counts = p.countPairs(history, current, rowStride)
		spline = spline.RefitToCounts(counts)
	}
	return &Fit{
		Points:         gatherRows(points, p.nodeToRow),
		Counts:         counts,
		Curve:          curve.FitSpline(counts),
		Variance:       p.computeVariance(p.computeMeanInformation(counts, &spline)),
		IterationCount: len(history),
	}
}

// computeMeanInformation returns the Fisher information of one tangent coordinate, averaged over the nodes:
// (n − 1)/(d − 1) times the mean of p(1 − p)η′²(1 − t²) over the pairs in counts.
func (p *pairScanner) computeMeanInformation(counts curve.Counts, spline *curve.Spline) float64 {
	sum := 0.0
	for g, t := range counts.T {
		eta, slope := spline.EvaluateLogit(t)
		probability := curve.EvaluateLogistic(eta)
		sum += counts.Pairs[g] * probability * (1 - probability) * slope * slope * (1 - t*t)
	}
	pairCount, _ := counts.ComputeTotals()
	return sum / pairCount * float64(p.n-1) / float64(p.d-1)
}

// setVariances stores the variance of each point in it. The information of a row is its previousInformation, rescaled
// so that the mean over the rows is meanInformation. If previousInformation is all zero, every row has meanInformation.
func (p *pairScanner) setVariances(it *iterate, previousInformation []float64, meanInformation float64) {
	previousMean := floats.Sum(previousInformation) / float64(len(previousInformation))
	for row, information := range previousInformation {
		ratio := 1.0
		if previousMean > 0 {
			ratio = information / previousMean
		}
		it.columns[p.d*p.getStride()+row] = float32(p.computeVariance(ratio * meanInformation))
	}
}

// computeVariance returns 1/(information + d), the variance of a tangent coordinate with the specified Fisher
// information. For information = 0, this is the variance of a coordinate of a uniformly distributed point.
func (p *pairScanner) computeVariance(information float64) float64 {
	return 1 / (information + float64(p.d))
}
