package linalg

import "slices"

// divideRoundingUp returns ⌈a/b⌉ for a ≥ 0 and b > 0.
func divideRoundingUp(a, b int) int { return (a + b - 1) / b }

// roundUp returns the smallest multiple of step that is at least a.
func roundUp(a, step int) int { return divideRoundingUp(a, step) * step }

// listIndices returns start, start+1, …, end−1.
func listIndices(start, end int) []int {
	indices := make([]int, end-start)
	for i := range indices {
		indices[i] = start + i
	}
	return indices
}

// gatherValues returns values[indices[0]], values[indices[1]], … in a new slice.
func gatherValues(values []float64, indices []int) []float64 {
	gathered := make([]float64, len(indices))
	for i, index := range indices {
		gathered[i] = values[index]
	}
	return gathered
}

// resizeSlice returns a slice of length elements with unspecified values. It reuses s if cap(s) ≥ length.
func resizeSlice[T any](s []T, length int) []T { return slices.Grow(s[:0], length)[:length] }
