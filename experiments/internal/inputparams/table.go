package inputparams

import (
	"github.com/eigenlab/eigenlab/harness"
	"github.com/eigenlab/eigenlab/internal/tablefile"
)

// ListTableParams returns the parameters, for configs and for flags, that set the [tablefile.Options] of a table. The caller
// declares the parameter for the table's path.
func ListTableParams() []harness.Param {
	return append([]harness.Param{
		{Name: "columns", Type: harness.Text, Optional: true,
			Doc: "the `columns` to use, by number from 1, range or name, such as 1-11,13 " +
				"(default: all numeric columns except ids)"},
		{Name: "drop_missing", Type: harness.Boolean, Default: "false", Doc: "drop the rows that have a missing value"},
		{Name: "transpose", Type: harness.Boolean, Optional: true, Doc: "the file has one observation in each column"},
	}, listLayoutParams()...)
}

// ParseTableParams converts the values of the parameters of [ListTableParams] to [tablefile.Options].
func ParseTableParams(p harness.Params) tablefile.Options {
	return tablefile.Options{Layout: parseLayoutParams(p), Columns: p.Text("columns"), DropMissing: p.Bool("drop_missing"), Transpose: p.Bool("transpose")}
}
