package config

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/eigenlab/eigenlab/internal/inputerr"
)

// parseTree parses text, which must contain at most one non-empty YAML document, and returns nil if it contains none.
// The argument file is used in the nodes' locations.
func parseTree(file, text string) (*node, error) {
	decoder := yaml.NewDecoder(strings.NewReader(text))
	var root *node
	for {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return root, nil
		} else if err != nil {
			return nil, newSyntaxError(file, text, err)
		}
		next, err := (&converter{file: file}).convertNode(document.Content[0], 0)
		switch {
		case err != nil:
			return nil, err
		case next.isNull():
		case root != nil:
			return nil, next.errorf("a second YAML document begins here; a file must contain only one, so remove the ---")
		default:
			root = next
		}
	}
}

// newSyntaxError converts err, which yaml.v3 returned for text, to an input error with a line number.
func newSyntaxError(file, text string, err error) error {
	line := 1
	cause := strings.TrimPrefix(err.Error(), "yaml: ")
	if found := regexp.MustCompile(`^line (\d+): (.*)`).FindStringSubmatch(cause); found != nil {
		line, _ = strconv.Atoi(found[1])
		cause = found[2]
	}
	// Editors and web pages introduce these errors, and the messages of yaml.v3 do not identify them.
	for _, known := range [][2]string{
		{`(?m)^ *\t`, "a tab indents this line; YAML requires spaces"},
		{`(?m)(^ *-?|:)\x{A0}`, "a no-break space (U+00A0) is used where YAML requires an ASCII space"},
		{"(?m)^```", "a Markdown fence was pasted with the config; remove it"},
	} {
		if found := regexp.MustCompile(known[0]).FindStringIndex(text); found != nil {
			return inputerr.NewAt(file, 1+strings.Count(text[:found[0]], "\n"), 0, "not valid YAML: %s", known[1])
		}
	}
	if strings.Contains(cause, "mapping values are not allowed") {
		cause += "; check the indentation, put # before a title, and quote text that contains \": \""
	}
	return inputerr.NewAt(file, line, 0, "not valid YAML: %s", cause)
}

// converter converts yaml.v3 nodes to nodes. It expands aliases and merge keys, and enforces the limits of a config.
type converter struct {
	file      string
	nodeCount int
	textBytes int
}

func (c *converter) convertNode(source *yaml.Node, depth int) (*node, error) {
	n := &node{file: c.file, line: source.Line, column: source.Column}
	c.nodeCount++
	if c.nodeCount > maxNodes {
		return nil, n.errorf("the config exceeds the limit of %d values after its aliases are expanded", maxNodes)
	}
	c.textBytes += len(source.Value)
	if c.textBytes > maxBytes {
		return nil, n.errorf("the config exceeds the limit of %d MiB after its aliases are expanded", maxBytes>>20)
	}
	if depth > maxDepth {
		return nil, n.errorf("the nesting depth of the config exceeds the limit of %d", maxDepth)
	}
	switch source.Kind {
	case yaml.AliasNode:
		return c.convertNode(source.Alias, depth+1)
	case yaml.SequenceNode:
		n.kind = list
		for _, item := range source.Content {
			child, err := c.convertNode(item, depth+1)
			if err != nil {
				return nil, err
			}
			n.items = append(n.items, child)
		}
		return n, rejectAmbiguousCommas(n)
	case yaml.MappingNode:
		n.kind = mapping
		return n, c.fillMapping(n, source, depth)
	}
	n.text = source.Value
	isQuotedOrBlock := source.Style&^yaml.TaggedStyle != 0
	hasStringTag := source.Style == yaml.TaggedStyle && source.Tag == "!!str"
	n.quoted = isQuotedOrBlock || hasStringTag
	return n, nil
}

