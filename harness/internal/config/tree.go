package config

import (
	"slices"
	"strings"

	"github.com/eigenlab/eigenlab/internal/inputerr"
)

// The limits of a config. They apply also after aliases are expanded.
const (
	maxBytes = 4 << 20
	maxNodes = 500_000
	maxDepth = 32
)

type nodeKind int

const (
	scalar nodeKind = iota
	list
	mapping
)

func (s nodeKind) String() string { return [...]string{"a single value", "a list", "a mapping"}[s] }

// node is a YAML value with its location. Scalars are stored as text, because the implicit type conversions of yaml.v3
// accept ambiguous input.
type node struct {
	kind   nodeKind
	text   string
	quoted bool    // true for a scalar that is explicitly a string: quoted, a block, or tagged !!str
	keys   []*node // keys of a mapping; items[i] is the value of keys[i]
	items  []*node
	file   string
	line   int
	column int
}

// errorf returns an input error at the location of n.
func (n *node) errorf(format string, args ...any) error {
	return inputerr.NewAt(n.file, n.line, n.column, format, args...)
}

func (n *node) isNull() bool {
	return n.kind == scalar && !n.quoted && slices.Contains([]string{"", "~", "null"}, strings.ToLower(n.text))
}

// findKeyIndex returns the index of key in the mapping n, ignoring case, or −1 if it is absent.
func (n *node) findKeyIndex(key string) int {
	return slices.IndexFunc(n.keys, func(k *node) bool { return strings.EqualFold(k.text, key) })
}

// getValue returns the value of key in the mapping n, ignoring case, or nil if it is absent.
func (n *node) getValue(key string) *node {
	if i := n.findKeyIndex(key); i >= 0 {
		return n.items[i]
	}
	return nil
}

// appendEntry appends an entry to the mapping n, without checking for a duplicate key.
func (n *node) appendEntry(key, value *node) {
	n.keys = append(n.keys, key)
	n.items = append(n.items, value)
}

// setValue replaces the value of key in the mapping n, or appends a new entry.
func (n *node) setValue(key, value *node) {
	if i := n.findKeyIndex(key.text); i >= 0 {
		n.items[i] = value
		return
	}
	n.appendEntry(key, value)
}

// omitKeys returns a shallow copy of the mapping n without keys, which must be in lower case.
func (n *node) omitKeys(keys ...string) *node {
	rest := n.newNodeAtLocation(mapping, "")
	for i, key := range n.keys {
		if !slices.Contains(keys, strings.ToLower(key.text)) {
			rest.appendEntry(key, n.items[i])
		}
	}
	return rest
}

// newNodeAtLocation returns a node without children that has the location of n.
func (n *node) newNodeAtLocation(kind nodeKind, text string) *node {
	return &node{kind: kind, text: text, file: n.file, line: n.line, column: n.column}
}

// listItems returns the items of n if it is a list, and a slice that contains only n otherwise.
func (n *node) listItems() []*node {
	if n.kind == list {
		return n.items
	}
	return []*node{n}
}
