package run

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/eigenlab/eigenlab/examples"
	"github.com/eigenlab/eigenlab/harness"
	"github.com/eigenlab/eigenlab/harness/chart"
	"github.com/eigenlab/eigenlab/harness/claim"
	"github.com/eigenlab/eigenlab/harness/internal/config"
	"github.com/eigenlab/eigenlab/harness/internal/dataset"
	"github.com/eigenlab/eigenlab/harness/internal/manuscript"
	"github.com/eigenlab/eigenlab/harness/internal/pathcode"
	"github.com/eigenlab/eigenlab/harness/internal/plan"
	"github.com/eigenlab/eigenlab/harness/summary"
	"github.com/eigenlab/eigenlab/internal/atomicfile"
	"github.com/eigenlab/eigenlab/internal/inputerr"
)

// ConfigOptions specifies how a config is read.
type ConfigOptions struct {
	Full bool     // applies the config's `full` section
	Set  []string // KEY=VALUE assignments, which are applied after Full
	// DataDirectory contains the papers' data sets. The default is eigenlab/data in the user's cache directory.
	DataDirectory string
}

// resolveDataDirectory returns DataDirectory or its default, or "" if the user has no cache directory.
func (o ConfigOptions) resolveDataDirectory() string {
	if cache, err := os.UserCacheDir(); o.DataDirectory == "" && err == nil {
		return filepath.Join(cache, "eigenlab", "data")
	}
	return o.DataDirectory
}

// listFlags returns the flags of the command line that correspond to Full and Set, with paths reduced to their last element.
func (o ConfigOptions) listFlags() []string {
	var flags []string
	if o.Full {
		flags = append(flags, "--full")
	}
	for _, assignment := range o.Set {
		flags = append(flags, "--set", pathcode.RedactPaths(assignment))
	}
	return flags
}

// Sweep is a validated config that is ready to run. It must not be run by two calls concurrently.
type Sweep struct {
	Plan  *summary.Plan
	bound *plan.Sweep
}

// ComputeHash returns a hash that is equal for two sweeps exactly when their summaries must be equal.
func (s *Sweep) ComputeHash() string { return plan.ComputePlanHash(s.Plan) }

// ErrDatasetNotFound marks a config that refers to a data set whose files are not in the data directory.
var ErrDatasetNotFound = dataset.ErrNotFound

func newSweep(bound *plan.Sweep, err error) (*Sweep, error) {
	if err != nil {
		return nil, err
	}
	return &Sweep{Plan: bound.Plan, bound: bound}, nil
}

// LoadConfig reads the config file at path. If there is no such file, path may be the name of an embedded config.
// It may also be the result directory of a sweep, whose own config is then read.
func (e *Engine) LoadConfig(path string, options ConfigOptions) (*Sweep, error) {
	if IsSweepDirectory(path) {
		return e.loadStoredConfig(path, options)
	}
	if isPaperDirectory(path) {
		return nil, inputerr.NewAt(path, 0, 0, "is the directory of a paper; resume it with 'eigenlab paper --out', or name one of its studies")
	}
	if _, err := os.Stat(path); err != nil {
		for _, file := range e.listRunnableFiles() {
			if path == file.GetName() || path == file.Path {
				return e.parseStudy(file, options)
			}
		}
	}
	return newSweep(config.LoadSweep(path, e.newConfigOptions(options)))
}

// ParseConfig reads a config from memory. Relative paths in it start from the directory of file.Path.
func (e *Engine) ParseConfig(file File, options ConfigOptions) (*Sweep, error) {
	return newSweep(config.ParseSweep(file.Path, file.Data, e.newConfigOptions(options)))
}

// parseStudy reads a config of a paper. Its texts describe its own settings, so they are replaced if options changes those.
func (e *Engine) parseStudy(file File, options ConfigOptions) (*Sweep, error) {
	configOptions := e.newConfigOptions(options)
	configOptions.ReplacesDescriptions = true
	return newSweep(config.ParseSweep(file.Path, file.Data, configOptions))
}

func (e *Engine) newConfigOptions(options ConfigOptions) config.Options {
	findDataset := func(name string) (path, note string, err error) {
		if info, err := os.Stat(options.DataDirectory); options.DataDirectory != "" && (err != nil || !info.IsDir()) {
			return "", "", fmt.Errorf("--data %s is not a directory", options.DataDirectory)
		}
		return dataset.FindFile(e.listDatasets(), options.resolveDataDirectory(), name)
	}
	return config.Options{
		Experiments:     e.ListExperiments(),
		Version:         GetVersion(),
		Full:            options.Full,
		Set:             options.Set,
		MemoryLimit:     e.MemoryBytes,
		ResolveDataset:  findDataset,
		ValidateFigure:  chart.ValidateSpec,
		ValidateClaim:   claim.ValidateSpec,
		ValidateTable:   manuscript.ValidateTable,
		ValidateValue:   manuscript.ValidateValue,
		ValidateFormula: chart.ValidateFormula,
	}
}

func (e *Engine) listDatasets() []harness.Dataset {
	return e.collectFromPapers(func(p Paper) []harness.Dataset { return p.Datasets })
}

func (e *Engine) listStudyFiles() []File {
	return e.collectFromPapers(func(p Paper) []File { return p.Studies })
}

func (e *Engine) listRunnableFiles() []File {
	return slices.Concat(e.listStudyFiles(), e.collectFromPapers(func(p Paper) []File { return p.Benchmarks }))
}

// ConfigInfo describes an embedded config.
type ConfigInfo struct{ Name, Title string }

// ListConfigs returns the embedded configs that [Engine.LoadConfig] accepts by name.
func (e *Engine) ListConfigs() []ConfigInfo {
	var infos []ConfigInfo
	for _, file := range e.listRunnableFiles() {
		infos = append(infos, ConfigInfo{Name: file.GetName(), Title: config.ReadOutline(file.Data).Title})
	}
	return infos
}

// BuildSchema returns a JSON Schema of configs, as a value for package encoding/json.
func (e *Engine) BuildSchema() any { return config.BuildSchema(e.ListExperiments()) }

// WriteExamples writes the papers' example files and the example papers into directory, and returns their paths. It skips
// existing files.
func (e *Engine) WriteExamples(directory string) ([]string, error) {
	files := e.collectFromPapers(func(p Paper) []File { return p.Examples })
	for i := range files {
		files[i].Path = path.Base(files[i].Path)
	}
	paths, _ := fs.Glob(examples.Papers, "*/*") // the pattern is valid
	for _, name := range paths {
		data, _ := examples.Papers.ReadFile(name) // it is embedded
		files = append(files, File{Path: name, Data: data})
	}
	var written []string
	for _, file := range files {
		target := filepath.Join(directory, file.Path)
		if _, err := os.Lstat(target); !errors.Is(err, fs.ErrNotExist) {
			fmt.Fprintf(e.Log, "%s exists already, and is not replaced.\n", target)
			continue
		}
		if err := atomicfile.WriteFile(target, file.Data); err != nil {
			return written, err
		}
		written = append(written, target)
	}
	return written, nil
}
