package graphfile

import (
	"math"
	"math/bits"
	"slices"
)

// sortByKey returns items stably sorted by key(i), where i is the index of an item; it may overwrite items. It is a
// least-significant-digit radix sort that reads only the range of bits in which the keys differ. On millions of events,
// it is several times faster than a comparison sort.
func sortByKey(items []int32, key func(index int) uint64) []int32 {
	keys := make([]uint64, len(items))
	var differingBits uint64
	for i := range keys {
		keys[i] = key(i)
		differingBits |= keys[i] ^ keys[0]
	}
	if slices.IsSorted(keys) {
		return items
	}
	const digitBits = 11
	const mask = 1<<digitBits - 1
	nextKeys, nextItems := make([]uint64, len(items)), make([]int32, len(items))
	for shift := bits.TrailingZeros64(differingBits); shift < bits.Len64(differingBits); shift += digitBits {
		var starts [mask + 1]int
		for _, k := range keys {
			starts[k>>shift&mask]++
		}
		sum := 0
		for digit, count := range starts {
			starts[digit] = sum
			sum += count
		}
		for i, k := range keys {
			start := &starts[k>>shift&mask]
			nextKeys[*start], nextItems[*start] = k, items[i]
			*start++
		}
		keys, nextKeys = nextKeys, keys
		items, nextItems = nextItems, items
	}
	return items
}

// sortByTime returns items stably sorted by times, which has one element for each item; it may overwrite items.
func sortByTime(items []int32, times []float64) []int32 {
	return sortByKey(items, func(i int) uint64 {
		key := math.Float64bits(times[i] + 0) // Adding 0 converts −0 to 0.
		// Flip all bits of a negative number and the sign bit of any other, so that the keys sort like the times.
		return key ^ (uint64(int64(key)>>63) | 1<<63)
	})
}

// newIndexRange returns the slice 0, 1, …, n−1.
func newIndexRange(n int) []int32 {
	items := make([]int32, n)
	for i := range items {
		items[i] = int32(i)
	}
	return items
}

// orderedNodeSet is a set of nodes that records the order of insertion.
type orderedNodeSet struct {
	order    []int32
	isMember []bool
}

// newOrderedNodeSet returns an empty set for the nodes from 0 to nodeCount−1.
func newOrderedNodeSet(nodeCount int) *orderedNodeSet {
	return &orderedNodeSet{isMember: make([]bool, nodeCount)}
}

// addNode appends node to the order, unless it is already a member.
func (s *orderedNodeSet) addNode(node int32) {
	if !s.isMember[node] {
		s.isMember[node] = true
		s.order = append(s.order, node)
	}
}
