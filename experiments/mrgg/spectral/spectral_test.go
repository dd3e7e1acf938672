package spectral

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/combin"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/eigenlab/eigenlab/experiments/mrgg/estimate"
	"github.com/eigenlab/eigenlab/experiments/mrgg/harmonics"
	"github.com/eigenlab/eigenlab/experiments/mrgg/model"
	"github.com/eigenlab/eigenlab/harness"
	"github.com/eigenlab/eigenlab/internal/linalg"
	"github.com/eigenlab/eigenlab/internal/sharedtest"
)

// listClusters returns, for each degree, the indices of the eigenvalues that fit assigns to it.
func listClusters(fit Fit) [][]int {
	members := make([][]int, len(fit.Coefficients))
	for i, l := range fit.Degrees {
		members[l] = append(members[l], i)
	}
	return members
}

func TestSCCHEiMatchesTheReference(t *testing.T) {
	type outcome struct {
		Clusters [][]int
		P        []float64 `json:"p_hat"`
		Variance float64   `json:"I_R"`
	}
	var reference struct {
		SCCHEi struct {
			Cases []struct {
				Name        string
				D           int
				Eigenvalues []float64
				Fits        []struct {
					outcome
					R       int
					Authors *outcome `json:"authors_code"`
				}
				Slope struct {
					R      int `json:"R_hat"`
					Kappa0 float64
				} `json:"slope_heuristic"`
			}
		}
	}
	sharedtest.ReadJSON(t, "reference/mrgg.json", &reference)
	if len(reference.SCCHEi.Cases) == 0 {
		t.Fatal("the reference has no cases")
	}
	for _, c := range reference.SCCHEi.Cases {
		check := func(resolution int, variant AlgorithmVariant, expected outcome) {
			fit := RunSCCHEi(c.Eigenvalues, c.D, resolution, variant)
			variance := fit.ComputeIntraClassVariance(c.Eigenvalues)
			clustersMatch := slices.EqualFunc(listClusters(fit), expected.Clusters, slices.Equal)
			coefficientsMatch := floats.EqualApprox(fit.Coefficients, expected.P, 1e-12)
			if !clustersMatch || !coefficientsMatch || math.Abs(variance-expected.Variance) > 1e-12 {
				t.Errorf("%s, R = %d, variant %d: %v and I_R = %v, expected %v",
					c.Name, resolution, variant, listClusters(fit), variance, expected)
			}
		}
		for _, expected := range c.Fits {
			check(expected.R, PaperVariant, expected.outcome)
			if authors := expected.Authors; authors != nil {
				if authors.Clusters == nil {
					authors.Clusters, authors.P = expected.Clusters, expected.P
				}
				check(expected.R, AuthorsCodeVariant, *authors)
			}
		}
		actual := selectBySlopeHeuristic(c.Eigenvalues, c.D, newKappaGrid(1e-5, 0.1), PaperVariant)
		if actual.Fit.GetResolution() != c.Slope.R || math.Abs(actual.Kappa0/c.Slope.Kappa0-1) > 1e-9 {
			t.Errorf("%s: R̂ = %d and κ₀ = %v, expected %v", c.Name, actual.Fit.GetResolution(), actual.Kappa0, c.Slope)
		}
	}
}

// newFullSpectrum returns the spectrum of signed, which must be in decreasing order.
func newFullSpectrum(signed []float64) *estimate.Spectrum {
	return &estimate.Spectrum{Signed: signed, ByMagnitude: estimate.SortByMagnitude(signed)}
}

func TestWindowsMatchTheReference(t *testing.T) {
	var reference struct {
		HEiC struct {
			Cases []struct {
				Name        string
				D, Start    int
				Eigenvalues []float64
				Gap         float64
				Printed     int `json:"start_as_printed"`
				Released    int `json:"start_authors_code"`
			}
		}
	}
	sharedtest.ReadJSON(t, "reference/mrgg.json", &reference)
	if len(reference.HEiC.Cases) == 0 {
		t.Fatal("the reference has no cases")
	}
	for _, c := range reference.HEiC.Cases {
		start, gap := FindRepairedWindow(newFullSpectrum(c.Eigenvalues), c.D)
		printed, _ := FindPrintedWindow(newFullSpectrum(c.Eigenvalues), c.D)
		released, _ := FindAuthorsCodeWindow(newFullSpectrum(c.Eigenvalues), c.D)
		if start != c.Start || math.Abs(gap-c.Gap) > 1e-12 || printed != c.Printed || released != c.Released {
			t.Errorf("%s: windows %d (gap %v), %d and %d, expected %+v", c.Name, start, gap, printed, released, c)
		}
	}
}

