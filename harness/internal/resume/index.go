// Package resume indexes the stored replicates of a plan, and decides which ones remain to be computed.
package resume

import (
	"cmp"
	"io/fs"
	"slices"
	"strings"
	"unique"

	"github.com/eigenlab/eigenlab/harness"
	"github.com/eigenlab/eigenlab/harness/chart"
	"github.com/eigenlab/eigenlab/harness/internal/sweepdir"
	"github.com/eigenlab/eigenlab/harness/store"
	"github.com/eigenlab/eigenlab/harness/summary"
)

// State is the status of one replicate of one method.
type State uint8

// The states are ordered: if a replicate is stored twice, the record with the later state is used.
const (
	Missing      State = iota
	OtherMetrics       // stored, but without a metric that the plan requests
	Interrupted        // failed because of a timeout, a signal or insufficient memory
	Failed
	Done
)

// ReplicateIndex holds a plan's stored replicates in memory, indexed by cell, method and replicate number.
// It is not safe for concurrent use.
type ReplicateIndex struct {
	Plan         *summary.Plan
	CorruptFiles []*store.CorruptFileError
	Conflicts    []Conflict
	UnusedCount  int // stored replicates of cells or methods that are not in the plan

	metrics          []harness.Metric // those that are stored
	metricNames      []string         // their stored names
	origins          []store.Origin   // of the chunks that were read
	formulas         map[string]*chart.Expression
	hasSharedScripts bool
	cellIndices      map[string]int
	methodIndices    map[string]int // by ID; the first method with that ID
	series           []series       // by cell, then method
	provenances      []provenance   // by method
	reachedCounts    []int          // by cell: a replicate count that the stopping rule is known to reach
}

// Conflict is a replicate that is stored twice, with different values.
type Conflict struct {
	Cell, Method, Replicate int
	Metric                  string
	FirstValue, SecondValue float64
}

// series holds one method's replicates in one cell, by number.
type series struct {
	states       []State
	values       [][]float64 // by metric
	curves       map[int][]harness.Curve
	grids        [][]float64 // by metric: the x values of the latest curve, which the next curves usually share
	seconds      []float64
	failures     map[int]string
	warnings     map[int]string
	responseKeys map[int]string
	platforms    []string
}

// NewReplicateIndex returns an index of p that contains no replicates.
func NewReplicateIndex(p *summary.Plan) *ReplicateIndex {
	index := &ReplicateIndex{
		Plan:             p,
		metrics:          p.ListStoredMetrics(),
		formulas:         compileFormulas(p),
		hasSharedScripts: len(p.ListSharedScripts()) > 0,
		metricNames:      p.ListStoredMetricNames(),
		cellIndices:      make(map[string]int, len(p.Cells)),
		methodIndices:    map[string]int{},
		series:           make([]series, len(p.Cells)*len(p.Methods)),
		provenances:      make([]provenance, len(p.Methods)),
		reachedCounts:    make([]int, len(p.Cells)),
	}
	for i, cell := range p.Cells {
		index.cellIndices[cell.ID] = i
	}
	for i, method := range slices.Backward(p.Methods) {
		index.methodIndices[method.ID] = i
	}
	return index
}

// ReadChunks adds the chunks of a sweep's directory to the index, and returns the names of those that added a replicate.
func (index *ReplicateIndex) ReadChunks(directory fs.FS) ([]string, error) {
	var files []string
	corruptFiles, err := store.ReadChunks(directory, func(file string, chunk *store.Chunk) {
		if index.AddChunk(file, chunk) {
			files = append(files, file)
		}
	})
	index.CorruptFiles = append(index.CorruptFiles, corruptFiles...)
	return files, err
}

// AddChunk adds the chunk with the given name, and reports whether it has a replicate that the index did not have.
func (index *ReplicateIndex) AddChunk(name string, chunk *store.Chunk) (isNew bool) {
	index.addProvenance(name, chunk)
	if !slices.Contains(index.origins, chunk.Origin) && len(chunk.Blocks) > 0 {
		index.origins = append(index.origins, chunk.Origin)
	}
	for i := range chunk.Blocks {
		isNew = index.AddBlock(&chunk.Blocks[i], chunk.Platform) || isNew
	}
	return isNew
}

