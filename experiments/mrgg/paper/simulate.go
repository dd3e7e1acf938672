package paper

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/eigenlab/eigenlab/cli"
	"github.com/eigenlab/eigenlab/experiments/mrgg/model"
	"github.com/eigenlab/eigenlab/harness"
	"github.com/eigenlab/eigenlab/harness/run"
	"github.com/eigenlab/eigenlab/harness/summary"
	"github.com/eigenlab/eigenlab/internal/csvfile"
	"github.com/eigenlab/eigenlab/internal/humanize"
	"github.com/eigenlab/eigenlab/internal/inputerr"
	"github.com/eigenlab/eigenlab/internal/outdir"
)

const (
	simulateOutputKind = "simulate"
	graphFile          = "graph.txt"
	pointsFile         = "points.csv"
	writeBufferBytes   = 1 << 20
)

// modelFlag is a flag of simulate that sets one key of a config.
type modelFlag struct{ name, key, value, usage string }

func newSimulateCommand(engine *run.Engine) *cobra.Command {
	var outputDirectory string
	flags := []*modelFlag{
		{"n", "n", "1000", "number of nodes"},
		{"dim", "d", "3", "dimension d: the points lie on the unit sphere of R^d"},
		{"envelope", "envelope", "heaviside", "a name, a formula in t, or a mapping such as '{kind: threshold, tau: 0.3}'"},
		{"latitude", "latitude", "beta-mixture", "a name, a formula in r, or a mapping such as '{kind: beta, a: 5, b: 1}'"},
		{"sparsity", "sparsity", "1", "factor on every edge probability: a number, or a formula in n"},
		{"seed", "seed", "1", "root seed"},
	}
	cmd := &cobra.Command{
		Use:   "simulate --out DIR",
		Short: "Write one Markov random geometric graph and its latent points",
		Long: `Simulate writes DIR/graph.txt, an edge list on the nodes 1 to n in time order, and DIR/points.csv,
the latent point of each node. The graph is replicate 0 of a sweep with the same parameters and seed.
'eigenlab list' shows the named envelopes and latitudes.`,
		Example: `  eigenlab simulate --n 1500 --out graph && eigenlab fit graph/graph.txt
  eigenlab simulate --dim 4 --envelope '0.5 + 0.5*sin(pi*t/2)' --latitude '{kind: beta, a: 5, b: 1}' --out graph
  eigenlab simulate --n 1e5 --sparsity 'log(n)^2/n' --out sparse`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			cell, err := parseModelFlags(engine, flags)
			if err != nil {
				return err
			}
			m, err := model.NewFromParams(cell.Params)
			if err != nil {
				return err
			}
			if _, bytes := m.EstimateSamplingCost(); bytes > engine.MemoryBytes {
				return inputerr.Newf("this graph needs about %s of memory, and %s is available: lower --n or --sparsity",
					humanize.FormatBytes(bytes), humanize.FormatBytes(engine.MemoryBytes))
			}
			if err := outdir.CheckDirectory(outputDirectory, simulateOutputKind); err != nil {
				return err
			}
			g, latent := m.Sample(cell.Seed.At(0), engine.Workers)
			options := outdir.UpdateOptions{Log: cmd.ErrOrStderr()}
			err = outdir.WriteFiles(cmd.Context(), outputDirectory, simulateOutputKind, options, func(update *outdir.Update) error {
				return cmp.Or(
					update.WriteStream(graphFile, func(w io.Writer) error { return writeEdgeList(w, g, flags) }),
					update.WriteStream(pointsFile, func(w io.Writer) error { return writePoints(w, latent.Points) }),
				)
			})
			if err != nil {
				return err
			}
			_, err = fmt.Fprintf(cmd.OutOrStdout(), "%d nodes and %d edges are in %s, and their latent points in %s.\n",
				g.GetSize(), g.GetEdgeCount(), filepath.Join(outputDirectory, graphFile), filepath.Join(outputDirectory, pointsFile))
			return err
		},
	}
	for _, flag := range flags {
		cmd.Flags().StringVarP(&flag.value, flag.name, map[string]string{"n": "n", "dim": "d"}[flag.name], flag.value, flag.usage)
	}
	cmd.Flags().SetNormalizeFunc(func(_ *pflag.FlagSet, name string) pflag.NormalizedName {
		if name == "d" { // the name of this key in a config
			name = "dim"
		}
		return pflag.NormalizedName(name)
	})
	cmd.Flags().StringVar(&outputDirectory, "out", "", "directory for the two files")
	cli.AddMachineFlags(cmd, engine)
	_ = cmd.MarkFlagRequired("out") // fails only for a flag that does not exist
	return cmd
}

