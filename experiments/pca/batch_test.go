package pca_test

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/eigenlab/eigenlab/experiments/pca"
	"github.com/eigenlab/eigenlab/harness"
	"github.com/eigenlab/eigenlab/harness/harnesstest"
	"github.com/eigenlab/eigenlab/internal/linalg"
)

// The sizes lie on both sides of each threshold for the batched solvers, and the last batch is not full.
func TestBatchedSolversMatchTheDenseSolvers(t *testing.T) {
	const replicates = 19
	const d = 2
	for _, p := range []harness.Value{"3", "7", "20", "21"} {
		for _, n := range []harness.Value{"3", "50", "1700"} {
			for _, kind := range [][2]harness.Value{{"spiked", "gaussian"}, {"exponential", "gaussian"},
				{"exponential", "uniform"}} {
				cell := harness.Params{
					"n": n, "p": p, "d": "2", "spectrum": kind[0], "distribution": kind[1],
					"spectrum.gap": "1", "spectrum.kappa": "1", "spectrum.alpha": "12",
				}
				population, err := pca.BuildPopulation(cell)
				if err != nil {
					t.Fatal(err)
				}
				runner, err := pca.NewExperiment().Prepare(cell, []harness.MethodCall{{Kind: "plain"}})
				if err != nil {
					t.Fatal(err)
				}
				batch := harness.Batch{Methods: []int{0}, Metrics: []string{"excess_risk", "ky_fan_bound"}, Threads: 1}
				batch.GroupSize = runner.EstimateCost(batch.Methods, batch.Metrics).Batch
				for r := range replicates {
					batch.Seeds = append(batch.Seeds, harness.NewSeed("cohort").At(r))
				}
				runner.RunBatch(batch, func(outcome harness.Outcome) {
					sample := population.Draw(cell.Int("n"), batch.Seeds[outcome.Replicate])
					_, vectors, err := linalg.ComputeLeftSingular(linalg.Matrix(sample.Factor))
					if err != nil || outcome.Err != nil {
						t.Fatal(err, outcome.Err)
					}
					s := linalg.Matrix(sample.ComputeCovariance(1))
					for j, lambda := range population.Eigenvalues {
						s.GetRow(j)[j] -= lambda
					}
					var eigen mat.EigenSym
					eigen.Factorize(mat.NewSymDense(s.RowCount, s.Data), false)
					risk := population.Compare(pca.Basis(vectors.SliceRows(0, d)), 1).ExcessRisk()
					kyFan := floats.Sum(eigen.Values(nil)[s.RowCount-d:])
					actual := outcome.Scores.Values
					riskMatches := math.Abs(actual[0]/risk-1) < 1e-8
					kyFanMatches := math.Abs(actual[1]-kyFan) < 1e-13*linalg.ComputeNorm(s.Data)
					if !riskMatches || !kyFanMatches {
						t.Errorf("%v, replicate %d: actual %v, expected %g and %g", cell, outcome.Replicate, actual,
							risk, kyFan)
					}
				})
			}
		}
	}
}

func TestBatchesConformToTheHarness(t *testing.T) {
	harnesstest.Conform(t, pca.NewExperiment(), `
experiment: pca
replicates: 37
methods: [plain, centred]
sweep: {n: [3, 60], p: [3, 11, 30], d: 2, spectrum: {kind: spiked, gap: [0, 1]}, distribution: [gaussian, rademacher]}
`)
}
