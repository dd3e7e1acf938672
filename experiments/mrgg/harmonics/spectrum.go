package harmonics

import (
	"cmp"
	"math"
	"slices"
)

// Spectrum is a multiset of eigenvalues. A comparison pads it with as many zeros as are required.
type Spectrum struct {
	positive, negative []repeatedEigenvalue // each in order of decreasing magnitude
}

// repeatedEigenvalue is the magnitude of an eigenvalue, with its multiplicity.
type repeatedEigenvalue struct{ magnitude, multiplicity float64 }

// NewSpectrum returns the spectrum in which each element of eigenvalues has multiplicity 1.
func NewSpectrum(eigenvalues []float64) Spectrum {
	return buildSpectrum(eigenvalues, func(int) float64 { return 1 })
}

// NewOperatorSpectrum returns the spectrum λ(T_W) of the integral operator of a series, equation (4): coefficients[l]
// has multiplicity d_l.
func NewOperatorSpectrum(d int, coefficients []float64) Spectrum {
	return buildSpectrum(coefficients, func(l int) float64 { return ComputeMultiplicity(d, l) })
}

// buildSpectrum returns the spectrum in which values[i] has multiplicity getMultiplicity(i).
func buildSpectrum(values []float64, getMultiplicity func(int) float64) Spectrum {
	var s Spectrum
	for i, value := range values {
		if value > 0 {
			s.positive = append(s.positive, repeatedEigenvalue{value, getMultiplicity(i)})
		} else if value < 0 {
			s.negative = append(s.negative, repeatedEigenvalue{-value, getMultiplicity(i)})
		}
	}
	decreasing := func(a, b repeatedEigenvalue) int { return cmp.Compare(b.magnitude, a.magnitude) }
	slices.SortFunc(s.positive, decreasing)
	slices.SortFunc(s.negative, decreasing)
	return s
}

// ComputeDelta2 returns the ℓ₂ rearrangement distance δ₂ of Section 1,
//
//	δ₂(x, y)² = inf_π Σ_i (x_i − y_π(i))²,
//
// where π ranges over the permutations. The optimal permutation pairs the positive values of x and y in sorted order,
// and the negative values likewise.
func ComputeDelta2(x, y Spectrum) float64 {
	return math.Sqrt(sumSquaredDifferences(x.positive, y.positive) + sumSquaredDifferences(x.negative, y.negative))
}

// sumSquaredDifferences pairs the magnitudes of x and y in order, after padding the shorter list with zeros, and
// returns the sum of the squared differences.
func sumSquaredDifferences(x, y []repeatedEigenvalue) float64 {
	var sum float64
	var a, b repeatedEigenvalue // the current eigenvalues of x and y, with their unpaired multiplicities
	for {
		a, x = advanceEigenvalue(a, x)
		b, y = advanceEigenvalue(b, y)
		pairCount := min(a.multiplicity, b.multiplicity)
		if math.IsInf(pairCount, 1) {
			return sum
		}
		sum += pairCount * (a.magnitude - b.magnitude) * (a.magnitude - b.magnitude)
		a.multiplicity -= pairCount
		b.multiplicity -= pairCount
	}
}

// advanceEigenvalue returns current if it has unpaired copies, and otherwise removes the first eigenvalue of remaining.
// After the last eigenvalue, it returns 0 with infinite multiplicity.
func advanceEigenvalue(
	current repeatedEigenvalue, remaining []repeatedEigenvalue,
) (repeatedEigenvalue, []repeatedEigenvalue) {
	switch {
	case current.multiplicity > 0:
		return current, remaining
	case len(remaining) == 0:
		return repeatedEigenvalue{multiplicity: math.Inf(1)}, nil
	default:
		return remaining[0], remaining[1:]
	}
}

// ComputeSquaredNorm returns ‖p‖² = Σ d_l p_l² in dimension d, where p_l = coefficients[l].
func ComputeSquaredNorm(d int, coefficients []float64) float64 {
	var sum float64
	for l, p := range coefficients {
		sum += ComputeMultiplicity(d, l) * p * p
	}
	return sum
}
