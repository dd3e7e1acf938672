package formula

import (
	"cmp"
	"regexp"
	"strings"
)

// FindCriticalPoints returns the points of (−1, 1) at which an argument of a function, a base of a power or a denominator
// has a zero or an extremum. A narrow peak of a smooth formula in one variable is at such a point, where a grid would miss
// it. It returns nil if there are more than [MaxBreakpointCount].
func (f *Formula) FindCriticalPoints() []float64 {
	const step = 1e-6
	var selectors []evaluator
	for _, operand := range f.operands {
		selectors = append(selectors,
			func(x float64, _ []float64) float64 { return float64(cmp.Compare(operand(x, nil), 0)) },
			func(x float64, _ []float64) float64 {
				return float64(cmp.Compare(operand(x+step, nil), operand(x-step, nil)))
			},
		)
	}
	points, _ := (&Formula{branchSelectors: selectors}).FindBreakpoints()
	return points
}

var logicalTokenPattern = regexp.MustCompile(`\b(?:not|and|or)\b|&&|\|\||[?:,()]|$`)

// parenthesizeNegations puts the operand of each `not` in parentheses, up to the next operator of lower precedence. The
// parser would read `not n > 60` as `(not n) > 60`.
func parenthesizeNegations(source string) string {
	openCounts := []int{0} // by nesting depth: the negations whose operand has not ended
	return logicalTokenPattern.ReplaceAllStringFunc(source+" ", func(token string) string {
		depth := len(openCounts) - 1
		switch token {
		case "not":
			openCounts[depth]++
			return "not ("
		case "(":
			openCounts = append(openCounts, 0)
			return token
		}
		closers := strings.Repeat(")", openCounts[depth])
		openCounts[depth] = 0
		if token == ")" && depth > 0 {
			openCounts = openCounts[:depth]
		}
		return closers + " " + token
	})
}
