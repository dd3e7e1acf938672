package spectral_test

import (
	"fmt"
	"log"

	"github.com/eigenlab/eigenlab/experiments/mrgg/model"
	"github.com/eigenlab/eigenlab/experiments/mrgg/spectral"
)

// The nonzero eigenvalues of a star with k leaves are ±√k.
func ExampleComputeAdjacencyEigenvalues() {
	star, err := model.NewGraph(5, [][2]int32{{0, 1}, {0, 2}, {0, 3}, {0, 4}})
	if err != nil {
		log.Fatal(err)
	}
	eigenvalues, err := spectral.ComputeAdjacencyEigenvalues(star, 3, 1)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.10g\n", eigenvalues)
	_, err = spectral.ComputeAdjacencyEigenvalues(star, 6, 1)
	fmt.Println(err)
	// Output:
	// [2 -2 0]
	// count must be from 0 to the node count 5, got 6
}
