package mrgg

import (
	"fmt"

	"github.com/eigenlab/eigenlab/experiments/mrgg/spectral"
	"github.com/eigenlab/eigenlab/harness"
	"github.com/eigenlab/eigenlab/harness/summary"
)

// listBuiltInMethods returns a new slice of the built-in method kinds. The first is the default.
func listBuiltInMethods() []MethodKind {
	return []MethodKind{
		newPaperKind(),
		newAuthorsCodeKind(),
		newRepairedKind(),
		newOracleKind(),
		newExhaustiveKind(),
		newUSVTKind(),
		newPositionsKind(),
		newAutoKind(),
	}
}

// newSpectralMethod returns the method that runs estimator. cost is the cost of the spectrum, to which it adds the cost
// of the positions and the jumps.
func (s problemSize) newSpectralMethod(estimator spectral.Estimator, cost harness.Cost) Method {
	const (
		secondsPerNode     = 2e-7
		bytesPerNode       = 16
		bytesPerCoordinate = 16
	)
	cost.Seconds += secondsPerNode * float64(s.n)
	cost.Bytes += float64(s.n) * float64(bytesPerCoordinate*s.d+bytesPerNode)
	return Method{Cost: cost, Estimate: func(env *harness.Env, o *Observation) (*Estimate, error) {
		return estimator.Estimate(env, o, computeRequiredParts(env))
	}}
}

// listSCCHEiParams returns the parameters that the methods paper and authors-2020 have in common. kappaMin and kappaMax
// are the default bounds of the slope heuristic's grid.
func listSCCHEiParams(kappaMin, kappaMax harness.Value) []harness.Param {
	return []harness.Param{
		{
			Name: "resolution", Label: "R", Type: harness.Integer, Range: harness.Between(0, 1000), Optional: true,
			Doc: "A fixed R, which replaces the slope heuristic. Only the leading eigenpairs are then computed.",
		},
		{
			Name: "kappa_min", Type: harness.Number, Range: harness.Above(0), Default: kappaMin,
			Doc: "The smallest κ of the slope heuristic's grid.",
		},
		{
			Name: "kappa_max", Type: harness.Number, Range: harness.Above(0), Default: kappaMax,
			Doc: "The largest κ of the slope heuristic's grid.",
		},
		{
			Name: "bandwidth", Type: harness.Number, Range: harness.Between(1e-3, 2), Optional: true,
			Doc: "The bandwidth of the latitude's kernel density estimate. The default is that of the authors' code.",
		},
		{
			Name: "trim", Type: harness.Number, Range: harness.Between(0, 0.5), Default: "0",
			Doc: "The fraction of jumps to remove before rescaling the others to [−1, 1], as for real graphs in Figures 5 and 7.",
		},
	}
}

// newSCCHEiMethod configures estimator with the parameters of listSCCHEiParams, and returns its method. It returns an
// error if they are invalid for graphs of size s.
func newSCCHEiMethod(estimator spectral.Estimator, params harness.Params, s problemSize) (Method, error) {
	estimator.TrimFraction = params.Float("trim")
	if params.Has("bandwidth") {
		estimator.Bandwidth = params.Float("bandwidth")
	}
	if params.Has("resolution") {
		resolution := params.Int("resolution")
		estimator.Rule = spectral.NewFixedResolutionRule(resolution, estimator.Variant)
		cost := s.getGraphSize().EstimateLeadingSpectrumCost(spectral.CountRequiredEigenpairs(s.n, s.d, resolution))
		return s.newSpectralMethod(estimator, cost), s.checkResolution(resolution)
	}
	minKappa, maxKappa := params.Float("kappa_min"), params.Float("kappa_max")
	if minKappa >= maxKappa {
		return Method{}, harness.Invalid("kappa_min", "must be below kappa_max = %s, but is %s",
			params["kappa_max"], params["kappa_min"])
	}
	estimator.Rule = spectral.NewSlopeHeuristicRule(minKappa, maxKappa, estimator.Variant)
	return s.newSpectralMethod(estimator, s.getGraphSize().EstimateFullSpectrumCost()),
		s.checkFullSpectrumSize("set a fixed resolution, which requires only the leading eigenvalues")
}

