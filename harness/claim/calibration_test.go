package claim_test

import (
	"encoding/json"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/eigenlab/eigenlab/harness"
	"github.com/eigenlab/eigenlab/harness/claim"
	"github.com/eigenlab/eigenlab/harness/summary"
)

// evaluateSpec returns the result of a declared claim about the metric x, which has the given values in a single cell.
func evaluateSpec(spec harness.ClaimSpec, values []float64, isIndicator bool) claim.Result {
	spec.ID, spec.Metric = "c", "x"
	p := &summary.Plan{
		Methods: []summary.Method{{Name: "only"}}, Claims: []harness.ClaimSpec{spec},
		Metrics: []harness.Metric{{Name: "x", IsIndicator: isIndicator}},
	}
	g := &summary.Group{Method: &p.Methods[0], Values: map[string][]float64{"x": values}, Replicates: make([]int, len(values))}
	studies := map[string]*summary.Results{"s": {Plan: p, Groups: []*summary.Group{g}}}
	return claim.Judge(claim.BuildDeclaredClaims(p, "s"), studies, 1)[0]
}

func formatValue(x float64) string { return string(harness.FormatNumber(x)) }

func newEventSampler(probability, size float64) func(*rand.Rand) float64 {
	return func(random *rand.Rand) float64 {
		return size * distuv.Bernoulli{P: probability, Src: random}.Rand()
	}
}

func TestErrorRatesOnSkewedRareAndConstantMetrics(t *testing.T) {
	const seedCount, maxFalseAlarmRate, minPower = 2000, 0.002, 0.95
	drawLogNormal := func(sigma float64) func(*rand.Rand) float64 {
		return func(random *rand.Rand) float64 { return math.Exp(sigma * random.NormFloat64()) }
	}
	drawChiSquared := func(random *rand.Rand) float64 { return math.Pow(random.NormFloat64(), 2) }
	for _, c := range []struct {
		name           string
		draw           func(*rand.Rand) float64
		mean, sd       float64
		replicateCount int
		isIndicator    bool
		// These are false if too few replicates fall in the tail to exclude a mean that is too small, or too large.
		hasPowerBelow, hasPowerAbove bool
	}{
		{"normal", (*rand.Rand).NormFloat64, 0, 1, 50, false, true, true},
		{"exponential", (*rand.Rand).ExpFloat64, 1, 1, 300, false, true, true},
		{"chi-squared", drawChiSquared, 1, math.Sqrt2, 50, false, true, false},
		{"chi-squared", drawChiSquared, 1, math.Sqrt2, 400, false, true, true},
		{"log-normal", drawLogNormal(1), math.Exp(0.5), 2.1612, 100, false, true, false},
		{"log-normal", drawLogNormal(1), math.Exp(0.5), 2.1612, 400, false, true, true},
		{"wide log-normal", drawLogNormal(1.5), math.Exp(1.125), 8.9738, 100, false, true, false},
		{"indicator", newEventSampler(0.05, 1), 0.05, 0.21794, 20, true, true, true},
		{"indicator", newEventSampler(0.01, 1), 0.01, 0.099499, 500, true, true, true},
		{"rare and large", newEventSampler(0.005, 400), 2, 28.213, 100, false, false, false},
		{"rare and large", newEventSampler(0.03, 400), 12, 68.235, 500, false, true, true},
		{"constant", func(*rand.Rand) float64 { return 3 }, 3, 0, 20, false, false, false},
	} {
		random := rand.New(rand.NewPCG(1, uint64(c.replicateCount)))
		offset := 10 * c.sd / math.Sqrt(float64(c.replicateCount))
		var falseAlarmCount, lowCount, highCount float64
		for range seedCount {
			values := make([]float64, c.replicateCount)
			for i := range values {
				values[i] = c.draw(random)
			}
			countContradiction := func(spec harness.ClaimSpec) float64 {
				if evaluateSpec(spec, values, c.isIndicator).Verdict == claim.Contradicted {
					return 1
				}
				return 0
			}
			falseAlarmCount += countContradiction(harness.ClaimSpec{Equals: formatValue(c.mean)})
			lowCount += countContradiction(harness.ClaimSpec{AtMost: formatValue(c.mean - offset)})
			highCount += countContradiction(harness.ClaimSpec{AtLeast: formatValue(c.mean + offset)})
		}
		t.Logf("%s, n = %d: %v false alarms, power %v below and %v above", c.name, c.replicateCount, falseAlarmCount, lowCount/seedCount, highCount/seedCount)
		if falseAlarmCount > maxFalseAlarmRate*seedCount {
			t.Errorf("%s, n = %d: the true mean is contradicted on %v of %d seeds", c.name, c.replicateCount, falseAlarmCount, seedCount)
		}
		if c.hasPowerBelow && lowCount < minPower*seedCount || c.hasPowerAbove && highCount < minPower*seedCount {
			t.Errorf("%s, n = %d: means that are wrong by ten standard errors are contradicted on %v and %v of %d seeds",
				c.name, c.replicateCount, lowCount, highCount, seedCount)
		}
	}
}

