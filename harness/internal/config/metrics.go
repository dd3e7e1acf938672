package config

import (
	"bytes"
	"cmp"
	"context"
	"os"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/eigenlab/eigenlab/harness"
	"github.com/eigenlab/eigenlab/harness/internal/script"
	"github.com/eigenlab/eigenlab/harness/summary"
	"github.com/eigenlab/eigenlab/internal/inputerr"
)

// metricSpec is an item of `metrics`.
type metricSpec struct {
	Name    string `doc:"The metric's name."                                                        json:"name"`
	Goal    string `doc:"The better direction. Methods are ranked only on a metric that has one."   enum:"lower,higher"      json:"goal,omitempty"`
	Label   string `doc:"The metric's name in figures."                                             json:"label,omitempty"`
	Formula string `doc:"A formula of the sweep's keys, method parameters and other metrics."       json:"formula,omitempty"`
	Script  string `doc:"A Python or R script whose function compute_metrics returns this metric." json:"script,omitempty"`
}

var identifierPattern = regexp.MustCompile(`\b[A-Za-z_][\w.]*`)

// readMetrics reads `metrics`. The default is every metric of the experiment that is not optional.
func (l *loader) readMetrics(valueNode *node) error {
	var specs []metricSpec
	if err := l.newSectionReader("metrics", &specs)(valueNode); err != nil {
		return err
	}
	if valueNode != nil && len(specs) == 0 {
		return valueNode.errorf("metrics is an empty list; omit the key to compute the default metrics")
	}
	if l.study != nil {
		if err := l.declareScriptMetrics(specs); err != nil {
			return err
		}
	}
	if valueNode == nil {
		l.plan.Metrics = slices.DeleteFunc(slices.Clone(l.experiment.Metrics), func(m harness.Metric) bool { return m.Optional })
		return nil
	}
	for i, spec := range specs {
		if err := l.addMetric(spec, valueNode.listItems()[i]); err != nil {
			return err
		}
	}
	for i, spec := range specs {
		if err := l.completeFormula(spec, valueNode.listItems()[i].findDeepestNode("formula")); err != nil {
			return err
		}
	}
	return nil
}

func (l *loader) addMetric(spec metricSpec, item *node) error {
	metric, err := l.buildMetric(spec, item)
	if err != nil {
		return err
	}
	metric.Label = cmp.Or(spec.Label, metric.Label)
	if goalNode := item.getValue("goal"); goalNode != nil {
		goals := []string{string(harness.Minimise), string(harness.Maximise)}
		i, err := goalNode.parseChoice("goal", goals)
		if err != nil {
			return err
		}
		metric.Goal = harness.Goal(goals[i])
	}
	switch existing := l.plan.FindMetric(metric.Name); {
	case existing.Name == "":
		l.plan.Metrics = append(l.plan.Metrics, metric)
	case !reflect.DeepEqual(existing, metric):
		return item.errorf("two metrics are called %q", metric.Name)
	}
	return nil
}

// buildMetric returns the metric of the experiment that spec names, or the one that it defines.
func (l *loader) buildMetric(spec metricSpec, item *node) (harness.Metric, error) {
	nameNode := item.findDeepestNode("name")
	names := listNames(l.experiment.Metrics, func(m harness.Metric) string { return m.Name })
	metric := harness.Metric{Name: spec.Name, Formula: spec.Formula}
	switch {
	case spec.Formula+spec.Script == "":
		i, err := nameNode.parseChoice("metric", names)
		if err != nil {
			return metric, err
		}
		return l.experiment.Metrics[cmp.Or(slices.Index(names, spec.Name)+1, i+1)-1], nil
	case spec.Formula != "" && spec.Script != "":
		return metric, item.errorf("the metric %s has both a formula and a script; remove one", spec.Name)
	case slices.Contains(names, spec.Name) || l.isColumnName(spec.Name):
		return metric, nameNode.errorf("%q is already the name of a metric, a key or a column of the results", spec.Name)
	case spec.Formula != "":
		return metric, nil
	case l.study != nil:
		return metric, item.errorf("the metrics of a script's own experiment come from its function %s; remove the key script", script.MetricsFunction)
	}
	s, err := l.loadScript(item.getValue(scriptKey))
	if err != nil {
		return metric, err
	}
	f, err := s.findFunction(script.MetricsFunction, item)
	if err != nil {
		return metric, err
	}
	const hashLength = 16
	metric.Script, metric.ScriptHash = s.Name, s.SHA256[:hashLength]
	return metric, s.checkArguments(f, metricsPositionalCount, l.listCommonKeys())
}

func (l *loader) isColumnName(name string) bool {
	return slices.Contains(slices.Concat(l.plan.ListKeyNames(), []string{"method", "replicate", summary.CellColumn}), name)
}

