package config

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/eigenlab/eigenlab/harness"
)

// maxInteger is the largest integer up to which float64 represents all integers exactly.
const maxInteger = 1 << 53

// maxSuggestionInputBytes limits the text whose edit distance is computed, which bounds the time for a long input.
const maxSuggestionInputBytes = 64

// parseText returns the text of n, which must be a scalar other than null. In this and the other parse methods, name
// identifies n in errors.
func (n *node) parseText(name string) (string, error) {
	switch {
	case n.isNull():
		return "", n.errorf("%s has no value", name)
	case n.kind != scalar:
		return "", n.errorf("%s must be a single value, not %v", name, n.kind)
	}
	return n.text, nil
}

// parseNumber parses n as an unquoted, finite decimal number, which may contain underscores.
func (n *node) parseNumber(name string) (float64, error) {
	text, err := n.parseText(name)
	if err != nil {
		return 0, err
	}
	digits := strings.TrimLeft(text, "+-")
	x, err := strconv.ParseFloat(strings.ReplaceAll(text, "_", ""), 64)
	isNumberWithComma := strings.Contains(text, ",") && strings.Trim(digits, "0123456789,. ") == ""
	hasLeadingZero := len(digits) > 1 && digits[0] == '0' && digits[1] >= '0' && digits[1] <= '9'
	switch {
	case isNumberWithComma:
		return 0, n.errorf("%s must be a number, not %q: write decimals with a point, "+
			"thousands without a separator, and a list in [brackets]", name, text)
	case err != nil || strings.Trim(digits, "0123456789._eE+-") != "":
		return 0, n.errorf("%s must be a finite number, not %q", name, text)
	case n.quoted:
		return 0, n.errorf("%s must be a number, not text: remove the quotes around %s", name, text)
	case hasLeadingZero:
		return 0, n.errorf("%s is written %s, with a leading zero that YAML would read as octal; "+
			"remove it, or the thousands separator before it", name, text)
	}
	return x, nil
}

// parseInteger parses n as an integer in the range allowed, which is nil for no restriction.
func (n *node) parseInteger(name string, allowed *harness.Range) (int, error) {
	x, err := n.parseNumber(name)
	if err != nil {
		return 0, err
	}
	return int(x), n.checkNumber(name, x, harness.Integer, allowed)
}

// checkNumber returns an error at n unless x is in the range allowed and, if kind is Integer, is an integer with |x| ≤
// maxInteger.
func (n *node) checkNumber(name string, x float64, kind harness.Type, allowed *harness.Range) error {
	switch {
	case kind == harness.Integer && x != math.Trunc(x):
		return n.errorf("%s must be an integer, not %s", name, harness.FormatNumber(x))
	case !allowed.ContainsValue(x):
		return n.errorf("%s must be %v, not %s", name, allowed, harness.FormatNumber(x))
	case kind == harness.Integer && math.Abs(x) > maxInteger:
		return n.errorf("%s must be at most 2^53, not %s", name, harness.FormatNumber(x))
	}
	return nil
}

func (n *node) parseBoolean(name string) (bool, error) {
	text, err := n.parseText(name)
	if err != nil {
		return false, err
	}
	switch strings.ToLower(text) {
	case "true", "yes", "on":
		return true, nil
	case "false", "no", "off":
		return false, nil
	}
	return false, n.errorf("%s must be true or false, not %q", name, text)
}

// parseCanonicalValue returns the canonical form of a number or a Boolean, and any other text unchanged.
func (n *node) parseCanonicalValue(name string) (harness.Value, error) {
	if x, err := n.parseNumber(name); err == nil && math.Abs(x) < maxInteger {
		return harness.FormatNumber(x), nil
	}
	text, err := n.parseText(name)
	if lower := strings.ToLower(text); !n.quoted && (lower == "true" || lower == "false") {
		text = lower
	}
	return harness.Value(text), err
}

// parseChoice returns the index of the text of n in names, ignoring case.
func (n *node) parseChoice(name string, names []string) (int, error) {
	text, err := n.parseText(name)
	if err != nil {
		return 0, err
	}
	if i := slices.IndexFunc(names, func(choice string) bool { return strings.EqualFold(choice, text) }); i >= 0 {
		return i, nil
	}
	return 0, n.errorf("unknown %s %q%s", name, text, formatSuggestion(text, names))
}

// checkKeys returns an error unless n is a mapping whose keys all occur in keys, ignoring case. The argument section
// identifies n in errors.
func (n *node) checkKeys(section string, keys []string) error {
	if n.isNull() {
		return n.errorf("%s has no value", section)
	}
	if n.kind != mapping {
		return n.errorf("%s must be a mapping, not %v", section, n.kind)
	}
	for i, key := range n.keys {
		if slices.ContainsFunc(keys, func(name string) bool { return strings.EqualFold(name, key.text) }) {
			continue
		}
		if _, isNumber := harness.Value(key.text).ParseFloat(); isNumber && n.items[i].isNull() {
			return key.errorf("%s contains the number %s as a key without a value: "+
				"write decimals with a point, and a list in [brackets]", section, key.text)
		}
		return key.errorf("unknown key %q in %s%s", key.text, section, formatSuggestion(key.text, keys))
	}
	return nil
}

// findSimilarName returns the element of names with the smallest Levenshtein distance to unknown, or "" if none is similar.
func findSimilarName(unknown string, names []string) string {
	if len(names) == 0 {
		return ""
	}
	unknown = strings.ToLower(unknown[:min(len(unknown), maxSuggestionInputBytes)])
	computeDistance := func(name string) int { return levenshtein.ComputeDistance(unknown, strings.ToLower(name)) }
	nearest := slices.MinFunc(names, func(a, b string) int { return computeDistance(a) - computeDistance(b) })
	// The nearest name is similar if at most one edit, plus one for every three bytes, separates it from unknown, and
	// those edits do not replace all of it.
	if d := computeDistance(nearest); d < len(nearest) && d <= 1+len(nearest)/3 {
		return nearest
	}
	return ""
}

// formatSuggestion returns the end of an error message about the name unknown. It suggests a similar element of names or,
// if there is none, lists all names.
func formatSuggestion(unknown string, names []string) string {
	if len(names) == 0 {
		return ", which accepts no keys"
	}
	if similar := findSimilarName(unknown, names); similar != "" {
		return "; did you mean " + strconv.Quote(similar) + "?"
	}
	return "; choose from " + strings.Join(names, ", ")
}

func listNames[T any](items []T, getName func(T) string) []string {
	names := make([]string, len(items))
	for i, item := range items {
		names[i] = getName(item)
	}
	return names
}
