package dependency

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/eigenlab/eigenlab/harness/internal/pathcode"
	"github.com/eigenlab/eigenlab/harness/internal/plan"
	"github.com/eigenlab/eigenlab/harness/store"
)

// softwarePattern matches the paths of installed interpreters and packages, which may be inside a project.
var softwarePattern = regexp.MustCompile(`[/}](site-packages|dist-packages|\.?venv|renv|node_modules|\.pixi|conda-meta|lib/(python[\d.]*|R))(/|$)`)

func isProjectFile(file store.Dependency) bool {
	return ProjectFiles.includesPath(file.Path) && !strings.HasPrefix(file.Path, responsePrefix) && file.State != absentState && !softwarePattern.MatchString(file.Path)
}

// DescribeProjectFiles returns the checksums of those of files that are the user's own, by their paths relative to the project.
func DescribeProjectFiles(files []store.Dependency) map[string]string {
	states := map[string]string{}
	for _, file := range selectInputs(files) {
		if isProjectFile(file) && file.State != directoryState && !strings.HasPrefix(file.Path, listingPrefix) {
			states[describePath(file.Path)] = file.State
		}
	}
	return states
}

// ListProjectPaths returns the files and directories that a copy of the project needs for the states of files to be the same in it.
func ListProjectPaths(files []store.Dependency, sources plan.Sources) (paths []string) {
	anchors := listAnchors(resolveProject(sources))
	for _, file := range selectInputs(files) {
		if !isProjectFile(file) {
			continue
		}
		encodedPath, isListing := strings.CutPrefix(file.Path, listingPrefix)
		path, _ := pathcode.DecodePath(encodedPath, anchors) // the checker has found it
		paths = append(paths, path)
		entries, _ := os.ReadDir(path) // a file has none
		for _, entry := range entries {
			if child := filepath.Join(path, entry.Name()); isListing && !isAuxiliary(child) {
				paths = append(paths, child)
			}
		}
	}
	return paths
}
