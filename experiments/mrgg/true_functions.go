package mrgg

import (
	"math"
	"slices"
	"sync"

	"github.com/eigenlab/eigenlab/experiments/mrgg/harmonics"
	"github.com/eigenlab/eigenlab/experiments/mrgg/model"
)

// The degrees of the quadrature rules on which the true functions are tabulated, and of their series.
const (
	coarseRuleDegree = 256
	coarseMaxDegree  = 200
	fineRuleDegree   = 2048
	fineMaxDegree    = 100
	// latitudeMaxDegree is the highest degree that the metric latitude_delta2 includes.
	latitudeMaxDegree = 40
	// maxCoarseSeriesLength is the maximum length of a series whose L2 error is computed on the coarse rule.
	maxCoarseSeriesLength = 64
)

// trueFunctions contains the true envelope and latitude of a cell. Each field tabulates its function on the first call.
type trueFunctions struct {
	// coarseEnvelope has sufficient quadrature nodes for a short series. fineEnvelope also resolves an estimate whose
	// discontinuity is within 1e-8 of a true discontinuity.
	coarseEnvelope, fineEnvelope func() *harmonics.Target
	// lebesgueLatitude and weightedLatitude are the latitude's density under the uniform distribution on [−1, 1] and
	// under the distribution of the inner product of two uniform points of S^{d−1}.
	lebesgueLatitude, weightedLatitude func() *harmonics.Target
}

// newTrueFunctions returns the true functions of m, without tabulating them yet.
func newTrueFunctions(m *model.Model) *trueFunctions {
	newLazyTarget := func(d, ruleDegree, maxDegree int, f harmonics.Function) func() *harmonics.Target {
		return sync.OnceValue(func() *harmonics.Target { return harmonics.NewTarget(d, ruleDegree, maxDegree, f) })
	}
	return &trueFunctions{
		coarseEnvelope:   newLazyTarget(m.Dim, coarseRuleDegree, coarseMaxDegree, m.Envelope),
		fineEnvelope:     newLazyTarget(m.Dim, fineRuleDegree, fineMaxDegree, addGradedBreaks(m.Envelope)),
		lebesgueLatitude: newLazyTarget(harmonics.LebesgueDim, coarseRuleDegree, 0, m.Latitude.Density),
		weightedLatitude: newLazyTarget(m.Dim, coarseRuleDegree, latitudeMaxDegree, m.Latitude.Density),
	}
}

// addGradedBreaks returns f with additional breaks at geometrically decreasing distances from each of its breaks,
// because all the error of an estimate can be very near a discontinuity. It returns f unchanged if f has many breaks.
func addGradedBreaks(f harmonics.Function) harmonics.Function {
	const (
		maxGradedBreaks = 16
		maxDistance     = 1e-2
		minDistance     = 1e-9
	)
	if len(f.Breaks) > maxGradedBreaks {
		return f
	}
	breaks := slices.Clone(f.Breaks)
	for _, t := range f.Breaks {
		for distance := maxDistance; distance > minDistance; distance /= 2 {
			breaks = append(breaks, t-distance, t+distance)
		}
	}
	slices.Sort(breaks)
	f.Breaks = slices.DeleteFunc(breaks, func(t float64) bool { return math.Abs(t) >= 1 })
	return f
}

// computeEnvelopeL2Error returns the L2 distance between the true envelope and e.Envelope clamped to [0, 1].
func (t *trueFunctions) computeEnvelopeL2Error(e *Estimate) float64 {
	getTarget := t.fineEnvelope
	if e.Coefficients != nil && len(e.Coefficients) <= maxCoarseSeriesLength {
		getTarget = t.coarseEnvelope
	}
	return getTarget().ComputeL2Distance(harmonics.ClipToUnitInterval(e.Envelope))
}

// computeEnvelopeDelta2Error returns δ₂ between the spectra of the true envelope and of e.Envelope. It is exact for a
// series. For any other function, the eigenvalues above fineMaxDegree are paired by degree without rearrangement, which
// gives a slight overestimate.
func (t *trueFunctions) computeEnvelopeDelta2Error(e *Estimate) float64 {
	if e.Coefficients != nil {
		return t.coarseEnvelope().ComputeDelta2(harmonics.NewOperatorSpectrum(t.coarseEnvelope().Dim, e.Coefficients))
	}
	return math.Hypot(t.fineEnvelope().ComputeTruncatedDelta2(e.Envelope))
}
