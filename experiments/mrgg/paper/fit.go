package paper

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/eigenlab/eigenlab/cli"
	"github.com/eigenlab/eigenlab/experiments/internal/inputflags"
	"github.com/eigenlab/eigenlab/experiments/mrgg"
	"github.com/eigenlab/eigenlab/experiments/mrgg/fit"
	"github.com/eigenlab/eigenlab/experiments/mrgg/internal/fitreport"
	"github.com/eigenlab/eigenlab/experiments/mrgg/internal/positions"
	"github.com/eigenlab/eigenlab/figures"
	"github.com/eigenlab/eigenlab/harness"
	"github.com/eigenlab/eigenlab/harness/chart"
	"github.com/eigenlab/eigenlab/harness/run"
	"github.com/eigenlab/eigenlab/internal/inputerr"
	"github.com/eigenlab/eigenlab/internal/outdir"
	"github.com/eigenlab/eigenlab/internal/progress"
)

const (
	fitOutputKind     = "fit"
	minDimension      = 3
	maxBootstrapCount = 10_000
	// minEdgeLimit is the smallest value of --max-edges.
	minEdgeLimit = 1000
)

// fitFlags are the options of fit.
type fitFlags struct {
	fit.Options
	extraMethods            []mrgg.MethodKind
	engine                  *run.Engine
	input                   *inputflags.Graph
	outputDirectory, method string
	bootstrap               int
	seed                    uint64
	asJSON                  bool
}

func newFitCommand(engine *run.Engine, extraMethods []mrgg.MethodKind) *cobra.Command {
	f := fitFlags{engine: engine, extraMethods: extraMethods}
	cmd := &cobra.Command{
		Use:   "fit GRAPH",
		Short: "Fit a Markov random geometric graph to your graph, and check that it fits",
		Long: `Fit estimates the envelope, the latitude and the latent points of a graph whose nodes are in time order.

It first tests whether the model describes the graph: it predicts held-out pairs, against a constant and against the
degrees alone, and compares the graph with simulations from the fit. Only a graph that passes gets bootstrap bands.
With --out it writes report.html, figures, fit.json, and the curves, positions and next node's links as CSV.

GRAPH is read as by 'eigenlab spectrum'. Standard error describes the input and the order of its nodes.`,
		Example: `  eigenlab simulate --out graph && eigenlab fit graph/graph.txt --out fit
  eigenlab fit mail.csv --source sender --target recipient --time date --dim 3 --json
  eigenlab fit graph/graph.txt --method '{kind: paper, resolution: 5}'`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error { return f.fitGraph(cmd, args[0]) },
	}
	flags := cmd.Flags()
	flags.IntVarP(&f.Dim, "dim", "d", 0, "dimension d, at least 3 (default: auto estimates it, and other methods take 3)")
	flags.StringVar(&f.outputDirectory, "out", "", "directory for the report, figures and tables")
	flags.StringVar(&f.method, "method", "auto", "a method, as in a config; 'eigenlab list' shows them")
	flags.IntVar(&f.bootstrap, "bootstrap", 0, "number of bootstrap fits for the confidence bands; 0 for none (default: from 100 for a small graph to 8 for a large one)")
	flags.Int64Var(&f.MaxEdges, "max-edges", fit.DefaultMaxEdges, "a graph with more edges is truncated to its latest nodes")
	flags.Uint64Var(&f.seed, "seed", 1, "seed of the held-out pairs, the simulations and the Markov test")
	flags.BoolVar(&f.asJSON, "json", false, "print the result as JSON")
	cli.AddMachineFlags(cmd, engine)
	f.input = inputflags.AddGraphFlags(cmd)
	return cmd
}

