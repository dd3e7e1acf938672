package claim

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/eigenlab/eigenlab/harness"
	"github.com/eigenlab/eigenlab/harness/chart"
	"github.com/eigenlab/eigenlab/harness/summary"
)

// ValidateSpec returns the first error in a claim that the config of plan p declares. The error is a
// [harness.ParamError] that names the invalid field.
func ValidateSpec(spec harness.ClaimSpec, p *summary.Plan) error {
	errs := []error{
		chart.ValidateName("id", spec.ID),
		chart.ValidateMetric("metric", spec.Metric, p),
		chart.ValidateWhere("where", spec.Where, p),
		chart.ValidateNumericKey("along", spec.Along, p),
		chart.ValidateFormula("at_most", spec.AtMost, p),
		chart.ValidateFormula("at_least", spec.AtLeast, p),
		chart.ValidateFormula("equals", spec.Equals, p),
		chart.ValidateFormula("probability", spec.Probability, p),
		validateExponent("rate", spec.Rate, spec.Along, p),
		validateExponent("log_power", spec.LogPower, spec.Along, p),
		chart.ValidateOneOf("cause", Cause(spec.Cause), ListCauses()...),
		validateForm(spec),
		validateRival(spec, p),
		validateSearch(spec, p),
	}
	for i, source := range spec.Given {
		// ValidateFormula accepts an empty string, but an empty side condition is an error.
		errs = append(errs, chart.ValidateFormula(fmt.Sprintf("given[%d]", i), cmp.Or(source, " "), p))
	}
	if isFigureName(p, spec.ID) {
		errs = append(errs, harness.Invalid("id", "%q is already the name of a figure", spec.ID))
	}
	return cmp.Or(errs...)
}

// isFigureName reports whether a figure of p is called name, ignoring case. A plan that declares no figures has
// automatic ones, which are named after its metrics.
func isFigureName(p *summary.Plan, name string) bool {
	if len(p.Figures) == 0 {
		return slices.Contains(p.ListMetricNames(), strings.ToLower(name))
	}
	return slices.ContainsFunc(p.Figures, func(f harness.FigureSpec) bool { return strings.EqualFold(f.Name, name) })
}

// validateForm returns an error unless the fields that are set in spec describe exactly one kind of statement.
func validateForm(spec harness.ClaimSpec) error {
	countTrue := func(conditions ...bool) int {
		return len(slices.DeleteFunc(conditions, func(holds bool) bool { return !holds }))
	}
	isRate := spec.Rate != ""
	isDominance := spec.Dominates != ""
	isTail := spec.Probability != ""
	switch {
	case countTrue(spec.AtMost != "", spec.AtLeast != "", spec.Equals != "", isRate, isDominance) != 1:
		return harness.Invalid("id", "a claim requires exactly one of at_most, at_least, equals, rate and dominates")
	case countTrue(spec.EverySample, isTail, spec.UpToFactor, isRate, isDominance) > 1:
		return harness.Invalid("id", "every_sample, probability, up_to_constant, rate and dominates are mutually exclusive")
	case isRate && spec.Along == "":
		return harness.Invalid("rate", "requires along, the sweep key that grows")
	case !isRate && spec.Tight:
		return harness.Invalid("tight", "applies only to a rate")
	case !isRate && spec.Stepwise:
		return harness.Invalid("stepwise", "applies only to a rate")
	case isRate && spec.Search != nil:
		return harness.Invalid("search", "does not apply to a rate, which no single cell can violate")
	case !isRate && spec.LogPower != "":
		return harness.Invalid("log_power", "applies only to a rate")
	case spec.UpToFactor && spec.AtMost == "":
		return harness.Invalid("up_to_constant", "applies only to at_most")
	case isTail && spec.Equals != "":
		return harness.Invalid("probability", "applies only to at_most and at_least")
	case spec.Tolerance < 0:
		return harness.Invalid("tolerance", "must be at least 0, not %v", spec.Tolerance)
	case spec.Tolerance > 0 && spec.Equals == "" && !spec.EverySample:
		return harness.Invalid("tolerance", "applies only to equals and every_sample")
	}
	return nil
}

// validateExponent returns an error for field unless source is empty, or is a formula in the keys other than along.
func validateExponent(field string, source harness.Formula, along string, p *summary.Plan) error {
	if source == "" {
		return nil
	}
	expression, err := chart.CompileExpression(p, string(source))
	if err != nil {
		return harness.Invalid(field, "%w", err)
	}
	for _, name := range append(p.ListMetricNames(), along) {
		if expression.UsesVariable(name) {
			return harness.Invalid(field, "must not depend on %s; it may use the sweep's keys other than that of along", name)
		}
	}
	return nil
}

// validateRival returns an error unless spec.Dominates is empty, or names a method to which the claim compares another.
func validateRival(spec harness.ClaimSpec, p *summary.Plan) error {
	if spec.Dominates == "" {
		return nil
	}
	names := p.ListMethodNames()
	hasContender := false
	for _, method := range p.Methods {
		if !slices.Contains(names, method.Family) {
			names = append(names, method.Family)
		}
		selected := string(spec.Where["method"])
		isSelected := selected == "" || selected == method.Name || selected == method.Family
		hasContender = hasContender || isSelected && method.Name != spec.Dominates && method.Family != spec.Dominates
	}
	if err := chart.ValidateOneOf("dominates", spec.Dominates, names...); err != nil || hasContender {
		return err
	}
	return harness.Invalid("dominates", "the claim selects no method other than %s", spec.Dominates)
}

// The limits of search_cells.
const minSearchCells, maxSearchCells = 16, 100_000

// validateSearch returns the first error in the ranges and the budget of the claim's search.
func validateSearch(spec harness.ClaimSpec, p *summary.Plan) error {
	switch {
	case spec.Search == nil && spec.SearchCells != 0:
		return harness.Invalid("search_cells", "applies only to a claim with search")
	case spec.Search != nil && len(spec.Search) == 0:
		return harness.Invalid("search", "requires the range of at least one key, such as {n: {from: 10, to: 5000, scale: log}}")
	case spec.SearchCells != 0 && (spec.SearchCells < minSearchCells || spec.SearchCells > maxSearchCells):
		return harness.Invalid("search_cells", "must be from %d to %d, not %d", minSearchCells, maxSearchCells, spec.SearchCells)
	}
	for _, key := range slices.Sorted(maps.Keys(spec.Search)) {
		field := "search." + key
		r := spec.Search[key]
		err := cmp.Or(
			chart.ValidateOneOf(field, key, p.ListKeyNames()...),
			chart.ValidateNumericKey(field, key, p),
			chart.ValidateOneOf(field+".scale", strings.ToLower(r.Scale), "linear", "log"),
		)
		switch {
		case err != nil:
			return err
		case r.From >= r.To:
			return harness.Invalid(field, "requires from < to, but has from = %v and to = %v", r.From, r.To)
		case r.IsLogarithmic() && r.From <= 0:
			return harness.Invalid(field, "a log range requires from > 0, not %v", r.From)
		case spec.Where[key] != "":
			return harness.Invalid(field, "where fixes %s = %s, so it cannot be searched", key, spec.Where[key])
		}
	}
	return nil
}
