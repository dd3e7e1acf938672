package model

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"sort"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mathext"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/eigenlab/eigenlab/experiments/mrgg/harmonics"
)

// Latitude is the distribution of a jump r = ⟨X_i, X_{i+1}⟩, the inner product of consecutive latent points.
type Latitude struct {
	// Density is the probability density of r, with mass 1 on [−1, 1]. It may be infinite at ±1.
	Density harmonics.Function
	// SquareIntegrable reports whether ∫ Density² is finite, and thus whether L2 errors of its estimates are.
	SquareIntegrable bool
	// SquaredNorm is ∫ Density², including any singularity, if SquareIntegrable is true. It may be 0 for a bounded density.
	SquaredNorm float64
	// DrawJump returns one random jump.
	DrawJump func(rng *rand.Rand) float64
}

// SampleChain draws n−1 independent jumps from l, and then n points of S^{d−1} with those jumps, equation (2).
func (l Latitude) SampleChain(rng *rand.Rand, n, d int) (points Points, jumps []float64) {
	jumps = make([]float64, n-1)
	for i := range jumps {
		jumps[i] = l.DrawJump(rng)
	}
	return samplePointsWithJumps(rng, d, jumps), jumps
}

// ComputeMarkovEigenvalues returns μ_l = E Z_l(r) for l from 0 to maxDegree, where r is a jump. They are the
// eigenvalues of the Markov operator of the chain on S^{d−1}.
func (l Latitude) ComputeMarkovEigenvalues(d, maxDegree int) []float64 {
	nodes, _, masses := partitionDomain(l.Density, maxDegree+partitionDegree)
	return harmonics.ComputeMoments(d, maxDegree, nodes, masses)
}

// BetaMixture returns the latitude of equation (10), which has the density 3|r|(1 − |r|).
func BetaMixture() Latitude {
	return Latitude{
		Density: harmonics.Function{
			At:     func(r float64) float64 { return 3 * math.Abs(r) * (1 - math.Abs(r)) },
			Breaks: []float64{0},
		},
		SquareIntegrable: true,
		DrawJump: func(rng *rand.Rand) float64 {
			a, b, c := rng.Float64(), rng.Float64(), rng.Float64()
			// The median of three independent uniform variables has the distribution Beta(2, 2).
			median := max(min(a, b), min(max(a, b), c))
			return median * float64(2*rng.IntN(2)-1)
		},
	}
}

// Beta returns the distribution of 2·Beta(a, b) − 1.
func Beta(a, b float64) Latitude {
	logScale := -mathext.Lbeta(a, b) - math.Ln2
	// logPower returns log(x^exponent), with 0⁰ = 1.
	logPower := func(x, exponent float64) float64 {
		if exponent == 0 {
			return 0
		}
		return exponent * math.Log(x)
	}
	var squaredNorm float64
	if min(a, b) > 0.5 { // ∫ Density² = B(2a − 1, 2b − 1)/(2 B(a, b)²)
		squaredNorm = math.Exp(mathext.Lbeta(2*a-1, 2*b-1)-2*mathext.Lbeta(a, b)) / 2
	}
	return Latitude{
		SquaredNorm: squaredNorm,
		Density: harmonics.Function{At: func(r float64) float64 {
			return math.Exp(logScale + logPower((1+r)/2, a-1) + logPower((1-r)/2, b-1))
		}},
		SquareIntegrable: squaredNorm > 0,
		DrawJump: func(rng *rand.Rand) float64 {
			return 2*distuv.Beta{Alpha: a, Beta: b, Src: rng}.Rand() - 1
		},
	}
}

// NewIndependentLatitude returns 2·Beta((d−1)/2, (d−1)/2) − 1, the latitude under which the points are independent and
// uniform on S^{d−1}.
func NewIndependentLatitude(d int) Latitude { return Beta(float64(d-1)/2, float64(d-1)/2) }

// NewUniformLatitude returns the uniform distribution on [low, high], for −1 ≤ low < high ≤ 1.
func NewUniformLatitude(low, high float64) Latitude {
	density := func(r float64) float64 {
		if r < low || r > high {
			return 0
		}
		return 1 / (high - low)
	}
	return Latitude{
		Density:          harmonics.Function{At: density, Breaks: filterInteriorPoints(low, high)},
		SquareIntegrable: true,
		DrawJump:         func(rng *rand.Rand) float64 { return low + (high-low)*rng.Float64() },
	}
}

