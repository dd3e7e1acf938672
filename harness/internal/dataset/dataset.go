// Package dataset finds the files of public data sets in a directory, and downloads them into it.
package dataset

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/eigenlab/eigenlab/harness"
	"github.com/eigenlab/eigenlab/internal/inputerr"
)

// ErrNotFound marks a data set whose files are not in the data directory.
var ErrNotFound = errors.New("the data set is not available")

// FindFile returns the path and the note of the file with the given name, from the first of editions whose files are
// all in directory.
func FindFile(editions []harness.Dataset, directory, name string) (path, note string, err error) {
	var names, alternatives []string
	for _, edition := range editions {
		var relativePaths []string
		isComplete := directory != ""
		for _, file := range edition.Files {
			if !slices.Contains(names, file.Name) {
				names = append(names, file.Name)
			}
			relativePaths = append(relativePaths, file.Path)
			isComplete = isComplete && locateFile(directory, file.Path) != ""
		}
		fileIndex := slices.IndexFunc(edition.Files, func(file harness.DatasetFile) bool { return file.Name == name })
		if fileIndex < 0 {
			continue
		}
		if isComplete {
			return locateFile(directory, relativePaths[fileIndex]), edition.Note, nil
		}
		alternatives = append(alternatives, strings.Join(relativePaths, " with "))
	}
	switch {
	case alternatives == nil:
		return "", "", inputerr.Newf("unknown data set %q; the data sets are %s", name, strings.Join(names, ", "))
	case directory == "":
		return "", "", inputerr.Newf("%s: %w; pass --data DIR, or --download", name, ErrNotFound)
	}
	return "", "", inputerr.NewAt(directory, 0, 0, "%s: %w: the directory must contain %s; --download fetches it",
		name, ErrNotFound, strings.Join(alternatives, ", or "))
}

// locateFile returns the path of a file that is at relativePath or directly in directory, with or without its .gz
// extension. It returns "" if there is none.
func locateFile(directory, relativePath string) string {
	for _, candidate := range []string{filepath.FromSlash(relativePath), filepath.Base(relativePath)} {
		for _, name := range []string{candidate, strings.TrimSuffix(candidate, ".gz")} {
			path := filepath.Join(directory, name)
			if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
				return path
			}
		}
	}
	return ""
}
