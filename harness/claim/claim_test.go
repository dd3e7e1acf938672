package claim_test

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/eigenlab/eigenlab/harness"
	"github.com/eigenlab/eigenlab/harness/claim"
	"github.com/eigenlab/eigenlab/harness/summary"
)

// newStudy returns results with one cell for each n in sizes. The metrics are z, a standard normal variable, and y =
// z²/n.
func newStudy(seed uint64, replicates int, sizes ...float64) *summary.Results {
	random := rand.New(rand.NewPCG(seed, 7))
	p := &summary.Plan{Keys: []summary.Key{{Name: "n"}}, Methods: []summary.Method{{Name: "only"}}}
	r := &summary.Results{Plan: p}
	for _, n := range sizes {
		cell := harness.Params{"n": harness.FormatNumber(n)}
		g := &summary.Group{Cell: cell, Method: &p.Methods[0], Values: map[string][]float64{}}
		for i := range replicates {
			z := random.NormFloat64()
			g.Replicates = append(g.Replicates, i)
			g.Values["z"] = append(g.Values["z"], z)
			g.Values["y"] = append(g.Values["y"], z*z/n)
		}
		r.Groups = append(r.Groups, g)
	}
	return r
}

func newDefaultStudy(seed uint64) *summary.Results {
	return newStudy(seed, 1000, 10, 30, 100, 300, 1000)
}

type testFunc = func(t *claim.Trial, c claim.Cases)

func newClaim(id string, run testFunc) claim.Claim {
	return claim.Claim{ID: id, Cause: claim.Misprint, Studies: []string{"s"}, Test: func(t *claim.Trial) { run(t, t.Study("s")) }}
}

func evaluateOnStudy(r *summary.Results, run testFunc) claim.Result {
	return claim.Judge([]claim.Claim{newClaim("c", run)}, map[string]*summary.Results{"s": r}, 1)[0]
}

func newFormulaOfN(f func(n float64) float64) claim.Quantity {
	return claim.NewFormula(func(cell harness.Params) float64 { return f(cell.Float("n")) })
}

func divideByN(c float64) claim.Quantity {
	return newFormulaOfN(func(n float64) float64 { return c / n })
}

func newNormal(mean float64) func(*summary.Group) claim.Distribution {
	return func(*summary.Group) claim.Distribution { return distuv.Normal{Mu: mean, Sigma: 1} }
}

var (
	y, z         = claim.Metric("y"), claim.Metric("z")
	inverseOrder = claim.Order{Exponent: -1}
)

// buildStatements returns a test for each kind of statement. The statements are true and tight at s = 0, and false at
// s = 1.
func buildStatements(s float64) map[string]testFunc {
	return map[string]testFunc{
		"identity": func(t *claim.Trial, c claim.Cases) {
			t.TestIdentity(c, y, z.MultiplyBy(z).MultiplyBy(divideByN(1+s*1e-9)), 1e-12)
		},
		"inequality": func(t *claim.Trial, c claim.Cases) {
			t.TestInequality(c, z, z.MultiplyBy(z).AddQuantity(claim.NewConstant(0.25-s/100)), 1e-12)
		},
		"bound":       func(t *claim.Trial, c claim.Cases) { t.TestBound(c.Along("n"), y, divideByN(1-0.3*s)) },
		"lower bound": func(t *claim.Trial, c claim.Cases) { t.TestLowerBound(c, y, divideByN(1+0.5*s)) },
		"equality":    func(t *claim.Trial, c claim.Cases) { t.TestEquality(c, y, divideByN(1+0.5*s), 0) },
		"zero mean": func(t *claim.Trial, c claim.Cases) {
			t.TestEquality(c, z.AddQuantity(claim.NewConstant(0.3*s)), claim.NewConstant(0), 0)
		},
		"tail": func(t *claim.Trial, c claim.Cases) {
			t.TestTail(c, z.IsGreaterThan(claim.NewConstant(1)), claim.NewConstant(0.15866-0.08*s))
		},
		"rate": func(t *claim.Trial, c claim.Cases) {
			t.Rate(c.Along("n"), y, claim.Order{Exponent: -1 - 0.6*s})
		},
		"exact rate": func(t *claim.Trial, c claim.Cases) {
			t.Rate(c.Along("n"), y, claim.Order{Exponent: -1 + 0.6*s, Relation: claim.Equal})
		},
		"distribution": func(t *claim.Trial, c claim.Cases) { t.TestLimit(c, z, newNormal(0.4*s)) },
		"limit":        func(t *claim.Trial, c claim.Cases) { t.TestLimit(c.Along("n"), z, newNormal(1.5*s)) },
		"published":    func(t *claim.Trial, _ claim.Cases) { t.TestPublishedValue("π", 3.14+s/100, math.Pi, 0.005) },
		"fact":         func(t *claim.Trial, _ claim.Cases) { t.RecordFact("parity", s == 0, "It is even") },
		"computed": func(t *claim.Trial, _ claim.Cases) {
			t.TestIdentity(claim.NewExactCase("gap"), claim.NewConstant(1-s/9), claim.NewConstant(1), 1e-9)
		},
	}
}

