package samplewise_test

import (
	"math"
	"strings"
	"testing"

	"github.com/eigenlab/eigenlab/experiments/pca"
	"github.com/eigenlab/eigenlab/experiments/pca/bound"
	"github.com/eigenlab/eigenlab/experiments/pca/internal/reference"
	"github.com/eigenlab/eigenlab/experiments/pca/internal/samplewise"
	"github.com/eigenlab/eigenlab/internal/linalg"
)

func TestBothSidesMatchTheReference(t *testing.T) {
	type referenceCase struct {
		X          reference.MatrixRows
		Lambda     []float64
		D          int
		Parameters struct {
			Mu      float64
			R, S, L int
		} `json:"bound_parameters"`
		Bounds map[string]samplewise.Sides
	}
	var file struct {
		Fixed struct {
			Small referenceCase
			Near  referenceCase `json:"near_population"`
			Wide  referenceCase `json:"n_below_p"`
		} `json:"fixed_matrices"`
	}
	reference.LoadValues(t, &file)
	for _, c := range []referenceCase{file.Fixed.Small, file.Fixed.Near, file.Fixed.Wide} {
		factor := linalg.Matrix(pca.NewSample(pca.Matrix(c.X.BuildMatrix())).Factor)
		s, err := samplewise.DecomposeSample(bound.Problem{Lambda: c.Lambda, N: float64(len(c.X)), D: c.D},
			factor)
		if err != nil {
			t.Fatal(err)
		}
		parameters := c.Parameters
		global, local := s.EvaluateProposition22()
		firstStep, secondStep := s.EvaluateInequality28()
		davisKahan, _ := s.EvaluateDavisKahan()
		printed, symmetric := s.EvaluatePropositionB1()
		for name, actual := range map[string]samplewise.Sides{
			"2.5": s.EvaluateBasicInequality(), "2.7": s.EvaluateCauchySchwarz(), "prop2.2_global": global,
			"prop2.2_local": local,
			"2.8_sample":    firstStep, "2.8_members": secondStep, "2.19": davisKahan,
			"3.4":  s.EvaluateInequality34(parameters.Mu, parameters.R),
			"3.6":  s.EvaluateInequality36(parameters.Mu, parameters.S)[parameters.R],
			"3.14": s.EvaluateProposition35(parameters.Mu, parameters.L),
			"4.7":  s.EvaluateInequality47(), "4.13": s.EvaluateInequality413(parameters.S), "B.1_printed": printed,
			"B.1_symmetric": symmetric, "B.2": s.EvaluatePropositionB2(),
		} {
			expected := c.Bounds[name]
			if expected.Right == 0 { // The reference file stores +∞ as null.
				expected.Right = math.Inf(1)
			}
			reference.AssertClose(t, name+", left", actual.Left, expected.Left)
			reference.AssertClose(t, name+", right", actual.Right, expected.Right)
		}
		for _, check := range samplewise.ListChecks() {
			if value := check.Evaluate(s); strings.HasPrefix(check.Name, "error") && value > 1e-13 {
				t.Errorf("%s = %g, expected at most 1e-13", check.Name, value)
			}
		}
	}
}

func TestRatioExceedsOneExactlyWhereAnInequalityFails(t *testing.T) {
	values := []float64{-2, -1, 0, 1, 2}
	for _, left := range values {
		for _, right := range append(values, math.Inf(1)) {
			if ratio := (samplewise.Sides{Left: left, Right: right}).ComputeRatio(); (ratio > 1) != (left > right) ||
				math.IsInf(ratio, 0) {
				t.Errorf("%g ≤ %g has the ratio %g", left, right, ratio)
			}
		}
	}
}
