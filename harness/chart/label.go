package chart

import (
	"cmp"
	"slices"
	"strings"

	"github.com/eigenlab/eigenlab/harness"
	"github.com/eigenlab/eigenlab/harness/summary"
)

// GetKeyLabel returns the label of a sweep key or a method parameter, for axes and legends.
func GetKeyLabel(p *summary.Plan, key string) string {
	if label := p.Labels[key]; label != "" {
		return label
	}
	i := slices.IndexFunc(p.Keys, func(k summary.Key) bool { return k.Name == key })
	if i >= 0 && p.Keys[i].Label != "" {
		key = p.Keys[i].Label
	}
	return strings.TrimPrefix(key, "method.")
}

// GetMetricLabel returns the label of the metric called name, for axes and legends, or name if it has no label.
func GetMetricLabel(p *summary.Plan, name string) string {
	if metric := p.FindMetric(name); metric.Label != "" {
		return metric.Label
	}
	return name
}

// FormatMethodLabel returns the display form of name, which is the name of method or of its family. It appends " (oracle)" if method is an
// oracle and name does not already contain that word.
func FormatMethodLabel(method *summary.Method, name string) string {
	if rest, isLabelled := strings.CutPrefix(name, method.LabelledName); isLabelled {
		name = method.Label + rest
	}
	if method.Oracle && !strings.Contains(name, "oracle") {
		return name + " (oracle)"
	}
	return name
}

// DescribeGroup formats the values of keys in g, such as "spiked, gap = 0.5, n = 100".
func DescribeGroup(p *summary.Plan, g *summary.Group, keys []string) string {
	var parts []string
	for _, key := range keys {
		value := g.GetValue(key)
		x, isNumeric := value.ParseFloat()
		hasVariantKey := slices.ContainsFunc(keys, func(other string) bool { return other == key+"."+string(value) })
		switch {
		case value == "" || hasVariantKey: // A variant written {formula: …} is described by its formula alone.
		case isImpliedByLabel(p, g, key):
		case key == "method":
			parts = append(parts, FormatMethodLabel(g.Method, g.Method.Name))
		case findValueLabel(p, key, value) != "":
			parts = append(parts, findValueLabel(p, key, value))
		case isNumeric:
			parts = append(parts, GetKeyLabel(p, key)+" = "+FormatNumber(x, 6))
		case isSelfDescribing(p, key):
			parts = append(parts, string(value))
		default:
			parts = append(parts, GetKeyLabel(p, key)+" = "+string(value))
		}
	}
	return strings.Join(parts, ", ")
}

// isSelfDescribing reports whether the values of key need no "key =" prefix, because they are variant names, file
// names, or text parameters of a variant, such as formulas.
func isSelfDescribing(p *summary.Plan, key string) bool {
	return slices.ContainsFunc(p.Keys, func(k summary.Key) bool {
		if k.Name != key {
			return false
		}
		isVariantText := k.Type == harness.Text && strings.Contains(key, ".")
		return k.Type == harness.Choice || k.Type == harness.File || isVariantText
	})
}

// isImpliedByLabel reports whether key is a parameter of a choice that has a display name, and has only one value in the sweep.
func isImpliedByLabel(p *summary.Plan, g *summary.Group, key string) bool {
	parent, _, isSubkey := strings.Cut(key, ".")
	return isSubkey && g.Cell.Has(parent) && findValueLabel(p, parent, g.Cell[parent]) != "" &&
		!slices.ContainsFunc(p.Cells, func(cell summary.Cell) bool { return cell.Params.Has(key) && cell.Params[key] != g.Cell[key] })
}

// findValueLabel returns the display name that the config gives to KEY=VALUE or to VALUE, or "".
func findValueLabel(p *summary.Plan, key string, value harness.Value) string {
	return cmp.Or(p.Labels[key+"="+string(value)], p.Labels[string(value)])
}

// FormatKeyLabels is like [FormatKeyValues], but returns display names.
func FormatKeyLabels(p *summary.Plan, g *summary.Group, keys []string) []string {
	cells := FormatKeyValues(g, keys)
	for i, key := range keys {
		if x, isNumeric := g.GetValue(key).ParseFloat(); isNumeric {
			cells[i] = FormatNumber(x, maxSignificantDigits)
		}
		cells[i] = cmp.Or(findValueLabel(p, key, g.GetValue(key)), cells[i])
		if key == "method" {
			cells[i] = FormatMethodLabel(g.Method, g.Method.Name)
		}
	}
	return cells
}

// FormatKeyValues returns the values of keys in g, as the first cells of a table row.
func FormatKeyValues(g *summary.Group, keys []string) []string {
	cells := make([]string, len(keys))
	for i, key := range keys {
		cells[i] = string(g.GetValue(key))
	}
	return cells
}

// JoinLabels joins the non-empty labels with commas. It may overwrite the elements of labels.
func JoinLabels(labels ...string) string {
	return strings.Join(slices.DeleteFunc(labels, func(label string) bool { return label == "" }), ", ")
}
