package chart

import (
	"strings"
	"unicode/utf8"
)

// Span is a part of a label. If Children is nil, it is the text Text. Otherwise it is a superscript or a subscript
// that contains Children.
type Span struct {
	Text          string
	Children      []Span
	IsSuperscript bool
}

// maxNesting is the maximum depth of nested superscripts and subscripts. Deeper markup is treated as text.
const maxNesting = 3

// The characters that have Unicode superscript and subscript forms. The three strings correspond rune by rune.
const (
	baselineForms    = "0123456789+−=()"
	superscriptForms = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾"
	subscriptForms   = "₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎"
)

// ParseMarkup splits label into text, superscripts and subscripts. It recognises ^{…}, _{…}, and Unicode superscript
// and subscript digits and signs. Everything else is text, including a brace that is never closed.
func ParseMarkup(label string) []Span { return parseSpans(label, 0) }

// parseSpans implements ParseMarkup for a label that is nested in depth superscripts or subscripts.
func parseSpans(label string, depth int) []Span {
	var spans []Span
	start := 0
	addScript := func(index, end int, children []Span, isSuperscript bool) {
		if index > start {
			spans = append(spans, Span{Text: label[start:index]})
		}
		spans = append(spans, Span{Children: children, IsSuperscript: isSuperscript})
		start = end
	}
	hasUnclosedBrace := false
	for i, r := range label {
		opensScript := (r == '^' || r == '_') && strings.HasPrefix(label[i+1:], "{")
		switch {
		case i < start: // The rune is part of a span that has already been added.
		case opensScript && depth < maxNesting && !hasUnclosedBrace:
			length := findClosingBrace(label[i+2:])
			hasUnclosedBrace = length < 0
			if length > 0 {
				addScript(i, i+3+length, parseSpans(label[i+2:i+2+length], depth+1), r == '^')
			}
		case r >= utf8.RuneSelf:
			for _, forms := range []string{superscriptForms, subscriptForms} {
				if end := len(label) - len(strings.TrimLeft(label[i:], forms)); end > i {
					text, _ := translateRunes(label[i:end], forms, baselineForms)
					addScript(i, end, []Span{{Text: text}}, forms == superscriptForms)
				}
			}
		}
	}
	if start < len(label) {
		spans = append(spans, Span{Text: label[start:]})
	}
	return spans
}

// findClosingBrace returns the byte index in text of the brace that closes one opened immediately before text, or −1
// if there is none.
func findClosingBrace(text string) int {
	depth := 1
	for i, r := range text {
		switch r {
		case '{':
			depth++
		case '}':
			depth--
			if depth == 0 {
				return i
			}
		}
	}
	return -1
}

// translateRunes replaces each rune of text that occurs in from by the rune at the same position in to. Other runes
// are unchanged, and make complete false.
func translateRunes(text, from, to string) (result string, complete bool) {
	complete = true
	result = strings.Map(func(r rune) rune {
		i := strings.IndexRune(from, r)
		if i < 0 {
			complete = false
			return r
		}
		return []rune(to)[utf8.RuneCountInString(from[:i])]
	}, text)
	return result, complete
}

// RenderMarkup converts label to another format. It passes each text span to renderText, and the converted content of
// each superscript or subscript to renderScript, and concatenates the results.
func RenderMarkup(
	label string, renderText func(string) string, renderScript func(inner string, isSuperscript bool) string,
) string {
	var renderSpans func(spans []Span) string
	renderSpans = func(spans []Span) string {
		var b strings.Builder
		for _, span := range spans {
			if span.Children == nil {
				b.WriteString(renderText(span.Text))
			} else {
				b.WriteString(renderScript(renderSpans(span.Children), span.IsSuperscript))
			}
		}
		return b.String()
	}
	return renderSpans(ParseMarkup(label))
}

// FormatPlainText converts label to text without markup, for a terminal or a CSV file: δ₂, 10⁻³, n^(−1/2), λ_d.
func FormatPlainText(label string) string {
	return RenderMarkup(label, func(text string) string { return text }, FormatPlainScript)
}

// FormatPlainScript returns the superscript or subscript with the content inner as in [FormatPlainText].
func FormatPlainScript(inner string, isSuperscript bool) string {
	forms, prefix := subscriptForms, "_"
	if isSuperscript {
		forms, prefix = superscriptForms, "^"
	}
	if text, complete := translateRunes(inner, baselineForms, forms); complete {
		return text
	}
	if utf8.RuneCountInString(inner) > 1 {
		inner = "(" + inner + ")"
	}
	return prefix + inner
}
