// Package configs embeds this directory's configs and example scripts.
package configs

import (
	"embed"
	"io/fs"

	"github.com/eigenlab/eigenlab/harness/run"
)

// Files contains the embedded files.
//
//go:embed */*.yaml examples
var Files embed.FS

// ReadFiles returns the embedded files that match the patterns of [fs.Glob]. The directories are paper (the studies of
// `eigenlab paper`), examples (the files of `eigenlab init`), benchmarks (long measurements) and checks (the cases of
// `eigenlab check`). The path of each file is the one in the repository.
func ReadFiles(patterns ...string) []run.File {
	var matches []run.File
	for _, pattern := range patterns {
		paths, _ := fs.Glob(Files, pattern) // a malformed pattern matches nothing
		for _, path := range paths {
			if data, err := Files.ReadFile(path); err == nil { // a directory is skipped
				matches = append(matches, run.File{Path: "configs/" + path, Data: data})
			}
		}
	}
	return matches
}
