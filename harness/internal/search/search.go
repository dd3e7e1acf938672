// Package search maximises a noisy score over ranges of sweep keys, with a fixed number of evaluations. Its choices depend
// only on its seed and on the scores, so an interrupted search repeats them from stored replicates.
//
// It has four stages:
//
//  1. Exploration scores the corners of the ranges and a stratified sample of their interior.
//  2. Screening evaluates the statement in many further cells without simulating, on the replicates of the nearest explored
//     cell, and scores the best. This finds narrow features of the stated side.
//  3. Refinement scores perturbations of the best cells, with a decreasing radius.
//  4. Selection scores the best cells again on more replicates, and returns the best of them.
package search

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"

	"github.com/eigenlab/eigenlab/harness"
	"github.com/eigenlab/eigenlab/harness/summary"
)

const (
	// DefaultCellCount is the number of cells that a search scores by default.
	DefaultCellCount = 200
	// FinalistCount is the number of cells that the selection scores again.
	FinalistCount = 6
	// FinalistFactor multiplies their number of replicates.
	FinalistFactor = 4

	// Exploration takes half of the cells, and screening and each round of refinement take a tenth.
	explorationDivisor = 2
	roundDivisor       = 10
	refinementRounds   = 4
	// screeningFactor is the number of cells that are screened for each cell of the budget.
	screeningFactor = 5
	// parentCount is the number of best cells that a round of refinement perturbs.
	parentCount = 4
	// initialRadius is the standard deviation of the first perturbations, as a fraction of a range. It halves in each round.
	initialRadius = 0.15
	// maxAttemptFactor limits the draws for each requested cell, because many cells may be invalid or repeated.
	maxAttemptFactor = 20
	// valueDigits is the number of significant digits of a value, relative to its range. Rounding makes it readable, and
	// independent of the CPU.
	valueDigits = 4
)

// Dimension is a key and its range.
type Dimension struct {
	Key       string
	Range     harness.SearchRange
	IsInteger bool
}

// Problem specifies a search.
type Problem struct {
	// Bases supply the values of the keys that are not searched.
	Bases      []harness.Params
	Dimensions []Dimension
	Seed       harness.Seed
	CellCount  int
	// IsValid reports whether a cell can be simulated.
	IsValid func(cell harness.Params) bool
	// Simulate returns the results of each cell, on factor times the pilot number of replicates.
	Simulate func(cells []harness.Params, factor int) ([]*summary.Results, error)
	// Score returns the score of the results of one cell, or −Inf if the cell is not admissible.
	Score func(results *summary.Results) float64
}

// candidate is a cell, with its coordinates in the unit cube.
type candidate struct {
	base     int // index into Problem.Bases
	position []float64
	cell     harness.Params
	results  *summary.Results
	score    float64
}

type searcher struct {
	Problem
	random *rand.Rand
	isSeen map[string]bool // by formatted cell
	scored []candidate     // in decreasing order of score
}

// FindWorstCell returns the cell with the highest score, or nil if no admissible cell was found.
func FindWorstCell(problem Problem) (harness.Params, error) {
	if len(problem.Bases) == 0 {
		return nil, nil
	}
	s := &searcher{Problem: problem, random: problem.Seed.Rand(), isSeen: map[string]bool{}}
	roundSize := max(s.CellCount/roundDivisor, 1)
	explorationSize := s.CellCount / explorationDivisor
	if err := s.addCandidates(s.drawCandidates(explorationSize, s.newExplorer(explorationSize))); err != nil || s.scored == nil {
		return nil, err
	}
	if err := s.addCandidates(s.screenCandidates(roundSize)); err != nil {
		return nil, err
	}
	radius := initialRadius
	for range refinementRounds {
		if err := s.addCandidates(s.drawCandidates(roundSize, s.newPerturber(radius))); err != nil {
			return nil, err
		}
		radius /= 2
	}
	finalists := slices.DeleteFunc(s.scored[:min(FinalistCount, len(s.scored))], func(c candidate) bool { return math.IsInf(c.score, -1) })
	if err := s.scoreCandidates(finalists, FinalistFactor); err != nil || len(finalists) == 0 {
		return nil, err
	}
	sortByScore(finalists)
	return finalists[0].cell, nil
}

func sortByScore(candidates []candidate) {
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(b.score, a.score) })
}

func (s *searcher) scoreCandidates(candidates []candidate, factor int) error {
	if len(candidates) == 0 {
		return nil
	}
	cells := make([]harness.Params, len(candidates))
	for i, c := range candidates {
		cells[i] = c.cell
	}
	results, err := s.Simulate(cells, factor)
	for i := range results {
		candidates[i].results = results[i]
		candidates[i].score = s.Score(results[i])
	}
	return err
}

func (s *searcher) addCandidates(candidates []candidate) error {
	err := s.scoreCandidates(candidates, 1)
	s.scored = append(s.scored, candidates...)
	sortByScore(s.scored)
	return err
}

