package pca_test

import (
	"math"
	"testing"

	"github.com/eigenlab/eigenlab/experiments/pca"
	"github.com/eigenlab/eigenlab/harness/harnesstest"
)

// To first order, the excess risk of an elliptical law is (ν − 2)/(ν − 4) times the Gaussian one.
func TestMultivariateStudentScalesTheRiskByItsKurtosis(t *testing.T) {
	results := harnesstest.RunConfig(t, pca.NewExperiment(), `{experiment: pca, replicates: 2000, metrics: excess_risk,
		sweep: {n: 2000, p: 5, d: 1, covariance: {kind: ar1, rho: 0.7}, distribution: [gaussian, {kind: multivariate-student, df: 10}]}}`)
	gaussian, student := results.Groups[0].ComputeStat("excess_risk"), results.Groups[1].ComputeStat("excess_risk")
	const expectedRatio = 8.0 / 6
	if math.Abs(student.Mean-expectedRatio*gaussian.Mean) > 4*math.Hypot(student.SE, expectedRatio*gaussian.SE) {
		t.Errorf("the ratio of the risks is %v, expected %v", student.Mean/gaussian.Mean, expectedRatio)
	}
}
