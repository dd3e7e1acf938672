package formula

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/expr-lang/expr/ast"
)

// compiler translates a syntax tree into closures, which run several times faster than the virtual machine of the
// expr library.
type compiler struct {
	variables       []string
	branchSelectors []evaluator
	operands        []evaluator
	err             error // the first error of the compilation
}

// recordErrorf sets c.err unless it is already set, and returns a placeholder so that the compilation can continue.
func (c *compiler) recordErrorf(format string, args ...any) evaluator {
	if c.err == nil {
		c.err = fmt.Errorf(format, args...)
	}
	return newConstant(0)
}

func newConstant(value float64) evaluator { return func(float64, []float64) float64 { return value } }

func convertBoolToFloat(condition bool) float64 {
	if condition {
		return 1
	}
	return 0
}

func (c *compiler) compileNode(node ast.Node) evaluator {
	switch node := node.(type) {
	case *ast.IntegerNode:
		return newConstant(float64(node.Value))
	case *ast.FloatNode:
		return newConstant(node.Value)
	case *ast.IdentifierNode:
		return c.compileIdentifier(node.Value)
	case *ast.UnaryNode:
		return c.compileUnary(node.Operator, c.compileNode(node.Node))
	case *ast.BinaryNode:
		return c.compileBinary(node.Operator, c.compileNode(node.Left), c.compileNode(node.Right))
	case *ast.ConditionalNode:
		condition := c.compileNode(node.Cond)
		ifTrue, ifFalse := c.compileNode(node.Exp1), c.compileNode(node.Exp2)
		return func(x float64, rest []float64) float64 {
			if condition(x, rest) != 0 {
				return ifTrue(x, rest)
			}
			return ifFalse(x, rest)
		}
	case *ast.BuiltinNode:
		return c.compileCall(node.Name, node.Arguments)
	case *ast.CallNode:
		return c.compileCall(node.Callee.String(), node.Arguments)
	default:
		return c.recordErrorf("%s is not an arithmetic expression", node)
	}
}

// compileIdentifier compiles the variable or the constant called name. A variable shadows a constant.
func (c *compiler) compileIdentifier(name string) evaluator {
	switch index := slices.Index(c.variables, name); {
	case index == 0:
		return func(x float64, _ []float64) float64 { return x }
	case index > 0:
		return func(_ float64, rest []float64) float64 { return rest[index-1] }
	case name == "pi" || name == "π":
		return newConstant(math.Pi)
	case name == "e":
		return newConstant(math.E)
	default:
		validNames := append(slices.Clip(c.variables), "pi", "e")
		return c.recordErrorf("unknown name %q: the valid names are %s", name, strings.Join(validNames, ", "))
	}
}

// compileUnary applies operator to f. An operator other than - and + is the logical negation.
func (c *compiler) compileUnary(operator string, f evaluator) evaluator {
	switch operator {
	case "-":
		return func(x float64, rest []float64) float64 { return -f(x, rest) }
	case "+":
		return f
	default:
		return func(x float64, rest []float64) float64 { return convertBoolToFloat(f(x, rest) == 0) }
	}
}

