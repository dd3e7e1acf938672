// Package spectral implements the estimators that use a graph's eigenvalues and eigenvectors: SCCHEi, the slope
// heuristic and HEiC of De Castro and Duchemin (2020), their variants in the authors' code, and two alternatives,
// exhaustive search and USVT.
//
// Eigenvalues are those of A/(nζ), where A is the adjacency matrix and ζ is the sparsity factor. R is the resolution,
// d_l is the multiplicity of degree l, and R̃ = d_0 + … + d_R. Indices start at 0.
package spectral

import (
	"slices"

	"github.com/eigenlab/eigenlab/experiments/mrgg/harmonics"
)

// AlgorithmVariant selects the rules that apply where the paper and its authors' code differ.
type AlgorithmVariant int

const (
	// PaperVariant follows the paper.
	PaperVariant AlgorithmVariant = iota
	// AuthorsCodeVariant follows the authors' code of 2020. In that code, splitting a group retains the smallest
	// magnitudes; I_R centres a cluster only if its size is at most R; the penalty is d_R, not R̃; and R starts at 1.
	AuthorsCodeVariant
	// ResolutionPenaltyVariant is PaperVariant with the penalty κR/n in equation (6), as our transcription of the paper has
	// it. PaperVariant has κR̃/n, as the surrounding text does.
	ResolutionPenaltyVariant
)

// Fit is a clustering of eigenvalues by degree.
type Fit struct {
	Eigenvalues  []float64 // the R̃ eigenvalues that are clustered
	Degrees      []int     // the degree assigned to each element of Eigenvalues
	Coefficients []float64 // p̂_0 … p̂_R, the means of the clusters, equation (5)
	// ExplainedSquares is Σ d_l p̂_l² over the centred clusters, so that n·I_R = Σ λ² − ExplainedSquares.
	ExplainedSquares float64
}

// GetResolution returns R, the highest degree of the fit.
func (f Fit) GetResolution() int { return len(f.Coefficients) - 1 }

// ComputeIntraClassVariance returns I_R = (Σ λ² − ExplainedSquares)/n, the thresholded intra-class variance of
// Definition 1. eigenvalues must be the full spectrum.
func (f Fit) ComputeIntraClassVariance(eigenvalues []float64) float64 {
	var squares float64
	for _, value := range eigenvalues {
		squares += value * value
	}
	return (squares - f.ExplainedSquares) / float64(len(eigenvalues))
}

// RunSCCHEi runs Algorithm 1, size-constrained clustering for harmonic eigenvalues, in dimension d at the specified
// resolution. eigenvalues must contain at least R̃ values, in order of decreasing magnitude.
//
// The paper does not specify how ties are broken, so these rules are those of the authors' code. Degrees are assigned
// in increasing order. The size of a node is its number of unassigned leaves. The node nearest the root is the one
// whose parent was merged last, and then the one that was created first. A "larger" group may have equal size, so the
// root always qualifies, and the tree is never rebuilt.
func RunSCCHEi(eigenvalues []float64, d, resolution int, variant AlgorithmVariant) Fit {
	return new(linkageTree).runSCCHEi(eigenvalues, d, resolution, variant)
}

// unassignedDegree marks an eigenvalue that is not yet in a cluster. It must be negative: see countUnassignedLeaves.
const unassignedDegree = -1

// runSCCHEi implements [RunSCCHEi] with the buffers of t.
func (t *linkageTree) runSCCHEi(eigenvalues []float64, d, resolution int, variant AlgorithmVariant) Fit {
	eigenvalues = eigenvalues[:harmonics.CountHarmonicsUpTo(d, resolution)]
	t.buildLinkage(eigenvalues)
	degrees := slices.Repeat([]int{unassignedDegree}, len(eigenvalues))
	isAssigned := make([]bool, resolution+1)
	t.countUnassignedLeaves(degrees)
	// The first pass assigns the groups of exactly d_l eigenvalues, and the second pass splits larger groups.
	for _, exact := range []bool{true, false} {
		for l := range isAssigned {
			if isAssigned[l] {
				continue
			}
			size := int(harmonics.ComputeMultiplicity(d, l))
			group := t.findSmallestGroup(size, exact, degrees)
			if group == nil {
				continue
			}
			if len(group) > size {
				slices.Sort(group)
				if variant == AuthorsCodeVariant {
					slices.Reverse(group)
				}
			}
			for _, i := range group[:size] {
				degrees[i] = l
			}
			isAssigned[l] = true
			t.countUnassignedLeaves(degrees)
		}
	}
	return newFit(eigenvalues, degrees, d, resolution, variant)
}

// newFit returns the fit in which eigenvalues[i] is assigned to degrees[i].
func newFit(eigenvalues []float64, degrees []int, d, resolution int, variant AlgorithmVariant) Fit {
	fit := Fit{Eigenvalues: eigenvalues, Degrees: degrees, Coefficients: make([]float64, resolution+1)}
	for i, l := range degrees {
		fit.Coefficients[l] += eigenvalues[i]
	}
	for l, sum := range fit.Coefficients {
		size := harmonics.ComputeMultiplicity(d, l)
		fit.Coefficients[l] = sum / size
		if variant != AuthorsCodeVariant || size <= float64(resolution) {
			fit.ExplainedSquares += sum * sum / size
		}
	}
	return fit
}

// fitAllResolutions returns the fits of SCCHEi, indexed by resolution, for every R with R̃ ≤ len(eigenvalues).
// eigenvalues must be in order of decreasing magnitude.
func fitAllResolutions(eigenvalues []float64, d int) []Fit {
	var t linkageTree
	fits := make([]Fit, harmonics.FindMaxResolution(d, len(eigenvalues))+1)
	for resolution := range fits {
		fits[resolution] = t.runSCCHEi(eigenvalues, d, resolution, PaperVariant)
	}
	return fits
}
