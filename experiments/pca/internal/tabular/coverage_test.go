package tabular_test

import (
	"cmp"
	"flag"
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/eigenlab/eigenlab/experiments/pca"
	"github.com/eigenlab/eigenlab/experiments/pca/internal/tabular"
	"github.com/eigenlab/eigenlab/harness"
	"github.com/eigenlab/eigenlab/internal/linalg"
	"github.com/eigenlab/eigenlab/internal/variate"
)

var tableCount = flag.Int("tables", 100, "number of simulated tables for each measurement of coverage")

// coverageScenario describes a population with the eigenvalues lambda and random eigenvectors, a sample size n and a
// rank d.
type coverageScenario struct {
	name        string
	lambda      []float64
	n, d        int
	elliptical  bool // multiply each row by a random scale, which makes its coordinates heavy-tailed and dependent
	standardise bool
}

// measureCoverage simulates tables. It returns the fraction of tables that get an interval, the fraction of those
// intervals that contain the excess risk, and the ratio of the mean estimate to the mean excess risk.
func (s coverageScenario) measureCoverage(t *testing.T) (resolved, covered, ratio float64) {
	p := len(s.lambda)
	stream := variate.NewStream(harness.NewSeed(s.name))
	mixing := linalg.NewMatrix(p, p)
	stream.FillNormal(mixing.Data, 1)
	linalg.OrthonormaliseRows(mixing)
	for j, lambda := range s.lambda {
		linalg.ScaleVector(math.Sqrt(lambda), mixing.GetRow(j))
	}
	truth := mixing.CloneTransposed()
	for j := range p {
		if s.standardise {
			linalg.ScaleVector(1/linalg.ComputeNorm(truth.GetRow(j)), truth.GetRow(j))
		}
	}
	lambda, axes, err := linalg.ComputeLeftSingular(truth)
	if err != nil {
		t.Fatal(err)
	}
	z := linalg.NewMatrix(s.n, p)
	x := linalg.NewMatrix(s.n, p)
	basis := linalg.NewMatrix(s.d, p)
	var estimates, risks float64
	for range *tableCount {
		for i := range s.n {
			scale := 1.0
			if s.elliptical {
				scale = math.Sqrt(6 / stream.DrawChiSquared(8))
			}
			stream.FillNormal(z.GetRow(i), scale)
		}
		linalg.Gemm(linalg.NoTranspose, linalg.NoTranspose, 1, z, mixing, 0, x, 1)
		components, err := tabular.ComputeComponents(x, tabular.Options{Standardise: s.standardise})
		if err != nil {
			t.Fatal(err)
		}
		estimate := components.EstimateRisks(s.d, 0)[s.d-1]
		if !estimate.Resolved {
			continue
		}
		linalg.Gemm(linalg.NoTranspose, linalg.Transpose, 1, components.Directions.SliceRows(0, s.d), axes, 0, basis, 1)
		risk := pca.Population{Eigenvalues: lambda}.Compare(pca.Basis(basis), 1).ExcessRisk()
		resolved++
		estimates += estimate.ExcessRisk
		risks += risk
		if estimate.Interval[0] <= risk && risk <= estimate.Interval[1] {
			covered++
		}
	}
	t.Logf("%s: %.1f%% of %d tables get an interval, and %.1f%% of those contain the risk; estimate/truth %.2f",
		s.name, 100*resolved/float64(*tableCount), *tableCount, 100*covered/resolved, estimates/risks)
	return resolved / float64(*tableCount), covered / resolved, estimates / risks
}

