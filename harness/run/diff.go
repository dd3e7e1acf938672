package run

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"github.com/eigenlab/eigenlab/harness"
	"github.com/eigenlab/eigenlab/harness/internal/dependency"
	"github.com/eigenlab/eigenlab/harness/internal/diff"
	"github.com/eigenlab/eigenlab/harness/internal/resume"
	"github.com/eigenlab/eigenlab/harness/summary"
	"github.com/eigenlab/eigenlab/internal/inputerr"
	"github.com/eigenlab/eigenlab/internal/parallel"
)

// DifferenceRow compares one metric of one method in one cell of two runs, A and B.
type DifferenceRow struct {
	Study string `json:"study,omitempty"` // for the directories of papers
	// Cell maps the sweep's keys to numbers, Booleans and strings.
	Cell      map[string]any `json:"cell"`
	CellLabel string         `json:"-"`
	Method    string         `json:"method"`
	Metric    string         `json:"metric"`
	IsPaired  bool           `json:"paired"`
	// Difference is the mean of B − A, and SE is its standard error. Each is nil if there is none.
	Difference    *float64 `json:"difference"`
	SE            *float64 `json:"se"`
	FailureCounts [2]int   `json:"failed"`
	// Outcome is identical, different, undecided, only-a or only-b.
	Outcome string `json:"outcome"`
}

// IsChange reports whether the row is significantly different, or is in one run only.
func (r DifferenceRow) IsChange() bool {
	return r.Outcome != string(diff.Identical) && r.Outcome != string(diff.Undecided)
}

// Difference describes how two result directories differ.
type Difference struct {
	Rows []DifferenceRow
	// Changes has a line for each added or removed cell, method and metric, and for each difference in config, inputs and environment.
	Changes []string
}

// DiffResults compares the sweeps, or the papers, in two directories. It pairs the replicates that share a draw, and tests all rows at a
// family-wise level of 1%.
func (e *Engine) DiffResults(directoryA, directoryB string) (*Difference, error) {
	if isPaperDirectory(directoryA) != isPaperDirectory(directoryB) {
		return nil, inputerr.Newf("%s and %s must both be the directories of sweeps, or both of papers", directoryA, directoryB)
	}
	var indices [2]map[string]*resume.ReplicateIndex // by the name of the study
	var errs [2]error
	parallel.RunTasks(e.Workers, len(indices), func(_, side int) {
		indices[side], errs[side] = e.readIndices([]string{directoryA, directoryB}[side])
	})
	for _, err := range errs {
		if err != nil {
			return nil, err
		}
	}
	names := slices.Compact(slices.Sorted(slices.Values(slices.AppendSeq(slices.Collect(maps.Keys(indices[0])), maps.Keys(indices[1])))))
	difference := &Difference{Rows: []DifferenceRow{}}
	var results [2][]*summary.Results
	for _, name := range names {
		var facts [2][]fact
		for side := range indices {
			r := &summary.Results{Plan: &summary.Plan{}}
			if index := indices[side][name]; index != nil {
				r = index.BuildResults()
				facts[side] = listFacts(index, r)
			}
			results[side] = append(results[side], r)
		}
		for _, change := range describeChanges(facts[0], facts[1]) {
			difference.Changes = append(difference.Changes, strings.TrimPrefix(name+": "+change, ": "))
		}
	}
	for i, rows := range diff.CompareResults(results[0], results[1]) {
		for _, row := range rows {
			difference.Rows = append(difference.Rows, DifferenceRow{
				Study: names[i], Cell: convertCell(row.Cell), CellLabel: row.CellLabel, Method: row.Method, Metric: row.Metric, IsPaired: row.IsPaired,
				Difference: omitNonFinite(row.Difference), SE: omitNonFinite(row.SE), FailureCounts: row.FailureCounts, Outcome: string(row.Outcome),
			})
		}
	}
	return difference, nil
}

