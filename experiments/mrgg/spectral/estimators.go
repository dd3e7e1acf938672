package spectral

import (
	"cmp"
	"math"
	"sync"

	"github.com/eigenlab/eigenlab/experiments/mrgg/estimate"
	"github.com/eigenlab/eigenlab/experiments/mrgg/model"
	"github.com/eigenlab/eigenlab/harness"
)

// Rule estimates the coefficients of the envelope. It also returns the spectrum that it used, in which HEiC then
// searches for the eigenvalues of degree 1.
type Rule func(env *harness.Env, o *estimate.Observation) (Selection, *estimate.Spectrum, error)

// Estimator combines a rule for the envelope, HEiC for the latent points, and a kernel density estimate of the
// latitude. Only Rule is required.
type Estimator struct {
	Rule         Rule             // estimates the envelope
	Window       WindowRule       // selects the eigenvalues of degree 1; FindRepairedWindow if nil
	Kernel       Kernel           // the Gaussian kernel if zero
	Bandwidth    float64          // the kernel's bandwidth; n^{−1/3} if 0
	TrimFraction float64          // the fraction of the jumps that is removed before smoothing; 0 disables trimming
	Variant      AlgorithmVariant // the variant of the trimming
}

// Estimate estimates the envelope of o. It also estimates the positions, the jumps and the latitude if parts requires
// them.
func (e Estimator) Estimate(env *harness.Env, o *estimate.Observation, parts estimate.Parts) (*estimate.Estimate, error) {
	selection, spectrum, err := e.Rule(env, o)
	if err != nil {
		return nil, err
	}
	diagnostics := &estimate.SpectralDiagnostics{
		Spectrum: spectrum, Eigenvalues: selection.Fit.Eigenvalues, Degrees: selection.Fit.Degrees,
		Kappas: selection.Kappas, Path: selection.Path, Kappa0: selection.Kappa0,
	}
	result := &estimate.Estimate{Spectral: diagnostics}
	result.SetSeries(o.Dim, selection.Fit.Coefficients)
	if e.Window == nil {
		e.Window = FindRepairedWindow
	}
	diagnostics.WindowStart, diagnostics.WindowGap = e.Window(spectrum, o.Dim)
	if !parts.HasAny(^estimate.Envelope) {
		return result, nil
	}
	result.Positions, err = computeGramFactor(spectrum, diagnostics.WindowStart, o.Dim, env.Threads)
	if err != nil {
		return nil, err
	}
	result.Jumps = model.ComputeJumps(result.Positions)
	if parts.HasAny(estimate.Latitude | estimate.Links | estimate.MarkovPValue) {
		result.Latitude = e.estimateLatitude(result.Jumps)
	}
	return result, nil
}

// estimateLatitude returns the kernel density estimate of jumps, after trimming them if TrimFraction is positive.
func (e Estimator) estimateLatitude(jumps []float64) func(float64) float64 {
	bandwidth := cmp.Or(e.Bandwidth, computeDefaultBandwidth(len(jumps)+1))
	if e.Kernel.At == nil {
		e.Kernel = NewGaussianKernel()
	}
	if e.TrimFraction > 0 {
		jumps = trimJumps(jumps, e.TrimFraction, e.Variant)
	}
	return estimateKernelDensity(jumps, e.Kernel, bandwidth)
}

// NewSlopeHeuristicRule returns the rule that runs SCCHEi at the resolution that the slope heuristic selects, on a
// logarithmic grid of κ from minKappa to maxKappa. It computes the full spectrum.
func NewSlopeHeuristicRule(minKappa, maxKappa float64, variant AlgorithmVariant) Rule {
	getKappas := sync.OnceValue(func() []float64 { return newKappaGrid(minKappa, maxKappa) })
	return func(env *harness.Env, o *estimate.Observation) (Selection, *estimate.Spectrum, error) {
		spectrum, err := o.ComputeFullSpectrum(env)
		if err != nil {
			return Selection{}, nil, err
		}
		return selectBySlopeHeuristic(spectrum.ByMagnitude, o.Dim, getKappas(), variant), spectrum, nil
	}
}

// NewFixedResolutionRule returns the rule that runs SCCHEi at the specified resolution, which must satisfy R̃ ≤ n.
func NewFixedResolutionRule(resolution int, variant AlgorithmVariant) Rule {
	return func(env *harness.Env, o *estimate.Observation) (Selection, *estimate.Spectrum, error) {
		spectrum, err := computeFixedResolutionSpectrum(env, o, resolution, variant)
		if err != nil {
			return Selection{}, nil, err
		}
		return Selection{Fit: RunSCCHEi(spectrum.ByMagnitude, o.Dim, resolution, variant)}, spectrum, nil
	}
}

// Repaired is a [Rule] that runs SCCHEi at the resolution that minimises I_R + κR̃/n, equation (6). It takes κ from
// [ComputeNoiseKappa], so it does not require the calibration of the slope heuristic.
func Repaired(env *harness.Env, o *estimate.Observation) (Selection, *estimate.Spectrum, error) {
	var selection Selection
	spectrum, err := computeSufficientSpectrum(env, o, func(spectrum *estimate.Spectrum) (isFinal bool) {
		kappa := ComputeNoiseKappa(o.GetNodeCount(), o.ComputeEdgeDensity(), o.Sparsity)
		selection.Fit, isFinal = selectByPenalty(spectrum.ByMagnitude, o.Dim, kappa)
		return isFinal
	})
	return selection, spectrum, err
}

// NewOracleRule returns the rule that runs SCCHEi at every resolution, and selects the coefficients that minimise loss.
func NewOracleRule(loss func(coefficients []float64) float64) Rule {
	return func(env *harness.Env, o *estimate.Observation) (Selection, *estimate.Spectrum, error) {
		spectrum, err := o.ComputeFullSpectrum(env)
		if err != nil {
			return Selection{}, nil, err
		}
		var selection Selection
		minLoss := math.Inf(1)
		for _, fit := range fitAllResolutions(spectrum.ByMagnitude, o.Dim) {
			if fitLoss := loss(fit.Coefficients); fitLoss < minLoss {
				selection.Fit, minLoss = fit, fitLoss
			}
		}
		return selection, spectrum, nil
	}
}

// NewExhaustiveRule returns the rule that tries all orders of the degrees at the specified resolution, which must satisfy
// R̃ ≤ n.
func NewExhaustiveRule(resolution int) Rule {
	return func(env *harness.Env, o *estimate.Observation) (Selection, *estimate.Spectrum, error) {
		spectrum, err := o.ComputeFullSpectrum(env)
		if err != nil {
			return Selection{}, nil, err
		}
		return Selection{Fit: fitExhaustively(spectrum.Signed, o.Dim, resolution)}, spectrum, nil
	}
}
