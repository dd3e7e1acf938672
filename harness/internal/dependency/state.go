// Package dependency records the files that external methods read, and decides whether their stored replicates can be
// reused. A method's project is the directory of its config, with everything below it.
package dependency

import (
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/eigenlab/eigenlab/harness/internal/interpreter"
	"github.com/eigenlab/eigenlab/harness/internal/pathcode"
	"github.com/eigenlab/eigenlab/harness/internal/plan"
	"github.com/eigenlab/eigenlab/harness/store"
	"github.com/eigenlab/eigenlab/internal/filehash"
	"github.com/eigenlab/eigenlab/internal/outdir"
)

// These states of a store.Dependency are not checksums.
const (
	absentState    = "absent"
	directoryState = "directory"
	outputState    = "output" // the method wrote the file, so its other states do not matter
)

// These prefixes of a store.Dependency's path mark something other than the content of a file.
const (
	listingPrefix  = "listing:"  // the names in a directory
	variablePrefix = "$"         // an environment variable
	programPrefix  = "program:"  // the location of an executable in PATH
	responsePrefix = "response:" // a response file outside the scratch directory; the state identifies its writer
)

const (
	projectAnchor = "project"
	parentAnchor  = "parent"
)

// searchPathVariables select the libraries that an interpreter loads.
var searchPathVariables = []string{"PYTHONPATH", "PYTHONHOME", "R_LIBS", "R_LIBS_USER", "JULIA_PROJECT", "JULIA_LOAD_PATH", "NODE_PATH"}

// listAnchors returns the anchors of a project's paths. They allow a project to move together with its sibling directories.
func listAnchors(project string) []pathcode.Anchor {
	anchors := []pathcode.Anchor{{Name: projectAnchor, Directory: project}}
	machineAnchors := pathcode.ListMachineAnchors()
	parent := filepath.Dir(project)
	containsMachineAnchor := slices.ContainsFunc(machineAnchors, func(a pathcode.Anchor) bool { return isInside(parent, a.Directory) })
	if !containsMachineAnchor && parent != os.TempDir() {
		anchors = append(anchors, pathcode.Anchor{Name: parentAnchor, Directory: parent})
	}
	return append(anchors, machineAnchors...)
}

func isInside(directory, path string) bool {
	relativePath, err := filepath.Rel(directory, path)
	return err == nil && filepath.IsLocal(relativePath)
}

func resolveProject(sources plan.Sources) string {
	if project, err := filepath.EvalSymlinks(sources.Directory); err == nil {
		return project
	}
	return sources.Directory
}

// stateLength is the number of hexadecimal digits of a SHA-256 that a state retains.
const stateLength = 24

func hashText(text string) string {
	return fmt.Sprintf("%x", sha256.Sum256([]byte(text)))[:stateLength]
}

func computeFileState(path string) string {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return absentState
	case !info.Mode().IsRegular():
		return directoryState
	}
	checksum, err := filehash.ComputeChecksum(path)
	if err != nil {
		return absentState
	}
	return checksum[:stateLength]
}

func computeListingState(directory string) string {
	entries, _ := os.ReadDir(directory) // a missing directory has no entries
	var names []string
	for _, entry := range entries {
		if !isAuxiliary(filepath.Join(directory, entry.Name())) {
			names = append(names, entry.Name())
		}
	}
	return hashText(strings.Join(names, "/"))
}

// isAuxiliary reports whether path is hidden, a cache of bytecode, or an output directory of this program.
func isAuxiliary(path string) bool {
	name := filepath.Base(path)
	return strings.HasPrefix(name, ".") || name == "__pycache__" || outdir.HasMarker(path, "sweep") || outdir.HasMarker(path, "paper")
}

// interpreterPrefix follows programPrefix for the interpreter of a script, and precedes its language.
const interpreterPrefix = "the interpreter "

// computeEnvironmentState returns the state of a dependency with variablePrefix or programPrefix. A missing program is
// reported before any replicate runs.
func computeEnvironmentState(path string, sources plan.Sources) string {
	value := os.Getenv(strings.TrimPrefix(path, variablePrefix))
	if language, isInterpreter := strings.CutPrefix(path, programPrefix+interpreterPrefix); isInterpreter {
		value, _ = sources.FindInterpreter(interpreter.Language(language))
	} else if name, isProgram := strings.CutPrefix(path, programPrefix); isProgram {
		value, _ = exec.LookPath(name)
	}
	return hashText(strings.ReplaceAll(value, resolveProject(sources), ""))
}

func listEnvironmentDependencies(program *plan.Program, sources plan.Sources) []store.Dependency {
	var paths []string
	for _, name := range searchPathVariables {
		paths = append(paths, variablePrefix+name)
	}
	if program.Script != "" {
		paths = append(paths, programPrefix+interpreterPrefix+string(interpreter.DetectLanguage(program.Script)))
	} else if name := program.Command[0]; filepath.Base(name) == name {
		paths = append(paths, programPrefix+name)
	}
	dependencies := make([]store.Dependency, len(paths))
	for i, path := range paths {
		dependencies[i] = store.Dependency{Path: path, State: computeEnvironmentState(path, sources)}
	}
	return dependencies
}
