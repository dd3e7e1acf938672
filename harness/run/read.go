package run

import (
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/eigenlab/eigenlab/harness/internal/plan"
	"github.com/eigenlab/eigenlab/harness/internal/resume"
	"github.com/eigenlab/eigenlab/harness/internal/sweepdir"
	"github.com/eigenlab/eigenlab/harness/store"
	"github.com/eigenlab/eigenlab/harness/summary"
	"github.com/eigenlab/eigenlab/internal/inputerr"
)

// ReadResults returns the stored results of the sweep in directory, which may be incomplete. It returns an error if a
// stored file is corrupt.
func ReadResults(directory string) (*summary.Results, error) {
	index, err := readIndex(directory)
	if err != nil {
		return nil, err
	}
	if len(index.CorruptFiles) > 0 {
		return nil, newRepairError(directory, index.CorruptFiles[0])
	}
	return index.BuildResults(), nil
}

func newRepairError(directory string, cause error) error {
	return fmt.Errorf("%s: %w; run the sweep again to repair it", directory, cause)
}

// readIndex reads the plan and the replicates of the sweep in directory. Its errors name the directory.
func readIndex(directory string) (*resume.ReplicateIndex, error) {
	p, err := readPlan(directory)
	if err != nil {
		return nil, err
	}
	index := resume.NewReplicateIndex(p)
	if _, err := index.ReadChunks(os.DirFS(directory)); err != nil {
		return nil, fmt.Errorf("%s: %w", directory, err)
	}
	return index, nil
}

func readPlan(directory string) (*summary.Plan, error) {
	p, err := sweepdir.ReadPlan(os.DirFS(directory))
	_, isCorrupt := errors.AsType[*store.CorruptFileError](err)
	switch {
	case isCorrupt && !errors.Is(err, store.ErrNewerFormat):
		return nil, newRepairError(directory, err)
	case errors.Is(err, fs.ErrNotExist):
		return nil, inputerr.NewAt(directory, 0, 0, "is not a sweep's directory: it has no %s", sweepdir.PlanFile)
	case err != nil:
		return nil, inputerr.NewAt(directory, 0, 0, "%w", err)
	}
	return p, nil
}

// bindStoredPlan prepares a stored plan for running, with the scripts and data files that directory records.
func (e *Engine) bindStoredPlan(directory string, stored *summary.Plan) (*plan.Sweep, error) {
	sources, err := sweepdir.ReadSources(directory)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", directory, err)
	}
	return plan.BindStoredPlan(stored, sources, e.ListExperiments())
}
