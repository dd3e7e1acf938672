package config

import (
	"slices"
	"strings"

	"github.com/eigenlab/eigenlab/internal/inputerr"
)

// applyFullSection removes the `full` section from the config and, if Options.Full is set, applies its entries as
// overrides.
func (l *loader) applyFullSection() error {
	full := l.root.getValue("full")
	l.root = l.root.omitKeys("full")
	if full == nil || !l.options.Full {
		return nil
	}
	if full.kind != mapping {
		return full.errorf("full must be a mapping, such as {replicates: 1000}")
	}
	for i, key := range full.keys {
		l.overrideKey(key, full.items[i])
	}
	return nil
}

// applyAssignment applies one --set assignment of the form KEY=VALUE, where VALUE is YAML.
func (l *loader) applyAssignment(assignment string) error {
	location := "--set " + assignment
	key, text, ok := strings.Cut(assignment, "=")
	if !ok || key == "" {
		return inputerr.NewAt(location, 0, 0, "expected KEY=VALUE, such as replicates=100 or 'n=[250, 500]'")
	}
	value, err := parseTree(location, text)
	if err != nil {
		return err
	}
	if value == nil {
		return inputerr.NewAt(location, 0, 0, "%s has no value", key)
	}
	value.clearPositions()
	section, _, _ := strings.Cut(strings.ToLower(strings.TrimSpace(key)), ".")
	if section == "sweep" || section == "methods" || !slices.Contains(listTopLevelKeys(), section) {
		l.isDesignOverridden = true
	}
	l.overrideKey(value.newNodeAtLocation(scalar, strings.TrimSpace(key)), value)
	return nil
}

// clearPositions sets the line and column of n and its descendants to 0, so that errors omit them.
func (n *node) clearPositions() {
	n.line, n.column = 0, 0
	for _, child := range slices.Concat(n.keys, n.items) {
		child.clearPositions()
	}
}

// overrideKey sets the dotted key to value. A key that does not start with a top-level key is relative to `sweep`,
// and applies to each of its blocks.
func (l *loader) overrideKey(key, value *node) {
	path := strings.Split(key.text, ".")
	if !slices.Contains(listTopLevelKeys(), strings.ToLower(path[0])) {
		path = append([]string{"sweep"}, path...)
	}
	if blocks := l.root.getValue("sweep"); blocks != nil && blocks.kind == list && len(path) > 1 && strings.EqualFold(path[0], "sweep") {
		for i, block := range blocks.items {
			blocks.items[i] = block.setPath(key, path[1:], value.cloneTree())
		}
		return
	}
	l.root.setPath(key, path, value)
}

// setPath sets the descendant of n at path to value, and returns the node that replaces n. It modifies mappings and
// lists in place, and creates missing nodes at the location of key.
func (n *node) setPath(key *node, path []string, value *node) *node {
	if len(path) == 0 {
		return value
	}
	switch n.kind {
	case list:
		n.setPathInItems(key, path, value)
		return n
	case scalar: // A variant written as NAME becomes {kind: NAME}.
		variant := n.newNodeAtLocation(mapping, "")
		variant.setValue(n.newNodeAtLocation(scalar, "kind"), n)
		n = variant
	}
	child := n.getValue(path[0])
	if child == nil {
		child = key.newNodeAtLocation(mapping, "")
	}
	n.setValue(key.newNodeAtLocation(scalar, path[0]), child.setPath(key, path[1:], value))
	return n
}

// setPathInItems sets path to value in items of the list n. If path[0] is the name or kind of some items, it sets
// path[1:] in those. Otherwise it sets path in the items that have the key path[0], or in all items if none has it.
func (n *node) setPathInItems(key *node, path []string, value *node) {
	isNamedByPath := func(item *node) bool {
		return len(path) > 1 && slices.ContainsFunc([]*node{item.getValue("name"), item.getValue("kind"), item}, func(label *node) bool {
			return label != nil && label.kind == scalar && strings.EqualFold(label.text, path[0])
		})
	}
	isSelected := isNamedByPath
	rest := path[1:]
	if !slices.ContainsFunc(n.items, isNamedByPath) {
		isSelected = func(item *node) bool { return item.getValue(path[0]) != nil }
		rest = path
	}
	selectAll := !slices.ContainsFunc(n.items, isSelected)
	for i, item := range n.items {
		if selectAll || isSelected(item) {
			n.items[i] = item.setPath(key, rest, value.cloneTree())
		}
	}
}

// cloneTree returns a deep copy of n, so that a later override of one block does not change the others.
func (n *node) cloneTree() *node {
	clone := *n
	clone.keys = slices.Clone(n.keys)
	clone.items = make([]*node, len(n.items))
	for i, item := range n.items {
		clone.items[i] = item.cloneTree()
	}
	return &clone
}
