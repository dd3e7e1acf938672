// Package compare compares the methods of a sweep. All methods receive the same draws, so every comparison uses the
// paired differences of the replicates.
package compare

import (
	"math"
	"slices"

	"github.com/eigenlab/eigenlab/harness"
	"github.com/eigenlab/eigenlab/harness/summary"
	"github.com/eigenlab/eigenlab/internal/infer"
)

// SignificanceLevel is the family-wise error rate for one metric: an upper bound on the probability that any of its
// confidence intervals, over all pairs of methods and all cells, excludes the true difference.
const SignificanceLevel = 0.05

// tieScore is the win score of a draw on which two methods have equal values.
const tieScore = 0.5

const (
	// roundingTolerance is the difference between two methods, relative to their mean magnitude, that counts as zero.
	roundingTolerance = 1e-10
	// maxFailureRate is the largest fraction of failed replicates with which a method can be best, or better than another.
	// Its mean omits those draws, which may be the hard ones.
	maxFailureRate = 0.1
)

func failsOften(g *summary.Group) bool { return computeFailureRate(g) > maxFailureRate }

// Comparison contains the comparisons of a sweep's methods, one for each metric.
type Comparison struct {
	Results *summary.Results
	Metrics []MetricComparison // in the order of the plan's metrics
}

// MetricComparison is the comparison of all methods on one metric.
type MetricComparison struct {
	Metric harness.Metric
	// GroupsByCell contains, for each cell in which the metric applies to at least two methods, the groups of those
	// methods.
	GroupsByCell [][]*summary.Group
	// PairCount is the number of pairs of methods, summed over GroupsByCell. It is the factor of the Bonferroni
	// correction, so intervals and p-values are also valid for a pair that is selected after seeing the results.
	PairCount int
}

// NewComparison compares the methods of r on every scalar metric that has a goal. It returns nil if no such metric
// applies to two methods in one cell.
func NewComparison(r *summary.Results) *Comparison {
	c := &Comparison{Results: r}
	if len(r.Plan.Methods) < 2 {
		return nil
	}
	cells := summary.SplitBy(r.Groups, r.Plan.ListKeyNames()...)
	for _, metric := range r.Plan.Metrics {
		if metric.Goal == harness.NoGoal || metric.Curve {
			continue
		}
		comparison := MetricComparison{Metric: metric}
		hasAnyValues := false
		hasMetric := func(g *summary.Group) bool { return hasValues(g, metric.Name) }
		for _, cell := range cells {
			cellGroups := slices.DeleteFunc(slices.Clone(cell), func(g *summary.Group) bool {
				return !hasMetric(g) && len(g.Failures) == 0
			})
			if len(cellGroups) >= 2 {
				comparison.GroupsByCell = append(comparison.GroupsByCell, cellGroups)
				comparison.PairCount += len(cellGroups) * (len(cellGroups) - 1) / 2
				hasAnyValues = hasAnyValues || slices.ContainsFunc(cellGroups, hasMetric)
			}
		}
		if hasAnyValues {
			c.Metrics = append(c.Metrics, comparison)
		}
	}
	if c.Metrics == nil {
		return nil
	}
	return c
}

// hasValues reports whether g has a value other than NaN for metric.
func hasValues(g *summary.Group, metric string) bool {
	return slices.ContainsFunc(g.Values[metric], func(x float64) bool { return !math.IsNaN(x) })
}

// Outcome is the result of the significance test of one method against another.
type Outcome string

// The outcomes.
const (
	Better    Outcome = "better"
	Worse     Outcome = "worse"
	Undecided Outcome = "undecided"
	Tie       Outcome = "tie" // the values are equal on every draw, up to rounding
)

// PairResult is the comparison of one method with another in one cell.
type PairResult struct {
	// Difference is the mean of the method's value minus the other method's value, over the draws on which neither
	// failed.
	Difference infer.Estimate
	Low, High  float64 // Bonferroni-corrected confidence interval of Difference
	PValue     float64 // Bonferroni-corrected two-sided p-value
	// WinRate is the fraction of the DrawCount draws on which the method is better. A failure counts as a loss, and a
	// tie as half a win.
	WinRate   float64
	DrawCount int // number of paired draws on which at least one method has a value
	Outcome   Outcome
}

