package positions

import (
	"math"
	"slices"

	"github.com/eigenlab/eigenlab/experiments/mrgg/internal/positions/curve"
	"github.com/eigenlab/eigenlab/internal/kernel"
	"github.com/eigenlab/eigenlab/internal/linalg"
)

const (
	// replayDepth is the number of past iterates from which a correction that is not cached is recomputed. Each
	// iteration retains only about a fifth of the previous correction.
	replayDepth = 5
	// maxStepLength limits the length of the tangent step of one point in one iteration.
	maxStepLength = 0.3
)

// iterate is the state at the beginning of one iteration. The sequence of past iterates determines the correction C_ij
// of every pair.
type iterate struct {
	// columns is a row-major matrix with one column for each node: d rows of coordinates, and then one row of variances.
	// Its stride is [pairScanner.getStride].
	columns        []float32
	scoreTable     []uint32 // the score and the weight of each slot, packed for kernel.ComputePairScores
	correctionRate float32  // the fraction of each correction that this iteration replaces
}

// getStride returns the stride of iterate.columns. It includes one extra block, because a padded panel can start at
// any column.
func (p *pairScanner) getStride() int { return p.paddedWidth + kernel.PairBlockSize }

// newIterate returns an iterate with the coordinates of points, whose rows must be in the order of p.rowToNode.
func (p *pairScanner) newIterate(points linalg.Matrix) *iterate {
	it := &iterate{columns: make([]float32, (p.d+1)*p.getStride())}
	for row := range p.n {
		for k, x := range points.GetRow(row) {
			it.columns[k*p.getStride()+row] = float32(x)
		}
	}
	return it
}

// buildScoreTable sets it.scoreTable to the score (A − p)η′ and the weight p(1 − p)η′² of each slot under spline. Both
// are 0 for ignored pairs.
func (it *iterate) buildScoreTable(spline *curve.Spline, binCount int) {
	it.scoreTable = make([]uint32, kindCount*binCount)
	for bin := range binCount {
		eta, slope := spline.EvaluateLogit(curve.ComputeBinCenter(bin, binCount))
		p := curve.EvaluateLogistic(eta)
		weight := p * (1 - p) * slope * slope
		it.scoreTable[nonEdgeKind*binCount+bin] = kernel.PackScore(-p*slope, weight)
		it.scoreTable[edgeKind*binCount+bin] = kernel.PackScore((1-p)*slope, weight)
	}
}

// columnView is the submatrix of iterate.columns that belongs to the columns of one panel.
type columnView struct {
	data   []float32
	stride int
}

// getRow returns the first length entries of row k.
func (v columnView) getRow(k, length int) []float32 { return v.data[k*v.stride:][:length] }

// computeSlots stores the slot of each of pairs in w.slots and 1 − t² in w.squaredSines, where
// t = ⟨x_i, x_j⟩ − corrections[j] for the points of it. It returns the columns of the panel.
func (p *pairScanner) computeSlots(w *workspace, it *iterate, pairs panel, corrections []float32) columnView {
	size := len(pairs.slotOffsets)
	view := columnView{data: it.columns[pairs.firstColumn:], stride: p.getStride()}
	if pairs.edgeColumns != nil {
		w.gatheredColumns = slices.Grow(w.gatheredColumns[:0], (p.d+1)*size)[:(p.d+1)*size]
		for k := range p.d + 1 {
			dst := w.gatheredColumns[k*size:][:size]
			src := view.getRow(k, p.n)
			for j, column := range pairs.edgeColumns {
				dst[j] = src[column]
			}
			clear(dst[len(pairs.edgeColumns):])
		}
		view = columnView{data: w.gatheredColumns, stride: size}
	}
	for k := range w.point {
		w.point[k] = it.columns[k*p.getStride()+pairs.row]
	}
	kernel.ComputePairSlots(w.slots[:size], w.squaredSines, pairs.slotOffsets, corrections,
		w.point, view.data, view.stride, p.binCount)
	return view
}

// computeScores stores the score s_ij of each of pairs in w.scores, and moves corrections by the fraction rate towards
// s_ij (v_i + v_j)(1 − t²). It returns the columns of the panel, and Σ_j p(1 − p)η′²(1 − t²).
func (p *pairScanner) computeScores(
	w *workspace, it *iterate, pairs panel, corrections []float32, rate float32,
) (view columnView, weightSum float64) {
	view = p.computeSlots(w, it, pairs, corrections)
	size := len(pairs.slotOffsets)
	rowVariance := it.columns[p.d*p.getStride()+pairs.row]
	columnVariances := view.getRow(p.d, size)
	sum := kernel.ComputePairScores(w.scores[:size], corrections, w.slots, w.squaredSines, it.scoreTable,
		columnVariances, rowVariance, rate)
	return view, float64(sum)
}

