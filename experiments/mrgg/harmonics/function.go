package harmonics

import "sort"

// Function is a piecewise smooth function on [−1, 1].
type Function struct {
	// At returns the value of the function at t. It must be safe for concurrent use.
	At func(t float64) float64
	// Breaks lists the known discontinuities of the function and of its derivative in (−1, 1), in increasing order.
	Breaks []float64
}

// TabulateFunction returns a new slice with the value of f at each element of points.
func TabulateFunction(f func(float64) float64, points []float64) []float64 {
	values := make([]float64, len(points))
	for i, t := range points {
		values[i] = f(t)
	}
	return values
}

// NewUniformGrid returns count evenly spaced points from −1 to 1, both included. count must be at least 2.
func NewUniformGrid(count int) []float64 {
	points := make([]float64, count)
	for i := range points {
		points[i] = float64(2*i-(count-1)) / float64(count-1)
	}
	return points
}

// NewLinearInterpolant returns the piecewise linear function through the points (x[i], y[i]), which is constant outside
// the range of x. x must be non-decreasing. The function retains x and y without copying them.
func NewLinearInterpolant(x, y []float64) func(float64) float64 {
	return func(t float64) float64 {
		switch i := sort.SearchFloat64s(x, t); i {
		case 0:
			return y[0]
		case len(x):
			return y[i-1]
		default:
			return y[i-1] + (y[i]-y[i-1])*(t-x[i-1])/(x[i]-x[i-1])
		}
	}
}

// ClipToUnitInterval returns the function min(max(f(t), 0), 1).
func ClipToUnitInterval(f func(float64) float64) func(float64) float64 {
	return func(t float64) float64 { return min(max(f(t), 0), 1) }
}
