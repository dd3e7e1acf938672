package theory

import (
	"math"
	"strings"
	"testing"

	"github.com/eigenlab/eigenlab/experiments/mrgg/harmonics"
	"github.com/eigenlab/eigenlab/experiments/mrgg/model"
	"github.com/eigenlab/eigenlab/harness"
	"github.com/eigenlab/eigenlab/harness/harnesstest"
)

const smallConfig = `{experiment: mrgg-theory, replicates: 2,
  sweep: {n: 60, d: [3, 4], envelope: ramp, latitude: {kind: beta, a: 2, b: 1}, resolution: 2}}`

// formatAllMetricsOverride returns the config override that requests every quantity.
func formatAllMetricsOverride() string {
	var names []string
	for _, q := range listQuantities() {
		names = append(names, q.Name)
	}
	return "metrics=[" + strings.Join(names, ", ") + "]"
}

func TestConforms(t *testing.T) {
	harnesstest.Conform(t, NewExperiment(), smallConfig, formatAllMetricsOverride())
}

func TestGolden(t *testing.T) {
	harnesstest.AssertGolden(t, NewExperiment(), 1e-6, smallConfig, formatAllMetricsOverride())
}

// The addition theorem, Σ Y(x) Y(y) = d_l Z_l(⟨x, y⟩), holds for a basis if and only if it is orthonormal.
func TestBasisIsOrthonormal(t *testing.T) {
	for _, d := range []int{3, 5} {
		const maxDegree = 4
		b, err := newHarmonicBasis(d, maxDegree)
		if err != nil {
			t.Fatal(err)
		}
		points, _ := model.BetaMixture().SampleChain(harness.NewSeed("basis").Rand(), 30, d)
		values := b.evaluateHarmonics(points)
		zonal := make([]float64, maxDegree+1)
		for j := range points.RowCount {
			sums := make([]float64, maxDegree+1)
			for k, l := range b.degrees {
				sums[l] += values.GetEntry(k, 0) * values.GetEntry(k, j)
			}
			harmonics.EvaluateZonalPolynomials(zonal, d, model.ComputeCosine(points, 0, j))
			for l, sum := range sums {
				if expected := harmonics.ComputeMultiplicity(d, l) * zonal[l]; math.Abs(sum-expected) > 1e-9 {
					t.Fatalf("d = %d, degree %d: %v, expected %v", d, l, sum, expected)
				}
			}
		}
	}
}

func TestExactRelations(t *testing.T) {
	g := harnesstest.RunConfig(t, NewExperiment(), smallConfig, formatAllMetricsOverride(), "d=4",
		"envelope={formula: (1 + t)^2/4}").Groups[0]
	for i, dense := range g.Values["kernel_delta2"] {
		if lowRank := g.Values["polynomial_delta2"][i]; math.Abs(dense-lowRank) > 1e-9 {
			t.Errorf("polynomial envelope: δ₂ is %v for T_n and %v for T_{R,n}, expected equal values", dense, lowRank)
		}
	}
	g = harnesstest.RunConfig(t, NewExperiment(), smallConfig, formatAllMetricsOverride(), "d=3", "envelope=heaviside").Groups[0]
	// A/n is T_n without its diagonal, and the error of the truncated series 1/2 + 3t/4 is largest at t = 0.
	for metric, expected := range map[string]float64{
		"noise_norm": 1.0 / 60, "degree_one_gap": 7.0 / 32, "remainder_l2": 0.25, "remainder_sup": 0.5,
	} {
		if actual := g.ComputeStat(metric).Mean; math.Abs(actual-expected) > 1e-9 {
			t.Errorf("%s is %v, expected %v", metric, actual, expected)
		}
	}
}

func TestMeansMatchTheMarkovEigenvalues(t *testing.T) {
	const n = 20
	g := harnesstest.RunConfig(t, NewExperiment(), smallConfig, "metrics=[autocorrelation, u_statistic]", "replicates=4000",
		"n=20", "d=4", "resolution=1", "envelope={formula: t^2}").Groups[0]
	mu := model.Beta(2, 1).ComputeMarkovEigenvalues(4, 4)
	// Points k steps apart have E Z_l = μ_l^k, and (p − p_R)² is a polynomial of degree 4.
	squared := harmonics.Coefficients(4, 4, harmonics.Function{
		At: func(t float64) float64 { return (t*t - 0.25) * (t*t - 0.25) },
	})
	var u float64
	for k := 1.0; k < n; k++ {
		for l := 1; l <= 4; l++ {
			u += (n - k) * harmonics.ComputeMultiplicity(4, l) * squared[l] * math.Pow(mu[l], k)
		}
	}
	for metric, expected := range map[string]float64{"autocorrelation": mu[1], "u_statistic": u} {
		if actual := g.ComputeStat(metric); !(math.Abs(actual.Mean-expected) < 4.5*actual.SE) {
			t.Errorf("%s is %v ± %v, expected %v", metric, actual.Mean, actual.SE, expected)
		}
	}
}
