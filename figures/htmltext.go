package figures

import (
	"html"
	"html/template"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/eigenlab/eigenlab/harness/chart"
)

// renderMarkup converts label from the markup of package chart to escaped HTML. A copy of the rendered text equals
// [chart.FormatPlainText] of label. A formula is not broken across lines unless it is wider than a line, and a square root
// has a bar.
func renderMarkup(label string) template.HTML {
	var out strings.Builder
	words := splitWords(label)
	for start := 0; start < len(words); {
		end := start + 1
		for end < len(words) && isMathWord(words[end-1]) && isMathWord(words[end]) && !endsClause(words[end-1]) {
			end++
		}
		if start > 0 {
			out.WriteByte(' ')
		}
		text := renderRoots(strings.Join(words[start:end], " "))
		if slices.ContainsFunc(words[start+1:end], isOperator) {
			text = `<span class="formula">` + text + "</span>"
		}
		out.WriteString(text)
		start = end
	}
	return template.HTML(out.String())
}

// splitWords splits label at the spaces that are not inside braces or the argument of a square root.
func splitWords(label string) []string {
	var words []string
	start := 0
	for i := 0; i < len(label); i++ {
		switch {
		case label[i] == ' ':
			words = append(words, label[start:i])
			start = i + 1
		case label[i] == '{', label[i] == '(' && strings.HasSuffix(label[:i], rootSign):
			length := measureGroup(label[i:])
			if length == 0 { // the remainder is one word, which also keeps the time linear
				return append(words, label[start:])
			}
			i += length - 1
		}
	}
	return append(words, label[start:])
}

// measureGroup returns the length of the prefix of text from its opening bracket to the matching one, or 0 if there is none.
func measureGroup(text string) int {
	depth := 0
	for i, r := range text {
		switch r {
		case '(', '{':
			depth++
		case ')', '}':
			depth--
			if depth == 0 {
				return i + 1
			}
		}
	}
	return 0
}

var (
	prosePattern    = regexp.MustCompile(`^[("]*([A-Za-zÀ-ÿ'’-]{2,}|a)[.,;:)"]*$`)
	functionPattern = regexp.MustCompile(`^\(*(log|tr|min|max|exp|inf|sup)$`)
	// radicandPattern matches an argument of a square root that has no parentheses, such as n or λ_{j}.
	radicandPattern = regexp.MustCompile(`^(\d+|tr Σ|tr|\pL\pM*)(_\{[^{}]*\})?`)
)

func isMathWord(word string) bool {
	return functionPattern.MatchString(word) || !prosePattern.MatchString(word)
}

func endsClause(word string) bool {
	return strings.Count(word, "(") <= strings.Count(word, ")") && strings.TrimRight(word, ".,;:") != word
}

func isOperator(word string) bool {
	return utf8.RuneCountInString(word) == 1 && strings.ContainsAny(word, "=≤≥<>+−±∨")
}

const rootSign = "√"

// renderRoots renders label with a bar over the argument of each square root that is not inside a script.
func renderRoots(label string) string {
	var out strings.Builder
	start := 0
	for i := 0; i < len(label); i++ {
		if label[i] == '{' {
			length := measureGroup(label[i:])
			if length == 0 {
				break
			}
			i += length - 1
		}
		rest, isRoot := strings.CutPrefix(label[i:], rootSign)
		if !isRoot {
			continue
		}
		radicand := radicandPattern.FindString(rest)
		content := renderScripts(radicand)
		if strings.HasPrefix(rest, "(") && measureGroup(rest) > 0 {
			radicand = rest[:measureGroup(rest)]
			content = hideText("(") + renderScripts(radicand[1:len(radicand)-1]) + hideText(radicand[len(radicand)-1:])
		}
		out.WriteString(renderScripts(label[start:i]) + rootSign + `<span class="root">` + content + "</span>")
		start = i + len(rootSign) + len(radicand)
		i = start - 1
	}
	return out.String() + renderScripts(label[start:])
}

// hideText returns text that is invisible, but is copied with a selection.
func hideText(text string) string { return "<s>" + html.EscapeString(text) + "</s>" }

// renderScripts renders a script with Unicode characters if it has such a form, and otherwise as a sup or sub element.
func renderScripts(label string) string {
	return chart.RenderMarkup(label, html.EscapeString, func(inner string, isSuperscript bool) string {
		plainText := chart.FormatPlainScript(inner, isSuperscript)
		prefix, suffix, isUnchanged := strings.Cut(plainText, inner)
		if !isUnchanged {
			return plainText
		}
		if strings.HasPrefix(plainText[1:], "(") && len(plainText) > len(inner)+1 {
			prefix, suffix = plainText[:2], hideText(")")
		}
		tag := "sub"
		if isSuperscript {
			tag = "sup"
		}
		return "<" + tag + ">" + hideText(prefix) + inner + suffix + "</" + tag + ">"
	})
}
