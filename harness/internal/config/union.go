package config

import (
	"slices"
	"strconv"

	"github.com/eigenlab/eigenlab/harness/internal/script"
	"github.com/eigenlab/eigenlab/harness/summary"
)

// JoinConfigs returns a config with the cells, methods and metrics of all plans, and the largest replicate count. Each of its other sections is that
// of the first plan that has it.
func JoinConfigs(plans []*summary.Plan) (string, error) {
	var joined *node
	maxReplicateCount := 0
	for _, p := range plans {
		root, err := parseTree(p.Name, p.Config)
		if err != nil {
			return "", err
		}
		root.addDefaults(p)
		if joined == nil {
			joined = root.cloneTree()
		}
		for i, key := range root.keys {
			existing := joined.getValue(key.text)
			switch value := root.items[i]; {
			case existing == nil, value == root.getValue("replicates") && p.Replicates.Max > maxReplicateCount:
				joined.setValue(key, value)
			case value == root.getValue("sweep"), value == root.getValue("methods"), value == root.getValue("metrics"):
				joined.setValue(key, joinItems(existing, value))
			}
		}
		maxReplicateCount = max(maxReplicateCount, p.Replicates.Max)
	}
	return formatYAML(joined), nil
}

// addDefaults adds the methods, metrics and replicate count of p to its config n, where that omits them.
func (n *node) addDefaults(p *summary.Plan) {
	methods := []string{p.Methods[0].Kind}
	if p.Experiment == script.ExperimentName {
		methods = p.ListMethodNames()
	}
	for _, section := range []struct {
		key   string
		names []string
	}{{"methods", methods}, {"metrics", p.ListMetricNames()}} {
		if n.getValue(section.key) == nil {
			items := n.newNodeAtLocation(list, "")
			for _, name := range section.names {
				items.items = append(items.items, n.newNodeAtLocation(scalar, name))
			}
			n.appendEntry(n.newNodeAtLocation(scalar, section.key), items)
		}
	}
	if n.getValue("replicates") == nil {
		n.appendEntry(n.newNodeAtLocation(scalar, "replicates"), n.newNodeAtLocation(scalar, strconv.Itoa(p.Replicates.Max)))
	}
}

// joinItems returns the list of the items of a and b, without duplicates. Two mappings that differ in one swept key become one, with the values of
// both.
func joinItems(a, b *node) *node {
	joined := a.newNodeAtLocation(list, "")
	joined.items = slices.Clone(a.listItems())
	for _, item := range b.listItems() {
		i := slices.IndexFunc(joined.items, func(other *node) bool { return other.isEqual(item) || other.joinMapping(item) != nil })
		switch {
		case i < 0:
			joined.items = append(joined.items, item)
		case !joined.items[i].isEqual(item):
			joined.items[i] = joined.items[i].joinMapping(item)
		}
	}
	return joined
}

// joinMapping returns the mapping that expands to the combinations of both n and other, or nil if they differ in more than the values of one key.
func (n *node) joinMapping(other *node) *node {
	if n.kind != mapping || len(n.keys) != len(other.keys) || n.isRange() {
		return nil
	}
	var joined *node
	for i, key := range n.keys {
		value := other.getValue(key.text)
		switch {
		case value != nil && value.isEqual(n.items[i]):
		case value == nil || joined != nil || slices.Contains([]string{"kind", "name", scriptKey, "run", "values", "timeout", "goal", "label", "formula"}, key.text):
			return nil
		case key.text == "params":
			if value = n.items[i].joinMapping(value); value == nil {
				return nil
			}
			joined = n.cloneTree()
			joined.items[i] = value
		default:
			joined = n.cloneTree()
			joined.items[i] = joinItems(n.items[i], value)
		}
	}
	return joined
}

func (n *node) isEqual(other *node) bool {
	if n.kind != mapping {
		return n.kind == other.kind && n.text == other.text && slices.EqualFunc(n.items, other.items, (*node).isEqual)
	}
	return len(n.keys) == len(other.keys) && other.kind == mapping && !slices.ContainsFunc(n.keys, func(key *node) bool {
		return other.getValue(key.text) == nil || !n.getValue(key.text).isEqual(other.getValue(key.text))
	})
}
