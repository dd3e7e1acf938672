package harness

import (
	"encoding/json"
	"strings"
)

// ClaimSpec is one entry of a config's `claims`: a bound or a rate that the user declares for a sweep. Its formulas
// are in the sweep's keys, including dotted ones such as spectrum.gap, and in its metrics.
type ClaimSpec struct {
	ID          string                 `json:"id" doc:"Names the claim in claims.json, and its figure."`
	Title       string                 `json:"title,omitempty" doc:"The name of the claim in its paper, such as Theorem 1."`
	Statement   string                 `json:"statement,omitempty" doc:"The claim in words, for the report."`
	Metric      string                 `json:"metric" doc:"The metric that the claim is about."`
	Where       map[string]Value       `json:"where,omitempty" doc:"Selects the cells, or the method, with these values."`
	Given       []string               `json:"given,omitempty" doc:"Side conditions, such as d <= n/100. Cells that do not meet one are shown, but do not affect the verdict."`
	AtMost      string                 `json:"at_most,omitempty" doc:"A formula that bounds the metric's expectation from above."`
	AtLeast     string                 `json:"at_least,omitempty" doc:"A formula that bounds the metric's expectation from below."`
	Equals      string                 `json:"equals,omitempty" doc:"A formula for the metric's expectation."`
	EverySample bool                   `json:"every_sample,omitempty" doc:"The formula holds on every replicate, not only in expectation."`
	Probability string                 `json:"probability,omitempty" doc:"An upper bound, as a formula, on the probability that a replicate violates at_most or at_least."`
	UpToFactor  bool                   `json:"up_to_constant,omitempty" doc:"at_most holds up to an unspecified constant factor, whose minimum value is reported."`
	Tolerance   float64                `json:"tolerance,omitempty" doc:"Relative error allowed in equals and every_sample; 1e-9 by default."`
	Along       string                 `json:"along,omitempty" doc:"The sweep key that grows in a rate, and along which a bound is drawn."`
	Rate        Formula                `json:"rate,omitempty" doc:"The expectation is O(x^rate) as the key x of along grows. A formula in the other keys."`
	LogPower    Formula                `json:"log_power,omitempty" doc:"Allows the rate a factor (log x)^log_power."`
	Tight       bool                   `json:"tight,omitempty" doc:"The rate is the exact order, not only an upper bound."`
	Stepwise    bool                   `json:"stepwise,omitempty" doc:"The expectation decreases in steps, so a range without decay leaves the rate inconclusive."`
	Dominates   string                 `json:"dominates,omitempty" doc:"A method whose expectation is no better in any cell, on paired draws."`
	Search      map[string]SearchRange `json:"search,omitempty" doc:"Ranges of sweep keys, in which a run looks for a counterexample."`
	SearchCells int                    `json:"search_cells,omitempty" doc:"The number of cells that the search tries; 200 by default."`
	Cause       string                 `json:"cause,omitempty" enum:"false-as-stated,misprint,paper-and-code-differ" doc:"Reported if the claim is contradicted."`
}

// SearchRange is the closed interval of a numeric sweep key in which a claim is searched for a counterexample.
type SearchRange struct {
	From  float64 `json:"from"`
	To    float64 `json:"to"`
	Scale string  `json:"scale,omitempty" enum:"linear,log" doc:"linear (the default) or log."`
}

// IsLogarithmic reports whether the range is sampled uniformly in the logarithm.
func (r SearchRange) IsLogarithmic() bool { return strings.EqualFold(r.Scale, "log") }

// Formula is the source of a formula.
type Formula string

// UnmarshalJSON accepts a string or, as the plans of format 1 store it, a number.
func (f *Formula) UnmarshalJSON(data []byte) error {
	if data[0] != '"' {
		*f = Formula(data)
		return nil
	}
	return json.Unmarshal(data, (*string)(f))
}
