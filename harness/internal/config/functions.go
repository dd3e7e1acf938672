package config

import (
	"cmp"
	"slices"
	"strings"

	"github.com/eigenlab/eigenlab/harness/internal/script"
	"github.com/eigenlab/eigenlab/harness/summary"
)

// listMethodFunctions returns the functions of the script that are methods.
func (s *scriptFile) listMethodFunctions() []script.Function {
	return slices.DeleteFunc(slices.Clone(s.functions), func(f script.Function) bool { return !strings.HasPrefix(f.Name, script.MethodPrefix) })
}

// readFunctionEntries reads an item of `methods` that calls functions of s. It is NAME or a mapping, whose key kind, or else
// name, selects the function. Without either, it selects every method that the script defines itself.
func (l *loader) readFunctionEntries(s *scriptFile, item *node) ([]*methodEntry, error) {
	selector := item
	if item.kind == mapping {
		selector = cmp.Or(item.getValue("kind"), item.getValue("name"))
	}
	functions := s.listMethodFunctions()
	if len(functions) == 0 {
		return nil, item.errorf("%s defines no method; the name of such a function starts with %s", s.Name, script.MethodPrefix)
	}
	if selector == nil {
		functions = slices.DeleteFunc(functions, func(f script.Function) bool { return f.IsInstalled })
	} else {
		name, err := selector.parseText("method")
		if err != nil {
			return nil, err
		}
		names := listNames(functions, func(f script.Function) string { return strings.TrimPrefix(f.Name, script.MethodPrefix) })
		i := slices.Index(names, name)
		if i < 0 {
			i = slices.IndexFunc(names, func(other string) bool { return strings.EqualFold(other, name) })
		}
		if i < 0 {
			return nil, selector.errorf("%s has no function %s%s for the method %q%s", s.Name, script.MethodPrefix, name, name, formatSuggestion(name, names))
		}
		functions = functions[i : i+1]
	}
	entries := make([]*methodEntry, len(functions))
	for i, f := range functions {
		var err error
		if entries[i], err = l.readFunctionEntry(s, f, item); err != nil {
			return nil, err
		}
	}
	return entries, nil
}

// readFunctionEntry returns the entry that calls f with the parameters of item.
func (l *loader) readFunctionEntry(s *scriptFile, f script.Function, item *node) (e *methodEntry, err error) {
	e = &methodEntry{
		location: item, defaultName: strings.TrimPrefix(f.Name, script.MethodPrefix), programIdentity: []string{s.SHA256},
		method: summary.Method{Kind: scriptKey, Command: &summary.Command{Function: f.Name, Scripts: []string{s.Name}}},
	}
	if item.getValue("kind") != nil && item.getValue("name") != nil {
		if e.name, err = item.getValue("name").parseText("name"); err != nil {
			return nil, err
		}
	}
	params := item.omitKeys("kind", "name", scriptKey)
	positionalCount := 0
	supplied := slices.Concat(l.experiment.RequestKeys, l.listCommonKeys())
	if l.study != nil {
		e.method.Kind = e.defaultName
		e.method.Command.Timeout = l.study.timeout
		positionalCount = methodPositionalCount
	} else if e.method.Command.Timeout, err = params.parseTimeout(); err != nil {
		return nil, err
	} else {
		params = params.omitKeys("timeout")
	}
	if nested := params.getValue("params"); nested != nil && len(params.keys) == 1 && !f.HasParameter("params", positionalCount) {
		params = nested // the form of a command's parameters
	}
	names := slices.DeleteFunc(listParameterNames(f, positionalCount), func(name string) bool { return slices.Contains(l.experiment.RequestKeys, name) })
	declared, unknown := listArgumentParams(params, names)
	if unknown != nil && !f.IsVariadic {
		return nil, unknown.errorf("%q is not a parameter of %s (%s:%d)%s", unknown.text, f.Name, s.Name, f.Line, formatSuggestion(unknown.text, names))
	}
	for i, param := range declared {
		if l.study != nil && slices.Contains(l.plan.ListKeyNames(), param.Name) {
			return nil, params.keys[i].errorf("%s is also a key of the sweep; set it in only one of the two, or rename it", param.Name)
		}
		supplied = append(supplied, param.Name)
	}
	err = cmp.Or(s.driver.CheckPackages(f), s.checkArguments(f, positionalCount, supplied))
	if err == nil && l.study != nil {
		err = s.checkArguments(l.study.scorer, metricsPositionalCount, supplied)
	}
	if err != nil {
		return nil, err
	}
	e.combinations, err = l.expandParams("method "+e.defaultName, "", params, declared)
	return e, err
}
