package report

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/eigenlab/eigenlab/figures"
	"github.com/eigenlab/eigenlab/harness/chart"
	"github.com/eigenlab/eigenlab/harness/claim"
	"github.com/eigenlab/eigenlab/harness/harnesstest"
	"github.com/eigenlab/eigenlab/harness/summary"
	"github.com/eigenlab/eigenlab/internal/browsertest"
	"github.com/eigenlab/eigenlab/internal/outdir"
)

// injectionText has characters with a special meaning in CSV, the shell, HTML, LaTeX or Markdown.
const injectionText = `=1+1 "q" 'r' $(touch x) <script>alert(1)</script> & \input{x} | 100%`

func readFile(t testing.TB, path ...string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(path...))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func runToySweep(t *testing.T) *summary.Results {
	t.Helper()
	results := harnesstest.RunConfig(t, harnesstest.NewToy(), `experiment: toy
title: `+strconv.Quote(injectionText)+`
replicates: 100
sweep: {n: [4, 16, 64], noise: {kind: normal, scale: [1, 2]}}
methods: [mean, {kind: pick, fail: 0.1, name: `+strconv.Quote(injectionText)+`}]
figures: {name: toy-1, x: n, panels: noise.scale, caption: "</figure><img src=x>", series: {metric: squared_error}}
claims: {id: rate, metric: squared_error, where: {method: mean}, along: n, rate: -1}
`)
	results.Groups[1].Failures[0].Message = `File "/scratch/someone/venv/mine.py", line 3: 1/0`
	return results
}

func newToyReport(t *testing.T) Report {
	t.Helper()
	diagram := &chart.Diagram{Width: 380, Height: 170, Nodes: []chart.Node{
		{ID: "a", Label: "latent points", X: 100, Y: 85, Width: 100, Height: 40, Shape: chart.Box},
		{ID: "b", Label: "observed edges", X: 280, Y: 85, Width: 100, Height: 40, Shape: chart.Box, Shaded: true},
	}, Arrows: []chart.Arrow{{From: "a", To: "b"}}}
	paper := Paper{
		Citation: "Some authors, A paper", Version: "version 1",
		FormatCommand: func(name string, _ *summary.Results) string { return "eigenlab paper " + name },
		Studies:       []*summary.Results{runToySweep(t)},
		Diagrams:      []chart.Chart{{Name: "toy-2", Diagram: diagram}, {Name: "unnumbered", Diagram: diagram}},
	}
	var claims []claim.Claim
	for _, cause := range []claim.Cause{claim.FalseAsStated, claim.Misprint, claim.PaperAndCodeDiffer} {
		claims = append(claims, claim.Claim{
			ID: string(cause), Paper: "A paper", Statement: injectionText + strings.Repeat("x", 200),
			Cause: cause, Figures: []string{"toy-1", "absent"},
			Studies: []string{paper.Studies[0].Plan.Name}, Test: func(t *claim.Trial) { t.TestPublishedValue("gap", 1, 8.0/9, 0) },
		})
	}
	claims = append(claims, claim.Claim{ID: "minimax", Paper: "A paper"},
		claim.Claim{ID: "unread", Paper: "A paper", Studies: []string{"absent"}, Test: func(*claim.Trial) {}})
	study := paper.Studies[0]
	claims = append(claims, claim.BuildDeclaredClaims(study.Plan, study.Plan.Name)...)
	paper.Verdicts = claim.Judge(claims, map[string]*summary.Results{study.Plan.Name: study}, 2)
	paper.Verdicts[0].Statement = "Pr(λ_{d+1} > 10^{−4}·√(x + y_{j})) ≤ n^{−1/2} + √n. " + paper.Verdicts[0].Statement
	return Report{Title: "A report", Papers: []Paper{paper}}
}

func writeSweep(t *testing.T, directory string, r *summary.Results, threads int) {
	t.Helper()
	verdicts := claim.Judge(claim.BuildDeclaredClaims(r.Plan, r.Plan.Name), map[string]*summary.Results{r.Plan.Name: r}, threads)
	sweep := NewSweep(r, verdicts)
	if err := sweep.WriteData(figures.Directory(directory)); err != nil {
		t.Fatal(err)
	}
	if err := sweep.WriteReport(figures.Directory(directory), figures.Options{ThreadCount: threads}); err != nil {
		t.Fatal(err)
	}
}

