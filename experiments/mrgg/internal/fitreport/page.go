package fitreport

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/eigenlab/eigenlab/experiments/mrgg/fit"
	"github.com/eigenlab/eigenlab/figures"
)

// topLinkCount is the number of link probabilities that the page lists.
const topLinkCount = 10

// BuildPage returns the HTML report. Its first section is the goodness-of-fit check. Unless the verdict is [fit.Fits],
// the estimates are in collapsed blocks.
func (r Report) BuildPage() figures.Page {
	sections := []figures.Section{r.buildCheckSection(), r.buildEstimateSection()}
	if r.Positions.RowCount > 0 {
		sections = append(sections, r.buildOrderSection())
	}
	inputNotes := figures.NewCodeBlock(strings.Join(r.InputNotes, "\n"))
	return figures.Page{
		Title: "Fit of a Markov random geometric graph",
		Intro: "In this model each node is a point on a sphere, a random step from the one before, " +
			"and the chance of an edge depends on the inner product of two points.",
		Sections: append(sections, figures.Section{Title: "What was read", Blocks: []figures.Block{inputNotes}}),
	}
}

// buildCheckSection returns the section with the verdict and its evidence.
func (r Report) buildCheckSection() figures.Section {
	severities := map[fit.Verdict]figures.Severity{fit.Fits: figures.SeveritySuccess, fit.Misfit: figures.SeverityError, fit.Unclear: figures.SeverityWarning}
	blocks := []figures.Block{figures.NewCallout(severities[r.Verdict], r.Outcome[0]), figures.NewList(r.Outcome[1:]...)}
	for _, table := range r.BuildTables() {
		blocks = append(blocks, figures.NewTable(table))
	}
	if r.Check.Prediction != nil {
		blocks = append(blocks, figures.NewFigure(r.buildDegreeChart()))
	}
	return figures.Section{Title: "Does the model fit?", Blocks: blocks}
}

// buildEstimateSection returns the section with the summary, the warnings and the charts of the estimate.
func (r Report) buildEstimateSection() figures.Section {
	blocks := []figures.Block{figures.NewDefinitionList(r.BuildSummary()...)}
	for _, warning := range r.Warnings {
		blocks = append(blocks, figures.NewCallout(figures.SeverityWarning, warning))
	}
	if r.Positions.RowCount > 0 {
		blocks = append(blocks, r.collapseIfUnreliable("Curves and points",
			figures.NewFigure(r.buildEnvelopeChart()),
			figures.NewFigure(r.buildLatitudeChart()),
			figures.NewFigure(r.buildPositionChart()),
		)...)
	}
	return figures.Section{Title: "Estimate", Blocks: blocks}
}

// buildOrderSection returns the section with the Markov test and the link probabilities of the next node.
func (r Report) buildOrderSection() figures.Section {
	blocks := r.collapseIfUnreliable("Markov test and links",
		figures.NewDefinitionList("Markov test", r.formatMarkovTest()),
		figures.NewParagraph("The test compares the jumps between consecutive points with those of random orders. "+
			"It assumes that the order was not derived from the edges: "+
			"nodes that are ordered by their first link are close to their forerunners in any graph."),
		figures.NewParagraph("The next node is most likely to be linked to these nodes; "+LinksFile+" has all."),
		figures.NewCodeBlock(r.formatTopLinks(topLinkCount)),
	)
	return figures.Section{Title: "Order and the next node", Blocks: blocks}
}

// collapseIfUnreliable returns blocks if the verdict is [fit.Fits], and otherwise one collapsed block that contains
// them and is labelled with title and a warning.
func (r Report) collapseIfUnreliable(title string, blocks ...figures.Block) []figures.Block {
	if r.Verdict == fit.Fits {
		return blocks
	}
	return []figures.Block{figures.NewDetails(title+", not to be relied on", blocks...)}
}

// formatTopLinks returns the count highest link probabilities with the names of their nodes, one on each line.
func (r Report) formatTopLinks(count int) string {
	nodes := make([]int, len(r.Links))
	for i := range nodes {
		nodes[i] = i
	}
	slices.SortStableFunc(nodes, func(a, b int) int { return cmp.Compare(r.Links[b], r.Links[a]) })
	var lines []string
	for _, i := range nodes[:min(count, len(nodes))] {
		lines = append(lines, fmt.Sprintf("%-10.4g %s", r.Links[i], r.getFittedNodeNames()[i]))
	}
	return strings.Join(lines, "\n")
}
