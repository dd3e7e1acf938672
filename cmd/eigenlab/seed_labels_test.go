package main

import (
	"io/fs"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/eigenlab/eigenlab/internal/sharedtest"
)

// The labels that are passed to Seed.Derive and harness.NewSeed are hashed into random streams, so editing one changes
// results. Adding a label is safe.
func TestSeedLabelsAreUnchanged(t *testing.T) {
	expected := []string{
		"Derive auto", "Derive bootstrap", "Derive check", "Derive features", "Derive fit", "Derive frame", "Derive markov",
		"Derive mean", "Derive others", "Derive rotation", "Derive shuffle",
		"NewSeed anchors", "NewSeed limit law", "NewSeed matrices", "NewSeed perturbation", "NewSeed score",
	}
	callPattern := regexp.MustCompile(`\b(Derive|NewSeed)\("([^"]*)"\)`)
	repository := os.DirFS(sharedtest.FindRepositoryRoot(t))
	var actual []string
	collectLabels := func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
			return err
		}
		source, err := fs.ReadFile(repository, path)
		for _, match := range callPattern.FindAllStringSubmatch(string(source), -1) {
			actual = append(actual, match[1]+" "+match[2])
		}
		return err
	}
	for _, directory := range []string{"experiments", "harness"} {
		if err := fs.WalkDir(repository, directory, collectLabels); err != nil {
			t.Fatal(err)
		}
	}
	slices.Sort(actual)
	if diff := cmp.Diff(expected, slices.Compact(actual)); diff != "" {
		t.Errorf("the seed labels differ (-expected +actual):\n%s", diff)
	}
}