// readReproducibleFiles returns the content of every file under directory by relative path, except those in
// outdir.TimingDirectory.
func readReproducibleFiles(t *testing.T, directory string) map[string]string {
	t.Helper()
	files := map[string]string{}
	err := fs.WalkDir(os.DirFS(directory), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && !strings.HasPrefix(name, outdir.TimingDirectory) {
			files[name] = string(readFile(t, directory, name))
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func TestSweepOutputIsIndependentOfTimingsAndThreadCount(t *testing.T) {
	r := runToySweep(t)
	firstDirectory, secondDirectory := t.TempDir(), t.TempDir()
	writeSweep(t, firstDirectory, r, 1)
	for _, group := range r.Groups {
		group.Seconds = slices.Repeat([]float64{7}, len(group.Seconds))
	}
	writeSweep(t, secondDirectory, r, 3)
	files := readReproducibleFiles(t, firstDirectory)
	if !cmp.Equal(files, readReproducibleFiles(t, secondDirectory)) {
		t.Error("the files depend on the run times or the thread count")
	}
	timingFile := filepath.Join(outdir.TimingDirectory, "error-against-time.csv")
	if cmp.Equal(readFile(t, firstDirectory, timingFile), readFile(t, secondDirectory, timingFile)) {
		t.Error("error-against-time.csv does not depend on the run times")
	}
	for name, content := range files {
		if strings.Contains(content, "someone") || strings.Contains(content, firstDirectory) {
			t.Errorf("%s contains an absolute path", name)
		}
		switch filepath.Ext(name) {
		case ".html", ".svg", ".md":
			if strings.Contains(content, "<script") || strings.Contains(content, "<img") {
				t.Errorf("%s contains unescaped HTML from the config", name)
			}
		case ".tex":
			if strings.Contains(content, `\input`) || strings.Contains(content, " $(") {
				t.Errorf("%s contains unescaped LaTeX from the config", name)
			}
		case ".csv":
			rows, err := csv.NewReader(strings.NewReader(content)).ReadAll()
			isFormula := func(cell string) bool { return strings.HasPrefix(cell, "=") }
			if err != nil || slices.ContainsFunc(slices.Concat(rows...), isFormula) {
				t.Errorf("%s contains a spreadsheet formula or is malformed: %v", name, err)
			}
		}
	}
	if expected := "…/mine.py&#34;, line 3: 1/0"; !strings.Contains(files[figures.ReportFile], expected) {
		t.Errorf("the report does not contain the failure message %q", expected)
	}
}

func TestPaperReport(t *testing.T) {
	directory := t.TempDir()
	paper := newToyReport(t)
	if err := paper.WriteReport(figures.Directory(directory), figures.Options{ThreadCount: 2}); err != nil {
		t.Fatal(err)
	}
	var claims []struct {
		ID, Verdict, Cause string
		Evidence           struct{ Summary string }
	}
	if err := json.Unmarshal(readFile(t, directory, claimsFile), &claims); err != nil {
		t.Fatal(err)
	}
	var actual []string
	for _, c := range claims {
		actual = append(actual, c.ID+" "+c.Verdict+" "+c.Cause)
	}
	expected := []string{
		"false-as-stated contradicted false-as-stated", "misprint contradicted misprint",
		"paper-and-code-differ contradicted paper-and-code-differ",
		"minimax not-testable ", "unread inconclusive ", "rate consistent ",
	}
	if diff := cmp.Diff(expected, actual); diff != "" {
		t.Error(diff)
	}
	page := string(readFile(t, directory, figures.ReportFile))
	offset := 0
	for _, text := range []string{
		"as stated in version 1", "false as stated", "misprint", "paper and code differ", "Figure 1 of Some authors", "<figure>",
		"eigenlab paper toy-1", "Every check",
	} {
		next := strings.Index(page[offset:], text)
		if next < 0 {
			t.Fatalf("the report does not contain %q after offset %d", text, offset)
		}
		offset += next
	}

	directory = t.TempDir()
	paper.Only = []string{"toy-2"}
	err := paper.WriteReport(figures.Directory(directory), figures.Options{})
	if files, _ := os.ReadDir(filepath.Join(directory, figures.FigureDirectory)); err != nil || len(files) != 3 {
		t.Errorf("with one diagram in Only, expected 3 files, actual %v, error %v", files, err)
	}
}

func TestReportsInChromium(t *testing.T) {
	paperDirectory, sweepDirectory := t.TempDir(), t.TempDir()
	if err := newToyReport(t).WriteReport(figures.Directory(paperDirectory), figures.Options{ThreadCount: 2}); err != nil {
		t.Fatal(err)
	}
	writeSweep(t, sweepDirectory, runToySweep(t), 2)
	for _, directory := range []string{paperDirectory, sweepDirectory} {
		files, _ := filepath.Glob(filepath.Join(directory, figures.FigureDirectory, "*.svg"))
		figureCount := browsertest.CheckPage(t, filepath.Join(directory, figures.ReportFile))
		if figureCount != len(files) || figureCount < 4 {
			t.Errorf("the report shows %d of %d figures", figureCount, len(files))
		}
	}
}

func TestReaderFiltersSavesAndCopies(t *testing.T) {
	directory := t.TempDir()
	report := newToyReport(t)
	if err := report.WriteReport(figures.Directory(directory), figures.Options{ThreadCount: 2}); err != nil {
		t.Fatal(err)
	}
	page := browsertest.OpenPage(t, filepath.Join(directory, figures.ReportFile))
	for _, name := range []string{"toy-1.svg", "toy-1.csv"} {
		if !bytes.Equal(page.DownloadFile(name), readFile(t, directory, figures.FigureDirectory, name)) {
			t.Errorf("the saved %s differs from the file", name)
		}
	}
	expectedText := chart.FormatPlainText(report.Papers[0].Verdicts[0].Statement)
	if actual := page.CopyText("#claim-false-as-stated dd:nth-of-type(2)"); strings.TrimSpace(actual) != expectedText {
		t.Errorf("the copied statement is %q, expected %q", actual, expectedText)
	}
	for _, step := range []struct {
		control       string
		expectedCount int
	}{
		{"#f1-0", 3},          // contradicted
		{"#f0-1", 0},          // and of the second paper
		{"input[name=f1]", 1}, // all verdicts of that paper
		{"input[name=f0]", 6}, // all papers
	} {
		page.ClickElement(step.control)
		rowCount, sectionCount := page.CountVisible(".verdicts tbody tr"), page.CountVisible("article[id^=claim-]")
		if rowCount != step.expectedCount || sectionCount != step.expectedCount {
			t.Errorf("after %s, %d rows and %d sections are visible, expected %d", step.control, rowCount, sectionCount, step.expectedCount)
		}
	}
}
