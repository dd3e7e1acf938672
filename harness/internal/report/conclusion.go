package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/eigenlab/eigenlab/figures"
	"github.com/eigenlab/eigenlab/harness/claim"
	"github.com/eigenlab/eigenlab/internal/humanize"
)

// These limits keep the conclusion of a paper on one screen.
const (
	maxLinksPerTopic    = 3  // a consistent topic with more claims is summarised by its count
	maxLinksPerCategory = 10 // further claims are counted
	maxConsistentTopics = 6
)

// transcriptionMark follows the title of a claim whose finding may be an error of the transcription.
const transcriptionMark = "†"

// buildConclusion returns the summary of a paper's verdicts. It is computed from them, so it follows the studies' settings.
func (p Paper) buildConclusion(id string) figures.Section {
	results := p.Verdicts
	scope := humanize.FormatCount(len(results), "claim")
	if len(results) < p.ClaimCount {
		scope = fmt.Sprintf("%d of its %d claims", len(results), p.ClaimCount)
	}
	if p.Version != "" {
		scope += ", as stated in " + p.Version
	}
	findings := []figures.Finding{{Badge: figures.Badge{Text: "holds", Severity: figures.SeveritySuccess}, Clauses: summariseConsistent(results)}}
	for _, cause := range append(claim.ListCauses(), "") {
		contradicted := filterResults(results, func(r claim.Result) bool { return r.Verdict == claim.Contradicted && r.Cause == cause })
		findings = append(findings, figures.Finding{Badge: newCauseBadge(cause), Clauses: groupByCommonCause(contradicted)})
	}
	for _, verdict := range []claim.Verdict{claim.Inconclusive, claim.OutsideHypotheses} {
		findings = append(findings, figures.Finding{
			Badge: newVerdictBadge(claim.Result{Verdict: verdict}), Clauses: listClause("", filterByVerdict(results, verdict)),
		})
	}
	blocks := []figures.Block{
		figures.NewNote(strings.TrimSpace("This report covers " + scope + ". " + p.Caveat)),
		figures.NewFindingList(findings),
		figures.NewNote(strings.TrimSpace(describeStrength(filterByVerdict(results, claim.Consistent)) + describeTranscriptionMark(results))),
	}
	return figures.Section{ID: id, Title: p.Citation, Blocks: blocks}
}

func filterResults(results []claim.Result, predicate func(claim.Result) bool) []claim.Result {
	return slices.DeleteFunc(slices.Clone(results), func(r claim.Result) bool { return !predicate(r) })
}

func filterByVerdict(results []claim.Result, verdict claim.Verdict) []claim.Result {
	return filterResults(results, func(r claim.Result) bool { return r.Verdict == verdict })
}

func filterByTopic(results []claim.Result, topic string) []claim.Result {
	return filterResults(results, func(r claim.Result) bool { return r.Topic == topic })
}

// listTopics returns the distinct topics of results, in order of first occurrence.
func listTopics(results []claim.Result) []string {
	var topics []string
	for _, r := range results {
		if r.Topic != "" && !slices.Contains(topics, r.Topic) {
			topics = append(topics, r.Topic)
		}
	}
	return topics
}

// listClause returns a clause of text and the links to results, or nil if there are none.
func listClause(text string, results []claim.Result) []figures.Clause {
	if len(results) == 0 {
		return nil
	}
	clause := figures.Clause{Text: text}
	for _, r := range results[:min(len(results), maxLinksPerCategory)] {
		link := figures.Link{ID: claimIDPrefix + r.ID, Text: r.GetTitle()}
		if r.RestsOnTranscription {
			link.Text += transcriptionMark
		}
		clause.Links = append(clause.Links, link)
	}
	if omittedCount := len(results) - maxLinksPerCategory; omittedCount > 0 {
		clause.Links = append(clause.Links, figures.Link{ID: verdictsID, Text: fmt.Sprintf("and %d more", omittedCount)})
	}
	return []figures.Clause{clause}
}

