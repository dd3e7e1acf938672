package summary

import (
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/eigenlab/eigenlab/harness"
	"github.com/eigenlab/eigenlab/internal/csvfile"
)

// Plan contains everything that determines a sweep's results. It is stored beside them as plan.json.
type Plan struct {
	Name        string               `json:"name"` // the config's file name, without directory or extension
	Title       string               `json:"title,omitempty"`
	Description string               `json:"description,omitempty"`
	Experiment  string               `json:"experiment"`
	Revision    int                  `json:"revision"`
	Version     string               `json:"version"` // of the program that resolved the config
	Seed        uint64               `json:"seed"`
	Replicates  Replicates           `json:"replicates"`
	Keys        []Key                `json:"keys"` // the columns that describe a cell, in order
	Cells       []Cell               `json:"cells"`
	Methods     []Method             `json:"methods"`
	Metrics     []harness.Metric     `json:"metrics"`
	Figures     []harness.FigureSpec `json:"figures,omitempty"`
	Claims      []harness.ClaimSpec  `json:"claims,omitempty"`
	Tables      []harness.TableSpec  `json:"tables,omitempty"`
	Values      []harness.ValueSpec  `json:"values,omitempty"`
	// Labels has display names, by the name of a key or a value. Those of methods and metrics are in Methods and Metrics.
	Labels     map[string]string `json:"labels,omitempty"`
	Inputs     []Input           `json:"inputs,omitempty"`
	Note       string            `json:"note,omitempty"` // to be shown on every figure
	Statistics []string          `json:"statistics,omitempty"`
	// EncodedValues has the JSON of a script's parameters, by key and value, where it differs from the value's text.
	EncodedValues map[string]map[harness.Value]json.RawMessage `json:"encoded_values,omitempty"`
	// HasProbedMetrics is true if Metrics were found by running a script, so that it must return no others.
	HasProbedMetrics bool `json:"probed_metrics,omitempty"`
	// Flags are the flags of `eigenlab paper` that changed the config of this study.
	Flags []string `json:"flags,omitempty"`
	// IsOverridden is true for the study of a paper whose cells or methods were changed by a flag.
	IsOverridden bool `json:"overridden,omitempty"`
	// SearchHash identifies the sweep and the search that selected the plan's cell. It is empty for other plans.
	SearchHash string `json:"search_hash,omitempty"`
	Config     string `json:"config"` // the YAML after --set, with absolute paths reduced to base names
}

// Replicates specifies the number of replicates in each cell. It is Max if TargetRelativeSE is 0. Otherwise it grows
// from Min to at most Max, until SE ≤ TargetRelativeSE·|mean| for Metric.
type Replicates struct {
	Min              int     `json:"min"`
	Max              int     `json:"max"`
	TargetRelativeSE float64 `json:"target_relative_se,omitempty"`
	Metric           string  `json:"metric,omitempty"`
	// RequiresReliableSE also requires the sample to determine its own standard error. It is false in the plans of
	// format 1, whose stored replicate counts follow the rule without that condition.
	RequiresReliableSE bool `json:"requires_reliable_se,omitempty"`
}

// Key is a sweep key, such as "n" or "spectrum.gap".
type Key struct {
	Name  string       `json:"name"`
	Label string       `json:"label"`
	Type  harness.Type `json:"type"`
}

// Cell is one combination of the sweep's parameters.
type Cell struct {
	ID      string         `json:"id"`                // a hash of the root seed, the experiment, its revision and the parameters
	Seed    harness.Seed   `json:"seed"`              // replicate i draws from Seed.At(i)
	Params  harness.Params `json:"params"`            // a File parameter has the name of its Input as value
	Derived harness.Params `json:"derived,omitempty"` // the values of harness.Param.Derive
}

// Method is one method of the sweep. A config entry with swept parameters gives several, of one Family.
type Method struct {
	ID     string `json:"id"`     // a hash of the kind, its revision, the parameters and any scripts
	Name   string `json:"name"`   // unique in the plan
	Family string `json:"family"` // Name without the swept parameters
	// Label is the display name of LabelledName, which is Name or a prefix of it. Both may be empty.
	Label        string         `json:"label,omitempty"`
	LabelledName string         `json:"labelled_name,omitempty"`
	Kind         string         `json:"kind"`
	Params       harness.Params `json:"params,omitempty"`
	Oracle       bool           `json:"oracle,omitempty"`
	Sensitive    bool           `json:"sensitive,omitempty"` // the method amplifies rounding errors
	Seed         harness.Seed   `json:"seed"`
	Revision     int            `json:"revision,omitempty"`
	Command      *Command       `json:"command,omitempty"`
}

// DefaultTimeout is the time limit of external code for one replicate.
const DefaultTimeout = 300 * time.Second

// GetTimeout returns the time limit for one replicate.
func (c *Command) GetTimeout() time.Duration { return time.Duration(c.Timeout * float64(time.Second)) }

