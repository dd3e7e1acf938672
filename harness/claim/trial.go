package claim

import (
	"fmt"
	"math"
	"slices"

	"github.com/eigenlab/eigenlab/harness/chart"
	"github.com/eigenlab/eigenlab/harness/summary"
	"github.com/eigenlab/eigenlab/internal/parallel"
)

// Trial collects the evidence on one claim. The claim's Test function may call its methods any number of times.
type Trial struct {
	claim         *Claim
	studies       map[string]*summary.Results
	checks        []check
	countedGroups map[*summary.Group]bool // groups whose replicates are counted in evidence
	summaryLines  []string                // sentences passed to AddSummary
	panels        []chart.Panel           // of the claim's figure
	notes         []string                // of the claim's figure
	guideLabels   []string                // labels of the reference lines; the index selects the dash pattern
	evidence      Evidence
	// undecidableReason is set by WithholdContradiction.
	undecidableReason string
}

// check is one row of an evidence table. It is evaluated after the claim's Test function has returned, because its
// significance levels depend on the number of checks.
type check struct {
	label           string // names the case by the keys in which it differs from the others
	description     string // names the case by all its keys
	columns         []string
	unmetConditions string // description of the violated side conditions, or ""
	evaluate        evaluator
	isSearched      bool // the case is the one that the search selected
	hasNoCases      bool // the check only reports that no cell has the required values
}

// evaluator returns the result of a check.
type evaluator func(criteria criteria) checkResult

func newFixedEvaluator(result checkResult) evaluator {
	return func(criteria) checkResult { return result }
}

// criteria determine the verdict of one check.
type criteria struct {
	// A violation at the two-sided significance level rejection contradicts the check, and a violation only at the level
	// warning makes it inconclusive.
	rejection, warning float64
	tightening         float64 // the factor of Claim.TightenBy
}

// checkResult is the outcome of one check.
type checkResult struct {
	verdict Verdict
	reason  string   // remark in the evidence table, such as why the verdict is inconclusive
	cells   []string // values for the check's columns
	// sentence describes the result. The claim's summary quotes the sentence with the largest violationScore among the
	// checks that have the claim's verdict.
	sentence       string
	violationScore float64
	summaryNote    string // added to the summary if both the check and the claim are consistent
}

// Judge tests claims against studies, which maps the name of each study to its results, on up to threads goroutines.
// It returns one result for each claim, in order. [FalseAlarmRate] is divided equally among the claims that have a
// test.
func Judge(claims []Claim, studies map[string]*summary.Results, threads int) []Result {
	testedCount := 0
	for _, c := range claims {
		if c.Test != nil {
			testedCount++
		}
	}
	results := make([]Result, len(claims))
	parallel.RunTasks(threads, len(claims), func(_, i int) {
		results[i] = evaluateClaim(&claims[i], studies, FalseAlarmRate/float64(testedCount))
		if results[i].Verdict != Contradicted {
			results[i].Cause = ""
		}
	})
	return results
}

// evaluateClaim runs the test of c. The probability of a false contradiction of c is at most alpha.
func evaluateClaim(c *Claim, studies map[string]*summary.Results, alpha float64) Result {
	if c.Test == nil {
		return Result{Claim: *c, Verdict: Untestable, Evidence: Evidence{Summary: c.Remark}}
	}
	for _, name := range c.Studies {
		if studies[name] == nil {
			return Result{Claim: *c, Verdict: Inconclusive, Evidence: Evidence{Summary: "The study " + name + " has no results."}}
		}
		if c.RequiresOwnSettings && studies[name].Plan.IsOverridden {
			text := "The statement is about the settings of the study " + name + ", which --set has changed."
			return Result{Claim: *c, Verdict: OutsideHypotheses, Evidence: Evidence{Summary: text}}
		}
	}
	t := newTrial(c, studies)
	c.Test(t)
	if c.Search != nil {
		t.addSearchChecks()
	}
	if len(t.checks) == 0 {
		t.AddInconclusiveCheck("nothing was checked")
	}
	return t.evaluateChecks(alpha)
}

