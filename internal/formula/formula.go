// Package formula compiles arithmetic expressions from user input, such as "0.5 + 0.5*sin(pi*t/2)".
//
// A formula consists of numbers, variables, the constants pi and e, the operators + - * / ^, comparisons (which evaluate
// to 1 or 0), the logical operators and, or and not, the conditional a ? b : c, and the functions in [FunctionNames].
// All arithmetic is in float64.
package formula

import (
	"errors"
	"fmt"
	"strings"

	"github.com/expr-lang/expr/file"
	"github.com/expr-lang/expr/parser"
)

// MaxSourceLength is the maximum length of a formula in bytes. It also bounds the nesting depth.
const MaxSourceLength = 1000

// FunctionNames is the comma-separated list of the functions that a formula may call.
const FunctionNames = "abs, acos, asin, atan, ceil, cos, cosh, erf, exp, floor, log, max, min, pow, " +
	"sign, sin, sinh, sqrt, tan, tanh"

// evaluator computes an expression from its first variable x and the remaining variables rest. The first variable is a
// separate parameter, so that evaluating a formula in one variable does not allocate.
type evaluator = func(x float64, rest []float64) float64

// Formula is a compiled formula. It is safe for concurrent use.
type Formula struct {
	root evaluator
	// branchSelectors are piecewise constant functions. One of them changes its value at every jump or kink of root.
	branchSelectors []evaluator
	operands        []evaluator // the arguments of functions, the bases of powers and the denominators
}

// CompileExpression parses and compiles source, a formula in the named variables. It returns an error if source is
// empty, exceeds [MaxSourceLength], has invalid syntax, or uses an unknown name or an unsupported operation.
func CompileExpression(source string, variables ...string) (*Formula, error) {
	if len(source) > MaxSourceLength {
		return nil, fmt.Errorf("the formula length of %d bytes exceeds the limit of %d", len(source), MaxSourceLength)
	}
	if strings.TrimSpace(source) == "" {
		return nil, errors.New("the formula is empty")
	}
	if strings.Contains(source, "//") || strings.Contains(source, "/*") { // the parser would skip the rest as a comment
		return nil, errors.New("// and /* are not operators; write integer division as floor(a/b)")
	}
	tree, err := parser.Parse(source)
	if err == nil {
		tree, err = parser.Parse(parenthesizeNegations(source))
	}
	if syntaxErr, ok := errors.AsType[*file.Error](err); ok {
		return nil, fmt.Errorf("syntax error in the formula at character %d: %s", syntaxErr.From+1, syntaxErr.Message)
	} else if err != nil {
		return nil, err
	}
	c := compiler{variables: variables}
	root := c.compileNode(tree.Node)
	if c.err != nil {
		return nil, c.err
	}
	return &Formula{root: root, branchSelectors: c.branchSelectors, operands: c.operands}, nil
}

// EvaluateAt evaluates the formula at values, which has one element for each variable passed to [CompileExpression].
func (f *Formula) EvaluateAt(values ...float64) float64 {
	if len(values) == 0 {
		return f.EvaluateUnivariate(0)
	}
	return f.root(values[0], values[1:])
}

// EvaluateUnivariate evaluates a formula in one variable at x.
func (f *Formula) EvaluateUnivariate(x float64) float64 { return f.root(x, nil) }
