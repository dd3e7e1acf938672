package run

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/eigenlab/eigenlab/harness/claim"
	"github.com/eigenlab/eigenlab/harness/internal/config"
	"github.com/eigenlab/eigenlab/harness/internal/report"
	"github.com/eigenlab/eigenlab/harness/summary"
	"github.com/eigenlab/eigenlab/internal/shell"
)

// ListClaims returns the claims of all papers. A claim that a config declares has only its ID, paper and study.
func (e *Engine) ListClaims() []claim.Claim {
	return e.collectFromPapers(func(p Paper) []claim.Claim { return p.listClaims(nil) })
}

// listClaims returns the paper's claims, followed by those that the configs of its studies declare. A declared claim whose
// study is not in studiesByName has an empty test, so the number of tests does not depend on the studies that ran.
func (p Paper) listClaims(studiesByName map[string]*summary.Results) []claim.Claim {
	claims := slices.Clone(p.Claims)
	for _, file := range p.Studies {
		if results := studiesByName[file.GetName()]; results != nil {
			claims = append(claims, claim.BuildDeclaredClaims(results.Plan, file.GetName())...)
			continue
		}
		for _, id := range config.ReadOutline(file.Data).Claims {
			claims = append(claims, claim.Claim{ID: id, Studies: []string{file.GetName()}, Test: func(*claim.Trial) {}})
		}
	}
	for i := range claims {
		claims[i].Paper = cmp.Or(claims[i].Paper, p.Citation)
		claims[i].Version = cmp.Or(claims[i].Version, p.Version)
	}
	return claims
}

// buildPaperReport runs the searches of the selected claims, and evaluates the claims of each paper on the studies that have
// results. If the selection is partial, it omits the claims that require a missing study or search.
func (e *Engine) buildPaperReport(ctx context.Context, studies []*study, selected selection) (report.Report, error) {
	var paperReport report.Report
	studiesByName := map[string]*summary.Results{}
	var searches []claimSearch
	for _, s := range studies {
		if s.results == nil {
			continue
		}
		studiesByName[s.results.Plan.Name] = s.results
		for _, search := range e.listSearches(s) {
			if s.sweep != nil && selected.includesClaim(search.claim) {
				search.sweep = s.sweep.bound
			}
			searches = append(searches, search)
		}
	}
	searchResults, err := e.completeSearches(ctx, searches)
	if err != nil {
		return paperReport, err
	}
	maps.Copy(studiesByName, searchResults)
	isIncomplete := func(r claim.Result) bool {
		isMissing := func(name string) bool { return studiesByName[name] == nil }
		return slices.ContainsFunc(r.Studies, isMissing) || r.Search != nil && isMissing(r.GetSearchStudy())
	}
	for _, paper := range e.Papers {
		// Every claim is evaluated, so that its significance level does not depend on which claims are omitted below.
		verdicts := claim.Judge(paper.listClaims(studiesByName), studiesByName, e.Workers)
		part := report.Paper{
			Citation: paper.Citation, Version: paper.Version, Caveat: paper.Caveat, Diagrams: paper.Diagrams,
			ClaimCount: len(verdicts), Verdicts: verdicts, FormatCommand: e.formatCommand,
		}
		if selected.isPartial {
			part.Verdicts = slices.DeleteFunc(verdicts, isIncomplete)
		}
		for i, verdict := range part.Verdicts {
			part.Verdicts[i].Command = e.formatCommand(verdict.ID, studiesByName[cmp.Or(verdict.Studies...)])
		}
		for _, file := range paper.Studies {
			if results := studiesByName[file.GetName()]; results != nil {
				part.Studies = append(part.Studies, results)
			}
		}
		paperReport.Papers = append(paperReport.Papers, part)
	}
	countWords := map[int]string{1: "One paper", 2: "Two papers", 3: "Three papers"}
	paperReport.Title = cmp.Or(countWords[len(e.Papers)], fmt.Sprint(len(e.Papers), " papers")) + ", checked by simulation"
	if e.userPaper != nil {
		paperReport.Title = e.userPaper.Title
		paperReport.Papers[0].Directory = e.userPaper.Directory
		paperReport.Papers[0].Diagrams = e.userPaper.buildComposites(studiesByName)
	}
	return paperReport, nil
}

// formatCommand returns the command that regenerates the figure, study or claim called name with the settings of study,
// which may be nil.
func (e *Engine) formatCommand(name string, study *summary.Results) string {
	words := []string{"eigenlab", "paper", name}
	if e.userPaper != nil {
		words = append(words, "--from", e.userPaper.Directory)
	}
	if study != nil {
		words = append(words, study.Plan.Flags...)
	}
	return shell.JoinWords(words...)
}
