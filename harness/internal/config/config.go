// Package config parses YAML configs into sweeps. Parsing is strict: input that is invalid or ambiguous is rejected
// before any computation, with an error that states its file, line and cause.
package config

import (
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"strconv"
	"strings"

	"github.com/eigenlab/eigenlab/harness"
	"github.com/eigenlab/eigenlab/harness/internal/interpreter"
	"github.com/eigenlab/eigenlab/harness/internal/plan"
	"github.com/eigenlab/eigenlab/harness/summary"
	"github.com/eigenlab/eigenlab/internal/inputerr"
	"github.com/eigenlab/eigenlab/internal/textfile"
)

// Options controls how a config is parsed.
type Options struct {
	Experiments []harness.Experiment // experiments that the config may name
	Version     string               // version of the program, recorded in the plan
	Full        bool                 // if true, the config's `full` section is applied
	Set         []string             // KEY=VALUE overrides, applied after the `full` section
	// ReplacesDescriptions replaces the config's title, description and captions if Set changes its cells or methods.
	ReplacesDescriptions bool
	MemoryLimit          float64 // in bytes; a sweep that requires more is rejected; 0 means no limit
	// Stored is set for a config that a result directory contains.
	Stored *StoredSweep
	// ResolveDataset returns the path of the file that `dataset:NAME` refers to, and a note for the sweep's figures.
	ResolveDataset func(name string) (path, note string, err error)
	// ValidateFigure validates each entry of `figures` against the plan. If its error is a [harness.ParamError], the
	// error is reported at the location of that key. A nil function skips the validation.
	ValidateFigure func(harness.FigureSpec, *summary.Plan) error
	// ValidateClaim is like ValidateFigure, for each entry of `claims`.
	ValidateClaim func(harness.ClaimSpec, *summary.Plan) error
	// ValidateTable and ValidateValue are the same for `tables` and `values`.
	ValidateTable func(harness.TableSpec, *summary.Plan) error
	ValidateValue func(harness.ValueSpec, *summary.Plan) error
	// ValidateFormula is like ValidateFigure, for the formula of a metric.
	ValidateFormula func(field, source string, p *summary.Plan) error
}

// StoredSweep describes the run that wrote a config. That config has only the base names of files outside its original directory.
type StoredSweep struct {
	Name    string
	Sources plan.Sources
}

func listTopLevelKeys() []string {
	return []string{
		"experiment", "title", "description", "seed", "replicates", "metrics", "sweep", "methods", "figures", "claims",
		"tables", "values", "labels", "statistics", string(interpreter.Python), string(interpreter.R), "full",
	}
}

// LoadSweep reads and parses the config file at path. Relative paths in the config are resolved against the file's
// directory.
func LoadSweep(path string, options Options) (*plan.Sweep, error) {
	data, err := ReadFile(path)
	if err != nil {
		return nil, err
	}
	return ParseSweep(path, data, options)
}

// ReadFile returns the content of a config file. It reads only enough of a large file to reject it.
func ReadFile(path string) (data []byte, err error) {
	file, err := os.Open(path)
	if err == nil {
		defer file.Close()
		data, err = io.ReadAll(io.LimitReader(file, maxBytes+1))
	}
	if err != nil {
		return nil, inputerr.NewAt(path, 0, 0, "cannot be read: %w", errors.Unwrap(err))
	}
	return data, nil
}

// parseDocument returns the mapping that data contains. expectedKeys describes it in an error.
func parseDocument(path string, data []byte, expectedKeys string) (*node, error) {
	if len(data) > maxBytes {
		return nil, inputerr.NewAt(path, 0, 0, "exceeds the size limit of %d MiB for a config", maxBytes>>20)
	}
	text, err := textfile.DecodeUTF8(path, data)
	if err != nil {
		return nil, err
	}
	root, err := parseTree(path, string(text))
	if err == nil && (root == nil || root.kind != mapping) {
		err = inputerr.NewAt(path, 1, 0, "a config must be a mapping with %s; `eigenlab init` writes examples", expectedKeys)
	}
	return root, err
}

// ParseSweep is like [LoadSweep], but takes the content of the file as data. The path determines the sweep's name, the
// base directory of relative paths, and the file name in errors.
func ParseSweep(path string, data []byte, options Options) (*plan.Sweep, error) {
	root, err := parseDocument(path, data, "the keys `experiment` and `sweep`")
	if err != nil {
		return nil, err
	}
	if err := root.checkKeys("the config", listTopLevelKeys()); err != nil {
		return nil, err
	}
	absolute, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	name := strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
	l := &loader{
		options: options,
		root:    root,
		plan:    &summary.Plan{Name: name, Version: options.Version, EncodedValues: map[string]map[harness.Value]json.RawMessage{}},
		scripts: map[string]*scriptFile{},
		sources: plan.Sources{
			Config: absolute, Directory: filepath.Dir(absolute), Files: map[string]string{}, Commands: map[string][]string{},
		},
	}
	if stored := options.Stored; stored != nil {
		l.plan.Name = stored.Name
		l.sources.Config = stored.Sources.Config
		l.sources.Directory = cmp.Or(stored.Sources.Directory, l.sources.Directory)
	}
	defer l.closeScripts()
	return l.buildSweep()
}

