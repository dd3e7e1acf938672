package claim

import (
	"math"
	"slices"

	"github.com/eigenlab/eigenlab/harness"
	"github.com/eigenlab/eigenlab/harness/summary"
	"github.com/eigenlab/eigenlab/internal/infer"
)

// Quantity returns one value for each of g.Replicates, with NaN where the quantity does not apply, or a single value
// that is valid for all replicates.
type Quantity func(g *summary.Group) []float64

// Metric returns the recorded metric called name as a Quantity.
func Metric(name string) Quantity {
	return func(g *summary.Group) []float64 { return g.Values[name] }
}

// NewConstant returns the Quantity that equals x in every group.
func NewConstant(x float64) Quantity {
	return func(*summary.Group) []float64 { return []float64{x} }
}

// NewFormula returns the Quantity that applies f to the parameters of a group's cell.
func NewFormula(f func(cell harness.Params) float64) Quantity {
	return func(g *summary.Group) []float64 { return []float64{f(g.Cell)} }
}

// NewParam returns the Quantity that equals the numeric value of the sweep key in a group's cell.
func NewParam(key string) Quantity {
	return NewFormula(func(cell harness.Params) float64 { return cell.Float(key) })
}

// CombineQuantities returns the Quantity that applies f to the operands' values for each replicate. It is NaN where an
// operand is NaN, and has no values if an operand has none.
func CombineQuantities(f func(x ...float64) float64, operands ...Quantity) Quantity {
	return func(g *summary.Group) []float64 {
		columns := make([][]float64, len(operands))
		rowCount := 1
		for j, operand := range operands {
			columns[j] = operand(g)
			if len(columns[j]) == 0 {
				return nil
			}
			rowCount = max(rowCount, len(columns[j]))
		}
		values := make([]float64, rowCount)
		x := make([]float64, len(operands))
		for i := range values {
			for j, column := range columns {
				x[j] = getBroadcastValue(column, i)
			}
			values[i] = math.NaN()
			if !slices.ContainsFunc(x, math.IsNaN) {
				values[i] = f(x...)
			}
		}
		return values
	}
}

// MultiplyBy returns the product q·other.
func (q Quantity) MultiplyBy(other Quantity) Quantity {
	return CombineQuantities(func(x ...float64) float64 { return x[0] * x[1] }, q, other)
}

// AddQuantity returns the sum q + other.
func (q Quantity) AddQuantity(other Quantity) Quantity {
	return CombineQuantities(func(x ...float64) float64 { return x[0] + x[1] }, q, other)
}

// SubtractQuantity returns the difference q − other.
func (q Quantity) SubtractQuantity(other Quantity) Quantity {
	return CombineQuantities(func(x ...float64) float64 { return x[0] - x[1] }, q, other)
}

// IsGreaterThan returns the indicator of the event q > other: 1 where it occurs, and 0 otherwise.
func (q Quantity) IsGreaterThan(other Quantity) Quantity {
	return CombineQuantities(func(x ...float64) float64 {
		if x[0] > x[1] {
			return 1
		}
		return 0
	}, q, other)
}

// getBroadcastValue returns values[i], or values[0] if a single value applies to all replicates.
func getBroadcastValue(values []float64, i int) float64 {
	if len(values) == 1 {
		return values[0]
	}
	return values[i]
}

// buildPoint returns the values of q in g with their replicate numbers. A single value that applies to several
// replicates has no replicate numbers, which marks it as exact.
func (q Quantity) buildPoint(g *summary.Group) infer.Point {
	p := infer.Point{Values: q(g)}
	if len(p.Values) == len(g.Replicates) {
		p.ReplicateNumbers = g.Replicates
	}
	return p
}

// estimateMean returns the sample mean of q in g with its standard error. If the first value is infinite, the result
// is that value, marked as exact.
func (q Quantity) estimateMean(g *summary.Group) infer.Estimate {
	p := q.buildPoint(g)
	if len(p.Values) > 0 && math.IsInf(p.Values[0], 0) {
		return infer.NewExactEstimate(p.Values[0])
	}
	return p.EstimateMean()
}

// computeSample summarises the values of q in g. Its estimate is that of estimateMean.
func (q Quantity) computeSample(g *summary.Group) infer.Sample {
	q = q.cacheValues(g)
	sample := infer.NewSample(q(g))
	sample.Estimate = q.estimateMean(g)
	return sample
}

// cacheValues returns a quantity that has the values of q in g, without computing them again. It is valid only for g.
func (q Quantity) cacheValues(g *summary.Group) Quantity {
	values := q(g)
	return func(*summary.Group) []float64 { return values }
}

// isExact reports whether e has no sampling error.
func isExact(e infer.Estimate) bool { return e == infer.NewExactEstimate(e.Value) }