// fillMapping adds the entries of source to the mapping n. Explicit keys take precedence over merged keys, and earlier
// merged mappings over later ones.
func (c *converter) fillMapping(n *node, source *yaml.Node, depth int) error {
	var merged []*node
	seen := map[string]*node{}
	for pair := range slices.Chunk(source.Content, 2) {
		key, err := c.convertNode(pair[0], depth+1)
		if err != nil {
			return err
		}
		value, err := c.convertNode(pair[1], depth+1)
		if err != nil {
			return err
		}
		switch first := seen[strings.ToLower(key.text)]; {
		case key.kind != scalar:
			return key.errorf("a key must be a name, not %v", key.kind)
		case first != nil:
			return key.errorf("duplicate key %q; it first occurs on line %d", key.text, first.line)
		case key.text == "<<" && !key.quoted:
			merged = append(merged, value.listItems()...)
		default:
			seen[strings.ToLower(key.text)] = key
			n.appendEntry(key, value)
		}
	}
	for _, defaults := range merged {
		if defaults.kind != mapping {
			return defaults.errorf("the value of the merge key << must be a mapping, not %v", defaults.kind)
		}
		for i, key := range defaults.keys {
			if name := strings.ToLower(key.text); seen[name] == nil {
				seen[name] = key
				n.appendEntry(key, defaults.items[i])
			}
		}
	}
	return nil
}

// rejectAmbiguousCommas returns an error for a list such as [500, 1,500] or [0,1, 0,5], in which a comma may be a
// thousands separator or a decimal comma, although YAML splits the number there. A list without a space after any
// comma is accepted.
func rejectAmbiguousCommas(n *node) error {
	isDigits := func(item *node) bool {
		return !item.quoted && item.text != "" && strings.Trim(item.text, "-0123456789") == ""
	}
	var firstErr error
	hasSpacedComma := false
	for i := 1; i < len(n.items); i++ {
		before, after := n.items[i-1], n.items[i]
		isAdjacent := after.line == before.line && after.column == before.column+len(before.text)+1
		hasSpacedComma = hasSpacedComma || !isAdjacent
		if firstErr != nil || !isAdjacent || !isDigits(before) || !isDigits(after) {
			continue
		}
		const groupSize = 3 // digits between thousands separators
		mayBeThousandsSeparator := len(strings.TrimPrefix(before.text, "-")) <= groupSize && len(after.text) == groupSize
		mayBeDecimalComma := before.text == "0" || len(before.text) == 1 && len(n.items)%2 == 0
		if mayBeThousandsSeparator || mayBeDecimalComma {
			firstErr = before.errorf("%s,%s could be one number or two: write decimals with a point, "+
				"thousands without a separator, and a space after each comma", before.text, after.text)
		}
	}
	if hasSpacedComma {
		return firstErr
	}
	return nil
}

// formatYAML serialises the tree root as YAML.
func formatYAML(root *node) string {
	var out strings.Builder
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	if err := errors.Join(encoder.Encode(root.convertToYAML(0)), encoder.Close()); err != nil {
		panic(fmt.Sprintf("config: cannot encode a parsed config as YAML: %v", err))
	}
	return out.String()
}

// convertToYAML converts n, whose depth in the tree is depth, to a yaml.v3 node. Lists of scalars, and mappings of
// scalars below the top-level sections, use flow style.
func (n *node) convertToYAML(depth int) *yaml.Node {
	kinds := [...]yaml.Kind{scalar: yaml.ScalarNode, list: yaml.SequenceNode, mapping: yaml.MappingNode}
	out := &yaml.Node{Kind: kinds[n.kind], Value: n.text}
	if n.quoted {
		out.Style = yaml.DoubleQuotedStyle
	}
	hasOnlyScalars := !slices.ContainsFunc(n.items, func(item *node) bool { return item.kind != scalar })
	isNestedMapping := n.kind == mapping && depth > 1
	if hasOnlyScalars && (n.kind == list || isNestedMapping) {
		out.Style = yaml.FlowStyle
	}
	for i, item := range n.items {
		if n.kind == mapping {
			out.Content = append(out.Content, n.keys[i].convertToYAML(depth+1))
		}
		out.Content = append(out.Content, item.convertToYAML(depth+1))
	}
	return out
}