// drawCandidates returns up to count new and valid cells, from the bases and positions that draw returns.
func (s *searcher) drawCandidates(count int, draw func(attempt int) (base int, position []float64)) []candidate {
	var candidates []candidate
	for attempt := 0; attempt < maxAttemptFactor*count && len(candidates) < count; attempt++ {
		base, position := draw(attempt)
		cell := maps.Clone(s.Bases[base])
		for i, dimension := range s.Dimensions {
			if cell.Has(dimension.Key) {
				cell[dimension.Key] = dimension.computeValue(position[i])
			}
		}
		if key := fmt.Sprint(cell); !s.isSeen[key] {
			s.isSeen[key] = true
			if s.IsValid(cell) {
				candidates = append(candidates, candidate{base: base, position: position, cell: cell})
			}
		}
	}
	return candidates
}

// computeValue returns the value at fraction of the range, where 0 ≤ fraction ≤ 1.
func (d Dimension) computeValue(fraction float64) harness.Value {
	from, to := d.Range.From, d.Range.To
	x := from*(1-fraction) + to*fraction
	if d.Range.IsLogarithmic() {
		x = math.Exp(math.Log(from)*(1-fraction) + math.Log(to)*fraction)
	}
	extraDigits := max(0, int(math.Log10(max(-from, to)/(to-from))))
	x, _ = strconv.ParseFloat(strconv.FormatFloat(x, 'g', valueDigits+extraDigits, 64), 64)
	if d.IsInteger {
		x, from, to = math.Round(x), math.Ceil(from), math.Floor(to)
	}
	return harness.FormatNumber(min(max(x, from), to))
}

// newExplorer returns a function that draws random corners for a sixth of count, and then Latin hypercube samples.
func (s *searcher) newExplorer(count int) func(attempt int) (int, []float64) {
	const cornerDivisor = 6
	cornerCount := count / cornerDivisor
	drawInterior := s.newStratifiedSampler(count - cornerCount)
	return func(attempt int) (int, []float64) {
		if attempt >= cornerCount {
			return drawInterior(attempt - cornerCount)
		}
		position := make([]float64, len(s.Dimensions))
		for i := range position {
			position[i] = float64(s.random.IntN(2))
		}
		return s.random.IntN(len(s.Bases)), position
	}
}

// newStratifiedSampler returns a function of which each count consecutive attempts draw a Latin hypercube sample, and use
// the bases equally often.
func (s *searcher) newStratifiedSampler(count int) func(attempt int) (int, []float64) {
	strata := make([][]int, len(s.Dimensions))
	bases := s.random.Perm(len(s.Bases))
	return func(attempt int) (int, []float64) {
		position := make([]float64, len(s.Dimensions))
		for i := range position {
			if attempt%count == 0 {
				strata[i] = s.random.Perm(count)
			}
			position[i] = (float64(strata[i][attempt%count]) + s.random.Float64()) / float64(count)
		}
		return bases[attempt%len(bases)], position
	}
}

// newPerturber returns a function that draws a position near one of the best cells. It sometimes changes the base too.
func (s *searcher) newPerturber(radius float64) func(attempt int) (int, []float64) {
	const baseChangeProbability = 0.2
	return func(attempt int) (int, []float64) {
		parent := s.scored[attempt%min(parentCount, len(s.scored))]
		position := make([]float64, len(s.Dimensions))
		for i := range position {
			position[i] = min(max(parent.position[i]+radius*s.random.NormFloat64(), 0), 1)
		}
		if s.random.Float64() < baseChangeProbability {
			return s.random.IntN(len(s.Bases)), position
		}
		return parent.base, position
	}
}

// screenCandidates returns the count best of many new cells, scored on the replicates of their nearest scored cells.
func (s *searcher) screenCandidates(count int) []candidate {
	screenedCount := screeningFactor * s.CellCount
	candidates := s.drawCandidates(screenedCount, s.newStratifiedSampler(screenedCount))
	for i, c := range candidates {
		nearest := slices.MinFunc(s.scored, func(a, b candidate) int { return cmp.Compare(c.computeDistance(a), c.computeDistance(b)) })
		substitute := &summary.Results{Plan: nearest.results.Plan}
		for _, g := range nearest.results.Groups {
			moved := *g
			moved.Cell = c.cell
			substitute.Groups = append(substitute.Groups, &moved)
		}
		candidates[i].score = s.Score(substitute)
	}
	sortByScore(candidates)
	count = min(count, len(candidates))
	for _, unused := range candidates[count:] {
		delete(s.isSeen, fmt.Sprint(unused.cell))
	}
	return candidates[:count]
}

// computeDistance returns the squared distance between two positions. Another base counts as the diagonal of the cube.
func (c candidate) computeDistance(other candidate) float64 {
	var sum float64
	for i, x := range c.position {
		sum += (x - other.position[i]) * (x - other.position[i])
	}
	if c.base != other.base {
		sum += float64(len(c.position))
	}
	return sum
}
