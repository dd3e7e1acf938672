package dependency

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/eigenlab/eigenlab/harness/internal/filetrace"
	"github.com/eigenlab/eigenlab/harness/internal/pathcode"
	"github.com/eigenlab/eigenlab/harness/internal/plan"
	"github.com/eigenlab/eigenlab/harness/store"
)

// systemDirectories contain devices, settings and C libraries, which differ between the nodes of one cluster.
var systemDirectories = []string{
	"/proc", "/sys", "/dev", "/run", "/etc", "/var/cache", "/var/lib", "/var/run", "/lib", "/lib64",
	"/usr/lib/x86_64-linux-gnu", "/usr/lib/aarch64-linux-gnu", "/usr/lib/locale", "/usr/share/locale", "/usr/share/zoneinfo",
}

// Recorder collects the dependencies of one program, from all its processes. It is safe for
// concurrent use.
type Recorder struct {
	// IsSharded is true if other processes compute the same sweep. Their response files are then compared by the merge.
	IsSharded bool

	methodIDs []string
	sources   plan.Sources
	project   string
	anchors   []pathcode.Anchor
	// scriptDirectories are listed by Python to find modules, so their other files are not dependencies.
	scriptDirectories []string
	otherScripts      []string // paths of the files that only other methods name

	mutex           sync.Mutex
	dependencies    map[store.Dependency]bool
	readFiles       map[string]fs.FileInfo // by path, at the latest access; nil for an absent file
	isOutput        map[string]bool        // by path
	responseWriters map[string]string      // by path
	snapshot        []string               // paths, if a process is not traced
}

// NewRecorder returns a recorder for the one of programs that has the given key.
func NewRecorder(sources plan.Sources, programs map[string]*plan.Program, key string) *Recorder {
	project := resolveProject(sources)
	program := programs[key]
	r := &Recorder{
		methodIDs: program.MethodIDs,
		sources:   sources, project: project, anchors: listAnchors(project), scriptDirectories: []string{project},
		dependencies: map[store.Dependency]bool{}, readFiles: map[string]fs.FileInfo{},
		isOutput: map[string]bool{}, responseWriters: map[string]string{},
	}
	ownScripts := r.listScripts(program)
	for _, other := range programs {
		r.otherScripts = append(r.otherScripts, r.listScripts(other)...)
	}
	r.otherScripts = slices.DeleteFunc(r.otherScripts, func(path string) bool { return slices.Contains(ownScripts, path) })
	for _, script := range ownScripts {
		r.scriptDirectories = append(r.scriptDirectories, filepath.Dir(script))
	}
	for _, dependency := range listEnvironmentDependencies(program, sources) {
		r.dependencies[dependency] = true
	}
	return r
}

func (r *Recorder) listScripts(program *plan.Program) []string {
	var paths []string
	for _, name := range program.Inputs {
		paths = append(paths, r.normalizePath(r.sources.Files[name]))
	}
	return paths
}

// RecordSoftware records the version of an interpreter or a package. It is reported, and is not compared.
func (r *Recorder) RecordSoftware(name, version string) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.dependencies[store.Dependency{Path: store.SoftwarePrefix + name, State: version}] = true
}

// normalizePath resolves the symbolic links in the path of the project, as the kernel does for relative paths.
func (r *Recorder) normalizePath(path string) string {
	if r.project != r.sources.Directory && isInside(r.sources.Directory, path) {
		return filepath.Join(r.project, strings.TrimPrefix(path, r.sources.Directory))
	}
	return path
}

// RecordAccess is the [filetrace.Handler] of the family's processes.
func (r *Recorder) RecordAccess(path string, mode filetrace.Mode) {
	path = r.normalizePath(path)
	isInProject := isInside(r.project, path)
	isSystemFile := !isInProject && slices.ContainsFunc(systemDirectories, func(directory string) bool { return strings.HasPrefix(path, directory+"/") })
	if isSystemFile || strings.Contains(path, "/__pycache__") { // Python tests the source of each cached module
		return
	}
	r.mutex.Lock()
	defer r.mutex.Unlock()
	switch {
	case r.isOutput[path]:
	case mode == filetrace.Write:
		r.markOutput(path)
	case mode == filetrace.List && isInProject && !slices.Contains(r.scriptDirectories, path):
		r.dependencies[store.Dependency{Path: listingPrefix + r.encodePath(path), State: computeListingState(path)}] = true
	default:
		r.recordFile(path, mode, isInProject)
	}
}

func (r *Recorder) encodePath(path string) string { return pathcode.EncodePath(path, r.anchors) }

func (r *Recorder) recordFile(path string, mode filetrace.Mode, isInProject bool) {
	info, err := os.Stat(path)
	previous, isKnown := r.readFiles[path]
	isUnchanged := err != nil && previous == nil ||
		err == nil && previous != nil && info.Size() == previous.Size() && info.ModTime().Equal(previous.ModTime())
	switch {
	case err != nil && mode == filetrace.ReadWrite:
		r.markOutput(path)
	case isKnown && (isUnchanged || mode == filetrace.ReadWrite): // the method may be what changes a database
	case isInProject || err == nil && info.Mode().IsRegular():
		r.readFiles[path] = info
		r.dependencies[store.Dependency{Path: r.encodePath(path), State: computeFileState(path)}] = true
	}
}

// markOutput records that the method writes path, which is therefore a log, a cache or a temporary file.
func (r *Recorder) markOutput(path string) {
	r.isOutput[path] = true
	if _, isRecorded := r.readFiles[path]; isRecorded {
		r.dependencies[store.Dependency{Path: r.encodePath(path), State: outputState}] = true
	}
	if directory := filepath.Dir(path); isInside(r.project, directory) {
		r.dependencies[store.Dependency{Path: listingPrefix + r.encodePath(directory), State: outputState}] = true
	}
}

// ClaimResponse records that the process identified by writer has written a response to path, outside its scratch
// directory. It returns an error if another process has done so too.
func (r *Recorder) ClaimResponse(path, writer string) error {
	// A method that shares a file does so from its first responses on, so later names need not be stored.
	const maxStoredResponseCount = 64
	r.mutex.Lock()
	defer r.mutex.Unlock()
	path = r.normalizePath(path)
	encodedPath := responsePrefix + r.encodePath(path)
	firstWriter, isClaimed := r.responseWriters[path]
	if isClaimed && firstWriter != writer {
		r.dependencies[store.Dependency{Path: encodedPath, State: firstWriter}] = true
		r.dependencies[store.Dependency{Path: encodedPath, State: writer}] = true
		return errors.New(describeSharedResponse(describePath(encodedPath)))
	}
	if r.IsSharded && len(r.responseWriters) < maxStoredResponseCount {
		r.dependencies[store.Dependency{Path: encodedPath, State: writer}] = true
	}
	r.responseWriters[path] = writer
	return nil
}

// BuildRecord returns everything that has been recorded so far, and reports whether a process has run.
func (r *Recorder) BuildRecord() (record store.DependencyRecord, hasRun bool) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.recordEditedSources()
	unsorted := store.DependencyRecord{Methods: r.methodIDs, Files: slices.Collect(maps.Keys(r.dependencies))}
	return store.MergeDependencies(nil, unsorted)[0], len(r.readFiles) > 0 || r.snapshot != nil
}
