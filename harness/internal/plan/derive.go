package plan

import (
	"slices"
	"strings"

	"github.com/eigenlab/eigenlab/harness"
	"github.com/eigenlab/eigenlab/harness/summary"
)

// NewSetting returns the setting of param, which is called key in its cell.
func NewSetting(key string, param harness.Param, value harness.Value) Setting {
	setting := Setting{Key: key, Value: value, IsDefault: value == param.Default, SharesDraws: param.SharesDraws}
	if param.GetRevision != nil {
		setting.Revision = param.GetRevision(value)
	}
	return setting
}

// DeriveParams returns the values that cell implies for those of params that it omits, or nil if there are none.
func DeriveParams(params []harness.Param, cell harness.Params) harness.Params {
	var derived harness.Params
	for _, param := range params {
		if param.Derive == nil || cell.Has(param.Name) || param.Derive(cell) == "" {
			continue
		}
		if derived == nil {
			derived = harness.Params{}
		}
		derived[param.Name] = param.Derive(cell)
	}
	return derived
}

// VisitParams calls visit for each of params that cell has, including those of its variants, with its dotted key.
// A parameter inherits SharesDraws from its parents.
func VisitParams(params []harness.Param, cell harness.Params, visit func(key string, param harness.Param)) {
	for _, param := range params {
		if !cell.Has(param.Name) {
			continue
		}
		visit(param.Name, param)
		for _, variant := range param.Variants {
			if variant.Name == cell.Text(param.Name) {
				VisitParams(variant.Params, cell.GetVariantParams(param.Name), func(key string, child harness.Param) {
					child.SharesDraws = child.SharesDraws || param.SharesDraws
					visit(param.Name+"."+key, child)
				})
			}
		}
	}
}

// BindCells returns a sweep with the experiment and the files of s, and a copy of the plan p whose cells have the given
// parameters. Their IDs and seeds are those that a config with the seed of p would give them.
func (s *Sweep) BindCells(p summary.Plan, cells ...harness.Params) (*Sweep, error) {
	p.Cells = nil
	for _, params := range cells {
		var settings []Setting
		VisitParams(s.experiment.Params, params, func(key string, param harness.Param) {
			value := params[key]
			if param.Type == harness.File {
				value = harness.Value(p.Inputs[slices.IndexFunc(p.Inputs, func(input summary.Input) bool { return input.Name == string(value) })].SHA256)
			}
			settings = append(settings, NewSetting(key, param, value))
		})
		cell := NewCell(p.Experiment, p.Revision, p.Seed, params, settings)
		cell.Derived = DeriveParams(s.experiment.Params, params)
		p.Cells = append(p.Cells, cell)
	}
	return BindExperiment(&p, s.Sources, s.experiment)
}

// AddPerturbationParams returns experiment with a parameter of the perturbation script for each of keys that has the form
// perturbation.NAME. Such a script declares its parameters only in its own code.
func AddPerturbationParams(experiment harness.Experiment, keys []string) harness.Experiment {
	i := slices.IndexFunc(experiment.Params, func(p harness.Param) bool { return p.Name == harness.PerturbationKey && p.Variants != nil })
	if i < 0 {
		return experiment
	}
	experiment.Params = slices.Clone(experiment.Params)
	variants := slices.Clone(experiment.Params[i].Variants)
	experiment.Params[i].Variants = variants
	variant := &variants[len(variants)-1]
	for _, key := range keys {
		name, isPerturbationKey := strings.CutPrefix(key, harness.PerturbationKey+".")
		if isPerturbationKey && !slices.ContainsFunc(variant.Params, func(p harness.Param) bool { return strings.EqualFold(p.Name, name) }) {
			variant.Params = append(slices.Clip(variant.Params), harness.Param{Name: name, Type: harness.Text, Optional: true})
		}
	}
	return experiment
}
