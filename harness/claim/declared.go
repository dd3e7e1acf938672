package claim

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/eigenlab/eigenlab/harness"
	"github.com/eigenlab/eigenlab/harness/chart"
	"github.com/eigenlab/eigenlab/harness/summary"
)

// BuildDeclaredClaims returns the claims that the config of plan p declares. Their tests read the sweep's results as
// the study called study.
func BuildDeclaredClaims(p *summary.Plan, study string) []Claim {
	var claims []Claim
	for _, spec := range p.Claims {
		d := declaredClaim{ClaimSpec: spec, plan: p}
		d.metric = p.FindMetric(spec.Metric)
		kind, statement, test := d.buildTest()
		c := Claim{
			ID: spec.ID, Title: spec.Title, Statement: cmp.Or(spec.Statement, statement+d.describeFilter()), Kind: kind,
			Hypotheses: strings.Join(spec.Given, "; "), Cause: Cause(spec.Cause), Studies: []string{study},
			Test: func(t *Trial) { test(t, d.selectCases(t.Study(study)).Along(d.Along)) },
		}
		if spec.Search != nil {
			c.Search = &Search{
				Study: study, Where: spec.Where, Ranges: spec.Search, CellCount: spec.SearchCells,
				Test: func(t *Trial, cases Cases) { test(t, d.selectCases(cases)) },
			}
		}
		claims = append(claims, c)
	}
	return claims
}

// declaredClaim is a claim of a config, with the plan that its formulas refer to.
type declaredClaim struct {
	harness.ClaimSpec
	plan   *summary.Plan
	metric harness.Metric
}

// compileFormula returns the formula source as a Quantity, or the constant NaN if it does not compile. A formula that
// [ValidateSpec] accepted fails to compile only if the stored plan has been edited.
func (d declaredClaim) compileFormula(source string) Quantity {
	expression, err := chart.CompileExpression(d.plan, source)
	if err != nil {
		return NewConstant(math.NaN())
	}
	return expression.EvaluateGroup
}

// selectCases returns the cases of c that match the claim's where field, with its side conditions.
func (d declaredClaim) selectCases(c Cases) Cases {
	c = c.FilterGroups(func(g *summary.Group) bool { return g.MatchesFilter(d.Where) })
	c = c.WithAxisLabel(chart.GetMetricLabel(d.plan, d.Metric))
	c.isIndicator = d.metric.IsIndicator
	for _, source := range d.Given {
		c = c.WithCondition(source, nil, d.compileFormula(source))
	}
	return c
}

// describeFilter returns a clause with the claim's where field, or "" if it is empty.
func (d declaredClaim) describeFilter() string {
	var parts []string
	for _, key := range slices.Sorted(maps.Keys(d.Where)) {
		parts = append(parts, key+" = "+string(d.Where[key]))
	}
	if parts == nil {
		return ""
	}
	return ", for " + strings.Join(parts, " and ")
}

// buildTest returns the claim's kind, its default statement, and the function that tests it.
func (d declaredClaim) buildTest() (kind Kind, statement string, test func(*Trial, Cases)) {
	switch {
	case d.Rate != "":
		return d.buildRateTest()
	case d.Dominates != "":
		relation := AtMost
		if d.metric.Goal == harness.Maximise {
			relation = AtLeast
		}
		return Dominance, "𝔼 " + d.Metric + " " + relation.getSymbol() + " that of " + d.Dominates + " in every cell",
			func(t *Trial, c Cases) { t.TestDominance(c, d.Metric, relation, d.Dominates) }
	}
	metric := Metric(d.Metric)
	source := cmp.Or(d.AtMost, d.AtLeast, d.Equals)
	stated := d.compileFormula(source)
	relation := Equal
	if d.AtMost != "" {
		relation = AtMost
	} else if d.AtLeast != "" {
		relation = AtLeast
	}
	text := d.Metric + " " + relation.getSymbol() + " " + source
	tolerance := cmp.Or(d.Tolerance, roundingTolerance)
	switch {
	case d.Probability != "":
		probability := d.compileFormula(d.Probability)
		return Tail, text + ", except with probability at most " + d.Probability,
			func(t *Trial, c Cases) { t.testThreshold(c, metric, relation, stated, probability) }
	case d.UpToFactor:
		return Constant, "𝔼 " + d.Metric + " ≤ C·(" + source + ") for some C",
			func(t *Trial, c Cases) { t.TestConstant(c, "C", metric, NewFactorSolver(stated)) }
	case d.EverySample && relation == Equal:
		return Identity, text + " on every sample", func(t *Trial, c Cases) { t.TestIdentity(c, metric, stated, tolerance) }
	case d.EverySample:
		return Inequality, text + " on every sample",
			func(t *Trial, c Cases) { t.testEverySample(c, metric, relation, stated, tolerance) }
	case relation == Equal:
		return Equality, "𝔼 " + text, func(t *Trial, c Cases) { t.TestEquality(c, metric, stated, d.Tolerance) }
	default:
		return Bound, "𝔼 " + text, func(t *Trial, c Cases) { t.testExpectation(c, metric, relation, stated, 0) }
	}
}

func (d declaredClaim) buildRateTest() (kind Kind, statement string, test func(*Trial, Cases)) {
	logPower := cmp.Or(string(d.LogPower), "0")
	order := Order{
		ExponentOf: d.compileFormula(string(d.Rate)), LogPowerOf: d.compileFormula(logPower),
		IsStepwise: d.Stepwise || d.metric.IsStepwise,
	}
	symbol := "O"
	if d.Tight {
		order.Relation = Equal
		symbol = "Θ"
	}
	text := formatOrder(d.Along, strings.ReplaceAll(string(d.Rate), "-", "−"), logPower)
	return Rate, "𝔼 " + d.Metric + " = " + symbol + "(" + text + ")", func(t *Trial, c Cases) { t.Rate(c, Metric(d.Metric), order) }
}