func newTrial(c *Claim, studies map[string]*summary.Results) *Trial {
	return &Trial{claim: c, studies: studies, countedGroups: map[*summary.Group]bool{}}
}

// Study returns all cells and methods of the study called name, with the claim's Conditions. It panics if the claim's
// Studies field does not list name.
func (t *Trial) Study(name string) Cases {
	if !slices.Contains(t.claim.Studies, name) {
		panic(fmt.Sprintf("claim %s: study %s is not listed in Claim.Studies", t.claim.ID, name))
	}
	return t.newCases(t.studies[name])
}

func (t *Trial) newCases(results *summary.Results) Cases {
	for _, note := range results.Notes {
		t.addNote(note)
	}
	cases := Cases{Results: results, Groups: results.Groups}
	for _, hypothesis := range t.claim.Conditions {
		cases = cases.WithHypothesis(hypothesis)
	}
	return cases
}

// WithholdContradiction makes the claim inconclusive if a check fails, for example because the statement has several
// readings. reason completes "No verdict is given, because …".
func (t *Trial) WithholdContradiction(reason string) { t.undecidableReason = reason }

// AddSummary formats a sentence as [fmt.Sprintf] does, and adds it to the evidence summary, after the sentences
// generated from the checks.
func (t *Trial) AddSummary(format string, args ...any) {
	t.summaryLines = append(t.summaryLines, fmt.Sprintf(format, args...))
}

// AddTable adds table to the evidence, after the tables generated from the checks.
func (t *Trial) AddTable(table chart.Table) { t.evidence.Tables = append(t.evidence.Tables, table) }

// AddInconclusiveCheck adds a check whose verdict is inconclusive. reason completes "undecided, because …".
func (t *Trial) AddInconclusiveCheck(reason string) {
	t.addExactCheck(allCasesLabel, nil, newFixedEvaluator(checkResult{verdict: Inconclusive, reason: reason, violationScore: math.Inf(-1)}))
}

// addExactCheck adds a check that does not belong to a cell.
func (t *Trial) addExactCheck(label string, columns []string, evaluate evaluator) {
	t.checks = append(t.checks, check{label: label, description: label, columns: columns, evaluate: evaluate})
}

// filterApplicableCases returns the cases of c to which quantities apply, and adds their replicate counts and
// side-condition counts to the evidence. If there are no such cases, it adds an inconclusive check.
func (t *Trial) filterApplicableCases(c Cases, quantities ...Quantity) Cases {
	c = c.filterByQuantities(quantities...)
	if len(c.Groups) == 0 {
		t.AddInconclusiveCheck("no cell has the values that the test requires")
		t.checks[len(t.checks)-1].hasNoCases = true
	}
	for _, g := range c.Groups {
		if !t.countedGroups[g] {
			t.countedGroups[g] = true
			t.evidence.Replicates += len(g.Replicates)
			t.evidence.Failed += len(g.Failures)
		}
		for _, condition := range c.conditions {
			if condition.isImplicit {
				continue
			}
			i := slices.IndexFunc(t.evidence.Conditions, func(existing Condition) bool {
				return existing.Name == condition.name
			})
			if i < 0 {
				i = len(t.evidence.Conditions)
				t.evidence.Conditions = append(t.evidence.Conditions, Condition{Name: condition.name})
			}
			t.evidence.Conditions[i].Cases++
			if condition.describeViolation(g) == "" {
				t.evidence.Conditions[i].Met++
			}
		}
	}
	return c
}

// addCheckPerCase adds one check for each group of c. The results of its evaluator supply the cells for columns.
func (t *Trial) addCheckPerCase(c Cases, columns []string, newEvaluator func(g *summary.Group) evaluator) {
	for i, label := range c.formatLabels() {
		g := c.Groups[i]
		t.checks = append(t.checks, check{
			label:           label,
			description:     c.describeCase(g, ""),
			columns:         columns,
			unmetConditions: c.describeUnmetConditions(g),
			evaluate:        newEvaluator(g),
		})
	}
}