// loadCorrections returns the correction C_ij of each of pairs: the amount by which A_ij has changed ⟨x_i, x_j⟩ in the
// iterations of history. The result is either part of the cache, or recomputed in w.corrections.
func (p *pairScanner) loadCorrections(w *workspace, history []*iterate, pairs panel) []float32 {
	if cached := p.getCachedCorrections(pairs); cached != nil {
		if len(history) == 0 {
			clear(cached) // a buffer from the pool contains stale values
		}
		return cached
	}
	corrections := w.corrections[:len(pairs.slotOffsets)]
	clear(corrections)
	if p.tileCount > 1 {
		return corrections // the non-edges that countMode samples were not used in any update
	}
	depth := min(len(history), replayDepth)
	for k, it := range history[len(history)-depth:] {
		rate := it.correctionRate
		if k == 0 {
			rate = 1
		}
		p.computeScores(w, it, pairs, corrections, rate)
	}
	return corrections
}

// countPairs groups the pairs of the rows 0, rowStride, 2·rowStride, … by their inner products in current, corrected
// for the iterations of history.
func (p *pairScanner) countPairs(history []*iterate, current *iterate, rowStride int) curve.Counts {
	representedCounts := make([]int, p.n)
	p.visitRows(rowStride, func(w *workspace, row int) {
		p.visitPanels(w, row, countMode, func(pairs panel) {
			p.computeSlots(w, current, pairs, p.loadCorrections(w, history, pairs))
			histogram := w.histogram
			for slots := w.slots[:len(pairs.slotOffsets)]; len(slots) >= 4; slots = slots[4:] {
				histogram[slots[0]]++
				histogram[slots[1]]++
				histogram[slots[2]]++
				histogram[slots[3]]++
			}
			representedCounts[row] += pairs.representedCount
		})
	})
	nonEdges, edges := make([]float64, p.binCount), make([]float64, p.binCount)
	var nonEdgeTotal, edgeTotal, representedTotal float64
	for _, w := range p.workspaces {
		for bin := range p.binCount {
			nonEdgeCount := float64(w.histogram[nonEdgeKind*p.binCount+bin])
			edgeCount := float64(w.histogram[edgeKind*p.binCount+bin])
			nonEdges[bin] += nonEdgeCount
			edges[bin] += edgeCount
			nonEdgeTotal += nonEdgeCount
			edgeTotal += edgeCount
		}
		clear(w.histogram)
	}
	for _, count := range representedCounts {
		representedTotal += float64(count)
	}
	// nonEdgeWeight scales the sampled non-edges up to all non-edges of the rows. Dividing by multiplicity counts a pair
	// only once if it was visited from both of its nodes.
	nonEdgeWeight := (representedTotal - edgeTotal) / max(nonEdgeTotal, 1)
	multiplicity := max(representedTotal/(float64(p.n)*float64(p.n-1)/2), 1)
	pairs := nonEdges // overwritten in place
	for bin := range pairs {
		pairs[bin] = (nonEdges[bin]*nonEdgeWeight + edges[bin]) / multiplicity
		edges[bin] /= multiplicity
	}
	return curve.GroupBins(pairs, edges)
}

// countStartPairs groups the pairs of a sample of rows by their uncorrected inner products. start has a row for each
// node, in the order of the graph.
func (p *pairScanner) countStartPairs(start linalg.Matrix, size rowSampleSize) curve.Counts {
	return p.countPairs(nil, p.newIterate(gatherRows(start, p.rowToNode)), p.chooseRowStride(size))
}

// updatePoints moves all rows of points simultaneously by the fraction damping of one Fisher-scoring step, and stores
// the Fisher information of each row in information. It returns the undamped steps as a row-major n × d matrix, in
// units of each point's standard deviation at the optimum.
func (p *pairScanner) updatePoints(
	history []*iterate, current *iterate, damping float64, points linalg.Matrix, information []float64,
) []float64 {
	steps := linalg.NewMatrix(p.n, p.d)
	p.visitRows(1, func(w *workspace, row int) {
		x := points.GetRow(row)
		gradient := steps.GetRow(row)
		informationSum := 0.0
		p.visitPanels(w, row, updateMode, func(pairs panel) {
			corrections := p.loadCorrections(w, history, pairs)
			view, weightSum := p.computeScores(w, current, pairs, corrections, current.correctionRate)
			informationSum += pairs.weight * weightSum
			size := len(pairs.slotOffsets)
			for k := range gradient {
				gradient[k] += pairs.weight * float64(kernel.Dot32(w.scores[:size], view.getRow(k, size)))
			}
		})
		// On a sphere, the radial component of the gradient contributes to the curvature. It is significant for hubs,
		// which have more edges than the curve predicts.
		radial := linalg.Dot(gradient, x)
		linalg.Axpy(-radial, x, gradient)
		information[row] = informationSum/float64(p.d-1) + max(radial, 0)
		variance := p.computeVariance(information[row])
		gradientNorm := math.Sqrt(linalg.Dot(gradient, gradient))
		linalg.Axpy(min(damping*variance, maxStepLength/gradientNorm), gradient, x)
		normalizeVector(x)
		for k := range gradient {
			gradient[k] *= math.Sqrt(variance)
		}
	})
	return steps.Data
}
