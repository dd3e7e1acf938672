package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/eigenlab/eigenlab/internal/sharedtest"
)

// compileLaTeX compiles NAME.tex, and fails if a box or a float exceeds the page.
func (w workspace) compileLaTeX(name string) {
	w.Helper()
	log := w.runToCompletion(w.newCommand(sharedtest.FindProgram(w, "pdflatex"), "-interaction=nonstopmode", "-halt-on-error", name))
	if problems := regexp.MustCompile(`Overfull.*|Float too large.*`).FindAllString(log, -1); problems != nil {
		w.Errorf("%s.tex: %s", name, strings.Join(problems, "; "))
	}
}

func (w workspace) writeDocument(name, body string) {
	text := `\documentclass{article}\begin{document}` + "\n" + body + "\n" + `\end{document}`
	if err := os.WriteFile(filepath.Join(w.directory, name+".tex"), []byte(text), 0o600); err != nil {
		w.Fatal(err)
	}
}

func TestExampleManuscript(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t, "")
	w.runToCompletion(w.newCommand("eigenlab", "init", "."))
	w.directory = filepath.Join(w.directory, "manuscript")
	w.runToCompletion(w.newCommand("eigenlab", "paper", "--from", ".", "--out", "results"))
	w.runToCompletion(w.newCommand("eigenlab", "paper", "--from", ".", "--out", "other", "--seed", "2"))
	for _, name := range []string{"figures/main.pdf", "tables/risks.tex", "values.tex"} {
		if readFile(t, filepath.Join(w.directory, "results", name)) == readFile(t, filepath.Join(w.directory, "other", name)) {
			t.Errorf("%s does not depend on the seed", name)
		}
	}
	w.compileLaTeX("manuscript")
	layout := w.runToCompletion(w.newCommand(sharedtest.FindProgram(t, "pdftohtml"), "-xml", "-stdout", "-i", "-noroundcoord", "-zoom", "3", "manuscript.pdf"))
	sizes := regexp.MustCompile(`<fontspec id="\d+" size="([\d.]+)"`).FindAllStringSubmatch(layout, -1)
	for _, match := range sizes {
		if size, _ := strconv.ParseFloat(match[1], 64); size/3 < 6 {
			t.Errorf("the manuscript has text of %.1f pt", size/3)
		}
	}
	if len(sizes) < 4 {
		t.Errorf("found %d font sizes, expected those of the text and of the figures", len(sizes))
	}
	w.writeDocument("unknown", `\input{results/values.tex}\result{absent}`)
	if log, err := w.newCommand("pdflatex", "-interaction=nonstopmode", "unknown").CombinedOutput(); err == nil || !strings.Contains(string(log), "no value called absent") {
		t.Errorf("an unknown value gave the error %v:\n%s", err, log)
	}
}

const awkwardSweep = `experiment: pca
replicates: 5
sweep: {n: {from: 10, to: 400, step: 10}, p: 8, d: [1, 2], spectrum: {kind: polynomial, alpha: 1}}
metrics: [excess_risk, {name: a_long_name_of_a_formula_metric, formula: excess_risk/1e7}, {name: b, formula: n*excess_risk}, {name: c, formula: d}]
methods: [plain, {kind: centred, name: 'ϵ_100% #ü & 中文 \input{x} WWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWW'}, {kind: randomised, oversampling: [0, 1, 2], iterations: [0, 1]}]
tables:
  - {name: long, metric: excess_risk}
  - {name: wide, metric: a_long_name_of_a_formula_metric, rows: [d, method], columns: n}
claims:
  - {id: a-claim-with-a-long-identifier-that-must-wrap, metric: excess_risk, at_most: 100/n}
`

func TestEveryTableFitsThePage(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t, awkwardSweep)
	w.runToCompletion(w.newCommand("eigenlab", "run", "sweep.yaml", "--out", "out"))
	paths, _ := filepath.Glob(filepath.Join(w.directory, "out", "t*", "*.tex"))
	var body string
	for _, path := range paths {
		body += fmt.Sprintf("\\input{%s}\\clearpage\n", path)
	}
	if len(paths) < 6 {
		t.Fatalf("found the tables %v, expected at least 6", paths)
	}
	w.writeDocument("tables", body)
	w.compileLaTeX("tables")
}
