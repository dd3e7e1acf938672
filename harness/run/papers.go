package run

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/eigenlab/eigenlab/figures"
	"github.com/eigenlab/eigenlab/harness/claim"
	"github.com/eigenlab/eigenlab/harness/internal/dataset"
	"github.com/eigenlab/eigenlab/harness/internal/report"
	"github.com/eigenlab/eigenlab/harness/summary"
	"github.com/eigenlab/eigenlab/internal/outdir"
)

const (
	paperOutputKind  = "paper"
	studiesDirectory = "studies"
)

// PaperOptions specifies a run of the papers' studies.
type PaperOptions struct {
	Config    ConfigOptions // applies to every study
	Directory string        // the output directory
	// From is a directory of configs with a paper.yaml, which is run instead of the registered papers, or is empty.
	From string
	// Patterns selects figures, studies and claims by name, with the wildcards of [path.Match] and in any letter case.
	// An empty list selects all.
	Patterns []string
	Download bool // downloads the data sets that are not in the data directory
}

// PaperOutcome is the result of a run of the papers' studies.
type PaperOutcome struct {
	Studies  []*summary.Results
	Verdicts []claim.Result // of the selected claims
	// HasNamedClaims is true if a pattern matched the ID of a claim.
	HasNamedClaims bool
	Warnings       []string
}

// RunPapers runs or resumes the studies of the registered papers, evaluates their claims, and writes the figures,
// claims.json and report.html into options.Directory. A study whose data set is not available is redrawn from the
// reference results. If every replicate of a method failed, RunPapers returns the outcome together with an error.
func (e *Engine) RunPapers(ctx context.Context, options PaperOptions) (*PaperOutcome, error) {
	e, err := e.loadUserPaper(options.From)
	if err := cmp.Or(err, outdir.CheckDirectory(options.Directory, paperOutputKind)); err != nil {
		return nil, err
	}
	studies, selected, err := e.selectStudies(options)
	if err != nil {
		return nil, err
	}
	if options.Download {
		if err := dataset.DownloadFiles(ctx, e.listDatasets(), options.Config.resolveDataDirectory(), e.Log); err != nil {
			return nil, err
		}
	}
	if err := e.loadStudies(studies, options.Config); err != nil {
		return nil, err
	}
	if err := outdir.CreateDirectory(options.Directory, paperOutputKind); err != nil {
		return nil, err
	}
	unlock, err := outdir.AcquireLock(ctx, options.Directory, paperOutputKind, e.Log)
	if err != nil {
		return nil, err
	}
	defer unlock()
	var figureNames []string
	if selected.isPartial && options.From == "" {
		figureNames = slices.Concat(selected.figures, listDrawnFigures(options.Directory))
	}
	clearReport := sync.OnceValue(func() error {
		return outdir.WriteFiles(ctx, options.Directory, paperOutputKind, outdir.UpdateOptions{Log: e.Log}, e.writeUserPaper)
	})
	if err := e.computeStudies(ctx, studies, clearReport); err != nil {
		return nil, err
	}

	outcome := &PaperOutcome{HasNamedClaims: selected.claims != nil}
	var methodErrs []error
	for _, s := range studies {
		if s.results != nil {
			warnings, err := describeProblems(s.directory, s.results)
			outcome.Studies = append(outcome.Studies, s.results)
			outcome.Warnings = append(outcome.Warnings, warnings...)
			methodErrs = append(methodErrs, err)
		}
	}
	paperReport, err := e.buildPaperReport(ctx, studies, selected)
	if err != nil {
		return nil, err
	}
	paperReport.Only = figureNames
	if err := e.writePaperReport(ctx, options.Directory, paperReport, figures.Options{ThreadCount: e.Workers}); err != nil {
		return nil, err
	}
	outcome.Verdicts = slices.DeleteFunc(paperReport.ListVerdicts(), func(r claim.Result) bool { return !selected.includesClaim(r.Claim) })
	return outcome, errors.Join(methodErrs...)
}

// StudyEstimate describes the work that [Engine.RunPapers] would do for one study.
type StudyEstimate struct {
	Name string
	Work *WorkEstimate // nil if the study would be redrawn from the reference results
}

// EstimatePapers returns the work that RunPapers would do with the same options. It modifies no file.
func (e *Engine) EstimatePapers(options PaperOptions) ([]StudyEstimate, error) {
	e, err := e.loadUserPaper(options.From)
	if err != nil {
		return nil, err
	}
	studies, selected, err := e.selectStudies(options)
	if err := cmp.Or(err, outdir.CheckDirectory(options.Directory, paperOutputKind), e.loadStudies(studies, options.Config)); err != nil {
		return nil, err
	}
	var estimates []StudyEstimate
	for _, s := range slices.DeleteFunc(studies, func(s *study) bool { return !s.isSelected }) {
		estimate := StudyEstimate{Name: s.file.GetName()}
		if s.sweep != nil {
			estimate.Work, err = e.EstimateSweep(s.sweep, SweepOptions{Directory: s.directory})
			if err != nil {
				return nil, err
			}
			s.results = &summary.Results{Plan: s.sweep.Plan}
			estimate.Work.SearchNotes = describePendingSearches(slices.DeleteFunc(e.listSearches(s), func(search claimSearch) bool {
				return !selected.includesClaim(search.claim)
			}))
		}
		estimates = append(estimates, estimate)
	}
	return estimates, nil
}

// listDrawnFigures returns the names of the figures that an earlier run wrote in directory.
func listDrawnFigures(directory string) []string {
	paths, _ := fs.Glob(os.DirFS(directory), figures.FigureDirectory+"/*.svg") // the pattern is valid
	names := make([]string, len(paths))
	for i, figurePath := range paths {
		names[i] = File{Path: figurePath}.GetName()
	}
	return names
}

func (e *Engine) writePaperReport(ctx context.Context, directory string, paperReport report.Report, options figures.Options) error {
	return outdir.WriteFiles(ctx, directory, paperOutputKind, outdir.UpdateOptions{Log: e.Log}, func(update *outdir.Update) error {
		return cmp.Or(e.writeUserPaper(update), paperReport.WriteReport(update, options))
	})
}

func isPaperDirectory(directory string) bool { return outdir.HasMarker(directory, paperOutputKind) }

// listSweepDirectories returns the directories of the stored studies if directory is that of [Engine.RunPapers], and
// otherwise directory itself.
func (e *Engine) listSweepDirectories(directory string) []string {
	if !isPaperDirectory(directory) && !isReferenceDirectory(directory) {
		return []string{directory}
	}
	e, err := e.openStoredPaper(directory)
	if err != nil {
		return []string{directory} // its reader reports that it is not a sweep
	}
	var directories []string
	for _, file := range e.listStudyFiles() {
		studyDirectory := filepath.Join(directory, studiesDirectory, file.GetName())
		if _, err := os.Stat(studyDirectory); err == nil {
			directories = append(directories, studyDirectory)
		}
	}
	return directories
}
