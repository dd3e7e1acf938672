package run

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/eigenlab/eigenlab/figures"
	"github.com/eigenlab/eigenlab/harness/chart"
	"github.com/eigenlab/eigenlab/harness/claim"
	"github.com/eigenlab/eigenlab/harness/internal/report"
	"github.com/eigenlab/eigenlab/harness/internal/resume"
	"github.com/eigenlab/eigenlab/harness/internal/sweepdir"
	"github.com/eigenlab/eigenlab/harness/internal/tables"
	"github.com/eigenlab/eigenlab/harness/summary"
	"github.com/eigenlab/eigenlab/internal/outdir"
)

// MaxTerminalRows is the maximum number of rows of a table that is intended for a terminal.
const MaxTerminalRows = 60

// Outcome is the result of a sweep.
type Outcome struct {
	Results  *summary.Results
	Verdicts []claim.Result // of the claims that the config declares
	Tables   []chart.Table  // the comparison of the methods and the verdicts, shortened for a terminal
	Warnings []string
}

// writeDerivedFiles replaces the output files of a complete sweep with everything that is derived from its replicates.
func (e *Engine) writeDerivedFiles(ctx context.Context, record sweepRecord, index *resume.ReplicateIndex, withFigures bool) (*Outcome, error) {
	if err := (sweepdir.Directory{Root: record.directory}).CompactChunks(); err != nil {
		return nil, err
	}
	results := index.BuildResults()
	outcome, err := e.writeSweepFiles(ctx, record, results, derivedFiles{tables: true, figures: withFigures})
	if err != nil {
		return nil, err
	}
	if impreciseCells := index.ListImpreciseCells(); impreciseCells != nil {
		outcome.addWarning("%d cells reached %d replicates without meeting the target precision, such as %s.",
			len(impreciseCells), index.Plan.Replicates.Max, index.Plan.DescribeCell(impreciseCells[0]))
	}
	if len(index.Conflicts) > 0 {
		outcome.addWarning("%s", describeConflicts(index))
	}
	failureWarnings, err := describeProblems(record.directory, results)
	outcome.Warnings = append(outcome.Warnings, failureWarnings...)
	return outcome, err
}

func (o *Outcome) addWarning(format string, args ...any) {
	o.Warnings = append(o.Warnings, fmt.Sprintf(format, args...))
}

// derivedFiles selects the files to write besides the comparison and the verdicts.
type derivedFiles struct {
	tables, figures bool
	redraw          bool // also figures that are unchanged
}

func (e *Engine) writeSweepFiles(ctx context.Context, record sweepRecord, results *summary.Results, files derivedFiles) (*Outcome, error) {
	studies, err := e.completeSearches(ctx, listDeclaredSearches(record.directory, results.Plan, record.sweep))
	if err != nil {
		return nil, err
	}
	name := results.Plan.Name
	studies[name] = results
	verdicts := claim.Judge(claim.BuildDeclaredClaims(results.Plan, name), studies, e.Workers)
	for i := range verdicts {
		verdicts[i].Command = report.FormatRunCommand(results.Plan)
	}
	sweepReport := report.NewSweep(results, verdicts)
	err = e.updateDirectory(ctx, record, func(update *outdir.Update) error {
		err := sweepReport.WriteData(update)
		if err == nil && files.tables {
			err = tables.WriteTables(results, update, e.Workers)
		}
		if err == nil && files.figures {
			err = sweepReport.WriteReport(update, figures.Options{ThreadCount: e.Workers, Redraw: files.redraw})
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return &Outcome{Results: results, Verdicts: verdicts, Tables: sweepReport.ListTerminalTables(MaxTerminalRows)}, nil
}

// describeProblems returns a warning with the first failure of each method, and another with its first warning. Failed
// replicates are valid results, so it returns an error only if a method failed on every replicate.
func describeProblems(directory string, results *summary.Results) (warnings []string, err error) {
	var alwaysFailing []string
	for _, groups := range summary.SplitBy(results.Groups, "method") {
		failedCount, warnedCount, totalCount := 0, 0, 0
		for _, g := range groups {
			failedCount += len(g.Failures)
			warnedCount += len(g.Warnings)
			totalCount += len(g.Replicates)
		}
		if i := slices.IndexFunc(groups, func(g *summary.Group) bool { return g.Warnings != nil }); i >= 0 {
			warnings = append(warnings, fmt.Sprintf("%s warned on %d of %d replicates, which %s lists. The first: %s",
				groups[i].Method.Name, warnedCount, totalCount, tables.WarningsFile, groups[i].Warnings[0].Message))
		}
		if failedCount == 0 {
			continue
		}
		group := groups[slices.IndexFunc(groups, func(g *summary.Group) bool { return g.Failures != nil })]
		failure := group.Failures[0]
		warnings = append(warnings, fmt.Sprintf("%s failed on %d of %d replicates. The first: %s\nTo repeat it: %s",
			group.Method.Name, failedCount, totalCount, failure.Message, group.FormatReplayCommand(directory, failure.Replicate)))
		if failedCount == totalCount {
			alwaysFailing = append(alwaysFailing, group.Method.Name)
		}
	}
	if alwaysFailing != nil {
		err = fmt.Errorf("every replicate of %s failed", strings.Join(alwaysFailing, " and of "))
	}
	return warnings, err
}

func describeConflicts(index *resume.ReplicateIndex) string {
	first := index.Conflicts[0]
	return fmt.Sprintf("conflict: %d replicates are stored twice with different values, such as replicate %d of %s in the cell %s, "+
		"whose %s is both %v and %v; a method must draw its random numbers from the seed that it receives",
		len(index.Conflicts), first.Replicate, index.Plan.Methods[first.Method].Name, index.Plan.DescribeCell(first.Cell),
		first.Metric, first.FirstValue, first.SecondValue)
}
