// Package results embeds the reference results: the summaries of every embedded study, and the replicates of the studies
// that require a data set or have a numbered figure.
package results

import (
	"embed"
	"io/fs"
)

//go:embed reference/index.json reference/studies
var files embed.FS

// OpenReference returns the reference directory, for run.Paper.Reference.
func OpenReference() fs.FS {
	directory, _ := fs.Sub(files, "reference") // fails only for an invalid path
	return directory
}
