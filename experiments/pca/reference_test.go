package pca_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/eigenlab/eigenlab/experiments/pca"
	"github.com/eigenlab/eigenlab/experiments/pca/internal/reference"
	"github.com/eigenlab/eigenlab/harness/harnesstest"
	"github.com/eigenlab/eigenlab/harness/summary"
	"github.com/eigenlab/eigenlab/internal/kernel/kerneltest"
)

// runSweep runs the default method on the cells that the format string cells and its args describe.
func runSweep(t *testing.T, replicates int, metrics, cells string, args ...any) []*summary.Group {
	t.Helper()
	config := fmt.Sprintf("{experiment: pca, seed: 1, replicates: %d, metrics: [%s], sweep: {%s}}", replicates, metrics,
		fmt.Sprintf(cells, args...))
	return harnesstest.RunConfig(t, pca.NewExperiment(), config).Groups
}

// assertMeanAgrees fails the test if g has a failed replicate, or if the mean of metric differs from the expected mean,
// whose standard error is se, by more than 4.5 combined standard errors.
func assertMeanAgrees(t *testing.T, g *summary.Group, metric string, mean, se float64) {
	t.Helper()
	actual := g.ComputeStat(metric)
	tolerance := 4.5*math.Hypot(actual.SE, se) + 1e-12*math.Abs(mean)
	if len(g.Failures) > 0 || !(math.Abs(actual.Mean-mean) <= tolerance) {
		t.Errorf("%v: %s = %g ± %.2g, expected %g ± %.2g; failures %v", g.Cell, metric, actual.Mean, actual.SE, mean,
			se, g.Failures)
	}
}

func TestFixedSamplesMatchHundredDigitArithmetic(t *testing.T) {
	type referenceCase struct {
		X           reference.MatrixRows
		Lambda      []float64
		D           int
		Excess, HS2 float64
		ByD         []float64 `json:"excess_by_d"`
		Split       []struct{ Mu, Low, High float64 }
		Bounds      map[string]struct{ Right float64 }
	}
	var file struct {
		Fixed struct {
			Small, Graded referenceCase
			Near          referenceCase `json:"near_population"`
			Wide          referenceCase `json:"n_below_p"`
		} `json:"fixed_matrices"`
	}
	reference.LoadValues(t, &file)
	kerneltest.RunAtEachLevel(t, func(t *testing.T) {
		for _, c := range []referenceCase{file.Fixed.Small, file.Fixed.Graded, file.Fixed.Near, file.Fixed.Wide} {
			sample := pca.NewSample(pca.Matrix(c.X.BuildMatrix()))
			compare := func(d int) *pca.Comparison {
				basis, err := pca.Plain(sample, d, 1)
				if err != nil {
					t.Fatal(err)
				}
				return pca.Population{Eigenvalues: c.Lambda}.Compare(basis, 1)
			}
			for i, expected := range c.ByD {
				reference.AssertClose(t, fmt.Sprint("excess risk at d = ", i+1), compare(i+1).ExcessRisk(), expected)
			}
			if c.D == 0 {
				continue
			}
			actual := compare(c.D)
			reference.AssertClose(t, "excess risk", actual.ExcessRisk(), c.Excess)
			reference.AssertClose(t, "distance", actual.ComputeProjectorDistance(), c.HS2)
			reference.AssertClose(t, "ERM bound", actual.ComputeERMBound(sample, 1), c.Bounds["2.5"].Right)
			for _, expected := range c.Split {
				low, high := actual.SplitExcessRisk(expected.Mu)
				reference.AssertClose(t, "low part", low, expected.Low)
				reference.AssertClose(t, "high part", high, expected.High)
			}
		}
	})
}

func TestFigure1(t *testing.T) {
	var file struct {
		Figure1 struct {
			X      []float64
			Curves map[string]struct{ Mean, SE []float64 }
		}
	}
	reference.LoadValues(t, &file)
	names := map[string]string{"excess_risk": "excess", "erm_bound": "erm_2.5", "ky_fan_bound": "ky_fan_2.8",
		"bound_eq_2_16": "bound_2.16"}
	for i, g := range runSweep(t, 300, "excess_risk, erm_bound, ky_fan_bound, bound_eq_2_16",
		"n: 500, p: 40, d: 15, constant: 1.1, spectrum: {kind: spiked, gap: %s}", reference.FormatList(file.Figure1.X)) {
		for metric, name := range names {
			assertMeanAgrees(t, g, metric, file.Figure1.Curves[name].Mean[i], file.Figure1.Curves[name].SE[i])
		}
	}
}

