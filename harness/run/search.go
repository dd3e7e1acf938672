package run

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"slices"

	"github.com/eigenlab/eigenlab/harness"
	"github.com/eigenlab/eigenlab/harness/claim"
	"github.com/eigenlab/eigenlab/harness/internal/config"
	"github.com/eigenlab/eigenlab/harness/internal/dependency"
	"github.com/eigenlab/eigenlab/harness/internal/plan"
	"github.com/eigenlab/eigenlab/harness/internal/resume"
	"github.com/eigenlab/eigenlab/harness/internal/scheduler"
	"github.com/eigenlab/eigenlab/harness/internal/search"
	"github.com/eigenlab/eigenlab/harness/internal/tables"
	"github.com/eigenlab/eigenlab/harness/summary"
	"github.com/eigenlab/eigenlab/internal/humanize"
	"github.com/eigenlab/eigenlab/internal/outdir"
	"github.com/eigenlab/eigenlab/internal/parallel"
)

// A cell is scored on a tenth of the sweep's replicates, within these limits. The selected cell is confirmed on
// confirmationFactor times as many, or on as many as the sweep has if that is more.
const (
	pilotDivisor       = 10
	minPilotReplicates = 16
	maxPilotReplicates = 100
	confirmationFactor = 16
)

// claimSearch is the search of one claim in the sweep that is stored in sweepDirectory.
type claimSearch struct {
	claim          claim.Claim
	plan           *summary.Plan
	sweepDirectory string
	sweep          *plan.Sweep // nil if the search can only be read
}

// listDeclaredSearches returns the searches of the claims that the config of p declares. sweep may be nil.
func listDeclaredSearches(directory string, p *summary.Plan, sweep *plan.Sweep) []claimSearch {
	var searches []claimSearch
	for _, c := range claim.BuildDeclaredClaims(p, p.Name) {
		if c.Search != nil {
			searches = append(searches, claimSearch{claim: c, plan: p, sweepDirectory: directory, sweep: sweep})
		}
	}
	return searches
}

func (s claimSearch) getDirectory() string {
	return filepath.Join(s.sweepDirectory, filepath.FromSlash(s.claim.GetSearchStudy()))
}

func (s claimSearch) countCells() int {
	return cmp.Or(s.claim.Search.CellCount, search.DefaultCellCount)
}

func (s claimSearch) countPilotReplicates() int {
	return min(max(s.plan.Replicates.Min/pilotDivisor, minPilotReplicates), maxPilotReplicates)
}

func (s claimSearch) countConfirmationReplicates() int {
	return max(confirmationFactor*s.countPilotReplicates(), s.plan.Replicates.Min)
}

// describePendingSearches returns a sentence with the maximum number of replicates of each search that has no result.
func describePendingSearches(searches []claimSearch) []string {
	var notes []string
	for _, s := range searches {
		if s.readIndex() != nil {
			continue
		}
		pilotCount := (s.countCells() + search.FinalistCount*(search.FinalistFactor-1)) * s.countPilotReplicates()
		notes = append(notes, fmt.Sprintf("The search of %s adds at most %s of each method, in %d cells.",
			s.claim.ID, humanize.FormatCount(pilotCount+s.countConfirmationReplicates(), "replicate"), s.countCells()))
	}
	return notes
}

// computeHash returns a hash of everything that determines the selected cell.
func (s claimSearch) computeHash() string {
	spec := slices.DeleteFunc(slices.Clone(s.plan.Claims), func(spec harness.ClaimSpec) bool { return spec.ID != s.claim.ID })
	text, _ := json.Marshal([]any{plan.ComputePlanHash(s.plan), s.plan.Version, s.claim.Search, spec}) // all numbers are finite
	return fmt.Sprintf("%x", sha256.Sum256(text))
}

// readIndex returns the stored replicates of the selected cell, or nil unless they are complete and belong to this search.
func (s claimSearch) readIndex() *resume.ReplicateIndex {
	index, err := readIndex(s.getDirectory())
	if err != nil || index.Plan.SearchHash != s.computeHash() || index.CountAllStates().CountRemaining() > 0 {
		return nil
	}
	return index
}

// completeSearches runs the searches that have a sweep and no current result. It returns the results of all finished
// searches, under the names that [claim.Judge] expects.
func (e *Engine) completeSearches(ctx context.Context, searches []claimSearch) (map[string]*summary.Results, error) {
	indices := make([]*resume.ReplicateIndex, len(searches))
	var pending []int
	for i, s := range searches {
		indices[i] = s.readIndex()
		// The files that an external method reads are checked as its search repeats.
		if s.sweep != nil && (indices[i] == nil || s.plan.HasExternalCode()) {
			pending = append(pending, i)
		}
	}
	if pending != nil {
		fmt.Fprintf(e.Log, "Searching for counterexamples to %s.\n", humanize.FormatCount(len(pending), "claim"))
		concurrentCount := min(e.Workers, len(pending))
		searchEngine := *e
		searchEngine.Workers /= concurrentCount
		searchEngine.MemoryBytes /= float64(concurrentCount)
		searchEngine.Log = io.Discard
		errs := make([]error, len(pending))
		parallel.RunTasks(concurrentCount, len(pending), func(_, i int) {
			indices[pending[i]], errs[i] = searchEngine.runSearch(ctx, searches[pending[i]])
		})
		if err := cmp.Or(errs...); err != nil {
			return nil, err
		}
	}
	results := map[string]*summary.Results{}
	for i, index := range indices {
		if index != nil {
			results[searches[i].claim.GetSearchStudy()] = index.BuildResults()
		}
	}
	return results, nil
}

