package run

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/eigenlab/eigenlab/harness"
	"github.com/eigenlab/eigenlab/harness/internal/external"
	"github.com/eigenlab/eigenlab/harness/internal/resume"
	"github.com/eigenlab/eigenlab/harness/internal/scheduler"
	"github.com/eigenlab/eigenlab/harness/internal/script"
	"github.com/eigenlab/eigenlab/harness/internal/verify"
	"github.com/eigenlab/eigenlab/harness/summary"
	"github.com/eigenlab/eigenlab/internal/inputerr"
	"github.com/eigenlab/eigenlab/internal/outdir"
)

const replayOutputKind = "replay"

// ReplayOptions selects one replicate of one method.
type ReplayOptions struct {
	// Cell is the index or the identifier of the cell, or enough of its KEY=VALUE pairs to identify it. The default is the first cell.
	Cell      string
	Method    string // the default is the first method
	Replicate int
	// Debug starts the debugger of Python or R where a script fails.
	Debug bool
	// OutputDirectory receives the arrays. The default is a directory under replay/ in the sweep's directory.
	OutputDirectory string
}

// MetricValue is the value of a metric on one replicate.
type MetricValue struct {
	Metric string
	Value  float64
}

// ReplayReplicate recomputes one replicate of the sweep in directory, writes its arrays as .npy files, and returns its
// metrics. An external method runs with its current scripts, and its output goes to the engine's log. If the values
// differ from the stored ones, ReplayReplicate returns them together with an error.
func (e *Engine) ReplayReplicate(ctx context.Context, directory string, options ReplayOptions) ([]MetricValue, error) {
	index, err := readIndex(directory)
	if err != nil {
		return nil, err
	}
	p := index.Plan
	if options.Replicate < 0 || options.Replicate >= p.Replicates.Max {
		return nil, inputerr.Newf("--replicate must be from 0 to %d, got %d", p.Replicates.Max-1, options.Replicate)
	}
	method, err := findMethod(p, options.Method)
	if err != nil {
		return nil, err
	}
	cell, err := findCell(p, options.Cell)
	if err != nil {
		return nil, err
	}
	outputDirectory := options.OutputDirectory
	if outputDirectory == "" {
		outputDirectory = filepath.Join(directory, "replay", fmt.Sprintf("cell-%d-method-%d-replicate-%d", cell, method, options.Replicate))
	}
	if err := outdir.CheckDirectory(outputDirectory, replayOutputKind); err != nil {
		return nil, err
	}
	sweep, err := e.bindStoredPlan(directory, removeScriptInputs(p))
	if err != nil {
		return nil, err
	}

	schedulerOptions := e.newSchedulerOptions()
	schedulerOptions.Echo = e.Log
	schedulerOptions.ScriptMode = script.Replay
	if options.Debug {
		schedulerOptions.ScriptMode = script.Debug
	}
	block, arrays, err := scheduler.ReplayReplicate(ctx, sweep, cell, method, options.Replicate, schedulerOptions)
	if err != nil {
		return nil, err
	}
	location := "the experiment has no arrays to write"
	if arrays != nil {
		if err := e.writeArrays(ctx, outputDirectory, arrays); err != nil {
			return nil, err
		}
		location = "its arrays are in " + outputDirectory
	}
	fmt.Fprintf(e.Log, "Replicate %d of %s in cell %d (%s): %s.\n", options.Replicate, p.Methods[method].Name, cell, p.DescribeCell(cell), location)
	replayed := resume.NewReplicateIndex(p)
	replayed.AddBlock(block, describePlatform())
	group := replayed.BuildGroup(cell, method, options.Replicate+1)
	if group.Failures != nil {
		return nil, errors.New(group.Failures[0].Message)
	}
	for _, warning := range group.Warnings {
		fmt.Fprintln(e.Log, "Warning:", warning.Message)
	}
	var values []MetricValue
	for _, metric := range p.ListMetricNames() {
		for _, value := range group.ListValues(metric) {
			values = append(values, MetricValue{metric, value})
		}
	}
	return values, compareReplay(index, group, cell, method)
}

