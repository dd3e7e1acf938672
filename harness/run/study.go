package run

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/eigenlab/eigenlab/harness/claim"
	"github.com/eigenlab/eigenlab/harness/internal/config"
	"github.com/eigenlab/eigenlab/harness/internal/dataset"
	"github.com/eigenlab/eigenlab/harness/internal/dependency"
	"github.com/eigenlab/eigenlab/harness/internal/plan"
	"github.com/eigenlab/eigenlab/harness/internal/reference"
	"github.com/eigenlab/eigenlab/harness/internal/report"
	"github.com/eigenlab/eigenlab/harness/internal/resume"
	"github.com/eigenlab/eigenlab/harness/internal/scheduler"
	"github.com/eigenlab/eigenlab/harness/internal/sweepdir"
	"github.com/eigenlab/eigenlab/harness/internal/tables"
	"github.com/eigenlab/eigenlab/harness/summary"
	"github.com/eigenlab/eigenlab/internal/inputerr"
	"github.com/eigenlab/eigenlab/internal/outdir"
	"github.com/eigenlab/eigenlab/internal/parallel"
)

// study is the state of one embedded config during [Engine.RunPapers].
type study struct {
	file       File
	reference  fs.FS // the reference results of its paper, or nil
	directory  string
	isSelected bool
	sweep      *Sweep // nil if its data set is not available
	job        *scheduler.LockedJob
	record     sweepRecord
	results    *summary.Results
}

// selection contains the names that the patterns of a run select. The zero value selects everything.
type selection struct {
	isPartial bool
	figures   []string
	claims    []string
}

// includesClaim reports whether the claim is selected, or is about a selected figure or study.
func (s selection) includesClaim(c claim.Claim) bool {
	isSelected := func(name string) bool { return slices.Contains(s.figures, name) }
	return !s.isPartial || slices.Contains(s.claims, c.ID) || s.claims == nil && slices.ContainsFunc(slices.Concat(c.Figures, c.Studies), isSelected)
}

// selectStudies returns all studies, with those marked that options.Patterns requires, and the selected names.
func (e *Engine) selectStudies(options PaperOptions) (studies []*study, selected selection, err error) {
	selected.isPartial = len(options.Patterns) > 0
	for _, paper := range e.Papers {
		for _, file := range paper.Studies {
			studies = append(studies, &study{
				file:       file,
				reference:  paper.Reference,
				directory:  filepath.Join(options.Directory, studiesDirectory, file.GetName()),
				isSelected: !selected.isPartial,
			})
		}
	}
	for _, pattern := range options.Patterns {
		figureNames, claimIDs := e.applyPattern(studies, pattern)
		if len(figureNames)+len(claimIDs) == 0 {
			figureNames, _ = e.applyPattern(studies, "*")
			if e.userPaper != nil {
				return nil, selected, inputerr.Newf("no figure, study or claim is called %q; the studies and figures are %s", pattern, strings.Join(figureNames, ", "))
			}
			figureNames = slices.DeleteFunc(figureNames, func(name string) bool { return !report.IsPaperFigure(name) })
			slices.Sort(figureNames)
			return nil, selected, inputerr.Newf("no figure, study or claim is called %q; 'eigenlab list claims' shows the claims, and the papers' figures are %s",
				pattern, strings.Join(slices.Compact(figureNames), ", "))
		}
		selected.figures = append(selected.figures, figureNames...)
		selected.claims = append(selected.claims, claimIDs...)
	}
	return studies, selected, nil
}

// applyPattern selects the studies that pattern requires. It returns the names of the matching figures and studies with the
// figures of the matching claims and studies, and the IDs of the matching claims.
func (e *Engine) applyPattern(studies []*study, pattern string) (figureNames, claimIDs []string) {
	isMatch := func(name string) bool {
		matches, _ := path.Match(strings.ToLower(pattern), strings.ToLower(name)) // a malformed pattern matches nothing
		return matches
	}
	var requiredStudies []string
	for _, paper := range e.Papers {
		for _, diagram := range paper.Diagrams {
			if isMatch(diagram.Name) {
				figureNames = append(figureNames, diagram.Name)
			}
		}
		for _, c := range paper.listClaims(nil) {
			if isMatch(c.ID) {
				claimIDs = append(claimIDs, c.ID)
				figureNames = slices.Concat(figureNames, []string{c.ID}, c.Figures)
				requiredStudies = append(requiredStudies, c.Studies...)
			}
		}
	}
	if e.userPaper != nil {
		for _, spec := range slices.DeleteFunc(slices.Clone(e.userPaper.Figures), func(spec config.CompositeSpec) bool { return !isMatch(spec.Name) }) {
			figureNames = append(figureNames, spec.Name)
			for _, part := range spec.Parts {
				requiredStudies = append(requiredStudies, path.Dir(part))
			}
		}
	}
	for _, s := range studies {
		studyName := s.file.GetName()
		matchingNames := append([]string{studyName}, config.ReadOutline(s.file.Data).Figures...)
		if !isMatch(studyName) {
			matchingNames = slices.DeleteFunc(matchingNames, func(name string) bool { return !isMatch(name) })
		}
		figureNames = append(figureNames, matchingNames...)
		if len(matchingNames) > 0 || slices.Contains(requiredStudies, studyName) {
			s.isSelected = true
		}
	}
	return figureNames, claimIDs
}

