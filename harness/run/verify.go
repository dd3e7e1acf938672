package run

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/eigenlab/eigenlab/harness/internal/dependency"
	"github.com/eigenlab/eigenlab/harness/internal/plan"
	"github.com/eigenlab/eigenlab/harness/internal/reference"
	"github.com/eigenlab/eigenlab/harness/internal/resume"
	"github.com/eigenlab/eigenlab/harness/internal/scheduler"
	"github.com/eigenlab/eigenlab/harness/internal/sweepdir"
	"github.com/eigenlab/eigenlab/harness/internal/tables"
	"github.com/eigenlab/eigenlab/harness/internal/verify"
	"github.com/eigenlab/eigenlab/harness/summary"
	"github.com/eigenlab/eigenlab/internal/humanize"
	"github.com/eigenlab/eigenlab/internal/inputerr"
	"github.com/eigenlab/eigenlab/internal/outdir"
)

// Verification is the result of verifying one sweep.
type Verification struct {
	Directory string
	Findings  []string // one sentence for each failed check; nil if all passed
	Notes     []string // clauses that describe what was checked or skipped

	recomputation *verify.Recomputation
}

// VerifyResults checks the sweep in directory, or each study if directory is that of [Engine.RunPapers]. It checks the
// checksums, compares the tables with the stored replicates and with the papers' reference results, and recomputes
// sampleSize replicates of each sweep. A sampleSize of 0 selects a twentieth, limited to about 20 s. It modifies no
// file. A failed check is a finding, and not an error.
func (e *Engine) VerifyResults(ctx context.Context, directory string, sampleSize int) ([]*Verification, error) {
	if sampleSize < 0 {
		return nil, inputerr.Newf("--sample must not be negative, got %d", sampleSize)
	}
	var verifications []*Verification
	if isPaperDirectory(directory) {
		verifications = append(verifications, &Verification{Directory: directory})
		verifications[0].verifyManifest()
	}
	var jobs []*scheduler.Job
	for _, sweepDirectory := range e.listVerifiedDirectories(directory) {
		index, err := readIndex(sweepDirectory)
		if err != nil {
			return nil, err
		}
		v := &Verification{Directory: sweepDirectory}
		if err := e.verifyFiles(v, index); err != nil {
			return nil, err
		}
		e.prepareRecomputation(v, index, sampleSize)
		if v.recomputation != nil {
			jobs = append(jobs, v.recomputation.Job)
		}
		verifications = append(verifications, v)
	}
	if err := scheduler.ComputeJobs(ctx, "verify", jobs, e.newSchedulerOptions()); err != nil {
		return nil, err
	}
	for _, v := range verifications {
		if v.recomputation != nil {
			v.Findings = append(v.Findings, v.recomputation.ListFindings(describePlatform())...)
			agreement := "without a change"
			if count := v.recomputation.InexactCount; count > 0 {
				agreement = fmt.Sprintf("on another platform, where %d results agree only within a tolerance", count)
			}
			v.Notes = append(v.Notes, humanize.FormatCount(v.recomputation.Count, "replicate")+" recomputed "+agreement)
		}
	}
	return verifications, nil
}

// listVerifiedDirectories returns the directories of the sweeps in directory, and those of their finished searches.
func (e *Engine) listVerifiedDirectories(directory string) []string {
	directories := e.listSweepDirectories(directory)
	for _, sweepDirectory := range directories {
		p, err := readPlan(sweepDirectory)
		if err != nil { // the caller reports it
			continue
		}
		for _, s := range e.listSearches(&study{directory: sweepDirectory, results: &summary.Results{Plan: p}}) {
			if s.readIndex() != nil {
				directories = append(directories, s.getDirectory())
			}
		}
	}
	return directories
}