func TestVerdictsAreStableAcrossSeeds(t *testing.T) {
	const seeds = 30
	for s, expected := range []claim.Verdict{claim.Consistent, claim.Contradicted} {
		var claims []claim.Claim
		for name, run := range buildStatements(float64(s)) {
			claims = append(claims, newClaim(name, run))
		}
		inconclusiveCounts := map[string]int{}
		for seed := range uint64(seeds) {
			for _, result := range claim.Judge(claims, map[string]*summary.Results{"s": newDefaultStudy(seed)}, 1) {
				if result.Verdict == claim.Inconclusive {
					inconclusiveCounts[result.ID]++
				} else if result.Verdict != expected || (result.Cause != "") != (expected == claim.Contradicted) {
					t.Errorf("%s, seed %d: %s (%s), expected %s: %s",
						result.ID, seed, result.Verdict, result.Cause, expected, result.Evidence.Summary)
				}
			}
		}
		for name, count := range inconclusiveCounts {
			if count > seeds/10 {
				t.Errorf("%s is inconclusive on %d of %d seeds, expected %s", name, count, seeds, expected)
			}
		}
	}
}

// As a bound is tightened, its verdict must change from consistent to inconclusive before it is contradicted.
func TestBorderlineBoundPassesThroughInconclusive(t *testing.T) {
	r := newDefaultStudy(1)
	last := claim.Consistent
	for factor := 1.0; factor > 0.6; factor -= 0.01 {
		verdict := evaluateOnStudy(r, func(t *claim.Trial, c claim.Cases) { t.TestBound(c, y, divideByN(factor)) }).Verdict
		if last == claim.Consistent && verdict == claim.Contradicted {
			t.Fatalf("the verdict changes from consistent to contradicted at the factor %.2f", factor)
		}
		last = verdict
	}
	if last != claim.Contradicted {
		t.Errorf("the last verdict is %s, expected contradicted", last)
	}
}

