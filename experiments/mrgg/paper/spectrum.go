package paper

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/eigenlab/eigenlab/cli"
	"github.com/eigenlab/eigenlab/experiments/internal/inputflags"
	"github.com/eigenlab/eigenlab/experiments/mrgg/spectral"
	"github.com/eigenlab/eigenlab/harness/run"
	"github.com/eigenlab/eigenlab/internal/humanize"
	"github.com/eigenlab/eigenlab/internal/inputerr"
	"github.com/eigenlab/eigenlab/internal/linalg"
)

// spectrumResult is what `spectrum --json` prints.
type spectrumResult struct {
	Nodes       int       `json:"nodes"`
	Edges       int64     `json:"edges"`
	SelfLoops   int       `json:"self_loops"`
	Eigenvalues []float64 `json:"eigenvalues"`
}

func newSpectrumCommand(engine *run.Engine) *cobra.Command {
	var (
		top    int
		asJSON bool
	)
	cmd := &cobra.Command{
		Use:   "spectrum GRAPH",
		Short: "Print the leading eigenvalues of a graph's adjacency matrix",
		Long: `Print the eigenvalues of largest magnitude of a graph's 0/1 adjacency matrix, with their signs, one on each line.

GRAPH is an edge list, a Matrix Market file, an adjacency matrix or a .npy array, perhaps gzipped. Directions and
repeats are merged, and weights and self loops are dropped. Standard error describes the input.`,
		Example: `  eigenlab spectrum friends.txt.gz --top 5
  eigenlab spectrum mail.csv --source sender --target recipient --json
  eigenlab spectrum friends.txt.gz --events checkins.txt.gz --top 100`,
		Args: cobra.ExactArgs(1),
	}
	cmd.Flags().IntVar(&top, "top", 10, "number of eigenvalues; all are printed if the graph has fewer nodes")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print nodes, edges, self_loops and eigenvalues as JSON")
	input := inputflags.AddGraphFlags(cmd)
	input.AnyOrder = true
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if top < 1 {
			return inputerr.Newf("--top must be at least 1, got %d", top)
		}
		const referenceNodeCount = 1e6
		minBytesPerNode := linalg.EstimateMaxLeadingEigenBytes(referenceNodeCount, 1) / referenceNodeCount
		input.MaxNodesInMemory = int64(engine.MemoryBytes / minBytesPerNode)
		network, err := input.ReadGraph(cmd, args[0])
		if err != nil {
			return err
		}
		threads := engine.Workers
		g := network.BuildObservedGraph(threads)
		top = min(top, g.GetSize())
		operatorSize := network.Graph.GetSize() // a graph of events is solved on the smaller graph of their users
		if top > operatorSize {
			operatorSize = g.GetSize()
		}
		requiredBytes := linalg.EstimateMaxLeadingEigenBytes(float64(operatorSize), float64(top))
		if engine.MemoryBytes > 0 && requiredBytes > engine.MemoryBytes {
			return inputerr.Newf("--top %d needs about %s of memory for this graph, and %s is available",
				top, humanize.FormatBytes(requiredBytes), humanize.FormatBytes(engine.MemoryBytes))
		}
		eigenvalues, err := spectral.ComputeAdjacencyEigenvalues(g, top, threads)
		if err != nil {
			return err
		}
		if asJSON {
			return cli.WriteJSON(cmd.OutOrStdout(), spectrumResult{g.GetSize(), g.GetEdgeCount(), len(network.SelfLoopNodes), eigenvalues})
		}
		for _, value := range eigenvalues {
			if _, err := fmt.Fprintf(cmd.OutOrStdout(), "%.10g\n", value); err != nil {
				return err
			}
		}
		return nil
	}
	return cmd
}
