package model_test

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/eigenlab/eigenlab/experiments/mrgg/harmonics"
	"github.com/eigenlab/eigenlab/experiments/mrgg/model"
	"github.com/eigenlab/eigenlab/harness"
	"github.com/eigenlab/eigenlab/harness/summary"
	"github.com/eigenlab/eigenlab/internal/graph"
	"github.com/eigenlab/eigenlab/internal/sharedtest"
)

func ExampleModel_Sample() {
	m := &model.Model{N: 200, Dim: 3, Sparsity: 1, Envelope: model.Threshold(0), Latitude: model.BetaMixture()}
	g, latent := m.Sample(harness.NewSeed("example"), 1)
	fmt.Println(g.GetSize(), g.HasEdge(0, 1) == (latent.Jumps[0] >= 0))
	// Output: 200 true
}

// mustSucceed returns value, and panics if err is not nil.
func mustSucceed[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

type referenceValues struct {
	P, Mu []float64
	Norm  float64 `json:"norm_squared"`
}

// loadReferenceValues returns the reference values of the named function in a section of the reference file, by
// dimension.
func loadReferenceValues(t *testing.T, section, name string) map[int]referenceValues {
	var file map[string]json.RawMessage
	sharedtest.ReadJSON(t, "reference/mrgg.json", &file)
	for _, key := range []string{section, name} {
		inner := file[key]
		file = nil
		if err := json.Unmarshal(inner, &file); err != nil {
			t.Fatal(err)
		}
	}
	values := map[int]referenceValues{}
	for _, d := range []int{3, 4, 5, 8} {
		var v referenceValues
		if err := json.Unmarshal(file[strconv.Itoa(d)], &v); err != nil {
			t.Fatal(err)
		}
		values[d] = v
	}
	return values
}

func TestCoefficientsMatchTheReference(t *testing.T) {
	formula := func(source string) model.Envelope { return mustSucceed(model.CompileEnvelope(source)) }
	for name, equivalents := range map[string][]model.Envelope{
		"step_0":   {model.Threshold(0), formula("t >= 0")},
		"step_0.3": {model.Threshold(0.3), formula("t < 0.3 ? 0 : 1")},
		"linear":   {model.Linear(), formula("(1+t)/2")},
		"ramp":     {model.NewRampEnvelope(1), formula("max(t, 0)"), formula("(t + abs(t))/2")},
		"sine":     {model.Sine(), formula("0.5 + 0.5*sin(pi*t/2)")},
	} {
		for d, expected := range loadReferenceValues(t, "envelope_coefficients", name) {
			for _, envelope := range equivalents {
				target := harmonics.NewTarget(d, 12, 12, envelope)
				norm := target.TailSquaredNorm + harmonics.ComputeSquaredNorm(d, target.Coefficients)
				if !floats.EqualApprox(target.Coefficients, expected.P, 1e-12) || math.Abs(norm-expected.Norm) > 1e-12 {
					t.Errorf("%s, d = %d: %v with squared norm %v, expected %v", name, d, target.Coefficients, norm, expected)
				}
			}
		}
	}
}

func TestMarkovEigenvaluesMatchTheReference(t *testing.T) {
	formula := func(source string) model.Latitude { return mustSucceed(model.CompileLatitude(source)) }
	for name, equivalents := range map[string][]model.Latitude{
		"eq10":            {model.BetaMixture(), formula("abs(r)*(1 - abs(r))")},
		"uniform":         {model.NewUniformLatitude(-1, 1), model.NewIndependentLatitude(3), formula("7")},
		"asymmetric":      {model.Beta(5, 1), formula("(1 + r)^4")},
		"authors_mixture": {formula("(1 - abs(r))*r^4")},
	} {
		for d, expected := range loadReferenceValues(t, "markov_eigenvalues", name) {
			for _, latitude := range equivalents {
				if actual := latitude.ComputeMarkovEigenvalues(d, 12); !floats.EqualApprox(actual, expected.Mu, 1e-12) {
					t.Errorf("%s, d = %d: %v, expected %v", name, d, actual, expected.Mu)
				}
			}
		}
	}
}

// Points that are two steps apart have E Z_l = μ_l², which tests the directions of the steps as well as the jumps.
func TestChainMomentsMatchMarkovEigenvalues(t *testing.T) {
	const n, maxDegree = 20000, 4
	for name, latitude := range map[string]model.Latitude{
		"mixture": model.BetaMixture(), "beta": model.Beta(5, 1), "arcsine": model.Beta(0.5, 0.5),
		"independent": model.NewIndependentLatitude(6),
		"uniform":     model.NewUniformLatitude(0.5, 0.9), "formula": mustSucceed(model.CompileLatitude("r > 0.2 ? exp(-20*(1 - r)) : 0.01")),
	} {
		for _, d := range []int{3, 6} {
			points, jumps := latitude.SampleChain(harness.NewSeed(name).Rand(), n, d)
			if !floats.EqualApprox(model.ComputeJumps(points), jumps, 1e-12) {
				t.Fatalf("%s, d = %d: the inner products of consecutive points differ from the jumps", name, d)
			}
			mu := latitude.ComputeMarkovEigenvalues(d, maxDegree)
			zonal := make([]float64, maxDegree+1)
			for lag := 1; lag <= 2; lag++ {
				samples := make([][]float64, maxDegree+1)
				for i := lag; i < n; i += lag {
					harmonics.EvaluateZonalPolynomials(zonal, d, model.ComputeCosine(points, i, i-lag))
					for l, z := range zonal {
						samples[l] = append(samples[l], z)
					}
				}
				for l := 1; l <= maxDegree; l++ {
					actual := summary.ComputeStat(samples[l])
					expected := math.Pow(mu[l], float64(lag))
					if math.Abs(actual.Mean-expected) > 4.5*actual.SE {
						t.Errorf("%s, d = %d, lag %d: E Z_%d = %v ± %v, expected %v", name, d, lag, l, actual.Mean, actual.SE, expected)
					}
				}
			}
		}
	}
}

func TestZeroOneEnvelopesAreSampledExactly(t *testing.T) {
	for _, envelope := range []model.Envelope{
		model.Threshold(0), model.Threshold(0.99), model.Threshold(-1), model.NewConstantEnvelope(0),
		mustSucceed(model.CompileEnvelope("t > 0.3001 and t < 0.3002 or t < -0.5")),
	} {
		for _, size := range [][2]int{{5, 3}, {64, 4}, {333, 3}, {200, 37}} {
			m := &model.Model{N: size[0], Dim: size[1], Sparsity: 1, Envelope: envelope, Latitude: model.Beta(3, 1)}
			g, latent := m.Sample(harness.NewSeed("exact"), 2)
			for i := range m.N {
				for j := range m.N {
					expected := i != j && envelope.At(model.ComputeCosine(latent.Points, i, j)) == 1
					if g.HasEdge(i, j) != expected {
						t.Fatalf("breaks %v, size %v: HasEdge(%d, %d) is wrong, expected %v", envelope.Breaks, size, i, j, expected)
					}
				}
			}
		}
	}
}

// The residuals A − P must have mean 0 in each bin of inner products, and must be uncorrelated with the residuals of
// the adjacent entries in the previous row and the previous column.
func TestEdgesAreIndependentWithExpectedProbabilities(t *testing.T) {
	for _, c := range []struct {
		envelope model.Envelope
		sparsity float64
	}{
		{model.Sine(), 1}, {model.NewBumpEnvelope(), 0.1}, {model.Threshold(0.2), 0.02}, {model.NewBumpEnvelope(), 0.01},
		{mustSucceed(model.CompileEnvelope("t > 0.9 ? 0.5 : 1e-5")), 1},
		{mustSucceed(model.CompileEnvelope("0.5 + 0.5*sin(1200*t)")), 1},
	} {
		m := &model.Model{N: 1100, Dim: 3, Sparsity: c.sparsity, Envelope: c.envelope, Latitude: model.BetaMixture()}
		g, latent := m.Sample(harness.NewSeed("law"), 1)
		if resampled, _ := m.Sample(harness.NewSeed("law"), 3); !slices.Equal(graph.ListDegrees(g), graph.ListDegrees(resampled)) {
			t.Errorf("ζ = %v: the graph depends on the thread count", c.sparsity)
		}
		sums, variances := map[string]float64{}, map[string]float64{}
		var byBin, byBinVariance [9]float64
		var pairSums, pairVariances [2]float64
		above, aboveVariance := make([]float64, m.N), make([]float64, m.N)
		for i := range m.N {
			for j := i + 1; j < m.N; j++ {
				cosine := model.ComputeCosine(latent.Points, i, j)
				p := c.sparsity * c.envelope.At(cosine)
				residual, variance := -p, p*(1-p)
				if g.HasEdge(i, j) {
					residual++
				}
				byBin[int(4*(cosine+1))] += residual
				byBinVariance[int(4*(cosine+1))] += variance
				for k, other := range []int{j, j - 1} { // the entries (i−1, j) and (i, j−1)
					pairSums[k] += residual * above[other]
					pairVariances[k] += variance * aboveVariance[other]
				}
				above[j], aboveVariance[j] = residual, variance
			}
		}
		for bin := range byBin {
			sums[fmt.Sprint("bin ", bin)], variances[fmt.Sprint("bin ", bin)] = byBin[bin], byBinVariance[bin]
		}
		sums["rows"], variances["rows"] = pairSums[0], pairVariances[0]
		sums["columns"], variances["columns"] = pairSums[1], pairVariances[1]
		for name, sum := range sums {
			if math.Abs(sum) > 4.5*math.Sqrt(variances[name])+2 { // 2 allows for small Poisson counts
				t.Errorf("ζ = %v, %s: the residuals sum to %v, with variance %v", c.sparsity, name, sum, variances[name])
			}
		}
	}
}

func TestInvalidFormulasAreRejected(t *testing.T) {
	for _, nonSmooth := range []string{
		"sqrt(abs(sin(9*t)))", "floor(400*t^2)/400", "1/(1 + exp(-1e6*(t - 0.2)))", "sqrt(1 - t^2)",
	} {
		mustSucceed(model.CompileEnvelope(nonSmooth))
	}
	for source, expected := range map[string]string{
		"t": "-1 at t = -1", "1.01*(1 - t^2)": "1.01 at t = 0", "sqrt(t)": "NaN", "r": "unknown name",
		"sin(2000*t)^2":                       "too quickly",
		"t > 0.30001 and t < 0.30002 ? 2 : 0": "2 at t = 0.3",
	} {
		if _, err := model.CompileEnvelope(source); err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("envelope %s: actual error %v, expected it to contain %q", source, err, expected)
		}
	}
	for source, expected := range map[string]string{
		"r": "-1 at r = -1", "0": "0 everywhere", "1/(1 - r)": "no finite mass", "1/abs(r)": "+Inf", "1e-20*r": "at r = -1",
		"1/abs(r - 0.3)": "no finite mass", "1/(r - 0.3)^2": "peak at 0.3",
	} {
		if _, err := model.CompileLatitude(source); err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("latitude %s: actual error %v, expected it to contain %q", source, err, expected)
		}
	}
	for source, expected := range map[string]bool{"1/sqrt(1 - r^2)": false, "(1 - r)^-0.2": true} {
		if actual := mustSucceed(model.CompileLatitude(source)).SquareIntegrable; actual != expected {
			t.Errorf("latitude %s: SquareIntegrable is %v, expected %v", source, actual, expected)
		}
	}
}

func BenchmarkSample(b *testing.B) {
	for name, m := range map[string]*model.Model{
		"heaviside-250":  {N: 250, Dim: 3, Sparsity: 1, Envelope: model.Threshold(0)},
		"heaviside-6000": {N: 6000, Dim: 3, Sparsity: 1, Envelope: model.Threshold(0)},
		"formula-6000":   {N: 6000, Dim: 3, Sparsity: 1, Envelope: mustSucceed(model.CompileEnvelope("0.5 + 0.5*sin(pi*t/2)"))},
		"sine-6000-d10":  {N: 6000, Dim: 10, Sparsity: 1, Envelope: model.Sine()},
		"sparse-100000":  {N: 100000, Dim: 3, Sparsity: 1.3e-3, Envelope: model.Threshold(0)},
		"sparse-1000000": {N: 1000000, Dim: 3, Sparsity: 1.9e-4, Envelope: model.Threshold(0)},
	} {
		m.Latitude = model.BetaMixture()
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				m.Sample(harness.Seed{1, 2}, 1)
			}
		})
	}
}
