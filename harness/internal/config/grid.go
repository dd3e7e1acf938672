package config

import (
	"math"
	"strconv"

	"github.com/eigenlab/eigenlab/harness"
)

// gridDigits is the number of significant digits of generated values. Rounding to it removes the last digits, which
// differ between CPUs, and makes 0.1 + 2·0.1 the same cell as 0.3.
const gridDigits = 12

const (
	// gridZeroTolerance is the fraction of a grid's scale below which a value is rounding error, and is replaced by 0.
	gridZeroTolerance = 1e-11
	// stepCountTolerance, in steps, includes an end point that is missed only because of rounding.
	stepCountTolerance = 1e-9
)

// parseGrid expands the range {from, to, step} or {from, to, count, scale} of the parameter called name. Both limits
// are inclusive. If isInteger is true, step defaults to 1, and the values of a range with a count are rounded to
// integers.
func (n *node) parseGrid(name string, isInteger bool) ([]float64, error) {
	if err := n.checkKeys("the range of "+name, []string{"from", "to", "step", "count", "scale"}); err != nil {
		return nil, err
	}
	if n.getValue("from") == nil || n.getValue("to") == nil {
		return nil, n.errorf("the range of %s requires the keys from and to", name)
	}
	from, err := n.getValue("from").parseNumber("from")
	if err != nil {
		return nil, err
	}
	to, err := n.getValue("to").parseNumber("to")
	if err != nil {
		return nil, err
	}
	scale := 0
	if valueNode := n.getValue("scale"); valueNode != nil {
		scale, err = valueNode.parseChoice("scale", []string{"linear", "log"})
		if err != nil {
			return nil, err
		}
	}
	isLogarithmic := scale == 1
	switch count, step := n.getValue("count"), n.getValue("step"); {
	case to < from:
		return nil, n.errorf("the range of %s has from = %v, which is greater than to = %v; swap from and to",
			name, from, to)
	case isLogarithmic && from <= 0:
		return nil, n.errorf("the log range of %s requires from > 0, not %v", name, from)
	case count != nil && step == nil:
		return count.buildGridByCount(from, to, isLogarithmic, isInteger)
	case isLogarithmic:
		return nil, n.errorf("the log range of %s requires count, and does not accept step", name)
	case count == nil && step != nil:
		return step.buildGridByStep(from, to)
	case count == nil && isInteger:
		return n.newNodeAtLocation(scalar, "1").buildGridByStep(from, to)
	}
	return nil, n.errorf("the range of %s requires either step or count, but not both", name)
}

// buildGridByCount parses n as a count, and returns that many values in [from, to], equally spaced on a linear or
// logarithmic scale.
func (n *node) buildGridByCount(from, to float64, isLogarithmic, isInteger bool) ([]float64, error) {
	count, err := n.parseInteger("count", harness.Between(2, maxCells))
	if err != nil {
		return nil, err
	}
	grid := make([]float64, count)
	for i := range grid {
		fraction := float64(i) / float64(count-1)
		grid[i] = roundGridValue(from*(1-fraction)+to*fraction, max(-from, to))
		if isLogarithmic {
			grid[i] = roundGridValue(math.Exp(math.Log(from)*(1-fraction)+math.Log(to)*fraction), 0)
		}
		if isInteger {
			grid[i] = math.Round(grid[i])
		}
	}
	return grid, nil
}

// buildGridByStep parses n as a step, and returns the values from + i·step in [from, to].
func (n *node) buildGridByStep(from, to float64) ([]float64, error) {
	step, err := n.parseNumber("step")
	if err != nil {
		return nil, err
	}
	if step <= 0 {
		return nil, n.errorf("step must be above 0, not %v", step)
	}
	count := math.Floor((to-from)/step+stepCountTolerance) + 1
	if count > maxCells {
		return nil, n.errorf("the range has %.3g values, which exceeds the limit of %d cells", count, maxCells)
	}
	grid := make([]float64, int(count))
	for i := range grid {
		grid[i] = roundGridValue(from+float64(i)*step, step)
	}
	return grid, nil
}

// roundGridValue rounds x to gridDigits significant digits. It returns 0 if |x| < gridZeroTolerance·scale.
func roundGridValue(x, scale float64) float64 {
	if math.Abs(x) < gridZeroTolerance*scale {
		return 0
	}
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'e', gridDigits-1, 64), 64)
	return rounded
}
