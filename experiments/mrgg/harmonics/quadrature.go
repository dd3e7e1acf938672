package harmonics

import (
	"math"
	"slices"
	"sync"

	"gonum.org/v1/gonum/integrate/quad"
)

// LebesgueDim is the dimension in which the inner product of two uniform points is uniform on [−1, 1]. In this
// dimension, the Lebesgue integral of g over [−1, 1] is 2 E g(t).
const LebesgueDim = 3

// QuadratureRule approximates an expectation in dimension Dim: E g(t) ≈ Σ Weights[i] g(Nodes[i]). Nodes is in
// increasing order.
type QuadratureRule struct {
	Dim            int
	Nodes, Weights []float64
}

const (
	// PanelOrder is the number of Gauss–Legendre nodes in a panel, which is a subinterval of the angles [0, π].
	PanelOrder = 16
	// maxPanelPhase is the largest phase change of the highest frequency within one panel, in radians. The 16-point
	// rule integrates such a sinusoid to rounding error.
	maxPanelPhase = 16
	// panelTolerance is the change in a panel's integral above which the panel is bisected. It is well below the
	// accuracy of 1e-9 that is required of coefficients.
	panelTolerance = 1e-14
	// minPanelWidth and maxBisections bound the work for a function that is nowhere smooth.
	minPanelWidth = 1e-13
	maxBisections = 4096
	// minPoleAngle is the smallest angle from 0 and from π at which a panel is bisected. It ensures that no node's
	// cosine is rounded to ±1.
	minPoleAngle = 3e-6
	// nodeRoundingError is the error that rounding the nodes causes in a panel's integral, relative to the range of the
	// integrand. Bisection does not reduce it.
	nodeRoundingError = 0x1p-50
	// weightFrequencyFactor·√d is the frequency above which the spectrum of the weight sin^{d−2} is negligible.
	weightFrequencyFactor = 9
)

// getLegendreRule returns the nodes and weights of the Gauss–Legendre rule on [0, 1], by decreasing node.
var getLegendreRule = sync.OnceValues(func() (nodes, weights []float64) {
	nodes, weights = make([]float64, PanelOrder), make([]float64, PanelOrder)
	quad.Legendre{}.FixedLocations(nodes, weights, 0, 1)
	if nodes[0] < nodes[1] { // decreasing angles give increasing cosines
		slices.Reverse(nodes)
		slices.Reverse(weights)
	}
	return nodes, weights
})

// NewQuadratureRule returns a rule in dimension d that integrates the product of f and any polynomial of at most the
// specified degree, with an error of about 1e-12. It is a composite Gauss–Legendre rule in the angle arccos t. Its
// panels end at f.Breaks, and are bisected adaptively where f is not smooth.
func NewQuadratureRule(d, degree int, f Function) QuadratureRule {
	b := ruleBuilder{rule: QuadratureRule{Dim: d}, f: f.At, scale: computeWeightNormalizer(d)}
	frequency := float64(degree) + min(float64(d), weightFrequencyFactor*math.Sqrt(float64(d)))
	from := math.Pi
	for _, t := range append(slices.Clip(f.Breaks), 1) {
		to := math.Acos(t)
		panelCount := math.Ceil((from - to) * frequency / maxPanelPhase)
		for i := panelCount; i > 0; i-- {
			b.appendRefinedPanel(b.newPanel(to+(from-to)*(i-1)/panelCount, to+(from-to)*i/panelCount))
		}
		from = to
	}
	return b.rule
}

// ruleBuilder accumulates the panels of a quadrature rule for the integrand f.
type ruleBuilder struct {
	rule           QuadratureRule
	f              func(float64) float64
	scale          float64 // the weight's normalising constant b_d
	bisectionCount int
}

// panel is the Gauss–Legendre rule on the angles from low to high.
type panel struct {
	low, high      float64
	nodes, weights [PanelOrder]float64
	integral       float64 // of f over the panel
	// moment is the integral of f(cos θ)·(θ − midpoint)/(high − low). It detects a non-smooth f that is odd about
	// the panel's midpoint, which integral does not.
	moment             float64
	minValue, maxValue float64 // the range of f at the nodes
}

