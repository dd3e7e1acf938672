package figures

import (
	"fmt"
	"strings"

	"github.com/eigenlab/eigenlab/harness/chart"
)

// FormatMarkdown returns table in GitHub Flavored Markdown. All text is escaped, so that it cannot become markup.
func FormatMarkdown(table chart.Table) string {
	escapeCell := func(text string) string {
		var b strings.Builder
		for _, r := range replaceControlCharacters(chart.FormatPlainText(text)) {
			switch {
			case r == '<' || r == '>' || r == '&':
				b.WriteString(map[rune]string{'<': "&lt;", '>': "&gt;", '&': "&amp;"}[r])
			case strings.ContainsRune("\\`*_[]|$~#!", r):
				b.WriteString(`\` + string(r))
			default:
				b.WriteRune(r)
			}
		}
		return b.String()
	}
	var b strings.Builder
	if table.Title != "" {
		fmt.Fprintf(&b, "**%s**\n\n", escapeCell(table.Title))
	}
	fmt.Fprintf(&b, "| %s |\n|", joinCells(table.Columns, escapeCell, " | "))
	for _, numeric := range findNumericColumns(table) {
		b.WriteString(map[bool]string{false: "---|", true: "--:|"}[numeric])
	}
	for i, row := range table.Rows {
		b.WriteString("\n|")
		for j, cell := range row {
			emphasis := map[bool]string{true: "**"}[table.BoldCells[[2]int{i, j}]]
			b.WriteString(" " + emphasis + escapeCell(cell) + emphasis + " |")
		}
	}
	if table.Note != "" {
		fmt.Fprintf(&b, "\n\n%s", escapeCell(table.Note))
	}
	return b.String() + "\n"
}