// readIndices returns the replicates of each study of a paper's directory by name, or those of a sweep under the empty name.
func (e *Engine) readIndices(directory string) (map[string]*resume.ReplicateIndex, error) {
	indices := map[string]*resume.ReplicateIndex{}
	for _, sweepDirectory := range e.listSweepDirectories(directory) {
		index, err := readIndex(sweepDirectory)
		if err != nil {
			return nil, err
		}
		if len(index.CorruptFiles) > 0 {
			return nil, newRepairError(sweepDirectory, index.CorruptFiles[0])
		}
		if missingCount := index.CountAllStates().CountRemaining(); missingCount > 0 {
			return nil, inputerr.NewAt(sweepDirectory, 0, 0, "is incomplete: %d replicates are missing; 'eigenlab run' completes it", missingCount)
		}
		name := ""
		if sweepDirectory != directory {
			name = filepath.Base(sweepDirectory)
		}
		indices[name] = index
	}
	return indices, nil
}

func omitNonFinite(x float64) *float64 {
	if math.IsNaN(x) || math.IsInf(x, 0) {
		return nil
	}
	return &x
}

func convertCell(cell harness.Params) map[string]any {
	converted := map[string]any{}
	for key, value := range cell {
		converted[key] = string(value)
		if _, isNumber := value.ParseFloat(); (isNumber || value == "true" || value == "false") && json.Valid([]byte(value)) {
			converted[key] = json.RawMessage(value)
		}
	}
	return converted
}

// fact is something that determines a run. Its state is empty if only its presence matters.
type fact struct{ subject, state string }

func listFacts(index *resume.ReplicateIndex, r *summary.Results) (facts []fact) {
	const checksumLength = 12
	p := r.Plan
	facts = append(facts, fact{"the experiment", fmt.Sprintf("%s, revision %d", p.Experiment, p.Revision)}, fact{"the seed", fmt.Sprint(p.Seed)},
		fact{"the replicate count", strings.TrimPrefix(fmt.Sprintf("%d to %d", p.Replicates.Min, p.Replicates.Max), fmt.Sprint(p.Replicates.Max, " to "))})
	for _, cell := range p.Cells {
		var settings []string
		for _, key := range slices.Sorted(maps.Keys(cell.Params)) {
			settings = append(settings, key+"="+cell.Params.Text(key))
		}
		facts = append(facts, fact{subject: "the cell " + strings.Join(settings, " ")})
	}
	files := map[string]string{}
	for m, method := range p.Methods {
		facts = append(facts, fact{"the method " + method.Name, "identity " + method.ID[:checksumLength]})
		dependencies, _ := index.GetDependencies(m)
		maps.Copy(files, dependency.DescribeProjectFiles(dependencies))
	}
	for _, metric := range p.Metrics {
		facts = append(facts, fact{"the metric " + metric.Name, strings.TrimSpace(metric.FormatStoredName() + " " + metric.Formula)})
	}
	for _, input := range p.Inputs {
		files[input.Name] = input.SHA256
	}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		facts = append(facts, fact{"the file " + name, "checksum " + files[name][:min(checksumLength, len(files[name]))]})
	}
	for _, software := range r.Software {
		facts = append(facts, fact{"the software " + software.Name, software.Version})
	}
	platforms, hardware := index.DescribeOrigins()
	facts = append(facts, fact{"the platform", platforms}, fact{"the hardware", hardware})
	for line := range strings.Lines(p.Config) {
		facts = append(facts, fact{subject: "the config line '" + strings.TrimSpace(line) + "'"})
	}
	return facts
}

func describeChanges(a, b []fact) (changes []string) {
	indexStates := func(facts []fact) map[string]string {
		states := map[string]string{}
		for _, f := range facts {
			states[f.subject] = f.state
		}
		return states
	}
	statesA, statesB := indexStates(a), indexStates(b)
	for _, f := range a {
		if state, isShared := statesB[f.subject]; !isShared {
			changes = append(changes, "removed "+f.subject)
		} else if state != statesA[f.subject] {
			changes = append(changes, fmt.Sprintf("changed %s from %s to %s", f.subject, f.state, state))
		}
	}
	for _, f := range b {
		if _, isShared := statesA[f.subject]; !isShared {
			changes = append(changes, "added "+f.subject)
		}
	}
	return changes
}