// runSearch selects a cell on pilot replicates, and stores it as a sweep with another seed.
func (e *Engine) runSearch(ctx context.Context, s claimSearch) (*resume.ReplicateIndex, error) {
	pilotPlan := s.derivePlan("pilot", s.countPilotReplicates())
	cell, err := search.FindWorstCell(search.Problem{
		Bases:      s.listBases(),
		Dimensions: s.listDimensions(),
		Seed:       harness.NewSeed(fmt.Sprint("search ", s.plan.Seed)),
		CellCount:  s.countCells(),
		Score:      s.claim.ScoreCell,
		IsValid: func(cell harness.Params) bool {
			sweep, err := s.sweep.BindCells(pilotPlan, cell)
			return err == nil && sweep.Costs[0].Bytes <= maxSearchedCellBytes
		},
		Simulate: func(cells []harness.Params, factor int) ([]*summary.Results, error) {
			index, err := e.computeCells(ctx, s, s.derivePlan("pilot", factor*s.countPilotReplicates()), cells)
			if err != nil {
				return nil, err
			}
			var results []*summary.Results
			for groups := range slices.Chunk(index.BuildResults().Groups, len(index.Plan.Methods)) {
				results = append(results, &summary.Results{Plan: index.Plan, Groups: groups})
			}
			return results, nil
		},
	})
	if err != nil {
		return nil, err
	}
	var cells []harness.Params
	if cell != nil {
		cells = append(cells, cell)
	}
	index, err := e.computeCells(ctx, s, s.derivePlan("confirmation", s.countConfirmationReplicates()), cells)
	if err == nil && cell != nil {
		index.Plan.Config, err = config.FormatCellConfig(index.Plan)
	}
	if err != nil {
		return nil, err
	}
	record := sweepRecord{directory: s.getDirectory(), plan: index.Plan, sources: s.sweep.Sources}
	return index, e.updateDirectory(ctx, record, func(update *outdir.Update) error {
		return tables.WriteTables(index.BuildResults(), update, e.Workers)
	})
}

// maxSearchedCellBytes is the memory above which a search skips a cell. It is not the limit of the machine, on which no
// result may depend.
const maxSearchedCellBytes = 4e9

// derivePlan returns the plan of one stage of the search, without its cells. Each stage has its own seed.
func (s claimSearch) derivePlan(stage string, replicateCount int) summary.Plan {
	const seedBits = 31
	p := summary.Plan{
		Name: s.claim.ID, Experiment: s.plan.Experiment, Revision: s.plan.Revision, Version: s.plan.Version,
		Keys: s.plan.Keys, Inputs: s.plan.Inputs, Config: s.plan.Config, SearchHash: s.computeHash(),
		Seed:       harness.NewSeed(fmt.Sprint(stage, s.plan.Seed))[0] % (1 << seedBits),
		Replicates: summary.Replicates{Min: replicateCount, Max: replicateCount},
		Methods:    s.plan.Methods,
	}
	for _, metric := range s.plan.Metrics {
		if names := s.claim.Search.Metrics; !metric.Curve && (names == nil || slices.Contains(names, metric.Name)) {
			p.Metrics = append(p.Metrics, metric)
		}
	}
	return p
}

// computeCells computes the replicates of cells that the directory of the search does not contain yet.
func (e *Engine) computeCells(ctx context.Context, s claimSearch, p summary.Plan, cells []harness.Params) (*resume.ReplicateIndex, error) {
	sweep, err := s.sweep.BindCells(p, cells...)
	if err != nil {
		return nil, err
	}
	job, err := e.openJob(ctx, sweep, SweepOptions{Directory: s.getDirectory()}, dependency.Everything)
	if err != nil {
		return nil, err
	}
	defer job.Unlock()
	if err := job.RetireStaleMethods(job.Directory, e.Log); err != nil {
		return nil, err
	}
	return job.Index, scheduler.ComputeJobs(ctx, p.Name, []*scheduler.Job{job.Job}, e.newSchedulerOptions())
}

// listBases returns the cells of the sweep that match the filter of the search, without those that differ from an earlier
// one only in the searched keys.
func (s claimSearch) listBases() []harness.Params {
	where := maps.Clone(s.claim.Search.Where)
	maps.DeleteFunc(where, func(key string, _ harness.Value) bool { return summary.IsMethodKey(key) })
	var bases []harness.Params
	isListed := map[string]bool{}
	for _, cell := range s.plan.Cells {
		fixed := maps.Clone(cell.Params)
		maps.DeleteFunc(fixed, func(key string, _ harness.Value) bool {
			_, isSearched := s.claim.Search.Ranges[key]
			return isSearched
		})
		group := summary.Group{Cell: cell.Params}
		if key := fmt.Sprint(fixed, len(cell.Params)); !isListed[key] && group.MatchesFilter(where) {
			isListed[key] = true
			bases = append(bases, cell.Params)
		}
	}
	return bases
}

func (s claimSearch) listDimensions() []search.Dimension {
	var dimensions []search.Dimension
	for _, key := range s.plan.Keys {
		if r, isSearched := s.claim.Search.Ranges[key.Name]; isSearched {
			dimensions = append(dimensions, search.Dimension{Key: key.Name, Range: r, IsInteger: key.Type == harness.Integer})
		}
	}
	return dimensions
}