func (c *compiler) compileBinary(operator string, f, g evaluator) evaluator {
	switch operator {
	case "+":
		return func(x float64, rest []float64) float64 { return f(x, rest) + g(x, rest) }
	case "-":
		return func(x float64, rest []float64) float64 { return f(x, rest) - g(x, rest) }
	case "*":
		return func(x float64, rest []float64) float64 { return f(x, rest) * g(x, rest) }
	case "/":
		c.operands = append(c.operands, g)
		return func(x float64, rest []float64) float64 { return f(x, rest) / g(x, rest) }
	case "^", "**":
		c.operands = append(c.operands, f)
		return func(x float64, rest []float64) float64 { return math.Pow(f(x, rest), g(x, rest)) }
	case "<":
		return c.addBranchSelector(func(x float64, rest []float64) float64 {
			return convertBoolToFloat(f(x, rest) < g(x, rest))
		})
	case "<=":
		return c.addBranchSelector(func(x float64, rest []float64) float64 {
			return convertBoolToFloat(f(x, rest) <= g(x, rest))
		})
	case ">":
		return c.compileBinary("<", g, f)
	case ">=":
		return c.compileBinary("<=", g, f)
	case "and", "&&":
		return func(x float64, rest []float64) float64 { return convertBoolToFloat(f(x, rest) != 0 && g(x, rest) != 0) }
	case "or", "||":
		return func(x float64, rest []float64) float64 { return convertBoolToFloat(f(x, rest) != 0 || g(x, rest) != 0) }
	default:
		return c.recordErrorf("unsupported operator %q: the valid operators are + - * / ^ < <= > >= and or not ?:", operator)
	}
}

// addBranchSelector appends the piecewise constant function f to c.branchSelectors, and returns f.
func (c *compiler) addBranchSelector(f evaluator) evaluator {
	c.branchSelectors = append(c.branchSelectors, f)
	return f
}

func (c *compiler) compileCall(name string, nodes []ast.Node) evaluator {
	if !slices.Contains(strings.Split(FunctionNames, ", "), name) {
		return c.recordErrorf("unknown function %q: the valid functions are %s", name, FunctionNames)
	}
	arguments := make([]evaluator, len(nodes))
	for i, node := range nodes {
		arguments[i] = c.compileNode(node)
	}
	c.operands = append(c.operands, arguments...)
	switch {
	case name == "min" || name == "max":
		if len(arguments) < 2 {
			return c.recordErrorf("function %s requires at least 2 arguments, but has %d", name, len(arguments))
		}
		return c.compileExtremum(name == "max", arguments)
	case name == "pow":
		if len(arguments) != 2 {
			return c.recordErrorf("function pow requires 2 arguments, but has %d", len(arguments))
		}
		return c.compileBinary("^", arguments[0], arguments[1])
	case len(arguments) != 1:
		return c.recordErrorf("function %s requires 1 argument, but has %d", name, len(arguments))
	}
	function := findElementaryFunction(name)
	argument := arguments[0]
	f := func(x float64, rest []float64) float64 { return function(argument(x, rest)) }
	switch name {
	case "abs", "sign":
		c.compileBinary("<", argument, newConstant(0)) // adds the branch selector
	case "floor", "ceil":
		c.addBranchSelector(f)
	}
	return f
}

// compileExtremum returns the maximum of arguments if isMaximum is true, and otherwise their minimum.
func (c *compiler) compileExtremum(isMaximum bool, arguments []evaluator) evaluator {
	if len(arguments) == 1 {
		return arguments[0]
	}
	f, g := arguments[0], c.compileExtremum(isMaximum, arguments[1:])
	c.compileBinary("<", f, g) // adds the branch selector
	if isMaximum {
		return func(x float64, rest []float64) float64 { return max(f(x, rest), g(x, rest)) }
	}
	return func(x float64, rest []float64) float64 { return min(f(x, rest), g(x, rest)) }
}

// findElementaryFunction returns the function of one argument called name, or nil if there is none.
func findElementaryFunction(name string) func(float64) float64 {
	return map[string]func(float64) float64{
		"abs": math.Abs, "acos": math.Acos, "asin": math.Asin, "atan": math.Atan, "ceil": math.Ceil,
		"cos": math.Cos, "cosh": math.Cosh, "erf": math.Erf, "exp": math.Exp, "floor": math.Floor, "log": math.Log,
		"sin": math.Sin, "sinh": math.Sinh, "sqrt": math.Sqrt, "tan": math.Tan, "tanh": math.Tanh,
		"sign": func(x float64) float64 { return convertBoolToFloat(x > 0) - convertBoolToFloat(x < 0) },
	}[name]
}
