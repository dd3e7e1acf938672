package config

import (
	"slices"

	"github.com/eigenlab/eigenlab/harness"
	"github.com/eigenlab/eigenlab/harness/summary"
)

const (
	defaultSeed          = 1
	defaultReplicates    = 100
	defaultMinReplicates = 20      // with target_relative_se
	defaultMaxReplicates = 100_000 // with target_relative_se
	maxReplicates        = 1_000_000_000
)

// readReplicates reads `replicates`, which is a count or a mapping {target_relative_se, min, max, metric}.
func (l *loader) readReplicates(valueNode *node) (err error) {
	count := defaultReplicates
	if valueNode != nil && valueNode.kind == mapping {
		return l.readTargetPrecision(valueNode)
	}
	if valueNode != nil {
		count, err = valueNode.parseInteger("replicates", harness.Between(1, maxReplicates))
	}
	l.plan.Replicates = summary.Replicates{Min: count, Max: count}
	return err
}

// readTargetPrecision reads the mapping form of `replicates`. The default metric is the plan's first scalar metric.
func (l *loader) readTargetPrecision(valueNode *node) (err error) {
	if err := valueNode.checkKeys("replicates", []string{"target_relative_se", "min", "max", "metric"}); err != nil {
		return err
	}
	rule := summary.Replicates{Min: defaultMinReplicates, Max: defaultMaxReplicates, RequiresReliableSE: true}
	target := valueNode.getValue("target_relative_se")
	if target == nil {
		return valueNode.errorf("replicates must be a count, or a mapping with the key target_relative_se")
	}
	rule.TargetRelativeSE, err = target.parseNumber("target_relative_se")
	if err != nil {
		return err
	}
	unitInterval := &harness.Range{Max: 1, OpenMin: true, OpenMax: true}
	err = target.checkNumber("target_relative_se", rule.TargetRelativeSE, harness.Number, unitInterval)
	if err != nil {
		return err
	}
	if minNode := valueNode.getValue("min"); minNode != nil {
		rule.Min, err = minNode.parseInteger("min", harness.Between(2, maxReplicates))
		if err != nil {
			return err
		}
	}
	rule.Max = max(rule.Max, rule.Min)
	if maxNode := valueNode.getValue("max"); maxNode != nil {
		rule.Max, err = maxNode.parseInteger("max", harness.Between(float64(rule.Min), maxReplicates))
		if err != nil {
			return err
		}
	}
	scalarMetrics := slices.DeleteFunc(slices.Clone(l.plan.Metrics), func(m harness.Metric) bool { return m.Curve })
	if len(scalarMetrics) == 0 {
		return valueNode.errorf("target_relative_se requires a scalar metric, but metrics lists only curves")
	}
	metricIndex := 0
	if metric := valueNode.getValue("metric"); metric != nil {
		names := listNames(scalarMetrics, func(m harness.Metric) string { return m.Name })
		metricIndex, err = metric.parseChoice("metric of this sweep", names)
		if err != nil {
			return err
		}
	}
	rule.Metric = scalarMetrics[metricIndex].Name
	l.plan.Replicates = rule
	return nil
}
