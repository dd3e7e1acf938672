package graphfile

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/eigenlab/eigenlab/internal/textfile"
)

// exactIntegerLimit is 2^53. Every integer of smaller magnitude is exactly representable as a float64.
const exactIntegerLimit = 1 << 53

// denseIDLimit bounds the IDs that are looked up in a slice, of at most 64 MiB, rather than in a map.
const denseIDLimit = 1 << 24

// nodeTable assigns indices from 0 to node names, in order of first appearance. A name that is a non-negative integer
// is called an ID and is stored as a number, so 12 and 12.0 are the same node. An integer with a leading zero, such as
// 012, is stored as a string.
type nodeTable struct {
	keys   []int64          // keys[node] is the node's ID, or ^i if its name is names[i]
	names  []string         // the canonical names that are not IDs
	dense  []int32          // dense[id] is 1 + the node with that ID, or 0 if there is none
	sparse map[int64]int32  // the node of each ID that is too large for dense
	byName map[string]int32 // the node of each string name, in its canonical form and as it was read
}

func (t *nodeTable) countNodes() int { return len(t.keys) }

// formatName returns the canonical name of node.
func (t *nodeTable) formatName(node int32) string {
	key := t.keys[node]
	if key < 0 {
		return t.names[^key]
	}
	return strconv.FormatInt(key, 10)
}

// internName returns the node with name, and adds it if it is new.
func (t *nodeTable) internName(name string) int32 {
	if id, ok := parseIntegerName(name); ok {
		return t.internID(id)
	}
	node, ok := t.byName[name]
	if !ok {
		node = t.addStringName(name)
	}
	return node
}

// internID returns the node with the non-negative id, and adds it if it is new.
func (t *nodeTable) internID(id int64) int32 {
	if id < int64(len(t.dense)) && t.dense[id] != 0 {
		return t.dense[id] - 1
	}
	if id < max(denseIDLimit, int64(len(t.dense))) {
		if missing := int(id) + 1 - len(t.dense); missing > 0 {
			growth := min(max(missing, len(t.dense)), denseIDLimit-len(t.dense))
			t.dense = append(t.dense, make([]int32, growth)...)
		}
		t.dense[id] = t.appendKey(id) + 1
		return t.dense[id] - 1
	}
	node, ok := t.sparse[id]
	if !ok {
		if t.sparse == nil {
			t.sparse = map[int64]int32{}
		}
		node = t.appendKey(id)
		t.sparse[id] = node
	}
	return node
}

// appendKey adds a node with key, and returns its index.
func (t *nodeTable) appendKey(key int64) int32 {
	t.keys = textfile.AppendDoubling(t.keys, key)
	return int32(len(t.keys) - 1)
}

// addStringName records rawName, which is not in byName, and returns the node of its canonical form.
func (t *nodeTable) addStringName(rawName string) int32 {
	if t.byName == nil {
		t.byName = map[string]int32{}
	}
	name := canonicalizeName(rawName)
	if name != rawName {
		node := t.internName(name)
		t.byName[strings.Clone(rawName)] = node
		return node
	}
	t.byName[name] = t.appendKey(^int64(len(t.names)))
	t.names = append(t.names, name)
	return t.byName[name]
}

// parseIntegralFloat parses an integer that is formatted as a floating-point number, such as 12.0, 12,0 or 1.2e+01. It
// rejects names such as 1.10, 12e3 and 1.000, whose point may be a thousands separator.
func parseIntegralFloat(name string) (int64, bool) {
	integerPart, fraction, _ := strings.Cut(strings.Replace(name, ",", ".", 1), ".")
	hasZeroFraction := fraction != "" && len(fraction) != 3 && strings.Trim(fraction, "0") == ""
	if !hasZeroFraction && !strings.Contains(name, "e+") && !strings.Contains(name, "E+") {
		return 0, false
	}
	if fraction != "" {
		name = integerPart + "." + fraction
	}
	x, err := strconv.ParseFloat(name, 64)
	return int64(x), err == nil && x == math.Trunc(x) && math.Abs(x) < exactIntegerLimit
}

// sortByID returns the nodes in increasing numeric order of their names. If a name is not an integer, it returns nil
// and that name.
func (t *nodeTable) sortByID() (order []int32, nonIntegerName string) {
	if len(t.names) == 0 && len(t.sparse) == 0 {
		order = make([]int32, 0, t.countNodes())
		for _, entry := range t.dense {
			if entry != 0 {
				order = append(order, entry-1)
			}
		}
		return order, ""
	}
	for _, decimal := range []textfile.DecimalSeparator{textfile.DecimalPoint, textfile.DecimalComma} {
		var ids []int64
		ids, nonIntegerName = t.parseIntegerNames(decimal)
		if ids != nil {
			// Flipping the sign bit maps the order of int64 to the order of uint64.
			return sortByKey(newIndexRange(len(ids)), func(node int) uint64 { return uint64(ids[node]) ^ 1<<63 }), ""
		}
	}
	return nil, nonIntegerName
}

// parseIntegerNames returns the name of each node as an integer, including names that are stored as strings, such as
// -3, 007 and 1,401. If a name is not an integer, it returns nil and that name.
func (t *nodeTable) parseIntegerNames(decimal textfile.DecimalSeparator) (ids []int64, nonIntegerName string) {
	ids = slices.Clone(t.keys)
	for node, key := range ids {
		if key >= 0 {
			continue
		}
		name := t.names[^key]
		var err error
		if ids[node], err = strconv.ParseInt(name, 10, 64); err != nil {
			x, ok := decimal.ParseNumber(name)
			if !ok || x != math.Trunc(x) || math.Abs(x) >= exactIntegerLimit || strings.ContainsAny(name, "eE") {
				return nil, name
			}
			ids[node] = int64(x)
		}
	}
	return ids, ""
}

// addConsecutiveIDs adds count nodes, with the IDs first, first+1, …, to an empty table.
func (t *nodeTable) addConsecutiveIDs(first int64, count int) {
	t.keys = make([]int64, 0, count)
	if first < denseIDLimit {
		t.dense = make([]int32, int(first)+count)
	}
	for i := range int64(count) {
		t.internID(first + i)
	}
}

// hasName reports whether a node has name, after canonicalisation.
func (t *nodeTable) hasName(name string) bool {
	name = canonicalizeName(name)
	if id, ok := parseIntegerName(name); ok {
		_, known := t.sparse[id]
		return known || id < int64(len(t.dense)) && t.dense[id] != 0
	}
	_, known := t.byName[name]
	return known
}

// parseIntegerName parses a name that consists of digits, without a leading zero.
func parseIntegerName(name string) (int64, bool) {
	id, ok := textfile.ParseDigits(name)
	return id, ok && (name[0] != '0' || len(name) == 1)
}

// canonicalizeName returns a copy of name in the form in which the table stores it: normalised by
// [textfile.NormalizeName], and with an integral floating-point number formatted as an integer.
func canonicalizeName(name string) string {
	name = textfile.NormalizeName(name)
	if id, isInteger := parseIntegralFloat(name); isInteger {
		return strconv.FormatInt(id, 10)
	}
	return name
}
