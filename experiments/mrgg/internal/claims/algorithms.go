package claims

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/eigenlab/eigenlab/experiments/mrgg/estimate"
	"github.com/eigenlab/eigenlab/experiments/mrgg/harmonics"
	"github.com/eigenlab/eigenlab/experiments/mrgg/model"
	"github.com/eigenlab/eigenlab/experiments/mrgg/spectral"
	"github.com/eigenlab/eigenlab/harness"
	"github.com/eigenlab/eigenlab/harness/chart"
	"github.com/eigenlab/eigenlab/harness/claim"
	"github.com/eigenlab/eigenlab/harness/summary"
)

// computeLimitSpectrum returns the coefficients p_0 to p_15 of the envelope of equation (10) for d = 3, and the limit
// of the spectrum of A/n, in which p_l has multiplicity d_l.
func computeLimitSpectrum() ([]float64, *estimate.Spectrum) {
	coefficients := harmonics.Coefficients(3, 15, model.Threshold(0))
	var signed []float64
	for l, p := range coefficients {
		signed = append(signed, slices.Repeat([]float64{p}, int(harmonics.ComputeMultiplicity(3, l)))...)
	}
	slices.Sort(signed)
	slices.Reverse(signed)
	return coefficients, &estimate.Spectrum{Signed: signed, ByMagnitude: estimate.SortByMagnitude(signed)}
}

// minWrongWindowError is √2, the value of d·gram_frobenius with one wrong eigenvector, minus a margin for noise.
const minWrongWindowError = 1.25

// newWrongWindowEvent returns the event that HEiC selects a wrong eigenvector, detected as d·gram_frobenius >
// minWrongWindowError.
func newWrongWindowEvent() claim.Quantity {
	return claim.Metric("gram_frobenius").MultiplyBy(claim.NewParam("d")).IsGreaterThan(claim.NewConstant(minWrongWindowError))
}

// maxFailureRate is the largest fraction of the graphs in a study on which a rule may fail for its claim to hold.
const maxFailureRate = 0.2

// pairWithOracle returns the cases of method in the study mrgg-selection, and twice the envelope_l2 of scchei-oracle on the
// same graphs.
func pairWithOracle(t *claim.Trial, method harness.Value) (cases claim.Cases, limit claim.Quantity) {
	cases = t.Study("mrgg-selection").FilterByKey("method", method).PairWithMethod("scchei-oracle").WithAxisLabel("the L^{2} error")
	return cases, claim.NewConstant(2).MultiplyBy(claim.NewPairedMetric("envelope_l2"))
}

// checkSlopeHeuristic checks both readings of equation (6), and reports how often each rule exceeds twice the error of the
// oracle.
func checkSlopeHeuristic(t *claim.Trial) {
	t.WithholdContradiction("the result depends on whether equation (6) has κR/n or κR̃/n, and the threshold is ours")
	for _, rule := range []struct {
		method    harness.Value
		name      string
		isReading bool
	}{{"penalty-R", "κR/n", true}, {"paper", "κR̃/n", true}, {"authors-2020", "the rule of the authors' code", false}} {
		cases, limit := pairWithOracle(t, rule.method)
		if rule.isReading {
			t.TestBound(cases.WithName("with "+rule.name), claim.Metric("envelope_l2"), limit)
		}
		exceeding := cases.FilterGroups(func(g *summary.Group) bool {
			return g.ComputeStat("envelope_l2").Mean > summary.ComputeStat(limit(g)).Mean
		})
		t.AddSummary("With %s, the mean error exceeds the threshold in %d of %d cells.", rule.name, len(exceeding.Groups), len(cases.Groups))
	}
	t.AddTable(buildResolutionTable(t.Study("mrgg-selection")))
}

// buildResolutionTable returns the mean resolution and the mean envelope_l2 of each selection rule in each cell of study.
func buildResolutionTable(study claim.Cases) chart.Table {
	table := chart.Table{Title: "Mean resolution and L^{2} error", Columns: []string{"case", "resolution", "error"}}
	groups := study.FilterByKey("method", "penalty-R", "paper", "authors-2020", "scchei-repaired", "scchei-oracle").Groups
	keys := append(study.Results.ListVaryingKeys(groups), "method")
	for _, g := range groups {
		table.Rows = append(table.Rows, []string{
			chart.DescribeGroup(study.Results.Plan, g, keys),
			formatNumber(g.ComputeStat("resolution").Mean), formatNumber(g.ComputeStat("envelope_l2").Mean),
		})
	}
	return table
}