// ComparePair compares method with otherGroup by Student's paired t-test. Both must belong to the same element of
// c.GroupsByCell.
func (c MetricComparison) ComparePair(method, otherGroup *summary.Group) PairResult {
	methodValues, otherValues := c.alignReplicates(method, otherGroup)
	wins := summary.ComputeStat(c.scoreWins(methodValues, otherValues))
	for i := range methodValues {
		methodValues[i] -= otherValues[i]
	}
	p := PairResult{Difference: infer.EstimateMean(methodValues), WinRate: wins.Mean, DrawCount: wins.N, Outcome: Undecided}
	p.Low, p.High = p.Difference.ComputeStudentInterval(SignificanceLevel / float64(c.PairCount))
	p.PValue = min(1, p.Difference.ComputePValue()*float64(c.PairCount))
	isSignificant := p.Low > 0 || p.High < 0
	isNonzero := func(difference float64) bool { return math.Abs(difference) > 0 }
	switch {
	case isSignificant && c.isBetter(p.Difference.Value, 0) && !failsOften(method):
		p.Outcome = Better
	case isSignificant && c.isBetter(0, p.Difference.Value) && !failsOften(otherGroup):
		p.Outcome = Worse
	case p.DrawCount > 0 && p.DrawCount == p.Difference.ReplicateCount && !slices.ContainsFunc(methodValues, isNonzero):
		p.Outcome = Tie
	}
	return p
}

func (c MetricComparison) computeTolerance(mean float64) float64 {
	return roundingTolerance*math.Abs(mean) + c.Metric.Noise
}

// isBetter reports whether x is strictly better than y for the metric's goal.
func (c MetricComparison) isBetter(x, y float64) bool {
	if c.Metric.Goal == harness.Minimise {
		return x < y
	}
	return c.Metric.Goal == harness.Maximise && x > y
}

// alignReplicates returns new slices with the metric's values in method and otherGroup, one for each replicate of
// method. Both values are NaN for a replicate that is not stored in otherGroup. Values that differ only by rounding
// are made equal.
func (c MetricComparison) alignReplicates(method, otherGroup *summary.Group) (methodValues, otherValues []float64) {
	methodValues = slices.Clone(method.Values[c.Metric.Name])
	otherValues = make([]float64, len(methodValues))
	values := otherGroup.Values[c.Metric.Name]
	tolerance := c.computeTolerance(otherGroup.ComputeStat(c.Metric.Name).Mean)
	j := 0
	for i := range methodValues {
		for j < len(values) && otherGroup.Replicates[j] < method.Replicates[i] {
			j++
		}
		if j < len(values) && otherGroup.Replicates[j] == method.Replicates[i] {
			otherValues[i] = values[j]
			if math.Abs(methodValues[i]-values[j]) <= tolerance {
				methodValues[i] = values[j]
			}
		} else {
			methodValues[i], otherValues[i] = math.NaN(), math.NaN()
		}
	}
	return methodValues, otherValues
}

// scoreWins returns a score for each draw: 1 if methodValues is better, tieScore for a tie, and 0 otherwise. A single
// NaN is a loss for its method, and the score is NaN if both values are NaN.
func (c MetricComparison) scoreWins(methodValues, otherValues []float64) []float64 {
	scores := make([]float64, len(methodValues))
	for i, x := range methodValues {
		switch y := otherValues[i]; {
		case math.IsNaN(x) && math.IsNaN(y):
			scores[i] = math.NaN()
		case math.IsNaN(y) || c.isBetter(x, y):
			scores[i] = 1
		case x == y:
			scores[i] = tieScore
		}
	}
	return scores
}

// findBestGroup returns the element of cellGroups with the best mean, and the first of those that tie. A method that fails
// often is chosen only if no reliable method has a value, and an oracle only if no other method has one.
func (c MetricComparison) findBestGroup(cellGroups []*summary.Group) *summary.Group {
	computeRank := func(g *summary.Group) int {
		return slices.Index([]bool{!g.Method.Oracle && !failsOften(g), !g.Method.Oracle, true}, true)
	}
	best := cellGroups[0]
	bestMean := best.ComputeStat(c.Metric.Name).Mean
	for _, g := range cellGroups[1:] {
		mean := g.ComputeStat(c.Metric.Name).Mean
		if math.IsNaN(mean) {
			continue
		}
		improvesMean := c.isBetter(mean, bestMean) && math.Abs(mean-bestMean) > c.computeTolerance(bestMean)
		if math.IsNaN(bestMean) || computeRank(g) < computeRank(best) || computeRank(g) == computeRank(best) && improvesMean {
			best, bestMean = g, mean
		}
	}
	return best
}

// findBaseline returns the name of the first method, in the config's order, to which the metric applies.
func (c MetricComparison) findBaseline() string {
	for _, cellGroups := range c.GroupsByCell {
		for _, g := range cellGroups {
			if hasValues(g, c.Metric.Name) {
				return g.Method.Name
			}
		}
	}
	return ""
}

// findGroup returns the element of cellGroups whose method is called method, or nil if there is none.
func findGroup(cellGroups []*summary.Group, method string) *summary.Group {
	if i := slices.IndexFunc(cellGroups, func(g *summary.Group) bool { return g.Method.Name == method }); i >= 0 {
		return cellGroups[i]
	}
	return nil
}
