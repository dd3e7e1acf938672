// Package chart represents figures and tables as data, and builds them from the results of a sweep. Package figures
// draws them.
//
// Labels are Unicode text, in which ^{…} is a superscript and _{…} is a subscript: "δ_{2} error", "n^{−1/2}".
package chart

import (
	"image/color"
	"slices"
)

// Chart is one figure.
type Chart struct {
	Name    string // file name, without an extension
	Title   string
	Caption string   // shown in the report, not drawn in the figure
	Notes   []string // drawn under the panels
	Panels  []Panel
	Diagram *Diagram // if not nil, drawn instead of Panels
	// Width and Height are in points. They and ColumnCount, the number of panels in a row, are automatic if they are 0.
	Width, Height float64
	ColumnCount   int
	// NotesInCaption appends Notes to the caption instead of drawing them.
	NotesInCaption bool
}

// Panel is one pair of axes with its series. Series with the same label have the same style in all panels, and one
// legend entry.
type Panel struct {
	Title  string
	X, Y   Axis
	Series []Series
	// Part is the index of the panel's original chart, in a chart that joins several. Each part has its own styles.
	Part int
}

// Axis is one axis of a panel. Its range is [Min, Max] if Min < Max, and is computed from the data otherwise.
type Axis struct {
	Label      string
	Log        bool
	Min, Max   float64
	Categories []string // labels for the positions 0, 1, …
}

// Style is how a series is drawn.
type Style string

// The styles.
const (
	LinePoints Style = "line-points" // with error bars
	Line       Style = "line"        // with an error band
	Points     Style = "points"      // with error bars
	Steps      Style = "steps"
	Bars       Style = "bars"     // with error bars; the baseline is zero
	Vertical   Style = "vertical" // a line across the panel at each X; Y is ignored
)

// Dash is the dash pattern of a line. If it is empty, the renderer chooses a pattern.
type Dash string

// The dash patterns.
const (
	Solid      Dash = "solid"
	Dashed     Dash = "dashed"
	Dotted     Dash = "dotted"
	DashDotted Dash = "dash-dotted"
)

// Series is one line or set of points. A series with an empty Label has no legend entry.
type Series struct {
	Label     string
	X, Y      []float64
	Low, High []float64 // limits of each point's error bar; nil if there are no error bars
	Style     Style
	Dash      Dash
	// StyleFrom is the label of another series whose colour and marker this series uses, for example to associate a
	// bound with a measured risk.
	StyleFrom string
	// Guide marks a theoretical or reference line. It is drawn thinner and, unless StyleFrom is set, in grey.
	Guide bool
	// IsLocal marks a series, such as a fitted line, whose label is true only of its own panel. It takes its colour from StyleFrom.
	IsLocal bool
	// Color is automatic if it is the zero value.
	Color color.NRGBA
	// Method is the name of the method that the series shows, if it shows one of several. [ShareMethodStyles] derives StyleNumber,
	// which counts from 1, from it.
	Method      string
	StyleNumber int
	// CellFields identifies the cell of each point in the CSV file, under the names CellColumns. Both may be nil.
	CellColumns []string
	CellFields  [][]string
}

// Diagram is a drawing of labelled nodes and arrows. Lengths are in points, from the bottom left corner.
type Diagram struct {
	Width, Height float64
	Nodes         []Node
	Arrows        []Arrow
}

// Shape is the outline of a node.
type Shape string

// The shapes.
const (
	NoOutline Shape = ""
	Circle    Shape = "circle"
	Box       Shape = "box"
)

// Node is a label, which may have several lines, centred at (X, Y).
type Node struct {
	ID, Label           string
	X, Y, Width, Height float64
	Shape               Shape
	Shaded              bool
}

// Arrow connects the outlines of the nodes whose IDs are From and To.
type Arrow struct {
	From, To      string
	Bidirectional bool // true for an arrowhead at each end
}

// Table is a table of text cells with a title. Each row has one cell for each column.
type Table struct {
	Name    string     `json:"name,omitempty"` // file name for export
	Title   string     `json:"title,omitempty"`
	Columns []string   `json:"columns"`
	Rows    [][]string `json:"rows"`
	Note    string     `json:"note,omitempty"`
	// KeyColumnCount is the number of leading columns that identify a row. They are repeated if the table is split.
	KeyColumnCount int `json:"-"`
	// BoldCells contains the row and column indices of emphasised cells.
	BoldCells map[[2]int]bool `json:"-"`
}

// DropEmptyColumns removes the columns that are empty in every row.
func (t *Table) DropEmptyColumns() {
	for j := range slices.Backward(t.Columns) {
		if !slices.ContainsFunc(t.Rows, func(row []string) bool { return row[j] != "" }) {
			t.Columns = slices.Delete(t.Columns, j, j+1)
			for i, row := range t.Rows {
				t.Rows[i] = slices.Delete(row, j, j+1)
			}
		}
	}
}