// newPaperKind returns the method kind "paper".
func newPaperKind() MethodKind {
	heic := harness.Param{
		Name: "heic", Doc: "The variant of Algorithm 2 (HEiC).", Type: harness.Choice, Default: "repaired",
		Variants: []harness.Variant{
			{Name: "repaired", Doc: "Excludes the largest eigenvalue, and maximises the smaller spacing adjacent to the window."},
			{Name: "printed", Doc: "The algorithm as printed, which usually selects a wrong window."},
		},
	}
	penalty := harness.Param{
		Name: "penalty", Doc: "The reading of the penalty in equation (6).", Type: harness.Choice, Default: "model-size",
		Variants: []harness.Variant{
			{Name: "model-size", Doc: "κR̃/n, as in the text around the equation."},
			{Name: "resolution", Doc: "κR/n, as in our transcription of the equation."},
		},
	}
	return MethodKind{
		Name: "paper", Doc: "SCCHEi and the slope heuristic of the paper, the repaired HEiC, and a Gaussian kernel estimate.",
		Params:   append(listSCCHEiParams("1e-05", "0.1"), heic, penalty),
		Revision: 1,
		New: func(params, cell harness.Params) (Method, error) {
			var estimator spectral.Estimator
			if params.Text("heic") == "printed" {
				estimator.Window = spectral.FindPrintedWindow
			}
			if params.Text("penalty") == "resolution" {
				estimator.Variant = spectral.ResolutionPenaltyVariant
			}
			return newSCCHEiMethod(estimator, params, computeProblemSize(cell))
		},
	}
}

// authorsTrimmedBandwidth is the bandwidth of the triangular kernel that the authors' code uses for real graphs.
const authorsTrimmedBandwidth = 0.2

// newAuthorsCodeKind returns the method kind "authors-2020".
func newAuthorsCodeKind() MethodKind {
	return MethodKind{
		Name: "authors-2020", Doc: "The rules of the authors' released code for SCCHEi, the choice of R, HEiC and trimming.",
		Params:   listSCCHEiParams("0.0001", "1"),
		Revision: 1,
		New: func(params, cell harness.Params) (Method, error) {
			estimator := spectral.Estimator{Window: spectral.FindAuthorsCodeWindow, Variant: spectral.AuthorsCodeVariant}
			if params.Float("trim") > 0 { // the authors' code trims the jumps of real graphs
				estimator.Kernel = spectral.NewTriangularKernel()
				estimator.Bandwidth = authorsTrimmedBandwidth
			}
			return newSCCHEiMethod(estimator, params, computeProblemSize(cell))
		},
	}
}

// newRepairedKind returns the method kind "scchei-repaired".
func newRepairedKind() MethodKind {
	return MethodKind{
		Name:     "scchei-repaired",
		Doc:      "SCCHEi with the penalty κ = 4q(1−q)/(nζ²), for edge density q, instead of the slope heuristic.",
		Revision: 2,
		New: func(_, cell harness.Params) (Method, error) {
			s := computeProblemSize(cell)
			cost := s.getGraphSize().EstimateCappedSpectrumCost()
			return s.newSpectralMethod(spectral.Estimator{Rule: spectral.Repaired}, cost), nil
		},
	}
}

