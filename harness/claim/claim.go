// Package claim computes verdicts on a paper's statements from the results of studies.
//
// The Test function of a [Claim] selects [Cases] and passes them to the method of [Trial] for the statement's [Kind]:
//
//	Test: func(t *claim.Trial) {
//		cases := t.Study("risk").Along("n").WithCondition("d ≤ n/784", claim.NewParam("d"), limit)
//		t.TestBound(cases, claim.Metric("excess_risk"), bound)
//	}
//
// Each cell, or each sequence of cells along a key, is one check. The verdict of a claim is the worst verdict among
// the checks that satisfy their side conditions.
//
// A check is tested at two significance levels, both with a Bonferroni correction. It is contradicted only if it is
// violated at the rejection level, which keeps the probability of any false contradiction in the list of claims below
// [FalseAlarmRate]. It is consistent only if it is not violated at the much larger warning level: 0.01, divided among
// the checks of its claim. Otherwise it is inconclusive, so a borderline case does not alternate between consistent
// and contradicted when the seed changes.
package claim

import (
	"github.com/eigenlab/eigenlab/harness"
	"github.com/eigenlab/eigenlab/harness/chart"
	"github.com/eigenlab/eigenlab/harness/summary"
)

const (
	// FalseAlarmRate is the family-wise error rate: an upper bound on the probability that any true claim in a list is
	// contradicted.
	FalseAlarmRate = 0.001
	// warningLevel is an upper bound on the probability that a true claim is inconclusive because one of its checks
	// appears to be violated.
	warningLevel = 0.01
	// minReplicates is the minimum number of replicates for a consistent check.
	minReplicates = 8
)

// Kind is the form of a statement.
type Kind string

// The kinds of statement. Each one except NotTestable corresponds to a method of [Trial]: for example, Bound to
// [Trial.TestBound].
const (
	Identity    Kind = "identity"
	Inequality  Kind = "inequality-on-every-sample"
	Bound       Kind = "bound-in-expectation"
	Equality    Kind = "equality-in-expectation"
	Dominance   Kind = "dominance"
	Tail        Kind = "tail-bound"
	Rate        Kind = "rate"
	Limit       Kind = "limit-law"
	Published   Kind = "published-number"
	Constant    Kind = "unspecified-constant"
	Fact        Kind = "fact"
	NotTestable Kind = "not-testable"
)

// Verdict is the outcome of a claim, or of one check.
type Verdict string

// The verdicts.
const (
	Contradicted      Verdict = "contradicted"
	Inconclusive      Verdict = "inconclusive"
	Consistent        Verdict = "consistent"
	OutsideHypotheses Verdict = "outside-hypotheses"
	Untestable        Verdict = "not-testable"
)

// ListVerdicts returns all verdicts in order of precedence. The verdict of a claim is the first one that any of its
// checks has.
func ListVerdicts() []Verdict {
	return []Verdict{Contradicted, Inconclusive, Consistent, OutsideHypotheses, Untestable}
}

// Cause classifies the reason why a claim is contradicted.
type Cause string

// The causes.
const (
	FalseAsStated      Cause = "false-as-stated"
	Misprint           Cause = "misprint"
	PaperAndCodeDiffer Cause = "paper-and-code-differ"
)

// ListCauses returns all causes, the most serious first.
func ListCauses() []Cause { return []Cause{FalseAsStated, Misprint, PaperAndCodeDiffer} }

