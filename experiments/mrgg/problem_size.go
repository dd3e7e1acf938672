package mrgg

import (
	"github.com/eigenlab/eigenlab/experiments/mrgg/estimate"
	"github.com/eigenlab/eigenlab/experiments/mrgg/harmonics"
	"github.com/eigenlab/eigenlab/experiments/mrgg/model"
	"github.com/eigenlab/eigenlab/experiments/mrgg/spectral"
	"github.com/eigenlab/eigenlab/harness"
)

// problemSize describes the graphs of a cell. Methods use it to validate their parameters and to estimate their cost.
type problemSize struct {
	n, d      int
	sparsity  float64             // ζ
	edgeCount float64             // the number of edges, or its expectation
	core      *spectral.GraphSize // the size of the graph of users if each node is an event, otherwise nil
}

// computeProblemSize returns the size of the graphs of cell, which the experiment's Prepare must have accepted.
func computeProblemSize(cell harness.Params) problemSize {
	if cell.Has("graph") {
		g, err := readGraph(cell)
		if err != nil { // the file has changed since Prepare read it, which the replicates will report
			return problemSize{n: cell.Int("d") + 2, d: cell.Int("d"), sparsity: 1}
		}
		return g.computeProblemSize(cell).addFlips(getFlipRate(cell))
	}
	m, _ := model.NewFromParams(cell)
	return problemSize{n: m.N, d: m.Dim, sparsity: m.Sparsity, edgeCount: spectral.EstimateGraphSize(m).EdgeCount}.addFlips(getFlipRate(cell))
}

// getGraphSize returns the part of s that determines the cost of a spectrum.
func (s problemSize) getGraphSize() spectral.GraphSize {
	return spectral.GraphSize{NodeCount: s.n, EdgeCount: s.edgeCount, Core: s.core}
}

// checkResolution returns an error if R̃ exceeds the node count at the specified resolution.
func (s problemSize) checkResolution(resolution int) error {
	if maxResolution := harmonics.FindMaxResolution(s.d, s.n); resolution > maxResolution {
		return harness.Invalid("resolution",
			"R = %d requires more eigenvalues than the %d of this graph; for d = %d, R is at most %d",
			resolution, s.n, s.d, maxResolution)
	}
	return nil
}

// checkFullSpectrumSize returns an error that ends with advice if the graph is too large for the full spectrum.
func (s problemSize) checkFullSpectrumSize(advice string) error {
	if s.n > estimate.MaxFullSpectrumSize {
		return harness.Invalid("resolution",
			"the full spectrum of %d nodes would require %.0f GB of memory, and the limit is %d nodes; %s",
			s.n, s.getGraphSize().EstimateFullSpectrumCost().Bytes/1e9, estimate.MaxFullSpectrumSize, advice)
	}
	return nil
}
