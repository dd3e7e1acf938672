package chart

import (
	"maps"
	"slices"
	"strings"

	"github.com/eigenlab/eigenlab/harness/summary"
)

// listKeyNames returns the keys by which the groups of p can be selected: the sweep keys, "method", and
// "method.PARAMETER" for each method parameter.
func listKeyNames(p *summary.Plan) []string {
	names := append(p.ListKeyNames(), "method")
	for _, method := range p.Methods {
		for _, name := range slices.Sorted(maps.Keys(method.Params)) {
			if !slices.Contains(names, "method."+name) {
				names = append(names, "method."+name)
			}
		}
	}
	return names
}

// listMetricNames returns the names of the scalar metrics of p and, if includeCurves is true, of its curve metrics.
func listMetricNames(p *summary.Plan, includeCurves bool) []string {
	var names []string
	for _, metric := range p.Metrics {
		if includeCurves || !metric.Curve {
			names = append(names, metric.Name)
		}
	}
	return names
}

// isNumericKey reports whether key has a value in at least one cell or method of p, and all its values are numbers.
func isNumericKey(p *summary.Plan, key string) bool {
	hasNumber := false
	isNumberOrAbsent := func(g summary.Group) bool {
		value := g.GetValue(key)
		_, isNumber := value.ParseFloat()
		hasNumber = hasNumber || isNumber
		return isNumber || value == ""
	}
	switch {
	case key == "method":
		return false
	case strings.HasPrefix(key, "method."):
		for i := range p.Methods {
			if !isNumberOrAbsent(summary.Group{Method: &p.Methods[i]}) {
				return false
			}
		}
	default:
		for i := range p.Cells {
			if !isNumberOrAbsent(summary.Group{Cell: p.Cells[i].Params}) {
				return false
			}
		}
	}
	return hasNumber
}

// listNumericKeys returns the keys of listKeyNames that satisfy isNumericKey.
func listNumericKeys(p *summary.Plan) []string {
	return slices.DeleteFunc(listKeyNames(p), func(key string) bool { return !isNumericKey(p, key) })
}

// ListVaryingKeys returns the keys that vary among groups, except excludedKeys: first "method", if it varies, and then
// the sweep keys.
func ListVaryingKeys(r *summary.Results, groups []*summary.Group, excludedKeys ...string) []string {
	keys := r.ListVaryingKeys(groups)
	if slices.ContainsFunc(groups, func(g *summary.Group) bool { return g.Method.Name != groups[0].Method.Name }) {
		keys = slices.Insert(keys, 0, "method")
	}
	return slices.DeleteFunc(keys, func(key string) bool { return slices.Contains(excludedKeys, key) })
}

func hasMetric(p *summary.Plan, name string) bool {
	return name != "" && p.FindMetric(name).Name == name
}

// listKeyAndSubkeys returns key and its subkeys that vary in r, such as spectrum and spectrum.gap. It returns nil for
// an empty key.
func listKeyAndSubkeys(r *summary.Results, key string) []string {
	if key == "" {
		return nil
	}
	keys := []string{key}
	for _, other := range r.ListVaryingKeys(r.Groups) {
		if strings.HasPrefix(other, key+".") {
			keys = append(keys, other)
		}
	}
	return keys
}
