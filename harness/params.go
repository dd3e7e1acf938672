package harness

import (
	"fmt"
	"maps"
	"math"
	"strconv"
	"strings"

	"github.com/eigenlab/eigenlab/internal/decimal"
)

// Type is the type of a parameter.
type Type string

// The types of parameters.
const (
	Integer Type = "integer"
	Number  Type = "number"
	Text    Type = "text"
	Boolean Type = "boolean"
	Numbers Type = "numbers" // a list of numbers that forms one value; a list of such lists is swept
	File    Type = "file"    // a path, identified by the checksum of its content
	Choice  Type = "choice"  // one of Variants, each of which may have parameters
)

// Param declares a parameter of an experiment, a variant or a method.
type Param struct {
	Name  string
	Label string // for axes and legends; Name if empty
	Doc   string
	Type  Type
	// Default is used when a config omits the parameter. Default values are excluded from seeds, so a default must never
	// change. A parameter without a default is required unless Optional is true.
	Default  Value
	Optional bool
	Range    *Range    // the valid values of an Integer, a Number, or each element of Numbers
	Variants []Variant // the alternatives of a Choice
	// SharesDraws excludes the parameter from seeds, so that cells that differ only in it use the same random numbers.
	SharesDraws bool
	// GetRevision, if it is not nil, returns the revision of the cells in which the parameter has the given value. Raising
	// it above 0 causes only those cells to be computed again.
	GetRevision func(value Value) int
	// Derive, if it is not nil, returns the value that the other parameters of cell imply for an omitted optional number,
	// or "". Formulas can then use it.
	Derive func(cell Params) Value
}

// Variant is one alternative of a Choice. A config writes it as `name`, as `{kind: name, ...}`, or as `{name: value}`
// if the variant has a parameter with the same name as the variant.
type Variant struct {
	Name   string
	Doc    string
	Params []Param
}

// Range is an interval of valid numbers. OpenMin and OpenMax exclude its endpoints.
type Range struct {
	Min, Max         float64
	OpenMin, OpenMax bool
}

// AtLeast returns the interval [low, ∞).
func AtLeast(low float64) *Range { return Between(low, math.Inf(1)) }

// Above returns the interval (low, ∞).
func Above(low float64) *Range { return &Range{Min: low, Max: math.Inf(1), OpenMin: true} }

// Between returns the interval [low, high].
func Between(low, high float64) *Range { return &Range{Min: low, Max: high} }

// ContainsValue reports whether x is in the interval. A nil range contains every number.
func (r *Range) ContainsValue(x float64) bool {
	if r == nil {
		return true
	}
	meetsMin := x > r.Min || x == r.Min && !r.OpenMin
	meetsMax := x < r.Max || x == r.Max && !r.OpenMax
	return meetsMin && meetsMax
}

func (r *Range) String() string {
	low, high := "at least ", "at most "
	if r.OpenMin {
		low = "above "
	}
	if r.OpenMax {
		high = "below "
	}
	if math.IsInf(r.Max, 1) {
		return low + string(FormatNumber(r.Min))
	}
	return low + string(FormatNumber(r.Min)) + " and " + high + string(FormatNumber(r.Max))
}

// Value is a parameter's value as canonical text, so that equal values are equal strings.
type Value string

// FormatNumber returns the shortest decimal text that parses back to exactly x.
func FormatNumber(x float64) Value {
	return Value(decimal.AppendCanonical(nil, x))
}

// ParseFloat returns the value as a number, and reports whether it is one.
func (v Value) ParseFloat() (float64, bool) {
	x, err := strconv.ParseFloat(string(v), 64)
	return x, err == nil
}

// Params maps dotted keys to validated values, including defaults. The keys are, for example, "n", "spectrum" (whose
// value is the name of the variant) and "spectrum.gap". The accessors return the zero value for an absent key.
// On the Params that a [Definition] receives, all except Has panic for a key that it does not declare, which fails the
// config or the replicate.
type Params map[string]Value

// declaredKeysKey is no parameter's name. Its value lists the declared keys, each between two spaces.
const declaredKeysKey = ""

// restrictKeys returns a copy of p whose accessors reject the keys that are not among declared.
func (p Params) restrictKeys(declared []Param) Params {
	restricted := make(Params, len(p)+1)
	maps.Copy(restricted, p)
	restricted[declaredKeysKey] = Value(appendKeys([]byte(" "), "", declared))
	return restricted
}

func appendKeys(dst []byte, prefix string, params []Param) []byte {
	for _, param := range params {
		dst = append(append(append(dst, prefix...), param.Name...), ' ')
		for _, variant := range param.Variants {
			dst = appendKeys(dst, prefix+param.Name+".", variant.Params)
		}
	}
	return dst
}

func (p Params) getValue(key string) Value {
	value, isSet := p[key]
	if isSet {
		return value
	}
	if declaredKeys, isRestricted := p[declaredKeysKey]; isRestricted && !strings.Contains(string(declaredKeys), " "+key+" ") {
		panic(fmt.Sprintf("the parameter %q is read, but not declared", key))
	}
	return ""
}

// Has reports whether the optional parameter key is set.
func (p Params) Has(key string) bool { return p[key] != "" }

// Int returns the value of an Integer parameter.
func (p Params) Int(key string) int { return int(p.Float(key)) }

// Float returns the value of a Number parameter.
func (p Params) Float(key string) float64 {
	x, _ := p.getValue(key).ParseFloat()
	return x
}

// Text returns the value of a Text parameter, the path of a File, or the name of a Choice's variant.
func (p Params) Text(key string) string { return string(p.getValue(key)) }

// Bool returns the value of a Boolean parameter.
func (p Params) Bool(key string) bool { return p.getValue(key) == "true" }

// Floats returns the value of a Numbers parameter, whose canonical text separates the elements with spaces.
func (p Params) Floats(key string) []float64 {
	var list []float64
	for field := range strings.FieldsSeq(p.Text(key)) {
		x, _ := Value(field).ParseFloat()
		list = append(list, x)
	}
	return list
}

// GetVariantParams returns the parameters of the variant chosen at key, without their prefix.
func (p Params) GetVariantParams(key string) Params {
	variantParams := Params{}
	for name, value := range p {
		if rest, ok := strings.CutPrefix(name, key+"."); ok {
			variantParams[rest] = value
		}
	}
	return variantParams
}

// ParamError reports an invalid parameter. Key lets the config reader add the line of the value to the message.
type ParamError struct {
	Key   string
	Cause error
}

// Invalid returns a [ParamError] for key, with a message formatted as by [fmt.Errorf].
func Invalid(key, format string, args ...any) error {
	return &ParamError{Key: key, Cause: fmt.Errorf(format, args...)}
}

func (e *ParamError) Error() string { return e.Key + ": " + e.Cause.Error() }

func (e *ParamError) Unwrap() error { return e.Cause }
