package claim

import (
	"math"
	"path"
	"slices"

	"github.com/eigenlab/eigenlab/harness"
	"github.com/eigenlab/eigenlab/harness/summary"
)

// Search specifies where package run looks for a counterexample. It scores cells on pilot replicates, and passes the
// cell with the highest score to [Judge] with new replicates, so searching does not raise the false-alarm rate.
type Search struct {
	// Study is the study whose cells supply the values of the keys that have no range.
	Study string
	// Where selects among the cells and methods of Study.
	Where map[string]harness.Value
	// Ranges has the keys that are searched. A cell that does not have such a key is not given it.
	Ranges map[string]harness.SearchRange
	// CellCount is the number of cells to try; 0 selects the default.
	CellCount int
	// Metrics lists the metrics that Test reads; nil means all of the study.
	Metrics []string
	// Test checks the statement on the cases of single cells.
	Test func(t *Trial, cases Cases) `json:"-"`
}

const (
	searchDirectory = "search"
	searchCaseName  = "the cell of the search"
)

// GetSearchStudy returns the name under which [Judge] expects the results of the cell that the claim's search selected.
// It is also their slash-separated path in the directory of the searched study.
func (c Claim) GetSearchStudy() string { return path.Join(searchDirectory, c.ID) }

// ScoreCell returns a number that increases as the results of one cell come closer to violating the claim, and is
// positive if they appear to violate it. It returns −Inf if a replicate failed, or if no check satisfies its side
// conditions. The claim must have a Search.
func (c Claim) ScoreCell(results *summary.Results) float64 {
	score := math.Inf(-1)
	t := newTrial(&c, nil)
	t.runSearchTest(results)
	if t.evidence.Failed > 0 {
		return score
	}
	for _, check := range t.checks {
		if check.unmetConditions != "" {
			continue
		}
		if result := check.evaluate(criteria{rejection: displayLevel, warning: displayLevel, tightening: 1}); result.violationScore > score {
			score = result.violationScore
		}
	}
	return score
}

// runSearchTest adds the checks of the claim's search on results. A part of the test that does not apply to the cell
// adds none.
func (t *Trial) runSearchTest(results *summary.Results) {
	first := len(t.checks)
	t.claim.Search.Test(t, t.newCases(results).WithName(searchCaseName))
	for i := first; i < len(t.checks); i++ {
		t.checks[i].isSearched = true
	}
	t.checks = slices.DeleteFunc(t.checks, func(c check) bool { return c.isSearched && c.hasNoCases })
}

// addSearchChecks tests the cell that the claim's search selected.
func (t *Trial) addSearchChecks() {
	results := t.studies[t.claim.GetSearchStudy()]
	switch {
	case results == nil:
		t.AddInconclusiveCheck("the search has not run; run the config again")
	case len(results.Groups) == 0:
		t.evidence.Search = "The search found no valid cell that meets the hypotheses."
	default:
		t.evidence.WorstCase = NewCell(results.Plan, results.Groups[0].Cell)
		t.runSearchTest(results)
	}
}
