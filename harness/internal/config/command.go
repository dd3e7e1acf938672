package config

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"

	"github.com/eigenlab/eigenlab/harness"
	"github.com/eigenlab/eigenlab/harness/internal/external"
	"github.com/eigenlab/eigenlab/harness/summary"
)

// readCommand reads the external method in valueNode into e.
func (l *loader) readCommand(e *methodEntry, valueNode *node) (err error) {
	keys := []string{"name", "run", "params", "depends", "timeout"}
	if err := valueNode.checkKeys("method command", keys); err != nil {
		return err
	}
	run := valueNode.getValue("run")
	hasArguments := run != nil && run.kind == list && len(run.items) > 0
	if e.name == "" || !hasArguments {
		return valueNode.errorf("a command method requires the key name, and the key run with a list of arguments: " +
			"{kind: command, name: mine, run: [python, mine.py]}")
	}
	e.method.Command = &summary.Command{}
	if e.method.Command.Timeout, err = valueNode.parseTimeout(); err != nil {
		return err
	}
	for _, argument := range run.items {
		text, err := argument.parseText("an argument in run")
		if err != nil {
			return err
		}
		e.arguments = append(e.arguments, text)
		e.method.Command.Run = append(e.method.Command.Run, stripArgumentDirectory(text))
	}
	e.arguments = l.restoreArguments(e.arguments)
	l.pathNodes = append(l.pathNodes, run.items...)
	if err := l.identifyProgram(e, run, valueNode.getValue("depends")); err != nil {
		return err
	}
	params := valueNode.getValue("params")
	if params == nil {
		params = valueNode.newNodeAtLocation(mapping, "")
	}
	var declared []harness.Param
	for _, key := range params.keys {
		declared = append(declared, harness.Param{Name: key.text, Type: jsonType})
	}
	e.combinations, err = l.expandParams("params", "", params, declared)
	return err
}

// identifyProgram sets e.programIdentity from the arguments in run, the files that they name, and the
// files listed in depends, which may be nil. It adds those files to the plan's inputs.
func (l *loader) identifyProgram(e *methodEntry, run, depends *node) error {
	e.programIdentity = slices.Clone(e.arguments)
	scripts, missing := external.FindScripts(l.sources.Directory, e.arguments)
	if missing >= 0 {
		return run.items[missing].errorf("run: file %s does not exist in %s", e.arguments[missing], l.sources.Directory)
	}
	if depends != nil {
		for _, item := range depends.listItems() {
			if _, err := item.parseText("depends"); err != nil {
				return err
			}
			path, err := l.resolvePath(item)
			if err == nil {
				_, err = os.Stat(path)
			}
			if err != nil {
				return item.errorf("depends: %w", err)
			}
			scripts = append(scripts, path)
			l.pathNodes = append(l.pathNodes, item)
		}
	}
	for _, script := range scripts {
		input, err := l.addInput("run", run, script, "")
		if err != nil {
			return err
		}
		e.programIdentity = append(e.programIdentity, filepath.Base(script), input.SHA256)
		e.method.Command.Scripts = append(e.method.Command.Scripts, input.Name)
	}
	return nil
}

// parseTimeout returns the seconds under the key timeout of the mapping n, or their default.
func (n *node) parseTimeout() (float64, error) {
	const minTimeout, maxTimeout = 0.001, 1e9
	valueNode := n.getValue("timeout")
	if valueNode == nil {
		return summary.DefaultTimeout.Seconds(), nil
	}
	seconds, err := valueNode.parseNumber("timeout")
	return seconds, cmp.Or(err, valueNode.checkNumber("timeout", seconds, harness.Number, harness.Between(minTimeout, maxTimeout)))
}
