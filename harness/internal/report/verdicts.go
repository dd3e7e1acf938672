package report

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/eigenlab/eigenlab/figures"
	"github.com/eigenlab/eigenlab/harness/chart"
	"github.com/eigenlab/eigenlab/harness/claim"
	"github.com/eigenlab/eigenlab/internal/humanize"
)

const verdictsID = "verdicts"

// The indices of the filters of a page with verdicts.
const (
	paperFilter = iota
	verdictFilter
)

// encodeClaims returns the content of claims.json.
func encodeClaims(results []claim.Result) []byte {
	var file bytes.Buffer
	encoder := json.NewEncoder(&file)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", " ")
	_ = encoder.Encode(append([]claim.Result{}, results...)) // cannot fail: every number is finite or has its own encoding
	return file.Bytes()
}

func replaceHyphens[T ~string](name T) string { return strings.ReplaceAll(string(name), "-", " ") }

// newCauseBadge returns the badge of a contradiction with the given cause, which may be empty.
func newCauseBadge(cause claim.Cause) figures.Badge {
	return map[claim.Cause]figures.Badge{
		"":                       {Text: string(claim.Contradicted), Severity: figures.SeverityError},
		claim.FalseAsStated:      {Text: "false as stated", Severity: figures.SeverityError},
		claim.Misprint:           {Text: "misprint", Severity: figures.SeverityNotice},
		claim.PaperAndCodeDiffer: {Text: "paper and code differ", Severity: figures.SeverityNotice},
	}[cause]
}

func newVerdictBadge(r claim.Result) figures.Badge {
	if r.Cause != "" {
		badge := newCauseBadge(r.Cause)
		badge.Text = string(r.Verdict) + ": " + badge.Text
		return badge
	}
	severities := map[claim.Verdict]figures.Severity{
		claim.Consistent:   figures.SeveritySuccess,
		claim.Inconclusive: figures.SeverityWarning,
		claim.Contradicted: figures.SeverityError,
	}
	return figures.Badge{Text: replaceHyphens(r.Verdict), Severity: severities[r.Verdict]}
}

// formatSlack returns the slack of a consistent claim, "none" if it has no finite slack, or "" for another verdict.
func formatSlack(r claim.Result) string {
	const slackDigits = 4
	switch {
	case r.Verdict != claim.Consistent:
		return ""
	case r.Slack.IsFinite():
		return chart.FormatNumber(float64(r.Slack), slackDigits)
	default:
		return "none"
	}
}

// buildVerdictTable returns the table of verdicts that is printed on a terminal and exported as Markdown and LaTeX.
func buildVerdictTable(results []claim.Result) chart.Table {
	table := chart.Table{Name: "verdicts", Title: "Verdicts", Columns: []string{"claim", "verdict", "slack", "version", "evidence"}}
	for _, r := range results {
		evidence := strings.TrimSpace(r.Evidence.Summary + " " + r.Evidence.Search)
		table.Rows = append(table.Rows, []string{r.ID, r.FormatVerdict(), formatSlack(r), r.Version, evidence})
	}
	table.DropEmptyColumns()
	return table
}

// verdictView arranges the results of claims on a page.
type verdictView struct {
	results  []claim.Result
	sources  []string        // the distinct papers with their versions, in order of first occurrence
	verdicts []claim.Verdict // those that occur
}

func newVerdictView(results []claim.Result) verdictView {
	v := verdictView{results: results}
	for _, r := range results {
		if !slices.Contains(v.sources, r.FormatSource()) {
			v.sources = append(v.sources, r.FormatSource())
		}
	}
	v.verdicts = slices.DeleteFunc(claim.ListVerdicts(), func(verdict claim.Verdict) bool { return len(filterByVerdict(results, verdict)) == 0 })
	return v
}

// listFilters returns the filters of the page, at the indices paperFilter and verdictFilter.
func (v verdictView) listFilters() []figures.Filter {
	filters := []figures.Filter{paperFilter: {Label: "Paper"}, verdictFilter: {Label: "Verdict"}}
	for _, source := range v.sources {
		filters[paperFilter].Options = append(filters[paperFilter].Options, v.filterBySource(source)[0].Paper)
	}
	for _, verdict := range v.verdicts {
		label := fmt.Sprintf("%s (%d)", replaceHyphens(verdict), len(filterByVerdict(v.results, verdict)))
		filters[verdictFilter].Options = append(filters[verdictFilter].Options, label)
	}
	return filters
}

func (v verdictView) filterBySource(source string) []claim.Result {
	return filterResults(v.results, func(r claim.Result) bool { return r.FormatSource() == source })
}

// listTags returns the options of the filters that select one of results.
func (v verdictView) listTags(results ...claim.Result) []figures.Tag {
	var tags []figures.Tag
	for _, r := range results {
		tags = append(tags,
			figures.Tag{Filter: paperFilter, Option: slices.Index(v.sources, r.FormatSource())},
			figures.Tag{Filter: verdictFilter, Option: slices.Index(v.verdicts, r.Verdict)})
	}
	return tags
}

