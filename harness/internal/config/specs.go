package config

import (
	"cmp"
	"errors"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/eigenlab/eigenlab/harness"
	"github.com/eigenlab/eigenlab/harness/internal/plan"
	"github.com/eigenlab/eigenlab/harness/summary"
)

func (l *loader) readFigures(valueNode *node) error {
	getName := func(spec harness.FigureSpec) string { return spec.Name }
	return l.readSpecs("figures", valueNode, &l.plan.Figures, getName, l.options.ValidateFigure)
}

func (l *loader) readTables(valueNode *node) error {
	return l.readSpecs("tables", valueNode, &l.plan.Tables, func(spec harness.TableSpec) string { return spec.Name }, l.options.ValidateTable)
}

func (l *loader) readValues(valueNode *node) error {
	return l.readSpecs("values", valueNode, &l.plan.Values, func(spec harness.ValueSpec) string { return spec.Name }, l.options.ValidateValue)
}

// readLabels reads `labels`, and copies those of methods and metrics to them. A name that the sweep lacks is an error only if it resembles one
// that it has, because labels may be shared with other sweeps.
func (l *loader) readLabels(valueNode *node) error {
	p := l.plan
	if err := l.newSectionReader("labels", &p.Labels)(valueNode); err != nil || valueNode == nil {
		return err
	}
	isKnown := map[string]bool{}
	for i, method := range p.Methods {
		baseName, _, _ := strings.Cut(method.Name, "(")
		for _, name := range []string{baseName, method.Family, method.Name} {
			isKnown[name] = true
			if p.Labels[name] != "" {
				p.Methods[i].Label, p.Methods[i].LabelledName = p.Labels[name], name
			}
		}
	}
	for i, metric := range p.Metrics {
		isKnown[metric.Name] = true
		p.Metrics[i].Label = cmp.Or(p.Labels[metric.Name], metric.Label)
	}
	for _, cell := range p.Cells {
		for key, value := range cell.Params {
			isKnown[key], isKnown[string(value)] = true, true
		}
	}
	const minCheckedLength = 5 // shorter names resemble each other by chance
	for _, key := range valueNode.keys {
		similar := findSimilarName(key.text, slices.Sorted(maps.Keys(isKnown)))
		if !isKnown[key.text] && len(similar) >= minCheckedLength && p.Labels[similar] == "" && !strings.Contains(key.text, "=") && !l.isDesignOverridden {
			return key.errorf("labels has the unknown name %q; did you mean %q?", key.text, similar)
		}
	}
	return nil
}

func (l *loader) readClaims(valueNode *node) error {
	getID := func(spec harness.ClaimSpec) string { return spec.ID }
	return l.readSpecs("claims", valueNode, &l.plan.Claims, getID, func(spec harness.ClaimSpec, p *summary.Plan) error {
		if l.options.ValidateClaim != nil {
			if err := l.options.ValidateClaim(spec, p); err != nil {
				return err
			}
		}
		return l.checkSearchRanges(spec.Search)
	})
}

// checkSearchRanges returns an error if a range contains a value that its parameter does not accept, or no integer for an
// integer parameter.
func (l *loader) checkSearchRanges(ranges map[string]harness.SearchRange) (err error) {
	for i := 0; i < len(l.plan.Cells) && ranges != nil && err == nil; i++ {
		plan.VisitParams(l.experiment.Params, l.plan.Cells[i].Params, func(key string, param harness.Param) {
			r, isSearched := ranges[key]
			switch {
			case !isSearched:
			case !param.Range.ContainsValue(r.From) || !param.Range.ContainsValue(r.To):
				err = harness.Invalid("search."+key, "%s must be %v, but the range is from %v to %v", key, param.Range, r.From, r.To)
			case param.Type == harness.Integer && math.Ceil(r.From) > r.To:
				err = harness.Invalid("search."+key, "the range from %v to %v contains no integer", r.From, r.To)
			}
		})
	}
	return err
}

// readSpecs decodes the list valueNode of the named section into specs. The names that getName returns must be unique.
// Unless validate is nil, it is called with each entry and the plan.
func (l *loader) readSpecs[T any](
	section string, valueNode *node, specs *[]T, getName func(T) string, validate func(T, *summary.Plan) error,
) error {
	if err := l.newSectionReader(section, specs)(valueNode); err != nil {
		return err
	}
	seen := map[string]bool{}
	for i, spec := range *specs {
		location := valueNode.listItems()[i]
		lowerName := strings.ToLower(getName(spec)) // Names become file names, and some file systems ignore case.
		if seen[lowerName] {
			return location.errorf("two %s are called %q", section, getName(spec))
		}
		seen[lowerName] = true
		if validate == nil {
			continue
		}
		if err := validate(spec, l.plan); err != nil {
			if paramErr, ok := errors.AsType[*harness.ParamError](err); ok {
				location = location.findDeepestNode(paramErr.Key)
			}
			return location.errorf("%w", err)
		}
	}
	return nil
}
