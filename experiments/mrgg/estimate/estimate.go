package estimate

import (
	"github.com/eigenlab/eigenlab/experiments/mrgg/harmonics"
	"github.com/eigenlab/eigenlab/experiments/mrgg/model"
)

// Estimate is the result of a method. Every field is optional, and a metric applies if the fields that it reads are
// set.
type Estimate struct {
	// Envelope estimates p, without the sparsity factor ζ. Its values may be outside [0, 1].
	Envelope func(t float64) float64
	// Coefficients contains p̂_0, …, p̂_R if Envelope is the series Σ d_l p̂_l Z_l. R is then the resolution.
	Coefficients []float64
	// Positions has one row for each node. The inner product of rows i and j estimates ⟨X_i, X_j⟩. The rows need not be
	// unit vectors: HEiC returns the rows of √(n/d)·V̂.
	Positions model.Points
	// Jumps estimates the n−1 inner products of consecutive points.
	Jumps []float64
	// Latitude estimates the density of the jumps, on [−1, 1].
	Latitude func(r float64) float64
	// Probabilities sets dst[k] to the estimated probability, including ζ, of an edge between nodes i and from+k. If it
	// is nil, [Estimate.NewEdgeProbabilityFunc] evaluates Envelope at the inner products of Positions.
	Probabilities func(dst []float64, i, from int)
	// Dimension is the d that the method selected, or 0 if it used [Observation.Dim].
	Dimension int
	// GeometryFound reports whether the method distinguishes the graph from one with a constant edge probability.
	GeometryFound *bool
	// Links contains, for each node, the estimated probability of an edge between that node and node n+1.
	Links []float64
	// MarkovPValue is the p-value for the null hypothesis that the latent points are independent.
	MarkovPValue *float64
	// Spectral contains the intermediate results of a method that clusters eigenvalues.
	Spectral *SpectralDiagnostics
}

// SpectralDiagnostics contains the intermediate results of a method that clusters eigenvalues.
type SpectralDiagnostics struct {
	Spectrum    *Spectrum // all the eigenvalues that the method examined
	Eigenvalues []float64 // the R̃ eigenvalues that were clustered
	Degrees     []int     // the degree assigned to each element of Eigenvalues
	// Kappas is the slope heuristic's grid of κ, and Path is the penalised model size selected at each κ. Both are nil
	// if the slope heuristic was not used.
	Kappas, Path []float64
	// Kappa0 is the κ₀ of the slope heuristic (Section 2.3).
	Kappa0 float64
	// WindowStart is the index in Spectrum.Signed of the first of the d eigenvalues that HEiC selected.
	WindowStart int
	// WindowGap is the gap that HEiC returned: the distance between those eigenvalues and the others.
	WindowGap float64
}

// Parts is a bit set of the parts of an [Estimate]. A method may omit the parts that no requested metric reads.
type Parts uint

// Each part is named after a field of [Estimate].
const (
	Envelope      Parts = 1 << iota // includes Coefficients
	Positions                       // includes Jumps
	Latitude                        // the density of the jumps
	Probabilities                   // may be replaced by Envelope and Positions
	Links
	MarkovPValue

	AllParts = 1<<iota - 1
)

// HasAny reports whether p contains at least one of parts.
func (p Parts) HasAny(parts Parts) bool { return p&parts != 0 }

// SetSeries sets Coefficients to coefficients, without copying them, and Envelope to their series in dimension d.
func (e *Estimate) SetSeries(d int, coefficients []float64) {
	e.Coefficients = coefficients
	e.Envelope = harmonics.NewSeries(d, coefficients)
}

// NewEdgeProbabilityFunc returns Probabilities if it is set. Otherwise it returns a function with the same contract
// that computes sparsity·Envelope(t), where the inner product t of Positions is clamped to [−1, 1] and the value of
// Envelope to [0, 1]. It returns nil if Envelope or Positions is then missing.
func (e *Estimate) NewEdgeProbabilityFunc(sparsity float64) func(dst []float64, i, from int) {
	if e.Probabilities != nil || e.Envelope == nil || e.Positions.RowCount == 0 {
		return e.Probabilities
	}
	envelope := harmonics.ClipToUnitInterval(e.Envelope)
	return func(dst []float64, i, from int) {
		for k := range dst {
			dst[k] = sparsity * envelope(model.ComputeCosine(e.Positions, i, from+k))
		}
	}
}
