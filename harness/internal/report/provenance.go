package report

import (
	"fmt"
	"math"
	"strings"

	"github.com/eigenlab/eigenlab/figures"
	"github.com/eigenlab/eigenlab/harness/chart"
	"github.com/eigenlab/eigenlab/harness/internal/pathcode"
	"github.com/eigenlab/eigenlab/harness/summary"
	"github.com/eigenlab/eigenlab/internal/humanize"
	"github.com/eigenlab/eigenlab/internal/shell"
)

// replicateCounts counts the replicates of a sweep. A group is one combination of a cell and a method.
type replicateCounts struct {
	minPerGroup, maxPerGroup int
	total                    int // including the failed replicates
	failed                   int
	missing                  int // required to reach the plan's minimum in every group
}

func countReplicates(results *summary.Results) replicateCounts {
	counts := replicateCounts{minPerGroup: math.MaxInt}
	for _, group := range results.Groups {
		count := len(group.Replicates)
		counts.minPerGroup = min(counts.minPerGroup, count)
		counts.maxPerGroup = max(counts.maxPerGroup, count)
		counts.total += count
		counts.failed += len(group.Failures)
		counts.missing += max(0, results.Plan.Replicates.Min-count)
	}
	return counts
}

func (c replicateCounts) String() string {
	perGroup := humanize.FormatCount(c.maxPerGroup, "replicate")
	if c.minPerGroup < c.maxPerGroup {
		perGroup = fmt.Sprintf("%d to %s", c.minPerGroup, perGroup)
	}
	return fmt.Sprintf("%s of each cell and method; %d of %d failed", perGroup, c.failed, c.total)
}

// buildWarnings returns a warning if replicates are missing and another if some failed, since both affect the means.
func buildWarnings(results *summary.Results) []figures.Block {
	var blocks []figures.Block
	counts := countReplicates(results)
	if counts.missing > 0 {
		text := fmt.Sprintf("The sweep is unfinished, with %s still to run.", humanize.FormatCount(counts.missing, "replicate"))
		blocks = append(blocks, figures.NewCallout(figures.SeverityWarning, text))
	}
	if counts.failed > 0 {
		text := fmt.Sprintf("Failed, and left out of the means: %d of %d replicates.", counts.failed, counts.total)
		blocks = append(blocks, figures.NewCallout(figures.SeverityWarning, text))
	}
	return blocks
}

// FormatRunCommand returns the command that repeats a sweep from its config, and prints its verdicts.
func FormatRunCommand(p *summary.Plan) string {
	return shell.JoinWords("eigenlab", "run", p.Name+".yaml", "--out", p.Name)
}

// buildProvenance returns blocks with the size, inputs and failures of a sweep whose output is in directory.
func buildProvenance(results *summary.Results, directory string) []figures.Block {
	plan := results.Plan
	var methods, inputs, software []string
	for i := range plan.Methods {
		methods = append(methods, chart.FormatMethodLabel(&plan.Methods[i], plan.Methods[i].Name))
	}
	for _, input := range plan.Inputs {
		inputs = append(inputs, chart.JoinLabels(input.Name, input.Note, "SHA-256 "+input.SHA256))
	}
	for _, s := range results.Software {
		software = append(software, s.Name+" "+s.Version)
	}
	blocks := []figures.Block{figures.NewDefinitionList(
		"Experiment", fmt.Sprintf("%s, revision %d, with seed %d", plan.Experiment, plan.Revision, plan.Seed),
		"Size", humanize.FormatCount(len(plan.Cells), "cell")+"; "+countReplicates(results).String(),
		"Methods", strings.Join(methods, "; "),
		"Inputs", strings.Join(inputs, "; "),
		"Software", strings.Join(software, "; "),
		"Notes", strings.Join(results.Notes, " "),
	)}
	return append(blocks, buildFailureList(results, directory)...)
}

// maxListedFailureCount is the maximum number of groups whose first failure a page shows.
const maxListedFailureCount = 10

// buildFailureList returns a collapsed block with the first failure of each group and the command that replays it from
// directory, for at most maxListedFailureCount groups. It returns nil if no replicate failed.
func buildFailureList(results *summary.Results, directory string) []figures.Block {
	var blocks []figures.Block
	listedCount := 0
	keys := chart.ListVaryingKeys(results, results.Groups)
	for _, group := range results.Groups {
		if len(group.Failures) == 0 || listedCount == maxListedFailureCount {
			continue
		}
		listedCount++
		failure := group.Failures[0]
		counts := fmt.Sprintf("%d of %d failed. The first, and its replay:", len(group.Failures), len(group.Replicates))
		blocks = append(blocks,
			figures.NewParagraph(chart.JoinLabels(chart.DescribeGroup(results.Plan, group, keys), counts)),
			figures.NewCodeBlock(pathcode.RedactPaths(failure.Message)+"\n\n"+group.FormatReplayCommand(directory, failure.Replicate)))
	}
	if blocks == nil {
		return nil
	}
	return []figures.Block{figures.NewDetails("Failures", blocks...)}
}

func formatFooter(results *summary.Results) string {
	return "Computed with eigenlab " + results.Plan.Version + "."
}
