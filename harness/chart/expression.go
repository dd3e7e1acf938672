package chart

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/eigenlab/eigenlab/harness/summary"
	"github.com/eigenlab/eigenlab/internal/formula"
)

// Expression is a compiled formula whose variables are a sweep's numeric keys, its numeric method parameters and its
// scalar metrics.
type Expression struct {
	formula          *formula.Formula
	names            []string
	usedIndices      []int // indices in names of the variables that the formula uses
	firstMetricIndex int   // index in names of the first metric; the keys precede it
}

// getIdentifierPattern returns the pattern of an identifier, which may contain dots.
var getIdentifierPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\b[A-Za-z_][\w.]*`) })

// CompileExpression compiles the formula source with the variables of p. A nested key is written with its dots, as in
// spectrum.gap.
func CompileExpression(p *summary.Plan, source string) (*Expression, error) {
	keys := listNumericKeys(p)
	for _, cell := range p.Cells {
		for name := range cell.Derived {
			if !slices.Contains(keys, name) {
				keys = append(keys, name)
			}
		}
	}
	e := &Expression{names: slices.Concat(keys, listMetricNames(p, false)), firstMetricIndex: len(keys)}
	replaceDots := func(name string) string { return strings.ReplaceAll(name, ".", "_") }
	variables := make([]string, len(e.names))
	for i, name := range e.names {
		variables[i] = replaceDots(name)
	}
	rewritten := getIdentifierPattern().ReplaceAllStringFunc(source, func(name string) string {
		if i := slices.Index(variables, replaceDots(name)); i >= 0 {
			e.usedIndices = append(e.usedIndices, i)
		}
		return replaceDots(name)
	})
	var err error
	e.formula, err = formula.CompileExpression(rewritten, variables...)
	return e, err
}

// EvaluateGroup returns the value of the formula for each replicate of g, or a single value if the formula uses no
// metric. A value is NaN if a variable that the formula uses is missing.
func (e *Expression) EvaluateGroup(g *summary.Group) []float64 {
	arguments := make([]float64, len(e.names))
	rowCount := 1
	for _, i := range e.usedIndices {
		if i >= e.firstMetricIndex {
			rowCount = len(g.Values[e.names[i]])
			continue
		}
		x, ok := cmp.Or(g.GetValue(e.names[i]), g.Derived[e.names[i]]).ParseFloat()
		if !ok {
			x = math.NaN()
		}
		arguments[i] = x
	}
	values := make([]float64, rowCount)
	for r := range values {
		for _, i := range e.usedIndices {
			if i >= e.firstMetricIndex {
				arguments[i] = g.Values[e.names[i]][r]
			}
		}
		values[r] = math.NaN()
		if !slices.ContainsFunc(arguments, math.IsNaN) {
			values[r] = e.formula.EvaluateAt(arguments...)
		}
	}
	return values
}

// UsesVariable reports whether the formula refers to the key or the metric called name.
func (e *Expression) UsesVariable(name string) bool {
	return slices.ContainsFunc(e.usedIndices, func(i int) bool { return e.names[i] == name })
}

// HasVariables reports whether every variable of the formula has a value on the replicate of g with the index row.
func (e *Expression) HasVariables(g *summary.Group, row int) bool {
	return !slices.ContainsFunc(e.usedIndices, func(i int) bool {
		if i >= e.firstMetricIndex {
			return math.IsNaN(g.Values[e.names[i]][row])
		}
		return cmp.Or(g.GetValue(e.names[i]), g.Derived[e.names[i]]) == ""
	})
}
