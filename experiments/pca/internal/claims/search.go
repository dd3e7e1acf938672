package claims

import (
	"github.com/eigenlab/eigenlab/harness"
	"github.com/eigenlab/eigenlab/harness/claim"
)

// newSearch returns the search for a counterexample among the Gaussian cells of study, with a dimension of at most
// maxDimension. A Gaussian replicate takes a time that does not grow with n.
func newSearch(study string, maxDimension float64, metrics []string, test func(t *claim.Trial, cases claim.Cases)) *claim.Search {
	return &claim.Search{
		Study: study, Metrics: metrics, Test: test,
		Where: map[string]harness.Value{"distribution": "gaussian"},
		Ranges: map[string]harness.SearchRange{
			"n":              {From: 1, To: 1e9, Scale: "log"},
			"p":              {From: 2, To: maxDimension, Scale: "log"},
			"d":              {From: 1, To: maxDimension - 1, Scale: "log"},
			"spectrum.gap":   {From: 1e-3, To: 1e3, Scale: "log"},
			"spectrum.alpha": {From: 0.1, To: 3, Scale: "log"},
		},
	}
}
