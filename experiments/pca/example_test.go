package pca_test

import (
	"errors"
	"fmt"
	"log"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/eigenlab/eigenlab/experiments/pca"
	"github.com/eigenlab/eigenlab/experiments/pca/bound"
	"github.com/eigenlab/eigenlab/harness"
)

// The mean excess risk of PCA is close to the mean of its limit distribution, and far below the bound of
// Proposition 2.2.
func Example() {
	const n = 2000
	const d = 5
	const replicates = 400
	population := pca.Population{Eigenvalues: pca.Spiked(40, d, 2, 1)}
	var mean float64
	for r := range replicates {
		basis, err := pca.Plain(population.Draw(n, harness.NewSeed("example").At(r)), d, 1)
		if err != nil {
			log.Fatal(err)
		}
		mean += population.Compare(basis, 1).ExcessRisk() / replicates
	}
	problem := population.Problem(n, d)
	_, local := problem.Proposition22(population.Distribution.C2())
	fmt.Printf("simulated %.2f, limit %.2f, Proposition 2.2 %.2f\n", mean, floats.Sum(problem.LimitWeights())/n, local)
	// Output: simulated 0.13, limit 0.13, Proposition 2.2 2.50
}

// Condition (2.11) of Theorem 2.9 requires far more observations than the n = 500 of Figure 1.
func ExamplePopulation_Problem() {
	problem := pca.Population{Eigenvalues: pca.Spiked(40, 15, 1, 1)}.Problem(500, 15)
	fmt.Printf("(2.11) holds from n = %.0f\n", problem.Condition211(15, bound.C3))
	// Output: (2.11) holds from n = 752640
}

// A method receives the data matrix, and returns one direction per column. This one is PCA by gonum's SVD, so its
// excess risk equals that of the built-in method "plain".
func ExampleNewMethodKind() {
	estimate := func(_ *harness.Env, _ harness.Params, x *mat.Dense, d int) (*mat.Dense, error) {
		var svd mat.SVD
		if !svd.Factorize(x, mat.SVDThinV) {
			return nil, errors.New("the SVD did not converge")
		}
		var v mat.Dense
		svd.VTo(&v)
		_, p := x.Dims()
		return mat.DenseCopyOf(v.Slice(0, p, 0, d)), nil
	}
	experiment := pca.NewExperiment(pca.NewMethodKind(harness.Variant{Name: "svd", Doc: "PCA by SVD."}, 1, estimate))

	cell := harness.Params{"n": "100", "p": "8", "d": "2", "spectrum": "polynomial", "spectrum.alpha": "2",
		"distribution": "gaussian"}
	methods := []harness.MethodCall{{Kind: "plain"}, {Kind: "svd"}}
	runner, err := experiment.Prepare(cell, methods)
	if err != nil {
		log.Fatal(err)
	}
	batch := harness.Batch{Seeds: []harness.Seed{harness.NewSeed("example")}, Methods: []int{0, 1},
		Metrics: []string{"excess_risk"}}
	runner.RunBatch(batch, func(outcome harness.Outcome) {
		if outcome.Err != nil {
			log.Fatal(outcome.Err)
		}
		fmt.Printf("%s %.5f\n", methods[outcome.Method].Kind, outcome.Scores.Values[0])
	})
	// Output:
	// plain 0.00351
	// svd 0.00351
}
