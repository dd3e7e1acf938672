package run

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/eigenlab/eigenlab/figures"
	"github.com/eigenlab/eigenlab/harness/chart"
	"github.com/eigenlab/eigenlab/harness/internal/reference"
	"github.com/eigenlab/eigenlab/harness/internal/resume"
	"github.com/eigenlab/eigenlab/harness/internal/scheduler"
	"github.com/eigenlab/eigenlab/harness/internal/sweepdir"
	"github.com/eigenlab/eigenlab/harness/summary"
	"github.com/eigenlab/eigenlab/internal/humanize"
)

// ReportOptions specifies which results a report accepts.
type ReportOptions struct {
	// Partial accepts a sweep that is not complete yet. Its figures then say so, and summary.csv is not written.
	Partial bool
}

// RedrawReport writes the figures, tables and report of the stored results in directory again, and computes no
// replicate. directory is that of a sweep or of [Engine.RunPapers]. For a sweep it returns the tables of [Outcome]. If
// replicates are missing, it returns an error and changes nothing.
func (e *Engine) RedrawReport(ctx context.Context, directory string, options ReportOptions) ([]chart.Table, error) {
	e, err := e.openStoredPaper(directory)
	if err != nil {
		return nil, err
	}
	var studies []*study
	isComplete := true
	for _, sweepDirectory := range e.listSweepDirectories(directory) {
		if _, err := os.Stat(filepath.Join(sweepDirectory, sweepdir.PlanFile)); err != nil && isReferenceDirectory(directory) {
			continue // the reference has only the summary of this study
		}
		index, err := readIndex(sweepDirectory)
		if err != nil {
			return nil, err
		}
		results, err := buildReportedResults(sweepDirectory, index, options)
		if err != nil {
			return nil, err
		}
		isComplete = isComplete && index.CountAllStates().CountRemaining() == 0
		studies = append(studies, &study{directory: sweepDirectory, results: results})
	}
	if isPaperDirectory(directory) || isReferenceDirectory(directory) {
		return nil, e.redrawPaperReport(ctx, directory, studies)
	}
	results := studies[0].results
	sources, err := sweepdir.ReadSources(directory)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", directory, err)
	}
	record := sweepRecord{directory: directory, plan: results.Plan, sources: sources, isStored: true}
	outcome, err := e.writeSweepFiles(ctx, record, results, derivedFiles{tables: isComplete, figures: true, redraw: true})
	if err != nil {
		return nil, err
	}
	return outcome.Tables, nil
}

// redrawPaperReport writes the report of the stored studies, without the claims that require others.
func (e *Engine) redrawPaperReport(ctx context.Context, directory string, studies []*study) error {
	paperReport, err := e.buildPaperReport(ctx, studies, selection{isPartial: true})
	if err != nil {
		return err
	}
	options := figures.Options{ThreadCount: e.Workers, Redraw: true}
	if isReferenceDirectory(directory) { // it is under version control, and has no manifest
		return paperReport.WriteReport(figures.Directory(directory), options)
	}
	return e.writePaperReport(ctx, directory, paperReport, options)
}

// isReferenceDirectory reports whether directory has the layout of [Paper.Reference].
func isReferenceDirectory(directory string) bool {
	return reference.HasIndex(os.DirFS(directory))
}

// buildReportedResults returns the results of index, or an error if a report of them would be wrong or would replace a
// better one.
func buildReportedResults(directory string, index *resume.ReplicateIndex, options ReportOptions) (*summary.Results, error) {
	if len(index.CorruptFiles) > 0 {
		return nil, newRepairError(directory, index.CorruptFiles[0])
	}
	if err := scheduler.CheckConsistency(index); err != nil {
		return nil, fmt.Errorf("%s: %w", directory, err)
	}
	results := index.BuildResults()
	missingCount := index.CountAllStates().CountRemaining()
	missing := "missing " + humanize.FormatCount(missingCount, "replicate")
	switch {
	case missingCount == 0:
	case hasSummary(directory):
		return nil, fmt.Errorf("%s is %s that its tables were computed from; restore its chunks directory, or run the config again", directory, missing)
	case !options.Partial:
		return nil, fmt.Errorf("%s is %s; run the config again to complete it, or pass --partial", directory, missing)
	default:
		results.Notes = append(results.Notes, "Incomplete: the sweep is "+missing+".")
	}
	return results, nil
}
