package linalg

import (
	"math"
	"slices"

	"github.com/eigenlab/eigenlab/internal/kernel"
	"github.com/eigenlab/eigenlab/internal/parallel"
)

// adjacencyLists is implemented by an [Operator] that is the adjacency matrix of a graph without loops. GetRow
// returns the neighbours of node i, which are the columns in which row i is 1.
type adjacencyLists interface{ GetNeighbours(i int) []int32 }

// maxMeanRowLength limits the mean row length of an LDLᵀ factor, and thereby its memory and time.
const maxMeanRowLength = 48

// resolvent is the operator (σ − A)⁻¹ − (σ + A)⁻¹ = 2A/(σ² − A²), where A is the adjacency matrix of a graph and σ is
// the shift. It is the filter for graphs of large diameter and small bandwidth. A polynomial filter would need a degree
// near the diameter, whereas in breadth-first order the LDLᵀ factors have short rows and are computed in linear time.
type resolvent struct {
	graph       adjacencyLists
	normBound   float64 // the maximum degree, which is an upper bound on ‖A‖
	nodeOrder   []int32 // the node of each row of the factors
	nodeIndices []int32 // the inverse permutation of nodeOrder
	// rowStarts defines the envelope storage: row i of a factor is at rowStarts[i]:rowStarts[i+1], and ends
	// at the diagonal.
	rowStarts []int
	factors   [2][]float64 // the LDLᵀ factors of σ − A and σ + A, each stored as L with D⁻¹ on the diagonal
}

// newResolvent returns the resolvent of op, without a shift; call chooseShift before multiplying. It returns false if
// op does not implement adjacencyLists, or if the mean row length of the factors would exceed maxMeanRowLength.
func newResolvent(op Operator) (*resolvent, bool) {
	graph, ok := op.(adjacencyLists)
	if !ok {
		return nil, false
	}
	n := op.GetSize()
	r := &resolvent{graph: graph, nodeOrder: make([]int32, n), nodeIndices: make([]int32, n), rowStarts: make([]int, n+1)}
	for i := range r.nodeOrder {
		r.nodeOrder[i] = int32(i)
	}
	r.reorderNodes()
	r.reorderNodes() // the second pass starts each component at a node that is farthest from its first root
	for i, node := range r.nodeOrder {
		neighbours := graph.GetNeighbours(int(node))
		firstColumn := i
		for _, neighbour := range neighbours {
			firstColumn = min(firstColumn, int(r.nodeIndices[neighbour]))
		}
		r.rowStarts[i+1] = r.rowStarts[i] + i - firstColumn + 1
		r.normBound = max(r.normBound, float64(len(neighbours)))
	}
	if r.rowStarts[n] > maxMeanRowLength*n {
		return nil, false
	}
	r.factors = [2][]float64{make([]float64, r.rowStarts[n]), make([]float64, r.rowStarts[n])}
	return r, true
}

// chooseShift factorises r for a shift σ slightly above the magnitudes of the targets, which it locates by bisection.
// The targets are the targetCount eigenvalues of largest magnitude apart from lockedValues, and their magnitudes exceed
// cutoff. It returns the number of targets for which σ is suitable: if the first targets are far from a large cluster
// that contains the others, the others need a separate shift.
func (r *resolvent) chooseShift(lockedValues []float64, cutoff float64, targetCount int) int {
	const (
		relativeTolerance = 1e-10 // of the bisection
		// σ exceeds the interval [lower, upper] that contains the targets by 1/marginDivisor of its width.
		marginDivisor = 8
		// A cluster is large if that interval contains more than largeClusterFactor·maxCountAbove eigenvalues.
		largeClusterFactor = 8
	)
	// The magnitude of the first target is in [firstLower, upper]. The magnitude of the last target, with one further
	// block of eigenvalues allowed for, is in [lower, lastUpper].
	maxCountAbove := targetCount + initialBlockSize
	lower, upper := cutoff, r.normBound+splitOffset
	firstLower, lastUpper := lower, upper
	countAboveLower, countAboveFirstLower := r.GetSize(), targetCount
	for max(lastUpper-lower, upper-firstLower) > max(firstLower-lastUpper, relativeTolerance*upper) {
		midpoint := (lower + lastUpper) / 2
		if upper-firstLower > lastUpper-lower {
			midpoint = (firstLower + upper) / 2
		}
		countAbove := r.factoriseShifted(midpoint)
		for _, value := range lockedValues {
			if math.Abs(value) > midpoint {
				countAbove--
			}
		}
		if countAbove <= 0 {
			upper = midpoint
		} else if midpoint > firstLower {
			firstLower = midpoint
			countAboveFirstLower = countAbove
		}
		if countAbove > maxCountAbove {
			lower = midpoint
			countAboveLower = countAbove
		} else {
			lastUpper = min(lastUpper, midpoint)
		}
	}
	r.factoriseShifted(upper + (upper-lower)/marginDivisor)
	if countAboveLower > largeClusterFactor*maxCountAbove {
		return min(targetCount, countAboveFirstLower)
	}
	return targetCount
}

