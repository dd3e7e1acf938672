// Package inputflags provides the flags with which a command reads a graph or a table.
package inputflags

import (
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/eigenlab/eigenlab/experiments/internal/inputparams"
	"github.com/eigenlab/eigenlab/harness"
	"github.com/eigenlab/eigenlab/internal/graphfile"
	"github.com/eigenlab/eigenlab/internal/inputerr"
	"github.com/eigenlab/eigenlab/internal/tablefile"
)

// Graph contains the flags of a command that reads a graph.
type Graph struct {
	values   harness.Params
	AnyOrder bool // the command's result does not depend on the order of the nodes
	// MaxNodesInMemory is the largest node count for which the command has enough memory, or 0 for no limit.
	MaxNodesInMemory int64
}

// AddGraphFlags adds the flags of the graph reader to cmd.
func AddGraphFlags(cmd *cobra.Command) *Graph {
	return &Graph{values: addParamFlags(cmd, inputparams.ListGraphParams())}
}

// ListPaths returns the paths of all files that reading the graph at path uses.
func (f *Graph) ListPaths(path string) []string {
	options := inputparams.ParseGraphParams(f.values)
	return []string{path, options.Events, options.OrderFile}
}

// ReadGraph reads the graph at path, and describes on standard error how it was interpreted.
func (f *Graph) ReadGraph(cmd *cobra.Command, path string) (*graphfile.Network, error) {
	options := inputparams.ParseGraphParams(f.values)
	options.AnyOrder = f.AnyOrder
	options.MaxNodesInMemory = f.MaxNodesInMemory
	options.Threads = runtime.GOMAXPROCS(0)
	if paramErr, ok := errors.AsType[*harness.ParamError](inputparams.CheckGraphOptions(options)); ok {
		return nil, inputerr.Newf("--%s: %w", formatFlagName(paramErr.Key), paramErr.Cause)
	}
	network, err := graphfile.ReadGraph(path, options)
	if err != nil {
		return nil, err
	}
	PrintNotes(cmd, network.InputNotes)
	return network, nil
}

// Table contains the flags of a command that reads a table.
type Table struct{ values harness.Params }

// AddTableFlags adds the flags of the table reader to cmd.
func AddTableFlags(cmd *cobra.Command) *Table {
	return &Table{values: addParamFlags(cmd, inputparams.ListTableParams())}
}

// ReadTable reads the table at path, and describes on standard error how it was interpreted.
func (f *Table) ReadTable(cmd *cobra.Command, path string) (*tablefile.Table, error) {
	options := inputparams.ParseTableParams(f.values)
	options.Threads = runtime.GOMAXPROCS(0)
	table, err := tablefile.ReadTable(path, options)
	if err != nil {
		return nil, err
	}
	PrintNotes(cmd, table.InputNotes)
	return table, nil
}

// PrintNotes prints one note on each line of standard error.
func PrintNotes(cmd *cobra.Command, notes []string) {
	fmt.Fprintln(cmd.ErrOrStderr(), strings.Join(notes, "\n"))
}

func formatFlagName(key string) string { return strings.ReplaceAll(key, "_", "-") }

// addParamFlags adds a flag for each parameter, so that a config and a command accept the same options. Parsing the
// flags fills the returned map. An optional Boolean has three states, so it also gets a --no- flag.
func addParamFlags(cmd *cobra.Command, params []harness.Param) harness.Params {
	values := harness.Params{}
	for _, param := range params {
		if param.Default != "" {
			values[param.Name] = param.Default
		}
		name := formatFlagName(param.Name)
		value := &paramFlag{Param: param, values: values}
		flag := cmd.Flags().VarPF(value, name, "", param.Doc)
		switch param.Type {
		case harness.Choice:
			flag.Usage += ": " + strings.Join(value.listVariantNames(), ", ")
			cobra.CheckErr(cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(value.listVariantNames(), cobra.ShellCompDirectiveNoFileComp)))
		case harness.Boolean:
			flag.NoOptDefVal = "true"
			flag.DefValue = ""
			if param.Optional {
				opposite := &paramFlag{Param: param, values: values, negated: true}
				cmd.Flags().VarPF(opposite, "no-"+name, "", "the opposite of --"+name).NoOptDefVal = "true"
				cmd.MarkFlagsMutuallyExclusive(name, "no-"+name)
			}
		}
	}
	return values
}

// paramFlag is a flag that sets one parameter.
type paramFlag struct {
	harness.Param
	values  harness.Params
	negated bool
}

func (f *paramFlag) listVariantNames() []string {
	var names []string
	for _, variant := range f.Variants {
		names = append(names, variant.Name)
	}
	return names
}

func (f *paramFlag) String() string { return f.values.Text(f.Name) }

func (f *paramFlag) Type() string {
	if f.Param.Type == harness.Boolean {
		return "bool"
	}
	return "string"
}

func (f *paramFlag) Set(text string) error {
	switch f.Param.Type {
	case harness.Boolean:
		isTrue, err := strconv.ParseBool(text)
		if err != nil {
			return errors.New("must be true or false")
		}
		text = strconv.FormatBool(isTrue != f.negated)
	case harness.Choice:
		text = strings.ToLower(text)
		if !slices.Contains(f.listVariantNames(), text) {
			return fmt.Errorf("must be one of %s", strings.Join(f.listVariantNames(), ", "))
		}
	case harness.Integer:
		if n, err := strconv.Atoi(text); err != nil || !f.Range.ContainsValue(float64(n)) {
			return fmt.Errorf("must be an integer, %v", f.Range)
		}
	}
	if text == "" {
		return errors.New("must not be empty")
	}
	f.values[f.Name] = harness.Value(text)
	return nil
}
