// Package sweepdir creates, locks and writes the output directory of a sweep.
package sweepdir

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/eigenlab/eigenlab/harness/store"
	"github.com/eigenlab/eigenlab/internal/atomicfile"
	"github.com/eigenlab/eigenlab/internal/inputerr"
	"github.com/eigenlab/eigenlab/internal/outdir"
)

const outputKind = "sweep"

// Directory is a sweep's output directory, open for writing.
type Directory struct {
	Root          string
	PlanIsCorrupt bool // plan.json failed its checksum when the directory was opened
}

// CheckDirectory returns an error if a sweep of the given experiment must not write to path. It modifies nothing.
func CheckDirectory(path, experiment string) error {
	_, err := inspectDirectory(path, experiment)
	return err
}

func inspectDirectory(path, experiment string) (Directory, error) {
	stored, err := ReadPlan(os.DirFS(path))
	directory := Directory{Root: path, PlanIsCorrupt: errors.Is(err, store.ErrChecksum)}
	switch {
	case errors.Is(err, store.ErrNewerFormat):
		return directory, inputerr.NewAt(path, 0, 0, "%w", err)
	case err != nil:
		return directory, outdir.CheckDirectory(path, outputKind)
	case stored.Experiment != experiment:
		return directory, inputerr.NewAt(path, 0, 0, "contains a sweep of the experiment %s, not of %s; choose another --out", stored.Experiment, experiment)
	}
	return directory, nil
}

// CreateDirectory creates a sweep's directory at path, or opens an existing one of the same experiment.
func CreateDirectory(path, experiment string) (Directory, error) {
	directory, err := inspectDirectory(path, experiment)
	if err != nil {
		return Directory{}, err
	}
	if err := outdir.WriteMarker(path, outputKind); err != nil {
		return Directory{}, err
	}
	return directory, nil
}

// OpenFS returns read-only access to the directory.
func (d Directory) OpenFS() fs.FS { return os.DirFS(d.Root) }

// JoinPath returns the path of the file with the given slash-separated name.
func (d Directory) JoinPath(name string) string {
	return filepath.Join(d.Root, filepath.FromSlash(name))
}

// SweepLockName names the lock of a process that writes the sweep's tables.
const SweepLockName = "sweep"

// CopyChunks copies the named chunks from another sweep's directory, skipping those that are already present.
func (d Directory) CopyChunks(from fs.FS, files []string) error {
	for _, file := range files {
		data, err := fs.ReadFile(from, file)
		if err != nil {
			return err
		}
		if existing, err := os.ReadFile(d.JoinPath(file)); err == nil && bytes.Equal(existing, data) {
			continue
		}
		if err := atomicfile.WriteFile(d.JoinPath(file), data); err != nil {
			return err
		}
	}
	return nil
}

// QuarantineChunks renames corrupt chunks so that they are preserved but no longer read, and names each one in log.
func (d Directory) QuarantineChunks(corruptFiles []*store.CorruptFileError, log io.Writer) error {
	for _, corrupt := range corruptFiles {
		path := d.JoinPath(corrupt.File)
		fmt.Fprintf(log, "%s %v: it is renamed to .damaged, and its replicates are computed again.\n", path, corrupt.Cause)
		err := os.Rename(path, path+".damaged")
		if err != nil && !errors.Is(err, fs.ErrNotExist) { // a concurrent run may have renamed it already
			return err
		}
	}
	return nil
}