func TestConstantSamples(t *testing.T) {
	for _, c := range []struct {
		value          float64
		replicateCount int
		isIndicator    bool
		spec           harness.ClaimSpec
		expected       claim.Verdict
	}{
		{0, 20, true, harness.ClaimSpec{Equals: "0.05"}, claim.Inconclusive},
		{0, 20, true, harness.ClaimSpec{AtMost: "0.001"}, claim.Inconclusive},
		{0, 20, true, harness.ClaimSpec{AtMost: "0.5"}, claim.Consistent},
		{0, 20, true, harness.ClaimSpec{AtLeast: "0.5"}, claim.Contradicted},
		{0, 1000, false, harness.ClaimSpec{AtLeast: "0.5"}, claim.Inconclusive},
		{0, 100, false, harness.ClaimSpec{Equals: "0"}, claim.Consistent},
		{1, 20, false, harness.ClaimSpec{Equals: "0.95"}, claim.Inconclusive},
		{3, 20, false, harness.ClaimSpec{Equals: "3"}, claim.Consistent},
		{3, 100, false, harness.ClaimSpec{AtMost: "2.99"}, claim.Inconclusive},
		{3, 100, false, harness.ClaimSpec{AtMost: "2.5"}, claim.Contradicted},
	} {
		actual := evaluateSpec(c.spec, slices.Repeat([]float64{c.value}, c.replicateCount), c.isIndicator)
		if actual.Verdict != c.expected {
			t.Errorf("%+v: %s, expected %s: %s", c, actual.Verdict, c.expected, actual.Evidence.Summary)
		}
	}
}

func TestSlackMatchesItsClosedForm(t *testing.T) {
	values := slices.Concat(slices.Repeat([]float64{1}, 50), slices.Repeat([]float64{0}, 150))
	// The lower Clopper–Pearson limit for 50 events in 200 trials is the 0.0005 quantile of Beta(50, 151).
	low := distuv.Beta{Alpha: 50, Beta: 151}.Quantile(claim.FalseAlarmRate / 2)
	for _, c := range []struct {
		spec     harness.ClaimSpec
		expected float64
	}{
		{harness.ClaimSpec{AtMost: "3"}, 3 / low},
		{harness.ClaimSpec{AtMost: "0.5", Probability: "0.4"}, 0.4 / low},
		{harness.ClaimSpec{AtMost: "7", EverySample: true}, 7},
		{harness.ClaimSpec{AtMost: "2", Probability: "0.4"}, math.Inf(1)},
		{harness.ClaimSpec{AtLeast: "0"}, math.Inf(1)},
	} {
		actual := evaluateSpec(c.spec, values, false)
		if slack := float64(actual.Slack); slack != c.expected && !(slack >= c.expected && slack < 1.002*c.expected) {
			t.Errorf("%+v: the slack is %v, expected %v", c.spec, slack, c.expected)
		}
		text, err := json.Marshal(actual)
		if err != nil || strings.Contains(string(text), `"slack":null`) == actual.Slack.IsFinite() {
			t.Errorf("%+v is encoded as %s, with the error %v", c.spec, text, err)
		}
	}
}
