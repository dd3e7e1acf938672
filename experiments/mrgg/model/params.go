package model

import (
	"errors"
	"fmt"
	"sync"

	"github.com/eigenlab/eigenlab/harness"
	"github.com/eigenlab/eigenlab/internal/formula"
)

// variantBuilder is a config variant of an envelope or a latitude, with the function that builds its value from the
// variant's parameters and the dimension d.
type variantBuilder[T any] struct {
	harness.Variant
	build func(params harness.Params, d int) (T, error)
}

// newParameterlessVariant returns a variant that has no parameters and does not depend on d.
func newParameterlessVariant[T any](name, doc string, build func() T) variantBuilder[T] {
	return variantBuilder[T]{
		Name: name, Doc: doc,
		build: func(harness.Params, int) (T, error) { return build(), nil },
	}
}

// newNumberParam declares a real-valued parameter. An empty defaultValue makes the parameter required.
func newNumberParam(name, label, doc string, validRange *harness.Range, defaultValue harness.Value) harness.Param {
	return harness.Param{
		Name: name, Label: label, Doc: doc, Type: harness.Number, Range: validRange, Default: defaultValue,
	}
}

// newFormulaVariant returns the variant "formula". It memoises build in cache, so that a formula that several cells use
// is compiled and validated once.
func newFormulaVariant[T any](doc string, cache *sync.Map, build func(string) (T, error)) variantBuilder[T] {
	variant := harness.Variant{Name: "formula", Doc: doc, Params: []harness.Param{{
		Name: "formula", Type: harness.Text, GetRevision: getFormulaRevision,
		Doc: "An expression with + - * / ^, comparisons, a ? b : c, pi, e and " + formula.FunctionNames + ".",
	}}}
	return variantBuilder[T]{variant, func(params harness.Params, _ int) (T, error) {
		source := params.Text("formula")
		compileOnce, _ := cache.LoadOrStore(source, sync.OnceValues(func() (T, error) { return build(source) }))
		value, err := compileOnce.(func() (T, error))()
		if err != nil {
			err = harness.Invalid("formula", "%w", err)
		}
		return value, err
	}}
}

// envelopeFormulaCache and latitudeFormulaCache map the source of a formula to its memoised compilation.
var envelopeFormulaCache, latitudeFormulaCache sync.Map

// listEnvelopeVariants returns the envelopes that a config can select.
func listEnvelopeVariants() []variantBuilder[Envelope] {
	return []variantBuilder[Envelope]{
		newParameterlessVariant("heaviside", "1{t ≥ 0}, equation (10).", func() Envelope { return Threshold(0) }),
		{
			harness.Variant{Name: "threshold", Doc: "1{t ≥ τ}.", Params: []harness.Param{
				newNumberParam("tau", "τ", "The minimum inner product of adjacent nodes.", harness.Between(-1, 1), ""),
			}},
			func(p harness.Params, _ int) (Envelope, error) { return Threshold(p.Float("tau")), nil },
		},
		{
			harness.Variant{
				Name: "ramp", Doc: "max(t, 0)^power, which has every Sobolev regularity below power + ½.",
				Params: []harness.Param{
					newNumberParam("power", "", "The exponent.", &harness.Range{Max: 1000, OpenMin: true}, "1"),
				},
			},
			func(p harness.Params, _ int) (Envelope, error) { return NewRampEnvelope(p.Float("power")), nil },
		},
		newParameterlessVariant("linear", "(1 + t)/2.", Linear),
		newParameterlessVariant("sine", "0.5 + 0.5 sin(πt/2).", Sine),
		newParameterlessVariant("bump", "0.5 + 0.2t + 0.25 cos(πt).", NewBumpEnvelope),
		{
			harness.Variant{Name: "constant", Doc: "The Erdős–Rényi graph.", Params: []harness.Param{
				newNumberParam("p", "", "The edge probability.", harness.Between(0, 1), "0.5"),
			}},
			func(p harness.Params, _ int) (Envelope, error) { return NewConstantEnvelope(p.Float("p")), nil },
		},
		newFormulaVariant("A formula in t, with values in [0, 1].", &envelopeFormulaCache, CompileEnvelope),
	}
}

// minUniformWidth is the minimum of high − low for the uniform latitude.
const minUniformWidth = 1e-9

