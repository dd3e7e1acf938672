package pca_test

import (
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/eigenlab/eigenlab/experiments/pca"
	"github.com/eigenlab/eigenlab/harness"
	"github.com/eigenlab/eigenlab/harness/harnesstest"
)

// estimateBySVD returns the d leading right singular vectors of x, as a strided view.
func estimateBySVD(_ *harness.Env, _ harness.Params, x *mat.Dense, d int) (*mat.Dense, error) {
	var svd mat.SVD
	if !svd.Factorize(x, mat.SVDThinV) {
		return nil, errors.New("the SVD did not converge")
	}
	var v mat.Dense
	svd.VTo(&v)
	p, _ := v.Dims()
	return v.Slice(0, p, 0, d).(*mat.Dense), nil
}

// selectAxes returns d consecutive coordinate axes, starting at the zero-based index in the parameter "offset".
func selectAxes(_ *harness.Env, params harness.Params, x *mat.Dense, d int) (*mat.Dense, error) {
	_, p := x.Dims()
	axes := mat.NewDense(p, d, nil)
	for j := range d {
		axes.Set(params.Int("offset")+j, j, 1)
	}
	return axes, nil
}

func newCustomExperiment() harness.Experiment {
	offset := harness.Param{Name: "offset", Doc: "The index of the first axis.", Type: harness.Integer, Default: "0"}
	return pca.NewExperiment(
		pca.NewMethodKind(harness.Variant{Name: "svd", Doc: "The SVD of X."}, 1, estimateBySVD),
		pca.NewMethodKind(harness.Variant{Name: "axes", Doc: "Coordinate axes.", Params: []harness.Param{offset}}, 3,
			selectAxes),
	)
}

func TestCustomMethodsFollowTheBuiltInMethods(t *testing.T) {
	methods := newCustomExperiment().Methods
	var actual []string
	for _, method := range methods {
		actual = append(actual, method.Name)
	}
	expected := []string{"plain", "centred", "randomised", "svd", "axes"}
	if !slices.Equal(actual, expected) {
		t.Fatalf("actual methods %v, expected %v", actual, expected)
	}
	if revision := methods[4].Revision; revision != 3 {
		t.Errorf("axes has revision %d, expected 3", revision)
	}
}

func TestDuplicateMethodNamePanics(t *testing.T) {
	defer func() {
		if message, _ := recover().(string); !strings.Contains(message, `two methods named "plain"`) {
			t.Errorf("actual panic %q, expected one for the duplicate name", message)
		}
	}()
	pca.NewExperiment(pca.NewMethodKind(harness.Variant{Name: "plain"}, 1, estimateBySVD))
}

func TestCustomMethodsConformToTheHarness(t *testing.T) {
	harnesstest.Conform(t, newCustomExperiment(), `
experiment: pca
replicates: 19
methods: [plain, svd, axes]
sweep: {n: [4, 30], p: 6, d: [1, 2], spectrum: {kind: spiked, gap: 1}, distribution: [gaussian, uniform]}
`)
}

func TestCustomSVDMatchesPlain(t *testing.T) {
	groups := harnesstest.RunConfig(t, newCustomExperiment(), `
experiment: pca
replicates: 20
metrics: [excess_risk]
methods: [plain, svd]
sweep: {n: [8, 200], p: [12, 30], d: [1, 4], spectrum: {kind: exponential, alpha: 0.5}, distribution: [gaussian, uniform]}
`).Groups
	for i := 0; i < len(groups); i += 2 {
		expected := groups[i].ListValues("excess_risk")
		actual := groups[i+1].ListValues("excess_risk")
		isClose := func(a, b float64) bool { return math.Abs(a/b-1) < 1e-9 }
		if len(actual) != 20 || !slices.EqualFunc(actual, expected, isClose) {
			t.Errorf("%v: actual risks %v, expected %v", groups[i].Cell, actual, expected)
		}
	}
}