// buildOverview returns the section with the filters, and a table of the claims of each paper.
func (v verdictView) buildOverview() figures.Section {
	blocks := []figures.Block{figures.NewFilterForm(), figures.NewDetails("What the verdicts mean", figures.NewDefinitionList(
		"consistent", "The results agree with the statement in every case that was tried. That is evidence, and no proof.",
		"slack", "The least factor by which a consistent statement must be tightened for its check to contradict it.",
		"contradicted", fmt.Sprintf("A case that meets the hypotheses violates the statement. "+
			"Chance alone contradicts any true claim of one paper or config with probability below about %g.", claim.FalseAlarmRate),
		"inconclusive", "The replicates are too few or failed, the range is too short, or the evidence is borderline.",
		"outside hypotheses", "No case that was simulated meets the side conditions. The measurements are shown all the same.",
		"not testable", "Simulation cannot test the statement.",
	))}
	for _, source := range v.sources {
		var rows []figures.VerdictRow
		for _, r := range v.filterBySource(source) {
			row := figures.VerdictRow{
				ID: claimIDPrefix + r.ID, Title: r.GetTitle(), Statement: r.Statement, Badge: newVerdictBadge(r), Tags: v.listTags(r),
				Summary: strings.TrimSpace(r.Evidence.Summary + " " + r.DescribeStanding()),
			}
			if slack := formatSlack(r); slack != "" {
				row.BadgeNote = "slack: " + slack
			}
			rows = append(rows, row)
		}
		blocks = append(blocks, figures.NewVerdictTable(source, rows))
	}
	return figures.Section{ID: verdictsID, Title: "Verdicts", Blocks: blocks}
}

// buildClaimSections returns a section for each paper, with a subsection for each of its claims. See buildEvidenceSection
// for chartNames and studyNames.
func (v verdictView) buildClaimSections(chartNames chartNameSet, studyNames []string) []figures.Section {
	var sections []figures.Section
	for i, source := range v.sources {
		results := v.filterBySource(source)
		section := figures.Section{ID: fmt.Sprint("claims-", i+1), Title: "Claims", Tags: v.listTags(results...)}
		if results[0].Paper != "" {
			section.Title += " of " + results[0].Paper
		}
		for _, r := range results {
			subsection := buildEvidenceSection(r, chartNames, studyNames)
			subsection.Tags = v.listTags(r)
			section.Subsections = append(section.Subsections, subsection)
		}
		sections = append(sections, section)
	}
	return sections
}

// describeBasis says whether a verdict is computed from replicates or exactly.
func describeBasis(result claim.Result) string {
	switch evidence := result.Evidence; {
	case result.Verdict == claim.Untestable:
		return ""
	case evidence.Replicates > 0:
		return fmt.Sprintf("%s, of which %d failed.", humanize.FormatCount(evidence.Replicates, "stored replicate"), evidence.Failed)
	case len(result.Studies) > 0:
		return "The stored results of " + strings.Join(result.Studies, " and ") + "."
	default:
		return "A deterministic computation, without stored replicates."
	}
}

// buildEvidenceSection returns the section with the statement, tables and charts of one claim. It links to those of the
// claim's figures that are in chartNames and to those of its studies that are in studyNames, and adds the names of its
// own charts to chartNames.
func buildEvidenceSection(result claim.Result, chartNames chartNameSet, studyNames []string) figures.Section {
	evidence := result.Evidence
	var conditions []string
	for _, c := range evidence.Conditions {
		conditions = append(conditions, fmt.Sprintf("%s, in %d of %s", c.Name, c.Met, humanize.FormatCount(c.Cases, "case")))
	}
	var kind, evidenceSummary string // an empty definition is omitted
	if result.Verdict != claim.Untestable {
		kind = replaceHyphens(result.Kind)
		evidenceSummary = evidence.Summary
	}
	blocks := []figures.Block{
		figures.NewDefinitionList(
			"Source", result.FormatSource(),
			"Statement", result.Statement,
			"Hypotheses", result.Hypotheses,
			"Kind", kind,
			"Evidence", evidenceSummary,
			"Search", evidence.Search,
			"Slack", evidence.Strength,
			"Remark", result.Remark,
			"Note", result.DescribeStanding(),
			"Conditions met", strings.Join(conditions, "; "),
			"Based on", describeBasis(result),
		),
		figures.NewCodeBlock(result.Command),
		figures.NewQuotation("Text to copy", result.FormatQuotation()),
	}
	if len(evidence.Tables) > 0 {
		blocks = append(blocks, figures.NewDetails("Every check", buildTableBlocks(evidence.Tables)...))
	}
	linkedFigures := slices.DeleteFunc(slices.Clone(result.Figures), func(name string) bool { return !chartNames.hasName(name) })
	linkedStudies := slices.DeleteFunc(slices.Clone(result.Studies), func(name string) bool { return !slices.Contains(studyNames, name) })
	blocks = append(blocks, buildFigureBlocks(chartNames.removeDuplicateCharts(evidence.Charts))...)
	blocks = append(blocks,
		figures.NewLinkList("Figures:", listLinks(figureIDPrefix, linkedFigures...)...),
		figures.NewLinkList("Studies:", listLinks(studyIDPrefix, linkedStudies...)...),
		figures.NewLinkList("Back to the", figures.Link{ID: verdictsID, Text: "list of verdicts"}),
	)
	return figures.Section{ID: claimIDPrefix + result.ID, Title: result.GetTitle(), Badge: newVerdictBadge(result), Blocks: blocks}
}
