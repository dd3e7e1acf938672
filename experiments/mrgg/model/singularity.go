package model

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/eigenlab/eigenlab/experiments/mrgg/harmonics"
)

// fitEndpointPower returns c and α if f(r) behaves as c·|r − endpoint|^α at endpoint, which is ±1, with −1 < α < −½. Such a
// singularity has finite mass, but too much of it is within rounding distance of the endpoint for a quadrature rule.
func fitEndpointPower(f harmonics.Function, endpoint float64) (coefficient, exponent float64, isFound bool) {
	const (
		distance, ratio          = 0x1p-40, 0x1p6 // 1 − distance is exact
		exponentTolerance        = 1e-5
		minExponent, maxExponent = -0.999, -0.501
	)
	evaluateAt := func(offset float64) float64 { return f.At(endpoint * (1 - offset)) }
	estimateExponent := func(offset float64) float64 {
		return math.Log(evaluateAt(ratio*offset)/evaluateAt(offset)) / math.Log(ratio)
	}
	exponent = estimateExponent(distance)
	isFound = minExponent < exponent && exponent < maxExponent && math.Abs(estimateExponent(ratio*distance)-exponent) < exponentTolerance
	return evaluateAt(distance) / math.Pow(distance, exponent), exponent, isFound
}

// correctEndpointMasses rescales the masses of the panel at each endpoint with a power singularity to their exact sum,
// c·w^(1+α)/(1+α) for the panel's width w.
func correctEndpointMasses(f harmonics.Function, widths, masses []float64) {
	for endpoint, start := range map[float64]int{-1: 0, 1: len(masses) - harmonics.PanelOrder} {
		if coefficient, exponent, isFound := fitEndpointPower(f, endpoint); isFound {
			panel := masses[start:][:harmonics.PanelOrder]
			exactMass := coefficient * math.Pow(floats.Sum(widths[start:][:harmonics.PanelOrder]), 1+exponent) / (1 + exponent)
			floats.Scale(exactMass/floats.Sum(panel), panel)
		}
	}
}
