package sweepdir

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/eigenlab/eigenlab/harness/internal/pathcode"
	"github.com/eigenlab/eigenlab/harness/internal/plan"
	"github.com/eigenlab/eigenlab/harness/store"
)

// maxAnchorDepth is the number of parents of a sweep's directory relative to which sources.json stores paths. A directory
// that is moved together with its scripts therefore still finds them.
const maxAnchorDepth = 3

// listAnchors returns the anchors of the paths in the sources.json of directory. The root of the file system is never
// one, because a path relative to it is as revealing as an absolute path.
func listAnchors(directory string) []pathcode.Anchor {
	var anchors []pathcode.Anchor
	ancestor, _ := filepath.Abs(directory) // fails only without a working directory
	for depth := 0; depth <= maxAnchorDepth && filepath.Dir(ancestor) != ancestor; depth++ {
		anchors = append(anchors, pathcode.Anchor{Name: fmt.Sprint("up", depth), Directory: ancestor})
		ancestor = filepath.Dir(ancestor)
	}
	return append(anchors, pathcode.ListMachineAnchors()...)
}

// argumentPattern splits an argument into an optional "--flag=" and a value.
var argumentPattern = regexp.MustCompile(`(?s)^(-[^=]*=)?(.*)$`)

// mapPaths returns a copy of sources with convert applied to every path and to the value of every argument.
func mapPaths(sources plan.Sources, convert func(string) string) plan.Sources {
	mapped := plan.Sources{
		Config: convert(sources.Config), Directory: convert(sources.Directory),
		Files: map[string]string{}, Commands: map[string][]string{},
	}
	for name, path := range sources.Files {
		mapped.Files[name] = convert(path)
	}
	for method, arguments := range sources.Commands {
		for _, argument := range arguments {
			parts := argumentPattern.FindStringSubmatch(argument)
			mapped.Commands[method] = append(mapped.Commands[method], parts[1]+convert(parts[2]))
		}
	}
	return mapped
}

// MapArgumentPath applies convert to the value of argument if that is an absolute path.
func MapArgumentPath(argument string, convert func(string) string) string {
	if parts := argumentPattern.FindStringSubmatch(argument); filepath.IsAbs(parts[2]) {
		return parts[1] + convert(parts[2])
	}
	return argument
}

// EncodeArchivedPath encodes the file called name for the sources.json of the sweep called sweepName. Both are slash-separated and relative to the
// root of an archive.
func EncodeArchivedPath(sweepName, name string) string {
	return fmt.Sprintf("{up0}%s%s", strings.Repeat("../", strings.Count(path.Join(sweepName, "file"), "/")), name)
}

// EncodeArchivedSources returns the sources.json of a sweep in an archive. The paths of sources are names in the archive, and its commands have
// been encoded.
func EncodeArchivedSources(sweepName string, sources plan.Sources) ([]byte, error) {
	encoded := mapPaths(sources, func(name string) string { return EncodeArchivedPath(sweepName, name) })
	encoded.Commands = sources.Commands
	text, err := json.MarshalIndent(encoded, "", "  ")
	return append(text, '\n'), err
}

// literalPrefix escapes an argument that starts with a brace, which would otherwise be decoded as a path.
const literalPrefix = "{}"

// encodeSources returns the content of the sources.json of directory, or nil if the plan has no files and no commands.
func encodeSources(directory string, sources plan.Sources) ([]byte, error) {
	if len(sources.Files)+len(sources.Commands) == 0 {
		return nil, nil
	}
	anchors := listAnchors(directory)
	text, err := json.MarshalIndent(mapPaths(sources, func(text string) string {
		switch {
		case filepath.IsAbs(text):
			return pathcode.EncodePath(text, anchors)
		case strings.HasPrefix(text, "{"):
			return literalPrefix + text
		}
		return text
	}), "", "  ")
	return append(text, '\n'), err
}

// ReadSources returns the paths of the plan's files at the time of the last run, or the zero value if directory has no
// record of them. A path that this machine cannot resolve becomes relative to the working directory.
func ReadSources(directory string) (plan.Sources, error) {
	var sources plan.Sources
	data, err := os.ReadFile(filepath.Join(directory, SourcesFile))
	if errors.Is(err, fs.ErrNotExist) {
		return sources, nil
	}
	if err == nil {
		err = json.Unmarshal(data, &sources)
	}
	if err != nil {
		return sources, &store.CorruptFileError{File: SourcesFile, Cause: fmt.Errorf("cannot be read: %w", err)}
	}
	if filepath.IsAbs(sources.Config) { // format 1 stores absolute paths
		return sources, nil
	}
	anchors := listAnchors(directory)
	sources = mapPaths(sources, func(text string) string {
		if literal, isLiteral := strings.CutPrefix(text, literalPrefix); isLiteral {
			return literal
		}
		path, _ := pathcode.DecodePath(text, anchors)
		return path
	})
	return rebaseSources(sources), nil
}

// rebaseSources replaces the config's directory by the working directory if the config is only there, as it is after a
// result directory was moved without its scripts. The plan's checksums still guard against other versions of the files.
func rebaseSources(sources plan.Sources) plan.Sources {
	workingDirectory, err := os.Getwd()
	_, recordedErr := os.Stat(sources.Config)
	_, localErr := os.Stat(filepath.Base(sources.Config))
	if err != nil || localErr != nil || recordedErr == nil && filepath.IsAbs(sources.Config) {
		return sources
	}
	rebased := mapPaths(sources, func(path string) string {
		if relativePath, err := filepath.Rel(sources.Directory, path); err == nil && filepath.IsAbs(path) && filepath.IsLocal(relativePath) {
			return filepath.Join(workingDirectory, relativePath)
		}
		return path
	})
	rebased.Directory = workingDirectory
	return rebased
}
