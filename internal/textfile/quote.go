package textfile

import (
	"strconv"
	"strings"
	"unicode/utf8"
)

// QuoteText returns text as a quoted and escaped string for a message, truncated to 48 runes.
func QuoteText(text string) string {
	const maxRuneCount = 48
	if runes := []rune(text[:min(len(text), utf8.UTFMax*(maxRuneCount+1))]); len(runes) > maxRuneCount {
		text = string(runes[:maxRuneCount]) + "…"
	}
	return strconv.Quote(text)
}

// QuoteList applies [QuoteText] to the first 12 texts, and joins the results with commas.
func QuoteList(texts []string) string {
	const maxItemCount = 12
	var quoted []string
	for _, text := range texts[:min(len(texts), maxItemCount)] {
		quoted = append(quoted, QuoteText(text))
	}
	if len(texts) > maxItemCount {
		quoted = append(quoted, "…")
	}
	return strings.Join(quoted, ", ")
}
