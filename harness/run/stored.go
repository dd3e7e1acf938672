package run

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/eigenlab/eigenlab/harness/internal/config"
	"github.com/eigenlab/eigenlab/harness/internal/plan"
	"github.com/eigenlab/eigenlab/harness/internal/sweepdir"
	"github.com/eigenlab/eigenlab/harness/summary"
	"github.com/eigenlab/eigenlab/internal/inputerr"
)

// IsSweepDirectory reports whether path is the result directory of a sweep, whose own config [Engine.LoadConfig] reads.
func IsSweepDirectory(path string) bool {
	_, err := os.Stat(filepath.Join(path, sweepdir.PlanFile))
	return err == nil
}

// loadStoredConfig reads the config of a sweep's directory, with the scripts and data that it was run with.
func (e *Engine) loadStoredConfig(directory string, options ConfigOptions) (*Sweep, error) {
	p, err := readPlan(directory)
	if err != nil {
		return nil, err
	}
	sources, err := sweepdir.ReadSources(directory)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", directory, err)
	}
	path := filepath.Join(directory, sweepdir.ResolvedConfigFile)
	if _, err := os.Stat(path); err != nil {
		path = filepath.Join(directory, sweepdir.ConfigFile)
	}
	configOptions := e.newConfigOptions(options)
	configOptions.Stored = &config.StoredSweep{Name: p.Name, Sources: sources}
	return newSweep(config.LoadSweep(path, configOptions))
}

// readJoinedPlan returns a plan with the cells, methods, metrics and replicates of the sweeps in directories, and the paths of its files.
func (e *Engine) readJoinedPlan(directories []string) (*summary.Plan, plan.Sources, error) {
	joinedSources := plan.Sources{Files: map[string]string{}, Commands: map[string][]string{}}
	if len(directories) == 0 {
		return nil, joinedSources, inputerr.Newf("a merge requires at least one directory")
	}
	plans, sources := make([]*summary.Plan, len(directories)), make([]plan.Sources, len(directories))
	for i, directory := range directories {
		var err, sourcesErr error
		plans[i], err = readPlan(directory)
		sources[i], sourcesErr = sweepdir.ReadSources(directory)
		if err := cmp.Or(err, sourcesErr); err != nil {
			return nil, joinedSources, err
		}
		if first, p := plans[0], plans[i]; p.Seed != first.Seed || p.Experiment != first.Experiment || p.Revision != first.Revision {
			return nil, joinedSources, inputerr.NewAt(directory, 0, 0, "conflicts with %s: its seed, experiment or revision differs, so it is not part of the same sweep", directories[0])
		}
	}
	for i, p := range plans {
		if !slices.ContainsFunc(plans, func(other *summary.Plan) bool {
			return findMissingPart(p, other) != "" || other.Replicates.Max > p.Replicates.Max
		}) {
			return p, sources[i], nil
		}
	}
	for _, s := range slices.Backward(sources) {
		joinedSources.Config, joinedSources.Directory = cmp.Or(s.Config, joinedSources.Config), cmp.Or(s.Directory, joinedSources.Directory)
		maps.Copy(joinedSources.Files, s.Files)
		maps.Copy(joinedSources.Commands, s.Commands)
	}
	text, err := config.JoinConfigs(plans)
	if err != nil {
		return nil, joinedSources, err
	}
	options := e.newConfigOptions(ConfigOptions{})
	options.Stored = &config.StoredSweep{Name: plans[0].Name, Sources: joinedSources}
	sweep, err := config.ParseSweep("the joined config", []byte(text), options)
	if err != nil {
		return nil, joinedSources, inputerr.Newf("the directories conflict: %w", err)
	}
	for i, p := range plans {
		if part := findMissingPart(sweep.Plan, p); part != "" {
			return nil, joinedSources, inputerr.NewAt(directories[i], 0, 0, "conflicts with the other directories: %s was computed with other scripts, data or "+
				"settings than its config now gives", part)
		}
	}
	return sweep.Plan, sweep.Sources, nil
}

// findMissingPart names a cell, a method or a metric of inner that outer does not compute in the same way, or returns "".
func findMissingPart(outer, inner *summary.Plan) string {
	isPresent := map[string]bool{}
	for _, cell := range outer.Cells {
		isPresent[cell.ID] = true
	}
	for i, cell := range inner.Cells {
		if !isPresent[cell.ID] {
			return "the cell " + inner.DescribeCell(i)
		}
	}
	for _, method := range inner.Methods {
		if !slices.ContainsFunc(outer.Methods, func(m summary.Method) bool { return m.ID == method.ID }) {
			return "the method " + method.Name
		}
	}
	for _, metric := range inner.Metrics {
		if m := outer.FindMetric(metric.Name); m.FormatStoredName() != metric.FormatStoredName() || m.Formula != metric.Formula {
			return "the metric " + metric.Name
		}
	}
	return ""
}