// newOracleKind returns the method kind "scchei-oracle".
func newOracleKind() MethodKind {
	loss := harness.Param{
		Name: "loss", Doc: "The error that R minimises.", Type: harness.Choice, Default: "envelope_l2",
		Variants: []harness.Variant{
			{Name: "envelope_l2", Doc: "The clipped L2 error."},
			{Name: "envelope_delta2", Doc: "The δ₂ error."},
		},
	}
	return MethodKind{
		Name: "scchei-oracle", Doc: "SCCHEi at the R that minimises the true error on each graph.",
		Params:   []harness.Param{loss},
		Revision: 2,
		Oracle:   true,
		New: func(params, cell harness.Params) (Method, error) {
			computeLoss := (*trueFunctions).computeEnvelopeL2Error
			if params.Text("loss") == "envelope_delta2" {
				computeLoss = (*trueFunctions).computeEnvelopeDelta2Error
			}
			cost := computeProblemSize(cell).getGraphSize().EstimateFullSpectrumCost()
			return Method{Cost: cost, WithTruth: func(env *harness.Env, d draw) (*Estimate, error) {
				rule := spectral.NewOracleRule(func(coefficients []float64) float64 {
					var e Estimate
					e.SetSeries(d.Observation.Dim, coefficients)
					return computeLoss(d.Truth.functions, &e)
				})
				return spectral.Estimator{Rule: rule}.Estimate(env, d.Observation, computeRequiredParts(env))
			}}, nil
		},
	}
}

// newExhaustiveKind returns the method kind "exhaustive".
func newExhaustiveKind() MethodKind {
	return MethodKind{
		Name: "exhaustive",
		Doc:  "Least squares over all orders of the degrees in the sorted spectrum (De Castro, Lacour and Pham Ngoc, 2020).",
		Params: []harness.Param{{
			Name: "resolution", Label: "R", Doc: "The highest degree, at most 16.",
			Type: harness.Integer, Range: harness.AtLeast(0), Default: "4",
		}},
		Revision: 1,
		New: func(params, cell harness.Params) (Method, error) {
			s := computeProblemSize(cell)
			resolution := params.Int("resolution")
			if resolution > spectral.MaxExhaustiveResolution {
				return Method{}, harness.Invalid("resolution",
					"must be at most %d for exhaustive search over (R+2)! orders, but is %d; the method paper accepts any R",
					spectral.MaxExhaustiveResolution, resolution)
			}
			if err := s.checkResolution(resolution); err != nil {
				return Method{}, err
			}
			const secondsPerSubset, bytesPerSubset = 5e-8, 24
			subsetCount := float64(int(4) << resolution) // the subsets of R+2 blocks
			cost := s.getGraphSize().EstimateFullSpectrumCost()
			cost.Seconds += secondsPerSubset * subsetCount
			cost.Bytes += bytesPerSubset * subsetCount
			estimator := spectral.Estimator{Rule: spectral.NewExhaustiveRule(resolution)}
			return s.newSpectralMethod(estimator, cost), s.checkFullSpectrumSize("use the method paper with a fixed resolution")
		},
	}
}

// newUSVTKind returns the method kind "usvt".
func newUSVTKind() MethodKind {
	return MethodKind{
		Name: "usvt",
		Doc:  "Universal singular value thresholding (Chatterjee, 2015). It estimates only the edge probabilities.",
		Params: []harness.Param{{
			Name: "threshold", Type: harness.Number, Range: harness.Above(0), Default: "2.01",
			Doc: "Eigenvalues of A are retained if their magnitude exceeds threshold·√(nq(1−q)), for edge density q. " +
				"The default rises on sparse graphs.",
		}},
		Revision: 2,
		New: func(params, cell harness.Params) (Method, error) {
			cost := computeProblemSize(cell).getGraphSize().EstimateCappedSpectrumCost()
			return Method{Cost: cost, Estimate: func(env *harness.Env, o *Observation) (*Estimate, error) {
				return spectral.EstimateUSVT(env, o, params.Float("threshold"))
			}}, nil
		},
	}
}

// NewEstimator returns the estimation function of a plan's method, for use outside a sweep on graphs of the size
// that cell specifies. It returns an error if the method is an oracle, or is neither built in nor among
// extraMethods.
func NewEstimator(
	planMethod summary.Method, cell summary.Cell, extraMethods ...MethodKind,
) (func(*harness.Env, *Observation) (*Estimate, error), error) {
	for _, kind := range append(listBuiltInMethods(), extraMethods...) {
		if kind.Name == planMethod.Kind && !kind.Oracle {
			method, err := kind.New(planMethod.Params, cell.Params)
			return method.Estimate, err
		}
	}
	return nil, fmt.Errorf("%s is not a built-in or extra method that works without the truth", planMethod.Kind)
}