func TestRepairedWindowIgnoresGapOfOmittedEigenvalues(t *testing.T) {
	spectrum := newFullSpectrum([]float64{0.5, 0.041, 0.04, 0.039, -0.038, -0.039, -0.04, -0.1, -0.11, -0.12})
	spectrum.OmittedBound = 0.038
	if start, gap := FindRepairedWindow(spectrum, 3); start != 7 || math.Abs(gap-0.06) > 1e-12 {
		t.Errorf("the window starts at %d with gap %v, expected 7 and 0.06", start, gap)
	}
}

func newRandomSpectrum(rng *rand.Rand, n int) *estimate.Spectrum {
	values := make([]float64, n)
	for i := range values {
		values[i] = rng.NormFloat64() / float64(2+i)
	}
	slices.Sort(values)
	slices.Reverse(values)
	return newFullSpectrum(values)
}

func TestLinkageMergesTheClosestPairFirst(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	var tree linkageTree
	for n := 1; n < 80; n++ {
		spectrum := newRandomSpectrum(rng, n)
		tree.buildLinkage(spectrum.ByMagnitude)
		compareHeights := func(a, b linkageNode) int { return cmp.Compare(a.height, b.height) }
		actual := slices.SortedFunc(slices.Values(tree.nodes[n:]), compareHeights)
		cuts := make([]int, n+1)
		for i := range cuts {
			cuts[i] = i
		}
		for _, merge := range actual {
			widths := make([]float64, len(cuts)-2)
			for k := range widths {
				widths[k] = spectrum.Signed[cuts[k]] - spectrum.Signed[cuts[k+2]-1]
			}
			k := floats.MinIdx(widths)
			if int(merge.from) != cuts[k] || int(merge.to) != cuts[k+2] {
				t.Fatalf("n = %d: merged [%d, %d), expected [%d, %d)", n, merge.from, merge.to, cuts[k], cuts[k+2])
			}
			cuts = slices.Delete(cuts, k+1, k+2)
		}
		if len(cuts) != 2 {
			t.Fatalf("n = %d: the tree has no root", n)
		}
	}
}

func TestSCCHEiRecoversAnExactSpectrumWithTies(t *testing.T) {
	for _, expected := range [][]float64{{0.5, 0.25, -0.1, 0.05}, {0.5, -0.05, 0.2, 0.1}, {0, 0, 0, 0}} {
		var values []float64
		for l, p := range expected {
			values = append(values, slices.Repeat([]float64{p}, int(harmonics.ComputeMultiplicity(4, l)))...)
		}
		slices.Sort(values)
		slices.Reverse(values)
		actual := RunSCCHEi(estimate.SortByMagnitude(values), 4, 3, PaperVariant).Coefficients
		if !floats.EqualApprox(actual, expected, 1e-15) {
			t.Errorf("actual %v, expected %v", actual, expected)
		}
	}
}

func TestPrunedSelectionMatchesFullSearch(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	kappas := newKappaGrid(1e-5, 0.1)
	finalCount := 0
	for range 20 {
		values := newRandomSpectrum(rng, 300).ByMagnitude
		fits := fitAllResolutions(values, 3)
		path := selectBySlopeHeuristic(values, 3, kappas, PaperVariant).Path
		for i := 0; i < len(kappas); i += 37 {
			criteria := make([]float64, len(fits))
			for r, fit := range fits {
				criteria[r] = fit.ComputeIntraClassVariance(values) + kappas[i]*float64(harmonics.CountHarmonicsUpTo(3, r))/300
			}
			expected := floats.MinIdx(criteria)
			partialFit, isFinal := selectByPenalty(values[:40], 3, kappas[i])
			if path[i] != float64(harmonics.CountHarmonicsUpTo(3, expected)) || isFinal && partialFit.GetResolution() != expected {
				t.Fatalf("κ = %v: R̃ = %v on the path and R = %d from 40 values, expected R = %d",
					kappas[i], path[i], partialFit.GetResolution(), expected)
			}
			if isFinal {
				finalCount++
			}
		}
	}
	if finalCount == 0 {
		t.Error("the selection from 40 eigenvalues was never final")
	}
}

