package config

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/eigenlab/eigenlab/harness/summary"
	"github.com/eigenlab/eigenlab/internal/filehash"
)

const (
	// datasetPrefix marks a file parameter as the name of a data set instead of a path.
	datasetPrefix = "dataset:"
	// checksumSuffixLength is the number of hexadecimal digits that distinguish input files with the same base name.
	checksumSuffixLength = 6
)

// addDataFile adds the file named by the parameter key to the plan's inputs. The value is a path, or
// dataset:NAME for one of the papers' data sets.
func (l *loader) addDataFile(key string, valueNode *node) (summary.Input, error) {
	path, err := valueNode.parseText(key)
	if err != nil {
		return summary.Input{}, err
	}
	var note string
	if name, ok := strings.CutPrefix(path, datasetPrefix); ok && l.options.ResolveDataset != nil {
		path, note, err = l.options.ResolveDataset(name)
		if err != nil {
			return summary.Input{}, valueNode.errorf("%s: %w", key, err)
		}
		path, err = filepath.Abs(path)
	} else {
		path, err = l.resolvePath(valueNode)
	}
	if err != nil {
		return summary.Input{}, valueNode.errorf("%s: %w", key, err)
	}
	l.pathNodes = append(l.pathNodes, valueNode)
	return l.addInput(key, valueNode, path, note)
}

// resolvePath returns the absolute path for valueNode, expanding a leading "~/". A relative path is resolved against
// the config's directory or, if it comes from --set, against the working directory.
func (l *loader) resolvePath(valueNode *node) (string, error) {
	if rest, ok := strings.CutPrefix(valueNode.text, "~/"); ok {
		home, err := os.UserHomeDir()
		return filepath.Join(home, rest), err
	}
	if filepath.IsAbs(valueNode.text) || valueNode.file != l.root.file {
		return filepath.Abs(valueNode.text)
	}
	path := filepath.Join(l.sources.Directory, valueNode.text)
	if l.options.Stored == nil {
		return path, nil
	}
	candidates := slices.DeleteFunc(slices.Sorted(maps.Values(l.options.Stored.Sources.Files)), func(stored string) bool {
		return filepath.Base(stored) != filepath.Base(path)
	})
	switch {
	case len(candidates) > 1 && filepath.Base(path) == valueNode.text:
		return "", fmt.Errorf("the sweep has several files called %s; run its original config", valueNode.text)
	case len(candidates) != 1:
		return path, nil
	case filepath.Base(path) == valueNode.text:
		return candidates[0], nil
	}
	return path, nil
}

// restoreArguments returns the command of the stored sweep that is arguments with their directories, or else arguments.
func (l *loader) restoreArguments(arguments []string) []string {
	if l.options.Stored != nil {
		commands := l.options.Stored.Sources.Commands
		for _, key := range slices.Sorted(maps.Keys(commands)) {
			if slices.EqualFunc(commands[key], arguments, func(stored, text string) bool { return stripArgumentDirectory(stored) == text }) {
				return commands[key]
			}
		}
	}
	return arguments
}

// addInput returns the plan's input for the file at path, and adds it with its checksum if it is new. The input's name
// is the file's base name, followed by a prefix of the checksum if another input has that name. Errors are reported
// for key at location.
func (l *loader) addInput(key string, location *node, path, note string) (summary.Input, error) {
	for _, input := range l.plan.Inputs {
		if l.sources.Files[input.Name] == path {
			return input, nil
		}
	}
	if info, err := os.Stat(path); err != nil {
		return summary.Input{}, location.errorf("%s: cannot read %s: %w", key, path, errors.Unwrap(err))
	} else if !info.Mode().IsRegular() {
		return summary.Input{}, location.errorf("%s: %s is not a regular file", key, path)
	}
	sum, err := filehash.ComputeChecksum(path)
	if err != nil {
		return summary.Input{}, location.errorf("%s: %w", key, err)
	}
	input := summary.Input{Name: filepath.Base(path), SHA256: sum, Note: note}
	for slices.ContainsFunc(l.plan.Inputs, func(other summary.Input) bool { return other.Name == input.Name }) {
		input.Name += "~" + sum[:checksumSuffixLength]
	}
	l.plan.Inputs = append(l.plan.Inputs, input)
	l.sources.Files[input.Name] = path
	return input, nil
}

// stripArgumentDirectory applies stripDirectory to text or, if text has the form --flag=VALUE, to VALUE.
func stripArgumentDirectory(text string) string {
	flag, path, hasValue := strings.Cut(text, "=")
	if !hasValue || !strings.HasPrefix(flag, "-") {
		return stripDirectory(text)
	}
	return flag + "=" + stripDirectory(path)
}

// stripDirectory returns the base name of a path that is absolute or starts with "~" or "..", because its directory
// could identify the user or the machine. Other paths are returned unchanged.
func stripDirectory(path string) string {
	if filepath.IsAbs(path) || strings.HasPrefix(path, "~") || strings.HasPrefix(path, "..") {
		return filepath.Base(path)
	}
	return path
}
