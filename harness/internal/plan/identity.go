// Package plan derives the identities and seeds of a plan, binds it to an experiment, and divides it into shards.
package plan

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"

	"github.com/eigenlab/eigenlab/harness"
	"github.com/eigenlab/eigenlab/harness/summary"
)

// Setting is a parameter value as it is hashed into seeds and identities.
type Setting struct {
	Key         string
	Value       harness.Value // the checksum, for a File parameter
	IsDefault   bool
	SharesDraws bool
	Revision    int // part of the cell's ID, and not of its seed
}

// NewCell returns a cell whose ID and seed are hashes of its content. Settings at their default are excluded, so that a
// later release can add a parameter without changing them.
func NewCell(experiment string, revision int, seed uint64, params harness.Params, settings []Setting) summary.Cell {
	root := fmt.Sprintf("%d\n%s\n", seed, experiment)
	seededSettings := slices.DeleteFunc(slices.Clone(settings), func(s Setting) bool { return s.SharesDraws })
	content := fmt.Sprintf("%s%d\n%s", root, revision, serializeSettings(settings))
	for _, setting := range settings {
		if setting.Revision != 0 {
			content += fmt.Sprintf("%q@%d\n", setting.Key, setting.Revision)
		}
	}
	return summary.Cell{
		ID:     hashContent(content),
		Seed:   harness.NewSeed(root + serializeSettings(seededSettings)),
		Params: params,
	}
}

// SetIDAndSeed sets the ID and the seed of m to hashes of its content. program contains an external method's
// arguments and script checksums. It is excluded from the seed, so that editing a script does not change its random numbers.
func SetIDAndSeed(m *summary.Method, settings []Setting, program []string) {
	content := m.Kind + "\n" + serializeSettings(settings)
	if m.Command != nil {
		content += m.Command.Function
	}
	m.ID = hashContent(fmt.Sprintf("%s%d\n%q", content, m.Revision, program))
	m.Seed = harness.NewSeed(content)
}

// ComputeDesignHash hashes the cells, methods and metrics of p, in order. It ignores the number of replicates.
func ComputeDesignHash(p *summary.Plan) string {
	var content strings.Builder
	for _, cell := range p.Cells {
		content.WriteString(cell.ID)
	}
	for _, method := range p.Methods {
		fmt.Fprintf(&content, "\n%s %q", method.ID, method.Name)
	}
	fmt.Fprintf(&content, "\n%q", p.ListStoredMetricNames())
	for _, metric := range p.Metrics {
		if metric.Formula != "" {
			fmt.Fprintf(&content, "\n%q=%q", metric.Name, metric.Formula)
		}
	}
	return hashContent(content.String())
}

// ComputePlanHash returns a hash that is equal for two plans exactly when their summaries must be equal.
func ComputePlanHash(p *summary.Plan) string {
	rule := p.Replicates
	content := fmt.Sprintf("%s{%d %d %v %s}", ComputeDesignHash(p), rule.Min, rule.Max, rule.TargetRelativeSE, rule.Metric)
	if rule.RequiresReliableSE {
		content += " reliable"
	}
	return hashContent(content)
}

func serializeSettings(settings []Setting) string {
	var lines []string
	for _, s := range settings {
		if !s.IsDefault {
			lines = append(lines, fmt.Sprintf("%q=%q\n", s.Key, s.Value))
		}
	}
	slices.Sort(lines)
	return strings.Join(lines, "")
}

func hashContent(content string) string {
	const idBytes = 12
	sum := sha256.Sum256([]byte(content))
	return hex.EncodeToString(sum[:idBytes])
}