func TestFitExhaustivelyMatchesEnumeration(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 6))
	for _, n := range []int{16, 17, 40, 41} {
		signed := newRandomSpectrum(rng, n).Signed
		sizes := []int{1, 3, 5, 7, n - 16}
		expected := 0.0
		for _, order := range combin.Permutations(5, 5) {
			rest := signed
			explained := 0.0
			for _, block := range order {
				if block < 4 {
					explained += math.Pow(floats.Sum(rest[:sizes[block]]), 2) / float64(sizes[block])
				}
				rest = rest[sizes[block]:]
			}
			expected = max(expected, explained)
		}
		actual := harmonics.ComputeSquaredNorm(3, fitExhaustively(signed, 3, 3).Coefficients)
		if math.Abs(actual-expected) > 1e-12 {
			t.Errorf("n = %d: the explained sum of squares is %v, expected %v", n, actual, expected)
		}
	}
}

func TestKernelDensityMatchesTheDirectSum(t *testing.T) {
	for _, jumps := range [][]float64{{0.3, 0.3, 0.3}, {1, 1, -1}, {-0.2, 0.71, 1.1, 9, -1e300}} {
		for _, h := range []float64{0.01, 0.16, 0.6} {
			density := estimateKernelDensity(jumps, NewGaussianKernel(), h)
			for _, r := range harmonics.NewUniformGrid(57) {
				var sum, mass float64
				for _, jump := range jumps {
					normal := distuv.Normal{Mu: jump, Sigma: h}
					sum += normal.Prob(r)
					mass = mass + normal.CDF(1) - normal.CDF(-1)
				}
				if math.Abs(density(r)-sum/mass) > 1e-5/h {
					t.Fatalf("%v, h = %v: %v at %v, expected %v", jumps, h, density(r), r, sum/mass)
				}
			}
		}
	}
	if estimateKernelDensity([]float64{5}, NewGaussianKernel(), 0.1) != nil {
		t.Error("the density is not nil for a single jump far outside [−1, 1]")
	}
}

func TestTrimJumps(t *testing.T) {
	jumps := []float64{1, -8, 2, -4, 0}
	if actual := trimJumps(jumps, 0.2, PaperVariant); !slices.Equal(actual, []float64{0.25, 0.5, -1, 0}) {
		t.Errorf("PaperVariant: unexpected jumps %v", actual)
	}
	if actual := trimJumps(jumps, 0.2, AuthorsCodeVariant); !slices.Equal(actual, []float64{-2, 0.5, -1, 0}) {
		t.Errorf("AuthorsCodeVariant: unexpected jumps %v", actual)
	}
}

func TestUSVTMatchesADenseDecomposition(t *testing.T) {
	const n = 150
	m := &model.Model{N: n, Dim: 3, Sparsity: 1, Envelope: model.Threshold(0), Latitude: model.BetaMixture()}
	g, _ := m.Sample(harness.NewSeed("usvt"), 1)
	o := &estimate.Observation{Graph: g, Dim: 3, Sparsity: 1}
	a := linalg.NewMatrix(n, n)
	linalg.FillMatrix(a, g, 1)
	var (
		eigen   mat.EigenSym
		vectors mat.Dense
	)
	eigen.Factorize(mat.NewSymDense(n, a.Data), true)
	eigen.VectorsTo(&vectors)
	expected := mat.NewSymDense(n, nil)
	for k, value := range eigen.Values(nil) {
		if math.Abs(value) > 1.5*math.Sqrt(n*o.ComputeEdgeDensity()*(1-o.ComputeEdgeDensity())) {
			expected.SymRankOne(expected, value, vectors.ColView(k))
		}
	}
	result, err := EstimateUSVT(&harness.Env{}, o, 1.5)
	if err != nil {
		t.Fatal(err)
	}
	row := make([]float64, n-7)
	result.Probabilities(row, 3, 7)
	for k, actual := range row {
		if p := min(max(expected.At(3, 7+k), 0), 1); math.Abs(actual-p) > 1e-9 {
			t.Fatalf("entry (3, %d) is %v, expected %v", 7+k, actual, p)
		}
	}
}

func TestSelectMagnitudeByRankMatchesSorting(t *testing.T) {
	spectrum := newRandomSpectrum(rand.New(rand.NewPCG(7, 8)), 500)
	for i, value := range spectrum.ByMagnitude {
		if actual := selectMagnitudeByRank(spectrum.Signed, 499-i); actual != math.Abs(value) {
			t.Fatalf("rank %d is %v, expected %v", 499-i, actual, math.Abs(value))
		}
	}
}
