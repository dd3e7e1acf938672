package outdir

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/eigenlab/eigenlab/internal/atomicfile"
	"github.com/eigenlab/eigenlab/internal/humanize"
	"github.com/eigenlab/eigenlab/internal/inputerr"
)

// HistoryDirectory receives the files that an update must not delete, but cannot leave in place.
const HistoryDirectory = "history"

const manifestLockName = "manifest"

// UpdateOptions configures an [Update].
type UpdateOptions struct {
	Inputs []string  // paths of the command's input files, which are never replaced, moved or removed
	Log    io.Writer // receives a message about each moved file
	// ProvenFiles names files of a directory without a manifest that the caller has shown to be the program's output,
	// and unchanged.
	ProvenFiles []string
}

// Update replaces all output files of a directory with a new set. It writes the new files under temporary names, and
// changes nothing else until [Update.Commit]. Its methods other than Commit and Close are safe for concurrent use.
type Update struct {
	ctx         context.Context
	directory   string
	options     UpdateOptions
	unlock      func()
	hasManifest bool
	previous    manifest // a file without a checksum was written by the program, but may have been modified

	mutex sync.Mutex
	files map[string]stagedFile
}

type stagedFile struct {
	checksum string
	tempPath string // empty if the file in the directory is retained
}

// BeginUpdate locks an existing output directory, and removes the temporary files of killed processes from it. The
// caller must call [Update.Close]. Cancelling ctx makes the update fail.
func BeginUpdate(ctx context.Context, directory string, options UpdateOptions) (*Update, error) {
	unlock, err := AcquireLock(ctx, directory, manifestLockName, options.Log)
	u := &Update{ctx: ctx, directory: directory, options: options, unlock: unlock, files: map[string]stagedFile{}}
	if err == nil {
		u.previous, err = readManifest(directory)
	}
	if err != nil {
		unlock()
		return nil, err
	}
	atomicfile.RemoveTempFiles(directory)
	u.hasManifest = HasManifest(directory)
	if !u.hasManifest {
		for _, name := range listFormat1Files(directory) {
			u.previous[name] = nil
		}
		for _, name := range options.ProvenFiles {
			u.previous[name] = []string{computeChecksum(u.joinPath(name))}
		}
	}
	return u, nil
}

// WriteFiles creates an output directory of the given kind, and replaces its output files with those that write writes.
func WriteFiles(ctx context.Context, directory, kind string, options UpdateOptions, write func(*Update) error) error {
	if err := CreateDirectory(directory, kind); err != nil {
		return err
	}
	update, err := BeginUpdate(ctx, directory, options)
	if err != nil {
		return err
	}
	defer update.Close()
	if err := write(update); err != nil {
		return err
	}
	return update.Commit()
}

func (u *Update) joinPath(name string) string {
	return filepath.Join(u.directory, filepath.FromSlash(name))
}

