package claims

import (
	"fmt"
	"io/fs"
	"slices"
	"strconv"
	"testing"

	"github.com/eigenlab/eigenlab/configs"
	"github.com/eigenlab/eigenlab/experiments/mrgg"
	"github.com/eigenlab/eigenlab/experiments/mrgg/internal/theory"
	"github.com/eigenlab/eigenlab/harness"
	"github.com/eigenlab/eigenlab/harness/claim"
	"github.com/eigenlab/eigenlab/harness/harnesstest"
	"github.com/eigenlab/eigenlab/harness/summary"
	"github.com/eigenlab/eigenlab/internal/sharedtest"
)

func TestEveryNumberedStatementIsListed(t *testing.T) {
	for kind, count := range map[string]int{"theorem": 5, "proposition": 3, "lemma": 14, "algorithm": 2} {
		for number := 1; number <= count; number++ {
			id := fmt.Sprintf("mrgg-%s-%d", kind, number)
			if !slices.ContainsFunc(ListClaims(), func(c claim.Claim) bool { return c.ID == id }) {
				t.Errorf("the claim %s is missing", id)
			}
		}
	}
	for _, c := range ListClaims() {
		if c.Test == nil && c.Remark == "" {
			t.Errorf("%s has neither a Test nor a Remark", c.ID)
		}
		for _, study := range c.Studies {
			if _, err := fs.Stat(configs.Files, "paper/"+study+".yaml"); err != nil {
				t.Errorf("%s: %v", c.ID, err)
			}
		}
	}
}

// studyResults holds the results of studies, by study name.
type studyResults map[string]*summary.Results

// runStudy runs the config paper/name.yaml with overrides of the form key=value, and stores its results in s.
func (s studyResults) runStudy(t *testing.T, experiment harness.Experiment, name string, overrides ...string) {
	text, err := fs.ReadFile(configs.Files, "paper/"+name+".yaml")
	if err != nil {
		t.Fatal(err)
	}
	s[name] = harnesstest.RunConfig(t, experiment, string(text), overrides...)
}

// assertVerdicts evaluates all claims on s. expected lists the IDs of claims, without the prefix "mrgg-", by verdict.
func (s studyResults) assertVerdicts(t *testing.T, expected map[claim.Verdict][]string) {
	t.Helper()
	results := claim.Judge(ListClaims(), s, 1)
	for verdict, ids := range expected {
		for _, id := range ids {
			actual := results[slices.IndexFunc(results, func(r claim.Result) bool { return r.ID == "mrgg-"+id })]
			if actual.Verdict != verdict {
				t.Errorf("%s has the verdict %s, expected %s: %s", id, actual.Verdict, verdict, actual.Evidence.Summary)
			}
		}
	}
}

// TestVerdicts runs the embedded studies with smaller sweeps and fewer replicates.
func TestVerdicts(t *testing.T) {
	s := studyResults{}
	s.runStudy(t, theory.NewExperiment(), "mrgg-chain")
	s.runStudy(t, theory.NewExperiment(), "mrgg-mixing", "replicates=40")
	s.runStudy(t, theory.NewExperiment(), "mrgg-spectra", "d=3", "n=[32, 64, 128, 256]")
	s.runStudy(t, theory.NewExperiment(), "mrgg-u-statistic", "d=3", "resolution=1")
	s.runStudy(t, theory.NewExperiment(), "mrgg-sparse-spectra", "n=[50, 100, 200, 400]")
	s.runStudy(t, theory.NewExperiment(), "mrgg-separation", "n=150")
	s.runStudy(t, mrgg.NewExperiment(), "mrgg-selection", "sweep={n: 300, envelope: sine}")
	s.runStudy(t, mrgg.NewExperiment(), "mrgg-degrees", "replicates=4")
	s.runStudy(t, mrgg.NewExperiment(), "mrgg-gram", "d=5", "envelope=heaviside", "n=[100, 200, 400, 800]")
	s.assertVerdicts(t, map[claim.Verdict][]string{
		claim.Consistent: {
			"theorem-1", "theorem-2", "theorem-3-fast-mixing", "theorem-4", "theorem-5", "proposition-2",
			"lemma-1", "lemma-2", "lemma-4", "lemma-5",
			"lemma-6-normalised", "lemma-9-fast-mixing", "lemma-10", "lemma-12", "lemma-13", "equation-13",
			"algorithm-2-repaired", "slope-heuristic-repaired", "section-4-dimension",
		},
		claim.Contradicted: {
			"appendix-B.3", "theorem-3", "lemma-6", "lemma-9", "lemma-14", "section-4-rate",
			"algorithm-2", "assumption-A-transition", "appendix-C",
		},
		claim.Inconclusive:      {"algorithm-1", "slope-heuristic"},
		claim.OutsideHypotheses: {"assumption-A", "proposition-3"},
	})
	const minClaimCount = 9
	if count := harnesstest.CheckSlack(t, ListClaims(), s); count < minClaimCount {
		t.Errorf("only %d claims have a slack", count)
	}

	// An error that does not decrease must pass no line of Theorem 2, and must contradict Theorem 1.
	for _, g := range slices.Concat(s["mrgg-gram"].Groups, s["mrgg-spectra"].Groups) {
		for _, values := range g.Values {
			for i := range values {
				values[i] = 1 + float64(i%2)/100
			}
		}
	}
	s.assertVerdicts(t, map[claim.Verdict][]string{claim.Contradicted: {"theorem-1"}, claim.Inconclusive: {"theorem-2"}})

	// The step envelope does not have the regularity 100, so it cannot contradict the rate for that regularity.
	s = studyResults{}
	s.runStudy(t, theory.NewExperiment(), "mrgg-spectra",
		"sweep={n: [32, 64, 128, 256], d: 9, latitude: {formula: 2 + r}, regularity: 100}")
	s.assertVerdicts(t, map[claim.Verdict][]string{claim.OutsideHypotheses: {"theorem-1"}})
}

func TestUCIrvineVerdicts(t *testing.T) {
	s := studyResults{}
	path := sharedtest.FindFile(t, "data/fb-messages.edges")
	s.runStudy(t, mrgg.NewGraphExperiment(), "mrgg-uc-irvine", "replicates=8", "graph="+strconv.Quote(path))
	harnesstest.CheckSlack(t, ListClaims(), s)
	s.assertVerdicts(t, map[claim.Verdict][]string{
		claim.Consistent:   {"uc-irvine-published-run"},
		claim.Contradicted: {"uc-irvine-walk", "appendix-D", "uc-irvine-peak"},
	})
}
