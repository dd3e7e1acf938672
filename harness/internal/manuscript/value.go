package manuscript

import (
	"encoding/json"
	"math"
	"strings"

	"github.com/eigenlab/eigenlab/harness"
	"github.com/eigenlab/eigenlab/harness/chart"
	"github.com/eigenlab/eigenlab/harness/summary"
)

func selectValueGroup(spec harness.ValueSpec, r *summary.Results) (*summary.Group, error) {
	groups, err := selectGroups(r, spec.Name, spec.Metric, spec.Statistic, spec.Where)
	if err != nil {
		return nil, err
	}
	if len(groups) > 1 {
		return nil, harness.Invalid("where", "must select one cell and one method, but matches %d results, which differ in %s",
			len(groups), strings.Join(chart.ListVaryingKeys(r, groups), " and "))
	}
	return groups[0], nil
}

// ValidateValue returns the first error in a value that the config of p declares.
func ValidateValue(spec harness.ValueSpec, p *summary.Plan) error {
	_, err := selectValueGroup(spec, newEmptyResults(p))
	return err
}

// ComputeValues returns the values that the config of r declares.
func ComputeValues(r *summary.Results) (values []chart.Quotation) {
	for _, spec := range r.Plan.Values {
		if g, err := selectValueGroup(spec, r); err == nil { // the config has been validated
			statistic, _ := summary.ParseStatistic(r.Plan, spec.Statistic)
			stat := statistic.ComputeForGroup(r, g, spec.Metric)
			values = append(values, chart.Quotation{Name: spec.Name, Value: stat.Mean, SE: stat.SE})
		}
	}
	return values
}

// EncodeValues returns the content of values.json, in which a missing number is null.
func EncodeValues(values []chart.Quotation) []byte {
	encodeNumber := func(x float64) *float64 {
		if math.IsNaN(x) || math.IsInf(x, 0) {
			return nil
		}
		return &x
	}
	objects := map[string]map[string]*float64{}
	for _, v := range values {
		objects[v.Name] = map[string]*float64{"value": encodeNumber(v.Value), "se": encodeNumber(v.SE)}
	}
	text, _ := json.MarshalIndent(objects, "", "  ") // all numbers are finite
	return append(text, '\n')
}