func TestMeansInEveryRegime(t *testing.T) {
	type mean struct{ Mean, SE float64 }
	var file struct {
		Bounds struct {
			Cases []struct {
				Spectrum   reference.Spectrum
				N, D       int
				MonteCarlo struct {
					Excess mean
					Low    mean `json:"low_at_lambda_d+1"`
				} `json:"monte_carlo"`
			}
		}
		Rates []struct {
			Spectrum reference.Spectrum
			N        int
			D        []int
			Mean     []float64 `json:"excess_mean"`
			SE       []float64 `json:"excess_se"`
			HSMean   []float64 `json:"hs2_mean"`
			HSSE     []float64 `json:"hs2_se"`
		}
		Limits struct {
			Cases []struct {
				Spectrum   reference.Spectrum
				D          int
				LimitMean  float64 `json:"limit_mean"`
				MonteCarlo []struct {
					N    float64
					Mean float64 `json:"n_excess_mean"`
					SE   float64 `json:"n_excess_se"`
				} `json:"monte_carlo"`
			}
		} `json:"prop2_13"`
	}
	reference.LoadValues(t, &file)
	for _, c := range file.Bounds.Cases {
		g := runSweep(t, 500, "excess_risk, excess_low", "n: %d, d: %d, %s", c.N, c.D, c.Spectrum.FormatSweepEntries())[0]
		assertMeanAgrees(t, g, "excess_risk", c.MonteCarlo.Excess.Mean, c.MonteCarlo.Excess.SE)
		assertMeanAgrees(t, g, "excess_low", c.MonteCarlo.Low.Mean, c.MonteCarlo.Low.SE)
	}
	for _, c := range file.Rates {
		for i, g := range runSweep(t, 8000/c.Spectrum.P, "excess_risk, projector_hs_squared", "n: %d, d: %s, %s", c.N,
			reference.FormatList(c.D), c.Spectrum.FormatSweepEntries()) {
			assertMeanAgrees(t, g, "excess_risk", c.Mean[i], c.SE[i])
			if c.HSMean != nil {
				assertMeanAgrees(t, g, "projector_hs_squared", c.HSMean[i], c.HSSE[i])
			}
		}
	}
	for _, c := range file.Limits.Cases {
		for _, expected := range c.MonteCarlo {
			g := runSweep(t, 300, "excess_risk, first_order, limit_mean", "n: %g, d: %d, %s", expected.N, c.D,
				c.Spectrum.FormatSweepEntries())[0]
			assertMeanAgrees(t, g, "excess_risk", expected.Mean/expected.N, expected.SE/expected.N)
			assertMeanAgrees(t, g, "first_order", c.LimitMean/expected.N, 0)
			assertMeanAgrees(t, g, "limit_mean", c.LimitMean/expected.N, 0)
		}
	}
}

func TestTruncationCorrection(t *testing.T) {
	var file struct {
		Cases []struct {
			Alpha, Truncated, Corrected float64
			D, P                        int
		} `json:"polynomial_truncation_of_limit_mean"`
	}
	reference.LoadValues(t, &file)
	for _, c := range file.Cases {
		g := runSweep(t, 1, "excess_risk, excess_risk_uncut, limit_mean",
			"n: 1000, d: %d, p: %d, spectrum: {kind: polynomial, alpha: %g}", c.D, c.P, c.Alpha)[0]
		limit := 1000 * g.ComputeStat("limit_mean").Mean
		reference.AssertClose(t, "truncated", limit, c.Truncated)
		reference.AssertClose(t, "corrected", limit+1000*(g.ComputeStat("excess_risk_uncut").Mean-g.ComputeStat("excess_risk").Mean),
			c.Corrected)
	}
}
