// Thirdpaper is eigenlab with one more paper, and with one more method for the experiment pca.
package main

import (
	_ "embed"

	"github.com/eigenlab/eigenlab/cli"
	mrggpaper "github.com/eigenlab/eigenlab/experiments/mrgg/paper"
	pcapaper "github.com/eigenlab/eigenlab/experiments/pca/paper"
	"github.com/eigenlab/eigenlab/harness"
	"github.com/eigenlab/eigenlab/harness/claim"
	"github.com/eigenlab/eigenlab/harness/run"
)

//go:embed hoeffding-tail.yaml
var studyConfig []byte

func main() {
	hoeffdingPaper := cli.Paper{
		Citation:    "Hoeffding, Probability inequalities for sums of bounded random variables",
		Version:     "1963",
		Experiments: []harness.Experiment{newBernoulliExperiment()},
		Claims:      []claim.Claim{newTailClaim()},
		Studies:     []run.File{{Path: "hoeffding-tail.yaml", Data: studyConfig}},
	}
	cli.Main(mrggpaper.NewPaper(), pcapaper.NewPaper(newSpatialSignMethod()), hoeffdingPaper)
}
