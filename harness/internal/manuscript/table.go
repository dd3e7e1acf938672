// Package manuscript builds the pivot tables and the quoted values that a config declares.
package manuscript

import (
	"cmp"
	"slices"
	"strings"

	"github.com/eigenlab/eigenlab/harness"
	"github.com/eigenlab/eigenlab/harness/chart"
	"github.com/eigenlab/eigenlab/harness/internal/compare"
	"github.com/eigenlab/eigenlab/harness/summary"
	"github.com/eigenlab/eigenlab/internal/humanize"
)

// selectGroups validates the fields that tables and values share, and returns the groups of r that where selects and metric applies to.
func selectGroups(r *summary.Results, name, metric, statistic string, where map[string]harness.Value) ([]*summary.Group, error) {
	p := r.Plan
	if err := cmp.Or(chart.ValidateName("name", name), chart.ValidateMetric("metric", metric, p), chart.ValidateWhere("where", where, p)); err != nil {
		return nil, err
	}
	if _, err := summary.ParseStatistic(p, statistic); err != nil {
		return nil, harness.Invalid("statistic", "%w", err)
	}
	groups := slices.DeleteFunc(r.SelectGroups(where), func(g *summary.Group) bool { return !p.FindMetric(metric).AppliesToMethod(g.Method.Kind) })
	if len(groups) == 0 {
		return nil, harness.Invalid("where", "matches no cell and method of the sweep")
	}
	return groups, nil
}

// newEmptyResults returns the groups of p without replicates.
func newEmptyResults(p *summary.Plan) *summary.Results {
	r := &summary.Results{Plan: p}
	for i, cell := range p.Cells {
		for m := range p.Methods {
			r.Groups = append(r.Groups, &summary.Group{Cell: cell.Params, CellIndex: i, Method: &p.Methods[m]})
		}
	}
	return r
}

// pivot is the layout of a table.
type pivot struct {
	groups              []*summary.Group
	rowKeys, columnKeys []string // with the subkeys that vary
}

func newPivot(spec harness.TableSpec, r *summary.Results) (pivot, error) {
	groups, err := selectGroups(r, spec.Name, spec.Metric, spec.Statistic, spec.Where)
	if err != nil {
		return pivot{}, err
	}
	varying := chart.ListVaryingKeys(r, groups)
	addSubkeys := func(field string, keys []string) (expanded []string) {
		for _, key := range keys {
			err = cmp.Or(err, chart.ValidateWhere(field, map[string]harness.Value{key: ""}, r.Plan))
			expanded = append(expanded, key)
			for _, subkey := range varying {
				if strings.HasPrefix(subkey, key+".") && !slices.Contains(slices.Concat(spec.Rows, spec.Columns), subkey) {
					expanded = append(expanded, subkey)
				}
			}
		}
		return expanded
	}
	p := pivot{groups: groups, rowKeys: addSubkeys("rows", spec.Rows), columnKeys: addSubkeys("columns", spec.Columns)}
	if spec.Columns == nil && !slices.ContainsFunc(spec.Rows, summary.IsMethodKey) {
		p.columnKeys = []string{"method"}
	}
	if spec.Rows == nil {
		p.rowKeys = slices.DeleteFunc(varying, func(key string) bool { return slices.Contains(p.columnKeys, key) })
	}
	if i := slices.IndexFunc(p.rowKeys, func(key string) bool { return slices.Contains(p.columnKeys, key) }); i >= 0 {
		err = cmp.Or(err, harness.Invalid("columns", "%s is already a key of the rows", p.rowKeys[i]))
	}
	for _, entry := range summary.SplitBy(groups, slices.Concat(p.rowKeys, p.columnKeys)...) {
		if len(entry) > 1 && err == nil {
			err = harness.Invalid("rows", "an entry would combine results that differ in %s; add that to rows, columns or where",
				strings.Join(chart.ListVaryingKeys(r, entry), " and "))
		}
	}
	return p, err
}

// ValidateTable returns the first error in a table that the config of p declares.
func ValidateTable(spec harness.TableSpec, p *summary.Plan) error {
	_, err := newPivot(spec, newEmptyResults(p))
	return err
}

// Table is a pivot table in two forms.
type Table struct {
	Rounded chart.Table // "value ± se", for Markdown, LaTeX and the report
	Exact   chart.Table // with a column of values and one of standard errors for each column of Rounded, for CSV
}

