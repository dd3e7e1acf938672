package config

import (
	"slices"
	"strings"

	"github.com/eigenlab/eigenlab/harness"
	"github.com/eigenlab/eigenlab/harness/internal/plan"
)

// readSweep reads `sweep`, which is a mapping or a list of mappings, and sets the plan's cells to the union of their
// cells, without duplicates. A script's own experiment may omit it, and then has one cell.
func (l *loader) readSweep(valueNode *node) error {
	if valueNode == nil && l.study != nil {
		valueNode = l.root.newNodeAtLocation(mapping, "")
		l.root.appendEntry(l.root.newNodeAtLocation(scalar, "sweep"), valueNode)
	}
	if valueNode == nil || len(valueNode.listItems()) == 0 {
		return l.root.errorf("the config requires the key \"sweep\", with the parameters of %s", l.experiment.Name)
	}
	var perturbations []*node
	if l.study == nil {
		perturbations = listPerturbationItems(valueNode.listItems())
	}
	for _, item := range perturbations {
		keys := listNames(item.omitKeys("kind").keys, func(key *node) string { return harness.PerturbationKey + "." + key.text })
		l.experiment = plan.AddPerturbationParams(l.experiment, keys)
	}
	var cells []combination
	for _, block := range valueNode.listItems() {
		combinations, err := l.expandBlock(block)
		if err != nil {
			return err
		}
		if cells = append(cells, combinations...); len(cells) > maxCells {
			return block.errorf("cell count %d exceeds the limit of %d", len(cells), maxCells)
		}
	}
	if l.study != nil {
		l.declareScriptKeys(cells)
	}
	l.addCells(cells)
	if l.study == nil {
		l.plan.Keys = listSweepKeys(l.experiment.Params, l.plan.Cells)
	}
	if l.options.ReplacesDescriptions && l.isDesignOverridden {
		l.plan.IsOverridden = true
		l.replaceDescriptions()
	}
	if l.study != nil {
		return l.study.checkArguments(l.study.generator, 0, l.listCommonKeys())
	}
	for _, item := range perturbations {
		if err := l.checkPerturbation(item); err != nil {
			return err
		}
	}
	return nil
}

func (l *loader) expandBlock(block *node) ([]combination, error) {
	params := l.experiment.Params
	var err error
	if l.study != nil {
		params, err = l.study.listBlockParams(block)
	} else {
		err = l.rejectOtherExperimentKeys(block)
	}
	if err != nil {
		return nil, err
	}
	return l.expandParams("sweep", "", block, params)
}

// addCells adds the distinct elements of cells to the plan.
func (l *loader) addCells(cells []combination) {
	seen := map[string]bool{}
	for _, p := range cells {
		cell := plan.NewCell(l.plan.Experiment, l.plan.Revision, l.plan.Seed, p.buildParams(), p.listSettings())
		cell.Derived = plan.DeriveParams(l.experiment.Params, cell.Params)
		if !seen[cell.ID] {
			seen[cell.ID] = true
			l.plan.Cells = append(l.plan.Cells, cell)
			l.cellCombinations = append(l.cellCombinations, p)
		}
	}
}

// rejectOtherExperimentKeys returns an error if block has a key that is a parameter of another experiment, but not of
// l.experiment. The error names the other experiment.
func (l *loader) rejectOtherExperimentKeys(block *node) error {
	for _, key := range block.keys {
		hasKey := func(e harness.Experiment) bool {
			return slices.ContainsFunc(e.Params, func(p harness.Param) bool {
				return strings.EqualFold(p.Name, key.text)
			})
		}
		if i := slices.IndexFunc(l.options.Experiments, hasKey); i >= 0 && !hasKey(l.experiment) {
			return key.errorf("unknown key %q in a sweep of %s; it belongs to the experiment %s",
				key.text, l.experiment.Name, l.options.Experiments[i].Name)
		}
	}
	return nil
}