// reportDegreeFrequencies reports how often the estimate of p_2, which is 0, is nearest to each of p_3, p_2 and p_5.
func reportDegreeFrequencies(t *claim.Trial) {
	const testedDegree = 2
	coefficients, _ := computeLimitSpectrum()
	coefficients[testedDegree] = 0 // removes the quadrature error
	degrees := []int{3, testedDegree, 5}
	counts := map[int]int{}
	group := t.Study("mrgg-degrees").Groups[0]
	for _, curve := range group.Curves["coefficients"] {
		if len(curve.Y) <= testedDegree {
			continue
		}
		computeDistance := func(l int) float64 { return math.Abs(curve.Y[testedDegree] - coefficients[l]) }
		counts[slices.MinFunc(degrees, func(a, b int) int { return cmp.Compare(computeDistance(a), computeDistance(b)) })]++
	}
	var parts []string
	for _, l := range degrees {
		parts = append(parts, fmt.Sprintf("to p_{%d} = %s on %d", l, formatNumber(coefficients[l]), counts[l]))
	}
	t.AddInconclusiveCheck("the paper states no result about single coefficients, so this is a limitation of the method and not an error")
	t.AddSummary("Of %d graphs with n = %s and R = %s, the estimate p̂_{2} is nearest %s.",
		len(group.Replicates), group.GetValue("n"), group.GetValue("method.resolution"), strings.Join(parts, ", "))
}

// reportAuthorsWindow reports how often the authors' code selects the right window.
func reportAuthorsWindow(t *claim.Trial) {
	var rightCount, graphCount int
	for _, g := range t.Study("mrgg-selection").FilterByKey("method", "authors-2020").Groups {
		for _, isWrong := range newWrongWindowEvent()(g) {
			graphCount++
			if isWrong == 0 {
				rightCount++
			}
		}
	}
	t.AddSummary("The authors' code selects the right window on %d of %d graphs of the same study.", rightCount, graphCount)
}

