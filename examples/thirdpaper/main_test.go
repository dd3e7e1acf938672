package main

import (
	"math"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/eigenlab/eigenlab/harness/harnesstest"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"thirdpaper": main}) }

func TestCommands(t *testing.T) { testscript.Run(t, testscript.Params{Dir: "testdata"}) }

func TestExperimentConforms(t *testing.T) {
	harnesstest.Conform(t, newBernoulliExperiment(), string(studyConfig), "replicates=5")
}

func TestTailMatchesBinomialDistribution(t *testing.T) {
	const maxStandardErrors = 4.5
	for _, group := range harnesstest.RunConfig(t, newBernoulliExperiment(), string(studyConfig)).Groups {
		n, p := group.Cell.Float("n"), group.Cell.Float("p")
		minSuccessCount := math.Ceil(n * (p + group.Cell.Float("t")))
		expected := distuv.Binomial{N: n, P: p}.Survival(minSuccessCount - 1)
		if stat := group.ComputeStat("exceeds"); math.Abs(stat.Mean-expected) > maxStandardErrors*stat.SE {
			t.Errorf("n = %v: the tail probability is %v ± %v, expected %v", n, stat.Mean, stat.SE, expected)
		}
	}
}
