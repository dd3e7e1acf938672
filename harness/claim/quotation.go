package claim

import (
	"cmp"
	"strings"

	"github.com/eigenlab/eigenlab/harness/chart"
)

// FormatSource returns the claim's paper with its version.
func (c Claim) FormatSource() string {
	if c.Version == "" {
		return c.Paper
	}
	return c.Paper + " (" + c.Version + ")"
}

// DescribeStanding returns sentences that say if the statement is not the paper's, and if the finding depends on a few
// characters of the paper's text. It returns "" otherwise.
func (c Claim) DescribeStanding() string {
	var sentences []string
	if c.IsRestated {
		sentences = append(sentences, "This statement is ours, and the paper does not make it in this form.")
	}
	if c.RestsOnTranscription {
		sentences = append(sentences, "This finding rests on a few characters of a transcription, so the error may not be the paper's.")
	}
	return strings.Join(sentences, " ")
}

// FormatVerdict returns the verdict, with the cause of a contradiction.
func (r Result) FormatVerdict() string {
	if r.Cause == "" {
		return string(r.Verdict)
	}
	return string(r.Verdict) + " (" + string(r.Cause) + ")"
}

// FormatQuotation returns the statement, the verdict and the evidence as plain text that needs no context.
func (r Result) FormatQuotation() string {
	evidence := r.Evidence.Summary
	if r.Verdict == Untestable { // the summary is the remark
		evidence = ""
	}
	lines := []string{r.ID + ": " + r.FormatVerdict()}
	for _, field := range [][2]string{
		{"Source", chart.JoinLabels(r.Title, r.FormatSource())}, {"Statement", r.Statement}, {"Hypotheses", r.Hypotheses},
		{"Evidence", evidence}, {"Search", r.Evidence.Search}, {"Slack", r.Evidence.Strength}, {"Remark", r.Remark},
		{"Note", r.DescribeStanding()},
	} {
		if field[1] != "" {
			lines = append(lines, field[0]+": "+chart.FormatPlainText(field[1]))
		}
	}
	if r.Command != "" {
		lines = append(lines, "Command: "+r.Command)
	}
	return strings.Join(lines, "\n")
}

// GetTitle returns the claim's title or, if it has none, its ID.
func (c Claim) GetTitle() string { return cmp.Or(c.Title, c.ID) }