func TestIntervalsCoverTheExcessRisk(t *testing.T) {
	for _, s := range []coverageScenario{
		{name: "exponential", lambda: pca.NewExponentialSpectrum(40, 1), n: 2000, d: 5},
		{name: "polynomial", lambda: pca.NewPolynomialSpectrum(40, 2), n: 2000, d: 5},
		{name: "spiked", lambda: pca.Spiked(40, 5, 2, 1), n: 2000, d: 5},
		{name: "heavy tails", lambda: pca.NewPolynomialSpectrum(20, 2), n: 2000, d: 3, elliptical: true},
		{name: "standardised", lambda: pca.NewExponentialSpectrum(8, 1), n: 1000, d: 2, standardise: true},
		{name: "tall", lambda: pca.NewPolynomialSpectrum(4, 2), n: 5000, d: 1},
		{name: "wide", lambda: pca.Spiked(200, 2, 200, 2), n: 80, d: 2},
	} {
		resolved, covered, ratio := s.measureCoverage(t)
		tolerance := 3.5 * math.Sqrt(tabular.ConfidenceLevel*(1-tabular.ConfidenceLevel)/float64(*tableCount))
		const minResolved = 0.8
		const minCoverage = 0.88
		const maxRelativeBias = 0.3
		hasCoverage := covered >= minCoverage-tolerance
		hasSmallBias := math.Abs(ratio-1) < maxRelativeBias
		if resolved < minResolved || !hasCoverage || !hasSmallBias {
			t.Errorf("%s: resolved fraction %g, coverage %g or estimate/truth %g is out of range", s.name, resolved,
				covered, ratio)
		}
	}
}

func TestCoverageNearResolutionLimit(t *testing.T) {
	for _, s := range []coverageScenario{
		{name: "narrow gap", lambda: []float64{1.12, 1}, n: 2000, d: 1},
		{name: "short and heavy-tailed", lambda: pca.NewExponentialSpectrum(6, 2), n: 60, d: 2, elliptical: true},
	} {
		if _, covered, _ := s.measureCoverage(t); !(covered > 0.65) {
			t.Errorf("%s: coverage %g, expected above 0.65", s.name, covered)
		}
	}
}

func TestSmallGapsGetNoInterval(t *testing.T) {
	for _, s := range []coverageScenario{
		{name: "tie", lambda: []float64{4, 2, 2, 1}, n: 2000, d: 2},
		{name: "small spikes", lambda: pca.Spiked(40, 5, 0.2, 1), n: 2000, d: 5},
		{name: "isotropic", lambda: pca.NewIsotropicSpectrum(10), n: 500, d: 1},
	} {
		if resolved, _, _ := s.measureCoverage(t); resolved > 0.1 {
			t.Errorf("%s: resolved fraction %g, expected at most 0.1", s.name, resolved)
		}
	}
}

func TestIntervalIsWithheldOnlyForDependentRows(t *testing.T) {
	const rowCount, columnCount, tableCount = 2000, 8, 40
	for rho, expectedCount := range map[float64]int{0: tableCount, 0.5: 0, 0.9: 0} {
		intervalCount := 0
		for seed := range uint64(tableCount) {
			random := rand.New(rand.NewPCG(seed, 3))
			x := linalg.NewMatrix(rowCount, columnCount)
			for j := range columnCount {
				z := random.NormFloat64()
				for i := range rowCount {
					z = rho*z + math.Sqrt(1-rho*rho)*random.NormFloat64()
					x.SetEntry(i, j, z*math.Exp(-float64(j)/2))
				}
			}
			c, err := tabular.ComputeComponents(x, tabular.Options{})
			if err != nil {
				t.Fatal(err)
			}
			if c.EstimateRisks(2, 0)[1].Interval != nil {
				intervalCount++
			}
		}
		if intervalCount != expectedCount {
			t.Errorf("with ρ = %v, %d of %d tables have an interval, expected %d", rho, intervalCount, tableCount, expectedCount)
		}
	}
}

func TestWideTableWithVeryDifferentUnits(t *testing.T) {
	const rowCount, columnCount = 60, 100
	random := rand.New(rand.NewPCG(1, 1))
	x := linalg.NewMatrix(rowCount, columnCount)
	for i := range x.Data {
		x.Data[i] = random.NormFloat64() * cmp.Or(map[int]float64{0: 1e8, 1: 10, 2: 5}[i%columnCount], 1)
	}
	c, err := tabular.ComputeComponents(x, tabular.Options{})
	var svd mat.SVD
	if err != nil || !svd.Factorize(mat.NewDense(rowCount, columnCount, c.Data.Data), mat.SVDNone) {
		t.Fatal(err)
	}
	for j, value := range svd.Values(nil)[:rowCount-1] {
		if expected := value * value / rowCount; math.Abs(c.Eigenvalues[j]/expected-1) > 1e-5 {
			t.Errorf("eigenvalue %d is %v, expected %v", j+1, c.Eigenvalues[j], expected)
		}
	}
}