// Claim is a statement with its test. Its text fields use the label markup of package chart.
type Claim struct {
	ID         string `json:"id"`                // such as "paper-lemma-2.5"; also the name of its figure
	Paper      string `json:"paper,omitempty"`   // the authors, which group the claims in a report
	Version    string `json:"version,omitempty"` // the version of the paper that the statement is taken from
	Title      string `json:"title,omitempty"`   // such as "Lemma 2.5"
	Statement  string `json:"statement"`
	Hypotheses string `json:"hypotheses,omitempty"`
	Kind       Kind   `json:"kind"`
	// Remark states the interpretation of the statement that is tested, a correction, or the reason why there is no
	// test. A measured number belongs in [Trial.AddSummary], because the settings of a study can change.
	Remark string `json:"remark,omitempty"`
	// Topic groups claims in the conclusion of a report. It names their subject or, for claims that are expected to
	// fail, their common cause.
	Topic string `json:"topic,omitempty"`
	// IsRestated marks a statement that is not the paper's, such as a repair or a weaker form of one.
	IsRestated bool `json:"restated,omitempty"`
	// RestsOnTranscription marks a finding that an error in copying a few characters of the paper would explain.
	RestsOnTranscription bool `json:"rests_on_transcription,omitempty"`
	// Studies lists the names of the studies that Test reads. If one has no results, the claim is inconclusive.
	Studies []string `json:"studies,omitempty"`
	// Figures lists the names of the studies' figures that are relevant to the claim.
	Figures []string `json:"figures,omitempty"`
	// Cause is reported if the claim is contradicted. It may be empty.
	Cause Cause `json:"cause,omitempty"`
	// Conditions are side conditions of all cases of Test and Search.
	Conditions []Hypothesis `json:"-"`
	// RequiresOwnSettings puts the claim outside its hypotheses if the cells or methods of one of its studies were changed.
	RequiresOwnSettings bool `json:"-"`
	// Search, if it is not nil, extends the test to the cell that comes nearest to violating the statement.
	Search *Search `json:"-"`
	// Test is nil for a claim that is not testable.
	Test func(t *Trial) `json:"-"`

	tightening float64 // set by TightenBy; 0 means 1
}

// Hypothesis is a side condition that a cell and method either satisfies or violates.
type Hypothesis struct {
	Name  string // completes "needs …", such as "Gaussian data"
	IsMet func(g *summary.Group) bool
}

// Result is a claim with its verdict: one entry of claims.json.
type Result struct {
	Claim
	Verdict Verdict `json:"verdict"`
	// Slack is set if the verdict is Consistent.
	Slack Slack `json:"slack,omitzero"`
	// Counterexample is the cell in which the search has contradicted the claim, or nil.
	Counterexample Cell `json:"counterexample,omitempty"`
	// Command prints this verdict. [Judge] leaves it empty.
	Command  string   `json:"command,omitempty"`
	Evidence Evidence `json:"evidence"`
}

// Cell maps sweep keys to values. In JSON, numbers and Booleans have their own types.
type Cell map[string]any

// Evidence contains the measurements that support a verdict.
type Evidence struct {
	Summary    string          `json:"summary"`
	Strength   string          `json:"strength,omitempty"`   // explains the slack
	Search     string          `json:"search,omitempty"`     // describes the result of the search
	WorstCase  Cell            `json:"worst_case,omitempty"` // the cell that the search selected
	Checks     map[Verdict]int `json:"checks,omitempty"`
	Replicates int             `json:"replicates"`      // number of stored replicates in the tested groups
	Failed     int             `json:"failed"`          // number of those replicates that failed
	Level      float64         `json:"level,omitempty"` // rejection level of each check
	Conditions []Condition     `json:"side_conditions,omitempty"`
	Tables     []chart.Table   `json:"tables,omitempty"`
	Charts     []chart.Chart   `json:"-"`
}

// Condition counts the cases that meet a side condition.
type Condition struct {
	Name  string `json:"name"`
	Met   int    `json:"met"`
	Cases int    `json:"cases"`
}

// NewCell returns the values of the keys of plan p in params.
func NewCell(p *summary.Plan, params harness.Params) Cell {
	cell := Cell{}
	for _, key := range p.Keys {
		x, isNumber := params[key.Name].ParseFloat()
		switch {
		case !params.Has(key.Name):
		case key.Type == harness.Boolean:
			cell[key.Name] = params.Bool(key.Name)
		case key.Type == harness.Numbers:
			cell[key.Name] = params.Floats(key.Name)
		case isNumber && x-x == 0: // JSON has no infinite number
			cell[key.Name] = x
		default:
			cell[key.Name] = params.Text(key.Name)
		}
	}
	return cell
}
