package config

import (
	"slices"
	"strconv"
	"strings"

	"github.com/eigenlab/eigenlab/harness"
	"github.com/eigenlab/eigenlab/harness/summary"
)

// FormatCellConfig returns the config of plan p, which has one cell and was derived from another plan whose config it still
// contains. The result has the seed, the replicate count and the cell of p, and no figures and claims.
func FormatCellConfig(p *summary.Plan) (string, error) {
	root, err := parseTree(p.Name, p.Config)
	if err != nil {
		return "", err
	}
	root = root.omitKeys("title", "description", "seed", "replicates", "sweep", "figures", "tables", "values", "claims")
	newScalar := func(text string) *node { return root.newNodeAtLocation(scalar, text) }
	root.setValue(newScalar("seed"), newScalar(strconv.FormatUint(p.Seed, 10)))
	root.setValue(newScalar("replicates"), newScalar(strconv.Itoa(p.Replicates.Max)))
	cell := p.Cells[0].Params
	for _, key := range p.Keys {
		if !cell.Has(key.Name) {
			continue
		}
		value := newScalar(cell.Text(key.Name))
		if key.Type == harness.Numbers {
			value.kind = list
			for field := range strings.FieldsSeq(value.text) {
				value.items = append(value.items, newScalar(field))
			}
		}
		root.setPath(root, strings.Split("sweep."+key.Name, "."), value)
	}
	return formatYAML(root), nil
}

// replaceDescriptions replaces the description and the captions of the config by a list of the settings that its cells
// share. Their text was written for the settings before the overrides, so it may be wrong.
func (l *loader) replaceDescriptions() {
	var settings []string
	for _, key := range l.plan.ListKeyNames() {
		value := l.plan.Cells[0].Params[key]
		if !slices.ContainsFunc(l.plan.Cells, func(cell summary.Cell) bool { return cell.Params[key] != value }) {
			settings = append(settings, key+" = "+string(value))
		}
	}
	text := "The settings of this study were changed with --set."
	if settings != nil {
		text += " All cells have " + strings.Join(settings, ", ") + "."
	}
	replaceText := func(parent *node, key string) {
		if parent.getValue(key) != nil {
			parent.setValue(parent.newNodeAtLocation(scalar, key), parent.newNodeAtLocation(scalar, text))
		}
	}
	replaceText(l.root, "description")
	l.root = l.root.omitKeys("title")
	if figures := l.root.getValue("figures"); figures != nil {
		for _, figure := range figures.listItems() {
			replaceText(figure, "caption")
		}
	}
}
