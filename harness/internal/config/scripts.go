package config

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/eigenlab/eigenlab/harness"
	"github.com/eigenlab/eigenlab/harness/internal/external"
	"github.com/eigenlab/eigenlab/harness/internal/interpreter"
	"github.com/eigenlab/eigenlab/harness/internal/script"
	"github.com/eigenlab/eigenlab/harness/summary"
	"github.com/eigenlab/eigenlab/internal/inputerr"
)

const (
	scriptKey    = "script"
	rngParameter = "rng"
)

// The numbers of arguments that the functions of a script receive by position.
const (
	methodPositionalCount  = 1 // the observation
	metricsPositionalCount = 2 // the estimate and the truth
)

// scriptFile is a script that its interpreter has loaded.
type scriptFile struct {
	summary.Input
	driver    *script.Driver
	functions []script.Function
}

// newInterpreterReader returns the reader of the optional section that names the interpreter of language.
func (l *loader) newInterpreterReader(language interpreter.Language) func(*node) error {
	return func(valueNode *node) error {
		if valueNode == nil {
			return nil
		}
		name, err := valueNode.parseText(string(language))
		if err == nil && filepath.Base(name) != name {
			name, err = l.resolvePath(valueNode)
		}
		if err != nil {
			return err
		}
		if stored := l.options.Stored; stored != nil && valueNode.file == l.root.file {
			if command := stored.Sources.Commands[string(language)]; command != nil && filepath.Base(command[0]) == filepath.Base(name) {
				name = command[0]
			}
		}
		if _, err := interpreter.FindExecutable(language, name); err != nil {
			return valueNode.errorf("%s: %w", language, err)
		}
		l.sources.Commands[string(language)] = []string{name}
		l.pathNodes = append(l.pathNodes, valueNode)
		return nil
	}
}

// loadScript adds the script whose path is valueNode to the plan's inputs, and loads it.
func (l *loader) loadScript(valueNode *node) (*scriptFile, error) {
	input, err := l.addDataFile(scriptKey, valueNode)
	if err != nil || l.scripts[input.Name] != nil {
		return l.scripts[input.Name], err
	}
	path := l.sources.Files[input.Name]
	language := interpreter.DetectLanguage(path)
	if language == "" {
		return nil, valueNode.errorf("script: the name of %s must end in .py or .R; for other languages, use a method of the kind command", input.Name)
	}
	executable, err := l.sources.FindInterpreter(language)
	if err != nil {
		return nil, valueNode.errorf("script: %w", err)
	}
	s := &scriptFile{
		Input:  input,
		driver: &script.Driver{Program: &external.Program{Directory: l.sources.Directory}, Interpreter: executable, Path: path, Mode: script.Serve},
	}
	l.scripts[input.Name] = s
	s.functions, err = s.driver.ListFunctions(context.Background(), summary.DefaultTimeout)
	return s, err
}

func (l *loader) closeScripts() {
	for _, s := range l.scripts {
		s.driver.Program.Close()
	}
}

// findFunction returns the function called name. location is the part of the config that requires it.
func (s *scriptFile) findFunction(name string, location *node) (script.Function, error) {
	names := listNames(s.functions, func(f script.Function) string { return f.Name })
	if i := slices.Index(names, name); i >= 0 {
		return s.functions[i], s.driver.CheckPackages(s.functions[i])
	}
	for _, f := range s.functions {
		if findSimilarName(name, names) == f.Name {
			return f, s.errorf(f, "there is no function %s; did you misspell it as %s?", name, f.Name)
		}
	}
	return script.Function{}, location.errorf("%s does not define the function %s", s.Name, name)
}

// errorf returns an input error at the definition of f.
func (s *scriptFile) errorf(f script.Function, format string, args ...any) error {
	return inputerr.NewAt(s.driver.Path, f.Line, 0, format, args...)
}

// checkArguments returns an error unless f accepts positionalCount arguments, and its other required parameters are among
// supplied.
func (s *scriptFile) checkArguments(f script.Function, positionalCount int, supplied []string) error {
	if len(f.Parameters) < positionalCount && !f.IsVariadic {
		return s.errorf(f, "%s must accept %s", f.Name, [...]string{1: "the observation", 2: "the estimate and the truth"}[positionalCount])
	}
	supplied = append(slices.Clip(supplied), rngParameter)
	for _, p := range f.Parameters[min(positionalCount, len(f.Parameters)):] {
		switch {
		case !p.IsRequired || slices.Contains(supplied, p.Name):
		case p.Name == "truth" && strings.HasPrefix(f.Name, script.MethodPrefix):
			return s.errorf(f, "%s has the parameter truth, but a method never receives the truth", f.Name)
		default:
			return s.errorf(f, "the config gives no value for the parameter %q of %s%s", p.Name, f.Name, formatSuggestion(p.Name, supplied))
		}
	}
	return nil
}

// listParameterNames returns the names that a config can set for f, which has positionalCount positional parameters.
func listParameterNames(f script.Function, positionalCount int) []string {
	names := listNames(f.Parameters[min(positionalCount, len(f.Parameters)):], func(p script.Parameter) string { return p.Name })
	return slices.DeleteFunc(names, func(name string) bool { return name == rngParameter })
}

// listCommonKeys returns the first components of the keys that every cell has.
func (l *loader) listCommonKeys() []string {
	var names []string
	for _, key := range l.plan.ListKeyNames() {
		name, _, _ := strings.Cut(key, ".")
		isAbsent := func(cell summary.Cell) bool {
			return !cell.Params.Has(name) && len(cell.Params.GetVariantParams(name)) == 0
		}
		if !slices.Contains(names, name) && !slices.ContainsFunc(l.plan.Cells, isAbsent) {
			names = append(names, name)
		}
	}
	return names
}

// listPerturbationItems returns the values of the sweep's key perturbation that are scripts.
func listPerturbationItems(blocks []*node) []*node {
	var items []*node
	for _, block := range blocks {
		if values := block.getValue(harness.PerturbationKey); values != nil {
			items = append(items, values.listItems()...)
		}
	}
	return slices.DeleteFunc(items, func(item *node) bool { return item.getValue(scriptKey) == nil })
}

// checkPerturbation loads the scripts of item, which is a value of the key perturbation, and validates their parameters.
func (l *loader) checkPerturbation(item *node) error {
	params := item.omitKeys(scriptKey, "kind")
	supplied := slices.Concat(l.experiment.RequestKeys, l.listCommonKeys(), listNames(params.keys, func(key *node) string { return key.text }))
	for _, pathNode := range item.getValue(scriptKey).listItems() {
		s, err := l.loadScript(pathNode)
		if err != nil {
			return err
		}
		f, err := s.findFunction(script.PerturbFunction, pathNode)
		if err == nil && !f.IsVariadic {
			err = params.checkKeys("the perturbation "+s.Name, listParameterNames(f, 0))
		}
		if err != nil {
			return err
		}
		positionalCount := 1 // a first parameter with any other name receives all of the request's arrays
		if len(f.Parameters) == 0 || slices.Contains(supplied, f.Parameters[0].Name) || f.Parameters[0].Name == rngParameter {
			positionalCount = 0
		}
		if err := s.checkArguments(f, positionalCount, supplied); err != nil {
			return err
		}
	}
	return nil
}
