package figures

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/eigenlab/eigenlab/harness/chart"
)

// A table is divided so that it fits the text block of LaTeX's article class, which is the narrowest common one-column page. Widths are in
// characters of \footnotesize.
const (
	pageCharacterCount = 72
	columnPadding      = 1.5
	maxColumnWidth     = 45 // a wider cell wraps even if there is room
	maxTabularHeight   = 32 // in lines
	maxUnbrokenLength  = 16 // a longer word has break points
)

// tabularTemplate sets the rows at their natural width if that fits the line, and otherwise smaller and with wrapped, ragged cells. Its
// arguments are the rows and the two column specifications.
const tabularTemplate = `{\def\tablerows{%%
%s}%%
\sbox0{\begin{tabular}{%s}\tablerows\end{tabular}}%%
\ifdim\wd0>\linewidth
\footnotesize\setlength\tabcolsep{3pt}%%
\expandafter\def\csname @arrayparboxrestore\endcsname{\everypar{}\parindent0pt\leftskip0pt\rightskip0pt plus\hsize\parfillskip0pt plus1fil\relax}%%
\noindent\begin{tabular}{%s}\tablerows\end{tabular}%%
\else\noindent\usebox0\fi}%%
`

// columnWidth has the widths of a column's longest word and of its longest cell.
type columnWidth struct{ minimum, natural float64 }

func measureColumns(table chart.Table) []columnWidth {
	widths := make([]columnWidth, len(table.Columns))
	for _, row := range append([][]string{table.Columns}, table.Rows...) {
		for j, cell := range row {
			widths[j].natural = max(widths[j].natural, min(measureText(cell), maxColumnWidth), 1)
			for word := range strings.FieldsSeq(cell) {
				widths[j].minimum = max(widths[j].minimum, min(measureText(word), maxUnbrokenLength+4)+1)
			}
			if isNumericCell(cell) || measureText(cell) > maxColumnWidth {
				widths[j].minimum = max(widths[j].minimum, min(measureText(cell)+1, maxUnbrokenLength+8))
			}
			widths[j].natural = max(widths[j].natural, widths[j].minimum)
		}
	}
	return widths
}

// measureText returns the approximate width of label, in which capitals and symbols are wider than other characters.
func measureText(label string) (width float64) {
	const wideCharacterWidth = 1.6
	for _, r := range chart.FormatPlainText(label) {
		switch {
		case r >= 'A' && r <= 'Z' || strings.ContainsRune("mw%&@+=<>", r):
			width += wideCharacterWidth
		case r >= utf8.RuneSelf && strings.Contains(escapeLaTeX(string(r)), "[U+"):
			width += float64(len("[U+0000]"))
		case r >= utf8.RuneSelf:
			width += wideCharacterWidth
		case strings.ContainsRune(" .,il", r):
			width += 1 / wideCharacterWidth
		default:
			width++
		}
	}
	return width
}

// FormatLaTeX returns table as tabular environments that require no package. A table that is too long or too wide for a page is divided
// into several, each with the header and the key columns. All text is escaped, so that it cannot become a command.
func FormatLaTeX(table chart.Table) string {
	var comments string
	for _, comment := range []string{table.Title, table.Note} {
		if comment != "" {
			comments += "% " + formatLaTeXLabel(comment) + "\n"
		}
	}
	widths := measureColumns(table)
	var tabulars []string
	for _, columns := range splitColumns(widths, max(table.KeyColumnCount, 1)) {
		tabulars = append(tabulars, formatTabulars(table, columns, allocateWidths(widths, columns))...)
	}
	return comments + strings.Join(tabulars, "\\par\\medskip\n")
}

// splitColumns returns the indices of the columns of each part of a table. Every part repeats the key columns, as far as they take at most
// half of the page.
func splitColumns(widths []columnWidth, keyColumnCount int) (parts [][]int) {
	sumWidths := func(columns []int) (sum float64) {
		for _, j := range columns {
			sum += widths[j].minimum + columnPadding
		}
		return sum
	}
	var keys, part []int
	for j := range widths {
		if len(part) > len(keys) && sumWidths(append(part, j)) > pageCharacterCount {
			parts, part = append(parts, part), slices.Clone(keys)
		}
		part = append(part, j)
		if j < keyColumnCount && len(keys) == j && sumWidths(part) <= pageCharacterCount/2 {
			keys = append(keys, j)
		}
	}
	return append(parts, part)
}

// allocateWidths gives each of columns its minimum, and divides the rest of the page in proportion to what each lacks of its natural width.
func allocateWidths(widths []columnWidth, columns []int) []float64 {
	spare, deficit := float64(pageCharacterCount), 1e-9
	for _, j := range columns {
		spare -= widths[j].minimum + columnPadding
		deficit += widths[j].natural - widths[j].minimum
	}
	allocated := make([]float64, len(columns))
	for i, j := range columns {
		allocated[i] = widths[j].minimum + (widths[j].natural-widths[j].minimum)*min(max(spare, 0)/deficit, 1)
	}
	return allocated
}

// formatTabulars returns the given columns of table, which have the given widths if they wrap, as tabulars that each fit a page.
func formatTabulars(table chart.Table, columns []int, widths []float64) (tabulars []string) {
	var totalWidth float64
	for _, width := range widths {
		totalWidth += width
	}
	var naturalColumns, wrappedColumns string
	numeric := findNumericColumns(table)
	for i, j := range columns {
		naturalColumns += map[bool]string{false: "l", true: "r"}[numeric[j]]
		wrappedColumns += fmt.Sprintf(`p{%.3f\dimexpr\linewidth-%d\tabcolsep\relax}`, math.Floor(1000*widths[i]/totalWidth)/1000, 2*len(columns))
	}
	formatRow := func(rowIndex int, row []string) (text string, height float64) {
		cells := make([]string, len(columns))
		for i, j := range columns {
			cells[i] = formatLaTeXLabel(row[j])
			if table.BoldCells[[2]int{rowIndex, j}] {
				cells[i] = `\textbf{\boldmath ` + cells[i] + "}"
			}
			height = max(height, math.Ceil(measureText(row[j])/widths[i]), 1)
		}
		return strings.Join(cells, " & ") + " \\\\\n", height
	}
	header, headerHeight := formatRow(-1, table.Columns)
	for next := 0; next < len(table.Rows) || tabulars == nil; {
		body, totalHeight := "", headerHeight
		for ; next < len(table.Rows); next++ {
			text, height := formatRow(next, table.Rows[next])
			if totalHeight += height; totalHeight > maxTabularHeight && body != "" {
				break
			}
			body += text
		}
		tabulars = append(tabulars, fmt.Sprintf(tabularTemplate, "\\hline\n"+header+"\\hline\n"+body+"\\hline", naturalColumns, wrappedColumns))
	}
	return tabulars
}
