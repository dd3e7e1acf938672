// Reference replaces results/reference with the results of a complete run of `eigenlab paper --data DIR`. Run it in the
// root of the repository:
//
//	go run ./harness/internal/cmd/reference results/paper
package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"log"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/eigenlab/eigenlab/harness/internal/plan"
	"github.com/eigenlab/eigenlab/harness/internal/reference"
	"github.com/eigenlab/eigenlab/harness/internal/report"
	"github.com/eigenlab/eigenlab/harness/internal/resume"
	"github.com/eigenlab/eigenlab/harness/internal/sweepdir"
	"github.com/eigenlab/eigenlab/harness/internal/tables"
	"github.com/eigenlab/eigenlab/harness/store"
	"github.com/eigenlab/eigenlab/internal/atomicfile"
)

const targetDirectory = "results/reference"

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: go run ./harness/internal/cmd/reference PAPER_DIR")
	}
	if err := replaceReference(os.DirFS(os.Args[1])); err != nil {
		log.Fatal(err)
	}
}

func replaceReference(paperDirectory fs.FS) error {
	entries, err := fs.ReadDir(paperDirectory, "studies")
	if err != nil {
		return err
	}
	var studies []reference.Study
	files := listFigureFiles(paperDirectory)
	for _, entry := range entries {
		study, patterns, err := inspectStudy(paperDirectory, entry.Name())
		if err != nil {
			return fmt.Errorf("study %s: %w", entry.Name(), err)
		}
		studies = append(studies, study)
		for _, pattern := range patterns {
			matches, _ := fs.Glob(paperDirectory, path.Join("studies", study.Name, pattern)) // the patterns are valid
			files = append(files, matches...)
		}
	}
	if err := os.RemoveAll(targetDirectory); err != nil {
		return err
	}
	for _, file := range files {
		data, err := fs.ReadFile(paperDirectory, file)
		if err := errors.Join(err, atomicfile.WriteFile(filepath.Join(targetDirectory, file), data)); err != nil {
			return err
		}
	}
	indexJSON, err := json.MarshalIndent(studies, "", "  ")
	return errors.Join(err, atomicfile.WriteFile(filepath.Join(targetDirectory, reference.IndexFile), append(indexJSON, '\n')))
}

// listFigureFiles returns the files of the papers' numbered figures and of their variants, such as "paper-4a-l2",
// except for the PDF files.
func listFigureFiles(paperDirectory fs.FS) []string {
	files, _ := fs.Glob(paperDirectory, "figures/*") // the pattern is valid
	return slices.DeleteFunc(files, func(file string) bool {
		extension := path.Ext(file)
		name := strings.TrimSuffix(path.Base(file), extension)
		nameWithoutVariant := name[:max(strings.LastIndex(name, "-"), 0)]
		return extension == ".pdf" || !report.IsPaperFigure(name) && !report.IsPaperFigure(nameWithoutVariant)
	})
}

// inspectStudy returns a study's index entry and the patterns of its files to copy: its summaries and, if it requires a
// data set or has a numbered figure, its plan and replicates.
func inspectStudy(paperDirectory fs.FS, name string) (study reference.Study, patterns []string, err error) {
	directory := reference.OpenStudy(paperDirectory, name)
	index, err := resume.ReadIndex(directory)
	if err != nil {
		return study, nil, err
	}
	switch counts := index.CountAllStates(); {
	case counts[resume.Done] < counts.CountRequired():
		return study, nil, fmt.Errorf("only %d of %d replicates succeeded", counts[resume.Done], counts.CountRequired())
	case index.UnusedCount > 0:
		return study, nil, fmt.Errorf("the output directory contains %d unused replicates; use an empty directory", index.UnusedCount)
	case index.Plan.Note != "":
		return study, nil, fmt.Errorf("the plan has the note %q; run with --data", index.Plan.Note)
	}
	study = reference.Study{Name: name, PlanHash: plan.ComputePlanHash(index.Plan)}
	_, err = store.ReadChunks(directory, func(_ string, chunk *store.Chunk) { study.Platform = chunk.Platform })
	patterns = []string{tables.SummaryFile, tables.CurvesFile}
	if index.Plan.Inputs != nil || report.IsPaperFigure(name) {
		patterns = append(patterns, sweepdir.PlanFile, store.ChunkDirectory+"/*.chunk")
	}
	return study, patterns, err
}