// parseModelFlags validates the flags like the keys of a config, and returns their cell. An error names its flag.
func parseModelFlags(engine *run.Engine, flags []*modelFlag) (summary.Cell, error) {
	nameOrMapping := regexp.MustCompile(`^\s*([\[{]|[A-Za-z]{2}[A-Za-z-]*\s*$)`)
	var assignments []string
	flagsByLocation := map[string]string{}
	for _, flag := range flags {
		value := flag.value
		switch {
		case flag.key == "sparsity":
			value = strconv.Quote(value)
		case (flag.key == "envelope" || flag.key == "latitude") && !nameOrMapping.MatchString(value):
			value = "{formula: " + strconv.Quote(value) + "}"
		}
		assignments = append(assignments, flag.key+"="+value)
		flagsByLocation["--set "+flag.key+"="+value] = "--" + flag.name
	}
	const emptyConfig = "{experiment: mrgg, replicates: 1, methods: [{kind: paper, resolution: 0}], sweep: {}}"
	sweep, err := parseFlagConfig(engine, run.File{Path: "simulate", Data: []byte(emptyConfig)}, assignments...)
	if inputErr, ok := errors.AsType[*inputerr.Error](err); ok {
		cause := inputErr.Cause
		if paramErr, ok := errors.AsType[*harness.ParamError](cause); ok {
			cause = paramErr.Cause
		}
		return summary.Cell{}, inputerr.NewAt(flagsByLocation[inputErr.File], 0, 0, "%w", cause)
	} else if err != nil {
		return summary.Cell{}, err
	}
	if len(sweep.Plan.Cells) != 1 {
		return summary.Cell{}, inputerr.Newf("the flags describe %d graphs, and simulate writes one: use 'eigenlab run' for a sweep", len(sweep.Plan.Cells))
	}
	return sweep.Plan.Cells[0], nil
}

// writeEdgeList writes the edges of g. It declares the range of node IDs first, so that isolated nodes keep their
// positions in the time order.
func writeEdgeList(w io.Writer, g model.Graph, flags []*modelFlag) error {
	buffer := bufio.NewWriterSize(w, writeBufferBytes)
	fmt.Fprintf(buffer, "# nodes: 1..%d\n# A Markov random geometric graph, with", g.GetSize())
	for _, flag := range flags {
		fmt.Fprintf(buffer, " %s=%s", flag.key, strings.Join(strings.Fields(flag.value), ""))
	}
	fmt.Fprintln(buffer)
	for i, j := range model.IterateEdges(g) {
		line := append(strconv.AppendInt(buffer.AvailableBuffer(), int64(i+1), 10), ' ')
		if _, err := buffer.Write(append(strconv.AppendInt(line, int64(j+1), 10), '\n')); err != nil {
			return err
		}
	}
	return buffer.Flush()
}

func writePoints(w io.Writer, points model.Points) error {
	buffer := bufio.NewWriterSize(w, writeBufferBytes)
	fmt.Fprint(buffer, "node")
	for k := range points.ColumnCount {
		fmt.Fprintf(buffer, ",x%d", k+1)
	}
	fmt.Fprintln(buffer)
	for i := range points.RowCount {
		line := strconv.AppendInt(buffer.AvailableBuffer(), int64(i+1), 10)
		line = csvfile.AppendNumbers(line, points.GetRow(i)...)
		if _, err := buffer.Write(append(line, '\n')); err != nil {
			return err
		}
	}
	return buffer.Flush()
}
