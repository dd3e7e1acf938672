package model

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/eigenlab/eigenlab/experiments/mrgg/harmonics"
	"github.com/eigenlab/eigenlab/harness"
	"github.com/eigenlab/eigenlab/internal/formula"
)

// checkResolvable returns an error if f oscillates too quickly for the sampler's bins and for the fixed quadrature
// rules of the metrics. It measures oscillation by the node count of an adaptive quadrature rule for f.
func checkResolvable(f harmonics.Function) error {
	const (
		baseNodeLimit = 1 << 13              // accepts sin(ωt) up to about ω = 2,500
		nodesPerBreak = harmonics.PanelOrder // each break adds one panel to the rule
	)
	nodeCount := len(harmonics.NewQuadratureRule(harmonics.LebesgueDim, 0, f).Nodes)
	maxNodeCount := baseNodeLimit + nodesPerBreak*len(f.Breaks)
	if nodeCount > maxNodeCount {
		return fmt.Errorf("the formula varies too quickly to be sampled and integrated accurately: "+
			"it requires %d quadrature nodes, and the limit is %d", nodeCount, maxNodeCount)
	}
	return nil
}

// compileFormula compiles source as a function of variable, and locates its breaks.
func compileFormula(source, variable string) (harmonics.Function, error) {
	compiled, err := formula.CompileExpression(source, variable)
	if err != nil {
		return harmonics.Function{}, err
	}
	breaks, err := compiled.FindBreakpoints()
	if err != nil {
		return harmonics.Function{}, err
	}
	return isolatePeaks(harmonics.Function{At: compiled.EvaluateUnivariate, Breaks: breaks}, compiled.FindCriticalPoints())
}

// isolatePeaks adds breaks around each narrow peak or trough of f among candidates, so that every quadrature rule has nodes
// in it. It returns an error for one that is too narrow for the sampler's bins.
func isolatePeaks(f harmonics.Function, candidates []float64) (harmonics.Function, error) {
	const (
		minHalfWidth, narrowHalfWidth = 2.5e-4, 0.01
		maxProminence                 = 0.15 // as a fraction of the largest value
		gridSize                      = 257
		maxPeakCount                  = 50 // more are an oscillation, which the adaptive rules detect
	)
	var scale float64
	for _, t := range append(harmonics.NewUniformGrid(gridSize), candidates...) {
		if value := math.Abs(f.At(t)); value > scale && !math.IsInf(value, 0) {
			scale = value
		}
	}
	isPeak := func(t, halfWidth float64) bool {
		isNearBreak := slices.ContainsFunc(f.Breaks, func(b float64) bool { return math.Abs(b-t) <= halfWidth })
		left, value, right := f.At(t-halfWidth), f.At(t), f.At(t+halfWidth)
		return !isNearBreak && math.Abs(t)+halfWidth < 1 && max(value-max(left, right), min(left, right)-value) > maxProminence*scale
	}
	var peaks []float64
	for _, t := range candidates {
		if isPeak(t, minHalfWidth) {
			return f, fmt.Errorf("the formula varies too quickly to be sampled and integrated accurately: "+
				"its peak at %.6g is narrower than about 0.002", t)
		}
		if isPeak(t, narrowHalfWidth) && (peaks == nil || t-peaks[len(peaks)-1] > minHalfWidth) {
			peaks = append(peaks, t)
		}
	}
	if len(peaks) <= maxPeakCount {
		for _, t := range peaks {
			f.Breaks = append(f.Breaks, filterInteriorPoints(t-narrowHalfWidth, t, t+narrowHalfWidth)...)
		}
		slices.Sort(f.Breaks)
	}
	return f, nil
}

const (
	// rangeCheckPointCount is the size of the uniform grid on which a formula's range is checked. The range is also
	// checked on both sides of each break.
	rangeCheckPointCount = 1<<13 + 1
	// rangeTolerance is the amount, relative to a formula's maximum, by which its value may be out of range. It allows
	// for rounding error, as in 0.1 + 0.2 + 0.7.
	rangeTolerance = 1e-12
	// breakOffset is a distance that exceeds the error in the location of a break.
	breakOffset = 1e-14
)

// findWorstRangeViolation returns the point t at which f is furthest outside [0, upperBound], or the first point at
// which f is not finite, with the value of f there. found is false if f is in range up to rangeTolerance. If
// finiteAtEndpoints is false, the value +Inf is accepted at t = ±1.
func findWorstRangeViolation(
	f harmonics.Function, upperBound float64, finiteAtEndpoints bool,
) (t, value float64, found bool) {
	var maxExcess, maxValue float64
	for _, x := range append(harmonics.NewUniformGrid(rangeCheckPointCount), listPointsNearBreaks(f)...) {
		y := f.At(x)
		if math.IsInf(y, 1) && math.Abs(x) == 1 && !finiteAtEndpoints {
			continue
		}
		if math.IsNaN(y) || math.IsInf(y, 0) {
			return x, y, true
		}
		maxValue = max(maxValue, y)
		if excess := max(-y, y-upperBound); excess > maxExcess {
			t, value, maxExcess = x, y, excess
		}
	}
	return t, value, maxExcess > rangeTolerance*maxValue
}

// getFormulaRevision returns 1 for a formula with a negation, a narrow peak or a strong singularity, whose stored results
// of revision 0 are wrong.
func getFormulaRevision(source harness.Value) int {
	if strings.Contains(string(source), "not") {
		return 1
	}
	for _, variable := range []string{"t", "r"} {
		compiled, err := formula.CompileExpression(string(source), variable)
		if err != nil {
			continue
		}
		breaks, _ := compiled.FindBreakpoints() // an invalid formula is reported when its model is built
		f, _ := isolatePeaks(harmonics.Function{At: compiled.EvaluateUnivariate, Breaks: breaks}, compiled.FindCriticalPoints())
		_, _, hasLowerPower := fitEndpointPower(f, -1)
		_, _, hasUpperPower := fitEndpointPower(f, 1)
		if len(f.Breaks) > len(breaks) || hasLowerPower || hasUpperPower {
			return 1
		}
	}
	return 0
}
