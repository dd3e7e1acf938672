package external

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/eigenlab/eigenlab/harness"
	"github.com/eigenlab/eigenlab/internal/npy"
)

const (
	responseFile     = "answer.json"
	maxResponseBytes = 1 << 30 // excluding the .npy files that the response refers to
)

// WriteArray writes array to w in the .npy format.
func WriteArray(w io.Writer, array harness.Array) error {
	if array.IsInteger {
		integers := make([]int64, len(array.Data))
		for i, x := range array.Data {
			integers[i] = int64(x)
		}
		return npy.WriteArray(w, array.Shape, integers)
	}
	if array.Bytes != nil {
		return npy.WriteArray(w, array.Shape, array.Bytes)
	}
	return npy.WriteArray(w, array.Shape, array.Data)
}

// prepareRequest removes the previous response, writes the arrays of observation as .npy files in the scratch
// directory, and returns the request as one line of JSON. Scalars are included in the request itself.
func (p *Program) prepareRequest(seed harness.Seed, observation harness.Message) (line []byte, err error) {
	if _, err := p.CreateScratchDirectory(); err != nil {
		return nil, err
	}
	responsePath := filepath.Join(p.scratchDirectory, responseFile)
	if err := os.Remove(responsePath); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	const seedBits = 31 // the maximum that R's set.seed accepts
	request := map[string]any{"seed": seed[0] >> (64 - seedBits), "params": p.Params, "answer": responsePath}
	for name, array := range observation {
		if array.Shape == nil {
			request[name] = array.Data[0]
			continue
		}
		path := filepath.Join(p.scratchDirectory, name+".npy")
		request[name] = path
		if err := overwriteStream(path, func(w io.Writer) error { return WriteArray(w, array) }); err != nil {
			return nil, err
		}
	}
	line, err = json.Marshal(request)
	return append(escapeNonASCII(line), '\n'), err
}

// escapeNonASCII replaces the characters of a JSON text that are not ASCII with \u escapes, so that a program reads it
// correctly whatever the encoding of its locale is.
func escapeNonASCII(text []byte) []byte {
	escaped := make([]byte, 0, len(text)+1)
	for _, unit := range utf16.Encode(bytes.Runes(text)) {
		if unit < utf8.RuneSelf {
			escaped = append(escaped, byte(unit))
		} else {
			escaped = fmt.Appendf(escaped, `\u%04x`, unit)
		}
	}
	return escaped
}

// readResponse reads the response file at path: a JSON object whose values are finite numbers, lists, lists of rows, or
// paths of .npy files. Relative paths are resolved against directory. It returns the paths of the .npy files even if it
// fails to read one.
func readResponse(path, directory string) (response harness.Message, arrayPaths []string, err error) {
	fields, err := readResponseFields(path)
	if err != nil {
		return nil, nil, err
	}
	response = harness.Message{}
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		var array harness.Array
		var arrayPath string
		if fields[name][0] == '"' && json.Unmarshal(fields[name], &arrayPath) == nil && strings.HasSuffix(arrayPath, ".npy") {
			arrayPaths = append(arrayPaths, resolvePath(directory, arrayPath))
			if array, err = readArrayFile(resolvePath(directory, arrayPath)); err != nil {
				err = fmt.Errorf("cannot be read: %w", err)
			}
		} else {
			array, err = parseArray(fields[name])
		}
		if err != nil {
			return nil, arrayPaths, fmt.Errorf("response field %q %w", name, err)
		}
		response[name] = array
	}
	return response, arrayPaths, response.CheckFinite()
}

func readResponseFields(path string) (map[string]json.RawMessage, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, fmt.Errorf("the program printed %s but did not write the response file, "+
			"whose path is the request's \"answer\"", DoneMarker)
	}
	if info.Size() > maxResponseBytes {
		return nil, fmt.Errorf("the response file has %d bytes, which exceeds the limit of 1 GiB; "+
			"write large arrays as .npy files", info.Size())
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var fields map[string]json.RawMessage
	if err := json.Unmarshal(data, &fields); err != nil {
		if regexp.MustCompile(`[\[,:]\s*-?(NaN|Infinity)`).Match(data) {
			return nil, errors.New("the response contains NaN or an infinity")
		}
		return nil, fmt.Errorf("response file %s is not a valid JSON object: %w; close the file before printing %s",
			responseFile, err, DoneMarker)
	}
	return fields, nil
}

// parseArray converts the JSON value field to an array. A boolean becomes 0 or 1. An error message is a predicate, to
// follow the name of the field.
func parseArray(field json.RawMessage) (harness.Array, error) {
	var (
		boolean bool
		number  float64
		vector  []float64
		rows    [][]float64
	)
	switch {
	case hasMissingValue(field):
		return harness.Array{}, errors.New("contains NaN, an infinity or a missing value")
	case bytes.Count(field, []byte("[")) > 1 && json.Unmarshal(field, &rows) == nil:
		if slices.ContainsFunc(rows, func(row []float64) bool { return len(row) != len(rows[0]) }) {
			return harness.Array{}, errors.New("has rows of different lengths")
		}
		return harness.Matrix(len(rows), len(rows[0]), slices.Concat(rows...)), nil
	case field[0] == '[' && json.Unmarshal(field, &vector) == nil:
		return harness.Vector(vector), nil
	case json.Unmarshal(field, &number) == nil:
		return harness.Scalar(number), nil
	case json.Unmarshal(field, &boolean) == nil:
		if boolean {
			number = 1
		}
		return harness.Scalar(number), nil
	default:
		return harness.Array{}, errors.New("must be a number, a list of numbers, a list of rows, or the path of a .npy file")
	}
}

// hasMissingValue reports whether field contains null or one of the strings that R writes for a missing or non-finite
// number.
func hasMissingValue(field json.RawMessage) bool {
	return bytes.Contains(field, []byte("null")) || bytes.ContainsRune(field, '"') && missingValuePattern.Match(field)
}

var missingValuePattern = regexp.MustCompile(`"(NA|NaN|-?Inf)"`)

// readArrayFile reads the .npy file at path.
func readArrayFile(path string) (harness.Array, error) {
	file, err := os.Open(path)
	if err != nil {
		return harness.Array{}, err
	}
	defer file.Close()
	reader, err := npy.NewReader(file)
	if err != nil {
		return harness.Array{}, err
	}
	data, err := reader.ReadAll()
	return harness.Array{Shape: reader.Shape, Data: data}, err
}
