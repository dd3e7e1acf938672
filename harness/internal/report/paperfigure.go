package report

import (
	"cmp"
	"math"
	"regexp"
	"strconv"
)

var paperFigurePattern = regexp.MustCompile(`^[a-z]+-((\d+)[a-z]?)$`)

// IsPaperFigure reports whether name denotes a numbered figure of a paper: the paper's prefix, a hyphen, the figure's
// number and an optional letter.
func IsPaperFigure(name string) bool { return getFigureNumber(name) != "" }

// getFigureNumber returns the number and the letter of a numbered figure, or "" for another name.
func getFigureNumber(name string) string {
	if match := paperFigurePattern.FindStringSubmatch(name); match != nil {
		return match[1]
	}
	return ""
}

// compareFigureNames orders numbered figures by number and letter, and before all others, which compare as equal.
func compareFigureNames(a, b string) int {
	parseNumber := func(name string) int {
		match := paperFigurePattern.FindStringSubmatch(name)
		if match == nil {
			return math.MaxInt
		}
		number, _ := strconv.Atoi(match[2]) // an overflow gives the largest integer
		return number
	}
	return cmp.Or(cmp.Compare(parseNumber(a), parseNumber(b)), cmp.Compare(getFigureNumber(a), getFigureNumber(b)))
}
