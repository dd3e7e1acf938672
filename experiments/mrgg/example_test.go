package mrgg_test

import (
	"fmt"
	"log"

	"github.com/eigenlab/eigenlab/experiments/mrgg"
	"github.com/eigenlab/eigenlab/experiments/mrgg/estimate"
	"github.com/eigenlab/eigenlab/experiments/mrgg/model"
	"github.com/eigenlab/eigenlab/experiments/mrgg/spectral"
	"github.com/eigenlab/eigenlab/harness"
)

// Sample one graph, and estimate its envelope and latitude. The true coefficients are 1/2 and 1/6.
func Example() {
	m := &model.Model{N: 1000, Dim: 3, Sparsity: 1, Envelope: model.Linear(), Latitude: model.Beta(5, 1)}
	graph, _ := m.Sample(harness.NewSeed("example"), 1)

	observation := &mrgg.Observation{Graph: graph, Dim: 3, Sparsity: 1}
	fit, err := spectral.Estimator{Rule: spectral.Repaired}.Estimate(&harness.Env{}, observation, estimate.AllParts)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("coefficients: %.1f\n", fit.Coefficients)
	fmt.Println("short steps are likelier:", fit.Latitude(0.8) > fit.Latitude(-0.8))
	// Output:
	// coefficients: [0.5 0.2]
	// short steps are likelier: true
}