// Without the rotation, the first d axes would have an excess risk of 0. With it, any d axes span a uniformly random
// subspace, whose mean excess risk is gap·d·(p − d)/p.
func TestCustomMethodGainsNothingFromTheAxes(t *testing.T) {
	groups := harnesstest.RunConfig(t, newCustomExperiment(), `
experiment: pca
replicates: 400
metrics: [excess_risk]
methods: [plain, axes, {kind: axes, name: last_axes, offset: 9}]
sweep: {n: 200, p: 12, d: 3, spectrum: {kind: spiked, gap: 4}}
`).Groups
	const expected = 4.0 * 3 * 9 / 12
	assertMeanAgrees(t, groups[1], "excess_risk", expected, 0)
	assertMeanAgrees(t, groups[2], "excess_risk", expected, 0)
	if slices.Equal(groups[1].ListValues("excess_risk"), groups[2].ListValues("excess_risk")) {
		t.Error("the parameter offset did not reach the method")
	}
	if plain := groups[0].ComputeStat("excess_risk").Mean; plain > expected/10 {
		t.Errorf("plain PCA has the mean excess risk %g, expected at most %g", plain, expected/10)
	}
}

func TestCustomAndExternalMethodsReceiveTheSameData(t *testing.T) {
	var actual, expected []float64
	recordData := func(env *harness.Env, params harness.Params, x *mat.Dense, d int) (*mat.Dense, error) {
		actual = slices.Clone(x.RawMatrix().Data)
		return selectAxes(env, params, x, d)
	}
	experiment := pca.NewExperiment(pca.NewMethodKind(harness.Variant{Name: "record"}, 1, recordData))
	// λ_1/λ_d = exp(40), so the rotation leaves the first axis fixed.
	cell := harness.Params{"n": "20", "p": "5", "d": "3", "spectrum": "exponential", "spectrum.alpha": "20",
		"distribution": "gaussian"}
	runner, err := experiment.Prepare(cell, []harness.MethodCall{{Kind: "record"}, {External: true}})
	if err != nil {
		t.Fatal(err)
	}
	runner.RunBatch(harness.Batch{
		Seeds: []harness.Seed{harness.NewSeed("custom")}, Methods: []int{0, 1}, Metrics: []string{"excess_risk"},
		Programs: harnesstest.MethodFunc{Respond: func(request harness.Message) (harness.Message, error) {
			expected = request["X"].Data
			return nil, errors.New("no response")
		}},
	}, func(harness.Outcome) {})
	if len(actual) != 20*5 || !slices.Equal(actual, expected) {
		t.Errorf("the custom method received %v, expected %v", actual, expected)
	}
}

func TestInvalidCustomResultsFailTheReplicate(t *testing.T) {
	cell := harness.Params{"n": "9", "p": "3", "d": "2", "spectrum": "isotropic", "distribution": "gaussian"}
	for _, c := range []struct {
		basis    *mat.Dense
		err      error
		expected string
	}{
		{nil, errors.New("method failure"), "method failure"},
		{nil, nil, "nil basis"},
		{new(mat.Dense), nil, "shape [0 0]"},
		{mat.NewDense(2, 3, nil), nil, "p × d = 3 × 2"},
		{mat.NewDense(3, 2, []float64{1, 2, 1, 2, 0, 0}), nil, "linearly dependent"},
		{mat.NewDense(3, 2, []float64{1, 0, 0, 1, math.NaN(), 0}), nil, "row 3 and column 1 is NaN"},
		{mat.NewDense(3, 2, []float64{1, math.Inf(1), 0, 1, 0, 0}), nil, "row 1 and column 2 is +Inf"},
	} {
		estimate := func(*harness.Env, harness.Params, *mat.Dense, int) (*mat.Dense, error) { return c.basis, c.err }
		experiment := pca.NewExperiment(pca.NewMethodKind(harness.Variant{Name: "invalid"}, 1, estimate))
		runner, err := experiment.Prepare(cell, []harness.MethodCall{{Kind: "invalid"}})
		if err != nil {
			t.Fatal(err)
		}
		var actual error
		batch := harness.Batch{Seeds: []harness.Seed{{}}, Methods: []int{0}, Metrics: []string{"excess_risk"}}
		runner.RunBatch(batch, func(outcome harness.Outcome) { actual = outcome.Err })
		if actual == nil || !strings.Contains(actual.Error(), c.expected) {
			t.Errorf("actual error %v, expected one that contains %q", actual, c.expected)
		}
	}
}

func TestOversizedCellsAreRejectedForCustomMethods(t *testing.T) {
	for _, sizes := range []string{"n: 1e9, p: 4", "n: 4, p: 20000"} {
		config := "{experiment: pca, replicates: 1, methods: [svd], sweep: {" + sizes + ", d: 1, spectrum: isotropic}}"
		err := harnesstest.ValidateConfig(newCustomExperiment(), config)
		const expected = "n·p and p² must be at most 268435456"
		if err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("%s: actual error %v, expected one that contains %q", sizes, err, expected)
		}
	}
}
