package dependency

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/eigenlab/eigenlab/harness/internal/pathcode"
	"github.com/eigenlab/eigenlab/harness/internal/plan"
	"github.com/eigenlab/eigenlab/harness/store"
)

// Scope selects the dependencies that a [Checker] compares.
type Scope int

const (
	// Everything is for a process that runs the methods itself.
	Everything Scope = iota
	// UserFiles omits the environment and the system's software, which may differ on the machines that run the methods.
	UserFiles
	// ProjectFiles selects only the project and its sibling directories.
	ProjectFiles
)

func (s Scope) includesPath(path string) bool {
	path = strings.TrimPrefix(path, listingPrefix)
	hasAnyPrefix := func(prefixes ...string) bool {
		return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(path, prefix) })
	}
	switch s {
	case ProjectFiles:
		return hasAnyPrefix("{"+projectAnchor+"}", "{"+parentAnchor+"}", responsePrefix)
	case UserFiles:
		return !hasAnyPrefix(variablePrefix, programPrefix, "{usr}", "{opt}", "{bin}")
	default:
		return true
	}
}

// Checker compares recorded dependencies with their current state, which it computes once for each.
type Checker struct {
	scope   Scope
	sources plan.Sources
	anchors []pathcode.Anchor
	states  map[string]string
}

// NewChecker returns a checker for the methods whose files sources locates.
func NewChecker(sources plan.Sources, scope Scope) *Checker {
	project := resolveProject(sources)
	return &Checker{scope: scope, sources: sources, anchors: listAnchors(project), states: map[string]string{}}
}

// DescribeChange returns a clause that names a dependency which is no longer in its recorded state, or "" if there is
// none. files must be sorted, as those of a [store.DependencyRecord] are.
func (c *Checker) DescribeChange(files []store.Dependency) string {
	if contradiction := DescribeContradiction(files); contradiction != "" {
		return contradiction
	}
	files = selectInputs(files)
	for _, scope := range []Scope{ProjectFiles, c.scope} { // the user's own files are the most informative
		for _, file := range files {
			if scope.includesPath(file.Path) && !strings.HasPrefix(file.Path, responsePrefix) && c.getState(file.Path) != file.State {
				return describePath(file.Path) + " has changed"
			}
		}
	}
	return ""
}

func (c *Checker) getState(encodedPath string) string {
	if state, isKnown := c.states[encodedPath]; isKnown {
		return state
	}
	encodedFile, isListing := strings.CutPrefix(encodedPath, listingPrefix)
	path, isResolved := pathcode.DecodePath(encodedFile, c.anchors)
	state := absentState
	switch {
	case strings.HasPrefix(encodedPath, variablePrefix) || strings.HasPrefix(encodedPath, programPrefix):
		state = computeEnvironmentState(encodedPath, c.sources)
	case isResolved && isListing:
		state = computeListingState(path)
	case isResolved:
		state = computeFileState(path)
	}
	c.states[encodedPath] = state
	return state
}

// DescribeContradiction returns a clause that names a file of the project which the replicates read in different states,
// or a response file that processes shared. It returns "" if there is neither.
func DescribeContradiction(files []store.Dependency) string {
	files = selectInputs(files)
	for i := 1; i < len(files); i++ {
		path := files[i].Path
		switch {
		case path != files[i-1].Path || !ProjectFiles.includesPath(path):
		case strings.HasPrefix(path, responsePrefix):
			return describeSharedResponse(describePath(path))
		default:
			return "its replicates read different versions of " + describePath(path)
		}
	}
	return ""
}

func describeSharedResponse(name string) string {
	return fmt.Sprintf("its processes share the response file %s, so one can overwrite another's array; "+
		"save arrays in the directory of the request's \"answer\"", name)
}

// selectInputs omits the files that the method wrote itself, and the versions of software.
func selectInputs(files []store.Dependency) []store.Dependency {
	isOutput := map[string]bool{}
	for _, file := range files {
		if file.State == outputState {
			isOutput[file.Path] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(files), func(file store.Dependency) bool {
		return isOutput[file.Path] || strings.HasPrefix(file.Path, store.SoftwarePrefix)
	})
}

// describePath returns a name of a dependency for messages. Outside the project it is a base name.
func describePath(path string) string {
	if name, isProgram := strings.CutPrefix(path, programPrefix); isProgram {
		return "the location of " + name
	}
	if directory, isListing := strings.CutPrefix(path, listingPrefix); isListing {
		return "the list of files in " + describePath(directory)
	}
	anchor, name, isEncoded := strings.Cut(strings.TrimPrefix(path, responsePrefix), "}")
	switch {
	case !isEncoded:
		return path
	case anchor == "{"+projectAnchor:
		return name
	case anchor == "{"+parentAnchor:
		return "../" + name
	}
	return filepath.Base(name)
}
