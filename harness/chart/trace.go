package chart

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/eigenlab/eigenlab/harness"
	"github.com/eigenlab/eigenlab/harness/summary"
)

// Trace is a sequence of groups that differ only in the value of one key. It is drawn as one line.
type Trace struct {
	Label  string
	Groups []*summary.Group // in increasing order of the key, if it is numeric
}

// SplitTraces splits groups into traces whose groups differ only in the key along, and omits groups without a value
// for that key. A key that is a function of along does not split a trace: for example, p in a sweep of
// (n, p) = (10, 5) and (20, 10).
func SplitTraces(r *summary.Results, groups []*summary.Group, along string) []Trace {
	groups = slices.DeleteFunc(slices.Clone(groups), func(g *summary.Group) bool { return g.GetValue(along) == "" })
	if strings.HasPrefix(along, "method.") {
		groups = renameByFamily(groups, along)
	}
	keys := ListVaryingKeys(r, groups, along)
	if _, isNumeric := getFirstValue(groups, along).ParseFloat(); isNumeric {
		keys = removeDependentKeys(groups, keys, along)
	} else {
		keys = slices.DeleteFunc(keys, func(key string) bool { return strings.HasPrefix(key, along+".") })
	}
	traces := splitByKeys(r, groups, keys)
	for _, trace := range traces {
		slices.SortStableFunc(trace.Groups, func(a, b *summary.Group) int {
			x, _ := a.GetValue(along).ParseFloat()
			y, _ := b.GetValue(along).ParseFloat()
			return cmp.Compare(x, y)
		})
	}
	return traces
}

// splitByKeys returns one trace for each combination of values of keys in groups, labelled with those values.
func splitByKeys(r *summary.Results, groups []*summary.Group, keys []string) []Trace {
	var traces []Trace
	for _, part := range summary.SplitBy(groups, keys...) {
		traces = append(traces, Trace{DescribeGroup(r.Plan, part[0], keys), part})
	}
	return traces
}

// getFirstValue returns the value of key in the first group, or "" if groups is empty.
func getFirstValue(groups []*summary.Group, key string) harness.Value {
	if len(groups) == 0 {
		return ""
	}
	return groups[0].GetValue(key)
}

// removeDependentKeys removes from keys each numeric key that is determined by along and the other keys, starting with
// the last. It stops removing keys once some trace has more than one group.
func removeDependentKeys(groups []*summary.Group, keys []string, along string) []string {
	for i, key := range slices.Backward(keys) {
		_, isNumeric := getFirstValue(groups, key).ParseFloat()
		if !isNumeric || len(summary.SplitBy(groups, keys...)) < len(groups) {
			continue
		}
		rest := slices.Delete(slices.Clone(keys), i, i+1)
		if len(summary.SplitBy(groups, append(rest, along)...)) == len(groups) {
			keys = rest
		}
	}
	return keys
}

// renameByFamily returns copies of groups in which each method is named after its family and its swept parameters
// other than along. Methods that differ only in along then have the same name.
func renameByFamily(groups []*summary.Group, along string) []*summary.Group {
	swept := map[string][]string{} // keys of the swept parameters other than along, by family
	first := map[string]*summary.Method{}
	for _, g := range groups {
		family := g.Method.Family
		if first[family] == nil {
			first[family] = g.Method
		}
		for _, name := range slices.Sorted(maps.Keys(g.Method.Params)) {
			key := "method." + name
			varies := g.Method.Params[name] != first[family].Params[name]
			if key != along && varies && !slices.Contains(swept[family], key) {
				swept[family] = append(swept[family], key)
			}
		}
	}
	renamed := make([]*summary.Group, len(groups))
	for i, g := range groups {
		method := *g.Method
		method.Name = method.Family
		if rest := DescribeGroup(&summary.Plan{}, g, swept[method.Family]); rest != "" {
			method.Name += ", " + rest
		}
		renamed[i] = new(*g)
		renamed[i].Method = &method
	}
	return renamed
}
