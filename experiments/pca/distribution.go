package pca

import (
	"math"

	"github.com/eigenlab/eigenlab/harness"
	"github.com/eigenlab/eigenlab/internal/linalg"
	"github.com/eigenlab/eigenlab/internal/variate"
)

// Distribution is the distribution of the standardised coordinates of an observation, which have mean 0 and variance 1.
// The zero value is the Gaussian distribution.
type Distribution struct {
	// fillFactor draws each row j of factor with the standard deviation rowScales[j]. It is nil for the Gaussian
	// distribution, which is drawn as Bartlett's factor.
	fillFactor func(stream *variate.Stream, factor linalg.Matrix, rowScales []float64)
	// computeC2 returns the constant C2 of eq. (2.4). It is nil for the Gaussian distribution.
	computeC2 func() float64
}

// NewRademacherDistribution returns the distribution of independent coordinates that are +1 or −1 with equal
// probability.
func NewRademacherDistribution() Distribution {
	const excessKurtosis = -2
	return newIndependentDistribution(excessKurtosis, (*variate.Stream).FillSigns)
}

// NewUniformDistribution returns the distribution of independent coordinates that are uniform on [−√3, √3].
func NewUniformDistribution() Distribution {
	const excessKurtosis = -1.2
	return newIndependentDistribution(excessKurtosis, func(stream *variate.Stream, dst []float64, scale float64) {
		stream.FillUniform(dst, math.Sqrt(3)*scale)
	})
}

// NewStudentDistribution returns the distribution of independent coordinates from Student's t, scaled to variance 1. It
// requires degreesOfFreedom > 2. The distribution is not sub-Gaussian, so it violates the paper's Assumption 2.1.
func NewStudentDistribution(degreesOfFreedom float64) Distribution {
	excessKurtosis := 6 / max(degreesOfFreedom-4, 0)
	return newIndependentDistribution(excessKurtosis, func(stream *variate.Stream, dst []float64, scale float64) {
		stream.FillStudentT(dst, degreesOfFreedom, math.Sqrt(1-2/degreesOfFreedom)*scale)
	})
}

// NewMultivariateStudentDistribution returns the multivariate t distribution, scaled to the identity covariance: a standard
// normal vector times √((ν − 2)/χ²_ν), where ν = degreesOfFreedom > 2. Unlike independent coordinates, all are large together.
func NewMultivariateStudentDistribution(degreesOfFreedom float64) Distribution {
	return Distribution{
		// 𝔼Z_j²Z_k² is κ = (ν − 2)/(ν − 4) for j ≠ k, and 3κ for j = k.
		computeC2: func() float64 { return (3*(degreesOfFreedom-2)/max(degreesOfFreedom-4, 0) - 1) / 2 },
		fillFactor: func(stream *variate.Stream, factor linalg.Matrix, rowScales []float64) {
			radii := make([]float64, factor.ColumnCount)
			stream.FillGamma(radii, degreesOfFreedom/2)
			for i, gamma := range radii {
				radii[i] = math.Sqrt((degreesOfFreedom - 2) / (2 * gamma))
			}
			for j, rowScale := range rowScales {
				row := factor.GetRow(j)
				stream.FillNormal(row, rowScale)
				for i, radius := range radii {
					row[i] *= radius
				}
			}
		},
	}
}

// newIndependentDistribution returns a distribution of independent coordinates, whose fourth moment is
// 3 + excessKurtosis. The function fill must set dst to independent coordinates, multiplied by scale.
func newIndependentDistribution(
	excessKurtosis float64, fill func(stream *variate.Stream, dst []float64, scale float64),
) Distribution {
	return Distribution{
		computeC2: func() float64 { return max(1, 1+excessKurtosis/2) },
		fillFactor: func(stream *variate.Stream, factor linalg.Matrix, rowScales []float64) {
			for j, rowScale := range rowScales {
				fill(stream, factor.GetRow(j), rowScale)
			}
		},
	}
}

// C2 returns the minimum constant that satisfies eq. (2.4): 𝔼Δ_jk² ≤ C2·δ·λ_j·λ_k/n, where Δ = Σ − S, and δ is 2 for
// j = k and 1 otherwise. It is 1 for Gaussian data, and +∞ if the fourth moment is infinite.
func (d Distribution) C2() float64 {
	if d.computeC2 == nil {
		return 1
	}
	return d.computeC2()
}

// distributionKind is a family of distributions, which the config key `distribution` selects.
type distributionKind struct {
	harness.Variant
	// build receives all parameters of the cell. Those of this kind have the prefix "distribution.".
	build func(cell harness.Params) (Distribution, error)
}

func listDistributionKinds() []distributionKind {
	newParameterlessKind := func(name, doc string, distribution Distribution) distributionKind {
		return distributionKind{
			Name: name, Doc: doc,
			build: func(harness.Params) (Distribution, error) { return distribution, nil },
		}
	}
	return []distributionKind{
		newParameterlessKind("gaussian",
			"Gaussian coordinates, drawn as Bartlett's factor, so that the cost does not increase with n.",
			Distribution{}),
		newParameterlessKind("rademacher", "Independent coordinates ±√λ_j.", NewRademacherDistribution()),
		newParameterlessKind("uniform", "Independent uniform coordinates.", NewUniformDistribution()),
		newStudentKind("student", "Independent coordinates from Student's t, which is not sub-Gaussian.", NewStudentDistribution),
		newStudentKind("multivariate-student", "The multivariate t distribution, whose coordinates share one random scale.",
			NewMultivariateStudentDistribution),
		newRowsKind(),
	}
}

func newStudentKind(name, doc string, newDistribution func(degreesOfFreedom float64) Distribution) distributionKind {
	return distributionKind{
		Name: name, Doc: doc,
		Params: []harness.Param{
			{Name: "df", Label: "degrees of freedom", Doc: "The number of degrees of freedom.", Type: harness.Number, Range: harness.Above(2), Default: "5"},
		},
		build: func(cell harness.Params) (Distribution, error) {
			return newDistribution(cell.Float("distribution.df")), nil
		},
	}
}
