// Package paper registers De Castro and Duchemin's Markov Random Geometric Graph with the command line: its experiments,
// claims, studies, diagrams and data sets, and the commands simulate, spectrum and fit.
package paper

import (
	"github.com/spf13/cobra"

	"github.com/eigenlab/eigenlab/cli"
	"github.com/eigenlab/eigenlab/configs"
	"github.com/eigenlab/eigenlab/experiments/mrgg"
	"github.com/eigenlab/eigenlab/experiments/mrgg/internal/claims"
	"github.com/eigenlab/eigenlab/experiments/mrgg/internal/datasets"
	"github.com/eigenlab/eigenlab/experiments/mrgg/internal/theory"
	"github.com/eigenlab/eigenlab/harness"
	"github.com/eigenlab/eigenlab/harness/run"
	"github.com/eigenlab/eigenlab/results"
)

// NewPaper returns the paper. Configs of the experiments mrgg and mrgg-graph, and `fit --method`, can select extraMethods
// in addition to the built-in methods.
func NewPaper(extraMethods ...mrgg.MethodKind) cli.Paper {
	return cli.Paper{
		Citation:    "De Castro and Duchemin, Markov Random Geometric Graph",
		Version:     "HAL version 1, 2020",
		Caveat:      "Our text is a transcription. Later versions, including that of the Electronic Journal of Statistics (2022), were not checked.",
		Experiments: []harness.Experiment{mrgg.NewExperiment(extraMethods...), mrgg.NewGraphExperiment(extraMethods...), theory.NewExperiment()},
		Claims:      claims.ListClaims(),
		Studies:     configs.ReadFiles("paper/mrgg-*"),
		Diagrams:    buildDiagrams(),
		Datasets:    datasets.ListEditions(),
		Reference:   results.OpenReference(),
		Benchmarks:  configs.ReadFiles("benchmarks/auto-*", "benchmarks/markov-*", "benchmarks/mrgg-*"),
		Checks:      configs.ReadFiles("checks/mrgg.yaml"),
		Examples:    configs.ReadFiles("examples/mrgg*", "examples/compare.yaml", "examples/mine.*"),
		Topics:      []cli.Topic{{Name: "envelopes", Param: "envelope"}, {Name: "latitudes", Param: "latitude"}},
		NewCommands: func(engine *run.Engine) []*cobra.Command {
			return []*cobra.Command{newSimulateCommand(engine), newSpectrumCommand(engine), newFitCommand(engine, extraMethods)}
		},
	}
}

// parseFlagConfig validates a command's flags as the --set assignments of a config. The config is not run, so the memory
// limit does not apply to it.
func parseFlagConfig(engine *run.Engine, file run.File, assignments ...string) (*run.Sweep, error) {
	unlimited := *engine
	unlimited.MemoryBytes = 0
	return unlimited.ParseConfig(file, run.ConfigOptions{Set: assignments})
}
