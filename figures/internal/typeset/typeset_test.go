package typeset_test

import (
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/eigenlab/eigenlab/figures/internal/typeset"
	"github.com/eigenlab/eigenlab/internal/sharedtest"
)

// Any string in the experiments, the harness or an embedded config can appear in a figure.
func TestEverySourceCharacterHasAGlyph(t *testing.T) {
	root := os.DirFS(sharedtest.FindRepositoryRoot(t))
	fileCount := 0
	for _, directory := range []string{"cmd", "configs", "experiments", "harness"} {
		err := fs.WalkDir(root, directory, func(name string, _ fs.DirEntry, err error) error {
			if err != nil || !slices.Contains([]string{".go", ".yaml"}, path.Ext(name)) || strings.HasSuffix(name, "_test.go") {
				return err
			}
			source, err := fs.ReadFile(root, name)
			fileCount++
			for line := range strings.Lines(string(source)) {
				code, _, _ := strings.Cut(line, "// ")
				for _, r := range code {
					if r > unicode.MaxASCII && typeset.LookupGlyph(r) == nil {
						t.Errorf("%s: no font has %c (%U)", name, r, r)
					}
				}
			}
			return err
		})
		if err != nil || fileCount == 0 {
			t.Fatal(err)
		}
	}
}

func TestScriptsAndAccents(t *testing.T) {
	for _, label := range []string{"10⁻³", "10^{−3}"} {
		glyphs := typeset.LayOutLine(label, 10).Glyphs
		if len(glyphs) != 4 || glyphs[2].Rune != '−' || glyphs[3].Rune != '3' || glyphs[2].Origin.Y <= 0 || glyphs[2].Size >= 10 {
			t.Errorf("%s is laid out as %+v", label, glyphs)
		}
	}
	glyphs := typeset.LayOutLine("δ_{2}^{2}", 10).Glyphs
	if glyphs[1].Origin.X != glyphs[2].Origin.X || glyphs[1].Origin.Y >= 0 || glyphs[2].Origin.Y <= 0 {
		t.Errorf("the superscript is not directly above the subscript: %+v", glyphs)
	}
	for _, label := range []string{"R̂", "R̃", "p̂", "λ̂"} {
		line := typeset.LayOutLine(label, 1)
		base, mark := line.Glyphs[0], line.Glyphs[1]
		box := mark.Bounds.Add(mark.Origin)
		center := (box.Min.X + box.Max.X) / 2
		if box.Min.Y <= base.Bounds.Max.Y || center < 0.3*line.Width || center > 0.7*line.Width {
			t.Errorf("the accent of %s is at %v", label, box)
		}
	}
	if actual, expected := typeset.LayOutLine("中", 10).Width, typeset.LayOutLine("[U+4E2D]", 10).Width; actual != expected {
		t.Error("a character without a glyph is not replaced by its code point")
	}
}

func TestWrapLabel(t *testing.T) {
	width := typeset.LayOutLine("mmmmmmmm", 10).Width
	for label, expected := range map[string][]string{
		"one two three four":     {"one two three", "four"},
		"abcde n = 1000000":      {"abcde", "n = 1000000"},
		"abcdefghij x^{a b c d}": {"abcdefghij", "x^{a b c d}"},
		strings.Repeat("m", 99):  {"mmmmmmmm", "mmmmmm…"},
		"a\nb":                   {"a", "b"},
	} {
		if actual := typeset.WrapLabel(label, 10, width+0.01, 2); !slices.Equal(actual, expected) {
			t.Errorf("%q wraps as %q, expected %q", label, actual, expected)
		}
	}
}
