package harness

import (
	"encoding/json"
	"slices"
)

// FigureSpec is one entry of a config's `figures`.
type FigureSpec struct {
	Name    string           `json:"name" doc:"File name, without an extension."`
	Title   string           `json:"title,omitempty" doc:"Drawn above the figure."`
	Caption string           `json:"caption,omitempty" doc:"Shown under the figure in the report."`
	Notes   []string         `json:"notes,omitempty" doc:"Drawn under the figure."`
	X       string           `json:"x,omitempty" doc:"A sweep key, method, method.PARAMETER or a metric. A curve metric supplies its x values."`
	XLabel  string           `json:"x_label,omitempty"`
	YLabel  string           `json:"y_label,omitempty"`
	Log     []string         `json:"log,omitempty" enum:"x,y,both" doc:"Logarithmic axes: x, y or both."`
	XRange  []float64        `json:"x_range,omitempty" doc:"The minimum and maximum of the axis."`
	YRange  []float64        `json:"y_range,omitempty" doc:"The minimum and maximum of the axis."`
	Where   map[string]Value `json:"where,omitempty" doc:"Selects the cells, or the method, with these values."`
	Panels  KeyList          `json:"panels,omitempty" doc:"Sweep keys, or method: one panel for each combination of their values."`
	Series  []SeriesSpec     `json:"series" doc:"Each gives one line for every method and cell that it matches."`
	LayoutSpec
}

// LayoutSpec is the printed size of a figure.
type LayoutSpec struct {
	Width          string `json:"width,omitempty" doc:"The printed width, such as 8.4cm; the units are cm, mm, in and pt."`
	Height         string `json:"height,omitempty" doc:"The printed height, including the legend and the notes."`
	Columns        int    `json:"columns,omitempty" doc:"The number of panels in each row."`
	NotesInCaption bool   `json:"notes_in_caption,omitempty" doc:"Appends the notes to the caption, and writes that as NAME.tex, instead of drawing them."`
}

// KeyList is a list of keys. Plans of format 1 store a single key as a string.
type KeyList []string

// UnmarshalJSON implements [json.Unmarshaler].
func (keys *KeyList) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		data = slices.Concat([]byte("["), data, []byte("]"))
	}
	return json.Unmarshal(data, (*[]string)(keys))
}

// SeriesSpec is one metric, or one formula, in a figure.
type SeriesSpec struct {
	Metric    string           `json:"metric,omitempty"`
	Formula   string           `json:"formula,omitempty" doc:"Instead of a metric: a formula in the sweep's keys, such as 2/sqrt(n)."`
	Statistic string           `json:"statistic,omitempty" doc:"Drawn instead of the mean of the metric, such as median, q90, sd or rms."`
	Slope     string           `json:"slope,omitempty" doc:"Instead of a metric: the exponent of a reference line through the first point of the data, such as -1/2."`
	Fit       string           `json:"fit,omitempty" enum:"power,exponential,linear" doc:"Draws the least-squares line, and gives its slope."`
	Color     string           `json:"color,omitempty" doc:"A colour's name, or its hexadecimal code in quotes."`
	Times     string           `json:"times,omitempty" doc:"A formula in the sweep's keys that multiplies the metric, such as n."`
	Label     string           `json:"label,omitempty"`
	Where     map[string]Value `json:"where,omitempty" doc:"Selects the cells, or the method, with these values."`
	Panel     string           `json:"panel,omitempty" doc:"The title of the panel that contains this series."`
	Style     string           `json:"style,omitempty" enum:"line,points,line-points,steps,bars,vertical" doc:"line, points, line-points, steps, bars, or vertical for a line at the metric's value."`
	Dash      string           `json:"dash,omitempty" enum:"solid,dashed,dotted,dash-dotted" doc:"solid, dashed, dotted or dash-dotted."`
	Guide     bool             `json:"guide,omitempty" doc:"Draws a thin line, as for theory or a reference."`
	Error     string           `json:"error,omitempty" enum:"ci,se,sd,range,none" doc:"ci (95%, the default), se, sd, range (of all replicates) or none."`
	Replicate *float64         `json:"replicate,omitempty" doc:"Shows this replicate, counted from 0, instead of the mean."`
}
