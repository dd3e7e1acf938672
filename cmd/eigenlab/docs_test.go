package main

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/eigenlab/eigenlab/cli"
	"github.com/eigenlab/eigenlab/harness/run"
	"github.com/eigenlab/eigenlab/internal/atomicfile"
	"github.com/eigenlab/eigenlab/internal/sharedtest"
)

// runOnEachPage runs a test on the README and on every page of docs/.
func runOnEachPage(t *testing.T, test func(t *testing.T, path, text string)) {
	root := sharedtest.FindRepositoryRoot(t)
	pages, _ := filepath.Glob(filepath.Join(root, "docs", "*.md"))
	for _, path := range append(pages, filepath.Join(root, "README.md")) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			test(t, path, readFile(t, path))
		})
	}
}

func readFile(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func extractCodeBlocks(text, language string) []string {
	var blocks []string
	for _, match := range regexp.MustCompile("(?ms)^```"+language+"\n(.*?)^```").FindAllStringSubmatch(text, -1) {
		blocks = append(blocks, strings.ReplaceAll(match[1], "\\\n", ""))
	}
	return blocks
}

var savedFilePattern = regexp.MustCompile("(?ms)^Save this as `([^`]+)`.*?^```\\w+\n(.*?)^```")

// TestDocumentedCommandsRun runs each page's console blocks, in order, in a directory with the files that the page says to save.
func TestDocumentedCommandsRun(t *testing.T) {
	runOnEachPage(t, func(t *testing.T, _, text string) {
		w := workspace{t, t.TempDir()}
		for _, match := range savedFilePattern.FindAllStringSubmatch(text, -1) {
			if err := atomicfile.WriteFile(filepath.Join(w.directory, match[1]), []byte(match[2])); err != nil {
				t.Fatal(err)
			}
		}
		for line := range strings.Lines(strings.Join(extractCodeBlocks(text, "console"), "")) {
			command, ok := strings.CutPrefix(line, "$ ")
			if !ok {
				continue
			}
			if regexp.MustCompile("compare|python3|stein|location").MatchString(command) {
				w.requireProgram("Python with NumPy", "python3", "-c", "import numpy")
			}
			if strings.Contains(command, "Rscript") || strings.Contains(command, "binomial") {
				w.requireProgram("R with jsonlite", "Rscript", "-e", "library(jsonlite)")
			}
			w.runToCompletion(w.newCommand(sharedtest.FindProgram(t, "bash"), "-o", "pipefail", "-c", command))
		}
	})
}

func (w workspace) requireProgram(description, program string, args ...string) {
	if w.newCommand(program, args...).Run() != nil {
		sharedtest.ReportMissingDependency(w, description)
	}
}

// checkFlags checks that each eigenlab command in a text exists, and has the flags that it is given.
func checkFlags(t *testing.T, text string) {
	t.Helper()
	for _, match := range regexp.MustCompile(`(?m)(?:^\s*|\$ |`+"`"+`)(eigenlab [a-z]+|\./run\.sh)([^|#\n`+"`"+`]*)`).FindAllStringSubmatch(text, -1) {
		root := cli.NewRootCommand(listPapers()...)
		root.InitDefaultCompletionCmd()
		name := strings.NewReplacer("eigenlab ", "", "./run.sh", "paper").Replace(match[1])
		cmd, _, err := root.Find([]string{name})
		if err != nil {
			t.Errorf("%q: %v", match[0], err)
			continue
		}
		for _, flag := range regexp.MustCompile(` --([a-z][a-z-]*)`).FindAllStringSubmatch(match[2], -1) {
			if flag[1] != "help" && cmd.Flags().Lookup(flag[1]) == nil {
				t.Errorf("%q: there is no --%s", match[0], flag[1])
			}
		}
	}
}

func TestDocumentedCommandsConfigsAndLinks(t *testing.T) {
	runOnEachPage(t, func(t *testing.T, path, text string) {
		checkFlags(t, strings.Join(append(extractCodeBlocks(text, "sh"), regexp.MustCompile("`[^`\n]+`").FindAllString(text, -1)...), "\n"))
		for _, block := range extractCodeBlocks(text, "yaml") {
			if strings.HasPrefix(block, "experiment:") {
				_, err := newEngine().ParseConfig(run.File{Path: "config.yaml", Data: []byte(block)}, run.ConfigOptions{})
				if err != nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, run.ErrDatasetNotFound) { // the example names a file that the reader supplies
					t.Error(err)
				}
			}
		}
		for _, link := range regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]+))?\)`).FindAllStringSubmatch(text, -1) {
			target := path
			if link[1] != "" {
				target = filepath.Join(filepath.Dir(path), link[1])
			}
			if _, err := os.Stat(target); err != nil {
				t.Error(err)
			} else if link[2] != "" && !regexp.MustCompile(`(?im)^#+ \W*`+strings.ReplaceAll(link[2], "-", `\W+`)+`\W*$`).MatchString(readFile(t, target)) {
				t.Errorf("%s has no heading %s", link[1], link[2])
			}
		}
	})
}

func TestEveryCommandHasAnExample(t *testing.T) {
	for _, cmd := range cli.NewRootCommand(listPapers()...).Commands() {
		if !cmd.Hidden && !strings.Contains(cmd.Example, "eigenlab "+cmd.Name()) {
			t.Errorf("%s has no example", cmd.Name())
		}
		checkFlags(t, cmd.Example)
	}
}