// removeScriptInputs returns a copy of p without the checksums of its scripts, so that an edited script can be replayed.
func removeScriptInputs(p *summary.Plan) *summary.Plan {
	isScript := func(input summary.Input) bool {
		return slices.Contains(p.ListSharedScripts(), input.Name) || slices.ContainsFunc(p.Methods, func(m summary.Method) bool {
			return m.Command != nil && slices.Contains(m.Command.Scripts, input.Name)
		})
	}
	planCopy := *p
	planCopy.Inputs = slices.DeleteFunc(slices.Clone(p.Inputs), isScript)
	return &planCopy
}

func findMethod(p *summary.Plan, name string) (int, error) {
	if name == "" {
		return 0, nil
	}
	method := slices.Index(p.ListMethodNames(), name)
	if method < 0 {
		return 0, inputerr.Newf("--method must be one of %s, got %q", strings.Join(p.ListMethodNames(), ", "), name)
	}
	return method, nil
}

// findCell returns the index of the cell that selector identifies, as described at ReplayOptions.Cell.
func findCell(p *summary.Plan, selector string) (int, error) {
	cell, err := strconv.Atoi(selector)
	isIndex := err == nil && cell >= 0 && cell < len(p.Cells)
	if selector == "" || isIndex {
		return cell, nil
	}
	if i := slices.IndexFunc(p.Cells, func(c summary.Cell) bool { return c.ID == selector }); i >= 0 {
		return i, nil
	}
	pairs := strings.FieldsFunc(selector, func(c rune) bool { return c == ' ' || c == ',' })
	var matches []int
	for i, candidate := range p.Cells {
		isMismatch := func(pair string) bool {
			key, value, _ := strings.Cut(pair, "=")
			if x, isNumber := harness.Value(value).ParseFloat(); isNumber {
				value = string(harness.FormatNumber(x))
			}
			return value == "" || candidate.Params.Text(key) != value
		}
		if !slices.ContainsFunc(pairs, isMismatch) {
			matches = append(matches, i)
		}
	}
	if len(matches) != 1 {
		return 0, inputerr.Newf("--cell %q matches %d cells; give an index from 0 to %d, or pairs such as %q",
			selector, len(matches), len(p.Cells)-1, p.DescribeCell(0))
	}
	return matches[0], nil
}

var unsafeCharacterPattern = regexp.MustCompile(`[^\pL\pN_-]`)

func (e *Engine) writeArrays(ctx context.Context, directory string, arrays map[string]harness.Array) error {
	return outdir.WriteFiles(ctx, directory, replayOutputKind, outdir.UpdateOptions{Log: e.Log}, func(update *outdir.Update) error {
		for name, array := range arrays {
			name = unsafeCharacterPattern.ReplaceAllString(strings.TrimSuffix(name, ".npy"), "_") // a script chooses the names
			err := update.WriteStream(name+".npy", func(w io.Writer) error { return external.WriteArray(w, array) })
			if err != nil {
				return err
			}
		}
		return nil
	})
}

// compareReplay returns an error if the only replicate of replayed is stored as succeeded, with different values.
func compareReplay(stored *resume.ReplicateIndex, replayed *summary.Group, cell, method int) error {
	number := replayed.Replicates[0]
	states := stored.GetStates(cell, method)
	if number >= min(len(states), stored.CountRequiredReplicates(cell)) || states[number] != resume.Done {
		return nil
	}
	storedGroup := stored.BuildGroup(cell, method, number+1)
	change := verify.DescribeChange(stored.Plan, storedGroup, replayed, number, stored.ChooseTolerance(cell, method, describePlatform()))
	if change != "" {
		return fmt.Errorf("the replicate differs from the stored one: %s", change)
	}
	return nil
}
