package spectral

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/eigenlab/eigenlab/experiments/mrgg/harmonics"
)

// kappaCount is the size of the slope heuristic's grid in the authors' code.
const kappaCount = 1000

// newKappaGrid returns the slope heuristic's grid: 1,000 logarithmically spaced values from minKappa to maxKappa.
func newKappaGrid(minKappa, maxKappa float64) []float64 {
	return floats.LogSpan(make([]float64, kappaCount), minKappa, maxKappa)
}

// Selection is the fit at a selected resolution. The other fields are set only by the slope heuristic.
type Selection struct {
	Fit    Fit       // for the slope heuristic, the fit at R̂ = R(2κ₀)
	Kappa0 float64   // κ₀, the last element of Kappas before the first of the largest decreases of Path
	Kappas []float64 // the grid of κ
	Path   []float64 // for each element κ of Kappas, the penalised model size at R(κ)
}

// candidate is the fit at one resolution, with its model size in the criterion I_R + κ·size/n of equation (6).
type candidate struct {
	fit  Fit
	size float64
}

// computeGain returns ExplainedSquares − κ·size, which is Σ λ² minus n times the criterion.
func (c candidate) computeGain(kappa float64) float64 { return c.fit.ExplainedSquares - kappa*c.size }

// findBestCandidate returns the index of the first candidate that has the maximum gain at kappa.
func findBestCandidate(candidates []candidate, kappa float64) int {
	best := 0
	for i := range candidates {
		if candidates[i].computeGain(kappa) > candidates[best].computeGain(kappa) {
			best = i
		}
	}
	return best
}

// listCandidates returns the fits that can be optimal at some κ ≥ minKappa, by increasing resolution. The
// ExplainedSquares of a fit is at most the sum of its squared eigenvalues. This bound excludes most large resolutions
// without clustering.
func listCandidates(eigenvalues []float64, d int, minKappa float64, variant AlgorithmVariant) []candidate {
	minResolution, maxResolution := 0, harmonics.FindMaxResolution(d, len(eigenvalues))
	// The authors' code omits degrees 0 and 1 from its count of dimensions, and excludes the end of its range.
	if variant == AuthorsCodeVariant {
		minResolution, maxResolution = 1, max(1, min(maxResolution, harmonics.FindMaxResolution(d, len(eigenvalues)+d)-1))
	}
	var (
		t          linkageTree
		candidates []candidate
	)
	maxGain := math.Inf(-1)
	for resolution := minResolution; resolution <= maxResolution; resolution++ {
		leading := eigenvalues[:harmonics.CountHarmonicsUpTo(d, resolution)]
		c := candidate{size: float64(len(leading))}
		switch variant {
		case AuthorsCodeVariant:
			c.size = harmonics.ComputeMultiplicity(d, resolution)
		case ResolutionPenaltyVariant:
			c.size = float64(resolution)
		case PaperVariant:
		}
		if floats.Dot(leading, leading)-minKappa*c.size < maxGain {
			continue
		}
		c.fit = t.runSCCHEi(eigenvalues, d, resolution, variant)
		if gain := c.computeGain(minKappa); gain > maxGain {
			maxGain = gain
			candidates = append(candidates, c)
		}
	}
	return candidates
}

// selectBySlopeHeuristic selects the resolution R̂ = R(2κ₀) as in Section 2.3. R(κ) minimises I_R + κR̃/n,
// equation (6), over all R with R̃ ≤ n, and κ₀ is the location of the largest decrease of R̃(κ). For [AuthorsCodeVariant], d_R
// replaces R̃. eigenvalues must be the full spectrum in order of decreasing magnitude, and kappas must be increasing.
func selectBySlopeHeuristic(eigenvalues []float64, d int, kappas []float64, variant AlgorithmVariant) Selection {
	candidates := listCandidates(eigenvalues, d, kappas[0], variant)
	selection := Selection{Kappa0: kappas[0], Kappas: kappas, Path: make([]float64, len(kappas))}
	selectedIndex := len(candidates) - 1
	maxDecrease := 0.0
	for i, kappa := range kappas {
		selectedIndex = findBestCandidate(candidates[:selectedIndex+1], kappa) // R(κ) is non-increasing
		selection.Path[i] = candidates[selectedIndex].size
		if i > 0 && selection.Path[i-1]-selection.Path[i] > maxDecrease {
			selection.Kappa0 = kappas[i-1]
			maxDecrease = selection.Path[i-1] - selection.Path[i]
		}
	}
	selection.Fit = candidates[findBestCandidate(candidates, 2*selection.Kappa0)].fit
	return selection
}

// ComputeNoiseKappa returns the penalty κ = 4q(1−q)/(nζ²) of [Repaired], where q = density and ζ = sparsity. It is the
// square of the largest eigenvalue that the noise in A/(nζ) alone would produce.
func ComputeNoiseKappa(n int, density, sparsity float64) float64 {
	if density == 0 { // ζ² may underflow, which would give 0/0
		return 0
	}
	return 4 * density * (1 - density) / (float64(n) * sparsity * sparsity)
}

// selectByPenalty returns the fit that minimises I_R + κR̃/n, equation (6), over all R with R̃ ≤ len(eigenvalues).
// eigenvalues contains leading eigenvalues in order of decreasing magnitude. isFinal reports whether the result would
// be the same with any number of further eigenvalues.
func selectByPenalty(eigenvalues []float64, d int, kappa float64) (fit Fit, isFinal bool) {
	candidates := listCandidates(eigenvalues, d, kappa, PaperVariant)
	best := candidates[len(candidates)-1]
	last := eigenvalues[len(eigenvalues)-1]
	// No omitted eigenvalue has a larger magnitude than last, which bounds the gain at the next resolution.
	nextSize := float64(harmonics.CountHarmonicsUpTo(d, harmonics.FindMaxResolution(d, len(eigenvalues))+1))
	maxExplained := floats.Dot(eigenvalues, eigenvalues) + (nextSize-float64(len(eigenvalues)))*last*last
	return best.fit, last*last <= kappa && maxExplained-kappa*nextSize <= best.computeGain(kappa)
}
