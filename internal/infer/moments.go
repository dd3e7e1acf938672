package infer

import "math"

// Moments is the mean of a sample with its standard deviation and standard error. Mean is NaN when N is 0, and SD and
// SE are NaN when N is below 2.
type Moments struct {
	Mean, SD, SE float64
	N            int
}

// ComputeMoments summarises the values that are not NaN, by the corrected two-pass formula with the divisor N − 1.
func ComputeMoments(values []float64) Moments {
	n := 0
	sum := 0.0
	low, high := math.Inf(1), math.Inf(-1)
	for _, x := range values {
		if !math.IsNaN(x) {
			n++
			sum += x
			low, high = min(low, x), max(high, x)
		}
	}
	count := float64(n)
	mean := sum / count
	switch {
	case n < 2:
		return Moments{Mean: mean, SD: math.NaN(), SE: math.NaN(), N: n}
	case low == high: // a constant, such as a theoretical value, is returned without rounding error
		return Moments{Mean: low, N: n}
	}
	// Deviations are in units of the range, because the squares of very small risks would underflow.
	valueRange := high - low
	var deviationSum, squareSum float64
	for _, x := range values {
		if !math.IsNaN(x) {
			deviation := (x - mean) / valueRange
			deviationSum += deviation
			squareSum += deviation * deviation
		}
	}
	sd := valueRange * math.Sqrt((squareSum-deviationSum*deviationSum/count)/(count-1))
	return Moments{Mean: mean + valueRange*deviationSum/count, SD: sd, SE: sd / math.Sqrt(count), N: n}
}