// ReadIndex reads the plan and the replicates of a sweep's directory.
func ReadIndex(directory fs.FS) (*ReplicateIndex, error) {
	p, err := sweepdir.ReadPlan(directory)
	if err != nil {
		return nil, err
	}
	index := NewReplicateIndex(p)
	_, err = index.ReadChunks(directory)
	return index, err
}

// ReadResults returns the results of a stored sweep, which may be incomplete. It returns an error if a chunk is corrupt.
func ReadResults(directory fs.FS) (*summary.Results, error) {
	index, err := ReadIndex(directory)
	if err != nil {
		return nil, err
	}
	if len(index.CorruptFiles) > 0 {
		return nil, index.CorruptFiles[0]
	}
	return index.BuildResults(), nil
}

// FindFirstEquivalent returns the index of the plan's first method with the same ID as method. Such methods differ only
// in name, and share their replicates.
func (index *ReplicateIndex) FindFirstEquivalent(method int) int {
	return index.methodIndices[index.Plan.Methods[method].ID]
}

func (index *ReplicateIndex) getSeries(cell, method int) *series {
	return &index.series[cell*len(index.Plan.Methods)+index.FindFirstEquivalent(method)]
}

// GetStates returns the states of a method's replicates in a cell, by replicate number. Replicates beyond the end of
// the slice are Missing.
func (index *ReplicateIndex) GetStates(cell, method int) []State {
	return index.getSeries(cell, method).states
}

// AddBlock adds a block that was computed on platform. Of two records of one replicate, it retains the one with the
// later [State], or the first if their states are equal. It reports false if the block only repeats replicates of the index.
func (index *ReplicateIndex) AddBlock(block *store.Block, platform string) (isNew bool) {
	cell, knownCell := index.cellIndices[block.Cell]
	method, knownMethod := index.methodIndices[block.Method]
	if !knownCell || !knownMethod {
		index.UnusedCount += len(block.Replicates)
		return true
	}
	s := index.getSeries(cell, method)
	columns := make([]int, len(index.metricNames))
	for m, name := range index.metricNames {
		columns[m] = slices.Index(block.Metrics, name)
	}
	states := classifyRows(block, columns)
	tolerance := index.ChooseTolerance(cell, method, platform)
	isAccepted := make([]bool, len(states))
	for row, number := range block.Replicates {
		r := int(number)
		if r < 0 || r >= index.Plan.Replicates.Max {
			isNew = true
			continue
		}
		s.growToInclude(r, index.Plan.Replicates, len(columns))
		values := block.Values[row*len(block.Metrics):]
		switch state := states[row]; {
		case state > s.states[r]:
			isNew = true
			s.states[r] = state
			isAccepted[row] = state > OtherMetrics
			if isAccepted[row] {
				delete(s.failures, r)
				s.seconds[r] = float64(block.Seconds[row])
				for m, column := range columns {
					s.values[m][r] = values[column]
				}
			}
		case state == Done:
			for m, column := range columns {
				if !tolerance.AllowsDifference(index.metrics[m], s.values[m][r], values[column]) {
					index.Conflicts = append(index.Conflicts, Conflict{cell, method, r, index.metricNames[m], s.values[m][r], values[column]})
					break
				}
			}
		}
	}
	s.addDetails(block, columns, isAccepted)
	if slices.Contains(isAccepted, true) && !slices.Contains(s.platforms, platform) {
		s.platforms = append(s.platforms, platform)
	}
	return isNew
}

// classifyRows returns the state of each row of block. columns maps each metric of the plan to its index in the block, or
// to −1 if the block does not have it.
func classifyRows(block *store.Block, columns []int) []State {
	if slices.Contains(columns, -1) {
		return slices.Repeat([]State{OtherMetrics}, len(block.Replicates))
	}
	states := slices.Repeat([]State{Done}, len(block.Replicates))
	for _, failure := range block.Failures {
		switch {
		case len(block.Metrics) > len(columns): // a metric that is no longer requested may have caused the failure
			states[failure.Row] = OtherMetrics
		case failure.Retry:
			states[failure.Row] = Interrupted
		default:
			states[failure.Row] = Failed
		}
	}
	return states
}