// CompileLatitude compiles source, a formula in r for an unnormalised density on [−1, 1]. It returns an error if the
// formula is invalid, is negative, is not finite in (−1, 1), has zero or infinite mass, or oscillates too quickly.
func CompileLatitude(source string) (Latitude, error) {
	f, err := compileFormula(source, "r")
	if err != nil {
		return Latitude{}, err
	}
	if r, value, isOutOfRange := findWorstRangeViolation(f, math.Inf(1), false); isOutOfRange {
		return Latitude{}, fmt.Errorf("the density must be finite and non-negative, but is %.10g at r = %.4g", value, r)
	}
	latitude, err := NewLatitudeFromDensity(f)
	if err != nil {
		return Latitude{}, err
	}
	return latitude, checkResolvable(latitude.Density)
}

const (
	// partitionDegree is the degree of the quadrature rule that partitions [−1, 1]. It yields about 3,000 intervals of
	// width at most 0.002, and narrower ones where the density is not smooth.
	partitionDegree = 1024
	// An integral is treated as divergent if the intervals narrower than singularIntervalWidth contribute more than
	// divergentMassFraction of its value. The fraction is below 1e-4 for (1−r)^{−1/2}, and above 0.2 for 1/(1−r).
	singularIntervalWidth = 1e-10
	divergentMassFraction = 0.05
)

// NewLatitudeFromDensity returns the latitude whose density is proportional to max(f, 0), or an error if that function
// has zero or infinite mass. A jump is drawn by choosing an interval of a fine partition of [−1, 1] with probability
// equal to its mass, and then a uniform point of that interval.
func NewLatitudeFromDensity(f harmonics.Function) (Latitude, error) {
	positive := harmonics.Function{At: func(r float64) float64 { return max(f.At(r), 0) }, Breaks: f.Breaks}
	nodes, widths, masses := partitionDomain(positive, partitionDegree)
	edges, cumulative := make([]float64, len(nodes)+1), make([]float64, len(nodes)+1)
	edges[0] = -1
	for i, mass := range masses {
		edges[i+1] = min(edges[i]+widths[i], 1)
		cumulative[i+1] = cumulative[i] + mass
	}
	total := cumulative[len(nodes)]
	switch {
	case total == 0:
		return Latitude{}, errors.New("the density is 0 everywhere on [−1, 1]")
	case !isIntegralConvergent(positive, nodes, widths, masses):
		return Latitude{}, errors.New("the density has no finite mass on [−1, 1], or over 5% of it within 1e-10 of a singularity " +
			"that is not a power at ±1")
	}
	density := func(r float64) float64 { return positive.At(r) / total }
	squaredDensity := func(r float64) float64 { return math.Pow(density(r), 2) }
	squared := harmonics.Function{At: squaredDensity, Breaks: f.Breaks}
	squareNodes, squareWidths, squares := partitionDomain(squared, 0)
	var squaredNorm float64
	if math.IsInf(f.At(-1)+f.At(1), 0) {
		squaredNorm = floats.Sum(squares)
	}
	return Latitude{
		Density:          harmonics.Function{At: density, Breaks: f.Breaks},
		SquareIntegrable: isIntegralConvergent(squared, squareNodes, squareWidths, squares),
		SquaredNorm:      squaredNorm,
		DrawJump: func(rng *rand.Rand) float64 {
			i := sort.SearchFloat64s(cumulative, total*(1-rng.Float64()))
			return edges[i-1] + (edges[i]-edges[i-1])*rng.Float64()
		},
	}, nil
}

// isIntegralConvergent reports whether the integral with the specified interval widths and masses is finite, by the
// criterion of divergentMassFraction.
func isIntegralConvergent(f harmonics.Function, nodes, widths, masses []float64) bool {
	const endpointDistance = 1e-3
	_, _, hasLowerPower := fitEndpointPower(f, -1)
	_, _, hasUpperPower := fitEndpointPower(f, 1)
	var total, singularMass float64
	for i, mass := range masses {
		total += mass
		isIntegratedExactly := hasLowerPower && nodes[i] < endpointDistance-1 || hasUpperPower && nodes[i] > 1-endpointDistance
		if widths[i] < singularIntervalWidth && !isIntegratedExactly {
			singularMass += mass
		}
	}
	return singularMass <= divergentMassFraction*total && !math.IsInf(total, 0)
}

// partitionDomain divides [−1, 1] into consecutive intervals, one for each node of the quadrature rule of the specified
// degree for f. It returns each interval's node, its width, and the integral of f over it.
func partitionDomain(f harmonics.Function, degree int) (nodes, widths, masses []float64) {
	rule := harmonics.NewQuadratureRule(harmonics.LebesgueDim, degree, f)
	masses = harmonics.TabulateFunction(f.At, rule.Nodes)
	for i := range masses {
		rule.Weights[i] *= 2
		masses[i] *= rule.Weights[i]
	}
	correctEndpointMasses(f, rule.Weights, masses)
	return rule.Nodes, rule.Weights, masses
}
