package typeset

import (
	"cmp"
	"strings"
	"unicode"

	"gonum.org/v1/plot/vg"
)

// WrapLabel breaks label into at most maxLineCount lines that fit in width at the given font size. It breaks at line
// feeds and at spaces outside markup braces. Text beyond the last line is replaced by an ellipsis.
func WrapLabel(label string, size, width vg.Length, maxLineCount int) []string {
	var lines []string
	for paragraph := range strings.Lines(label) {
		for rest := strings.TrimSpace(paragraph); rest != ""; {
			if len(lines) == maxLineCount {
				last, _ := splitLine(lines[maxLineCount-1], size, width-size)
				return append(lines[:maxLineCount-1], last+"…")
			}
			var line string
			line, rest = splitLine(rest, size, width)
			lines = append(lines, line)
		}
	}
	return lines
}

// splitLine splits text into its longest prefix that fits in width and the rest. It splits after a word if one fits,
// and otherwise inside the first word, but never inside markup braces or before a combining mark.
func splitLine(text string, size, width vg.Length) (line, rest string) {
	var usedWidth vg.Length
	var wordEnd, characterEnd int // byte offsets of the last break opportunities after a word and after a character
	braceDepth := 0
	for i, r := range text + " " {
		canBreak := braceDepth <= 0 && i > 0 && !unicode.Is(unicode.Mn, r) && r != '{'
		if canBreak {
			usedWidth += LayOutLine(text[characterEnd:i], size).Width
			if usedWidth > width && characterEnd > 0 {
				end := cmp.Or(wordEnd, characterEnd)
				return text[:end], strings.TrimSpace(text[end:])
			}
			characterEnd = i
			if r == ' ' && !isBesideEqualsSign(text[:i], text[i:]) {
				wordEnd = i
			}
		}
		if r == '{' && isMarkupBrace(text, i, braceDepth) {
			braceDepth++
		} else if r == '}' && braceDepth > 0 {
			braceDepth--
		}
	}
	return text, ""
}

// isMarkupBrace reports whether the opening brace at text[index] is closed later, and either starts a superscript or a
// subscript or is nested in one. braceDepth is the number of markup braces that are open at index.
func isMarkupBrace(text string, index, braceDepth int) bool {
	startsScript := strings.HasSuffix(text[:index], "^") || strings.HasSuffix(text[:index], "_")
	return (braceDepth > 0 || startsScript) && strings.Contains(text[index:], "}")
}

// isBesideEqualsSign reports whether the space at the start of after is adjacent to an equals sign, as in "n = 100".
// before is the text that precedes the space.
func isBesideEqualsSign(before, after string) bool {
	return strings.HasSuffix(before, " =") || strings.HasPrefix(after, " = ")
}