// listLatitudeVariants returns the latitudes that a config can select.
func listLatitudeVariants() []variantBuilder[Latitude] {
	shapeRange := harness.Between(0.2, 1e4)
	return []variantBuilder[Latitude]{
		newParameterlessVariant("beta-mixture", "3|r|(1 − |r|), equation (10).", BetaMixture),
		{
			harness.Variant{Name: "independent", Doc: "Independent uniform points, in any dimension."},
			func(_ harness.Params, d int) (Latitude, error) { return NewIndependentLatitude(d), nil },
		},
		{
			harness.Variant{Name: "beta", Doc: "2·Beta(a, b) − 1.", Params: []harness.Param{
				newNumberParam("a", "", "The first shape parameter. Large values concentrate r near 1.", shapeRange, ""),
				newNumberParam("b", "", "The second shape parameter. Large values concentrate r near −1.", shapeRange, ""),
			}},
			func(p harness.Params, _ int) (Latitude, error) { return Beta(p.Float("a"), p.Float("b")), nil },
		},
		{
			harness.Variant{
				Name: "uniform", Doc: "Uniform on [low, high]. On [−1, 1] the points are independent only if d = 3.",
				Params: []harness.Param{
					newNumberParam("low", "", "The minimum of r.", harness.Between(-1, 1), "-1"),
					newNumberParam("high", "", "The maximum of r.", harness.Between(-1, 1), "1"),
				},
			},
			func(p harness.Params, _ int) (Latitude, error) {
				if p.Float("high")-p.Float("low") < minUniformWidth {
					return Latitude{}, harness.Invalid("low", "must be below high = %s by at least %g, but is %s",
						p["high"], minUniformWidth, p["low"])
				}
				return NewUniformLatitude(p.Float("low"), p.Float("high")), nil
			},
		},
		newFormulaVariant("A formula in r: an unnormalised density on [−1, 1].", &latitudeFormulaCache, CompileLatitude),
	}
}

// listVariantDeclarations returns the config declaration of each element of builders.
func listVariantDeclarations[T any](builders []variantBuilder[T]) []harness.Variant {
	declarations := make([]harness.Variant, len(builders))
	for i, builder := range builders {
		declarations[i] = builder.Variant
	}
	return declarations
}

// buildSelectedVariant builds the variant that cell selects for key. A parameter error of the variant is returned with
// the prefix key, as in "latitude.low".
func buildSelectedVariant[T any](builders []variantBuilder[T], cell harness.Params, key string) (value T, err error) {
	for _, builder := range builders {
		if builder.Name == cell.Text(key) {
			value, err = builder.build(cell.GetVariantParams(key), cell.Int("d"))
			if paramErr, ok := errors.AsType[*harness.ParamError](err); ok {
				err = &harness.ParamError{Key: key + "." + paramErr.Key, Cause: paramErr.Cause}
			}
			return value, err
		}
	}
	return value, harness.Invalid(key, "unknown %s %q", key, cell.Text(key))
}

// maxNodeCount is the maximum of the parameter n.
const maxNodeCount = 100_000_000

// NewDimParam returns the declaration of the sweep parameter d.
func NewDimParam() harness.Param {
	return harness.Param{
		Name: "d", Doc: "The latent points lie on the unit sphere of R^d.",
		Type: harness.Integer, Range: harness.Between(3, MaxDim), Default: "3",
	}
}

// ListParams returns the declarations of the sweep parameters that define a [Model].
func ListParams() []harness.Param {
	return []harness.Param{
		{Name: "n", Doc: "The number of nodes.", Type: harness.Integer, Range: harness.Between(5, maxNodeCount)},
		NewDimParam(),
		{
			Name: "sparsity", Label: "ζ", Type: harness.Text, Default: "1", GetRevision: getFormulaRevision,
			Doc: "The factor ζ in (0, 1] on every edge probability: a number, or a formula in n such as log(n)^2/n.",
		},
		{
			Name: "envelope", Doc: "The edge probability p(t) of two points with inner product t.",
			Type: harness.Choice, Variants: listVariantDeclarations(listEnvelopeVariants()), Default: "heaviside",
		},
		{
			Name: "latitude", Doc: "The distribution of the inner product r of consecutive points.",
			Type: harness.Choice, Variants: listVariantDeclarations(listLatitudeVariants()), Default: "beta-mixture",
		},
	}
}

// evaluateSparsity returns the value of source, a number or a formula in n. It returns an error if source is invalid or
// its value is not in (0, 1].
func evaluateSparsity(source string, n int) (float64, error) {
	compiled, err := formula.CompileExpression(source, "n")
	if err != nil {
		return 0, err
	}
	sparsity := compiled.EvaluateUnivariate(float64(n))
	if sparsity > 0 && sparsity <= 1 {
		return sparsity, nil
	}
	return 0, fmt.Errorf("must be above 0 and at most 1, but is %.6g at n = %d", sparsity, n)
}

// NewFromParams returns the model that the parameters of cell define. An error is a [harness.ParamError] that names the
// invalid parameter.
func NewFromParams(cell harness.Params) (m *Model, err error) {
	m = &Model{N: cell.Int("n"), Dim: cell.Int("d")}
	if m.N < m.Dim+2 {
		return nil, harness.Invalid("n",
			"must be at least d + 2 = %d to separate the d eigenvalues of degree 1, but is %d", m.Dim+2, m.N)
	}
	m.Sparsity, err = evaluateSparsity(cell.Text("sparsity"), m.N)
	if err != nil {
		return nil, harness.Invalid("sparsity", "%w", err)
	}
	m.Envelope, err = buildSelectedVariant(listEnvelopeVariants(), cell, "envelope")
	if err != nil {
		return nil, err
	}
	m.Latitude, err = buildSelectedVariant(listLatitudeVariants(), cell, "latitude")
	if err != nil {
		return nil, err
	}
	return m, nil
}