// listSearches returns the searches of the claims about the study s, which must have results.
func (e *Engine) listSearches(s *study) []claimSearch {
	p := s.results.Plan
	searches := listDeclaredSearches(s.directory, p, nil)
	for _, c := range e.collectFromPapers(func(p Paper) []claim.Claim { return p.Claims }) {
		if c.Search != nil && c.Search.Study == p.Name {
			searches = append(searches, claimSearch{claim: c, plan: p, sweepDirectory: s.directory})
		}
	}
	return searches
}

// loadStudies parses the configs of the selected studies. A missing data set is an error only for a paper without
// reference results.
func (e *Engine) loadStudies(studies []*study, options ConfigOptions) error {
	errs := make([]error, len(studies))
	parallel.RunTasks(e.Workers, len(studies), func(_, i int) {
		s := studies[i]
		if !s.isSelected {
			return
		}
		s.sweep, errs[i] = e.parseStudy(s.file, options)
		if errs[i] == nil {
			s.sweep.Plan.Flags = options.listFlags()
		}
		if errors.Is(errs[i], dataset.ErrNotFound) && s.reference != nil {
			errs[i] = nil
		}
	})
	return cmp.Or(errs...)
}

// computeStudies completes the selected studies on one pool of workers, and reads the others if they are stored.
// It calls clearReport before it changes a study.
func (e *Engine) computeStudies(ctx context.Context, studies []*study, clearReport func() error) error {
	var jobs []*scheduler.LockedJob
	var restoredNames []string
	for _, s := range studies {
		switch {
		case !s.isSelected:
			if index, err := readIndex(s.directory); err == nil { // the report includes the study only if it is complete
				s.results, _ = buildReportedResults(s.directory, index, ReportOptions{})
			}
		case s.sweep == nil:
			if err := e.restoreStudy(s); err != nil {
				return err
			}
			restoredNames = append(restoredNames, s.file.GetName())
		default:
			job, err := e.openJob(ctx, s.sweep.bound, SweepOptions{Directory: s.directory}, dependency.Everything)
			if err != nil {
				return err
			}
			defer job.Unlock()
			s.job = job
			s.record = sweepRecord{directory: s.directory, plan: s.sweep.Plan, sources: s.sweep.bound.Sources}
			jobs = append(jobs, job)
			if job.Index.CountAllStates().CountRemaining() == 0 {
				continue
			}
			if err := clearReport(); err != nil {
				return err
			}
			if err := e.prepareDirectory(ctx, s.record, job.Job); err != nil {
				return err
			}
		}
	}
	if restoredNames != nil {
		fmt.Fprintf(e.Log, "The data of %s is not available, so stored results are redrawn; --data DIR or --download recomputes them.\n",
			strings.Join(restoredNames, ", "))
	}
	if err := e.computeJobs(ctx, "studies", jobs...); err != nil {
		return err
	}
	for _, s := range studies {
		if s.job != nil {
			s.results = s.job.Index.BuildResults()
		}
		if s.isSelected {
			writeTables := func(update *outdir.Update) error { return tables.WriteTables(s.results, update, e.Workers) }
			if err := e.updateDirectory(ctx, s.record, writeTables); err != nil {
				return err
			}
		}
	}
	return nil
}

// restoreStudy sets the results of a study whose data set is not available. It uses those that an earlier run computed
// from the data if they are complete and current, and otherwise copies the reference results.
func (e *Engine) restoreStudy(s *study) error {
	referenceFiles := reference.OpenStudy(s.reference, s.file.GetName())
	p, err := sweepdir.ReadPlan(referenceFiles)
	if err != nil {
		return fmt.Errorf("the reference results of %s: %w", s.file.GetName(), err)
	}
	directory, err := sweepdir.CreateDirectory(s.directory, p.Experiment)
	if err != nil {
		return err
	}
	if earlier, err := resume.ReadIndex(directory.OpenFS()); err == nil {
		if err := directory.QuarantineChunks(earlier.CorruptFiles, e.Log); err != nil {
			return err
		}
		_, revisionErr := plan.FindCurrentExperiment(earlier.Plan, e.ListExperiments())
		isComplete := earlier.CountAllStates().CountRemaining() == 0
		isComputedFromData := earlier.Plan.Note == ""
		if revisionErr == nil && isComplete && isComputedFromData {
			s.results = earlier.BuildResults()
			s.record = sweepRecord{directory: s.directory, plan: earlier.Plan, isStored: true}
			s.record.sources, err = sweepdir.ReadSources(s.directory)
			return err
		}
	}
	p.Note = "Redrawn from the reference results: the data was not available."
	index := resume.NewReplicateIndex(p)
	chunks, err := index.ReadChunks(referenceFiles)
	if err != nil {
		return err
	}
	s.results = index.BuildResults()
	s.record = sweepRecord{directory: s.directory, plan: p}
	return directory.CopyChunks(referenceFiles, chunks)
}
