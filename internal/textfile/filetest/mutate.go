package filetest

import (
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/eigenlab/eigenlab/internal/inputerr"
)

const (
	maxTokenCount    = 200 // the number of tokens that are taken from a sample
	maxMutationCount = 5
)

// FuzzWithMutations calls read on files that it derives from samples by replacing ranges of tokens (words, separators
// and line endings). Such files cover more of a reader's code than random bytes do. read may fail, but only with an
// [inputerr.Error]. The flag -rapid.checks sets the number of files.
func FuzzWithMutations(t *testing.T, samples []string, read func(t *rapid.T, path string) error) {
	t.Helper()
	samples = slices.Sorted(slices.Values(samples))
	tokenPattern := regexp.MustCompile(`[\pL\d.]+|(?s:.)`)
	replacements := []string{
		"", "\n", ",", ";", "\t", " ", `"`, "#", "%", "0", "1", "2", "NA", "1,5", "x", "id", "time", "from", "to",
		"2020-01-02", "10:00", "TRUE", "\n1\n", "\n,,\n", "\nx y\n", "{", "\u200b", "Total", "-",
	}
	path := filepath.Join(t.TempDir(), "input")
	rapid.Check(t, func(t *rapid.T) {
		tokens := tokenPattern.FindAllString(rapid.SampledFrom(samples).Draw(t, "sample"), maxTokenCount)
		for range rapid.IntRange(1, maxMutationCount).Draw(t, "changes") {
			from := rapid.IntRange(0, len(tokens)).Draw(t, "from")
			to := rapid.IntRange(from, len(tokens)).Draw(t, "to")
			tokens = slices.Replace(tokens, from, to, rapid.SampledFrom(replacements).Draw(t, "insert"))
		}
		content := strings.Join(tokens, "")
		t.Logf("%q", content)
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		err := read(t, path)
		if _, isInputErr := errors.AsType[*inputerr.Error](err); err != nil && !isInputErr {
			t.Fatal(err)
		}
	})
}
