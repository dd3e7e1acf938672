// Package reference reads a directory of reference results. It contains index.json, and studies/NAME with the summaries
// of each study and, if the study requires a data set or has a numbered figure, its plan and replicates.
package reference

import (
	"encoding/json"
	"io/fs"
	"slices"
)

// IndexFile lists the studies of a reference directory.
const IndexFile = "index.json"

// Study is an entry of [IndexFile].
type Study struct {
	Name     string `json:"name"`
	PlanHash string `json:"identity"`
	Platform string `json:"platform"`
}

// FindStudy returns the study whose plan has the given hash. A nil directory contains no studies.
func FindStudy(directory fs.FS, planHash string) (study Study, isFound bool, err error) {
	if directory == nil {
		return Study{}, false, nil
	}
	data, err := fs.ReadFile(directory, IndexFile)
	if err != nil {
		return Study{}, false, err
	}
	var studies []Study
	if err := json.Unmarshal(data, &studies); err != nil {
		return Study{}, false, err
	}
	i := slices.IndexFunc(studies, func(s Study) bool { return s.PlanHash == planHash })
	if i < 0 {
		return Study{}, false, nil
	}
	return studies[i], true, nil
}

// HasIndex reports whether directory contains reference results.
func HasIndex(directory fs.FS) bool {
	_, _, indexErr := FindStudy(directory, "")
	_, studiesErr := fs.Stat(directory, "studies")
	return indexErr == nil && studiesErr == nil
}

// OpenStudy returns the files of the named study, in the layout of a sweep's directory.
func OpenStudy(directory fs.FS, name string) fs.FS {
	files, _ := fs.Sub(directory, "studies/"+name) // fails only for an invalid path, and name is a file name
	return files
}
