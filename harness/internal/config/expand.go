package config

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/eigenlab/eigenlab/harness"
	"github.com/eigenlab/eigenlab/harness/internal/plan"
	"github.com/eigenlab/eigenlab/harness/summary"
)

// maxCells is the limit on the number of cells in a sweep, and on the number of cells times the number of methods.
const maxCells = 200_000

// binding is the value of one parameter, with its location in the config.
type binding struct {
	plan.Setting
	displayValue harness.Value   // equals Value, except that a file is shown by name and identified by checksum
	encodedValue json.RawMessage // of an external method's parameter
	location     *node
}

// combination contains one value for each parameter of a cell or a method.
type combination []binding

func (p combination) buildParams() harness.Params {
	params := make(harness.Params, len(p))
	for _, b := range p {
		params[b.Key] = b.displayValue
	}
	return params
}

func (p combination) listSettings() []plan.Setting {
	settings := make([]plan.Setting, len(p))
	for i, b := range p {
		settings[i] = b.Setting
	}
	return settings
}

// findLocation returns the node that sets key or, if there is none, the node that sets its nearest parent key. It
// returns nil if neither exists.
func (p combination) findLocation(key string) *node {
	for {
		if i := slices.IndexFunc(p, func(b binding) bool { return b.Key == key }); i >= 0 {
			return p[i].location
		}
		dot := strings.LastIndexByte(key, '.')
		if dot < 0 {
			return nil
		}
		key = key[:dot]
	}
}

// expandParams returns the Cartesian product of the values that the mapping valueNode gives for params, with the first
// parameter varying slowest. Each key in the result starts with prefix, and section identifies the mapping in errors.
func (l *loader) expandParams(section, prefix string, valueNode *node, params []harness.Param) ([]combination, error) {
	names := listNames(params, func(p harness.Param) string { return p.Name })
	if err := valueNode.checkKeys(section, names); err != nil {
		return nil, err
	}
	combinations := []combination{nil}
	for _, param := range params {
		value := valueNode.getValue(param.Name)
		switch {
		case value != nil:
		case param.Default != "":
			value = valueNode.newNodeAtLocation(scalar, string(param.Default))
		case param.Optional:
			continue
		default:
			return nil, valueNode.errorf("%s requires the key %q%s", section, param.Name, formatDocSuffix(param.Doc))
		}
		alternatives, err := l.expandParam(prefix+param.Name, value, param)
		if err != nil {
			return nil, err
		}
		if count := len(combinations) * len(alternatives); count > maxCells {
			return nil, value.errorf("with the values of %s, the sweep has at least %d cells; the limit is %d",
				param.Name, count, maxCells)
		}
		product := make([]combination, 0, len(combinations)*len(alternatives))
		for _, p := range combinations {
			for _, alternative := range alternatives {
				product = append(product, slices.Concat(p, alternative))
			}
		}
		combinations = product
	}
	return combinations, nil
}

// formatDocSuffix returns doc in parentheses, for the end of an error message, or "" if doc is empty.
func formatDocSuffix(doc string) string {
	if doc == "" {
		return ""
	}
	return " (" + strings.TrimSuffix(doc, ".") + ")"
}

// expandParam returns one combination for each value of param in valueNode, which is a value, a range, or a list of
// them. For a parameter of type Numbers, a list that starts with a scalar is a single value.
func (l *loader) expandParam(key string, valueNode *node, param harness.Param) ([]combination, error) {
	items := valueNode.listItems()
	if len(items) == 0 {
		return nil, valueNode.errorf("%s is an empty list", key)
	}
	if param.Type == harness.Numbers && items[0].kind == scalar {
		items = []*node{valueNode}
	}
	var combinations []combination
	for _, item := range items {
		itemCombinations, err := l.expandItem(key, item, param)
		if err != nil {
			return nil, err
		}
		combinations = append(combinations, itemCombinations...)
		if len(combinations) > maxCells {
			return nil, item.errorf("%s has more than %d values, which is the limit on the cell count", key, maxCells)
		}
	}
	return combinations, nil
}

// expandItem returns the combinations for one item in the list of values of param. A variant expands to the product of
// its own parameters, and a range to its grid.
func (l *loader) expandItem(key string, item *node, param harness.Param) ([]combination, error) {
	newBinding := func(value harness.Value) binding {
		return binding{Setting: plan.NewSetting(key, param, value), displayValue: value, location: item}
	}
	switch param.Type {
	case harness.Choice:
		variant, rest, err := item.parseVariant(key, param.Variants)
		if err != nil {
			return nil, err
		}
		combinations, err := l.expandParams(key+" "+variant.Name, key+".", rest, variant.Params)
		for i, p := range combinations {
			combinations[i] = append(combination{newBinding(harness.Value(variant.Name))}, p...)
			for j := range combinations[i] {
				combinations[i][j].SharesDraws = combinations[i][j].SharesDraws || param.SharesDraws
			}
		}
		return combinations, err
	case jsonType:
		return item.expandJSONItem(key)
	case argumentType:
		return l.expandArgumentItem(key, item)
	case harness.File:
		input, err := l.addDataFile(key, item)
		b := newBinding(harness.Value(input.SHA256))
		b.displayValue = harness.Value(input.Name)
		return []combination{{b}}, err
	}
	values, err := item.parseValues(key, param)
	combinations := make([]combination, len(values))
	for i, value := range values {
		combinations[i] = combination{newBinding(value)}
	}
	return combinations, err
}

// listSweepKeys returns the keys that occur in cells, in the order of their declaration in params.
func listSweepKeys(params []harness.Param, cells []summary.Cell) []summary.Key {
	used := map[string]bool{}
	for _, cell := range cells {
		for key := range cell.Params {
			used[key] = true
		}
	}
	var keys []summary.Key
	var visitParams func(prefix string, params []harness.Param)
	visitParams = func(prefix string, params []harness.Param) {
		for _, param := range params {
			name := prefix + param.Name
			if used[name] {
				delete(used, name)
				key := summary.Key{Name: name, Label: param.Label, Type: param.Type}
				if key.Label == "" {
					key.Label = param.Name
				}
				keys = append(keys, key)
			}
			for _, variant := range param.Variants {
				usesVariant := func(c summary.Cell) bool { return c.Params.Text(name) == variant.Name }
				if slices.ContainsFunc(cells, usesVariant) {
					visitParams(name+".", variant.Params)
				}
			}
		}
	}
	visitParams("", params)
	return keys
}