// summariseConsistent returns a clause for each topic of the consistent claims, and one for the remaining ones.
func summariseConsistent(results []claim.Result) []figures.Clause {
	remaining := filterByVerdict(results, claim.Consistent)
	topics := listTopics(remaining)
	if topics == nil {
		return listClause("", remaining)
	}
	var clauses []figures.Clause
	for _, topic := range topics[:min(len(topics), maxConsistentTopics)] {
		consistent := filterByTopic(remaining, topic)
		remaining = filterResults(remaining, func(r claim.Result) bool { return r.Topic != topic })
		if len(consistent) <= maxLinksPerTopic {
			clauses = append(clauses, listClause(topic+":", consistent)...)
			continue
		}
		count := fmt.Sprintf("all %d claims", len(consistent))
		if total := len(filterByTopic(results, topic)); total > len(consistent) {
			count = fmt.Sprintf("%d of %d claims", len(consistent), total)
		}
		clauses = append(clauses, figures.Clause{Text: topic + ":", Links: []figures.Link{{ID: claimIDPrefix + consistent[0].ID, Text: count}}})
	}
	if len(remaining) > 0 {
		link := figures.Link{ID: verdictsID, Text: humanize.FormatCount(len(remaining), "other claim")}
		clauses = append(clauses, figures.Clause{Text: "Also", Links: []figures.Link{link}})
	}
	return clauses
}

// groupByCommonCause returns a clause for each topic that several of the contradicted claims share, and one for the others.
func groupByCommonCause(contradicted []claim.Result) []figures.Clause {
	var clauses []figures.Clause
	for _, topic := range listTopics(contradicted) {
		if related := filterByTopic(contradicted, topic); len(related) > 1 {
			clauses = append(clauses, listClause(fmt.Sprintf("%s. That is the one cause of %d failures:", topic, len(related)), related)...)
			contradicted = filterResults(contradicted, func(r claim.Result) bool { return r.Topic != topic })
		}
	}
	if clauses != nil {
		return append(clauses, listClause("Separately:", contradicted)...)
	}
	return listClause("", contradicted)
}

// describeStrength returns a sentence that classifies the consistent claims by what their checks could have detected.
func describeStrength(consistent []claim.Result) string {
	if len(consistent) == 0 {
		return ""
	}
	categories := []struct {
		name    string
		matches func(claim.Result) bool
	}{
		{fmt.Sprintf("sharp, with a slack below %d", claim.SharpSlack), func(r claim.Result) bool { return r.Slack < claim.SharpSlack }},
		{"loose", func(r claim.Result) bool { return r.Slack.IsFinite() }},
		{"vacuous within the reach of simulation", func(r claim.Result) bool { return r.Kind == claim.Tail }},
		{"unable to fail, with an unspecified constant", func(r claim.Result) bool { return r.Kind == claim.Constant }},
		{"without a constant to tighten", func(claim.Result) bool { return true }},
	}
	var parts []string
	remaining := slices.Clone(consistent)
	for _, category := range categories {
		previousCount := len(remaining)
		remaining = slices.DeleteFunc(remaining, category.matches)
		if count := previousCount - len(remaining); count > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", count, category.name))
		}
	}
	text := fmt.Sprintf("Strength of the %s: %s.", humanize.FormatCount(len(consistent), "consistent claim"), strings.Join(parts, "; "))
	if restated := filterResults(consistent, func(r claim.Result) bool { return r.IsRestated }); len(restated) > 0 {
		text += fmt.Sprintf(" The statement is ours, and not the paper's, in %d of them.", len(restated))
	}
	return text
}

func describeTranscriptionMark(results []claim.Result) string {
	if !slices.ContainsFunc(results, func(r claim.Result) bool { return r.RestsOnTranscription }) {
		return ""
	}
	return " The sign " + transcriptionMark + " marks a finding that rests on a few characters, and may be an error of the transcription."
}
