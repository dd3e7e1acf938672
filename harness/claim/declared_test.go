package claim_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/eigenlab/eigenlab/harness"
	"github.com/eigenlab/eigenlab/harness/claim"
	"github.com/eigenlab/eigenlab/harness/harnesstest"
	"github.com/eigenlab/eigenlab/harness/internal/config"
	"github.com/eigenlab/eigenlab/harness/summary"
)

// toySweep is a config without claim entries. Its expected squared error is noise.scale²/n.
const toySweep = `experiment: toy
replicates: 600
sweep: {n: [4, 16, 64], noise: {kind: normal, scale: [1, 2]}}
claims:
`

func TestDeclaredClaims(t *testing.T) {
	cases := []struct {
		yaml     string
		kind     claim.Kind
		expected claim.Verdict
	}{
		{"at_most: 1.5*noise.scale^2/n, along: n", claim.Bound, claim.Consistent},
		{"at_most: 1.5/n", claim.Bound, claim.Contradicted},
		{"at_most: 1.5/n, where: {noise.scale: 1}", claim.Bound, claim.Consistent},
		{"at_most: 1.5/n, given: noise.scale < 2", claim.Bound, claim.Consistent},
		{"at_most: 1e-3/n, given: [n > 1000]", claim.Bound, claim.OutsideHypotheses},
		{"at_least: 0.5/n", claim.Bound, claim.Consistent},
		{"at_least: 2/n", claim.Bound, claim.Contradicted},
		{"equals: noise.scale^2/n", claim.Equality, claim.Consistent},
		{"equals: noise.scale/n", claim.Equality, claim.Contradicted},
		{"at_most: 1/n, every_sample: true", claim.Inequality, claim.Contradicted},
		{"at_least: 0, every_sample: true", claim.Inequality, claim.Consistent},
		{"equals: squared_error + 0*estimate, every_sample: true", claim.Identity, claim.Consistent},
		{"at_most: 4*noise.scale^2/n, probability: 2*exp(-2)", claim.Tail, claim.Consistent},
		{"at_most: 4*noise.scale^2/n, probability: 0.005", claim.Tail, claim.Contradicted},
		{"at_most: 1/n, up_to_constant: true, along: n", claim.Constant, claim.Consistent},
		{"rate: -1, along: n, tight: true", claim.Rate, claim.Consistent},
		{"rate: -1/noise.scale, along: n", claim.Rate, claim.Consistent},
		{"rate: -noise.scale, along: n", claim.Rate, claim.Contradicted},
		{"rate: -2, along: n, stepwise: true", claim.Rate, claim.Inconclusive},
		{"rate: -2, along: n", claim.Rate, claim.Contradicted},
	}
	text := toySweep
	for i, c := range cases {
		text += fmt.Sprintf("  - {id: c%d, metric: squared_error, %s}\n", i, c.yaml)
	}
	results := harnesstest.RunConfig(t, harnesstest.NewToy(), text)
	claims := claim.BuildDeclaredClaims(results.Plan, "toy")
	for i, actual := range claim.Judge(claims, map[string]*summary.Results{"toy": results}, 1) {
		if c := cases[i]; actual.Kind != c.kind || actual.Verdict != c.expected {
			t.Errorf("%s: a %s that is %s, expected a %s that is %s. %s",
				c.yaml, actual.Kind, actual.Verdict, c.kind, c.expected, actual.Evidence.Summary)
		}
	}
}

func TestInvalidClaimSpecs(t *testing.T) {
	options := config.Options{Experiments: []harness.Experiment{harnesstest.NewToy()}, ValidateClaim: claim.ValidateSpec}
	for yaml, expected := range map[string]string{
		"id: ../x, metric: estimate, at_most: 1":                                 "not a valid file name",
		"id: estimate, metric: estimate, at_most: 1":                             `"estimate" is already the name of a figure`,
		"id: a, metric: estimat, at_most: 1":                                     `"estimat" is not one of`,
		"id: a, metric: estimate":                                                "exactly one of",
		"id: a, metric: estimate, at_most: 1, rate: 1, along: n":                 "exactly one of",
		"id: a, metric: estimate, at_most: 1/m":                                  `unknown name "m"`,
		"id: a, metric: estimate, at_most: 1, given: ['n <']":                    "syntax error",
		"id: a, metric: estimate, rate: -n, along: n":                            "must not depend on n",
		"id: a, metric: estimate, dominates: mean":                               "no method other than mean",
		"id: a, metric: estimate, dominates: man":                                `"man" is not one of`,
		"id: a, metric: estimate, at_most: 1, cause: typo":                       `"typo" is not one of`,
		"id: a, metric: estimate, at_most: 1, search: {m: {from: 1, to: 2}}":     `"m" is not one of`,
		"id: a, metric: estimate, at_most: 1, search: {n: {from: 9, to: 2}}":     "from < to",
		"id: a, metric: estimate, at_most: 1, search: {n: {from: 1.2, to: 1.5}}": "no integer",
		"id: a, metric: estimate, rate: -1":                                      "requires along",
		"id: a, metric: estimate, rate: -1, along: noise":                        `"noise" is not one of`,
		"id: a, metric: estimate, at_most: 1, where: {m: 1}":                     `"m" is not one of`,
		"id: a, metric: estimate, at_most: 1, tight: true":                       "only to a rate",
		"id: a, metric: estimate, equals: 1, probability: 0.1":                   "only to at_most and at_least",
		"id: a, metric: estimate, at_least: 1, up_to_constant: true":             "only to at_most",
		"id: a, metric: estimate, at_most: 1, tolerance: 0.1":                    "only to equals",
		"id: a, metric: estimate, rate: 1, along: n, probability: 0.1":           "mutually exclusive",
	} {
		_, err := config.ParseSweep("test.yaml", []byte(toySweep+"  - {"+yaml+"}\n"), options)
		if err == nil || !strings.Contains(err.Error(), expected) || !strings.Contains(err.Error(), ":5:") {
			t.Errorf("%s: actual %v, expected %q on line 5", yaml, err, expected)
		}
	}
}

func TestDominanceUsesPairedDraws(t *testing.T) {
	results := harnesstest.RunConfig(t, harnesstest.NewToy(), `experiment: toy
replicates: 300
sweep: {n: [4, 16]}
methods: [mean, {kind: mean, name: same}, pick, {kind: pick, name: flaky, fail: 0.2}]
claims:
  - {id: consistent, metric: squared_error, where: {method: mean}, dominates: pick}
  - {id: contradicted, metric: squared_error, where: {method: pick}, dominates: mean}
  - {id: inconclusive-tie, metric: squared_error, where: {method: mean}, dominates: same}
  - {id: inconclusive-failures, metric: squared_error, where: {method: mean}, dominates: flaky}
`)
	for _, actual := range claim.Judge(claim.BuildDeclaredClaims(results.Plan, "toy"), map[string]*summary.Results{"toy": results}, 1) {
		if !strings.HasPrefix(actual.ID, string(actual.Verdict)) || actual.Cause != "" {
			t.Errorf("%s is %s: %s", actual.ID, actual.FormatVerdict(), actual.Evidence.Summary)
		}
	}
}
