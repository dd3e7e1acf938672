package claim

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/eigenlab/eigenlab/harness"
	"github.com/eigenlab/eigenlab/harness/chart"
	"github.com/eigenlab/eigenlab/harness/summary"
	"github.com/eigenlab/eigenlab/internal/humanize"
)

// Cases is the set of groups (one for each cell and method) on which a statement is checked. Its methods return
// modified copies, and leave the receiver unchanged.
type Cases struct {
	Results *summary.Results
	Groups  []*summary.Group

	name       string // set by WithName
	along      string // the sweep key set by Along
	axisLabel  string // set by WithAxisLabel
	statedName string // replaces "the stated upper bound" and the like in sentences
	conditions []sideCondition
	// isIndicator is true if the measured quantity is known to have only the values 0 and 1.
	isIndicator bool
	// isExact is true for a case without sampling error, which needs no minimum number of replicates.
	isExact bool
}

// allCasesLabel is the label of a check whose cases have neither a name nor a key that distinguishes them.
const allCasesLabel = "all"

// sideCondition is a hypothesis of a statement.
type sideCondition struct {
	name string
	// describeViolation says how g violates the condition, or returns "" if g satisfies it.
	describeViolation func(g *summary.Group) string
	// isImplicit marks a condition that a test adds, and that the evidence does not list among the hypotheses.
	isImplicit bool
}

// NewExactCase returns a single case, called name, for values that a test computes without sampling error. Its group
// is empty, so the quantities used with it must ignore their group, as [NewConstant] does.
func NewExactCase(name string) Cases {
	group := &summary.Group{Method: &summary.Method{}}
	results := &summary.Results{Plan: &summary.Plan{}}
	return Cases{Results: results, Groups: []*summary.Group{group}, name: name, isExact: true}
}

// FilterByKey returns the cases in which key has one of values. The key is a sweep key, "method" or
// "method.PARAMETER".
func (c Cases) FilterByKey(key string, values ...harness.Value) Cases {
	return c.FilterGroups(func(g *summary.Group) bool {
		return slices.ContainsFunc(values, func(v harness.Value) bool {
			return g.MatchesFilter(map[string]harness.Value{key: v})
		})
	})
}

// FilterGroups returns the cases whose group satisfies predicate.
func (c Cases) FilterGroups(predicate func(g *summary.Group) bool) Cases {
	c.Groups = slices.DeleteFunc(slices.Clone(c.Groups), func(g *summary.Group) bool { return !predicate(g) })
	return c
}

// WithCondition adds the side condition 𝔼 left ≤ 𝔼 right or, if left is nil, 𝔼 right ≠ 0, evaluated on sample means.
// Cases that violate it appear in the evidence tables, but do not affect the verdict.
func (c Cases) WithCondition(name string, left, right Quantity) Cases {
	if left == nil {
		return c.WithHypothesis(Hypothesis{name, func(g *summary.Group) bool { return math.Abs(right.estimateMean(g).Value) > 0 }})
	}
	return c.addCondition(sideCondition{name: name, describeViolation: func(g *summary.Group) string {
		leftMean, rightMean := left.estimateMean(g).Value, right.estimateMean(g).Value
		if leftMean <= rightMean {
			return ""
		}
		return "needs " + name + " (" + formatNumber(leftMean) + " > " + formatNumber(rightMean) + ")"
	}})
}

// WithHypothesis adds a side condition, as [Cases.WithCondition] does.
func (c Cases) WithHypothesis(h Hypothesis) Cases {
	return c.addCondition(sideCondition{name: h.Name, describeViolation: func(g *summary.Group) string {
		if h.IsMet(g) {
			return ""
		}
		return "needs " + h.Name
	}})
}

func (c Cases) addCondition(condition sideCondition) Cases {
	c.conditions = append(slices.Clip(c.conditions), condition)
	return c
}

// requireImplicitly excludes from the verdict the cases that violate isMet, because their check could not fail.
func (c Cases) requireImplicitly(name string, isMet func(g *summary.Group) bool) Cases {
	c = c.WithHypothesis(Hypothesis{name, isMet})
	c.conditions[len(c.conditions)-1].isImplicit = true
	return c
}

// requireFiniteBound excludes from the verdict the cases whose bound every number satisfies.
func (c Cases) requireFiniteBound(relation Relation, bound Quantity) Cases {
	return c.requireImplicitly("a finite bound", func(g *summary.Group) bool {
		isTrivial := func(x float64) bool {
			return relation == AtMost && math.IsInf(x, 1) || relation == AtLeast && math.IsInf(x, -1)
		}
		values := bound(g)
		return len(values) == 0 || slices.ContainsFunc(values, func(x float64) bool { return !isTrivial(x) })
	})
}