// validateFlags returns an error for an invalid flag, and completes the options.
func (f *fitFlags) validateFlags(cmd *cobra.Command, path string) error {
	switch {
	case cmd.Flags().Changed("dim") && (f.Dim < minDimension || f.Dim > positions.MaxDimension):
		return inputerr.Newf("--dim must be from %d to %d, got %d", minDimension, positions.MaxDimension, f.Dim)
	case f.bootstrap < 0 || f.bootstrap > maxBootstrapCount:
		return inputerr.Newf("--bootstrap must be from 0 to %d, got %d", maxBootstrapCount, f.bootstrap)
	case f.MaxEdges < minEdgeLimit:
		return inputerr.Newf("--max-edges must be at least %d, got %d", minEdgeLimit, f.MaxEdges)
	case cmd.Flags().Changed("bootstrap"):
		f.Bootstrap = &f.bootstrap
	}
	f.Threads = f.engine.Workers
	f.Seed = harness.Seed{f.seed}
	if f.outputDirectory == "" {
		return nil
	}
	return cmp.Or(outdir.CheckDirectory(f.outputDirectory, fitOutputKind), outdir.CheckInputs(f.outputDirectory, f.input.ListPaths(path)))
}

func (f *fitFlags) fitGraph(cmd *cobra.Command, path string) error {
	if err := f.validateFlags(cmd, path); err != nil {
		return err
	}
	const minBytesPerNode = 1200 // of the Krylov basis for the embedding
	f.input.MaxNodesInMemory = int64(f.engine.MemoryBytes / minBytesPerNode)
	network, err := f.input.ReadGraph(cmd, path)
	if err != nil {
		return err
	}
	g := network.BuildObservedGraph(f.Threads)
	if f.method != "auto" {
		f.Method, err = f.parseMethod(g.GetSize(), max(f.Dim, minDimension))
		if err != nil {
			return err
		}
	}
	bar := progress.StartBar(cmd.ErrOrStderr(), "fit")
	f.Progress = bar.SetProgress
	result, err := fit.Run(g, f.Options)
	bar.Close()
	if err != nil {
		return err
	}
	for _, warning := range result.Warnings {
		fmt.Fprintln(cmd.ErrOrStderr(), "Warning:", warning)
	}
	fitReport := fitreport.Report{Result: result, Method: f.method, InputNotes: network.InputNotes}
	if f.outputDirectory != "" {
		fitReport.NodeNames = network.ListObservedNames()
		options := outdir.UpdateOptions{Inputs: f.input.ListPaths(path), Log: cmd.ErrOrStderr()}
		err := outdir.WriteFiles(cmd.Context(), f.outputDirectory, fitOutputKind, options, func(update *outdir.Update) error {
			return cmp.Or(
				fitReport.WriteFiles(update, f.Threads),
				update.WriteStream("fit.json", func(w io.Writer) error { return cli.WriteJSON(w, result) }),
			)
		})
		if err != nil {
			return err
		}
		defer fmt.Fprintln(cmd.ErrOrStderr(), "The report is", filepath.Join(f.outputDirectory, figures.ReportFile))
	}
	if f.asJSON {
		return cli.WriteJSON(cmd.OutOrStdout(), result)
	}
	printFit(cmd.OutOrStdout(), fitReport)
	return nil
}

// parseMethod validates the value of --method like an entry of a config's methods, for a graph of n nodes in dimension d.
func (f *fitFlags) parseMethod(n, d int) (fit.Estimator, error) {
	text := fmt.Appendf(nil, "{experiment: mrgg, replicates: 1, sweep: {n: %d, d: %d}}", max(n, d+2), d)
	sweep, err := parseFlagConfig(f.engine, run.File{Path: "--method", Data: text}, "methods=["+f.method+"]")
	if inputErr, ok := errors.AsType[*inputerr.Error](err); ok {
		return nil, inputerr.Newf("--method: %w", inputErr.Cause)
	} else if err != nil {
		return nil, err
	}
	if len(sweep.Plan.Methods) != 1 {
		return nil, inputerr.Newf("--method describes %d methods, and fit takes one", len(sweep.Plan.Methods))
	}
	estimator, err := mrgg.NewEstimator(sweep.Plan.Methods[0], sweep.Plan.Cells[0], f.extraMethods...)
	if err != nil {
		return nil, inputerr.Newf("--method: %w", err)
	}
	return estimator, nil
}

func printFit(w io.Writer, r fitreport.Report) {
	fmt.Fprintln(w, strings.Join(r.Outcome, "\n  "))
	cli.PrintTables(w, r.BuildTables())
	fmt.Fprintln(w)
	var rows [][]string
	for fact := range slices.Chunk(r.BuildSummary(), 2) {
		rows = append(rows, []string{fact[0], chart.FormatPlainText(fact[1])})
	}
	cli.PrintRows(w, rows)
}
