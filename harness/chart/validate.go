package chart

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/eigenlab/eigenlab/harness"
	"github.com/eigenlab/eigenlab/harness/summary"
)

// ValidateSpec returns the first error in a figure that the config of plan p declares. The error is a
// [harness.ParamError] that names the invalid field.
func ValidateSpec(spec harness.FigureSpec, p *summary.Plan) error {
	if err := cmp.Or(
		ValidateName("name", spec.Name),
		ValidateWhere("where", spec.Where, p),
		validateRange("x_range", spec.XRange, isLogAxis(spec, "x")),
		validateRange("y_range", spec.YRange, isLogAxis(spec, "y")),
	); err != nil {
		return err
	}
	for _, axis := range spec.Log {
		if err := ValidateOneOf("log", axis, "x", "y", "both"); err != nil {
			return err
		}
	}
	for _, key := range spec.Panels {
		if err := ValidateOneOf("panels", key, listKeyNames(p)...); err != nil {
			return err
		}
	}
	if err := cmp.Or(ValidateOneOf("x", spec.X, append(listKeyNames(p), listMetricNames(p, false)...)...), ValidateLayout(spec.LayoutSpec)); err != nil {
		return err
	}
	switch {
	case len(spec.Series) == 0:
		return harness.Invalid("series", "a figure requires at least one series")
	case slices.Contains(spec.Panels, spec.X):
		return harness.Invalid("panels", "%s is already the key of the x axis", spec.X)
	case !slices.ContainsFunc(spec.Series, func(s harness.SeriesSpec) bool { return s.Slope == "" }):
		return harness.Invalid("series", "a reference slope requires another series, through which it passes")
	case isLogAxis(spec, "x") && slices.Contains(listKeyNames(p), spec.X) && !isNumericKey(p, spec.X):
		return harness.Invalid("log", "%s is not numeric, so its axis cannot be logarithmic", spec.X)
	}
	for i, series := range spec.Series {
		if err := validateSeries(fmt.Sprintf("series[%d].", i), series, p); err != nil {
			return err
		}
	}
	return nil
}

// validateSeries returns the first error in s. Field names in the error start with prefix.
func validateSeries(prefix string, s harness.SeriesSpec, p *summary.Plan) error {
	switch {
	case len(slices.DeleteFunc([]string{s.Metric, s.Formula, s.Slope}, func(text string) bool { return text == "" })) != 1:
		return harness.Invalid(prefix+"metric", "a series requires exactly one of metric, formula and slope")
	case s.Replicate != nil && (*s.Replicate < 0 || *s.Replicate != float64(int(*s.Replicate))):
		return harness.Invalid(prefix+"replicate", "must be a non-negative integer, not %v", *s.Replicate)
	case s.Statistic != "" && (s.Formula != "" || s.Replicate != nil || s.Error == "sd" || p.FindMetric(s.Metric).Curve):
		return harness.Invalid(prefix+"statistic", "requires a scalar metric, and excludes replicate and error: sd")
	}
	if _, err := summary.ParseStatistic(p, s.Statistic); err != nil {
		return harness.Invalid(prefix+"statistic", "%w", err)
	}
	if _, err := parseColor(s.Color); err != nil {
		return harness.Invalid(prefix+"color", "%w", err)
	}
	return cmp.Or(
		ValidateFormula(prefix+"slope", s.Slope, p),
		ValidateOneOf(prefix+"fit", s.Fit, powerFit, exponentialFit, linearFit),
		ValidateOneOf(prefix+"metric", s.Metric, listMetricNames(p, true)...),
		ValidateFormula(prefix+"formula", s.Formula, p),
		ValidateFormula(prefix+"times", s.Times, p),
		ValidateWhere(prefix+"where", s.Where, p),
		ValidateOneOf(prefix+"style", Style(s.Style), Line, Points, LinePoints, Steps, Bars, Vertical),
		ValidateOneOf(prefix+"dash", Dash(s.Dash), Solid, Dashed, Dotted, DashDotted),
		ValidateOneOf(prefix+"error", s.Error, "ci", "se", "sd", "range", "none"),
	)
}

// ValidateOneOf returns an error for field unless value is empty or one of allowed.
func ValidateOneOf[T ~string](field string, value T, allowed ...T) error {
	if value == "" || slices.Contains(allowed, value) {
		return nil
	}
	names := make([]string, len(allowed))
	for i, name := range allowed {
		names[i] = string(name)
	}
	return harness.Invalid(field, "%q is not one of %s", value, strings.Join(names, ", "))
}

// isLogAxis reports whether spec requests a logarithmic scale for axis, which is "x" or "y".
func isLogAxis(spec harness.FigureSpec, axis string) bool {
	return slices.Contains(spec.Log, axis) || slices.Contains(spec.Log, "both")
}

// validateRange returns an error for field unless limits is nil or two increasing numbers, which must be positive if
// log is true.
func validateRange(field string, limits []float64, log bool) error {
	switch {
	case limits == nil:
		return nil
	case len(limits) != 2 || limits[0] >= limits[1]:
		return harness.Invalid(field, "must be two increasing numbers, such as [0, 1], not %v", limits)
	case log && limits[0] <= 0:
		return harness.Invalid(field, "must be positive on a logarithmic axis, but starts at %v", limits[0])
	}
	return nil
}

const maxFileNameBytes = 100

// FormatFileName returns name with an underscore in place of each character that [ValidateName] rejects.
func FormatFileName(name string) string {
	name = strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("-_.", r) {
			return r
		}
		return '_'
	}, name)
	if strings.IndexAny(name, "-.") == 0 {
		name = "_" + name[1:]
	}
	return strings.ToValidUTF8(name[:min(len(name), maxFileNameBytes)], "")
}

// ValidateName returns an error for field unless name is a valid file name on all supported operating systems.
func ValidateName(field, name string) error {
	if name == "" || FormatFileName(name) != name {
		return harness.Invalid(field, "%q is not a valid file name: it must consist of 1 to %d letters, digits, dots, "+
			"hyphens and underscores, and must not start with a dot or a hyphen", name, maxFileNameBytes)
	}
	return nil
}

// ValidateWhere returns an error for field if the filter where has a key that p does not define.
func ValidateWhere(field string, where map[string]harness.Value, p *summary.Plan) error {
	for _, key := range slices.Sorted(maps.Keys(where)) {
		if err := ValidateOneOf(field, key, listKeyNames(p)...); err != nil {
			return err
		}
	}
	return nil
}

// ValidateFormula returns an error for field unless source is empty or compiles with [CompileExpression].
func ValidateFormula(field, source string, p *summary.Plan) error {
	if _, err := CompileExpression(p, source); source != "" && err != nil {
		return harness.Invalid(field, "%w", err)
	}
	return nil
}

// ValidateMetric returns an error for field unless name is a scalar metric of p.
func ValidateMetric(field, name string, p *summary.Plan) error {
	if name == "" {
		return harness.Invalid(field, "must be the name of a metric, but is empty")
	}
	return ValidateOneOf(field, name, listMetricNames(p, false)...)
}

// ValidateNumericKey returns an error for field unless key is empty, or is a key of p whose values are numbers.
func ValidateNumericKey(field, key string, p *summary.Plan) error {
	return ValidateOneOf(field, key, listNumericKeys(p)...)
}
