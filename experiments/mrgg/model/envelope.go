package model

import (
	"fmt"
	"math"

	"github.com/eigenlab/eigenlab/experiments/mrgg/harmonics"
)

// Envelope is a function p from [−1, 1] to [0, 1]. In a dense graph, p(t) is the probability of an edge between two
// points with inner product t.
type Envelope = harmonics.Function

// Threshold returns the envelope 1{t ≥ tau}. Equation (10) uses tau = 0.
func Threshold(tau float64) Envelope {
	step := func(t float64) float64 {
		if t >= tau {
			return 1
		}
		return 0
	}
	return Envelope{At: step, Breaks: filterInteriorPoints(tau)}
}

// NewRampEnvelope returns the envelope max(t, 0)^power, which has every Sobolev regularity s < power + ½.
func NewRampEnvelope(power float64) Envelope {
	return Envelope{At: func(t float64) float64 { return math.Pow(max(t, 0), power) }, Breaks: []float64{0}}
}

// Linear returns the envelope (1 + t)/2.
func Linear() Envelope { return Envelope{At: func(t float64) float64 { return (1 + t) / 2 }} }

// Sine returns the envelope ½ + ½ sin(πt/2).
func Sine() Envelope {
	return Envelope{At: func(t float64) float64 { return 0.5 + 0.5*math.Sin(math.Pi*t/2) }}
}

// NewBumpEnvelope returns the envelope 0.5 + 0.2t + 0.25 cos(πt), which is not monotone.
func NewBumpEnvelope() Envelope {
	return Envelope{At: func(t float64) float64 { return 0.5 + 0.2*t + 0.25*math.Cos(math.Pi*t) }}
}

// NewConstantEnvelope returns the envelope of the Erdős–Rényi graph with edge probability p.
func NewConstantEnvelope(p float64) Envelope { return Envelope{At: func(float64) float64 { return p }} }

// CompileEnvelope compiles source, a formula in t. It returns an error if the formula is invalid, has a value outside
// [0, 1], or oscillates too quickly.
func CompileEnvelope(source string) (Envelope, error) {
	f, err := compileFormula(source, "t")
	if err != nil {
		return Envelope{}, err
	}
	if t, value, isOutOfRange := findWorstRangeViolation(f, 1, true); isOutOfRange {
		return Envelope{}, fmt.Errorf("the envelope must be in [0, 1], but is %.10g at t = %.4g", value, t)
	}
	f.At = harmonics.ClipToUnitInterval(f.At)
	return f, checkResolvable(f)
}

// listPointsNearBreaks returns the points at distance breakOffset on both sides of each break of f, and the midpoints
// of consecutive breaks.
func listPointsNearBreaks(f harmonics.Function) []float64 {
	var points []float64
	for i, t := range f.Breaks {
		points = append(points, max(t-breakOffset, -1), min(t+breakOffset, 1))
		if i > 0 {
			points = append(points, (f.Breaks[i-1]+t)/2)
		}
	}
	return points
}

// filterInteriorPoints returns the elements of points that are in the open interval (−1, 1).
func filterInteriorPoints(points ...float64) []float64 {
	var inside []float64
	for _, t := range points {
		if math.Abs(t) < 1 {
			inside = append(inside, t)
		}
	}
	return inside
}
