package mrgg

import (
	"math"

	"github.com/eigenlab/eigenlab/experiments/mrgg/auto"
	"github.com/eigenlab/eigenlab/experiments/mrgg/internal/positions"
	curves "github.com/eigenlab/eigenlab/experiments/mrgg/internal/positions/curve"
	"github.com/eigenlab/eigenlab/harness"
)

// newPositionsKind returns the method kind "positions".
func newPositionsKind() MethodKind {
	return MethodKind{
		Name: "positions", Doc: "Estimates the latent points, and fits a logistic spline of their inner products to the edges.",
		Revision: 1, Sensitive: true,
		New: func(_, cell harness.Params) (Method, error) {
			s := computeProblemSize(cell)
			if err := positions.CheckDimension(s.n, s.d); err != nil {
				return Method{}, harness.Invalid("d", "%w", err)
			}
			cost := s.estimatePositionsCost(s.d)
			return Method{Cost: cost, Estimate: func(env *harness.Env, o *Observation) (*Estimate, error) {
				fit, err := positions.NewFit(o.Graph, o.Dim, env.Threads)
				if err != nil {
					return nil, err
				}
				return fit.BuildEstimate(o.Sparsity, computeRequiredParts(env)), nil
			}}, nil
		},
	}
}

// newAutoKind returns the method kind "auto".
func newAutoKind() MethodKind {
	params := []harness.Param{
		{
			Name: "dimension", Doc: "The source of the dimension d.", Type: harness.Choice, Default: "given",
			Variants: []harness.Variant{
				{Name: "given", Doc: "The cell's d."},
				{Name: "estimated", Doc: "Estimated from the graph.", Params: []harness.Param{{
					Name: "max", Doc: "The largest candidate d. The smallest is 3.", Type: harness.Integer,
					Range: harness.Between(3, positions.MaxDimension), Default: harness.FormatNumber(auto.DefaultMaxDimension),
				}}},
			},
		},
		{
			Name: "curve", Doc: "The family of curves for the envelope.", Type: harness.Choice, Default: "blend",
			Variants: []harness.Variant{
				{Name: "blend", Doc: "The average of all other families, weighted by goodness of fit."},
				{Name: string(curves.SplineFamily), Doc: "A cubic spline for the logit."},
				{Name: string(curves.PolynomialFamily), Doc: "A polynomial of degree at most 20."},
				{Name: string(curves.IsotonicFamily), Doc: "The best non-decreasing or non-increasing curve."},
				{Name: string(curves.StepFamily), Doc: "A cubic with up to three discontinuities, or the spline if none is detected."},
			},
		},
	}
	return MethodKind{
		Name: "auto", Params: params,
		Doc: "Selects among fits of the latent points with several curve families, scchei-repaired and a constant. " +
			"It reports whether it detects geometry.",
		Revision: 1, Sensitive: true,
		New: func(params, cell harness.Params) (Method, error) {
			s := computeProblemSize(cell)
			options := auto.Options{MaxDim: params.Int("dimension.max")}
			if family := params.Text("curve"); family != "blend" {
				options.Family = family
			}
			// The running time of auto, as a multiple of that of positions.
			const fixedDimTimeFactor, estimatedDimTimeFactor = 2.0, 4.0
			d := s.d
			timeFactor := fixedDimTimeFactor
			if options.MaxDim > 0 {
				d = options.MaxDim
				timeFactor = estimatedDimTimeFactor
			}
			if err := positions.CheckDimension(math.MaxInt, d); err != nil {
				return Method{}, harness.Invalid("d", "%w", err)
			}
			cost := s.estimatePositionsCost(d)
			cost.Seconds *= timeFactor
			// In addition to the fit, the method may store a spectrum and a copy of the graph with held-out pairs.
			const bytesPerCopiedEdge = 32
			graphCopyBytes := min(float64(s.n)*float64(s.n)/8, bytesPerCopiedEdge*s.edgeCount)
			cost.Bytes += graphCopyBytes + s.getGraphSize().EstimateCappedSpectrumCost().Bytes
			return Method{Cost: cost, Estimate: func(env *harness.Env, o *Observation) (*Estimate, error) {
				result, _, err := options.Estimate(env, o, computeRequiredParts(env))
				return result, err
			}}, nil
		},
	}
}

// estimatePositionsCost estimates the cost of one initialisation of the latent points in dimension d and of the
// iterations that follow it.
func (s problemSize) estimatePositionsCost(d int) harness.Cost {
	const (
		iterationCount            = 8
		minVisitsPerNode          = 1024 // pairs visited in one iteration, unless the graph has fewer nodes
		visitsPerEdge             = 128
		minEntriesPerSparseEdge   = 40 // a graph with fewer than n²/40 edges is treated as sparse
		denseTimeFactor           = 3  // for a dense graph that is too large for a stored n × n matrix
		overheadSeconds           = 2e-3
		overheadBytes             = 1e6
		secondsPerVisit           = 5e-10
		secondsPerVisitCoordinate = 1e-10
	)
	n := float64(s.n)
	cost := s.getGraphSize().EstimateLeadingSpectrumCost(min(positions.CountRequiredEigenpairs(d), s.n))
	visitCount := iterationCount * n * min(n, max(minVisitsPerNode, visitsPerEdge*s.edgeCount/n))
	switch {
	case s.n <= positions.MaxStoredCorrectionNodes:
		cost.Bytes += 4 * n * (n + 32) // a padded float32 matrix
	case s.edgeCount < n*n/minEntriesPerSparseEdge:
		cost.Bytes += 8 * s.edgeCount
	default:
		visitCount *= denseTimeFactor
	}
	bytesPerNode := float64(16*d*d + 160*d + 512)
	return harness.Cost{
		Seconds: overheadSeconds + cost.Seconds/2 + visitCount*(secondsPerVisit+secondsPerVisitCoordinate*float64(d)),
		Bytes:   cost.Bytes + overheadBytes + n*bytesPerNode,
	}
}
