package chart

import (
	"math"
	"slices"

	"github.com/eigenlab/eigenlab/harness/summary"
)

// The thresholds for logarithmic axes. Each ratio is that of the largest value to the smallest.
const (
	minLogYRatio       = 30 // for a logarithmic y axis with a linear x axis
	minLogLogYRatio    = 2  // for a logarithmic y axis with a logarithmic x axis
	minGeometricRatio  = 4  // for a geometric grid
	minGeometricValues = 3  // number of distinct values in a geometric grid
)

// NewHorizontalLine returns a horizontal reference line at y that spans the x range of the panel's series.
func (p *Panel) NewHorizontalLine(label string, y float64) Series {
	limits := p.computeXRange()
	return Series{Label: label, X: limits, Y: slices.Repeat([]float64{y}, len(limits)), Style: Line, Guide: true}
}

// computeXRange returns the minimum and maximum x values of the panel's series, or nil if there are none. On a
// categorical axis, the range extends half a unit beyond the first and last categories.
func (p *Panel) computeXRange() []float64 {
	if n := len(p.X.Categories); n > 0 {
		return []float64{-0.5, float64(n) - 0.5}
	}
	var x []float64
	for _, s := range p.Series {
		x = append(x, s.X...)
	}
	x = slices.DeleteFunc(x, math.IsNaN)
	if len(x) == 0 {
		return nil
	}
	return []float64{slices.Min(x), slices.Max(x)}
}

// ChooseScales makes the x axis logarithmic if its values form a geometric grid, and the y axis if its values are
// positive and span a large ratio. It does not change an axis that is categorical or already logarithmic.
func (p *Panel) ChooseScales() {
	var x, y []float64
	for _, s := range p.Series {
		x = append(x, s.X...)
		y = append(y, s.Y...)
	}
	if p.X.Categories == nil && isGeometricGrid(x) {
		p.X.Log = true
	}
	minYRatio := float64(minLogYRatio)
	if p.X.Log {
		minYRatio = minLogLogYRatio
	}
	if p.Y.Categories == nil && computeMaxMinRatio(y) >= minYRatio {
		p.Y.Log = true
	}
}

// computeMaxMinRatio returns max(values)/min(values), ignoring NaNs. It returns 0 if there are no values, or if one is
// not positive.
func computeMaxMinRatio(values []float64) float64 {
	values = slices.DeleteFunc(slices.Clone(values), math.IsNaN)
	if len(values) == 0 || slices.Min(values) <= 0 {
		return 0
	}
	return slices.Max(values) / slices.Min(values)
}

// isGeometricGrid reports whether the distinct values of grid are closer to a geometric sequence than to an arithmetic
// one: whether their median is below the midpoint of the geometric and arithmetic means of their minimum and maximum.
func isGeometricGrid(grid []float64) bool {
	grid = slices.Compact(slices.Sorted(slices.Values(grid)))
	if len(grid) < minGeometricValues || computeMaxMinRatio(grid) < minGeometricRatio {
		return false
	}
	first, last := grid[0], grid[len(grid)-1]
	median := (grid[(len(grid)-1)/2] + grid[len(grid)/2]) / 2
	return median < (math.Sqrt(first*last)+(first+last)/2)/2
}

// IsGeometricKey reports whether the numeric values of key among groups are closer to a geometric sequence than to an
// arithmetic one.
func IsGeometricKey(groups []*summary.Group, key string) bool {
	var grid []float64
	for _, g := range groups {
		if x, ok := g.GetValue(key).ParseFloat(); ok {
			grid = append(grid, x)
		}
	}
	return isGeometricGrid(grid)
}
