package paper

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/eigenlab/eigenlab/cli"
	"github.com/eigenlab/eigenlab/experiments/internal/inputflags"
	"github.com/eigenlab/eigenlab/experiments/pca/internal/tablereport"
	"github.com/eigenlab/eigenlab/experiments/pca/internal/tabular"
	"github.com/eigenlab/eigenlab/figures"
	"github.com/eigenlab/eigenlab/harness/run"
	"github.com/eigenlab/eigenlab/internal/inputerr"
	"github.com/eigenlab/eigenlab/internal/linalg"
	"github.com/eigenlab/eigenlab/internal/outdir"
	"github.com/eigenlab/eigenlab/internal/textfile"
)

const (
	outputKind = "pca"
	// rankLimit is the maximum of --max-d. Memory is proportional to --max-d times the number of columns.
	rankLimit      = 1000
	defaultMaxRank = 100
)

// pcaFlags are the options of pca.
type pcaFlags struct {
	tabular.Options
	input           *inputflags.Table
	outputDirectory string
	maxRank         int
	target          float64
	asJSON          bool
}

func newPCACommand(engine *run.Engine) *cobra.Command {
	var f pcaFlags
	cmd := &cobra.Command{
		Use:   "pca TABLE",
		Short: "Print the spectrum of your table, and the excess risk of its principal components",
		Long: `PCA prints the eigenvalues of a table's covariance. For each number d of components it gives the reconstruction
error, the estimated excess risk with a 90% interval, the rows needed for a target, and Reiß and Wahl's bounds.
The excess risk is how much more the table's directions lose on new rows than the population's best ones would.
With --out it writes report.html, figures, pca.json, risks.csv and components.csv.

TABLE is delimited text or a .npy array, perhaps gzipped, with one observation in each row. Columns are centred
unless --no-centre is given. Standard error describes the input, and names the columns that were omitted.`,
		Example: `  eigenlab pca wine.csv --columns 1-11 --standardise --out wine-pca
  eigenlab pca spectra.npy --max-d 10 --target 0.001 --json`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			f.Threads = engine.Workers
			return f.analyseTable(cmd, args[0])
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&f.outputDirectory, "out", "", "directory for the report, figures and tables")
	flags.BoolVar(&f.Standardise, "standardise", false, "divide each column by its standard deviation")
	flags.BoolVar(&f.Uncentred, "no-centre", false, "do not subtract the columns' means")
	flags.IntVar(&f.maxRank, "max-d", defaultMaxRank, "the largest d to assess")
	flags.Float64Var(&f.target, "target", 0, "the excess risk for which to give the rows needed (default: 1% of each reconstruction error)")
	flags.BoolVar(&f.asJSON, "json", false, "print the result as JSON")
	f.input = inputflags.AddTableFlags(cmd)
	flags.SetNormalizeFunc(func(_ *pflag.FlagSet, name string) pflag.NormalizedName {
		return pflag.NormalizedName(strings.NewReplacer("standardize", "standardise", "center", "centre").Replace(name))
	})
	return cmd
}

func (f *pcaFlags) validateFlags(cmd *cobra.Command, path string) error {
	switch {
	case f.maxRank < 1 || f.maxRank > rankLimit:
		return inputerr.Newf("--max-d must be from 1 to %d, got %d", rankLimit, f.maxRank)
	case cmd.Flags().Changed("target") && (!(f.target > 0) || math.IsInf(f.target, 1)):
		return inputerr.Newf("--target must be a positive number, got %g", f.target)
	case f.outputDirectory != "":
		return cmp.Or(outdir.CheckDirectory(f.outputDirectory, outputKind), outdir.CheckInputs(f.outputDirectory, []string{path}))
	}
	return nil
}

func (f *pcaFlags) analyseTable(cmd *cobra.Command, path string) error {
	if err := f.validateFlags(cmd, path); err != nil {
		return err
	}
	table, err := f.input.ReadTable(cmd, path)
	if err != nil {
		return err
	}
	components, err := tabular.ComputeComponents(linalg.NewMatrixView(table.RowCount, table.ColumnCount, table.Data), f.Options)
	if columnErr, ok := errors.AsType[*tabular.ColumnError](err); ok {
		return inputerr.NewAt(path, 0, 0, "%s %s", textfile.QuoteText(table.ColumnNames[columnErr.Column]), columnErr.Cause)
	} else if err != nil {
		return inputerr.NewAt(path, 0, 0, "%w", err)
	}
	result := tablereport.BuildReport(table, components, f.maxRank, f.target)
	inputflags.PrintNotes(cmd, result.Notes)
	for _, warning := range result.Warnings {
		fmt.Fprintln(cmd.ErrOrStderr(), "Warning:", warning)
	}
	if f.outputDirectory != "" {
		options := outdir.UpdateOptions{Inputs: []string{path}, Log: cmd.ErrOrStderr()}
		err := outdir.WriteFiles(cmd.Context(), f.outputDirectory, outputKind, options, func(update *outdir.Update) error {
			return cmp.Or(
				result.WriteFiles(update, f.Threads),
				update.WriteStream("pca.json", func(w io.Writer) error { return cli.WriteJSON(w, result) }),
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
	cli.PrintTables(cmd.OutOrStdout(), result.BuildTables())
	return nil
}
