package main

import (
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/eigenlab/eigenlab/internal/sharedtest"
)

// TestImportsFollowTheArchitecture enforces the import rules of docs/architecture.md.
func TestImportsFollowTheArchitecture(t *testing.T) {
	const module = "github.com/eigenlab/eigenlab/"
	out, err := exec.Command(sharedtest.FindProgram(t, "go"), "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, module+"...").Output()
	if err != nil {
		t.Fatal(err)
	}
	// A package that matches importer must not import one that matches imported, unless it also matches exception.
	rules := []struct{ importer, imported, exception string }{
		{``, `yaml`, `^harness/internal/config$`},
		{``, `^experiments/`, `^(cmd|experiments)/`},
		{``, `^gonum.org/v1/plot`, `^figures`},
		{``, `cobra|pflag`, `^cli$|/paper$|/inputflags$`},
		{``, `^figures`, `^(cli$|figures|harness/run$)|/paper$|report$`},
		{`^internal/`, `^(cli|configs|experiments|figures|harness|results)`, `^$`},
		{`^figures`, `^harness/(claim|summary|store|run|internal)`, `^$`},
		{`^harness/internal/config$`, `^harness/(chart|claim)$`, `^$`},
		{`^experiments/`, `^(cli|configs|results|harness/run)$`, `/paper$`},
	}
	for line := range strings.Lines(strings.ReplaceAll(string(out), module, "")) {
		packages := strings.Fields(line)
		importer := packages[0]
		for _, rule := range rules {
			if !matchesPattern(rule.importer, importer) || matchesPattern(rule.exception, importer) {
				continue
			}
			for _, imported := range packages[1:] {
				if matchesPattern(rule.imported, imported) {
					t.Errorf("%s must not import %s", importer, imported)
				}
			}
		}
	}
}

func matchesPattern(pattern, text string) bool { return regexp.MustCompile(pattern).MatchString(text) }
