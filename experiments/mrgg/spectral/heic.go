package spectral

import (
	"math"

	"github.com/eigenlab/eigenlab/experiments/mrgg/estimate"
	"github.com/eigenlab/eigenlab/experiments/mrgg/model"
	"github.com/eigenlab/eigenlab/internal/linalg"
)

// WindowRule selects the window of d consecutive eigenvalues that estimate p_1, the eigenvalue of degree 1. spectrum
// must contain at least d+1 eigenvalues. It returns the index of the window's first eigenvalue in spectrum.Signed, and
// a gap.
type WindowRule func(spectrum *estimate.Spectrum, d int) (start int, gap float64)

// FindRepairedWindow is a corrected Algorithm 2 (HEiC). It excludes the largest eigenvalue, and maximises the smaller
// of the two spacings between the window and its adjacent eigenvalues. If spectrum contains only leading eigenvalues,
// the omitted ones are assumed to fill the interval [−OmittedBound, OmittedBound].
func FindRepairedWindow(spectrum *estimate.Spectrum, d int) (start int, gap float64) {
	values := spectrum.Signed
	omittedBound := spectrum.OmittedBound
	gap = math.Inf(-1)
	for i := 1; i+d <= len(values); i++ {
		first, last := values[i], values[i+d-1]
		next := math.Inf(-1)
		if i+d < len(values) {
			next = values[i+d]
		}
		gapAbove, gapBelow := values[i-1]-first, last-next
		if omittedBound > 0 {
			switch {
			case first >= 0 && last < 0: // the omitted eigenvalues are inside the window
				gapAbove = 0
			case first < 0 && values[i-1] >= 0: // they are immediately above it
				gapAbove = -omittedBound - first
			case last >= 0 && next < 0: // they are immediately below it
				gapBelow = last - omittedBound
			}
		}
		if windowGap := min(gapAbove, gapBelow); windowGap > gap {
			start, gap = i, windowGap
		}
	}
	return start, gap
}

// FindPrintedWindow is Algorithm 2 (HEiC) as printed in Appendix E. That algorithm never updates its gap, so it returns
// the last window whose Gap₁ exceeds that of the first window.
func FindPrintedWindow(spectrum *estimate.Spectrum, d int) (start int, gap float64) {
	return findLastWindowExceedingFirst(spectrum.Signed, d, len(spectrum.Signed)-d, 0)
}

// FindAuthorsCodeWindow is the rule of the authors' code of 2020. It is [FindPrintedWindow] with windows of d+1
// eigenvalues, without the smallest eigenvalue, and it returns start = 1 if no window exceeds the first.
func FindAuthorsCodeWindow(spectrum *estimate.Spectrum, d int) (start int, gap float64) {
	n := len(spectrum.Signed)
	return findLastWindowExceedingFirst(spectrum.Signed[:n-1], d+1, n-d-2, 1)
}

// findLastWindowExceedingFirst returns the largest start ≤ lastStart at which the window of the specified width has a
// larger Gap₁ than the window at 0, or fallback if there is none. gap is the Gap₁ of the window at 0.
func findLastWindowExceedingFirst(values []float64, width, lastStart, fallback int) (start int, gap float64) {
	// Gap₁ is the minimum, over the values outside the window, of the maximum distance to a value inside it.
	computeGap1 := func(i int) float64 {
		minDistance := math.MaxFloat64
		if i > 0 {
			minDistance = values[i-1] - values[i+width-1]
		}
		if i+width < len(values) {
			minDistance = min(minDistance, values[i]-values[i+width])
		}
		return minDistance
	}
	for start = lastStart; start > 0; start-- {
		if computeGap1(start) > computeGap1(0) {
			return start, computeGap1(0)
		}
	}
	return fallback, computeGap1(0)
}

// computeGramFactor returns the n × d matrix √(n/d)·V̂, where the columns of V̂ are the eigenvectors for
// spectrum.Signed[start:start+d]. The inner products of its rows are the entries of n·Ĝ, where Ĝ = V̂V̂ᵀ/d is the
// estimator of Theorem 2.
func computeGramFactor(spectrum *estimate.Spectrum, start, d, threads int) (model.Points, error) {
	vectors, err := spectrum.ComputeVectors(start, start+d, threads)
	if err != nil {
		return model.Points{}, err
	}
	points := model.Points(linalg.Matrix(vectors).CloneTransposed())
	scale := math.Sqrt(float64(points.RowCount) / float64(d))
	for i := range points.Data {
		points.Data[i] *= scale
	}
	return points, nil
}

// EstimateDimension returns the d from 3 to maxDim for which [FindRepairedWindow] has the largest gap, as Section 4
// suggests. It returns 0 if spectrum has fewer than 5 eigenvalues.
func EstimateDimension(spectrum *estimate.Spectrum, maxDim int) int {
	best, bestGap := 0, math.Inf(-1)
	for d := 3; d <= min(maxDim, len(spectrum.Signed)-2); d++ {
		if _, gap := FindRepairedWindow(spectrum, d); gap > bestGap {
			best, bestGap = d, gap
		}
	}
	return best
}
