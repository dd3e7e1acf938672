package config

import (
	"slices"
	"strconv"
	"strings"

	"github.com/eigenlab/eigenlab/harness"
)

// parseValues parses n as a value of param, or as a range of values. The type of param must not be Choice or File.
func (n *node) parseValues(key string, param harness.Param) ([]harness.Value, error) {
	switch {
	case param.Type == harness.Boolean:
		boolean, err := n.parseBoolean(key)
		return []harness.Value{harness.Value(strconv.FormatBool(boolean))}, err
	case param.Type == harness.Text && n.kind != mapping:
		value, err := n.parseCanonicalValue(key)
		return []harness.Value{value}, err
	case param.Type == harness.Numbers:
		var fields []string
		for _, item := range n.listItems() {
			values, err := item.parseValues(key, harness.Param{Type: harness.Number, Range: param.Range})
			if err != nil {
				return nil, err
			}
			fields = append(fields, listNames(values, func(v harness.Value) string { return string(v) })...)
			if len(fields) > maxNodes {
				return nil, item.errorf("%s contains more than the limit of %d numbers", key, maxNodes)
			}
		}
		if fields == nil {
			return nil, n.errorf("%s is an empty list", key)
		}
		return []harness.Value{harness.Value(strings.Join(fields, " "))}, nil
	}
	numbers, err := n.parseNumbers(key, param.Type == harness.Integer)
	if err != nil {
		return nil, err
	}
	values := make([]harness.Value, len(numbers))
	for i, x := range numbers {
		if err := n.checkNumber(key, x, param.Type, param.Range); err != nil {
			return nil, err
		}
		values[i] = harness.FormatNumber(x)
	}
	return values, nil
}

// parseNumbers parses n as a single number or, if it is a mapping, as a range.
func (n *node) parseNumbers(key string, isInteger bool) ([]float64, error) {
	if n.kind == mapping {
		return n.parseGrid(key, isInteger)
	}
	x, err := n.parseNumber(key)
	return []float64{x}, err
}

// parseVariant parses n as one of variants, written `NAME`, `{kind: NAME, ...}` or `{NAME: value}`. It returns the
// variant and the mapping of its parameters. The argument name identifies n in errors.
func (n *node) parseVariant(name string, variants []harness.Variant) (harness.Variant, *node, error) {
	names := listNames(variants, func(v harness.Variant) string { return v.Name })
	kind := n
	rest := n.newNodeAtLocation(mapping, "")
	if n.kind == mapping {
		kind = n.getValue("kind")
		rest = n.omitKeys("kind")
	}
	if kind != nil {
		i, err := kind.parseChoice(name, names)
		return variants[i], rest, err
	}
	var selectors []string
	for _, variant := range variants {
		if hasShorthandForm(variant) {
			if n.getValue(variant.Name) != nil {
				return variant, rest, nil
			}
			selectors = append(selectors, variant.Name)
		}
	}
	hint := ""
	if len(n.keys) > 0 {
		hint = formatSuggestion(n.keys[0].text, append(selectors, "kind"))
		if !strings.HasSuffix(hint, "?") { // No name is similar, and the error already lists the variants.
			hint = ""
		}
	}
	return harness.Variant{}, nil, n.errorf("%s requires the key \"kind\", with one of the values %s%s",
		name, strings.Join(names, ", "), hint)
}

// hasShorthandForm reports whether variant can be written {NAME: value}, because it has a parameter with its own name.
func hasShorthandForm(variant harness.Variant) bool {
	return slices.ContainsFunc(variant.Params, func(p harness.Param) bool { return p.Name == variant.Name })
}
