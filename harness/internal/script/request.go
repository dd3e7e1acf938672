// Package script calls the plain functions of users' Python and R scripts, through drivers that are embedded here.
//
// A driver is an [external.Program]. For each batch of calls it reads one byte from its standard input, and these files of
// its scratch directory:
//
//   - request.txt is a [request], as JSON for Python and as an expression for R.
//   - request.bin has 32 bytes for each seed, followed by the arrays of each call, in the order of its layout.
//
// It then writes response.json, which is a [responseHeader], and response.bin, and prints [external.DoneMarker].
// response.bin has the seconds and any metrics of each call, followed by the arrays of each call. All numbers are
// little-endian doubles, except for arrays of bytes, and arrays are in row-major order.
package script

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/eigenlab/eigenlab/harness"
)

// action is the task of a request.
type action string

const (
	describeAction action = "describe" // lists the script's functions
	simulateAction action = "simulate" // runs the replicates of a script's own experiment
	probeAction    action = "probe"    // simulates, and also returns the names of the metrics
	dumpAction     action = "dump"     // simulates one call, and also returns its arrays
	// The remaining actions call one function on the messages of a built-in experiment.
	estimateAction action = "estimate"
	perturbAction  action = "perturb"
	scoreAction    action = "score"
)

// The names of the functions that eigenlab calls.
const (
	GenerateFunction = "generate_data"
	MetricsFunction  = "compute_metrics"
	PerturbFunction  = "perturb_observation"
	MethodPrefix     = "estimate_"
)

// Arguments maps the names of parameters to their JSON values.
type Arguments map[string]json.RawMessage

// Call is a function with the arguments that it receives whether or not it names them.
type Call struct {
	Function  string    `json:"function"`
	Arguments Arguments `json:"arguments"`
}

type request struct {
	Action action `json:"action"`
	Count  int    `json:"count"` // of replicates
	// Cell has the arguments that a function receives if it names them.
	Cell    Arguments `json:"cell"`
	Calls   []Call    `json:"calls"`
	Metrics []string  `json:"metrics"`
	// RejectsOtherMetrics fails a call that returns a metric which is not in Metrics, with OtherMetricMessage and its name.
	RejectsOtherMetrics bool   `json:"rejects_other_metrics"`
	OtherMetricMessage  string `json:"other_metric_message"`
	layoutTable

	data []byte // the content of request.bin
}

// layoutTable describes the arrays of a sequence of messages.
type layoutTable struct {
	Layouts       [][]field `json:"layouts"`
	LayoutIndices []int     `json:"layout_indices"` // into Layouts, for each message
}

type field struct {
	Name  string `json:"name"`
	Shape []int  `json:"shape"`
	Type  string `json:"type"` // of a request's array: double, integer or byte
}

type responseHeader struct {
	LoadError *locatedError     `json:"load_error"`
	Functions []Function        `json:"functions"`
	Metrics   []string          `json:"metrics"`
	Software  map[string]string `json:"software"` // versions, by name
	Errors    []callMessage     `json:"errors"`
	Warnings  []callMessage     `json:"warnings"`
	layoutTable
}

type locatedError struct {
	Line    int    `json:"line"`
	Message string `json:"message"`
}

// callMessage is an error or a warning of the call with the given index.
type callMessage struct {
	Index   int    `json:"index"`
	Message string `json:"message"`
	Retry   bool   `json:"retry"`
}

const doubleBytes = 8

// appendSeed appends eight 31-bit words, which are valid as the state of R's generator and of NumPy's.
func (r *request) appendSeed(seed harness.Seed) {
	const wordMask, minWord = 0x7fffffff_7fffffff, 0x00000001_00000001
	for _, word := range [...]uint64{seed[0], seed[1], seed.At(0)[0], seed.At(0)[1]} {
		r.data = binary.LittleEndian.AppendUint64(r.data, word&wordMask|minWord)
	}
}

