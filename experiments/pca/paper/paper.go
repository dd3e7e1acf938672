// Package paper registers Reiß and Wahl's bounds on the excess risk of PCA with the command line: their experiment,
// claims and studies, and the command pca.
package paper

import (
	"github.com/spf13/cobra"

	"github.com/eigenlab/eigenlab/cli"
	"github.com/eigenlab/eigenlab/configs"
	"github.com/eigenlab/eigenlab/experiments/pca"
	"github.com/eigenlab/eigenlab/experiments/pca/internal/claims"
	"github.com/eigenlab/eigenlab/harness"
	"github.com/eigenlab/eigenlab/harness/run"
	"github.com/eigenlab/eigenlab/results"
)

// NewPaper returns the paper. Configs of the experiment pca can select extraMethods in addition to the built-in methods.
func NewPaper(extraMethods ...pca.MethodKind) cli.Paper {
	return cli.Paper{
		Citation:    "Reiß and Wahl, Non-asymptotic upper bounds for the reconstruction error of PCA",
		Version:     "an early version of arXiv 1609.03779",
		Caveat:      "Our text is a transcription, and its abstract differs from the current one. Later versions were not checked.",
		Experiments: []harness.Experiment{pca.NewExperiment(extraMethods...)},
		Claims:      claims.ListClaims(),
		Studies:     configs.ReadFiles("paper/pca-*"),
		Reference:   results.OpenReference(),
		Checks:      configs.ReadFiles("checks/pca.yaml"),
		Examples:    configs.ReadFiles("examples/*pca*"),
		Topics:      []cli.Topic{{Name: "spectra", Param: "spectrum"}},
		NewCommands: func(engine *run.Engine) []*cobra.Command { return []*cobra.Command{newPCACommand(engine)} },
	}
}
