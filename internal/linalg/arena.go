package linalg

// arena is the unallocated remainder of a buffer. It allocates consecutive slices of the buffer, without clearing them.
type arena []float64

// allocateSlice removes the first length elements from the arena and returns them.
func (a *arena) allocateSlice(length int) []float64 {
	allocated := (*a)[:length:length]
	*a = (*a)[length:]
	return allocated
}

// allocateMatrix removes the first rowCount·columnCount elements from the arena and returns them as a matrix.
func (a *arena) allocateMatrix(rowCount, columnCount int) Matrix {
	return NewMatrixView(rowCount, columnCount, a.allocateSlice(rowCount*columnCount))
}