// growToInclude extends the series to include replicate r: to the full length if the replicate count is fixed, and
// otherwise by doubling.
func (s *series) growToInclude(r int, replicates summary.Replicates, metricCount int) {
	if r < len(s.states) {
		return
	}
	extra := min(max(r+1, 2*len(s.states), replicates.Min), replicates.Max) - len(s.states)
	if s.values == nil {
		s.values = make([][]float64, metricCount)
	}
	s.states = append(s.states, make([]State, extra)...)
	s.seconds = append(s.seconds, make([]float64, extra)...)
	for m := range s.values {
		s.values[m] = append(s.values[m], make([]float64, extra)...)
	}
}

// addDetails copies the messages, response keys and curves of the accepted rows of block.
func (s *series) addDetails(block *store.Block, columns []int, isAccepted []bool) {
	setText := func(texts *map[int]string, row int, text string) {
		if !isAccepted[row] {
			return
		}
		if *texts == nil {
			*texts = map[int]string{}
		}
		(*texts)[int(block.Replicates[row])] = unique.Make(text).Value()
	}
	for _, failure := range block.Failures {
		setText(&s.failures, failure.Row, failure.Message)
	}
	for _, warning := range block.Warnings {
		setText(&s.warnings, warning.Row, warning.Message)
	}
	for row, keys := range block.ResponseKeys {
		if !slices.ContainsFunc(block.Failures, func(f store.Failure) bool { return f.Row == row }) {
			setText(&s.responseKeys, row, keys)
		}
	}
	for _, curve := range block.Curves {
		if m := slices.Index(columns, curve.Metric); m >= 0 && isAccepted[curve.Row] {
			if s.curves == nil {
				s.curves = map[int][]harness.Curve{}
			}
			r := int(block.Replicates[curve.Row])
			if s.curves[r] == nil {
				s.curves[r] = make([]harness.Curve, len(columns))
			}
			if s.grids == nil {
				s.grids = make([][]float64, len(columns))
			}
			if !slices.Equal(s.grids[m], curve.X) {
				s.grids[m] = curve.X
			}
			s.curves[r][m] = harness.Curve{X: s.grids[m], Y: curve.Y}
		}
	}
}

// ResetFailures marks failed replicates as missing so that a run retries them, and returns their number. It resets the
// interrupted replicates, and the failures of a method that has never succeeded, whose cause is more likely the
// environment than the draw. If resetAll is true, it resets every failure.
func (index *ReplicateIndex) ResetFailures(resetAll bool) int {
	count := 0
	for method := range index.Plan.Methods {
		hasSucceeded := false
		for cell := range index.Plan.Cells {
			hasSucceeded = hasSucceeded || slices.Contains(index.GetStates(cell, method), Done)
		}
		for cell := range index.Plan.Cells {
			s := index.getSeries(cell, method)
			for r := range s.failures {
				if s.states[r] == Interrupted || resetAll || !hasSucceeded {
					s.states[r] = Missing
					delete(s.failures, r)
					count++
				}
			}
		}
	}
	clear(index.reachedCounts)
	return count
}

// DescribeOrigins lists the distinct platforms and machines that computed the chunks.
func (index *ReplicateIndex) DescribeOrigins() (platforms, hardware string) {
	joinDistinct := func(getField func(store.Origin) string) string {
		var fields []string
		for _, origin := range index.origins {
			fields = append(fields, cmp.Or(getField(origin), "unknown"))
		}
		slices.Sort(fields)
		return strings.Join(slices.Compact(fields), " and ")
	}
	return joinDistinct(func(o store.Origin) string { return o.Platform }), joinDistinct(func(o store.Origin) string { return o.Hardware })
}
