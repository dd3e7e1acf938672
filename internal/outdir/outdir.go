// Package outdir writes output directories without losing anything that the program did not write.
//
// An output directory is identified by an empty marker file named .eigenlab-KIND. Its manifest lists the files that the
// program wrote, with their checksums. An [Update] replaces or removes only files that match the manifest.
package outdir

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/eigenlab/eigenlab/internal/inputerr"
)

const markerPrefix = ".eigenlab-"

// HasMarker reports whether dir contains the marker file for kind, such as "sweep", "paper" or "fit".
func HasMarker(dir, kind string) bool {
	_, err := os.Stat(filepath.Join(dir, markerPrefix+kind))
	return err == nil
}

// CheckDirectory returns an input error unless dir does not exist, is empty, or has the marker file for kind. It does
// not modify the file system.
func CheckDirectory(dir, kind string) error {
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) || HasMarker(dir, kind) {
		return nil
	}
	if err != nil {
		return inputerr.NewAt(dir, 0, 0, "cannot be used as the output directory: %w", errors.Unwrap(err))
	}
	for _, entry := range entries {
		if otherKind, ok := strings.CutPrefix(entry.Name(), markerPrefix); ok {
			return inputerr.NewAt(dir, 0, 0,
				"the directory contains eigenlab's %s output, not %s output; choose another --out", otherKind, kind)
		}
	}
	if i := slices.IndexFunc(entries, isUserContent); i >= 0 {
		return inputerr.NewAt(dir, 0, 0,
			"the directory contains files that are not eigenlab's (%s); choose a new or empty --out", entries[i].Name())
	}
	return nil
}

// isUserContent reports whether entry makes a directory non-empty. It is false for the entries that file managers, git
// and file systems create in an otherwise empty directory.
func isUserContent(entry fs.DirEntry) bool {
	return !slices.Contains([]string{".DS_Store", ".gitkeep", ".gitignore", "lost+found"}, entry.Name())
}

// CreateDirectory validates dir with [CheckDirectory], creates it if it does not exist, and writes the marker file for
// kind.
func CreateDirectory(dir, kind string) error {
	if err := CheckDirectory(dir, kind); err != nil {
		return err
	}
	return WriteMarker(dir, kind)
}

// WriteMarker creates dir if it does not exist, and writes the marker file for kind. It skips [CheckDirectory], so the
// caller must have validated the content of dir.
func WriteMarker(dir, kind string) error {
	if HasMarker(dir, kind) {
		return nil
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return inputerr.NewAt(dir, 0, 0, "cannot create the output directory: %w", errors.Unwrap(err))
	}
	return os.WriteFile(filepath.Join(dir, markerPrefix+kind), nil, 0o666)
}