func TestVerdicts(t *testing.T) {
	failing := newDefaultStudy(1)
	failing.Groups[2].Failures = []summary.Failure{{}}
	failing.Groups[2].Values["y"][0] = math.NaN()
	n := claim.NewParam("n")
	logN := newFormulaOfN(math.Log)
	for _, c := range []struct {
		name            string
		results         *summary.Results
		run             testFunc
		expected        claim.Verdict
		expectedSummary string
	}{
		{"missing study", nil, buildStatements(0)["bound"], claim.Inconclusive, "no results"},
		{"few replicates", newStudy(1, 5, 10), buildStatements(1)["bound"], claim.Inconclusive, "too few"},
		{"no replicates", newStudy(1, 0, 10, 100, 1000), buildStatements(0)["rate"], claim.Inconclusive, "too few"},
		{"few replicates of a tail", newStudy(1, 12, 10), buildStatements(0)["tail"], claim.Inconclusive, "too few"},
		{"few replicates of a distribution", newStudy(1, 20, 10), buildStatements(0)["distribution"], claim.Inconclusive, "too few"},
		{"wide interval", newStudy(1, 10, 10), buildStatements(0)["equality"], claim.Inconclusive, "too wide"},
		{"failed replicate", failing, buildStatements(0)["bound"], claim.Inconclusive, "1 failed"},
		{"one counterexample is enough", newStudy(1, 1, 10), buildStatements(1)["identity"], claim.Contradicted, "left side is"},
		{"misspelt metric", newDefaultStudy(1), func(t *claim.Trial, c claim.Cases) {
			t.TestBound(c, claim.Metric("why"), divideByN(1))
		}, claim.Inconclusive, "no cell"},
		{"empty test", newDefaultStudy(1), func(*claim.Trial, claim.Cases) {}, claim.Inconclusive, "nothing"},
		{"infinite bound", newDefaultStudy(1), func(t *claim.Trial, c claim.Cases) {
			t.TestBound(c, y, claim.NewConstant(math.Inf(1)))
		}, claim.OutsideHypotheses, "finite bound"},
		{"tiny values", newDefaultStudy(1), func(t *claim.Trial, c claim.Cases) {
			t.TestBound(c, y.MultiplyBy(claim.NewConstant(1e-200)), divideByN(1e-201))
		}, claim.Contradicted, ""},
		{"side condition never met", newDefaultStudy(1), func(t *claim.Trial, c claim.Cases) {
			t.TestBound(c.WithCondition("n ≤ 5", n, claim.NewConstant(5)), y, divideByN(0.1))
		}, claim.OutsideHypotheses, "No case"},
		{"false only outside its hypotheses", newDefaultStudy(1), func(t *claim.Trial, c claim.Cases) {
			t.TestBound(c.WithCondition("100 ≤ n", claim.NewConstant(100), n), y, claim.NewConstant(0.02))
		}, claim.Consistent, "2 cases outside"},
		{"short range", newStudy(1, 1000, 10, 20, 40), buildStatements(1)["rate"], claim.Inconclusive, "too short"},
		{"noisy slope beyond the margin", newStudy(3, 100, 10, 30, 100, 300, 1000), func(t *claim.Trial, c claim.Cases) {
			t.Rate(c.Along("n"), y, claim.Order{Exponent: -1.2})
		}, claim.Inconclusive, "looks violated"},
		{"faster than O", newDefaultStudy(1), func(t *claim.Trial, c claim.Cases) {
			t.Rate(c.Along("n"), y, claim.Order{Exponent: -0.5})
		}, claim.Consistent, ""},
		{"log factor allowed", newDefaultStudy(1), func(t *claim.Trial, c claim.Cases) {
			t.Rate(c.Along("n"), y.MultiplyBy(logN).MultiplyBy(logN), claim.Order{Exponent: -1, LogPower: 2, Relation: claim.Equal})
		}, claim.Consistent, ""},
		{"log factor is curvature", newDefaultStudy(1), func(t *claim.Trial, c claim.Cases) {
			t.Rate(c.Along("n"), y.MultiplyBy(logN).MultiplyBy(logN), inverseOrder)
		}, claim.Inconclusive, "still changing"},
		{"slope converges to the exponent", newDefaultStudy(1), func(t *claim.Trial, c claim.Cases) {
			t.Rate(c.Along("n"), y.MultiplyBy(newFormulaOfN(func(n float64) float64 { return n / (n + 300) })), inverseOrder)
		}, claim.Inconclusive, "still changing"},
		{"slope diverges from the exponent", newDefaultStudy(1), func(t *claim.Trial, c claim.Cases) {
			t.Rate(c.Along("n"), y.AddQuantity(claim.NewConstant(0.01)), inverseOrder)
		}, claim.Contradicted, ""},
		{"staircase", newDefaultStudy(1), func(t *claim.Trial, c claim.Cases) {
			steps := newFormulaOfN(func(n float64) float64 { return n * map[float64]float64{10: 1, 30: 1, 100: 1, 300: 0.2, 1000: 2}[n] })
			t.Rate(c.Along("n"), y.MultiplyBy(steps), inverseOrder)
		}, claim.Inconclusive, "in steps"},
		{"constant against a slow rate", newDefaultStudy(1), func(t *claim.Trial, c claim.Cases) {
			t.Rate(c.Along("n"), y.MultiplyBy(n), claim.Order{Exponent: -0.08})
		}, claim.Inconclusive, "from a constant"},
		{"limit distribution not reached", newDefaultStudy(1), func(t *claim.Trial, c claim.Cases) {
			t.TestLimit(c.Along("n"), z.AddQuantity(newFormulaOfN(func(n float64) float64 { return 20 / math.Sqrt(n) })), newNormal(0))
		}, claim.Inconclusive, "not have been reached"},
		{"empirical distribution", newDefaultStudy(1), func(t *claim.Trial, c claim.Cases) {
			distribution := claim.NewEmpiricalDistribution(newStudy(2, 200, 1).Groups[0].Values["z"])
			t.TestLimit(c, z, func(*summary.Group) claim.Distribution { return distribution })
		}, claim.Consistent, "Kolmogorov"},
		{"bounded constant", newDefaultStudy(1), func(t *claim.Trial, c claim.Cases) {
			t.TestConstant(c.Along("n"), "C", y, claim.NewFactorSolver(divideByN(0.001)))
		}, claim.Consistent, "no growth"},
		{"growing constant", newDefaultStudy(1), func(t *claim.Trial, c claim.Cases) {
			t.TestConstant(c.Along("n"), "C", y, claim.NewFactorSolver(divideByN(1).MultiplyBy(divideByN(1))))
		}, claim.Inconclusive, "grows like n"},
		{"no constant", newDefaultStudy(1), func(t *claim.Trial, c claim.Cases) {
			t.TestConstant(c, "C", y, claim.NewFactorSolver(claim.NewConstant(0)))
		}, claim.Inconclusive, "no finite"},
		{"constant in an exponent", newDefaultStudy(1), func(t *claim.Trial, c claim.Cases) {
			bound := func(_ *summary.Group, constant float64) float64 { return math.Exp(-1 / constant) }
			t.TestConstant(c, "C", claim.NewConstant(math.Exp(-4)), claim.NewBisectionSolver(bound))
		}, claim.Consistent, "is 0.25"},
	} {
		actual := evaluateOnStudy(c.results, c.run)
		if actual.Verdict != c.expected || !strings.Contains(actual.Evidence.Summary, c.expectedSummary) {
			t.Errorf("%s: %s, %q; expected %s, with %q in the summary",
				c.name, actual.Verdict, actual.Evidence.Summary, c.expected, c.expectedSummary)
		}
	}
}

func TestLevelIsDividedAmongClaimsAndChecks(t *testing.T) {
	bound := newClaim("bound", buildStatements(0)["bound"])
	claims := []claim.Claim{bound, bound, {ID: "minimax", Remark: "It covers all estimators."}}
	results := claim.Judge(claims, map[string]*summary.Results{"s": newDefaultStudy(1)}, 2)
	if expected := claim.FalseAlarmRate / 2 / 5; math.Abs(results[0].Evidence.Level-expected) > 1e-15 {
		t.Errorf("each of 5 checks of 2 claims has the level %g, expected %g", results[0].Evidence.Level, expected)
	}
	if results[2].Verdict != claim.Untestable {
		t.Errorf("a claim without a test is %s, expected not-testable", results[2].Verdict)
	}
}
