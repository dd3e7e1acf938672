package figures

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/eigenlab/eigenlab/harness/chart"
)

func TestExportedTables(t *testing.T) {
	table := chart.Table{
		Title: "A\n\\bad", Columns: []string{"method", "δ_{2}"},
		Rows: [][]string{{"[a_b] & $(c) | <é> 5%", "−1.2×10^{−7}"}, {"R̂ ≠ R", "3"}},
	}
	if diff := cmp.Diff(`**A \\bad**

| method | δ₂ |
|---|--:|
| \[a\_b\] &amp; \$(c) \| &lt;é&gt; 5% | −1.2×10⁻⁷ |
| R̂ ≠ R | 3 |
`, FormatMarkdown(table)); diff != "" {
		t.Error(diff)
	}
	expectedRows := `\hline
method & \ensuremath{\delta}\textsubscript{2} \\
\hline
{[}a\_b{]} \& \$(c) \textbar{} \textless{}\'{e}\textgreater{} 5\% & \ensuremath{-}1.2\ensuremath{\times}10\textsuperscript{\ensuremath{-}7} \\
\^{R} \ensuremath{\ne} R & 3 \\
\hline`
	if actual := FormatLaTeX(table); !strings.Contains(actual, expectedRows) || !strings.HasPrefix(actual, `% A \textbackslash{}bad`) {
		t.Errorf("the LaTeX table is\n%s\nexpected the rows\n%s", actual, expectedRows)
	}
}
