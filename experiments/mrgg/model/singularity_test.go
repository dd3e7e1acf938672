package model

import (
	"math"
	"testing"
)

func TestPowerSingularitiesMatchTheBetaDistribution(t *testing.T) {
	// (1 − r)^(b − 1) is the density of 2·Beta(1, b) − 1, whose mean is (1 − b)/(1 + b).
	for source, b := range map[string]float64{"(1-r)^(-0.9)": 0.1, "(1-r)^(-0.6)": 0.4, "(1-r)^(-0.49)": 0.51} {
		latitude, err := CompileLatitude(source)
		if err != nil {
			t.Fatal(err)
		}
		expected := Beta(1, b)
		if actual := latitude.Density.At(0); math.Abs(actual/expected.Density.At(0)-1) > 1e-5 {
			t.Errorf("%s: the density at 0 is %v, expected %v", source, actual, expected.Density.At(0))
		}
		if actual := latitude.ComputeMarkovEigenvalues(3, 1)[1]; math.Abs(actual-(1-b)/(1+b)) > 1e-5 {
			t.Errorf("%s: the mean is %v, expected %v", source, actual, (1-b)/(1+b))
		}
		if latitude.SquareIntegrable != expected.SquareIntegrable || b > 0.5 && math.Abs(latitude.SquaredNorm/expected.SquaredNorm-1) > 1e-4 {
			t.Errorf("%s: the squared norm is %v (finite: %v), expected %v", source, latitude.SquaredNorm, latitude.SquareIntegrable, expected.SquaredNorm)
		}
	}
}