// verifyManifest checks every written file against its checksum, except those that a finding already names.
func (v *Verification) verifyManifest() {
	if !outdir.HasManifest(v.Directory) {
		v.Notes = append(v.Notes, "its figures and report are not checked, because it has no manifest")
		return
	}
	earlierFindings := v.Findings
	for _, finding := range outdir.VerifyFiles(v.Directory) {
		name, _, _ := strings.Cut(finding, " ")
		if !slices.ContainsFunc(earlierFindings, func(earlier string) bool { return strings.HasPrefix(earlier, name) }) {
			v.Findings = append(v.Findings, finding)
		}
	}
}

// verifyFiles runs the checks that need no recomputation.
func (e *Engine) verifyFiles(v *Verification, index *resume.ReplicateIndex) error {
	for _, corrupt := range index.CorruptFiles {
		v.Findings = append(v.Findings, corrupt.Error())
	}
	if len(index.Conflicts) > 0 {
		v.Findings = append(v.Findings, describeConflicts(index))
	}
	if err := scheduler.CheckConsistency(index); err != nil {
		v.Findings = append(v.Findings, err.Error())
	}
	isConfigThatWasRun := func(name string) bool {
		text, _ := os.ReadFile(filepath.Join(v.Directory, name))
		return string(text) == index.Plan.Config
	}
	defer v.verifyManifest()
	if !slices.ContainsFunc([]string{sweepdir.ConfigFile, sweepdir.ResolvedConfigFile}, isConfigThatWasRun) {
		v.Findings = append(v.Findings, sweepdir.ConfigFile+" is not the config that was run")
	}
	if missingCount := index.CountAllStates().CountRemaining(); missingCount > 0 {
		v.Findings = append(v.Findings, fmt.Sprintf("%d replicates are missing", missingCount))
		return nil
	}
	for _, table := range tables.ListTables(index.BuildResults()) {
		if err := table.CompareFile(os.DirFS(v.Directory), e.Workers); err != nil {
			v.Findings = append(v.Findings, err.Error())
		}
	}
	return e.compareWithReference(v, index)
}

func (e *Engine) compareWithReference(v *Verification, index *resume.ReplicateIndex) error {
	for _, paper := range e.Papers {
		study, isFound, err := reference.FindStudy(paper.Reference, plan.ComputePlanHash(index.Plan))
		if err != nil {
			return err
		}
		if isFound {
			findings, err := verify.CompareWithReference(reference.OpenStudy(paper.Reference, study.Name), study.Platform, index)
			v.Findings = append(v.Findings, findings...)
			v.Notes = append(v.Notes, "it matches the reference results")
			return err
		}
	}
	return nil
}

// prepareRecomputation selects the replicates to recompute, or records why there are none.
func (e *Engine) prepareRecomputation(v *Verification, index *resume.ReplicateIndex, sampleSize int) {
	sources, err := sweepdir.ReadSources(v.Directory)
	if err == nil && len(sources.Files) < len(index.Plan.Inputs) {
		v.Notes = append(v.Notes, "not recomputed, because its data is not available")
		return
	}
	sweep, err := e.bindStoredPlan(v.Directory, index.Plan)
	if errors.Is(err, plan.ErrOtherRevision) {
		v.Notes = append(v.Notes, "not recomputed, because "+err.Error())
		return
	}
	if err == nil {
		err = cmp.Or(scheduler.FindPrograms(sweep), checkProjectFiles(index, sources))
	}
	if err != nil {
		v.Findings = append(v.Findings, "cannot be recomputed: "+err.Error())
		return
	}
	// Each call checks a different sample, so that repeated verification covers more replicates.
	random := rand.New(rand.NewPCG(rand.Uint64(), rand.Uint64()))
	v.recomputation = verify.SampleReplicates(sweep, index, sampleSize, random)
}

// checkProjectFiles returns an error if a file of the project has changed since an external method read it.
func checkProjectFiles(index *resume.ReplicateIndex, sources plan.Sources) error {
	checker := dependency.NewChecker(sources, dependency.ProjectFiles)
	for m, method := range index.Plan.Methods {
		files, _ := index.GetDependencies(m)
		if change := checker.DescribeChange(files); change != "" {
			return fmt.Errorf("%s since %s read it; restore it, or run the config with a new --out, which retains these tables", change, method.Name)
		}
	}
	return nil
}
