package config

import (
	"encoding/json"
	"regexp"
	"strings"

	"github.com/eigenlab/eigenlab/harness"
	"github.com/eigenlab/eigenlab/harness/internal/script"
	"github.com/eigenlab/eigenlab/harness/summary"
)

// jsonType is the type of an external method's parameters, whose values are passed on with their YAML types.
const jsonType harness.Type = "json"

// expandJSONItem returns the values of an external method's parameter for one item of its list. A mapping with the keys
// from and to is a range, and any other mapping or a nested list is a single value.
func (n *node) expandJSONItem(key string) ([]combination, error) {
	if n.isRange() {
		values, err := n.parseValues(key, harness.Param{Type: harness.Number})
		combinations := make([]combination, len(values))
		for i, value := range values {
			combinations[i] = newJSONCombination(key, value, json.RawMessage(value), n)
		}
		return combinations, err
	}
	encoded, err := json.Marshal(n.convertToJSON())
	value := harness.Value(encoded)
	if err == nil && n.kind == scalar {
		value, err = n.parseCanonicalValue(key)
	}
	return []combination{newJSONCombination(key, value, encoded, n)}, err
}

func newJSONCombination(key string, value harness.Value, encoded json.RawMessage, location *node) combination {
	return combination{{Key: key, Value: value, displayValue: value, encodedValue: encoded, location: location}}
}

func (n *node) isRange() bool { return n.getValue("from") != nil && n.getValue("to") != nil }

var integerPattern = regexp.MustCompile(`^-?[0-9]+$`)

// convertToJSON returns a value that package json encodes with the type that n has in YAML.
func (n *node) convertToJSON() any {
	switch n.kind {
	case mapping:
		object := map[string]any{}
		for i, key := range n.keys {
			object[key.text] = n.items[i].convertToJSON()
		}
		return object
	case list:
		array := make([]any, len(n.items))
		for i, item := range n.items {
			array[i] = item.convertToJSON()
		}
		return array
	default:
		return n.convertScalarToJSON()
	}
}

func (n *node) convertScalarToJSON() any {
	x, numberErr := n.parseNumber("")
	digits := strings.TrimPrefix(strings.ReplaceAll(n.text, "_", ""), "+")
	lowerText := strings.ToLower(n.text)
	switch {
	case n.isNull():
		return nil
	case !n.quoted && (lowerText == "true" || lowerText == "false"):
		return lowerText == "true"
	case numberErr != nil:
		return n.text
	case integerPattern.MatchString(digits):
		return json.Number(digits)
	case integerPattern.MatchString(string(harness.FormatNumber(x))):
		return json.Number(harness.FormatNumber(x) + ".0")
	}
	return json.Number(harness.FormatNumber(x))
}

// encodeParams returns the `params` object of an external method's requests. The dotted keys of a function's arguments form
// nested objects.
func (p combination) encodeParams(isFunction bool) (json.RawMessage, error) {
	object := script.Arguments{}
	scope := &summary.Plan{EncodedValues: map[string]map[harness.Value]json.RawMessage{}}
	for _, b := range p {
		object[b.Key] = b.encodedValue
		scope.EncodedValues[b.Key] = map[harness.Value]json.RawMessage{b.Value: b.encodedValue}
	}
	if isFunction {
		object = script.EncodeCell(scope, p.buildParams())
	}
	return json.Marshal(object)
}
