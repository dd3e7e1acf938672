// Package inputparams declares the options of the file readers as parameters, which configs and flags share.
package inputparams

import (
	"github.com/eigenlab/eigenlab/harness"
	"github.com/eigenlab/eigenlab/internal/textfile"
)

// newChoiceParam returns an optional parameter whose value is one of choices.
func newChoiceParam(name, doc string, choices ...string) harness.Param {
	param := harness.Param{Name: name, Doc: doc, Type: harness.Choice, Optional: true}
	for _, choice := range choices {
		param.Variants = append(param.Variants, harness.Variant{Name: choice})
	}
	return param
}

// listLayoutParams returns the parameters, for configs and for flags, that set the [textfile.Layout] of any text file. It omits
// "dates", which applies only to graphs.
func listLayoutParams() []harness.Param {
	return []harness.Param{
		{Name: "header", Type: harness.Boolean, Optional: true, Doc: "the first row contains the column names"},
		newChoiceParam("separator", "the field separator", "comma", "semicolon", "tab", "space", "bar"),
		newChoiceParam("decimal", "the decimal separator", "point", "comma"),
		{Name: "no_comments", Type: harness.Boolean, Default: "false", Doc: "read lines that start with # or % as rows"},
		{Name: "skip", Type: harness.Integer, Optional: true, Range: harness.AtLeast(0), Doc: "the number of `lines` to skip at the start"},
		{Name: "sheet", Type: harness.Text, Optional: true, Doc: "the `name` of a workbook's worksheet"},
		{Name: "missing", Type: harness.Text, Optional: true, Doc: "the `codes` of a missing value, such as -999,NA, or none"},
	}
}

// parseLayoutParams converts the values of the parameters of [listLayoutParams], and of "dates", to a [textfile.Layout].
func parseLayoutParams(p harness.Params) textfile.Layout {
	return textfile.Layout{
		Header:           map[string]textfile.HeaderMode{"true": textfile.HeaderPresent, "false": textfile.HeaderAbsent}[p.Text("header")],
		Separator:        p.Text("separator"),
		Decimal:          map[string]textfile.DecimalSeparator{"point": textfile.DecimalPoint, "comma": textfile.DecimalComma}[p.Text("decimal")],
		DateOrder:        textfile.DateOrder(p.Text("dates")),
		SkippedLineCount: p.Int("skip"),
		Sheet:            p.Text("sheet"),
		Missing:          p.Text("missing"),
		NoComments:       p.Bool("no_comments"),
	}
}
