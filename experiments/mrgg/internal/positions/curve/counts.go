// Package curve regresses edges on inner products: it fits an edge probability p(t) to pairs of nodes that are grouped
// by their inner product t.
package curve

import "math"

// Counts holds the numbers of node pairs and of edges in groups of pairs with nearly equal inner products. Group g has
// the mean inner product T[g] and contains Pairs[g] pairs, of which Edges[g] are edges. T is increasing, and every
// Pairs[g] is positive.
type Counts struct {
	T, Pairs, Edges []float64
}

const (
	// coarseGroupCount is the number of groups that cover [−1, 1] where p changes slowly. At this width, grouping biases
	// a fit by p″/10⁵.
	coarseGroupCount = 128
	// A group is split if the log odds of its halves differ by more than minLogOddsGap and by more than minSplitZScore
	// standard errors.
	minLogOddsGap  = 0.3
	minSplitZScore = 2
	// minProbability is the minimum distance of a probability from 0 and from 1 in a deviance, which keeps it finite.
	minProbability = 1e-12
)

// GroupBins merges equal bins of [−1, 1] into groups that are narrow only where the fraction of edges changes fast.
// Bin b contains pairs[b] pairs, of which edges[b] are edges. len(pairs) must be a power of two.
func GroupBins(pairs, edges []float64) Counts {
	binCount := len(pairs)
	var counts Counts
	sumBins := func(from, to int) (pairSum, edgeSum, moment float64) {
		for b := from; b < to; b++ {
			pairSum += pairs[b]
			edgeSum += edges[b]
			moment += pairs[b] * ComputeBinCenter(b, binCount)
		}
		return pairSum, edgeSum, moment
	}
	var splitRange func(from, to int)
	splitRange = func(from, to int) {
		middle := (from + to) / 2
		leftPairs, leftEdges, leftMoment := sumBins(from, middle)
		rightPairs, rightEdges, rightMoment := sumBins(middle, to)
		pairCount := leftPairs + rightPairs
		switch {
		case leftPairs > 0 && rightPairs > 0 && hasDifferentLogOdds(leftPairs, leftEdges, rightPairs, rightEdges):
			splitRange(from, middle)
			splitRange(middle, to)
		case pairCount > 0:
			counts.T = append(counts.T, (leftMoment+rightMoment)/pairCount)
			counts.Pairs = append(counts.Pairs, pairCount)
			counts.Edges = append(counts.Edges, leftEdges+rightEdges)
		}
	}
	width := max(binCount/coarseGroupCount, 1)
	for from := 0; from < binCount; from += width {
		splitRange(from, from+width)
	}
	return counts
}

// hasDifferentLogOdds reports whether the log odds of an edge in the groups A and B differ by more than minLogOddsGap
// and by more than minSplitZScore standard errors. It adds ½ to each of the four counts.
func hasDifferentLogOdds(pairsA, edgesA, pairsB, edgesB float64) bool {
	a, notA := edgesA+0.5, pairsA-edgesA+0.5
	b, notB := edgesB+0.5, pairsB-edgesB+0.5
	gap := math.Log(a * notB / (b * notA))
	variance := 1/a + 1/notA + 1/b + 1/notB
	return gap*gap > max(minLogOddsGap*minLogOddsGap, minSplitZScore*minSplitZScore*variance)
}

// ComputeBinCenter returns (2·bin + 1)/binCount − 1, the midpoint of one of binCount equal bins of [−1, 1].
func ComputeBinCenter(bin, binCount int) float64 { return float64(2*bin+1)/float64(binCount) - 1 }

// ComputeTotals returns the numbers of pairs and of edges in all groups.
func (c Counts) ComputeTotals() (pairCount, edgeCount float64) {
	for g := range c.T {
		pairCount += c.Pairs[g]
		edgeCount += c.Edges[g]
	}
	return pairCount, edgeCount
}

// ComputeDensity returns the fraction of the pairs that are edges, or 0 if there are no pairs.
func (c Counts) ComputeDensity() float64 {
	pairCount, edgeCount := c.ComputeTotals()
	return edgeCount / max(pairCount, 1)
}

// ComputeDeviance returns −2 times the log likelihood of the counts if the pairs of group g are edges with probability
// p(T[g]).
func (c Counts) ComputeDeviance(p func(t float64) float64) float64 {
	sum := 0.0
	for g, t := range c.T {
		sum += ComputeBinomialDeviance(c.Pairs[g], c.Edges[g], p(t))
	}
	return sum
}

// ComputeDevianceReduction returns the deviance of the best constant probability minus the deviance of p.
func (c Counts) ComputeDevianceReduction(p func(t float64) float64) float64 {
	pairCount, edgeCount := c.ComputeTotals()
	return ComputeBinomialDeviance(pairCount, edgeCount, c.ComputeDensity()) - c.ComputeDeviance(p)
}

// ComputeBinomialDeviance returns −2(edgeCount·log p + (pairCount − edgeCount)·log(1 − p)). It clamps p to
// [10⁻¹², 1 − 10⁻¹²], so that the result is finite.
func ComputeBinomialDeviance(pairCount, edgeCount, p float64) float64 {
	p = min(max(p, minProbability), 1-minProbability)
	return -2 * (edgeCount*math.Log(p) + (pairCount-edgeCount)*math.Log1p(-p))
}

// EvaluateLogistic returns 1/(1 + e^−x).
func EvaluateLogistic(x float64) float64 { return 1 / (1 + math.Exp(-x)) }

// computeLogOdds returns the log odds of an edge, after adding ½ to the numbers of edges and of non-edges.
func computeLogOdds(pairCount, edgeCount float64) float64 {
	return math.Log((edgeCount + 0.5) / (pairCount - edgeCount + 0.5))
}
