package mrgg

import (
	"math"

	"github.com/eigenlab/eigenlab/experiments/mrgg/estimate"
	"github.com/eigenlab/eigenlab/experiments/mrgg/model"
	"github.com/eigenlab/eigenlab/experiments/mrgg/spectral"
	"github.com/eigenlab/eigenlab/harness"
)

const (
	// maxHEiCDim is the largest d that the metric heic_dimension considers.
	maxHEiCDim = 20
	// smallJumpThreshold is the magnitude below which the metrics small_jumps and small_jumps_shuffled count a jump.
	smallJumpThreshold = 0.1
)

// listDescriptiveScorers returns the scalar metrics that describe the graph or the estimate without using the truth.
func listDescriptiveScorers() []scorer {
	return []scorer{
		{
			harness.Metric{
				Name: "resolution", Label: "resolution R",
				Doc: "The highest degree of the envelope's series.",
			},
			estimate.Envelope, func(s *scoringContext) {
				if s.estimate.Coefficients != nil {
					s.setValue(float64(len(s.estimate.Coefficients) - 1))
				}
			},
		},
		{
			newOptionalMetric("nodes", "nodes", "The graph's number of nodes."),
			0, func(s *scoringContext) { s.setValue(float64(s.observation.GetNodeCount())) },
		},
		{
			newOptionalMetric("edges", "edges", "The graph's number of edges."),
			0, func(s *scoringContext) { s.setValue(float64(s.observation.Graph.GetEdgeCount())) },
		},
		{
			newOptionalMetric("dimension", "estimated d", "The dimension d, if the method estimates it."),
			0, func(s *scoringContext) {
				if s.estimate.Dimension > 0 {
					s.setValue(float64(s.estimate.Dimension))
				}
			},
		},
		{
			newIndicatorMetric("geometry_found", "share with geometry found",
				"1 if the method distinguishes the graph from one with a constant edge probability, otherwise 0."),
			0, func(s *scoringContext) {
				switch found := s.estimate.GeometryFound; {
				case found == nil:
				case *found:
					s.setValue(1)
				default:
					s.setValue(0)
				}
			},
		},
		{
			newOptionalMetric("kappa0", "κ_{0}",
				"The κ at which the model size selected by the slope heuristic has its largest decrease."),
			0, newDiagnosticScorer(func(s *scoringContext, diagnostics *estimate.SpectralDiagnostics) {
				if diagnostics.Path != nil {
					s.setValue(diagnostics.Kappa0)
				}
			}),
		},
		{
			newOptionalMetric("heic_window", "start of HEiC's window",
				"The zero-based index of HEiC's first eigenvalue among the computed eigenvalues, in decreasing order."),
			0, newDiagnosticScorer(func(s *scoringContext, diagnostics *estimate.SpectralDiagnostics) {
				s.setValue(float64(diagnostics.WindowStart))
			}),
		},
		{
			newOptionalMetric("heic_gap", "HEiC's gap", "The gap that HEiC returns."),
			0, newDiagnosticScorer(func(s *scoringContext, diagnostics *estimate.SpectralDiagnostics) {
				s.setValue(diagnostics.WindowGap)
			}),
		},
		{
			newOptionalMetric("heic_dimension", "d by HEiC's gap",
				"The d from 3 to 20 whose repaired window has the largest gap, as Section 4 suggests."),
			0, newDiagnosticScorer(func(s *scoringContext, diagnostics *estimate.SpectralDiagnostics) {
				s.setValue(float64(spectral.EstimateDimension(diagnostics.Spectrum, maxHEiCDim)))
			}),
		},
		{
			newOptionalMetric("unlinked_steps", "unlinked steps",
				"The number of pairs of consecutive nodes that are not edges. In a walk, these are the restarts."),
			0, func(s *scoringContext) {
				unlinked := 0
				for i := range s.observation.GetNodeCount() - 1 {
					if !s.observation.Graph.HasEdge(i, i+1) {
						unlinked++
					}
				}
				s.setValue(float64(unlinked))
			},
		},
		{
			newOptionalMetric("small_jumps", "share of |r| < 0.1",
				"The fraction of estimated jumps with |r| < 0.1, which measures the latitude's peak at 0."),
			estimate.Positions, func(s *scoringContext) {
				if jumps := s.estimate.Jumps; jumps != nil {
					s.setValue(computeSmallJumpFraction(len(jumps), func(i int) float64 { return jumps[i] }))
				}
			},
		},
		{
			newOptionalMetric("small_jumps_shuffled", "share of |r| < 0.1, shuffled",
				"The value of small_jumps after a random permutation of the nodes."),
			estimate.Positions, func(s *scoringContext) {
				if x := s.estimate.Positions; x.RowCount > 0 {
					order := s.env.Seed.Derive("shuffle").Rand().Perm(x.RowCount)
					getJump := func(i int) float64 { return model.ComputeCosine(x, order[i], order[i+1]) }
					s.setValue(computeSmallJumpFraction(x.RowCount-1, getJump))
				}
			},
		},
	}
}

// computeSmallJumpFraction returns the fraction of the indices i < count with |getJump(i)| < smallJumpThreshold.
func computeSmallJumpFraction(count int, getJump func(i int) float64) float64 {
	smallCount := 0
	for i := range count {
		if math.Abs(getJump(i)) < smallJumpThreshold {
			smallCount++
		}
	}
	return float64(smallCount) / float64(count)
}