// WriteFile adds a file with the slash-separated name to the update.
func (u *Update) WriteFile(name string, data []byte) error {
	return u.WriteStream(name, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
}

// WriteStream is [Update.WriteFile] for the content that write writes to its unbuffered argument.
func (u *Update) WriteStream(name string, write func(io.Writer) error) error {
	if u.ctx.Err() != nil {
		return context.Cause(u.ctx)
	}
	hash := sha256.New()
	tempPath, err := atomicfile.WriteTempFile(u.joinPath(name), func(w io.Writer) error { return write(io.MultiWriter(w, hash)) })
	if err == nil {
		u.addFile(name, stagedFile{checksum: hex.EncodeToString(hash.Sum(nil)), tempPath: tempPath})
	}
	return err
}

func (u *Update) addFile(name string, file stagedFile) {
	u.mutex.Lock()
	defer u.mutex.Unlock()
	u.files[name] = file
}

// RetainFiles adds the existing files with the given names to the update, and reports true, if all of them are
// unchanged since they were written and the first one has the given content.
func (u *Update) RetainFiles(content []byte, names ...string) bool {
	if !slices.Equal(u.previous[names[0]], []string{fmt.Sprintf("%x", sha256.Sum256(content))}) {
		return false
	}
	for _, name := range names {
		if !slices.Equal(u.previous[name], []string{computeChecksum(u.joinPath(name))}) {
			return false
		}
	}
	for _, name := range names {
		u.addFile(name, stagedFile{checksum: u.previous[name][0]})
	}
	return true
}

// CanWriteFile reports whether the update may write the file with the given name. It may not replace an input or a file
// of the user.
func (u *Update) CanWriteFile(name string) bool {
	_, isListed := u.previous[name]
	_, err := os.Lstat(u.joinPath(name))
	// Without a manifest, a file of the user cannot be distinguished from an earlier output, so it is moved.
	return err != nil || (isListed || !u.hasManifest) && !isInput(u.joinPath(name), u.options.Inputs)
}

// Commit installs the new files, and removes every earlier output that is not among them. An earlier output that has
// been modified is moved to [HistoryDirectory] instead. If an input or a file of the user has the name of a new file,
// Commit returns an input error and changes nothing.
//
// If the process is killed during Commit, the directory contains files of only the old or only the new set.
func (u *Update) Commit() error {
	if u.ctx.Err() != nil {
		return context.Cause(u.ctx)
	}
	next := manifest{}
	transitional := manifest{}
	for name, file := range u.files {
		next[name] = []string{file.checksum}
		transitional[name] = next[name]
	}
	for name, checksums := range u.previous {
		transitional[name] = slices.Compact(slices.Sorted(slices.Values(slices.Concat(checksums, next[name]))))
	}
	var toRemove, toMove, toInstall []string
	for _, name := range slices.Sorted(maps.Keys(transitional)) {
		file, isNew := u.files[name]
		if isNew && file.tempPath == "" {
			continue
		}
		checksum := computeChecksum(u.joinPath(name))
		switch {
		case isNew && checksum == file.checksum: // it keeps its modification time, so that make and latexmk do not rebuild
			continue
		case checksum == absentChecksum:
		case isNew && !u.CanWriteFile(name):
			return newConflictError(u.joinPath(name), u.options.Inputs)
		case isInput(u.joinPath(name), u.options.Inputs):
		case slices.Contains(u.previous[name], checksum):
			toRemove = append(toRemove, name)
		default:
			toMove = append(toMove, name)
		}
		if isNew {
			toInstall = append(toInstall, name)
		}
	}
	if err := u.moveToHistory(toMove); err != nil {
		return err
	}
	if err := transitional.writeFiles(u.directory); err != nil {
		return err
	}
	for _, name := range toRemove {
		if slices.Contains(recordFiles, name) && next[name] != nil {
			continue // the rename below replaces it, so that it is never absent
		}
		if err := os.Remove(u.joinPath(name)); err != nil {
			return err
		}
	}
	// The record is installed first, because the other files are derived from it.
	isRecord := func(name string) bool { return slices.Contains(recordFiles, name) }
	for _, name := range slices.Concat(filterNames(toInstall, isRecord, true), filterNames(toInstall, isRecord, false)) {
		if err := atomicfile.RenameFile(u.files[name].tempPath, u.joinPath(name)); err != nil {
			return err
		}
	}
	return next.writeFiles(u.directory)
}

// recordFiles describe a sweep's replicates. Other processes read them while an update is committed.
var recordFiles = []string{"plan.json", "sources.json"}

func filterNames(names []string, predicate func(string) bool, value bool) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return predicate(name) != value })
}

// moveToHistory moves the named files to HistoryDirectory, with a prefix of their checksum added to their stem.
func (u *Update) moveToHistory(names []string) error {
	const checksumPrefixLength = 8
	for _, name := range names {
		extension := path.Ext(name)
		suffix := "-" + computeChecksum(u.joinPath(name))[:checksumPrefixLength] + extension
		target := u.joinPath(HistoryDirectory + "/" + strings.TrimSuffix(name, extension) + suffix)
		if err := os.MkdirAll(filepath.Dir(target), 0o777); err != nil {
			return err
		}
		if err := atomicfile.RenameFile(u.joinPath(name), target); err != nil {
			return err
		}
		if u.hasManifest {
			fmt.Fprintf(u.options.Log, "%s was modified after it was written, so it is moved to %s.\n", u.joinPath(name), target)
		}
	}
	if len(names) > 0 && !u.hasManifest {
		fmt.Fprintf(u.options.Log, "The directory had no manifest, so %s that may have been modified moved to %s.\n",
			humanize.FormatCount(len(names), "earlier file"), u.joinPath(HistoryDirectory))
	}
	return nil
}

// Close removes the temporary files and the empty subdirectories of the update, and releases the lock.
func (u *Update) Close() {
	subdirectories := map[string]bool{}
	for name, file := range u.files {
		_ = os.Remove(file.tempPath) // it is absent after a commit
		subdirectories[path.Dir(name)] = true
	}
	for name := range u.previous {
		subdirectories[path.Dir(name)] = true
	}
	delete(subdirectories, ".")
	for name := range subdirectories {
		if info, err := os.Lstat(u.joinPath(name)); err == nil && info.Mode().Type() == fs.ModeDir {
			_ = os.Remove(u.joinPath(name)) // fails unless the directory is empty
		}
	}
	u.unlock()
}

// CheckInputs returns an input error if one of inputs is an earlier output in directory, which the command would replace.
func CheckInputs(directory string, inputs []string) error {
	names, err := ListFiles(directory)
	for _, name := range names {
		if path := filepath.Join(directory, name); isInput(path, inputs) {
			return newConflictError(path, inputs)
		}
	}
	return err
}

func isInput(path string, inputs []string) bool {
	info, err := os.Stat(path)
	return err == nil && slices.ContainsFunc(inputs, func(input string) bool {
		inputInfo, err := os.Stat(input)
		return err == nil && os.SameFile(info, inputInfo)
	})
}

func newConflictError(path string, inputs []string) error {
	if isInput(path, inputs) {
		return inputerr.NewAt(path, 0, 0, "is an input of this command, and its output would replace it; choose another --out")
	}
	return inputerr.NewAt(path, 0, 0, "was not written by eigenlab, and an output has the same name; move it, or choose another --out")
}
