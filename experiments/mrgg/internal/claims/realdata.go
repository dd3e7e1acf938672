package claims

import (
	"fmt"
	"math"

	"github.com/eigenlab/eigenlab/harness"
	"github.com/eigenlab/eigenlab/harness/claim"
)

// publishedUCIrvineNodeCount is the number of nodes of the UC Irvine graph in Section 5.
const publishedUCIrvineNodeCount = 302

// selectUCIrvineCases returns the results of method on the UC Irvine graph. The nodes are those of the walk in the
// authors' notebook if useNotebookWalk is true, and otherwise those of the walk that the paper describes.
func selectUCIrvineCases(t *claim.Trial, useNotebookWalk bool, method harness.Value) claim.Cases {
	subset := harness.Value("all")
	if useNotebookWalk {
		subset = "uc-irvine-published"
	}
	return t.Study("mrgg-uc-irvine").FilterByKey("subset", subset).FilterByKey("method", method)
}

// getMetricMean returns the mean of metric in the first group of cases.
func getMetricMean(cases claim.Cases, metric string) float64 {
	return cases.Groups[0].ComputeStat(metric).Mean
}

// checkPublishedSelection compares the resolution and κ_0 of cases with the published R̂ = 3 and κ_0 = 10^−3.5.
func checkPublishedSelection(t *claim.Trial, cases claim.Cases) {
	t.TestPublishedValue("R̂", 3, getMetricMean(cases, "resolution"), 0)
	t.TestPublishedValue("log_{10} κ_{0}", -3.5, math.Log10(getMetricMean(cases, "kappa0")), 0.05)
}

// listRealDataClaims returns the claims about the UC Irvine and Gowalla data sets.
func listRealDataClaims() []claim.Claim {
	studyNames := []string{"mrgg-uc-irvine"}
	return []claim.Claim{
		{
			ID: "mrgg-uc-irvine-published-run", Title: "Section 5 and Appendix D, by the authors' code", Topic: "Published numbers",
			Kind: claim.Published, Studies: studyNames, RequiresOwnSettings: true,
			Figures:   []string{"mrgg-5a", "mrgg-5b", "mrgg-6"},
			Statement: "The UC Irvine graph has 302 nodes, and the slope heuristic gives κ_{0} = 10^{−3.5} and R̂ = 3.",
			Remark: "With the stored list of users from the notebook's walk, the self loops kept, " +
				"and the released code's rules.",
			Test: func(t *claim.Trial) {
				cases := selectUCIrvineCases(t, true, "authors-2020")
				t.TestPublishedValue("the number of nodes", publishedUCIrvineNodeCount, getMetricMean(cases, "nodes"), 0)
				checkPublishedSelection(t, cases)
				t.AddSummary("The graph has %.0f edges.", getMetricMean(cases, "edges"))
			},
		},
		{
			ID: "mrgg-uc-irvine-walk", Title: "Section 5, the walk as worded",
			Kind: claim.Published, Studies: studyNames, RequiresOwnSettings: true, Cause: claim.PaperAndCodeDiffer,
			Statement: "The self-avoiding walk that always follows the current user's oldest message, " +
				"keeping excursions of at least 20 users, visits 302 users.",
			Remark: "The notebook starts at user 1, ignores the direction of messages, " +
				"ranks contacts by their last message, and restarts at random.",
			Test: func(t *claim.Trial) {
				cases := selectUCIrvineCases(t, false, "paper")
				withLoops := getMetricMean(cases.FilterByKey("walk_skips_loops", "false"), "nodes")
				withoutLoops := getMetricMean(cases.FilterByKey("walk_skips_loops", "true"), "nodes")
				t.TestPublishedValue("the walk that counts self loops as messages", publishedUCIrvineNodeCount, withLoops, 0)
				t.TestPublishedValue("the walk that ignores self loops", publishedUCIrvineNodeCount, withoutLoops, 0)
				t.AddSummary("The walk visits %.0f users if a self loop counts as a message, and %.0f otherwise.", withLoops, withoutLoops)
			},
		},
		{
			ID: "mrgg-appendix-D", Title: "Appendix D, by the printed formulas",
			Kind: claim.Published, Studies: studyNames, RequiresOwnSettings: true, Cause: claim.PaperAndCodeDiffer,
			Figures:   []string{"mrgg-6"},
			Statement: "On the 302 users, Definition 1 and equation (6) give κ_{0} = 10^{−3.5} and R̂ = 3.",
			Remark: "The code penalises d_{R} and not R̃, centres a cluster only if its size is at most R, " +
				"and keeps the smallest magnitudes in a split. Equation (6) is read with κR̃/n, as Appendix D plots R̃.",
			Test: func(t *claim.Trial) { checkPublishedSelection(t, selectUCIrvineCases(t, true, "paper")) },
		},
		{
			ID: "mrgg-uc-irvine-peak", Title: "Section 5, the latitude's peak at 0",
			Kind: claim.Fact, Studies: studyNames, RequiresOwnSettings: true, Figures: []string{"mrgg-5b"},
			Statement: "The peak at 0 of the estimated latitude corresponds to the steps at which the walk restarts.",
			Remark: "We take the peak to be the estimated jumps with |r| < 0.1, " +
				"and ask that restarts could make up half of them. Most nodes have few links, " +
				"so their estimated points are near the origin, and their inner products are small in any order.",
			Test: func(t *claim.Trial) {
				cases := selectUCIrvineCases(t, true, "authors-2020")
				stepCount := getMetricMean(cases, "nodes") - 1
				restartCount := getMetricMean(cases, "unlinked_steps")
				smallFraction := getMetricMean(cases, "small_jumps")
				shuffled := cases.Groups[0].ComputeStat("small_jumps_shuffled")
				t.RecordFact("restarts", 2*restartCount >= smallFraction*stepCount,
					fmt.Sprintf("Of %.0f steps, %.0f have |r| < 0.1 and %.0f are restarts",
						stepCount, smallFraction*stepCount, restartCount))
				t.AddSummary("The peak holds %.0f%% of the jumps, and %.1f%% ± %.1f%% once the nodes are shuffled.",
					100*smallFraction, 100*shuffled.Mean, 100*shuffled.SE)
			},
		},
		{
			ID: "mrgg-gowalla-nodes", Title: "Appendix F, the size of the graph",
			Kind: claim.Published, Studies: []string{"mrgg-7a"}, RequiresOwnSettings: true,
			Figures: []string{"mrgg-7a", "mrgg-7b"}, Cause: claim.PaperAndCodeDiffer,
			Statement: "The Gowalla graph has 6,442,890 nodes, one for each check-in.",
			Remark: "That is the number of check-ins that SNAP states. " +
				"The authors' notebook has one node for each user, sets d = 2, and does not divide A by n.",
			Test: func(t *claim.Trial) {
				cases := t.Study("mrgg-7a")
				checkInCount := getMetricMean(cases.FilterByKey("node_per", "event"), "nodes")
				userCount := getMetricMean(cases.FilterByKey("node_per", "user"), "nodes")
				if len(cases.Results.Notes) > 0 {
					t.AddInconclusiveCheck("the count needs the whole Gowalla files, which --download fetches")
				} else {
					t.TestPublishedValue("the number of check-ins", 6442890, checkInCount, 5) // the published row counts of the file differ by 2
				}
				t.AddSummary("The data at hand have %.0f check-ins by %.0f users.", checkInCount, userCount)
			},
		},
	}
}