// listAlgorithmClaims returns the claims about SCCHEi, the slope heuristic and HEiC.
func listAlgorithmClaims() []claim.Claim {
	const (
		balanceStatement = "The resolution that it selects balances bias and variance."
		factorTwoRemark  = "We read this as a mean L^{2} error at most twice that of the best resolution for " +
			"each graph."
		heicStatement      = "For large n, HEiC returns the d eigenvalues that tend to p_{1}."
		distinctHypothesis = "p_{1} differs from every other coefficient."
	)
	selectionStudies := []string{"mrgg-selection"}
	heicConditions := []claim.Hypothesis{newDenseHypothesis(), newLargeGraphHypothesis()}
	return []claim.Claim{
		{
			ID: "mrgg-algorithm-1", Title: "Algorithm 1 and equation (5)",
			Kind: claim.Fact, Figures: []string{"mrgg-4a-l2", "mrgg-4b"}, IsRestated: true,
			Statement: "For the envelope of equation (10), the cluster means p̂_{l} of SCCHEi estimate the coefficients p_{l}.",
			Remark: "The even coefficients of this envelope vanish, so the R̃ largest eigenvalues include some of " +
				"higher degree. δ_{2} ignores degrees, so Theorem 1 is not affected.",
			Studies: []string{"mrgg-degrees"}, RequiresOwnSettings: true, Test: reportDegreeFrequencies,
		},
		{
			ID: "mrgg-slope-heuristic", Title: "Section 2.3, the slope heuristic",
			Kind: claim.Bound, Statement: balanceStatement, RestsOnTranscription: true,
			Remark: factorTwoRemark + " The paper proves nothing about this rule, and its code uses another. " +
				"Our transcription of equation (6) has κR/n, but it drops tildes elsewhere, and the text around it has R̃.",
			Studies: selectionStudies, Test: checkSlopeHeuristic,
		},
		{
			ID: "mrgg-slope-heuristic-repaired", Title: "Section 2.3, with κ = 4q(1 − q)/n",
			Kind: claim.Bound, Statement: balanceStatement, IsRestated: true, Topic: repairTopic,
			Remark:  factorTwoRemark + " In this repair of ours q is the edge density, and nothing is calibrated.",
			Studies: selectionStudies,
			Test: func(t *claim.Trial) {
				cases, limit := pairWithOracle(t, "scchei-repaired")
				t.TestBound(cases, claim.Metric("envelope_l2"), limit)
			},
		},
		{
			ID: "mrgg-algorithm-2", Title: "Algorithm 2, as printed",
			Kind: claim.Fact, Statement: heicStatement, Hypotheses: distinctHypothesis, Cause: claim.PaperAndCodeDiffer,
			Conditions: heicConditions,
			Remark: "As printed, the gap is a minimum of maxima, is never updated, " +
				"and starts from a window that holds the largest eigenvalue.",
			Studies: selectionStudies,
			Test: func(t *claim.Trial) {
				_, spectrum := computeLimitSpectrum()
				start, _ := spectral.FindPrintedWindow(spectrum, 3)
				t.RecordFact("limiting spectrum of equation (10)", start == 1,
					fmt.Sprintf("On the limiting spectrum of equation (10) it returns eigenvalues %d to %d, "+
						"where those of degree 1 are 2 to 4", start+1, start+3))
				cases := t.Study("mrgg-selection").FilterByKey("method", "printed-heic").WithAxisLabel("a wrong window")
				t.TestTail(cases, newWrongWindowEvent(), claim.NewConstant(maxFailureRate))
				reportAuthorsWindow(t)
			},
		},
		{
			ID: "mrgg-algorithm-2-repaired", Title: "Algorithm 2, repaired", IsRestated: true, Topic: repairTopic, Conditions: heicConditions,
			Kind: claim.Tail, Statement: heicStatement, Hypotheses: distinctHypothesis,
			Remark: "Our repair skips the largest eigenvalue, and maximises the smaller of the two spacings that " +
				"border the window. We ask that it fail on at most a fifth of the graphs.",
			Studies: selectionStudies,
			Test: func(t *claim.Trial) {
				cases := t.Study("mrgg-selection").FilterByKey("method", "paper").WithAxisLabel("a wrong window")
				t.TestTail(cases, newWrongWindowEvent(), claim.NewConstant(maxFailureRate))
			},
		},
		{
			ID: "mrgg-section-4-dimension", Title: "Section 4, the dimension", Topic: repairTopic, Conditions: heicConditions,
			Kind: claim.Tail, Hypotheses: distinctHypothesis,
			Statement: "The dimension d can be estimated as the one for which HEiC finds the largest gap.",
			Remark: "Tested with the repaired HEiC, among d from 3 to 20. " +
				"We ask that it fail on at most a fifth of the graphs.",
			Studies: selectionStudies,
			Test: func(t *claim.Trial) {
				dimensionError := claim.Metric("heic_dimension").SubtractQuantity(claim.NewParam("d"))
				wrongDimension := squareQuantity(dimensionError).IsGreaterThan(claim.NewConstant(0))
				cases := t.Study("mrgg-selection").FilterByKey("method", "paper").WithAxisLabel("a wrong dimension")
				t.TestTail(cases, wrongDimension, claim.NewConstant(maxFailureRate))
			},
		},
		{
			ID: "mrgg-proposition-3", Title: "Proposition 3", Kind: claim.Inequality,
			Statement:  "On the event ℰ, d eigenvalues of A/n lie at least Δ*/2 from the rest, and HEiC returns them.",
			Hypotheses: "ℰ: both δ_{2}(λ(T_{n}), λ(T_{W})) and 2^{9/2}√d ‖T_{n} − A/n‖/Δ* are at most Δ*/4.",
			Remark:     "ℰ requires far larger graphs than those on which the d eigenvalues separate from the rest; see Algorithm 2.",
			Studies:    []string{"mrgg-separation"},
			Test: func(t *claim.Trial) {
				const gapTolerance = 1e-12 // for the rounding error of the eigenvalues
				gap := claim.Metric("degree_one_gap")
				scaleNoise := func(x ...float64) float64 { return math.Pow(2, 4.5) * math.Sqrt(x[0]) * x[1] / x[2] }
				noise := claim.CombineQuantities(scaleNoise, claim.NewParam("d"), claim.Metric("noise_norm"), gap)
				cases := t.Study("mrgg-separation").
					WithCondition("δ_{2} ≤ Δ*/4", claim.Metric("kernel_delta2"), gap.MultiplyBy(claim.NewConstant(0.25))).
					WithCondition("2^{9/2}√d ‖T_{n} − A/n‖/Δ* ≤ Δ*/4", noise, gap.MultiplyBy(claim.NewConstant(0.25)))
				t.TestInequality(cases, gap.MultiplyBy(claim.NewConstant(0.5)), claim.Metric("window_gap"), gapTolerance)
			},
		},
	}
}
