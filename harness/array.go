package harness

import (
	"fmt"
	"math"
	"slices"
)

// Message is a request to an external method, or its response. A scalar is an [Array] with a nil Shape.
type Message map[string]Array

// Array is a row-major array of numbers.
type Array struct {
	Shape []int
	Data  []float64
	// IsInteger makes a request's array, such as a list of indices, reach the method with an integer type.
	IsInteger bool
	// Bytes replaces Data in a request's array of small integers, such as an adjacency matrix.
	Bytes []uint8
}

// Scalar returns the zero-dimensional array that contains x.
func Scalar(x float64) Array { return Array{Data: []float64{x}} }

// Vector returns a one-dimensional array that shares data.
func Vector(data []float64) Array { return Array{Shape: []int{len(data)}, Data: data} }

// Matrix returns a rowCount × columnCount array that shares the row-major data.
func Matrix(rowCount, columnCount int, data []float64) Array {
	return Array{Shape: []int{rowCount, columnCount}, Data: data}
}

// CheckFinite returns an error if an array of m contains NaN or an infinity.
func (m Message) CheckFinite() error {
	var names []string
	for name, array := range m {
		if slices.ContainsFunc(array.Data, func(x float64) bool { return math.IsNaN(x) || math.IsInf(x, 0) }) {
			names = append(names, name)
		}
	}
	if names == nil {
		return nil
	}
	return fmt.Errorf("response field %q contains NaN or an infinity", slices.Min(names))
}
