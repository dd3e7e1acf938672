package inputparams

import (
	"errors"

	"github.com/eigenlab/eigenlab/harness"
	"github.com/eigenlab/eigenlab/internal/graphfile"
	"github.com/eigenlab/eigenlab/internal/textfile"
)

// ListGraphParams returns the parameters, for configs and for flags, that set the [graphfile.Options] of a graph. The caller
// declares the parameter for the graph's path.
func ListGraphParams() []harness.Param {
	newColumnParam := func(name, doc string) harness.Param {
		return harness.Param{Name: name, Type: harness.Text, Optional: true, Doc: doc}
	}
	return append([]harness.Param{
		newColumnParam("source", "the `column` of each link's first node: a name, or a number from 1"),
		newColumnParam("target", "the `column` of each link's second node"),
		newColumnParam("time", "the `column` of each link's time, or none"),
		newColumnParam("weight", "the `column` in which 0 marks a pair without a link, or none"),
		newChoiceParam("format", "the format of a file of rows",
			string(graphfile.EdgeList), string(graphfile.Matrix), string(graphfile.AdjacencyList)),
		newChoiceParam("dates", "the order of day and month in 01/02/2024",
			string(textfile.DayFirst), string(textfile.MonthFirst)),
		{Name: "events", Type: harness.File, Optional: true,
			Doc: "a `file` of rows (user, time, ...): each is a node, and two are linked when their users are"},
		newColumnParam("event_user", "the `column` of the events' users"),
		newColumnParam("event_time", "the `column` of the events' times, or none"),
		newChoiceParam("order", "the order of the nodes",
			string(graphfile.ByTime), string(graphfile.ByID), string(graphfile.ByAppearance), string(graphfile.ByWalk)),
		{Name: "order_file", Type: harness.File, Optional: true,
			Doc: "a `file` with the names of the nodes to retain, in order"},
		newChoiceParam("walk_step", "the rule that selects the walk's next node",
			string(graphfile.OldestSent), string(graphfile.OldestContact), string(graphfile.LongestSilent)),
		{Name: "walk_skips_loops", Type: harness.Boolean, Default: "false",
			Doc: "ignore self loops when the walk selects the first node of an excursion"},
		{Name: "walk_minimum", Type: harness.Integer, Default: harness.FormatNumber(graphfile.DefaultMinExcursionLength),
			Range: harness.AtLeast(1), Doc: "the minimum number of `nodes` in a retained excursion"},
	}, listLayoutParams()...)
}

// ParseGraphParams converts the values of the parameters of [ListGraphParams] to [graphfile.Options].
func ParseGraphParams(p harness.Params) graphfile.Options {
	return graphfile.Options{
		Layout:    parseLayoutParams(p),
		Format:    graphfile.Format(p.Text("format")),
		Source:    p.Text("source"),
		Target:    p.Text("target"),
		Time:      p.Text("time"),
		Weight:    p.Text("weight"),
		Events:    p.Text("events"),
		EventUser: p.Text("event_user"),
		EventTime: p.Text("event_time"),
		Order:     graphfile.Order(p.Text("order")),
		OrderFile: p.Text("order_file"),
		Walk: graphfile.Walk{
			Step:               graphfile.Step(p.Text("walk_step")),
			SkipsLoops:         p.Bool("walk_skips_loops"),
			MinExcursionLength: p.Int("walk_minimum"),
		},
	}
}

// CheckGraphOptions returns the result of [graphfile.Options.CheckConflicts] as a [harness.ParamError], or nil. It reads no file.
func CheckGraphOptions(o graphfile.Options) error {
	err := o.CheckConflicts()
	if conflict, ok := errors.AsType[*graphfile.ConflictError](err); ok {
		return harness.Invalid(conflict.Key, "%s", conflict.Reason)
	}
	return err
}
