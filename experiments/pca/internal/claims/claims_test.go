package claims_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/eigenlab/eigenlab/configs"
	"github.com/eigenlab/eigenlab/experiments/pca"
	"github.com/eigenlab/eigenlab/experiments/pca/internal/claims"
	"github.com/eigenlab/eigenlab/harness/claim"
	"github.com/eigenlab/eigenlab/harness/harnesstest"
	"github.com/eigenlab/eigenlab/harness/summary"
)

// runPaperStudies runs the embedded studies that the claims require, with reduced replicate counts.
func runPaperStudies(t *testing.T) map[string]*summary.Results {
	studies := map[string]*summary.Results{}
	for _, c := range claims.ListClaims() {
		for _, name := range c.Studies {
			if studies[name] != nil {
				continue
			}
			text := configs.ReadFiles("paper/" + name + ".yaml")[0].Data
			replicates := "replicates=40"
			if name == "pca-limit" {
				replicates = "replicates=600"
			}
			studies[name] = harnesstest.RunConfig(t, pca.NewExperiment(), string(text), replicates)
		}
	}
	return studies
}

func TestVerdicts(t *testing.T) {
	studies := runPaperStudies(t)
	all := harnesstest.OmitSearches(claims.ListClaims())
	t.Run("tightening by twice the slack contradicts", func(t *testing.T) {
		const minClaimCount = 20
		if count := harnesstest.CheckSlack(t, all, studies); count < minClaimCount {
			t.Errorf("only %d claims have a slack", count)
		}
	})
	t.Run("only the misprints are contradicted", func(t *testing.T) {
		for i, result := range claim.Judge(all, studies, 1) {
			expected := []claim.Verdict{claim.Consistent}
			switch {
			case result.Test == nil:
				expected = []claim.Verdict{claim.Untestable}
			case all[i].Cause == claim.Misprint:
				expected = []claim.Verdict{claim.Contradicted}
			case result.Kind == claim.Rate, result.Kind == claim.Constant, result.Kind == claim.Equality, result.IsRestated:
				// The reduced replicate count may be too small for a verdict.
				expected = append(expected, claim.Inconclusive)
			}
			if !slices.Contains(expected, result.Verdict) {
				t.Errorf("%s is %s: %s", result.ID, result.Verdict, result.Evidence.Summary)
			}
		}
	})
	t.Run("deliberately inflated results are contradicted", func(t *testing.T) {
		for _, study := range studies {
			for _, g := range study.Groups {
				for _, values := range g.Values {
					for i := range values {
						values[i] = 1e3 * (values[i] + 1) * (g.Cell.Float("n") + 1e9) * g.Cell.Float("d") *
							g.Cell.Float("d") * g.Cell.Float("d")
					}
				}
			}
		}
		// Inflating the sample eigenvalues violates no lower-tail bound, and all curves of Figure 1 are inflated equally.
		unaffectedIDs := []string{"pca-theorem-3.10", "pca-corollary-3.11", "pca-lemma-4.2", "pca-figure-1"}
		for _, result := range claim.Judge(all, studies, 1) {
			usesResults := len(result.Studies) > 0
			isAffected := usesResults && result.Kind != claim.Constant && !slices.Contains(unaffectedIDs, result.ID)
			if isAffected && result.Verdict != claim.Contradicted {
				t.Errorf("%s is %s, expected a contradiction: %s", result.ID, result.Verdict, result.Evidence.Summary)
			}
		}
	})
}

// The excess risk has the mean 0.7698 here, and its variance is barely finite.
func TestSkewedRiskIsRarelyContradicted(t *testing.T) {
	const seedCount, replicateCount, maxFalseAlarmCount = 2000, 100, 4
	results := harnesstest.RunConfig(t, pca.NewExperiment(), `experiment: pca
metrics: [excess_risk]
sweep: {n: 4, d: 1, spectrum: {kind: listed, values: [100, 1, 0.5]}}
claims: {id: mean, metric: excess_risk, equals: 0.7698}
`, fmt.Sprint("replicates=", seedCount*replicateCount))
	falseAlarmCount := 0
	group := results.Groups[0]
	group.Replicates = group.Replicates[:replicateCount]
	for values := range slices.Chunk(group.Values["excess_risk"], replicateCount) {
		group.Values["excess_risk"] = values
		if claim.Judge(claim.BuildDeclaredClaims(results.Plan, "s"), map[string]*summary.Results{"s": results}, 1)[0].Verdict == claim.Contradicted {
			falseAlarmCount++
		}
	}
	t.Log(falseAlarmCount, "false alarms")
	if falseAlarmCount > maxFalseAlarmCount {
		t.Errorf("the true mean is contradicted in %d of %d samples", falseAlarmCount, seedCount)
	}
}