// completeFormula adds the metrics of the experiment that the formula of spec uses, if it has one, and validates it. A formula
// may use only those other formulas that precede it.
func (l *loader) completeFormula(spec metricSpec, location *node) error {
	identifiers := identifierPattern.FindAllString(spec.Formula, -1)
	for _, metric := range l.experiment.Metrics {
		if slices.Contains(identifiers, metric.Name) && l.plan.FindMetric(metric.Name).Name == "" {
			l.plan.Metrics = append(l.plan.Metrics, metric)
		}
	}
	if spec.Formula == "" || l.options.ValidateFormula == nil {
		return nil
	}
	scope := *l.plan
	index := slices.Index(scope.ListMetricNames(), spec.Name)
	scope.Metrics = slices.Concat(scope.Metrics[:index], slices.DeleteFunc(slices.Clone(scope.Metrics[index:]), func(m harness.Metric) bool { return m.Formula != "" }))
	if err := l.options.ValidateFormula("formula", spec.Formula, &scope); err != nil {
		return location.errorf("metric %s: %w", spec.Name, err)
	}
	if len(l.plan.ListStoredMetrics()) == 0 {
		return location.errorf("metrics must include one that is not a formula")
	}
	return nil
}

// declareScriptMetrics sets the metrics of a script's own experiment. The script is run to find their names, unless specs
// lists them and each name occurs in its text.
func (l *loader) declareScriptMetrics(specs []metricSpec) (err error) {
	text, _ := os.ReadFile(l.study.driver.Path) // without the text, the script is run
	var names []string
	for _, spec := range specs {
		if spec.Formula == "" {
			names = append(names, spec.Name)
		}
	}
	isQuoted := func(name string) bool {
		return regexp.MustCompile(`(^|\W)` + regexp.QuoteMeta(name) + `["']?\s*[]:=]`).Match(bytes.ToValidUTF8(text, nil))
	}
	scope := *l.plan
	for _, spec := range specs {
		scope.Metrics = append(scope.Metrics, harness.Metric{Name: spec.Name})
	}
	isUnresolved := func(spec metricSpec) bool {
		if spec.Formula == "" {
			return !isQuoted(spec.Name)
		}
		return l.options.ValidateFormula != nil && l.options.ValidateFormula("formula", spec.Formula, &scope) != nil
	}
	if names == nil || slices.ContainsFunc(specs, isUnresolved) {
		names = slices.DeleteFunc(names, func(name string) bool { return !isQuoted(name) })
		probed, err := l.probeMetricNames()
		if err != nil {
			return err
		}
		names = append(probed, names...)
	}
	l.plan.HasProbedMetrics = specs == nil
	for i, name := range names {
		if l.isColumnName(name) || strings.TrimSpace(name) == "" {
			return l.study.errorf(l.study.scorer, "the metric %q has the name of a key or of a column of the results; rename it", name)
		}
		if !slices.Contains(names[:i], name) {
			l.experiment.Metrics = append(l.experiment.Metrics, harness.Metric{Name: name})
		}
	}
	return nil
}

// probeMetricNames runs each method in the first cell in which any succeeds, and returns the names of their metrics.
func (l *loader) probeMetricNames() (names []string, firstErr error) {
	const maxCellCount, maxReplicateCount = 4, 5
	var methods []int
	for i, method := range l.plan.Methods {
		if i == 0 || method.Family != l.plan.Methods[i-1].Family {
			methods = append(methods, i)
		}
	}
	cellStep := (len(l.plan.Cells)-1)/maxCellCount + 1
	for cell := 0; cell < len(l.plan.Cells); cell += cellStep {
		seeds := make([]harness.Seed, maxReplicateCount)
		for i := range seeds {
			seeds[i] = l.plan.Cells[cell].Seed.At(i)
		}
		simulation := script.NewSimulation(l.plan, cell, methods, nil)
		names, err := l.study.driver.ProbeMetrics(context.Background(), simulation, seeds)
		if names != nil {
			return names, nil
		}
		firstErr = cmp.Or(firstErr, err)
	}
	if firstErr == nil {
		return nil, l.study.errorf(l.study.scorer, "%s returns no metric", script.MetricsFunction)
	}
	return nil, inputerr.NewAt(l.study.driver.Path, 0, 0, "every trial call failed: %w", firstErr)
}

// readStatistics reads `statistics`.
func (l *loader) readStatistics(valueNode *node) error {
	var names []string
	if err := l.newSectionReader("statistics", &names)(valueNode); err != nil {
		return err
	}
	for i, name := range names {
		statistic, err := summary.ParseStatistic(l.plan, name)
		if err != nil {
			return valueNode.listItems()[i].errorf("%w", err)
		}
		if !slices.Contains(l.plan.Statistics, statistic.Name) {
			l.plan.Statistics = append(l.plan.Statistics, statistic.Name)
		}
	}
	return nil
}
