package pca

import (
	"math"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/eigenlab/eigenlab/harness"
	"github.com/eigenlab/eigenlab/harness/harnesstest"
	"github.com/eigenlab/eigenlab/internal/linalg"
)

func TestObservationsAgreeWithTheFactor(t *testing.T) {
	for _, n := range []int{1, 3, 5, 6, 40} {
		for _, distribution := range []Distribution{{}, NewUniformDistribution()} {
			sample := Population{NewPolynomialSpectrum(5, 1), distribution}.Draw(n, harness.NewSeed("a").At(n))
			rebuilt := NewSample(sample.BuildObservations(1))
			centred := func(s *Sample) Matrix {
				return (&Sample{Factor: Matrix(s.computeCentredFactor())}).ComputeCovariance(1)
			}
			if !floats.EqualApprox(rebuilt.ComputeCovariance(1).Data, sample.ComputeCovariance(1).Data, 1e-13) ||
				!floats.EqualApprox(centred(rebuilt).Data, centred(sample).Data, 1e-13) {
				t.Errorf("n = %d: the covariance or the mean of X differs from that of the sample", n)
			}
		}
	}
}

func TestRebuiltObservationsAreIndependentNormals(t *testing.T) {
	const replicates = 6000
	const p = 3
	for _, n := range []int{2, 5} {
		entries := linalg.NewMatrix(replicates, n*p)
		for r := range replicates {
			copy(entries.GetRow(r),
				Population{Eigenvalues: NewIsotropicSpectrum(p)}.Draw(n,
					harness.NewSeed("b").At(r)).BuildObservations(1).Data)
		}
		moments := NewSample(Matrix(entries)).ComputeCovariance(1)
		limit := 4.5 / math.Sqrt(replicates)
		for a := range n * p {
			moments.GetRow(a)[a]--
			column := entries.CloneTransposed().GetRow(a)
			if floats.Norm(moments.GetRow(a), math.Inf(1)) > math.Sqrt2*limit ||
				math.Abs(stat.Mean(column, nil)) > limit ||
				math.Abs(stat.ExKurtosis(column, nil)) > math.Sqrt(24)*limit {
				t.Errorf("n = %d: entry %d is not standard normal and uncorrelated with the others", n, a)
			}
		}
	}
}

// computeRisks returns the excess risks of plain PCA and of the external method respond, on one replicate with the
// exponential decay rate alpha.
func computeRisks(t *testing.T, alpha harness.Value, respond func(x linalg.Matrix, d int) harness.Message) (plain,
	external float64, err error) {
	t.Helper()
	cell := harness.Params{"n": "200", "p": "12", "d": "6", "spectrum": "exponential", "spectrum.alpha": alpha,
		"distribution": "gaussian"}
	runner, err := NewExperiment().Prepare(cell, []harness.MethodCall{{Kind: "plain"}, {External: true}})
	if err != nil {
		t.Fatal(err)
	}
	var values [2]float64
	runner.RunBatch(harness.Batch{
		Seeds: []harness.Seed{harness.NewSeed("c")}, Methods: []int{0, 1}, Metrics: []string{"excess_risk"},
		Programs: harnesstest.MethodFunc{Respond: func(request harness.Message) (harness.Message, error) {
			x := request["X"]
			return respond(linalg.NewMatrixView(x.Shape[0], x.Shape[1], x.Data), int(request["d"].Data[0])), nil
		}},
	}, func(outcome harness.Outcome) {
		values[outcome.Method] = outcome.Scores.Values[0]
		err = outcome.Err
	})
	return values[0], values[1], err
}

func TestExternalPCAScoresAsPlain(t *testing.T) {
	for _, alpha := range []harness.Value{"0.3", "5", "12"} {
		plain, external, err := computeRisks(t, alpha, func(x linalg.Matrix, d int) harness.Message {
			_, vectors, _ := linalg.ComputeLeftSingular(x.CloneTransposed())
			floats.Scale(-7, vectors.GetRow(0)) // The basis need not be orthonormal.
			return harness.Message{"basis": newArray(vectors.SliceRows(0, d).CloneTransposed())}
		})
		if err != nil || math.Abs(external/plain-1) > 1e-6 {
			t.Errorf("α = %s: plain %g, external %g, error %v", alpha, plain, external, err)
		}
	}
}

func TestRotationHidesTheTrueDirections(t *testing.T) {
	plain, axes, err := computeRisks(t, "0.3", func(x linalg.Matrix, d int) harness.Message {
		variances := make([]float64, x.ColumnCount)
		order := make([]int, x.ColumnCount)
		for j := range variances {
			variances[j] = -floats.Norm(x.CloneTransposed().GetRow(j), 2)
		}
		floats.Argsort(variances, order)
		basis := linalg.NewMatrix(x.ColumnCount, d)
		for i, j := range order[:d] {
			basis.SetEntry(j, i, 1)
		}
		return harness.Message{"basis": newArray(basis)}
	})
	if err != nil || axes < 10*plain {
		t.Errorf("the axes of largest variance score %g against PCA's %g; error %v", axes, plain, err)
	}
}

func TestInvalidResponsesAreRejected(t *testing.T) {
	for expected, response := range map[string]harness.Message{
		"no `basis`":         {"vectors": harness.Scalar(1)},
		"p × d = 12 × 6":     {"basis": newArray(linalg.NewMatrix(6, 12))},
		"linearly dependent": {"basis": harness.Matrix(12, 6, NewIsotropicSpectrum(72))},
	} {
		_, _, err := computeRisks(t, "1", func(linalg.Matrix, int) harness.Message { return response })
		if err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("actual error %v, expected one that contains %q", err, expected)
		}
	}
}
