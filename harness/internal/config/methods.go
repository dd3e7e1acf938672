package config

import (
	"cmp"
	"slices"
	"strings"

	"github.com/eigenlab/eigenlab/harness"
	"github.com/eigenlab/eigenlab/harness/internal/plan"
	"github.com/eigenlab/eigenlab/harness/summary"
)

const (
	commandKind = "command"
	maxMethods  = 1000
)

// methodEntry is one item of `methods`. It defines a family with one method for each combination of its parameters.
type methodEntry struct {
	location     *node
	name         string // value of the key name, or "" if it is absent
	defaultName  string // the kind, or the name of a function without its prefix
	method       summary.Method
	combinations []combination
	// programIdentity is hashed into the ID of an external method. It contains the arguments, and the base name and
	// checksum of each script.
	programIdentity []string
	arguments       []string // command line of an external method; nil for a built-in method
}

// readMethods reads `methods`. The default is the first method of a built-in experiment, and every method of a script's own.
func (l *loader) readMethods(valueNode *node) error {
	if valueNode == nil && l.study != nil {
		valueNode = l.root.getValue("experiment").newNodeAtLocation(mapping, "")
	} else if valueNode == nil {
		valueNode = l.root.newNodeAtLocation(scalar, l.experiment.Methods[0].Name)
	}
	if len(valueNode.listItems()) == 0 {
		return valueNode.errorf("methods is an empty list")
	}
	var entries []*methodEntry
	for _, item := range valueNode.listItems() {
		itemEntries, err := l.readMethodItem(item)
		if err != nil {
			return err
		}
		entries = append(entries, itemEntries...)
	}
	for _, e := range entries {
		needsQualifier := slices.ContainsFunc(entries, func(other *methodEntry) bool {
			return other != e && other.name == "" && other.defaultName == e.defaultName
		})
		if err := l.addMethodFamily(e, needsQualifier); err != nil {
			return err
		}
	}
	if count := len(l.plan.Methods) * len(l.plan.Cells); count > maxCells {
		return valueNode.errorf("the number of cells times the number of methods is %d; the limit is %d",
			count, maxCells)
	}
	return nil
}

func (l *loader) readMethodItem(item *node) ([]*methodEntry, error) {
	pathNode := item.getValue(scriptKey)
	switch {
	case l.study != nil && (pathNode != nil || item.getValue("run") != nil):
		return nil, item.errorf("the methods of a script's own experiment are its functions; define or import this one in %s", l.study.Name)
	case l.study != nil:
		return l.readFunctionEntries(l.study.scriptFile, item)
	case pathNode != nil:
		s, err := l.loadScript(pathNode)
		if err != nil {
			return nil, err
		}
		return l.readFunctionEntries(s, item)
	default:
		e, err := l.readMethodEntry(item)
		return []*methodEntry{e}, err
	}
}

// readMethodEntry reads a built-in method or a command.
func (l *loader) readMethodEntry(item *node) (*methodEntry, error) {
	var variants []harness.Variant
	for _, info := range l.experiment.Methods {
		variants = append(variants, info.Variant)
	}
	variant, rest, err := item.parseVariant("method", append(variants, harness.Variant{Name: commandKind}))
	if err != nil {
		return nil, err
	}
	e := &methodEntry{location: item, defaultName: variant.Name, method: summary.Method{Kind: variant.Name}}
	if name := rest.getValue("name"); name != nil {
		e.name, err = name.parseText("name")
		if err != nil {
			return nil, err
		}
	}
	if variant.Name == commandKind {
		return e, l.readCommand(e, rest)
	}
	index := slices.IndexFunc(variants, func(v harness.Variant) bool { return v.Name == variant.Name })
	info := l.experiment.Methods[index]
	e.method.Revision = info.Revision
	e.method.Oracle = info.Oracle
	e.method.Sensitive = info.Sensitive
	keys := append(listNames(variant.Params, func(p harness.Param) string { return p.Name }), "name")
	if err := rest.checkKeys("method "+variant.Name, keys); err != nil {
		return nil, err
	}
	e.combinations, err = l.expandParams("method "+variant.Name, "", rest.omitKeys("name"), variant.Params)
	return e, err
}

// addMethodFamily adds one method to the plan for each combination of e. A method's name includes its swept
// parameters. The argument needsQualifier is true if another entry has the same kind and no name; if e has no name
// either, its method and family names then also include the fixed parameters that differ from their defaults.
func (l *loader) addMethodFamily(e *methodEntry, needsQualifier bool) error {
	swept := map[string]bool{}
	first := e.combinations[0].buildParams()
	for _, p := range e.combinations {
		for _, b := range p {
			swept[b.Key] = swept[b.Key] || b.displayValue != first[b.Key]
		}
	}
	base := cmp.Or(e.name, e.defaultName)
	includeFixed := needsQualifier && e.name == ""
	for _, p := range e.combinations {
		method := e.method
		method.Params = p.buildParams()
		programIdentity := e.programIdentity
		if method.Command != nil {
			params, err := p.encodeParams(method.Command.Function != "")
			if err != nil {
				return e.location.errorf("params: %w", err)
			}
			method.Command = new(*method.Command)
			method.Command.Params = params
			if len(p) > 0 { // the settings do not distinguish 1 from 1.0 or "1"
				programIdentity = append(slices.Clone(programIdentity), string(params))
			}
		}
		plan.SetIDAndSeed(&method, p.listSettings(), programIdentity)
		isFamilyQualifier := func(b binding) bool { return includeFixed && !b.IsDefault && !swept[b.Key] }
		method.Family = formatQualifiedName(base, p, isFamilyQualifier)
		method.Name = formatQualifiedName(base, p, func(b binding) bool { return swept[b.Key] || isFamilyQualifier(b) })
		if slices.ContainsFunc(l.plan.Methods, func(other summary.Method) bool { return other.Name == method.Name }) {
			return e.location.errorf("two methods are called %q; remove one, or give it a name", method.Name)
		}
		if len(l.plan.Methods) == maxMethods {
			return e.location.errorf("the method count exceeds the limit of %d", maxMethods)
		}
		if e.arguments != nil {
			l.sources.Commands[method.ID] = e.arguments
		}
		l.plan.Methods = append(l.plan.Methods, method)
		l.methodCombinations = append(l.methodCombinations, append(combination{{location: e.location}}, p...))
	}
	return nil
}

// formatQualifiedName returns "name(key=value ...)" with the bindings of p that satisfy isIncluded, or name if there
// are none.
func formatQualifiedName(name string, p combination, isIncluded func(binding) bool) string {
	var parts []string
	for _, b := range p {
		if isIncluded(b) {
			parts = append(parts, b.Key+"="+string(b.displayValue))
		}
	}
	if parts == nil {
		return name
	}
	return name + "(" + strings.Join(parts, " ") + ")"
}
