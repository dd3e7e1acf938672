package claim

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/eigenlab/eigenlab/harness/chart"
	"github.com/eigenlab/eigenlab/internal/humanize"
)

// evaluatedCheck is a check with its result.
type evaluatedCheck struct {
	check
	checkResult
}

// evaluateChecks evaluates all checks, and returns the claim's result. The levels alpha and warningLevel are divided
// equally among the checks that satisfy their side conditions.
func (t *Trial) evaluateChecks(alpha float64) Result {
	applicable := slices.DeleteFunc(slices.Clone(t.checks), func(c check) bool { return c.unmetConditions != "" })
	fraction := 1 / float64(max(len(applicable), 1))
	base := criteria{rejection: alpha * fraction, warning: warningLevel * fraction, tightening: cmp.Or(t.claim.tightening, 1)}
	result := Result{Claim: *t.claim, Evidence: t.evidence}
	e := &result.Evidence
	e.Level = base.rejection
	var all, searched []evaluatedCheck
	var tables []chart.Table
	for _, c := range t.checks {
		evaluated := evaluatedCheck{c, c.evaluate(base)}
		if c.unmetConditions != "" {
			evaluated.verdict = OutsideHypotheses
			evaluated.reason = c.unmetConditions
		}
		all = append(all, evaluated)
		if c.isSearched {
			searched = append(searched, evaluated)
		}
		tables = addEvidenceRow(tables, evaluated)
	}
	e.Checks = countVerdicts(all)
	worst := findWorstCheck(all)
	result.Verdict = worst.verdict
	sentences := summariseChecks(e.Checks, worst)
	if result.Verdict == Contradicted && t.undecidableReason != "" {
		result.Verdict = Inconclusive
		sentences = slices.Insert(sentences, 0, "No verdict is given, because "+t.undecidableReason+".")
	}
	if result.Verdict == Consistent {
		sentences = append(sentences, listSummaryNotes(all)...)
		result.Slack = computeSlack(applicable, base)
		e.Strength = describeSlack(t.claim.Kind, result.Slack)
	}
	e.Summary = strings.Join(append(sentences, t.summaryLines...), " ")
	if searched != nil {
		found := findWorstCheck(searched)
		e.Search = fmt.Sprintf("The search selected the case %s, and checked it on new replicates. %s. That check is %s.",
			strings.TrimPrefix(found.description, searchCaseName+": "), found.sentence, found.verdict)
		if found.verdict == Contradicted {
			result.Counterexample = e.WorstCase
		}
	}
	for i := range tables {
		sortEvidenceRows(&tables[i])
	}
	e.Tables = append(tables, e.Tables...)
	if len(t.panels) > 0 {
		e.Charts = []chart.Chart{t.buildChart()}
	}
	return result
}

func countVerdicts(checks []evaluatedCheck) map[Verdict]int {
	counts := map[Verdict]int{}
	for _, c := range checks {
		counts[c.verdict]++
	}
	return counts
}

// findWorstCheck returns the check with the largest violation score among those whose verdict has the highest
// precedence.
func findWorstCheck(checks []evaluatedCheck) evaluatedCheck {
	verdicts := ListVerdicts()
	return slices.MinFunc(checks, func(a, b evaluatedCheck) int {
		return cmp.Or(slices.Index(verdicts, a.verdict)-slices.Index(verdicts, b.verdict), cmp.Compare(b.violationScore, a.violationScore))
	})
}

// listSummaryNotes returns the distinct summary notes of the consistent checks.
func listSummaryNotes(checks []evaluatedCheck) []string {
	var notes []string
	for _, c := range checks {
		if c.summaryNote != "" && c.verdict == Consistent && !slices.Contains(notes, c.summaryNote) {
			notes = append(notes, c.summaryNote)
		}
	}
	return notes
}

// addEvidenceRow appends c to the table that has its columns, which it creates if necessary. Missing cells are filled
// with dashes.
func addEvidenceRow(tables []chart.Table, c evaluatedCheck) []chart.Table {
	columns := slices.Concat([]string{"case", "verdict"}, c.columns, []string{"remark"})
	i := slices.IndexFunc(tables, func(table chart.Table) bool { return slices.Equal(table.Columns, columns) })
	if i < 0 {
		i = len(tables)
		tables = append(tables, chart.Table{Columns: columns})
	}
	cells := slices.Concat(c.cells, slices.Repeat([]string{"–"}, len(c.columns)-len(c.cells)))
	row := slices.Concat([]string{c.label, string(c.verdict)}, cells, []string{c.reason})
	tables[i].Rows = append(tables[i].Rows, row)
	return tables
}

// sortEvidenceRows sorts the rows of table by verdict, worst first, so that truncating a long table does not hide
// them. It also removes the remark column if it is empty.
func sortEvidenceRows(table *chart.Table) {
	getRank := func(row []string) int { return slices.Index(ListVerdicts(), Verdict(row[1])) }
	slices.SortStableFunc(table.Rows, func(a, b []string) int { return getRank(a) - getRank(b) })
	table.DropEmptyColumns()
}

// summariseChecks returns the first sentences of the evidence summary: how many checks have the verdict of worst, and
// the case and the measurements of that check.
func summariseChecks(counts map[Verdict]int, worst evaluatedCheck) []string {
	outsideCount := counts[OutsideHypotheses]
	applicableCount := counts[Contradicted] + counts[Inconclusive] + counts[Consistent]
	var sentences []string
	if sentence := describeCounts(worst, counts[worst.verdict], applicableCount); sentence != "" {
		sentences = append(sentences, sentence)
	}
	if worst.description != allCasesLabel && !strings.Contains(worst.sentence, worst.description) {
		subject := "The worst case"
		switch {
		case applicableCount+outsideCount == 1 || applicableCount == 1:
			subject = "The case"
		case worst.verdict == Consistent:
			subject = "The closest case"
		}
		sentences = append(sentences, subject+" is "+worst.description+".")
	}
	if worst.sentence != "" {
		sentences = append(sentences, worst.sentence+".")
	}
	if outsideCount > 0 && applicableCount > 0 {
		sentences = append(sentences,
			fmt.Sprintf("The verdict ignores %s outside the hypotheses.", humanize.FormatCount(outsideCount, "case")))
	}
	return sentences
}

// describeCounts returns a sentence that says that count of applicableCount checks have the verdict of worst. It returns
// "" for a single decided check, whose own sentence is sufficient.
func describeCounts(worst evaluatedCheck, count, applicableCount int) string {
	switch {
	case worst.verdict == OutsideHypotheses:
		return "No case meets the hypotheses: the statement " + worst.reason + "."
	case worst.verdict == Inconclusive && applicableCount == 1:
		return "The check is undecided, because " + worst.reason + "."
	case worst.verdict == Inconclusive:
		return fmt.Sprintf("The statement is undecided in %d of %d checks, because %s.", count, applicableCount, worst.reason)
	case applicableCount == 1:
		return ""
	case worst.verdict == Contradicted:
		return fmt.Sprintf("The statement fails %d of %d checks.", count, applicableCount)
	case applicableCount == 2:
		return "The statement passes both checks."
	default:
		return fmt.Sprintf("The statement passes all %d checks.", applicableCount)
	}
}