// loader contains the state of parsing one config.
type loader struct {
	options          Options
	root             *node
	experiment       harness.Experiment
	study            *scriptStudy           // nil for a built-in experiment
	scripts          map[string]*scriptFile // by the name of the input
	plan             *summary.Plan
	sources          plan.Sources
	cellCombinations []combination // one for each element of plan.Cells
	// methodCombinations has one element for each element of plan.Methods. Its first binding has an empty key, and the
	// location of the method's entry.
	methodCombinations []combination
	isDesignOverridden bool    // an assignment of Options.Set applies to the sweep or the methods
	pathNodes          []*node // values whose directory is removed from the config stored in the plan
}

// buildSweep applies the overrides to l.root, reads its sections into l.plan, and binds the plan to the experiment.
func (l *loader) buildSweep() (*plan.Sweep, error) {
	if err := l.applyFullSection(); err != nil {
		return nil, err
	}
	for _, assignment := range l.options.Set {
		if err := l.applyAssignment(assignment); err != nil {
			return nil, err
		}
	}
	// The order matters: each section may refer to the preceding ones.
	for _, section := range []struct {
		key  string
		read func(*node) error
	}{
		{string(interpreter.Python), l.newInterpreterReader(interpreter.Python)},
		{string(interpreter.R), l.newInterpreterReader(interpreter.R)},
		{"experiment", l.readExperiment},
		{"seed", l.readSeed},
		{"sweep", l.readSweep},
		{"title", l.newSectionReader("title", &l.plan.Title)},
		{"description", l.newSectionReader("description", &l.plan.Description)},
		{"methods", l.readMethods},
		{"metrics", l.readMetrics},
		{"statistics", l.readStatistics},
		{"replicates", l.readReplicates},
		{"labels", l.readLabels},
		{"figures", l.readFigures},
		{"tables", l.readTables},
		{"values", l.readValues},
		{"claims", l.readClaims},
	} {
		if err := section.read(l.root.getValue(section.key)); err != nil {
			return nil, err
		}
	}
	sweep, err := plan.BindExperiment(l.plan, l.sources, l.experiment)
	if err != nil {
		return nil, l.addErrorLocation(err)
	}
	for _, path := range l.pathNodes {
		path.text = stripArgumentDirectory(path.text)
	}
	l.plan.Config = formatYAML(l.root)
	return sweep, l.checkMemory(sweep)
}

// newSectionReader returns a function that decodes the optional section called name into the pointer target. That
// function does nothing for a nil node.
func (*loader) newSectionReader(name string, target any) func(*node) error {
	return func(valueNode *node) error {
		if valueNode == nil {
			return nil
		}
		return valueNode.decodeValue(name, reflect.ValueOf(target).Elem())
	}
}

func (l *loader) readExperiment(valueNode *node) error {
	names := listNames(l.options.Experiments, func(e harness.Experiment) string { return e.Name })
	if valueNode == nil {
		return l.root.errorf("the config requires the key \"experiment\", with one of the values %s or {script: FILE}",
			strings.Join(names, ", "))
	}
	if valueNode.kind == mapping {
		if err := l.readScriptExperiment(valueNode); err != nil {
			return err
		}
	} else {
		i, err := valueNode.parseChoice("experiment", names)
		if err != nil && interpreter.DetectLanguage(valueNode.text) != "" {
			return valueNode.errorf("to run a script, write experiment: {script: %s}", valueNode.text)
		} else if err != nil {
			return err
		}
		l.experiment = l.options.Experiments[i]
	}
	l.plan.Experiment, l.plan.Revision = l.experiment.Name, l.experiment.Revision
	return nil
}

func (l *loader) readSeed(valueNode *node) error {
	l.plan.Seed = defaultSeed
	if valueNode == nil {
		return nil
	}
	if _, err := valueNode.parseNumber("seed"); err != nil {
		return err
	}
	// Unlike parseInteger, ParseUint is exact above 2^53.
	if seed, err := strconv.ParseUint(valueNode.text, 10, 64); err == nil {
		l.plan.Seed = seed
		return nil
	}
	seed, err := valueNode.parseInteger("seed", harness.AtLeast(0))
	l.plan.Seed = uint64(seed)
	return err
}

// addErrorLocation wraps a [plan.CellError] with the location of the config value that caused it. Other errors, and
// errors that already name a file, are returned unchanged.
func (l *loader) addErrorLocation(err error) error {
	cellErr, isCellError := errors.AsType[*plan.CellError](err)
	if !isCellError {
		return err
	}
	if inputErr, ok := errors.AsType[*inputerr.Error](err); ok && inputErr.File != "" {
		return err
	}
	var key, prefix string
	if paramErr, ok := errors.AsType[*harness.ParamError](err); ok {
		key = paramErr.Key
	}
	location := l.cellCombinations[cellErr.Cell].findLocation(key)
	if methodErr, ok := errors.AsType[*harness.MethodError](err); ok {
		prefix = "method " + l.plan.Methods[methodErr.Method].Name + ": "
		// The order of preference is the method's parameter, the cell's parameter, and the method's entry.
		method := l.methodCombinations[methodErr.Method]
		location = cmp.Or(method.findLocation(key), location, method.findLocation(""))
	}
	if location == nil {
		location = l.root.getValue("sweep")
	}
	if len(l.plan.Cells) > 1 {
		return location.errorf("%s%w (in the cell %s)", prefix, err, l.plan.DescribeCell(cellErr.Cell))
	}
	return location.errorf("%s%w", prefix, err)
}