// Command is an external method's program, or a function of a script.
type Command struct {
	Function string          `json:"function,omitempty"` // of Scripts[0]; if it is set, Run is empty
	Run      []string        `json:"run"`                // with absolute paths reduced to base names
	Scripts  []string        `json:"scripts,omitempty"`  // names of the plan's Inputs
	Timeout  float64         `json:"timeout"`            // seconds for one replicate
	Params   json.RawMessage `json:"params,omitempty"`   // the `params` object of each request
}

// Input is a file that the results depend on.
type Input struct {
	Name   string `json:"name"` // its base name
	SHA256 string `json:"sha256"`
	Note   string `json:"note,omitempty"` // to be shown on every figure, such as "New York subset"
}

// ListMetricNames returns the names of the plan's metrics.
func (p *Plan) ListMetricNames() []string {
	names := make([]string, len(p.Metrics))
	for i, metric := range p.Metrics {
		names[i] = metric.Name
	}
	return names
}

// ListMethodNames returns the names of the plan's methods.
func (p *Plan) ListMethodNames() []string {
	names := make([]string, len(p.Methods))
	for i, method := range p.Methods {
		names[i] = method.Name
	}
	return names
}

// DescribeCell formats the cell with the given index by the keys in which the plan's cells differ, such as "n=500 d=3".
func (p *Plan) DescribeCell(cell int) string {
	var parts []string
	params := p.Cells[cell].Params
	for _, key := range p.Keys {
		differs := func(other Cell) bool { return other.Params[key.Name] != params[key.Name] }
		if params.Has(key.Name) && (len(p.Cells) == 1 || slices.ContainsFunc(p.Cells, differs)) {
			parts = append(parts, key.Name+"="+params.Text(key.Name))
		}
	}
	return strings.Join(parts, " ")
}

// ListStoredMetrics returns the metrics whose values are stored, which are all except formulas. Those that the experiment
// computes precede those of scripts.
func (p *Plan) ListStoredMetrics() []harness.Metric {
	stored := slices.DeleteFunc(slices.Clone(p.Metrics), func(m harness.Metric) bool { return m.Formula != "" })
	slices.SortStableFunc(stored, func(a, b harness.Metric) int { return min(len(a.Script), 1) - min(len(b.Script), 1) })
	return stored
}

// ListStoredMetricNames returns the names under which the values of [Plan.ListStoredMetrics] are stored.
func (p *Plan) ListStoredMetricNames() []string {
	var names []string
	for _, metric := range p.ListStoredMetrics() {
		names = append(names, metric.FormatStoredName())
	}
	return names
}

// ListSharedScripts returns the names of the inputs that are the scripts of metrics or perturbations. Every method depends
// on them.
func (p *Plan) ListSharedScripts() []string {
	var names []string
	for _, metric := range p.Metrics {
		names = append(names, metric.Script)
	}
	const scriptKey = harness.PerturbationKey + "." + harness.ScriptPerturbation
	if slices.ContainsFunc(p.Keys, func(key Key) bool { return key.Name == scriptKey && key.Type == harness.File }) {
		for _, cell := range p.Cells {
			names = append(names, cell.Params.Text(scriptKey))
		}
	}
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return name == "" })
}

// CellColumn is the last column of every CSV file that has rows for cells. It contains Cell.ID.
const CellColumn = "cell"

// ListKeyNames returns the names of the plan's keys.
func (p *Plan) ListKeyNames() []string {
	names := make([]string, len(p.Keys))
	for i, key := range p.Keys {
		names[i] = key.Name
	}
	return names
}

// ListKeyColumns returns the names of the key columns of a CSV file that also has otherColumns. A key with the name of one of
// those has the prefix "sweep.".
func (p *Plan) ListKeyColumns(otherColumns []string) []string {
	names := p.ListKeyNames()
	for i, name := range names {
		if name == CellColumn || slices.Contains(otherColumns, name) {
			names[i] = "sweep." + name
		}
	}
	return names
}

// FormatKeyFields returns the CSV fields of a cell's parameters, parallel to [Plan.ListKeyNames]. A key that the cell
// does not have is empty, and a Boolean is TRUE or FALSE, which both R and pandas read as such.
func (p *Plan) FormatKeyFields(cell harness.Params) []string {
	fields := make([]string, len(p.Keys))
	for i, key := range p.Keys {
		fields[i] = string(cell[key.Name])
		x, isNumber := cell[key.Name].ParseFloat()
		switch {
		case key.Type == harness.Boolean:
			fields[i] = strings.ToUpper(fields[i])
		case key.Type == harness.Number && isNumber:
			fields[i] = csvfile.FormatNumber(x)
		}
	}
	return fields
}

// FindMetric returns the plan's metric called name, or the zero value if there is none.
func (p *Plan) FindMetric(name string) harness.Metric {
	if i := slices.IndexFunc(p.Metrics, func(m harness.Metric) bool { return m.Name == name }); i >= 0 {
		return p.Metrics[i]
	}
	return harness.Metric{}
}

// HasExternalCode reports whether computing the plan starts other programs.
func (p *Plan) HasExternalCode() bool {
	return slices.ContainsFunc(p.Methods, func(m Method) bool { return m.Command != nil }) || len(p.ListSharedScripts()) > 0
}