// newPanel returns the panel on the angles from low to high, with its integrals of b.f.
func (b *ruleBuilder) newPanel(low, high float64) *panel {
	p := &panel{low: low, high: high, minValue: math.Inf(1), maxValue: math.Inf(-1)}
	nodes, weights := getLegendreRule()
	for i, u := range nodes {
		sin, cos := math.Sincos(low + (high-low)*u)
		p.nodes[i], p.weights[i] = cos, (high-low)*weights[i]*b.scale*math.Pow(sin, float64(b.rule.Dim-2))
		value := b.f(cos)
		p.minValue, p.maxValue = min(p.minValue, value), max(p.maxValue, value)
		term := p.weights[i] * value
		p.integral += term
		p.moment += term * (u - 0.5)
	}
	return p
}

// appendRefinedPanel appends the nodes and weights of p to the rule. If bisection changes the integrals of p by more
// than the tolerance, it appends the two halves instead, recursively.
func (b *ruleBuilder) appendRefinedPanel(p *panel) {
	midpoint := (p.low + p.high) / 2
	isDivisible := p.high-p.low > minPanelWidth && min(midpoint, math.Pi-midpoint) > minPoleAngle
	if isDivisible && b.bisectionCount < maxBisections {
		lowerHalf, upperHalf := b.newPanel(p.low, midpoint), b.newPanel(midpoint, p.high)
		integral := lowerHalf.integral + upperHalf.integral
		moment := (lowerHalf.moment+upperHalf.moment)/2 + (upperHalf.integral-lowerHalf.integral)/4
		roundingError := nodeRoundingError * b.scale * (p.maxValue - p.minValue)
		change := math.Abs(integral-p.integral) + math.Abs(moment-p.moment)
		if change > roundingError+panelTolerance*max(1, math.Abs(integral)) {
			b.bisectionCount++
			b.appendRefinedPanel(upperHalf)
			b.appendRefinedPanel(lowerHalf)
			return
		}
	}
	b.rule.Nodes = append(b.rule.Nodes, p.nodes[:]...)
	b.rule.Weights = append(b.rule.Weights, p.weights[:]...)
}

// ComputeSquaredDistance returns E (f − g)², where f and g contain the values of two functions at r.Nodes. A nil g
// represents the zero function.
func (r QuadratureRule) ComputeSquaredDistance(f, g []float64) float64 {
	var sum float64
	for i, w := range r.Weights {
		difference := f[i]
		if g != nil {
			difference -= g[i]
		}
		sum += w * difference * difference
	}
	return sum
}

// ComputeCoefficients returns p_l = E p(t) Z_l(t) for l from 0 to maxDegree, equation (13), where values contains the
// values of p at r.Nodes.
func (r QuadratureRule) ComputeCoefficients(values []float64, maxDegree int) []float64 {
	terms := make([]float64, len(r.Nodes))
	for i, w := range r.Weights {
		terms[i] = w * values[i]
	}
	return ComputeMoments(r.Dim, maxDegree, r.Nodes, terms)
}

// ComputeMoments returns Σ_i weights[i] Z_l(points[i]) in dimension d, for l from 0 to maxDegree.
func ComputeMoments(d, maxDegree int, points, weights []float64) []float64 {
	moments := make([]float64, maxDegree+1)
	previous, current := make([]float64, len(points)), slices.Clone(weights[:len(points)])
	for l := range moments {
		a, b := computeRecurrenceCoefficients(d, l)
		var sum float64
		for i, t := range points {
			sum += current[i]
			previous[i] = a*t*current[i] - b*previous[i]
		}
		moments[l] = sum
		previous, current = current, previous
	}
	return moments
}

// Coefficients returns p_l = E p(t) Z_l(t) in dimension d, for l from 0 to maxDegree, equation (13).
func Coefficients(d, maxDegree int, p Function) []float64 {
	rule := NewQuadratureRule(d, maxDegree, p)
	return rule.ComputeCoefficients(TabulateFunction(p.At, rule.Nodes), maxDegree)
}
