package spectral

import (
	"math"
	"slices"
)

// linkageTree is the complete-linkage clustering tree of real numbers. Its buffers are reused between resolutions.
type linkageTree struct {
	leaves           []int32       // the indices of the eigenvalues, by decreasing value; each node covers a contiguous range
	nodes            []linkageNode // the leaves in the same order, followed by the merged nodes in order of creation
	unassignedCounts []int32       // element k is the number of unassigned eigenvalues in leaves[:k]
	roots            []int32       // the nodes that have no parent yet, during buildLinkage
	group            []int32       // the buffer for the result of findSmallestGroup
}

// linkageNode is a leaf or a merged cluster of a linkageTree.
type linkageNode struct {
	from, to int32   // the node covers leaves[from:to]
	parent   int32   // the index of the parent; the root is its own parent
	height   float64 // the difference between the node's largest and smallest values
}

// buildLinkage builds the tree of byMagnitude, which is in order of decreasing magnitude, in linear time. On the real
// line only adjacent clusters merge, and a pair whose merged width is less than those of both adjacent pairs merges
// regardless of the other merges.
func (t *linkageTree) buildLinkage(byMagnitude []float64) {
	m := len(byMagnitude)
	t.leaves = slices.Grow(t.leaves[:0], m)[:m]
	t.nodes = t.nodes[:0]
	t.roots = t.roots[:0]
	high, low := 0, m-1
	for i, value := range byMagnitude {
		if value >= 0 {
			t.leaves[high] = int32(i)
			high++
		} else {
			t.leaves[low] = int32(i)
			low--
		}
		t.nodes = append(t.nodes, linkageNode{from: int32(i), to: int32(i + 1)})
		t.roots = append(t.roots, int32(i))
	}
	width := func(a, b int32) float64 {
		return byMagnitude[t.leaves[t.nodes[a].from]] - byMagnitude[t.leaves[t.nodes[b].to-1]]
	}
	// The current roots are roots[:stackSize] followed by roots[next:]. The merged widths of adjacent roots decrease up
	// to roots[next].
	for stackSize, next := 0, 0; stackSize > 0 || next < m-1; {
		isRightPairNarrower := stackSize > 0 && next < m-1 &&
			width(t.roots[next], t.roots[next+1]) < width(t.roots[stackSize-1], t.roots[next])
		if stackSize == 0 || isRightPairNarrower {
			t.roots[stackSize] = t.roots[next]
			stackSize++
			next++
			continue
		}
		stackSize--
		a, b := t.roots[stackSize], t.roots[next]
		merged := int32(len(t.nodes))
		t.nodes = append(t.nodes, linkageNode{from: t.nodes[a].from, to: t.nodes[b].to, height: width(a, b)})
		t.nodes[a].parent, t.nodes[b].parent = merged, merged
		t.roots[next] = merged
		if stackSize > 0 { // the merged width of the left pair has increased, so it is compared again
			stackSize--
			next--
			t.roots[next] = t.roots[stackSize]
		}
	}
	root := len(t.nodes) - 1
	t.nodes[root].parent = int32(root)
}

// countUnassignedLeaves recomputes the prefix sums unassignedCounts from degrees.
func (t *linkageTree) countUnassignedLeaves(degrees []int) {
	t.unassignedCounts = slices.Grow(t.unassignedCounts[:0], len(t.leaves)+1)[:len(t.leaves)+1]
	var count int32
	for k, leaf := range t.leaves {
		count += int32(degrees[leaf]>>31) & 1 // the sign bit, which is set only in unassignedDegree
		t.unassignedCounts[k+1] = count
	}
}

// findSmallestGroup returns the unassigned leaves of the node that has the smallest number of them that is at least
// size. If exact is true, it returns nil unless a node has exactly size unassigned leaves. The result is valid until
// the next call.
func (t *linkageTree) findSmallestGroup(size int, exact bool, degrees []int) []int32 {
	best := -1
	minExcess := uint32(math.MaxInt32)
	if exact {
		minExcess = 0
	}
	first := len(t.leaves) // a leaf qualifies only if size is 1
	if size == 1 {
		first = 0
	}
	for v := first; v < len(t.nodes); v++ {
		// A negative difference wraps around to a value greater than math.MaxInt32, which excludes the node.
		excess := uint32(t.unassignedCounts[t.nodes[v].to] - t.unassignedCounts[t.nodes[v].from] - int32(size))
		if excess > minExcess {
			continue
		}
		if excess < minExcess || best < 0 || t.isNearerRoot(v, best) {
			best, minExcess = v, excess
		}
	}
	if best < 0 {
		return nil
	}
	t.group = t.group[:0]
	for _, leaf := range t.leaves[t.nodes[best].from:t.nodes[best].to] {
		if degrees[leaf] == unassignedDegree {
			t.group = append(t.group, leaf)
		}
	}
	return t.group
}

// isNearerRoot reports whether the parent of node u was merged after the parent of node v or, if they have the same
// parent, whether u was created before v.
func (t *linkageTree) isNearerRoot(u, v int) bool {
	if parentU, parentV := int(t.nodes[u].parent), int(t.nodes[v].parent); parentU != parentV {
		return t.isCreatedBefore(parentV, parentU)
	}
	return t.isCreatedBefore(u, v)
}

// isCreatedBefore reports whether node u precedes node v in agglomerative clustering: the leaves are first, by
// decreasing magnitude, and the merged nodes follow by increasing height.
func (t *linkageTree) isCreatedBefore(u, v int) bool {
	if u < len(t.leaves) && v < len(t.leaves) {
		return t.leaves[u] < t.leaves[v]
	}
	if a, b := t.nodes[u].height, t.nodes[v].height; a != b {
		return a < b
	}
	return u < v
}