// FilterAdmissible returns the cases that satisfy all side conditions.
func (c Cases) FilterAdmissible() Cases {
	return c.FilterGroups(func(g *summary.Group) bool { return c.describeUnmetConditions(g) == "" })
}

// WithName sets the name that distinguishes these cases from the claim's other cases. It appears in the evidence
// tables and as the title of their panel.
func (c Cases) WithName(name string) Cases {
	c.name = name
	return c
}

// WithNameSuffix appends suffix to the name of the cases, after a colon.
func (c Cases) WithNameSuffix(suffix string) Cases {
	if suffix == "" {
		return c
	}
	return c.WithName(c.formatTitle(suffix))
}

// Along sets the sweep key that grows in [Trial.Rate], [Trial.TestLimit] and [Trial.TestConstant]. The tests of an
// expectation or a tail probability also plot the measured and stated values against this key.
func (c Cases) Along(key string) Cases {
	c.along = key
	return c
}

// WithAxisLabel names the tested quantity, in the evidence and on the y axis of its chart.
func (c Cases) WithAxisLabel(label string) Cases {
	c.axisLabel = label
	return c
}

// getSubject returns the name of the tested quantity in a sentence.
func (c Cases) getSubject() string { return cmp.Or(c.axisLabel, "the left side") }

// describeCase returns the name of the cases with all settings of g, except the key omittedKey.
func (c Cases) describeCase(g *summary.Group, omittedKey string) string {
	p := c.Results.Plan
	var parts []string
	if len(p.Methods) > 1 {
		parts = append(parts, "method "+chart.DescribeGroup(p, g, []string{"method"}))
	}
	for _, key := range p.Keys {
		value := string(g.Cell[key.Name])
		isFormulaOfVariant := key.Type == harness.Text && strings.Contains(key.Name, ".")
		switch {
		case value == "" || key.Name == omittedKey || g.Cell.Has(key.Name+"."+value):
		case key.Type == harness.Choice || key.Type == harness.File || isFormulaOfVariant:
			parts = append(parts, strings.ReplaceAll(key.Name, ".", " ")+" "+value)
		default:
			parts = append(parts, chart.DescribeGroup(p, g, []string{key.Name}))
		}
	}
	if slices.Contains(parts, c.name) {
		c.name = ""
	}
	return c.formatTitle(strings.Join(parts, ", "))
}

// formatLabels returns a label for each group, built from the keys that vary among the groups.
func (c Cases) formatLabels() []string {
	keys := chart.ListVaryingKeys(c.Results, c.Groups)
	labels := make([]string, len(c.Groups))
	for i, g := range c.Groups {
		labels[i] = c.formatTitle(chart.DescribeGroup(c.Results.Plan, g, keys))
	}
	return labels
}

// formatTitle returns "name: detail", omitting an empty part, or allCasesLabel if both parts are empty.
func (c Cases) formatTitle(detail string) string {
	switch {
	case c.name == "" && detail == "":
		return allCasesLabel
	case c.name == "" || detail == "":
		return c.name + detail
	}
	return c.name + ": " + detail
}

// describeUnmetConditions describes the side conditions that g violates, with the values of both sides. It returns ""
// if g satisfies all of them.
func (c Cases) describeUnmetConditions(g *summary.Group) string {
	var unmet []string
	for _, condition := range c.conditions {
		if violation := condition.describeViolation(g); violation != "" {
			unmet = append(unmet, violation)
		}
	}
	return strings.Join(unmet, "; ")
}

// checkSampleSize returns the reason why a check of g on sampleSize values is inconclusive: g has failed replicates,
// or sampleSize < minReplicates. It returns "" if neither applies.
func (c Cases) checkSampleSize(g *summary.Group, sampleSize int) string {
	switch {
	case len(g.Failures) > 0:
		return "the case has " + humanize.FormatCount(len(g.Failures), "failed replicate")
	case sampleSize < minReplicates && !c.isExact:
		return tooFewReplicatesReason
	}
	return ""
}

// filterByQuantities removes the groups to which the quantities do not apply: those whose replicates all succeeded,
// but none of which has a value for every quantity.
func (c Cases) filterByQuantities(quantities ...Quantity) Cases {
	return c.FilterGroups(func(g *summary.Group) bool {
		if len(g.Failures) > 0 || len(g.Replicates) == 0 {
			return true
		}
		values := CombineQuantities(func(...float64) float64 { return 0 }, quantities...)(g)
		return slices.Contains(values, 0)
	})
}