// appendMessage appends the arrays of message. A scalar that has an integer value is sent as an integer.
func (r *request) appendMessage(message harness.Message) {
	layout := make([]field, 0, len(message))
	for _, name := range slices.Sorted(maps.Keys(message)) {
		array := message[name]
		f := field{Name: name, Shape: array.Shape, Type: "double"}
		switch {
		case array.Bytes != nil:
			f.Type = "byte"
		case array.IsInteger, array.Shape == nil && array.Data[0] == math.Trunc(array.Data[0]):
			f.Type = "integer"
		}
		layout = append(layout, f)
		r.data = append(r.data, array.Bytes...)
		r.data = slices.Grow(r.data, doubleBytes*len(array.Data))
		for _, x := range array.Data {
			r.data = binary.LittleEndian.AppendUint64(r.data, math.Float64bits(x))
		}
	}
	isSameField := func(a, b field) bool { return a.Name == b.Name && a.Type == b.Type && slices.Equal(a.Shape, b.Shape) }
	if len(r.Layouts) == 0 || !slices.EqualFunc(r.Layouts[len(r.Layouts)-1], layout, isSameField) {
		r.Layouts = append(r.Layouts, layout)
	}
	r.LayoutIndices = append(r.LayoutIndices, len(r.Layouts)-1)
}

var errTruncatedResponse = errors.New("the response of the driver is incomplete")

// splitMessages returns the messages whose arrays are concatenated in numbers.
func (t layoutTable) splitMessages(numbers []float64) ([]harness.Message, error) {
	messages := make([]harness.Message, len(t.LayoutIndices))
	for i, layoutIndex := range t.LayoutIndices {
		messages[i] = harness.Message{}
		for _, f := range t.Layouts[layoutIndex] {
			size := 1
			for _, length := range f.Shape {
				size *= length
			}
			if size > len(numbers) {
				return nil, errTruncatedResponse
			}
			array := harness.Array{Data: numbers[:size:size]}
			if len(f.Shape) > 0 {
				array.Shape = f.Shape
			}
			messages[i][f.Name] = array
			numbers = numbers[size:]
		}
	}
	return messages, nil
}

// appendRValue appends an R expression for a decoded JSON value. A list of scalars of one type is a vector.
func appendRValue(dst []byte, value any) []byte {
	switch value := value.(type) {
	case nil:
		return append(dst, "NULL"...)
	case bool:
		return append(dst, strings.ToUpper(strconv.FormatBool(value))...)
	case float64:
		return strconv.AppendFloat(dst, value, 'x', -1, 64) // R does not round decimal numbers correctly
	case string:
		return appendRString(dst, value)
	case []any:
		constructor := "c("
		if len(value) == 0 || slices.ContainsFunc(value, func(item any) bool { return !isSameScalarType(item, value[0]) }) {
			constructor = "list("
		}
		dst = append(dst, constructor...)
		for i, item := range value {
			dst = appendRValue(append(dst, ","[:min(i, 1)]...), item)
		}
		return append(dst, ')')
	default:
		object, _ := value.(map[string]any)
		dst = append(dst, "list("...)
		for i, key := range slices.Sorted(maps.Keys(object)) {
			dst = append(appendRString(append(dst, ","[:min(i, 1)]...), key), '=')
			dst = appendRValue(dst, object[key])
		}
		return append(dst, ')')
	}
}

func isSameScalarType(a, b any) bool {
	switch a.(type) {
	case bool, float64, string:
		return fmt.Sprintf("%T", a) == fmt.Sprintf("%T", b)
	default:
		return false
	}
}

// appendRString appends text as an ASCII string literal of R, in which every character except a letter or digit is escaped.
func appendRString(dst []byte, text string) []byte {
	dst = append(dst, '"')
	for _, r := range strings.ReplaceAll(text, "\x00", "") {
		if r == '_' || '0' <= r && r <= '9' || 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' {
			dst = append(dst, byte(r))
		} else {
			dst = fmt.Appendf(dst, `\U%08x`, r)
		}
	}
	return append(dst, '"')
}
