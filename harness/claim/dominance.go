package claim

import (
	"math"
	"slices"

	"github.com/eigenlab/eigenlab/harness"
	"github.com/eigenlab/eigenlab/harness/summary"
)

// pairedPrefix starts the names under which [Cases.PairWithMethod] stores the other method's values. No metric has it.
const pairedPrefix = "paired "

// PairWithMethod returns the cases of the other methods, in which [NewPairedMetric] gives the values of the method called
// name on the same draws. A failure of that method counts as a failure of the case.
func (c Cases) PairWithMethod(name string) Cases {
	partners := map[int]*summary.Group{}
	for _, g := range c.Results.Groups {
		if g.Method.Name == name {
			partners[g.CellIndex] = g
		}
	}
	var groups []*summary.Group
	for _, g := range c.Groups {
		if partner := partners[g.CellIndex]; partner != nil && partner != g {
			groups = append(groups, pairGroups(g, partner))
		}
	}
	c.Groups = groups
	return c
}

// pairGroups returns a copy of g that also has the values of partner, aligned by replicate number.
func pairGroups(g, partner *summary.Group) *summary.Group {
	paired := *g
	paired.Failures = slices.Concat(g.Failures, partner.Failures)
	paired.Values = map[string][]float64{}
	for metric, values := range g.Values {
		paired.Values[metric] = values
		partnerValues := slices.Repeat([]float64{math.NaN()}, len(values))
		for i, replicate := range g.Replicates {
			if j, isStored := slices.BinarySearch(partner.Replicates, replicate); isStored {
				partnerValues[i] = partner.Values[metric][j]
			}
		}
		paired.Values[pairedPrefix+metric] = partnerValues
	}
	return &paired
}

// NewPairedMetric returns the metric called name of the method that was passed to [Cases.PairWithMethod].
func NewPairedMetric(name string) Quantity { return Metric(pairedPrefix + name) }

// TestDominance tests that the methods of c have a mean of metric that is at most that of rival in every cell, on paired
// draws, or at least that of rival if relation is AtLeast. rival is the name or the family of a method. The claim is
// inconclusive unless the difference is significant in some cell.
func (t *Trial) TestDominance(c Cases, metric string, relation Relation, rival string) {
	isRival := func(g *summary.Group) bool {
		return g.MatchesFilter(map[string]harness.Value{"method": harness.Value(rival)})
	}
	c = c.FilterGroups(func(g *summary.Group) bool { return !isRival(g) })
	var tested []*summary.Group
	for _, method := range c.Results.Plan.Methods {
		if !isRival(&summary.Group{Method: &method}) {
			continue
		}
		paired := c.PairWithMethod(method.Name).WithNameSuffix("against " + method.Name)
		paired.statedName = "the mean of " + method.Name + " on the same draws"
		t.testExpectation(paired, Metric(metric), relation, NewPairedMetric(metric), 0)
		tested = append(tested, paired.FilterAdmissible().Groups...)
	}
	if c.name == searchCaseName { // the search looks for the cell with the least advantage
		return
	}
	isStrictlyBetter := func(g *summary.Group) bool {
		difference := Metric(metric).SubtractQuantity(NewPairedMetric(metric)).computeSample(g)
		low, high := difference.ComputeStudentInterval(warningLevel / float64(len(tested)))
		return relation == AtMost && high < 0 || relation == AtLeast && low > 0
	}
	for _, groups := range summary.SplitBy(tested, "method") {
		if !slices.ContainsFunc(groups, isStrictlyBetter) {
			t.AddInconclusiveCheck(groups[0].Method.Name + " is not significantly better than " + rival + " in any cell")
		}
	}
}
