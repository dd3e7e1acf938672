package dependency

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/eigenlab/eigenlab/harness/internal/filetrace"
)

// maxSnapshotFiles limits the files of a project whose methods cannot be traced.
const maxSnapshotFiles = 50_000

var sourceExtensions = []string{".py", ".r", ".jl", ".sh", ".m", ".js"}

// RecordProject makes every file of the project a dependency, for a process that cannot be traced. It omits configs,
// result directories, hidden files, and the scripts of other methods unless a source file mentions their name.
func (r *Recorder) RecordProject() error {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.snapshot != nil {
		return nil
	}
	paths := []string{}
	err := filepath.WalkDir(r.project, func(path string, entry fs.DirEntry, _ error) error { // the method cannot read an unreadable directory either
		switch {
		case path == r.project:
		case entry.IsDir() && isAuxiliary(path):
			return filepath.SkipDir
		case len(paths) == maxSnapshotFiles:
			return fmt.Errorf("the config's directory has more than %d files, and this system cannot trace which of them a "+
				"method reads; move the config and its scripts to a directory of their own", maxSnapshotFiles)
		case !entry.IsDir() && !strings.HasPrefix(entry.Name(), ".") && !isConfigFile(path):
			paths = append(paths, path)
		}
		return nil
	})
	if err != nil {
		return err
	}
	for _, path := range paths {
		if !slices.Contains(r.otherScripts, path) || isMentioned(path, paths) {
			r.recordFile(path, filetrace.Read, true)
		}
	}
	r.snapshot = paths
	return nil
}

func isSourceFile(path string) bool {
	return slices.Contains(sourceExtensions, strings.ToLower(filepath.Ext(path)))
}

func isConfigFile(path string) bool {
	if extension := strings.ToLower(filepath.Ext(path)); extension != ".yaml" && extension != ".yml" {
		return false
	}
	text, _ := os.ReadFile(path) // an unreadable file is treated as data
	return bytes.Contains(bytes.ToLower(text), []byte("experiment:"))
}

// isMentioned reports whether another source file among paths contains the name of script, without its extension.
func isMentioned(script string, paths []string) bool {
	stem := []byte(strings.TrimSuffix(filepath.Base(script), filepath.Ext(script)))
	return slices.ContainsFunc(paths, func(path string) bool {
		if path == script || !isSourceFile(path) {
			return false
		}
		text, err := os.ReadFile(path)
		return err != nil || bytes.Contains(text, stem)
	})
}

// recordEditedSources records the new state of each source file that has changed since RecordProject, so that an edit
// during the run is detected. Any other changed file retains its first state, so the next run recomputes the method.
func (r *Recorder) recordEditedSources() {
	for _, path := range r.snapshot {
		if _, isRecorded := r.readFiles[path]; isRecorded && isSourceFile(path) {
			r.recordFile(path, filetrace.Read, true)
		}
	}
}