// BuildTables returns the tables that the config of r declares.
func BuildTables(r *summary.Results) (tables []Table) {
	for _, spec := range r.Plan.Tables {
		if p, err := newPivot(spec, r); err == nil { // the config has been validated
			tables = append(tables, p.buildTable(spec, r))
		}
	}
	return tables
}

func (p pivot) buildTable(spec harness.TableSpec, r *summary.Results) Table {
	statistic, _ := summary.ParseStatistic(r.Plan, spec.Statistic)
	label := chart.GetMetricLabel(r.Plan, spec.Metric)
	rounded := chart.Table{
		Name: spec.Name, Title: cmp.Or(spec.Title, label), KeyColumnCount: len(p.rowKeys), BoldCells: map[[2]int]bool{},
		Note: "Each entry is the " + cmp.Or(statistic.Name, "mean") + " ± its standard error.",
	}
	exact := chart.Table{Columns: slices.Clone(p.rowKeys)}
	for _, key := range p.rowKeys {
		rounded.Columns = append(rounded.Columns, chart.GetKeyLabel(r.Plan, key))
	}
	columnIndices := map[*summary.Group]int{}
	columns := summary.SplitInOrder(p.groups, p.columnKeys)
	for j, column := range columns {
		name := cmp.Or(strings.Join(chart.FormatKeyValues(column[0], p.columnKeys), " "), spec.Metric)
		exact.Columns = append(exact.Columns, name, name+"_se")
		rounded.Columns = append(rounded.Columns, cmp.Or(chart.DescribeGroup(r.Plan, column[0], p.columnKeys), label))
		for _, g := range column {
			columnIndices[g] = j
		}
	}
	isBest := findBestGroups(r, spec, p.groups)
	failedCount := 0
	for i, row := range summary.SplitInOrder(p.groups, p.rowKeys) {
		entries, numbers := slices.Repeat([]string{"–"}, len(columns)), make([]string, 2*len(columns))
		for _, g := range row {
			j, stat := columnIndices[g], statistic.ComputeForGroup(r, g, spec.Metric)
			entries[j] = chart.FormatEstimate(stat.Mean, stat.SE)
			numbers[2*j], numbers[2*j+1] = chart.FormatExact(stat.Mean), chart.FormatExact(stat.SE)
			if len(g.Failures) > 0 {
				entries[j] += "†"
				failedCount += len(g.Failures)
			}
			if isBest[g] {
				rounded.BoldCells[[2]int{i, len(p.rowKeys) + j}] = true
			}
		}
		rounded.Rows = append(rounded.Rows, append(chart.FormatKeyLabels(r.Plan, row[0], p.rowKeys), entries...))
		exact.Rows = append(exact.Rows, append(chart.FormatKeyValues(row[0], p.rowKeys), numbers...))
	}
	if len(rounded.BoldCells) > 0 {
		rounded.Note += " Bold marks a method that is significantly better than each of the others, on paired draws."
	}
	if failedCount > 0 {
		rounded.Note += " † marks an entry that omits failures; there are " + humanize.FormatCount(failedCount, "failed replicate") + " in all."
	}
	return Table{rounded, exact}
}

// findBestGroups returns those of groups whose mean is better than that of every other method in their cell, by the paired comparison of the
// whole sweep. Oracles do not compete.
func findBestGroups(r *summary.Results, spec harness.TableSpec, groups []*summary.Group) map[*summary.Group]bool {
	comparison := compare.NewComparison(r)
	if comparison == nil || spec.Statistic != "" && !strings.EqualFold(spec.Statistic, "mean") {
		return nil
	}
	i := slices.IndexFunc(comparison.Metrics, func(m compare.MetricComparison) bool { return m.Metric.Name == spec.Metric })
	if i < 0 {
		return nil
	}
	competitors := slices.DeleteFunc(slices.Clone(groups), func(g *summary.Group) bool { return g.Method.Oracle || g.ComputeStat(spec.Metric).N == 0 })
	isBest := map[*summary.Group]bool{}
	for _, cell := range summary.SplitBy(competitors, r.Plan.ListKeyNames()...) {
		for _, g := range cell {
			isBest[g] = len(cell) > 1 && !slices.ContainsFunc(cell, func(other *summary.Group) bool {
				return other != g && comparison.Metrics[i].ComparePair(g, other).Outcome != compare.Better
			})
		}
	}
	return isBest
}
