package config

import (
	"bytes"
	"encoding/json"
	"math"
	"slices"
	"strings"

	"github.com/eigenlab/eigenlab/harness"
	"github.com/eigenlab/eigenlab/harness/internal/plan"
	"github.com/eigenlab/eigenlab/harness/internal/script"
	"github.com/eigenlab/eigenlab/harness/summary"
)

// argumentType is the type of a sweep key or a method parameter that is an argument of a script's function.
const argumentType harness.Type = "argument"

// scriptStudy is an experiment that a script defines.
type scriptStudy struct {
	*scriptFile
	generator, scorer script.Function
	timeout           float64 // seconds
}

// readScriptExperiment reads the mapping form of `experiment`.
func (l *loader) readScriptExperiment(valueNode *node) (err error) {
	if err := valueNode.checkKeys("experiment", []string{scriptKey, "timeout"}); err != nil {
		return err
	}
	pathNode := valueNode.getValue(scriptKey)
	if pathNode == nil {
		return valueNode.errorf("experiment requires the key script, such as {script: study.py}")
	}
	study := &scriptStudy{}
	if study.timeout, err = valueNode.parseTimeout(); err != nil {
		return err
	}
	if study.scriptFile, err = l.loadScript(pathNode); err != nil {
		return err
	}
	if study.generator, err = study.findFunction(script.GenerateFunction, pathNode); err != nil {
		return err
	}
	study.scorer, err = study.findFunction(script.MetricsFunction, pathNode)
	l.study = study
	l.experiment = script.NewExperiment(l.plan)
	return err
}

// listBlockParams returns a parameter for each key of a block of the sweep, spelt as in the script.
func (s *scriptStudy) listBlockParams(block *node) ([]harness.Param, error) {
	names := slices.Concat(listParameterNames(s.generator, 0), listParameterNames(s.scorer, metricsPositionalCount))
	for _, f := range s.listMethodFunctions() {
		names = append(names, listParameterNames(f, methodPositionalCount)...)
	}
	params, unknown := listArgumentParams(block, names)
	if unknown != nil && !s.generator.IsVariadic {
		return nil, unknown.errorf("the sweep's key %q is not a parameter of %s (%s:%d) or of a method%s",
			unknown.text, s.generator.Name, s.Name, s.generator.Line, formatSuggestion(unknown.text, names))
	}
	for i, param := range params {
		if summary.IsMethodKey(param.Name) {
			return nil, block.keys[i].errorf("the sweep's key %q is reserved for the items of methods; rename it here and in %s", param.Name, s.Name)
		}
	}
	return params, nil
}

// listArgumentParams returns a parameter for each key of the mapping valueNode, with the letter case that it has in names,
// and the first key that is not in names.
func listArgumentParams(valueNode *node, names []string) (params []harness.Param, unknown *node) {
	for _, key := range valueNode.keys {
		name := key.text
		if i := slices.IndexFunc(names, func(other string) bool { return strings.EqualFold(other, name) }); i < 0 && unknown == nil {
			unknown = key
		} else if i >= 0 && !slices.Contains(names, name) {
			name = names[i]
		}
		params = append(params, harness.Param{Name: name, Type: argumentType})
	}
	return params, unknown
}

// expandArgumentItem returns the combinations for one item in the list of values of a script's argument. A mapping that is
// not a range gives dotted keys, whose values are swept too, and a list within the list is a single value.
func (l *loader) expandArgumentItem(key string, item *node) ([]combination, error) {
	switch {
	case item.isRange():
		return item.expandArgumentRange(key)
	case item.kind == mapping && len(item.keys) > 0:
		params, _ := listArgumentParams(item, []string{"kind"})
		combinations, err := l.expandParams(key, key+".", item, params)
		for _, p := range combinations {
			for i := range p {
				if p[i].Key == key+".kind" {
					p[i].Key = key
				}
			}
		}
		return combinations, err
	case item.isNull():
		return []combination{newJSONCombination(key, "null", json.RawMessage("null"), item)}, nil
	}
	combinations, err := item.expandJSONItem(key)
	if _, numberErr := item.parseNumber(key); err == nil && numberErr == nil && !strings.Contains(item.text, ".") {
		b := &combinations[0][0]
		b.encodedValue = script.EncodeValue(b.Value) // 1e3 is an integer, so that it can be a sample size
	}
	return combinations, err
}

// expandArgumentRange expands the range n. A logarithmic range between two integers is rounded to integers, unless that
// merges values.
func (n *node) expandArgumentRange(key string) ([]combination, error) {
	hasIntegerLimits := !strings.Contains(n.getValue("from").text+n.getValue("to").text, ".")
	grid, err := n.parseGrid(key, hasIntegerLimits && n.getValue("count") == nil)
	rounded := make([]float64, len(grid))
	for i, x := range grid {
		rounded[i] = math.Round(x)
	}
	isLogarithmic := strings.EqualFold(n.findDeepestNode("scale").text, "log")
	if err == nil && hasIntegerLimits && isLogarithmic && grid[0] >= 1 && len(slices.Compact(slices.Clone(rounded))) == len(grid) {
		grid = rounded
	}
	combinations := make([]combination, len(grid))
	for i, x := range grid {
		combinations[i] = newJSONCombination(key, harness.FormatNumber(x), json.RawMessage(harness.FormatNumber(x)), n)
	}
	return combinations, err
}

// declareScriptKeys sets the plan's keys and the experiment's parameters from the values of the cells.
func (l *loader) declareScriptKeys(cells []combination) {
	for _, b := range slices.Concat(cells...) {
		keyType := detectKeyType(b.encodedValue)
		i := slices.IndexFunc(l.plan.Keys, func(key summary.Key) bool { return key.Name == b.Key })
		switch {
		case i < 0:
			l.plan.Keys = append(l.plan.Keys, summary.Key{Name: b.Key, Label: b.Key, Type: keyType})
		case l.plan.Keys[i].Type == keyType:
		case isNumeric(l.plan.Keys[i].Type) && isNumeric(keyType):
			l.plan.Keys[i].Type = harness.Number
		default:
			l.plan.Keys[i].Type = harness.Text
		}
		if !bytes.Equal(b.encodedValue, script.EncodeValue(b.Value)) {
			if l.plan.EncodedValues[b.Key] == nil {
				l.plan.EncodedValues[b.Key] = map[harness.Value]json.RawMessage{}
			}
			l.plan.EncodedValues[b.Key][b.Value] = b.encodedValue
		}
	}
	l.experiment = script.NewExperiment(l.plan)
	for _, cell := range cells {
		for i, b := range cell {
			param := l.experiment.Params[slices.IndexFunc(l.plan.Keys, func(key summary.Key) bool { return key.Name == b.Key })]
			cell[i].Setting = plan.NewSetting(b.Key, param, b.Value)
		}
	}
}

func isNumeric(t harness.Type) bool { return t == harness.Integer || t == harness.Number }

func detectKeyType(encoded json.RawMessage) harness.Type {
	_, isNumber := harness.Value(encoded).ParseFloat()
	switch {
	case integerPattern.Match(encoded):
		return harness.Integer
	case isNumber:
		return harness.Number
	case string(encoded) == "true", string(encoded) == "false":
		return harness.Boolean
	default:
		return harness.Text
	}
}