// reorderNodes replaces r.nodeOrder with a reverse Cuthill–McKee order: it traverses each component breadth first from
// its first node in the current order, and reverses the result.
func (r *resolvent) reorderNodes() {
	isVisited := make([]bool, len(r.nodeOrder))
	queue := make([]int32, 0, len(r.nodeOrder))
	enqueueNodes := func(nodes []int32) {
		for _, node := range nodes {
			if !isVisited[node] {
				isVisited[node] = true
				queue = append(queue, node)
			}
		}
	}
	head := 0
	for root := range r.nodeOrder {
		enqueueNodes(r.nodeOrder[root : root+1])
		for ; head < len(queue); head++ {
			enqueueNodes(r.graph.GetNeighbours(int(queue[head])))
		}
	}
	slices.Reverse(queue)
	r.nodeOrder = queue
	for i, node := range r.nodeOrder {
		r.nodeIndices[node] = int32(i)
	}
}

// getFactorRow returns the stored entries of row i of factor to the left of the diagonal, and the column of the first.
func (r *resolvent) getFactorRow(factor []float64, i int) (entries []float64, firstColumn int) {
	entries = factor[r.rowStarts[i] : r.rowStarts[i+1]-1]
	return entries, i - len(entries)
}

// factoriseShifted sets r.factors for σ = shift, and returns the total number of negative pivots. By Sylvester's law
// of inertia, that is the number of eigenvalues of A whose magnitude exceeds shift.
func (r *resolvent) factoriseShifted(shift float64) (negativePivotCount int) {
	for factorIndex, factor := range r.factors {
		clear(factor)
		diagonal := shift * (1 + float64(factorIndex)*minTieTolerance) // so that a positive λ precedes −λ
		for i, node := range r.nodeOrder {
			row, firstColumn := r.getFactorRow(factor, i)
			for _, neighbour := range r.graph.GetNeighbours(int(node)) {
				if j := int(r.nodeIndices[neighbour]); j < i {
					row[j-firstColumn] = float64(2*factorIndex - 1)
				}
			}
			for j := range row {
				earlierRow, _ := r.getFactorRow(factor, firstColumn+j)
				if overlap := min(j, len(earlierRow)); overlap > 0 {
					row[j] = flushToZero(row[j] - kernel.Dot(row[j-overlap:j], earlierRow[len(earlierRow)-overlap:]))
				}
			}
			pivot := diagonal
			for j, entry := range row {
				row[j] *= factor[r.rowStarts[firstColumn+j+1]-1]
				pivot -= entry * row[j]
			}
			if pivot < epsilon {
				pivot = min(pivot, -epsilon)
				negativePivotCount++
			}
			factor[r.rowStarts[i+1]-1] = 1 / pivot
		}
	}
	return negativePivotCount
}

// flushToZero returns 0 if |x| < 1e-100, and otherwise x. It prevents fill-in that decays along the graph from reaching
// the subnormal numbers, whose arithmetic is slow.
func flushToZero(x float64) float64 {
	const minMagnitude = 1e-100
	if math.Abs(x) < minMagnitude {
		return 0
	}
	return x
}

func (r *resolvent) GetSize() int { return len(r.nodeOrder) }

func (r *resolvent) EstimateProductCost() float64 {
	const costPerRow = 30 // in addition to 1 ns for each stored entry of one factor
	return float64(costPerRow*r.GetSize() + len(r.factors[0]))
}

func (r *resolvent) MultiplyRows(dst, x Matrix, threadCount int) {
	parallel.RunTasks(threadCount, x.RowCount, func(_, i int) { r.MultiplyVector(dst.GetRow(i), x.GetRow(i), 1) })
}

// MultiplyVector sets dst to (σ − A)⁻¹·x − (σ + A)⁻¹·x, by forward and back substitution with each factor.
func (r *resolvent) MultiplyVector(dst, x []float64, _ int) {
	scratch := kernel.AcquireScratch(len(x))
	defer scratch.ReleaseBuffer()
	y := scratch.Floats
	clear(dst)
	for factorIndex, factor := range r.factors {
		for i, node := range r.nodeOrder {
			row, firstColumn := r.getFactorRow(factor, i)
			sum := x[node]
			for j, entry := range row {
				sum -= entry * y[firstColumn+j]
			}
			y[i] = sum
		}
		for i := range y {
			y[i] *= factor[r.rowStarts[i+1]-1]
		}
		for i, node := range slices.Backward(r.nodeOrder) {
			row, firstColumn := r.getFactorRow(factor, i)
			solution := y[i]
			for j, entry := range row {
				y[firstColumn+j] -= entry * solution
			}
			dst[node] += float64(1-2*factorIndex) * solution
		}
	}
}
