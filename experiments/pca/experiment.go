package pca

import (
	"slices"

	"github.com/eigenlab/eigenlab/experiments/pca/bound"
	"github.com/eigenlab/eigenlab/harness"
)

// maxSampleSize is the upper limit on the parameter n.
const maxSampleSize = 1e14

// NewExperiment returns the experiment that a config selects with `experiment: pca`. Its methods are the built-in ones,
// followed by extraMethods, which [NewMethodKind] creates. It panics if two methods have the same name.
func NewExperiment(extraMethods ...MethodKind) harness.Experiment {
	return harness.Define(harness.Definition[observation, *replicateTruth, Basis]{
		Name:        "pca",
		Doc:         "The excess risk of principal component analysis, after Reiß and Wahl.",
		Revision:    1,
		Params:      listParams(),
		RequestKeys: []string{"X", "d"},
		Metrics:     listMetricDeclarations(),
		Methods:     append(listMethodKinds(), extraMethods...),
		Prepare:     prepareModel,
	})
}

// listParams declares the parameters of a cell.
func listParams() []harness.Param {
	return []harness.Param{
		{
			Name: "n", Doc: "The number of observations.",
			Type: harness.Integer, Range: harness.Between(1, maxSampleSize),
		},
		{
			Name: "p", Doc: "The dimension. It may be omitted for a listed spectrum, a table or a covariance file, which determine it.",
			Type: harness.Integer, Range: harness.Between(2, maxDimension), Optional: true, Derive: countListedValues,
		},
		{
			Name: "d", Doc: "The rank of the projector: below p, and at most n.",
			Type: harness.Integer, Range: harness.Between(1, maxDimension),
		},
		{
			Name: "spectrum", Doc: "The eigenvalues of the population's covariance.",
			Type: harness.Choice, Variants: listVariants(getSpectrumKinds()), Optional: true,
			GetRevision: func(kind harness.Value) int { return map[harness.Value]int{"table": 1}[kind] },
		},
		newCovarianceParam(),
		{
			Name: "distribution", Doc: "The distribution of the standardised coordinates.",
			Type: harness.Choice, Variants: listVariants(listDistributionKinds()), Default: "gaussian",
		},
		{
			Name: "constant", Label: "C", Doc: "The constant C in the metrics that evaluate the paper's bounds.",
			Type: harness.Number, Range: harness.Above(0), Default: "1", SharesDraws: true,
		},
		harness.NewPerturbationParam(),
	}
}

// BuildPopulation returns the population that the parameters of cell describe, or an error if they are inconsistent.
func BuildPopulation(cell harness.Params) (Population, error) {
	spectrum, err := buildSpectrum(cell)
	if err != nil {
		return Population{}, err
	}
	distribution, err := findKind(listDistributionKinds(), cell.Text("distribution")).build(cell)
	return Population{Eigenvalues: spectrum.eigenvalues, Distribution: distribution}, err
}

// Problem returns the input of the paper's bounds for this population, the sample size n and the rank d.
func (p Population) Problem(n, d int) bound.Problem {
	return bound.Problem{Lambda: p.Eigenvalues, N: float64(n), D: d}
}

// variantKind is a family of spectra or distributions that a config selects by name.
type variantKind interface{ getVariant() harness.Variant }

func (k spectrumKind) getVariant() harness.Variant     { return k.Variant }
func (k distributionKind) getVariant() harness.Variant { return k.Variant }

func listVariants[K variantKind](kinds []K) []harness.Variant {
	var variants []harness.Variant
	for _, kind := range kinds {
		variants = append(variants, kind.getVariant())
	}
	return variants
}

// findKind returns the element of kinds with the specified name. The config loader has verified that it exists.
func findKind[K variantKind](kinds []K, name string) K {
	return kinds[slices.IndexFunc(kinds, func(kind K) bool { return kind.getVariant().Name == name })]
}
