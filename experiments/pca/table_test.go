package pca_test

import (
	"fmt"
	"log"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/eigenlab/eigenlab/experiments/pca"
)

func ExampleAnalyseTable() {
	x := pca.NewMatrix(4, 2, []float64{12, 1, 12, -1, 8, 1, 8, -1})
	analysis, err := pca.AnalyseTable(x, pca.TableOptions{MaxRank: 1})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("eigenvalues: %.1f\n", analysis.Eigenvalues)
	fmt.Printf("explained by d = 1: %.1f\n", analysis.Risks[0].Explained)
	// Output:
	// eigenvalues: [4.0 1.0]
	// explained by d = 1: 0.8
}

func TestAnalyseTableDoesNotModifyInput(t *testing.T) {
	data := []float64{1, 2, 3, 5, 4, 9}
	x := pca.NewMatrix(3, 2, slices.Clone(data))
	if _, err := pca.AnalyseTable(x, pca.TableOptions{Standardise: true}); err != nil || !slices.Equal(x.Data, data) {
		t.Errorf("x is %v with error %v, expected %v", x.Data, err, data)
	}
}

func TestAnalyseTableRejectsInvalidInput(t *testing.T) {
	valid := pca.NewMatrix(2, 1, []float64{1, 2})
	for expected, c := range map[string]struct {
		x       pca.Matrix
		options pca.TableOptions
	}{
		"MaxRank":          {valid, pca.TableOptions{MaxRank: -1}},
		"Target":           {valid, pca.TableOptions{Target: math.NaN()}},
		"entry (1, 0)":     {x: pca.NewMatrix(2, 1, []float64{1, math.Inf(1)})},
		"at least 2 rows":  {},
		"no column varies": {x: pca.NewMatrix(3, 0, nil)},
	} {
		if _, err := pca.AnalyseTable(c.x, c.options); err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("the error is %v, expected it to contain %q", err, expected)
		}
	}
}
