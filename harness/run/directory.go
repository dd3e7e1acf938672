package run

import (
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/eigenlab/eigenlab/harness/internal/plan"
	"github.com/eigenlab/eigenlab/harness/internal/resume"
	"github.com/eigenlab/eigenlab/harness/internal/scheduler"
	"github.com/eigenlab/eigenlab/harness/internal/sweepdir"
	"github.com/eigenlab/eigenlab/harness/internal/tables"
	"github.com/eigenlab/eigenlab/harness/summary"
	"github.com/eigenlab/eigenlab/internal/atomicfile"
	"github.com/eigenlab/eigenlab/internal/outdir"
)

// sweepRecord describes what a sweep's directory was computed from.
type sweepRecord struct {
	directory string
	plan      *summary.Plan
	sources   plan.Sources
	// isStored is true if the record was read from the directory, whose sources.json is then retained as it is.
	isStored bool
	// sweep runs the searches of the declared claims. If it is nil, their stored results are used.
	sweep *plan.Sweep
}

// updateDirectory replaces the output files of a sweep's directory with its record and the files that writeDerived
// writes. If writeDerived is nil, all derived files are removed.
func (e *Engine) updateDirectory(ctx context.Context, record sweepRecord, writeDerived func(*outdir.Update) error) error {
	update, err := outdir.BeginUpdate(ctx, record.directory, outdir.UpdateOptions{
		Inputs:      append(slices.Collect(maps.Values(record.sources.Files)), record.sources.Config),
		Log:         e.Log,
		ProvenFiles: e.listProvenFiles(record.directory),
	})
	if err != nil {
		return err
	}
	defer update.Close()
	previous, _ := sweepdir.ReadPlan(os.DirFS(record.directory)) // nil for a new directory
	if err := record.writeFiles(update); err != nil {
		return err
	}
	if writeDerived != nil {
		if err := writeDerived(update); err != nil {
			return err
		}
	}
	if err := e.preserveConfig(record, previous); err != nil {
		return err
	}
	return update.Commit()
}

func (r sweepRecord) writeFiles(update *outdir.Update) error {
	configName := sweepdir.ConfigFile
	existingConfig, _ := os.ReadFile(filepath.Join(r.directory, configName)) // nil if there is none
	if !update.CanWriteFile(configName) && string(existingConfig) != r.plan.Config {
		configName = sweepdir.ResolvedConfigFile
	}
	if err := update.WriteFile(configName, []byte(r.plan.Config)); err != nil {
		return err
	}
	sources := r.sources
	if text, err := os.ReadFile(filepath.Join(r.directory, sweepdir.SourcesFile)); err == nil && r.isStored && update.RetainFiles(text, sweepdir.SourcesFile) {
		sources = plan.Sources{}
	}
	return sweepdir.Directory{Root: r.directory}.WritePlan(r.plan, sources, update.WriteFile)
}

// listProvenFiles returns the files of a directory without a manifest that equal what its plan and replicates produce.
func (e *Engine) listProvenFiles(directory string) []string {
	if outdir.HasManifest(directory) {
		return nil
	}
	files := os.DirFS(directory)
	index, err := resume.ReadIndex(files)
	if err != nil {
		return nil
	}
	names := []string{sweepdir.PlanFile}
	if text, _ := os.ReadFile(filepath.Join(directory, sweepdir.ConfigFile)); string(text) == index.Plan.Config {
		names = append(names, sweepdir.ConfigFile)
	}
	for _, table := range tables.ListTables(index.BuildResults()) {
		if table.CompareFile(files, e.Workers) == nil {
			names = append(names, table.File)
		}
	}
	return names
}

// preserveConfig copies the config of the previous plan to the history directory, and says so, if the new plan omits
// some of its results. previous may be nil.
func (e *Engine) preserveConfig(record sweepRecord, previous *summary.Plan) error {
	if previous == nil || previous.Config == record.plan.Config || containsPlan(record.plan, previous) {
		return nil
	}
	const hashBytes = 4
	checksum := sha256.Sum256([]byte(previous.Config))
	path := filepath.Join(record.directory, outdir.HistoryDirectory, fmt.Sprintf("config-%x.yaml", checksum[:hashBytes]))
	fmt.Fprintf(e.Log, "The previous config had cells, methods, metrics or replicates that this one omits, so the tables no longer "+
		"show them. They remain stored, and running the previous config, which is saved as %s, restores them.\n", path)
	return atomicfile.WriteFile(path, []byte(previous.Config))
}

// containsPlan reports whether outer has every cell, method name, metric and replicate of inner.
func containsPlan(outer, inner *summary.Plan) bool {
	listParts := func(p *summary.Plan) map[string]bool {
		parts := map[string]bool{}
		for _, cell := range p.Cells {
			parts[fmt.Sprint("cell ", p.Seed, cell.Params)] = true
		}
		for _, method := range p.Methods {
			parts[fmt.Sprint("method ", method.Family, method.Params)] = true
		}
		for _, metric := range p.Metrics {
			parts["metric "+metric.Name] = true
		}
		return parts
	}
	outerParts := listParts(outer)
	for part := range listParts(inner) {
		if !outerParts[part] {
			return false
		}
	}
	return outer.Replicates == inner.Replicates || outer.Replicates.Min >= inner.Replicates.Max
}

// prepareDirectory makes record current before the replicates of job are computed. It removes the derived files, because
// they would belong to another run if this one were interrupted, and retires stale replicates. It does nothing if the
// directory has the plan and no replicate remains.
func (e *Engine) prepareDirectory(ctx context.Context, record sweepRecord, job *scheduler.Job) error {
	if job.Index.CountAllStates().CountRemaining() == 0 && sweepdir.HasPlan(record.directory, record.plan) {
		return nil
	}
	if err := e.updateDirectory(ctx, record, nil); err != nil {
		return err
	}
	return job.RetireStaleMethods(sweepdir.Directory{Root: record.directory}, e.Log)
}
